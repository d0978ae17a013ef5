//! Which entity is in which row of a table, from one update to the next.

use muster_core::Rows;
use muster_core::{__private::Scanner, Adapter, Annex, Table};
use std::ops::Range;

/// The slot of an entity that waits in a pool.
pub const NONE: u32 = u32::MAX;

/// A write that bypasses the ECS's change detection is found within this many updates.
const ROUND: usize = 128;
const SMALLEST_TURN: usize = 16;

/// A table as it was at the last update.
pub struct Shadow<A: Adapter> {
    pub entities: Vec<A::Entity>,
    pub slots: Vec<u32>,
    /// The rows that are read whole at each update, as they have disabled components.
    pub parked: Vec<usize>,
    /// The rows that are to be read whole now.
    pub fresh: Vec<usize>,
    /// Where the rolling comparison goes on.
    pub turn: usize,
    /// The components that have replicated fields, in the registry's order, with a scanner for
    /// each field that has one.
    pub scanners: Vec<(usize, Vec<Option<Scanner>>)>,
}

impl<A: Adapter> Shadow<A> {
    /// The next rows to compare although the ECS knows of no write to them.
    pub fn next_turn(&mut self) -> Range<u32> {
        let count = self.entities.len();
        let start = if self.turn < count { self.turn } else { 0 };
        self.turn = count.min(start + count.div_ceil(ROUND).max(SMALLEST_TURN));
        start as u32..self.turn as u32
    }

    /// Takes the table's entities. Rows that need reading become `fresh`, and their old slots `left`.
    pub fn follow(
        &mut self,
        world: &A::World,
        table: &Table<A>,
        annexes: Option<Rows<'_>>,
        since: Option<u64>,
        left: &mut Vec<u32>,
    ) {
        let is_quiet = |annexes: &Rows<'_>| {
            let mut written = Vec::new();
            let is_known = since.and_then(|since| annexes.written(since, &mut written)).is_some();
            is_known && written.is_empty() && table.plain && self.parked.is_empty()
        };
        // With no early end, the comparison takes several at a time.
        let pairs = self.entities.iter().zip(&table.entities);
        let is_same =
            pairs.fold(self.entities.len() == table.entities.len(), |same, (a, b)| same & (a == b));
        if is_same && annexes.as_ref().is_none_or(is_quiet) {
            return;
        }
        let count = table.entities.len();
        left.extend(self.slots.drain(count.min(self.slots.len())..));
        self.slots.resize(count, NONE);
        let was_parked = std::mem::take(&mut self.parked);
        for (row, &entity) in table.entities.iter().enumerate() {
            let annex = annexes.as_ref().and_then(|rows| rows.any(row).downcast_ref::<Annex>());
            let parked = annex.is_some_and(|annex| !annex.parked().is_empty());
            self.parked.extend(parked.then_some(row));
            let pooled = !table.plain && Annex::is_pooled::<A>(world, entity);
            let known = self.entities.get(row) == Some(&entity) && self.slots[row] != NONE;
            if pooled || !known || parked || was_parked.binary_search(&row).is_ok() {
                left.push(std::mem::replace(&mut self.slots[row], NONE));
                self.fresh.extend((!pooled).then_some(row));
            }
        }
        self.entities.clone_from(&table.entities);
    }
}
