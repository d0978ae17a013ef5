//! The elements of live lists, options, sets and maps, read in place.

use super::shape::Shape;
use crate::{TypeInfo, ValueRef};

impl TypeInfo {
    /// The type of what an option, list, array or set holds, or of a map's values.
    pub fn element_type(&self) -> Option<&'static TypeInfo> {
        match &self.shape {
            Shape::Boxed(inner) => inner.element.element_type(),
            Shape::Stored(proxy) => proxy.stored.element_type(),
            Shape::Option(sequence) | Shape::List(sequence) => Some(sequence.element),
            Shape::Keyed(keyed) => Some(keyed.value.unwrap_or(keyed.key)),
            Shape::Leaf(_) | Shape::Record(_) | Shape::Enum(_) => None,
        }
    }

    /// The type of a map's keys.
    pub fn key_type(&self) -> Option<&'static TypeInfo> {
        match &self.shape {
            Shape::Boxed(inner) => inner.element.key_type(),
            Shape::Stored(proxy) => proxy.stored.key_type(),
            Shape::Keyed(keyed) => keyed.value.map(|_| keyed.key),
            Shape::Leaf(_)
            | Shape::Record(_)
            | Shape::Enum(_)
            | Shape::Option(_)
            | Shape::List(_) => None,
        }
    }
}

impl<'a> ValueRef<'a> {
    /// What an option, list, array or set holds, in the container's own order. `None` for any
    /// other type, and for one that is only [stored as](TypeInfo::stored_as) such.
    pub fn elements(self) -> Option<Vec<ValueRef<'a>>> {
        let Self { any, info } = self.unboxed();
        match &info.shape {
            Shape::Option(sequence) | Shape::List(sequence) => Some(
                sequence.iter(any).map(|any| ValueRef { any, info: sequence.element }).collect(),
            ),
            Shape::Keyed(set) if set.value.is_none() => {
                let entries = set.entries(any).into_iter();
                Some(entries.map(|(any, _)| ValueRef { any, info: set.key }).collect())
            }
            Shape::Keyed(_)
            | Shape::Stored(_)
            | Shape::Boxed(_)
            | Shape::Leaf(_)
            | Shape::Record(_)
            | Shape::Enum(_) => None,
        }
    }

    /// The keys and values of a map, in the map's own order. `None` for any other type.
    pub fn entries(self) -> Option<Vec<(ValueRef<'a>, ValueRef<'a>)>> {
        let Self { any, info } = self.unboxed();
        let Shape::Keyed(map) = &info.shape else { return None };
        let value_type = map.value?;
        let entry = |(key, value)| {
            (ValueRef { any: key, info: map.key }, ValueRef { any: value, info: value_type })
        };
        Some(map.entries(any).into_iter().map(entry).collect())
    }
}
