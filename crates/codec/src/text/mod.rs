//! RON, JSON and TOML scenes.

mod decoder;
mod encoder;
pub(crate) mod entity;
mod scanner;
pub(crate) mod writer;
