//! Saving a level changes only what differs in its text.

use crate::{
    fixture::*,
    level_ids::{GUARD, level, library, open},
    support::*,
};
use muster::{
    Edit, Format, Hecs, History, SceneSaver, Value,
    glam::Vec3,
    hecs::{Entity, World},
};

const RON: &str = r#"// The yard.
Scene(version: 1, entities: [
    // -- Guards --

    // The captain.
    (id: 0, archetype: "Guard", remove_children: ["hat", "cape"], components: { "Body": (mass:   5, /* low */ position: (y: 2)) }), // by the gate
    (id: 7, parent: 0, child: "torch"),
    (archetype: "Guard", components: { "RigidBody": (weight: 3), "FromAMod": (a: 1) }),

    (
        id: 3,
        components: {
            "Links": (target: Some(99), threat: { 7: 1, 0: 2 }),
            "Flat": (
                x: 1e1,    // ten
                cache: 4,
            ),
        },
    ),
    (id: 4, parent: 0, child: "lamp", components: { "Body": (mass: 9) }),
])
"#;

const JSON: &str = r#"{ "entities": [
    { "id": 0, "archetype": "Guard", "components": { "Body": { "mass": 5 } } },
    { "id": 3, "components": { "Flat": { "x": 1e1 } } }
  ], "version": 1 }"#;

const TOML: &str = r#"# The yard.
version = 1

# The captain.
[[entities]]
id = 0
archetype = 'Guard'
[entities.components.Body]
mass   = 5 # heavy

[[entities]]
id = 3
components.Flat = { x = 1e1 }
"#;

/// The text after an edit, with the save's warnings.
fn after(scene: &str, format: Format, edit: impl FnOnce(&mut World, &[Entity])) -> (String, usize) {
    let (mut world, entities) = open(&library(GUARD), scene, format);
    edit(&mut world, &entities);
    let saved =
        SceneSaver::new(&Components::factory::<Hecs>()).as_level().save(&world, format).unwrap();
    (text(saved.bytes), saved.warnings.len())
}

#[test]
fn opening_and_saving_changes_no_byte() {
    for (scene, format) in [(RON, Format::Ron), (JSON, Format::Json), (TOML, Format::Toml)] {
        let windows = format!("\u{feff}{}", scene.replace('\n', "\r\n"));
        let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [scene.as_bytes(), windows.as_bytes(), &utf16] {
            assert_eq!(level(&open(&library(GUARD), bytes, format).0, format), bytes);
        }
    }
}

#[test]
fn an_edit_changes_its_value_and_nothing_else() {
    let set_mass = |world: &mut World, entities: &[Entity]| {
        world.get::<&mut Body>(entities[0]).unwrap().mass = 6.5
    };
    for (scene, format, old, new) in [
        (RON, Format::Ron, "mass:   5,", "mass:   6.5,"),
        (&RON.replace('\n', "\r\n"), Format::Ron, "mass:   5,", "mass:   6.5,"),
        (JSON, Format::Json, "\"mass\": 5", "\"mass\": 6.5"),
        (TOML, Format::Toml, "= 5 #", "= 6.5 #"),
    ] {
        assert_eq!(after(scene, format, set_mass), (scene.replace(old, new), 0));
    }
}

#[test]
fn what_is_added_is_laid_out_like_its_neighbours() {
    let set_layer = |world: &mut World, entities: &[Entity]| {
        world.get::<&mut Body>(entities[0]).unwrap().layer = 3
    };
    assert_eq!(after(RON, Format::Ron, set_layer).0, RON.replace("(y: 2))", "(y: 2), layer: 3)"));
    assert_eq!(after(JSON, Format::Json, set_layer).0, JSON.replace("5 }", "5, \"layer\": 3 }"));
    assert_eq!(after(TOML, Format::Toml, set_layer).0, TOML.replace("heavy", "heavy\nlayer = 3"));
    let set_flag = |world: &mut World, entities: &[Entity]| {
        world.get::<&mut Flat>(entities[3]).unwrap().flag = true
    };
    assert_eq!(
        after(RON, Format::Ron, set_flag).0,
        RON.replace("cache: 4,", "cache: 4,\n                flag: true,")
    );
    let mark =
        |world: &mut World, entities: &[Entity]| world.insert_one(entities[1], Marker).unwrap();
    assert_eq!(
        after(RON, Format::Ron, mark).0,
        RON.replace("\"torch\")", "\"torch\", components: { \"Marker\": () })")
    );
}

