//! The same start on Bevy's ECS.

mod component_reflection;

use bevy_ecs::prelude::*;
use component_reflection::Components;
use muster::{Bevy, Format, Library, SceneLoader, SceneSaver};

#[derive(Component, Debug, Clone, Default)]
struct Health {
    points: u32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (factory, mut world) = (Components::factory::<Bevy>(), World::new());
    let soldier = ("Soldier.ron", r#"Archetype(components: { "Health": (points: 100) })"#);
    let library = Library::from_texts([soldier], factory.registry().schema());
    library.compile(&factory)?.spawn(&mut world, "Soldier")?;

    let (saved, mut later) = (SceneSaver::new(&factory).save(&world, Format::Ron)?, World::new());
    SceneLoader::new(&factory).load(&mut later, &saved.bytes, Format::Ron)?;
    assert_eq!(later.query::<&Health>().single(&later)?.points, 100);
    println!("{}", String::from_utf8(saved.bytes)?);
    Ok(())
}
