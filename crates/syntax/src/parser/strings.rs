//! Parsing quoted text.

use super::Parser;
use crate::{
    diagnostic::code::Code,
    lexer::Typographic,
    limits::Limit,
    source::Span,
    tree::{BACKSLASH_HELP, Bracket, Dialect, Escapes, Group, Item, Kind, Node},
};
use std::borrow::Cow;

impl<'a> Parser<'a, '_> {
    /// Text in double quotes; or in single ones a `char`, or text as other languages quote it.
    pub(super) fn quoted(&mut self, length: usize) -> Node<'a> {
        let (start, token) = (self.at, &self.rest()[..length]);
        self.at += length;
        let content = &token[1..length - 1];
        let unescaped = match content.bytes().any(|byte| matches!(byte, b'\\' | b'\r')) {
            true => self.unescape(content, start + 1),
            false => Some((content.into(), Escapes::None)),
        };
        let kind = match unescaped {
            None => Kind::Error,
            Some((text, escapes)) if token.starts_with('"') => Kind::Text(text, escapes),
            Some((text, _)) if let Ok(c) = text.parse() => Kind::Char(c),
            Some((text, escapes)) => {
                let span = Span::new(start, self.at);
                self.reporter
                    .warning(Code::Respelled, span, "single quotes are read as double quotes")
                    .set_help(format!("write {text:?}"));
                self.reporter.fix(span, format!("{text:?}"), escapes == Escapes::None);
                Kind::Text(text, escapes)
            }
        };
        self.node(start, kind)
    }

    /// A byte is read as its number, and a string of bytes as a list of those.
    pub(super) fn bytes(&mut self, length: usize) -> Node<'a> {
        let (span, token) = (Span::new(self.at, self.at + length), &self.rest()[..length]);
        self.at += length;
        let number = |byte: u8| Node { span, kind: Kind::Number(byte.to_string().into()) };
        match (bytes_of(token).as_deref(), token.ends_with('\'')) {
            (Some(&[byte]), true) => number(byte),
            (Some(bytes), false) if self.values + bytes.len() > Limit::Values.get() => {
                self.too_many_values(span);
                Node { span, kind: Kind::Error }
            }
            (Some(bytes), false) => {
                self.values += bytes.len();
                let items = bytes.iter().map(|&byte| Item { key: None, value: number(byte) });
                Node { span, kind: Kind::Group(Group::new(Bracket::Square, items.collect())) }
            }
            _ => {
                self.reporter
                    .error(Code::Syntax, span, "this is not a valid byte literal")
                    .set_help(
                        "write one ASCII character or an escape, as in `b'a'` or `b\"\\xff\"`",
                    );
                Node { span, kind: Kind::Error }
            }
        }
    }

    pub(super) fn typographic(&mut self) -> Node<'a> {
        let Typographic { content, length, is_certain } = Typographic::of(self.rest());
        let span = Span::new(self.at, self.at + length);
        self.at += length;
        self.reporter
            .error(
                Code::Syntax,
                span,
                "these are typographic quotes, as a word processor makes them",
            )
            .set_help(format!("use straight double quotes: {content:?}"));
        self.reporter.fix(span, format!("{content:?}"), is_certain);
        Node { span, kind: Kind::Text(content.into(), Escapes::None) }
    }

    pub(super) fn raw_string(&mut self, length: usize, hashes: usize, closed: bool) -> Node<'a> {
        let (start, token) = (self.at, &self.rest()[..length]);
        if !closed {
            let help = format!("end it with `\"{}`", "#".repeat(hashes));
            self.give_up(
                Code::Syntax,
                Span::new(start, start + hashes + 2),
                "this text is never closed",
                &help,
            );
            return self.node(start, Kind::Error);
        }
        self.at += length;
        let content = &token[hashes + 2..length - hashes - 1];
        self.node(start, Kind::Text(unix_lines(content.into()), Escapes::None))
    }

    pub(super) fn unterminated(&mut self, length: usize) -> Node<'a> {
        let (span, token) = (Span::new(self.at, self.at + length), &self.rest()[..length]);
        let help = match token.chars().last() {
            _ if token.ends_with("\\\"") => format!(
                "a backslash takes away the meaning of the quote after it; {BACKSLASH_HELP}"
            ),
            Some('”' | '“') => "it ends in a typographic quote; use a straight one".into(),
            _ => "add the closing quote".into(),
        };
        self.reporter.error(Code::Syntax, span, "this text has no closing quote").set_help(help);
        self.at += length;
        Node { span, kind: Kind::Error }
    }

    fn unescape(&mut self, raw: &str, offset: usize) -> Option<(Cow<'a, str>, Escapes)> {
        let report = |&after: &&str| {
            let at = offset + raw.len() - after.len() - 1;
            let shown: String = after.chars().take(1).collect();
            let message =
                format!("a backslash starts an escape, and `\\{shown}…` is not a valid one");
            self.reporter
                .error(Code::Syntax, Span::new(at, at + 1 + shown.len()), message)
                .set_help(BACKSLASH_HELP);
        };
        let (text, escapes) = unescape(raw, self.dialect).inspect_err(report).ok()?;
        let text = String::from_utf8(text).inspect_err(|_| {
            self.reporter
                .error(
                    Code::Syntax,
                    Span::new(offset, offset + raw.len()),
                    "the `\\x` escapes of this text are not UTF-8",
                )
                .set_help(BACKSLASH_HELP);
        });
        Some((text.ok()?.into(), escapes))
    }
}

