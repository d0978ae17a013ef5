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
    /// A column, the rows of it to take, and how many of those are taken.
    Column(&'a mut Column, &'a [u32], usize),
}

/// A [`Source`] whose type has been checked, for taking many.
pub struct Supply<'a, T>(Typed<'a, T>);

enum Typed<'a, T> {
    Default,
    Clone(&'a T),
    Spent(&'a mut T),
    Column(&'a mut [Option<T>], &'a [u32], &'a mut usize),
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

    /// Passes over the next component.
    pub(crate) fn skip(&mut self) {
        if let Origin::Column(_, _, taken) = &mut self.0 {
            *taken += 1;
        }
    }

    /// [`take`](Self::take) in two steps, of which only the second need be repeated.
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
            Origin::Column(Column { values, .. }, rows, taken) => {
                let any: &mut dyn Any = &mut **values;
                let Some(values) = any.downcast_mut::<Vec<Option<T>>>() else { misused() };
                Typed::Column(values.as_mut_slice(), rows, taken)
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
            Typed::Column(values, rows, taken) => {
                let Some(value) = values[rows[**taken] as usize].take() else { misused() };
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
    length: u32,
}

trait Values: Any {
    fn push_default(&mut self) -> &mut dyn Any;
    fn discard_last(&mut self);
    fn get_mut(&mut self, row: usize) -> &mut dyn Any;
}

impl<T: Any + Default> Values for Vec<Option<T>> {
    fn push_default(&mut self) -> &mut dyn Any {
        let Some(value) = self.push_mut(Some(T::default())) else { misused() };
        value
    }

    fn discard_last(&mut self) {
        self.pop();
    }

    fn get_mut(&mut self, row: usize) -> &mut dyn Any {
        let Some(value) = &mut self[row] else { misused() };
        value
    }
}

impl Column {
    /// An empty column of `T`.
    pub fn new<T: Any + Default>() -> Self {
        Self { values: Box::new(Vec::<Option<T>>::new()), length: 0 }
    }

    /// Appends a default value of the column's type, `info`, for the caller to fill in.
    #[doc(hidden)]
    #[inline]
    pub fn push(&mut self, info: &'static TypeInfo) -> ValueMut<'_> {
        self.length += 1;
        ValueMut::erased(self.values.push_default(), info)
    }

    #[doc(hidden)]
    pub fn push_annex(&mut self, annex: crate::Annex) {
        self.length += 1;
        let Some(place) = self.values.push_default().downcast_mut() else { misused() };
        *place = annex;
    }

    #[doc(hidden)]
    #[inline]
    pub fn get_mut(&mut self, row: u32, info: &'static TypeInfo) -> ValueMut<'_> {
        ValueMut::erased(self.values.get_mut(row as usize), info)
    }

    /// The row that the next value will have.
    #[doc(hidden)]
    #[inline]
    pub fn next_row(&self) -> u32 {
        self.length
    }

    #[doc(hidden)]
    pub fn discard_last(&mut self) {
        self.length -= 1;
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

    pub fn draining(column: &'a mut Column, rows: &'a [u32]) -> Self {
        Self(Origin::Column(column, rows, 0))
    }
}
