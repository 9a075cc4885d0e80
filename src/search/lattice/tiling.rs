//! Cuts the rectangle into tiles of 64 cells, each held row after row in one word.

use super::masks::{moved, select};
use super::{Lattice, Offset, Test};

/// Rows of the floor that are looked at to choose the tiles' shape.
const SAMPLED_ROWS: usize = 8;

/// Tiles are numbered row after row. Around them lies a margin, with no floor, that no step can cross.
#[derive(Clone, Copy)]
pub struct Tiling {
    rows: usize,
    columns: usize,
    /// A tile is `1 << width_bits` cells wide.
    width_bits: u32,
    /// From a tile to the one below it.
    stride: usize,
    /// The tile that holds the first cell.
    corner: usize,
    pub count: usize,
}

/// The cells of a tile that a shift carries into one and the same tile.
pub struct Piece {
    /// How many tiles further on that one is.
    pub reach: isize,
    pub cells: u64,
    /// The rotation to the left that puts them in their places there.
    pub rotation: u32,
}

impl Tiling {
    /// `shifts` are all those that will be made, either way round.
    pub fn new(lattice: &Lattice, shifts: &[Offset], floor: &[Test]) -> Self {
        let (rows, columns) = (lattice.rows, lattice.columns);
        let width_bits = best_width_bits(rows, columns, shifts, floor);
        let (height, width) = (64 >> width_bits, 1 << width_bits);
        let longest = |part: fn(&Offset) -> i32| shifts.iter().map(|shift| part(shift).unsigned_abs() as usize).max();
        let above = longest(|shift| shift.0).unwrap_or(0).div_ceil(height);
        let beside = longest(|shift| shift.1).unwrap_or(0).div_ceil(width);
        let stride = columns.div_ceil(width) + beside;
        let corner = above * stride + beside;
        Self { rows, columns, width_bits, stride, corner, count: rows.div_ceil(height) * stride + 2 * corner }
    }

    fn height(&self) -> usize {
        64 >> self.width_bits
    }

    fn width(&self) -> usize {
        1 << self.width_bits
    }

    /// A cell's tile, and its bit there.
    #[inline]
    pub fn place(&self, row: usize, column: usize) -> (usize, u64) {
        let tile = self.corner + (row >> (6 - self.width_bits)) * self.stride + (column >> self.width_bits);
        (tile, 1 << (((row << self.width_bits) | (column & (self.width() - 1))) % 64))
    }

    pub fn pieces(&self, shift: Offset) -> impl Iterator<Item = Piece> {
        let (height, width, stride) = (self.height() as i32, self.width() as i32, self.stride as isize);
        // Along one axis: the tiles crossed, the places from which that happens, and how far those move within a tile.
        let split = |shift: i32, size: i32| {
            let (tiles, rest) = (shift.div_euclid(size), shift.rem_euclid(size));
            let parts = [(tiles, 0..size - rest, rest), (tiles + 1, size - rest..size, rest - size)];
            parts.into_iter().filter(|(_, places, _)| !places.is_empty())
        };
        split(shift.0, height).flat_map(move |(tiles_down, rows, down)| {
            split(shift.1, width).map(move |(tiles_right, columns, right)| {
                let line = u64::MAX >> (64 - columns.len()) << columns.start;
                Piece {
                    reach: tiles_down as isize * stride + tiles_right as isize,
                    cells: rows.clone().fold(0, |cells, row| cells | line << (row * width)),
                    rotation: (down * width + right).rem_euclid(64) as u32,
                }
            })
        })
    }

    /// Gives each tile of the rectangle, in order, with its cells where all the tests hold.
    #[inline]
    pub fn cut(&self, tests: &[Test], mut visit: impl FnMut(usize, u64)) {
        let (height, words) = (self.height(), self.columns.div_ceil(64));
        let mut band = vec![0; height * words];
        for top in (0..self.rows).step_by(height) {
            for (row, cells) in (top..).zip(band.chunks_exact_mut(words)) {
                if row < self.rows { select(tests, row, self.columns, cells) } else { cells.fill(0) }
            }
            self.transpose(&mut band, words);
            let (first, _) = self.place(top, 0);
            for across in 0..self.columns.div_ceil(self.width()) {
                visit(first + across, band[(across & (height - 1)) * words + (across >> (6 - self.width_bits))]);
            }
        }
    }

    /// Turns each column of words in a band of rows into as many tiles, by exchanging ever smaller blocks.
    fn transpose(&self, band: &mut [u64], words: usize) {
        let (mut bits, mut low) = (32, u64::from(u32::MAX));
        while bits >= self.width() {
            let half = (bits >> self.width_bits) * words;
            for block in band.chunks_exact_mut(2 * half) {
                let (upper, lower) = block.split_at_mut(half);
                for (upper, lower) in upper.iter_mut().zip(lower) {
                    let differing = (*upper >> bits ^ *lower) & low;
                    *upper ^= differing << bits;
                    *lower ^= differing;
                }
            }
            bits /= 2;
            low ^= low << bits;
        }
    }
}

/// The shape from which steps lead out least often: square on open ground, and long where corridors run one way.
fn best_width_bits(rows: usize, columns: usize, shifts: &[Offset], floor: &[Test]) -> u32 {
    let (mut vertical, mut horizontal) = (1.0, 1.0);
    let mut cells = vec![0; columns.div_ceil(64)];
    for &shift in shifts {
        let beyond = floor.iter().map(|test| test.seen_from((-shift.0, -shift.1)));
        let both_ends: Vec<Test> = floor.iter().cloned().chain(beyond).collect();
        // A prime stride doesn't fall in with a pattern that repeats.
        let sample = (1..=SAMPLED_ROWS.min(rows)).map(|nth| nth * 7919 % rows);
        for row in sample.filter(|&row| moved(row, 0, shift).0 < rows) {
            select(&both_ends, row, columns, &mut cells);
            let legal = f64::from(cells.iter().map(|cells| cells.count_ones()).sum::<u32>());
            vertical += legal * f64::from(shift.0.unsigned_abs());
            horizontal += legal * f64::from(shift.1.unsigned_abs());
        }
    }
    let best = (3.0 + (horizontal / vertical).log2() / 2.0).round() as u32;
    let bits = |length: usize| length.next_power_of_two().ilog2().min(6);
    best.max(6 - bits(rows)).min(bits(columns))
}
