//! How `check --watch` notices that files changed. It polls, which works alike for editors that save
//! by renaming, for network drives, and for folders that do not exist yet.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    time::Duration,
};
use walkdir::{DirEntry, WalkDir};

pub const INTERVAL: Duration = Duration::from_millis(250);

/// Changes whenever a file under one of the paths is written, added or removed.
pub fn fingerprint<'a>(paths: impl IntoIterator<Item = &'a Path>) -> u64 {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = paths
        .into_iter()
        .flat_map(|path| WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_shown));
    let hash = |entry: DirEntry| {
        let mut hasher = DefaultHasher::new();
        (entry.path(), entry.metadata().ok().map(|file| (file.len(), file.modified().ok())))
            .hash(&mut hasher);
        hasher.finish()
    };
    entries
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(hash)
        .fold(0, u64::wrapping_add)
}
