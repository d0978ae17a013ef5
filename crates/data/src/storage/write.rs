//! The one writer: all files or none, and never over a change that was not seen.

use super::{Storage, transaction};
use crate::parallel::on_all_cores;
use muster_syntax::{Code, Diagnostic, SourceFile};
use serde::{Deserialize, Serialize};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// The new content of one file.
#[derive(Debug, Clone)]
pub struct FileWrite {
    /// The file.
    pub path: PathBuf,
    /// Where it goes afterwards, if it is renamed. No other file may be there.
    pub moved_to: Option<PathBuf>,
    /// All that it is to hold.
    pub bytes: Vec<u8>,
    /// What it must hold now.
    pub replaces: Replaces,
}

/// What a write may destroy.
#[derive(Debug, Clone, Copy)]
pub enum Replaces {
    /// The new content does not depend on the old.
    Anything,
    /// The file is new.
    Nothing,
    /// The bytes that the new content was made from.
    Only(Fingerprint),
}

/// Tells one content of a file from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    length: usize,
    checksum: u32,
}

impl Fingerprint {
    /// That of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self { length: bytes.len(), checksum: crc32fast::hash(bytes) }
    }
}

/// Called before each change to the file system, which fails if this does. Tests stop a write with it.
pub type BeforeStep<'f> = &'f (dyn Fn() -> io::Result<()> + Sync);

impl Replaces {
    /// The stored file that this text was read from, if it was.
    pub(crate) fn text(old: &SourceFile) -> Self {
        match old.is_stored() {
            true => Self::Only(Fingerprint::of(&old.encode(&old.text))),
            false => Self::Anything,
        }
    }

    /// Whether the file at `path` is what may be destroyed.
    pub(super) fn allows(self, storage: &Storage, path: &Path) -> bool {
        match self {
            Self::Anything => true,
            Self::Nothing => !storage.exists(path),
            Self::Only(old) => storage.read(path).is_ok_and(|now| Fingerprint::of(&now) == old),
        }
    }
}

impl FileWrite {
    /// A write that moves nothing.
    pub fn new(path: &Path, bytes: impl Into<Vec<u8>>, replaces: Replaces) -> Self {
        Self { path: path.into(), moved_to: None, bytes: bytes.into(), replaces }
    }

    /// The edit of a text, in the encoding that it has.
    pub fn of_text(old: &SourceFile, text: &str) -> Self {
        Self::new(&old.path, old.encode(text), Replaces::text(old))
    }

    fn borrowed(&self) -> Write<'_> {
        let Self { path, moved_to, bytes, replaces } = self;
        Write { path, moved_to: moved_to.as_deref(), bytes, replaces: *replaces }
    }
}

/// A [`FileWrite`] that does not own its bytes, which for a saved game are many.
#[derive(Clone, Copy)]
pub(super) struct Write<'a> {
    pub path: &'a Path,
    pub moved_to: Option<&'a Path>,
    pub bytes: &'a [u8],
    pub replaces: Replaces,
}

impl Storage {
    /// Replaces one file whole or not at all: a crash or a full disk leaves the old one.
    pub fn write(&self, path: &Path, bytes: &[u8], replaces: Replaces) -> Result<(), Diagnostic> {
        self.write_all(None, &[Write { path, moved_to: None, bytes, replaces }], &|| Ok(()))
    }

    /// Writes all of the files or none. If the process is stopped halfway, the next one that reads
    /// the folder `assets` puts them back.
    pub fn write_together(
        &self,
        assets: &Path,
        files: &[FileWrite],
        before_step: BeforeStep<'_>,
    ) -> Result<(), Diagnostic> {
        let files = Vec::from_iter(files.iter().map(FileWrite::borrowed));
        self.write_all(Some(assets), &files, before_step)
    }

