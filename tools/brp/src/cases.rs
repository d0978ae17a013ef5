//! The requests, in order. `~` is the module of the components, and `"$0"` the first entity that was spawned.

use serde_json::{Value as Json, json};

const NAME: &str = "bevy_ecs::name::Name";
const CHILD_OF: &str = "bevy_ecs::hierarchy::ChildOf";
const CHILDREN: &str = "bevy_ecs::hierarchy::Children";
const DISABLED: &str = "bevy_ecs::entity_disabling::Disabled";
const DEAD: u64 = 12345;

#[derive(Clone, Copy)]
pub enum Step {
    Ask,
    /// It starts a watch. The first events are compared.
    Watch,
    /// The events that it causes in that watch are compared.
    AskAndWatch,
}

pub struct Case {
    pub body: String,
    pub step: Step,
    /// The part of an answer that is compared.
    pub look: fn(Json) -> Json,
    /// The words with which the manual lists a difference.
    pub differs: Option<&'static str>,
}

impl Case {
    fn differs(self, words: &'static str) -> Self {
        Self { differs: Some(words), ..self }
    }

    fn look(self, look: fn(Json) -> Json) -> Self {
        Self { look, ..self }
    }

    fn step(self, step: Step) -> Self {
        Self { step, ..self }
    }
}

fn raw(body: impl ToString) -> Case {
    Case { body: body.to_string(), step: Step::Ask, look: |all| all, differs: None }
}

