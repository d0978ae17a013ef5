//! [`Annex`]: what Muster itself keeps on an entity.

use super::table::{Rows, Table};
use crate::{Adapter, OwnedValue, Source, world::source::Origin};
use smallvec::SmallVec;
use std::{any::Any, sync::Arc};

type Note = Arc<dyn Any + Send + Sync>;

/// Muster's own component: the archetype and the scene that an entity came from, its name, its disabled
/// components, and scene data that this build does not know. An adapter only stores it.
#[derive(Clone, Default)]
pub struct Annex {
    /// Spawning or loading an entity must allocate nothing and copy little. So the notes that many entities
    /// have in common are behind one thin pointer, and all else is in `rest`.
    shared: Option<Arc<SmallVec<[Note; 2]>>>,
    rest: Option<Box<Rest>>,
}

#[derive(Clone, Default)]
struct Rest {
    notes: SmallVec<[Note; 1]>,
    parked: Vec<OwnedValue>,
    name: Option<String>,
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

    /// The name by which scenes and game code know the entity.
    #[doc(hidden)]
    #[inline]
    pub fn name(&self) -> Option<&str> {
        self.rest.as_ref()?.name.as_deref()
    }

    #[doc(hidden)]
    pub fn set_name(&mut self, name: Option<String>) {
        if name.is_some() || self.rest.is_some() {
            self.rest.get_or_insert_default().name = name;
        }
    }

    /// Whether it has nothing but notes that it shares with other entities.
    #[doc(hidden)]
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.rest.is_none()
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
    #[inline]
    fn notes(&self) -> impl Iterator<Item = &Note> {
        let shared = self.shared.iter().flat_map(|notes| notes.iter());
        shared.chain(self.rest.iter().flat_map(|rest| &rest.notes))
    }

    pub fn note<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.notes().find(|note| note.is::<T>()).cloned()?.downcast().ok()
    }

    /// The same as `note(…).is_some()`, but quicker.
    #[inline]
    pub fn has_note<T: Any + Send + Sync>(&self) -> bool {
        self.notes().any(|note| note.is::<T>())
    }

    /// Sets a note of this entity's own.
    pub fn set_note<T: Any + Send + Sync>(&mut self, note: Arc<T>) {
        self.remove_note::<T>();
        self.rest.get_or_insert_default().notes.push(note);
    }

    /// Sets a note that clones of this annex share.
    pub fn share_note<T: Any + Send + Sync>(&mut self, note: Arc<T>) {
        self.remove_note::<T>();
        Arc::make_mut(self.shared.get_or_insert_default()).push(note);
    }

    /// What tells the shared notes from those of other annexes.
    #[inline]
    pub fn shared_address(&self) -> usize {
        self.shared.as_ref().map_or(0, |notes| Arc::as_ptr(notes).addr())
    }

    pub fn remove_note<T: Any + Send + Sync>(&mut self) {
        if let Some(shared) =
            self.shared.as_mut().filter(|notes| notes.iter().any(|note| note.is::<T>()))
        {
            Arc::make_mut(shared).retain(|note| !note.is::<T>());
        }
        self.rest.iter_mut().for_each(|rest| rest.notes.retain(|note| !note.is::<T>()));
    }

    /// Replaces the notes by those that a prefab's annex has, and forgets the name. It allocates nothing.
    pub fn copy_notes(&mut self, fresh: &Self) {
        self.shared.clone_from(&fresh.shared);
        if let Some(rest) = &mut self.rest {
            rest.notes.clear();
            rest.name = None;
        }
    }

    /// The annexes of each table that has them.
    pub fn columns<'w, A: Adapter>(
        world: &'w A::World,
        tables: &[Table<A>],
    ) -> Vec<Option<Rows<'w>>> {
        A::rows_of_tables(&A::annex(), world, &Vec::from_iter(tables))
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
