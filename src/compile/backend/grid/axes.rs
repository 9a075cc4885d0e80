//! Which variables of a state are its cell, and how the others number its plane.

use smallvec::SmallVec;

use crate::compile::encoding::{Codec, Encoding, Variable};
use crate::search::lattice::Site;

const MOST_PLANES: u64 = 256;
/// More variables than this can't be a cell and a plane.
const MOST_VARIABLES: usize = 10;
const MOST_CANDIDATES: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Position {
    /// One variable, which numbers the cells row after row.
    Cell(usize),
    /// The row's variable and the column's.
    Pair(usize, usize),
}

#[derive(Clone)]
pub(super) struct Axes {
    pub position: Position,
    pub rows: usize,
    pub columns: usize,
    pub planes: usize,
    pub variables: Vec<Variable>,
    /// The variables that make up the plane, its lowest digit first.
    pub small: Vec<usize>,
}

impl Axes {
    /// The ways to read a state as a cell and a plane, the likeliest first.
    pub(super) fn candidates(encoding: &Encoding) -> Vec<Self> {
        let variables = &encoding.layout.variables;
        if variables.len() > MOST_VARIABLES || encoding.has_bags() {
            return vec![];
        }
        let cells = (0..encoding.fields()).filter_map(|field| match encoding.field(field) {
            (Codec::Cell { rows, columns, .. }, first) => Some((Position::Cell(first), rows.len, columns.len)),
            _ => None,
        });
        let scalars = || (0..variables.len()).filter(|&number| !variables[number].is_set);
        let length = |number: usize| variables[number].values as usize;
        let pairs =
            scalars().flat_map(|row| scalars().map(move |column| (row, column))).filter(|pair| pair.0 != pair.1);
        let pairs = pairs.map(|(row, column)| (Position::Pair(row, column), length(row), length(column)));
        let candidate = |(position, rows, columns)| {
            let is_small = |&number: &usize| match position {
                Position::Cell(cell) => number != cell,
                Position::Pair(row, column) => number != row && number != column,
            };
            let small: Vec<usize> = (0..variables.len()).filter(is_small).collect();
            let planes = small.iter().fold(1, |planes: u64, &number| planes.saturating_mul(variables[number].values));
            let fits =
                (1..=MOST_PLANES).contains(&planes) && [rows, columns].iter().all(|side| (2..1 << 29).contains(side));
            fits.then(|| Self { position, rows, columns, planes: planes as usize, variables: variables.clone(), small })
        };
        let mut candidates: Vec<Self> = cells.chain(pairs).filter_map(candidate).collect();
        candidates.sort_by_key(|axes| (matches!(axes.position, Position::Pair(..)), axes.planes));
        candidates.truncate(MOST_CANDIDATES);
        candidates
    }

    /// Each small variable, and its code in a plane.
    pub(super) fn codes(&self, plane: usize) -> impl Iterator<Item = (usize, u64)> {
        self.small.iter().scan(plane as u64, |rest, &number| {
            let values = self.variables[number].values;
            Some((number, std::mem::replace(rest, *rest / values) % values))
        })
    }

    /// The plane in which each small variable has the code that `code` gives.
    pub(super) fn plane(&self, mut code: impl FnMut(usize) -> Option<u64>) -> Option<usize> {
        self.small.iter().rev().try_fold(0, |plane, &number| {
            let values = self.variables[number].values;
            Some(plane * values as usize + code(number).filter(|&code| code < values)? as usize)
        })
    }

    /// The cell that a packed state's position variables name, which may be outside the rectangle if it is no state.
    pub(super) fn cell(&self, state: &[u64]) -> (usize, usize) {
        let read = |number: usize| self.variables[number].read(state) as usize;
        match self.position {
            Position::Cell(cell) => (read(cell) / self.columns, read(cell) % self.columns),
            Position::Pair(row, column) => (read(row), read(column)),
        }
    }

    pub(super) fn site(&self, state: &[u64]) -> Option<Site> {
        let (row, column) = self.cell(state);
        Some(Site { plane: self.plane(|number| Some(self.variables[number].read(state)))?, row, column })
    }

    pub(super) fn position_variables(&self) -> SmallVec<[usize; 2]> {
        match self.position {
            Position::Cell(cell) => [cell][..].into(),
            Position::Pair(row, column) => [row, column].into(),
        }
    }

    pub(super) fn pack(&self, site: Site, state: &mut [u64]) {
        let mut write = |number: usize, code: u64| self.variables[number].write(state, code);
        self.codes(site.plane).for_each(|(number, code)| write(number, code));
        match self.position {
            Position::Cell(cell) => write(cell, (site.row * self.columns + site.column) as u64),
            Position::Pair(row, column) => {
                write(row, site.row as u64);
                write(column, site.column as u64);
            }
        }
    }
}
