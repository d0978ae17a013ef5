//! The binary scene. `docs/formats.md` has its layout.

mod origin;
pub(crate) mod reader;
pub(crate) mod writer;

/// What a record starts with. A larger number is an entity of the shape `number - FIRST_SHAPE`.
const END: u128 = 0;
const LAYOUT: u128 = 1;
const SHAPE: u128 = 2;
const TEXT_ENTITY: u128 = 3;
const FIRST_SHAPE: u128 = 4;
