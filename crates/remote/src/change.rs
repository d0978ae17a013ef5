//! [`Change`]: one edit of a world, as `muster.edit` takes it. Every method that writes comes down to these.

use crate::{json::Json, spelling::Id};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Where `entity` may be left out, `component` is then a resource. A `text` is RON, and stands in place of `value`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "`docs/remote-protocol.md` describes them")]
pub enum Change {
    Spawn {
        archetype: Option<String>,
        parent: Option<Id>,
        /// The number by which the later edits of the request mean the new entity.
        r#as: Option<Id>,
        /// The same for its descendants, by their paths. One that has no number is left out of the instance.
        #[serde(default)]
        children: BTreeMap<String, Option<Id>>,
    },
    Despawn {
        entity: Id,
    },
    /// Clones it with its descendants, and with those of their components that are registered.
    Duplicate {
        entity: Id,
    },
    Reparent {
        entity: Id,
        parent: Option<Id>,
        index: Option<usize>,
    },
    /// Adds a component, or replaces its value.
    Insert {
        entity: Option<Id>,
        component: String,
        #[serde(default)]
        value: Json,
        text: Option<String>,
    },
    Set {
        entity: Option<Id>,
        component: String,
        #[serde(default)]
        path: String,
        /// `null` is a value too, so this is `None` only if it is left out.
        #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
        value: Option<Json>,
        text: Option<String>,
    },
    Remove {
        entity: Option<Id>,
        component: String,
    },
    /// Switches a component on or off, or with none the entity.
    Enable {
        entity: Id,
        component: Option<String>,
        enabled: bool,
    },
    /// Sets the name that scenes know an entity by.
    Name {
        entity: Id,
        name: Option<String>,
    },
    Call {
        entity: Option<Id>,
        component: String,
        method: String,
        #[serde(default)]
        args: Vec<Json>,
        texts: Option<Vec<String>>,
    },
}

fn given<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(reader).map(Some)
}
