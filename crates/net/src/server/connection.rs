//! [`Connection`]: what one client has, and what it is still owed.

use super::{
    fragments::Blob,
    slot::{EntitySlot, warm},
    slot_set::SlotSet,
};
use crate::{
    protocol::Sizes,
    wire::{
        CHECKSUM, DESPAWN, LANES, LIKE_LAST, SPAWN, Tick, UPDATE, bad, number, put, seal, unseal,
    },
};
use muster_core::Error;
use std::{collections::VecDeque, fmt};

/// The most that a packet of one record has beside that record: two numbers, a head and the checksum.
const OVERHEAD: usize = 10 + 10 + 5 + CHECKSUM;
/// So many ticks' worth of packets, at the full rate, may wait for their acknowledgement.
const MEMORY: usize = 64;
/// How many slots are fetched ahead.
const WARMED: usize = 32;

/// The server's end of one client's connection. Its size depends on the world and the protocol, and
/// not on how long the client has been silent.
pub struct Connection {
    salt: u32,
    sizes: Sizes,
    /// By slot.
    views: Vec<View>,
    /// By slot, apart from the views as each tick reads them all: what is shown, if nothing is owed.
    settled: Vec<Option<Option<u32>>>,
    /// The slots of which something was owed at the last tick.
    owed: SlotSet,
    /// Whether the client was shown every entity at the last tick.
    saw_all: bool,
    /// The packets that may still be acknowledged, by their number. None is forgotten before a later one
    /// has arrived, so an acknowledgement counts however late it is.
    in_flight: VecDeque<(u64, Sent)>,
    /// The number after that of the newest packet that has arrived.
    arrived_below: u64,
    next_packet: u64,
    lanes: [Option<Blob>; LANES],
    /// The slots whose records are too large for a packet, in line for a lane.
    waiting: VecDeque<u32>,
    blobs: u64,
    tick: Tick,
    /// The slot whose turn it is, after a tick that could not send everything.
    turn: usize,
    /// In ticks, smoothed.
    round_trip: f32,
}

#[derive(Clone, Copy, Default)]
struct View {
    /// The generation that the client is to have, if any, and since when.
    shown: Option<u32>,
    since: Tick,
    /// The client needs this tick or a later one.
    wanted: Tick,
    acked: Tick,
    sent: Tick,
    /// It waits for a lane, or has one.
    oversized: bool,
}

impl View {
    /// Fills in the parts of the record that the client is owed, and returns its kind.
    #[inline(always)]
    fn record(&self, slot: &EntitySlot, [origin, header, body]: [&mut Vec<u8>; 3]) -> u64 {
        [&mut *origin, header, body].into_iter().for_each(Vec::clear);
        let Some(generation) = self.shown else { return DESPAWN };
        let is_known = self.acked >= self.since;
        if !is_known {
            slot.put_origin(generation, origin);
        }
        slot.put_changes(if is_known { self.acked } else { 0 }, header, body);
        if is_known { UPDATE } else { SPAWN }
    }
}

enum Sent {
    Records(Tick, Vec<u32>),
    Fragment { lane: usize, blob: u64, index: usize },
    Acked,
}

/// A packet that is being filled.
#[derive(Default)]
struct PacketDraft {
    bytes: Vec<u8>,
    slots: Vec<u32>,
    last_header: Vec<u8>,
}

impl Connection {
    pub(super) fn new(salt: u32, sizes: Sizes) -> Self {
        let (views, settled, in_flight, lanes, waiting) = Default::default();
        Self {
            salt,
            sizes,
            views,
            settled,
            owed: SlotSet::default(),
            saw_all: false,
            in_flight,
            arrived_below: 0,
            next_packet: 0,
            lanes,
            waiting,
            blobs: 0,
            tick: 0,
            turn: 0,
            round_trip: 2.0,
        }
    }

