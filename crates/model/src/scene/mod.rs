//! Scenes as plain data: reading one from the tree, checking it, and placing its archetypes.

pub(crate) mod children;
pub(crate) mod format;
pub(crate) mod game;
mod hierarchy;
pub(crate) mod parsed;
pub(crate) mod placed;
pub(crate) mod placement;
pub(crate) mod reader;
mod rows;
pub(crate) mod stored;
pub(crate) mod unknown;

use crate::ids::IdNames;
use muster_core::Value;
use std::sync::Arc;

/// The newest version of the scene format.
pub const SCENE_VERSION: u32 = 2;

/// All that a scene has beside its entities.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SceneHead {
    /// The ids that are written as names.
    pub names: IdNames,
    /// The game's own header.
    pub header: Option<Value>,
    pub resources: Vec<StoredComponent>,
    /// An entity has something that format 1 cannot say, such as a name.
    pub is_beyond_1: bool,
}

impl SceneHead {
    /// The oldest format that can hold the scene.
    pub fn version(&self) -> u32 {
        if self.is_beyond_1 || self.header.is_some() || !self.resources.is_empty() { 2 } else { 1 }
    }
}

/// What a scene says of an entity, beside its components.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct EntityHeader {
    pub id: u64,
    pub parent: Option<u64>,
    pub optional: Option<Arc<OptionalKeys>>,
}

/// The keys that most entities lack.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct OptionalKeys {
    /// The entity is an instance of this archetype, and its components are overrides.
    pub archetype: Option<String>,
    /// The entity is this child of the placed entity that is its parent.
    pub child: Option<String>,
    pub remove: Vec<String>,
    pub remove_children: Vec<String>,
    pub disabled: bool,
    pub disabled_components: Vec<String>,
    /// The entity's children keep the file's order, and those that its archetype has gained come last.
    pub ordered: bool,
    /// The components are a saved game's state, and not overrides.
    pub state: bool,
    /// With `state`, for writing: what the instance overrides of the fields that follow its archetype.
    pub overrides: Vec<(String, Value)>,
}

/// By what differs between most entities.
impl std::hash::Hash for OptionalKeys {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.archetype, &self.child, &self.remove, &self.remove_children).hash(state);
    }
}

impl OptionalKeys {
    pub fn is_placed(&self) -> bool {
        self.archetype.is_some() || self.child.is_some()
    }

    pub fn unless_empty(self) -> Option<Arc<Self>> {
        (self != Self::default()).then(|| Arc::new(self))
    }
}

/// A component as plain data.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredComponent {
    /// The name, with its `@N`.
    pub key: String,
    pub value: Value,
    /// Its place in the schema's types, if the value is whole and has nothing unknown in it.
    pub regular: Option<usize>,
}

/// An entity as a file holds it.
pub type StoredEntity = (EntityHeader, Vec<StoredComponent>);
