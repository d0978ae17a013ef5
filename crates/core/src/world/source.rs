//! How typed components reach an adapter without a box each.

use crate::{OwnedValue, TypeInfo, ValueMut};
use std::any::Any;

/// Where an adapter gets the components that it inserts.
pub struct Source<'a>(pub(crate) Origin<'a>);

pub(crate) enum Origin<'a> {
    Default,
    Clone(&'a dyn Any),
    /// A value that is dropped afterwards, so it may be left at its default.
    Spent(&'a mut dyn Any),
    Column(&'a mut Column),
}

/// A [`Source`] whose type has been checked, for taking many.
pub struct Supply<'a, T>(Typed<'a, T>);

enum Typed<'a, T> {
    Default,
    Clone(&'a T),
    Spent(&'a mut T),
    Column(&'a mut [Option<T>], &'a mut usize),
}

#[cold]
fn misused() -> ! {
    panic!("an adapter takes each component once, as its own type")
}

impl Source<'_> {
    /// The next component.
    ///
    /// # Panics
    /// If `T` is not the type of the storage that came with this source, or if the adapter takes
    /// more than it was asked to.
    #[inline]
    pub fn take<T: Any + Default + Clone>(&mut self) -> T {
        self.supply().take()
    }

    /// The same in two steps, of which only the second need be repeated.
    #[inline]
    pub fn supply<T: Any + Default + Clone>(&mut self) -> Supply<'_, T> {
        Supply(match &mut self.0 {
            Origin::Default => Typed::Default,
            Origin::Clone(any) => {
                let Some(original) = any.downcast_ref() else { misused() };
                Typed::Clone(original)
            }
            Origin::Spent(any) => {
                let Some(value) = any.downcast_mut() else { misused() };
                Typed::Spent(value)
            }
            Origin::Column(Column { values, taken }) => {
                let any: &mut dyn Any = &mut **values;
                let Some(values) = any.downcast_mut::<Vec<Option<T>>>() else { misused() };
                Typed::Column(values.as_mut_slice(), taken)
            }
        })
    }
}

impl<T: Default + Clone> Supply<'_, T> {
    /// The next component. It panics as [`Source::take`] does.
    #[inline]
    pub fn take(&mut self) -> T {
        match &mut self.0 {
            Typed::Default => T::default(),
            Typed::Clone(original) => T::clone(original),
            Typed::Spent(value) => std::mem::take(value),
            Typed::Column(values, taken) => {
                let Some(value) = values[**taken].take() else { misused() };
                **taken += 1;
                value
            }
        }
    }
}

/// Components of one type, waiting to be spawned. A load fills columns first, so that a bad file
/// never touches the world.
pub struct Column {
    values: Box<dyn Values>,
    taken: usize,
}

trait Values: Any {
    fn push_default(&mut self) -> &mut dyn Any;
    fn discard_last(&mut self);
}

impl<T: Any + Default> Values for Vec<Option<T>> {
    fn push_default(&mut self) -> &mut dyn Any {
        let Some(value) = self.push_mut(Some(T::default())) else { misused() };
        value
    }

    fn discard_last(&mut self) {
        self.pop();
    }
}

impl Column {
    /// An empty column of `T`.
    pub fn new<T: Any + Default>() -> Self {
        Self { values: Box::new(Vec::<Option<T>>::new()), taken: 0 }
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
}

/// A component type's storage and where its values come from, for `Adapter::spawn`.
pub type Part<'a, A> = (<A as crate::Adapter>::Storage, Source<'a>);

#[doc(hidden)]
impl<'a> Source<'a> {
    pub fn cloning(value: crate::ValueRef<'a>) -> Self {
        Self(Origin::Clone(value.any))
    }

    pub fn spending(value: &'a mut OwnedValue) -> Self {
        Self(Origin::Spent(&mut *value.any))
    }

    pub fn cloning_annex(annex: &'a crate::Annex) -> Self {
        Self(Origin::Clone(annex))
    }

    pub fn draining(column: &'a mut Column) -> Self {
        Self(Origin::Column(column))
    }
}
