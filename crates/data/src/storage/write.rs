//! Writing files: all of them or none, and never over a change that was not seen.

use super::Storage;
use crate::parallel::{on_all_cores, on_threads};
use muster_syntax::{Code, Diagnostic, SourceFile};
use std::{
    borrow::Cow,
    fs, io,
    path::{Path, PathBuf},
};

/// A write mostly waits for the disk, which serves many that wait together in one go.
const WRITERS: usize = 32;

/// The new content of one file.
#[derive(Debug, Clone)]
pub struct FileWrite {
    /// The file.
    pub path: PathBuf,
    /// Where it goes afterwards, if it is renamed.
    pub moved_to: Option<PathBuf>,
    /// All that it is to hold.
    pub bytes: Vec<u8>,
    /// What it must hold now.
    pub replaces: Replaces,
}

/// What a write may destroy.
#[derive(Debug, Clone)]
pub enum Replaces {
    /// The new content does not depend on the old.
    Anything,
    /// The file is new.
    Nothing,
    /// The bytes that the new content was made from.
    Only(Vec<u8>),
}

impl FileWrite {
    /// The edit of a text, in the encoding that it has.
    pub fn of_text(old: &SourceFile, text: &str) -> Self {
        let replaces = if old.is_stored() {
            Replaces::Only(old.encode(&old.text))
        } else {
            Replaces::Anything
        };
        Self { path: old.path.clone(), moved_to: None, bytes: old.encode(text), replaces }
    }
}

impl Storage {
    /// Replaces a file whole or not at all: a crash or a full disk leaves the old one.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.refuse_if_read_only(path)?;
        self.put(path, bytes)
    }

    /// Writes each file atomically. If one cannot be written, the others are put back.
    pub fn write_together(&self, files: &[FileWrite]) -> Result<(), Diagnostic> {
        let before: Vec<_> = on_all_cores(files, |file| self.content_before(file))
            .into_iter()
            .collect::<Result<_, _>>()?;
        let written = on_threads(files, WRITERS, |file| self.put(&file.path, &file.bytes));
        let moves = || files.iter().filter_map(|file| Some((&file.path, file.moved_to.as_ref()?)));
        let mut moved = 0;
        let outcome = written.iter().cloned().collect::<Result<(), _>>().and_then(|()| {
            moves().try_for_each(|(from, to)| self.rename(from, to).map(|()| moved += 1))
        });
        if outcome.is_err() {
            // The first failure is the one to report.
            moves().take(moved).for_each(|(from, to)| _ = self.rename(to, from));
            for ((file, before), _) in
                files.iter().zip(before).zip(written).filter(|(_, written)| written.is_ok())
            {
                let _ = before
                    .map_or_else(|| self.delete(&file.path), |bytes| self.put(&file.path, &bytes));
            }
        }
        outcome
    }

    pub(crate) fn delete(&self, path: &Path) -> Result<(), Diagnostic> {
        self.refuse_if_read_only(path)?;
        let deleted = match self {
            Self::Disk => fs::remove_file(path),
            Self::Memory(memory) => {
                memory.files().remove(path).map(drop).ok_or(io::ErrorKind::NotFound.into())
            }
        };
        deleted.map_err(|error| Diagnostic::io(path, "delete this file", &error))
    }

    /// What the file holds now, unless the write must not destroy that.
    fn content_before(&self, file: &FileWrite) -> Result<Option<Cow<'static, [u8]>>, Diagnostic> {
        self.refuse_if_read_only(&file.path)?;
        let now = self.read(&file.path).ok();
        let is_expected = match &file.replaces {
            Replaces::Anything => true,
            Replaces::Nothing => now.is_none(),
            Replaces::Only(bytes) => now.as_deref() == Some(bytes),
        };
        let is_done = || {
            self.read(file.moved_to.as_ref().unwrap_or(&file.path))
                .is_ok_and(|there| *there == file.bytes)
        };
        if is_expected || is_done() {
            return Ok(now);
        }
        let message = "this file has changed since it was read, so nothing was changed";
        Err(Diagnostic::of_file(Code::ChangedOnDisk, &file.path, message)
            .with_help("make the edit again, on the file as it is now"))
    }

    fn refuse_if_read_only(&self, path: &Path) -> Result<(), Diagnostic> {
        let (is_read_only, help) = match self {
            Self::Disk => (
                fs::metadata(path).is_ok_and(|file| file.permissions().readonly()),
                "check it out, or make it writable",
            ),
            Self::Memory(memory) => {
                (memory.is_read_only, "it is part of the binary; edit the folder that it came from")
            }
        };
        if is_read_only {
            return Err(Diagnostic::of_file(
                Code::ReadOnly,
                path,
                "this file is read-only, so nothing was changed",
            )
            .with_help(help));
        }
        Ok(())
    }

    fn put(&self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        match self {
            Self::Disk => write_atomically(path, bytes)
                .map_err(|error| Diagnostic::io(path, "write this file", &error)),
            Self::Memory(memory) => {
                memory.files().insert(path.into(), bytes.to_vec().into());
                Ok(())
            }
        }
    }

    fn rename(&self, from: &Path, to: &Path) -> Result<(), Diagnostic> {
        match self {
            Self::Disk => fs::rename(from, to)
                .map_err(|error| Diagnostic::io(from, "rename this file", &error)),
            Self::Memory(_) => self.put(to, &self.read(from)?).and_then(|()| self.delete(from)),
        }
    }
}

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a symbolic link, not over it.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = atomic_write_file::AtomicWriteFile::open(&target)?;
    io::Write::write_all(&mut file, bytes)?;
    file.commit()
}
