//! How `check --watch` notices that files changed. It polls, which works alike for editors that save
//! by renaming, for network drives, and for folders that do not exist yet.

use muster::__private::Storage;
use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    time::Duration,
};

pub const INTERVAL: Duration = Duration::from_millis(250);

/// Changes whenever a file under one of the paths is written, added or removed.
pub fn fingerprint<'a>(paths: impl IntoIterator<Item = &'a Path>) -> u64 {
    let files_of = |path: &Path| {
        if path.is_dir() { Storage::Disk.list(&[path]).files } else { vec![path.into()] }
    };
    let hash = |path: PathBuf| {
        let (file, mut hasher) = (fs::metadata(&path).ok()?, DefaultHasher::new());
        (path, file.len(), file.modified().ok()).hash(&mut hasher);
        Some(hasher.finish())
    };
    paths.into_iter().flat_map(files_of).filter_map(hash).fold(0, u64::wrapping_add)
}
