//! The successor table as data. An *operator* allows some values for each slot that it tests, and gives each slot that
//! it writes a constant, a copy or a look-up. Not every puzzle has operators; the analyses read those that do.

mod invariants;
mod operator;
mod split;

pub(super) use invariants::slots_in;
pub(crate) use operator::{NewCode, Operator, Operators, Tests, allows, pinned};
pub(super) use split::{SPLITTING, Wanted, split};
