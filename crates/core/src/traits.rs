//! What `reflect_trait!` builds on.

#![allow(missing_docs, reason = "public only for the macros")]

use crate::{TypeInfo, ValueMut, ValueRef};
use std::any::Any;

/// Turns an erased value of one type into a trait object `T`.
pub struct TraitCast<T: ?Sized + 'static> {
    pub shared: fn(&dyn Any) -> Option<&T>,
    pub exclusive: fn(&mut dyn Any) -> Option<&mut T>,
}

/// The type, or the first base of it, that has the type data `D`.
fn provider<D: Any>(info: &'static TypeInfo) -> Option<(&'static TypeInfo, &'static D)> {
    info.data::<D>().map(|data| (info, data)).or_else(|| info.bases().find_map(provider))
}

pub fn cast_ref<'a, D: Any + AsRef<TraitCast<T>>, T: ?Sized + 'static>(
    value: ValueRef<'a>,
) -> Option<&'a T> {
    let (info, data) = provider::<D>(value.info)?;
    (data.as_ref().shared)(value.as_base(info)?.any)
}

pub fn cast_mut<'a, D: Any + AsRef<TraitCast<T>>, T: ?Sized + 'static>(
    value: ValueMut<'a>,
) -> Option<&'a mut T> {
    let (info, data) = provider::<D>(value.info)?;
    (data.as_ref().exclusive)(value.into_base(info)?.any)
}