/// What a whole byte literal stands for.
pub(crate) fn bytes_of(token: &str) -> Option<Vec<u8>> {
    let quoted = token.strip_prefix('b')?;
    match quoted.strip_prefix('r').map(|raw| raw.trim_matches('#')) {
        Some(raw) => Some(unix_lines(raw.get(1..raw.len() - 1)?.into()).as_bytes().into()),
        None => Some(unescape(quoted.get(1..quoted.len() - 1)?, Dialect::Ron).ok()?.0),
    }
}

/// What the content of a string stands for; `None` if it has a mistake.
pub fn unescaped(raw: &str, dialect: Dialect) -> Option<(String, Escapes)> {
    let (text, escapes) = unescape(raw, dialect).ok()?;
    Some((String::from_utf8(text).ok()?, escapes))
}

/// `Err` has what follows a backslash that starts no escape.
fn unescape(mut rest: &str, dialect: Dialect) -> Result<(Vec<u8>, Escapes), &str> {
    let (mut text, mut escapes) = (Vec::new(), Escapes::None);
    while let Some((plain, after)) = rest.split_once('\\') {
        text.extend(unix_lines(plain.into()).bytes());
        rest = after;
        escape(&mut rest, &mut text, &mut escapes, dialect).ok_or(after)?;
    }
    text.extend(unix_lines(rest.into()).bytes());
    Ok((text, escapes))
}

/// A checkout on Windows must not change what a text that spans lines means.
fn unix_lines(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text }
}

/// Reads what follows a backslash. RON and JSON each take the other's escapes too.
fn escape(
    rest: &mut &str,
    text: &mut Vec<u8>,
    escapes: &mut Escapes,
    dialect: Dialect,
) -> Option<()> {
    fn hex(rest: &mut &str, digits: usize) -> Option<u32> {
        let (number, after) = rest
            .split_at_checked(digits)
            .filter(|(number, _)| number.bytes().all(|b| b.is_ascii_hexdigit()))?;
        *rest = after;
        u32::from_str_radix(number, 16).ok()
    }
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    let c = match letter {
        '"' | '\'' | '\\' | '/' => letter,
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        '0' if dialect == Dialect::Ron => '\0',
        'b' if dialect != Dialect::Ron => '\u{8}',
        'f' if dialect != Dialect::Ron => '\u{c}',
        'x' => {
            *escapes = Escapes::Other;
            return hex(rest, 2).map(|byte| text.push(byte as u8));
        }
        '\n' | '\r' => {
            *rest = rest.trim_start_matches([' ', '\t', '\n', '\r']);
            return Some(());
        }
        'u' if let Some(inner) = rest.strip_prefix('{') => {
            *rest = inner;
            let code = hex(rest, inner.find('}')?)?;
            *rest = &rest[1..];
            char::from_u32(code)?
        }
        'u' => match hex(rest, 4)? {
            high @ 0xd800..0xdc00 => {
                *rest = rest.strip_prefix("\\u")?;
                char::decode_utf16([high as u16, hex(rest, 4)? as u16]).next()?.ok()?
            }
            code => char::from_u32(code)?,
        },
        _ => return None,
    };
    *escapes = Escapes::of(letter).max(*escapes);
    text.extend(c.encode_utf8(&mut [0; 4]).bytes());
    Some(())
}
