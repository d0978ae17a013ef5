//! RON, JSON and TOML scenes.

pub(super) mod quick;
mod spell;
mod writer;

pub(crate) use spell::{write_inline, write_key, write_ron_component};
pub(super) use writer::TextWriter;
