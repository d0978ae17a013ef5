//! [`SlotSet`]: a bit for each slot, so that a tick visits only the slots that matter.

#[derive(Default)]
pub struct SlotSet(Vec<u64>);

impl SlotSet {
    #[inline]
    pub fn insert(&mut self, slot: usize) {
        if slot / 64 >= self.0.len() {
            self.0.resize(slot / 64 + 1, 0);
        }
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    /// Makes it the first `count` slots.
    pub fn fill(&mut self, count: usize) {
        self.0 = vec![u64::MAX; count / 64];
        self.0.push((1 << (count % 64)) - 1);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Keeps the slots for which `keep` is true. It sees them in order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        for (index, word) in self.0.iter_mut().enumerate() {
            let mut left = *word;
            while left != 0 {
                let bit = left.trailing_zeros() as usize;
                left &= left - 1;
                *word &= !(u64::from(!keep(index * 64 + bit)) << bit);
            }
        }
    }
}
