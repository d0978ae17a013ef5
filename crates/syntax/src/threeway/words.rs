//! A text's tokens in any dialect, and what can be told from those alone.

use crate::{
    lexer::{TokenKind, tokens},
    number::Number,
    tree::{Bracket, Dialect},
};
use muster_core::FieldType;
use std::ops::Range;

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(super) type Token = (TokenKind, Range<usize>);

pub(super) fn tokens_of(text: &str, dialect: Dialect) -> Box<dyn Iterator<Item = Token> + '_> {
    use toml_parser::lexer::TokenKind as Toml;
    if dialect != Dialect::Toml {
        let kind = |kind| if kind == TokenKind::Other(';') { TokenKind::Comma } else { kind };
        return Box::new(tokens(text, 0).map(move |token| (kind(token.0), token.1.range())));
    }
    Box::new(toml_parser::Source::new(text).lex().filter_map(|token| {
        let kind = match token.kind() {
            Toml::Eof => return None,
            Toml::Whitespace | Toml::Newline => TokenKind::Space,
            Toml::Comment => TokenKind::HashComment,
            Toml::Comma => TokenKind::Comma,
            Toml::Equals => TokenKind::Colon,
            Toml::LeftSquareBracket => TokenKind::Open(Bracket::Square),
            Toml::RightSquareBracket => TokenKind::Close(Bracket::Square),
            Toml::LeftCurlyBracket => TokenKind::Open(Bracket::Curly),
            Toml::RightCurlyBracket => TokenKind::Close(Bracket::Curly),
            _ => TokenKind::Word,
        };
        Some((kind, token.span().start()..token.span().end()))
    }))
}

pub(super) fn is_comment(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Comment { .. } | TokenKind::HashComment | TokenKind::Attribute)
}

/// The comments of a text, in order.
pub fn comments_of(text: &str, dialect: Dialect) -> Vec<&str> {
    if !text.contains(['/', '#']) {
        return Vec::new();
    }
    let comments = tokens_of(text, dialect).filter(|token| is_comment(token.0));
    comments.map(|token| text[token.1].trim_end()).collect()
}

/// A text without its layout, its comments and its last commas, and with one spelling for each number.
pub fn essence(text: &str, dialect: Dialect) -> String {
    let mut out = String::new();
    for (kind, range) in tokens_of(text, dialect).filter(|token| !token.0.is_gap()) {
        if matches!(kind, TokenKind::Close(_)) && out.ends_with(',') {
            out.pop();
        }
        let number =
            (kind == TokenKind::Number).then(|| Number::parse(&text[range.clone()])).flatten();
        // Beyond 15 digits, two whole numbers may be the same float.
        match number.and_then(|number| number.float(&FieldType::F64).ok()?.as_f64()) {
            Some(number) if number.abs() < 1e15 => out += &number.to_string(),
            _ => out += &text[range],
        }
    }
    out
}

/// The spaces that a text ends in, if they start a line.
pub(super) fn indent_of(lead: &str) -> Option<&str> {
    let line = &lead[lead.rfind(LINE_ENDS)? + 1..];
    Some(&line[..line.len() - line.trim_start().len()])
}

/// The text with `to` for `from` at the start of each line, except inside strings.
pub(super) fn reindented(text: &str, dialect: Dialect, from: &str, to: &str) -> String {
    if from == to || dialect == Dialect::Toml {
        return text.into();
    }
    let (from, to) = (format!("\n{from}"), format!("\n{to}"));
    let token = |(kind, range): Token| match kind {
        TokenKind::Space => text[range].replace(&from, &to),
        _ => text[range].to_owned(),
    };
    tokens_of(text, dialect).map(token).collect()
}

/// A value on one line, unless it has comments.
pub(super) fn flattened(text: &str, dialect: Dialect) -> String {
    if !text.contains(LINE_ENDS) || !comments_of(text, dialect).is_empty() {
        return text.into();
    }
    let (mut out, mut is_after_break) = (String::new(), false);
    for (kind, range) in tokens_of(text, dialect) {
        if kind == TokenKind::Space && (is_after_break || text[range.clone()].contains(LINE_ENDS)) {
            is_after_break = true;
            continue;
        }
        if std::mem::take(&mut is_after_break) {
            let is_closer = matches!(kind, TokenKind::Close(_));
            if is_closer && out.ends_with(',') {
                out.pop();
            }
            let is_at_curly = out.ends_with('{') || kind == TokenKind::Close(Bracket::Curly);
            if is_at_curly && dialect == Dialect::Ron || !is_closer && out.ends_with(',') {
                out.push(' ');
            }
        }
        out += &text[range];
    }
    out
}
