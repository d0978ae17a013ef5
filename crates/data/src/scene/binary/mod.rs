//! The binary scene. `docs/formats.md` has its layout.

pub(crate) mod codec;
pub(crate) mod layout;
mod reader;
mod writer;

pub(super) use reader::read;
pub(super) use writer::BinaryWriter;

/// Like PNG's, it shows a file that was treated as text.
pub(crate) const MAGIC: &[u8] = b"\x89MUS\r\n\x1a\n";

/// What a record starts with. A larger number is an entity of the shape `number - FIRST_SHAPE`.
const END: u128 = 0;
const LAYOUT: u128 = 1;
const SHAPE: u128 = 2;
const TEXT_ENTITY: u128 = 3;
const FIRST_SHAPE: u128 = 4;
