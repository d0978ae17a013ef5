//! Scenes that place archetypes.

use crate::{fixture::*, support::*};
use muster::{Format, Hecs, Library, Loaded, SceneLoader, SceneSaver, hecs::World};

fn library(mass: u8, more_children: &str) -> Library {
    let text = format!(
        r#"(components: {{ "Body": (mass: {mass}, layer: 1), "Marker": (), "Bag": (tags: ["m{mass}"]), "Links": (target: Some(Child("hat"))) }},
        children: {{ "hat": (), "torch": (components: {{ "Body": (mass: {mass}) }}), "cape": (), {more_children} }})"#
    );
    Library::from_texts([("Guard.ron", text)], Components::registry().schema())
}

fn open(library: &Library, bytes: &[u8], format: Format) -> (World, Loaded<Hecs>) {
    let mut world = World::new();
    let loaded = SceneLoader::new(&Components::factory::<Hecs>())
        .archetypes(library)
        .load(&mut world, bytes, format)
        .unwrap();
    (world, loaded)
}

const LEVEL: &str = r#"Scene(version: 1, entities: [
    (id: 0, archetype: "Guard", remove: ["Marker"], remove_children: ["cape"], components: { "Body": (layer: 1, position: (y: 2.0)), "Bag": (tags: Append(["own"])) }),
    (id: 1, parent: 0, child: "torch", components: { "Body": (layer: 7) }),
    (id: 2, components: { "Links": (target: Some(1)) }),
])"#;

#[test]
fn a_change_to_the_archetype_reaches_a_level_however_often_it_was_saved() {
    let factory = Components::factory::<Hecs>();
    for format in FORMATS {
        let (world, loaded) = open(&library(2, ""), LEVEL.as_bytes(), Format::Ron);
        world.get::<&mut Body>(loaded.entities[0]).unwrap().material = "edited".into();
        let saved = SceneSaver::new(&factory).as_level().save(&world, format).unwrap();
        says(&saved.warnings, &[]);
        let again = SceneSaver::new(&factory)
            .as_level()
            .save(&open(&library(2, ""), &saved.bytes, format).0, format)
            .unwrap();
        assert_eq!(again.bytes, saved.bytes);

        let (world, loaded) = open(&library(5, r#""boots": ()"#), &saved.bytes, format);
        says(&loaded.warnings, &[]);
        let (root, watcher) = (loaded.entities[0], loaded.entities[2]);
        let [hat, torch, _boots] = factory.children(&world, root)[..] else { panic!("{format:?}") };
        let (body, flame) = (world.get::<&Body>(root).unwrap(), world.get::<&Body>(torch).unwrap());
        assert_eq!(
            (body.mass, body.position.y, &*body.material, flame.mass, flame.layer),
            (5.0, 2.0, "edited", 5.0, 7)
        );
        assert_eq!(Vec::from_iter(&world.get::<&Bag>(root).unwrap().tags), ["m5", "own"]);
        assert_eq!(
            [root, watcher].map(|entity| world.get::<&Links>(entity).unwrap().target),
            [Some(hat), Some(torch)]
        );
        assert!(!world.satisfies::<&Marker>(root));
    }
}

#[test]
fn a_spawned_instance_is_saved_as_its_differences_only_in_a_level() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let root = library(2, "").compile(&factory).unwrap().spawn(&mut world, "Guard").unwrap();
    world.get::<&mut Body>(root).unwrap().layer = 3;
    let cape = factory.children(&world, root)[2];
    factory.set_parent(&mut world, cape, None).unwrap();
    let level = text(
        SceneSaver::new(&factory).as_level().compact().save(&world, Format::Ron).unwrap().bytes,
    );
    let expected = r#"[(id:0,parent:None,archetype:"Guard",remove_children:["cape"],components:{"Body":(layer:3)}),(id:3,parent:None,components:{})]"#;
    assert!(level.contains(expected), "{level}");
    assert!(!text(save(&factory, &world, Format::Ron)).contains("Guard"));
}

#[test]
fn a_missing_archetype_is_an_error_and_a_missing_child_keeps_its_data() {
    let (factory, library) = (Components::factory::<Hecs>(), library(2, ""));
    let refused = SceneLoader::new(&factory).archetypes(&library).load(
        &mut World::new(),
        LEVEL.replace("Guard", "Gaurd").as_bytes(),
        Format::Ron,
    );
    says(&refused.unwrap_err(), &["error 2: did you mean `Guard`?"]);
    says(
        &open(&library, LEVEL.replace("cape", "hat").as_bytes(), Format::Ron).1.warnings,
        &["warning 2: `hat`, which this level removes"],
    );
    let (world, loaded) = open(&library, LEVEL.replace("torch", "troch").as_bytes(), Format::Ron);
    says(&loaded.warnings, &["warning 3: did you mean `torch`?"]);
    assert_eq!(world.get::<&Body>(loaded.entities[1]).unwrap().layer, 7);
}

#[test]
fn a_level_keeps_an_unreadable_override_and_the_length_of_a_list() {
    let (factory, library) = (Components::factory::<Hecs>(), library(2, ""));
    let level = br#"(version: 1, entities: [(id: 0, archetype: "Guard", components: { "Body@3": (spin: 2.5) })])"#;
    let (mut world, loaded) = open(&library, level, Format::Ron);
    let dead = [world.spawn(()), world.spawn(())];
    dead.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    *world.get::<&mut Links>(loaded.entities[0]).unwrap() =
        Links { target: None, squad: dead.into(), threat: dead.map(|entity| (entity, 1.0)).into() };
    world.get::<&mut Bag>(loaded.entities[0]).unwrap().stats.insert("Append".into(), 3);
    for format in FORMATS {
        let saved = SceneSaver::new(&factory).as_level().save(&world, format).unwrap();
        let (again, loaded) = open(&library, &saved.bytes, format);
        let (links, bag) = (
            again.get::<&Links>(loaded.entities[0]).unwrap(),
            again.get::<&Bag>(loaded.entities[0]).unwrap(),
        );
        assert_eq!(
            (saved.warnings.len(), links.squad.len(), links.threat.len(), bag.stats["Append"]),
            (2, 2, 1, 3)
        );
        assert_eq!(muster::unknown_data::<Hecs>(&again, loaded.entities[0]), ["Body@3"]);
    }
}
