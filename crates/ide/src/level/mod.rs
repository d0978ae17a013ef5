//! [`Level`]: a level that is being edited, as plain data. It needs only a schema.
//!
//! A level has two layers. Its [`Row`]s are what the file says, and are all that an edit or an undo changes. Its
//! [`Node`]s are the entities that a load would give, and are worked out again for each instance whose rows changed.

mod clipboard;
mod engine;
mod file;
mod mirror;
mod overrides;
mod pose;
mod problems;
mod promote;
mod resolve;
mod row;
mod structure;
mod trial;
mod values;
mod walk;

pub use engine::{Engine, Live};
pub(crate) use file::Encoded;
pub(crate) use mirror::Mirror;
pub use overrides::Standing;
pub use pose::Pose;
pub use problems::Problem;
pub use promote::Recipient;
pub use resolve::{Held, Node};
pub use structure::Beside;
pub use walk::{Marked, differences, each_marked, numbers, references};

use foldhash::{HashMap, HashSet};
use muster_core::{EntityId, FieldType, Schema, TypeSchema, Value};
use muster_data::Library;
use muster_model::{Archetype, IdNames, StableHash};
use muster_syntax::{Code, Diagnostic, Diagnostics};
use pose::Meanings;
use resolve::Base;
use row::Row;
use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

/// The id of the entity that stands for the level's resources.
pub const RESOURCES: EntityId = EntityId::from_bits(muster_model::RESOURCES);

/// The room between the ranks of two rows, which later ones can be put in.
const RANK_STEP: u64 = 1 << 20;

/// Some rows as they were. `None` for one that was not there.
#[derive(Debug, Default)]
pub(crate) struct Earlier(HashMap<EntityId, Option<Arc<Row>>>);

impl Earlier {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the rows that a `later` edit was the first to change.
    pub fn extend(&mut self, later: Self) {
        later.0.into_iter().for_each(|(id, row)| _ = self.0.entry(id).or_insert(row));
    }
}

#[derive(Debug, Clone)]
pub struct Level {
    schema: Arc<Schema>,
    library: Arc<Library>,
    meanings: Arc<Meanings>,
    engine: Arc<Engine>,
    /// The archetypes that it places, by the names that it has for them.
    bases: HashMap<String, Result<Arc<Base>, Diagnostic>>,
    /// Those of the names that are aliases, or have led to nothing.
    irregular: HashSet<String>,

    rows: HashMap<EntityId, Arc<Row>>,
    /// The rows that place an archetype, by the name that they have for it.
    instances: HashMap<String, HashSet<EntityId>>,
    /// The rows under each parent, by rank.
    rows_under: HashMap<Option<EntityId>, BTreeSet<(u64, EntityId)>>,
    last_rank: u64,
    /// The game's own header.
    header: Option<Value>,
    /// The ids that were names in the file.
    named_in_file: HashSet<EntityId>,
    /// The entity that has, or last had, each name.
    last_named: HashMap<String, EntityId>,
    /// The ids that were counted off, as the file gave none.
    counted: HashSet<EntityId>,
    /// The names that it refers to in other scenes.
    outside: IdNames,
    /// The next id of a level that is in no file yet.
    next_id: Option<u64>,
    /// It shows a running game.
    is_live: bool,

    nodes: HashMap<EntityId, Arc<Node>>,
    /// The nodes that each instance, or each plain entity, consists of.
    units: HashMap<EntityId, Vec<EntityId>>,
    problems: BTreeMap<EntityId, Vec<Problem>>,
    /// The instances in which a child does not have its usual id, as a row has that. It does again once the row is gone.
    displaced: HashSet<EntityId>,
    /// The nodes whose archetype gives them children.
    with_members: HashSet<EntityId>,
    /// The nodes that hold a reference to an entity.
    referrers: HashSet<EntityId>,

    /// The rows that have changed since the nodes were worked out.
    unsettled: Vec<EntityId>,
    /// The rows as they were before the edit that is under way.
    journal: HashMap<EntityId, Option<Arc<Row>>>,
    /// What that edit could not keep.
    notes: Vec<Diagnostic>,
    /// The nodes that have changed, come or gone since [`take_changed`](Self::take_changed).
    changed: HashSet<EntityId>,
    /// Counts the changes to any node.
    pub version: u64,
    /// Counts the changes to the hierarchy.
    pub structure: u64,
}

fn refusal(message: impl Into<String>) -> Diagnostics {
    Diagnostic::new(Code::Refused, message).into()
}

