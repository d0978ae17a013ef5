//! Components that the binary was never compiled with.

use crate::*;
use serde_json::json;

const SCHEMA: &str = r#"Schema(format: 1, list: "other/Components",
    components: [
        (name: "Mana", version: 2, aliases: ["Magic"], migrations: [(from: 1, steps: [Scale("pool", 10.0)])], fields: [
            (name: "pool", ty: "u32", default: Some(50), max: Some(999)),
            (name: "school", ty: "School", default: Some(Fire)),
            (name: "focus", ty: "Option<Entity>", default: Some(None)),
        ]),
        (name: "Transform", fields: [(name: "x", ty: "f32", default: Some(0.0))]),
    ],
    values: [(name: "School", variants: [(name: "Fire"), (name: "Ice")])],
)"#;

#[test]
fn every_command_works_from_the_schema() {
    let wizard = r#"(components: { "Magic@1": (pool: 7, focus: Some(Child("orb"))) }, children: { "orb": () })"#;
    let project = Project::new(&[
        ("assets/schema.ron", SCHEMA),
        ("assets/Wizard.ron", wizard),
        ("assets/Dot.ron", r#"(components: { "Transform": (x: 2.0) })"#),
    ]);
    let spawned = project
        .run("spawn Wizard --format json --count 2 --set Mana.school=Ice")
        .expect(0, &["only in the schema", "Mana"]);
    project.write("scene.json", &spawned.out);
    assert_eq!(
        spawned.entities()[2]["components"],
        json!({"Mana@2": {"pool": 70, "school": "Ice", "focus": 3}})
    );
    let namesake = project.run("spawn Dot --format json").expect(0, &["only in the schema"]);
    assert_eq!(
        namesake.entities()[0]["components"],
        json!({"Transform": {"x": 2.0}}),
        "the linked `Transform` is another type"
    );

    project.run("spawn Wizard --set Mana.pool=1000").expect(1, &["999 or less"]);
    assert!(
        project.run("describe Magic").out.contains("Ice")
            && project.run("show Wizard").out.contains("70")
    );
    project.run("convert scene.json scene.bin --strict").expect(0, &[]);
    project.run("check scene.bin --strict").expect(0, &["all fine"]);
    project.run("upgrade").expect(0, &[]);
    assert_eq!(
        project.read("assets/Wizard.ron").unwrap(),
        wizard.replace("Magic@1", "Mana@2").replace('7', "70")
    );
    project.run("schema").expect(1, &["`other/Components`"]);
}

const STRICT_SCHEMA: &str = r#"Schema(format: 2, list: "other/Components", components: [
    (name: "Place", fields: [(name: "x", ty: "f32", default: Some(0.0))]),
    (name: "Life", requires: ["Place"], rules: [(Field("current"), "<=", Field("max"))], fields: [
        (name: "current", ty: "u32", default: Some(5)),
        (name: "max", ty: "u32", default: Some(10)),
    ]),
    (name: "Name", no_default: true, fields: [(name: "text", ty: "String"), (name: "size", ty: "u8", default: Some(12))]),
])"#;

#[test]
fn rules_and_requirements_hold_with_only_the_schema() {
    let orc = r#"Archetype(components: { "Life": (current: 8) })"#;
    let project = Project::new(&[("assets/schema.ron", STRICT_SCHEMA), ("assets/Orc.ron", orc)]);
    let (shown, described) = (project.run("show Orc").out, project.run("describe Life").out);
    assert!(shown.contains("required by Life"), "{shown}");
    assert!(described.contains("Place") && described.contains("current <= max"), "{described}");

    project.run("spawn Orc --set Life.max=7").expect(1, &["`current <= max` must hold"]);
    project.run("spawn Orc --set Name.size=7").expect(1, &["Name needs `text`"]);
    let spawned = project
        .run("spawn Orc --format json --set Life.max=7 --set Life.current=7 --set Name.text=Ugo");
    assert_eq!(
        spawned.entities()[0]["components"],
        json!({"Place": {"x": 0.0}, "Life": {"current": 7, "max": 7}, "Name": {"text": "Ugo", "size": 12}})
    );

    project.run("set Orc Life.max=7").expect(1, &["`current <= max` must hold"]);
    assert_eq!(project.read("assets/Orc.ron").unwrap(), orc);
    project.run("set Orc Life.max=7 Life.current=6 Name.text=Ugo").expect(0, &[]);
    project.write("assets/Runt.ron", r#"(extends: ["Orc"], components: { "Life": (max: 2) })"#);
    project.run("check").expect(1, &["Runt.ron:1:", "`current` is 6 and `max` is 2"]);
}

#[test]
fn a_schema_that_was_cut_short_is_to_be_restored_and_not_mended() {
    let project = designer();
    project.write("assets/schema.ron", &FOREIGN_SCHEMA[..FOREIGN_SCHEMA.find("tooltip").unwrap()]);
    let err =
        project.run("check").expect(1, &["schema.ron", "restore it from version control"]).err;
    assert_eq!(err.matches("error:").count(), 1, "{err}");
}

#[test]
fn check_says_so_if_components_are_unknown_for_want_of_a_schema() {
    let project = Project::new(&[("assets/archetypes/Base.ron", BASE)]);
    project.run("check").expect(1, &["assets has no schema.ron"]);
    project.write("assets/schema.ron", FOREIGN_SCHEMA.replace("Look", "Sight"));
    assert!(!project.run("check").expect(1, &["`Look`"]).err.contains("no schema.ron"));
}
