//! HTTP/1.1 on threads of its own, so that no client can hold up a frame.

pub(crate) mod access;
mod connection;
pub(crate) mod listener;
pub(crate) mod message;

use crate::rpc::Body;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc::SyncSender,
};

/// A body that waits for the game.
pub struct Task {
    pub body: Body,
    pub caller: Caller,
}

/// The game's end of a connection.
pub struct Caller {
    pub replies: SyncSender<Reply>,
    pub ticket: Ticket,
}

pub enum Reply {
    Whole(Vec<u8>),
    /// The watch is in place. Events follow until the sender is dropped.
    Stream,
    Event(Vec<u8>),
}

/// The game takes it as it starts on a task, or the connection does as it gives up. So a request that has timed out
/// never runs.
#[derive(Clone, Default)]
pub struct Ticket(Arc<AtomicBool>);

impl Ticket {
    /// Whether this side was the first.
    pub fn take(&self) -> bool {
        !self.0.swap(true, Ordering::AcqRel)
    }

    pub fn is_other_side_gone(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

/// A request that gets no further than HTTP. The connection then closes.
#[derive(Debug)]
pub struct Refusal {
    /// Such as `403 Forbidden`.
    pub status: &'static str,
    pub message: String,
}

impl Refusal {
    pub fn new(status: &'static str, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn bad(message: impl Into<String>) -> Self {
        Self::new("400 Bad Request", message)
    }
}
