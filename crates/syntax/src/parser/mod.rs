//! The parser of RON, and of JSON, which is all but a subset. It reports a mistake, makes the
//! likeliest sense of it, and goes on.
//!
//! The `ron` crate keeps no spans or comments, stops at the first error and accepts duplicate keys.

mod groups;
mod strings;

pub(crate) use strings::bytes_of;
pub use strings::unescaped;

use crate::{
    diagnostic::{code::Code, reporter::Reporter},
    lexer::{TokenKind, after_gap, lex},
    source::Span,
    tree::{Dialect, Document, Escapes, Item, Kind, Node},
};
use std::borrow::Cow;

/// Takes the elements of a scene's `entities` list one at a time, so that no tree of the whole
/// scene is ever built.
pub trait Stream {
    /// Reads one element from the start of `text`, if it needs no message, and
    /// returns its length.
    fn quickly(&mut self, text: &str, offset: usize) -> Option<usize>;
    fn element(&mut self, node: Node<'_>, reporter: &mut Reporter);
}

pub struct Parser<'a, 's> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    reporter: &'s mut Reporter,
    /// The closing brackets that are awaited, outermost first.
    open: Vec<u8>,
    /// Items that turned out to belong to an outer group, whose bracket was not closed.
    orphans: Vec<Item<'a>>,
    /// Nothing after this point can be trusted, so nothing more is reported.
    gave_up: bool,
    /// The items that the tree holds.
    values: usize,
    stream: Option<&'s mut dyn Stream>,
    /// The keys that elements of the stream were given.
    labels: Vec<Span>,
    /// The comments whose group is still open.
    comments: Vec<Span>,
    first_comment: Option<Span>,
    has_extensions: bool,
}

impl<'a, 's> Parser<'a, 's> {
    pub fn new(text: &'a str, dialect: Dialect, reporter: &'s mut Reporter) -> Self {
        Self {
            text,
            at: 0,
            dialect,
            reporter,
            open: Vec::new(),
            orphans: Vec::new(),
            gave_up: false,
            values: 0,
            stream: None,
            labels: Vec::new(),
            comments: Vec::new(),
            first_comment: None,
            has_extensions: false,
        }
    }

    pub fn starting_at(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub fn streaming(self, stream: &'s mut dyn Stream) -> Self {
        Self { stream: Some(stream), ..self }
    }

    /// The one value that is the rest of the text. `example` shows what an empty text should hold.
    pub fn document(mut self, example: &str) -> Document<'a> {
        let root = self.root(example);
        // After an error, they are more likely the fields of an entity whose bracket was misplaced.
        if self.reporter.errors == 0 {
            for &label in &self.labels {
                self.reporter
                    .warning(
                        Code::LostData,
                        label,
                        "`entities` is a list, so this label is not kept",
                    )
                    .set_help("remove it; an entity is known by the `id` inside it");
            }
        }
        Document {
            root,
            comments: self.comments.into(),
            first_comment: self.first_comment,
            has_extensions: self.has_extensions,
        }
    }

    fn root(&mut self, example: &str) -> Node<'a> {
        let start = self.at;
        self.skip_gap();
        if self.peek().is_none() && !self.gave_up {
            let what = if start == 0 { "this file is empty" } else { "the value is empty" };
            self.reporter
                .error(Code::EmptyFile, Span::new(start, start), what)
                .set_help(format!("write, for example, `{example}`"));
            return self.node(start, Kind::Error);
        }
        let errors = self.reporter.errors;
        let node = self.value(false);
        self.skip_gap();
        if self.peek().is_some_and(|byte| matches!(byte, b',' | b';' | 0x1a))
            && self.rest()[1..].trim().is_empty()
        {
            self.reporter
                .warning(Code::Respelled, self.next_char(), "nothing belongs after the end")
                .set_help("remove it");
            self.reporter.fix(self.next_char(), "", true);
        } else if self.peek().is_some()
            && !self.decimal_comma(&node)
            && errors == self.reporter.errors
        {
            let help = match self.peek() {
                _ if start > 0 || self.reporter.file.path.as_os_str().is_empty() => {
                    "give one value; a vector has commas between its numbers".into()
                }
                Some(b':') => format!("the whole file goes inside brackets, as in `{example}`"),
                _ => "a file holds one value; is there a closing bracket too many above?".into(),
            };
            self.reporter
                .error(Code::Syntax, self.next_char(), "unexpected text after the end")
                .set_help(help);
            return self.node(start, Kind::Error);
        }
        if self.gave_up { self.node(start, Kind::Error) } else { node }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn next_char(&self) -> Span {
        Span::new(self.at, self.at + self.rest().chars().next().map_or(0, char::len_utf8))
    }

