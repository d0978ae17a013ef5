//! Where each entity of a world is, so that a save reads rows and looks nothing up.

use crate::{
    origin::Origin,
    unknown_data::{UnknownData, UnknownResource},
};
use muster_core::{Adapter, Annex, Rows, Table};
use std::sync::Arc;

/// An entity's table and row.
pub(super) type Spot = (u32, u32);

pub(super) struct Tables<'w, A: Adapter> {
    pub all: Vec<Table<A>>,
    annexes: Vec<Option<Rows<'w>>>,
    /// By the entity's index.
    spots: Vec<Spot>,
}

const NOWHERE: Spot = (u32::MAX, 0);

impl<'w, A: Adapter> Tables<'w, A> {
    /// With no world there are no tables, which suits a save of a few chosen entities.
    pub fn of(world: Option<&'w A::World>) -> Self {
        let (all, mut spots) = (world.map(A::tables).unwrap_or_default(), Vec::new());
        spots.resize(all.iter().map(|table| table.entities.len()).sum(), NOWHERE);
        for (index, table) in (0..).zip(&all) {
            for (row, &entity) in (0..).zip(&table.entities) {
                let at = A::id(entity).index() as usize;
                if at >= spots.len() {
                    spots.resize(at + 1, NOWHERE);
                }
                spots[at] = (index, row);
            }
        }
        let annexes = world.map(|world| Annex::columns::<A>(world, &all)).unwrap_or_default();
        Self { all, annexes, spots }
    }

    /// By their index.
    pub fn entities(&self) -> Vec<A::Entity> {
        let mut all = Vec::with_capacity(self.spots.len());
        let spots = self.spots.iter().filter(|spot| **spot != NOWHERE);
        all.extend(spots.map(|&(table, row)| self.all[table as usize].entities[row as usize]));
        all
    }

    /// The files that the entities were loaded from.
    pub fn origins(&self) -> Vec<Arc<Origin>> {
        let columns = self.annexes.iter().zip(&self.all);
        Origin::all_in(
            columns.filter_map(|(rows, table)| Some((rows.as_ref()?, table.entities.len()))),
        )
    }

    /// Where an entity is, if it has nothing in its annex that a save must know of; and whether it
    /// also has no parent, no children and no marker.
    #[inline]
    pub fn ordinary(&self, entity: A::Entity) -> Option<(Spot, bool)> {
        let spot @ (table, row) = *self.spots.get(A::id(entity).index() as usize)?;
        let annex = self.annexes.get(table as usize)?.as_ref();
        let annex = annex.and_then(|rows| rows.any(row as usize).downcast_ref::<Annex>());
        let special = |annex: &Annex| {
            !annex.is_plain()
                && (annex.is_idle()
                    || !annex.parked().is_empty()
                    || annex.name().is_some()
                    || annex.has_note::<UnknownData>()
                    || annex.has_note::<UnknownResource>())
        };
        (!annex.is_some_and(special)).then(|| (spot, self.all[table as usize].plain))
    }

    #[inline]
    pub fn is_alone(&self, entity: A::Entity) -> bool {
        self.ordinary(entity).is_some_and(|found| found.1)
    }
}
