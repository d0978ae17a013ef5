//! What the editor keeps in the user's own folder: the recent projects, and a copy of the unsaved work.

use crate::worker::Worker;
use muster::{
    __private::{Replaces, Storage},
    Diagnostic, Diagnostics,
    egui::Context,
};
use muster_ide::editing::{Folders, Session};
use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

const MOST_RECENT: usize = 10;
/// Unsaved work is copied after this long without an edit, and at the latest after the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];

/// The projects that are still there, the latest first.
pub fn recent_projects(home: &Path) -> Vec<Folders> {
    let text = fs::read_to_string(home.join("recent.ron")).unwrap_or_default();
    let all: Vec<Folders> = ron::from_str(&text).unwrap_or_default();
    all.into_iter().filter(|project| project.assets.is_dir()).collect()
}

pub fn note_recent(home: &Path, project: &Folders) -> Result<(), Diagnostic> {
    let others = recent_projects(home).into_iter().filter(|other| other != project);
    let all = Vec::from_iter([project.clone()].into_iter().chain(others).take(MOST_RECENT));
    let Ok(text) = ron::to_string(&all) else { return Ok(()) };
    Storage::Disk.write(&home.join("recent.ron"), text.as_bytes(), Replaces::Anything)
}

/// A file of unsaved work. Its lock shows that the window which writes it is still there.
pub struct WorkFile {
    pub path: PathBuf,
    _lock: File,
}

impl WorkFile {
    fn claim(path: PathBuf) -> std::io::Result<Self> {
        let lock = File::options().create(true).append(true).open(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    pub fn delete(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for WorkFile {
    fn drop(&mut self) {
        if !self.path.exists() {
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

/// Keeps a copy of a session's unsaved work.
pub struct Keeper {
    /// Before `file`, so that it has finished by the time that the lock goes.
    worker: Worker,
    file: WorkFile,
    /// The work that was last copied, and the work that was last seen.
    versions: [[u64; 4]; 2],
    /// When the first and the last edit that is not copied yet were seen.
    waiting: Option<[Instant; 2]>,
    failure: Arc<Mutex<Option<Diagnostics>>>,
}

impl Keeper {
    /// Also returns the files that windows which are gone have left, the oldest first.
    pub fn start(home: &Path, session: &Session) -> Result<(Self, Vec<WorkFile>), Diagnostic> {
        let folder = home.join("unsaved").join(session.folders.key());
        let failed = |error| Diagnostic::io(&folder, "keep unsaved work in this folder", &error);
        fs::create_dir_all(&folder).map_err(failed)?;
        let paths = fs::read_dir(&folder).map_err(failed)?.flatten().map(|entry| entry.path());
        let works = paths.filter(|path| path.extension().is_some_and(|kind| kind == "ron"));
        let mut left = Vec::from_iter(works.filter_map(|path| WorkFile::claim(path).ok()));
        left.sort_by_key(|file| fs::metadata(&file.path).and_then(|file| file.modified()).ok());
        let name = format!("{:016x}.ron", RandomState::new().hash_one(0));
        let file = WorkFile::claim(folder.join(name)).map_err(failed)?;
        let versions = [[u64::MAX; 4]; 2];
        Ok((
            Self { worker: Worker::new(), file, versions, waiting: None, failure: Arc::default() },
            left,
        ))
    }

    /// Goes on with the file of work that has just been recovered.
    pub fn take_over(&mut self, file: WorkFile) {
        self.worker = Worker::new();
        std::mem::replace(&mut self.file, file).delete();
    }

    /// For each frame. Returns why the last copy could not be written, once.
    pub fn follow(&mut self, session: &Session, ctx: &Context) -> Option<Diagnostics> {
        let (version, now) = (session.work_version(), Instant::now());
        if std::mem::replace(&mut self.versions[1], version) != version {
            self.waiting = Some([self.waiting.map_or(now, |waiting| waiting[0]), now]);
        }
        if let Some([first, last]) = self.waiting {
            match !session.has_unsaved_work() || now - last >= PAUSES[0] || now - first >= PAUSES[1]
            {
                true => self.copy(session),
                false => ctx.request_repaint_after(PAUSES[0] * 2),
            }
        }
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub fn copy(&mut self, session: &Session) {
        self.waiting = None;
        if std::mem::replace(&mut self.versions[0], session.work_version()) == self.versions[0] {
            return;
        }
        let (work, path, failure) =
            (session.unsaved_work(), self.file.path.clone(), Arc::clone(&self.failure));
        self.worker.run(move || {
            let Some(work) = work else { return drop(fs::remove_file(path)) };
            let written = work.to_text().and_then(|text| {
                Ok(Storage::Disk.write(&path, text.as_bytes(), Replaces::Anything)?)
            });
            *failure.lock().unwrap_or_else(PoisonError::into_inner) = written.err();
        });
    }

    /// For work that the user has saved or discarded.
    pub fn clear(&mut self) {
        let path = self.file.path.clone();
        self.worker.run(move || _ = fs::remove_file(path));
    }
}
