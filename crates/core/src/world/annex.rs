//! [`Annex`]: what Muster itself keeps on an entity.

use super::table::{Rows, Table};
use crate::{Adapter, OwnedValue, Source, world::source::Origin};
use smallvec::SmallVec;
use std::{any::Any, sync::Arc};

type Note = Arc<dyn Any + Send + Sync>;

/// Muster's own component: the archetype that an entity came from, its disabled components, and
/// scene data that this build does not know. An adapter only stores it.
#[derive(Clone, Default)]
pub struct Annex {
    /// Every prefab's entity has one note, and spawning it must allocate nothing and copy little. So
    /// that one is inline, behind a thin pointer, and all else is in `rest`.
    first: Option<Arc<Note>>,
    rest: Option<Box<Rest>>,
}

#[derive(Clone, Default)]
struct Rest {
    notes: SmallVec<[Note; 1]>,
    parked: Vec<OwnedValue>,
    switched_off: bool,
    idle: bool,
    turn: u64,
}

impl Annex {
    /// The disabled components.
    #[doc(hidden)]
    #[inline]
    pub fn parked(&self) -> &[OwnedValue] {
        self.rest.as_ref().map_or(&[], |rest| &rest.parked)
    }

    /// Whether the entity itself is disabled, whatever its ancestors are.
    pub(crate) fn is_switched_off(&self) -> bool {
        self.rest.as_ref().is_some_and(|rest| rest.switched_off)
    }

    pub(crate) fn switch_off(&mut self, off: bool) {
        self.rest.get_or_insert_default().switched_off = off;
    }

    /// Whether the entity waits in a pool.
    #[doc(hidden)]
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.rest.as_ref().is_some_and(|rest| rest.idle)
    }

    #[doc(hidden)]
    pub fn set_idle(&mut self, idle: bool) {
        if idle != self.is_idle() {
            self.rest.get_or_insert_default().idle = idle;
        }
    }

    /// Changes each time that a pool hands the entity out or takes it back; 0 outside pools.
    #[doc(hidden)]
    pub fn turn(&self) -> u64 {
        self.rest.as_ref().map_or(0, |rest| rest.turn)
    }

    #[doc(hidden)]
    pub fn next_turn(&mut self) {
        self.rest.get_or_insert_default().turn += 1;
    }

    pub(crate) fn parked_mut(&mut self) -> &mut Vec<OwnedValue> {
        &mut self.rest.get_or_insert_default().parked
    }

    pub(crate) fn find_parked(&mut self, info: &crate::TypeInfo) -> Option<&mut OwnedValue> {
        self.rest.as_mut()?.parked.iter_mut().find(|parked| parked.info == info)
    }
}

/// For the crates above core, which keep at most one note of each type on an entity.
#[doc(hidden)]
impl Annex {
    pub fn note<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        let mut notes =
            self.first.as_deref().into_iter().chain(self.rest.iter().flat_map(|rest| &rest.notes));
        notes.find(|note| note.is::<T>()).cloned()?.downcast().ok()
    }

    /// The same as `note(…).is_some()`, but quicker.
    #[inline]
    pub fn has_note<T: Any + Send + Sync>(&self) -> bool {
        self.first.as_ref().is_some_and(|note| note.is::<T>())
            || self.rest.iter().flat_map(|rest| &rest.notes).any(|note| note.is::<T>())
    }

    pub fn set_note<T: Any + Send + Sync>(&mut self, note: Arc<T>) {
        self.remove_note::<T>();
        match self.first {
            None => self.first = Some(Arc::new(note)),
            Some(_) => self.rest.get_or_insert_default().notes.push(note),
        }
    }

    pub fn remove_note<T: Any + Send + Sync>(&mut self) {
        self.first.take_if(|note| note.is::<T>());
        self.rest.iter_mut().for_each(|rest| rest.notes.retain(|note| !note.is::<T>()));
    }

    /// Replaces the notes by the one that a prefab's annex has. It allocates nothing.
    pub fn copy_notes(&mut self, fresh: &Self) {
        self.first.clone_from(&fresh.first);
        self.rest.iter_mut().for_each(|rest| rest.notes.clear());
    }

    /// The annexes of each table that has them.
    pub fn columns<'w, A: Adapter>(
        world: &'w A::World,
        tables: &[Table<A>],
    ) -> Vec<Option<Rows<'w>>> {
        A::columns(&A::annex(), world, &Vec::from_iter(tables))
    }

    /// Whether the entity, or an ancestor, waits in a pool.
    pub fn is_pooled<A: Adapter>(world: &A::World, entity: A::Entity) -> bool {
        // A pool disables what it holds. The bound is for a cycle that the game closed itself.
        let line = std::iter::successors(Some(entity), |&below| A::parent(world, below));
        (line.take(1 << 16).take_while(|&one| A::is_disabled(world, one)))
            .any(|one| Self::read::<A, _>(world, one, Annex::is_idle) == Some(true))
    }

    #[inline]
    pub fn read<A: Adapter, R>(
        world: &A::World,
        entity: A::Entity,
        read: impl FnOnce(&Annex) -> R,
    ) -> Option<R> {
        A::get(&A::annex(), world, entity)?.downcast_ref().map(read)
    }

    #[inline]
    pub fn existing<A: Adapter>(world: &mut A::World, entity: A::Entity) -> Option<&mut Annex> {
        A::get_mut(&A::annex(), world, entity)?.downcast_mut()
    }

    /// Changes the annex of a living entity, which gets one if it has none.
    pub fn change<A: Adapter>(
        world: &mut A::World,
        entity: A::Entity,
        change: impl FnOnce(&mut Annex),
    ) {
        if let Some(annex) = Self::existing::<A>(world, entity) {
            return change(annex);
        }
        let mut annex = Annex::default();
        change(&mut annex);
        A::insert(&A::annex(), world, entity, &mut Source(Origin::Owned(Some(Box::new(annex)))));
    }
}
