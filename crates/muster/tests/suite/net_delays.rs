//! Replication settles at any delay, and a refused value leaves its entity whole.

use crate::{
    fixture::*,
    values::{Gauge, List},
};
use muster::{
    ErrorKind, Hecs,
    glam::Vec3,
    hecs::World,
    net::{Client, Connection, Protocol, Server},
};
use std::collections::VecDeque;

struct Link {
    server: Server<Hecs>,
    client: Client<Hecs>,
    connection: Connection,
    worlds: [World; 2],
    /// Acknowledgements on their way.
    air: VecDeque<Vec<u8>>,
}

impl Link {
    fn new(protocol: &Protocol<Hecs>) -> Self {
        let (server, client) = (Server::new(protocol), Client::new(protocol));
        let connection = server.accept(&client.hello()).unwrap();
        Self { server, client, connection, worlds: Default::default(), air: VecDeque::new() }
    }

    /// A world that takes several times the packets that may be on their way.
    fn crowded() -> Self {
        let protocol = Protocol::new(&Components::factory::<Hecs>(), None).unwrap();
        let mut link = Self::new(&protocol.packet_size(100).packets_per_tick(4));
        link.worlds[0].spawn_batch(
            (0..2000).map(|n| (Body { position: Vec3::splat(n as f32), ..Body::default() },)),
        );
        link
    }

    fn send(&mut self) -> Vec<Vec<u8>> {
        self.server.update(&self.worlds[0]).unwrap();
        self.server.packets(&mut self.connection)
    }

    /// A tick whose acknowledgement comes so many ticks late. Gives the bytes sent, and the first refusal.
    fn tick(&mut self, delay: usize) -> (usize, Option<ErrorKind>) {
        let packets = self.send();
        let refusals = Vec::from_iter(
            packets
                .iter()
                .filter_map(|packet| self.client.receive(&mut self.worlds[1], packet).err()),
        );
        self.air.push_back(self.client.acknowledgement());
        while self.air.len() > delay {
            self.connection.acknowledge(&self.air.pop_front().unwrap()).unwrap();
        }
        (packets.concat().len(), refusals.first().map(muster::Error::kind))
    }

    #[track_caller]
    fn settles(&mut self, delay: usize, within: usize) {
        assert!(
            (0..within).any(|_| self.tick(delay).1.is_none() && self.connection.is_in_step()),
            "{delay} ticks late"
        );
        let total = |world: &World| {
            (
                world.len(),
                world.query::<&Body>().iter().map(|body| body.position.x as u64).sum::<u64>(),
            )
        };
        assert_eq!(total(&self.worlds[1]), total(&self.worlds[0]));
        assert!(self.tick(delay).0 < 16);
    }
}

#[test]
fn the_worlds_settle_however_late_the_acknowledgements_are() {
    for delay in [0, 63, 66, 300, 2000] {
        Link::crowded().settles(delay, 300 + 6 * delay);
    }
}

#[test]
fn a_stall_of_minutes_costs_little_and_is_got_over() {
    for is_delivered_late in [false, true] {
        let mut link = Link::crowded();
        link.settles(2, 300);
        link.worlds[0].query_mut::<&mut Body>().into_iter().for_each(|body| body.position.x += 1.0);
        let stalled = Vec::from_iter((0..7200).map(|_| link.send()));
        assert!(stalled[100..].iter().all(|packets| packets.concat().len() < 16));
        for packet in stalled.iter().flatten().filter(|_| is_delivered_late) {
            link.client.receive(&mut link.worlds[1], packet).unwrap();
        }
        link.settles(2, 400);
    }
}

#[test]
fn an_entity_whose_value_a_setter_refuses_stays_whole_and_then_catches_up() {
    let mut link = Link::new(&Protocol::new(&List::factory::<Hecs>(), None).unwrap());
    let [first, second] =
        [Gauge::new(1, 2), Gauge::new(5, 7)].map(|gauge| link.worlds[0].spawn((gauge,)));
    let mut change = |entity, (level, even)| {
        link.worlds[0].insert_one(entity, Gauge::new(level, even)).unwrap();
        let refusal = link.tick(0).1;
        (Vec::from_iter(link.worlds[1].query::<&Gauge>().iter().map(Gauge::read)), refusal)
    };
    assert_eq!(change(first, (1, 2)), (vec![(1, 2)], Some(ErrorKind::Refused)));
    assert_eq!(change(second, (5, 8)), (vec![(1, 2), (5, 8)], None));
    assert_eq!(change(first, (2, 3)), (vec![(1, 2), (5, 8)], Some(ErrorKind::Refused)));
    assert_eq!(change(second, (6, 8)), (vec![(1, 2), (6, 8)], None));
    assert_eq!(change(first, (2, 4)), (vec![(2, 4), (6, 8)], None));
}
