//! [`Watcher`]: hearing from the operating system that a folder has changed.

use muster_data::Diagnostic;
use notify_debouncer_full::{
    DebounceEventResult, Debouncer, RecommendedCache, new_debouncer,
    notify::{RecommendedWatcher, RecursiveMode},
};
use std::{
    fmt,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

/// Long enough for an editor to write a new file and rename it over the old one.
const SETTLE: Duration = Duration::from_millis(150);

/// Watches a folder and all that is in it, until it is dropped. It watches folders and not files, so
/// it also hears of editors that save by renaming.
pub struct Watcher {
    changed: Arc<AtomicBool>,
    _thread: Debouncer<RecommendedWatcher, RecommendedCache>,
}

impl Watcher {
    /// Starts to watch. After a change, `wake` is called on another thread: a program that sleeps
    /// between events wakes itself there, and a game that polls each frame passes `|| {}`.
    pub fn new(
        folder: impl AsRef<Path>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, Diagnostic> {
        let (folder, changed) = (folder.as_ref(), Arc::new(AtomicBool::new(false)));
        let flag = Arc::clone(&changed);
        // An error, such as a full queue, may hide a change, so it counts as one. Reading does not,
        // or each reload would ask for the next.
        let notice = move |events: DebounceEventResult| {
            if !events.is_ok_and(|events| events.iter().all(|event| event.kind.is_access())) {
                flag.store(true, Ordering::Release);
                wake();
            }
        };
        let thread = new_debouncer(SETTLE, None, notice)
            .and_then(|mut thread| thread.watch(folder, RecursiveMode::Recursive).map(|()| thread))
            .map_err(|why| {
                Diagnostic::in_file(folder, format!("cannot watch this folder: {why}"))
            })?;
        Ok(Self { changed, _thread: thread })
    }

    /// Whether anything has changed since the last call. It never blocks.
    pub fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::Acquire)
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Watcher")
    }
}
