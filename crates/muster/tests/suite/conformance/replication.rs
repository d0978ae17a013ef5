//! Replication.

use super::*;
use crate::support::Dice;
use muster::{
    Instance, Pool, WhenEmpty,
    net::{Client, Connection, Protocol, Server},
};

const SHIP: &str = r#"(components: { "Health": (points: 9, locked: true), "Aim": (target: Some(Child("gun"))) },
    children: { "gun": (components: { "Health": (points: 1), "Squad": (ranks: { "crew": [Root] }) }) })"#;

struct Host<A: TestWorld> {
    game: Game<A>,
    protocol: Protocol<A>,
    server: Server<A>,
    ship: Prefab<A>,
}

struct Guest<A: TestWorld> {
    game: Game<A>,
    client: Client<A>,
    connection: Connection,
    /// On their way: whether to the client, and the bytes.
    air: Vec<(bool, Vec<u8>)>,
}

impl<A: TestWorld> Host<A> {
    fn new(factory: &ComponentFactory<A>, packet_size: usize, per_tick: usize) -> Self {
        let library = Library::from_texts([("Ship.ron", SHIP)], factory.registry().schema());
        let protocol = Protocol::new(factory, Some(&library))
            .unwrap()
            .packet_size(packet_size)
            .packets_per_tick(per_tick);
        let ship = Prefab::new(factory, library.get("Ship").unwrap()).unwrap();
        let game = Game { factory: factory.clone(), world: Default::default() };
        Self { game, server: Server::new(&protocol), protocol, ship }
    }

    fn guest(&self) -> Guest<A> {
        self.guest_of(&self.protocol, &self.game.factory)
    }

    fn guest_of<B: TestWorld>(
        &self,
        protocol: &Protocol<B>,
        factory: &ComponentFactory<B>,
    ) -> Guest<B> {
        let (client, factory) = (Client::new(protocol), factory.clone());
        let mut game = Game { factory, world: Default::default() };
        game.spawn(777, None);
        Guest {
            game,
            connection: self.server.accept(&client.hello()).unwrap(),
            client,
            air: Vec::new(),
        }
    }

    /// A tick with nothing lost. Returns its packets.
    fn tick(&mut self, guest: &mut Guest<A>, shown: impl Fn(A::Entity) -> bool) -> Vec<Vec<u8>> {
        self.server.update(&self.game.world).unwrap();
        let packets = self.server.packets_showing(&mut guest.connection, shown);
        packets
            .iter()
            .for_each(|packet| guest.client.receive(&mut guest.game.world, packet).unwrap());
        guest.connection.acknowledge(&guest.client.acknowledgement()).unwrap();
        packets
    }

    fn twin(&self, guest: &Guest<A>, entity: A::Entity) -> Option<A::Entity> {
        guest.client.entity(self.server.net_id(entity)?)
    }

    fn edit(&mut self, dice: &mut Dice) {
        let mut all = A::entities(&self.game.world);
        all.sort_by_key(|&entity| A::id(entity));
        let (game, points) = (&mut self.game, dice.below(12) as u32);
        if all.len() < 4 {
            game.spawn(points, None);
            return;
        }
        let (entity, other, name) =
            (dice.one_of(&all), dice.one_of(&all), dice.one_of(&["Health", "Squad", "Turbo"]));
        let (factory, world) = (game.factory.clone(), &mut game.world);
        match dice.below(13) {
            0 => _ = game.spawn(points, Some(other).filter(|_| points > 5)),
            1 => _ = self.ship.spawn(world).unwrap(),
            2 => factory.despawn(world, entity).unwrap(),
            3 | 4 => _ = factory.set_parent(world, entity, Some(other).filter(|_| points > 2)),
            5 => _ = factory.add(world, entity, name),
            6 => _ = factory.remove(world, entity, name),
            7 => _ = factory.set_component_enabled(world, entity, name, points > 5),
            8 => factory.set_enabled(world, entity, points > 3).unwrap(),
            9 => {
                let banners = vec!["x".repeat(dice.one_of(&[0, 1, 40, 300])); dice.below(3)];
                game.put(
                    entity,
                    Squad {
                        ranks: [("crew".into(), vec![A::id(other), A::id(entity)])].into(),
                        banners,
                    },
                )
            }
            _ => {
                _ = factory
                    .get_mut(world, entity, "Health")
                    .and_then(|mut health| health.set("points", points))
            }
        }
    }

