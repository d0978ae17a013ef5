//! The client that `muster remote` and the editor use.

pub(crate) mod follower;
pub(crate) mod live;

use crate::{
    http::{
        Refusal,
        message::{Framing, Headers, read_body, read_chunk, read_head},
    },
    json::Json,
    limits::{ANSWER_BYTES, HEADERS},
    options::DEFAULT_PORT,
    rpc::RpcError,
};
use muster_syntax::{Code, Diagnostic};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{json, value::RawValue};
use std::{
    io::{self, BufReader, Write},
    net::{Ipv6Addr, TcpStream, ToSocketAddrs},
    time::Duration,
};

/// An answer may go a row over the server's limit.
const MOST_BYTES: usize = 2 * ANSWER_BYTES;

/// Why a request has no result.
#[derive(Debug, Clone, PartialEq)]
pub enum ClientError {
    /// No game has answered, or not in a way that can be read.
    NoAnswer(String),
    /// The game has not let this client in.
    Denied(String),
    /// The game has refused the request, with this code.
    Refused(i32, String),
}

impl From<ClientError> for Diagnostic {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::NoAnswer(why) => Diagnostic::new(Code::Io, why)
                .with_help("the game has to be running, with its remote server started; `muster serve` stands in for one"),
            ClientError::Denied(why) => Diagnostic::new(Code::Refused, why).with_help("give a token with `--token`, or in MUSTER_TOKEN"),
            ClientError::Refused(_, why) => Diagnostic::new(Code::Refused, why),
        }
    }
}

/// It opens a connection for each request, so a restart of the game is nothing to it.
#[derive(Clone)]
pub struct Client {
    /// The host and the port.
    address: String,
    token: Option<String>,
    patience: Duration,
}

#[derive(Deserialize)]
struct Response {
    /// `null` is a result too.
    #[serde(default)]
    result: Option<Box<RawValue>>,
    error: Option<RpcError>,
}

