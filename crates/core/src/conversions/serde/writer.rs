//! A serializer that makes a [`Value`]. A newtype is its content, and a field that is skipped is
//! [`Value::Unreflected`].

use super::Failure;
use crate::{Name, Value};
use serde_core::ser::{self, Serialize, Serializer};

pub(super) struct Writer;

type Written = Result<Value, Failure>;

/// A value whose parts are being written, with its name if it is a variant.
pub(super) struct Compound(Option<&'static str>, Value);

macro_rules! leaves {
    ($($method:ident($ty:ty)),*) => {
        $(fn $method(self, leaf: $ty) -> Written { Ok(leaf.into()) })*
    };
}

impl Serializer for Writer {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    leaves! {
        serialize_bool(bool), serialize_char(char), serialize_str(&str), serialize_f32(f32), serialize_f64(f64),
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64), serialize_u128(u128)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        Ok(Value::List(bytes.iter().map(|&byte| byte.into()).collect()))
    }

    fn serialize_none(self) -> Written {
        Ok(Value::Option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, content: &T) -> Written {
        Ok(Value::Option(Some(Box::new(content.serialize(self)?))))
    }

    fn serialize_unit(self) -> Written {
        Ok(Value::EMPTY)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        Ok(Value::EMPTY)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Written {
        Ok(Value::variant(name))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        content: &T,
    ) -> Written {
        content.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        content: &T,
    ) -> Written {
        Compound(Some(name), Value::Tuple(vec![content.serialize(self)?])).finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound, Failure> {
        Ok(Compound(None, Value::List(Vec::new())))
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound, Failure> {
        Ok(Compound(None, Value::Tuple(Vec::new())))
    }

    fn serialize_tuple_struct(self, _: &'static str, length: usize) -> Result<Compound, Failure> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound, Failure> {
        Ok(Compound(Some(name), Value::Tuple(Vec::new())))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound, Failure> {
        Ok(Compound(None, Value::Map(Vec::new())))
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound, Failure> {
        Ok(Compound(None, Value::EMPTY))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound, Failure> {
        Ok(Compound(Some(name), Value::EMPTY))
    }
}

impl Compound {
    /// Adds an element, a field with this name, or the value for the last key.
    fn push(&mut self, name: &'static str, part: Value) -> Result<(), Failure> {
        let no_key = || <Failure as ser::Error>::custom("a value was written with no key");
        match &mut self.1 {
            Value::List(items) | Value::Tuple(items) => items.push(part),
            Value::Struct(fields) => fields.push((Name::from(name), part)),
            Value::Map(entries) => entries.last_mut().ok_or_else(no_key)?.1 = part,
            _ => return Err(no_key()),
        }
        Ok(())
    }

    fn finish(mut self) -> Written {
        if let Value::Map(entries) = &mut self.1 {
            entries.sort();
        }
        Ok(match self.0 {
            Some(name) => Value::Variant(name.into(), Box::new(self.1)),
            None => self.1,
        })
    }
}

macro_rules! compounds {
    ($($kind:ident::$method:ident($($name:ident)?) { $($more:item)* })*) => {$(
        impl ser::$kind for Compound {
            type Ok = Value;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? part: &T) -> Result<(), Failure> {
                self.push([$($name,)? ""][0], part.serialize(Writer)?)
            }

            $(fn skip_field(&mut self, $name: &'static str) -> Result<(), Failure> {
                self.push($name, Value::Unreflected)
            })?

            fn end(self) -> Written {
                self.finish()
            }

            $($more)*
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() {}
    SerializeTuple::serialize_element() {}
    SerializeTupleStruct::serialize_field() {}
    SerializeTupleVariant::serialize_field() {}
    SerializeStruct::serialize_field(name) {}
    SerializeStructVariant::serialize_field(name) {}
    SerializeMap::serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Failure> {
            if let Value::Map(entries) = &mut self.1 {
                entries.push((key.serialize(Writer)?, Value::EMPTY));
            }
            Ok(())
        }
    }
}
