//! What all containers have in common. Each is described once, as a [`Container`] of any fields, and is
//! then a field itself in whichever tier its contents are.

use crate::{
    FieldType, TypeInfo,
    info::{AnyBox, as_field::AsField, decl::unbox, place::Place, plan::Plan, shape::Filler},
};
use std::any::Any;

/// `Contents` is the marker and the tier of each type that it holds.
pub(super) trait Container<Contents> {
    fn info() -> &'static TypeInfo;
    fn are_same(old: &Self, now: &Self) -> bool;
}

/// `Reflect` for a container, with these generics and markers.
macro_rules! reflect_container {
    ([$($generics:tt)*] $ty:ty: $marker:ty, $contents:ty, $scalar:ty) => {
        impl<$($generics)*> Reflect<$marker> for $ty {
            type Scalar = $scalar;

            fn type_info() -> &'static TypeInfo {
                <Self as Container<$contents>>::info()
            }

            #[inline]
            fn is_unchanged(old: &Self, now: &Self) -> bool {
                <Self as Container<$contents>>::are_same(old, now)
            }
        }
    };
}

/// The same in the tier that yields to an engine's own block.
macro_rules! yielding_container {
    ([$($generics:tt)*] $ty:ty: $marker:ty, $contents:ty, $scalar:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> AsField<$marker, Yielding> for $ty {
            type Scalar = $scalar;

            fn describe() -> &'static TypeInfo {
                <Self as Container<$contents>>::info()
            }

            #[inline]
            fn is_same(old: &Self, now: &Self) -> bool {
                <Self as Container<$contents>>::are_same(old, now)
            }
        }
    };
}

/// The impls for a container of one type `T`, which has these further bounds. An `own` container is
/// `Reflect` if `T` is; a `yielding` one never is.
macro_rules! container_of_one {
    (own [$($bounds:tt)*] [$($generics:tt)*] $ty:ty) => {
        reflect_container!([T: Reflect<M> $($bounds)*, M, $($generics)*] $ty: M, (M, Own), <T as Reflect<M>>::Scalar);
        yielding_container!([T: AsField<M, Yielding> $($bounds)*, M, $($generics)*] $ty: M, (M, Yielding), T::Scalar);
    };
    (yielding [$($bounds:tt)*] [$($generics:tt)*] $ty:ty) => {
        yielding_container!([T: AsField<M, Tier> $($bounds)*, M, Tier, $($generics)*] $ty: (M, Tier), (M, Tier), T::Scalar);
    };
}

pub(super) use {container_of_one, reflect_container, yielding_container};

pub(super) fn type_of<T: AsField<M, Tier>, M, Tier>() -> Box<FieldType> {
    Box::new(T::describe().field_type().clone())
}

pub(super) fn unbox_all<T: Any>(items: Vec<AnyBox>) -> Option<Vec<T>> {
    items.into_iter().map(unbox).collect()
}

/// The elements that `filler` has, each read where it will stay.
pub(super) fn filled<T: Any + Clone>(element: &Plan, filler: &mut dyn Filler) -> Option<Vec<T>> {
    let (make, mut items) = (element.maker::<T>(), Vec::with_capacity(filler.expected()));
    while filler.more()? {
        filler.element(Place::of(items.push_mut(make()?))?)?;
    }
    Some(items)
}

/// The same for a container of at most one.
pub(super) fn filled_once<T: Any + Clone>(
    element: &Plan,
    filler: &mut dyn Filler,
) -> Option<Option<T>> {
    if !filler.more()? {
        return Some(None);
    }
    let mut item = element.maker::<T>()()?;
    filler.element(Place::of(&mut item)?).map(|()| Some(item))
}

#[inline]
pub(super) fn all_unchanged<'a, T: AsField<M, Tier>, M, Tier>(
    old: impl ExactSizeIterator<Item = &'a T>,
    now: impl ExactSizeIterator<Item = &'a T>,
) -> bool {
    old.len() == now.len() && old.zip(now).all(|(old, now)| T::is_same(old, now))
}