#[test]
fn an_entity_gets_an_id_once_something_refers_to_it() {
    let aim = |world: &mut World, entities: &[Entity]| {
        world.get::<&mut Links>(entities[3]).unwrap().target = Some(entities[2])
    };
    assert_eq!(
        after(RON, Format::Ron, aim).0,
        RON.replace("(archetype", "(id: 2, archetype").replace("99", "2")
    );
}

#[test]
fn a_deleted_entity_takes_its_own_lines_and_no_others() {
    let despawn = |at: usize| {
        move |world: &mut World, entities: &[Entity]| {
            Components::factory::<Hecs>().despawn(world, entities[at]).unwrap()
        }
    };
    let without = |scene: &str, lines: std::ops::Range<usize>| {
        String::from_iter(
            scene
                .split_inclusive('\n')
                .enumerate()
                .filter(|line| !lines.contains(&line.0))
                .map(|line| line.1),
        )
    };
    assert_eq!(after(RON, Format::Ron, despawn(2)), (without(RON, 7..8), 0));
    assert_eq!(after(RON, Format::Ron, despawn(3)), (without(RON, 9..19), 1));
    assert_eq!(after(JSON, Format::Json, despawn(0)), (without(JSON, 1..2), 0));
    assert_eq!(after(TOML, Format::Toml, despawn(0)), (without(TOML, 3..10), 2));
    let (rest, _) = after(RON, Format::Ron, despawn(0));
    assert!(
        rest.contains("[\n    // -- Guards --\n\n    (archetype") && !rest.contains("captain"),
        "{rest}"
    );
}

#[test]
fn a_comment_outlasts_the_value_that_it_was_in() {
    let remove =
        |world: &mut World, entities: &[Entity]| _ = world.remove_one::<Flat>(entities[3]).unwrap();
    let (saved, warnings) = after(RON, Format::Ron, remove);
    assert!(
        warnings == 0 && saved.contains("// ten\n    (\n        id: 3") && !saved.contains("Flat"),
        "{saved}"
    );
}

fn any_edit(dice: &mut Dice, world: &World) -> Edit<Entity> {
    let mut all = Vec::from_iter(world.iter().map(|one| one.entity()));
    all.sort_unstable_by_key(|entity| entity.id());
    let (entity, other, number) = (dice.one_of(&all), dice.one_of(&all), dice.below(9));
    let component = dice.one_of(&["Body", "Bag", "Links", "Flat", "Marker"]).to_owned();
    match dice.below(14) {
        0 => Edit::Spawn {
            archetype: library(GUARD).get("Guard").ok().filter(|_| number > 3),
            parent: (number % 2 == 0).then_some(other),
        },
        1 if all.len() > 4 => Edit::Despawn { entity },
        2 => Edit::Duplicate { entity },
        3 => Edit::Reparent {
            entity,
            parent: (number > 1).then_some(other),
            index: Some(number % 3),
        },
        4 | 5 => Edit::AddComponent { entity, component },
        6 => Edit::RemoveComponent { entity, component },
        7 => Edit::SetEnabled {
            entity,
            component: (number > 4).then_some(component),
            enabled: number % 2 == 0,
        },
        8 => Edit::SetName { entity, name: (number > 2).then(|| format!("n{number}")) },
        9 => Edit::set(entity, "Links", "target", Value::of(&Some(other))),
        10 => Edit::set(entity, "Bag", "items[0].count", number as u32 + 1),
        11 => {
            Edit::set(entity, "Bag", "tags", Value::of(&vec!["a".to_owned(), format!("t{number}")]))
        }
        12 => Edit::set(entity, "Body", "position", Value::of(&Vec3::splat(number as f32))),
        _ => Edit::set(entity, "Body", "mass", number as f32),
    }
}

