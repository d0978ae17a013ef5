//! The remote protocol, from the bytes of a connection to the world.

use crate::{FACTORY, LIBRARY, fixture};
use muster::{
    Format, Hecs, Prefab, SceneSaver,
    hecs::World,
    remote::__private::{answer_without_socket, serde_json},
};
use std::sync::{LazyLock, OnceLock};

static CHIEF: LazyLock<Prefab<Hecs>> =
    LazyLock::new(|| Prefab::new(&FACTORY, LIBRARY.get("GoblinChief").unwrap()).unwrap());
/// The saves of the world that each input starts with.
static START: OnceLock<[Option<Vec<u8>>; 2]> = OnceLock::new();

const CALLS: [(&str, &str); 14] = [
    (
        "world.query",
        r#"{"data": {"components": ["Body"], "option": "all", "has": ["Bag"]}, "filter": {"without": ["Flat"]}}"#,
    ),
    (
        "world.get_components+watch",
        r#"{"entity": 4294967295, "components": ["Everything", "bevy_ecs::name::Name"]}"#,
    ),
    (
        "world.mutate_components",
        r#"{"entity": 4294967295, "component": "Everything", "path": "grid", "value": {"[1,2]": {"Capsule": [1, 2]}}}"#,
    ),
    (
        "world.mutate_components",
        r#"{"entity": 4294967295, "component": "Bag", "path": ".held#0", "value": {"id": "a"}}"#,
    ),
    (
        "world.insert_components",
        r#"{"entity": 4294967294, "components": {"Links": {"threat": {"4294967295": 1}}, "Body": {"shape": "Point"}}}"#,
    ),
    (
        "world.spawn_entity",
        r#"{"components": {"Everything": {"nested": {"Some": null}, "wait": {"secs": 1, "nanos": 2}}, "bevy_ecs::hierarchy::ChildOf": 4294967294}}"#,
    ),
    (
        "world.remove_components",
        r#"{"entity": 4294967295, "components": ["Bag", "bevy_ecs::entity_disabling::Disabled"]}"#,
    ),
    ("world.reparent_entities", r#"{"entities": [4294967293, 4294967295], "parent": 4294967294}"#),
    ("world.insert_resources", r#"{"resource": "WorldClock", "value": {"speed": 2}}"#),
    ("muster.provenance", r#"{"entity": 4294967294, "component": "Transform", "path": "scale.x"}"#),
    (
        "muster.call",
        r#"{"entity": 4294967294, "component": "Inventory", "method": "add", "args": ["a", 1]}"#,
    ),
    ("muster.save", r#"{"as": "level", "format": "toml", "entities": [4294967293]}"#),
    (
        "muster.spawn_archetype",
        r#"{"archetype": "Torch", "components": {"Transform": {"scale": {"y": 2}}}}"#,
    ),
    (
        "muster.edit",
        r#"{"gesture": 1, "edits": [{"do": "spawn", "archetype": "GoblinChief", "as": 7, "children": {"torch": null}},
            {"do": "set", "entity": 7, "component": "Inventory", "path": "items", "text": "Append([(id: \"a\")])"},
            {"do": "duplicate", "entity": 7}, {"do": "name", "entity": 7, "name": "a"}, {"do": "despawn", "entity": 4294967293},
            {"do": "enable", "entity": 7, "component": "Target", "enabled": false}, {"do": "reparent", "entity": 7, "parent": 4294967294, "index": 0}]}"#,
    ),
];

fn body((method, params): (&str, &str)) -> String {
    format!(r#"{{"jsonrpc": "2.0", "id": 1, "method": "{method}", "params": {params}}}"#)
}

fn post(body: &[u8]) -> Vec<u8> {
    [
        format!("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n", body.len())
            .as_bytes(),
        body,
    ]
    .concat()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let undone = |call| {
        [call, ("muster.undo", "null"), ("muster.redo", "null")].map(body).join("\0").into_bytes()
    };
    let chunked = b"POST / HTTP/1.1\r\nHost: [::1]:1\r\nTransfer-Encoding: chunked\r\n\r\n2;a\r\n[]\r\n0\r\nA: b\r\n\r\n";
    let batch = format!("[{}]", CALLS.map(body)[..4].join(","));
    CALLS
        .map(undone)
        .into_iter()
        .chain([chunked.into(), post(body(CALLS[0]).as_bytes()), batch.into()])
        .collect()
}

/// The input is a connection's bytes; or bodies with a NUL between them, as a fuzzer would seldom get their lengths right.
pub fn run(bytes: &[u8]) {
    let mut world = World::new();
    let bag = fixture::Bag { held: Some(fixture::item("a", 1)), ..Default::default() };
    world.spawn((fixture::Body::default(), fixture::Everything::default(), bag));
    CHIEF.spawn(&mut world).unwrap();
    let is_bare = matches!(bytes.first(), Some(b'{' | b'['));
    let sent = if is_bare {
        bytes.split(|byte| *byte == 0).flat_map(post).collect()
    } else {
        bytes.to_vec()
    };
    let state = |world: &World| {
        [SceneSaver::new(&FACTORY), SceneSaver::new(&FACTORY).as_level()]
            .map(|saver| saver.save(world, Format::Binary).ok().map(|saved| saved.bytes))
    };
    let mut before = START.get_or_init(|| state(&world)).clone();
    answer_without_socket(&FACTORY, (&mut world, &LIBRARY), &sent, |answer, world| {
        let (answer, after) =
            (serde_json::from_slice::<serde_json::Value>(answer).unwrap(), state(world));
        assert!(answer.get("error").is_none() || before == after, "{answer}");
        before = after;
    });
}
