//! [`Storage`]: where files are. All of Muster's reading and writing goes through it.

mod journal;
pub(crate) mod listing;
mod transaction;
pub(crate) mod write;

use muster_syntax::{Code, Diagnostic, Limit, SourceFile, too_large};
use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs, io,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// So many links in a row are taken for a circle.
const MOST_LINKS: usize = 40;

/// Clones are the same storage.
#[derive(Debug, Clone, Default)]
pub enum Storage {
    /// The file system.
    #[default]
    Disk,
    /// Files in memory, or in the binary.
    Memory(Arc<MemoryFiles>),
}

#[derive(Debug)]
pub struct MemoryFiles {
    files: Mutex<BTreeMap<PathBuf, Cow<'static, [u8]>>>,
    /// The files are part of the binary.
    is_read_only: bool,
}

impl MemoryFiles {
    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Cow<'static, [u8]>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_folder(&self, folder: &Path) -> bool {
        let files = self.files();
        let mut after =
            files.range(folder.to_owned()..).map(|(path, _)| path).filter(|path| *path != folder);
        folder.as_os_str().is_empty() || after.next().is_some_and(|next| next.starts_with(folder))
    }
}

impl Storage {
    pub(crate) fn memory(files: BTreeMap<PathBuf, Cow<'static, [u8]>>, is_read_only: bool) -> Self {
        Self::Memory(Arc::new(MemoryFiles { files: files.into(), is_read_only }))
    }

    /// Whether the files are part of the binary, or of a pack.
    pub(crate) fn is_read_only(&self) -> bool {
        matches!(self, Self::Memory(memory) if memory.is_read_only)
    }

    /// Sets or removes a file in memory, whatever was there. It does nothing on disk.
    pub(crate) fn put_in_memory(&self, path: PathBuf, bytes: Option<Vec<u8>>) {
        let Self::Memory(memory) = self else { return };
        match bytes {
            Some(bytes) => memory.files().insert(path, bytes.into()),
            None => memory.files().remove(&path),
        };
    }

    /// The bytes of a plain file that is within the limit.
    pub fn read(&self, path: &Path) -> Result<Cow<'static, [u8]>, Diagnostic> {
        let failed = |error: io::Error| Diagnostic::io(path, "read this file", &error);
        match self {
            Self::Memory(memory) => memory
                .files()
                .get(path)
                .cloned()
                .ok_or_else(|| failed(io::ErrorKind::NotFound.into())),
            Self::Disk => match fs::metadata(path).map_err(failed)? {
                // A device or a pipe may never end.
                file if !file.is_file() => Err(Diagnostic::of_file(
                    Code::Io,
                    path,
                    "cannot read this: it is not a plain file",
                )),
                file if file.len() > Limit::FileSize.get() as u64 => Err(too_large(path)),
                _ => fs::read(path).map(Cow::Owned).map_err(failed),
            },
        }
    }

    /// The same, decoded.
    pub fn read_text(&self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        SourceFile::decode(path, self.read(path)?.into_owned())
    }

    /// At most the first `length` bytes of a plain file; `None` if it cannot be read.
    pub(crate) fn read_start(&self, path: &Path, length: usize) -> Option<Vec<u8>> {
        match self {
            Self::Memory(memory) => {
                memory.files().get(path).map(|bytes| bytes[..length.min(bytes.len())].to_vec())
            }
            Self::Disk => {
                let (file, mut start) = (path.is_file().then(|| fs::File::open(path))?, Vec::new());
                file.ok()?.take(length as u64).read_to_end(&mut start).ok().map(|_| start)
            }
        }
    }

    /// The files and folders in the folder that `path` is in, or would be.
    pub fn neighbours(&self, path: &Path) -> Vec<PathBuf> {
        let folder = path.parent().unwrap_or(path);
        match self {
            Self::Disk => {
                let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten();
                entries.flatten().map(|entry| folder.join(entry.file_name())).collect()
            }
            Self::Memory(memory) => memory
                .files()
                .keys()
                .filter(|other| other.parent() == Some(folder))
                .cloned()
                .collect(),
        }
    }

    /// Whether a folder lists this name, in just this letter case.
    fn has_entry(&self, path: &Path) -> bool {
        self.neighbours(path).iter().any(|entry| entry == path)
    }

    /// In memory, a folder exists while a file is in it.
    pub fn is_folder(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_dir(),
            Self::Memory(memory) => memory.has_folder(path),
        }
    }

    /// Whether there is such a file or folder.
    pub fn exists(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.exists(),
            Self::Memory(memory) => memory.has_folder(path) || memory.files().contains_key(path),
        }
    }

    pub(crate) fn is_link(&self, path: &Path) -> bool {
        matches!(self, Self::Disk) && path.is_symlink()
    }

    /// One name for a file, however it is reached. One that does not exist has the name that it would
    /// have, also behind a link.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let mut path = path.to_owned();
        if matches!(self, Self::Memory(_)) {
            return path;
        }
        for _ in 0..MOST_LINKS {
            let resolved = |above: &Path| {
                let real = fs::canonicalize(Path::new(".").join(above)).ok()?;
                Some((real, path.strip_prefix(above).ok()?.to_owned()))
            };
            let Some((real, missing)) = path.ancestors().find_map(resolved) else { break };
            let mut names = missing.components();
            match names.next().and_then(|first| fs::read_link(real.join(first)).ok()) {
                Some(target) => path = real.join(target).join(names).components().collect(),
                None => return real.join(missing).components().collect(),
            }
        }
        path
    }
}
