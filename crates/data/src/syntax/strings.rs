//! Parsing quoted text.

use super::{Dialect, Escapes, Kind, Node, Parser};
use crate::source::Span;
use std::borrow::Cow;

pub(super) const BACKSLASH_HELP: &str = "in a path, use `/`; for a real backslash, write `\\\\`";

impl<'a> Parser<'a, '_> {
    pub(super) fn string(&mut self) -> Node<'a> {
        let start = self.at;
        let kind =
            self.quoted(b'"').map_or(Kind::Error, |(text, escapes)| Kind::Text(text, escapes));
        self.node(start, kind)
    }

    /// A `char`; or text, as other languages quote it.
    pub(super) fn single_quoted(&mut self) -> Node<'a> {
        let start = self.at;
        let kind = match self.quoted(b'\'') {
            None => Kind::Error,
            Some((text, _)) if let Ok(c) = text.parse() => Kind::Char(c),
            Some((text, escapes)) => {
                self.sink
                    .warning(Span::new(start, self.at), "single quotes are read as double quotes")
                    .set_help(format!("write {text:?}"));
                self.sink.fix(
                    Span::new(start, self.at),
                    format!("{text:?}"),
                    escapes == Escapes::None,
                );
                Kind::Text(text, escapes)
            }
        };
        self.node(start, kind)
    }

    pub(super) fn curly_quoted(&mut self) -> Node<'a> {
        let (start, opener) = (self.at, self.next_char());
        self.at = opener.end as usize;
        let line = self.rest_of_line();
        // An apostrophe, or a quote within the text, is not its end.
        let single = self.text[start..].starts_with(['‘', '’', '`']);
        let is_quote = |c: char| if single { "‘’`'" } else { "“”»\"" }.contains(c);
        let closer = line.match_indices(is_quote).find(|(at, quote)| {
            line[at + quote.len()..]
                .trim_start()
                .chars()
                .next()
                .is_none_or(|c| ",;:=)]}/".contains(c))
        });
        let end = closer.or(line.match_indices(is_quote).next());
        let text = &line[..end.map_or(line.len(), |(at, _)| at)];
        let certain = closer.is_some() && !text.contains(is_quote) && !text.contains(['"', '\\']);
        self.at += text.len() + end.map_or(0, |(_, quote)| quote.len());
        self.sink
            .error(
                Span::new(start, self.at),
                "these are typographic quotes, as a word processor makes them",
            )
            .set_help(format!("use straight double quotes: {text:?}"));
        self.sink.fix(Span::new(start, self.at), format!("{text:?}"), certain);
        self.node(start, Kind::Text(text.into(), Escapes::None))
    }

    pub(super) fn raw_string(&mut self) -> Node<'a> {
        let (start, rest) = (self.at, &self.rest()[1..]);
        let hashes = rest.len() - rest.trim_start_matches('#').len();
        let (body, closer) = (&rest[hashes + 1..], format!("\"{}", &rest[..hashes]));
        let Some(length) = body.find(&closer) else {
            self.give_up(
                Span::new(start, start + hashes + 2),
                "this text is never closed",
                &format!("end it with `{closer}`"),
            );
            return self.node(start, Kind::Error);
        };
        self.at += 2 * hashes + 3 + length;
        self.node(start, Kind::Text(unix_lines(body[..length].into()), Escapes::None))
    }

    /// The text between two `quote`s; `None` after a mistake.
    fn quoted(&mut self, quote: u8) -> Option<(Cow<'a, str>, Escapes)> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let (mut end, mut escaped, mut multiline) = (start + 1, false, false);
        while let Some(&byte) = bytes.get(end).filter(|&&byte| byte != quote) {
            escaped |= byte == b'\\';
            multiline |= byte == b'\n' || byte == b'\r';
            end += 1 + usize::from(byte == b'\\');
        }
        // Text may span lines, so a missing quote shows only in what follows the next one.
        let after = self.text.get(end + 1..).map(str::trim_start);
        if after.is_none_or(|after| {
            multiline && !after.is_empty() && !after.starts_with([',', ')', ']', '}', ':', '/'])
        }) {
            return self.unterminated();
        }
        self.at = end + 1;
        let raw = &self.text[start + 1..end];
        match (escaped, multiline) {
            (false, false) => Some((raw.into(), Escapes::None)),
            (false, true) => Some((unix_lines(raw.into()), Escapes::None)),
            (true, _) => self.unescape(raw, start + 1),
        }
    }

    fn unterminated<T>(&mut self) -> Option<T> {
        let line = self.rest_of_line();
        let body = line.trim_end_matches([',', ')', ']', '}', ' ', '\t']);
        let help = match body.chars().last() {
            _ if body.ends_with("\\\"") => format!(
                "a backslash takes away the meaning of the quote after it; {BACKSLASH_HELP}"
            ),
            Some('”' | '“') => "it ends in a typographic quote; use a straight one".into(),
            _ => "add the closing quote".into(),
        };
        self.sink
            .error(Span::new(self.at, self.at + body.len()), "this text has no closing quote")
            .set_help(help);
        self.at += body.len();
        None
    }

    fn unescape(&mut self, raw: &str, offset: usize) -> Option<(Cow<'a, str>, Escapes)> {
        let (mut text, mut escapes, mut rest) = (Vec::new(), Escapes::None, raw);
        while let Some((plain, after)) = rest.split_once('\\') {
            text.extend(unix_lines(plain.into()).bytes());
            rest = after;
            if escape(&mut rest, &mut text, &mut escapes, self.dialect).is_none() {
                let at = offset + raw.len() - after.len() - 1;
                let shown: String = after.chars().take(1).collect();
                self.sink
                    .error(
                        Span::new(at, at + 1 + shown.len()),
                        format!(
                            "a backslash starts an escape, and `\\{shown}…` is not a valid one"
                        ),
                    )
                    .set_help(BACKSLASH_HELP);
                return None;
            }
        }
        text.extend(unix_lines(rest.into()).bytes());
        let text = String::from_utf8(text).inspect_err(|_| {
            self.sink
                .error(
                    Span::new(offset, offset + raw.len()),
                    "the `\\x` escapes of this text are not UTF-8",
                )
                .set_help(BACKSLASH_HELP);
        });
        Some((text.ok()?.into(), escapes))
    }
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

impl Escapes {
    pub(super) fn of(letter: char) -> Self {
        match letter {
            'n' => Self::Newline,
            't' | 'r' | '0' | 'b' | 'f' | 'e' | 'x' => Self::Other,
            _ => Self::None,
        }
    }
}
