//! The game's own relationships. Muster writes the sources, and Bevy builds each target's list from those.

use crate::storage::{Mapper, Part, Storage};
use bevy_ecs::{entity::EntityHashSet, prelude::*, relationship::RelationshipAccessor};
use muster_core::__private::Relationship;
use std::any::{Any, TypeId};

pub(crate) enum Side {
    Source,
    Target,
}

fn accessor(world: &World, id: TypeId) -> Option<&RelationshipAccessor> {
    world.components().get_info(world.components().get_id(id)?)?.relationship_accessor()
}

/// A world may not know of the other side yet. But a source is always immutable, and a target never.
pub(crate) fn side_of(storage: &Storage) -> Option<Side> {
    (storage.is_related)().then_some(if storage.is_mutable { Side::Target } else { Side::Source })
}

pub(crate) fn relationship(world: &World, id: TypeId) -> Option<Relationship> {
    let accessor = accessor(world, id)?;
    let other = world.components().get_info(accessor.counterpart_id())?.type_id()?;
    let (source, target) = match accessor {
        RelationshipAccessor::Relationship { .. } => (id, other),
        RelationshipAccessor::RelationshipTarget { .. } => (other, id),
    };
    Some(Relationship { source, target, is_linked: accessor.linked_spawn() })
}

fn entities_in(storage: &Storage, value: &dyn Any) -> Vec<Entity> {
    let mut found = Vec::new();
    (storage.map_entities)(value, Mapper(&mut |entity| *found.push_mut(entity)));
    found
}

/// Whether Bevy would accept this relationship on `source`.
pub(crate) fn has_target(world: &World, source: Entity, (storage, value): &Part) -> bool {
    let allows_itself = accessor(world, storage.id).is_none_or(|one| one.allow_self_referential());
    let is_valid =
        |target: Entity| world.get_entity(target).is_ok() && (allows_itself || target != source);
    entities_in(storage, &**value).into_iter().any(is_valid)
}

/// In the order in which they were spawned. It looks at every entity that has the relationship.
pub(crate) fn sources(storage: &Storage, world: &World, target: Entity) -> Vec<Entity> {
    let Some(id) = world.components().get_id(storage.id) else { return Vec::new() };
    let holders = world.archetypes().iter().filter(|archetype| archetype.contains(id));
    let holders = holders.flat_map(|archetype| archetype.entities()).map(|holder| holder.id());
    let mut found = Vec::from_iter(holders.filter(|&holder| {
        (storage.get)(world, holder)
            .is_some_and(|value| entities_in(storage, value).contains(&target))
    }));
    found.sort_unstable_by_key(|source| source.index_u32());
    found
}

/// Writes a target's list. Only Bevy changes who is in it, so this gives those an order, and sets the other fields.
pub(crate) fn reorder(world: &mut World, target: Entity, (storage, wanted): Part) {
    let Some(now) = (storage.get)(world, target).map(|list| entities_in(storage, list)) else {
        return;
    };
    let listed = entities_in(storage, &*wanted);
    let mut unplaced = EntityHashSet::from_iter(now.iter().copied());
    let mut order = listed.iter().chain(&now).copied().filter(|source| unplaced.remove(source));
    let base = if listed.len() == now.len() {
        Some(&*wanted as &dyn Any)
    } else {
        (storage.get)(world, target)
    };
    let ordered = base.and_then(|base| {
        (storage.map_entities)(base, Mapper(&mut |old| order.next().unwrap_or(old)))
    });
    if let Some(ordered) = ordered {
        (storage.assign)(world, target, ordered);
    }
}
