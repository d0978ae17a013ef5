//! JSON-RPC itself, and the methods that Bevy does not have.

use super::*;
use muster::{Format, SceneLoader};

#[derive(Debug, Clone, Default, PartialEq)]
struct Health {
    current: f32,
    max: f32,
    hits: u32,
}

impl Health {
    fn heal(&mut self, by: f32) -> Result<f32, &'static str> {
        self.current += by;
        if by < 0.0 { Err("that would hurt") } else { Ok(self.current) }
    }

    fn is_alive(&self) -> bool {
        self.current > 0.0
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Turn {
    radians: f32,
    aim: Option<muster::hecs::Entity>,
}

reflect_type!(Health, rule(current <= max), {
    /// What is left.
    reflect_field!(current, range = 0.0..=500.0);
    reflect_field!(max);
    reflect_field!(hits, read_only);
    reflect_property!(missing, get = |health: &Health| health.max - health.current);
    reflect_method!(fn heal(&mut self, by: f32) -> Result<f32, &'static str>);
    reflect_method!(fn is_alive(&self) -> bool);
});
reflect_type!(Turn, {
    reflect_field!(radians);
    reflect_field!(aim);
    reflect_property!(
        halves,
        get = |turn: &Turn| turn.radians * 2.0,
        set = |turn: &mut Turn, halves: f32| turn.radians = halves / 2.0,
        serialized = false
    );
});

#[derive(Debug, Clone, Default, PartialEq)]
struct Gun {
    rounds: u8,
    heat: u8,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Rack {
    guns: Vec<Gun>,
    spare: std::collections::BTreeMap<String, Gun>,
    size: u8,
}

reflect_type!(Gun, value, {
    reflect_field!(rounds);
    reflect_field!(heat, skip);
});
reflect_type!(Rack, {
    reflect_field!(guns);
    reflect_field!(spare);
    reflect_field!(size);
});
register_components! { struct Components { all: [Health, Turn, Rack] } }

const ORC: &str = r#"(extends: ["Enemy"],
    components: { "Health": (max: Multiply(2)) },
    children: { "axe": (components: { "Turn": (aim: Some(Root)) }) })"#;
const LEVEL: &str = r#"Scene(version: 2, entities: [
    // The one at the gate.
    (id: "guard", archetype: "Orc", components: { "Health": (current: 5.0) }),
])
"#;

