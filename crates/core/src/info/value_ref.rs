//! [`ValueRef`]: reading a value by name.

use super::{apply::unsuited, direct::Direct, path::FieldKey, walk};
use crate::{
    Error, ErrorKind, FieldInfo, OwnedValue, Partial, Reflect, TypeInfo, Value, VariantInfo,
    info::{
        place::Peek,
        shape::{Record, Shape},
    },
};
use std::{any::Any, fmt};

/// A borrowed value of any reflected type. Two are equal if their types and all their reflected
/// fields are, floats by their bits.
#[derive(Clone, Copy)]
pub struct ValueRef<'a> {
    pub(crate) any: &'a dyn Any,
    pub(crate) info: &'static TypeInfo,
}

impl<'a> ValueRef<'a> {
    /// Views a typed value.
    #[inline]
    pub fn new<T: Reflect<M>, M>(value: &'a T) -> Self {
        Self { any: value, info: T::type_info() }
    }

    /// The description of the value's type.
    #[inline]
    pub fn type_info(self) -> &'static TypeInfo {
        self.info
    }

    /// The value as its Rust type.
    #[inline]
    pub fn downcast<T: Any>(self) -> Option<&'a T> {
        self.any.downcast_ref()
    }

    /// The current variant of an enum.
    #[inline]
    pub fn variant(self) -> Option<&'static VariantInfo> {
        if let Shape::Enum(shape) = &self.info.shape { shape.current(self.any) } else { None }
    }

    /// A field in place. `None` for a property, and for a field of another type or variant.
    #[inline]
    pub fn field(self, field: &FieldInfo) -> Option<ValueRef<'a>> {
        Some(ValueRef { any: field.borrow(self.any)?, info: field.type_info() })
    }

    /// The value, for its plan.
    #[doc(hidden)]
    #[inline]
    pub fn any(self) -> &'a dyn Any {
        self.any
    }

    /// A copy of what is at `path`, as its Rust type.
    #[inline]
    pub fn get<'p, T: Any + Clone>(self, path: impl Into<FieldKey<'p>>) -> Result<T, Error> {
        let path = path.into();
        if let Some(value) = Direct::find(self.info, path)
            .and_then(|way| way.peek(self.any)?.any().downcast_ref::<T>())
        {
            return Ok(value.clone());
        }
        self.read(path, |found| {
            match found.downcast::<T>().or_else(|| found.unboxed().downcast()) {
                Some(value) => Ok(value.clone()),
                None if let Shape::Stored(proxy) = &found.info.shape => {
                    proxy.to_stored(found.any)?.view().get("")
                }
                None => {
                    let message =
                        format!("this is {}, not {}", found.info.name, std::any::type_name::<T>());
                    Err(Error::new(ErrorKind::WrongType, message))
                }
            }
        })
    }

    /// What is at `path`, as plain data. It prints as RON that reads back exactly.
    pub fn get_value<'p>(self, path: impl Into<FieldKey<'p>>) -> Result<Value, Error> {
        self.read(path.into(), |found| Ok(found.to_value()))
    }

    /// The type of what is at `path` now.
    pub fn type_at<'p>(self, path: impl Into<FieldKey<'p>>) -> Result<&'static TypeInfo, Error> {
        self.read(path.into(), |found| Ok(found.info))
    }

    fn read<R>(
        self,
        path: FieldKey<'_>,
        read: impl Fn(ValueRef<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut result = None;
        let segments = path.segments(self.info).map_err(|error| error.inside(self.info.name))?;
        walk::visit(self, &segments, &mut |found| read(found).map(|value| result = Some(value)))
            .map_err(|error| error.inside(path.text()).inside(self.info.name))?;
        result.ok_or_else(|| unsuited(self.info))
    }

    pub(super) fn unboxed(self) -> Self {
        match &self.info.shape {
            Shape::Boxed(inner) if let Some(any) = inner.get(self.any, 0) => {
                Self { any, info: inner.element }.unboxed()
            }
            _ => self,
        }
    }

    /// The whole value as plain data.
    pub fn to_value(self) -> Value {
        self.convert(|_| true).unwrap_or(Value::Unreflected)
    }

    /// The value as a scene stores it: without the fields that are `serialized = false`.
    pub fn to_saved_value(self) -> Value {
        self.convert(|field| field.flags.serialized).unwrap_or(Value::Unreflected)
    }

    /// The value without its computed properties, which nothing can be made from.
    #[doc(hidden)]
    pub fn to_settable_value(self) -> Value {
        self.convert(|field| !field.is_computed()).unwrap_or(Value::Unreflected)
    }

    fn convert(self, wanted: fn(&FieldInfo) -> bool) -> Option<Value> {
        let part = |any, info| ValueRef { any, info }.convert(wanted).unwrap_or(Value::Unreflected);
        Some(match &self.info.shape {
            Shape::Leaf(leaf) => (leaf.read)(self.any)?,
            Shape::Record(record) => self.convert_fields(record, wanted),
            Shape::Enum(shape) => {
                let variant = shape.current(self.any)?;
                Value::Variant(
                    variant.name.into(),
                    Box::new(self.convert_fields(&variant.record, wanted)),
                )
            }
            Shape::Option(inner) => {
                Value::Option(inner.get(self.any, 0).map(|any| Box::new(part(any, inner.element))))
            }
            Shape::Boxed(inner) => part(inner.get(self.any, 0)?, inner.element),
            Shape::Stored(proxy) => proxy.to_stored(self.any).ok()?.view().convert(wanted)?,
            Shape::List(list) => {
                Value::List(list.iter(self.any).map(|any| part(any, list.element)).collect())
            }
            Shape::Keyed(keyed) => {
                let entries = keyed.entries(self.any).into_iter();
                let entry = |(key, value)| {
                    (
                        part(key, keyed.key),
                        keyed.value.map_or(Value::EMPTY, |info| part(value, info)),
                    )
                };
                let mut entries: Vec<_> = entries.map(entry).collect();
                entries.sort_unstable();
                match keyed.value {
                    Some(_) => Value::Map(entries),
                    None => Value::List(entries.into_iter().map(|entry| entry.0).collect()),
                }
            }
        })
    }

    fn convert_fields(self, record: &Record, wanted: fn(&FieldInfo) -> bool) -> Value {
        let value = |field: &FieldInfo| {
            field
                .with(self.any, |value| value.convert(wanted))
                .flatten()
                .unwrap_or(Value::Unreflected)
        };
        if record.positional && record.fields.iter().all(wanted) {
            Value::Tuple(record.fields.iter().map(value).collect())
        } else {
            Value::fields(
                record
                    .fields
                    .iter()
                    .filter(|field| wanted(field))
                    .map(|field| (field.name, value(field))),
            )
        }
    }

    /// A clone of the value, skipped fields included.
    pub fn to_owned_value(self) -> OwnedValue {
        let any =
            (self.info.basics.clone)(self.any).expect("a ValueRef pairs a value with its own type");
        OwnedValue { any, info: self.info }
    }

    /// The partial value that turns `self` into `new`; `None` if they are equal.
    pub fn diff(self, new: ValueRef<'_>) -> Result<Option<Partial>, Error> {
        self.info.expect(new.info)?;
        Ok(self.to_value().diff(&new.to_value()).map(|value| Partial::new(self.info, value)))
    }

    /// The value as one of its base types, or as its own type.
    pub fn as_base(self, base: &TypeInfo) -> Option<ValueRef<'a>> {
        if self.info == base {
            return Some(self);
        }
        self.field(self.info.base_fields().iter().find(|field| field.type_info().is_a(base))?)?
            .as_base(base)
    }
}

