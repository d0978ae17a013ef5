//! Which entities of three levels are the same one, and the id that each has after the merge.

use super::side::{Row, Side};
use foldhash::{HashMap, HashSet};
use muster_model::{IdNames, StableHash, id_of_name};
use muster_syntax::{Origins, Pairing, pair_by, pair_by_place};

/// Entities with no id are compared with so many of the base's.
const MOST_CANDIDATES: usize = 32;

/// The id that an entity gets when its own is taken. It depends on nothing else, so a later merge can tell where an
/// entity has gone: the next commit of a rebase still has it under its old id.
fn moved(id: u64, names: &mut IdNames) -> u64 {
    let Some(name) = names.get(&id) else { return StableHash::of("moved").and(id).id() };
    let name = format!("{name}_{:06}", StableHash::of(name).id() % 1_000_000);
    let id = id_of_name(&name);
    names.insert(id, name);
    id
}

/// For each entity of a side, the base's that it is.
fn origins(base: &Side, side: &Side, names: &mut IdNames) -> Origins {
    let mut origins =
        Origins::from_iter(side.rows.iter().map(|row| base.row_of.get(&row.id?).copied()));
    for (index, (row, id)) in
        base.rows.iter().enumerate().filter_map(|(index, row)| Some((index, (row, row.id?))))
    {
        let mut best = side.row_of.get(&id).map(|&same| (same, row.likeness(&side.rows[same])));
        let mut next = moved(id, names);
        while let Some(&other) = side.row_of.get(&next).filter(|_| !base.row_of.contains_key(&next))
        {
            let likeness = row.likeness(&side.rows[other]);
            if best.map_or(row.content == side.rows[other].content, |best| likeness > best.1) {
                best.into_iter().for_each(|(earlier, _)| origins[earlier] = None);
                (origins[other], best) = (Some(index), Some((other, likeness)));
            }
            next = moved(next, names);
        }
    }
    follow_exchanged(&mut origins, base, side, names);
    follow_displaced(&mut origins, base, side);
    // One that has gained or lost a name, or has no id, is known by its content.
    let is_number = |row: &Row| row.id.is_some_and(|id| !names.contains_key(&id));
    for numbered_is_old in [true, false] {
        let old = base
            .rows
            .iter()
            .map(|row| (numbered_is_old || !is_number(row)).then_some(&row.content));
        pair_by(&mut origins, old, |index| {
            let row = &side.rows[index];
            (!numbered_is_old || !is_number(row)).then_some(&row.content)
        });
    }
    // One that has been edited too is known by its place in the file.
    pair_by_place(&mut origins, base.rows.len(), |old, new| {
        let (old, new) = (&base.rows[old], &side.rows[new]);
        let is_named = |row: &Row| row.id.is_some() && !is_number(row);
        (is_named(old) || is_named(new))
            && old.archetype == new.archetype
            && old.likeness(new) >= 0.75
    });
    pair_by_likeness(&mut origins, base, side);
    origins
}

/// Two branches that have merged each other have settled a clash of ids in opposite ways, so one of them has the two
/// entities under each other's ids.
fn follow_exchanged(origins: &mut Origins, base: &Side, side: &Side, names: &mut IdNames) {
    for (first, id) in base.rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.id?))) {
        let other_id = moved(id, names);
        let Some(&second) = base.row_of.get(&other_id) else { continue };
        // Each entity that has one of the two ids, with the base's of that id and the base's of the other.
        let pairs = [(id, first, second), (other_id, second, first)].map(|(id, same, other)| {
            let row = *side.row_of.get(&id).filter(|&&row| origins[row] == Some(same))?;
            Some((row, same, other))
        });
        let gain = |(row, same, other): (usize, usize, usize)| {
            side.rows[row].likeness(&base.rows[other]) - side.rows[row].likeness(&base.rows[same])
        };
        let is_exchanged = match pairs {
            [Some(one), Some(another)] => gain(one) + gain(another) > 0.0,
            [Some(left @ (row, _, other)), None] | [None, Some(left @ (row, _, other))] => {
                gain(left) > 0.0
                    && side.rows[row].content == base.rows[other].content
                    && !origins.contains(&Some(other))
            }
            [None, None] => false,
        };
        if is_exchanged {
            pairs.into_iter().flatten().for_each(|(row, _, other)| origins[row] = Some(other));
        }
    }
}

/// An id that is on another archetype now has gone to another entity, if its old one is still there under a new id.
fn follow_displaced(origins: &mut Origins, base: &Side, side: &Side) {
    let mut found = origins.clone();
    let unsure = found.iter_mut().zip(&side.rows).filter_map(|(origin, row)| {
        origin.take_if(|old| base.rows[*old].archetype != row.archetype)
    });
    let displaced = HashSet::from_iter(unsure);
    let old = base
        .rows
        .iter()
        .enumerate()
        .map(|(index, row)| displaced.contains(&index).then_some(&row.content));
    pair_by(&mut found, old, |index| Some(&side.rows[index].content));
    let taken = HashSet::from_iter(found.iter().flatten().copied());
    for (origin, found) in origins.iter_mut().zip(found) {
        *origin = found.or(origin.filter(|old| !taken.contains(old)));
    }
}

