//! The ids of a scene's entities.
//!
//! An id is a number or a name. Inside Muster a name is a number too, its hash, so only the code that reads
//! and writes text needs to tell them apart.

use muster_core::Value;
use muster_syntax::Number;
use std::fmt::{self, Display, Write};

/// The names that some ids stand for.
pub type IdNames = foldhash::HashMap<u64, String>;

/// Whether text can be an entity's name. A number in quotes is still that number, as JSON's keys need.
pub fn is_entity_name(text: &str) -> bool {
    !text.trim().is_empty() && Number::parse(text.trim()).is_none()
}

pub fn id_of_name(name: &str) -> u64 {
    StableHash::of(name).finish() | 1 << 63
}

/// An id as a file spells it.
pub fn spelt_id(id: u64, names: &IdNames) -> Value {
    names.get(&id).map_or(id.into(), |name| name.as_str().into())
}

/// Puts its name in place of each reference that has one.
pub fn spell_names(value: &mut Value, names: &IdNames) {
    if !names.is_empty() {
        value.walk_mut(&mut |part| {
            if let Value::Entity(Some(id)) = part
                && let Some(name) = names.get(&id.to_bits())
            {
                *part = name.as_str().into();
            }
        });
    }
}

/// A hash that is the same on every machine and in every release, as ids in files are made of it: FNV-1a,
/// with SplitMix64's last steps.
#[derive(Clone, Copy)]
pub struct StableHash(u64);

impl StableHash {
    pub fn of(what: impl Display) -> Self {
        Self(0xcbf2_9ce4_8422_2325).and(what)
    }

    #[must_use]
    pub fn and(mut self, what: impl Display) -> Self {
        let _ = write!(self, "{what};");
        self
    }

    pub fn finish(self) -> u64 {
        let hash = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        hash ^ hash >> 31
    }

    /// An id of 15 digits, which a double holds exactly, and so does any reader of JSON.
    pub fn id(self) -> u64 {
        const SMALLEST: u64 = 100_000_000_000_000;
        SMALLEST + self.finish() % (9 * SMALLEST)
    }
}

impl Write for StableHash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
        Ok(())
    }
}
