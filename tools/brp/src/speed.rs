//! The time that a query of 10,000 entities takes.

use crate::{component_reflection::*, peers::Peer};
use bevy_math::{Quat, Vec3};
use muster::{Bevy, Hecs};
use std::time::Duration;

const ENTITIES: usize = 10_000;
const ROUNDS: usize = 21;

fn creatures() -> impl Iterator<Item = (Place, Health, Brain)> {
    (0..ENTITIES).map(|index| {
        let x = index as f32 * 0.37;
        let place = Place {
            translation: Vec3::new(x.sin() * 300.0, 0.0, x),
            rotation: Quat::from_rotation_y(x),
            scale: Vec3::ONE,
        };
        let bag =
            (0..index % 4).map(|slot| Item { id: format!("potion_{slot}"), count: 3 }).collect();
        let mood = if index % 3 == 0 { Mood::Hunting { patience: x.fract() } } else { Mood::Calm };
        (
            place,
            Health { current: x % 40.0, max: 40.0 },
            Brain { mood, target: None, title: format!("Goblin {index}"), bag },
        )
    })
}

fn median(times: impl Iterator<Item = Duration>) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

pub fn run() {
    let (mut on_bevy, mut on_hecs) = (bevy_ecs::world::World::new(), muster::hecs::World::new());
    on_bevy.spawn_batch(creatures());
    on_hecs.spawn_batch(creatures());
    let bevy = Peer::bevy(|world| _ = world.spawn_batch(creatures()));
    let mut peers = [
        bevy,
        Peer::muster::<Bevy>("Muster on Bevy", on_bevy),
        Peer::muster::<Hecs>("Muster on hecs", on_hecs),
    ];
    let paths = ["Place", "Health", "Brain"]
        .map(|name| format!("muster_brp::component_reflection::{name}"));
    let query = serde_json::json!({ "jsonrpc": "2.0", "method": "world.query", "params": { "data": { "components": paths } } }).to_string();
    // They take turns, so that a busy moment of the machine hits each alike.
    let rounds =
        Vec::from_iter((0..ROUNDS).map(|_| peers.each_mut().map(|peer| peer.exchange(&query))));
    println!(
        "\n| {ENTITIES} entities | round trip, ms | ratio | longest frame, ms | a whole idle frame, ns |\n|---|--:|--:|--:|--:|"
    );
    let round_trip = |peer: usize| median(rounds.iter().map(|round| round[peer].round_trip));
    for (index, peer) in peers.iter_mut().enumerate() {
        let rows = &rounds[0][index].body()["result"];
        assert!(
            rows.as_array()
                .unwrap()
                .iter()
                .filter(|row| row["components"].as_object().unwrap().len() == 3)
                .count()
                == ENTITIES
        );
        let longest = median(
            rounds
                .iter()
                .map(|round| round[index].frames.iter().copied().max().unwrap_or_default()),
        );
        let idle = median((0..10_001).map(|_| peer.frame())) * 1e6;
        println!(
            "| {} | {:.1} | {:.2} | {longest:.1} | {idle:.0} |",
            peer.name,
            round_trip(index),
            round_trip(index) / round_trip(0)
        );
    }
}