    /// Asserts that the guest has the entities that it is shown, as the server has them, and its own.
    fn assert_equal(&self, guest: &Guest<A>, shown: impl Fn(A::Entity) -> bool) {
        let all: Vec<_> =
            A::entities(&self.game.world).into_iter().filter(|&one| shown(one)).collect();
        assert_eq!(A::entities(&guest.game.world).len(), all.len() + 1);
        let describe = |game: &Game<A>, entity, local: &dyn Fn(A::Entity) -> Option<A::Entity>| {
            let (factory, world) = (&game.factory, &game.world);
            let components = factory.components(world, entity).unwrap().into_iter().map(|info| {
                let held = factory.get(world, entity, info).unwrap();
                let mut value = held.view().to_owned_value();
                value.view_mut().remap_entities(|id| local(A::entity(id)?).map(A::id)).unwrap();
                let replicated = info.fields().iter().filter(|field| field.flags().replicated);
                let fields: Vec<_> =
                    replicated.map(|field| value.view().get_value(field.name())).collect();
                (info.name(), held.is_enabled(), fields)
            });
            let children: Vec<_> =
                factory.children(world, entity).into_iter().filter_map(local).collect();
            let parent = factory.parent(world, entity).and_then(local);
            (
                components.collect::<Vec<_>>(),
                children,
                parent,
                factory.is_switched_off(world, entity),
            )
        };
        for entity in all {
            let twin = describe(&guest.game, self.twin(guest, entity).unwrap(), &Some);
            assert_eq!(twin, describe(&self.game, entity, &|one| self.twin(guest, one)));
        }
    }
}

pub fn converges_through_a_bad_channel<A: TestWorld>(game: Game<A>) {
    for seed in 0..48 {
        let mut dice = Dice(seed);
        let (size, loss) = (dice.one_of(&[64, 100, 1200]), dice.one_of(&[0, 10, 30, 30]));
        let mut host = Host::new(&game.factory, size, dice.one_of(&[3, 64]));
        let mut guests = vec![host.guest(), host.guest()];
        // The second guest is shown a subset that changes, and the third joins late.
        let shown = |guest: usize, tick: usize, entity| {
            guest != 1 || !(A::id(entity).index() as usize + tick.min(60) / 9).is_multiple_of(3)
        };
        for tick in 0.. {
            (0..if tick < 60 { dice.below(6) } else { 0 }).for_each(|_| host.edit(&mut dice));
            guests.extend((tick == 40).then(|| host.guest()));
            host.server.update(&host.game.world).unwrap();
            for (index, guest) in guests.iter_mut().enumerate() {
                let packets = host
                    .server
                    .packets_showing(&mut guest.connection, |one| shown(index, tick, one));
                let sent = packets
                    .into_iter()
                    .map(|bytes| (true, bytes))
                    .chain([(false, guest.client.acknowledgement())]);
                guest.air.extend(
                    sent.inspect(|sent| assert!(sent.1.len() <= size))
                        .filter(|_| dice.below(100) >= loss),
                );
                for _ in 0..guest.air.len().div_ceil(2) {
                    let (down, bytes) = guest.air.swap_remove(dice.below(guest.air.len()));
                    match down {
                        true => guest.client.receive(&mut guest.game.world, &bytes).unwrap(),
                        false => guest.connection.acknowledge(&bytes).unwrap(),
                    }
                    guest.air.extend((dice.below(8) == 0).then_some((down, bytes)));
                }
            }
            if tick > 60 && guests.iter().all(|guest| guest.connection.is_in_step()) {
                break;
            }
            assert!(tick < 3000, "seed {seed} does not converge");
        }
        for (index, mut guest) in guests.into_iter().enumerate() {
            for (_, late) in guest.air.iter().filter(|packet| packet.0) {
                guest.client.receive(&mut guest.game.world, late).unwrap();
            }
            host.assert_equal(&guest, |one| shown(index, 60, one));
            guest.client.despawn(&mut guest.game.world);
            assert_eq!(guest.game.visible(), [777]);
        }
    }
}

