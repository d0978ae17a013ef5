//! flecs, through the safe part of flecs_ecs.

use crate::{
    limit::round_trip,
    rounds::{Timer, timed},
    workload::*,
};
use flecs_ecs::prelude::*;
use std::hint::black_box;

#[derive(Clone, Copy, Default, PartialEq, Component)]
#[flecs(meta)]
pub struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

components!([#[derive(Component)] #[flecs(meta)]] [#[derive(Component)] #[repr(C)] #[flecs(meta)]]);

fn empty() -> World {
    let world = World::new();
    world.component_named::<Vec3>("Vec3");
    world.component_named::<BodyKind>("BodyKind");
    world.component_named::<Transform3D>("Transform3D");
    world.component_named::<RigidBody>("RigidBody");
    world.component_named::<Health>("Health");
    world.component_named::<Name>("Name");
    world.component_named::<MeshRenderer3D>("MeshRenderer3D");
    world
}

fn fill<'w>(entity: EntityView<'w>, thing: &Thing) -> EntityView<'w> {
    let all = bundle(thing);
    entity.set(all.0).set(all.1).set(all.2).set(all.3).set(all.4)
}

fn contents(world: &World) -> Vec<Thing> {
    let mut all = Vec::new();
    world.query::<Refs<'_>>().build().each(|found| all.push(thing(found)));
    all
}

fn set<T: flecs_ecs::core::ComponentId>(world: &World, value: &mut T, path: &str, x: f32) {
    let mut cursor = world.cursor(value);
    for name in path.split('.') {
        cursor.push();
        cursor.member(name);
    }
    cursor.set_float(x.into());
}

/// The time of `spawn` in a fresh world that has the prefab.
fn spawning(
    thing: &Thing,
    prefab: fn(&World) -> EntityView<'_>,
    spawn: fn(&World, EntityView<'_>),
) -> f64 {
    let world = empty();
    let prefab = fill(prefab(&world), thing);
    let (seconds, ()) = timed(|| spawn(&world, prefab));
    let found = contents(&world);
    assert!(found.len() >= COUNT && found.iter().all(|found| found == thing));
    seconds
}

pub fn timer<'a>(row: &'static str, things: &'a [Thing]) -> Option<Timer<'a>> {
    use crate::rounds::timer;
    let (all, world, mut round) = (things.iter().map(bundle), empty(), 0);
    let entities: Vec<_> = things.iter().map(|thing| fill(world.entity(), thing).id()).collect();
    match row.split_once('_').unwrap_or((row, "")) {
        ("set", "name") => setter!(
            all.map(|all| all.1),
            |body| body,
            |body, x| set(&world, *body, black_box(FIELD), x),
            |body| body.restitution
        ),
        ("set", "path") => setter!(
            all.map(|all| all.0),
            |place| place,
            |place, x| set(&world, *place, black_box(PATH), x),
            |place| place.position.x
        ),
        // An untyped pointer cannot be written safely, so the component is looked up and then borrowed by type.
        ("entity", _) => timer(move || {
            round += 1;
            let all = || {
                entities
                    .iter()
                    .enumerate()
                    .map(|(index, &one)| (world.entity_from_id(one), number(round, index)))
            };
            let (seconds, ()) = timed(|| {
                for (entity, x) in all() {
                    black_box(world.lookup(black_box(COMPONENT)));
                    entity.get::<&mut RigidBody>(|body| set(&world, body, black_box(FIELD), x));
                }
            });
            assert!(
                all().all(|(entity, x)| entity.get::<&RigidBody>(|body| body.restitution == x))
            );
            seconds
        }),
        ("add", _) => timer(move || {
            let world = empty();
            let entities: Vec<_> =
                all.clone().map(|all| world.entity().set(all.0).set(all.2)).collect();
            let (seconds, ()) = timed(|| {
                entities.iter().for_each(|one| _ = one.add(world.lookup(black_box(COMPONENT))))
            });
            assert_eq!(world.query::<&RigidBody>().build().count() as usize, COUNT);
            seconds
        }),
        // The faster of a clone and an instance.
        ("spawn", "") => timer(move || {
            let clones = spawning(
                &things[1],
                |world| world.entity(),
                |_, prefab| (0..COUNT).for_each(|_| _ = prefab.duplicate(true)),
            );
            clones.min(spawning(
                &things[1],
                |world| world.prefab(),
                |world, prefab| (0..COUNT).for_each(|_| _ = world.entity().is_a(prefab)),
            ))
        }),
        ("spawn", _) => timer(move || {
            spawning(
                &things[1],
                |world| world.prefab(),
                |world, prefab| {
                    _ = world.entity_bulk(COUNT as u32).add_id((flecs::IsA, prefab)).build()
                },
            )
        }),
        ("json", what) => {
            // Making a world is slow in flecs, so that is done before the clock starts.
            let spare = std::rc::Rc::new(std::cell::Cell::new(Some(empty())));
            let next = spare.clone();
            let load = move |bytes: &[u8]| {
                let world = spare.take().unwrap();
                world.from_json_world(str::from_utf8(bytes).unwrap(), None);
                world
            };
            round_trip(
                what,
                move || world.to_json_world(None).into(),
                load,
                move |world| {
                    next.set(Some(empty()));
                    crate::workload::verify(contents(world), things)
                },
            )
        }
        _ => None,
    }
}
