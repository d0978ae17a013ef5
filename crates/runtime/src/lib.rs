//! Muster at run time: pools, undo, live reload and reference tracing. Depend on `muster-reflect`,
//! which re-exports all of it.

mod edit;
mod pool;
mod reload;
mod trace;
#[cfg(feature = "watch")]
mod watch;

pub use edit::{
    Edit,
    history::{Applied, History},
};
pub use pool::{Lease, Pool, WhenEmpty};
pub use reload::{LiveArchetypes, Reloaded};
pub use trace::{Held, References};
#[cfg(feature = "watch")]
pub use watch::Watcher;
