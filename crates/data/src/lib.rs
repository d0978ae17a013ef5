//! Muster's files: archetypes, scenes and schemas. Depend on `muster-reflect`, which re-exports all
//! of it.

#![cfg_attr(
    not(feature = "toolbox"),
    allow(dead_code, reason = "the readers collect some things only for the toolbox")
)]

mod archetype;
mod assets;
mod diagnostic;
mod limits;
mod merge;
mod migrate;
mod portable;
mod read;
mod scene;
mod schema;
mod sink;
mod source;
mod spark;
mod syntax;
mod tagged;
mod text;
#[cfg(feature = "toolbox")]
mod toolbox;
mod upgrade;

pub use archetype::{
    Archetype, ArchetypeEntity, Provenance,
    instance::Instance,
    library::Library,
    overrides::Overrides,
    prefab::{Prefab, Prefabs},
};
pub use assets::{Checked, check_files};
pub use diagnostic::{Diagnostic, Diagnostics, Location};
pub use limits::Limit;
pub use scene::{
    Format,
    document::Scene,
    load::{Loaded, SceneLoader, unknown_data},
    save::{Saved, SceneSaver},
};
pub use schema::{
    file::read_schema,
    guard::{SchemaGuard, SchemaUpdate, assert_schema_is_current},
};
pub use spark::archetype::SparkArchetype;
pub use tagged::{Tagged, TaggedSeed};
pub use text::{GetText, SetText};
pub use upgrade::Upgrade;

#[cfg(feature = "toolbox")]
pub use {
    sink::Subject,
    toolbox::{Workspace, changes::Changes},
};

/// For Muster's other crates. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use crate::assets::convertible_files;
    #[cfg(feature = "toolbox")]
    pub use crate::toolbox::assist::{Completion, Hover};
    pub use crate::{
        archetype::{
            notes::{Pinned, rebind_notes},
            prefab::instantiate,
        },
        read::component::key,
        scene::{
            binary::codec::{Input, encode, put_bytes, put_cell, put_id, put_number},
            plan::{Cell, Field},
            values::{check_storable, each_entity, remap},
        },
        source::{files_under, write_atomically},
    };
}
