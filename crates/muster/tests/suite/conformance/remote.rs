//! The remote protocol on every adapter.

use super::*;
use crate::remote::{Served, mutation, number};
use muster::remote::Options;
use serde_json::{Value as Json, json};

const HEALTH: &str = "suite::conformance::Health";
const SCORE: &str = "suite::conformance::Score";
const NAME: &str = "bevy_ecs::name::Name";
const CHILD_OF: &str = "bevy_ecs::hierarchy::ChildOf";
const CHILDREN: &str = "bevy_ecs::hierarchy::Children";
const DISABLED: &str = "bevy_ecs::entity_disabling::Disabled";

fn served<A: TestWorld>(game: Game<A>) -> Served<A> {
    Served::new(game.factory, game.world, Options::default())
}

fn selected<A: TestWorld>(game: &mut Served<A>, query: Json) -> Json {
    game.call("world.query", query)
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["entity"].clone())
        .collect()
}

pub fn spawns_queries_and_despawns<A: TestWorld>(game: Game<A>) {
    let mut game = served(game);
    let one = game.spawn(json!({ HEALTH: { "points": 3, "locked": false }, "Engine": null }));
    let other = game.spawn(json!({ "Chase": { "prey": one }, HEALTH: { "points": 4 } }));
    assert_eq!(A::query_health(&mut game.world), [3, 4]);
    assert_eq!(game.get(&other, "Chase"), json!({ "prey": one, "speed": 2 }));
    assert_eq!(
        game.call("world.list_components", json!({ "entity": one })),
        json!(["suite::conformance::Engine", HEALTH])
    );

    let query = json!({ "data": { "components": [HEALTH], "option": ["Engine", "Nope"], "has": ["Chase", "Nope"] }, "filter": { "without": ["Chase"] } });
    let row = json!({ "entity": one, "components": { HEALTH: { "points": 3, "locked": false }, "Engine": {} }, "has": { "Chase": false, "Nope": false } });
    assert_eq!(game.call("world.query", query), json!([row]));
    let all = game.call(
        "world.query",
        json!({ "data": { "option": "all" }, "filter": { "with": ["Chase"] } }),
    );
    assert_eq!(
        Vec::from_iter(all[0]["components"].as_object().unwrap().keys()),
        ["suite::conformance::Chase", HEALTH]
    );
    assert_eq!(selected(&mut game, json!({ "data": { "components": ["Nope"] } })), json!([]));
    game.refuses(
        "world.query",
        json!({ "data": { "has": ["Nope"] }, "strict": true }),
        -23402,
        "no component `Nope`",
    );

    let lenient = game.call(
        "world.get_components",
        json!({ "entity": one, "components": ["Engine", "Aim", "Nope"] }),
    );
    assert_eq!(
        json!([
            lenient["components"],
            lenient["errors"]["Aim"]["code"],
            lenient["errors"]["Nope"]["code"]
        ]),
        json!([{ "Engine": {} }, -23403, -23402])
    );
    game.call(
        "world.remove_components",
        json!({ "entity": other, "components": [HEALTH, "Chase", "Aim"] }),
    );
    game.call("world.despawn_entity", json!({ "entity": one }));
    assert_eq!(
        (selected(&mut game, Json::Null), A::query_health(&mut game.world)),
        (json!([other]), vec![])
    );
    game.refuses(
        "world.get_components",
        json!({ "entity": one, "components": [] }),
        -23401,
        "there is no entity",
    );
}

pub fn refuses_all_of_a_request_or_none<A: TestWorld>(game: Game<A>) {
    let mut game = served(game);
    let entity = game.spawn(json!({ HEALTH: { "locked": true }, "Engine": {}, "Look": {} }));
    let chaser = game.spawn(json!({ "Chase": { "prey": entity } }));
    let of =
        |entity: &Json, components: Json| json!({ "entity": entity, "components": components });
    game.refuses(
        "world.remove_components",
        of(&entity, json!(["Engine", HEALTH, "Look"])),
        -23402,
        "it is locked",
    );
    game.refuses(
        "world.remove_components",
        of(&chaser, json!([HEALTH])),
        -23402,
        "`Chase` requires it",
    );
    game.refuses(
        "world.insert_components",
        of(&entity, json!({ "Aim": {}, HEALTH: { "points": 9 }, "Look": { "mesh": "a" } })),
        -23402,
        "not on an instance",
    );
    game.refuses(
        "world.insert_components",
        of(&entity, json!({ "Aim": {}, HEALTH: {}, "Health": {} })),
        -32602,
        "given twice",
    );
    game.refuses(
        "world.insert_components",
        of(&entity, json!({ SCORE: {} })),
        -23402,
        "is not a component",
    );
    game.refuses(
        "world.spawn_entity",
        json!({ "components": { "Aim": {}, "Chase": {} } }),
        -23402,
        "`prey` is missing",
    );
    let next = game.spawn(json!({}));
    assert!(next.as_u64().unwrap() >> 32 == 0, "the refused spawn has used no slot");
    assert_eq!(game.call("muster.undo", Json::Null)["label"], "spawn an entity");
    game.call("muster.undo", Json::Null);
    assert_eq!(
        selected(&mut game, Json::Null),
        json!([entity]),
        "and the refusals have made no step"
    );
}

