//! The marks, names, numbers and strings of a text scene. It takes only spellings that the parser
//! and the checker take without a word, and gives `None` at any other.

use fast_float2::FastFloat;
use muster_core::__private::looks_like_path;
use muster_syntax::{Dialect, Escapes, TokenKind, tokens, unescaped};
use std::borrow::Cow;

pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub dialect: Dialect,
}

/// The bytes of a bare name.
const IN_WORD: [bool; 256] = {
    let (mut all, mut byte) = ([false; 256], 0);
    while byte < 256 {
        all[byte] = matches!(byte as u8, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80..);
        byte += 1;
    }
    all
};

/// The bytes that end a string, or need a closer look.
const STOPS_STRING: [bool; 256] = {
    let (mut all, mut byte) = ([false; 256], 0);
    while byte < 256 {
        all[byte] = matches!(byte as u8, b'"' | b'\\' | ..b' ' | 0x7f);
        byte += 1;
    }
    all
};

impl<'a> Scanner<'a> {
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    #[inline]
    pub fn is_toml(&self) -> bool {
        self.dialect == Dialect::Toml
    }

    /// The next byte after white space and comments; 0 at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        match self.byte() {
            ..=b' ' | b'/' | b'#' => self.skip_gap(),
            byte => byte,
        }
    }

    fn skip_gap(&mut self) -> u8 {
        loop {
            match self.byte() {
                b' ' | b'\t' => self.at += 1,
                b'\n' => {
                    self.at += 1;
                    while self.rest().starts_with(b"    ") {
                        self.at += 4;
                    }
                }
                b'\r' if !self.is_toml() || self.rest().starts_with(b"\r\n") => self.at += 1,
                b'/' | b'#' if self.skip_comment().is_some() => {}
                byte => return byte,
            }
        }
    }

    fn skip_comment(&mut self) -> Option<()> {
        if self.is_toml() {
            let comment = self.rest().strip_prefix(b"#")?.iter();
            self.at +=
                1 + comment.take_while(|&&byte| byte == b'\t' || !byte.is_ascii_control()).count();
            return Some(());
        }
        let (kind, span) = tokens(self.text, self.at).next()?;
        (kind == TokenKind::Comment { closed: true }).then(|| self.at = span.end as usize)
    }

    /// Passes over spaces, but not to another line.
    #[inline]
    pub fn peek_in_line(&mut self) -> u8 {
        while matches!(self.byte(), b' ' | b'\t') {
            self.at += 1;
        }
        self.byte()
    }

    #[inline(always)]
    pub fn eat(&mut self, mark: u8) -> Option<()> {
        (self.peek() == mark).then(|| self.at += 1)
    }

    pub fn eat_in_line(&mut self, mark: u8) -> Option<()> {
        (self.peek_in_line() == mark).then(|| self.at += 1)
    }

    /// Checks that nothing but a comment is left of a line of TOML.
    pub fn end_line(&mut self) -> Option<()> {
        (matches!(self.peek_in_line(), b'\n' | b'\r' | b'#') || self.rest().is_empty())
            .then_some(())
    }

    /// Passes over `word`, if that is the whole of the next name.
    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word.as_bytes());
        let is_whole = after
            .is_some_and(|after| !after.first().is_some_and(|&byte| IN_WORD[usize::from(byte)]));
        self.at += if is_whole { word.len() } else { 0 };
        is_whole
    }

    /// A bare name.
    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| IN_WORD[usize::from(byte)]).count();
        let word = self.text.get(start..self.at)?;
        (!word.is_empty() && (!self.is_toml() || word.is_ascii())).then_some(word)
    }

    /// Text in double quotes.
    #[inline]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        self.eat(b'"')?;
        let (start, rest) = (self.at, self.rest());
        let length = rest.iter().position(|&byte| STOPS_STRING[usize::from(byte)])?;
        if rest[length] != b'"' {
            return self.escaped(b'"').map(Cow::Owned);
        }
        self.at += length + 1;
        self.text.get(start..start + length).map(Cow::Borrowed)
    }

    /// What is between here and the closing quote.
    #[inline(never)]
    pub fn escaped(&mut self, quote: u8) -> Option<String> {
        let (rest, mut length) = (self.rest(), 0);
        loop {
            length += match rest.get(length..)? {
                [byte, ..] if *byte == quote => break,
                [b'\\', b'"' | b'\\' | b'n', ..] => 2,
                [b'\\', b'u', b'{' | b'd' | b'D', ..] if self.is_toml() => return None,
                [b'\\', b'u', ..] => 2,
                [b'\\', b'\'' | b'/', ..] if !self.is_toml() => 2,
                [b'\\' | ..b' ' | 0x7f, ..] | [] => return None,
                _ => 1,
            };
        }
        let (text, escapes) = unescaped(self.text.get(self.at..self.at + length)?, self.dialect)?;
        self.at += length + 1;
        (escapes == Escapes::None || !looks_like_path(&text)).then_some(text)
    }

    /// A bare or quoted name.
    #[inline]
    pub fn name(&mut self) -> Option<Cow<'a, str>> {
        if self.byte() == b'"' {
            return self.string();
        }
        if !self.is_toml() && self.rest().starts_with(b"r#") {
            self.at += 2;
        }
        self.word().map(Cow::Borrowed)
    }

    /// The mark between a key and its value.
    #[inline(always)]
    pub fn colon(&mut self) -> Option<()> {
        if !self.is_toml() {
            return self.eat(b':');
        }
        self.eat_in_line(b'=')?;
        (!matches!(self.peek_in_line(), b'\n' | b'\r' | b'#')).then_some(())
    }

    /// A name and its colon.
    #[inline]
    pub fn key(&mut self) -> Option<Cow<'a, str>> {
        self.name().filter(|_| self.colon().is_some())
    }

    /// Passes over this name and its colon, if they come next with nothing between them.
    #[inline(always)]
    pub fn eat_key(&mut self, name: &str) -> bool {
        let (rest, name) = (self.rest(), name.as_bytes());
        let after = match rest {
            _ if self.is_toml() => None,
            [b'"', rest @ ..] => rest.strip_prefix(name).and_then(|rest| rest.strip_prefix(b"\":")),
            _ => rest.strip_prefix(name).and_then(|rest| rest.strip_prefix(b":")),
        };
        after.map(|after| self.at += rest.len() - after.len()).is_some()
    }

    /// Passes over digits, of which there must be one.
    #[inline(always)]
    fn digits(&mut self) -> Option<()> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| self.at += count)
    }

    /// A whole number's text. TOML allows no zero before it.
    #[inline(always)]
    pub fn whole(&mut self) -> Option<&'a str> {
        let is_negative = self.peek() == b'-';
        let start = self.at;
        self.at += usize::from(is_negative);
        (!matches!(self.rest(), [b'0', b'0'..=b'9', ..])).then(|| self.digits())??;
        self.text.get(start..self.at)
    }

    /// A decimal number, with its text, and whether that has a point. The point has digits on both
    /// sides, and TOML allows no zero before them.
    #[inline(always)]
    pub fn decimal<F: FastFloat>(&mut self) -> Option<(F, &'a [u8], bool)> {
        let rest = self.rest();
        let unsigned = rest.strip_prefix(b"-").unwrap_or(rest);
        let (whole, after) =
            unsigned.split_at(unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let has_point = match (whole, after) {
            ([] | [b'0', _, ..], _) => return None,
            (_, [b'.', b'0'..=b'9', ..]) => true,
            (_, [b'.', ..]) => return None,
            _ => false,
        };
        let (number, length) = fast_float2::parse_partial(rest).ok()?;
        self.at += length;
        Some((number, rest.get(..length)?, has_point))
    }

    /// After an item or an opening bracket: whether another item comes before `closer`.
    #[inline(always)]
    pub fn another(&mut self, is_first: bool, closer: u8) -> Option<bool> {
        let may_follow = is_first || self.eat(b',').is_some();
        if self.eat(closer).is_some() { Some(false) } else { may_follow.then_some(true) }
    }

    /// The opening bracket of named fields. Gives the closing one.
    #[inline]
    pub fn open_fields(&mut self) -> Option<u8> {
        let closer = match self.peek() {
            b'{' => b'}',
            b'(' if !self.is_toml() => b')',
            _ => return None,
        };
        self.at += 1;
        Some(closer)
    }

    /// The opening bracket of items with no names. Gives the closing one.
    #[inline]
    pub fn open_items(&mut self) -> Option<u8> {
        let closer = match self.peek() {
            b'[' => b']',
            b'(' if !self.is_toml() => b')',
            _ => return None,
        };
        self.at += 1;
        Some(closer)
    }
}
