//! Lets tools inspect and edit a running game, over the Bevy Remote Protocol. Depend on `muster-reflect` with its `remote`
//! feature, which re-exports it as `muster::remote`.
//!
//! **Invariant:** the game's thread never touches a socket, no request opens a file, and a refused request changes nothing.

mod change;
mod client;
mod dispatch;
mod http;
mod json;
mod limits;
mod methods;
mod options;
mod rpc;
mod server;
mod spelling;
mod types;

pub use options::Options;
pub use server::Server;

/// For Muster's own tools. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        change::Change,
        client::{
            Client, ClientError,
            follower::{Follower, Look},
            live::{Edited, GameSchema, LiveEntity, LiveMethod, LiveWorld},
        },
        options::DEFAULT_PORT,
        server::answer_without_socket,
        spelling::{
            Id, Spelt, least_writes,
            path::{Style, follow},
            read_value, settable,
        },
    };
    pub use serde_json;
}