pub fn keeps_a_hierarchy_by_bevys_components<A: TestWorld>(game: Game<A>) {
    let mut game = served(game);
    let root = game.spawn(json!({ NAME: "ship" }));
    let [first, second] =
        [(); 2].map(|()| game.spawn(json!({ CHILD_OF: root, HEALTH: { "points": 1 } })));
    assert_eq!(muster::find_named::<A>(&game.world, "ship"), Some(game.entity(&root)));
    assert_eq!(
        (game.get(&root, CHILDREN), game.get(&first, CHILD_OF)),
        (json!([first, second]), root.clone())
    );
    game.refuses(
        "world.reparent_entities",
        json!({ "entities": [second, root], "parent": first }),
        -23404,
        "its own ancestor",
    );
    game.refuses(
        "world.reparent_entities",
        json!({ "entities": [first], "parent": first }),
        -23404,
        "its own ancestor",
    );
    game.refuses(
        "world.reparent_entities",
        json!({ "entities": [first, 12345] }),
        -23401,
        "no entity 12345",
    );
    game.call("world.reparent_entities", json!({ "entities": [second], "parent": first }));
    assert_eq!(game.factory.parent(&game.world, game.entity(&second)), Some(game.entity(&first)));

    game.call(
        "world.insert_components",
        json!({ "entity": first, "components": { DISABLED: {} } }),
    );
    assert_eq!(
        (selected(&mut game, Json::Null), A::query_health(&mut game.world)),
        (json!([root]), vec![])
    );
    assert_eq!(
        selected(&mut game, json!({ "data": {}, "filter": { "with": [DISABLED] } }))
            .as_array()
            .unwrap()
            .len(),
        2
    );
    game.call(
        "world.remove_components",
        json!({ "entity": first, "components": [DISABLED, CHILD_OF] }),
    );
    game.set(&root, NAME, "", json!("wreck"));
    assert_eq!(
        (game.call("world.list_components", json!({ "entity": root })), game.get(&root, NAME)),
        (json!([NAME]), json!("wreck"))
    );
    game.call("world.despawn_entity", json!({ "entity": first }));
    assert_eq!(selected(&mut game, Json::Null), json!([root]));
}

pub fn serves_resources<A: TestWorld>(game: Game<A>) {
    let mut game = served(game);
    let score = json!({ "resource": SCORE });
    assert_eq!(game.call("world.list_resources", Json::Null), json!([SCORE]));
    game.refuses("world.get_resources", score.clone(), -23502, "has no `Score`");
    game.refuses("world.get_resources", json!({ "resource": HEALTH }), -23501, "is not a resource");
    game.refuses(
        "world.insert_resources",
        json!({ "resource": SCORE, "value": { "points": -1 } }),
        -23501,
        "does not fit",
    );
    for points in [1, 2] {
        game.call(
            "world.insert_resources",
            json!({ "resource": SCORE, "value": { "points": points } }),
        );
        assert_eq!(A::score(&mut game.world), [Score { points, leader: None }]);
        game.call(
            "world.mutate_resources",
            json!({ "resource": SCORE, "path": ".points", "value": 7 }),
        );
        assert_eq!(
            game.call("world.get_resources", score.clone()),
            json!({ "value": { "points": 7, "leader": null } })
        );
        assert_eq!(selected(&mut game, Json::Null), json!([]));
        let edits =
            json!([{ "do": "remove", "component": SCORE }, { "do": "despawn", "entity": 12345 }]);
        game.refuses("muster.edit", json!({ "edits": edits }), -23401, "no entity");
        game.call("world.remove_resources", score.clone());
        assert_eq!(
            (A::score(&mut game.world), selected(&mut game, Json::Null)),
            (vec![], json!([]))
        );
    }
    game.refuses(
        "world.mutate_resources",
        json!({ "resource": SCORE, "path": "points", "value": 1 }),
        -23502,
        "has no `Score`",
    );
    game.call("muster.undo", Json::Null);
    assert_eq!(A::score(&mut game.world), [Score { points: 7, leader: None }]);
}

