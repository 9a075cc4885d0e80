//! From the bytes of a file to its text.
//!
//! A big file is mapped, not copied. Its pages belong to the system's file cache, so they can be given back as soon as
//! they are read, and come back by themselves if an error has to show a line.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Deref;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

use crate::limits::Budget;
use crate::problem::{Kind, Origin, Problem, Result, Span};

/// Smaller files are quicker to copy than to map.
const WORTH_MAPPING: u64 = 1 << 20;

/// How much of a stream is read between two looks at the budget.
const BLOCK: usize = 1 << 20;

/// A file is taken for binary if it has a zero byte this near its start.
const BINARY_PROBE: usize = 4096;

/// The decoded text of a puzzle or an input, without its byte-order mark. Spans refer to this.
#[derive(Debug, Default)]
pub struct Text {
    /// Valid UTF-8 from `start` on.
    bytes: Bytes,
    start: usize,
    /// Some bytes were not valid, and became U+FFFD.
    damaged: bool,
}

#[derive(Debug)]
enum Bytes {
    Owned(Vec<u8>),
    Mapped(Mmap),
}

impl Text {
    /// Reads a file, or standard input for `None`.
    pub fn read(path: Option<&Path>, budget: &Budget) -> Result<Self> {
        let unreadable = |error: io::Error| {
            let name = path.map_or("standard input".into(), |path| format!("`{}`", path.display()));
            Problem::new(Kind::Usage, format!("can't read {name}: {error}"))
        };
        let mut file = path.map_or_else(standard_input, File::open).map_err(unreadable)?;
        let bytes = match map(&mut file) {
            Some(map) => {
                budget.reserve(map.len())?;
                Bytes::Mapped(map)
            }
            None => {
                let mut bytes = Vec::new();
                while (&file).take(BLOCK as u64).read_to_end(&mut bytes).map_err(unreadable)? == BLOCK {
                    budget.poll()?;
                    budget.reserve(BLOCK)?;
                }
                Bytes::Owned(bytes)
            }
        };
        Ok(Self::from_bytes(bytes))
    }

    /// Decodes UTF-8, or UTF-16 that has a byte-order mark.
    pub fn decode(bytes: Vec<u8>) -> Self {
        Self::from_bytes(Bytes::Owned(bytes))
    }

    fn from_bytes(bytes: Bytes) -> Self {
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        match text {
            Cow::Borrowed(text) => Self { start: bytes.len() - text.len(), bytes, damaged },
            Cow::Owned(text) => Self { damaged, ..text.into() },
        }
    }

    /// Fails if the file was binary, or in some other encoding.
    pub fn verify(&self, origin: Origin) -> Result<()> {
        let probe = &self.as_bytes()[..self.len().min(BINARY_PROBE)];
        let (span, cause, label) = if let Some(at) = memchr::memchr(0, probe) {
            (Span::new(at, at + 1), "is not text, or is UTF-16 without a byte-order mark", "a zero byte")
        } else if let Some(at) = self.damaged.then(|| self.find(char::REPLACEMENT_CHARACTER)).flatten() {
            (Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8()), "is not UTF-8 text", "this is no character")
        } else {
            return Ok(());
        };
        let problem = match origin {
            Origin::Puzzle => Problem::puzzle(format!("the puzzle {cause}")).at(span, label),
            Origin::Input => Problem::input(format!("the input {cause}")).at_input(span, label),
        };
        Err(problem.help("check that this is the right file, and save it as plain text in UTF-8"))
    }

    /// Stops the first `len` bytes of a mapped file from counting as memory in use. They can still be read.
    pub(super) fn release(&self, len: usize) {
        #[cfg(unix)]
        if let Bytes::Mapped(map) = &self.bytes {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the map is a read-only view of a file, so a dropped page comes back with the same bytes.
            let _ = unsafe { map.unchecked_advise_range(advice, 0, self.start + len) };
        }
    }
}

/// Standard input as a file, since it often is one.
fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}

/// Maps the unread part of a big regular file.
fn map(file: &mut File) -> Option<Mmap> {
    file.metadata().ok().filter(|facts| facts.is_file() && facts.len() >= WORTH_MAPPING)?;
    let position = file.stream_position().ok()?;
    // SAFETY: nothing here writes to the file, and the manual asks that an input be left alone while it is solved.
    unsafe { MmapOptions::new().offset(position).map(&*file) }.ok()
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: every constructor takes a `String`, or bytes that the decoder found valid from `start` on.
        unsafe { std::str::from_utf8_unchecked(&self.bytes[self.start..]) }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { bytes: Bytes::Owned(text.into_bytes()), start: 0, damaged: false }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.strip_prefix('\u{feff}').unwrap_or(text).to_owned().into()
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Owned(Vec::new())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}
