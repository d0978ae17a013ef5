//! Any type as a field: those that are stored as another, and those of the standard library and of other crates.

#[rustfmt::skip] // Its tables are clearer with a line for each row.
pub mod types;

use crate::support::*;
use muster::{
    Adapter, Diagnostics, ErrorKind, Format, Hecs, Library, SceneLoader, SceneSaver, SchemaGuard,
    TypeInfo, ValueMut,
    hecs::{Entity, World},
    read_schema,
};
use std::sync::Arc;
use types::*;

fn full_world() -> World {
    let mut world = World::new();
    world.spawn((Converted::other(), Standard::other(), OfCrates::other()));
    world.spawn((Converted::default(), Standard::default(), OfCrates::default()));
    world
}

fn typed(world: &World, entity: Entity) -> (Converted, Standard, OfCrates) {
    let mut query = world.query_one::<(&Converted, &Standard, &OfCrates)>(entity);
    let (converted, standard, of_crates) = query.get().unwrap();
    (converted.clone(), standard.clone(), of_crates.clone())
}

fn library(components: &str) -> Library {
    let text = format!("Archetype(components: {{\n{components}\n}})");
    Library::from_texts([("A.ron", text)], Brought::registry().schema())
}

#[test]
fn each_comes_back_from_each_format() {
    let factory = Brought::factory::<Hecs>();
    for format in FORMATS {
        let saved = save(&factory, &full_world(), format);
        for loader in [SceneLoader::new(&factory), SceneLoader::new(&factory).by_tree_alone()] {
            let mut world = World::new();
            let loaded = loader.load(&mut world, &saved, format).unwrap();
            says(&loaded.warnings, &[]);
            let [other, default] = [0, 1].map(|index| typed(&world, loaded.entities[index]));
            assert_eq!(other, (Converted::other(), Standard::other(), OfCrates::other()));
            assert_eq!(default, Default::default());
            assert_eq!(Vec::from_iter(other.2.ordered.keys()), ["z", "a"]);
            assert_eq!(save(&factory, &world, format), saved);
        }
    }
}

#[test]
fn files_and_the_schema_have_only_what_a_type_is_stored_as() {
    let saved = text(save(&Brought::factory(), &full_world(), Format::Ron));
    for spelt in [
        r##"tint: "#ff8000""##,
        r##""#000002": Some("#000003")"##,
        "order: -1",
        "layers: [AIR, WATER]",
        "sideCount: 6",
        "spot: (1.0, -2.0)",
        r#"name: "shared""#,
        "count: 255",
        "tick: 65535",
        r#"[Ok(1), Err("no")]"#,
        r#"peer: Some("10.0.0.7:80")"#,
        r#"id: "00000000-0000-0000-0000-000000001234""#,
    ] {
        assert!(saved.contains(spelt), "{spelt} is not in {saved}");
    }
    let schema = Brought::registry().schema();
    let type_of = |component: &str, name: &str| {
        let fields = &schema.find(component).unwrap().fields;
        fields.iter().find(|field| field.name == name).unwrap().ty.to_string()
    };
    assert_eq!(
        ["tint", "tints", "layers", "dice", "spot", "span"].map(|name| type_of("Converted", name)),
        ["String", "Set<String>", "Set<Layers>", "Dice", "Vec2", "Gap"]
    );
    assert_eq!(
        ["name", "count", "reach"].map(|name| type_of("Standard", name)),
        ["String", "u8", "Range_f32"]
    );
    assert_eq!(schema.find("Hex"), None);
    assert_eq!(TypeInfo::of::<Hex, _>().stored_as(), Some(TypeInfo::of::<String, _>()));

    let assets = tempfile::tempdir().unwrap();
    SchemaGuard::new(schema, &assets).update().unwrap();
    assert_eq!(&read_schema(assets.path().join("schema.ron")).unwrap(), schema);
}