/// Every entity of a level by its id, with its children in order.
fn meaning(bytes: &[u8], format: Format) -> Vec<String> {
    let mut json: serde_json::Value = serde_json::from_slice(&level(
        &open(
            &library(GUARD),
            level(&open(&library(GUARD), bytes, format).0, Format::Binary),
            Format::Binary,
        )
        .0,
        Format::Json,
    ))
    .unwrap();
    let entities = json["entities"].as_array_mut().unwrap();
    entities.sort_by_key(|entity| {
        (entity["parent"].to_string(), entity["parent"].is_null().then(|| entity["id"].to_string()))
    });
    entities.iter().map(ToString::to_string).collect()
}

#[test]
fn any_edits_saved_into_the_text_mean_what_a_fresh_save_does() {
    let (factory, rounds) = (
        Components::factory::<Hecs>(),
        std::env::var("MUSTER_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap()),
    );
    let numbered = RON.replace("(archetype", "(id: 1, archetype");
    for seed in 0..90 * rounds {
        let (scene, format) =
            [(&*numbered, Format::Ron), (JSON, Format::Json), (TOML, Format::Toml)]
                [seed as usize % 3];
        let (mut dice, mut bytes) = (Dice(seed), scene.as_bytes().to_vec());
        for _ in 0..3 {
            let ((mut world, entities), mut history) =
                (open(&library(GUARD), &bytes, format), History::new(&factory));
            for _ in 0..6 {
                if !world.is_empty() {
                    let edit = any_edit(&mut dice, &world);
                    let _ = history.apply(&mut world, edit);
                }
            }
            // With none of its entities left, the text takes `keeping_comments`.
            if !entities.iter().any(|&one| world.contains(history.current(one))) {
                break;
            }
            let saved = SceneSaver::new(&factory).as_level().save(&world, format).unwrap();
            let (old, new) = (text(bytes), text(saved.bytes.clone()));
            assert_eq!(
                meaning(&saved.bytes, format),
                meaning(&level(&world, Format::Binary), Format::Binary),
                "seed {seed}:\n{new}"
            );
            for comment in ["The yard.", "Guards", "captain", "/* low", "// ten", "heavy"]
                .into_iter()
                .filter(|one| old.contains(one))
            {
                assert!(
                    new.contains(comment) || saved.warnings.to_string().contains(comment),
                    "seed {seed}: {comment} in\n{new}"
                );
            }
            assert!(
                format != Format::Json || serde_json::from_str::<serde_json::Value>(&new).is_ok(),
                "seed {seed}:\n{new}"
            );
            assert_eq!(
                text(level(&open(&library(GUARD), &new, format).0, format)),
                new,
                "seed {seed}"
            );
            while history.undo(&mut world).unwrap() {}
            assert_eq!(text(level(&world, format)), old, "seed {seed}");
            bytes = saved.bytes;
        }
    }
}

#[test]
fn replacing_a_level_none_of_whose_entities_is_left_warns_of_its_comments() {
    let (factory, folder) = (Components::factory::<Hecs>(), tempfile::tempdir().unwrap());
    let (path, saver) = (folder.path().join("yard.ron"), SceneSaver::new(&factory).as_level());
    std::fs::write(&path, RON).unwrap();
    says(&saver.save_file(&World::new(), &path).unwrap().warnings, &["warning 1: comments"]);
    says(&saver.save_file(&World::new(), &path).unwrap().warnings, &[]);
}
