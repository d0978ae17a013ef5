//! Live values to and from bytes and text, for scenes and replication.
//!
//! **Invariant:** a component that is in just the form that a save writes is read in place, by its
//! plan. Anything else is handed to the checker, which alone reports, migrates and keeps unknown
//! data. Nothing here opens a file or touches a world.
//!
//! Depend on `muster-reflect`. Only what that re-exports is stable.

#![allow(missing_docs, reason = "most items are public only for Muster's other crates")]

mod binary;
mod bytes;
mod columns;
mod instantiate;
mod layout;
mod live_text;
mod plan;
mod scene;
mod tagged;
mod text;
mod value_bytes;
mod writer;

pub use live_text::{GetText, SetText};
pub use tagged::{Tagged, TaggedSeed};

// For Muster's other crates.
#[doc(hidden)]
pub use {
    binary::reader::read_binary_scene,
    bytes::{Input, put_bytes, put_id, put_number},
    columns::Columns,
    instantiate::instantiate,
    plan::{Cell, FieldPlan, Plan, put_cell},
    scene::{encode_scene, scene_writer},
    text::quick::read_text_entity,
    value_bytes::put_value,
    writer::{ComponentData, SceneWriter},
};
