//! Reading a world in bulk: [`Table`], and the [`Rows`] of one component in it.

use crate::info::scanner::Suspects;
use crate::{
    Adapter, TypeInfo, ValueRef,
    info::scanner::{Scan, Scanner, Typed},
};
use std::{
    any::{Any, TypeId},
    ops::Deref,
};

/// Entities that all have the same components.
#[non_exhaustive]
pub struct Table<A: Adapter> {
    /// What the adapter knows the table by, for as long as the world lives. Keys are small numbers.
    pub key: usize,
    /// The entities, in the order of the rows.
    pub entities: Vec<A::Entity>,
    /// Their components, as [`Adapter::component_types`] reports them.
    pub types: Vec<TypeId>,
    /// Whether none of them has a parent, has children or is disabled.
    pub plain: bool,
}

impl<A: Adapter> Table<A> {
    /// A table with these fields.
    pub fn new(key: usize, entities: Vec<A::Entity>, types: Vec<TypeId>, plain: bool) -> Self {
        Self { key, entities, types, plain }
    }
}

/// One component of every entity of a [`Table`].
pub struct Rows<'w> {
    rows: Box<dyn Erased + 'w>,
    written: Option<Written<'w>>,
}

type Written<'w> = Box<dyn Fn(u64, &mut Vec<u32>) + 'w>;

trait Erased {
    fn get(&self, row: usize) -> &dyn Any;
    fn scan(
        &self,
        scanner: &mut dyn Any,
        suspects: Suspects<'_>,
        changed: &mut Vec<u32>,
    ) -> Option<()>;
}

/// Without the feature there are no scanners, and no code for them.
fn scan<T: Any>(
    scanner: &mut dyn Any,
    rows: Typed<'_, T>,
    suspects: Suspects<'_>,
    changed: &mut Vec<u32>,
) -> Option<()> {
    if cfg!(feature = "net") {
        scanner.downcast_mut::<Scan<T>>().map(|scan| scan(rows, suspects, changed))
    } else {
        None
    }
}

struct Slice<S>(S);

impl<T: Any, S: Deref<Target = [T]>> Erased for Slice<S> {
    fn get(&self, row: usize) -> &dyn Any {
        &self.0[row]
    }

    fn scan(
        &self,
        scanner: &mut dyn Any,
        suspects: Suspects<'_>,
        changed: &mut Vec<u32>,
    ) -> Option<()> {
        scan(scanner, Typed::Slice(&self.0), suspects, changed)
    }
}

impl<T: Any> Erased for Vec<&T> {
    fn get(&self, row: usize) -> &dyn Any {
        self[row]
    }

    fn scan(
        &self,
        scanner: &mut dyn Any,
        suspects: Suspects<'_>,
        changed: &mut Vec<u32>,
    ) -> Option<()> {
        scan(scanner, Typed::Each(self), suspects, changed)
    }
}

impl<'w> Rows<'w> {
    /// From a column that is a slice, or a guard of one.
    pub fn from_slice<T: Any>(slice: impl Deref<Target = [T]> + 'w) -> Self {
        Self { rows: Box::new(Slice(slice)), written: None }
    }

    /// From a reference for each row.
    pub fn from_each<T: Any>(rows: Vec<&'w T>) -> Self {
        Self { rows: Box::new(rows), written: None }
    }

    /// Adds what the ECS knows of changes. `written` takes an [`Adapter::mark`], and appends the
    /// rows that may have been written since then.
    #[must_use]
    pub fn tracked(self, written: impl Fn(u64, &mut Vec<u32>) + 'w) -> Self {
        Self { written: Some(Box::new(written)), ..self }
    }
}

#[doc(hidden)]
impl Rows<'_> {
    #[inline]
    pub fn any(&self, row: usize) -> &dyn Any {
        self.rows.get(row)
    }

    /// `info` is the type of the rows.
    #[inline]
    pub fn view(&self, row: usize, info: &'static TypeInfo) -> ValueRef<'_> {
        ValueRef { any: self.rows.get(row), info }
    }

    /// Appends the rows that were written since `mark`. `None` if the ECS does not know.
    pub fn written(&self, mark: u64, rows: &mut Vec<u32>) -> Option<()> {
        self.written.as_ref().map(|written| written(mark, rows))
    }

    /// Appends the suspects whose field is not what the scanner last saw there. `None` if the
    /// scanner is of another type.
    pub fn scan(
        &self,
        scanner: &mut Scanner,
        suspects: Suspects<'_>,
        changed: &mut Vec<u32>,
    ) -> Option<()> {
        self.rows.scan(&mut *scanner.0, suspects, changed)
    }
}
