//! Reading a world in bulk: [`Table`], and the [`Rows`] of one component in it.

use crate::{
    Adapter, Reflect, TypeInfo, ValueRef,
    info::{AnyBox, place::Peek},
};
use std::{
    any::{Any, TypeId},
    mem::discriminant,
    ops::{Deref, Range},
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
pub struct Rows<'w>(Box<dyn Erased + 'w>);

enum Typed<'a, T> {
    Slice(&'a [T]),
    Each(&'a [&'a T]),
}

trait Erased {
    fn get(&self, row: usize) -> &dyn Any;
    fn scan(
        &self,
        scanner: &mut dyn Any,
        block: Range<usize>,
        changed: &mut Vec<u32>,
    ) -> Option<()>;
}

/// Without the feature there are no scanners, and no code for them.
fn scan<T: Any>(
    scanner: &mut dyn Any,
    rows: Typed<'_, T>,
    block: Range<usize>,
    changed: &mut Vec<u32>,
) -> Option<()> {
    if cfg!(feature = "net") {
        scanner.downcast_mut::<Scan<T>>().map(|scan| scan(rows, block, changed))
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
        block: Range<usize>,
        changed: &mut Vec<u32>,
    ) -> Option<()> {
        scan(scanner, Typed::Slice(&self.0), block, changed)
    }
}

impl<T: Any> Erased for Vec<&T> {
    fn get(&self, row: usize) -> &dyn Any {
        self[row]
    }

    fn scan(
        &self,
        scanner: &mut dyn Any,
        block: Range<usize>,
        changed: &mut Vec<u32>,
    ) -> Option<()> {
        scan(scanner, Typed::Each(self), block, changed)
    }
}

impl<'w> Rows<'w> {
    /// From a column that is a slice, or a guard of one.
    pub fn from_slice<T: Any>(slice: impl Deref<Target = [T]> + 'w) -> Self {
        Self(Box::new(Slice(slice)))
    }

    /// From a reference for each row.
    pub fn from_each<T: Any>(rows: Vec<&'w T>) -> Self {
        Self(Box::new(rows))
    }
}

#[doc(hidden)]
impl Rows<'_> {
    #[inline]
    pub fn any(&self, row: usize) -> &dyn Any {
        self.0.get(row)
    }

    /// `info` is the type of the rows.
    #[inline]
    pub fn view(&self, row: usize, info: &'static TypeInfo) -> ValueRef<'_> {
        ValueRef { any: self.0.get(row), info }
    }

    /// Appends the rows of `block` whose field is not what the scanner last saw there. Blocks come in
    /// order. `None` if the scanner is of another type.
    pub fn scan(
        &self,
        scanner: &mut Scanner,
        block: Range<usize>,
        changed: &mut Vec<u32>,
    ) -> Option<()> {
        self.0.scan(&mut *scanner.0, block, changed)
    }
}

type Scan<T> = Box<dyn FnMut(Typed<'_, T>, Range<usize>, &mut Vec<u32>) + Send + Sync>;

/// A copy of one field of each row, and a typed loop that compares it with the field as it is now.
pub struct Scanner(AnyBox);

impl Scanner {
    #[doc(hidden)]
    pub fn new<T: Any, F: Reflect<M>, M>(field: impl Fn(&T) -> &F + Send + Sync + 'static) -> Self {
        let (info, mut seen) = (F::type_info(), Vec::new());
        let scan: Scan<T> = Box::new(move |rows, block, changed| match rows {
            Typed::Slice(rows) => compare(rows, &field, block, info, &mut seen, changed),
            Typed::Each(rows) => compare(rows, |row| field(row), block, info, &mut seen, changed),
        });
        Self(Box::new(scan))
    }
}

fn compare<R, F: Any + Clone>(
    rows: &[R],
    field: impl Fn(&R) -> &F,
    block: Range<usize>,
    info: &'static TypeInfo,
    seen: &mut Vec<F>,
    changed: &mut Vec<u32>,
) {
    let variants = info.variants();
    let is_choice = !variants.is_empty() && variants.iter().all(|one| one.fields().is_empty());
    seen.truncate(rows.len());
    let known = block.start..seen.len().clamp(block.start, block.end);
    for (row, (old, now)) in seen[known.clone()].iter_mut().zip(&rows[known.clone()]).enumerate() {
        let now = field(now);
        let same = match Peek::of(old).zip(Peek::of(now)).and_then(|(old, now)| old.same(now)) {
            Some(same) => same,
            None if is_choice => discriminant(old) == discriminant(now),
            None => ValueRef { any: old, info } == ValueRef { any: now, info },
        };
        if !same {
            old.clone_from(now);
            changed.push((block.start + row) as u32);
        }
    }
    seen.extend(rows[known.end..block.end].iter().map(|row| field(row).clone()));
    changed.extend(known.end as u32..block.end as u32);
}
