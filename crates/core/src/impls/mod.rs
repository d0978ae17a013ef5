//! `Reflect` for the standard library's types and glam's.

mod containers;
pub(crate) mod leaves;
mod maths;
