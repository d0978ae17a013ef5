//! Muster's replication. Depend on `muster-reflect` with its `net` feature, which re-exports it.
//! `docs/replication.md` has the guide and the wire format.

mod client;
mod handshake;
mod layout;
mod protocol;
mod server;
mod wire;

pub use client::Client;
pub use protocol::Protocol;
pub use server::{Server, connection::Connection};
pub use wire::NetId;