/// With the level's orc.
fn game() -> (Served<Hecs>, Json) {
    let mut game = Served::new(Components::factory(), Default::default(), Options::default());
    let files = [
        ("Enemy.ron", r#"(abstract: true, components: { "Health": (current: 10.0, max: 20.0) })"#),
        ("Orc.ron", ORC),
    ];
    let library = Library::from_texts(files, game.factory.registry().schema());
    let orc = SceneLoader::new(&game.factory)
        .archetypes(&library)
        .load(&mut game.world, LEVEL.as_bytes(), Format::Ron)
        .unwrap()
        .entities[0];
    game.library = Some(library);
    (game, json!(number::<Hecs>(orc)))
}

#[test]
fn requests_are_json_rpc_as_bevy_reads_it() {
    let (mut game, orc) = game();
    for (body, id, code, words) in [
        ("", None, -32600, "not valid JSON"),
        ("{\"jsonrpc\": \"2.0\",\n \"id\": 1, }", None, -32600, "line 2"),
        (r#"{"jsonrpc": "2.0", "method": "a", "method": "b"}"#, None, -32600, "given twice"),
        ("4", None, -32600, "a request is an object"),
        (
            r#"{"id": 1, "method": "rpc.discover"}"#,
            Some(json!(1)),
            -32600,
            "missing field `jsonrpc`",
        ),
        (
            r#"{"jsonrpc": "1.0", "id": "a", "method": "rpc.discover"}"#,
            Some(json!("a")),
            -32600,
            "\"2.0\"",
        ),
        (
            r#"{"jsonrpc": "2.0", "id": null, "method": "rpc.discover", "param": 1}"#,
            Some(Json::Null),
            -32600,
            "unknown field `param`",
        ),
        (
            r#"{"jsonrpc": "2.0", "method": "world.qeury"}"#,
            None,
            -32601,
            "did you mean `world.query`?",
        ),
        (
            r#"{"jsonrpc": "2.0", "method": "world.despawn_entity"}"#,
            None,
            -32602,
            "missing field `entity`",
        ),
        (
            r#"{"jsonrpc": "2.0", "method": "world.despawn_entity", "params": {"entity": 0}}"#,
            None,
            -32602,
            "not the number of an entity",
        ),
        (
            r#"{"jsonrpc": "2.0", "method": "world.despawn_entity", "params": {"entity": 1}}"#,
            None,
            -23401,
            "no entity 1",
        ),
        (
            r#"{"jsonrpc": "2.0", "method": "schedule.list"}"#,
            None,
            -23501,
            "no systems or schedules",
        ),
        (r#"{"jsonrpc": "2.0", "method": "world.trigger_event"}"#, None, -23501, "no events"),
    ] {
        let answer = game.answer(body);
        assert!(
            answer.get("id") == id.as_ref() && answer["error"]["code"] == code,
            "{body}: {answer}"
        );
        assert!(answer["error"]["message"].as_str().unwrap().contains(words), "{answer}");
    }
    let batch = json!([
        request("world.mutate_components", mutation(&orc, "Health", "current", json!(6))),
        request("world.list_components+watch", json!({ "entity": orc })),
        3,
        request("world.query", json!({ "data": { "components": ["Health"] } })),
    ]);
    let answers = game.answer(batch.to_string());
    assert_eq!(
        [&answers[0]["result"], &answers[1]["error"]["code"], &answers[2]["error"]["code"]],
        [&Json::Null, &json!(-32600), &json!(-32600)]
    );
    assert_eq!(answers[3]["result"][0]["components"]["Health"]["current"], 6.0);
    assert_eq!(game.answer("[]"), json!([]));
}

#[test]
fn rules_bind_and_what_was_read_can_be_sent_back_with_one_change() {
    let (mut game, orc) = game();
    game.world.get::<&mut Health>(game.entity(&orc)).unwrap().hits = 3;
    game.refuses(
        "world.mutate_components",
        mutation(&orc, "Health", "current", json!(41)),
        -23402,
        "current <= max",
    );
    game.refuses(
        "world.mutate_components",
        mutation(&orc, "Health", "missing", json!(1)),
        -23402,
        "is computed",
    );
    game.refuses(
        "world.spawn_entity",
        json!({ "components": { "Health": { "current": 1 } } }),
        -23402,
        "current <= max",
    );

    let mut health = game.get(&orc, "Health");
    assert_eq!(health, json!({ "current": 5.0, "max": 40.0, "hits": 3, "missing": 35.0 }));
    health["current"] = json!(6);
    game.call(
        "world.insert_components",
        json!({ "entity": orc, "components": { "Health": health, "Turn": { "radians": 1 } } }),
    );
    let copy = game.spawn(json!({ "Health": health }));
    assert_eq!(game.get(&copy, "Health"), game.get(&orc, "Health"));
    let mut turn = game.get(&orc, "Turn");
    turn["radians"] = json!(3);
    game.set(&orc, "Turn", "", turn);
    assert_eq!(
        game.get(&orc, "Turn")["halves"],
        6.0,
        "the property that came back unchanged has not undone it"
    );

    // What an insertion leaves out takes its default, as in Bevy; but not what it may not set.
    game.call(
        "world.insert_components",
        json!({ "entity": orc, "components": { "Health": { "max": 9 } } }),
    );
    assert_eq!(
        *game.world.get::<&Health>(game.entity(&orc)).unwrap(),
        Health { current: 0.0, max: 9.0, hits: 3 }
    );
}

#[test]
fn the_full_schema_has_ranges_rules_tooltips_and_methods() {
    let schema = game().0.call("muster.schema", Json::Null);
    let health = &schema["types"]["Health"];
    assert_eq!(
        (&health["path"], &health["rules"]),
        (&json!("suite::remote::methods::Health"), &json!(["current <= max"]))
    );
    let current = json!({ "name": "current", "type": "f32", "min": 0.0, "max": 500.0, "display_name": "Current", "tooltip": "What is left." });
    assert_eq!(health["fields"][0], current);
    assert_eq!(
        (&health["fields"][2]["read_only"], &health["fields"][3]["computed"]),
        (&json!(true), &json!(true))
    );
    assert_eq!(health["methods"][0]["params"], json!([{ "name": "by", "type": "f32" }]));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("schema.ron"), schema["ron"].as_str().unwrap()).unwrap();
    assert_eq!(
        muster::read_schema(folder.path().join("schema.ron")).unwrap(),
        *Components::registry().schema()
    );
}

#[test]
fn a_method_is_called_undone_and_taken_back_if_it_fails() {
    let (mut game, orc) = game();
    let call = |method: &str, args: Json| json!({ "entity": orc, "component": "Health", "method": method, "args": args });
    assert_eq!(game.call("muster.call", call("heal", json!([2]))), json!({ "value": 7.0 }));
    assert_eq!(game.call("muster.call", call("is_alive", json!([]))), json!({ "value": true }));
    game.refuses("muster.call", call("heal", json!([-1])), -23402, "that would hurt");
    game.refuses("muster.call", call("heal", json!([])), -23402, "fn heal(&mut self, by: f32)");
    game.refuses("muster.call", call("heal", json!(["a"])), -23402, "Health.heal.by: expected f32");
    game.refuses("muster.call", call("heel", json!([1])), -23402, "did you mean `heal`?");
    assert_eq!(game.call("muster.undo", Json::Null), json!({ "label": "call Health.heal" }));
    assert_eq!(game.get(&orc, "Health")["current"], 5.0);
    assert_eq!(game.call("muster.undo", Json::Null), json!({ "label": null }));
}

#[test]
fn provenance_tells_a_file_from_an_override_and_from_the_game() {
    let (mut game, orc) = game();
    game.world.get::<&mut Health>(game.entity(&orc)).unwrap().hits = 3;
    let found = game.call("muster.provenance", json!({ "entity": orc, "component": "Health" }));
    let summary = |one: &Json| json!([one["path"], one["source"], one["value"], one["inherited"]]);
    let expected = json!([
        ["current", "override", 5.0, 10.0],
        ["max", "archetype", 40.0, 40.0],
        ["hits", "game", 3, 0]
    ]);
    assert_eq!(
        (
            &found["archetype"],
            Json::from_iter(found["values"].as_array().unwrap().iter().map(summary))
        ),
        (&json!("Orc"), expected)
    );
    let max = &found["values"][1];
    assert_eq!(
        max["set_at"].as_array().unwrap().last().unwrap(),
        &json!({ "file": "Orc.ron", "line": 2, "column": 35, "in": "Orc" })
    );
    assert_eq!(max["steps"], json!(["Multiply(2)"]));

    let axe = game.get(&orc, "bevy_ecs::hierarchy::Children")[0].take();
    let found = game.call("muster.provenance", json!({ "entity": axe, "component": "Turn" }));
    assert_eq!(
        [&found["child"], &found["values"][0]["source"], &found["values"][1]["source"]],
        ["axe", "default", "archetype"]
    );
}

#[test]
fn a_save_comes_back_as_text_and_a_level_keeps_its_comments() {
    let (mut game, orc) = game();
    game.set(&orc, "Health", "current", json!(6));
    assert_eq!(
        game.call("muster.save", json!({ "as": "level" })),
        json!({ "text": LEVEL.replace("5.0", "6.0"), "warnings": [] })
    );
    let bytes: Vec<u8> = serde_json::from_value(
        game.call("muster.save", json!({ "format": "bin", "as": "game" }))["bytes"].take(),
    )
    .unwrap();
    let loaded = SceneLoader::new(&game.factory)
        .archetypes(game.library.as_ref().unwrap())
        .load(&mut game.world, &bytes, Format::Binary)
        .unwrap();
    assert_eq!(game.world.get::<&Health>(loaded.entities[0]).unwrap().current, 6.0);
    game.world.spawn((0_u8,));
    assert!(
        game.call("muster.save", json!({ "format": "toml" }))["warnings"]
            .to_string()
            .contains("not registered")
    );
    game.refuses("muster.save", json!({ "format": "yaml" }), -32602, "no format `yaml`");
}

#[test]
fn edits_are_one_step_may_refer_to_what_they_spawn_and_join_a_gesture() {
    let (mut game, orc) = game();
    let edits = |last: Json| {
        json!({ "label": "ambush", "edits": [
            { "do": "despawn", "entity": orc },
            { "do": "spawn", "archetype": "Orc", "as": 100, "children": { "axe": 101 } },
            { "do": "set", "entity": 101, "component": "Turn", "path": "aim", "value": 101 },
            { "do": "set", "entity": 100, "component": "Health", "path": "current", "text": "Add(5)" },
            last,
        ] })
    };
    game.refuses("muster.edit", edits(json!({ "do": "set", "entity": 100, "component": "Health", "path": "hits", "value": 1 })), -23402, "read-only");
    game.refuses(
        "muster.edit",
        edits(json!({ "do": "despawn", "entity": 102 })),
        -23401,
        "no entity 102",
    );
    game.refuses("muster.edit", json!({ "edits": [], "run": 0 }), -32003, "an earlier run");
    let done =
        game.call("muster.edit", edits(json!({ "do": "name", "entity": 100, "name": "second" })));
    let (root, axe) = (&done["aliases"]["100"], &done["aliases"]["101"]);
    assert_eq!(
        (&game.get(root, "Health")["current"], &game.get(axe, "Turn")["aim"]),
        (&json!(15.0), axe)
    );
    assert_eq!((done["touched"]["entities"].as_array().unwrap().len(), game.world.len()), (2, 2));

    for (gesture, value) in [(1, 1), (1, 2), (2, 3), (2, 4)] {
        game.call("muster.edit", json!({ "gesture": gesture, "edits": [{ "do": "set", "entity": root, "component": "Health", "path": "current", "value": value }] }));
    }
    for expected in [2.0, 15.0] {
        game.call("muster.undo", Json::Null);
        assert_eq!(game.get(root, "Health")["current"], expected);
    }
    assert_eq!(game.call("muster.undo", Json::Null)["label"], "ambush");
    assert!(muster::find_named::<Hecs>(&game.world, "guard").is_some() && game.world.len() == 2);
}

#[test]
fn a_change_to_one_element_leaves_the_skipped_fields_of_all() {
    let (mut game, _) = game();
    let gun = |rounds| Gun { rounds, heat: 9 };
    let rack = |rounds| Rack {
        guns: vec![gun(1), gun(rounds)],
        spare: [("a".into(), gun(rounds))].into(),
        size: rounds,
    };
    let entity = game.world.spawn((rack(2),));
    let new = json!({ "guns": [{ "rounds": 1 }, { "rounds": 3 }], "spare": { "a": { "rounds": 3 } }, "size": 3 });
    game.set(&json!(number::<Hecs>(entity)), "Rack", "", new);
    assert_eq!(*game.world.get::<&Rack>(entity).unwrap(), rack(3));
    game.call("muster.undo", Json::Null);
    assert_eq!(*game.world.get::<&Rack>(entity).unwrap(), rack(2));
}

#[test]
fn adding_a_component_again_is_no_way_round_read_only() {
    let (mut game, orc) = game();
    game.call("world.remove_components", json!({ "entity": orc, "components": ["Health"] }));
    let with_hits =
        |hits| json!({ "entity": orc, "components": { "Health": { "max": 5, "hits": hits } } });
    game.refuses("world.insert_components", with_hits(1), -23402, "is read-only");
    game.call("world.insert_components", with_hits(0));
}

#[test]
fn an_undo_that_names_its_step_takes_back_no_other() {
    let (mut game, orc) = game();
    let edit = json!({ "edits": [{ "do": "set", "entity": orc, "component": "Health", "path": "max", "value": 50 }] });
    let own = json!({ "step": game.call("muster.edit", edit)["step"] });
    game.set(&orc, "Health", "current", json!(6));
    game.refuses("muster.undo", own.clone(), -32003, "that is `set Health.current`");
    game.call("muster.undo", Json::Null);
    assert_eq!(game.call("muster.undo", own.clone())["label"], "set Health.max");
    assert_eq!(game.call("muster.redo", own)["label"], "set Health.max");
    game.refuses("muster.schema", json!({ "other": 1 }), -32602, "unknown field");
}
