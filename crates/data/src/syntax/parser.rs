//! The parser: whole files, the gaps between tokens, and single values. It reports a mistake, makes
//! the likeliest sense of it, and goes on.

use super::{Dialect, Item, Kind, Node};
use crate::{
    sink::Sink,
    source::{SourceFile, Span},
};
use std::{borrow::Cow, sync::Arc};

/// Takes the elements of a scene's `entities` list one at a time, so that no tree of the whole
/// scene is ever built.
pub(crate) trait Stream {
    /// Reads one element from the start of `text`, if it is in the form that a save writes, and
    /// returns its length.
    fn quickly(&mut self, text: &str, offset: usize) -> Option<usize>;
    fn element(&mut self, node: Node<'_>, sink: &mut Sink);
}

/// The file's text from the first token at or after `offset`.
pub(crate) fn after_gap(file: &Arc<SourceFile>, offset: u32) -> &str {
    let mut unheard = Sink::new(file);
    let mut parser =
        Parser::new(&file.text, Dialect::Ron, &mut unheard).starting_at(offset as usize);
    parser.skip_gap();
    parser.rest()
}

pub(crate) struct Parser<'a, 's> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) dialect: Dialect,
    pub(super) sink: &'s mut Sink,
    /// The closing brackets that are awaited, outermost first.
    pub(super) open: Vec<u8>,
    /// Items that turned out to belong to an outer group, whose bracket was not closed.
    pub(super) orphans: Vec<Item<'a>>,
    /// Nothing after this point can be trusted, so nothing more is reported.
    pub(super) gave_up: bool,
    /// The items that the tree holds.
    pub(super) values: usize,
    pub(super) stream: Option<&'s mut dyn Stream>,
}

impl<'a, 's> Parser<'a, 's> {
    pub fn new(text: &'a str, dialect: Dialect, sink: &'s mut Sink) -> Self {
        Self {
            text,
            at: 0,
            dialect,
            sink,
            open: Vec::new(),
            orphans: Vec::new(),
            gave_up: false,
            values: 0,
            stream: None,
        }
    }

