//! Parents, children, disabled entities, and the entities that Muster passes over.

use crate::{
    Bevy,
    held::{Held, change_held, held, is_observed, is_open},
};
use bevy_ecs::{
    entity::EntityHashSet, entity_disabling::Disabled, prelude::*, resource::IsResource,
    system::SystemIdMarker,
};
use muster_core::Adapter;

/// Marks an entity that an observer or a system makes from others, such as a health bar. Muster passes it over, with its
/// descendants, as [`set_derived`](muster_core::ComponentFactory::set_derived) says.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Derived;

/// Whether the entity is derived, or one on which Bevy keeps a resource, an observer or a one-shot system. An observer
/// that shares its entity with other components is the game's.
pub(crate) fn is_hidden(world: &World, entity: Entity) -> bool {
    let is_bare_observer = || {
        let mut count = 0;
        Bevy::component_types(world, entity, &mut |_| count += 1);
        count == 1
    };
    world.get_entity(entity).is_ok_and(|found| {
        found.contains::<Derived>()
            || found.contains::<IsResource>()
            || found.contains::<SystemIdMarker>()
            || found.contains::<Observer>() && is_bare_observer()
    })
}

fn live_children(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    world.get::<Children>(entity).into_iter().flatten().copied()
}

/// These entities with their descendants.
fn with_descendants(world: &World, mut pending: Vec<Entity>) -> EntityHashSet {
    let mut found = EntityHashSet::new();
    while let Some(entity) = pending.pop() {
        if found.insert(entity) {
            pending.extend(live_children(world, entity));
        }
    }
    found
}

/// The entities that are below a derived one.
pub(crate) fn below_derived(world: &World) -> EntityHashSet {
    let ids = [world.component_id::<Derived>(), world.component_id::<Children>()];
    let parents = world
        .archetypes()
        .iter()
        .filter(|archetype| ids.iter().all(|id| id.is_some_and(|id| archetype.contains(id))));
    let parents = parents.flat_map(|archetype| archetype.entities());
    with_descendants(world, parents.flat_map(|parent| live_children(world, parent.id())).collect())
}

#[inline]
pub(crate) fn parent(world: &World, entity: Entity) -> Option<Entity> {
    world.get::<ChildOf>(entity).map(ChildOf::parent).or_else(|| held(world, entity)?.parent)
}

pub(crate) fn children(world: &World, entity: Entity, each: &mut dyn FnMut(Entity)) {
    let waiting = held(world, entity).into_iter().flat_map(|held| held.children.iter().copied());
    live_children(world, entity)
        .chain(waiting)
        .filter(|&child| !is_hidden(world, child))
        .for_each(each);
}

pub(crate) fn set_parent(world: &mut World, child: Entity, parent: Option<Entity>) {
    if let Some(old) = held(world, child).and_then(|held| held.parent) {
        change_held(world, child, |held| held.parent = None);
        change_held(world, old, |held| {
            held.children
                .iter()
                .rposition(|&one| one == child)
                .map(|place| held.children.remove(place));
        });
    }
    // Bevy's own hooks look at nothing else, so the link only waits if the game observes it.
    let waits = is_open(world)
        && [world.component_id::<ChildOf>(), world.component_id::<Children>()]
            .into_iter()
            .flatten()
            .any(|id| is_observed(world, id));
    let Ok(mut holder) = world.get_entity_mut(child) else { return };
    match parent.filter(|_| !waits) {
        Some(parent) => holder.insert(ChildOf(parent)),
        None => holder.remove::<ChildOf>(),
    };
    if let Some(parent) = parent.filter(|_| waits) {
        change_held(world, parent, |held| held.children.push(child));
        change_held(world, child, |held| held.parent = Some(parent));
    }
}

#[inline]
pub(crate) fn is_disabled(world: &World, entity: Entity) -> bool {
    world.get::<Disabled>(entity).is_some()
        || held(world, entity).is_some_and(|held| held.is_disabled)
}

/// The entity's derived children follow it.
pub(crate) fn set_disabled(world: &mut World, entity: Entity, disabled: bool) {
    if is_open(world) && world.get::<Held>(entity).is_some() {
        change_held(world, entity, |held| held.is_disabled = disabled);
        if disabled {
            return;
        }
    }
    let derived =
        live_children(world, entity).filter(|&child| world.get::<Derived>(child).is_some());
    for entity in with_descendants(world, derived.collect()).into_iter().chain([entity]) {
        match world.get_entity_mut(entity) {
            Ok(mut entity) if disabled => _ = entity.insert(Disabled),
            Ok(mut entity) => _ = entity.remove::<Disabled>(),
            Err(_) => {}
        }
    }
}