/// An entity with no id that has been edited is the most similar one of the same archetype.
fn pair_by_likeness(origins: &mut Origins, base: &Side, side: &Side) {
    let taken = HashSet::from_iter(origins.iter().flatten().copied());
    let mut free = HashMap::<_, Vec<usize>>::default();
    for (index, row) in base
        .rows
        .iter()
        .enumerate()
        .rev()
        .filter(|(index, row)| row.id.is_none() && !taken.contains(index))
    {
        free.entry((&row.archetype, &row.child)).or_default().push(index);
    }
    for (origin, row) in origins.iter_mut().zip(&side.rows).filter(|(origin, _)| origin.is_none()) {
        let Some(free) = free.get_mut(&(&row.archetype, &row.child)) else { continue };
        let candidates = free.iter().enumerate().skip(free.len().saturating_sub(MOST_CANDIDATES));
        let likenesses = candidates.map(|(at, &index)| (at, row.likeness(&base.rows[index])));
        let best = likenesses
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|best| best.1 >= 0.5 || free.len() == 1 && row.id.is_none());
        *origin = best.map(|(at, _)| free.remove(at));
    }
}

/// Numbers the entities of all three, with the same number for the same entity.
pub(super) fn pairing([base, ours, theirs]: &[Side; 3], names: &mut IdNames) -> Pairing {
    let (count, sides) = (base.rows.len(), [ours, theirs]);
    let origins = sides.map(|side| origins(base, side, names));
    // What both have added is one entity if it is the same in every way, as after a cherry-pick.
    let mut pairing = Pairing::new(count, origins, |side, index| {
        let row = &sides[side].rows[index];
        Some((row.id, &row.content, &row.references))
    });
    let entity = |pairing: &Pairing, side: usize, id: &u64| {
        sides[side].row_of.get(id).map(|&row| pairing.sides[side][row])
    };
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (index, row) in theirs.rows.iter().enumerate() {
            let is_twin = (count..count + ours.rows.len()).contains(&pairing.sides[1][index]);
            if is_twin
                && row
                    .references
                    .iter()
                    .any(|id| entity(&pairing, 0, id) != entity(&pairing, 1, id))
            {
                (pairing.sides[1][index], is_settled) = (count + ours.rows.len() + index, false);
            }
        }
    }
    // Two overrides of the same child of the same instance are one entity too.
    let child = |pairing: &Pairing, side: usize, row: &Row| {
        Some((entity(pairing, side, &row.parent?)?, row.child.clone()?))
    };
    let added = ours.rows.iter().zip(&pairing.sides[0]).filter(|(_, number)| **number >= count);
    let mut children: HashMap<_, _> =
        added.filter_map(|(row, &number)| Some((child(&pairing, 0, row)?, number))).collect();
    for (index, row) in theirs.rows.iter().enumerate() {
        if let Some(number) = child(&pairing, 1, row)
            .filter(|_| pairing.sides[1][index] >= count)
            .and_then(|key| children.remove(&key))
        {
            pairing.sides[1][index] = number;
        }
    }
    pairing
}

/// For the base, ours and theirs: the new id of each entity that gets another. Where the sides have one id for two
/// entities, ours keeps it, unless only ours can be changed for certain.
pub(super) fn new_ids(
    sides: &[Side; 3],
    pairing: &Pairing,
    names: &mut IdNames,
) -> [HashMap<u64, u64>; 3] {
    let mut entities = std::collections::BTreeMap::<usize, [Option<u64>; 3]>::new();
    for (side, numbers) in [&Vec::from_iter(0..pairing.base), &pairing.sides[0], &pairing.sides[1]]
        .into_iter()
        .enumerate()
    {
        sides[side]
            .rows
            .iter()
            .zip(numbers)
            .for_each(|(row, number)| entities.entry(*number).or_default()[side] = row.id);
    }
    let wanted = |&[base, ours, theirs]: &[Option<u64>; 3]| match (ours, theirs) {
        // Each side has renamed it, which is a conflict.
        (Some(_), Some(_))
            if base.is_some() && ours != theirs && base != ours && base != theirs =>
        {
            None
        }
        (_, Some(id)) if ours == base || base.is_none() && names.contains_key(&id) => theirs,
        _ => ours.or(theirs).or(base),
    };
    let mut entities =
        Vec::from_iter(entities.into_values().filter_map(|ids| Some((wanted(&ids)?, ids))));
    let is_fixed =
        |side: usize, id: Option<u64>| id.is_some_and(|id| sides[side].doubtful.contains(&id));
    entities.sort_by_key(|&(id, [_, ours, theirs])| {
        (!(is_fixed(1, ours) || is_fixed(2, theirs)), ours != Some(id), theirs != Some(id))
    });
    let mut reserved = HashSet::from_iter(entities.iter().map(|entity| entity.0));
    let (mut taken, mut changes) = (HashSet::default(), <[HashMap<u64, u64>; 3]>::default());
    for (mut id, ids) in entities {
        if !taken.insert(id) {
            while !reserved.insert(id) {
                id = moved(id, names);
            }
        }
        for (changes, old) in changes.iter_mut().zip(ids) {
            changes.extend(old.filter(|old| *old != id).map(|old| (old, id)));
        }
    }
    changes
}
