//! A component's columns as slices, with Bevy's change ticks.

use crate::Bevy;
use bevy_ecs::{
    archetype::{Archetype, ArchetypeId},
    change_detection::Tick,
    entity_disabling::Disabled,
    prelude::*,
    storage::SparseSetIndex,
};
use muster_core::{Rows, Table};
use std::{any::Any, collections::HashMap};

/// Ends the world's current tick, and gives it with the world's id.
pub(crate) fn mark(world: &World) -> u64 {
    let tick = world.as_unsafe_world_cell_readonly().increment_change_tick();
    (world.id().sparse_set_index() as u64) << 32 | u64::from(tick.get())
}

/// The archetype's entities in the order of its table, if it has that to itself. Archetypes that
/// differ only in sparse-set components share one.
pub(crate) fn whole_table<'w>(world: &'w World, archetype: &Archetype) -> Option<&'w [Entity]> {
    let entities = world.storages().tables.get(archetype.table_id())?.entities();
    (entities.len() == archetype.entities().len()).then_some(entities)
}

/// `None` for each table that a query does not give as a slice: if `C` is in a sparse set, if a filter
/// of the game's hides the table, or if some of its entities are below a derived one.
/// `all` and `one` give what Muster sees of a `C`.
pub(crate) fn columns<'w, C: Component, T: Any>(
    world: &'w World,
    tables: &[&Table<Bevy>],
    all: fn(&'w [C]) -> Rows<'w>,
    one: fn(&C) -> &T,
) -> Vec<Option<Rows<'w>>> {
    // By the first entity of each.
    let mut slices = HashMap::new();
    // A query that mentions `Disabled` also finds the entities that are.
    if let Some(query) = world.try_query::<(Entity, Ref<'_, C>, Has<Disabled>)>()
        && let Ok(found) = query.query_manual(world).contiguous_iter_inner()
    {
        for (entities, column, _) in found {
            let ticks = column.changed_ticks_slice();
            slices.extend(entities.first().map(|&first| (first, (column.into_inner(), ticks))));
        }
    }
    let rows = |table: &&Table<Bevy>| {
        let archetype = world.archetypes().get(ArchetypeId::new(table.key))?;
        (archetype.entities().len() == table.entities.len()).then_some(())?;
        let first = world.storages().tables.get(archetype.table_id())?.entities().first()?;
        let &(values, ticks) = slices.get(first)?;
        if whole_table(world, archetype).is_some() {
            return Some(tracked(all(values), world, ticks.into()));
        }
        let rows = archetype.entities().iter().map(|entity| entity.table_row().index());
        let ticks = Vec::from_iter(rows.clone().map(|row| ticks[row]));
        Some(tracked(
            Rows::from_each(rows.map(|row| one(&values[row])).collect()),
            world,
            ticks.into(),
        ))
    };
    tables.iter().map(rows).collect()
}

fn tracked<'w>(rows: Rows<'w>, world: &World, ticks: std::borrow::Cow<'w, [Tick]>) -> Rows<'w> {
    /// So many ticks are compared with no branch.
    const AT_ONCE: usize = 32;
    let (id, now) = (world.id().sparse_set_index() as u64, world.read_change_tick().get());
    rows.tracked(move |mark, written| {
        if mark >> 32 != id {
            return written.extend(0..ticks.len() as u32);
        }
        let span = now.wrapping_sub(mark as u32);
        let is_new = |tick: &Tick| now.wrapping_sub(tick.get()) < span;
        let (chunks, rest) = ticks.as_chunks::<AT_ONCE>();
        for (first, chunk) in (0..).step_by(AT_ONCE).zip(chunks) {
            let mut bits =
                (0..AT_ONCE).fold(0_u32, |bits, at| bits | u32::from(is_new(&chunk[at])) << at);
            while bits != 0 {
                written.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        let rest = ((ticks.len() - rest.len()) as u32..).zip(rest);
        written.extend(rest.filter(|(_, tick)| is_new(tick)).map(|(row, _)| row));
    })
}
