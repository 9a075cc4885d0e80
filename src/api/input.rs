//! What a puzzle's `input` reads.

use std::path::Path;
use std::sync::Arc;

use super::Options;
use crate::input::{Format, Text};
use crate::report::{Error, Source};

/// The text that a puzzle's `input` reads. A string converts into one, and clones share their text.
///
/// ```
/// use puzzle_dsl::{Format, Input, Puzzle};
///
/// let hanoi = Puzzle::builtin("hanoi").unwrap();
/// let input = Input::from(r#"{"pegs": 3, "discs": 4}"#).format(Format::Json);
/// assert_eq!(hanoi.solve(input)?.cost(), Some(15));
/// # Ok::<(), puzzle_dsl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    name: Option<String>,
    pub(super) text: Arc<Text>,
    pub(super) format: Format,
}

impl Input {
    /// Reads a file of UTF-8 or UTF-16, in the format that its extension names.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(Some(path.as_ref()), &Options::new())
    }

    /// Reads a file or, given none, standard input, within the limits of `options`.
    pub fn read(path: Option<&Path>, options: &Options) -> Result<Self, Error> {
        let budget = &options.budget();
        budget.begin("reading the input");
        let text = Arc::new(Text::read(path, budget)?);
        Ok(Self {
            name: path.map(|path| path.display().to_string()),
            text,
            format: path.map(Format::of).unwrap_or_default(),
        })
    }

    /// Sets the format. A string's is [`Format::Text`].
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Sets what errors call the input.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The text, decoded.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn source(&self) -> Source<'_> {
        Source { name: self.name.as_deref().unwrap_or("input"), text: &self.text }
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self { name: None, text: Arc::new(text.into()), format: Format::Text }
    }
}

impl From<&String> for Input {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Input {
    fn from(text: String) -> Self {
        Self { name: None, text: Arc::new(Text::decode(text.into_bytes())), format: Format::Text }
    }
}

impl From<&Input> for Input {
    fn from(input: &Input) -> Self {
        input.clone()
    }
}
