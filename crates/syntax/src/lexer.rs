//! The lexer of RON and JSON. It has no state and never fails, so a half-typed file has tokens too.
//! The parser, the cursor and telling a file's kind all use it.

use crate::{source::Span, tree::Bracket};
use unicode_ident::{is_xid_continue, is_xid_start};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Space,
    /// A no-break space, or another that RON does not allow.
    OddSpace(char),
    /// `// …`, or `/* … */`, which nests.
    Comment {
        closed: bool,
    },
    /// `# …`, as other languages write a comment.
    HashComment,
    /// `#![enable(…)]`.
    Attribute,
    /// A line such as `<<<<<<< HEAD`.
    ConflictMarker,
    /// Three backticks.
    CodeFence,
    Open(Bracket),
    Close(Bracket),
    Comma,
    /// `:`, or the `=` that is read as one.
    Colon,
    /// A number, or a range such as `1..=5`.
    Number,
    /// `b'a'`, `b"…"` or `br#"…"#`.
    Bytes,
    /// `name`, `r#name`, `Kind::Spot`, `Kind.Spot` or `Body@2`.
    Word,
    /// Text in double or single quotes. If it is not closed, it ends where its line's value would.
    Quoted {
        closed: bool,
    },
    /// `r#"…"#`.
    Raw {
        hashes: usize,
        closed: bool,
    },
    /// Text in a word processor's quotes.
    Typographic,
    Other(char),
    End,
}

impl TokenKind {
    /// Whether it may stand between any two tokens.
    pub fn is_gap(self) -> bool {
        matches!(
            self,
            Self::Space
                | Self::OddSpace(_)
                | Self::Comment { .. }
                | Self::HashComment
                | Self::Attribute
                | Self::ConflictMarker
        )
    }
}

/// The tokens of a text from the byte `start` on.
pub fn tokens(text: &str, mut start: usize) -> impl Iterator<Item = (TokenKind, Span)> {
    std::iter::from_fn(move || {
        let (kind, length) = lex(text.get(start..)?);
        start += length;
        (kind != TokenKind::End).then(|| (kind, Span::new(start - length, start)))
    })
}

/// The text from the first token at or after `offset` that is not part of a gap.
pub(crate) fn after_gap(text: &str, offset: u32) -> &str {
    let next = tokens(text, offset as usize).find(|(kind, _)| !kind.is_gap());
    next.map_or("", |(_, span)| &text[span.start as usize..])
}

/// The token that `text` starts with, and its length in bytes.
#[inline]
pub(crate) fn lex(text: &str) -> (TokenKind, usize) {
    let Some(first) = text.chars().next() else { return (TokenKind::End, 0) };
    let single = |kind| (kind, first.len_utf8());
    match first {
        '(' => single(TokenKind::Open(Bracket::Round)),
        '[' => single(TokenKind::Open(Bracket::Square)),
        '{' => single(TokenKind::Open(Bracket::Curly)),
        ')' => single(TokenKind::Close(Bracket::Round)),
        ']' => single(TokenKind::Close(Bracket::Square)),
        '}' => single(TokenKind::Close(Bracket::Curly)),
        ',' => single(TokenKind::Comma),
        '"' | '\'' => quoted(text),
        '0'..='9' | '-' | '+' | '.' | '−' | '–' => {
            with_range(text, TokenKind::Number, number_length(text, first))
        }
        'b' if let Some(length) = bytes_length(text) => with_range(text, TokenKind::Bytes, length),
        'i' | 'N'
            if let Some(length) =
                non_finite_length(text).filter(|&length| text[length..].starts_with("..")) =>
        {
            with_range(text, TokenKind::Number, length)
        }
        'r' if text[1..].trim_start_matches('#').starts_with('"') => raw(text),
        _ if first.is_alphabetic() || first == '_' || is_xid_start(first) => {
            (TokenKind::Word, word_length(text))
        }
        ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}' => {
            single(TokenKind::Space)
        }
        '/' if text.starts_with("//") => {
            (TokenKind::Comment { closed: true }, first_line(text).len())
        }
        '/' if text.starts_with("/*") => block_comment(text),
        '#' => hash(text),
        '<' | '=' | '>' if starts_with_conflict_marker(text) => {
            (TokenKind::ConflictMarker, first_line(text).len())
        }
        ':' | '=' => single(TokenKind::Colon),
        '`' if text.starts_with("```") => (TokenKind::CodeFence, 3),
        '“' | '”' | '„' | '‘' | '’' | '«' | '`' => {
            (TokenKind::Typographic, Typographic::of(text).length)
        }
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => single(TokenKind::OddSpace(first)),
        _ if first.is_whitespace() => single(TokenKind::OddSpace(first)),
        _ => single(TokenKind::Other(first)),
    }
}