pub fn brings_archetypes_and_keeps_secrets<A: TestWorld>(game: Game<A>) {
    let mut host = Host::new(&game.factory, 1200, 64);
    let (mut guest, ship) = (host.guest(), host.ship.spawn(&mut host.game.world).unwrap());
    host.game.put(ship, Health { points: 4, locked: false, scratch: 1 });
    host.tick(&mut guest, |_| true);
    let [twin, gun] =
        [ship, host.game.aim(ship).unwrap()].map(|one| host.twin(&guest, one).unwrap());
    assert_eq!(guest.game.read::<Health>(twin), Health { points: 4, locked: true, scratch: 0 });
    assert_eq!(guest.game.aim(twin), Some(gun), "an unreplicated reference of the archetype");
    assert_eq!(Instance::of::<A>(&guest.game.world, twin).unwrap().archetype().name(), "Ship");
    assert_eq!(host.server.entity(guest.client.net_id(twin).unwrap()), Some(ship));

    host.game.put(ship, Health { points: 4, locked: true, scratch: 2 });
    assert_eq!(host.tick(&mut guest, |_| true).concat().len(), 6, "as on an idle tick");
}

pub fn maps_references_that_arrive_later<A: TestWorld>(game: Game<A>) {
    let mut host = Host::new(&game.factory, 1200, 64);
    let (mut guest, ship) = (host.guest(), host.ship.spawn(&mut host.game.world).unwrap());
    let gun = host.game.aim(ship).unwrap();
    for visible in [false, true, false, true] {
        host.tick(&mut guest, |entity| visible || entity != ship);
        let (ship, gun) = (host.twin(&guest, ship), host.twin(&guest, gun).unwrap());
        let crew = guest
            .game
            .factory
            .get(&guest.game.world, gun, "Squad")
            .unwrap()
            .get_value(r#"ranks["crew"][0]"#);
        assert_eq!((ship.is_some(), crew), (visible, Ok(muster::Value::Entity(ship.map(A::id)))));
        assert_eq!(guest.game.factory.parent(&guest.game.world, gun), ship);
    }
}

pub fn never_moves_backwards<A: TestWorld>(game: Game<A>) {
    let mut host = Host::new(&game.factory, 1200, 64);
    let (mut guest, entity, mut old) = (host.guest(), host.game.spawn(0, None), Vec::new());
    for points in 1..=4 {
        match points {
            4 => host.game.factory.despawn(&mut host.game.world, entity).unwrap(),
            _ => host.game.put(entity, Health { points, ..Health::default() }),
        }
        old.extend(host.tick(&mut guest, |_| true));
        old.iter()
            .rev()
            .for_each(|packet| guest.client.receive(&mut guest.game.world, packet).unwrap());
        assert_eq!(guest.game.visible(), [host.game.visible(), vec![777]].concat());
    }
}

pub fn follows_pools<A: TestWorld>(game: Game<A>) {
    let mut host = Host::new(&game.factory, 1200, 64);
    let (mut guest, mut pool) =
        (host.guest(), Pool::new(&host.ship, &mut host.game.world, 2, WhenEmpty::Refuse).unwrap());
    for _ in 0..2 {
        host.tick(&mut guest, |_| true);
        assert_eq!(A::entities(&guest.game.world).len(), 1);
        let lease = pool.acquire(&mut host.game.world).unwrap();
        host.tick(&mut guest, |_| true);
        assert_eq!(guest.game.visible(), [1, 9, 777]);
        pool.release(&mut host.game.world, lease).unwrap();
    }
}

/// Random edits over a channel that loses a fifth of the packets, and is 80 ticks late.
#[cfg(feature = "bevy")]
fn serve<A: TestWorld, B: TestWorld>(server: Game<A>, client: Game<B>) {
    let (mut host, mut dice) = (Host::new(&server.factory, 100, 3), Dice(7));
    let mut guest = host.guest_of(&Host::new(&client.factory, 100, 3).protocol, &client.factory);
    let mut late = std::collections::VecDeque::new();
    for tick in 0.. {
        (0..if tick < 200 { 3 } else { 0 }).for_each(|_| host.edit(&mut dice));
        host.server.update(&host.game.world).unwrap();
        for packet in
            host.server.packets(&mut guest.connection).iter().filter(|_| dice.below(5) > 0)
        {
            guest.client.receive(&mut guest.game.world, packet).unwrap();
        }
        late.push_back(guest.client.acknowledgement());
        if late.len() > 80 {
            guest.connection.acknowledge(&late.pop_front().unwrap()).unwrap();
        }
        if tick > 200 && guest.connection.is_in_step() {
            break;
        }
        assert!(tick < 3000);
    }
    fn describe<A: TestWorld>(
        game: &Game<A>,
        entity: A::Entity,
        id: &dyn Fn(A::Entity) -> Option<muster::net::NetId>,
    ) -> String {
        let (factory, world) = (&game.factory, &game.world);
        let field = |name, path| {
            factory
                .get(world, entity, name)
                .ok()
                .map(|held| (held.is_enabled(), held.get_value(path).unwrap()))
        };
        let crew = field("Squad", "").map(|_| {
            game.read::<Squad>(entity)
                .ranks
                .into_values()
                .flatten()
                .map(|one| id(A::entity(one)?))
                .collect::<Vec<_>>()
        });
        let children = Vec::from_iter(factory.children(world, entity).into_iter().map(id));
        format!(
            "{:?}",
            (
                factory.components(world, entity),
                field("Health", "points"),
                field("Squad", "banners"),
                crew,
                children,
                factory.is_enabled(world, entity)
            )
        )
    }
    let all = A::entities(&host.game.world);
    assert!(all.len() > 10 && B::entities(&guest.game.world).len() == all.len() + 1);
    for entity in all {
        let twin = guest.client.entity(host.server.net_id(entity).unwrap()).unwrap();
        assert_eq!(
            describe(&guest.game, twin, &|one| guest.client.net_id(one)),
            describe(&host.game, entity, &|one| host.server.net_id(one))
        );
    }
}

#[cfg(feature = "bevy")]
#[test]
fn each_adapter_serves_the_other() {
    serve(Game::<muster::Hecs>::new(), Game::<muster::Bevy>::new());
    serve(Game::<muster::Bevy>::new(), Game::<muster::Hecs>::new());
}

pub fn makes_a_component_that_has_no_default<A: TestWorld>(game: Game<A>) {
    let mut host = Host::new(&game.factory, 1200, 64);
    let (mut guest, [prey, hunter]) =
        (host.guest(), [1, 2].map(|points| host.game.spawn(points, None)));
    host.game.put(hunter, Chase { prey: A::id(prey), speed: 9 });
    host.tick(&mut guest, |_| true);
    let [prey_twin, twin] = [prey, hunter].map(|one| host.twin(&guest, one).unwrap());
    assert_eq!(guest.game.read::<Chase>(twin), Chase { prey: A::id(prey_twin), speed: 2 });

    for name in ["Chase", "Health"] {
        host.game.factory.remove(&mut host.game.world, hunter, name).unwrap();
    }
    host.tick(&mut guest, |_| true);
    assert_eq!(guest.game.factory.components(&guest.game.world, twin), Ok(Vec::new()));
}

pub fn brings_a_resource_to_every_client<A: TestWorld>(game: Game<A>) {
    let mut host = Host::new(&game.factory, 1200, 8);
    let (mut guest, leader) = (host.guest(), host.game.spawn(3, None));
    A::set_score(&mut guest.game.world, Score { points: 1, leader: None });
    A::set_score(&mut host.game.world, Score { points: 7, leader: Some(A::id(leader)) });
    host.tick(&mut guest, |entity| entity == leader);
    let twin = host.twin(&guest, leader).map(A::id);
    assert_eq!(
        (A::score(&mut guest.game.world), twin.is_some()),
        (vec![Score { points: 7, leader: twin }], true)
    );

    let holder = game.factory.resource_holder(&host.game.world, "Score").unwrap().unwrap();
    host.game.put(holder, Score { points: 8, leader: None });
    host.tick(&mut guest, |_| false);
    assert_eq!(A::score(&mut guest.game.world), [Score { points: 8, leader: None }]);

    game.factory.remove(&mut host.game.world, holder, "Score").unwrap();
    host.tick(&mut guest, |_| true);
    assert_eq!(A::score(&mut guest.game.world), []);
    A::set_score(&mut host.game.world, Score { points: 9, leader: None });
    host.tick(&mut guest, |_| true);
    assert_eq!(A::score(&mut guest.game.world), [Score { points: 9, leader: None }]);
}

pub fn treats_a_loaded_game_as_a_spawned_one<A: TestWorld>(mut game: Game<A>) {
    let (mut host, format) = (Host::new(&game.factory, 1200, 8), muster::Format::Binary);
    let ship = host.ship.spawn(&mut game.world).unwrap();
    game.factory.get_mut(&mut game.world, ship, "Health").unwrap().set("points", 4_u32).unwrap();
    let saved = game.saver().as_game().save(&game.world, format).unwrap();
    let (ship, mut guest) =
        (host.game.open(&game.library(SHIP), saved.bytes, format).entities[0], host.guest());
    host.tick(&mut guest, |_| true);
    // `locked` is not replicated, so it can only have come from the archetype.
    let health: Health = guest.game.read(host.twin(&guest, ship).unwrap());
    assert_eq!((health.points, health.locked), (4, true));
}