    /// Takes a [`Client::acknowledgement`](crate::Client::acknowledgement). A bad one changes nothing.
    pub fn acknowledge(&mut self, packet: &[u8]) -> Result<(), Error> {
        let mut input = unseal(self.salt, packet)?;
        let mut read = || {
            // Runs of packets from the newest back, by turns received and not.
            let (mut end, mut runs) =
                (number(&mut input).filter(|&end: &u64| end <= self.next_packet)?, Vec::new());
            while !input.0.is_empty() {
                let start = end.checked_sub(number(&mut input)?)?;
                runs.push(std::mem::replace(&mut end, start)..start);
            }
            Some(runs)
        };
        let runs = (packet.len() <= self.sizes.packet).then(&mut read).flatten();
        let runs =
            runs.ok_or_else(|| bad("this is not an acknowledgement of packets that were sent"))?;
        for run in runs.into_iter().step_by(2) {
            self.arrived_below = self.arrived_below.max(run.start);
            let [first, end] = [run.end, run.start]
                .map(|number| self.in_flight.partition_point(|packet| packet.0 < number));
            for index in first..end {
                let sent = std::mem::replace(&mut self.in_flight[index].1, Sent::Acked);
                self.arrived(sent);
            }
        }
        Ok(())
    }

    fn arrived(&mut self, sent: Sent) {
        let (tick, slots) = match sent {
            Sent::Records(tick, slots) => {
                self.round_trip += ((self.tick - tick) as f32 - self.round_trip) / 8.0;
                (tick, slots)
            }
            Sent::Fragment { lane, blob, index } => {
                let whole =
                    self.lanes[lane].take_if(|held| held.number == blob && held.arrived(index));
                let Some(whole) = whole else { return };
                self.views[whole.slot as usize].oversized = false;
                (whole.tick, vec![whole.slot])
            }
            Sent::Acked => return,
        };
        for slot in slots {
            let view = &mut self.views[slot as usize];
            view.acked = view.acked.max(tick);
        }
    }

    /// Whether the client has acknowledged all that it was to have at the last tick.
    pub fn is_in_step(&self) -> bool {
        self.tick > 0 && self.views.iter().all(|view| view.acked >= view.wanted)
    }

    /// `head` gives the generation of a slot that the client is to have, and its last change. For a
    /// client that sees everything, `touched` has the slots that changed in this tick.
    pub(super) fn packets(
        &mut self,
        tick: Tick,
        slots: &[EntitySlot],
        touched: Option<&SlotSet>,
        mut head: impl FnMut(usize) -> (Option<u32>, Tick),
    ) -> Vec<Vec<u8>> {
        if tick <= self.tick {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.tick, tick);
        self.views.resize(self.views.len().max(slots.len()), View::default());
        self.settled.resize(self.views.len(), None);
        let (patience, mut due) = (self.round_trip as Tick + 2, Vec::new());
        let saw_all = std::mem::replace(&mut self.saw_all, touched.is_some());
        match touched.filter(|_| saw_all && before + 1 == tick) {
            Some(touched) => self.owed.add_all(touched),
            None => self.owed.fill(slots.len()),
        }
        self.owed.retain(|slot| {
            let (settled, (shown, changed)) = (&mut self.settled[slot], head(slot));
            if *settled == Some(shown) && changed <= before {
                return false;
            }
            let view = &mut self.views[slot];
            if view.shown != shown {
                (view.shown, view.since, view.wanted) = (shown, tick, tick);
                if std::mem::take(&mut view.oversized) {
                    self.lanes
                        .iter_mut()
                        .for_each(|lane| _ = lane.take_if(|blob| blob.slot as usize == slot));
                    self.waiting.retain(|&waiting| waiting as usize != slot);
                }
            } else if shown.is_some() {
                view.wanted = view.wanted.max(changed);
            }
            *settled = (view.acked >= view.wanted).then_some(shown);
            if view.acked < view.wanted
                && !view.oversized
                && (view.sent < view.wanted || tick - view.sent >= patience)
            {
                due.push(slot);
            }
            settled.is_none()
        });
        let first = due.partition_point(|&slot| slot < self.turn);
        due.rotate_left(first);
        let (mut packets, most) = (Vec::new(), self.room());
        // Fragments that are on their way get half of the packets, and then whatever is left.
        self.put_fragments(&mut packets, (most + tick as usize % 2) / 2, patience);
        self.put_records(&mut packets, most, slots, &due);
        self.start_blobs(slots);
        self.put_fragments(&mut packets, most, patience);
        if packets.is_empty() {
            packets.push(self.finish(self.start(false), Sent::Records(tick, Vec::new())));
        }
        packets
    }

    fn window(&self) -> usize {
        self.sizes.packets_per_tick.saturating_mul(MEMORY)
    }

    /// How many packets this tick may have. A client that is silent gets only an empty one.
    fn room(&self) -> usize {
        let settled = self.in_flight.partition_point(|packet| packet.0 < self.arrived_below);
        (self.window() - (self.in_flight.len() - settled)).min(self.sizes.packets_per_tick)
    }

