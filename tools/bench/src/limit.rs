//! Hand-written code: typed hecs, serde's derives, and a `match` on names.

use crate::{
    rounds::{Timer, timed},
    workload::*,
};
use glam::Vec3;
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use std::hint::black_box;

components!([#[derive(Serialize, Deserialize)]] [#[derive(Serialize, Deserialize)]]);

type Owned = (Transform3D, RigidBody, Health, Name, MeshRenderer3D);

pub fn world(things: &[Thing]) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch(things.iter().map(bundle)).collect();
    (world, entities)
}

pub fn contents(world: &World) -> Vec<Thing> {
    world.query::<Refs<'_>>().iter().map(thing).collect()
}

/// Moves every tenth entity.
pub fn step(world: &mut World) {
    let moved = world.query_mut::<&mut Transform3D>().into_iter().step_by(10);
    moved.for_each(|place| place.position += Vec3::new(0.37, 0.11, -0.23));
}

/// The `entity_set` row, on hecs.
pub fn entity_setter<'a>(
    things: &[Thing],
    set: impl Fn(&mut World, Entity, f32) + 'a,
) -> Option<Timer<'a>> {
    let ((mut world, entities), mut round) = (world(things), 0);
    crate::rounds::timer(move || {
        round += 1;
        let all = || entities.iter().enumerate().map(|(index, &one)| (one, number(round, index)));
        let (seconds, ()) = timed(|| all().for_each(|(entity, x)| set(&mut world, entity, x)));
        assert!(all().all(|(entity, x)| world.get::<&RigidBody>(entity).unwrap().restitution == x));
        seconds
    })
}

/// The `add_name` row, on hecs.
pub fn adder<'a>(things: &'a [Thing], add: impl Fn(&mut World, Entity) + 'a) -> Option<Timer<'a>> {
    crate::rounds::timer(move || {
        let mut world = World::new();
        let partial = things.iter().map(bundle).map(|all| (all.0, all.2));
        let entities: Vec<_> = world.spawn_batch(partial).collect();
        let (seconds, ()) = timed(|| entities.iter().for_each(|&entity| add(&mut world, entity)));
        assert_eq!(world.query_mut::<&RigidBody>().into_iter().count(), COUNT);
        seconds
    })
}

/// The `spawn` rows, on hecs.
pub fn spawner<'a>(things: &'a [Thing], spawn: impl Fn(&mut World) + 'a) -> Option<Timer<'a>> {
    crate::rounds::timer(move || {
        let mut world = World::new();
        let (seconds, ()) = timed(|| spawn(&mut world));
        assert!(contents(&world) == vec![things[1].clone(); COUNT]);
        seconds
    })
}

fn body_field<'a>(body: &'a mut RigidBody, name: &str) -> Option<&'a mut f32> {
    match name {
        "mass" => Some(&mut body.mass),
        "friction" => Some(&mut body.friction),
        "restitution" => Some(&mut body.restitution),
        _ => None,
    }
}

fn parse(path: &str) -> Option<(usize, usize)> {
    let (field, axis) = path.split_once('.')?;
    let field = match field {
        "position" => 0,
        "rotation" => 1,
        "scale" => 2,
        _ => return None,
    };
    Some((field, ["x", "y", "z"].iter().position(|known| *known == axis)?))
}

