//! The game on Bevy's ECS: by hand, and by Bevy's own reflection.

use super::{Game, round_trip, spawner, workload::*};
use crate::{
    bevy,
    component_reflection::GameOnBevy,
    rounds::{Timer, timed, timer},
    workload::COUNT,
};
use bevy_ecs::{
    entity::{EntityCloner, MapEntities},
    prelude::*,
};
use bevy_reflect::{TypeRegistry, prelude::*};
use glam033::Vec3;
use muster::Bevy as Ecs;
use serde::{Deserialize, Serialize};

types! { values:
    #[derive(MapEntities)]
    pub enum Task { #[default] Idle, Patrol { route: Vec<Vec3> }, Chase { #[entities] target: Entity } }
}

types! { components:
    pub struct Brain { #[entities] pub task: Task }
    pub struct Owner { #[entities] pub entity: Option<Entity> }
}

by_hand!();

fn reserve(world: &mut World, count: usize) -> Vec<Entity> {
    world.entity_allocator().alloc_many(count as u32).collect()
}

fn put(world: &mut World, Saved { id, position, look, creature, owner }: Saved) {
    let spawned = match (creature, owner) {
        (None, None) => world.spawn_at(id, (position, look)),
        (None, Some(owner)) => world.spawn_at(id, (position, look, owner)),
        (Some(creature), None) => world.spawn_at(id, (position, look, creature)),
        (Some(creature), Some(owner)) => world.spawn_at(id, (position, look, creature, owner)),
    };
    spawned.unwrap();
}

fn rows<R>(world: &World, read: impl FnOnce(Vec<Row<'_>>) -> R) -> R {
    read(world.try_query::<Row<'_>>().unwrap().iter(world).collect())
}

/// Writes the components of one type that have changed.
fn changes<T: Component + Serialize>(world: &mut World) -> Box<dyn FnMut(&World, &mut Vec<u8>)> {
    let mut changed = world.query_filtered::<(Entity, &T), Changed<T>>();
    Box::new(move |world, out| {
        for (entity, now) in changed.iter(world) {
            *out = postcard::to_extend(&(entity.index_u32(), now), std::mem::take(out)).unwrap();
        }
    })
}

impl Game for Ecs {
    const BRAIN: &str = "Brain";
    const OWNER: &str = "Owner";

    fn factory() -> muster::ComponentFactory<Self> {
        GameOnBevy::factory()
    }

    fn world(actors: &[Actor]) -> (World, Vec<Entity>) {
        world(actors)
    }

    fn contents(world: &World, is_own: bool) -> Vec<Actor> {
        contents(world, is_own)
    }

    fn position(world: &mut World, entity: Entity) -> &mut Position {
        world.get_mut::<Position>(entity).unwrap().into_inner()
    }

    fn limit<'a>(row: &'static str, actors: &'a [Actor]) -> Option<Timer<'a>> {
        let (mut world, entities) = world(actors);
        match row.split_once('_') {
            Some((format, what)) => round_trip::<Self>(
                what,
                actors,
                move || save(&world, format),
                |bytes| load(bytes, format),
            ),
            None if row == "spawn" => spawner::<Self, _>(|_| spawn),
            None => {
                let all = [
                    changes::<Position>,
                    changes::<Look>,
                    changes::<Bag>,
                    changes::<Stats>,
                    changes::<Brain>,
                    changes::<Owner>,
                ];
                let (mut all, mut out) = (all.map(|changes| changes(&mut world)), Vec::new());
                timer(move || {
                    world.clear_trackers();
                    Self::step(&mut world, &entities);
                    out.clear();
                    let (seconds, ()) =
                        timed(|| all.iter_mut().for_each(|changes| changes(&world, &mut out)));
                    assert!((13..=14).contains(&(out.len() * 10 / COUNT)));
                    seconds
                })
            }
        }
    }
}

fn registry() -> TypeRegistry {
    let mut registry = TypeRegistry::new();
    registry.register::<Position>();
    registry.register::<Look>();
    registry.register::<Bag>();
    registry.register::<Stats>();
    registry.register::<Brain>();
    registry.register::<Owner>();
    registry
}

/// Bevy itself.
pub fn peer<'a>(row: &'static str, actors: &'a [Actor]) -> Option<Timer<'a>> {
    let ((world, entities), saver, loader) = (world(actors), registry(), registry());
    match row.split_once('_') {
        Some((format, what)) => round_trip::<Ecs>(
            what,
            actors,
            move || bevy::save(&world, &entities, &saver, format),
            move |bytes| bevy::load(bytes, &loader, format),
        ),
        None if row == "spawn" => spawner::<Ecs, _>(|world| {
            let (prefab, mut cloner) =
                (world.spawn_empty().id(), EntityCloner::build_opt_out(world).finish());
            let Saved { position, look, creature, owner, .. } = typed(&model(), prefab, &[prefab]);
            world.entity_mut(prefab).insert((position, look, creature.unwrap(), owner.unwrap()));
            move |world, _| {
                (0..COUNT).for_each(|_| _ = cloner.spawn_clone(world, prefab));
                world.despawn(prefab);
            }
        }),
        None => None,
    }
}