#[test]
fn an_archetype_spells_them_as_a_designer_would() {
    let library = library(
        r##""Converted": (tint: "#F80", layers: Append([AIR]), dice: (bonus: Some(Flat(2))), spot: (y: 3), span: 1..3),
        "Standard": (reach: (end: 4), roll: 2..=3, host: " 10.0.0.1"), "OfCrates": (few: Append([5]))"##,
    );
    let (factory, mut world) = (Brought::factory::<Hecs>(), World::new());
    let entity = library.compile(&factory).unwrap().spawn(&mut world, "A").unwrap();
    let (converted, standard, of_crates) = typed(&world, entity);
    assert_eq!(
        (converted.tint, converted.layers, converted.dice.bonus, converted.span),
        (Hex(0xf80), Layers::GROUND | Layers::AIR, Some(Bonus::Flat(2)), 1..3)
    );
    assert_eq!((standard.reach, standard.roll, &of_crates.few[..]), (0.0..4.0, 2..=3, &[0, 5][..]));

    // `"#F80"` is stored as `"#000f80"`, and that is no override.
    let level = SceneSaver::new(&factory).as_level().save(&world, Format::Ron).unwrap();
    assert!(!text(level.bytes).contains("Converted"));
}

/// The only diagnostic is an error that has these words and starts at this text.
#[track_caller]
fn refused_at(found: &Diagnostics, file: &str, place: &str, words: &str) {
    let [error] = &found[..] else { panic!("{found:?}") };
    let (line, column) = error.location().unwrap().position().unwrap();
    let rest = String::from_iter(file.lines().nth(line - 1).unwrap().chars().skip(column - 1));
    // A scene points at a whole option, and an archetype at what is in it.
    let rest = rest.trim_start_matches("Some(");
    assert!(
        error.is_error() && rest.starts_with(place) && error.message().contains(words),
        "{error}"
    );
}