pub fn watches_values_and_components<A: TestWorld>(mut game: Game<A>) {
    let entity = game.spawn(1, None);
    let (mut game, id) = (served(game), json!(number::<A>(entity)));
    let mut values = game.watch(
        "world.get_components+watch",
        json!({ "entity": id, "components": [HEALTH, "Aim"], "strict": true }),
    );
    let mut list = game.watch("world.list_components+watch", json!({ "entity": id }));
    (0..5).for_each(|_| game.frame());
    game.factory.get_mut(&mut game.world, entity, "Health").unwrap().set("points", 2_u32).unwrap();
    let first = json!({ "jsonrpc": "2.0", "id": 7, "result": { "components": { HEALTH: { "points": 2, "locked": false } }, "removed": [] } });
    assert_eq!(
        values.event(|| game.frame()),
        Some(first),
        "there is no opening snapshot, and no event for a quiet frame"
    );

    game.factory.add(&mut game.world, entity, "Aim").unwrap();
    game.factory.remove(&mut game.world, entity, "Health").unwrap();
    assert_eq!(
        values.event(|| game.frame()).unwrap()["result"],
        json!({ "components": { "Aim": { "target": null } }, "removed": [HEALTH] })
    );
    assert_eq!(
        list.event(|| game.frame()).unwrap()["result"],
        json!({ "added": ["suite::conformance::Aim"], "removed": [HEALTH] })
    );
    game.factory.despawn(&mut game.world, entity).unwrap();
    let mut late = game.watch("world.list_components+watch", json!({ "entity": id }));
    for watch in [&mut values, &mut list, &mut late] {
        assert_eq!(watch.event(|| game.frame()).unwrap()["error"]["code"], -23401);
        assert_eq!(watch.event(|| game.frame()), None);
    }
}

pub fn spawns_archetypes_and_undoes<A: TestWorld>(game: Game<A>) {
    let library = game.library(r#"(components: { "Health": (points: 9, locked: true), "Aim": (target: Some(Child("gun"))) }, children: { "gun": () })"#);
    let mut game = served(game);
    game.refuses(
        "muster.spawn_archetype",
        json!({ "archetype": "Ship" }),
        -32003,
        "serves no archetypes",
    );
    game.library = Some(library);
    assert_eq!(game.call("muster.list_archetypes", Json::Null), json!(["Ship"]));
    game.refuses(
        "muster.spawn_archetype",
        json!({ "archetype": "Shop" }),
        -32003,
        "did you mean `Ship`?",
    );
    let given =
        json!({ "archetype": "Ship", "components": { HEALTH: { "points": 5 }, "Engine": {} } });
    let ship = game.call("muster.spawn_archetype", given)["entity"].take();
    assert_eq!(game.get(&ship, HEALTH), json!({ "points": 5, "locked": true }));
    let gun = game.get(&ship, "Aim")["target"].take();
    assert_eq!(
        [game.get(&ship, NAME), game.get(&gun, NAME), game.get(&gun, CHILD_OF)],
        [json!("Ship"), json!("gun"), ship.clone()]
    );

    game.call("world.mutate_components", mutation(&ship, HEALTH, "points", json!(6)));
    for (method, step, health) in [
        ("muster.undo", "set Health.points", &[5][..]),
        ("muster.undo", "spawn Ship", &[]),
        ("muster.redo", "spawn Ship", &[5]),
        ("muster.redo", "set Health.points", &[6]),
    ] {
        assert_eq!(
            (&game.call(method, Json::Null)["label"], &*A::query_health(&mut game.world)),
            (&json!(step), health)
        );
    }
}

pub fn says_what_undo_cannot_bring_back<A: TestWorld>(mut game: Game<A>) {
    let entity = game.spawn(1, None);
    A::add_unregistered(&mut game.world, entity);
    let mut game = served(game);
    game.call("world.despawn_entity", json!({ "entity": number::<A>(entity) }));
    assert!(
        game.call("muster.undo", Json::Null)["label"]
            .as_str()
            .unwrap()
            .contains("leaves out the components that are not registered")
    );
    assert_eq!(A::query_health(&mut game.world), [1]);
}
