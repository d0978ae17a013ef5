//! `Reflect` for the standard library's types and glam's.

mod container;
mod converted;
mod keyed;
pub(crate) mod leaves;
mod maths;
mod records;
mod sequences;
mod tuples;
