//! [`Worker`]: a thread for jobs that would hold up a frame.

use std::{
    sync::mpsc::{Sender, channel},
    thread::{Builder, JoinHandle},
};

type Job = Box<dyn FnOnce() + Send>;

/// Of the jobs that wait, it runs only the last. Dropping it waits for that.
pub struct Worker(Option<(Sender<Job>, JoinHandle<()>)>);

impl Worker {
    pub fn new() -> Self {
        let (sender, jobs) = channel::<Job>();
        let work = move || {
            while let Ok(job) = jobs.recv() {
                jobs.try_iter().last().unwrap_or(job)();
            }
        };
        let thread = Builder::new().stack_size(muster::__private::stack_size()).spawn(work);
        Self(thread.ok().map(|thread| (sender, thread)))
    }

    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        match &self.0 {
            Some((sender, _)) => sender.send(Box::new(job)).unwrap_or_else(|unsent| unsent.0()),
            None => job(),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