#[test]
fn a_refused_conversion_is_an_error_at_its_place() {
    let factory = Brought::factory::<Hecs>();
    for (components, place, words) in [
        (
            r#""Converted": (order: 0, tint: "red")"#,
            r#""red""#,
            "not a valid Hex: it starts with `#`",
        ),
        (r##""Converted": (tints: ["#1", "#x"])"##, r##""#x""##, "other than hexadecimal"),
        (r##""Converted": (by_tint: { "#1": None, "x": None })"##, r#""x""#, "starts with `#`"),
        (r##""Converted": (by_tint: { "#1": Some("y") })"##, r##""#1": Some"##, "starts with `#`"),
        (r#""Converted": (order: 2)"#, "2", "it is -1, 0 or 1"),
        (r#""Converted": (loose: [Int(1), Text("x")])"#, "Text", "did not match any variant"),
        (r#""Standard": (step: Some(0))"#, "0)", "it cannot be 0"),
        (r#""Standard": (host: "1.2.3")"#, r#""1.2.3""#, "not a valid IP address"),
        (r#""Standard": (roll: 1..3)"#, "1..3", "a range with `..=`"),
        (r#""OfCrates": (id: "12")"#, r#""12""#, "not a valid UUID"),
        (r#""OfCrates": (short: "longer")"#, r#""longer""#, "at most 4 bytes"),
        (r##""OfCrates": (bounded: ["#1", "#2", "#3"])"##, "[", "at most 2 elements"),
        (r#""OfCrates": (members: [1, 1])"#, "[", "given twice"),
    ] {
        let found = library(components).compile(&factory).map(drop).unwrap_err();
        refused_at(&found, &format!("\n{components}"), place, words);

        let (scene, mut world) = (scene_of(components), World::new());
        let found = SceneLoader::new(&factory).load(&mut world, scene.as_bytes(), Format::Ron);
        refused_at(&found.map(drop).unwrap_err(), &scene, place, words);
        assert!(world.is_empty());
    }
    // The schema alone knows these.
    says(&library(r#""Standard": (count: 0)"#).get("A").unwrap_err(), &["error 2: 1 or more"]);
    says(
        &library(r#""Converted": (layers: [AIRR])"#).get("A").unwrap_err(),
        &["error 2: did you mean `AIR`?"],
    );
}

#[test]
fn two_keys_that_convert_to_one_are_refused() {
    let scene = scene_of(r##""Converted": (by_tint: { "#a": None, "#A": Some("#1") })"##);
    let factory = Brought::factory::<Hecs>();
    let found = SceneLoader::new(&factory).load(&mut World::new(), scene.as_bytes(), Format::Ron);
    says(&found.map(drop).unwrap_err(), &["error 1: \"#a\" is given twice"]);
}

#[test]
fn a_path_goes_through_a_conversion_and_a_refusal_changes_nothing() {
    let mut converted = Converted::other();
    let mut view = ValueMut::new(&mut converted);
    view.set("dice.again[0].sideCount", 4_u8).and(view.set("spot.y", 5.0_f32)).unwrap();
    view.set("tint", String::from("#10")).unwrap();
    let refusal = view.set("tint", String::from("blue")).unwrap_err();
    assert_eq!((refusal.kind(), refusal.path()), (ErrorKind::Refused, "Converted.tint"));
    assert_eq!(view.view().get::<f32>("spot.y"), Ok(5.0));
    assert_eq!(view.view().get::<Hex>("tint"), Ok(Hex(0x10)));
    assert_eq!((converted.tint, converted.dice.again[0].side_count), (Hex(0x10), 4));
}

#[test]
fn an_edit_of_a_shared_value_leaves_those_who_share_it() {
    let (mut edited, factory) = (Standard::other(), Brought::factory::<Hecs>());
    let sharer = edited.clone();
    ValueMut::new(&mut edited).set("shared.sideCount", 4_u8).unwrap();
    assert_eq!((edited.shared.side_count, sharer.shared.side_count), (4, 20));
    assert!(Arc::ptr_eq(&edited.name, &sharer.name));

    let prefabs = library(r#""Standard": (name: "orc")"#).compile(&factory).unwrap();
    let mut world = World::new();
    let names = [(); 2].map(|()| {
        let entity = prefabs.spawn(&mut world, "A").unwrap();
        world.get::<&Standard>(entity).unwrap().name.clone()
    });
    assert!(Arc::ptr_eq(&names[0], &names[1]));
}

#[test]
fn references_inside_a_stored_value_are_remapped() {
    let factory = Brought::factory::<Hecs>();
    let aims = |world: &World, entity| {
        let patrol = world.get::<&Patrol>(entity).unwrap();
        let all = patrol.route.0.iter().chain(patrol.known.iter());
        Vec::from_iter(all.map(|&id| Hecs::entity(id).unwrap()))
    };
    let archetype = r#"(components: { "Patrol": (route: [Child("post"), Root], known: [Child("post")]) }, children: { "post": () })"#;
    let library = Library::from_texts([("A.ron", archetype)], factory.registry().schema());
    let mut world = World::new();
    let guard = library.compile(&factory).unwrap().spawn(&mut world, "A").unwrap();
    let post = factory.children(&world, guard)[0];
    assert_eq!(aims(&world, guard), [post, guard, post]);

    for saved in FORMATS.map(|format| (save(&factory, &world, format), format)) {
        let loaded = SceneLoader::new(&factory).load(&mut world, &saved.0, saved.1).unwrap();
        let [guard, post] = loaded.entities[..] else { panic!() };
        assert_eq!(aims(&world, guard), [post, guard, post]);
    }
    let copy = factory.clone_entity(&mut world, guard).unwrap();
    let post = factory.children(&world, copy)[0];
    assert_eq!(aims(&world, copy), [post, copy, post]);
}

#[cfg(feature = "net")]
#[test]
fn each_is_replicated_as_it_changes() {
    use muster::net::{Client, Protocol, Server};
    let (factory, mut world, mut copy) = (Brought::factory::<Hecs>(), World::new(), World::new());
    let protocol = Protocol::new(&factory, None).unwrap();
    let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
    let mut connection = server.accept(&client.hello()).unwrap();
    let (entity, other) =
        (world.spawn(()), (Converted::other(), Standard::other(), OfCrates::other()));
    copy.spawn(());
    for components in [other.clone(), Default::default(), other] {
        let route = Route([Hecs::id(entity)].into());
        world.insert(entity, components.clone()).unwrap();
        world.insert_one(entity, Patrol { route, ..Patrol::other() }).unwrap();
        server.update(&world).unwrap();
        for packet in server.packets(&mut connection) {
            client.receive(&mut copy, &packet).unwrap();
        }
        connection.acknowledge(&client.acknowledgement()).unwrap();
        let twin = client.entity(server.net_id(entity).unwrap()).unwrap();
        assert_eq!(typed(&copy, twin), components);
        assert_eq!(copy.get::<&Patrol>(twin).unwrap().route.0, [Hecs::id(twin)].into());
    }
}

#[test]
fn a_value_that_would_not_come_back_is_refused_on_the_save() {
    let mut world = World::new();
    world.spawn((Converted { loose: vec![Loose::Hollow {}], ..Converted::default() },));
    let refusal =
        SceneSaver::new(&Brought::factory::<Hecs>()).save(&world, Format::Ron).unwrap_err();
    assert!(
        refusal.to_string().contains("loose")
            && refusal.to_string().contains("cannot be converted"),
        "{refusal}"
    );
}
