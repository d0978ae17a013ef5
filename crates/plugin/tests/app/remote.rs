//! The app's world over the remote protocol.

use crate::{component_reflection::*, game::*};
use bevy_ecs::prelude::*;
use muster::{
    plugin::{Action, Failed, RemoteAddress, RemotePlugin},
    remote::Options,
};
use std::{
    io::{Read, Write},
    net::{Ipv4Addr, TcpStream},
    sync::{Arc, Mutex},
};

fn served(options: Options) -> Game {
    Game::unstarted(&[ORC, BAND], false, |app, plugin| {
        app.add_plugins(RemotePlugin::new(options.port(0)));
        plugin
    })
    .started()
}

/// Returns the whole response.
fn ask(game: &mut Game, method: &str, params: &str) -> String {
    let body = format!(r#"{{"jsonrpc": "2.0", "method": "{method}", "params": {params}}}"#);
    let mut stream = TcpStream::connect(game.world().resource::<RemoteAddress>().0).unwrap();
    write!(stream, "POST / HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let reader = std::thread::spawn(move || {
        let mut response = String::new();
        stream.read_to_string(&mut response).map(|_| response).unwrap()
    });
    game.until(|_| reader.is_finished());
    reader.join().unwrap()
}

#[test]
fn entities_have_bevys_numbers_and_a_refusal_is_no_change() {
    let mut game = served(Options::default());
    let orc = game.spawn("Orc");
    let set = |max: u32| {
        format!(
            r#"{{"entity": {}, "component": "Health", "path": "max", "value": {max}}}"#,
            orc.to_bits()
        )
    };
    let last_change =
        |game: &mut Game| game.world().entity(orc).get_ref::<Health>().unwrap().last_changed();
    let spawned = last_change(&mut game);
    assert!(ask(&mut game, "world.mutate_components", &set(1001)).contains("out of range"));
    assert_eq!(last_change(&mut game), spawned);
    assert!(ask(&mut game, "world.mutate_components", &set(77)).contains(r#""result":null"#));
    assert!(game.get::<Health>(orc).max == 77 && last_change(&mut game) != spawned);
}

#[test]
fn observers_see_a_spawned_entity_whole_and_the_plugins_archetypes_are_served() {
    let mut game = served(Options::default());
    let seen = Arc::new(Mutex::new(Vec::new()));
    let tell = Arc::clone(&seen);
    game.app.add_observer(move |added: On<Add<Health>>, all: Query<(&Health, Has<Follower>)>| {
        let (health, has_both) = all.get(added.entity).unwrap();
        tell.lock().unwrap().push((health.current, has_both));
    });
    ask(
        &mut game,
        "world.spawn_entity",
        r#"{"components": {"Health": {"current": 1}, "Follower": {}}}"#,
    );
    ask(
        &mut game,
        "world.spawn_entity",
        r#"{"components": {"Health": {"current": 2}, "Follower": {"leader": "me"}}}"#,
    );
    ask(
        &mut game,
        "muster.spawn_archetype",
        r#"{"archetype": "Orc", "components": {"Health": {"current": 3}}}"#,
    );
    assert_eq!(*seen.lock().unwrap(), [(1, true), (3, false)]);
}

#[test]
fn a_server_that_cannot_start_is_a_failure_and_the_game_goes_on() {
    let mut game = served(Options::default().listen(Ipv4Addr::UNSPECIFIED));
    let failed = game.next::<Failed>();
    assert!(
        failed.action == Action::Serve && failed.diagnostics.to_string().contains("needs a token")
    );
    assert!(!game.world().contains_resource::<RemoteAddress>());
    game.spawn("Orc");
}
