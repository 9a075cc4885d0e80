//! Runs the real binary, as a user would.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A command line, to be run in a fresh folder: `Solve::new("p.puzzle --path").file("p.puzzle", "…").run()`.
pub(crate) struct Solve {
    command: Command,
    stdin: Vec<u8>,
    folder: TempDir,
}

/// What a run did. Its folder lasts as long as this does.
pub(crate) struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    pub folder: TempDir,
}

impl Solve {
    /// Blanks part the arguments.
    pub(crate) fn new(arguments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
        command.args(arguments.split_whitespace()).current_dir(&folder);
        command.env_remove("FORCE_COLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, stdin: Vec::new(), folder }
    }

    /// `solve test.puzzle`, with this text in that file.
    pub(crate) fn puzzle(text: &str) -> Self {
        Self::new("test.puzzle").file("test.puzzle", text)
    }

    pub(crate) fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub(crate) fn args(mut self, arguments: &str) -> Self {
        self.command.args(arguments.split_whitespace());
        self
    }

    pub(crate) fn stdin(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.stdin = bytes.as_ref().to_vec();
        self
    }

    pub(crate) fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Runs in this folder instead.
    pub(crate) fn within(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// Changes how the process is started.
    pub(crate) fn with(mut self, change: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        change(&mut self.command);
        self
    }

    /// Starts the process with all three streams piped, for a test that talks to it.
    pub(crate) fn spawn(&mut self) -> std::process::Child {
        self.try_spawn().unwrap()
    }

    pub(crate) fn try_spawn(&mut self) -> std::io::Result<std::process::Child> {
        self.command.spawn()
    }

    pub(crate) fn run(mut self) -> Ran {
        let mut child = self.spawn();
        let mut pipe = child.stdin.take().unwrap();
        // A run that fails early, or has no input, does not read it.
        std::thread::spawn(move || pipe.write_all(&self.stdin).ok());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        let status = output.status.code().unwrap_or_else(|| panic!("{}\n{stderr}", output.status));
        Ran { status, stdout, stderr, folder: self.folder }
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub(crate) fn output(self) -> String {
        let ran = self.run();
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    /// The standard error of a run that must exit with this status.
    #[track_caller]
    pub(crate) fn fails(self, status: i32) -> String {
        let ran = self.run();
        assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
        ran.stderr
    }
}

impl Ran {
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

/// A path in the repository.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with this extension anywhere under a folder of the repository, in order.
pub(crate) fn files_under(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(project("").join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|it| it == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
