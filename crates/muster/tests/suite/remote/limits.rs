//! The stated limits, and that no client holds up the game.

use super::*;
use fixture::{Body, Flat};

#[test]
fn too_much_is_refused_with_no_frame() {
    let mut game = fixture_game(Options::default());
    let with = |headers: String| format!("POST / HTTP/1.1\r\n{HOST}{headers}").into_bytes();
    let nested = |depth: usize| post(HOST, "[".repeat(depth) + &"]".repeat(depth));
    let batch =
        |count| Json::from(vec![request("world.list_resources", Json::Null); count]).to_string();
    for (bytes, status, words) in [
        (with(format!("Long: {}", "x".repeat(16 << 10))), 431, "16384 bytes"),
        (with("A: b\r\n".repeat(64) + "\r\n"), 431, "64 headers"),
        (with("Content-Length: 2097153\r\n\r\n".into()), 413, "2097152 bytes"),
        (with("Content-Length: 99999999999999999999999\r\n\r\n".into()), 413, "2097152 bytes"),
        (
            with("Transfer-Encoding: chunked\r\n\r\nffffffffffffffff\r\n".into()),
            413,
            "2097152 bytes",
        ),
        (post(HOST, vec![b' '; 3 << 20]), 413, "2097152 bytes"),
        (nested(65), 200, "more than 64 deep"),
        (nested(500_000), 200, "more than 64 deep"),
        (post(HOST, batch(1025)), 200, "at most 1024 requests"),
    ] {
        let response = game.send(&bytes).response(|| {});
        assert!(
            response.status == status
                && response.body["error"]["message"].as_str().unwrap().contains(words),
            "{response:?}"
        );
    }
    assert_eq!(game.answer(batch(1024)).as_array().unwrap().len(), 1024);
    assert!(game.exchange(&nested(64)).body.is_array());
    assert!(game.answer(" ".repeat((2 << 20) - 2) + "[]").is_array());
    game.refuses(
        "world.query",
        json!({ "data": { "has": vec!["Body"; 4097] } }),
        -32002,
        "at most 4096",
    );
}

#[test]
fn a_silent_or_dribbling_client_is_dropped() {
    let game = fixture_game(Options::default().idle_time(Duration::from_millis(200)));
    assert!(game.send(b"").is_closed_in_the_end());
    let mut socket = game.send(b"POST / HTTP/1.1\r\nSlow: ");
    let mut writer = socket.0.try_clone().unwrap();
    assert_eq!(socket.response(|| _ = writer.write(b"x")).status, 408);
}

#[test]
fn a_request_that_the_game_does_not_get_to_never_runs() {
    let mut game = fixture_game(Options::default().idle_time(Duration::from_millis(200)));
    let spawn = post(HOST, request("world.spawn_entity", json!({ "components": {} })).to_string());
    let response = game.send(&spawn).response(|| {});
    assert!(
        response.status == 503
            && response.body["error"]["message"].as_str().unwrap().contains("it is not run")
    );
    game.frame();
    assert!(game.world.is_empty());

    let mut game = fixture_game(Options::default().idle_time(Duration::from_secs(100)));
    let mut given_up = game.send(&spawn);
    given_up.0.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(given_up.response(|| {}).status, 503);
    game.frame();
    assert!(game.world.is_empty());
}

#[test]
fn one_connection_too_many_is_refused_until_another_ends() {
    let mut game = fixture_game(Options::default().idle_time(Duration::from_secs(100)));
    let mut stalled = Vec::from_iter((0..128).map(|_| game.send(b"POST / HT")));
    let response = game.exchange(&discover(HOST));
    assert!(
        response.status == 503
            && response.body["error"]["message"].as_str().unwrap().contains("128 connections")
    );
    stalled.pop().unwrap().0.write_all(b"\r\n\r\n").unwrap();
    assert!((0..1000).any(|_| game.exchange(&discover(HOST)).status == 200));
}

/// As the inspector for VS Code does, for each entity.
#[test]
fn a_burst_of_more_connections_than_that_is_served_in_turn() {
    let mut game = fixture_game(Options::default());
    let address = game.server.address();
    let burst = std::thread::spawn(move || {
        let open = |_| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.write_all(&discover(HOST)).map(|()| stream).unwrap()
        };
        let status = |mut stream: &TcpStream| {
            let mut start = [0; 12];
            stream.read_exact(&mut start).map(|()| start).unwrap()
        };
        Vec::from_iter((0..300).map(open)).iter().all(|stream| status(stream) == *b"HTTP/1.1 200")
    });
    while !burst.is_finished() {
        game.frame();
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(burst.join().unwrap());
}

