//! Saving and loading: what is written, what is reported, and what is refused.

use crate::{fixture::*, support::*};
use muster::{Format, Hecs, SceneLoader, SceneSaver, hecs::World};

#[test]
fn json_has_the_documented_form_and_leaves_out_unserialized_fields() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let (child, parent) =
        (world.spawn((Body { speed: 3.0, ..Body::default() },)), world.spawn((Marker,)));
    factory.set_parent(&mut world, child, Some(parent)).unwrap();
    let expected = serde_json::json!({"version": 1, "entities": [
        {"id": 0, "parent": null, "components": {"Marker": {}}},
        {"id": 1, "parent": 0, "components": {"Body": {"position": [0.0, 0.0, 0.0], "mass": 1.0, "material": "", "layer": 0,
            "shape": {"Sphere": {"radius": 0.5, "hollow": false}}, "type": "Dynamic"}}},
    ]});
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&save(&factory, &world, Format::Json)).unwrap(),
        expected
    );
    for format in FORMATS {
        assert!(load(&factory, save(&factory, &World::new(), format), format).0.is_empty());
    }
}

#[test]
fn a_reference_that_leaves_the_saved_set_is_reported_and_points_at_nobody() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let (outside, dead, root, child) =
        (world.spawn(()), world.spawn(()), world.spawn((7_u8,)), world.spawn((8_u8,)));
    world
        .insert_one(
            root,
            Links { target: Some(outside), squad: vec![dead, child], ..Links::default() },
        )
        .unwrap();
    factory
        .set_parent(&mut world, child, Some(root))
        .and(factory.set_parent(&mut world, root, Some(outside)))
        .unwrap();
    world.despawn(dead).unwrap();
    for format in FORMATS {
        let saved = SceneSaver::new(&factory).only([child, root]).save(&world, format).unwrap();
        says(
            &saved.warnings,
            &[
                "warning 0: is not being saved",
                "warning 0: is dead",
                "warning 0: 2 of the entities have it",
            ],
        );
        let (world, loaded) = load(&factory, saved.bytes, format);
        let expected = Links {
            target: None,
            squad: vec![muster::hecs::Entity::DANGLING, loaded.entities[1]],
            ..Links::default()
        };
        assert_eq!(
            (&*world.get::<&Links>(loaded.entities[0]).unwrap(), world.len()),
            (&expected, 2)
        );
    }
    assert!(SceneSaver::new(&factory).only([dead]).save(&world, Format::Ron).is_err());
}

#[test]
fn ids_are_local_and_one_that_is_missing_never_means_a_stranger() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let strangers: Vec<_> = (0..3).map(|_| world.spawn(())).collect();
    let scene = "(version: 1, entities: [(parent: 18000000000000000000,\ncomponents: {\"Links\": (target: Some(0), threat: {1: 1.0, 18000000000000000000: 2.0})}), (id: 18000000000000000000)])";
    let loaded =
        SceneLoader::new(&factory).load(&mut world, scene.as_bytes(), Format::Ron).unwrap();
    says(
        &loaded.warnings,
        &["warning 2: entity 0, which is not in this scene", "warning 2: entity 1, which is not"],
    );
    let links = (*world.get::<&Links>(loaded.entities[0]).unwrap()).clone();
    assert!(
        links.target.is_none()
            && links.threat[&loaded.entities[1]] == 2.0
            && !strangers.iter().any(|one| links.threat.contains_key(one))
    );
    assert_eq!(factory.parent(&world, loaded.entities[0]), Some(loaded.entities[1]));
    assert!(
        SceneLoader::new(&factory)
            .strict()
            .load(&mut world, scene.as_bytes(), Format::Ron)
            .is_err()
    );
}

#[test]
fn a_value_out_of_range_loads_with_a_warning_in_every_format() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    world.spawn((Body { mass: -4.0, ..Body::default() },));
    world.spawn((Bag { items: vec![item("a", 500)], ..Bag::default() },));
    for format in FORMATS {
        let (world, loaded) = load(&factory, save(&factory, &world, format), format);
        assert!(
            loaded.warnings.len() == 2
                && loaded.warnings.iter().all(|found| found.message().contains("out of range")),
            "{:?}",
            loaded.warnings
        );
        assert_eq!(world.get::<&Body>(loaded.entities[0]).unwrap().mass, -4.0);
    }
}

