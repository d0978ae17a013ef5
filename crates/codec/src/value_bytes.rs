//! Plain values as bytes, by their type. Every value takes at least one byte, so a file cannot make
//! its reader do much more work than its length.

use crate::bytes::{Input, put_bytes, put_id, put_number, put_signed};
use muster_core::{
    __private::{Form, Medium, Plan, RecordPlan},
    TypeInfo,
};
use muster_core::{FieldSchema, FieldType, Fields, Leaf, Schema, Structure, Value};
use muster_syntax::Limit;

/// `None` if the value is not a whole value of the type.
pub fn put_value(out: &mut Vec<u8>, schema: &Schema, ty: &FieldType, value: &Value) -> Option<()> {
    put_part(out, Types { schema, with_unsaved: false }, ty, value)
}

/// The same with every field that a file can set, as an archetype has them.
pub fn put_settable(
    out: &mut Vec<u8>,
    schema: &Schema,
    ty: &FieldType,
    value: &Value,
) -> Option<()> {
    put_part(out, Types { schema, with_unsaved: true }, ty, value)
}

/// The types, and which of their fields the bytes hold.
#[derive(Clone, Copy)]
struct Types<'s> {
    schema: &'s Schema,
    with_unsaved: bool,
}

impl Types<'_> {
    fn held(self, fields: Fields<'_>) -> impl Iterator<Item = usize> {
        let is_held = move |field: &FieldSchema| {
            field.flags.serialized || self.with_unsaved && !field.computed
        };
        (0..fields.count()).filter(move |&index| fields.declared(index).is_none_or(is_held))
    }
}

fn put_part(out: &mut Vec<u8>, types: Types<'_>, ty: &FieldType, value: &Value) -> Option<()> {
    match ty.structure(types.schema)? {
        Structure::Leaf(leaf) => put_leaf(out, leaf, value),
        Structure::Option(inner) => {
            let Value::Option(value) = value else { return None };
            out.push(u8::from(value.is_some()));
            value.iter().try_for_each(|value| put_part(out, types, inner, value))
        }
        Structure::List(element) | Structure::Array(element, _) | Structure::Set(element) => {
            let Value::List(items) = value else { return None };
            put_number(out, items.len() as u128);
            items.iter().try_for_each(|item| put_part(out, types, element, item))
        }
        Structure::Map(key_type, value_type) => {
            let Value::Map(entries) = value else { return None };
            put_number(out, entries.len() as u128);
            entries.iter().try_for_each(|(key, value)| {
                put_part(out, types, key_type, key)?;
                put_part(out, types, value_type, value)
            })
        }
        Structure::Tuple(fields) => put_struct(out, types, fields, value),
        Structure::Struct(ty) => put_struct(out, types, Fields::of_struct(ty), value),
        Structure::Enum(ty) => {
            let Value::Variant(name, fields) = value else { return None };
            let index = ty.variants.iter().position(|variant| variant.name == *name)?;
            put_number(out, index as u128);
            put_fields(out, types, Fields::of_variant(&ty.variants[index]), fields)
        }
    }
}

pub(crate) fn put_leaf(out: &mut Vec<u8>, leaf: Leaf, value: &Value) -> Option<()> {
    match (leaf, value) {
        (Leaf::Bool, Value::Bool(flag)) => out.push(u8::from(*flag)),
        (Leaf::Integer { min: ..0, .. }, Value::Int(n)) => put_signed(out, *n),
        (Leaf::Integer { .. }, Value::Int(n)) => put_number(out, u128::try_from(*n).ok()?),
        (Leaf::Integer { max: u128::MAX, .. }, Value::BigUInt(n)) => put_number(out, *n),
        (Leaf::F32, Value::F32(x)) => out.extend(x.to_le_bytes()),
        (Leaf::F64, Value::F64(x)) => out.extend(x.to_le_bytes()),
        (Leaf::Char, Value::Char(c)) => put_number(out, u32::from(*c).into()),
        (Leaf::String, Value::String(text)) => put_bytes(out, text.as_bytes()),
        (Leaf::Path, Value::String(text)) => {
            out.push(0);
            put_bytes(out, text.as_bytes());
        }
        // The code units of a path that is not Unicode.
        (Leaf::Path, Value::List(units)) => {
            out.push(1);
            put_number(out, units.len() as u128);
            units.iter().try_for_each(|unit| put_leaf(out, CODE_UNIT, unit))?;
        }
        (Leaf::Duration, Value::Duration(duration)) => put_number(out, duration.as_nanos()),
        (Leaf::Entity, Value::Entity(id)) => put_id(out, *id),
        // A value of another type.
        (
            Leaf::Bool
            | Leaf::Integer { .. }
            | Leaf::F32
            | Leaf::F64
            | Leaf::Char
            | Leaf::String
            | Leaf::Path
            | Leaf::Duration
            | Leaf::Entity,
            _,
        ) => return None,
    }
    Some(())
}

/// A struct with no saved field is one byte.
fn put_struct(
    out: &mut Vec<u8>,
    types: Types<'_>,
    fields: Fields<'_>,
    value: &Value,
) -> Option<()> {
    out.extend(types.held(fields).next().is_none().then_some(0));
    put_fields(out, types, fields, value)
}

fn put_fields(
    out: &mut Vec<u8>,
    types: Types<'_>,
    fields: Fields<'_>,
    value: &Value,
) -> Option<()> {
    types
        .held(fields)
        .try_for_each(|index| put_part(out, types, fields.ty(index), fields.part(value, index)?))
}

