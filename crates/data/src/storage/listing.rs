//! Listing the files under a folder.

use super::Storage;
use foldhash::HashSet;
use muster_syntax::{Code, Diagnostic};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The files under some folders. Hidden ones, such as editors' lock files, are left out.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    /// Sorted within each folder that was listed.
    pub files: Vec<PathBuf>,
    /// Each listed folder and each link in one: its identity, and its path as it was reached.
    pub(crate) links: Vec<(PathBuf, PathBuf)>,
    /// The folders that were reached a second time through a link, and not read again.
    pub(crate) repeats: Vec<PathBuf>,
    pub problems: Vec<Diagnostic>,
}

/// Where a listing does not go.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Bounds<'a> {
    pub without: Option<&'a Path>,
    /// A link that leads outside the folder is an error, and is not followed.
    pub is_confined: bool,
}

pub(crate) fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

impl Storage {
    /// Links are followed. A folder may hold those before it, and then only the rest of it is added.
    pub fn list(&self, folders: &[&Path]) -> Listing {
        self.list_within(folders, Bounds::default())
    }

    pub(crate) fn list_within(&self, folders: &[&Path], bounds: Bounds<'_>) -> Listing {
        let (mut listing, mut seen) = (Listing::default(), HashSet::default());
        for (index, folder) in folders.iter().enumerate() {
            let earlier = &Vec::from_iter(folders[..index].iter().copied().chain(bounds.without));
            match self {
                Self::Disk => listing.walk(folder, earlier, bounds.is_confined, &mut seen),
                Self::Memory(memory) => {
                    let is_listed = |path: &&PathBuf| {
                        path.strip_prefix(folder).is_ok_and(|inside| !inside.iter().any(is_hidden))
                            && !earlier.iter().any(|listed| path.starts_with(listed))
                    };
                    listing.files.extend(memory.files().keys().filter(is_listed).cloned());
                }
            }
        }
        listing
    }
}

impl Listing {
    /// The `earlier` folders are left out.
    fn walk(
        &mut self,
        folder: &Path,
        earlier: &[&Path],
        is_confined: bool,
        seen: &mut HashSet<PathBuf>,
    ) {
        // Beside Muster's own folders, one that cannot be read must not stop every command.
        let is_beside = earlier.iter().any(|listed| listed.starts_with(folder));
        let unreadable = |path: &Path, error: &std::io::Error| {
            let problem = Diagnostic::io(path, "read this folder", error);
            if is_beside { problem.into_warning() } else { problem }
        };
        if folder.is_file() {
            return self
                .problems
                .push(unreadable(folder, &std::io::ErrorKind::NotADirectory.into()));
        }
        let inside = Storage::Disk.identity(folder);
        let escapes =
            |link: &Path| is_confined && !Storage::Disk.identity(link).starts_with(&inside);
        let escape = |link: &Path| {
            Diagnostic::of_file(
                Code::OutsideMod,
                link,
                "this link leads outside its mod's folder, so it is not followed",
            )
            .with_help("put a copy of what it leads to in its place")
        };
        let by_name = WalkDir::new(folder)
            .follow_links(true)
            .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        let mut entries = by_name.into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !is_hidden(entry.file_name()) && !earlier.contains(&entry.path())
        });
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    match error.io_error() {
                        _ if error.depth() > 0 && path.file_name().is_some_and(is_hidden) => {}
                        _ if earlier.contains(&path) => {}
                        _ if error.depth() > 0 && escapes(path) => self.problems.push(escape(path)),
                        // A link to a folder above it.
                        None => self.repeats.push(path.into()),
                        // A link that leads nowhere. Reading it says so.
                        Some(_) if error.depth() > 0 && !path.is_dir() => {
                            self.links.push((Storage::Disk.identity(path), path.into()));
                            self.files.push(path.into());
                        }
                        Some(error) => self.problems.push(unreadable(path, error)),
                    }
                    continue;
                }
            };
            if entry.path_is_symlink() && escapes(entry.path()) {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                self.problems.push(escape(entry.path()));
                continue;
            }
            let identity = || Storage::Disk.identity(entry.path());
            if entry.file_type().is_dir() && !seen.insert(identity()) && entry.depth() > 0 {
                entries.skip_current_dir();
                self.repeats.push(entry.into_path());
                continue;
            }
            if entry.depth() == 0 || entry.path_is_symlink() {
                self.links.push((identity(), entry.path().into()));
            }
            if !entry.file_type().is_dir() {
                self.files.push(entry.into_path());
            }
        }
    }
}
