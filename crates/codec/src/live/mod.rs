//! Reading and writing live values by their plan, whatever the format. Each function gives `None`
//! at anything that needs a message, and its caller then goes by the tree.

pub(crate) mod bytes;
pub(crate) mod read;
pub(crate) mod write;

use muster_syntax::Limit;

/// How many types deep a plan goes. A type opens at most two brackets, so this is within what may
/// be saved, and the tree judges the rest.
#[inline]
pub(crate) fn room() -> usize {
    (Limit::Nesting.get() - 8) / 2 - 1
}
