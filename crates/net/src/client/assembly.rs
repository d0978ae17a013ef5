//! Putting together a record that came in pieces. Only what has arrived takes memory.

use crate::{
    protocol::Sizes,
    wire::{FRAGMENT_OVERHEAD, bad, number},
};
use muster_codec::Input;
use muster_core::Error;
use std::collections::BTreeMap;

/// Room for a record's header, beside its fields.
const HEADER: usize = 1 << 20;

pub struct Piece<'a> {
    pub lane: usize,
    blob: u64,
    count: usize,
    index: usize,
    bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    pub fn read(mut input: Input<'a>, sizes: Sizes) -> Option<Self> {
        let (head, count, index): (u64, usize, usize) =
            (number(&mut input)?, input.index()?, input.index()?);
        let size = sizes.packet - FRAGMENT_OVERHEAD;
        let fits = index < count && count <= sizes.entity.saturating_add(HEADER).div_ceil(size);
        let is_whole =
            input.0.len() == size || index == count.wrapping_sub(1) && input.0.len() < size;
        (fits && is_whole).then_some(Self {
            lane: head as usize & 3,
            blob: head >> 2,
            count,
            index,
            bytes: input.0,
        })
    }
}

/// The newest blob of one lane.
#[derive(Default)]
pub struct Lane {
    blob: u64,
    count: usize,
    pieces: BTreeMap<usize, Vec<u8>>,
    done: bool,
}

impl Lane {
    /// The whole record, if this is the piece that it lacks.
    pub fn completed_by(&self, piece: &Piece<'_>) -> Result<Option<Vec<u8>>, Error> {
        if piece.blob > self.blob {
            return Ok((piece.count == 1).then(|| piece.bytes.into()));
        }
        if piece.blob == self.blob && piece.count != self.count {
            return Err(bad("its fragment does not go with those before"));
        }
        let is_last = piece.blob == self.blob && !self.done && self.pieces.len() + 1 == self.count;
        let part = |index| self.pieces.get(&index).map_or(piece.bytes, |bytes| bytes);
        Ok((is_last && !self.pieces.contains_key(&piece.index))
            .then(|| (0..self.count).flat_map(part).copied().collect()))
    }

    pub fn keep(&mut self, piece: &Piece<'_>) {
        if piece.blob > self.blob {
            *self = Self { blob: piece.blob, count: piece.count, ..Self::default() };
        }
        if piece.blob == self.blob && !self.done {
            self.pieces.insert(piece.index, piece.bytes.into());
            if self.pieces.len() == self.count {
                (self.pieces, self.done) = (BTreeMap::new(), true);
            }
        }
    }
}
