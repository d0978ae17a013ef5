//! Replication: values, the handshake, limits and bad packets. The conformance suite has the rest.

mod enums;

use crate::{
    fixture::{Components, Everything, Flat, Kind},
    strategies::{config, everything, flat},
    support::{Dice, sealed},
};
use muster::{
    ComponentList, ErrorKind, Hecs, Library, ListFor, ValueRef,
    hecs::{Entity, World},
    net::{Client, Connection, Protocol, Server},
    prelude::*,
};
use proptest::prelude::*;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq)]
struct Cargo {
    all: Everything,
    flat: Flat,
    kind: Kind,
    stats: Stats,
    threat: BTreeMap<Entity, u8>,
    friend: Option<Entity>,
    note: String,
    level: u8,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Stats {
    shown: i32,
    secret: String,
}

reflect_type!(Stats, value, {
    reflect_field!(shown, replicated);
    reflect_field!(secret);
});
reflect_type!(Cargo, {
    reflect_field!(all, replicated);
    reflect_field!(flat, replicated);
    reflect_field!(kind, replicated);
    reflect_field!(stats);
    reflect_field!(threat, replicated);
    reflect_field!(friend, replicated);
    reflect_field!(note, replicated);
    reflect_field!(level, skip);
    reflect_property!(
        rank,
        get = |cargo: &Cargo| cargo.level,
        set = |cargo: &mut Cargo, rank: u8| if rank < 200 {
            cargo.level = rank;
            Ok(())
        } else {
            Err("too high")
        },
        replicated
    );
});
register_components! { struct All: Components { more: [Cargo] } }

struct Pair {
    server: Server<Hecs>,
    client: Client<Hecs>,
    connection: Connection,
    world: World,
    copy: World,
}

const SALT: u32 = 7;

impl Pair {
    fn with(protocol: &Protocol<Hecs>) -> Self {
        let (server, client) = (Server::new(protocol), Client::with_salt(protocol, SALT));
        let connection = server.accept(&client.hello()).unwrap();
        Self { server, client, connection, world: World::new(), copy: World::new() }
    }

    fn new() -> Self {
        Self::with(&Protocol::new(&All::factory(), None).unwrap())
    }

    fn packets(&mut self) -> Vec<Vec<u8>> {
        self.server.update(&self.world).unwrap();
        self.server.packets(&mut self.connection)
    }

    /// Runs until the client is in step, and returns all that it was sent.
    fn settle(&mut self) -> Vec<u8> {
        let mut sent = Vec::new();
        while sent.is_empty() || !self.connection.is_in_step() {
            for packet in self.packets() {
                self.client.receive(&mut self.copy, &packet).unwrap();
                sent.extend(packet);
            }
            self.connection.acknowledge(&self.client.acknowledgement()).unwrap();
        }
        sent
    }

