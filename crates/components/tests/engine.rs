//! The reference engine and its assets.

use muster::{Adapter, ComponentFactory, Format, Hecs, Library, SceneLoader, SceneSaver, Value};
use muster_components::*;
use std::{fs, path::PathBuf};

fn root(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

/// The level, every archetype and every default component, saved as RON after a trip through each format.
fn everything<A: Adapter<World: Default>>(factory: &ComponentFactory<A>) -> String {
    let (library, mut world) =
        (Library::load(root("assets"), factory.registry().schema()).unwrap(), A::World::default());
    let level = SceneLoader::new(factory)
        .archetypes(&library)
        .strict()
        .load_file(&mut world, root("assets/scenes/goblin_camp.ron"))
        .unwrap();
    assert!(library.diagnostics().is_empty() && level.warnings.is_empty());
    let prefabs = library.compile(factory).unwrap();
    library.names().for_each(|name| _ = prefabs.spawn(&mut world, name).unwrap());
    let bare = prefabs.spawn(&mut world, "Daylight").unwrap();
    for &info in factory.registry().components() {
        factory.insert(&mut world, bare, info.create().unwrap()).unwrap();
    }
    let text = |world: &A::World| {
        String::from_utf8(SceneSaver::new(factory).save(world, Format::Ron).unwrap().bytes).unwrap()
    };
    for format in [Format::Ron, Format::Json, Format::Toml, Format::Binary] {
        let mut again = A::World::default();
        let loaded = SceneLoader::new(factory)
            .load(&mut again, &SceneSaver::new(factory).save(&world, format).unwrap().bytes, format)
            .unwrap();
        assert!(loaded.warnings.is_empty() && text(&again) == text(&world), "{format:?}");
    }
    text(&world)
}

#[test]
fn everything_spawns_saves_and_loads() {
    let scene = everything(&Components::factory::<Hecs>());
    assert!(
        Components::registry()
            .components()
            .iter()
            .all(|info| scene.contains(&format!("\"{}", info.name())))
    );
}

#[cfg(feature = "bevy")]
#[test]
fn bevy_gives_the_same_scene_as_hecs() {
    assert_eq!(
        everything(&Components::factory::<muster::Bevy>()),
        everything(&Components::factory::<Hecs>())
    );
}

#[test]
fn the_schema_and_the_assets_are_current() {
    muster::assert_schema_is_current::<Components>(root("assets"));
}

#[test]
fn the_methods_keep_their_component_sound() {
    let (mut inventory, mut machine) = (Inventory::default(), StateMachine::default());
    assert_eq!([inventory.add("coin", 2), inventory.add("coin", 3)], [Ok(2), Ok(5)]);
    assert!(
        inventory.add("coin", u32::MAX).is_err()
            && inventory.add("gem", 0).is_err()
            && inventory.count("coin") == 5
    );
    machine.states.insert("idle".into(), State::default());
    assert!(
        machine.enter("idle").is_ok()
            && machine.enter("fly").is_err()
            && machine.current.as_deref() == Some("idle")
    );
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(root(&format!("../shared/spark/{name}"))).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn field(component: &str, name: &str) -> &'static muster::FieldInfo {
    let fields = Components::registry().by_name(component).unwrap().fields();
    fields
        .iter()
        .find(|field| field.name().replace('_', "") == name.to_lowercase())
        .unwrap_or_else(|| panic!("{component}.{name}"))
}

fn default(component: &str, name: &str) -> Value {
    Components::registry()
        .create(component)
        .unwrap()
        .view()
        .get_value(field(component, name).name())
        .unwrap()
}

#[test]
#[ignore = "reads ../shared"]
fn the_catalogue_is_matched_field_by_field() {
    let (catalogue, enums) = (table("catalogue.tsv"), table("enums.tsv"));
    for row in &catalogue {
        let [category, component, name, _, storage, expected, range, flags] = &row[..] else {
            panic!("{row:?}")
        };
        let (info, field) =
            (Components::registry().by_name(component).unwrap(), field(component, name));
        assert_eq!((info.category(), info.version()), (Some(&**category), 1));
        assert_eq!(
            default(component, name).to_string().replace(['(', ')', ' '], "").replace("[]", "-"),
            *expected,
            "{row:?}"
        );
        assert_eq!(
            field.range().map_or("-".into(), |range| range.to_string().replace(" to ", "..")),
            *range,
            "{row:?}"
        );
        assert!(
            field.flags().replicated == (flags == "replicated")
                && field.flags().serialized
                && field.tooltip().is_some(),
            "{row:?}"
        );
        let ty = if field.enum_names().is_empty() {
            field.field_type().to_string()
        } else {
            "i32".into()
        };
        let ours = storage
            .replace("float32x", "Vec")
            .replace("float", "f")
            .replace("uint", "u")
            .replace("int", "i")
            .replace("string", "String")
            .replace("set", "Set");
        assert_eq!(ty, ours, "{row:?}");
        let extra =
            enums.iter().filter(|row| row[1] == *component && row[3] == "not-reflected").count();
        assert_eq!(
            info.fields().len(),
            catalogue.iter().filter(|row| row[1] == *component).count() + extra
        );
    }
    for row in &enums {
        let variants: Vec<_> = field(&row[1], &row[2])
            .enum_names()
            .iter()
            .enumerate()
            .map(|(index, name)| format!("{name}={index}"))
            .collect();
        assert_eq!(
            (variants.join(","), default(&row[1], &row[2])),
            (row[6].clone(), Value::variant(row[5].clone()))
        );
    }
    assert_eq!(
        catalogue.iter().map(|row| &row[1]).collect::<std::collections::BTreeSet<_>>().len(),
        72
    );
}
