//! Entities that the game derives from others, and which Muster passes over.

use crate::all_children;
use hecs::{Entity, World};

/// Each descendant of a derived entity has this too, so that whole tables can be left out.
pub(crate) struct Derived {
    /// The game has marked this very entity.
    is_top: bool,
}

pub(crate) fn is_top(world: &World, entity: Entity) -> bool {
    world.get::<&Derived>(entity).is_ok_and(|derived| derived.is_top)
}

pub(crate) fn mark(world: &mut World, entity: Entity) {
    spread(world, entity, true);
    let _ = world.insert_one(entity, Derived { is_top: true });
}

/// Marks or unmarks a child that gets a new parent, as that is.
pub(crate) fn follow(world: &mut World, child: Entity, parent: Option<Entity>) {
    let is_derived = |entity| world.satisfies::<&Derived>(entity);
    let wanted = parent.is_some_and(is_derived);
    if wanted != is_derived(child) {
        spread(world, child, wanted);
    }
}

fn spread(world: &mut World, root: Entity, is_derived: bool) {
    let mut pending = vec![root];
    while let Some(entity) = pending.pop() {
        if is_top(world, entity) {
            continue;
        }
        all_children(world, entity, &mut |child| pending.push(child));
        if is_derived {
            let _ = world.insert_one(entity, Derived { is_top: false });
        } else {
            let _ = world.remove_one::<Derived>(entity);
        }
    }
}

/// The children that the game has marked, with their descendants.
pub(crate) fn below(world: &World, entity: Entity) -> Vec<Entity> {
    let (mut found, mut next) = (Vec::new(), 0);
    all_children(world, entity, &mut |child| found.extend(is_top(world, child).then_some(child)));
    while let Some(&parent) = found.get(next) {
        all_children(world, parent, &mut |child| found.push(child));
        next += 1;
    }
    found
}
