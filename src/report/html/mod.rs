//! Self-contained web pages. Users' text reaches them only through askama's escaping, or as JSON.

mod chart;
mod replay;

pub(crate) use chart::Chart;
pub(crate) use replay::Replay;

const STYLE: &str = include_str!("page.css");

/// A page's title: the puzzle's file name, less its folder and extension.
fn title(puzzle: &str) -> String {
    std::path::Path::new(puzzle).file_stem().unwrap_or_default().to_string_lossy().into()
}