fn request(method: &str, params: Json) -> Json {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

fn world(method: &str, params: Json) -> Case {
    raw(request(&format!("world.{method}"), params))
}

fn spawn(components: Json) -> Case {
    world("spawn_entity", json!({ "components": components }))
}

fn with(method: &str, entity: impl Into<Json>, components: Json) -> Case {
    world(method, json!({ "entity": entity.into(), "components": components }))
}

fn get(entity: &str, components: &[&str]) -> Case {
    with("get_components", entity, json!(components))
}

fn mutate(entity: impl Into<Json>, component: &str, path: &str, value: Json) -> Case {
    world(
        "mutate_components",
        json!({ "entity": entity.into(), "component": component, "path": path, "value": value }),
    )
}

fn query(data: Json, filter: Json) -> Case {
    world("query", json!({ "data": data, "filter": filter }))
}

fn only_own(answer: Json) -> Json {
    answer["result"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|path| path.as_str().is_some_and(|path| path.starts_with('~')))
        .cloned()
        .collect()
}

pub fn cases() -> Vec<Case> {
    [
        values(),
        paths(),
        queries(),
        hierarchy(),
        resources(),
        watches(),
        schema(),
        envelope(),
        refusals(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn values() -> Vec<Case> {
    let sundry = json!({
        "flag": true, "letter": "ß", "wide": u64::MAX, "double": 0.1, "wait": { "secs": 1, "nanos": 5 }, "path": "a/b.png",
        "cell": [1, -2], "basis": [1, 2, 3, 4, 5, 6, 7, 8, 9], "tuple": [1, "a"], "array": [1, 2], "queue": [3], "set": [4],
        "by_name": { "a": 0.1 }, "by_number": { "1": "Calm", "2": { "Wary": 1.5 }, "3": { "Torn": [1, 2] } }, "maybe": { "id": "a", "count": 1 },
    });
    let place = json!({ "translation": [0.1, 2, 3], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] });
    let brain = json!({ "mood": { "Hunting": { "patience": 2 } }, "target": "$0", "title": "Grük", "bag": [{ "id": "a", "count": 1 }] });
    vec![
        spawn(
            json!({ "~Place": place, "~Health": { "current": 1, "max": 2 }, "~Sundry": sundry, NAME: "first" }),
        ),
        spawn(
            json!({ "~Brain": brain, "~Speed": 2.5, "~Pair": [1, -2], "~Marker": {}, "~Team": "Blue", "~Health": { "max": 9 } }),
        ),
        spawn(json!({ "~Marker": {}, "~Awkward": {} })),
        spawn(json!({})),
        get("$0", &["~Place", "~Health", "~Sundry", NAME]),
        get("$1", &["~Brain", "~Speed", "~Pair", "~Marker", "~Team", "~Health"]),
        get("$1", &["~Place", "~Nope", "~Speed"]),
        world(
            "get_components",
            json!({ "entity": "$1", "components": ["~Speed"], "strict": true }),
        ),
        world(
            "get_components",
            json!({ "entity": "$1", "components": ["~Place"], "strict": true }),
        ),
        world("get_components", json!({ "entity": "$1", "components": ["~Nope"], "strict": true })),
        get("$1", &["Speed"]).differs("name that files have"),
        with("insert_components", "$1", json!({ "~Health": { "current": 3 }, "~Place": {} })),
        get("$1", &["~Health", "~Place"]),
        with("remove_components", "$1", json!(["~Place", "~Sundry"])),
        world("list_components", json!({ "entity": "$0" })),
        world("list_components", json!({ "entity": "$1" })),
        world("list_components", Json::Null).look(only_own).differs("not among the components"),
        mutate("$2", "~Awkward", "twice", json!(3)),
        mutate("$2", "~Awkward", "twice.0", Json::Null),
        get("$2", &["~Awkward"]).differs(r#"`{"Some": null}`"#),
        mutate("$2", "~Awkward", "grid", json!({ "[1,2]": 3 })).differs("key that is no text"),
        mutate("$2", "~Awkward", "huge", json!(u128::MAX.to_string())).differs("beyond 64 bits"),
        with("remove_components", "$2", json!(["~Awkward"])),
        mutate("$1", "~Speed", "0", json!("inf")).differs("`\"inf\"`"),
        mutate("$1", "~Speed", "0", json!(1e39)).differs("too large for an `f32`"),
        mutate("$1", "~Speed", "0", json!(1)),
    ]
}

fn paths() -> Vec<Case> {
    vec![
        mutate("$0", "~Place", ".translation.y", json!(5)),
        mutate("$0", "~Place", "scale", json!([2, 2, 2])),
        mutate("$0", "~Health", "#1", json!(7)),
        mutate("$0", "~Sundry", "maybe.0.count", json!(8)),
        mutate("$0", "~Sundry", "tuple.1", json!("b")),
        mutate("$0", "~Sundry", "array[1]", json!(9)),
        mutate("$0", "~Sundry", "wait", json!({ "secs": 2, "nanos": 0 })),
        get("$0", &["~Place", "~Health", "~Sundry"]),
        mutate("$1", "~Brain", "bag[0].id", json!("b")),
        mutate("$1", "~Brain", "mood.patience", json!(3)),
        mutate("$1", "~Brain", "target", Json::Null),
        mutate("$1", "~Pair", ".1", json!(4)),
        mutate("$1", "~Team", "", json!("Red")),
        mutate("$1", "~Health", "", json!({ "max": 5 })),
        get("$1", &["~Health"]).differs("keeps the fields that"),
        mutate("$1", "~Health", "", json!({ "current": 3, "max": 5 })),
        with("insert_components", "$1", json!({ "~Marker": null })).differs("its default"),
        get("$1", &["~Brain", "~Pair", "~Team", "~Health"]),
        mutate("$1", "~Brain", "mood", json!({ "Torn": [1, 2] })),
        mutate("$1", "~Brain", "mood.1", json!(3)),
        mutate("$1", "~Brain", "bag[5].id", json!("b")),
        mutate("$1", "~Brain", "nope", json!(1)),
        mutate("$1", "~Brain", "title", json!(1)),
        mutate("$1", "~Brain", "target.0", json!("$0")),
        mutate("$1", "~Place", "scale", json!([1, 1, 1])),
        get("$1", &["~Brain"]),
        mutate("$1", "~Brain", "bag", json!([])),
        get("$1", &["~Brain"]).differs("A shorter list"),
        with("remove_components", "$1", json!(["~Brain"])),
        mutate("$0", "~Sundry", r#"by_name["a"]"#, json!(2)).differs("enter a map"),
        mutate("$0", "~Sundry", "tuple[0]", json!(2)).differs("index a tuple"),
        with("remove_components", "$0", json!(["~Sundry"])),
    ]
}

fn queries() -> Vec<Case> {
    let none = || json!({});
    vec![
        query(json!({ "components": ["~Health"] }), none()),
        query(
            json!({ "components": ["~Health"], "option": ["~Speed", "~Nope"], "has": ["~Marker", "~Nope"] }),
            none(),
        ),
        query(json!({ "option": "all" }), json!({ "with": ["~Health"] })),
        query(json!({ "components": ["~Marker"] }), json!({ "without": ["~Health", "~Nope"] })),
        query(json!({ "components": ["~Nope"] }), none()),
        query(none(), json!({ "with": ["~Nope"] })),
        world("query", json!({ "data": { "option": ["~Nope"] }, "strict": true })),
        query(json!({ "option": "some" }), none()),
        world("query", Json::Null)
            .look(|answer| answer["result"].as_array().map(Vec::len).into())
            .differs("the game's entities"),
    ]
}

fn hierarchy() -> Vec<Case> {
    let reparent = |entities: Json, parent: Json| {
        world("reparent_entities", json!({ "entities": entities, "parent": parent }))
    };
    let tree =
        || query(json!({ "option": [NAME, CHILD_OF, CHILDREN] }), json!({ "with": ["~Marker"] }));
    vec![
        reparent(json!(["$1", "$2"]), json!("$0")),
        spawn(json!({ "~Marker": {}, CHILD_OF: "$2", NAME: "grandchild" })),
        tree(),
        get("$0", &[CHILDREN, CHILD_OF]),
        world("list_components", json!({ "entity": "$2" })),
        reparent(json!(["$1"]), json!("$1")),
        reparent(json!(["$1"]), json!(DEAD)),
        reparent(json!([DEAD]), Json::Null),
        reparent(json!(["$1"]), Json::Null),
        mutate("$4", NAME, "", json!("renamed")),
        with("insert_components", "$4", json!({ DISABLED: {} })),
        tree(),
        query(json!({ "has": [DISABLED] }), json!({ "with": ["~Marker"] })),
        with("remove_components", "$4", json!([DISABLED])),
        tree(),
        world("despawn_entity", json!({ "entity": "$2" })),
        tree(),
        spawn(json!({ NAME: "first" })).differs("one entity at a time"),
    ]
}

fn resources() -> Vec<Case> {
    let score = |method: &str| world(method, json!({ "resource": "~Score" }));
    let mutate = |path: &str| {
        world("mutate_resources", json!({ "resource": "~Score", "path": path, "value": 4 }))
    };
    vec![
        world("list_resources", Json::Null).look(only_own),
        score("get_resources").differs("never had"),
        world("insert_resources", json!({ "resource": "~Score", "value": { "points": 3 } })),
        mutate(".points"),
        mutate("nope"),
        score("get_resources"),
        world("insert_resources", json!({ "resource": "~Score", "value": { "points": "a" } })),
        world("insert_resources", json!({ "resource": "~Nope", "value": {} })),
        world("get_resources", json!({ "resource": "~Health" })),
        score("remove_resources"),
        score("get_resources"),
        mutate("points"),
        score("remove_resources"),
    ]
}

fn watches() -> Vec<Case> {
    let watched = |case: Case| case.step(Step::AskAndWatch);
    vec![
        with("get_components+watch", "$1", json!(["~Health", "~Place", "~Nope"])).step(Step::Watch),
        watched(mutate("$1", "~Health", "current", json!(4))),
        watched(mutate("$1", "~Speed", "0", json!(4))),
        watched(mutate("$1", "~Health", "current", json!(4))).differs("has not changed"),
        watched(with("insert_components", "$1", json!({ "~Place": {} }))),
        watched(with("remove_components", "$1", json!(["~Place"]))),
        world(
            "get_components+watch",
            json!({ "entity": "$1", "components": ["~Health"], "strict": true }),
        )
        .step(Step::Watch),
        watched(mutate("$1", "~Health", "current", json!(5))),
        world("list_components+watch", json!({ "entity": "$3" })).step(Step::Watch),
        watched(with("insert_components", "$3", json!({ "~Speed": 1 }))),
        watched(with("remove_components", "$3", json!(["~Speed"]))),
        watched(world("despawn_entity", json!({ "entity": "$3" })))
            .look(|events| events[0].clone()),
        watched(raw(request("rpc.discover", Json::Null)))
            .look(|events| events[0].clone())
            .differs("ends the watch"),
    ]
}

fn schema() -> Vec<Case> {
    /// The entries that Muster has, without what says which traits a type has.
    fn shapes(answer: Json) -> Json {
        let wanted = |path: &str| {
            path.contains('~')
                || [
                    "f32",
                    "u64",
                    "char",
                    "glam::Vec3",
                    "glam::Mat3",
                    "(u8, alloc::string::String)",
                    "[i16; 2]",
                    "core::time::Duration",
                    "std::path::PathBuf",
                    CHILD_OF,
                    CHILDREN,
                ]
                .contains(&path)
                || [
                    "std::collections::HashSet<u32,",
                    "std::collections::HashMap<alloc::string::String, f32,",
                    "alloc::collections::VecDeque<u8>",
                    "core::option::Option<bevy_ecs::entity::Entity>",
                ]
                .iter()
                .any(|start| path.starts_with(start))
        };
        let mut all = answer["result"].as_object().cloned().unwrap_or_default();
        all.retain(|path, _| wanted(path));
        all.values_mut().filter_map(Json::as_object_mut).for_each(|keys| {
            keys.retain(|key, _| !["reflectTypes", "componentInfo"].contains(&&**key))
        });
        all.into()
    }
    let schema = |params| raw(request("registry.schema", params));
    let paths = |answer: Json| {
        answer["result"]
            .as_object()
            .into_iter()
            .flat_map(|all| all.keys())
            .filter(|path| path.starts_with('~'))
            .cloned()
            .collect()
    };
    vec![
        schema(Json::Null).look(shapes),
        schema(Json::Null).look(|answer| answer["result"]["~Health"]["componentInfo"].clone()),
        schema(Json::Null).look(|answer| answer["result"]["f32"]["reflectTypes"].clone()).differs("`reflectTypes`"),
        schema(Json::Null).look(|answer| answer["result"][NAME].clone()).differs("described as the text"),
        schema(json!({ "with_crates": ["muster_brp"], "type_limit": { "with": ["Component"], "without": ["Resource"] } })).look(paths),
        schema(json!({ "without_crates": ["muster_brp"] })).look(paths),
        raw(request("rpc.discover", Json::Null)).look(|answer| json!([answer["result"]["openrpc"], answer["result"]["info"]["version"], answer["result"]["info"]["title"]])),
        raw(request("rpc.discover", Json::Null)).look(|answer| answer["result"]["servers"][0]["name"].clone()).differs("`rpc.discover`"),
    ]
}

fn envelope() -> Vec<Case> {
    let speed =
        || request("world.get_components", json!({ "entity": "$1", "components": ["~Speed"] }));
    vec![
        raw("{"),
        raw("[]"),
        raw("4"),
        raw(r#"{"method": "rpc.discover", "id": "a"}"#),
        raw(r#"{"jsonrpc": "1.0", "method": "rpc.discover", "id": 2}"#),
        raw(r#"{"jsonrpc": "2.0", "method": "rpc.discover", "other": 1}"#),
        raw(r#"{"jsonrpc": "2.0", "method": "nope"}"#),
        raw(r#"{"jsonrpc": "2.0", "method": "nope", "id": null}"#).differs("An `id` of `null`"),
        raw(r#"{"jsonrpc": "2.0", "method": "a", "method": "b"}"#)
            .differs("key that is given twice"),
        raw(json!([
            speed(),
            3,
            request("world.list_components+watch", json!({ "entity": "$1" })),
            speed()
        ])),
        world("despawn_entity", Json::Null),
        world("despawn_entity", json!({ "entity": 0 })),
        world("despawn_entity", json!({ "entity": DEAD, "other": 1 })),
        world("list_components", json!({}))
            .look(|answer| answer.get("result").is_some().into())
            .differs("may be left out"),
        world("trigger_event", json!({ "event": "~Nope" })),
        world("write_message", json!({ "message": "~Nope" })),
        raw(request("schedule.list", Json::Null))
            .look(|answer| answer["error"].clone())
            .differs("schedules"),
    ]
}

/// These leave the worlds unequal, so they are the last.
fn refusals() -> Vec<Case> {
    vec![
        get("$3", &["~Speed"]),
        with("insert_components", DEAD, json!({ "~Speed": 1 })),
        with("insert_components", "$1", json!({ "~Nope": 1 })),
        with("insert_components", "$1", json!({ "~Health": { "nope": 1 } })),
        with("remove_components", "$1", json!(["~Nope"])),
        spawn(json!({ "~Team": "Green" })),
        mutate("$1", "~Health", "max", json!(1001)).differs("Ranges, rules"),
        world("reparent_entities", json!({ "entities": ["$1", "$0"], "parent": "$0" })),
        get("$1", &[CHILD_OF]).differs("changes nothing"),
        mutate(DEAD, "~Speed", "0", json!(1)).differs("panics"),
    ]
}
