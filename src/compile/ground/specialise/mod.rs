//! The typed tree to statements of the IR, for one case.
//!
//! The input is known by now, so everything but the state is a constant. A move is *run* on symbolic values: what is
//! constant is computed, calls and short loops are inlined, and what depends on the state becomes nodes. Each file adds
//! one part of the language to the [`Specialiser`].

mod builtin;
mod cache;
mod compare;
mod control;
mod expression;
mod fields;
mod flood;
mod fold;
mod index;
mod iterate;
mod memo;
mod moves;
mod operator;
mod parameter;
mod place;
mod position;
mod repeat;
mod sequence;
mod set;
mod slide;
mod specialiser;
mod statement;
mod symbolic;
mod tabulate;
mod text;
mod zip;

pub(crate) use cache::Cache;
pub(crate) use specialiser::Grounding;
use specialiser::{Arrival, Jump, MemoEntry, OPAQUE, OpenBody, Residual, Slot, unsupported};
pub(super) use specialiser::{Findings, OrStop, Specialiser, Stop};
