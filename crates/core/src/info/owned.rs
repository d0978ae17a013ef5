//! Values that are owned: whole ([`OwnedValue`]) or in part ([`Partial`]).

use crate::{Reflect, TypeInfo, Value, ValueMut, ValueRef, info::AnyBox};
use std::{any::Any, fmt};

/// An owned value of any reflected type.
pub struct OwnedValue {
    pub(crate) any: AnyBox,
    pub(crate) info: &'static TypeInfo,
}

impl OwnedValue {
    /// Erases a typed value.
    pub fn new<T: Reflect<M>, M>(value: T) -> Self {
        Self { any: Box::new(value), info: T::type_info() }
    }

    /// The description of the value's type.
    #[inline]
    pub fn type_info(&self) -> &'static TypeInfo {
        self.info
    }

    /// The value, for reading.
    #[inline]
    pub fn view(&self) -> ValueRef<'_> {
        ValueRef { any: &*self.any, info: self.info }
    }

    /// The value, for writing.
    #[inline]
    pub fn view_mut(&mut self) -> ValueMut<'_> {
        ValueMut::erased(&mut *self.any, self.info)
    }

    /// The value as its Rust type, or itself back if that is not `T`.
    pub fn downcast<T: Any>(self) -> Result<T, Self> {
        self.any.downcast().map(|value| *value).map_err(|any| Self { any, info: self.info })
    }
}

impl Clone for OwnedValue {
    fn clone(&self) -> Self {
        self.view().to_owned_value()
    }
}

impl PartialEq for OwnedValue {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl fmt::Debug for OwnedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

/// Some of a value's fields, and the type that they stand for. [`ValueRef::diff`] makes one, and
/// [`ValueMut::apply`] checks and writes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Partial {
    info: &'static TypeInfo,
    value: Value,
}

impl Partial {
    /// Says that `value` is a part of a value of type `info`.
    pub fn new(info: &'static TypeInfo, value: Value) -> Self {
        Self { info, value }
    }

    /// The type that this stands for.
    pub fn type_info(&self) -> &'static TypeInfo {
        self.info
    }

    /// The fields that it has.
    pub fn value(&self) -> &Value {
        &self.value
    }
}
