//! Where one side's edits may be meant for an entity that the other side no longer has.

use super::side::{Row, Side};
use foldhash::{HashMap, HashSet};
use muster_syntax::Pairing;
use std::collections::BTreeMap;

/// The ids that a side newly refers to, and those of the parents of what it has edited. `numbers` are of its rows.
fn newly_needed(base: &Side, side: &Side, numbers: &[usize]) -> Vec<u64> {
    let mut needed = Vec::from_iter(
        side.of_resources.iter().filter(|id| !base.of_resources.contains(id)).copied(),
    );
    for (row, &number) in side.rows.iter().zip(numbers) {
        let old = base.rows.get(number);
        let before = HashSet::from_iter(
            old.iter().flat_map(|old| old.references.iter().chain(&old.doubtful)),
        );
        needed.extend(row.references.iter().chain(&row.doubtful).filter(|id| !before.contains(id)));
        needed.extend(row.parent.filter(|_| old.is_some_and(|old| is_edited(old, row))));
    }
    needed
}

fn is_edited(old: &Row, new: &Row) -> bool {
    old.content != new.content || old.references != new.references
}

/// The base's entities that one side has deleted, and that the other newly refers to; with their deleted ancestors.
pub(super) fn contested(all @ [base, ..]: &[Side; 3], pairing: &Pairing) -> HashSet<usize> {
    let mut contested = HashSet::default();
    for (one, other) in [(0, 1), (1, 0)] {
        let (side, numbers) = (&all[one + 1], &pairing.sides[one]);
        let (kept, mut needed) =
            (HashSet::from_iter(&pairing.sides[other]), newly_needed(base, side, numbers));
        while let Some(id) = needed.pop() {
            let Some(&row) = side.row_of.get(&id) else { continue };
            if numbers[row] < pairing.base
                && !kept.contains(&numbers[row])
                && contested.insert(numbers[row])
            {
                needed.extend(side.rows[row].parent);
            }
        }
    }
    contested
}

/// Entities to which one side has given another archetype, and which the other has edited or newly refers to. Each
/// may be the same entity, or a new one that has the id of a deleted one.
pub(super) struct Recast<'a> {
    pub archetypes: [Option<&'a str>; 2],
    pub ids: Vec<u64>,
    /// It is just one, and more than its archetype has changed. A renamed archetype is not like that.
    pub seems_replaced: bool,
}

/// What the side `one`, which is 0 for ours, has recast.
pub(super) fn recast<'a>(
    all @ [base, ..]: &'a [Side; 3],
    pairing: &Pairing,
    one: usize,
) -> Vec<Recast<'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (new, &number) in all[one + 1].rows.iter().zip(&pairing.sides[one]) {
        if let Some(old) = base.rows.get(number).filter(|old| old.archetype != new.archetype) {
            groups
                .entry([old, new].map(|row| row.archetype.as_deref()))
                .or_default()
                .push((number, new));
        }
    }
    let (other, numbers) = (&all[2 - one], &pairing.sides[1 - one]);
    let rows: HashMap<_, _> = numbers.iter().zip(&other.rows).collect();
    let needed =
        std::cell::LazyCell::new(|| HashSet::from_iter(newly_needed(base, other, numbers)));
    let group = |(archetypes, members): ([Option<&'a str>; 2], Vec<(usize, &Row)>)| {
        let in_doubt = |(number, new): &(usize, &Row)| {
            let row = rows.get(number).filter(|row| row.archetype != new.archetype)?;
            row.id.filter(|id| is_edited(&base.rows[*number], row) || needed.contains(id))
        };
        let rest = |row: &Row| {
            row.content.replacen(
                &format!("\"{}\"", row.archetype.as_deref().unwrap_or_default()),
                "",
                1,
            )
        };
        let seems_replaced =
            matches!(members[..], [(number, new)] if rest(&base.rows[number]) != rest(new));
        Recast { archetypes, ids: members.iter().filter_map(in_doubt).collect(), seems_replaced }
    };
    groups.into_iter().map(group).filter(|group| !group.ids.is_empty()).collect()
}

/// Whether a side seems to have been saved whole, or by the first release: its ids count off from 0, and several
/// entities have the id that another had.
pub(super) fn seems_counted_off(base: &Side, side: &Side) -> bool {
    if side.rows.len() == base.rows.len()
        || !side.rows.iter().zip(0..).all(|(row, id)| row.id == Some(id))
    {
        return false;
    }
    let mut counts = HashMap::<&str, usize>::default();
    base.rows.iter().for_each(|row| *counts.entry(&row.content).or_default() += 1);
    let has_moved = |row: &&Row| {
        let old = row.id.and_then(|id| base.row_of.get(&id)).map(|&old| &base.rows[old]);
        old.is_some_and(|old| old.content != row.content) && counts.get(&*row.content) == Some(&1)
    };
    side.rows.iter().filter(has_moved).count() >= 2
}
