//! The user's text, made fit to quote in a message.

const WIDTH: usize = 100;

/// Puts `text` on one line, and cuts it short if it is long.
pub(super) fn excerpt(text: &str) -> String {
    let end = text.char_indices().nth(WIDTH).map_or(text.len(), |(offset, _)| offset);
    let lines: Vec<_> = text[..end].lines().map(str::trim).collect();
    lines.join(" ") + if end < text.len() { "…" } else { "" }
}
