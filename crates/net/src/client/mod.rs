//! [`Client`]: from packets to a world.

mod acks;
mod assembly;
mod record;
mod replica;

use crate::{
    NetId, Protocol, handshake,
    wire::{LANES, Tick, bad, number, seal, unseal},
};
use acks::Acks;
use assembly::Lane;
use muster_codec::Input;
use muster_core::{Adapter, Error};
use replica::Replica;
use std::{
    fmt,
    hash::{BuildHasher, RandomState},
};

/// Keeps entities in a world in step with a server's. The world may have entities of its own.
///
/// One serves one connection: to connect again, [`despawn`](Self::despawn) it and make another.
pub struct Client<A: Adapter> {
    salt: u32,
    tick: Tick,
    acks: Acks,
    lanes: [Lane; LANES],
    replica: Replica<A>,
}

impl<A: Adapter> Client<A> {
    /// A client that has received nothing.
    pub fn new(protocol: &Protocol<A>) -> Self {
        Self::with_salt(protocol, RandomState::new().hash_one(0) as u32)
    }

    /// The same, with the number that tells its packets from other connections' given and not random:
    /// for playing back recorded packets.
    pub fn with_salt(protocol: &Protocol<A>, salt: u32) -> Self {
        let (acks, lanes) = Default::default();
        Self { salt, tick: 0, acks, lanes, replica: Replica::new(protocol.clone()) }
    }

    /// The message for [`Server::accept`](crate::Server::accept). It describes every component and
    /// archetype, so it is larger than a packet: send it over a reliable channel.
    pub fn hello(&self) -> Vec<u8> {
        let Protocol { catalogue, sizes, .. } = &self.replica.protocol;
        handshake::hello(catalogue, *sizes, self.salt)
    }

    /// Applies a packet. What is older than the world is passed over, and a bad packet changes nothing.
    ///
    /// `ErrorKind::Refused` means that a property's setter refused the server's value. That entity stays
    /// wholly as it was, until the server sends a value that is accepted. The rest of the packet counts.
    pub fn receive(&mut self, world: &mut A::World, packet: &[u8]) -> Result<(), Error> {
        let (mut input, sizes) = (unseal(self.salt, packet)?, self.replica.protocol.sizes);
        let head = number::<u64>(&mut input).zip(number::<Tick>(&mut input));
        let (head, tick) = head
            .filter(|_| packet.len() <= sizes.packet)
            .ok_or_else(|| bad("it is too short or too long"))?;
        let mut refusal = None;
        if head & 1 == 0 {
            refusal = self.apply(world, tick, input, usize::MAX)?;
        } else {
            let piece = assembly::Piece::read(input, sizes)
                .ok_or_else(|| bad("its fragment is malformed"))?;
            if let Some(whole) = self.lanes[piece.lane].completed_by(&piece)? {
                let mut input = Input(&whole);
                let frozen = number(&mut input)
                    .filter(|&frozen| frozen <= tick)
                    .ok_or_else(|| bad("its tick is wrong"))?;
                refusal = self.apply(world, frozen, input, 1)?;
            }
            self.lanes[piece.lane].keep(&piece);
        }
        self.tick = self.tick.max(tick);
        self.acks.note(head >> 1);
        refusal.map_or(Ok(()), Err)
    }

    fn apply(
        &mut self,
        world: &mut A::World,
        tick: Tick,
        input: Input<'_>,
        most: usize,
    ) -> Result<Option<Error>, Error> {
        let records = record::read(input, &self.replica.protocol.catalogue, most);
        let records = records.ok_or_else(|| bad("a record is malformed"))?;
        A::assemble(world, |world| self.replica.apply(world, tick, records))
    }

    /// The packet for [`Connection::acknowledge`](crate::Connection::acknowledge). Send one each tick;
    /// it may be lost, repeated and reordered.
    pub fn acknowledgement(&mut self) -> Vec<u8> {
        seal(self.salt, self.acks.packet(self.replica.protocol.sizes.packet))
    }

    /// The newest tick of the server's that a packet has come from.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The entity that stands for a server's, once it has arrived.
    pub fn entity(&self, id: NetId) -> Option<A::Entity> {
        self.replica.entity(id.0)
    }

    /// The reverse of [`entity`](Self::entity); `None` for one of the client's own.
    pub fn net_id(&self, entity: A::Entity) -> Option<NetId> {
        self.replica.ids.get(&entity).copied().map(NetId)
    }

    /// Despawns all that the server sent.
    pub fn despawn(self, world: &mut A::World) {
        let Replica { protocol, ids, .. } = self.replica;
        ids.into_keys().for_each(|entity| _ = protocol.factory.despawn(world, entity));
    }
}

impl<A: Adapter> fmt::Debug for Client<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("tick", &self.tick).finish_non_exhaustive()
    }
}
