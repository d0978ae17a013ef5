//! The state of a game in progress: lists, maps, enums, options and references.

use bevy_ecs::{component::Component, reflect::ReflectComponent};
use bevy_reflect::prelude::*;
use glam033::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// Types with all that Bevy, Muster and serde want of them.
macro_rules! types {
    (components: $($item:item)*) => {$(
        #[derive(Clone, Default, PartialEq, Component, Reflect, Serialize, Deserialize)]
        #[reflect(Component, Default, Clone, PartialEq, Serialize, Deserialize)]
        #[type_path = "game"]
        $item
    )*};
    (values: $($item:item)*) => {$(
        #[derive(Clone, Default, PartialEq, Reflect, Serialize, Deserialize)]
        #[reflect(Default, Clone, PartialEq, Serialize, Deserialize)]
        #[type_path = "game"]
        $item
    )*};
}
pub(super) use types;

types! { values:
    pub struct Colour { pub r: f32, pub g: f32, pub b: f32, pub a: f32 }
    pub struct Item { pub id: String, pub count: u32, pub wear: f32 }
}

types! { components:
    pub struct Position { pub at: Vec3 }
    pub struct Look { pub mesh: String, pub tint: Colour, pub glow: Option<f32> }
    pub struct Bag { pub items: Vec<Item> }
    pub struct Stats { pub values: HashMap<String, f32> }
}

/// What a brain is doing, with an actor's number for an entity.
#[derive(Clone, PartialEq)]
pub enum Errand {
    Idle,
    Patrol(Vec<Vec3>),
    Chase(usize),
}

/// One entity, in no ECS's types.
#[derive(Clone, PartialEq)]
pub struct Actor {
    pub position: Position,
    pub look: Look,
    pub creature: Option<(Bag, Stats, Errand)>,
    pub owner: Option<usize>,
}

impl Position {
    /// Which actor this is. Nothing moves along that axis.
    pub fn number(&self) -> usize {
        (self.at.z * 4.0) as usize
    }

    pub fn step(&mut self) {
        self.at += Vec3::new(0.37, 0.11, 0.0);
    }
}

/// Two in five are creatures, and two in five have an owner, so four shapes take turns.
pub fn actors(count: usize) -> Vec<Actor> {
    const STATS: [&str; 6] = ["strength", "speed", "armour", "luck", "mana", "stamina"];
    let mut next = crate::workload::fractions();
    let actor = |index: usize| {
        let mut below = |limit: usize| (next() * limit as f32) as usize;
        let item = |_| Item {
            id: format!("item_{}", below(200)),
            count: 1 + below(99) as u32,
            wear: below(100) as f32 / 100.0,
        };
        let items = (0..index % 9).map(item).collect();
        let stats =
            STATS[..3 + index % 4].iter().map(|&name| (name.into(), below(400) as f32 / 4.0));
        let (values, target, owner) = (stats.collect(), below(count), below(count));
        let mut point = |z| Vec3::new(next() * 2000.0 - 1000.0, next() * 50.0, z);
        let errand = match index % 3 {
            0 => Errand::Idle,
            1 => Errand::Patrol((0..2 + index % 4).map(|_| point(0.0)).collect()),
            _ => Errand::Chase(target),
        };
        let shade = |part: usize| (index * part % 256) as f32 / 255.0;
        Actor {
            position: Position { at: point(index as f32 / 4.0) },
            look: Look {
                mesh: format!("meshes/actor_{}.glb", index % 40),
                tint: Colour { r: shade(3), g: shade(5), b: shade(7), a: 1.0 },
                glow: index.is_multiple_of(4).then_some((index % 10) as f32 / 2.0),
            },
            creature: (index % 5 < 2).then_some((Bag { items }, Stats { values }, errand)),
            owner: matches!(index % 5, 1 | 2).then_some(owner),
        }
    };
    (0..count).map(actor).collect()
}

/// The actor that the `spawn` row copies: it has every component, and owns itself.
pub fn model() -> Actor {
    let mut model = actors(32).swap_remove(31);
    (model.position.at.z, model.owner) = (0.0, Some(0));
    model
}

/// Asserts that a world holds these actors, in any order.
pub fn verify(mut found: Vec<Actor>, expected: &[Actor]) {
    found.sort_by_key(|actor| actor.position.number());
    assert!(found == expected, "the world does not hold the workload");
}

