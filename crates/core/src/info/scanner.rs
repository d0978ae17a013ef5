//! [`Scanner`]: finding the rows of a table in which one field has changed.

use super::{AnyBox, place::Peek};
use crate::{Reflect, TypeInfo, ValueRef};
use std::{any::Any, mem::discriminant, ops::Range};

/// The rows of one component, as an adapter has them.
pub(crate) enum Typed<'a, T> {
    Slice(&'a [T]),
    Each(&'a [&'a T]),
}

pub(crate) type Scan<T> = Box<dyn FnMut(Typed<'_, T>, Range<usize>, &mut Vec<u32>) + Send + Sync>;

/// A copy of one field of each row, and a typed loop that compares it with the field as it is now.
pub struct Scanner(pub(crate) AnyBox);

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
