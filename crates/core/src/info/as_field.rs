//! [`AsField`]: the types that a line of a block takes.
//!
//! An engine may have a block of its own for a standard type, such as `Range<f32>`. If Muster's
//! description of that were a `Reflect` impl too, the compiler could not choose between them. So the
//! two are in different *tiers*, and a tier is an integer type. A line passes the literal `0` for it:
//! where only one tier has the type, that is inferred, and otherwise the literal falls back to `i32`.

#![allow(missing_docs, reason = "public only for the macros")]

use super::{Reflect, type_info::TypeInfo, value_ref::ValueRef};
use std::any::Any;

/// The tier of whatever is [`Reflect`].
pub(crate) type Own = i32;
/// The tier of the types that an engine's block takes precedence over, and of containers of those.
pub type Yielding = u8;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be reflected",
    label = "this field needs a type that Muster knows",
    note = "give the type a block: `reflect_type!(TheType, value, …)`, with its fields, or with `serde`, `flags` or `stored_as(…)`",
    note = "or leave the field out, with `skip` on this line; a type of uuid, smallvec, arrayvec, indexmap, hashbrown, smol_str or mint needs Muster's feature of that name"
)]
pub trait AsField<M, Tier>: Any + Clone + Send + Sync {
    type Scalar;

    fn describe() -> &'static TypeInfo;

    /// As [`Reflect::is_unchanged`].
    #[inline]
    fn is_same(old: &Self, now: &Self) -> bool {
        let info = Self::describe();
        ValueRef { any: old, info } == ValueRef { any: now, info }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Reflect<M>, M> AsField<M, Own> for T {
    type Scalar = T::Scalar;

    #[inline]
    fn describe() -> &'static TypeInfo {
        T::type_info()
    }

    #[inline]
    fn is_same(old: &Self, now: &Self) -> bool {
        T::is_unchanged(old, now)
    }
}
