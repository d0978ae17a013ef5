//! [`Watcher`]: hearing from the operating system that a folder has changed.

use muster_data::Diagnostic;
use muster_syntax::Code;
use notify_debouncer_full::{
    DebounceEventResult, DebouncedEvent, Debouncer, RecommendedCache, new_debouncer,
    notify::{EventKind, RecommendedWatcher, RecursiveMode, event::ModifyKind},
};
use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

/// Long enough for an editor to write a new file and rename it over the old one.
const SETTLE: Duration = Duration::from_millis(150);

/// Watches a folder and all that is in it, until it is dropped. It watches folders and not files, so
/// it also hears of editors that save by renaming. It does not hear of a file elsewhere that a link leads to.
pub struct Watcher {
    folder: PathBuf,
    changed: Arc<Mutex<BTreeSet<PathBuf>>>,
    thread: Mutex<Debouncer<RecommendedWatcher, RecommendedCache>>,
}

impl Watcher {
    /// Starts to watch. After a change, `wake` is called on another thread: a program that sleeps
    /// between events wakes itself there, and a game that polls each frame passes `|| {}`.
    pub fn new(
        folder: impl AsRef<Path>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, Diagnostic> {
        let failed = |why: &dyn fmt::Display| {
            Diagnostic::of_file(
                Code::Io,
                folder.as_ref(),
                format!("cannot watch this folder: {why}"),
            )
        };
        let folder = folder.as_ref().canonicalize().map_err(|why| failed(&why))?;
        let changed = Arc::new(Mutex::new(BTreeSet::new()));
        let (heard, own) = (Arc::clone(&changed), folder.clone());
        let notice = move |events: DebounceEventResult| {
            // An error, such as a full queue, may hide any change.
            let paths: Vec<_> = events.map_or_else(
                |_| vec![own.clone()],
                |events| events.iter().flat_map(|event| changed_paths(event, &own)).collect(),
            );
            if !paths.is_empty() {
                heard.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
                wake();
            }
        };
        let mut thread = new_debouncer(SETTLE, None, notice).map_err(|why| failed(&why))?;
        // The parent tells when the folder itself is replaced, as by a switch of branches.
        folder.parent().map(|parent| thread.watch(parent, RecursiveMode::NonRecursive));
        thread.watch(&folder, RecursiveMode::Recursive).map_err(|why| failed(&why))?;
        Ok(Self { folder, changed, thread: Mutex::new(thread) })
    }

    /// Whether anything has changed since the last call. While nothing has, this costs nothing.
    pub fn take_change(&self) -> bool {
        !self.take_changed_paths().is_empty()
    }

    /// The same, with the paths that were written, added or removed, for
    /// [`LiveArchetypes::reload_files`](crate::LiveArchetypes::reload_files) or
    /// [`Project::reload_files`](muster_data::Project::reload_files). A folder among them stands for all that is in it.
    pub fn take_changed_paths(&self) -> Vec<PathBuf> {
        let changed =
            std::mem::take(&mut *self.changed.lock().unwrap_or_else(PoisonError::into_inner));
        if changed.iter().any(|path| path.is_dir())
            && let Ok(mut thread) = self.thread.lock()
        {
            // The folder, or a link in it, may be new. If it is gone, its parent tells of its return.
            let _ = thread.watch(&self.folder, RecursiveMode::Recursive);
        }
        changed.into_iter().collect()
    }
}

/// What an event changes in the watched folder.
fn changed_paths(event: &DebouncedEvent, folder: &Path) -> Vec<PathBuf> {
    // Reading is no change, or each reload would ask for the next.
    if event.kind.is_access() {
        return Vec::new();
    }
    if event.paths.is_empty() || event.need_rescan() {
        return vec![folder.into()];
    }
    // Windows says that a folder was written whenever a file in it was.
    let is_echo = |path: &Path| event.kind == EventKind::Modify(ModifyKind::Any) && path.is_dir();
    let is_beside = |path: &Path| path.parent() == folder.parent() && path != folder;
    event.paths.iter().filter(|path| !is_echo(path) && !is_beside(path)).cloned().collect()
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Watcher")
    }
}