impl Level {
    pub(crate) fn empty(library: &Arc<Library>, engine: &Arc<Engine>) -> Self {
        let schema = Arc::clone(library.graph().schema());
        let mut level = Self {
            meanings: Arc::new(Meanings::of(&schema)),
            schema,
            library: Arc::clone(library),
            engine: Arc::clone(engine),
            bases: HashMap::default(),
            irregular: HashSet::default(),
            rows: HashMap::default(),
            instances: HashMap::default(),
            rows_under: HashMap::default(),
            last_rank: 0,
            header: None,
            named_in_file: HashSet::default(),
            last_named: HashMap::default(),
            counted: HashSet::default(),
            outside: IdNames::default(),
            next_id: Some(0),
            is_live: false,
            nodes: HashMap::default(),
            units: HashMap::default(),
            problems: BTreeMap::new(),
            displaced: HashSet::default(),
            with_members: HashSet::default(),
            referrers: HashSet::default(),
            unsettled: Vec::new(),
            journal: HashMap::default(),
            notes: Vec::new(),
            changed: HashSet::default(),
            version: 0,
            structure: 0,
        };
        level.put(RESOURCES, Some(Row::default()));
        level.take_earlier();
        level
    }

    /// A level with one instance of an archetype, which may be abstract or in no file.
    pub fn showing(&self, archetype: &Arc<Archetype>) -> Self {
        let mut level = Self::empty(&self.library, &self.engine);
        let name = archetype.name();
        level.bases.insert(name.into(), Ok(Arc::new(Base::new(archetype, &self.schema))));
        level.spawn(Some(name), None);
        level
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    /// The component at a place in the schema.
    pub fn type_at(&self, component: usize) -> &TypeSchema {
        &self.schema.types()[component]
    }

    fn field_type(&self, component: usize) -> FieldType {
        FieldType::Named(self.type_at(component).name.clone())
    }

    pub fn node(&self, id: EntityId) -> Option<&Node> {
        self.nodes.get(&id).map(|node| &**node)
    }

    /// Whether an entity's id stands for the same one when the file has been changed and read again.
    pub fn has_lasting_id(&self, id: EntityId) -> bool {
        self.node(id)
            .is_some_and(|node| !self.counted.contains(&id) && !self.counted.contains(&node.unit))
    }

    /// How many entities it has.
    pub fn count(&self) -> usize {
        self.nodes.len() - 1
    }

    /// The name that other scenes know an entity by.
    pub fn name_of(&self, id: EntityId) -> Option<&str> {
        self.rows
            .get(&id)
            .map_or(self.outside.get(&id.to_bits()), |row| row.name.as_ref())
            .map(|name| &**name)
    }

    /// The children of an entity, or with `None` the roots.
    pub fn children(&self, parent: Option<EntityId>) -> Vec<EntityId> {
        let under = self.rows_under.get(&parent).into_iter().flatten().map(|entry| entry.1);
        let Some(node) = parent.and_then(|parent| self.node(parent)) else {
            return under.collect();
        };
        let listed = under.filter(|id| self.nodes.contains_key(id));
        if parent.and_then(|parent| self.rows.get(&parent)).is_some_and(|row| row.keys.ordered) {
            listed
                .chain(node.members.iter().copied().filter(|id| !self.rows.contains_key(id)))
                .collect()
        } else {
            node.members
                .iter()
                .copied()
                .chain(listed.filter(|id| !self.nodes[id].is_inherited()))
                .collect()
        }
    }

    /// These entities and all below them, each before its children, with its depth.
    pub fn descend(
        &self,
        tops: Vec<EntityId>,
        mut enters: impl FnMut(EntityId) -> bool,
    ) -> Vec<(EntityId, usize)> {
        let mut found = Vec::with_capacity(tops.len());
        let mut pending = Vec::from_iter(tops.into_iter().rev().map(|id| (id, 0)));
        while let Some((id, depth)) = pending.pop() {
            found.push((id, depth));
            if self.may_have_children(id) && enters(id) {
                pending.extend(
                    self.children(Some(id)).into_iter().rev().map(|child| (child, depth + 1)),
                );
            }
        }
        found
    }

    /// It looks at no node, so that listing a flat level is quick.
    fn may_have_children(&self, id: EntityId) -> bool {
        self.with_members.contains(&id) || self.has_rows_under(id)
    }

    /// An entity and all below it.
    pub fn subtree(&self, top: EntityId) -> Vec<EntityId> {
        self.descend(vec![top], |_| true).into_iter().map(|found| found.0).collect()
    }

    /// Every entity, each before its children.
    pub fn all(&self) -> Vec<EntityId> {
        self.descend(self.children(None), |_| true).into_iter().map(|found| found.0).collect()
    }

    /// The entity, and then each one above it.
    pub fn ancestry(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(Some(id), |id| self.node(*id)?.parent)
    }

    /// Those of some entities that are not below another of them.
    pub fn tops(&self, ids: &[EntityId]) -> Vec<EntityId> {
        let all = HashSet::from_iter(ids.iter().copied());
        let is_top = |id: &EntityId| {
            *id != RESOURCES
                && self.nodes.contains_key(id)
                && !self.ancestry(*id).skip(1).any(|above| all.contains(&above))
        };
        let mut seen = HashSet::default();
        ids.iter().copied().filter(|id| is_top(id) && seen.insert(*id)).collect()
    }

    /// The nodes that have changed, come or gone since the last call.
    pub fn take_changed(&mut self) -> HashSet<EntityId> {
        std::mem::take(&mut self.changed)
    }

    fn put(&mut self, id: EntityId, row: Option<Row>) {
        self.put_shared(id, row.map(Arc::new));
    }

    fn put_shared(&mut self, id: EntityId, new: Option<Arc<Row>>) {
        let old = match &new {
            Some(row) => self.rows.insert(id, Arc::clone(row)),
            None => self.rows.remove(&id),
        };
        self.last_named
            .extend(new.as_ref().and_then(|row| row.name.clone()).map(|name| (name, id)));
        let [was, now] = [&old, &new].map(|row| row.as_ref()?.keys.archetype.as_ref());
        if was != now {
            was.and_then(|name| self.instances.get_mut(name)).map(|ids| ids.remove(&id));
            now.map(|name| self.instances.entry(name.clone()).or_default().insert(id));
        }
        let place = |row: &Option<Arc<Row>>| row.as_ref().map(|row| (row.parent, row.rank));
        let (was, now) = (place(&old), place(&new));
        if was != now && id != RESOURCES {
            if let Some((parent, rank)) = was {
                self.rows_under.entry(parent).or_default().remove(&(rank, id));
                // A child that its archetype lacks may have been there only for this.
                self.unsettled.extend(
                    parent.filter(|parent| self.rows.get(parent).is_some_and(|row| row.is_bare())),
                );
            }
            if let Some((parent, rank)) = now {
                self.rows_under.entry(parent).or_default().insert((rank, id));
                // One that its archetype lacks is there again for this.
                self.unsettled.extend(parent.filter(|parent| !self.nodes.contains_key(parent)));
            }
        }
        if was != now || old.as_ref().map(|row| &row.keys) != new.as_ref().map(|row| &row.keys) {
            self.structure += 1;
        }
        self.unsettled.push(id);
        self.journal.entry(id).or_insert(old);
    }

    /// Changes an entity's row. A child that the level did not list gets one.
    fn change(&mut self, id: EntityId, change: impl FnOnce(&mut Row)) {
        self.list(id);
        if let Some(mut row) = self.rows.get(&id).map(|row| Row::clone(row)) {
            change(&mut row);
            self.put(id, Some(row));
        }
    }

    /// Gives rows to a child of an instance and to its parents, if they have none.
    fn list(&mut self, id: EntityId) {
        let unlisted =
            Vec::from_iter(self.ancestry(id).take_while(|id| !self.rows.contains_key(id)));
        for id in unlisted.into_iter().rev() {
            let Some(node) = self.node(id) else { continue };
            let row =
                Row::of_child(node.parent, node.planned().map_or("", |planned| planned.name()));
            let rank = self.next_rank();
            self.put(id, Some(Row { rank, ..row }));
        }
    }

    fn next_rank(&mut self) -> u64 {
        self.last_rank += RANK_STEP;
        self.last_rank
    }

    /// In a level that has a file it is random, so that another branch does not choose it too.
    fn fresh_id(&mut self) -> EntityId {
        loop {
            let bits = match &mut self.next_id {
                Some(next) => std::mem::replace(next, *next + 1),
                None => StableHash::of(RandomState::new().hash_one(self.version)).id(),
            };
            let id = EntityId::from_bits(bits);
            if !self.rows.contains_key(&id) && !self.nodes.contains_key(&id) {
                return id;
            }
        }
    }

    /// Ends an edit, and returns the rows that it has changed, as they were.
    pub(crate) fn take_earlier(&mut self) -> Earlier {
        self.settle();
        let mut journal = std::mem::take(&mut self.journal);
        journal.retain(|id, old| old.as_ref() != self.rows.get(id));
        Earlier(journal)
    }

    /// What the last edit could not keep.
    pub(crate) fn take_notes(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.notes)
    }

    fn note(&mut self, message: String) {
        self.notes.push(Diagnostic::new(Code::LostData, message).into_warning());
    }

    /// Puts rows back, and returns what undoes that.
    pub(crate) fn restore(&mut self, earlier: Earlier) -> Earlier {
        earlier.0.into_iter().for_each(|(id, row)| self.put_shared(id, row));
        self.take_earlier()
    }
}
