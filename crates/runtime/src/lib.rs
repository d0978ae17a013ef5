//! Muster at run time: pools and reference tracing. Depend on `muster-reflect`, which re-exports all
//! of it.

mod pool;
mod trace;

pub use pool::{Lease, Pool, WhenEmpty};
pub use trace::{Held, References};