    pub fn starting_at(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub fn streaming(self, stream: &'s mut dyn Stream) -> Self {
        Self { stream: Some(stream), ..self }
    }

    /// The one value that is the rest of the text. `example` shows what an empty text should hold.
    pub fn document(mut self, example: &str) -> Node<'a> {
        let start = self.at;
        self.skip_gap();
        if self.peek().is_none() && !self.gave_up {
            let what = if start == 0 { "this file is empty" } else { "the value is empty" };
            self.sink
                .error(Span::new(start, start), what)
                .set_help(format!("write, for example, `{example}`"));
            return self.node(start, Kind::Error);
        }
        let errors = self.sink.errors;
        let node = self.value(false);
        self.skip_gap();
        if self.peek().is_some_and(|byte| matches!(byte, b',' | b';' | 0x1a))
            && self.rest()[1..].trim().is_empty()
        {
            self.sink
                .warning(self.next_char(), "nothing belongs after the end")
                .set_help("remove it");
            self.sink.fix(self.next_char(), "", true);
        } else if self.peek().is_some() && !self.decimal_comma(&node) && errors == self.sink.errors
        {
            let help = match self.peek() {
                _ if start > 0 || self.sink.file.path.as_os_str().is_empty() => {
                    "give one value; a vector has commas between its numbers".into()
                }
                Some(b':') => format!("the whole file goes inside brackets, as in `{example}`"),
                _ => "a file holds one value; is there a closing bracket too many above?".into(),
            };
            self.sink.error(self.next_char(), "unexpected text after the end").set_help(help);
            return self.node(start, Kind::Error);
        }
        if self.gave_up { self.node(start, Kind::Error) } else { node }
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub(super) fn next_char(&self) -> Span {
        Span::new(self.at, self.at + self.rest().chars().next().map_or(0, char::len_utf8))
    }

    #[inline]
    pub(super) fn node(&self, start: usize, kind: Kind<'a>) -> Node<'a> {
        Node { span: Span::new(start, self.at), kind }
    }

    pub(super) fn give_up(&mut self, span: Span, message: &str, help: &str) {
        if !std::mem::replace(&mut self.gave_up, true) {
            self.sink.error(span, message).set_help(help);
        }
        self.at = self.text.len();
    }

    pub(super) fn rest_of_line(&self) -> &'a str {
        self.rest().split(['\n', '\r']).next().unwrap_or_default()
    }

    /// Passes over white space and comments.
    #[inline]
    pub(super) fn skip_gap(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\n' | b'\t' | b'\r' | 0x0b | 0x0c) => self.at += 1,
                Some(b'/' | b'#' | b'<' | b'=' | b'>' | 0x80..) if self.skip_unusual() => {}
                _ => return,
            }
        }
    }

    fn skip_unusual(&mut self) -> bool {
        let (rest, start) = (self.rest(), self.at);
        let first = rest.chars().next().unwrap_or_default();
        if rest.starts_with("//") || rest.starts_with("/*") {
            self.sink.first_comment.get_or_insert(Span::new(start, start + 2));
        }
        if rest.starts_with("//") {
            self.at += self.rest_of_line().len();
        } else if rest.starts_with("/*") {
            self.block_comment();
        } else if let Some(after) =
            rest.strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix('!'))
            && after.trim_start().starts_with('[')
            && let Some(end) = rest.find(']')
        {
            // RON's extensions only allow spellings that are read anyway.
            self.sink.has_extensions = true;
            self.at += end + 1;
        } else if first == '#' && !rest[1..].starts_with(|c: char| c.is_ascii_hexdigit()) {
            self.sink
                .warning(self.next_char(), "`#` does not start a comment here; it is read as one")
                .set_help("write `//`");
            self.sink.fix(self.next_char(), "//", true);
            self.at += self.rest_of_line().len();
        } else if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| rest.starts_with(marker)) {
            let span = Span::new(start, start + self.rest_of_line().len());
            self.give_up(
                span,
                "this file has an unresolved merge conflict",
                "keep one side, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
            );
        } else if matches!(first, '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}') {
            self.at += first.len_utf8();
        } else if first.is_whitespace()
            || matches!(first, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
        {
            let message =
                format!("the invisible character U+{:04X} is read as a space", first as u32);
            self.sink
                .once(false, self.next_char(), message)
                .set_help("it may have been pasted from a web page; retype it as a plain space");
            self.sink.fix(self.next_char(), " ", true);
            self.at += first.len_utf8();
        }
        self.at > start
    }

    fn block_comment(&mut self) {
        let (start, mut depth) = (self.at, 0_usize);
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (self.at, depth) = (self.at + 2, depth + 1),
                [b'*', b'/', ..] if depth == 1 => return self.at += 2,
                [b'*', b'/', ..] => (self.at, depth) = (self.at + 2, depth - 1),
                [] => {
                    return self.give_up(
                        Span::new(start, start + 2),
                        "this comment is never closed",
                        "end it with `*/`",
                    );
                }
                _ => self.at += 1,
            }
        }
    }

    /// One value. If it is a list and `streamed`, its elements go to the stream instead.
    pub(super) fn value(&mut self, streamed: bool) -> Node<'a> {
        let (start, rest) = (self.at, self.rest());
        match rest.chars().next() {
            Some('(' | '[' | '{') => self.group(None, streamed),
            Some('"') => self.string(),
            Some('\'') => self.single_quoted(),
            Some('`') if rest.starts_with("```") => {
                self.give_up(
                    self.next_char(),
                    "this is a Markdown code fence",
                    "remove the lines of backticks",
                );
                self.node(start, Kind::Error)
            }
            Some('“' | '”' | '„' | '‘' | '’' | '«' | '`') => self.curly_quoted(),
            Some('0'..='9' | '-' | '+' | '.' | '−' | '–') => self.number(),
            Some('r') if rest[1..].trim_start_matches('#').starts_with('"') => self.raw_string(),
            Some(c) if c.is_alphabetic() || c == '_' => self.word(),
            None | Some(',' | ')' | ']' | '}') => {
                if !self.gave_up {
                    self.sink
                        .error(self.next_char(), "a value is missing here")
                        .set_help("write one, or remove the name before it");
                }
                self.node(start, Kind::Error)
            }
            Some(c) => self.unexpected(c),
        }
    }

    fn unexpected(&mut self, c: char) -> Node<'a> {
        let help = match c {
            '#' => "write a colour as numbers from 0 to 1, such as `(1.0, 0.5, 0.0)`".into(),
            '/' | '\\' => {
                "text, such as a path, goes in double quotes; a comment starts with `//`".into()
            }
            '\u{ff01}'..='\u{ff5e}' => format!(
                "this is a full-width character; type `{}`",
                char::from((c as u32 - 0xfee0) as u8)
            ),
            _ => "remove it, or put it in double quotes if it is text".into(),
        };
        let start = self.at;
        self.sink.error(self.next_char(), format!("unexpected character {c:?}")).set_help(help);
        self.at += c.len_utf8();
        self.at += self
            .rest()
            .find([',', '(', ')', '[', ']', '{', '}', '"', '\n', '\r'])
            .unwrap_or(self.rest().len());
        self.node(start, Kind::Error)
    }

    fn number(&mut self) -> Node<'a> {
        let (start, rest) = (self.at, self.rest());
        let (mut length, mut previous) = (rest.chars().next().map_or(0, char::len_utf8), 0);
        for &byte in &rest.as_bytes()[length..] {
            let exponent_sign = matches!(byte, b'+' | b'-') && matches!(previous, b'e' | b'E');
            if !(byte.is_ascii_alphanumeric()
                || matches!(byte, b'.' | b'_' | b'%')
                || exponent_sign)
            {
                break;
            }
            (length, previous) = (length + 1, byte);
        }
        self.at += length;
        self.node(start, Kind::Number(Cow::Borrowed(&rest[..length])))
    }

    fn word(&mut self) -> Node<'a> {
        let start = self.at;
        self.at += if self.rest().starts_with("r#") { 2 } else { 0 };
        loop {
            let rest = self.rest();
            self.at += rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            // `Kind::Spot`, `Kind.Spot` and `Body@2` are one word each, for the reader to judge.
            let joint = ["::", ".", "@"].into_iter().find(|joint| {
                self.rest()
                    .strip_prefix(joint)
                    .is_some_and(|after| after.starts_with(char::is_alphanumeric))
            });
            let Some(joint) = joint else { break };
            self.at += joint.len();
        }
        let word = self.node(start, Kind::Word(Cow::Borrowed(&self.text[start..self.at])));
        if self.peek() == Some(b'"') {
            self.at += 1;
            self.sink
                .error(Span::new(start, self.at), "this text has no opening quote")
                .set_help("add `\"` before it");
            return self.node(
                start,
                Kind::Text(self.text[start..self.at - 1].into(), super::Escapes::None),
            );
        }
        if matches!(self.peek(), Some(b':' | b',' | b')')) {
            return word;
        }
        self.skip_gap();
        match self.peek() {
            Some(b'(' | b'{') => self.group(Some(word), false),
            _ => word,
        }
    }

    /// Reports and passes over the `,5` of `250,5`, where a second value cannot be meant.
    pub(super) fn decimal_comma(&mut self, value: &Node<'_>) -> bool {
        let (Kind::Number(whole), Some(after)) = (&value.kind, self.rest().strip_prefix(','))
        else {
            return false;
        };
        let fraction =
            &after[..after.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(after.len())];
        if fraction.is_empty()
            || value.span.end as usize != self.at
            || after
                .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._".contains(c))
                .trim_start()
                .starts_with(':')
        {
            return false;
        }
        self.at += 1 + fraction.len();
        let help = match fraction.split('.').next().map(str::len) {
            _ if whole.contains('.') => {
                "several numbers go inside brackets, and one number has no comma in it".into()
            }
            Some(3) if fraction.len() > 3 => format!("write {whole}{fraction}"),
            Some(3) => format!(
                "write {whole}.{fraction} with a decimal point, or {whole}{fraction} if the comma marks thousands"
            ),
            _ => format!("write {whole}.{fraction} with a decimal point"),
        };
        self.sink
            .error(
                Span::new(value.span.start as usize, self.at),
                "a number cannot have a comma in it",
            )
            .set_help(help);
        if !whole.contains('.') && !fraction.contains('.') {
            self.sink.fix(
                Span::new(value.span.start as usize, self.at),
                format!("{whole}.{fraction}"),
                false,
            );
        }
        true
    }
}