    fn start(&self, is_fragment: bool) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.sizes.packet.min(1500));
        put(&mut bytes, self.next_packet << 1 | u64::from(is_fragment));
        put(&mut bytes, self.tick);
        bytes
    }

    fn finish(&mut self, bytes: Vec<u8>, sent: Sent) -> Vec<u8> {
        if self.in_flight.len() >= self.window() {
            self.in_flight.pop_front_if(|packet| packet.0 < self.arrived_below);
        }
        if self.in_flight.len() < self.window() {
            self.in_flight.push_back((self.next_packet, sent));
        }
        self.next_packet += 1;
        seal(self.salt, bytes)
    }

    fn put_records(
        &mut self,
        packets: &mut Vec<Vec<u8>>,
        most: usize,
        slots: &[EntitySlot],
        due: &[usize],
    ) {
        let (mut draft, [mut origin, mut header, mut body]) =
            (PacketDraft::default(), [const { Vec::new() }; 3]);
        self.turn = 0;
        for (place, &slot) in due.iter().enumerate() {
            if place.is_multiple_of(WARMED) {
                warm(due[place..].iter().take(WARMED).map(|&slot| &slots[slot]));
            }
            let kind = self.views[slot].record(&slots[slot], [&mut origin, &mut header, &mut body]);
            let size = origin.len() + header.len() + body.len();
            if size + OVERHEAD > self.sizes.packet {
                self.views[slot].oversized = true;
                self.waiting.push_back(slot as u32);
                continue;
            }
            let fits = draft.bytes.len() + 5 + size + CHECKSUM <= self.sizes.packet;
            if draft.slots.last().is_none_or(|&last| !fits || last as usize > slot) {
                self.flush(&mut draft, packets);
                if packets.len() >= most {
                    self.turn = slot;
                    return;
                }
                draft.bytes = self.start(false);
            }
            let gap = slot as u64 - draft.slots.last().map_or(0, |&last| u64::from(last) + 1);
            if kind == UPDATE && header.iter().eq(&draft.last_header) {
                put(&mut draft.bytes, gap << 2 | LIKE_LAST);
            } else {
                put(&mut draft.bytes, gap << 2 | kind);
                draft.bytes.extend(origin.iter().chain(&header));
                std::mem::swap(&mut draft.last_header, &mut header);
            }
            draft.bytes.extend_from_slice(&body);
            draft.slots.push(slot as u32);
            self.views[slot].sent = self.tick;
        }
        self.flush(&mut draft, packets);
    }

    fn flush(&mut self, draft: &mut PacketDraft, packets: &mut Vec<Vec<u8>>) {
        let PacketDraft { bytes, slots, .. } = std::mem::take(draft);
        draft.slots.reserve(slots.len());
        if !slots.is_empty() {
            packets.push(self.finish(bytes, Sent::Records(self.tick, slots)));
        }
    }

    fn start_blobs(&mut self, slots: &[EntitySlot]) {
        for lane in self.lanes.iter_mut().filter(|lane| lane.is_none()) {
            let Some(slot) = self.waiting.pop_front() else { return };
            let (mut parts, mut bytes) = ([const { Vec::new() }; 3], Vec::new());
            let kind = self.views[slot as usize].record(&slots[slot as usize], parts.each_mut());
            put(&mut bytes, self.tick);
            put(&mut bytes, u64::from(slot) << 2 | kind);
            bytes.extend(parts.concat());
            self.blobs += 1;
            *lane = Some(Blob::new(self.blobs, slot, self.tick, bytes, self.sizes.packet));
        }
    }

    fn put_fragments(&mut self, packets: &mut Vec<Vec<u8>>, most: usize, patience: Tick) {
        let tick = self.tick;
        for lane in (0..LANES).map(|turn| (turn + tick as usize % LANES) % LANES) {
            while packets.len() < most && self.lanes[lane].is_some() {
                let mut bytes = self.start(true);
                let next = self.lanes[lane].as_mut().and_then(|blob| {
                    Some((blob.number, blob.put_next(lane, tick, patience, &mut bytes)?))
                });
                let Some((blob, index)) = next else { break };
                packets.push(self.finish(bytes, Sent::Fragment { lane, blob, index }));
            }
        }
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection").field("tick", &self.tick).finish_non_exhaustive()
    }
}
