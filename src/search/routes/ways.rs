//! A number of routes.

use num_bigint::BigUint;

/// Stays off the heap while it fits a word.
#[derive(Clone)]
pub(super) enum Ways {
    Few(u64),
    Many(BigUint),
}

impl Ways {
    pub(super) const NONE: Self = Self::Few(0);
    pub(super) const ONE: Self = Self::Few(1);

    #[inline]
    pub(super) fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Few(a), &Self::Few(b)) => {
                *self = a.checked_add(b).map_or_else(|| Self::Many(BigUint::from(*a) + b), Self::Few);
            }
            (Self::Few(a), Self::Many(b)) => *self = Self::Many(b + *a),
            (Self::Many(a), &Self::Few(b)) => *a += b,
            (Self::Many(a), Self::Many(b)) => *a += b,
        }
    }

    pub(super) fn into_big(self) -> BigUint {
        match self {
            Self::Few(ways) => ways.into(),
            Self::Many(ways) => ways,
        }
    }
}
