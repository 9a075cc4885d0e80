//! The project's real puzzles with their golden inputs, changed in a place or two.

use std::fs;
use std::path::{Path, PathBuf};

use super::dice::Dice;
use super::grammar::Derivation;
use super::sample::{DIVIDER, Sample};
use crate::problem::Span;
use crate::syntax::ast::{DeclarationKind, Expr, ExprKind, File, Move, StatementKind};

/// A span, and the text that takes its place.
type Edit = (Span, String);

/// Each seed takes the next puzzle of `folder` that has cases.
pub(super) fn mutant(folder: &str, seed: u64, dice: &mut Dice) -> Derivation {
    let mut puzzles = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), "puzzle");
    puzzles.retain(|puzzle| puzzle.with_extension("").is_dir());
    let puzzle = &puzzles[seed as usize % puzzles.len()];
    let inputs = files(&puzzle.with_extension(""), "in");
    // The longer of two inputs is less often a trivial one.
    let read = |path: &PathBuf| fs::read_to_string(path).expect("a golden file is text");
    let input = [(); 2].map(|()| read(&inputs[dice.below(inputs.len())])).into_iter().max_by_key(String::len);
    let text = format!("{}{DIVIDER}{}", read(puzzle), input.unwrap_or_default());
    let mut derived = Derivation { text, parts: vec![] };
    for _ in 0..=dice.below(2) {
        let file = Sample::sound(&derived).file;
        let mut kinds =
            vec![weaker_goals(&file), fewer_moves(&file, &derived.text), other_costs(&file), fewer_rules(&file)];
        kinds.retain(|edits| !edits.is_empty());
        let edits = &kinds[dice.below(kinds.len())];
        let ((span, text), mut edited) = (&edits[dice.below(edits.len())], derived.clone());
        edited.replace(span.start..span.end, text);
        if Sample::new(&edited.text).is_ok() {
            derived = edited;
        }
    }
    derived
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder is there").map(|entry| entry.expect("it can be read").path());
    let mut files: Vec<_> = entries.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    files.sort();
    files
}

fn moves(file: &File) -> impl Iterator<Item = (Span, &Move)> {
    file.declarations.iter().filter_map(|declaration| match &declaration.kind {
        DeclarationKind::Move(declared) => Some((declaration.span, declared)),
        _ => None,
    })
}

fn at(offset: usize) -> Span {
    Span { start: offset, end: offset }
}

/// Drops one side of an `and`, makes it an `or`, or makes an `==` a `>=`.
fn weaker_goals(file: &File) -> Vec<Edit> {
    fn weaken(goal: &Expr, edits: &mut Vec<Edit>) {
        let between = |left: &Expr, right: &Expr| Span { start: left.span.end, end: right.span.start };
        match &goal.kind {
            ExprKind::And(left, right) => {
                edits.extend([left, right].map(|side| (side.span, "true".into())));
                edits.push((between(left, right), " or ".into()));
                for side in [left, right] {
                    weaken(side, edits);
                }
            }
            ExprKind::Compare { first, rest } if rest[0].0.symbol() == "==" => {
                edits.push((between(first, &rest[0].1), " >= ".into()));
            }
            _ => {}
        }
    }
    let mut edits = vec![];
    for declaration in &file.declarations {
        if let DeclarationKind::Goal(goal) = &declaration.kind {
            weaken(goal, &mut edits);
        }
    }
    edits
}

/// Drops one of several moves, or the first or last value of a parameter.
fn fewer_moves(file: &File, text: &str) -> Vec<Edit> {
    let whole = moves(file).filter(|_| moves(file).count() > 1).map(|(span, _)| (span, String::new()));
    let parameters = moves(file).flat_map(|(_, declared)| &declared.parameters).map(|it| it.collection.span);
    let values = parameters.flat_map(|span| {
        let all = &text[span.start..span.end];
        ["first", "last"].map(|end| (span, format!("[each for each in {all} if each != {end}({all})]")))
    });
    whole.chain(values).collect()
}

fn other_costs(file: &File) -> Vec<Edit> {
    let changes = ["cost = 0", "cost = 2", "cost += 1", "cost *= 1000"];
    let ends = moves(file).map(|(_, declared)| at(declared.body.span.end - 1));
    ends.flat_map(|end| changes.map(|change| (end, format!("\n{change}\n")))).collect()
}

/// Drops a `require`, after which a move often fails.
fn fewer_rules(file: &File) -> Vec<Edit> {
    let statements = moves(file).flat_map(|(_, declared)| &declared.body.statements);
    statements.filter(|it| matches!(it.kind, StatementKind::Require(_))).map(|it| (it.span, String::new())).collect()
}