impl TypeInfo {
    pub(crate) fn expect(&self, found: &TypeInfo) -> Result<(), Error> {
        let wrong = || {
            Error::new(
                ErrorKind::WrongType,
                format!("expected {}, found {}", self.name, found.name),
            )
        };
        if self == found { Ok(()) } else { Err(wrong()) }
    }
}

impl PartialEq for ValueRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        let part = |(a, b), info| ValueRef { any: a, info } == ValueRef { any: b, info };
        let fields = |record: &Record| {
            record.fields.iter().all(|field| {
                field.with(self.any, |a| field.with(other.any, |b| a == b)).flatten() == Some(true)
            })
        };
        match &self.info.shape {
            _ if self.info != other.info => false,
            Shape::Record(record) => fields(record),
            Shape::Enum(shape) => {
                (shape.index_of)(self.any) == (shape.index_of)(other.any)
                    && shape.current(self.any).is_none_or(|variant| fields(&variant.record))
            }
            Shape::Option(list) | Shape::Boxed(list) | Shape::List(list) => {
                let mut others = list.iter(other.any);
                list.iter(self.any)
                    .all(|a| others.next().is_some_and(|b| part((a, b), list.element)))
                    && others.next().is_none()
            }
            Shape::Stored(proxy) => proxy.to_stored(self.any) == proxy.to_stored(other.any),
            Shape::Leaf(_) | Shape::Keyed(_) => {
                let common = Peek::classify(self.any).zip(Peek::classify(other.any));
                common
                    .and_then(|(a, b)| a.same(b))
                    .unwrap_or_else(|| self.to_value() == other.to_value())
            }
        }
    }
}

impl fmt::Debug for ValueRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.info.name, self.to_value())
    }
}

impl Value {
    /// Any reflected value as plain data: `Value::of(&Vec3::ONE)`.
    pub fn of<T: Reflect<M>, M>(value: &T) -> Self {
        ValueRef::new(value).to_value()
    }
}
