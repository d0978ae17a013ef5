//! The marks, names, numbers and strings of a text scene. It takes only spellings that the parser
//! and the checker take without a word, and gives `None` at any other.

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
        while self.is_toml() && (self.byte() == b'-' || IN_WORD[usize::from(self.byte())]) {
            self.at += 1;
        }
        let word = self.text.get(start..self.at)?;
        (!word.is_empty() && (!self.is_toml() || word.is_ascii())).then_some(word)
    }

    /// Text in quotes.
    #[inline]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        if self.eat(b'"').is_none() {
            return self.literal().map(Cow::Borrowed);
        }
        let (start, rest) = (self.at, self.rest());
        let length = rest.iter().position(|&byte| STOPS_STRING[usize::from(byte)])?;
        if rest[length] != b'"' {
            return self.escaped(b'"').map(Cow::Owned);
        }
        self.at += length + 1;
        self.text.get(start..start + length).map(Cow::Borrowed)
    }

    /// TOML's text in single quotes, which has no escapes.
    #[cold]
    fn literal(&mut self) -> Option<&'a str> {
        let rest = self.rest().strip_prefix(b"'").filter(|_| self.is_toml())?;
        let length = rest.iter().position(|&byte| byte == b'\'' || byte.is_ascii_control())?;
        (rest[length] == b'\'').then(|| self.at += length + 2)?;
        self.text.get(self.at - length - 1..self.at - 1)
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
        if matches!(self.byte(), b'"' | b'\'') {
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

    /// A decimal number's text, and whether it has a point.
    pub fn decimal(&mut self) -> Option<(&'a str, bool)> {
        let length = self.whole()?.len();
        let (start, has_point) = (self.at - length, self.byte() == b'.');
        if has_point {
            self.at += 1;
            self.digits()?;
        }
        if matches!(self.byte(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        Some((self.text.get(start..self.at)?, has_point))
    }

    /// A number with a point and at most 15 digits, read in one pass. `None` reads nothing.
    ///
    /// An `f64` holds those digits and that power of ten exactly, so their quotient is correctly
    /// rounded. Rounding it again is right too, unless it lies halfway between two `f32`s.
    #[inline(always)]
    pub fn short_decimal(&mut self) -> Option<f32> {
        const POWERS: [f64; 15] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
        const HALFWAY: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1);
        let (text, mut digits) = (self.text.as_bytes(), 0_u64);
        let mut read_digits = |mut at: usize| {
            while let Some(digit @ b'0'..=b'9') = text.get(at) {
                (digits, at) =
                    (digits.wrapping_mul(10).wrapping_add((digit - b'0').into()), at + 1);
            }
            at
        };
        let is_negative = self.byte() == b'-';
        let start = self.at + usize::from(is_negative);
        let point = read_digits(start);
        let is_plain = text.get(point) == Some(&b'.')
            && point > start
            && (text[start] != b'0' || point == start + 1);
        let end = is_plain.then(|| read_digits(point + 1))?;
        if end == point + 1 || end - start > 16 || matches!(text.get(end), Some(b'e' | b'E')) {
            return None;
        }
        let size = digits as i64 as f64 / POWERS.get(end - point - 1)?;
        (size.to_bits() % (2 * HALFWAY) != HALFWAY).then(|| {
            self.at = end;
            if is_negative { -size as f32 } else { size as f32 }
        })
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
