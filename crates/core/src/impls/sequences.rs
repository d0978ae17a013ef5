//! Options, pointers, wrappers, lists and arrays.

use super::container::{
    Container, all_unchanged, container_of_one, filled, filled_once, reflect_container, type_of,
    unbox_all, yielding_container,
};
use crate::{
    FieldType, Reflect, TypeInfo,
    info::{
        as_field::{AsField, Own, Yielding},
        decl::make_default,
        place::{Peek, Place},
        shape::{Basics, Sequence, Shape},
    },
};
use std::{
    any::TypeId,
    borrow::Cow,
    cmp::Reverse,
    collections::VecDeque,
    iter::once,
    num::{Saturating, Wrapping},
    sync::Arc,
};

/// `$iter` and `$iter_mut` must skip in constant time. `$collect` takes what `$read` gives.
macro_rules! sequence {
    ($tier:ident [$($generics:tt)*] $ty:ty, $shape:ident, $field_type:expr, $default:expr,
     |$this:ident| $iter:expr, $iter_mut:expr, $read:ident, |$items:ident| $collect:expr) => {
        container_of_one!($tier [] [$($generics)*] $ty);

        impl<T: AsField<M, Tier>, M, Tier, $($generics)*> Container<(M, Tier)> for $ty {
            fn info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let sequence = Sequence {
                        element: T::describe(),
                        count: |any| any.downcast_ref::<Self>().map_or(0, |$this| $iter.len()),
                        peek: |any, index| {
                            let $this = any.downcast_ref::<Self>()?;
                            Peek::of::<T>($iter.nth(index)?)
                        },
                        place: |any, index| {
                            let $this = any.downcast_mut::<Self>()?;
                            Place::of::<T>($iter_mut.nth(index)?)
                        },
                        collect: |items| {
                            let $items = unbox_all::<T>(items)?;
                            Some(Box::<Self>::new($collect))
                        },
                        fill: |any, element, filler| {
                            let $items = $read::<T>(element, filler)?;
                            *any.downcast_mut::<Self>()? = $collect;
                            Some(())
                        },
                    };
                    TypeInfo::new(Basics::of::<Self>(), $field_type, $default, Shape::$shape(sequence))
                })
            }

            #[inline]
            fn are_same(old: &Self, now: &Self) -> bool {
                let [old, now] = [old, now].map(|$this| $iter);
                all_unchanged::<T, M, Tier>(old, now)
            }
        }
    };
}

sequence!(own [] Option<T>, Option, FieldType::Option(type_of::<T, M, Tier>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled_once, |items| items.into_iter().next());
sequence!(own [] Box<T>, Boxed, *type_of::<T, M, Tier>(), None,
    |this| std::iter::once(&**this), std::iter::once(&mut **this), filled_once, |items| Box::new(items.into_iter().next()?));
sequence!(own [] Vec<T>, List, FieldType::List(type_of::<T, M, Tier>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled, |items| items);
sequence!(own [] VecDeque<T>, List, FieldType::List(type_of::<T, M, Tier>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled, |items| items.into());
sequence!(own [] Box<[T]>, List, FieldType::List(type_of::<T, M, Tier>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled, |items| items.into());
sequence!(own [const N: usize] [T; N], List, FieldType::Array(type_of::<T, M, Tier>(), N), None,
    |this| this.iter(), this.iter_mut(), filled, |items| items.try_into().ok()?);

// A write to what is shared or borrowed goes to a copy, so the other holders never see it.
sequence!(yielding [] Arc<T>, Boxed, *type_of::<T, M, Tier>(), None,
    |this| once(&**this), once(Arc::make_mut(this)), filled_once, |items| Arc::new(items.into_iter().next()?));
sequence!(yielding [] Arc<[T]>, List, FieldType::List(type_of::<T, M, Tier>()), Some(make_default::<Self>),
    |this| this.iter(), Arc::make_mut(this).iter_mut(), filled, |items| items.into());
sequence!(yielding [] Cow<'static, T>, Boxed, *type_of::<T, M, Tier>(), None,
    |this| once(&**this), once(this.to_mut()), filled_once, |items| Cow::Owned(items.into_iter().next()?));
sequence!(yielding [] Cow<'static, [T]>, List, FieldType::List(type_of::<T, M, Tier>()), Some(make_default::<Self>),
    |this| this.iter(), this.to_mut().iter_mut(), filled, |items| items.into());

macro_rules! wrappers {
    ($($wrapper:ident),*) => {$(
        sequence!(yielding [] $wrapper<T>, Boxed, *type_of::<T, M, Tier>(), None,
            |this| once(&this.0), once(&mut this.0), filled_once, |items| $wrapper(items.into_iter().next()?));
    )*};
}

wrappers!(Wrapping, Saturating, Reverse);

#[cfg(feature = "smallvec")]
sequence!(yielding [A: smallvec::Array<Item = T> + Send + Sync + 'static] smallvec::SmallVec<A>, List,
    FieldType::List(type_of::<T, M, Tier>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled, |items| items.into());

/// A `Vec` that is a field whatever the tier of its elements, for generic code to convert to.
#[cfg(any(feature = "arrayvec", feature = "indexmap"))]
#[derive(Clone)]
pub(super) struct AnyList<T>(pub Vec<T>);

#[cfg(any(feature = "arrayvec", feature = "indexmap"))]
sequence!(yielding [] AnyList<T>, List, FieldType::List(type_of::<T, M, Tier>()), Some(|| Box::new(AnyList::<T>(Vec::new()))),
    |this| this.0.iter(), this.0.iter_mut(), filled, |items| AnyList(items));
