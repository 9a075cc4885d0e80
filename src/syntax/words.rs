//! The words of the language, for messages and editors.

/// No name can be one of these.
pub const RESERVED: [&str; 15] = [
    "and", "or", "not", "in", "if", "else", "for", "while", "break", "continue", "return", "let", "require", "true",
    "false",
];

/// Each starts a declaration.
pub const DECLARATIONS: [&str; 13] =
    ["enum", "param", "input", "let", "fn", "state", "setup", "move", "after", "always", "goal", "output", "draw"];

/// Each has a meaning at some place inside a declaration, and is free as a name.
#[cfg(any(feature = "cli", test))]
const CONTEXTUAL: [&str; 13] =
    ["repeat", "skip", "stop", "as", "any", "of", "until", "array", "grid", "lines", "list", "set", "unordered"];

#[cfg(any(feature = "cli", test))]
pub fn all() -> impl Iterator<Item = &'static str> {
    RESERVED.into_iter().chain(DECLARATIONS).chain(CONTEXTUAL)
}
