//! Reaching the user's own ECS world.

pub(crate) mod adapter;
pub(crate) mod annex;
pub(crate) mod component_ref;
mod enabling;
pub(crate) mod factory;
mod hierarchy;
mod hooks;
mod ignoring;
pub(crate) mod list;
mod requirements;
mod resources;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod unwind;

/// `Debug` for the types whose insides are erased.
macro_rules! opaque {
    ($($name:literal [$($generics:tt)*] $ty:ty;)*) => {$(
        impl<$($generics)*> std::fmt::Debug for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct($name).finish_non_exhaustive()
            }
        }
    )*};
}

opaque! {
    "Annex" [] annex::Annex;
    "Column" [] source::Column;
    "Source" [] source::Source<'_>;
    "Supply" [T] source::Supply<'_, T>;
    "Rows" [] table::Rows<'_>;
    "Table" [A: crate::Adapter] table::Table<A>;
}
