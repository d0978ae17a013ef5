//! [`Proxy`]: a type that is stored as another. Nothing outside the running program sees the difference.

#![allow(missing_docs, reason = "public only for the macros and for Muster's other crates")]

use super::{
    AnyBox,
    as_field::AsField,
    decl::unbox,
    handles::HandleFns,
    place::Peek,
    shape::{Basics, Shape},
    type_info::TypeInfo,
};
use crate::{Error, ErrorKind, OwnedValue, Range};
use std::{any::Any, fmt::Display};

/// Takes the value, and the type that it is stored as.
pub type ToStored = fn(&dyn Any, &'static TypeInfo) -> Result<AnyBox, String>;
pub type FromStored = fn(OwnedValue) -> Result<AnyBox, String>;

pub struct Proxy {
    /// What messages call the real type.
    pub(crate) name: &'static str,
    pub stored: &'static TypeInfo,
    pub(crate) to: ToStored,
    pub(crate) from: FromStored,
    /// The numbers that `from` takes, for the schema.
    pub(crate) range: Option<Range>,
    /// If the real type is a handle to an asset.
    pub(crate) handle: Option<HandleFns>,
}

impl Proxy {
    pub(crate) fn new(stored: &'static TypeInfo, to: ToStored, from: FromStored) -> Self {
        Self { name: "", stored, to, from, range: None, handle: None }
    }

    /// The description of the real type. Its `default` only serves as a value to overwrite.
    pub(crate) fn describe(
        self,
        name: &'static str,
        basics: Basics,
        default: Option<fn() -> AnyBox>,
    ) -> TypeInfo {
        TypeInfo::new(
            basics,
            self.stored.field_type.clone(),
            default,
            Shape::Stored(Self { name, ..self }),
        )
    }

    /// What a value is stored as.
    pub fn to_stored(&self, value: &dyn Any) -> Result<OwnedValue, Error> {
        let refused = |why| {
            Error::new(ErrorKind::Refused, format!("this {} cannot be stored: {why}", self.name))
        };
        Ok(OwnedValue { any: (self.to)(value, self.stored).map_err(refused)?, info: self.stored })
    }

    /// Lends that to `read`. `None` if the conversion fails.
    #[inline(never)]
    pub fn lend<R>(&self, value: &dyn Any, read: impl FnOnce(Peek<'_>) -> Option<R>) -> Option<R> {
        read(Peek::classify(&*self.to_stored(value).ok()?.any)?)
    }

    /// The value that is stored as this.
    pub fn restore(&self, stored: OwnedValue) -> Result<AnyBox, Error> {
        (self.from)(stored).map_err(|why| {
            Error::new(ErrorKind::Refused, format!("this is not a valid {}: {why}", self.name))
        })
    }

    /// Lends the stored form of a value of type `info` to `change`. If that leaves it as it is, so is the
    /// value, with whatever it has that is not stored.
    pub(crate) fn change(
        &self,
        value: &mut dyn Any,
        info: &TypeInfo,
        change: impl FnOnce(&mut dyn Any) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = self.to_stored(value)?;
        let mut after = before.clone();
        change(&mut *after.any)?;
        if after != before {
            (info.basics.assign)(value, &*self.restore(after)?);
        }
        Ok(())
    }
}

impl TypeInfo {
    /// The type that this one is converted to for files, paths and editors; `None` for a type that is
    /// reached in place.
    pub fn stored_as(&self) -> Option<&'static TypeInfo> {
        if let Shape::Stored(proxy) = &self.shape { Some(proxy.stored) } else { None }
    }
}

pub fn stored_as<Stored: AsField<M, Tier>, M, Tier>(
    _: Tier,
    to: ToStored,
    from: FromStored,
) -> Proxy {
    Proxy::new(Stored::describe(), to, from)
}

/// What a description and its own type rule out.
const MISMATCH: &str = "it is of another type";

/// A value as its own type, for a [`ToStored`].
pub(crate) fn typed<T: Any>(value: &dyn Any) -> Result<&T, String> {
    value.downcast_ref().ok_or_else(|| MISMATCH.into())
}

pub fn convert_to<T: Any, Stored: Any + Send + Sync>(
    value: &dyn Any,
    to: fn(&T) -> Stored,
) -> Result<AnyBox, String> {
    Ok(Box::new(to(typed(value)?)))
}

pub fn convert_from<T: Any + Send + Sync, Stored: Any, E: Display>(
    stored: OwnedValue,
    from: fn(Stored) -> Result<T, E>,
) -> Result<AnyBox, String> {
    match from(unbox(stored.any).ok_or(MISMATCH)?) {
        Ok(value) => Ok(Box::new(value)),
        Err(why) => Err(why.to_string()),
    }
}
