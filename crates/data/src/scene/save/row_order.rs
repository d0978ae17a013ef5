//! The order of a level's entities in a file that has had most of them before.

use foldhash::{HashMap, HashSet};
use muster_model::StoredEntity;

/// The places of `entities`, in the order to write them. `kept` are those that the file has, in its order, and they
/// move only as far as the order of siblings needs. Under a parent that is `partly_listed`, the archetype's
/// children have its order wherever they stand.
pub(super) fn row_order(
    entities: &[StoredEntity],
    kept: &[usize],
    partly_listed: &HashSet<u64>,
) -> Vec<usize> {
    let is_kept = HashSet::from_iter(kept.iter().copied());
    // A new child goes after the entity before it, and a new root at the end.
    let (mut following, mut anchor) = (HashMap::<Option<usize>, Vec<usize>>::default(), None);
    for (place, (header, _)) in entities.iter().enumerate() {
        if is_kept.contains(&place) {
            anchor = Some(place);
        } else {
            anchor = anchor.filter(|_| header.parent.is_some());
            following.entry(anchor).or_default().push(place);
        }
    }
    let mut order = Vec::with_capacity(entities.len());
    for &place in kept {
        order.push(place);
        order.extend(following.remove(&Some(place)).unwrap_or_default());
    }
    order.extend(following.remove(&None).unwrap_or_default());

    let parent_if_order_counts = |place: usize| {
        let header = &entities[place].0;
        let is_planned = header.optional.as_ref().is_some_and(|keys| keys.child.is_some());
        header.parent.filter(|parent| !is_planned || !partly_listed.contains(parent))
    };
    let mut siblings = HashMap::<u64, Vec<usize>>::default();
    for place in (0..entities.len()).rev() {
        parent_if_order_counts(place)
            .into_iter()
            .for_each(|parent| siblings.entry(parent).or_default().push(place));
    }
    let in_turn = |place: usize| {
        parent_if_order_counts(place)
            .and_then(|parent| siblings.get_mut(&parent)?.pop())
            .unwrap_or(place)
    };
    order.into_iter().map(in_turn).collect()
}
