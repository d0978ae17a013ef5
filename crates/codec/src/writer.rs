//! What the writers of a scene have in common.

use crate::plan::Plan;
use muster_core::ValueRef;
use muster_model::{EntityHeader, StoredComponent};

/// A component on its way to a writer.
pub enum ComponentData<'a> {
    Live(&'a Plan, ValueRef<'a>),
    Stored(&'a StoredComponent),
}

pub trait SceneWriter {
    /// `Err` says which component cannot be stored, and why.
    fn entity(
        &mut self,
        header: &EntityHeader,
        components: &[ComponentData<'_>],
    ) -> Result<(), String>;
    fn finish(self: Box<Self>) -> Vec<u8>;
}
