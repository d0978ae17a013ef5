//! What the writers of live values have in common: references, and the order of a set or a map.

use muster_core::{
    __private::{Keyed, Medium, Peek, Plan},
    EntityId, Value,
};
use muster_model::remap;
use smallvec::SmallVec;
use std::any::Any;

/// What a file or a packet calls the entities of a world.
pub trait Ids {
    /// The id to write, or nobody. `None` if the reference needs a message.
    fn id(&self, entity: EntityId) -> Option<Option<EntityId>>;

    /// What sets and maps are sorted by.
    fn rank(&self, entity: EntityId) -> Option<EntityId> {
        Some(entity)
    }
}

/// The id to write for a value of an entity type.
#[inline]
pub(crate) fn id_of(plan: &Plan, any: &dyn Any, ids: &dyn Ids) -> Option<Option<EntityId>> {
    let Value::Entity(entity) = plan.leaf(any)? else { return None };
    entity.map_or(Some(None), |entity| ids.id(entity))
}

pub(crate) type Entries<'a> = SmallVec<[(Peek<'a>, Peek<'a>); 8]>;

/// Fills `entries`, in the order of their keys as plain values.
pub(crate) fn sorted<'a>(
    entries: &mut Entries<'a>,
    keyed: &Keyed,
    any: &'a dyn Any,
    medium: Medium,
    ids: &dyn Ids,
) -> Option<()> {
    keyed.each(any, &mut |key, value| entries.push((key, value)));
    match entries[..] {
        [] | [_] => {}
        [(Peek::Text(_), _), ..] => sort_by_text(entries),
        [(first, _), ..] if first.integer().is_some() => {
            entries.sort_unstable_by_key(|entry| entry.0.integer());
        }
        _ => {
            let plain = |entry: (Peek<'a>, Peek<'a>)| {
                let key = keyed.key().view(entry.0.any());
                let mut key =
                    if medium == Medium::File { key.to_saved_value() } else { key.to_value() };
                remap(&mut key, |entity| ids.rank(entity));
                (key, entry)
            };
            let mut all = Vec::from_iter(entries.drain(..).map(plain));
            all.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            // Keys that differ only in what is not written go by their values, which the tree has.
            all.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(())?;
            entries.extend(all.into_iter().map(|(_, entry)| entry));
        }
    }
    Some(())
}

/// Keys mostly differ in their first bytes, which are compared as one number.
fn sort_by_text(entries: &mut Entries<'_>) {
    let text = |at: usize| if let Peek::Text(text) = entries[at].0 { text.as_bytes() } else { &[] };
    let start = |at| match text(at).first_chunk() {
        Some(bytes) => u32::from_be_bytes(*bytes),
        None => {
            text(at).iter().zip([24, 16, 8]).map(|(&byte, shift)| u32::from(byte) << shift).sum()
        }
    };
    let mut order =
        SmallVec::<[(u32, usize); 8]>::from_iter((0..entries.len()).map(|at| (start(at), at)));
    order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| text(a.1).cmp(text(b.1))));
    *entries = order.iter().map(|&(_, at)| entries[at]).collect();
}
