//! RON, JSON and TOML scenes.

pub(crate) mod quick;
pub(crate) mod writer;
