//! Values, entities and paths as Bevy spells them in JSON. It needs only a schema, so the clients use it too.

mod least;
pub(crate) mod path;
mod read;
mod write;

pub use least::{least_writes, settable};
pub use read::{read_text, read_value};
pub use write::Spelt;

use muster_core::EntityId;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What stands for a value that reflection cannot show.
const UNREFLECTED: &str = "$unreflected";

/// An entity as Bevy numbers it, on any ECS: the generation, above the complement of the index.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct Id(pub EntityId);

impl Id {
    /// Bevy's `Entity::PLACEHOLDER`.
    pub const NOBODY: Self = Self(EntityId::new(u32::MAX - 1, 0));

    /// `None` for nobody.
    pub fn somebody(self) -> Option<EntityId> {
        (self != Self::NOBODY).then_some(self.0)
    }
}

impl From<Id> for u64 {
    fn from(id: Id) -> Self {
        id.0.to_bits() ^ u64::from(u32::MAX)
    }
}

impl TryFrom<u64> for Id {
    type Error = String;

    fn try_from(number: u64) -> Result<Self, String> {
        match number as u32 {
            0 => Err(format!(
                "{number} is not the number of an entity; the first one has {}",
                u32::MAX
            )),
            _ => Ok(Self(EntityId::from_bits(number ^ u64::from(u32::MAX)))),
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u64::from(*self).fmt(f)
    }
}
