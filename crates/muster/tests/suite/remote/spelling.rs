//! Values, paths and types as Bevy spells them.

use super::*;
use crate::strategies::{config, everything};
use fixture::{Bag, Body, Everything, Kind, Links, Metres, Shape, item};
use muster::{
    Value,
    glam::{Mat4, Quat, Vec3},
};

const BODY: &str = "suite::fixture::Body";

#[test]
fn each_kind_of_value_has_bevys_spelling() {
    let mut game = fixture_game(Options::default());
    let other = game.world.spawn(());
    let all = Everything {
        single: 0.1,
        double: f64::NEG_INFINITY,
        wide: (-1, u64::MAX, i128::MIN, 5, 0, 0),
        letter: 'ß',
        wait: Duration::from_millis(1500),
        matrix: Mat4::from_translation(Vec3::X),
        nested: Some(None),
        boxed: Box::new(Metres(2.0)),
        queue: [None, Some(Metres(1.0))].into(),
        grid: [
            ((1, -2), Shape::Scaled(Box::new(Shape::Capsule(1.0, 2.0)))),
            ((0, 0), Shape::Point),
        ]
        .into(),
        by_kind: [(Kind::Static, 1.0)].into(),
        ..Everything::default()
    };
    let links = Links {
        target: Some(other),
        squad: vec![muster::hecs::Entity::DANGLING],
        threat: [(other, 0.5)].into(),
    };
    let entity =
        json!(number::<Hecs>(game.world.spawn((all, links, Body::default(), fixture::Marker))));
    let sent = game.get(&entity, "Everything");
    let expected = json!({
        "single": 0.1, "double": "-inf", "wide": [-1, u64::MAX, i128::MIN.to_string(), 5, 0, 0], "letter": "ß",
        "wait": { "secs": 1, "nanos": 500_000_000 }, "nested": { "Some": null }, "boxed": 2.0, "queue": [null, 1.0],
        "matrix": [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0], "array": [0, 0, 0],
        "grid": { "[0,0]": "Point", "[1,-2]": { "Scaled": { "Capsule": [1.0, 2.0] } } }, "by_kind": { "Static": 1.0 }, "unit": {},
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(field, value)| assert_eq!(sent[field], *value, "{field}"));
    assert_eq!(sent["maths"][4], json!(Quat::IDENTITY.to_array()));
    // The first entity of hecs has a low half of zero, which Bevy's type would refuse. Nobody is Bevy's placeholder.
    assert_eq!(
        game.get(&entity, "Links"),
        json!({ "target": 4_294_967_295_u64, "squad": [1], "threat": { "4294967295": 0.5 } })
    );
    assert_eq!(
        game.get(&entity, BODY)["shape"],
        json!({ "Sphere": { "radius": 0.5, "hollow": false } })
    );
    assert_eq!(game.get(&entity, "Marker"), json!({}));
}

#[test]
fn any_value_that_is_read_can_be_spawned_and_written_back() {
    let game = std::cell::RefCell::new(fixture_game(Options::default()));
    let outcome = proptest::test_runner::TestRunner::new(config(60)).run(
        &(everything(), everything()),
        |(one, other)| {
            let game = &mut *game.borrow_mut();
            let [original, target] =
                [one.clone(), other].map(|value| json!(number::<Hecs>(game.world.spawn((value,)))));
            let sent = game.get(&original, "Everything");
            let copy = game.spawn(json!({ "Everything": sent }));
            game.set(&target, "Everything", "", sent);
            // JSON has one NaN.
            let plain = |value: &Everything| {
                let mut value = Value::of(value);
                value.walk_mut(&mut |part| {
                    *part = if part.as_f64().is_some_and(f64::is_nan) {
                        Value::EMPTY
                    } else {
                        part.clone()
                    }
                });
                value
            };
            for entity in [copy, target] {
                assert_eq!(
                    plain(&game.world.get::<&Everything>(game.entity(&entity)).unwrap()),
                    plain(&one)
                );
            }
            Ok(())
        },
    );
    outcome.unwrap();
}

#[test]
fn paths_are_bevys_and_may_enter_maps() {
    let mut game = fixture_game(Options::default());
    let bag = Bag {
        items: vec![item("a", 1)],
        stats: [("a#b".into(), 1)].into(),
        held: Some(item("b", 2)),
        ..Bag::default()
    };
    let entity = json!(number::<Hecs>(game.world.spawn((
        bag,
        Body::default(),
        Everything { nested: Some(Some(Kind::None)), ..Everything::default() }
    ))));
    for (component, path, value, pointer) in [
        ("Body", ".position.y", json!(2.0), "/position/1"),
        ("Body", "position[2]", json!(3.0), "/position/2"),
        ("Body", "#1", json!(4.0), "/mass"),
        ("Body", "#0#0", json!(5.0), "/position/0"),
        ("Body", "weight", json!(6.0), "/mass"),
        ("Body", "shape.radius", json!(7.0), "/shape/Sphere/radius"),
        ("Body", "type", json!("Static"), "/type"),
        ("Bag", "items[0].count", json!(8), "/items/0/count"),
        ("Bag", "held.0.count", json!(9), "/held/count"),
        ("Bag", "held.count", json!(10), "/held/count"),
        ("Bag", "held.0", json!({ "id": "c", "count": 1 }), "/held"),
        ("Bag", "held", Json::Null, "/held"),
        ("Bag", r#"stats["a#b"]"#, json!(11), "/stats/a#b"),
        ("Everything", "small.1", json!(12), "/small/1"),
        ("Everything", "small[2]", json!(13), "/small/2"),
        ("Everything", "boxed.0", json!(14.0), "/boxed"),
        ("Everything", "nested.0.0", json!("Static"), "/nested"),
    ] {
        game.set(&entity, component, path, value.clone());
        assert_eq!(game.get(&entity, component).pointer(pointer), Some(&value), "{path}");
    }
}

#[test]
fn a_bad_value_or_path_is_refused_with_its_place() {
    let mut game = fixture_game(Options::default());
    let entity = game.spawn(json!({ "Body": {}, "Bag": {}, "Everything": {} }));
    for (component, path, value, words) in [
        ("Body", "mas", json!(1), "did you mean `mass`?"),
        ("Body", "mass", json!("heavy"), "Body.mass: expected f32, found \"heavy\""),
        ("Body", "mass", json!(1e39), "too large for f32"),
        ("Body", "mass", json!(-1), "out of range"),
        ("Body", "mass", json!("NaN"), "out of range"),
        ("Body", "speed", json!(1), "is read-only"),
        ("Body", "", json!({ "speed": 1 }), "is read-only"),
        ("Body", "layer", json!(1), "not on an instance"),
        ("Body", "", json!({ "mass": 2, "weight": 3 }), "given twice"),
        ("Body", "position", json!([1, 2]), "an array of 3"),
        ("Body", "position[3]", json!(1), "only 3 fields"),
        ("Body", "shape", json!("Spere"), "did you mean `Sphere`?"),
        ("Body", "shape", json!("Capsule"), "missing"),
        ("Body", "shape..", json!(1), "expected a field name"),
        (
            "Bag",
            "items",
            json!([{ "id": "a", "count": 1.5 }]),
            "Bag.items[0].count: u32 needs a whole number",
        ),
        ("Bag", "items[0]", json!({}), "the length is 0"),
        ("Bag", "held.0.count", json!(1), "the option is None"),
        ("Bag", "tags", json!(["a", "a"]), "given twice"),
        ("Bag", "slots", json!({ "1": { "id": "a" }, "01": { "id": "b" } }), "given twice"),
        ("Everything", "wide.3", json!(1e30), "as text"),
        ("Everything", "array", json!([1]), "needs 3 values"),
        (
            "Everything",
            "wait",
            json!({ "secs": u64::MAX, "nanos": 2_000_000_000_u32 }),
            "\"nanos\"",
        ),
        ("Everything", "single", json!({ "$unreflected": true }), "expected f32"),
        ("Flat", "x", json!(1), "has no `Flat`"),
        ("suite::fixture::Bodi", "", json!({}), "did you mean `suite::fixture::Body`?"),
    ] {
        game.refuses(
            "world.mutate_components",
            mutation(&entity, component, path, value),
            -23402,
            words,
        );
    }
}

#[test]
fn the_registrys_schema_is_closed_and_can_be_filtered() {
    fn references(json: &Json, found: &mut Vec<String>) {
        found.extend(
            json.get("$ref")
                .and_then(|path| Some(path.as_str()?.strip_prefix("#/$defs/")?.to_owned())),
        );
        let parts = json
            .as_object()
            .into_iter()
            .flat_map(|keys| keys.values())
            .chain(json.as_array().into_iter().flatten());
        parts.for_each(|part| references(part, found));
    }
    let mut game = fixture_game(Options::default());
    let (schema, mut paths) = (game.call("registry.schema", Json::Null), Vec::new());
    references(&schema, &mut paths);
    paths.extend(
        serde_json::from_value::<Vec<String>>(game.call("world.list_components", Json::Null))
            .unwrap(),
    );
    assert!(paths.len() > 50 && paths.iter().all(|path| schema[path]["typePath"] == **path));
    let type_of = |owner: &str, field: &str| {
        schema[owner]["properties"][field]["type"]["$ref"].as_str().unwrap()[8..].to_owned()
    };
    assert_eq!(type_of(BODY, "position"), "glam::Vec3");
    assert_eq!(
        type_of("suite::fixture::Links", "target"),
        "core::option::Option<bevy_ecs::entity::Entity>"
    );
    assert_eq!(
        type_of("suite::fixture::Everything", "maths"),
        "(glam::Vec3A, glam::Vec4, glam::DVec2, glam::IVec3, glam::Quat)"
    );
    assert_eq!(schema["suite::fixture::Kind"]["oneOf"], json!(["Static", "Dynamic", "None"]));
    assert_eq!(schema["alloc::vec::Vec<suite::fixture::Item>"]["shortPath"], "Vec<Item>");
    assert_eq!(
        schema["suite::fixture::Bag"]["required"],
        json!(["items", "stats", "tags", "slots"])
    );

    let own = game.call(
        "registry.schema",
        json!({ "with_crates": ["suite"], "type_limit": { "with": ["Component"] } }),
    );
    assert!(own.as_object().unwrap().len() == 6 && own[BODY]["crateName"] == "suite");
    assert!(
        game.call("registry.schema", json!({ "without_crates": ["suite"] })).get(BODY).is_none()
    );
}
