use engine::{Sprite, Transform};
use game::{Components, Health, Projectile};
use muster::{
    Format, Hecs, Library, Pool, SceneLoader, SceneSaver, WhenEmpty,
    hecs::{Enabled, World},
    net::{Client, Protocol, Server},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Spawn an archetype by name.
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let library = Library::load("assets", factory.registry().schema())?;
    let prefabs = library.compile(&factory)?;
    let archer = prefabs.spawn(&mut world, "Archer")?;
    assert_eq!(world.get::<&Health>(archer)?.points, 80);

    // Take an arrow from a pool. Those that wait there are disabled.
    let mut arrows = Pool::new(prefabs.get("Arrow")?, &mut world, 16, WhenEmpty::Grow)?;
    let lease = arrows.acquire(&mut world)?;
    assert_eq!(world.query_mut::<Enabled<&Projectile>>().into_iter().count(), 1);
    arrows.release(&mut world, lease)?;

    // Load a save from before the rename and the migration, and save it as today's.
    let old = SceneLoader::new(&factory).load_file(&mut world, "saves/first.ron")?;
    assert_eq!(world.get::<&Health>(old.entities[0])?.points, 35);
    assert_eq!(world.get::<&Projectile>(old.entities[1])?.metres_per_second, 45.0);
    let saved = SceneSaver::new(&factory).save(&world, Format::Binary)?;
    eprint!("{}{}", old.warnings, saved.warnings);

    // Keep a client in step. A real game puts a socket between the two.
    let protocol = Protocol::new(&factory, Some(&library))?;
    let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
    let (mut connection, mut copy) = (server.accept(&client.hello())?, World::new());
    for _ in 0..3 {
        world.get::<&mut Transform>(archer)?.position.x += 1.0;
        server.update(&world)?;
        for packet in server.packets(&mut connection) {
            client.receive(&mut copy, &packet)?;
        }
        connection.acknowledge(&client.acknowledgement())?;
    }
    let twin = server.net_id(archer).and_then(|id| client.entity(id)).ok_or("no archer")?;
    assert_eq!(copy.get::<&Transform>(twin)?.position.x, 3.0);
    assert_eq!(copy.get::<&Sprite>(twin)?.image, "archer.png");

    println!("saved {} bytes; the client has {} entities", saved.bytes.len(), copy.len());
    Ok(())
}
