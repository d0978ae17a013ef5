//! The types that methods, getters and setters may take and return.

#![allow(missing_docs, reason = "public only for the macros")]

use super::{
    AnyBox, Reflect,
    decl::{Attributes, NotANumber, OnField, unbox},
    shape::TypeFn,
};
use std::{
    any::Any,
    fmt::Display,
    marker::PhantomData,
    path::{Path, PathBuf},
};

pub struct Owned<M>(PhantomData<M>);
pub struct Borrowed<M>(PhantomData<M>);
pub struct Slice<M>(PhantomData<M>);
pub struct Fallible<M>(PhantomData<M>);
pub struct Unsized;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a reflected method or setter",
    note = "a parameter is a reflected type, a `&` to one, a `&[T]`, a `&str` or a `&Path`"
)]
pub trait Param<'a, M>: Sized {
    const TYPE: TypeFn;
    fn pass(slot: &'a mut Option<AnyBox>) -> Option<Self>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned by a reflected method or getter",
    note = "a result is a reflected type, a `&` to one, a `&[T]`, a `&str`, a `&Path`, or a `Result` of these whose error is `Display`"
)]
pub trait Output<M> {
    type Scalar;
    /// The type, and whether it comes in a `Result`.
    const TYPE: (TypeFn, bool);
    fn finish(self) -> Result<AnyBox, String>;
}

impl<T: Reflect<M>, M> Param<'_, Owned<M>> for T {
    const TYPE: TypeFn = T::type_info;
    fn pass(slot: &mut Option<AnyBox>) -> Option<Self> {
        slot.take().and_then(unbox)
    }
}

impl<T: Reflect<M>, M> Output<Owned<M>> for T {
    type Scalar = T::Scalar;
    const TYPE: (TypeFn, bool) = (T::type_info, false);
    fn finish(self) -> Result<AnyBox, String> {
        Ok(Box::new(self))
    }
}

impl<T: Output<M>, E: Display, M> Output<Fallible<M>> for Result<T, E> {
    type Scalar = T::Scalar;
    const TYPE: (TypeFn, bool) = (T::TYPE.0, true);
    fn finish(self) -> Result<AnyBox, String> {
        self.map_err(|reason| reason.to_string())?.finish()
    }
}

macro_rules! borrowed {
    ($([$($generics:tt)*] $marker:ty: $target:ty => $owned:ty, $scalar:ty;)*) => {$(
        impl<'a, $($generics)*> Param<'a, $marker> for &'a $target {
            const TYPE: TypeFn = <$owned>::type_info;
            fn pass(slot: &'a mut Option<AnyBox>) -> Option<Self> {
                let owned: &$owned = slot.as_deref()?.downcast_ref()?;
                Some(owned)
            }
        }

        impl<$($generics)*> Output<$marker> for &$target {
            type Scalar = $scalar;
            const TYPE: (TypeFn, bool) = (<$owned>::type_info, false);
            fn finish(self) -> Result<AnyBox, String> {
                Ok(Box::new(<$target as ToOwned>::to_owned(self)))
            }
        }
    )*};
}

borrowed! {
    [T: Reflect<M>, M] Borrowed<M>: T => T, T::Scalar;
    [T: Reflect<M>, M] Slice<M>: [T] => Vec<T>, T::Scalar;
    [] Unsized: str => String, NotANumber;
    [] Unsized: Path => PathBuf, NotANumber;
}

/// Deduces a property's type from its getter.
pub const fn deduce_property<'a, T: 'a, R: Output<M>, M>(
    _: fn(&'a T) -> R,
) -> (TypeFn, Attributes<OnField<R::Scalar>>) {
    assert!(!R::TYPE.1, "a getter cannot return a `Result`");
    (R::TYPE.0, Attributes::NEW)
}

pub fn call_getter<'a, T: Any, R: Output<M>, M>(
    owner: &'a dyn Any,
    get: fn(&'a T) -> R,
) -> Option<AnyBox> {
    get(owner.downcast_ref()?).finish().ok()
}

pub fn call_setter<'a, T: Any, P: Param<'a, PM>, R: Output<RM>, PM, RM>(
    owner: &'a mut dyn Any,
    value: &'a mut Option<AnyBox>,
    set: fn(&'a mut T, P) -> R,
) -> Option<Result<AnyBox, String>> {
    Some(set(owner.downcast_mut()?, P::pass(value)?).finish())
}
