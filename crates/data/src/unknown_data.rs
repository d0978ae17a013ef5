//! Scene data that this build does not know, kept on its entity until the next save.

use muster_core::{Adapter, Annex, EntityId, Value};
use muster_model::UnknownField;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The note on an entity that has such data.
pub(crate) struct UnknownData {
    /// Whole components, by their key as written.
    pub components: Vec<(String, Value)>,
    pub fields: Vec<UnknownFields>,
    /// Which of the unknown components are disabled.
    pub disabled: Vec<String>,
    /// The ids of the file that it came from.
    pub ids: Arc<FileIds>,
}

/// The unknown fields of a known component.
pub(crate) struct UnknownFields {
    pub component: String,
    /// The component as it was loaded, by which a list element is found again after it has moved.
    pub loaded: Value,
    pub fields: Vec<UnknownField>,
}

/// Unknown data may hold entity ids, and nothing tells them from other numbers. So a save gives the
/// entities of such a file the ids that they had in it, and gives none of those to another entity.
pub(crate) struct FileIds {
    /// Undo rewrites this when an entity comes back under a new id.
    pub of_entity: Mutex<foldhash::HashMap<EntityId, u64>>,
    /// Every number in the file's unknown data that could be an id.
    pub numbers: foldhash::HashSet<u64>,
}

impl FileIds {
    pub fn of_entity(&self) -> MutexGuard<'_, foldhash::HashMap<EntityId, u64>> {
        self.of_entity.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The names of the data that a load kept on an entity because this build does not know it:
/// `Component`, or `Component.field`.
pub fn unknown_data<A: Adapter>(world: &A::World, entity: A::Entity) -> Vec<String> {
    let Some(kept) = Annex::read::<A, _>(world, entity, Annex::note::<UnknownData>).flatten()
    else {
        return Vec::new();
    };
    let fields = kept.fields.iter().flat_map(|kept| {
        kept.fields.iter().map(|field| {
            let path = field.path.iter().map(ToString::to_string).chain([field.name.clone()]);
            path.fold(kept.component.clone(), |all, step| {
                if step.starts_with('[') { all + &step } else { format!("{all}.{step}") }
            })
        })
    });
    kept.components.iter().map(|component| component.0.clone()).chain(fields).collect()
}
