//! Reading and writing values whose type is known only at run time.

pub(crate) mod apply;
pub(crate) mod direct;
pub(crate) mod owned;
pub(crate) mod path;
pub(crate) mod references;
pub(crate) mod value_mut;
pub(crate) mod value_ref;
mod walk;
