//! Values as bytes, by their type. Every value takes at least one byte, so a file cannot make its
//! reader do much more work than its length.

#![allow(missing_docs, reason = "public only for Muster's other crates")]

use crate::{
    Limit,
    scene::plan::{Cell, Field, FieldKind},
};
use muster_core::{EntityId, FieldType as T, Fields, Schema, Value};
use std::time::Duration;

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

/// Writes what [`encode`] would.
#[inline(always)]
pub fn put_cell(out: &mut Vec<u8>, field: &Field, cell: Cell<'_>) {
    match cell {
        Cell::Floats(&[x]) => out.extend_from_slice(&x.to_le_bytes()),
        Cell::Floats(&[x, y, z]) => {
            out.extend_from_slice([x, y, z].map(f32::to_le_bytes).as_flattened())
        }
        Cell::Floats(all) => all.iter().for_each(|x| out.extend_from_slice(&x.to_le_bytes())),
        Cell::Bool(flag) => out.push(flag.into()),
        Cell::Text(text) => put_bytes(out, text.as_bytes()),
        Cell::Choice(index) => put_number(out, index as u128),
        Cell::Integer(n) if matches!(field.kind, FieldKind::Integer(true)) => put_signed(out, n),
        Cell::Integer(n) => put_number(out, n as u128),
    }
}

/// The fields that a binary file holds.
pub(crate) fn saved(fields: Fields<'_>) -> impl Iterator<Item = usize> {
    (0..fields.count())
        .filter(move |&index| fields.declared(index).is_none_or(|field| field.flags.serialized))
}

/// `None` if the value is not a whole value of the type.
pub fn encode(out: &mut Vec<u8>, schema: &Schema, ty: &T, value: &Value) -> Option<()> {
    match (ty, value) {
        (T::Bool, Value::Bool(flag)) => out.push(u8::from(*flag)),
        (T::F32, Value::F32(x)) => out.extend(x.to_le_bytes()),
        (T::F64, Value::F64(x)) => out.extend(x.to_le_bytes()),
        (T::Char, Value::Char(c)) => put_number(out, u32::from(*c).into()),
        (T::String, Value::String(text)) => put_bytes(out, text.as_bytes()),
        (T::Path, Value::String(_) | Value::List(_)) => {
            out.push(u8::from(value.as_str().is_none()));
            encode(out, schema, &path_type(value.as_str().is_none()), value)?;
        }
        (T::Duration, Value::Duration(duration)) => put_number(out, duration.as_nanos()),
        (T::Entity, Value::Entity(id)) => put_id(out, *id),
        (_, Value::Int(n)) if ty.integer_bounds()?.0 < 0 => put_signed(out, *n),
        (_, Value::Int(n)) => put_number(out, u128::try_from(*n).ok()?),
        (T::U128, Value::BigUInt(n)) => put_number(out, *n),
        (T::Option(inner), Value::Option(value)) => {
            out.push(u8::from(value.is_some()));
            value.as_ref().map_or(Some(()), |value| encode(out, schema, inner, value))?;
        }
        (T::List(element) | T::Set(element) | T::Array(element, _), Value::List(items)) => {
            put_number(out, items.len() as u128);
            items.iter().try_for_each(|item| encode(out, schema, element, item))?;
        }
        (T::Map(key_type, value_type), Value::Map(entries)) => {
            put_number(out, entries.len() as u128);
            entries.iter().try_for_each(|(key, value)| {
                encode(out, schema, key_type, key)
                    .and_then(|()| encode(out, schema, value_type, value))
            })?;
        }
        (T::Named(name), Value::Variant(variant, fields)) => {
            let variants = &schema.find(name)?.variants;
            let index = variants.iter().position(|known| known.name == *variant)?;
            put_number(out, index as u128);
            encode_fields(out, schema, Fields::of_variant(&variants[index]), fields)?;
        }
        _ => {
            let fields = Fields::of(schema, ty)?;
            out.extend(saved(fields).next().is_none().then_some(0));
            encode_fields(out, schema, fields, value)?;
        }
    }
    Some(())
}

fn encode_fields(
    out: &mut Vec<u8>,
    schema: &Schema,
    fields: Fields<'_>,
    value: &Value,
) -> Option<()> {
    saved(fields)
        .try_for_each(|index| encode(out, schema, fields.ty(index), fields.part(value, index)?))
}

/// A path is text, or the code units of one that is not Unicode.
fn path_type(units: bool) -> T {
    if units { T::List(Box::new(T::U16)) } else { T::String }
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

    /// A count, and that many things. Nothing is reserved on the count's word.
    pub fn many<I>(&mut self, mut one: impl FnMut(&mut Self) -> Option<I>) -> Option<Vec<I>> {
        (0..self.index()?).map(|_| one(self)).collect()
    }

    pub fn value(&mut self, schema: &Schema, ty: &T) -> Option<Value> {
        self.nested(schema, ty, Limit::Nesting.get())
    }

    fn nested(&mut self, schema: &Schema, ty: &T, room: usize) -> Option<Value> {
        let room = room.checked_sub(1)?;
        Some(match ty {
            T::Bool => Value::Bool(self.flag()?),
            T::F32 => Value::F32(f32::from_le_bytes(self.array()?)),
            T::F64 => Value::F64(f64::from_le_bytes(self.array()?)),
            T::Char => Value::Char(char::from_u32(self.number()?.try_into().ok()?)?),
            T::String => self.text()?.into(),
            T::Path => self.flag().and_then(|units| self.nested(schema, &path_type(units), 2))?,
            T::Duration => self
                .number()
                .and_then(|nanos| {
                    Some(Duration::new(
                        (nanos / 1_000_000_000).try_into().ok()?,
                        (nanos % 1_000_000_000) as u32,
                    ))
                })?
                .into(),
            T::Entity => Value::Entity(self.id()?),
            T::Option(inner) => Value::Option(if self.flag()? {
                Some(Box::new(self.nested(schema, inner, room)?))
            } else {
                None
            }),
            T::List(element) | T::Set(element) | T::Array(element, _) => {
                Value::List(self.many(|input| input.nested(schema, element, room))?)
            }
            T::Map(key, value) => Value::Map(self.many(|input| {
                Some((input.nested(schema, key, room)?, input.nested(schema, value, room)?))
            })?),
            _ if let Some((min, _)) = ty.integer_bounds() => {
                if min < 0 {
                    self.signed()?.into()
                } else {
                    self.number()?.into()
                }
            }
            _ if let Some(fields) = Fields::of(schema, ty) => {
                if saved(fields).next().is_none() {
                    self.array::<1>()?;
                }
                self.fields(schema, fields, room)?
            }
            T::Named(name) => {
                let variant = schema.find(name)?.variants.get(self.index()?)?;
                Value::Variant(
                    variant.name.clone().into(),
                    Box::new(self.fields(schema, Fields::of_variant(variant), room)?),
                )
            }
            _ => return None,
        })
    }

    fn fields(&mut self, schema: &Schema, fields: Fields<'_>, room: usize) -> Option<Value> {
        let values: Vec<_> = saved(fields)
            .map(|index| self.nested(schema, fields.ty(index), room))
            .collect::<Option<_>>()?;
        Some(match fields.is_positional() && values.len() == fields.count() {
            true => Value::Tuple(values),
            false => {
                Value::fields(saved(fields).map(|index| fields.name(index).to_owned()).zip(values))
            }
        })
    }
}
