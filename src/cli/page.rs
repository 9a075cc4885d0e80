//! The file that `--html` writes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use askama::Template;

use super::stdout::Stdout;
use super::{files, save};
use crate::Error;

#[derive(Clone)]
pub(super) struct PageFile(PathBuf);

impl PageFile {
    /// Refuses before a long search what would fail after it, and `--html input.txt`, where the name was forgotten.
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        let path = PathBuf::from(text);
        let is_named_as_page = path.extension().is_some_and(|it| it == "html" || it == "htm");
        let first_byte = || {
            File::open(&path).ok().and_then(|mut file| {
                let mut byte = [0];
                file.read_exact(&mut byte).ok().map(|()| byte[0])
            })
        };
        if is_stdout(&path) {
            Ok(Self(path))
        } else if text == "-" || path.is_dir() {
            Err("name a file, such as `solution.html`")
        } else if !files::folder_of(&path).is_dir() {
            Err("its folder does not exist")
        } else if !is_named_as_page && path.is_file() && first_byte().is_some_and(|byte| byte != b'<') {
            Err("that file is no web page, and would be overwritten; name a new one, such as `solution.html`")
        } else if path.is_file() && save::open_to_write(&path).is_err() {
            Err("that file is read-only")
        } else {
            Ok(Self(path))
        }
    }

    pub(super) fn write(&self, page: &impl Template) -> Result<(), Error> {
        let page = page.render().expect("a page holds only numbers and text");
        if is_stdout(&self.0) { write!(Stdout, "{page}") } else { save::replace(&self.0, &page) }
    }
}

/// Whether the path leads where standard output goes, as `/dev/stdout` does. The page must then follow the answer.
fn is_stdout(path: &Path) -> bool {
    std::cfg_select! {
        unix => {
            use std::os::{fd::AsFd, unix::fs::MetadataExt};
            let identity = |facts: std::io::Result<std::fs::Metadata>| facts.ok().map(|it| (it.dev(), it.ino()));
            let stdout = std::io::stdout().as_fd().try_clone_to_owned().and_then(|it| File::from(it).metadata());
            identity(path.metadata()).is_some_and(|it| identity(stdout) == Some(it))
        }
        _ => path == Path::new("CON"),
    }
}
