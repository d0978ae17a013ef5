//! `schema.ron`, and the guard that keeps a change from breaking stored data.

mod compare;
pub(crate) mod file;
pub(crate) mod guard;
mod stored;
