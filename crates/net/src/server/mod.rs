//! [`Server`]: from a world to packets.

pub(crate) mod connection;
mod fragments;
mod mirror;
mod shadow;
mod slot;
mod slot_set;

use crate::{NetId, Protocol, handshake::Expected};
use connection::Connection;
use mirror::Mirror;
use muster_core::{Adapter, Error};
use std::fmt;

/// Follows one world, and makes the packets that keep clients in step with it.
///
/// Each tick, call [`update`](Self::update) once and [`packets`](Self::packets) for each client.
///
/// ```
/// # use muster::{net::{Client, Protocol, Server}, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let (protocol, mut copy) = (Protocol::new(&factory, None)?, World::new());
/// let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
/// let mut connection = server.accept(&client.hello())?;
///
/// world.spawn((Transform::default(),));
/// server.update(&world)?;
/// for packet in server.packets(&mut connection) {
///     client.receive(&mut copy, &packet)?;
/// }
/// connection.acknowledge(&client.acknowledgement())?;
/// assert!(connection.is_in_step() && copy.len() == 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server<A: Adapter> {
    expected: Expected,
    mirror: Mirror<A>,
}

impl<A: Adapter> Server<A> {
    /// A server that has not seen its world yet.
    pub fn new(protocol: &Protocol<A>) -> Self {
        let expected = Expected::new(&protocol.catalogue, protocol.sizes);
        Self { expected, mirror: Mirror::new(protocol.clone()) }
    }

    /// Takes a [`Client::hello`](crate::Client::hello). A refusal names what differs. The server
    /// keeps nothing of a client but this value: drop it when the client leaves.
    pub fn accept(&self, hello: &[u8]) -> Result<Connection, Error> {
        let Protocol { catalogue, sizes, .. } = &self.mirror.protocol;
        Ok(Connection::new(self.expected.check(catalogue, hello)?, *sizes))
    }

    /// Starts a tick, and finds what has changed in the world since the last.
    ///
    /// A value that cannot be sent, such as a variant that is not reflected, is an error each tick
    /// until it changes. Clients keep the value before it, and all else goes on.
    pub fn update(&mut self, world: &A::World) -> Result<(), Error> {
        self.mirror.update(world)
    }

    /// How often [`update`](Self::update) has been called.
    pub fn tick(&self) -> u64 {
        self.mirror.tick
    }

    /// This tick's packets for a client that sees everything. They may be lost, repeated and
    /// reordered. A second call in the same tick gives none.
    pub fn packets(&self, client: &mut Connection) -> Vec<Vec<u8>> {
        let Mirror { tick, slots, heads, touched, .. } = &self.mirror;
        let head =
            |slot: usize| (heads[slot].entity.map(|_| heads[slot].generation), heads[slot].changed);
        client.packets(*tick, slots, Some(touched), head)
    }

    /// The same, for a client that sees only some entities. One that goes out of sight is despawned
    /// there. A child whose parent is out of sight is a root, and a reference to one is nobody. Resources are
    /// always shown.
    pub fn packets_showing(
        &self,
        client: &mut Connection,
        mut shown: impl FnMut(A::Entity) -> bool,
    ) -> Vec<Vec<u8>> {
        let Mirror { tick, slots, heads, holders, .. } = &self.mirror;
        let mut shown = |entity| holders.contains(&entity) || shown(entity);
        client.packets(*tick, slots, None, |slot| {
            let head = &heads[slot];
            (head.entity.is_some_and(&mut shown).then_some(head.generation), head.changed)
        })
    }

    /// What clients know an entity by, from the first update that saw it.
    pub fn net_id(&self, entity: A::Entity) -> Option<NetId> {
        self.mirror.net_id(entity).map(NetId)
    }

    /// The reverse of [`net_id`](Self::net_id).
    pub fn entity(&self, id: NetId) -> Option<A::Entity> {
        let head = self.mirror.heads.get(id.0.index() as usize)?;
        head.entity.filter(|_| head.generation == id.0.generation())
    }
}

impl<A: Adapter> fmt::Debug for Server<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("tick", &self.mirror.tick).finish_non_exhaustive()
    }
}