#[test]
fn watches_are_counted_and_one_whose_client_left_makes_room() {
    let mut game = fixture_game(Options::default());
    let of = json!({ "entity": game.spawn(json!({})) });
    let mut watches =
        Vec::from_iter((0..64).map(|_| game.watch("world.list_components+watch", of.clone())));
    let mut next = game.watch("world.list_components+watch", of.clone());
    assert_eq!(next.event(|| game.frame()).unwrap()["error"]["code"], -32002);
    watches.pop();
    let finds_room = |_| {
        let entity = game.spawn(json!({}));
        let mut next = game.watch("world.list_components+watch", json!({ "entity": entity }));
        game.world.insert_one(game.entity(&entity), Body::default()).unwrap();
        next.event(|| game.frame()).unwrap().get("result").is_some()
    };
    assert!((0..5000).any(finds_room));
}

#[test]
fn a_client_that_does_not_read_holds_up_nothing_and_misses_no_last_value() {
    let mut game = fixture_game(Options::default().idle_time(Duration::from_secs(100)));
    let entity = game.world.spawn((Flat { text: "x".repeat(200_000), ..Flat::default() },));
    let mut watch = game.watch(
        "world.get_components+watch",
        json!({ "entity": number::<Hecs>(entity), "components": ["Flat"] }),
    );
    // Far more than a socket's buffers hold.
    for frame in 1..=300 {
        game.world.get::<&mut Flat>(entity).unwrap().signed = frame;
        game.frame();
    }
    assert_eq!(game.call("world.list_resources", Json::Null), json!([]));
    let values = std::iter::from_fn(|| {
        watch.event(|| game.frame())?["result"]["components"]["Flat"]["signed"].as_i64()
    });
    let before_the_last = values.take_while(|value| *value != 300).count();
    assert!(before_the_last < 299, "those that it had no room for were sent as one");
}

#[test]
fn with_no_budget_a_query_and_a_batch_take_many_frames_and_others_get_their_turn() {
    let mut game = fixture_game(Options::default().budget(Duration::ZERO));
    let entities = Vec::from_iter(game.world.spawn_batch((0..4000).map(|_| (Body::default(),))));
    let mut query = game.send(&post(
        HOST,
        request("world.query", json!({ "data": { "components": ["Body"] } })).to_string(),
    ));
    let mut watch =
        game.watch("world.list_components+watch", json!({ "entity": number::<Hecs>(entities[0]) }));
    game.world.insert_one(entities[0], Flat::default()).unwrap();
    assert!(watch.event(|| game.frame()).is_some());
    game.call("world.despawn_entity", json!({ "entity": number::<Hecs>(entities[3999]) }));
    assert_eq!(query.response(|| game.frame()).body["result"].as_array().unwrap().len(), 3999);
    assert!(game.frames >= 500);

    let before = game.frames;
    game.answer(Json::from(vec![request("rpc.discover", Json::Null); 50]).to_string());
    assert!(game.frames - before >= 50);
}

#[test]
fn an_idle_frame_allocates_nothing() {
    let mut game = fixture_game(Options::default());
    game.spawn(json!({ "Body": {} }));
    assert_eq!(allocation_counter::measure(|| (0..100).for_each(|_| game.frame())).count_total, 0);
}

#[test]
fn a_request_makes_no_more_entities_than_one_spawn_may() {
    let mut game = fixture_game(Options::default());
    let root = game.world.spawn(());
    let mut parent = root;
    for child in Vec::from_iter(game.world.spawn_batch((0..100_000).map(|_| (0_u8,)))) {
        game.factory
            .set_parent(&mut game.world, child, Some(std::mem::replace(&mut parent, child)))
            .unwrap();
    }
    let edits = json!({ "edits": [{ "do": "duplicate", "entity": number::<Hecs>(root) }] });
    assert_eq!(game.answer(request("muster.edit", edits).to_string())["error"]["code"], -32002);
    assert_eq!(game.world.len(), 100_001);
}
