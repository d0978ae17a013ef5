//! The game on hecs, by hand.

use super::{Game, round_trip, spawner, workload::*};
use crate::{
    component_reflection::GameOnHecs,
    rounds::{Timer, timed, timer},
    workload::COUNT,
};
use glam033::Vec3;
use hecs::{Entity, World};
use muster::Hecs as Ecs;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Task {
    #[default]
    Idle,
    Patrol {
        route: Vec<Vec3>,
    },
    Chase {
        target: Entity,
    },
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Brain {
    pub task: Task,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub entity: Option<Entity>,
}

by_hand!();

fn reserve(world: &mut World, count: usize) -> Vec<Entity> {
    world.reserve_entities(count as u32).collect()
}

fn put(world: &mut World, Saved { id, position, look, creature, owner }: Saved) {
    let inserted = match (creature, owner) {
        (None, None) => world.insert(id, (position, look)),
        (None, Some(owner)) => world.insert(id, (position, look, owner)),
        (Some((bag, stats, brain)), None) => world.insert(id, (position, look, bag, stats, brain)),
        (Some((bag, stats, brain)), Some(owner)) => {
            world.insert(id, (position, look, bag, stats, brain, owner))
        }
    };
    inserted.unwrap();
}

fn rows<R>(world: &World, read: impl FnOnce(Vec<Row<'_>>) -> R) -> R {
    read(world.query::<Row<'_>>().iter().collect())
}

/// Writes the components of one type that differ from a copy. hecs has no change ticks.
fn changes<T: hecs::Component + Clone + PartialEq + Serialize>(
    world: &mut World,
) -> Box<dyn FnMut(&mut World, &mut Vec<u8>)> {
    let mut sent = Vec::from_iter(world.query_mut::<&T>().into_iter().cloned());
    Box::new(move |world, out| {
        for ((entity, now), old) in world.query_mut::<(Entity, &T)>().into_iter().zip(&mut sent) {
            if now != old {
                old.clone_from(now);
                *out = postcard::to_extend(&(entity.id(), now), std::mem::take(out)).unwrap();
            }
        }
    })
}

impl Game for Ecs {
    const BRAIN: &str = "Mind";
    const OWNER: &str = "Master";

    fn factory() -> muster::ComponentFactory<Self> {
        GameOnHecs::factory()
    }

    fn world(actors: &[Actor]) -> (World, Vec<Entity>) {
        world(actors)
    }

    fn contents(world: &World, is_own: bool) -> Vec<Actor> {
        contents(world, is_own)
    }

    fn position(world: &mut World, entity: Entity) -> &mut Position {
        world.query_one_mut::<&mut Position>(entity).unwrap()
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
                    Self::step(&mut world, &entities);
                    out.clear();
                    let (seconds, ()) =
                        timed(|| all.iter_mut().for_each(|changes| changes(&mut world, &mut out)));
                    assert!((13..=14).contains(&(out.len() * 10 / COUNT)));
                    seconds
                })
            }
        }
    }
}
