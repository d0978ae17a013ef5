//! The same one file on a Bevy world, with Bevy's hierarchy, change detection and vectors.

use muster::{
    Bevy, Format, Library, SceneLoader, SceneSaver,
    bevy_ecs::{self, prelude::*},
    bevy_math::Vec3,
    prelude::*,
};

#[derive(Component, Clone, Default)]
struct Position(Vec3);

#[derive(Component, Clone, Default)]
struct Follows {
    leader: Option<Entity>,
}

reflect_type!(Position, {
    reflect_field!(0);
});
reflect_type!(Follows, {
    reflect_field!(leader);
});
register_components! { struct Components { movement: [Position, Follows] } }

const KNIGHT: &str = r#"Archetype(
    components: { "Position": ((1.0, 0.0, 0.0)) },
    children: { "squire": (components: { "Position": (), "Follows": (leader: Some(Root)) }) },
)"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (factory, mut world) = (Components::factory::<Bevy>(), World::new());
    let prefabs = Library::from_texts([("Knight.ron", KNIGHT)], factory.registry().schema())
        .compile(&factory)?;

    // Children are Bevy's own, and a reference is Bevy's own `Entity`.
    let knight = prefabs.spawn(&mut world, "Knight")?;
    let squire = world.get::<Children>(knight).ok_or("no children")?[0];
    assert_eq!(world.get::<Follows>(squire).and_then(|follows| follows.leader), Some(knight));

    // A write by name is a change to Bevy, and a read is not.
    world.clear_trackers();
    assert_eq!(factory.get(&world, knight, "Position")?.get::<Vec3>("0")?, Vec3::X);
    factory.get_mut(&mut world, squire, "Position")?.set("0.y", 2.0)?;
    let changed: Vec<_> =
        world.query_filtered::<Entity, Changed<Position>>().iter(&world).collect();
    assert_eq!(changed, [squire]);

    // Bevy's queries leave a disabled family out.
    factory.set_enabled(&mut world, knight, false)?;
    assert_eq!(world.query::<&Position>().iter(&world).count(), 0);
    factory.set_enabled(&mut world, knight, true)?;

    // A scene loads beside what is there, with its references remapped.
    let saved = SceneSaver::new(&factory).save(&world, Format::Ron)?;
    let loaded = SceneLoader::new(&factory).load(&mut world, &saved.bytes, Format::Ron)?;
    let [second_knight, second_squire] = loaded.entities[..] else {
        return Err("expected two entities".into());
    };
    assert_eq!(world.get::<ChildOf>(second_squire).map(ChildOf::parent), Some(second_knight));
    assert_eq!(
        world.get::<Follows>(second_squire).and_then(|follows| follows.leader),
        Some(second_knight)
    );
    print!("{}", String::from_utf8(saved.bytes)?);
    Ok(())
}
