//! Holding hooks and observers back until an entity is complete.
//!
//! While Muster puts entities together, a component that nothing watches goes straight in. One that has a hook or an
//! observer waits in the entity's [`Held`], where the adapter finds it as if it were in place. At the end, each entity gets
//! all of those in one insertion.

use crate::{
    binder::bind,
    carriers::insert_together,
    held::{Held, OPEN, WAITING, is_open},
    hierarchy::set_disabled,
    relationships::{Side, has_target, reorder, side_of},
    storage::{AnnexSlot, CHILD_OF, Part},
};
use bevy_ecs::{archetype::ArchetypeId, component::ComponentId, prelude::*};
use muster_core::{__private::Unwind, AnyBox, Source};
use std::cell::Cell;

thread_local! {
    /// How many assemblies this thread has begun and not finished.
    static UNFINISHED: Cell<usize> = const { Cell::new(0) };
}

/// Whether some entities may be incomplete, as while the observers of one of them run.
pub fn is_assembling() -> bool {
    UNFINISHED.get() > 0
}

pub(crate) fn assemble<R>(world: &mut World, work: impl FnOnce(&mut World) -> R) -> R {
    if is_open(world) {
        return work(world);
    }
    // The game's waiting commands would otherwise run at some insertion in the middle.
    world.flush();
    UNFINISHED.set(UNFINISHED.get() + 1);
    let (outer, first) = (OPEN.replace(Some(world.id())), WAITING.with_borrow(Vec::len));
    let mut unwind = Unwind::default();
    let result = unwind.catch(|| work(world));
    OPEN.set(outer);
    finish(world, WAITING.with_borrow_mut(|waiting| waiting.split_off(first)), &mut unwind);
    UNFINISHED.set(UNFINISHED.get() - 1);
    unwind.resume();
    result.expect("a panic has been passed on")
}

/// Gives each entity what it holds back, a parent before its children.
fn finish(world: &mut World, waiting: Vec<Entity>, unwind: &mut Unwind) {
    if world.component_id::<Held>().is_none() {
        return;
    }
    let is_waiting =
        |world: &World, entity| world.get::<Held>(entity).is_some_and(|held| held.is_waiting);
    let (mut pending, mut last) = (Vec::new(), Last::default());
    for &entity in &waiting {
        if let Ok(mut holder) = world.get_entity_mut(entity)
            && let before = holder.archetype().id()
            && let Some(mut held) = holder.get_mut::<Held>()
        {
            held.before_observers = Some(before);
        }
    }
    for entity in waiting {
        let parent = |&child: &Entity| {
            world.get::<Held>(child)?.parent.or_else(|| Some(world.get::<ChildOf>(child)?.parent()))
        };
        // The bound is for a cycle that the game has closed itself.
        let line = std::iter::successors(Some(entity), parent).take(1 << 16);
        pending.extend(line.take_while(|&one| is_waiting(world, one)));
        while let Some(entity) = pending.pop() {
            if is_waiting(world, entity)
                && let Some(mut held) = world.entity_mut(entity).take::<Held>()
            {
                pending.extend(held.children.drain(..).rev());
                unwind.catch(|| complete(world, entity, held, &mut last));
            }
        }
    }
    last.orders.into_iter().for_each(|(entity, order)| reorder(world, entity, order));
    last.disabled
        .into_iter()
        .for_each(|entity| _ = unwind.catch(|| set_disabled(world, entity, true)));
}

/// What is done once all entities are complete.
#[derive(Default)]
struct Last {
    /// The target's side of each relationship, which Bevy has built from the sources by then.
    orders: Vec<(Entity, Part)>,
    /// An observer's queries would not have found these.
    disabled: Vec<Entity>,
}

fn complete(world: &mut World, entity: Entity, mut held: Held, last: &mut Last) {
    let parent = held.parent.filter(|&parent| world.get_entity(parent).is_ok());
    held.parts.extend(parent.map(|parent| (&CHILD_OF, Box::new(ChildOf(parent)) as AnyBox)));
    last.disabled.extend(held.is_disabled.then_some(entity));
    let (mut new, mut replacing, mut without_target) = (Vec::new(), Vec::new(), Vec::new());
    for mut part in held.parts {
        bind(world, part.0, &mut *part.1);
        match side_of(part.0) {
            Some(Side::Target) => last.orders.push((entity, part)),
            Some(Side::Source) if !has_target(world, entity, &part) => without_target.push(part),
            _ if (part.0.get)(world, entity).is_none() => new.push(part),
            _ if held
                .before_observers
                .is_some_and(|before| is_from_the_game(world, entity, before, &part)) => {}
            _ => replacing.push(part),
        }
    }
    if !without_target.is_empty() {
        without_target.iter().for_each(|part| _ = (part.0.remove)(world, entity));
        if let Ok(mut holder) = world.get_entity_mut(entity) {
            holder.insert(Held { parts: without_target, ..Held::default() });
        }
    }
    let parked = parked_components(world, entity);
    let mut one_by_one = match new.len() {
        0 | 1 => new,
        _ => insert_together(world, entity, new).err().unwrap_or_default(),
    };
    one_by_one.sort_by_cached_key(|part| part.0.requirements(world));
    for (storage, value) in one_by_one.into_iter().chain(replacing) {
        (storage.insert)(world, entity, &mut Source::boxed(value));
    }
    if let Some(mut holder) = world.get_entity_mut(entity).ok().filter(|_| !parked.is_empty()) {
        holder.remove_by_ids(&parked);
    }
}

/// Whether the observer of an earlier entity has given this one the component, which then stays, as any later insertion would.
fn is_from_the_game(world: &World, entity: Entity, before: ArchetypeId, part: &Part) -> bool {
    let Some(id) = world.components().get_id(part.0.id) else { return false };
    let requires = |&other: &ComponentId| {
        world
            .get_required_components_by_id(other)
            .is_some_and(|all| all.iter_ids().any(|one| one == id))
    };
    !world.archetypes()[before].contains(id)
        && !world.entity(entity).archetype().components().iter().any(requires)
}

/// The entity's disabled components. Bevy adds a default of one if another requires it, and that must go again.
fn parked_components(world: &World, entity: Entity) -> Vec<ComponentId> {
    let parked = world.get::<AnnexSlot>(entity).into_iter().flat_map(|annex| annex.0.parked());
    let ids = parked.filter_map(|parked| world.components().get_id(parked.type_info().id()));
    ids.filter(|&id| !world.entity(entity).contains_id(id)).collect()
}
