//! The characters that a form may read, and how their case is matched.

use crate::builtins::recased;
use crate::value::{ByteSet, Value};

/// The ASCII characters that are an item each, as a bit for each code.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alphabet {
    codes: u128,
    /// The number to subtract from a character's code to give its value.
    pub zero: u8,
}

const fn codes(first: u8, last: u8) -> u128 {
    u128::MAX >> (127 - last) & u128::MAX << first
}

const VISIBLE: u128 = codes(b'!', b'~');

impl Alphabet {
    pub(super) const DIGITS: Self = Self { codes: codes(b'0', b'9'), zero: b'0' };
    pub(super) const ANY: Self = Self { codes: VISIBLE & !codes(b',', b','), zero: 0 };

    pub(super) fn of(chars: &Value) -> Self {
        let codes = chars.iter().map(|char| char.int()).filter(|&code| code < 128).fold(0, |all, code| all | 1 << code);
        Self { codes: codes & VISIBLE, zero: 0 }
    }

    #[inline]
    pub(super) fn has(self, byte: u8) -> bool {
        byte.is_ascii() && self.codes >> byte & 1 == 1
    }

    pub(super) fn byte_set(self) -> ByteSet {
        ByteSet::new(|byte| self.has(byte))
    }
}

/// The case of all the letters of an alphabet or a list of words, if they have just one.
#[derive(Clone, Copy, Debug)]
pub(super) enum LetterCase {
    Upper,
    Lower,
    Exact,
}

impl LetterCase {
    pub(super) fn of(chars: impl Iterator<Item = char>) -> Self {
        match chars.fold((false, false), |(upper, lower), c| (upper || c.is_uppercase(), lower || c.is_lowercase())) {
            (true, false) => Self::Upper,
            (false, true) => Self::Lower,
            _ => Self::Exact,
        }
    }

    /// A char or a word in this case, unless the case must be exact.
    pub(super) fn apply(self, text: &Value) -> Option<Value> {
        match self {
            Self::Upper => Some(recased(text, char::to_uppercase)),
            Self::Lower => Some(recased(text, char::to_lowercase)),
            Self::Exact => None,
        }
    }
}
