//! [`Unwind`]: finishing an operation although a hook in it has panicked.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};

/// Holds the first panic, to be passed on once the world is whole again.
#[derive(Default)]
#[must_use = "the panic would be lost"]
pub struct Unwind(Option<Box<dyn Any + Send>>);

impl Unwind {
    /// `None` if `work` panics.
    pub fn catch<T>(&mut self, work: impl FnOnce() -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| self.0.get_or_insert(panic)).ok()
    }

    /// Goes on with the panic, if there was one.
    pub fn resume(self) {
        if let Some(panic) = self.0 {
            resume_unwind(panic)
        }
    }
}
