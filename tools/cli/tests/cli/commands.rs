//! Each command, on the repository's own assets and on small projects.

use crate::*;
use serde_json::json;

fn here(line: &str) -> Run {
    run_in(repository(""), line)
}

#[test]
fn spawn_prints_the_world_with_parents_first() {
    let goblin = here("spawn Goblin").expect(0, &[]);
    assert!(
        goblin.out.starts_with("Scene(")
            && goblin.out.contains("max_health: 40.0")
            && goblin.err.is_empty()
    );

    let all = here("spawn GoblinChief --count 20 --format json --set Transform.position=1,2,3 --set torch/NameComponent.name=Brand").entities();
    assert_eq!(
        (all.len(), &all[39]["parent"], &all[38]["parent"]),
        (40, &all[38]["id"], &Value::Null)
    );
    let chief = &all[38]["components"];
    assert_eq!(
        (&chief["Transform"]["position"], &chief["HealthComponent"]["max_health"]),
        (&json!([1.0, 2.0, 3.0]), &json!(250.0))
    );
    assert_eq!(
        (&chief["AudioSourceComponent"], &all[39]["components"]["NameComponent"]["name"]),
        (&Value::Null, &json!("Brand"))
    );
    assert_eq!(
        chief["Inventory@2"]["items"],
        json!([{"id": "coin", "count": 3}, {"id": "cellar_key", "count": 1}])
    );
    assert_eq!(
        here("spawn Turret --count 2 --format json").entities()[3]["components"]["Target"]["entity"],
        json!(5)
    );
}

#[test]
fn bad_data_is_1_and_bad_usage_is_2_and_neither_prints_a_result() {
    let cases: [(&str, i32, &str); 9] = [
        ("spawn Gobiln", 1, "did you mean `Goblin`?"),
        ("spawn Goblin --set Camera.fov=200", 1, "179"),
        ("spawn Goblin --assets nowhere", 1, "nowhere"),
        ("describe Tranform", 1, "`Transform`"),
        ("check no/such.ron", 1, "no/such.ron"),
        ("spawn Goblin --set fov", 2, "`=`"),
        ("spawn Goblin --count 99999999999", 2, "more than"),
        ("convert assets/scenes/goblin_camp.ron out.yaml", 2, ".ron, .json"),
        ("", 2, "Usage"),
    ];
    for (line, status, words) in cases {
        assert_eq!(here(line).expect(status, &[words]).out, "");
    }
}

#[test]
fn describe_and_show_say_what_a_designer_needs() {
    let registry = muster_components::Components::registry();
    assert_eq!(
        here("describe").out.lines().count(),
        registry.components().len() + registry.resources().len() + registry.records().len()
    );
    let line = |text: &str, start: &str| {
        text.lines()
            .find(|line| line.trim().starts_with(start))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        line(&here("describe Camera").out, "fov"),
        "fov f32 = 60.0 Vertical view angle, in degrees [1.0 to 179.0]"
    );
    assert_eq!(line(&here("describe LightComponent").out, "Spot"), "Spot");
    let shown = here("show GoblinChief").out.replace('\\', "/");
    assert_eq!(line(&shown, "emissive"), "emissive 0.4 assets/archetypes/base/Elite.ron:6");
    assert_eq!(line(&shown, "rotation"), "rotation (0.0, 0.0, 0.0) default");
    assert!(
        shown.contains("child torch")
            && here("show Turret").out.contains("Some(Child(\"barrel/muzzle\"))")
    );
}

