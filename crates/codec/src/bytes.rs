//! Numbers, text and ids as bytes.

use muster_core::EntityId;

/// LEB128.
#[inline(always)]
pub fn put_number(out: &mut Vec<u8>, number: u128) {
    if number < 0x80 { out.push(number as u8) } else { put_long(out, number) }
}

fn put_long(out: &mut Vec<u8>, mut number: u128) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Zigzag.
#[inline]
pub(crate) fn put_signed(out: &mut Vec<u8>, number: i128) {
    put_number(out, ((number << 1) ^ (number >> 127)) as u128);
}

#[inline]
pub fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u128);
    out.extend_from_slice(bytes);
}

/// 0 is nobody.
pub fn put_id(out: &mut Vec<u8>, id: Option<EntityId>) {
    put_number(out, id.map_or(0, |id| u128::from(id.to_bits()) + 1));
}

/// Each method is `None` if the bytes are not what it reads.
#[derive(Clone, Copy)]
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }

    #[inline]
    pub fn flag(&mut self) -> Option<bool> {
        self.array().filter(|[byte]| *byte <= 1).map(|[byte]| byte == 1)
    }

    #[inline(always)]
    pub fn number(&mut self) -> Option<u128> {
        let [byte @ ..0x80, rest @ ..] = self.0 else { return self.long_number() };
        self.0 = rest;
        Some((*byte).into())
    }

    fn long_number(&mut self) -> Option<u128> {
        let mut number = 0;
        for shift in (0..128).step_by(7) {
            let [byte] = self.array()?;
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    #[inline]
    pub fn signed(&mut self) -> Option<i128> {
        self.number().map(|number| (number >> 1) as i128 ^ -((number & 1) as i128))
    }

    #[inline]
    pub fn index(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    #[inline]
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.index()?;
        self.0.split_off(..length)
    }

    #[inline]
    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    pub fn id(&mut self) -> Option<Option<EntityId>> {
        let bits = self.number()?.checked_sub(1).map(u64::try_from).transpose().ok()?;
        Some(bits.map(EntityId::from_bits))
    }

    /// A count, and that many things. The count comes from the file, so do not allocate by it.
    pub fn many<I>(&mut self, mut one: impl FnMut(&mut Self) -> Option<I>) -> Option<Vec<I>> {
        (0..self.index()?).map(|_| one(self)).collect()
    }
}
