//! [`Selection`]: what the inspector shows.

use foldhash::HashSet;
use muster::EntityId;
use muster_ide::editing::{RESOURCES, Session};

/// Entities, or else one archetype or record.
#[derive(Debug, Default)]
pub struct Selection {
    /// In the order in which they were chosen.
    entities: Vec<EntityId>,
    set: HashSet<EntityId>,
    /// Its name, and the path of a child.
    archetype: Option<(String, String)>,
    pub version: u64,
}

impl Selection {
    pub fn entities(&self) -> &[EntityId] {
        &self.entities
    }

    pub fn contains(&self, id: EntityId) -> bool {
        self.set.contains(&id)
    }

    pub fn archetype(&self) -> Option<&str> {
        Some(&self.archetype.as_ref()?.0)
    }

    pub fn child(&self) -> &str {
        self.archetype.as_ref().map_or("", |(_, child)| child)
    }

    /// The selection with an entity added, or taken out if it is there.
    pub fn toggled(&self, id: EntityId) -> Vec<EntityId> {
        let others = self.entities.iter().copied().filter(|other| *other != id);
        others.chain((!self.contains(id)).then_some(id)).collect()
    }

    pub(super) fn set_entities(&mut self, ids: impl IntoIterator<Item = EntityId>) {
        self.set.clear();
        self.entities = ids.into_iter().filter(|id| self.set.insert(*id)).collect();
        // The resources have nothing in common with an entity.
        if self.entities.len() > 1 && self.set.remove(&RESOURCES) {
            self.entities.retain(|id| *id != RESOURCES);
        }
        self.archetype = None;
        self.version += 1;
    }

    pub(super) fn set_archetype(&mut self, name: &str, child: &str) {
        self.set_entities([]);
        self.archetype = Some((name.into(), child.into()));
    }

    /// Leaves out what is no longer there.
    pub(super) fn drop_missing(&mut self, session: &Session) {
        let is_there = |id: &EntityId| session.level.node(*id).is_some();
        let is_gone = |name| session.catalog.get(name).is_none();
        if !self.entities.iter().all(is_there) || self.archetype().is_some_and(is_gone) {
            self.set_entities(Vec::from_iter(self.entities.iter().copied().filter(is_there)));
        }
    }
}
