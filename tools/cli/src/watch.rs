//! Noticing that files changed. It polls, which works alike for editors that save by renaming, for
//! network drives, and for folders that do not exist yet.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    time::Duration,
};

pub const INTERVAL: Duration = Duration::from_millis(250);

/// Changes whenever a file under one of the paths is written, added or removed.
pub fn fingerprint<'a>(paths: impl IntoIterator<Item = &'a Path>) -> u64 {
    let (mut sum, mut pending) =
        (0_u64, paths.into_iter().map(|path| (path.to_owned(), 0)).collect::<Vec<(PathBuf, u8)>>());
    while let Some((path, depth)) = pending.pop() {
        let Ok(file) = fs::metadata(&path) else { continue };
        if file.is_dir() {
            // Through a link to a folder only from the top, so that a loop of links ends.
            let is_link = depth > 1 && path.is_symlink();
            let entries = fs::read_dir(&path).into_iter().flatten().flatten().filter(|entry| {
                !is_link && !entry.file_name().as_encoded_bytes().starts_with(b".")
            });
            pending.extend(entries.map(|entry| (entry.path(), depth.saturating_add(1))));
        } else {
            let mut hasher = DefaultHasher::new();
            (path, file.len(), file.modified().ok()).hash(&mut hasher);
            sum = sum.wrapping_add(hasher.finish());
        }
    }
    sum
}