fn axis(place: &mut Transform3D, (field, axis): (usize, usize)) -> &mut f32 {
    match field {
        0 => &mut place.position[axis],
        1 => &mut place.rotation[axis],
        _ => &mut place.scale[axis],
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<T, B, H, N, M> {
    id: u32,
    transform: Option<T>,
    body: Option<B>,
    health: Option<H>,
    name: Option<N>,
    mesh: Option<M>,
}

fn save(world: &World, format: &str) -> Vec<u8> {
    type Any<'a> = (
        Entity,
        Option<&'a Transform3D>,
        Option<&'a RigidBody>,
        Option<&'a Health>,
        Option<&'a Name>,
        Option<&'a MeshRenderer3D>,
    );
    let mut query = world.query::<Any<'_>>();
    let all = query.iter().map(|(entity, transform, body, health, name, mesh)| Saved {
        id: entity.id(),
        transform,
        body,
        health,
        name,
        mesh,
    });
    to_bytes(&Vec::from_iter(all), format)
}

pub fn to_bytes(all: &impl Serialize, format: &str) -> Vec<u8> {
    match format {
        "ron" => ron::ser::to_string_pretty(all, Default::default()).unwrap().into(),
        "json" => serde_json::to_vec(all).unwrap(),
        _ => postcard::to_stdvec(all).unwrap(),
    }
}

pub fn from_bytes<T: serde::de::DeserializeOwned>(bytes: &[u8], format: &str) -> T {
    match format {
        "ron" => ron::de::from_bytes(bytes).unwrap(),
        "json" => serde_json::from_slice(bytes).unwrap(),
        _ => postcard::from_bytes(bytes).unwrap(),
    }
}

fn load(bytes: &[u8], format: &str) -> World {
    let all: Vec<Saved<Transform3D, RigidBody, Health, Name, MeshRenderer3D>> =
        from_bytes(bytes, format);
    let whole = |one: Saved<_, _, _, _, _>| {
        Some((one.transform?, one.body?, one.health?, one.name?, one.mesh?))
    };
    let mut world = World::new();
    world.spawn_batch(all.into_iter().map(|one| whole(one).unwrap())).for_each(drop);
    world
}

/// For each entity that changed: its index, a mask of the 15 fields, and those fields.
fn delta(world: &mut World, sent: &mut [Owned], out: &mut Vec<u8>) {
    let mut fields = Vec::new();
    for (index, (now, old)) in world.query_mut::<Refs<'_>>().into_iter().zip(sent).enumerate() {
        let (mut mask, mut bit) = (0_u16, 0..);
        macro_rules! compare {
            ($($part:tt.$field:ident)*) => {$(
                let bit_of_field = bit.next().unwrap();
                if now.$part.$field != old.$part.$field {
                    old.$part.$field.clone_from(&now.$part.$field);
                    postcard::to_io(&now.$part.$field, &mut fields).unwrap();
                    mask |= 1 << bit_of_field;
                }
            )*};
        }
        compare!(0 .position 0 .rotation 0 .scale 1 .kind 1 .mass 1 .friction 1 .restitution 1 .velocity 1 .is_trigger
            2 .current 2 .max 3 .value 4 .mesh 4 .material 4 .cast_shadows);
        if mask != 0 {
            postcard::to_io(&(index, mask.to_le_bytes()), &mut *out).unwrap();
            out.append(&mut fields);
        }
    }
}

pub fn timer<'a>(row: &'static str, things: &'a [Thing]) -> Option<Timer<'a>> {
    use crate::rounds::timer;
    let (all, one) = (things.iter().map(bundle), bundle(&things[1]));
    match row.split_once('_').unwrap_or((row, "")) {
        ("set", "name") => setter!(
            all.map(|all| all.1),
            |body| body,
            |body, x| *body_field(body, black_box(FIELD)).unwrap() = x,
            |body| body.restitution
        ),
        ("set", "path") => setter!(
            all.map(|all| all.0),
            |place| place,
            |place, x| *axis(place, parse(black_box(PATH)).unwrap()) = x,
            |place| place.position.x
        ),
        ("set", "handle") => {
            let handle = parse(PATH)?;
            setter!(
                all.map(|all| all.0),
                |place| place,
                |place, x| *axis(place, *black_box(&handle)) = x,
                |place| place.position.x
            )
        }
        ("entity", _) => entity_setter(things, |world, entity, x| match black_box(COMPONENT) {
            "RigidBody" => {
                *body_field(
                    world.query_one_mut::<&mut RigidBody>(entity).unwrap(),
                    black_box(FIELD),
                )
                .unwrap() = x
            }
            other => panic!("no component {other}"),
        }),
        ("add", _) => adder(things, |world, entity| match black_box(COMPONENT) {
            "RigidBody" => world.insert_one(entity, RigidBody::default()).unwrap(),
            other => panic!("no component {other}"),
        }),
        ("spawn", "") => {
            spawner(things, move |world| (0..COUNT).for_each(|_| _ = world.spawn(one.clone())))
        }
        ("spawn", _) => spawner(things, move |world| {
            world.spawn_batch((0..COUNT).map(|_| one.clone())).for_each(drop)
        }),
        ("delta", what) => {
            let (mut world, mut sent, mut out) = (world(things).0, Vec::from_iter(all), Vec::new());
            timer(move || {
                step(&mut world);
                out.clear();
                let (seconds, ()) = timed(|| delta(&mut world, &mut sent, &mut out));
                assert!(out.len() > 12 * COUNT / 10);
                if what == "size" { out.len() as f64 } else { seconds }
            })
        }
        (format, what) => {
            let world = world(things).0;
            round_trip(
                what,
                move || save(&world, format),
                move |bytes| load(bytes, format),
                |world| verify(contents(world), things),
            )
        }
    }
}

/// The `save`, `load` or `size` row of one format.
pub fn round_trip<'a, W>(
    what: &'a str,
    save: impl Fn() -> Vec<u8> + 'a,
    load: impl Fn(&[u8]) -> W + 'a,
    check: impl Fn(&mut W) + 'a,
) -> Option<Timer<'a>> {
    let bytes = save();
    check(&mut load(&bytes));
    crate::rounds::timer(move || match what {
        "save" => {
            let (seconds, again) = timed(&save);
            assert!(again == bytes);
            seconds
        }
        "load" => {
            let (seconds, mut world) = timed(|| load(&bytes));
            check(&mut world);
            seconds
        }
        _ => bytes.len() as f64,
    })
}
