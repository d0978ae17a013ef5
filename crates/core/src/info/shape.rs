//! The type-erased operations behind a [`TypeInfo`].

#![allow(missing_docs, reason = "public only for the macros")]

use super::{
    AnyBox,
    decl::Parts,
    field::FieldInfo,
    field::VariantInfo,
    place::{Peek, Place},
    type_info::TypeInfo,
};
use crate::{Error, Value};
use std::any::{Any, TypeId};

pub type GetAt = fn(&dyn Any, usize) -> Option<&dyn Any>;
pub type GetAtMut = fn(&mut dyn Any, usize) -> Option<&mut dyn Any>;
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
}

impl Record {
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

pub(crate) struct Sequence {
    pub element: &'static TypeInfo,
    pub get: GetAt,
    pub get_mut: GetAtMut,
    /// `None` if the number of elements does not suit the type.
    pub collect: fn(Vec<AnyBox>) -> Option<AnyBox>,
}

impl Sequence {
    pub fn iter<'a>(&self, value: &'a dyn Any) -> impl Iterator<Item = &'a dyn Any> + use<'a> {
        let get = self.get;
        (0..).map_while(move |index| get(value, index))
    }
}

pub(crate) type Entries<'a> = Vec<(&'a dyn Any, &'a dyn Any)>;

pub(crate) struct Keyed {
    pub key: &'static TypeInfo,
    pub value: Option<&'static TypeInfo>,
    pub entries: fn(&dyn Any) -> Entries<'_>,
    pub get: for<'a> fn(&'a dyn Any, &dyn Any) -> Option<&'a dyn Any>,
    pub get_mut: for<'a> fn(&'a mut dyn Any, &dyn Any) -> Option<&'a mut dyn Any>,
    /// Whether the key is new. A set ignores the value.
    pub insert: fn(&mut dyn Any, AnyBox, AnyBox) -> Option<bool>,
}