    #[inline]
    fn node(&self, start: usize, kind: Kind<'a>) -> Node<'a> {
        Node { span: Span::new(start, self.at), kind }
    }

    fn give_up(&mut self, code: Code, span: Span, message: &str, help: &str) {
        if !std::mem::replace(&mut self.gave_up, true) {
            self.reporter.error(code, span, message).set_help(help);
        }
        self.at = self.text.len();
    }

    /// Passes over white space and comments.
    #[inline]
    fn skip_gap(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\n' | b'\t' | b'\r' | 0x0b | 0x0c) => self.at += 1,
                Some(b'/' | b'#' | b'<' | b'=' | b'>' | 0x80..) if self.skip_unusual() => {}
                _ => return,
            }
        }
    }

    /// `false` if the next token is not part of a gap.
    fn skip_unusual(&mut self) -> bool {
        let (kind, length) = lex(self.rest());
        if !kind.is_gap() {
            return false;
        }
        let (span, first) = (Span::new(self.at, self.at + length), self.next_char());
        self.at += length;
        match kind {
            TokenKind::Comment { closed: true } => self.keep_comment(span),
            TokenKind::Comment { closed: false } => {
                let opener = Span { end: span.start + 2, ..span };
                self.give_up(
                    Code::Syntax,
                    opener,
                    "this comment is never closed",
                    "end it with `*/`",
                );
            }
            TokenKind::HashComment => {
                self.reporter
                    .warning(
                        Code::Respelled,
                        first,
                        "`#` does not start a comment here; it is read as one",
                    )
                    .set_help("write `//`");
                self.reporter.fix(first, "//", true);
                self.keep_comment(span);
            }
            // RON's extensions only allow spellings that are read anyway.
            TokenKind::Attribute => self.has_extensions = true,
            TokenKind::ConflictMarker => self.give_up(
                Code::MergeConflict,
                span,
                "this file has an unresolved merge conflict",
                "keep one side, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
            ),
            TokenKind::OddSpace(c) => {
                let message =
                    format!("the invisible character U+{:04X} is read as a space", c as u32);
                self.reporter.once(Code::Respelled, false, span, message).set_help(
                    "it may have been pasted from a web page; retype it as a plain space",
                );
                self.reporter.fix(span, " ", true);
            }
            _ => {}
        }
        true
    }

    fn keep_comment(&mut self, span: Span) {
        self.first_comment.get_or_insert(span);
        self.comments.push(span);
    }

    /// One value. If it is a list and `streamed`, its elements go to the stream instead.
    fn value(&mut self, streamed: bool) -> Node<'a> {
        let (start, rest) = (self.at, self.rest());
        let (kind, length) = lex(rest);
        match kind {
            TokenKind::Open(_) => self.group(None, streamed),
            TokenKind::Word => self.word(length),
            TokenKind::Number => {
                self.at += length;
                self.node(start, Kind::Number(Cow::Borrowed(&rest[..length])))
            }
            TokenKind::Bytes => self.bytes(length),
            TokenKind::Quoted { closed: true } => self.quoted(length),
            TokenKind::Quoted { closed: false } => self.unterminated(length),
            TokenKind::Raw { hashes, closed } => self.raw_string(length, hashes, closed),
            TokenKind::Typographic => self.typographic(),
            TokenKind::CodeFence => {
                self.give_up(
                    Code::Syntax,
                    self.next_char(),
                    "this is a Markdown code fence",
                    "remove the lines of backticks",
                );
                self.node(start, Kind::Error)
            }
            TokenKind::End | TokenKind::Comma | TokenKind::Close(_) => {
                if !self.gave_up {
                    self.reporter
                        .error(Code::Syntax, self.next_char(), "a value is missing here")
                        .set_help("write one, or remove the name before it");
                }
                self.node(start, Kind::Error)
            }
            _ => self.unexpected(rest.chars().next().unwrap_or_default()),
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
        self.reporter
            .error(Code::Syntax, self.next_char(), format!("unexpected character {c:?}"))
            .set_help(help);
        self.at += c.len_utf8();
        self.at += self
            .rest()
            .find([',', '(', ')', '[', ']', '{', '}', '"', '\n', '\r'])
            .unwrap_or(self.rest().len());
        self.node(start, Kind::Error)
    }

    fn word(&mut self, length: usize) -> Node<'a> {
        let start = self.at;
        self.at += length;
        let word = self.node(start, Kind::Word(Cow::Borrowed(&self.text[start..self.at])));
        if self.peek() == Some(b'"') {
            self.at += 1;
            self.reporter
                .error(Code::Syntax, Span::new(start, self.at), "this text has no opening quote")
                .set_help("add `\"` before it");
            return self
                .node(start, Kind::Text(self.text[start..self.at - 1].into(), Escapes::None));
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
    fn decimal_comma(&mut self, value: &Node<'_>) -> bool {
        let (Kind::Number(whole), Some(after)) = (&value.kind, self.rest().strip_prefix(','))
        else {
            return false;
        };
        let fraction =
            &after[..after.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(after.len())];
        if fraction.is_empty()
            || value.span.end as usize != self.at
            || after_gap(after, lex(after).1 as u32).starts_with(':')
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
        self.reporter
            .error(
                Code::Syntax,
                Span::new(value.span.start as usize, self.at),
                "a number cannot have a comma in it",
            )
            .set_help(help);
        if !whole.contains('.') && !fraction.contains('.') {
            self.reporter.fix(
                Span::new(value.span.start as usize, self.at),
                format!("{whole}.{fraction}"),
                false,
            );
        }
        true
    }
}
