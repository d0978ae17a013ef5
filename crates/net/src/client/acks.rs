//! Which packets have arrived.

use crate::wire::{CHECKSUM, put};
use std::collections::{BTreeSet, VecDeque};

/// Each packet is reported in this many acknowledgements, as those are lost too.
const REPEATS: usize = 4;
/// Of the packets between two acknowledgements, only the last so many are kept.
const MOST: usize = 1 << 14;

/// The packets that arrived before each of the last acknowledgements, and since.
#[derive(Default)]
pub struct Acks {
    earlier: VecDeque<BTreeSet<u64>>,
    recent: BTreeSet<u64>,
}

impl Acks {
    pub fn note(&mut self, packet: u64) {
        self.recent.insert(packet);
        if self.recent.len() > MOST {
            self.recent.pop_first();
        }
    }

    /// The packet after the newest, and then runs back from there: by turns received and not.
    pub fn packet(&mut self, size: usize) -> Vec<u8> {
        self.earlier.truncate(REPEATS - 1);
        self.earlier.push_front(std::mem::take(&mut self.recent));
        let all: BTreeSet<_> = self.earlier.iter().flatten().copied().collect();
        let (all, mut out) = (Vec::from_iter(all.into_iter().rev()), Vec::new());
        put(&mut out, all.first().map_or(0, |newest| newest + 1));
        let mut above = None;
        for run in all.chunk_by(|newer, older| *newer == older + 1) {
            let length = out.len();
            above.into_iter().for_each(|above: u64| put(&mut out, above - run[0] - 1));
            put(&mut out, run.len() as u64);
            above = run.last().copied();
            if out.len() + CHECKSUM > size {
                out.truncate(length);
                break;
            }
        }
        out
    }
}
