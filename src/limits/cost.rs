//! The greatest total cost.

use crate::problem::{Grouped, Problem, Result};

/// The most that a route may cost.
pub(crate) const MAX_COST: u64 = i64::MAX as u64;

pub(crate) fn checked_total(cost: u64) -> Result<u64> {
    if cost > MAX_COST {
        return Err(Problem::puzzle(format!("the total cost overflows: it passes {}", Grouped(MAX_COST)))
            .help("make the costs smaller, for example by dividing them all by a common factor"));
    }
    Ok(cost)
}
