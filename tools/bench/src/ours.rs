//! Muster, through its public API, on hecs.

use crate::{
    component_reflection::Workload,
    limit::{self, Transform3D, bundle, contents},
    rounds::{Timer, timed},
    workload::*,
};
use hecs::World;
use muster::Adapter;
use muster::{
    ComponentFactory, FieldPath, Format, Hecs, Library, Prefab, SceneLoader, SceneSaver, TypeInfo,
    ValueMut,
    net::{Client, Protocol, Server},
};
use std::hint::black_box;

pub fn format(name: &str) -> Format {
    Format::of_path(format!("scene.{}", name.replace("binary", "bin"))).unwrap()
}

/// RON is pretty, and JSON compact.
pub fn save<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &A::World,
    format: Format,
) -> Vec<u8> {
    let saver = SceneSaver::new(factory);
    let saver = if format == Format::Json { saver.compact() } else { saver };
    saver.save(world, format).unwrap().bytes
}

pub fn load<A: Adapter<World: Default>>(
    factory: &ComponentFactory<A>,
    bytes: &[u8],
    format: Format,
) -> A::World {
    let mut world = A::World::default();
    assert!(SceneLoader::new(factory).load(&mut world, bytes, format).unwrap().warnings.is_empty());
    world
}

/// An archetype with all the values of a thing.
pub fn archetype(thing: &Thing) -> String {
    use muster::Value;
    let all = bundle(thing);
    let values = [
        Value::of(&all.0),
        Value::of(&all.1),
        Value::of(&all.2),
        Value::of(&all.3),
        Value::of(&all.4),
    ];
    let names = ["Transform3D", "RigidBody", "Health", "Name", "MeshRenderer3D"];
    let lines =
        names.iter().zip(values).map(|(name, value)| format!("        {name:?}: {value},\n"));
    format!("Archetype(\n    components: {{\n{}    }},\n)\n", lines.collect::<String>())
}

pub fn timer<'a>(row: &'static str, things: &'a [Thing]) -> Option<Timer<'a>> {
    let (all, factory) = (things.iter().map(bundle), Workload::factory::<Hecs>());
    let library =
        Library::from_texts([("Rock.ron", archetype(&things[1]))], factory.registry().schema());
    let prefab = Prefab::new(&factory, library.get("Rock").unwrap()).unwrap();
    match row.split_once('_').unwrap_or((row, "")) {
        ("set", "name") => setter!(
            all.map(|all| all.1),
            ValueMut::new,
            |body, x| body.set(black_box(FIELD), x).unwrap(),
            |body| body.restitution
        ),
        ("set", "path") => setter!(
            all.map(|all| all.0),
            ValueMut::new,
            |place, x| place.set(black_box(PATH), x).unwrap(),
            |place| place.position.x
        ),
        ("set", "handle") => {
            let handle = FieldPath::new(TypeInfo::of::<Transform3D, _>(), PATH).unwrap();
            setter!(
                all.map(|all| all.0),
                ValueMut::new,
                |place, x| place.set(black_box(&handle), x).unwrap(),
                |place| place.position.x
            )
        }
        ("entity", _) => limit::entity_setter(things, move |world, entity, x| {
            factory
                .get_mut(world, entity, black_box(COMPONENT))
                .unwrap()
                .set(black_box(FIELD), x)
                .unwrap()
        }),
        ("add", _) => limit::adder(things, move |world, entity| {
            factory.add(world, entity, black_box(COMPONENT)).unwrap()
        }),
        ("spawn", "") => limit::spawner(things, move |world| {
            (0..COUNT).for_each(|_| _ = prefab.spawn(world).unwrap())
        }),
        ("spawn", _) => {
            limit::spawner(things, move |world| _ = prefab.spawn_batch(world, COUNT).unwrap())
        }
        ("delta", what) => delta(what, things, &factory),
        (name, what) => {
            let (world, format, loader) = (limit::world(things).0, format(name), factory.clone());
            limit::round_trip(
                what,
                move || save(&factory, &world, format),
                move |bytes| load(&loader, bytes, format),
                |world| verify(contents(world), things),
            )
        }
    }
}

/// The server's whole tick for one client, with packets of 1,200 bytes.
fn delta<'a>(
    what: &'a str,
    things: &[Thing],
    factory: &ComponentFactory<Hecs>,
) -> Option<Timer<'a>> {
    let protocol = Protocol::new(factory, None).unwrap().packets_per_tick(4096);
    let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
    let mut connection = server.accept(&client.hello()).unwrap();
    let (mut world, mut copy) = (limit::world(things).0, World::new());
    let mut tick = move || {
        limit::step(&mut world);
        let (seconds, packets) =
            timed(|| server.update(&world).map(|()| server.packets(&mut connection)).unwrap());
        packets.iter().for_each(|packet| client.receive(&mut copy, packet).unwrap());
        connection.acknowledge(&client.acknowledgement()).unwrap();
        let place = |world: &World, entity| world.get::<&Transform3D>(entity).unwrap().position;
        for entity in world.iter().map(|entity| entity.entity()).step_by(5) {
            assert_eq!(
                place(&world, entity),
                place(&copy, client.entity(server.net_id(entity).unwrap()).unwrap())
            );
        }
        if server.tick() == 2 {
            verify(contents(&copy), &contents(&world));
        }
        if what == "size" { packets.iter().map(Vec::len).sum::<usize>() as f64 } else { seconds }
    };
    tick();
    crate::rounds::timer(tick)
}