    fn copies(&self) -> Vec<Cargo> {
        self.copy.query::<&Cargo>().iter().cloned().collect()
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn every_kind_of_value_arrives_bit_for_bit(states in proptest::collection::vec((everything(), flat()), 3)) {
        let mut pair = Pair::new();
        let entity = pair.world.spawn(());
        for (level, (all, flat)) in (1..).zip(states) {
            let cargo = Cargo { all, kind: flat.kind, flat, level, ..Cargo::default() };
            pair.world.insert_one(entity, cargo.clone()).unwrap();
            pair.settle();
            let copies = pair.copies();
            prop_assert_eq!(ValueRef::new(&copies[0]), ValueRef::new(&cargo));
        }
    }
}

#[test]
fn only_changed_replicated_fields_leave_the_server() {
    let mut pair = Pair::new();
    let stats = Stats { shown: -3, secret: "treasure".into() };
    let entity = pair.world.spawn((Cargo { stats, ..Cargo::default() },));
    assert!(!pair.settle().windows(8).any(|bytes| bytes == b"treasure"));
    assert_eq!(pair.copies()[0].stats, Stats { shown: -3, secret: String::new() });
    let idle = pair.settle().len();
    pair.world.get::<&mut Cargo>(entity).unwrap().stats.shown = 5;
    assert_eq!((idle, pair.settle().len(), pair.copies()[0].stats.shown), (6, 6 + 5, 5));
}

#[test]
fn keys_that_are_out_of_sight_come_apart_when_they_arrive() {
    let mut pair = Pair::new();
    let [a, b] = [0; 2].map(|_| pair.world.spawn(()));
    let holder = pair.world.spawn((Cargo { threat: [(a, 1), (b, 2)].into(), ..Cargo::default() },));
    pair.server.update(&pair.world).unwrap();
    for packet in pair.server.packets_showing(&mut pair.connection, |entity| entity == holder) {
        pair.client.receive(&mut pair.copy, &packet).unwrap();
    }
    assert!(pair.copies()[0].threat.keys().eq([&Entity::DANGLING]));
    pair.settle();
    let twin = |entity| pair.client.entity(pair.server.net_id(entity).unwrap()).unwrap();
    assert_eq!(pair.copies()[0].threat, [(twin(a), 1), (twin(b), 2)].into());
}

#[test]
fn an_unchanged_reference_follows_the_life_of_its_target() {
    let mut pair = Pair::new();
    let holder = pair.world.spawn((Cargo::default(),));
    let friend = muster::hecs::Entity::from_bits(1 << 32 | 9).unwrap();
    pair.world.get::<&mut Cargo>(holder).unwrap().friend = Some(friend);
    for is_alive in [false, true, false] {
        match is_alive {
            true => pair.world.spawn_at(friend, ()),
            false => _ = pair.world.despawn(friend),
        }
        pair.settle();
        assert_eq!(pair.copies()[0].friend.is_some(), is_alive);
    }
}

#[test]
fn a_client_misses_nothing_of_the_ticks_in_which_it_is_not_served() {
    let mut pair = Pair::new();
    let all = [0; 2].map(|_| pair.world.spawn((Cargo::default(),)));
    pair.settle();
    pair.world.get::<&mut Cargo>(all[0]).unwrap().level = 3;
    pair.server.update(&pair.world).unwrap();
    pair.settle();
    assert!(pair.copies().iter().any(|copy| copy.level == 3));

    pair.server.update(&pair.world).unwrap();
    for packet in pair.server.packets_showing(&mut pair.connection, |entity| entity == all[0]) {
        pair.client.receive(&mut pair.copy, &packet).unwrap();
    }
    pair.connection.acknowledge(&pair.client.acknowledgement()).unwrap();
    pair.server.update(&pair.world).unwrap();
    pair.server.packets_showing(&mut pair.connection, |entity| entity == all[0]);
    assert_eq!(pair.copies().len(), 1);
    pair.settle();
    assert_eq!(pair.copies().len(), 2);
}

#[test]
fn a_large_entity_goes_in_pieces_and_a_larger_one_is_reported() {
    let mut pair = Pair::with(&Protocol::new(&All::factory(), None).unwrap().entity_size(300_000));
    let entity = pair.world.spawn((Cargo { note: "é".repeat(100_000), ..Cargo::default() },));
    assert!(pair.settle().len() < 210_000 && pair.copies()[0].note.len() == 200_000);
    *pair.world.get::<&mut Cargo>(entity).unwrap() =
        Cargo { note: "x".repeat(300_001), ..Cargo::default() };
    for _ in 0..2 {
        let error = pair.server.update(&pair.world).unwrap_err();
        assert!(
            error.kind() == ErrorKind::TooLarge && error.to_string().contains("Cargo.note"),
            "{error}"
        );
    }
    pair.world.get::<&mut Cargo>(entity).unwrap().note = "short".into();
    pair.settle();
    assert_eq!(pair.copies()[0].note, "short");
}

#[test]
fn a_silent_client_costs_bounded_memory_and_catches_up() {
    let mut pair = Pair::with(&Protocol::new(&All::factory(), None).unwrap().packets_per_tick(2));
    let churn = |pair: &mut Pair| {
        for _ in 0..300 {
            pair.world.clear();
            (0..3).for_each(|_| _ = pair.world.spawn((Flat::default(),)));
            pair.packets();
        }
    };
    churn(&mut pair);
    let growth = allocation_counter::measure(|| (0..4).for_each(|_| churn(&mut pair)));
    assert!(growth.bytes_current < 1000, "{growth:?}");
    pair.settle();
    assert_eq!(pair.copy.len(), 3);
}

#[test]
fn a_bad_packet_is_an_error_that_changes_nothing() {
    let (mut source, mut dice, mut refused) = (Pair::new(), Dice(3), 0);
    let first = source.world.spawn((Cargo::default(),));
    source.world.spawn((Cargo { threat: [(first, 1)].into(), ..Cargo::default() },));
    let (packet, hello) = (source.packets().remove(0), source.client.hello());
    let (body, protocol) =
        (&packet[..packet.len() - 4], Protocol::new(&All::factory::<Hecs>(), None).unwrap());
    assert_eq!(sealed(SALT, body), packet);
    assert!(Client::with_salt(&protocol, 8).receive(&mut World::new(), &packet).is_err());
    let mut damage = |body: &[u8]| {
        let (mut body, at) = (body.to_vec(), dice.below(body.len()));
        match dice.below(4) {
            0 => body.truncate(at),
            1 => _ = body.splice(at..at, [0xff; 5]),
            _ => body[at] = dice.below(256) as u8,
        }
        body
    };
    for _ in 0..2000 {
        let (mut client, mut world, packet) =
            (Client::with_salt(&protocol, SALT), World::new(), sealed(SALT, &damage(body)));
        let mut outcome = Ok(());
        assert!(
            allocation_counter::measure(|| outcome = client.receive(&mut world, &packet)).bytes_max
                < 200_000
        );
        let is_bad = outcome.as_ref().is_err_and(|why| why.kind() != ErrorKind::Refused);
        assert!(!is_bad || world.is_empty() && client.tick() == 0);
        refused += usize::from(is_bad);
        let _ = source.connection.acknowledge(&sealed(SALT, &damage(&[1, 1, 0, 0])));
    }
    assert!(refused > 1000, "{refused}");
    let accepted = (0..200)
        .filter(|_| source.server.accept(&sealed(0, &damage(&hello[..hello.len() - 4]))).is_ok());
    assert!(accepted.count() < 5);
}

#[test]
fn a_setter_that_refuses_holds_up_nothing_else() {
    let mut pair = Pair::new();
    [1, 250].into_iter().for_each(|level| {
        _ = pair.world.spawn((Cargo { level, note: "n".into(), ..Cargo::default() },))
    });
    let packet = pair.packets().remove(0);
    assert_eq!(
        pair.client.receive(&mut pair.copy, &packet).unwrap_err().kind(),
        ErrorKind::Refused
    );
    pair.connection.acknowledge(&pair.client.acknowledgement()).unwrap();
    assert!(
        pair.connection.is_in_step()
            && pair.copies().iter().map(|one| (one.level, &*one.note)).eq([(1, "n")])
    );
}

#[test]
fn every_entity_gets_its_turn_when_the_packets_are_full() {
    for (budget, large, small) in [(8, 6, 30), (4, 8, 0)] {
        let mut pair =
            Pair::with(&Protocol::new(&All::factory(), None).unwrap().packets_per_tick(budget));
        (0..large + small).for_each(|_| _ = pair.world.spawn((Cargo::default(),)));
        for level in 1..=80 {
            for (index, cargo) in pair.world.query_mut::<&mut Cargo>().into_iter().enumerate() {
                (cargo.level, cargo.note) =
                    (level, format!("{level:02}").repeat(if index < large { 1000 } else { 250 }));
            }
            pair.packets()
                .iter()
                .for_each(|packet| pair.client.receive(&mut pair.copy, packet).unwrap());
            pair.connection.acknowledge(&pair.client.acknowledgement()).unwrap();
        }
        let levels: Vec<_> = pair.copies().iter().map(|cargo| cargo.level).collect();
        assert!(
            levels.len() == large + small && levels.iter().all(|&level| level > 55),
            "{levels:?}"
        );
    }
}

#[test]
fn a_reference_that_the_client_changed_stays_until_the_server_changes_it() {
    let mut pair = Pair::new();
    let target = pair.world.spawn(());
    let holder = pair.world.spawn((Cargo { threat: [(target, 1)].into(), ..Cargo::default() },));
    pair.settle();
    pair.copy.query_mut::<&mut Cargo>().into_iter().for_each(|cargo| cargo.threat.clear());
    pair.world.get::<&mut Cargo>(holder).unwrap().friend = Some(target);
    pair.settle();
    assert!(pair.copies()[0].threat.is_empty() && pair.copies()[0].friend.is_some());
}

macro_rules! build {
    ($module:ident: $speed:ty, [$($variant:ident)*], [$($field:tt)*], [$($component:ident)*]) => {
        mod $module {
            use muster::prelude::*;
            #[derive(Debug, Clone, Default, PartialEq)]
            pub struct Car { pub speed: $speed, pub gear: Gear, pub spare: Option<Tyre> }
            #[derive(Clone, Default)]
            pub struct Horn;
            #[derive(Debug, Clone, Default, PartialEq)]
            pub struct Tyre { wear: u8 }
            #[derive(Debug, Clone, Default, PartialEq)]
            #[allow(dead_code)]
            pub enum Gear { #[default] Low, High, Reverse }
            reflect_type!(Gear, value, { $(reflect_variant!($variant);)* .. });
            reflect_type!(Tyre, value, { reflect_field!(wear, replicated); });
            reflect_type!(Car, { $(reflect_field! $field;)* });
            reflect_type!(Horn);
            register_components! { pub struct List { all: [$($component),*] } }
        }
    };
}

build!(ours: f32, [Low High], [(speed, replicated) (gear, replicated) (spare, replicated)], [Car Horn]);
build!(reordered: f32, [High Low], [(spare, replicated) (gear, "G", replicated) (speed, replicated)], [Horn Car]);
build!(other: f64, [Low High Reverse], [(speed, replicated) (gear) (spare, replicated)], [Car Horn]);
build!(unsendable: f32, [Low], [(speed) (gear) (spare)], [Car Horn]);

fn protocol<L: ComponentList + ListFor<Hecs>>(archetypes: &[(&str, &str)]) -> Protocol<Hecs> {
    let library = Library::from_texts(archetypes.iter().copied(), L::registry().schema());
    Protocol::new(&muster::ComponentFactory::new::<L>(), Some(&library)).unwrap()
}

const TAXI: (&str, &str) =
    ("Taxi.ron", r#"(components: { "Horn": (), "Car": (speed: 2.0, gear: High) })"#);

#[test]
fn the_order_of_declarations_does_not_matter() {
    let mut pair = Pair::with(&protocol::<ours::List>(&[TAXI]));
    pair.client = Client::new(&protocol::<reordered::List>(&[TAXI]));
    pair.connection = pair.server.accept(&pair.client.hello()).unwrap();
    let car = pair.world.spawn((ours::Car { speed: 3.0, gear: ours::Gear::High, spare: None },));
    pair.settle();
    let expected = reordered::Car { speed: 3.0, gear: reordered::Gear::High, spare: None };
    assert!(pair.copy.query_mut::<&reordered::Car>().into_iter().eq([&expected]));

    pair.world.get::<&mut ours::Car>(car).unwrap().gear = ours::Gear::Reverse;
    assert!(
        pair.server
            .update(&pair.world)
            .unwrap_err()
            .to_string()
            .contains("`Car.gear` cannot be sent")
    );
}

#[test]
fn a_real_difference_is_refused_by_name() {
    let server = Server::new(&protocol::<ours::List>(&[TAXI]));
    let faster = ("Taxi.ron", &*TAXI.1.replace("2.0", "2.5"));
    let cases = [
        (
            protocol::<other::List>(&[TAXI]),
            "`Car.speed` is f32 (replicated) on the server, and f64 (replicated) on the client",
        ),
        (
            protocol::<other::List>(&[TAXI]),
            "`Car.gear` is Gear (replicated) on the server, and Gear (not replicated)",
        ),
        (protocol::<other::List>(&[TAXI]), "only the client has `Gear::Reverse` (in `Car.gear`)"),
        (
            protocol::<ours::List>(&[faster]),
            "the archetype `Taxi` has another value for `Car.speed`",
        ),
        (protocol::<ours::List>(&[]), "only the server has the archetype `Taxi`"),
        (
            protocol::<ours::List>(&[TAXI]).packet_size(500),
            "`packet_size` is 1200 on the server, and 500",
        ),
    ];
    for (protocol, words) in cases {
        let refusal = server.accept(&Client::new(&protocol).hello()).unwrap_err();
        assert!(
            refusal.kind() == ErrorKind::Incompatible && refusal.to_string().contains(words),
            "{refusal}"
        );
    }
}

#[test]
fn a_replicated_field_that_could_not_travel_is_refused() {
    let refusal = Protocol::new(&unsendable::List::factory::<Hecs>(), None).unwrap_err();
    assert!(
        refusal.to_string().contains("`Car.spare` has a `replicated` field inside"),
        "{refusal}"
    );
}

#[test]
fn version_1_of_the_wire_format_stays_as_it_is() {
    let mut pair = Pair::with(&protocol::<ours::List>(&[]));
    let cars = [0; 2].map(|_| pair.world.spawn((ours::Car::default(),)));
    pair.settle();
    cars.iter().for_each(|&car| pair.world.get::<&mut ours::Car>(car).unwrap().speed = 1.0);
    // Packet 1 at tick 2; an update of one component, with its third field; and one like it.
    assert_eq!(
        pair.settle(),
        sealed(SALT, &[2, 2, 1, 2, 0, 4, 0, 0, 0x80, 0x3f, 0, 0, 0, 0x80, 0x3f])
    );
    assert_eq!(pair.client.acknowledgement(), sealed(SALT, &[2, 2]));
}
