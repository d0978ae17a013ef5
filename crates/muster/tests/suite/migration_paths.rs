//! A step reaches the same values however a format spells them, and `set` respects inheritance.

use crate::{fixture::*, guard::changed, support::*};
use muster::{
    Format, Hecs, Library, Migration, MigrationStep, Scene, SceneSaver, Schema, Upgrade,
    hecs::World,
};
use std::fs;

fn at_version_2(component: &str, steps: Vec<MigrationStep>) -> Schema {
    changed(component, |ty| (ty.version, ty.migrations) = (2, vec![Migration::new(1, steps)]))
}

#[test]
fn maps_tuples_of_one_and_variants_are_migrated_alike_in_every_format() {
    let steps = vec![
        MigrationStep::scale("grid.*.1", 10),
        MigrationStep::scale("boxed.0", 10),
        MigrationStep::scale("queue.*.0", 10),
        MigrationStep::scale("by_kind", 10),
        MigrationStep::map_variant("by_kind.key", "Static", "None"),
    ];
    let (schema, factory, folder) = (
        at_version_2("Everything", steps),
        Components::factory::<Hecs>(),
        tempfile::tempdir().unwrap(),
    );
    let mut world = World::new();
    world.spawn((Everything {
        grid: [((1, 2), Shape::Capsule(3.0, 4.0))].into(),
        boxed: Box::new(Metres(5.0)),
        queue: [Some(Metres(6.0)), None].into(),
        by_kind: [(Kind::Static, 7.0)].into(),
        ..Default::default()
    },));
    for format in FORMATS {
        let path = folder.path().join("old").with_extension(format.extension());
        SceneSaver::new(&factory).save_file(&world, &path).unwrap();
        let migrated =
            text(Scene::read(&path, &schema, true).unwrap().0.to_bytes(Format::Ron).unwrap());
        for expected in [
            "{(1, 2): Capsule(3.0, 40.0)}",
            "boxed: (50.0)",
            "[Some((60.0)), None]",
            "{r#None: 70.0}",
        ] {
            assert!(migrated.contains(expected), "{format:?}: {expected} is not in {migrated}");
        }
    }
}

#[test]
fn scaling_a_map_leaves_its_keys_alone() {
    let (schema, folder) = (
        at_version_2("Bag", vec![MigrationStep::scale("slots.*.count", 2)]),
        tempfile::tempdir().unwrap(),
    );
    let path = folder.path().join("old.json");
    fs::write(&path, r#"{"version": 1, "entities": [{"components": {"Bag": {"slots": [[3, {"id": "a", "count": 4}]]}}}]}"#).unwrap();
    let migrated =
        text(Scene::read(&path, &schema, true).unwrap().0.to_bytes(Format::Ron).unwrap());
    assert!(migrated.contains(r#"{3: (id: "a", count: 8)}"#), "{migrated}");
}

#[test]
fn set_never_overrides_what_is_inherited_before_or_after_an_upgrade() {
    let (schema, assets) = (
        at_version_2("Body", vec![MigrationStep::set("layer", "7")]),
        tempfile::tempdir().unwrap(),
    );
    let level = r#"Scene(version: 1, entities: [(archetype: "Base", components: { "Body": (mass: 2.0) }),
        (archetype: "Bare", components: { "Body": (mass: 3.0) })])"#;
    let files = [
        ("Base", r#"(components: { "Body@2": (layer: 5) })"#),
        ("Bare", "()"),
        ("Heir", r#"(extends: ["Base"], components: { "Body@1": (mass: 2.0) })"#),
        ("First", r#"(extends: ["Bare"], components: { "Body@1": (mass: 2.0) })"#),
        ("level", level),
    ];
    files.iter().for_each(|(name, text)| {
        fs::write(assets.path().join(format!("{name}.ron")), text).unwrap()
    });
    let layers = || {
        let library = Library::load(&assets, &schema).unwrap();
        ["Heir", "First"].map(|name| {
            library.get(name).unwrap().entities()[0].components[0]
                .1
                .field("layer")
                .unwrap()
                .to_string()
        })
    };
    assert_eq!(layers(), ["5", "7"]);
    assert!(
        Scene::read(assets.path().join("level.ron"), &schema, false).is_err(),
        "a conversion does not know the archetypes"
    );

    Upgrade::plan(assets.path(), &[], &schema, false).unwrap().apply().unwrap();
    assert_eq!(layers(), ["5", "7"]);
    let upgraded = fs::read_to_string(assets.path().join("level.ron")).unwrap();
    assert!(
        upgraded.contains(r#""Body@2": (mass: 2.0)"#) && upgraded.contains("(layer: 7, mass: 3.0)"),
        "{upgraded}"
    );
}
