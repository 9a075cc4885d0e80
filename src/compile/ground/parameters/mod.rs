//! What the cases of one input have in common, so that one table can serve many that each have their own map.
//!
//! The *parameters* of such a template are the largest expressions of the rules that read constants and nothing else,
//! and the members of the domains. One that has differed between cases gets a [`TemplateShape`]: its form, and bounds
//! on its sizes and scalars. Code that is specialised for the shapes reads those scalars from a buffer, which is filled
//! anew for each case.

mod bind;
mod shape;
mod template_parameters;
mod widen;

pub(super) use shape::{Members, Part, Point, TemplateShape};
pub(crate) use template_parameters::{ParameterExprs, TemplateParameters};
