//! [`Scanner`]: finding the rows of a table in which one field has changed.
#![allow(missing_docs, reason = "public only for the macros and for Muster's other crates")]

use super::{AnyBox, as_field::AsField};
use std::{any::Any, ops::Range};

/// The rows of one component, as an adapter has them.
pub(crate) enum Typed<'a, T> {
    Slice(&'a [T]),
    Each(&'a [&'a T]),
}

/// The rows to compare.
#[derive(Clone)]
pub enum Suspects<'a> {
    Range(Range<usize>),
    Listed(&'a [u32]),
}

pub(crate) type Scan<T> = Box<dyn FnMut(Typed<'_, T>, Suspects<'_>, &mut Vec<u32>) + Send + Sync>;

/// A copy of one field of each row, and a typed loop that compares it with the field as it is now.
pub struct Scanner(pub(crate) AnyBox);

impl Scanner {
    pub fn new<T: Any, F: AsField<M, Tier>, M, Tier>(
        field: impl Fn(&T) -> &F + Send + Sync + 'static,
        _: Tier,
    ) -> Self {
        let mut seen = Vec::new();
        let scan: Scan<T> = Box::new(move |rows, suspects, changed| match rows {
            Typed::Slice(rows) => {
                compare::<_, F, M, Tier>(rows, &field, suspects, &mut seen, changed)
            }
            Typed::Each(rows) => {
                compare::<_, F, M, Tier>(rows, |row| field(row), suspects, &mut seen, changed)
            }
        });
        Self(Box::new(scan))
    }
}

/// Rows that the table has gained count as changed, whether or not they are suspects.
fn compare<R, F: AsField<M, Tier>, M, Tier>(
    rows: &[R],
    field: impl Fn(&R) -> &F,
    suspects: Suspects<'_>,
    seen: &mut Vec<F>,
    changed: &mut Vec<u32>,
) {
    seen.truncate(rows.len());
    changed.extend(seen.len() as u32..rows.len() as u32);
    seen.extend(rows[seen.len()..].iter().map(|row| field(row).clone()));
    let mut compare = |row: usize, old: &mut F, now: &R| {
        if !F::is_same(old, field(now)) {
            old.clone_from(field(now));
            changed.push(row as u32);
        }
    };
    match suspects {
        Suspects::Range(range) => {
            let pairs = seen[range.clone()].iter_mut().zip(&rows[range.clone()]);
            range.zip(pairs).for_each(|(row, (old, now))| compare(row, old, now));
        }
        Suspects::Listed(listed) => {
            let listed = listed.iter().map(|&row| row as usize);
            listed.for_each(|row| compare(row, &mut seen[row], &rows[row]));
        }
    }
}
