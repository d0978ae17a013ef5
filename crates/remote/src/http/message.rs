//! Reading the head and the body of a request, or of a response, within limits.

use super::Refusal;
use crate::limits::{HEAD_BYTES, HEADERS};
use std::io::{self, BufRead, ErrorKind, Read};

const HEAD_TOO_LARGE: &str = "431 Request Header Fields Too Large";

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                Self::new("408 Request Timeout", "the message did not arrive in time")
            }
            _ => Self::bad(format!("the message is cut short: {error}")),
        }
    }
}

/// Each name is in lower case.
pub struct Headers(Vec<(String, String)>);

/// How the end of a body is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Framing {
    Length(usize),
    Chunks,
}

impl Headers {
    pub fn new(parsed: &[httparse::Header<'_>]) -> Self {
        let own = |header: &httparse::Header<'_>| {
            (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into())
        };
        Self(parsed.iter().map(own).collect())
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |header| header.0 == name).map(|header| header.1.trim())
    }

    /// A header that may be given once. Two programs could read a second one in different ways.
    pub fn one(&self, name: &str) -> Result<Option<&str>, Refusal> {
        let mut all = self.all(name);
        match (all.next(), all.next()) {
            (first, None) => Ok(first),
            _ => Err(Refusal::bad(format!("the header `{name}` is given twice"))),
        }
    }

    /// Whether a header that is a list has a word.
    pub fn lists(&self, name: &str, word: &str) -> bool {
        self.all(name)
            .flat_map(|list| list.split(','))
            .any(|one| one.trim().eq_ignore_ascii_case(word))
    }

    /// It fails for a body that is declared to have more than `most` bytes.
    pub fn framing(&self, most: usize) -> Result<Framing, Refusal> {
        match (self.one("transfer-encoding")?, self.one("content-length")?) {
            (None, None) => Ok(Framing::Length(0)),
            (Some(coding), None) if coding.eq_ignore_ascii_case("chunked") => Ok(Framing::Chunks),
            (Some(_), None) => {
                Err(Refusal::new("501 Not Implemented", "the only transfer encoding is `chunked`"))
            }
            (None, Some(digits))
                if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                let length = digits.parse().ok().filter(|length| *length <= most);
                length.map(Framing::Length).ok_or_else(|| too_large(most))
            }
            (None, Some(_)) => Err(Refusal::bad("`Content-Length` is not a number")),
            (Some(_), Some(_)) => {
                Err(Refusal::bad("`Content-Length` and `Transfer-Encoding` are both given"))
            }
        }
    }
}

fn too_large(most: usize) -> Refusal {
    Refusal::new("413 Content Too Large", format!("a body has at most {most} bytes"))
}

pub struct RequestHead {
    pub verb: String,
    /// It is HTTP/1.0, which has no chunks, and closes after each request.
    pub is_old: bool,
    pub headers: Headers,
}

impl RequestHead {
    pub fn read(input: &mut impl BufRead) -> Result<Self, Refusal> {
        // Without this, a client that starts with TLS would wait for the idle time.
        if input
            .fill_buf()?
            .first()
            .is_some_and(|first| first.is_ascii_control() && !b"\r\n".contains(first))
        {
            return Err(Refusal::bad("this is not HTTP; use http:// and not https://"));
        }
        let (text, mut slots) = (read_head(input)?, [httparse::EMPTY_HEADER; HEADERS]);
        let mut request = httparse::Request::new(&mut slots);
        match request.parse(&text) {
            Ok(httparse::Status::Complete(_)) => Ok(Self {
                verb: request.method.unwrap_or_default().into(),
                is_old: request.version == Some(0),
                headers: Headers::new(request.headers),
            }),
            Err(httparse::Error::TooManyHeaders) => Err(Refusal::new(
                HEAD_TOO_LARGE,
                format!("a request has at most {HEADERS} headers"),
            )),
            Ok(httparse::Status::Partial) => Err(Refusal::bad("this is not HTTP/1.1")),
            Err(why) => Err(Refusal::bad(format!("this is not HTTP/1.1: {why}"))),
        }
    }
}

/// Appends a line, and returns whether it is empty. All of `text` may have [`HEAD_BYTES`].
fn read_line(input: &mut impl BufRead, text: &mut Vec<u8>) -> Result<bool, Refusal> {
    let start = text.len();
    input.take((HEAD_BYTES - start) as u64).read_until(b'\n', text)?;
    match &text[start..] {
        line @ [.., b'\n'] => Ok(matches!(line, b"\r\n" | b"\n")),
        _ if text.len() == HEAD_BYTES => Err(Refusal::new(
            HEAD_TOO_LARGE,
            format!("the headers have at most {HEAD_BYTES} bytes"),
        )),
        _ => Err(io::Error::from(ErrorKind::UnexpectedEof).into()),
    }
}

/// The lines up to an empty one. Empty lines may come before them.
pub fn read_head(input: &mut impl BufRead) -> Result<Vec<u8>, Refusal> {
    let mut text = Vec::new();
    while read_line(input, &mut text)? {}
    while !read_line(input, &mut text)? {}
    Ok(text)
}

/// The length comes from the other side, so do not allocate by it.
fn read_exactly(input: &mut impl BufRead, length: usize, body: &mut Vec<u8>) -> io::Result<()> {
    let read = input.take(length as u64).read_to_end(body)?;
    if read == length { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
}

/// Appends one chunk, and returns `false` for the last, which is empty.
pub fn read_chunk(
    input: &mut impl BufRead,
    body: &mut Vec<u8>,
    most: usize,
) -> Result<bool, Refusal> {
    let mut line = Vec::new();
    read_line(input, &mut line)?;
    let size = match httparse::parse_chunk_size(&line) {
        Ok(httparse::Status::Complete((_, size))) if line[0].is_ascii_hexdigit() => size,
        _ => return Err(Refusal::bad("a chunk does not start with its size")),
    };
    if size == 0 {
        while !read_line(input, &mut line)? {}
        return Ok(false);
    }
    let size = usize::try_from(size).ok().filter(|size| *size <= most - body.len());
    read_exactly(input, size.ok_or_else(|| too_large(most))?, body)?;
    match read_line(input, &mut line)? {
        true => Ok(true),
        false => Err(Refusal::bad("a chunk is longer than its size")),
    }
}

pub fn read_body(
    input: &mut impl BufRead,
    framing: Framing,
    most: usize,
) -> Result<Vec<u8>, Refusal> {
    let mut body = Vec::new();
    match framing {
        Framing::Length(length) => read_exactly(input, length, &mut body)?,
        Framing::Chunks => while read_chunk(input, &mut body, most)? {},
    }
    Ok(body)
}
