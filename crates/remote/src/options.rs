//! [`Options`]: where a server listens, and who may use it.

use muster_syntax::{Code, Diagnostic};
use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

/// The port on which Bevy's tools look for a game.
pub const DEFAULT_PORT: u16 = 15702;

/// Where a [`Server`](crate::Server) listens, and who may use it. By default that is `127.0.0.1:15702`, and every
/// program on this machine but no web page.
#[derive(Clone)]
pub struct Options {
    pub(crate) address: SocketAddr,
    pub(crate) token: Option<String>,
    pub(crate) origins: Vec<String>,
    pub(crate) hosts: Vec<String>,
    pub(crate) is_read_only: bool,
    pub(crate) budget: Duration,
    pub(crate) idle_time: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
            token: None,
            origins: Vec::new(),
            hosts: Vec::new(),
            is_read_only: false,
            budget: Duration::from_millis(2),
            idle_time: Duration::from_secs(10),
        }
    }
}

impl Options {
    /// Listens on this port. With 0 the system chooses one, which [`Server::address`](crate::Server::address) tells.
    #[must_use]
    pub fn port(mut self, port: u16) -> Self {
        self.address.set_port(port);
        self
    }

    /// Listens on this address. Any but loopback needs a [`token`](Self::token).
    #[must_use]
    pub fn listen(mut self, address: impl Into<IpAddr>) -> Self {
        self.address.set_ip(address.into());
        self
    }

    /// Serves only requests that have the header `Authorization: Bearer TOKEN`. The connection is not encrypted.
    #[must_use]
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Serves the web pages of an origin, such as `http://localhost:5173`.
    #[must_use]
    pub fn allow_origin(mut self, origin: &str) -> Self {
        self.origins.push(origin.trim_end_matches('/').into());
        self
    }

    /// Serves clients that reach the game by this name or address, such as `devkit.local`. `localhost` and the
    /// machine's own addresses need not be given.
    #[must_use]
    pub fn allow_host(mut self, host: &str) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Refuses every request that could change the world, which includes calling a method.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// After this much of a frame, [`Server::serve`](crate::Server::serve) starts on nothing more. The default is 2 ms.
    #[must_use]
    pub fn budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// How long a client may be silent, take to send a request, or wait for the game's next frame. The default is 10 s.
    #[must_use]
    pub fn idle_time(self, idle_time: Duration) -> Self {
        Self { idle_time, ..self }
    }

    /// Refuses options that would let in more than was meant, or nobody.
    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        let refuse = |message: String, help: &str| {
            Err(Diagnostic::new(Code::Usage, message).with_help(help))
        };
        let is_sendable =
            |token: &str| !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
        let is_origin = |origin: &&String| {
            origin.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*']))
        };
        let ip = self.address.ip();
        if self.token.is_none() && !ip.to_canonical().is_loopback() {
            let message =
                format!("other machines can reach {ip}, so listening there needs a token");
            return refuse(message, "give a long random one, or listen on 127.0.0.1");
        }
        if self.token.as_deref().is_some_and(|token| !is_sendable(token)) {
            let message = "the token is empty, or has a character that a header cannot hold";
            return refuse(message.into(), "use ASCII letters, digits and punctuation");
        }
        if let Some(origin) = self.origins.iter().find(|origin| !is_origin(origin)) {
            let help = "name each one by its scheme, host and port, as in http://localhost:5173";
            return refuse(format!("`{origin}` is not the origin of one site"), help);
        }
        if self.idle_time.is_zero() {
            return refuse("the idle time is zero".into(), "no client could finish a request");
        }
        Ok(())
    }
}

/// Leaves the token out, as this may end up in a log.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("address", &self.address)
            .field("is_read_only", &self.is_read_only)
            .finish_non_exhaustive()
    }
}
