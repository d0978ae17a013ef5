//! Changing some values of an archetype for one spawn.

use muster_core::{Reflect, Value};

/// Values that replace a prefab's for one spawn.
///
/// A target is `Component.path`, or `child/Component.path` for a descendant. A component that the
/// entity lacks is added. Ranges bind; `read_only` and `archetype_only` do not.
#[derive(Debug, Clone, Default)]
pub struct Overrides(pub(super) Vec<(String, Value)>);

impl Overrides {
    /// No overrides yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrides `target` with a typed value.
    #[must_use]
    pub fn set<T: Reflect<M>, M>(self, target: &str, value: T) -> Self {
        self.set_value(target, Value::of(&value))
    }

    /// Overrides `target` with plain data, which may be partial.
    #[must_use]
    pub fn set_value(mut self, target: &str, value: impl Into<Value>) -> Self {
        self.0.push((target.into(), value.into()));
        self
    }
}
