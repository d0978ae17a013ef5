//! What the writers of a scene have in common.

use crate::live::write::Ids;
use muster_core::{Value, ValueRef};
use muster_model::{EntityHeader, StoredComponent, check_storable};

/// A component with its place in the registry.
pub type LiveComponent<'a> = (usize, ValueRef<'a>);

pub trait SceneWriter {
    /// Writes an entity by its plans. `None` if it needs a message, and then it is not written.
    fn live(
        &mut self,
        header: &EntityHeader,
        components: &[LiveComponent<'_>],
        ids: &dyn Ids,
    ) -> Option<()>;

    /// Writes an entity from plain data. `Err` says which component cannot be stored, and why.
    fn stored(
        &mut self,
        header: &EntityHeader,
        components: &[StoredComponent],
    ) -> Result<(), String>;

    /// The first entity that has more values than a load takes.
    fn oversized(&self) -> Option<u64>;

    fn finish(self: Box<Self>) -> Vec<u8>;
}

/// Refuses what could be written but not read back, by the name of the field that has it.
pub(crate) fn check(component: &StoredComponent) -> Result<(), String> {
    check_storable(&component.value).map_err(|why| {
        let fields = if let Value::Struct(fields) = &component.value { &fields[..] } else { &[] };
        match fields.iter().find(|field| check_storable(&field.1).is_err()) {
            Some((name, _)) => {
                let owner = component.key.split('@').next().unwrap_or_default();
                format!("`{owner}.{name}`: {why}")
            }
            None => format!("`{}`: {why}", component.key),
        }
    })
}
