//! The few lines around an error's labels, cut out of the puzzle and the input.
//!
//! miette draws one source, and can't be given a line of any length or any character. So the lines that matter are
//! cut to a window, cleaned and laid end to end as one small text, and the labels are moved into it. Each excerpt
//! remembers its file and its true line numbers.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::printable::{printable, visible};
use crate::problem::{Label, Origin};

/// The bytes of a line that are shown, and how many of them come before a label that lies further in.
const WINDOW: usize = 160;
const LEAD_IN: usize = 40;
/// A label on more lines than this marks only the first.
const MOST_MARKED_LINES: usize = 6;

/// A file's name and text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Excerpts {
    text: String,
    pieces: Vec<Excerpt>,
    pub labels: Vec<LabeledSpan>,
    /// The true line and column of each label, from 0.
    places: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
struct Excerpt {
    name: String,
    first_line: usize,
    lines: usize,
    range: Range<usize>,
}

/// Whole lines of a source, to be shown from one column on, and the labels in them.
struct Cut<'a> {
    lines: Range<usize>,
    column: usize,
    marks: Vec<Mark<'a>>,
}

struct Mark<'a> {
    span: Range<usize>,
    text: &'a str,
    is_main: bool,
}

impl Excerpts {
    pub(super) fn new(labels: &[Label], puzzle: Source, input: Source) -> Self {
        let mut sources = [(Origin::Puzzle, puzzle), (Origin::Input, input)];
        if labels.first().is_some_and(|main| main.origin == Origin::Input) {
            sources.reverse();
        }
        let mut excerpts = Self::default();
        for (origin, source) in sources {
            let marks = labels.iter().enumerate().filter(|(_, label)| label.origin == origin);
            let marks = marks.map(|(index, label)| Mark::new(source.text, label, index == 0));
            for cut in cuts(source.text, marks.collect()) {
                excerpts.add(source, &cut);
            }
        }
        excerpts
    }

    /// The file, line and column of the main label, counted from 1.
    pub(super) fn main_place(&self) -> Option<(&str, usize, usize)> {
        let main = self.labels.iter().position(LabeledSpan::primary)?;
        let (line, column) = self.places[main];
        Some((&self.holding(self.labels[main].inner())?.name, line + 1, column + 1))
    }

    fn add(&mut self, source: Source, cut: &Cut) {
        let start = self.text.len();
        // For each character shown and each line's end: where it is in the source, and where in `self.text`.
        let mut moved = Vec::new();
        let mut line_start = cut.lines.start;
        for whole_line in source.text[cut.lines.clone()].split('\n') {
            let line = whole_line.strip_suffix('\r').unwrap_or(whole_line);
            let shown = line.floor_char_boundary(cut.column)..line.floor_char_boundary(cut.column + WINDOW);
            self.text.extend((shown.start > 0).then_some('…'));
            for (offset, c) in line[shown.clone()].char_indices() {
                moved.push((line_start + shown.start + offset, self.text.len()));
                self.text.push(visible(c));
            }
            self.text.extend((shown.end < line.len()).then_some('…'));
            line_start += whole_line.len() + 1;
            moved.push((line_start - 1, self.text.len()));
            self.text.push('\n');
        }

        let relocate = |offset| moved[moved.partition_point(|&(from, _)| from < offset)].1;
        let first_line = count_lines(&source.text[..cut.lines.start]);
        for Mark { span, text, is_main } in &cut.marks {
            let text = (!text.is_empty()).then(|| printable(text).into_owned());
            let label = if *is_main { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            self.labels.push(label(text, relocate(span.start)..relocate(span.end)));
            let line = first_line + count_lines(&source.text[cut.lines.start..span.start]);
            self.places.push((line, source.text[start_of_line(source.text, span.start)..span.start].chars().count()));
        }
        let (name, lines) = (printable(source.name).into_owned(), count_lines(&self.text[start..]));
        self.pieces.push(Excerpt { name, first_line, lines, range: start..self.text.len() });
    }

    fn holding(&self, span: &SourceSpan) -> Option<&Excerpt> {
        let end = span.offset() + span.len();
        self.pieces.iter().find(|excerpt| excerpt.range.contains(&span.offset()) && end < excerpt.range.end)
    }
}

impl SourceCode for Excerpts {
    /// With no context, miette is asking where a label is. With any, it gets the whole excerpt.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let excerpt = self.holding(span).ok_or(MietteError::OutOfBounds)?;
        let label = self.labels.iter().position(|label| label.offset() == span.offset());
        let (range, (line, column), lines) = match label {
            Some(label) if lines_before == 0 => (span.offset()..span.offset() + span.len(), self.places[label], 1),
            _ => (excerpt.range.clone(), (excerpt.first_line, 0), excerpt.lines),
        };
        let data = &self.text.as_bytes()[range.clone()];
        Ok(Box::new(MietteSpanContents::new_named(excerpt.name.clone(), data, range.into(), line, column, lines)))
    }
}

impl<'a> Mark<'a> {
    fn new(text: &str, label: &'a Label, is_main: bool) -> Self {
        // The end of a file is shown at the end of its last line.
        let text = text.strip_suffix('\n').unwrap_or(text);
        let start = text.floor_char_boundary(label.span.start);
        let mut end =
            start + text[start..text.ceil_char_boundary(label.span.end).max(start)].trim_end_matches('\n').len();
        if count_lines(&text[start..end]) >= MOST_MARKED_LINES {
            end = end_of_line(text, start);
        }
        Self { span: start..end, text: &label.text, is_main }
    }
}

/// A line of context on either side of each mark. Marks that are near enough share a cut.
fn cuts<'a>(text: &str, mut marks: Vec<Mark<'a>>) -> Vec<Cut<'a>> {
    let text = text.strip_suffix('\n').unwrap_or(text);
    marks.sort_by_key(|mark| mark.span.start);
    let mut cuts: Vec<Cut> = Vec::new();
    for mark in marks {
        let (first, last) = (start_of_line(text, mark.span.start), end_of_line(text, mark.span.end));
        let lines = start_of_line(text, first.saturating_sub(1))..end_of_line(text, text.len().min(last + 1));
        let column = mark.span.start - first;
        let shows_mark = |from: usize| (from..from + WINDOW - LEAD_IN).contains(&column);
        match cuts.last_mut() {
            Some(cut) if lines.start <= cut.lines.end + 1 && shows_mark(cut.column) => {
                cut.lines.end = cut.lines.end.max(lines.end);
                cut.marks.push(mark);
            }
            _ => cuts.push(Cut { lines, column: if shows_mark(0) { 0 } else { column - LEAD_IN }, marks: vec![mark] }),
        }
    }
    cuts
}

fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

fn start_of_line(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

fn end_of_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}
