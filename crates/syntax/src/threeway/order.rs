//! Which items of two sides are the same, and the order of a merged list.

use foldhash::{HashMap, HashSet};
use std::hash::Hash;

/// The items of the base, of ours and of theirs, as numbers. Those of the base are its places; the same number on
/// both sides is the same item.
#[derive(Debug, Default)]
pub struct Pairing {
    pub base: usize,
    pub sides: [Vec<usize>; 2],
}

/// For each item of one side, the base's item that it is, where that is known so far.
pub type Origins = Vec<Option<usize>>;

/// Gives each item that has no origin the first free one of the base with the same key.
pub fn pair_by<K: Hash + Eq>(
    origins: &mut Origins,
    base: impl DoubleEndedIterator<Item = Option<K>> + ExactSizeIterator,
    key: impl Fn(usize) -> Option<K>,
) {
    let taken: HashSet<usize> = origins.iter().flatten().copied().collect();
    let mut free = HashMap::<K, Vec<usize>>::default();
    for (index, key) in base.enumerate().rev().filter(|(index, _)| !taken.contains(index)) {
        key.into_iter().for_each(|key| free.entry(key).or_default().push(index));
    }
    for (index, origin) in origins.iter_mut().enumerate().filter(|(_, origin)| origin.is_none()) {
        *origin = key(index).and_then(|key| free.get_mut(&key)?.pop());
    }
}

/// Takes a run of items with no origin for an edit of the base's free items at that place, if those are as many.
pub fn pair_by_place(origins: &mut Origins, base: usize, may_be: impl Fn(usize, usize) -> bool) {
    let mut taken: HashSet<usize> = origins.iter().flatten().copied().collect();
    let mut first = 0;
    for run in origins.clone().chunk_by(|a, b| a.is_none() == b.is_none()) {
        let start = origins[..first].last().copied().flatten().map_or(0, |before| before + 1);
        let free = (start..base).take_while(|index| !taken.contains(index));
        if run[0].is_none() && free.take(run.len() + 1).count() == run.len() {
            for offset in (0..run.len()).filter(|offset| may_be(start + offset, first + offset)) {
                origins[first + offset] = Some(start + offset);
                taken.insert(start + offset);
            }
        }
        first += run.len();
    }
}

impl Pairing {
    /// Two new items are the same one if they have the same key. `key` takes the side and the place.
    pub fn new<K: Hash + Eq>(
        base: usize,
        origins: [Origins; 2],
        key: impl Fn(usize, usize) -> Option<K>,
    ) -> Self {
        let [ours, theirs] = origins;
        let added = |side: usize, origins: &Origins, index: usize| {
            origins[index].is_none().then(|| key(side, index))?
        };
        let mut twins = vec![None; theirs.len()];
        pair_by(&mut twins, (0..ours.len()).map(|index| added(0, &ours, index)), |index| {
            added(1, &theirs, index)
        });
        let number = |(index, origin): (usize, &Option<usize>)| {
            origin.unwrap_or(base + twins[index].unwrap_or(ours.len() + index))
        };
        let theirs = theirs.iter().enumerate().map(number).collect();
        let ours = ours.iter().enumerate().map(|(index, origin)| origin.unwrap_or(base + index));
        Self { base, sides: [ours.collect(), theirs] }
    }

    /// The items of both sides in ours' order, with what theirs has added or moved where theirs has it. Also
    /// whether both have moved an item, to different places.
    pub(super) fn order(&self) -> (Vec<usize>, bool) {
        let [ours, theirs] = &self.sides;
        let [in_ours, in_theirs] =
            [ours, theirs].map(|side| HashSet::from_iter(side.iter().copied()));
        let is_shared =
            |item: &usize| *item < self.base && in_ours.contains(item) && in_theirs.contains(item);
        let [ours_stay, theirs_stay] =
            [ours, theirs].map(|side| longest_rising(side.iter().copied().filter(is_shared)));
        let is_anchor = |item: &usize| ours_stay.contains(item) && theirs_stay.contains(item);
        // Each item, with the last one before it that neither side has moved.
        let anchors = |side: &[usize]| -> Vec<(usize, Option<usize>)> {
            let (mut all, mut last) = (Vec::new(), None);
            for &item in side {
                all.push((item, last));
                last = Some(item).filter(is_anchor).or(last);
            }
            all
        };
        let our_anchors: HashMap<_, _> = anchors(ours).into_iter().collect();
        let (mut following, mut from_theirs) =
            (HashMap::<Option<usize>, Vec<usize>>::default(), HashSet::default());
        let mut has_clash = false;
        for (item, anchor) in anchors(theirs) {
            let is_moved = is_shared(&item) && !theirs_stay.contains(&item);
            if is_moved && !ours_stay.contains(&item) {
                has_clash |= our_anchors[&item] != anchor;
            } else if is_moved || !in_ours.contains(&item) {
                following.entry(anchor).or_default().push(item);
                from_theirs.insert(item);
            }
        }
        let (mut order, mut last) = (Vec::new(), None);
        for &item in ours {
            if is_anchor(&item) {
                order.extend(following.remove(&last.replace(item)).unwrap_or_default());
            }
            order.extend((!from_theirs.contains(&item)).then_some(item));
        }
        order.extend(following.remove(&last).unwrap_or_default());
        (order, has_clash)
    }
}

/// The most numbers that rise from first to last: the items that have not been moved.
fn longest_rising(numbers: impl Iterator<Item = usize>) -> HashSet<usize> {
    let (mut ends, mut before) = (Vec::<usize>::new(), HashMap::default());
    for number in numbers {
        let length = ends.partition_point(|&end| end < number);
        before.insert(number, length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = number,
            None => ends.push(number),
        }
    }
    std::iter::successors(ends.last().copied(), |number| before[number]).collect()
}
