//! Numbers as messages write them.

use std::fmt;

/// A size in the largest binary unit that suits it: `512 MB`, `1.5 GB`.
pub(crate) struct Bytes(pub usize);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 5] = ["bytes", "KB", "MB", "GB", "TB"];
        let power = (self.0.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
        let amount = self.0 as f64 / 1024f64.powi(power as i32);
        write!(f, "{} {}", (amount * 10.0).round() / 10.0, UNITS[power])
    }
}

/// A number with its thousands parted by commas.
pub(crate) struct Grouped(pub u64);

impl fmt::Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0..1000 => write!(f, "{}", self.0),
            _ => write!(f, "{},{:03}", Grouped(self.0 / 1000), self.0 % 1000),
        }
    }
}

/// A number and a regular noun: `1 move`, `1,200 moves`.
pub(crate) struct Count<'a>(pub u64, pub &'a str);

impl fmt::Display for Count<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", Grouped(self.0), self.1, if self.0 == 1 { "" } else { "s" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(format!("{} {} {}", Bytes(0), Bytes(512 << 20), Bytes(3 << 29)), "0 bytes 512 MB 1.5 GB");
        assert_eq!(format!("{}, {}", Count(1, "move"), Count(1_002_030, "state")), "1 move, 1,002,030 states");
    }
}
