//! Archetypes in a world: prefabs, and what their instances remember.

pub(crate) mod implied;
pub(crate) mod instance;
pub(crate) mod notes;
pub(crate) mod overrides;
pub(crate) mod prefab;
pub(crate) mod prefabs;
pub(crate) mod reconcile;
pub(crate) mod refresh;