impl Client {
    /// `address` is a port, a host, or both, with or without `http://`. With no `token`, that of `MUSTER_TOKEN` is sent.
    pub fn new(address: &str, token: Option<String>) -> Result<Self, Diagnostic> {
        let bare = address.trim().trim_start_matches("http://").trim_end_matches('/');
        let address = match bare.trim_start_matches(':').parse::<u16>() {
            _ if bare.parse::<Ipv6Addr>().is_ok() => format!("[{bare}]:{DEFAULT_PORT}"),
            Ok(port) => format!("127.0.0.1:{port}"),
            _ if bare.contains(':') && !bare.ends_with(']') => bare.into(),
            _ => format!("{bare}:{DEFAULT_PORT}"),
        };
        let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic());
        let (host, port) = address.rsplit_once(':').unwrap_or_default();
        if !is_plain(host)
            || host.is_empty()
            || host.contains('/')
            || port.parse::<u16>().is_err()
            || host.parse::<u32>().is_ok()
        {
            let problem = Diagnostic::new(Code::Usage, format!("`{bare}` is not an address"));
            return Err(
                problem.with_help("give a port, a host or both, as in 15702 or 192.168.1.20:15702")
            );
        }
        let token = token
            .or_else(|| std::env::var("MUSTER_TOKEN").ok())
            .map(|token| token.trim().to_owned());
        if !token.as_deref().is_none_or(is_plain) {
            return Err(Diagnostic::new(
                Code::Usage,
                "the token has a character that a header cannot hold",
            ));
        }
        Ok(Self { address, token, patience: Duration::from_secs(30) })
    }

    /// Gives up on a game that is silent for this long.
    #[must_use]
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// The host and the port.
    pub fn address(&self) -> &str {
        &self.address
    }

    fn no_answer(&self, why: impl std::fmt::Display) -> ClientError {
        ClientError::NoAnswer(format!("no game answers at {}: {why}", self.address))
    }

    fn connect(&self) -> io::Result<TcpStream> {
        let mut last = Err(io::ErrorKind::NotFound.into());
        for address in self.address.to_socket_addrs()? {
            last = last.or_else(|_| TcpStream::connect_timeout(&address, self.patience));
        }
        let stream = last?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(self.patience))?;
        stream.set_write_timeout(Some(self.patience)).map(|()| stream)
    }

    /// Sends a request, and reads the response up to its body.
    fn send(
        &self,
        method: &str,
        params: &Json,
    ) -> Result<(BufReader<TcpStream>, u16, Framing), ClientError> {
        let body =
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string();
        let token = self
            .token
            .as_ref()
            .map(|token| format!("Authorization: Bearer {token}\r\n"))
            .unwrap_or_default();
        let request = format!(
            "POST / HTTP/1.1\r\nHost: {}\r\n{token}Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            self.address,
            body.len()
        );
        let mut stream = self.connect().map_err(|why| self.no_answer(why))?;
        stream.write_all(request.as_bytes()).map_err(|why| self.no_answer(why))?;
        let (mut input, mut slots) = (BufReader::new(stream), [httparse::EMPTY_HEADER; HEADERS]);
        let (head, mut response) = (
            read_head(&mut input).map_err(|why| self.unread(why))?,
            httparse::Response::new(&mut slots),
        );
        response
            .parse(&head)
            .map_err(|why| self.no_answer(format_args!("this is not HTTP: {why}")))?;
        let framing =
            Headers::new(response.headers).framing(MOST_BYTES).map_err(|why| self.unread(why))?;
        Ok((input, response.code.unwrap_or_default(), framing))
    }

    fn unread(&self, why: Refusal) -> ClientError {
        self.no_answer(why.message)
    }

    fn result<T: DeserializeOwned>(&self, status: u16, body: &[u8]) -> Result<T, ClientError> {
        let odd = |why| {
            self.no_answer(format_args!(
                "what answers there, with the status {status}, is not understood: {why}"
            ))
        };
        match serde_json::from_slice::<Response>(body).map_err(odd)? {
            Response { error: Some(error), .. } => Err(match status {
                401 => ClientError::Denied(format!(
                    "the game at {} needs a token, and has not been given the right one",
                    self.address
                )),
                408 | 503 => self.no_answer(error.message),
                _ => ClientError::Refused(error.code, error.message),
            }),
            Response { result, .. } => {
                serde_json::from_str(result.as_deref().map_or("null", RawValue::get)).map_err(odd)
            }
        }
    }

    /// Returns the result of a method.
    pub fn call<T: DeserializeOwned>(&self, method: &str, params: &Json) -> Result<T, ClientError> {
        let (mut input, status, framing) = self.send(method, params)?;
        self.result(
            status,
            &read_body(&mut input, framing, MOST_BYTES).map_err(|why| self.unread(why))?,
        )
    }

    /// Starts a watch. It is in place when this returns, and the iterator then waits for each event.
    pub fn watch(
        &self,
        method: &str,
        params: &Json,
    ) -> Result<impl Iterator<Item = Result<Json, ClientError>>, ClientError> {
        let (mut input, status, framing) = self.send(method, params)?;
        if framing != Framing::Chunks {
            self.result::<Json>(
                status,
                &read_body(&mut input, framing, MOST_BYTES).map_err(|why| self.unread(why))?,
            )?;
            return Err(self.no_answer(format_args!("`{method}` is no watch")));
        }
        input.get_ref().set_read_timeout(None).map_err(|why| self.no_answer(why))?;
        let mut received = Vec::new();
        Ok(std::iter::from_fn(move || {
            loop {
                if let Some(end) = received.windows(2).position(|pair| pair == b"\n\n") {
                    let event = Vec::from_iter(received.drain(..end + 2));
                    return Some(
                        self.result(status, event.strip_prefix(b"data:").unwrap_or(&event)),
                    );
                }
                match read_chunk(&mut input, &mut received, MOST_BYTES) {
                    Ok(true) => {}
                    Ok(false) => return None,
                    Err(_) => return Some(Err(self.no_answer("it has closed the connection"))),
                }
            }
        }))
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Client").field(&self.address).finish()
    }
}
