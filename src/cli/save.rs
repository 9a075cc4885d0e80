//! Writing files, so that a failure loses nothing and only their contents change.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::files::folder_of;
use crate::Error;

/// Makes or replaces a file.
pub(super) fn replace(path: &Path, contents: &str) -> Result<(), Error> {
    let write = || match path.metadata() {
        Ok(old) if old.is_file() => {
            let file = open_to_write(path)?;
            swap_in(path, &old, contents).or_else(|_| overwrite(file, old.len(), contents.as_bytes()))
        }
        Err(_) if !path.is_symlink() => Ok(draft_beside(path, contents)?.persist(path).map(drop)?),
        // A device or a pipe can only be written to, and a link to nothing gets its target.
        _ => fs::write(path, contents),
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Makes a file that must not exist yet.
pub(super) fn create(path: &Path, contents: &str) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder_of(path))?;
        Ok(draft_beside(path, contents)?.persist_noclobber(path).map(drop)?)
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Opens a file as it is. One that is marked read-only is refused even to root.
pub(super) fn open_to_write(path: &Path) -> io::Result<File> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path)
}

/// Replaces a file all at once. It fails where the new file could not pass for the old, or the folder is read-only.
fn swap_in(path: &Path, old: &Metadata, contents: &str) -> io::Result<()> {
    let behind_links = path.canonicalize()?;
    let draft = draft_beside(&behind_links, "")?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 {
            return Err(io::ErrorKind::TooManyLinks.into());
        }
        fchown(draft.as_file(), Some(old.uid()), Some(old.gid()))?;
    }
    draft.as_file().set_permissions(old.permissions())?;
    draft.as_file().write_all(contents.as_bytes())?;
    // Otherwise a crash could keep the new name and lose the contents.
    draft.as_file().sync_all()?;
    Ok(draft.persist(behind_links).map(drop)?)
}

/// Writes in place. What lies past the old end goes first, so that a full disk leaves the old contents whole.
fn overwrite(mut file: File, old_len: u64, contents: &[u8]) -> io::Result<()> {
    let (head, tail) = contents.split_at(old_len.min(contents.len() as u64) as usize);
    file.seek(io::SeekFrom::End(0))?;
    if let Err(error) = file.write_all(tail) {
        return file.set_len(old_len).and(Err(error));
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(contents.len() as u64)?;
    file.sync_all()
}

fn draft_beside(path: &Path, contents: &str) -> io::Result<NamedTempFile> {
    // Opened as an ordinary file, so that it gets ordinary permissions.
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
    draft.write_all(contents.as_bytes())?;
    Ok(draft)
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::usage(format!("can't write `{}`: {error}", path.display()))
}
