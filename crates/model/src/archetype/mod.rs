//! Archetypes: from files, through inheritance, to whole values.

pub(crate) mod file;
pub(crate) mod graph;
pub(crate) mod links;
pub(crate) mod resolve;
pub(crate) mod setting;
pub(crate) mod target;

use crate::patch::spelling::link_value;
use muster_core::{Schema, Value};
use muster_syntax::Location;
use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// An archetype with its inheritance resolved: whole values for a tree of entities.
#[derive(Debug, Clone)]
pub struct Archetype {
    pub(super) name: String,
    pub(super) category: Option<String>,
    pub(super) entities: Vec<ArchetypeEntity>,
    pub(super) schema: Arc<Schema>,
    pub(super) successor: Successor,
}

/// The version that a reload has put in an archetype's place. A copy is another archetype, and has none.
#[derive(Default)]
pub(super) struct Successor(Mutex<Option<Arc<Archetype>>>);

impl Successor {
    fn lock(&self) -> MutexGuard<'_, Option<Arc<Archetype>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Successor {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Successor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// In a loop, as a long session makes a long chain.
impl Drop for Successor {
    fn drop(&mut self) {
        let mut next = self.lock().take();
        while let Some(last_use) = next.and_then(Arc::into_inner) {
            next = last_use.successor.lock().take();
        }
    }
}

impl Archetype {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its category, or else that of the last ancestor that has one.
    pub fn category(&self) -> Option<&str> {
        self.category.as_deref()
    }

    /// The schema that it was read by.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// One of this archetype's values, with its references as a file spells them: `Root`, `Child(…)`.
    pub fn spelt(&self, value: &Value) -> Value {
        let mut value = value.clone();
        value.walk_mut(&mut |part| {
            if let Value::Entity(Some(place)) = part
                && let Some(target) = self.entities.get(place.index() as usize)
            {
                *part = link_value(&target.path);
            }
        });
        value
    }

    /// Records a reload, for the instances that were despawned during it and come back by undo.
    #[doc(hidden)]
    pub fn replace_by(&self, newer: &Arc<Self>) {
        *self.successor.lock() = Some(Arc::clone(newer));
        // It may be an earlier version again, or this very one.
        *newer.successor.lock() = None;
    }

    /// The version that the last reload made of this one; `None` if there has been no reload.
    #[doc(hidden)]
    pub fn newest(&self) -> Option<Arc<Self>> {
        let first = self.successor.lock().clone();
        std::iter::successors(first, |version| version.successor.lock().clone()).last()
    }

    /// Whether the two give the same entities and category.
    #[doc(hidden)]
    pub fn means_the_same(&self, other: &Self) -> bool {
        (&self.category, &self.entities) == (&other.category, &other.entities)
    }

    /// The root, then its descendants depth first. A reference in a value is a place in this list.
    pub fn entities(&self) -> &[ArchetypeEntity] {
        &self.entities
    }
}

/// The root of an [`Archetype`], or one of its descendants.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ArchetypeEntity {
    /// The names from the root down, such as `arm/hand`. Empty for the root.
    pub path: String,
    /// The parent's place among the archetype's entities.
    pub parent: Option<usize>,
    /// Each component's name and whole value, in registration order.
    pub components: Vec<(String, Value)>,
}

impl ArchetypeEntity {
    /// The last name of the path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The value of a component.
    pub fn component(&self, name: &str) -> Option<&Value> {
        self.components.iter().find(|component| component.0 == name).map(|component| &component.1)
    }
}

/// One value of a resolved archetype, and where it came from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Provenance {
    /// The entity's place among the archetype's entities.
    pub entity: usize,
    /// The component.
    pub component: String,
    /// The path within the component, such as `position.y`. Empty for the component itself.
    pub path: String,
    /// The value. For an enum it is the variant alone, and its fields follow.
    pub value: Value,
    /// Where it was set; several places for a list that was edited, and none for a default.
    pub set_at: Vec<Location>,
    /// Only in the first entry of a component that no file gives, whose path is empty: the component
    /// that requires it.
    pub required_by: Option<String>,
}
