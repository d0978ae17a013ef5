//! [`EntityId`]: an entity of any world.

use std::fmt;

/// An entity of any ECS, as a [`Value`](crate::Value) holds it. An [`Adapter`](crate::Adapter)
/// converts between this and its own entity type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EntityId {
    index: u32,
    generation: u32,
}

impl EntityId {
    /// The entity in slot `index`, after that slot was reused `generation` times.
    #[inline]
    pub const fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    /// The entity's slot in its world.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// How many entities had the slot before this one.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation
    }

    /// The id as one number, which is how text spells it.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self::new(bits as u32, (bits >> 32) as u32)
    }
}

impl fmt::Debug for EntityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}
