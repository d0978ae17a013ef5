//! Live values to and from the bytes that `value_bytes` has for plain ones.

use super::{
    read::{Decoder, Holder, Within, read},
    room,
    write::{Entries, Ids, id_of, sorted},
};
use crate::{
    bytes::{Input, put_bytes, put_id, put_number, put_signed},
    value_bytes::put_leaf,
};
use muster_core::{
    __private::{Form, Medium, Peek, Place, Plan, RecordPlan, VariantPlan},
    EntityId, Leaf, TypeInfo, Value,
};
use std::any::Any;

/// Writes live values.
pub struct ByteEncoder<'a> {
    out: &'a mut Vec<u8>,
    medium: Medium,
    ids: &'a dyn Ids,
    room: usize,
}

impl<'a> ByteEncoder<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>, medium: Medium, ids: &'a dyn Ids) -> Self {
        Self { out, medium, ids, room: room() }
    }

    /// After `None`, a part of the value may have been written.
    #[inline(always)]
    pub fn put(&mut self, ty: &'static TypeInfo, value: Peek<'_>) -> Option<()> {
        let out = &mut *self.out;
        match value {
            Peek::F32(x) => out.extend_from_slice(&x.to_le_bytes()),
            Peek::Bool(&flag) => out.push(flag.into()),
            Peek::Text(text) => put_bytes(out, text.as_bytes()),
            Peek::I32(&n) => put_signed(out, n.into()),
            Peek::I64(&n) => put_signed(out, n.into()),
            Peek::Other(any) => return self.put_any(ty.plan(), any),
            _ => match value.floats() {
                Some(&[x, y, z]) => {
                    out.extend_from_slice([x, y, z].map(f32::to_le_bytes).as_flattened())
                }
                Some(axes) => axes.iter().for_each(|x| out.extend_from_slice(&x.to_le_bytes())),
                None => put_number(out, value.integer()?.try_into().ok()?),
            },
        }
        Some(())
    }

    pub(crate) fn put_any(&mut self, plan: &'static Plan, any: &dyn Any) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        match &plan.form {
            Form::Leaf(Leaf::Entity) => put_id(self.out, id_of(plan, any, self.ids)?),
            &Form::Leaf(leaf) => put_leaf(self.out, leaf, &plan.leaf(any)?)?,
            Form::Record(record) => {
                if record.fields(self.medium).is_empty() {
                    self.out.push(0);
                }
                self.put_fields(record, any)?;
            }
            Form::Enum(variants) => {
                let index = plan.variant_of(any)?;
                let number = if self.medium == Medium::Wire { variants[index].rank } else { index };
                put_number(self.out, number as u128);
                self.put_fields(&variants[index].record, any)?;
            }
            Form::Option(option) => {
                let content = option.peek(any, 0);
                self.out.push(content.is_some().into());
                content.map_or(Some(()), |content| self.put(option.element().info, content))?;
            }
            Form::Boxed(boxed) => self.put(boxed.element().info, boxed.peek(any, 0)?)?,
            Form::Stored(proxy) => proxy.lend(any, |stored| self.put(proxy.stored, stored))?,
            Form::List(list) => {
                let (count, element) = (list.count(any), list.element().info);
                put_number(self.out, count as u128);
                (0..count).try_for_each(|index| self.put(element, list.peek(any, index)?))?;
            }
            Form::Keyed(keyed) => {
                let (mut entries, key_type, value_type) =
                    (Entries::new(), keyed.key(), keyed.value());
                sorted(&mut entries, keyed, any, self.medium, self.ids)?;
                put_number(self.out, entries.len() as u128);
                for &(key, value) in &entries {
                    self.put(key_type.info, key)?;
                    value_type.map_or(Some(()), |ty| self.put(ty.info, value))?;
                }
            }
        }
        self.room += 1;
        Some(())
    }

    #[inline(always)]
    fn put_fields(&mut self, record: &RecordPlan, any: &dyn Any) -> Option<()> {
        for field in record.fields(self.medium) {
            field.lend(
                any,
                #[inline(always)]
                |value| self.put(field.ty, value),
            )?;
        }
        Some(())
    }
}

/// Reads live values.
pub(crate) struct ByteDecoder<'a, R> {
    pub input: Input<'a>,
    pub medium: Medium,
    /// What a value is to hold for a reference.
    pub refer: R,
}

/// Reads a value that a packet has, and that holds no entity, over the one in `place`.
pub fn read_sent(bytes: &[u8], ty: &'static TypeInfo, place: Place<'_>) -> Option<()> {
    let mut decoder = ByteDecoder { input: Input(bytes), medium: Medium::Wire, refer: |_| None };
    read(&mut decoder, ty, place, Within::root(room()))
}

impl<R: FnMut(u64) -> Option<EntityId>> Decoder for ByteDecoder<'_, R> {
    const IS_COMPLETE: bool = true;
    /// How many are left.
    type Items = usize;

    #[inline]
    fn medium(&self) -> Medium {
        self.medium
    }

    #[inline]
    fn flag(&mut self) -> Option<bool> {
        self.input.flag()
    }

    #[inline]
    fn float(&mut self) -> Option<f32> {
        self.input.array().map(f32::from_le_bytes)
    }

    #[inline]
    fn integer(&mut self, is_signed: bool) -> Option<i128> {
        if is_signed { self.input.signed() } else { self.input.number()?.try_into().ok() }
    }

    #[inline]
    fn text(&mut self) -> Option<String> {
        self.input.text().map(String::from)
    }

    fn entity(&mut self) -> Option<Option<EntityId>> {
        self.input.id()?.map_or(Some(None), |id| (self.refer)(id.to_bits()).map(Some))
    }

    fn leaf(&mut self, leaf: Leaf) -> Option<Value> {
        self.input.leaf(leaf)
    }

    #[inline]
    fn axes(&mut self, axes: &mut [f32]) -> Option<bool> {
        for axis in axes {
            *axis = self.float()?;
        }
        Some(true)
    }

    #[inline]
    fn fields(
        &mut self,
        record: &RecordPlan,
        holder: Holder,
        mut field: impl FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        let count = record.fields(self.medium).len();
        if count == 0 && holder != Holder::Variant {
            self.input.array::<1>()?;
        }
        for index in 0..count {
            field(self, index)?;
        }
        Some(())
    }

    #[inline]
    fn variant(
        &mut self,
        variants: &[VariantPlan],
        fields: impl FnOnce(&mut Self, usize, Holder) -> Option<()>,
    ) -> Option<()> {
        let number = self.input.index().filter(|&number| number < variants.len())?;
        let index = match self.medium {
            Medium::File => number,
            Medium::Wire => variants.iter().position(|variant| variant.rank == number)?,
        };
        fields(self, index, Holder::Variant)
    }

    #[inline]
    fn option(&mut self, content: impl FnOnce(&mut Self, bool) -> Option<()>) -> Option<()> {
        let is_some = self.flag()?;
        content(self, is_some)
    }

    #[inline]
    fn open(&mut self, _: Option<&'static Plan>) -> Option<(usize, usize)> {
        // The count is only the file's word, so it makes room for no more than a few pages.
        let count = self.input.index().filter(|&count| count <= self.input.0.len())?;
        Some((count, count.min(256)))
    }

    #[inline]
    fn more(&mut self, left: &mut usize) -> Option<bool> {
        Some(left.checked_sub(1).map(|fewer| *left = fewer).is_some())
    }

    #[inline]
    fn after_key(&mut self, _: &mut usize) -> Option<()> {
        Some(())
    }
}
