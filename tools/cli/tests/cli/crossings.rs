//! Ranges, flags, required fields, resources and mods, through the commands that have only `schema.ron`.

use crate::*;
use serde_json::json;

const SCHEMA: &str = r#"Schema(format: 2, list: "other/Crossed",
    components: [
        (name: "Trap", no_default: true, version: 2, migrations: [(from: 1, steps: [Scale("reach", 10.0), Scale("uses", 2.0)])], fields: [
            (name: "bait", ty: "String", archetype: true),
            (name: "reach", ty: "Range_f32", default: Some((start: 0.0, end: 1.0))),
            (name: "layers", ty: "Set<Layers>", default: Some([])),
            (name: "uses", ty: "u8", default: Some(1), min: Some(1)),
        ]),
    ],
    resources: [(name: "Weather", fields: [(name: "wind", ty: "Range_f32", default: Some((start: 0.0, end: 1.0)))])],
    values: [
        (name: "Layers", variants: [(name: "GROUND"), (name: "AIR")]),
        (name: "Range_f32", fields: [(name: "start", ty: "f32"), (name: "end", ty: "f32")]),
    ],
)"#;

const PIT: &str =
    r#"(components: { "Trap@2": (bait: "Coin", reach: 1.0..2.0, layers: [AIR], uses: 3) })"#;
const YARD: &str = r#"Scene(version: 2, resources: { "Weather": (wind: 1.0..4.0) }, entities: [
    (id: 1, archetype: "Pit", components: { "Trap@2": (reach: ..5.0, uses: Add(1)) }),
])"#;
const PATCH: &str = r#"Patch(target: "Pit", components: { "Trap@2": (reach: (end: Multiply(2)), layers: Append([GROUND])) })"#;

fn game() -> Project {
    Project::new(&[
        ("assets/schema.ron", SCHEMA),
        ("assets/archetypes/Coin.ron", "()"),
        ("assets/archetypes/Pit.ron", PIT),
        ("assets/scenes/yard.ron", YARD),
        ("tweaks/patch.ron", PATCH),
    ])
}

#[track_caller]
fn trap(project: &Project, arguments: &str) -> Value {
    project.run(&format!("spawn {arguments} --format json")).entities()[0]["components"]["Trap@2"]
        .clone()
}

#[test]
fn a_mod_patches_one_end_of_a_range_and_adds_a_flag() {
    let project = game();
    project.run("check --mod tweaks").expect(0, &[]);
    let expected = json!({ "bait": "Coin", "reach": { "start": 1.0, "end": 4.0 }, "layers": ["AIR", "GROUND"], "uses": 3 });
    assert_eq!(trap(&project, "Pit --mod tweaks"), expected);
    let found = project.run("find Trap.reach.end>3 Trap.layers=GROUND --mod tweaks").out;
    assert!(found.starts_with("Pit "), "{found}");
}

#[test]
fn a_level_is_converted_and_merged_with_its_ranges_and_relative_values() {
    let project = game();
    for step in ["assets/scenes/yard.ron a.json", "a.json a.toml", "a.toml a.ron"] {
        project.run(&format!("convert {step}")).expect(0, &[]);
    }
    let back = project.read("a.ron").unwrap();
    let kept = ["wind: (start: 1.0, end: 4.0)", "reach: (end: 5.0)", "uses: Add(1)"];
    assert!(kept.iter().all(|text| back.contains(text)), "{back}");

    let ours = YARD.replace("1.0..4.0", "1.0..6.0");
    project.write("ours", &ours);
    project.write("theirs", YARD.replace("Add(1)", "Add(2)"));
    project.run("merge assets/scenes/yard.ron ours theirs").expect(0, &[]);
    assert_eq!(project.read("ours").unwrap(), ours.replace("Add(1)", "Add(2)"));
}

#[test]
fn an_upgrade_migrates_a_range_and_the_fields_beside_it() {
    let project = game();
    project.write("assets/archetypes/Pit.ron", PIT.replace("@2", "@1"));
    project.write("assets/scenes/yard.ron", YARD.replace("@2", "@1"));
    project.run("upgrade").expect(0, &[]);
    let pit = PIT.replace("1.0..2.0", "(start: 10.0, end: 20.0)").replace("uses: 3", "uses: 6");
    assert_eq!(project.read("assets/archetypes/Pit.ron").unwrap(), pit);
    let yard = YARD.replace("..5.0", "(end: 50.0)").replace("Add(1)", "Add(2)");
    assert_eq!(project.read("assets/scenes/yard.ron").unwrap(), yard);
}

#[test]
fn a_sheet_adds_a_component_that_has_a_required_field() {
    let project = game();
    project.write("sheet.csv", "archetype,Trap.uses,Trap.reach.end,Trap.layers\nCoin,2,3,[AIR]\n");
    project.run("import sheet.csv").expect(1, &["Trap needs `bait`"]);
    project.write(
        "sheet.csv",
        "archetype,Trap.uses,Trap.reach.end,Trap.layers,Trap.bait\nCoin,2,3,[AIR],Pit\n",
    );
    project.run("import sheet.csv").expect(0, &[]);
    let expected = json!({ "bait": "Pit", "reach": { "start": 0.0, "end": 3.0 }, "layers": ["AIR"], "uses": 2 });
    assert_eq!(trap(&project, "Coin"), expected);
}
