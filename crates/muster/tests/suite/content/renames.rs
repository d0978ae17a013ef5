//! Aliases, children that were renamed by hand, and the names that the guard keeps.

use super::*;
use crate::support::{FORMATS, text};
use muster::{Format, Instance, LiveArchetypes, SceneLoader, SceneSaver, SchemaGuard};

const OLD: &str = r#"Archetype(name: "Orc", children: { "torch": (components: { "Lamp": (watts: 1.0) }, children: { "flame": () }), "hat": () })"#;
const NEW: &str = r#"Archetype(name: "Ogre", aliases: ["Orc"], children: {
    "lamp": (aliases: ["torch"], components: { "Lamp": (watts: 1.0) }, children: { "flame": () }), "cap": (aliases: ["hat"]) })"#;
const MAP: &str = r#"Scene(version: 1, entities: [(id: 0, archetype: "Orc", remove_children: ["hat"]),
    (parent: 0, child: "torch", components: { "Lamp": (on: true) })])"#;

fn lamps(world: &World) -> Vec<Lamp> {
    world.query::<&Lamp>().iter().cloned().collect()
}

#[test]
fn old_maps_and_saves_load_by_the_aliases() {
    let (factory, old, new) = (factory(), library(&[OLD]), library(&[NEW]));
    let mut played = World::new();
    SceneLoader::new(&factory)
        .archetypes(&old)
        .load(&mut played, MAP.as_bytes(), Format::Ron)
        .unwrap();
    for format in FORMATS {
        for (saver, warnings) in
            [(SceneSaver::new(&factory).as_level(), 3), (SceneSaver::new(&factory).as_game(), 0)]
        {
            let (saved, mut world) = (saver.save(&played, format).unwrap().bytes, World::new());
            let loaded = SceneLoader::new(&factory)
                .archetypes(&new)
                .load(&mut world, &saved, format)
                .unwrap();
            assert_eq!(
                codes(&loaded.warnings),
                vec!["old-name"; warnings],
                "{format:?} {:?}",
                loaded.warnings
            );
            assert_eq!((world.len(), lamps(&world)), (3, vec![Lamp { watts: 1.0, on: true }]));
            let again = text(
                SceneSaver::new(&factory).as_level().save(&world, Format::Json).unwrap().bytes,
            );
            assert!(
                ["Ogre", "lamp", "cap"].iter().all(|name| again.contains(name))
                    && !again.contains("torch"),
                "{again}"
            );
        }
    }
    assert_eq!(new.compile(&factory).unwrap().get("Orc").unwrap().archetype().name(), "Ogre");
}

#[test]
fn heirs_and_fields_that_have_an_alias_mean_the_same() {
    let library = library(&[
        &NEW.replace('\n', ""),
        r#"Archetype(name: "Chest", components: { "Loot": (drops: ["Ogre", "Chest"], odds: { "Ogre": 1 }) })"#,
        r#"Archetype(name: "Crate", extends: ["Chest"], components: { "Loot": (drops: Remove(["Orc"]), odds: Append({ "Orc": Add(1) })) })"#,
        r#"Archetype(name: "Chief", extends: ["Orc"], components: { "Aim": (at: Child("torch/flame"), speed: 1.0) }, children: { "torch": (components: { "Lamp": (on: true) }) })"#,
    ]);
    assert_eq!(codes(&library.diagnostics()), ["old-name"; 4]);
    let loot: Loot = spawned(&library, "Crate");
    assert_eq!((loot.drops, loot.odds), (vec!["Chest".into()], [("Ogre".into(), 2)].into()));
    assert!(library.get("Chief").unwrap().entities().iter().map(|one| &*one.path).eq([
        "",
        "lamp",
        "lamp/flame",
        "cap"
    ]));
}

#[test]
fn a_real_name_wins_and_a_shared_alias_is_an_error() {
    let library = library(&[
        r#"Archetype(name: "A", aliases: ["B", "X"])"#,
        r#"Archetype(name: "B")"#,
        r#"Archetype(name: "C", aliases: ["X"])"#,
    ]);
    says(
        &library.diagnostics(),
        &["warning 1: `B` is a real name too", "error 3: `X` is an alias of `A` too"],
    );
    assert_eq!(library.get("B").unwrap().name(), "B");
}

#[test]
fn instances_follow_a_rename_while_the_game_runs() {
    let (factory, mut world) = (factory(), World::new());
    let mut live = LiveArchetypes::new(Project::in_memory([("a.ron", OLD)], schema()), &factory);
    let entities = SceneLoader::new(&factory)
        .archetypes(live.library())
        .load(&mut world, MAP.as_bytes(), Format::Ron)
        .unwrap()
        .entities;
    says(&live.replace(&mut world, library(&[&NEW.replace("1.0", "2.0")])).diagnostics, &[]);
    assert!(entities.iter().all(|&entity| world.contains(entity)));
    assert_eq!((world.len(), lamps(&world)), (3, vec![Lamp { watts: 2.0, on: true }]));
    assert_eq!(Instance::of::<Hecs>(&world, entities[0]).unwrap().archetype().name(), "Ogre");
    assert!(live.prefabs().names().eq(["Ogre"]));
}

#[test]
fn the_override_of_a_child_that_was_renamed_or_moved_by_hand_gets_a_message() {
    let captain = |child: &str| {
        format!(
            r#"Archetype(name: "Captain", extends: ["Guard"], children: {{ "torch": ({child}) }})"#
        )
    };
    let found = |children: &str, child: &str| {
        library(&[
            &format!(r#"Archetype(name: "Guard", children: {{ {children} }})"#),
            &captain(child),
        ])
        .diagnostics()
    };
    let (lamp, bright) =
        (r#"(components: { "Lamp": (on: true) })"#, r#"components: { "Lamp": (watts: 9.0) }"#);
    says(&found(&format!(r#""torch": {lamp}"#), bright), &[]);
    says(
        &found(&format!(r#""lamp": {lamp}"#), bright),
        &["warning 2: an override of `lamp`, which may have been renamed"],
    );
    says(
        &found(&format!(r#""hand": (children: {{ "torch": {lamp} }})"#), bright),
        &["warning 2: an override of `hand/torch`, which may have been moved"],
    );
    says(&found(&format!(r#""lamp": {lamp}"#), &format!("extends: [], {bright}")), &[]);
    says(&found(r#""bag": (components: { "Loot": () })"#, bright), &[]);
}

#[test]
fn the_guard_says_when_a_name_has_gone() {
    let assets = tempfile::tempdir().unwrap();
    let guard = |lines: &[&str]| {
        write(assets.path(), &[("archetypes/all.ron", &list(lines))]);
        SchemaGuard::new(schema(), &assets)
    };
    let (bread, zap) =
        (r#"Record(kind: "Recipe", name: "Bread")"#, r#"Record(kind: "Spell", name: "Zap")"#);
    guard(&[OLD, bread, zap]).update().unwrap();
    // No saved field can name a spell.
    guard(&[NEW, bread, r#"Archetype(name: "Added")"#]).check().unwrap();
    says(&guard(&[bread]).check().unwrap_err(), &["error 2: the archetype `Orc` is gone"]);
    says(
        &guard(&[&OLD.replace("hat", "cap")]).update().unwrap_err(),
        &["error 3: the child `hat` of `Orc` is gone", "error 6: the Recipe `Bread` is gone"],
    );
    assert_eq!(guard(&[OLD]).accept_breaking(true).update().unwrap().notes.len(), 1);
    guard(&[OLD]).check().unwrap();
}
