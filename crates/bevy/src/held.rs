//! What entities hold back while they are put together, and which components that is.

use crate::{
    binder::needs_binding,
    storage::{AnnexSlot, Part, Storage},
};
use bevy_ecs::{
    archetype::ArchetypeId,
    component::ComponentId,
    lifecycle::{ADD, INSERT},
    prelude::*,
    world::WorldId,
};
use muster_core::AnyBox;
use std::{
    any::Any,
    cell::{Cell, RefCell},
};

thread_local! {
    /// The world whose entities this thread is putting together.
    pub(crate) static OPEN: Cell<Option<WorldId>> = const { Cell::new(None) };
    /// The entities that may hold something back, in the order in which they get it.
    pub(crate) static WAITING: RefCell<Vec<Entity>> = const { RefCell::new(Vec::new()) };
}

/// What an entity has not been given yet. Outside an assembly that is only a relationship whose target is not there,
/// which Bevy would remove.
#[derive(Component, Default)]
#[component(storage = "SparseSet")]
pub(crate) struct Held {
    pub parts: Vec<Part>,
    pub parent: Option<Entity>,
    /// Those whose `parent` this is.
    pub children: Vec<Entity>,
    pub is_disabled: bool,
    pub is_waiting: bool,
    /// Its components before the first entity of the assembly was completed.
    pub before_observers: Option<ArchetypeId>,
}

impl Held {
    fn place(&self, storage: &Storage) -> Option<usize> {
        self.parts.iter().position(|part| part.0.id == storage.id)
    }

    pub fn get(&self, storage: &Storage) -> Option<&dyn Any> {
        Some(&*self.parts[self.place(storage)?].1)
    }

    pub fn get_mut(&mut self, storage: &Storage) -> Option<&mut dyn Any> {
        let place = self.place(storage)?;
        Some(&mut *self.parts[place].1)
    }

    pub fn take(&mut self, storage: &Storage) -> Option<AnyBox> {
        Some(self.parts.remove(self.place(storage)?).1)
    }
}

#[inline]
pub(crate) fn is_open(world: &World) -> bool {
    OPEN.get() == Some(world.id())
}

/// What an entity holds back in an assembly.
#[inline]
pub(crate) fn held(world: &World, entity: Entity) -> Option<&Held> {
    is_open(world).then(|| world.get(entity))?
}

/// Entities are completed in the order in which they were spawned, whatever the order in which they are filled.
pub(crate) fn note_spawned(world: &World, entities: &[Entity]) {
    if is_open(world) {
        WAITING.with_borrow_mut(|waiting| waiting.extend(entities));
    }
}

/// Changes what a living entity holds back. An assembly is open.
pub(crate) fn change_held(world: &mut World, entity: Entity, change: impl FnOnce(&mut Held)) {
    let Ok(mut holder) = world.get_entity_mut(entity) else { return };
    if !holder.contains::<Held>() {
        holder.insert(Held::default());
    }
    // An insertion applies the game's commands, which may despawn it.
    let Some(mut held) = world.get_mut::<Held>(entity) else { return };
    if !std::mem::replace(&mut held.is_waiting, true) {
        WAITING.with_borrow_mut(|waiting| waiting.push(entity));
    }
    change(&mut held);
}

pub(crate) fn hold(world: &mut World, entity: Entity, (storage, value): Part) {
    change_held(world, entity, |held| {
        held.take(storage);
        held.parts.push((storage, value));
    });
}

pub(crate) fn is_observed(world: &World, id: ComponentId) -> bool {
    [ADD, INSERT].into_iter().filter_map(|event| world.observers().try_get_observers(event)).any(
        |observers| {
            !observers.global_observers().is_empty()
                || observers.component_observers().contains_key(&id)
        },
    )
}

/// Whether a hook or an observer runs as this component goes in, or one that it requires; or whether the adapter
/// has to see its value, for a relationship or a handle.
pub(crate) fn is_watched(world: &mut World, storage: &Storage) -> bool {
    if storage.id == std::any::TypeId::of::<AnnexSlot>() {
        return false;
    }
    let (id, components) = ((storage.register)(world), world.components());
    let is_itself_watched = |id| {
        // Bevy does not show its hooks, but refuses a second one.
        let mut hooks =
            components.get_info(id).map(|info| info.hooks().clone()).unwrap_or_default();
        hooks.try_on_add(|_, _| {}).is_none()
            || hooks.try_on_insert(|_, _| {}).is_none()
            || is_observed(world, id)
    };
    let mut required =
        components.get_info(id).into_iter().flat_map(|info| info.required_components().iter_ids());
    (storage.is_related)()
        || needs_binding(world, storage).is_some()
        || is_itself_watched(id)
        || required.any(is_itself_watched)
}
