//! The page that plays solutions. It holds the first picture of each, and then only the cells that each move changes.

use std::fmt::Write;

use askama::Template;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::eval::frame_diff::{Change, FrameDiff};
use crate::eval::glyphs::Glyph;
use crate::eval::{Solution, State};
use crate::limits::{PAGE_BYTES, PAGE_MOVES};
use crate::problem::{Bytes, Grouped, Problem, Result};
use crate::report::printable;
use crate::solver::Job;

const SCRIPT: &str = include_str!("replay.js");
/// About what a move, a changed cell or a place on a trail adds to the page, and what a case does.
const BYTES_AN_ITEM: usize = 10;
const BYTES_A_CASE: usize = 200;

#[derive(Template)]
#[template(path = "replay.html")]
pub(crate) struct Replay {
    title: String,
    cases: Vec<Recording>,
    room: Room,
}

/// One case. `replay.js` describes the members, as `Recording`.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    cost: Option<String>,
    output: String,
    labels: Vec<String>,
    moves: Vec<usize>,
    costs: String,
    is_text: bool,
    rows: usize,
    columns: usize,
    glyphs: Vec<Glyph>,
    start: String,
    start_columns: usize,
    digits: usize,
    counts: Vec<usize>,
    changes: Vec<[usize; 3]>,
    trails: Vec<Vec<Option<(usize, usize)>>>,
}

/// The bytes that the page may still grow by.
struct Room(usize);

impl Replay {
    pub(crate) fn new(puzzle: &str) -> Self {
        Self { title: super::title(puzzle), cases: Vec::new(), room: Room(PAGE_BYTES) }
    }

    /// A case with no solution shows its first start.
    pub(crate) fn add<'a>(
        &mut self,
        job: &Job,
        output: &str,
        solution: Option<&Solution>,
        labels: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        job.budget.enter("drawing the page");
        let mut case = Recording { output: printable(output).into(), ..Recording::default() };
        let (mut diff, mut painter) = (FrameDiff::new(job.case.program), job.machine());
        let mut add_frame = |state: &State, is_start: bool| {
            let (known_glyphs, known_changes) = (diff.glyphs().len(), case.changes.len());
            let record = |Change { row, column, glyph }| case.changes.push([row, column, glyph as usize]);
            if is_start {
                diff.show(&mut painter, state, drop)?;
                case.begin(&diff);
            } else {
                diff.show(&mut painter, state, record)?;
                case.counts.push(case.changes.len() - known_changes);
            }
            case.trails.iter_mut().zip(diff.walkers()).for_each(|(trail, place)| trail.push(place));
            (case.rows, case.columns) = (case.rows.max(diff.size().0), case.columns.max(diff.size().1));
            let items = 1 + case.trails.len() + case.changes.len() - known_changes;
            let text: usize =
                diff.glyphs()[known_glyphs..].iter().map(|glyph| glyph.text.len() + 3 * BYTES_AN_ITEM).sum();
            self.room.take(items * BYTES_AN_ITEM + text + if is_start { case.start.len() } else { 0 })
        };
        match solution {
            Some(solution) if solution.moves.len() > PAGE_MOVES => {
                return Err(too_big(format!("a page can't play more than {} moves", Grouped(PAGE_MOVES as u64))));
            }
            Some(solution) => {
                let (mut costs, mut paid) = (String::new(), 0);
                job.machine().replay(solution, |choice, state, cost| {
                    write!(costs, "{} ", cost - std::mem::replace(&mut paid, cost)).expect("a string takes any text");
                    add_frame(state, choice.is_none())
                })?;
                (case.cost, case.costs) = (Some(solution.cost.to_string()), costs.trim_end().into());
            }
            None => job.first_starts(1)?.0.iter().try_for_each(|start| add_frame(start, true))?,
        }
        case.finish(&diff, labels);
        let labels: usize = case.labels.iter().map(String::len).sum();
        // The script keeps a number for each cell of the largest picture.
        let unwritten_cells = (case.rows * case.columns).saturating_sub(case.start.len());
        self.room.take(BYTES_A_CASE + case.output.len() + labels + unwritten_cells)?;
        self.cases.push(case);
        Ok(())
    }
}

impl Recording {
    fn begin(&mut self, diff: &FrameDiff) {
        const BASE: u32 = 36;
        self.digits = (diff.glyphs().len() as u32).ilog(BASE) as usize + 1;
        let places: Vec<_> = (0..self.digits as u32).rev().map(|power| BASE.pow(power)).collect();
        for glyph in diff.cells() {
            self.start.extend(places.iter().filter_map(|place| char::from_digit(glyph / place % BASE, BASE)));
        }
        self.start_columns = diff.size().1;
        self.trails = diff.walkers().map(|_| Vec::new()).collect();
    }

    fn finish<'a>(&mut self, diff: &FrameDiff, labels: impl Iterator<Item = &'a str>) {
        self.is_text = diff.is_text();
        self.glyphs = diff.glyphs().iter().map(|it| Glyph { text: printable(&it.text).into(), ..*it }).collect();
        let mut numbers = FxHashMap::default();
        for label in labels {
            self.moves.push(*numbers.entry(label).or_insert_with(|| {
                self.labels.push(printable(label).into());
                self.labels.len() - 1
            }));
        }
    }
}

impl Room {
    fn take(&mut self, bytes: usize) -> Result<()> {
        let full = || too_big(format!("the page would be larger than {}", Bytes(PAGE_BYTES)));
        self.0 = self.0.checked_sub(bytes).ok_or_else(full)?;
        Ok(())
    }
}

fn too_big(message: String) -> Problem {
    Problem::limit(message).help("try a smaller input, or print the moves with `--path` in place of `--html`")
}