const CODE_UNIT: Leaf = Leaf::Integer { min: 0, max: u16::MAX as u128 };

impl<'a> Input<'a> {
    pub fn value(&mut self, schema: &Schema, ty: &FieldType) -> Option<Value> {
        self.nested(Types { schema, with_unsaved: false }, ty, Limit::Nesting.get())
    }

    /// What [`put_settable`] wrote. An archetype's value may nest twice as deeply as its brackets.
    pub fn settable(&mut self, schema: &Schema, ty: &FieldType) -> Option<Value> {
        self.nested(Types { schema, with_unsaved: true }, ty, 2 * Limit::Nesting.get() + 2)
    }

    /// Passes over a value that a packet has, and gives its bytes.
    pub fn sent(&mut self, ty: &'static TypeInfo) -> Option<&'a [u8]> {
        let start = self.0;
        self.skip(ty.plan(), Limit::Nesting.get())?;
        start.get(..start.len() - self.0.len())
    }

    fn skip(&mut self, plan: &Plan, room: usize) -> Option<()> {
        let fields = |input: &mut Self, record: &RecordPlan, room| {
            record
                .fields(Medium::Wire)
                .iter()
                .try_for_each(|field| input.skip(field.ty.plan(), room))
        };
        let (outer, room) = (room, room.checked_sub(1)?);
        match &plan.form {
            Form::Leaf(Leaf::String) => self.text().map(drop),
            &Form::Leaf(leaf) => self.leaf(leaf).map(drop),
            Form::Record(record) if record.fields(Medium::Wire).is_empty() => {
                self.array::<1>().map(drop)
            }
            Form::Record(record) => fields(self, record, room),
            Form::Enum(variants) => {
                let number = self.index()?;
                fields(self, &variants.iter().find(|variant| variant.rank == number)?.record, room)
            }
            Form::Option(option) if self.flag()? => self.skip(option.element(), room),
            Form::Option(_) => Some(()),
            Form::Boxed(boxed) => self.skip(boxed.element(), outer),
            Form::Stored(proxy) => self.skip(proxy.stored.plan(), outer),
            Form::List(list) => {
                (0..self.index()?).try_for_each(|_| self.skip(list.element(), room))
            }
            Form::Keyed(keyed) => (0..self.index()?).try_for_each(|_| {
                self.skip(keyed.key(), room)?;
                keyed.value().map_or(Some(()), |value| self.skip(value, room))
            }),
        }
    }

    fn fields(&mut self, types: Types<'_>, fields: Fields<'_>, room: usize) -> Option<Value> {
        let values: Vec<_> = types
            .held(fields)
            .map(|index| self.nested(types, fields.ty(index), room))
            .collect::<Option<_>>()?;
        Some(match fields.is_positional() && values.len() == fields.count() {
            true => Value::Tuple(values),
            false => Value::fields(
                types.held(fields).map(|index| fields.name(index).to_owned()).zip(values),
            ),
        })
    }

    /// `room` is how much deeper the value may nest.
    fn nested(&mut self, types: Types<'_>, ty: &FieldType, room: usize) -> Option<Value> {
        let room = room.checked_sub(1)?;
        Some(match ty.structure(types.schema)? {
            Structure::Leaf(leaf) => self.leaf(leaf)?,
            Structure::Option(inner) if self.flag()? => {
                Value::Option(Some(Box::new(self.nested(types, inner, room)?)))
            }
            Structure::Option(_) => Value::Option(None),
            Structure::List(element) | Structure::Array(element, _) | Structure::Set(element) => {
                Value::List(self.many(|input| input.nested(types, element, room))?)
            }
            Structure::Map(key, value) => Value::Map(self.many(|input| {
                Some((input.nested(types, key, room)?, input.nested(types, value, room)?))
            })?),
            Structure::Tuple(fields) => self.whole_struct(types, fields, room)?,
            Structure::Struct(ty) => self.whole_struct(types, Fields::of_struct(ty), room)?,
            Structure::Enum(ty) => {
                let variant = ty.variants.get(self.index()?)?;
                let fields = self.fields(types, Fields::of_variant(variant), room)?;
                Value::Variant(variant.name.clone().into(), Box::new(fields))
            }
        })
    }

    pub(crate) fn leaf(&mut self, leaf: Leaf) -> Option<Value> {
        Some(match leaf {
            Leaf::Bool => Value::Bool(self.flag()?),
            Leaf::Integer { min: ..0, .. } => self.signed()?.into(),
            Leaf::Integer { .. } => self.number()?.into(),
            Leaf::F32 => Value::F32(f32::from_le_bytes(self.array()?)),
            Leaf::F64 => Value::F64(f64::from_le_bytes(self.array()?)),
            Leaf::Char => Value::Char(char::from_u32(self.number()?.try_into().ok()?)?),
            Leaf::String => self.text()?.into(),
            Leaf::Path if self.flag()? => Value::List(self.many(|input| input.leaf(CODE_UNIT))?),
            Leaf::Path => self.text()?.into(),
            Leaf::Duration => {
                let nanos = self.number()?;
                let seconds = (nanos / 1_000_000_000).try_into().ok()?;
                std::time::Duration::new(seconds, (nanos % 1_000_000_000) as u32).into()
            }
            Leaf::Entity => Value::Entity(self.id()?),
        })
    }

    fn whole_struct(&mut self, types: Types<'_>, fields: Fields<'_>, room: usize) -> Option<Value> {
        if types.held(fields).next().is_none() {
            self.array::<1>()?;
        }
        self.fields(types, fields, room)
    }
}