    fn write_all(
        &self,
        assets: Option<&Path>,
        files: &[Write<'_>],
        before_step: BeforeStep<'_>,
    ) -> Result<(), Diagnostic> {
        match self {
            _ if files.is_empty() => Ok(()),
            Self::Disk => {
                let locks = transaction::lock(assets, files)?;
                transaction::run(locks, &self.still_to_write(files)?, before_step)
            }
            Self::Memory(memory) => {
                for file in self.still_to_write(files)? {
                    let mut stored = memory.files();
                    stored.remove(file.path);
                    stored.insert(
                        file.moved_to.unwrap_or(file.path).into(),
                        file.bytes.to_vec().into(),
                    );
                }
                Ok(())
            }
        }
    }

    /// Leaves out the writes that have been made already. It fails if any other must not be made.
    fn still_to_write<'w>(&self, files: &[Write<'w>]) -> Result<Vec<Write<'w>>, Diagnostic> {
        let check = |file: &Write<'w>| {
            self.refuse_if_read_only(file.path)?;
            if !file.replaces.allows(self, file.path) {
                let now = self.read(file.moved_to.unwrap_or(file.path));
                let is_done = now.is_ok_and(|now| *now == *file.bytes)
                    && (file.moved_to.is_none() || !self.has_entry(file.path));
                return if is_done { Ok(None) } else { Err(changed_on_disk(file.path)) };
            }
            match file.moved_to {
                Some(to) if self.is_in_the_way(file.path, to) => Err(changed_on_disk(to)),
                _ => Ok(Some(*file)),
            }
        };
        on_all_cores(files, check).into_iter().filter_map(Result::transpose).collect()
    }

    /// Whether moving `from` to `to` would destroy a file. Where the system ignores letter case, a
    /// file exists under its new name already, but its folder does not list that name.
    pub(super) fn is_in_the_way(&self, from: &Path, to: &Path) -> bool {
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        match folded(from) == folded(to) {
            true => self.has_entry(to),
            false => self.exists(to) || self.is_link(to),
        }
    }

    pub(crate) fn delete(&self, path: &Path) -> Result<(), Diagnostic> {
        self.refuse_if_read_only(path)?;
        let deleted = match self {
            Self::Disk => {
                let file = Write { path, moved_to: None, bytes: &[], replaces: Replaces::Anything };
                let _locks = transaction::lock(None, &[file])?;
                fs::remove_file(path)
            }
            Self::Memory(memory) => {
                memory.files().remove(path).map(drop).ok_or(io::ErrorKind::NotFound.into())
            }
        };
        deleted.map_err(|error| Diagnostic::io(path, "delete this file", &error))
    }

    /// Deletes a folder that has only empty folders in it.
    pub fn remove_if_empty(&self, folder: &Path) {
        let inside = walkdir::WalkDir::new(folder).contents_first(true).into_iter().flatten();
        // One that has a file in it refuses.
        inside
            .filter(|entry| matches!(self, Self::Disk) && entry.file_type().is_dir())
            .for_each(|entry| _ = fs::remove_dir(entry.path()));
    }

    fn refuse_if_read_only(&self, path: &Path) -> Result<(), Diagnostic> {
        let help = match self {
            Self::Disk => match fs::metadata(path) {
                Ok(file) if !file.is_file() => {
                    let message = "cannot write this: it is not a plain file";
                    return Err(Diagnostic::of_file(Code::Io, path, message));
                }
                Ok(file) if file.permissions().readonly() => "check it out, or make it writable",
                _ => return Ok(()),
            },
            Self::Memory(memory) if memory.is_read_only => {
                "it is part of the binary; edit the folder that it came from"
            }
            Self::Memory(_) => return Ok(()),
        };
        let message = "this file is read-only, so nothing was changed";
        Err(Diagnostic::of_file(Code::ReadOnly, path, message).with_help(help))
    }
}

pub(super) fn changed_on_disk(path: &Path) -> Diagnostic {
    let message = "this file has changed since it was read, so nothing was changed";
    Diagnostic::of_file(Code::ChangedOnDisk, path, message)
        .with_help("make the edit again, on the file as it is now")
}
