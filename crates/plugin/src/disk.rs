//! [`Disk`]: a thread that writes and reads saved games, in the order in which they were asked for.

use bevy_ecs::prelude::*;
use std::{
    io,
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread::JoinHandle,
};

/// What a job leaves to be done in the world.
pub(crate) type Outcome = Box<dyn FnOnce(&mut World) + Send + Sync>;
type Job = Box<dyn FnOnce() -> Outcome + Send>;

/// Bevy's task pools keep no order, may run on the main thread, and drop their tasks when the app ends.
#[derive(Resource, Default)]
pub(crate) struct Disk {
    /// It is started by the first job.
    thread: Option<(mpsc::Sender<Job>, JoinHandle<()>)>,
    done: Arc<Mutex<Vec<Outcome>>>,
}

impl Disk {
    pub fn start(&mut self, job: impl FnOnce() -> Outcome + Send + 'static) -> io::Result<()> {
        let (jobs, _) = match &mut self.thread {
            Some(running) => running,
            none => {
                let ((sender, jobs), done) = (mpsc::channel::<Job>(), Arc::clone(&self.done));
                let thread =
                    std::thread::Builder::new().name("muster saves".into()).spawn(move || {
                        for outcome in jobs.into_iter().map(|job| job()) {
                            done.lock().unwrap_or_else(PoisonError::into_inner).push(outcome);
                        }
                    })?;
                none.insert((sender, thread))
            }
        };
        jobs.send(Box::new(job)).map_err(|_| io::Error::other("the thread that saves has ended"))
    }

    pub fn take_done(&self) -> Vec<Outcome> {
        std::mem::take(&mut self.done.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A game that saves and quits in one frame still gets its file.
impl Drop for Disk {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}
