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
    fn hash(self) -> usize {
        let mixed = self.1 ^ self.2.rotate_left(27);
        mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15).swap_bytes() as usize
    }
}

/// Open addressing, at most a quarter full. Its names are the program's own, never a file's.
pub(crate) struct NameTable<V>(Box<[Option<Entry<V>>]>);

type Entry<V> = (Key, Box<str>, V);

impl<V> NameTable<V> {
    /// The names differ.
    pub fn new(entries: Vec<(String, V)>) -> Self {
        let size = (entries.len() * 4).next_power_of_two();
        let mut slots: Box<[_]> = (0..size).map(|_| None).collect();
        for (name, value) in entries {
            let key = Key::of(&name);
            let mut at = key.hash() & (size - 1);
            while slots[at].is_some() {
                at = (at + 1) & (size - 1);
            }
            slots[at] = Some((key, name.into(), value));
        }
        Self(slots)
    }

    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&V> {
        let key = Key::of(name);
        let mut at = key.hash();
        loop {
            let (found, whole, value) = self.0.get(at & self.0.len().wrapping_sub(1))?.as_ref()?;
            if *found == key && (name.len() <= 16 || **whole == *name) {
                return Some(value);
            }
            at = at.wrapping_add(1);
        }
    }
}
