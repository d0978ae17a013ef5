//! How typed components reach an adapter without a box each.

use crate::{TypeInfo, ValueMut, info::AnyBox};
use std::any::Any;

const MISUSED: &str = "an adapter takes each component once, as its own type";

/// Where an adapter gets the components that it inserts.
pub struct Source<'a>(pub(crate) Origin<'a>);

pub(crate) enum Origin<'a> {
    Default,
    Clone(&'a dyn Any),
    Once(Option<AnyBox>),
    Column(&'a mut Column),
}

impl Source<'_> {
    /// The next component.
    ///
    /// # Panics
    /// If `T` is not the type of the storage that came with this source, or if the adapter takes
    /// more than it was asked to.
    #[inline]
    pub fn take<T: Any + Default + Clone>(&mut self) -> T {
        let next = match &mut self.0 {
            Origin::Default => return T::default(),
            Origin::Clone(original) => original.downcast_ref().cloned(),
            Origin::Once(value) => value.take().and_then(crate::info::decl::unbox),
            Origin::Column(column) => column.drain().downcast_mut::<Vec<T>>().and_then(Vec::pop),
        };
        next.expect(MISUSED)
    }

    /// The next `count` components, which is quicker than one at a time. It panics as `take` does.
    #[inline]
    pub fn take_many<T: Any + Default + Clone>(&mut self, count: usize, mut each: impl FnMut(T)) {
        match &mut self.0 {
            Origin::Clone(original) => {
                let original: &T = original.downcast_ref().expect(MISUSED);
                for _ in 0..count {
                    each(original.clone());
                }
            }
            Origin::Column(column) => {
                let values: &mut Vec<T> = column.drain().downcast_mut().expect(MISUSED);
                for _ in 0..count {
                    each(values.pop().expect(MISUSED));
                }
            }
            _ => {
                for _ in 0..count {
                    each(self.take());
                }
            }
        }
    }
}

/// Components of one type, waiting to be spawned. A load fills columns first, so that a bad file
/// never touches the world.
pub struct Column {
    values: Box<dyn Values>,
    draining: bool,
}

trait Values: Any {
    fn push_default(&mut self) -> &mut dyn Any;
    fn discard_last(&mut self);
    fn reverse(&mut self);
}

impl<T: Any + Default> Values for Vec<T> {
    fn push_default(&mut self) -> &mut dyn Any {
        self.push_mut(T::default())
    }

    fn discard_last(&mut self) {
        self.pop();
    }

    fn reverse(&mut self) {
        self.as_mut_slice().reverse();
    }
}

impl Column {
    /// An empty column of `T`.
    pub fn new<T: Any + Default>() -> Self {
        Self { values: Box::new(Vec::<T>::new()), draining: false }
    }

    /// Appends a default value of the column's type, `info`, for the caller to fill in.
    #[doc(hidden)]
    #[inline]
    pub fn push(&mut self, info: &'static TypeInfo) -> ValueMut<'_> {
        ValueMut::erased(self.values.push_default(), info)
    }

    #[doc(hidden)]
    pub fn discard_last(&mut self) {
        self.values.discard_last();
    }

    /// The values as a `Vec` whose last is the next to go.
    #[inline]
    fn drain(&mut self) -> &mut dyn Any {
        if !std::mem::replace(&mut self.draining, true) {
            self.values.reverse();
        }
        &mut *self.values
    }
}

/// A component type's storage and where its values come from, for `Adapter::spawn`.
pub type Part<'a, A> = (<A as crate::Adapter>::Storage, Source<'a>);

#[doc(hidden)]
impl<'a> Source<'a> {
    pub fn cloning(value: crate::ValueRef<'a>) -> Self {
        Self(Origin::Clone(value.any))
    }

    pub fn cloning_annex(annex: &'a crate::Annex) -> Self {
        Self(Origin::Clone(annex))
    }

    pub fn draining(column: &'a mut Column) -> Self {
        Self(Origin::Column(column))
    }
}
