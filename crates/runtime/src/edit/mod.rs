//! Edits of a world as values, which a [`History`](history::History) applies and takes back.

mod dangling;
mod despawned;
mod fields;
pub(crate) mod history;
mod reversal;
mod snapshot;

use muster_core::Value;
use muster_data::Archetype;
use std::{fmt, sync::Arc};

/// One change to a world whose entities are `E`. It prints as an "Undo …" menu item would say it.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Edit<E> {
    /// Sets what is at `path` in a component, as `ValueMut::set_value` does. On an instance of an
    /// archetype this makes an override, which live reload keeps.
    Set { entity: E, component: String, path: String, value: Value },
    /// Calls a reflected method. Undo puts the whole component back, skipped fields included.
    Call { entity: E, component: String, method: String, args: Vec<Value> },
    /// Adds a default component, and those that it requires.
    AddComponent { entity: E, component: String },
    /// Removes a component, unless another requires it, or its `on_remove` hook vetoes that.
    RemoveComponent { entity: E, component: String },
    /// Enables or disables one component, or with none the entity and its descendants.
    SetEnabled { entity: E, component: Option<String>, enabled: bool },
    /// Spawns an instance of an archetype, or with none an empty entity.
    Spawn { archetype: Option<Arc<Archetype>>, parent: Option<E> },
    /// Clones an entity with its descendants.
    Duplicate { entity: E },
    /// Despawns an entity with its descendants.
    Despawn { entity: E },
    /// Makes an entity a root, or a child: at `index` among the others, or with none the last.
    Reparent { entity: E, parent: Option<E>, index: Option<usize> },
    /// Adds a component with some values, as one that has required fields needs.
    AddComponentWith { entity: E, component: String, value: Value },
    /// Gives an entity the name that scenes and game code know it by, or takes that away.
    SetName { entity: E, name: Option<String> },
}

impl<E> Edit<E> {
    /// Short for [`Edit::Set`].
    pub fn set(entity: E, component: &str, path: &str, value: impl Into<Value>) -> Self {
        Self::Set { entity, component: component.into(), path: path.into(), value: value.into() }
    }
}

impl<E> fmt::Display for Edit<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { component, path, .. } if path.is_empty() => write!(f, "set {component}"),
            Self::Set { component, path, .. } => write!(f, "set {component}.{path}"),
            Self::Call { component, method, .. } => write!(f, "call {component}.{method}"),
            Self::AddComponent { component, .. } | Self::AddComponentWith { component, .. } => {
                write!(f, "add {component}")
            }
            Self::RemoveComponent { component, .. } => write!(f, "remove {component}"),
            Self::SetEnabled { component, enabled, .. } => {
                let verb = if *enabled { "enable" } else { "disable" };
                write!(f, "{verb} {}", component.as_deref().unwrap_or("entity"))
            }
            Self::Spawn { archetype, .. } => {
                write!(f, "spawn {}", archetype.as_deref().map_or("entity", Archetype::name))
            }
            Self::Duplicate { .. } => f.write_str("duplicate entity"),
            Self::Despawn { .. } => f.write_str("despawn entity"),
            Self::Reparent { .. } => f.write_str("reparent entity"),
            Self::SetName { .. } => f.write_str("name entity"),
        }
    }
}
