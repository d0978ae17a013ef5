//! Scene data that this build does not know, kept on its entity until the next save.

use crate::origin::Origin;
use muster_core::{Adapter, Annex, Value};
use muster_model::UnknownField;
use std::sync::Arc;

/// The note on an entity that has such data.
pub(crate) struct UnknownData {
    /// Whole components, by their key as written.
    pub components: Vec<(String, Value)>,
    pub fields: Vec<UnknownFields>,
    /// Which of the unknown components are disabled.
    pub disabled: Vec<String>,
    /// The file that it came from. The data may hold ids of that, and nothing tells them from other numbers. So
    /// every save gives the entities of such a file the ids that they had in it, and gives those to no other.
    pub origin: Arc<Origin>,
}

/// The note on the entity of a resource that has such data. A resource that is unknown as a whole has an entity
/// with nothing else.
pub(crate) struct UnknownResource(pub UnknownData);

/// Whether the entity holds a resource that this build does not know, or part of one.
pub fn holds_unknown_resource<A: Adapter>(world: &A::World, entity: A::Entity) -> bool {
    Annex::read::<A, _>(world, entity, Annex::has_note::<UnknownResource>) == Some(true)
}

/// The unknown fields of a known component.
pub(crate) struct UnknownFields {
    pub component: String,
    /// The component as it was loaded, by which a list element is found again after it has moved.
    pub loaded: Value,
    pub fields: Vec<UnknownField>,
}

/// The names of the data that a load kept on an entity because this build does not know it:
/// `Component`, or `Component.field`.
pub fn unknown_data<A: Adapter>(world: &A::World, entity: A::Entity) -> Vec<String> {
    let notes = |annex: &Annex| (annex.note::<UnknownData>(), annex.note::<UnknownResource>());
    let (own, resource) = Annex::read::<A, _>(world, entity, notes).unwrap_or_default();
    own.as_deref()
        .into_iter()
        .chain(resource.as_ref().map(|note| &note.0))
        .flat_map(names_in)
        .collect()
}

fn names_in(kept: &UnknownData) -> Vec<String> {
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