#[test]
fn check_reports_every_file_and_spawn_minds_only_its_own() {
    let project = Project::new(&[
        ("assets/archetypes/Good.ron", r#"(components: { "Camera": () })"#),
        ("assets/archetypes/deep/Bad.ron", "(components: {\n  \"Camera\": (fvo: 1.0) })"),
        (
            "assets/scenes/level.json",
            r#"{"version": 1, "entities": [{"components": {"Mod": {}}}]}"#,
        ),
        ("assets/materials/stone.ron", "Material(rough: 1.0)"),
        ("elsewhere/Heir.ron", r#"(extends: ["Good"])"#),
    ]);
    project.run("check").expect(
        1,
        &[
            "Bad.ron:2:14",
            "\"Camera\": (fvo: 1.0) })",
            "did you mean `fov`?",
            "level.json:1:45",
            "2 archetypes and 1 scene: 1 error, 1 warning",
        ],
    );
    let found: Value =
        serde_json::from_str(&project.run("check --format json").expect(1, &[]).out).unwrap();
    assert_eq!(
        (&found[0]["severity"], &found[0]["line"], &found[0]["column"], &found[1]["severity"]),
        (&json!("error"), &json!(2), &json!(14), &json!("warning"))
    );
    assert_eq!(found[1]["code"], "unknown-component");
    project.run("check elsewhere assets/scenes").expect(0, &["1 archetype and 1 scene"]);
    project.run("check --strict assets/scenes").expect(1, &["`Mod`"]);
    project.run("spawn Good").expect(0, &["other archetype files have errors"]);
    here("check").expect(0, &["all fine"]);
}

#[test]
fn convert_goes_round_every_format_and_a_failure_writes_nothing() {
    let project =
        Project::new(&[("bad.json", "{\"version\": 1, \"entities\": [7]}"), ("kept.ron", "old")]);
    project.write("level.ron", fs::read(repository("assets/scenes/goblin_camp.ron")).unwrap());
    project.run("convert level.ron first.ron").expect(0, &["comments are not carried"]);
    project.write("Orc.ron", "Archetype()");
    project.run("convert first.ron Orc.ron").expect(1, &["not a scene"]);
    for step in ["first.ron a.json", "a.json a.toml", "a.toml a.bin", "a.bin last.ron"] {
        assert_eq!(project.run(&format!("convert {step}")).expect(0, &[]).err, "");
    }
    assert!(
        project.read("last.ron") == project.read("first.ron")
            && project.read("a.toml").unwrap().contains("archetype = \"Chest\"")
    );
    project.run("convert bad.json kept.ron").expect(1, &["bad.json:1:29"]);
    assert_eq!(project.read("kept.ron").unwrap(), "old");
}

#[test]
fn schema_writes_compares_and_refuses() {
    let project = Project::new(&[(
        "assets/archetypes/Eye.ron",
        r#"(components: { "Camera": (), "Target": () })"#,
    )]);
    project.run("schema --check").expect(1, &["the schema file is missing"]);
    project.run("schema").expect(0, &[]);
    let today = project.read("assets/schema.ron").unwrap();
    project.run("schema --check").expect(0, &[]);

    // As if the committed file were from before a change.
    project.write(
        "assets/schema.ron",
        today.replace(
            "name: \"fov\", ty: \"f32\", default: Some(60.0)",
            "name: \"fov\", ty: \"f32\", default: Some(50.0)",
        ),
    );
    assert!(
        project
            .run("schema")
            .out
            .contains("`Camera.fov` changed from 50.0 to 60.0, which changes Eye")
    );
    project.write("assets/schema.ron", today.replace("name: \"fov\"", "name: \"angle\""));
    project.run("schema").expect(1, &["add `alias = \"angle\"` to the line of `fov`"]);
    project.run("schema --accept-breaking").expect(0, &[]);
    assert!(project.read("assets/schema.ron").unwrap().contains("`Camera.angle` is gone"));
    project.write("assets/schema.ron", today.replace("muster-components/", "other/"));
    project.run("schema").expect(1, &["`other/Components`"]);

    let target = today.find("        (\n            name: \"Target\"").unwrap();
    let length = today[target..].find("\n        ),\n").unwrap() + 12;
    project.write("assets/schema.ron", [&today[..target], &today[target + length..]].concat());
    assert!(
        project.run("spawn Eye").expect(0, &["only add to it"]).out.contains("\"Target\""),
        "a new component spawns at once"
    );
}

#[test]
fn upgrade_has_a_dry_run_and_writes_nothing_if_any_file_is_bad() {
    let old = "(components: {\n  \"Inventory@1\": (capacity_grams: 2500), // light\n})";
    let project =
        Project::new(&[("assets/archetypes/Bag.ron", old), ("assets/archetypes/Broken.ron", "(")]);
    project.run("upgrade").expect(1, &["Broken.ron"]);
    project.write("assets/archetypes/Broken.ron", "()");
    assert!(project.run("upgrade --dry-run").expect(0, &[]).out.contains("would upgrade 1 file"));
    assert_eq!(project.read("assets/archetypes/Bag.ron").unwrap(), old);
    assert_eq!(
        project.run("spawn Bag --format json").expect(0, &["muster upgrade"]).entities()[0]["components"]
            ["Inventory@2"]["capacity"],
        json!(2.5)
    );
    project.run("upgrade").expect(0, &[]);
    assert_eq!(
        project.read("assets/archetypes/Bag.ron").unwrap(),
        "(components: {\n  \"Inventory@2\": (capacity: 2.5), // light\n})"
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(env!("CARGO_BIN_EXE_muster"))
        .current_dir(repository(""))
        .args(["spawn", "Goblin"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
