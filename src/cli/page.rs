//! The file that `--html` writes.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use askama::Template;

use super::files;
use crate::problem::Result;

#[derive(Clone)]
pub struct PageFile(PathBuf);

impl PageFile {
    /// Refuses before a long search what would fail after it, and `--html input.txt`, where the name was forgotten.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let path = PathBuf::from(text);
        let is_named_as_page = path.extension().is_some_and(|it| it == "html" || it == "htm");
        let first_byte = || {
            File::open(&path).ok().and_then(|mut file| {
                let mut byte = [0];
                file.read_exact(&mut byte).ok().map(|()| byte[0])
            })
        };
        if text == "-" || path.is_dir() {
            Err("name a file, such as `solution.html`")
        } else if !files::folder_of(&path).is_dir() {
            Err("its folder does not exist")
        } else if !is_named_as_page && path.is_file() && first_byte().is_some_and(|byte| byte != b'<') {
            Err("that file is no web page, and would be overwritten; name a new one, such as `solution.html`")
        } else {
            Ok(Self(path))
        }
    }

    pub fn write(&self, page: &impl Template) -> Result<()> {
        files::replace(&self.0, &page.render().expect("a page holds only numbers and text"))
    }
}
