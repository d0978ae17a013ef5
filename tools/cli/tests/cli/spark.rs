//! SparkEngine's files.

use crate::*;
use serde_json::json;

fn convert(text: &str) -> (Run, Vec<Value>) {
    let project = Project::new(&[("in.sparkscene", text)]);
    (
        project.run("convert in.sparkscene out.json"),
        project.read("out.json").map(|json| entities(&json)).unwrap_or_default(),
    )
}

fn current(entity: &str) -> String {
    format!("{{\"version\": 1, \"entities\": [\n{entity}]}}")
}

fn with(component: &str, fields: &str) -> String {
    current(&format!(r#"{{"components": [{{"type": "{component}", "fields": {{{fields}}}}}]}}"#))
}

#[test]
fn the_current_layout_is_read_in_its_own_spellings() {
    let (run, all) = convert(&current(
        r#"{"name": "Lamp", "parent": 0, "components": [{"type": "LightComponent", "fields": {"type": "2", "color": "1, 0.5,0", "castShadows": "yes", "intensity": "0.0000001"}},
            {"type": "CollisionMaskComponent", "fields": {"fromMask": "-1", "intoMask": "-2147483648"}}]},
        {"id": 0, "name": "", "parent": -1, "components": [{"type": "AudioSourceComponent", "is3D": "0"}]}, {}"#,
    ));
    assert_eq!(run.expect(0, &[]).err, "");
    let (lamp, light) = (&all[0]["components"], &all[0]["components"]["LightComponent"]);
    assert_eq!(
        json!([all[0]["id"], all[0]["parent"], all[2]["id"], lamp["NameComponent"]["name"]]),
        json!([1, 0, 2, "Lamp"])
    );
    assert_eq!(
        json!([light["type"], light["color"], light["cast_shadows"], light["intensity"]]),
        json!(["Spot", [1.0, 0.5, 0.0], true, 1e-7])
    );
    assert_eq!(
        lamp["CollisionMaskComponent"],
        json!({"from_mask": 4294967295_u32, "into_mask": 2147483648_u32})
    );
    assert!(
        lamp["Transform"].is_object()
            && all[1]["components"]["Transform"].is_object()
            && all[2]["components"] == json!({})
    );
    assert_eq!(
        json!([
            all[1]["components"]["AudioSourceComponent"]["is_3d"],
            all[1]["components"]["NameComponent"]
        ]),
        json!([false, null])
    );
}

#[test]
fn the_legacy_layout_has_its_own_rules() {
    let (run, all) = convert(
        r#"{"sceneVersion": 1, "entities": [{"name": "Main Camera", "components": [{"type": "Camera", "farClip": 80, "nearClip": 9, "nearPlane": "2", "isMainCamera": false},
            {"type": "DirectionalLight", "color": [1, 0, 0]}, {"type": "CharacterController"}, {"type": "MeshRenderer", "mesh": "a.obj"}]}]}"#,
    );
    run.expect(0, &["`nearClip` is left out", "always true"]);
    let eye = &all[0]["components"];
    assert_eq!(
        eye["Camera"],
        json!({"fov": 60.0, "near_plane": 2.0, "far_plane": 80.0, "is_main_camera": true})
    );
    assert_eq!(
        json!([
            eye["LightComponent"]["type"],
            eye["LightComponent"]["color"],
            eye["MeshRenderer"]["mesh_path"]
        ]),
        json!(["Directional", [1.0, 0.0, 0.0], "a.obj"])
    );
    assert!(eye["CharacterControllerComponent"].is_object());
}

