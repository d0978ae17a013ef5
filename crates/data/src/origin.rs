//! [`Origin`]: what the entities of one load remember of their file.

use foldhash::{HashMap, HashSet};
use muster_core::{Adapter, Annex, EntityId, Rows};
use muster_syntax::{Dialect, SourceFile};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// One note, which all of those entities share. A clone of an entity has the note too, but no row in it.
#[derive(Default)]
pub(crate) struct Origin {
    /// What a level is saved into, so that its comments and layout stay. A saved game keeps none.
    pub text: Option<(Arc<SourceFile>, Dialect)>,
    /// The id of each row of the file.
    pub ids: Vec<u64>,
    /// Those of `ids` that stand for names.
    pub named: HashSet<u64>,
    /// The numbers that the file refers to in vain, and those in its unknown data. No new entity may get one.
    pub reserved: HashSet<u64>,
    pub links: Mutex<Links>,
}

/// The part of an origin that follows the world. Undo rewrites it when an entity comes back under a new id.
#[derive(Default)]
pub(crate) struct Links {
    /// The entity of each row, until `rows` is first asked for. Most loads never need that.
    pub loaded: Vec<EntityId>,
    rows: HashMap<EntityId, usize>,
    /// The ids that saves have given to entities that were added.
    pub given: HashMap<EntityId, u64>,
    /// What a reference to each name holds: the entity that has the name, the one that last had it, or a stand-in.
    pub names: HashMap<String, EntityId>,
}

impl Links {
    /// The row of each entity.
    pub fn rows(&mut self) -> &mut HashMap<EntityId, usize> {
        self.rows.extend(std::mem::take(&mut self.loaded).into_iter().zip(0..));
        &mut self.rows
    }
}

impl Origin {
    pub fn links(&self) -> MutexGuard<'_, Links> {
        self.links.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<Arc<Self>> {
        Annex::read::<A, _>(world, entity, Annex::note::<Self>)?
    }

    /// The id of each entity that was loaded under a number.
    pub fn numbers(&self) -> HashMap<EntityId, u64> {
        let mut links = self.links();
        let rows = links.rows().iter().map(|(&entity, &row)| (entity, self.ids[row]));
        rows.filter(|(_, id)| !self.named.contains(id)).collect()
    }

    /// Those that the annexes of some tables have, each once. A table comes with its number of rows.
    pub fn all_in<'r>(tables: impl Iterator<Item = (&'r Rows<'r>, usize)>) -> Vec<Arc<Self>> {
        let (mut found, mut seen, mut last) = (Vec::<Arc<Self>>::new(), HashSet::default(), 0);
        let annexes = tables.flat_map(|(rows, count)| {
            (0..count).filter_map(|row| rows.any(row).downcast_ref::<Annex>())
        });
        for annex in annexes {
            if std::mem::replace(&mut last, annex.shared_address()) != last {
                found
                    .extend(annex.note::<Self>().filter(|origin| seen.insert(Arc::as_ptr(origin))));
            }
        }
        found
    }
}

/// An entity's origin, for undo.
#[derive(Clone)]
pub struct KeptIds(Arc<Origin>);

impl KeptIds {
    /// `None` for an entity that came from no file.
    pub fn of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<Self> {
        Origin::of::<A>(world, entity).map(Self)
    }

    /// Hands the ids and the names of these entities on to those that now stand for them.
    pub fn rebind(
        &self,
        entities: impl IntoIterator<Item = EntityId>,
        current: impl Fn(EntityId) -> EntityId,
    ) {
        let mut links = self.0.links();
        for entity in entities {
            if let Some(row) = links.rows().remove(&entity) {
                links.rows.insert(current(entity), row);
            }
            if let Some(id) = links.given.remove(&entity) {
                links.given.insert(current(entity), id);
            }
        }
        links.names.values_mut().for_each(|entity| *entity = current(*entity));
    }

    /// The entities that have an id.
    pub fn entities(&self) -> Vec<EntityId> {
        let mut links = self.0.links();
        let loaded = Vec::from_iter(links.rows().keys().copied());
        loaded.into_iter().chain(links.given.keys().copied()).collect()
    }
}

impl PartialEq for KeptIds {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
