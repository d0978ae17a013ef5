//! What a load leaves in the world beside its entities' components: their origin, their names, unknown data, and
//! resources.

use crate::{
    input::SceneInput,
    origin::Origin,
    unknown_data::{UnknownData, UnknownFields, UnknownResource},
};
use muster_core::{Adapter, Annex, ComponentFactory, OwnedValue, Schema};
use muster_model::{ParsedScene, RowBody, SceneRow};
use std::sync::Arc;

/// For a scene whose archetypes are not placed yet, so that its rows are those of the file.
pub(super) fn origin_of(scene: &ParsedScene, input: SceneInput<'_>) -> Origin {
    let mut origin = Origin {
        ids: scene.rows.iter().map(|row| row.header.id).collect(),
        named: scene.own_names().map(|(row, _)| scene.rows[row].header.id).collect(),
        reserved: scene.dangling.iter().copied().collect(),
        ..Origin::default()
    };
    if let SceneInput::Text(file, dialect) = input {
        origin.text = (!scene.rows.iter().any(SceneRow::has_state)).then_some((file, dialect));
    }
    for row in scene.rows.iter().chain(&scene.resources) {
        row.add_unknown_numbers(&mut origin.reserved);
    }
    origin
}

/// `resources` has a place for each of the scene's, which is empty if this build does not know that.
pub(super) fn remember<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    (scene, origin): (&ParsedScene, &Arc<Origin>),
    entities: &[A::Entity],
    resources: Vec<Option<OwnedValue>>,
) {
    let schema = factory.registry().schema();
    for (row, name) in scene.own_names() {
        Annex::change::<A>(world, entities[row], |annex| annex.set_name(Some(name.into())));
    }
    for (row, &entity) in scene.rows.iter().zip(entities) {
        if let Some(kept) = unknown_data_of(row, schema, origin) {
            Annex::change::<A>(world, entity, |annex| annex.set_note(Arc::new(kept)));
        }
    }
    for (row, value) in scene.resources.iter().zip(resources) {
        let kept = unknown_data_of(row, schema, origin);
        let holder = match (value, &kept) {
            (Some(value), _) => factory.insert_resource(world, value).ok(),
            (None, Some(kept)) => Some(
                holder_of_unknown::<A>(world, kept).unwrap_or_else(|| factory.spawn_empty(world)),
            ),
            (None, None) => None,
        };
        let Some(holder) = holder else { continue };
        // An entity that has a resource among its components stays part of its own scene.
        let is_own = factory.components(world, holder).is_ok_and(|held| held.len() <= 1);
        Annex::change::<A>(world, holder, |annex| {
            annex.remove_note::<UnknownResource>();
            kept.into_iter().for_each(|kept| annex.set_note(Arc::new(UnknownResource(kept))));
            if is_own || !annex.has_note::<Origin>() {
                annex.share_note(Arc::clone(origin));
            }
        });
    }
}

/// The entity that an earlier load made for the same unknown resource.
fn holder_of_unknown<A: Adapter>(world: &A::World, resource: &UnknownData) -> Option<A::Entity> {
    let name = |kept: &UnknownData| Some(kept.components.first()?.0.split('@').next()?.to_owned());
    A::entities(world).into_iter().find(|&entity| {
        let note = Annex::read::<A, _>(world, entity, Annex::note::<UnknownResource>).flatten();
        note.is_some_and(|note| name(&note.0) == name(resource))
    })
}

#[inline]
fn unknown_data_of(row: &SceneRow, schema: &Schema, origin: &Arc<Origin>) -> Option<UnknownData> {
    let RowBody::Parts(parts) = &row.body else { return None };
    parts.unknown_values().next()?;
    let fields = parts.known.iter().filter(|known| !known.unknown_fields.is_empty()).map(|known| {
        let (component, loaded) =
            (schema.types()[known.index].name.clone(), known.saved_value(schema));
        UnknownFields { component, loaded, fields: known.unknown_fields.clone() }
    });
    let is_unknown = |name: &&String| {
        parts.unknown.iter().any(|component| component.0.split('@').next() == Some(name))
    };
    let disabled =
        row.keys().into_iter().flat_map(|keys| &keys.disabled_components).filter(is_unknown);
    Some(UnknownData {
        components: parts.unknown.clone(),
        fields: fields.collect(),
        disabled: disabled.cloned().collect(),
        origin: Arc::clone(origin),
    })
}
