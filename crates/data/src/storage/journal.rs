//! The journal of a folder. A writer locks this file, says in it what it is about to do, and deletes it
//! at the end. So one that is there and not locked is from a writer that was stopped.

use super::write::Fingerprint;
use muster_syntax::{Code, Diagnostic};
use same_file::Handle;
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

pub(super) const JOURNAL: &str = ".muster-journal";

/// The first byte of the file. Changing it needs no room on the disk.
const UNFINISHED: u8 = b'0';
const FINISHED: u8 = b'1';

/// A lock is tried this often, for a minute.
const PAUSE: Duration = Duration::from_millis(10);
const TRIES: u32 = 6000;

/// Unlike a `PathBuf`, an `OsString` is written even if it is not UTF-8. serde has that only on these systems.
#[cfg(any(unix, windows))]
pub(super) type RecordedPath = std::ffi::OsString;
#[cfg(not(any(unix, windows)))]
pub(super) type RecordedPath = PathBuf;

/// One change to some files. Paths are from the journal's folder where they can be, so that a copy of
/// the folder is about its own files.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// Keeps its temporary files apart from those of any other.
    pub id: u64,
    pub files: Vec<RecordedFile>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct RecordedFile {
    /// With links resolved.
    pub target: RecordedPath,
    pub new: Fingerprint,
    /// Its name before and after, if it is renamed.
    pub moved: Option<(RecordedPath, RecordedPath)>,
}

/// A locked journal.
pub(super) struct Journal {
    pub folder: PathBuf,
    file: Handle,
    /// It holds a record that is not settled, so the file must stay.
    is_pending: bool,
}

impl Journal {
    /// Waits while another writer has the lock.
    pub fn lock(folder: &Path) -> Result<Self, Diagnostic> {
        let path = folder.join(JOURNAL);
        let failed = |error: io::Error| Diagnostic::io(folder, "write in this folder", &error);
        for _ in 0..TRIES {
            let mut options = File::options();
            let file = options.read(true).write(true).create(true).open(&path).map_err(failed)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(PAUSE);
                    continue;
                }
                // Some file systems have no locks. Changed files are still refused there.
                Err(TryLockError::Error(_)) | Ok(()) => {}
            }
            let is_pending = file.metadata().map_err(failed)?.len() > 0;
            let file = Handle::from_file(file).map_err(failed)?;
            if path.is_symlink() {
                return Err(failed(io::Error::other(format!("its {JOURNAL} is a link"))));
            }
            // The writer before may have deleted this very file.
            if Handle::from_path(&path).is_ok_and(|there| there == file) {
                return Ok(Self { folder: folder.into(), file, is_pending });
            }
        }
        let message = "another Muster process has been writing to this folder for a minute";
        Err(Diagnostic::of_file(Code::Io, folder, message).with_help("wait for it, or end it"))
    }

    /// What a writer that was stopped left here, and whether it had written all. A record that is cut
    /// short is none, as nothing is touched before it is whole.
    pub fn pending(&mut self) -> io::Result<Option<(Record, bool)>> {
        let mut bytes = Vec::new();
        self.file.as_file().read_to_end(&mut bytes)?;
        let pending = bytes.split_first().and_then(|(&state, record)| {
            Some((ron::de::from_bytes(record).ok()?, state == FINISHED))
        });
        self.is_pending = pending.is_some();
        Ok(pending)
    }

    pub fn begin(&mut self, record: &Record) -> io::Result<()> {
        let (text, mut file) =
            (ron::to_string(record).map_err(io::Error::other)?, self.file.as_file());
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(&[&[UNFINISHED], text.as_bytes()].concat())?;
        self.is_pending = true;
        Ok(())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.as_file().sync_all()
    }

    /// From here on, the change is not taken back.
    pub fn mark_finished(&mut self) -> io::Result<()> {
        let mut file = self.file.as_file();
        file.rewind()?;
        file.write_all(&[FINISHED])
    }

    /// Nothing is left to do for the record.
    pub fn settle(&mut self) {
        self.is_pending = false;
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !self.is_pending {
            let _ = fs::remove_file(self.folder.join(JOURNAL));
        }
    }
}