pub(crate) fn first_line(text: &str) -> &str {
    text.split(['\n', '\r']).next().unwrap_or_default()
}

pub(crate) fn starts_with_conflict_marker(text: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| text.starts_with(marker))
}

fn block_comment(text: &str) -> (TokenKind, usize) {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] if depth == 1 => return (TokenKind::Comment { closed: true }, at + 2),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [] => return (TokenKind::Comment { closed: false }, at),
            _ => at += 1,
        }
    }
}

/// An attribute, a comment, or the start of a colour such as `#ff8000`.
fn hash(text: &str) -> (TokenKind, usize) {
    match attribute_length(text) {
        Some(length) => (TokenKind::Attribute, length),
        None if text[1..].starts_with(|c: char| c.is_ascii_hexdigit()) => {
            (TokenKind::Other('#'), 1)
        }
        None => (TokenKind::HashComment, first_line(text).len()),
    }
}

/// `#![enable(…)]`, which may have spaces and comments anywhere.
fn attribute_length(text: &str) -> Option<usize> {
    let (mut rest, mut awaited) = (&text[1..], &['!', '[', ']'][..]);
    while let Some((&next, later)) = awaited.split_first() {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            '/' if rest.starts_with("//") => first_line(rest).len(),
            '/' if rest.starts_with("/*") => block_comment(rest).1,
            found if found == next => {
                awaited = later;
                1
            }
            found if later.is_empty() && (found.is_alphanumeric() || "_(),".contains(found)) => {
                found.len_utf8()
            }
            _ => return None,
        };
        rest = &rest[length..];
    }
    Some(text.len() - rest.len())
}

/// `None` if the `b` that the text starts with is no prefix of a closed literal.
fn bytes_length(text: &str) -> Option<usize> {
    let literal = &text[1..];
    let is_raw =
        literal.strip_prefix('r').is_some_and(|rest| rest.trim_start_matches('#').starts_with('"'));
    let (kind, length) = match literal.starts_with(['"', '\'']) {
        true => quoted(literal),
        false => is_raw.then(|| raw(literal))?,
    };
    matches!(kind, TokenKind::Quoted { closed: true } | TokenKind::Raw { closed: true, .. })
        .then_some(length + 1)
}

fn non_finite_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("inf").or(text.strip_prefix("NaN"))?;
    Some(if rest.starts_with("f32") || rest.starts_with("f64") { 6 } else { 3 })
}

/// The token of this `length`; or if `..` follows, the range that it starts.
#[inline]
fn with_range(text: &str, kind: TokenKind, length: usize) -> (TokenKind, usize) {
    let Some(rest) = text[length..].strip_prefix("..") else { return (kind, length) };
    let rest = rest.strip_prefix('=').unwrap_or(rest);
    let end = match rest.chars().next() {
        Some('b') => bytes_length(rest),
        Some(first @ ('0'..='9' | '-' | '+' | '.')) => Some(number_length(rest, first)),
        _ => non_finite_length(rest),
    };
    (TokenKind::Number, text.len() - rest.len() + end.unwrap_or(0))
}

