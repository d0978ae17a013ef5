//! Changing files on disk, all or none.
//!
//! Each new content is first written beside its file. Then each old file gets a second name, and the new
//! one is renamed over it. Until the journal is marked as finished, those second names undo the change,
//! which needs no room on the disk. A change to one file is just one rename.

use super::{
    Storage,
    journal::{JOURNAL, Journal, Record, RecordedFile, RecordedPath},
    write::{BeforeStep, Fingerprint, Replaces, Write, changed_on_disk},
};
use crate::parallel::{on_all_cores, on_threads};
use muster_syntax::{Code, Diagnostic};
use std::{
    collections::BTreeSet,
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
};

/// A write mostly waits for the disk, which serves many that wait together in one go.
const WRITERS: usize = 32;

/// The journal that takes the record, and those that are only locked.
pub(super) struct Locks {
    home: Journal,
    _others: Vec<Journal>,
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The assets folder that a folder is in; or else that folder itself.
fn project_of(folder: &Path) -> &Path {
    let is_assets =
        |above: &&Path| above.join("schema.ron").is_file() || above.join("archetypes").is_dir();
    folder.ancestors().find(is_assets).unwrap_or(folder)
}

/// Locks the project of each file, so that any two writers of one file wait for each other.
pub(super) fn lock(assets: Option<&Path>, files: &[Write<'_>]) -> Result<Locks, Diagnostic> {
    let targets = on_all_cores(files, |file| Storage::Disk.identity(file.path));
    let folders = BTreeSet::from_iter(targets.iter().map(|target| folder_of(target)));
    let moved_to = files
        .iter()
        .filter_map(|file| file.moved_to)
        .map(folder_of)
        .filter(|folder| *folder != Path::new(""));
    for folder in folders.iter().copied().chain(moved_to) {
        fs::create_dir_all(folder)
            .map_err(|error| Diagnostic::io(folder, "write in this folder", &error))?;
    }
    let assets =
        assets.filter(|assets| assets.is_dir()).map(|assets| Storage::Disk.identity(assets));
    let projects = folders.iter().map(|folder| project_of(folder)).chain(assets.as_deref());
    // In one order for all writers, so that no two wait for each other.
    let mut journals = Vec::new();
    for project in BTreeSet::from_iter(projects) {
        let mut journal = match (Journal::lock(project), files) {
            // A game may save into a folder below assets that it cannot write to.
            (Err(why), [_]) if why.is_forbidden() => Journal::lock(folder_of(&targets[0]))?,
            (outcome, _) => outcome?,
        };
        if let Some((report, 2..)) = recover_locked(&mut journal)? {
            let message = format!("nothing was written, as {}", report.message());
            return Err(Diagnostic::of_file(Code::Interrupted, project, message)
                .with_help("make the edit again, on the files as they are now"));
        }
        journals.push(journal);
    }
    let home = journals.iter().position(|journal| Some(&journal.folder) == assets.as_ref());
    Ok(Locks { home: journals.swap_remove(home.unwrap_or(0)), _others: journals })
}

/// `files` have been checked under these locks.
pub(super) fn run(
    mut locks: Locks,
    files: &[Write<'_>],
    before_step: BeforeStep<'_>,
) -> Result<(), Diagnostic> {
    let (journal, disk) = (&mut locks.home, Storage::Disk);
    let folder = journal.folder.clone();
    let relative = |path: PathBuf| RecordedPath::from(path.strip_prefix(&folder).unwrap_or(&path));
    // A link is moved itself, so only its folder is resolved.
    let entry = |path: &Path| {
        relative(disk.identity(folder_of(path)).join(path.file_name().unwrap_or_default()))
    };
    let recorded = on_all_cores(files, |file| RecordedFile {
        target: relative(disk.identity(file.path)),
        new: Fingerprint::of(file.bytes),
        moved: file.moved_to.map(|to| (entry(file.path), entry(to))),
    });
    let record = Record { id: RandomState::new().hash_one(0), files: recorded };
    let transaction = Transaction { folder: &folder, record: &record, before_step };

    let Err(failure) = transaction.commit(journal, files) else {
        // If this fails, the next command clears up.
        let _ = transaction.clear_up().map(|()| journal.settle());
        return Ok(());
    };
    match transaction.undo() {
        Ok(_) => {
            journal.settle();
            Err(failure)
        }
        Err(why) => Err(failure.with_help(format!(
            "putting the other files back failed too ({why}), so the change is half made; \
             the next Muster command on this folder undoes it"
        ))),
    }
}

impl Storage {
    /// Settles a change to an assets folder that was stopped halfway, and says what it did. It waits for
    /// one that is still going on.
    pub fn recover(&self, assets: &Path) -> Option<Diagnostic> {
        if !matches!(self, Self::Disk) || !assets.join(JOURNAL).exists() {
            return None;
        }
        let outcome = Journal::lock(assets).and_then(|mut journal| recover_locked(&mut journal));
        outcome.map_or_else(Some, |settled| settled.map(|(report, _)| report))
    }
}

/// The warning about a change that was settled, and the number of its files.
fn recover_locked(journal: &mut Journal) -> Result<Option<(Diagnostic, usize)>, Diagnostic> {
    let folder = journal.folder.clone();
    let failed = |error: io::Error| {
        let message =
            format!("a change to these files was interrupted, and cannot be undone: {error}");
        Diagnostic::of_file(Code::Interrupted, &folder, message)
            .with_help("mend that, and run any Muster command again")
    };
    let Some((record, is_finished)) = journal.pending().map_err(failed)? else { return Ok(None) };
    let transaction = Transaction { folder: &folder, record: &record, before_step: &|| Ok(()) };
    let Some(first) = record.files.first().map(|file| Path::new(&file.target).display()) else {
        journal.settle();
        return Ok(None);
    };
    let subject = match record.files.len() {
        1 => first.to_string(),
        count => format!("{first} and {} more", count - 1),
    };
    let is_written = is_finished || transaction.is_one_rename() && transaction.is_written(0);
    let (outcome, help) = if is_written {
        transaction.clear_up().map_err(failed)?;
        ("finished", "nothing needs to be done".to_owned())
    } else {
        let edited = transaction.undo().map_err(failed)?;
        let edited = edited.iter().map(|path| {
            format!("{} was edited after it, and keeps both changes; ", path.display())
        });
        ("undone", String::from_iter(edited) + "make the change again, if it is still wanted")
    };
    journal.settle();
    let message = format!("a change to {subject} was interrupted, and is now {outcome}");
    let report = Diagnostic::of_file(Code::Interrupted, &folder, message).with_help(help);
    Ok(Some((report.into_warning(), record.files.len())))
}

struct Transaction<'a> {
    folder: &'a Path,
    record: &'a Record,
    before_step: BeforeStep<'a>,
}

/// The temporary files of one write. Undoing touches a file only if one of these is beside it, so a
/// journal that came with a download cannot reach outside its folder.
struct Beside {
    target: PathBuf,
    /// The new content, until it is renamed.
    new: PathBuf,
    /// The old file's second name.
    old: PathBuf,
    /// Says that there was no old file.
    none: PathBuf,
    /// The file's name before and after, each with a mark in its folder.
    moved: Option<[(PathBuf, PathBuf); 2]>,
}

impl Transaction<'_> {
    fn beside(&self, index: usize) -> Beside {
        let RecordedFile { target, moved, .. } = &self.record.files[index];
        let temporary = |file: &Path, role: &str| {
            file.with_file_name(format!(".muster-{:x}-{index}.{role}", self.record.id))
        };
        let marked = |name: &RecordedPath, role| {
            let path = self.folder.join(name);
            let mark = temporary(&path, role);
            (path, mark)
        };
        let target = self.folder.join(target);
        Beside {
            new: temporary(&target, "new"),
            old: temporary(&target, "old"),
            none: temporary(&target, "none"),
            moved: moved.as_ref().map(|(from, to)| [marked(from, "from"), marked(to, "to")]),
            target,
        }
    }

    fn step<T>(&self, change: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        (self.before_step)().and_then(|()| change())
    }

    fn is_one_rename(&self) -> bool {
        matches!(&self.record.files[..], [only] if only.moved.is_none())
    }

    fn is_written(&self, index: usize) -> bool {
        Replaces::Only(self.record.files[index].new)
            .allows(&Storage::Disk, &self.beside(index).target)
    }

    fn commit(&self, journal: &mut Journal, files: &[Write<'_>]) -> Result<(), Diagnostic> {
        let unwritable = |error| Diagnostic::io(self.folder, "write in this folder", &error);
        self.step(|| journal.begin(self.record)).map_err(unwritable)?;
        let all =
            Vec::from_iter(files.iter().enumerate().map(|(at, file)| (file, self.beside(at))));
        let staged = on_threads(&all, WRITERS, |(file, beside)| {
            self.stage(file.bytes, beside).map_err(|error| cannot_write(file, &error))
        });
        staged.into_iter().collect::<Result<(), _>>()?;
        if !self.is_one_rename() {
            self.step(|| journal.sync()).map_err(unwritable)?;
        }
        on_all_cores(&all, |(file, beside)| self.replace(file, beside))
            .into_iter()
            .collect::<Result<(), _>>()?;
        all.iter().try_for_each(|(file, beside)| self.move_file(file, beside))?;

        // Renames last only once their folder is synced. Not every system can do that.
        for folder in BTreeSet::from_iter(all.iter().map(|(_, beside)| folder_of(&beside.target))) {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        if !self.is_one_rename() {
            self.step(|| journal.mark_finished()).map_err(unwritable)?;
            let _ = journal.sync();
        }
        Ok(())
    }

    /// Writes the new content beside the file, with the file's mode and owner.
    fn stage(&self, bytes: &[u8], beside: &Beside) -> io::Result<()> {
        if beside.target.is_symlink() {
            return Err(io::Error::other("its link leads in a circle"));
        }
        let mut file = self.step(|| File::create_new(&beside.new))?;
        if let Ok(old) = fs::metadata(&beside.target) {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, but a member of its group may keep that.
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(&file, None, Some(old.gid())));
            }
            // Some file systems have no modes.
            let _ = file.set_permissions(old.permissions());
        }
        self.step(|| io::Write::write_all(&mut file, bytes))?;
        file.sync_all()
    }

    fn replace(&self, file: &Write<'_>, beside: &Beside) -> Result<(), Diagnostic> {
        let Beside { target, new, old, none, .. } = beside;
        let keep_old = || match target.exists() {
            // A file system with no hard links gets a copy.
            true => fs::hard_link(target, old).or_else(|_| fs::copy(target, old).map(drop)),
            false => File::create_new(none).map(drop),
        };
        if !self.is_one_rename() {
            self.step(keep_old).map_err(|error| cannot_write(file, &error))?;
        }
        (self.before_step)().map_err(|error| cannot_write(file, &error))?;
        // A text editor takes no lock, so this is checked again at the last moment.
        if !file.replaces.allows(&Storage::Disk, target) {
            return Err(changed_on_disk(file.path));
        }
        fs::rename(new, target).map_err(|error| cannot_write(file, &error))
    }

    fn move_file(&self, file: &Write<'_>, beside: &Beside) -> Result<(), Diagnostic> {
        let Some([(from, from_mark), (to, to_mark)]) = &beside.moved else { return Ok(()) };
        let failed = |error| Diagnostic::io(file.path, "rename this file", &error);
        for mark in [from_mark, to_mark] {
            self.step(|| File::create_new(mark)).map_err(failed)?;
        }
        (self.before_step)().map_err(failed)?;
        if Storage::Disk.is_in_the_way(from, to) {
            return Err(changed_on_disk(to));
        }
        fs::rename(from, to).map_err(failed)
    }

    /// Puts the old files back, and returns those that somebody has edited since they were replaced.
    /// It can be run again after it has failed.
    fn undo(&self) -> io::Result<Vec<PathBuf>> {
        let mut edited = Vec::new();
        for index in 0..self.record.files.len() {
            let Beside { target, new, old, none, moved } = self.beside(index);
            if let Some([(from, from_mark), (to, to_mark)]) = moved
                && from_mark.exists()
                && to_mark.exists()
                && Storage::Disk.has_entry(&to)
                && !Storage::Disk.has_entry(&from)
            {
                self.step(|| fs::rename(&to, &from))?;
            }
            let was_replaced = !new.exists() && (old.exists() || none.exists());
            if !was_replaced {
                continue;
            }
            match (self.is_written(index), old.exists()) {
                (true, true) => self.step(|| fs::rename(&old, &target))?,
                (true, false) => self.step(|| fs::remove_file(&target))?,
                (false, _) if fs::read(&old).ok() == fs::read(&target).ok() => {}
                (false, _) => edited.push(target),
            }
        }
        self.clear_up().map(|()| edited)
    }

    /// Deletes the temporary files. The new content goes last, as it says that nothing was replaced.
    fn clear_up(&self) -> io::Result<()> {
        for index in 0..self.record.files.len() {
            let Beside { new, old, none, moved, .. } = self.beside(index);
            let marks = moved.into_iter().flatten().map(|(_, mark)| mark);
            for temporary in marks.chain([old, none, new]).filter(|path| path.exists()) {
                self.step(|| fs::remove_file(temporary))?;
            }
        }
        Ok(())
    }
}

fn cannot_write(file: &Write<'_>, error: &io::Error) -> Diagnostic {
    Diagnostic::io(file.path, "write this file", error)
}
