//! RON, JSON and TOML scenes.

mod decoder;
mod encoder;
pub(crate) mod entity;
mod scanner;
mod tables;
pub(crate) mod writer;
