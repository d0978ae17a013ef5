//! Scenes as plain data: reading one from the tree, checking it, and placing its archetypes.

pub(crate) mod format;
mod hierarchy;
pub(crate) mod parsed;
pub(crate) mod placed;
pub(crate) mod placement;
pub(crate) mod reader;
pub(crate) mod stored;
pub(crate) mod unknown;

use muster_core::Value;

/// The version of the scene format.
pub const SCENE_VERSION: u32 = 1;

/// What a scene says of an entity, beside its components.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct EntityHeader {
    pub id: u64,
    pub parent: Option<u64>,
    pub optional: Option<Box<OptionalKeys>>,
}

/// The keys that most entities lack.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OptionalKeys {
    /// The entity is an instance of this archetype, and its components are overrides.
    pub archetype: Option<String>,
    /// The entity is this child of the placed entity that is its parent.
    pub child: Option<String>,
    pub remove: Vec<String>,
    pub remove_children: Vec<String>,
    pub disabled: bool,
    pub disabled_components: Vec<String>,
}

impl OptionalKeys {
    pub fn is_placed(&self) -> bool {
        self.archetype.is_some() || self.child.is_some()
    }

    pub fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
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
