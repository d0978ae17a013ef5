//! [`Watcher`]: hearing from the operating system that a folder has changed.

use muster_data::Diagnostic;
use notify_debouncer_full::{
    DebounceEventResult, DebouncedEvent, Debouncer, RecommendedCache, new_debouncer,
    notify::{RecommendedWatcher, RecursiveMode},
};
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

/// Long enough for an editor to write a new file and rename it over the old one.
const SETTLE: Duration = Duration::from_millis(150);

/// Watches a folder and all that is in it, until it is dropped. It watches folders and not files, so
/// it also hears of editors that save by renaming. It does not hear of a file elsewhere that a link leads to.
pub struct Watcher {
    folder: PathBuf,
    changed: Arc<AtomicBool>,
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
            Diagnostic::in_file(folder.as_ref(), format!("cannot watch this folder: {why}"))
        };
        let folder = folder.as_ref().canonicalize().map_err(|why| failed(&why))?;
        let changed = Arc::new(AtomicBool::new(false));
        let (flag, own) = (Arc::clone(&changed), folder.clone());
        // An error, such as a full queue, may hide a change, so it counts as one. Reading does not,
        // or each reload would ask for the next.
        let notice = move |events: DebounceEventResult| {
            let is_beside = |path: &PathBuf| path.parent() == own.parent() && *path != own;
            let is_idle = |event: &DebouncedEvent| {
                event.kind.is_access()
                    || !event.paths.is_empty() && event.paths.iter().all(is_beside)
            };
            if !events.is_ok_and(|events| events.iter().all(is_idle)) {
                flag.store(true, Ordering::Release);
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
        let changed = self.changed.swap(false, Ordering::Acquire);
        if changed && let Ok(mut thread) = self.thread.lock() {
            // The folder, or a link in it, may be new. If it is gone, its parent tells of its return.
            let _ = thread.watch(&self.folder, RecursiveMode::Recursive);
        }
        changed
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Watcher")
    }
}
