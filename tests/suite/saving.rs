//! What becomes of the files that a command writes over.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use tempfile::TempDir;

use crate::solve::{Solve, assert_has};

const TIDY: &str = "goal 1 + 1 == 2\n";

fn folder_with(name: &str, text: &str, mode: u32) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    fs::set_permissions(folder.path().join(name), Permissions::from_mode(mode)).unwrap();
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_read_only_file_is_left_alone() {
    for (line, name) in
        [("fmt a.puzzle", "a.puzzle"), ("hanoi --html a.html", "a.html"), ("test hanoi . --bless", "a.out")]
    {
        let folder = folder_with(name, "goal  true", 0o444);
        fs::write(folder.path().join("a.in"), "3 3").unwrap();
        assert_has(&Solve::new(line).stdin("3 3").within(&folder).fails(2), "read-only");
        assert_eq!(read(&folder, name), "goal  true");
    }
}

#[test]
fn hard_links_stay_one_file_whether_it_grows_or_shrinks() {
    for messy in ["goal 1+1==2", "goal     1   +   1   ==   2"] {
        let folder = folder_with("a.puzzle", messy, 0o644);
        fs::hard_link(folder.path().join("a.puzzle"), folder.path().join("b.puzzle")).unwrap();
        Solve::new("fmt a.puzzle").within(&folder).output();
        assert_eq!((read(&folder, "b.puzzle").as_str(), fs::read_dir(&folder).unwrap().count()), (TIDY, 2));
    }
}

#[test]
fn the_owner_and_mode_stay_and_the_folder_may_be_read_only() {
    let folder = folder_with("a.puzzle", "goal 1+1==2", 0o640);
    let file = folder.path().join("a.puzzle");
    // Only root can give a file away, and only others are held to the folder's mode.
    chown(&file, Some(1234), Some(1234)).ok();
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    let facts = || file.metadata().map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = facts();
    Solve::new("fmt a.puzzle").within(&folder).output();
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    assert_eq!((read(&folder, "a.puzzle").as_str(), facts()), (TIDY, before));
}

#[test]
fn a_link_to_nothing_gets_its_target() {
    let folder = TempDir::new().unwrap();
    symlink("target.html", folder.path().join("link.html")).unwrap();
    Solve::new("hanoi --html link.html").stdin("3 3").within(&folder).output();
    assert_has(&read(&folder, "target.html"), "</html>");
}

#[test]
fn a_page_on_standard_output_follows_the_answer() {
    let folder = TempDir::new().unwrap();
    let file = File::create(folder.path().join("out")).unwrap();
    Solve::new("hanoi --html /dev/stdout").stdin("3 3").with(|command| command.stdout(file)).output();
    assert!(read(&folder, "out").to_lowercase().starts_with("7\n<!doctype"));
}
