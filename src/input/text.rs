//! From the bytes of a file to its text.
//!
//! A file is always copied: were it mapped, any other program could change or cut the text while it is being read. A
//! big one is copied in pieces, on all threads, into huge pages.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::ops::Deref;
use std::path::Path;

use memmap2::MmapMut;

use super::jobs::map_jobs;
use crate::limits::Budget;
use crate::limits::mapping::{self, HUGE_PAGE};
use crate::problem::{Kind, Origin, Problem, Result, Span};

/// Smaller files are read as streams.
const BIG_FILE: usize = 1 << 20;

/// How much of a stream is read between two polls of the budget.
const BLOCK: usize = 1 << 20;

/// A file is taken for binary if it has a zero byte this near its start.
const BINARY_PROBE: usize = 4096;

/// The decoded text of a puzzle or an input, without its byte-order mark. Spans refer to this.
#[derive(Debug, Default)]
pub(crate) struct Text {
    /// Valid UTF-8 from `start` on.
    bytes: Bytes,
    start: usize,
    /// Whether some bytes were not valid, and became U+FFFD.
    damaged: bool,
}

#[derive(Debug)]
enum Bytes {
    Heap(Vec<u8>),
    Pages(MmapMut),
}

impl Text {
    /// Reads a file, or standard input for `None`.
    pub(crate) fn read(path: Option<&Path>, budget: &Budget) -> Result<Self> {
        let unreadable = |error: io::Error| {
            let name = path.map_or("standard input".into(), |path| format!("`{}`", path.display()));
            Problem::new(Kind::Usage, format!("can't read {name}: {error}"))
        };
        let mut file = path.map_or_else(standard_input, File::open).map_err(unreadable)?;
        if let Some(text) = Self::read_big(&mut file, budget)? {
            return Ok(text);
        }
        let mut bytes = Vec::new();
        while (&file).take(BLOCK as u64).read_to_end(&mut bytes).map_err(unreadable)? == BLOCK {
            budget.poll()?;
            budget.reserve(BLOCK)?;
        }
        Ok(Self::decode(bytes))
    }

    /// The unread part of a big regular file. `None` leaves the file to be read as a stream, as when it has shrunk.
    fn read_big(file: &mut File, budget: &Budget) -> Result<Option<Self>> {
        let Some((position, len)) = unread(file).filter(|&(_, len)| len >= BIG_FILE) else { return Ok(None) };
        let mut pages = mapping::zeroed(len, budget)?;
        #[cfg(target_os = "linux")]
        mapping::take_huge_pages(&mut pages, 0, budget)?;
        let read_piece = |(piece, offset): (&mut [u8], u64)| {
            budget.poll()?;
            // Looking at a piece while it is in the cache saves the decoder a pass through memory.
            Ok(read_at(file, piece, offset).ok().map(|()| encoding_rs::mem::is_ascii(piece)))
        };
        let pieces = pages.chunks_mut(HUGE_PAGE).zip((position..).step_by(HUGE_PAGE)).collect();
        let read: Option<Vec<bool>> = map_jobs(pieces, len, budget, read_piece).into_iter().collect::<Result<_>>()?;
        let Some(are_ascii) = read else {
            file.seek(io::SeekFrom::Start(position)).ok();
            return Ok(None);
        };
        let bytes = Bytes::Pages(pages);
        let is_ascii = !are_ascii.contains(&false);
        Ok(Some(if is_ascii { Self { bytes, start: 0, damaged: false } } else { Self::from_bytes(bytes) }))
    }

    /// Decodes UTF-8, or UTF-16 that has a byte-order mark.
    pub(crate) fn decode(bytes: Vec<u8>) -> Self {
        Self::from_bytes(Bytes::Heap(bytes))
    }

    fn from_bytes(bytes: Bytes) -> Self {
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        match text {
            Cow::Borrowed(text) => Self { start: bytes.len() - text.len(), bytes, damaged },
            Cow::Owned(text) => Self { damaged, ..text.into() },
        }
    }

    /// Fails if the file was binary, or in some other encoding.
    pub(crate) fn verify(&self, origin: Origin) -> Result<()> {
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
}

/// Standard input as a file, since it often is one.
fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}

/// Where the unread part of a regular file begins, and its length.
fn unread(file: &mut File) -> Option<(u64, usize)> {
    let len = file.metadata().ok().filter(Metadata::is_file)?.len();
    let position = file.stream_position().ok()?;
    Some((position, len.checked_sub(position)?.try_into().ok()?))
}

fn read_at(file: &File, piece: &mut [u8], offset: u64) -> io::Result<()> {
    std::cfg_select! {
        unix => std::os::unix::fs::FileExt::read_exact_at(file, piece, offset),
        windows => {
            let len = std::os::windows::fs::FileExt::seek_read(file, piece, offset)?;
            if len == piece.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: every constructor takes a `String`, ASCII, or bytes that the decoder found valid from `start` on,
        // and this value alone owns them.
        unsafe { std::str::from_utf8_unchecked(&self.bytes[self.start..]) }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { bytes: Bytes::Heap(text.into_bytes()), start: 0, damaged: false }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.strip_prefix('\u{feff}').unwrap_or(text).to_owned().into()
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Heap(Vec::new())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Pages(pages) => pages,
        }
    }
}
