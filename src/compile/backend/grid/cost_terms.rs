//! Reads a cost as a sum of terms: a constant, and cell costs, which are multiples of the entries of constant grids.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cell_graph::{Area, CellGraph, covers};
use crate::compile::ir::{Cells, Column, Ints, Node, Op};
use crate::search::lattice::{CellCost, MAX_BUCKET_STEP, Terrain};

/// Sums share their parts, so a small one may stand for very many terms.
const MOST_TERMS: usize = 256;

/// A grid of integers, less the least of them.
#[derive(Debug)]
struct CostGrid {
    ints: Arc<Column>,
    rows: usize,
    columns: usize,
}

impl Terrain for CostGrid {
    fn most(&self) -> u64 {
        self.ints.range().high.abs_diff(self.ints.range().low)
    }

    fn at(&self, row: usize, column: usize) -> u64 {
        let is_inside = row < self.rows && column < self.columns;
        if is_inside { self.ints.int(row * self.columns + column).abs_diff(self.ints.range().low) } else { 0 }
    }

    fn read(&self, row: usize, cell_costs: &mut [u16]) {
        fn copy<T: Copy + Into<i64>>(ints: &[T], least: i64, cell_costs: &mut [u16]) {
            cell_costs.iter_mut().zip(ints).for_each(|(cell_cost, &int)| *cell_cost = (int.into() - least) as u16);
        }
        if row < self.rows {
            let (cells, least) = (row * self.columns..(row + 1) * self.columns, self.ints.range().low);
            match self.ints.ints() {
                Ints::Bytes(all) => copy(&all[cells], least, cell_costs),
                Ints::Narrow(all) => copy(&all[cells], least, cell_costs),
                Ints::Wide(all) => copy(&all[cells], least, cell_costs),
            }
        }
    }
}

/// The terrain of each constant grid that has been met.
#[derive(Default)]
pub(super) struct CostTerms(FxHashMap<usize, Arc<dyn Terrain>>);

impl CostTerms {
    /// The constant and the cell costs that make up `cost` all over `area`. None if it is no such sum, is too large, or
    /// has just two values, which are better off as two steps.
    pub(super) fn read(&mut self, cell_graph: &CellGraph, cost: Node, area: Area) -> Option<(i64, Vec<CellCost>)> {
        let (mut constant, mut cell_costs, mut spread, mut parts) = (0i64, vec![], 0u64, vec![(cost, 1i64)]);
        let mut most_cell_costs = 0i64;
        while let Some((node, factor)) = parts.pop() {
            let graph = &cell_graph.graph;
            let (base, mut by) = graph.without_offset(node);
            match graph.op(base) {
                Op::Const(_) => {}
                Op::Sum(factors) => {
                    for (&part, times) in graph.operands(base).iter().zip(factors) {
                        parts.push((part, factor.checked_mul(times)?));
                    }
                }
                _ => {
                    let probe @ (number, offset) = cell_graph.probe(base)?;
                    let grid = graph.grid(number);
                    let Cells::Ints(ints) = &grid.cells else { return None };
                    (factor > 0 && covers(cell_graph.reach(probe), area)).then_some(())?;
                    let costs = CostGrid { ints: ints.clone(), rows: grid.rows.len, columns: grid.columns.len };
                    by = by.checked_add(ints.range().low)?;
                    spread = spread.checked_add(costs.most())?;
                    most_cell_costs =
                        most_cell_costs.checked_add(factor.checked_mul(costs.most().try_into().ok()?)?)?;
                    let terrain = self.0.entry(number).or_insert_with(|| Arc::new(costs)).clone();
                    cell_costs.push(CellCost { terrain, offset, factor: factor as u64 });
                }
            }
            constant = constant.checked_add(by.checked_mul(factor)?)?;
            (parts.len() + cell_costs.len() <= MOST_TERMS).then_some(())?;
        }
        let fits = spread > 1 && constant >= 0 && constant.checked_add(most_cell_costs)? <= MAX_BUCKET_STEP as i64;
        fits.then_some((constant, cell_costs))
    }
}
