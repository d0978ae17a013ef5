//! What a client may ask for. `docs/remote.md` states these.

/// The request line with all headers, in bytes; and how many headers.
pub const HEAD_BYTES: usize = 16 << 10;
pub const HEADERS: usize = 64;
pub const BODY_BYTES: usize = 2 << 20;
/// The brackets that a body may have open at once.
pub const NESTING: usize = 64;
/// The requests of a batch.
pub const BATCH: usize = 1024;
/// The types, entities or edits that one request lists.
pub const LISTED: usize = 4096;
pub const ANSWER_BYTES: usize = 128 << 20;
/// Open connections, and how many of those may be watches.
pub const CONNECTIONS: usize = 128;
pub const WATCHES: usize = 64;
