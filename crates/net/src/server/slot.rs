//! One entity as bytes, with the tick at which each part of it last changed. What is still as its
//! archetype has it has the tick 0, so a spawn is just the changes since 0.

use crate::wire::{Link, Presence, Tick, put};
use muster_codec::put_id;
use muster_core::EntityId;
use smallvec::SmallVec;

#[derive(Default)]
pub struct EntitySlot {
    /// The place among the catalogue's origins, and the entities that its targets are.
    pub origin: Option<(usize, Vec<Option<EntityId>>)>,
    pub link: Link,
    pub link_changed: Tick,
    /// One that was removed stays, to be reported.
    pub components: Vec<Held>,
    pub fields: Vec<Stamped>,
    /// The bytes of all fields.
    pub size: usize,
}

pub struct Held {
    pub id: u32,
    pub presence: Presence,
    /// The last change to it or to any of its fields.
    pub changed: Tick,
    /// Its part of the slot's fields.
    pub fields: std::ops::Range<u32>,
}

#[derive(Default, Clone)]
pub struct Stamped {
    pub bytes: SmallVec<[u8; 16]>,
    pub changed: Tick,
}

/// Reads from each slot in a loop that does nothing else, so that the processor fetches them side by
/// side and not one after another.
#[inline]
pub fn warm<'a>(slots: impl Iterator<Item = &'a EntitySlot>) {
    let ends = |slot: &EntitySlot| {
        Some(
            slot.components.first()?.changed
                ^ slot.components.last()?.changed
                ^ slot.fields.first()?.changed,
        )
    };
    std::hint::black_box(slots.filter_map(ends).fold(0, |all, one| all ^ one));
}

impl EntitySlot {
    /// The place of a component, which is added as removed if the slot has never had it.
    #[inline]
    pub fn held(&mut self, id: usize, fields: usize) -> usize {
        self.components.iter().position(|held| held.id == id as u32).unwrap_or_else(|| {
            let first = self.fields.len();
            self.fields.resize(first + fields, Stamped::default());
            let (id, fields) = (id as u32, first as u32..self.fields.len() as u32);
            self.components.push(Held { id, presence: Presence::Removed, changed: 0, fields });
            self.components.len() - 1
        })
    }

    /// Whether that is a change.
    pub fn set_presence(&mut self, held: usize, presence: Presence, tick: Tick) -> bool {
        let held = &mut self.components[held];
        if std::mem::replace(&mut held.presence, presence) == presence {
            return false;
        }
        held.changed = tick;
        if presence == Presence::Removed {
            // No value is empty, so each field counts as changed when the component comes back.
            for field in &mut self.fields[held.fields.start as usize..held.fields.end as usize] {
                self.size -= std::mem::take(field).bytes.len();
            }
        }
        true
    }

    /// Whether that is a change; `None` if the entity would be larger than `most`.
    #[inline]
    pub fn set_field(
        &mut self,
        held: usize,
        part: usize,
        bytes: &[u8],
        tick: Tick,
        most: usize,
    ) -> Option<bool> {
        let held = &mut self.components[held];
        let field = &mut self.fields[held.fields.start as usize + part];
        if *field.bytes == *bytes {
            return Some(false);
        }
        self.size =
            Some(self.size - field.bytes.len() + bytes.len()).filter(|&size| size <= most)?;
        match field.bytes.len() == bytes.len() {
            true => field.bytes.copy_from_slice(bytes),
            false => field.bytes = SmallVec::from_slice(bytes),
        }
        (field.changed, held.changed) = (tick, tick);
        Some(true)
    }

    pub fn put_origin(&self, generation: u32, out: &mut Vec<u8>) {
        put(out, generation.into());
        put(out, self.origin.as_ref().map_or(0, |origin| origin.0 as u64 + 1));
        self.origin.iter().flat_map(|origin| &origin.1).for_each(|&target| put_id(out, target));
    }

    /// What has changed after `since`: `header` says which parts, and `body` has their values.
    #[inline]
    pub fn put_changes(&self, since: Tick, header: &mut Vec<u8>, body: &mut Vec<u8>) {
        let (changed, linked) = (
            || self.components.iter().filter(|held| held.changed > since),
            self.link_changed > since,
        );
        put(header, (changed().count() as u64) << 1 | u64::from(linked));
        if linked {
            self.link.put(body);
        }
        for held in changed() {
            put(header, u64::from(held.id) << 2 | held.presence as u64);
            if held.presence == Presence::Removed {
                continue;
            }
            let mut mask = 0;
            let fields = &self.fields[held.fields.start as usize..held.fields.end as usize];
            for (index, field) in fields.iter().enumerate() {
                if field.changed > since {
                    mask |= 1 << (index % 8);
                    body.extend_from_slice(&field.bytes);
                }
                if index % 8 == 7 || index + 1 == fields.len() {
                    header.push(std::mem::take(&mut mask));
                }
            }
        }
    }
}
