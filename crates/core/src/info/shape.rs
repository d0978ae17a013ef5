//! The type-erased operations behind a [`TypeInfo`].

#![allow(missing_docs, reason = "public only for the macros")]

use super::plan::Plan;
use super::{
    AnyBox,
    decl::Parts,
    field::FieldInfo,
    field::VariantInfo,
    place::{Peek, Place},
    proxy::Proxy,
    type_info::TypeInfo,
};
use crate::{Error, Value};
use std::any::{Any, TypeId};

pub type PeekAt = fn(&dyn Any, usize) -> Option<Peek<'_>>;
pub type PlaceAt = fn(&mut dyn Any, usize) -> Option<Place<'_>>;
pub type Construct = fn(&mut Parts) -> Option<AnyBox>;
pub type TypeFn = fn() -> &'static TypeInfo;

/// What every reflected type can do.
#[derive(Clone, Copy)]
pub struct Basics {
    pub(crate) id: TypeId,
    pub(crate) size: usize,
    pub(crate) alignment: usize,
    pub(crate) clone: fn(&dyn Any) -> Option<AnyBox>,
    pub(crate) assign: fn(&mut dyn Any, &dyn Any),
    #[cfg(feature = "remote")]
    pub(crate) rust_name: fn() -> &'static str,
}

impl Basics {
    pub const fn of<T: Any + Clone + Send + Sync>() -> Self {
        fn clone<T: Any + Clone + Send + Sync>(value: &dyn Any) -> Option<AnyBox> {
            // Not `?`, which a debug build would compile anew for each type.
            if let Some(value) = value.downcast_ref::<T>() {
                Some(Box::new(value.clone()))
            } else {
                None
            }
        }
        fn assign<T: Any + Clone>(target: &mut dyn Any, source: &dyn Any) {
            if let (Some(target), Some(source)) =
                (target.downcast_mut::<T>(), source.downcast_ref())
            {
                target.clone_from(source);
            }
        }
        Self {
            id: TypeId::of::<T>(),
            size: size_of::<T>(),
            alignment: align_of::<T>(),
            clone: clone::<T>,
            assign: assign::<T>,
            #[cfg(feature = "remote")]
            rust_name: std::any::type_name::<T>,
        }
    }
}

pub(crate) enum Shape {
    Leaf(LeafOps),
    Record(Record),
    Enum(Enum),
    /// An `Option`: a sequence of at most one.
    Option(Sequence),
    /// A `Box`: a sequence of exactly one, which paths and values look through.
    Boxed(Sequence),
    /// A list or an array.
    List(Sequence),
    /// A map, or a set (which has no `value`).
    Keyed(Keyed),
    /// A type that is converted to another.
    Stored(Proxy),
}

pub(crate) struct LeafOps {
    pub read: fn(&dyn Any) -> Option<Value>,
    /// Takes a value that `FieldType::coerce` has passed.
    pub write: fn(&mut dyn Any, Value) -> Option<()>,
}

/// The fields of a struct, tuple, glam type or variant.
#[derive(Default)]
pub(crate) struct Record {
    /// Inherited fields stand where their base is declared.
    pub fields: Vec<FieldInfo>,
    /// The fields that embed a base.
    pub bases: Vec<FieldInfo>,
    /// Whether values spell the fields by position.
    pub positional: bool,
    pub construct: Option<Construct>,
    /// Whether the Rust type may have more fields than these.
    pub hides_state: bool,
    /// A variant's place in its enum, for a constructor that serves many.
    pub ordinal: usize,
}

impl Record {
    /// A new value from its stored fields, in declared order.
    pub fn make(&self, parts: Vec<AnyBox>) -> Option<AnyBox> {
        self.construct?(&mut Parts::new(parts, self.ordinal))
    }

    #[inline]
    pub fn field(&self, name: &str) -> Option<&FieldInfo> {
        let fields = &self.fields;
        fields
            .iter()
            .find(|field| field.name == name)
            .or_else(|| fields.iter().find(|field| field.aliases().contains(&name)))
    }

    #[cold]
    pub fn no_field(&self, name: &str) -> Error {
        Error::unknown("field", name, self.fields.iter().map(FieldInfo::name))
    }
}

pub(crate) struct Enum {
    pub variants: Vec<VariantInfo>,
    pub index_of: fn(&dyn Any) -> Option<usize>,
}

impl Enum {
    pub fn current(&self, value: &dyn Any) -> Option<&VariantInfo> {
        self.variants.get((self.index_of)(value)?)
    }
}

/// What a container is filled from. Each method is `None` if the source gives up.
pub trait Filler {
    /// How many elements to make room for.
    fn expected(&self) -> usize;
    /// Whether another element follows.
    fn more(&mut self) -> Option<bool>;
    /// Reads the element, or the key, into a new value.
    fn element(&mut self, place: Place<'_>) -> Option<()>;
    /// Reads the value that goes with the key.
    fn value(&mut self, place: Place<'_>) -> Option<()>;
}

pub struct Sequence {
    pub(crate) element: &'static TypeInfo,
    pub(crate) count: fn(&dyn Any) -> usize,
    pub(crate) peek: PeekAt,
    pub(crate) place: PlaceAt,
    /// `None` if the number of elements does not suit the type.
    pub(crate) collect: fn(Vec<AnyBox>) -> Option<AnyBox>,
    pub(crate) fill: fn(&mut dyn Any, &Plan, &mut dyn Filler) -> Option<()>,
}

impl Sequence {
    pub(crate) fn get<'a>(&self, value: &'a dyn Any, index: usize) -> Option<&'a dyn Any> {
        (self.peek)(value, index).map(Peek::any)
    }

    pub(crate) fn get_mut<'a>(
        &self,
        value: &'a mut dyn Any,
        index: usize,
    ) -> Option<&'a mut dyn Any> {
        (self.place)(value, index).map(Place::any)
    }

    pub(crate) fn iter<'a>(
        &self,
        value: &'a dyn Any,
    ) -> impl Iterator<Item = &'a dyn Any> + use<'a> {
        let peek = self.peek;
        (0..).map_while(move |index| peek(value, index).map(Peek::any))
    }
}

type EachEntry = for<'a> fn(&'a dyn Any, &mut dyn FnMut(Peek<'a>, Peek<'a>)) -> Option<()>;

pub struct Keyed {
    pub(crate) key: &'static TypeInfo,
    pub(crate) value: Option<&'static TypeInfo>,
    pub(crate) each: EachEntry,
    pub(crate) get: for<'a> fn(&'a dyn Any, &dyn Any) -> Option<&'a dyn Any>,
    pub(crate) get_mut: for<'a> fn(&'a mut dyn Any, &dyn Any) -> Option<&'a mut dyn Any>,
    /// Whether the key is new. A set ignores the value.
    pub(crate) insert: fn(&mut dyn Any, AnyBox, AnyBox) -> Option<bool>,
    pub(crate) fill: fn(&mut dyn Any, &Self, &mut dyn Filler) -> Option<()>,
}

impl Keyed {
    pub(crate) fn entries<'a>(&self, value: &'a dyn Any) -> Vec<(&'a dyn Any, &'a dyn Any)> {
        let mut entries = Vec::new();
        (self.each)(value, &mut |key, value| entries.push((key.any(), value.any())));
        entries
    }
}
