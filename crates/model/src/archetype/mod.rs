//! Archetypes: from files, through inheritance, to whole values.

pub(crate) mod children;
mod conflicts;
pub(crate) mod definition;
pub(crate) mod file;
pub(crate) mod graph;
mod layout;
mod links;
mod outcome;
mod resolve;
pub(crate) mod setting;
mod table;
pub(crate) mod target;
mod twins;

use crate::{merge::RelativeStep, patch::spelling::link_value};
use muster_core::{Schema, Value};
use muster_syntax::Location;
use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// An archetype with its inheritance resolved: whole values for a tree of entities.
///
/// A record is resolved in the same way. It is one entity, with its value as the only component.
#[derive(Debug, Clone)]
pub struct Archetype {
    pub(super) name: String,
    pub(super) kind: Option<String>,
    pub(super) is_abstract: bool,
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
    #[doc(hidden)]
    pub fn new(
        schema: &Arc<Schema>,
        (name, kind): (String, Option<String>),
        category: Option<String>,
        entities: Vec<ArchetypeEntity>,
    ) -> Self {
        Self {
            name,
            kind,
            is_abstract: false,
            category,
            entities,
            schema: Arc::clone(schema),
            successor: Successor::default(),
        }
    }

    /// Its name. A record's starts with its kind: `Recipe:Bread`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kind of a record; `None` for an archetype.
    pub fn record_kind(&self) -> Option<&str> {
        self.kind.as_deref()
    }

    /// Whether it is only there to be extended. Then a value that it leaves open is `Value::Unreflected`.
    pub fn is_abstract(&self) -> bool {
        self.is_abstract
    }

    /// Why it cannot be spawned or placed, if so.
    #[doc(hidden)]
    pub fn why_not_spawnable(&self) -> Option<String> {
        match self {
            Self { kind: Some(_), name, .. } => {
                Some(format!("`{name}` is a record, so it cannot be spawned or placed"))
            }
            Self { is_abstract: true, name, .. } => Some(format!(
                "`{name}` is abstract, so it cannot be spawned or placed; what extends it can"
            )),
            _ => None,
        }
    }

    /// The place of the entity that has this path, or had it before a rename.
    #[doc(hidden)]
    pub fn place_of(&self, path: &str) -> Option<usize> {
        let by_old_path = || {
            self.entities.iter().position(|entity| entity.old_paths.iter().any(|old| old == path))
        };
        self.entities.iter().position(|entity| entity.path == path).or_else(by_old_path)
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

    /// Whether the two have the same name, category and entities.
    #[doc(hidden)]
    pub fn means_the_same(&self, other: &Self) -> bool {
        (&self.name, self.is_abstract, &self.category, &self.entities)
            == (&other.name, other.is_abstract, &other.category, &other.entities)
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
    /// Its paths by its own `aliases` and by those of its parents.
    #[doc(hidden)]
    pub old_paths: Vec<String>,
}

impl ArchetypeEntity {
    #[doc(hidden)]
    pub fn new(
        (path, old_paths): (String, Vec<String>),
        parent: Option<usize>,
        components: Vec<(String, Value)>,
    ) -> Self {
        Self { path, parent, components, old_paths }
    }

    /// The names that it has had.
    #[doc(hidden)]
    pub fn old_names(&self) -> impl Iterator<Item = &str> {
        self.old_paths
            .iter()
            .filter_map(|path| path.rsplit('/').next())
            .filter(|name| *name != self.name())
    }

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
    /// For each of those, the name of the archetype or record that it is in; or of the file, for a patch.
    pub set_by: Vec<String>,
    /// How `Add` and `Multiply` led to the value. It is empty if there are none.
    #[doc(hidden)]
    pub steps: Vec<RelativeStep>,
    /// Only in the first entry of a component that no file gives, whose path is empty: the component
    /// that requires it.
    pub required_by: Option<String>,
}
