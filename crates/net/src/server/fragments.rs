//! A record that is too large for a packet. It is frozen, and each piece is sent until it has arrived.

use crate::wire::{FRAGMENT_OVERHEAD, Tick, put};
use std::collections::VecDeque;

pub struct Blob {
    /// Counts the connection's blobs, from 1.
    pub number: u64,
    pub slot: u32,
    pub tick: Tick,
    bytes: Vec<u8>,
    piece: usize,
    arrived: Vec<bool>,
    missing: usize,
    /// The pieces in the order of their next turn, each with the tick at which it was last sent.
    queue: VecDeque<(usize, Option<Tick>)>,
}

impl Blob {
    pub fn new(number: u64, slot: u32, tick: Tick, bytes: Vec<u8>, packet_size: usize) -> Self {
        let piece = packet_size - FRAGMENT_OVERHEAD;
        let count = bytes.len().div_ceil(piece);
        let queue = (0..count).map(|index| (index, None)).collect();
        Self {
            number,
            slot,
            tick,
            bytes,
            piece,
            arrived: vec![false; count],
            missing: count,
            queue,
        }
    }

    /// Whether that was the last piece to arrive.
    pub fn arrived(&mut self, index: usize) -> bool {
        self.missing -= usize::from(!std::mem::replace(&mut self.arrived[index], true));
        self.missing == 0
    }

    /// Writes the next piece that is due, and returns its index.
    pub fn put_next(
        &mut self,
        lane: usize,
        tick: Tick,
        patience: Tick,
        out: &mut Vec<u8>,
    ) -> Option<usize> {
        while self.queue.pop_front_if(|piece| self.arrived[piece.0]).is_some() {}
        let (index, _) =
            self.queue.pop_front_if(|piece| piece.1.is_none_or(|sent| tick - sent >= patience))?;
        self.queue.push_back((index, Some(tick)));
        for number in [self.number << 2 | lane as u64, self.arrived.len() as u64, index as u64] {
            put(out, number);
        }
        out.extend(self.bytes.chunks(self.piece).nth(index)?);
        Some(index)
    }
}
