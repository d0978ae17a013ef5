//! [`NameTable`]: a map from short names that finds one in a few instructions.

/// A name's length, and its first and last bytes: up to 16 bytes, that is all of it.
#[derive(Clone, Copy, PartialEq)]
struct Key(usize, u64, u64);

impl Key {
    #[inline(always)]
    fn of(name: &str) -> Self {
        let bytes = name.as_bytes();
        let (head, tail) =
            if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
                (u64::from_le_bytes(*head), u64::from_le_bytes(*tail))
            } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
                (u32::from_le_bytes(*head).into(), u32::from_le_bytes(*tail).into())
            } else {
                (bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)), 0)
            };
        Self(bytes.len(), head, tail)
    }

    #[inline(always)]
    fn hash(self, multiplier: u64) -> usize {
        let mixed = self.1 ^ self.2.rotate_left(27);
        mixed.wrapping_mul(multiplier).swap_bytes() as usize
    }
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Open addressing, at most a quarter full. Its names are the program's own, never a file's.
pub(crate) struct NameTable<V> {
    slots: Box<[Option<Entry<V>>]>,
    multiplier: u64,
}

type Entry<V> = (Key, Box<str>, V);

impl<V> NameTable<V> {
    /// The names differ.
    pub fn new(entries: Vec<(String, V)>) -> Self {
        let size = (entries.len() * 4).next_power_of_two();
        // Of a few multipliers, the one that gives the most names a place to themselves.
        let places = |&multiplier: &u64| {
            let places =
                entries.iter().map(|(name, _)| Key::of(name).hash(multiplier) & (size - 1));
            foldhash::HashSet::from_iter(places).len()
        };
        let multipliers = (1..=16).map(|power| GOLDEN.wrapping_pow(power));
        let multiplier = multipliers.max_by_key(places).unwrap_or(GOLDEN);
        let mut slots: Box<[_]> = (0..size).map(|_| None).collect();
        for (name, value) in entries {
            let key = Key::of(&name);
            let mut at = key.hash(multiplier) & (size - 1);
            while slots[at].is_some() {
                at = (at + 1) & (size - 1);
            }
            slots[at] = Some((key, name.into(), value));
        }
        Self { slots, multiplier }
    }

    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&V> {
        let key = Key::of(name);
        let mut at = key.hash(self.multiplier);
        loop {
            let (found, whole, value) =
                self.slots.get(at & self.slots.len().wrapping_sub(1))?.as_ref()?;
            if *found == key && (name.len() <= 16 || **whole == *name) {
                return Some(value);
            }
            at = at.wrapping_add(1);
        }
    }
}