#[test]
fn a_bad_scene_says_where_and_spawns_nothing() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let good = r#"{"id": 0, "parent": null, "components": {"Flat": {"x": 1.5}}}"#;
    let second = |entity: &str| format!("{{\"version\": 1, \"entities\": [{good},\n{entity}]}}");
    let cases = [
        (second(good), "error 2: the id 0 is given twice"),
        (second(r#"{"id": 1, "parent": 7}"#), "error 2: is 7, which is not in this scene"),
        (second(r#"{"id": 1, "parent": 2}, {"id": 2, "parent": 1}"#), "error 2: 1 -> 2 -> 1"),
        (second(r#"{"id": 1, "parent": 1}"#), "error 2: 1 -> 1"),
        (second(r#"{"id": -3}"#), "error 2: does not fit"),
        (second(r#"{"id": 1, "componets": {}}"#), "error 2: `components`"),
        (second(&good.replace("0,", "1,").replace("1.5", "1e39")), "error 2: too large"),
        (second(&good.replace("0,", "1,").replace("1.5", "1,5")), "error 2: 1.5"),
        (
            second(&good.replace("0,", "1,").replace("1.5", "1.5, \"x\": 2.5")),
            "error 2: given twice",
        ),
        (
            second(&good.replace("0,", "1,").replace("}}}", "}, \"Flat\": {}}}")),
            "error 2: given twice",
        ),
        (second(r#"{"archetype": "Goblin"}"#), "error 2: without any"),
        (
            second("{\"what\": 1}").replace("\"version\": 1", "\"version\": 3"),
            "error 1: format version 3",
        ),
        (r#"{"version": 1}"#.into(), "error 1: no `entities`"),
        (String::new(), "error 1: empty"),
    ];
    for (scene, expected) in cases {
        says(
            &SceneLoader::new(&factory)
                .load(&mut world, scene.as_bytes(), Format::Json)
                .unwrap_err(),
            &[expected],
        );
        assert!(world.is_empty());
    }
    let toml = "version = 1\n[[entities]]\n[entities.components.Flat]\nx = \"far\"\n";
    says(
        &SceneLoader::new(&factory).load(&mut world, toml.as_bytes(), Format::Toml).unwrap_err(),
        &["error 4: needs a number"],
    );
}

#[test]
fn every_cut_and_every_flipped_bit_of_a_binary_scene_is_detected() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    world.spawn((Flat::default(), Body::default()));
    let bytes = save(&factory, &world, Format::Binary);
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&bytes[..at], &flipped] {
            assert!(
                SceneLoader::new(&factory).load(&mut world, damaged, Format::Binary).is_err(),
                "at byte {at}"
            );
        }
    }
    assert_eq!(world.len(), 1);
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_no_other() {
    let (factory, mut world, folder) =
        (Components::factory::<Hecs>(), World::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("save.ron");
    let old = SceneSaver::new(&factory).save_file(&world, &path).unwrap().bytes;
    let tree = (0..100).fold(Tree::default(), |tree, _| Tree { label: 'a', branches: vec![tree] });
    world.spawn((Everything { tree, ..Default::default() },));
    says(
        &SceneSaver::new(&factory).save_file(&world, &path).unwrap_err(),
        &["error 0: nested more than 120 deep"],
    );
    says(
        &SceneSaver::new(&factory).save_file(&World::new(), path.join("inside.ron")).unwrap_err(),
        &["error 0: cannot write"],
    );
    assert_eq!(
        (std::fs::read(&path).unwrap(), std::fs::read_dir(&folder).unwrap().count()),
        (old, 1)
    );
}

#[test]
fn a_deep_hierarchy_needs_no_deep_stack() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let root = world.spawn(());
    (0..30_000).fold(root, |parent, _| {
        let child = world.spawn(());
        factory.set_parent(&mut world, child, Some(parent)).map(|()| child).unwrap()
    });
    let (mut world, loaded) =
        load(&factory, save(&factory, &world, Format::Binary), Format::Binary);
    factory
        .set_enabled(&mut world, loaded.entities[0], false)
        .and(factory.despawn(&mut world, loaded.entities[0]))
        .unwrap();
    assert_eq!((loaded.entities.len(), world.len()), (30_001, 0));
}

#[test]
fn a_component_that_the_game_inserts_replaces_a_disabled_one() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let entity = world.spawn(());
    for x in [1.0, 2.0] {
        world.insert_one(entity, Flat { x, ..Flat::default() }).unwrap();
        factory.set_component_enabled(&mut world, entity, "Flat", false).unwrap();
    }
    assert!(text(save(&factory, &world, Format::Ron)).contains("x: 2.0"));
    world.insert_one(entity, Flat::default()).unwrap();
    factory.remove(&mut world, entity, "Flat").unwrap();
    assert_eq!(factory.has(&world, entity, "Flat"), Ok(false));
}

#[cfg(feature = "bevy")]
#[test]
fn a_cycle_that_the_game_closed_itself_fails_the_save() {
    use bevy_ecs::prelude::*;
    let (factory, mut world) = (crate::conformance::Parts::factory::<muster::Bevy>(), World::new());
    let first = world.spawn_empty().id();
    let (second, leaf) = (world.spawn(ChildOf(first)).id(), world.spawn(ChildOf(first)).id());
    world.entity_mut(first).insert(ChildOf(second));
    let saver = || SceneSaver::new(&factory);
    for saver in [saver(), saver().only([leaf]), saver().only([first, second])] {
        says(&saver.save(&world, Format::Ron).unwrap_err(), &["error 0: their own ancestors"]);
    }
}

#[test]
fn a_type_that_is_ignored_on_purpose_stops_no_save_and_no_clone() {
    let (factory, mut world) = (Components::factory::<Hecs>().ignoring::<u8>(), World::new());
    let entity = world.spawn((Marker, 7_u8));
    save(&factory, &world, Format::Binary);
    let copy = factory.clone_entity(&mut world, entity).unwrap();
    assert!(!world.satisfies::<&u8>(copy));
}

#[test]
fn a_missing_file_can_be_told_from_a_damaged_one() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let loader = SceneLoader::new(&factory);
    let missing = loader.load_file(&mut world, "no/such/save.bin").unwrap_err();
    let damaged = loader.load(&mut world, b"x", Format::Binary).unwrap_err();
    assert_eq!(
        [missing.io_error(), damaged.io_error()],
        [Some(std::io::ErrorKind::NotFound), None]
    );
    assert!(damaged.to_string().ends_with('\n'));
}