#[test]
fn each_silent_failure_of_a_scene_is_a_located_message() {
    let legacy = |text: String| text.replace("\"version\"", "\"sceneVersion\"");
    let errors = [
        (current(r#"{"components": [{"type": "Camera"}, {"type": "Camera"}]}"#), "given twice"),
        (current(r#"{"id": 1, "parent": 5}"#), "not in this scene"),
        (current(r#"{"id": 1, "parent": 1}"#), "cycle"),
        (current(r#"{"id": 1}, {"id": 1}"#), "given twice"),
        (current(r#"{"id": 4294967295}"#), "0 to 4294967294"),
        (current(r#"{"parent": null}"#), "-1 for no parent"),
        (legacy(current(r#"{"components": {}}"#)), "must be an array"),
        (legacy(with("Camera", r#""fov": "wide""#)), "needs a number"),
        (with("Camera", r#""fov": 60"#), "must be a string"),
        (with("Camera", r#""farPlane": "inf""#), "finite"),
        (with("Transform", r#""scale": "1,1""#), "needs 3 values"),
        (with("LightComponent", r#""type": "3""#), "2 for Spot"),
    ];
    for (text, words) in errors {
        let (run, written) = convert(&text);
        assert!(run.expect(1, &[words, "in.sparkscene:2:"]).out.is_empty() && written.is_empty());
    }
    for (text, words) in [
        (r#"{"objects": []}"#, "other editor format"),
        (r#"{"version": 1, "sceneVersion": 1, "entities": []}"#, "exactly one"),
        (r#"{"version": 2, "entities": []}"#, "must be 1"),
    ] {
        convert(text).0.expect(1, &[words]);
    }
    for (component, field, kept) in [
        ("Modded", "a", json!("200")),
        ("Camera", "zoom", json!("200")),
        ("Camera", "fov", json!(200.0)),
    ] {
        let (run, all) = convert(&with(component, &format!("\"{field}\": \"200\"")));
        run.expect(0, &["warning", "in.sparkscene:2:"]);
        assert_eq!(all[0]["components"][component][field], kept);
    }
}

const TORCH: &str = "// wall torch\nname = Torch\ncategory = Props\ncomponent = Transform: / 0,90,0\n// warm\ncomponent = LightComponent: Spot / 1,0.6,0.2 / / 8\ncomponent = HealthComponent\n";

#[test]
fn an_archetype_spawns_as_it_is_and_converts_with_its_comments_and_overrides() {
    let project = Project::new(&[("assets/archetypes/wall.archetype", TORCH)]);
    let torch = project.run("spawn Torch --format json").entities().remove(0)["components"].take();
    assert_eq!(
        json!([
            torch["NameComponent"]["name"],
            torch["Transform"]["position"],
            torch["Transform"]["rotation"]
        ]),
        json!(["Torch", [0.0, 0.0, 0.0], [0.0, 90.0, 0.0]])
    );
    assert_eq!(
        json!([
            torch["LightComponent"]["type"],
            torch["LightComponent"]["intensity"],
            torch["LightComponent"]["range"]
        ]),
        json!(["Spot", 1.0, 8.0])
    );

    let convert = "convert assets/archetypes/wall.archetype new/Torch.ron";
    for (setting, words) in [
        ("health=1", "needs a dot"),
        ("Camera.fov=1", "does not list"),
        ("Transform.p3=1", "no field `p3`"),
        ("HealthComponent.health=lots", "needs a number"),
    ] {
        project.run(&format!("{convert} --set {setting}")).expect(1, &[words]);
    }
    assert_eq!(project.read("new/Torch.ron"), None);
    project.run(&format!("{convert} --set Transform.p0=5,0,1 --set LightComponent.castShadows=1 --set HealthComponent.maxHealth=40")).expect(0, &[]);
    let text = project.read("new/Torch.ron").unwrap();
    assert!(
        text.starts_with("// wall torch\nArchetype(")
            && text.contains("// warm\n        \"LightComponent\""),
        "{text}"
    );
    let torch =
        project.run("spawn Torch --assets new --format json").entities().remove(0)["components"]
            .take();
    assert_eq!(
        json!([
            torch["Transform"]["position"],
            torch["LightComponent"]["cast_shadows"],
            torch["HealthComponent"]["max_health"]
        ]),
        json!([[5.0, 0.0, 1.0], true, 40.0])
    );
}

#[test]
fn each_silent_failure_of_an_archetype_is_a_located_error() {
    let cases = [
        ("Category = Props", "`category`"),
        ("just words", "no `=`"),
        ("component = LightComponent: Spto", "`Spot`"),
        ("component = LightComponent: Spot / 1,1,1 / bright", "needs a number"),
        ("component = Transform: 0,0,0 / 0,0,0 / 1,1,1 / 5", "takes only"),
        ("component = Transform: 1,2,3,4", "needs 3 values"),
        ("component = MeshRenderer: models/a.obj", "takes no parameters"),
        ("component = Tranform: 1,2,3", "`Transform`"),
    ];
    for (line, words) in cases {
        Project::new(&[("a.archetype", &format!("name = A\n{line}"))])
            .run("convert a.archetype a.ron")
            .expect(1, &[words, "a.archetype:2:"]);
    }
    Project::new(&[("a.archetype", "category = A")])
        .run("convert a.archetype a.ron")
        .expect(1, &["no `name`"]);
}

#[test]
fn a_folder_converts_with_progress_and_reports_what_it_could_not() {
    let project = Project::new(&[
        ("old/a/Torch.archetype", TORCH),
        ("old/b.sparkscene", &current("{}")),
        ("old/c.sparkscene", "{"),
        ("old/notes.json", "{}"),
    ]);
    project
        .run("convert old new --to toml")
        .expect(1, &["[1/3]", "[3/3]", "c.sparkscene:1:1", "converted 2 of 3 files"]);
    assert_eq!(
        ["new/a/Torch.ron", "new/b.toml", "new/c.toml"].map(|path| project.read(path).is_some()),
        [true, true, false]
    );
}

/// Compares with the file as `serde_json` reads it, by rules written out again here.
#[test]
#[ignore = "reads ../shared"]
fn the_six_real_scenes_load_with_every_value_right() {
    use muster::{Format, Hecs, SceneLoader, SceneSaver};
    let factory = muster_components::Components::factory::<Hecs>();
    let paths = fs::read_dir(repository("../shared/spark/scenes"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let (mut scenes, mut values) = (0, 0);
    for path in
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "sparkscene"))
    {
        let (theirs, mut world) =
            (entities(&fs::read_to_string(&path).unwrap()), muster::hecs::World::new());
        let loaded =
            SceneLoader::new(&factory).strict().load_file(&mut world, &path).unwrap().entities;
        assert_eq!(loaded.len(), theirs.len());
        for (their, &entity) in theirs.iter().zip(&loaded) {
            let saved =
                SceneSaver::new(&factory).only([entity]).save(&world, Format::Json).unwrap();
            let ours =
                entities(&String::from_utf8(saved.bytes).unwrap()).remove(0)["components"].take();
            assert_eq!(ours["NameComponent"]["name"], their["name"]);
            assert_eq!(
                factory.parent(&world, entity),
                theirs
                    .iter()
                    .position(|other| other["id"] == their["parent"])
                    .map(|index| loaded[index])
            );
            for component in their["components"].as_array().unwrap() {
                let name = match component["type"].as_str().unwrap() {
                    "DirectionalLight" => "LightComponent",
                    "CharacterController" => "CharacterControllerComponent",
                    name => name,
                };
                let fields = component.get("fields").unwrap_or(component).as_object().unwrap();
                for (key, value) in fields
                    .iter()
                    .filter(|(key, _)| *key != "type" || component.get("fields").is_some())
                {
                    let key = if key == "mesh" {
                        "meshpath".into()
                    } else {
                        key.replace("Clip", "Plane").to_lowercase()
                    };
                    let field = factory
                        .registry()
                        .by_name(name)
                        .unwrap()
                        .fields()
                        .iter()
                        .find(|field| field.name().replace('_', "") == key)
                        .unwrap();
                    let expected = match (value.as_str(), &ours[name][field.name()]) {
                        (Some(text), _) if !field.enum_names().is_empty() => {
                            field.enum_names()[text.parse::<usize>().unwrap()].into()
                        }
                        (Some(text), Value::Array(_)) => {
                            serde_json::from_str(&format!("[{text}]")).unwrap()
                        }
                        (Some(text), Value::Number(_) | Value::Bool(_)) => {
                            serde_json::from_str(text).unwrap()
                        }
                        _ => value.clone(),
                    };
                    assert_eq!(
                        floats(&ours[name][field.name()]),
                        floats(&expected),
                        "{path:?} {name}.{key}"
                    );
                    values += 1;
                }
            }
        }
        scenes += 1;
    }
    assert!(scenes == 6 && values > 200, "{scenes} scenes, {values} values");
}
