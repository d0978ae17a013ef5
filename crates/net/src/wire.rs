//! What both ends know of packets.

use muster_codec::{Input, put_id, put_number};
use muster_core::{EntityId, Error, ErrorKind};

/// The version of the wire format.
pub const VERSION: u64 = 1;

/// The server's count of its updates. 0 is before the first.
pub type Tick = u64;

// The low two bits of a record's head.
pub const LIKE_LAST: u64 = 0;
pub const UPDATE: u64 = 1;
pub const SPAWN: u64 = 2;
pub const DESPAWN: u64 = 3;

/// How many oversized records may be on their way at once.
pub const LANES: usize = 4;
pub const CHECKSUM: usize = 4;
/// The most that a fragment's packet has beside its data.
pub const FRAGMENT_OVERHEAD: usize = 48;

/// An entity as a server and all its clients know it: for a game's own messages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NetId(pub(crate) EntityId);

impl NetId {
    /// The id as one number.
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        Self(EntityId::from_bits(bits))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Enabled,
    Disabled,
    Removed,
}

/// An entity's place in the hierarchy, and whether it is disabled by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Link {
    pub parent: Option<EntityId>,
    /// Siblings are in the order of this.
    pub order: u64,
    pub disabled: bool,
}

impl Link {
    pub fn put(self, out: &mut Vec<u8>) {
        put_id(out, self.parent);
        put(out, self.order << 1 | u64::from(self.disabled));
    }

    pub fn read(input: &mut Input<'_>) -> Option<Self> {
        let (parent, rest) = (input.id()?, number::<u64>(input)?);
        Some(Self { parent, order: rest >> 1, disabled: rest & 1 == 1 })
    }
}

#[inline(always)]
pub fn put(out: &mut Vec<u8>, number: u64) {
    put_number(out, number.into());
}

pub fn number<N: TryFrom<u128>>(input: &mut Input<'_>) -> Option<N> {
    input.number()?.try_into().ok()
}

/// It starts from a number that the client chose, so a packet of another connection fails it.
fn checksum(salt: u32, bytes: &[u8]) -> [u8; CHECKSUM] {
    let mut hasher = crc32fast::Hasher::new_with_initial(salt);
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

pub fn seal(salt: u32, mut packet: Vec<u8>) -> Vec<u8> {
    packet.extend(checksum(salt, &packet));
    packet
}

pub fn unseal(salt: u32, packet: &[u8]) -> Result<Input<'_>, Error> {
    match packet.split_last_chunk() {
        Some((body, sum)) if checksum(salt, body) == *sum => Ok(Input(body)),
        _ => Err(bad("its checksum is wrong: it is damaged, cut off, or of another connection")),
    }
}

pub fn bad(why: &str) -> Error {
    Error::new(ErrorKind::BadPacket, format!("bad packet: {why}"))
}
