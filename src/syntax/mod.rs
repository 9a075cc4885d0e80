//! Text to a tree with spans, and the formatter.