/// Suffixes and units are part of the number, for the checker to judge.
#[inline]
fn number_length(text: &str, first: char) -> usize {
    if text.starts_with("..") {
        return 0;
    }
    let (mut length, mut previous) = (first.len_utf8(), 0);
    for &byte in &text.as_bytes()[length..] {
        let exponent_sign = matches!(byte, b'+' | b'-') && matches!(previous, b'e' | b'E');
        if !(byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'%') || exponent_sign)
            || byte == b'.' && text.as_bytes().get(length + 1) == Some(&b'.')
        {
            break;
        }
        (length, previous) = (length + 1, byte);
    }
    length
}

#[inline]
fn word_length(text: &str) -> usize {
    let (mut rest, is_raw) = text.strip_prefix("r#").map_or((text, false), |rest| (rest, true));
    loop {
        rest = rest.trim_start_matches(|c: char| {
            c.is_alphanumeric() || is_xid_continue(c) || is_raw && ".+-".contains(c)
        });
        let after_joint = rest.strip_prefix("::").or_else(|| rest.strip_prefix(['.', '@']));
        match after_joint.filter(|after| after.starts_with(char::is_alphanumeric)) {
            Some(after) => rest = after,
            None => return text.len() - rest.len(),
        }
    }
}

#[inline]
fn quoted(text: &str) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let (mut end, mut multiline) = (1, false);
    while let Some(&byte) = bytes.get(end).filter(|&&byte| byte != bytes[0]) {
        multiline |= byte == b'\n' || byte == b'\r';
        end += 1 + usize::from(byte == b'\\');
    }
    // Text may span lines, so a missing quote shows only in what follows the next one.
    let may_follow =
        |after: &str| after.is_empty() || after.starts_with([',', ')', ']', '}', ':', '/']);
    if text.get(end + 1..).is_some_and(|after| !multiline || may_follow(after.trim_start())) {
        return (TokenKind::Quoted { closed: true }, end + 1);
    }
    let body = first_line(text).trim_end_matches([',', ')', ']', '}', ' ', '\t']);
    (TokenKind::Quoted { closed: false }, body.len())
}

fn raw(text: &str) -> (TokenKind, usize) {
    let hashes = text[1..].bytes().take_while(|&byte| byte == b'#').count();
    let closer = format!("\"{}", "#".repeat(hashes));
    match text[hashes + 2..].find(&closer) {
        Some(length) => (TokenKind::Raw { hashes, closed: true }, 2 * hashes + 3 + length),
        None => (TokenKind::Raw { hashes, closed: false }, text.len()),
    }
}

/// Text in a word processor's quotes.
pub(crate) struct Typographic<'a> {
    pub content: &'a str,
    /// With the quotes.
    pub length: usize,
    /// Whether there is no doubt where it ends, or what it holds.
    pub is_certain: bool,
}

impl<'a> Typographic<'a> {
    /// `text` starts with the opening quote.
    pub fn of(text: &'a str) -> Self {
        let opener = text.ceil_char_boundary(1);
        let line = first_line(&text[opener..]);
        let quotes = if text.starts_with(['‘', '’', '`']) { "‘’`'" } else { "“”»\"" };
        let is_quote = |c: char| quotes.contains(c);
        // An apostrophe, or a quote within the text, is not its end.
        let closer = line.match_indices(is_quote).find(|(at, quote)| {
            let next = line[at + quote.len()..].trim_start().chars().next();
            next.is_none_or(|c| ",;:=)]}/".contains(c))
        });
        let (end, quote) =
            closer.or(line.match_indices(is_quote).next()).unwrap_or((line.len(), ""));
        let content = &line[..end];
        let is_certain =
            closer.is_some() && !content.contains(is_quote) && !content.contains(['"', '\\']);
        Self { content, length: opener + end + quote.len(), is_certain }
    }
}