/// The code that is the same on each ECS, given its `World` and `Entity`, `Task`, `Brain` and
/// `Owner`, and the functions `reserve`, `put` and `rows`.
macro_rules! by_hand {
    () => {
        type Row<'a> = (
            Entity,
            &'a Position,
            &'a Look,
            Option<(&'a Bag, &'a Stats, &'a Brain)>,
            Option<&'a Owner>,
        );

        /// An entity as hand-written code saves it.
        #[derive(serde::Deserialize)]
        struct Saved {
            id: Entity,
            position: Position,
            look: Look,
            creature: Option<(Bag, Stats, Brain)>,
            owner: Option<Owner>,
        }

        #[derive(serde::Serialize)]
        struct Saving<'a> {
            id: Entity,
            position: &'a Position,
            look: &'a Look,
            creature: Option<(&'a Bag, &'a Stats, &'a Brain)>,
            owner: Option<&'a Owner>,
        }

        fn typed(actor: &Actor, id: Entity, entities: &[Entity]) -> Saved {
            let Actor { position, look, creature, owner } = actor.clone();
            let task = |errand| match errand {
                Errand::Idle => Task::Idle,
                Errand::Patrol(route) => Task::Patrol { route },
                Errand::Chase(target) => Task::Chase { target: entities[target] },
            };
            let creature =
                creature.map(|(bag, stats, errand)| (bag, stats, Brain { task: task(errand) }));
            let owner = owner.map(|owner| Owner { entity: Some(entities[owner]) });
            Saved { id, position, look, creature, owner }
        }

        fn world(actors: &[Actor]) -> (World, Vec<Entity>) {
            let mut world = World::new();
            let entities = reserve(&mut world, actors.len());
            for (actor, &id) in actors.iter().zip(&entities) {
                put(&mut world, typed(actor, id, &entities));
            }
            (world, entities)
        }

        /// With `is_own`, each reference must be to the entity that has it.
        fn contents(world: &World, is_own: bool) -> Vec<Actor> {
            rows(world, |rows| {
                let numbers = std::collections::HashMap::<_, _>::from_iter(
                    rows.iter().map(|row| (row.0, row.1.number())),
                );
                let actor = |&(id, position, look, creature, owner): &Row<'_>| {
                    let number = |target: Entity| {
                        numbers[Some(&target).filter(|_| !is_own || target == id).unwrap()]
                    };
                    let errand = |brain: &Brain| match &brain.task {
                        Task::Idle => Errand::Idle,
                        Task::Patrol { route } => Errand::Patrol(route.clone()),
                        Task::Chase { target } => Errand::Chase(number(*target)),
                    };
                    Actor {
                        position: position.clone(),
                        look: look.clone(),
                        creature: creature
                            .map(|(bag, stats, brain)| (bag.clone(), stats.clone(), errand(brain))),
                        owner: owner.map(|owner| number(owner.entity.unwrap())),
                    }
                };
                rows.iter().map(actor).collect()
            })
        }

        fn save(world: &World, format: &str) -> Vec<u8> {
            rows(world, |rows| {
                let saving = |(id, position, look, creature, owner)| Saving {
                    id,
                    position,
                    look,
                    creature,
                    owner,
                };
                $crate::limit::to_bytes(&Vec::from_iter(rows.into_iter().map(saving)), format)
            })
        }

        fn load(bytes: &[u8], format: &str) -> World {
            let (all, mut world): (Vec<Saved>, _) =
                ($crate::limit::from_bytes(bytes, format), World::new());
            let index = |old: Entity| <Ecs as muster::Adapter>::id(old).index() as usize;
            let size = all.iter().map(|one| index(one.id) + 1).max().unwrap_or(0);
            let mut new = vec![<Ecs as muster::Adapter>::NOBODY; size];
            all.iter()
                .zip(reserve(&mut world, all.len()))
                .for_each(|(one, id)| new[index(one.id)] = id);
            for mut one in all {
                let target =
                    one.creature.as_mut().and_then(|(_, _, brain)| match &mut brain.task {
                        Task::Chase { target } => Some(target),
                        _ => None,
                    });
                let owner = one.owner.as_mut().and_then(|owner| owner.entity.as_mut());
                [Some(&mut one.id), target, owner]
                    .into_iter()
                    .flatten()
                    .for_each(|id| *id = new[index(*id)]);
                put(&mut world, one);
            }
            world
        }

        fn spawn(world: &mut World, model: &Actor) {
            for id in reserve(world, $crate::workload::COUNT) {
                put(world, typed(model, id, &[id]));
            }
        }
    };
}
pub(super) use by_hand;
