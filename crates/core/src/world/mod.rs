//! Reaching the user's own ECS world.

pub(crate) mod adapter;
pub(crate) mod annex;
mod enabling;
pub(crate) mod factory;
mod hierarchy;
pub(crate) mod source;
pub(crate) mod table;
