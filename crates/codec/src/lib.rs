//! Live values to and from bytes and text, for scenes and replication.
//!
//! **Invariant:** a component that needs no message is read and written in place, by its type's
//! plan. Anything else goes by the tree and the checker, which alone reports, migrates and keeps
//! unknown data. Nothing here opens a file or touches a world.
//!
//! Depend on `muster-reflect`. Only what that re-exports is stable.

#![allow(missing_docs, reason = "most items are public only for Muster's other crates")]

mod binary;
mod bytes;

mod instantiate;
mod intake;
mod layout;
mod live;
mod live_text;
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
    binary::reader::{binary_header, read_binary_scene},
    bytes::{Input, put_bytes, put_id, put_number},
    instantiate::instantiate,
    intake::{Intake, references::Referent},
    live::{
        bytes::{ByteEncoder, read_sent},
        write::Ids,
    },
    scene::{encode_scene, finish_scene, scene_writer, write_stored},
    text::entity::read_text_entity,
    value_bytes::{put_settable, put_value},
    writer::{LiveComponent, SceneWriter},
};
