//! Parsing brackets and the items between them.

use super::Parser;
use crate::{
    diagnostic::code::Code,
    lexer::first_line,
    limits::Limit,
    source::Span,
    tree::{Bracket, Dialect, Group, Item, Kind, Node},
};

impl<'a> Parser<'a, '_> {
    /// The parser is at an opening bracket.
    pub(super) fn group(&mut self, name: Option<Node<'a>>, streamed: bool) -> Node<'a> {
        let (opener, start) =
            (self.next_char(), name.as_ref().map_or(self.at, |name| name.span.start as usize));
        let mark = self.peek();
        self.at += 1;
        self.rest_of_group(name, Span::new(start, opener.start as usize), opener, mark, streamed)
    }

    /// Parses on from an opening bracket, `mark`. `before` is the span of the name before it.
    fn rest_of_group(
        &mut self,
        name: Option<Node<'a>>,
        before: Span,
        opener: Span,
        mark: Option<u8>,
        streamed: bool,
    ) -> Node<'a> {
        let start = before.start as usize;
        let (bracket, closer) = match mark {
            Some(b'(') => (Bracket::Round, b')'),
            Some(b'[') => (Bracket::Square, b']'),
            _ => (Bracket::Curly, b'}'),
        };
        if self.open.len() >= Limit::Nesting.get() {
            self.give_up(
                Code::Limit,
                opener,
                &format!("brackets are nested more than {} deep", Limit::Nesting),
                &Limit::Nesting.help("flatten the data"),
            );
            return self.node(start, Kind::Error);
        }
        self.open.push(closer);
        let mut items = Vec::new();
        let closed = self.items(&mut items, closer, streamed && bracket == Bracket::Square);
        self.open.pop();
        if !closed && !self.gave_up && opener.start < opener.end {
            self.unclosed(opener, closer, &mut items);
        }
        if bracket == Bracket::Round && self.dialect == Dialect::Ron {
            self.doubt_commas(&items);
        }
        let own = self.comments.partition_point(|comment| comment.start < before.start);
        let comments = self.comments.drain(own..).collect();
        self.node(start, Kind::Group(Group { name: name.map(Box::new), bracket, items, comments }))
    }

    /// Reads items up to and including `closer`. `false` if that never comes.
    fn items(&mut self, items: &mut Vec<Item<'a>>, closer: u8, streamed: bool) -> bool {
        loop {
            self.skip_gap();
            match self.peek() {
                None => return false,
                Some(byte) if byte == closer => {
                    self.at += 1;
                    return true;
                }
                Some(byte @ (b')' | b']' | b'}')) => {
                    if self.belongs_to_outer_group(byte) {
                        return false;
                    }
                    let message =
                        format!("expected `{}`, found `{}`", closer as char, byte as char);
                    self.reporter
                        .error(Code::Syntax, self.next_char(), message)
                        .set_help("each closing bracket must match the last one that was opened");
                    self.at += 1;
                    // Either it stands for the right bracket, or it is one too many.
                    let line =
                        self.reporter.file.slice(self.reporter.file.line_at(self.at as u32).1);
                    let line = &line[..line.floor_char_boundary(400)];
                    let (openers, closers) = (
                        line.matches(['(', '[', '{']).count(),
                        line.matches([')', ']', '}']).count(),
                    );
                    let extra = self.open.contains(&byte) || (1..closers).contains(&openers);
                    if !extra {
                        return true;
                    }
                    self.at += usize::from(self.peek() == Some(b','));
                }
                Some(b',') => {
                    self.reporter
                        .error(
                            Code::Syntax,
                            self.next_char(),
                            "a value is missing before this comma",
                        )
                        .set_help("write the value, or remove the comma");
                    self.at += 1;
                }
                Some(_) if self.values >= Limit::Values.get() => {
                    self.too_many_values(self.next_char())
                }
                Some(_) => self.item_and_comma(items, streamed),
            }
        }
    }

    pub(super) fn too_many_values(&mut self, span: Span) {
        let message = format!("there are more than {} values here", Limit::Values);
        self.give_up(
            Code::Limit,
            span,
            &message,
            &Limit::Values.help("move bulk data into a file of its own"),
        );
    }

    /// Whether a bracket that does not close this group closes one round it: it starts a line, or
    /// the group that it would close began on this line.
    fn belongs_to_outer_group(&self, closer: u8) -> bool {
        let before =
            &self.text[self.text.floor_char_boundary(self.at.saturating_sub(400))..self.at];
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let opener = match closer {
            b')' => '(',
            b']' => '[',
            _ => '{',
        };
        self.open.contains(&closer)
            && (line.trim().is_empty()
                || line.matches(opener).count() > line.matches(closer as char).count())
    }

    fn item_and_comma(&mut self, items: &mut Vec<Item<'a>>, streamed: bool) {
        let (errors, rest, at) = (self.reporter.errors, self.rest(), self.at);
        let mut end = match self
            .stream
            .as_mut()
            .filter(|_| streamed)
            .and_then(|stream| stream.quickly(rest, at))
        {
            Some(length) => {
                self.at += length;
                self.at
            }
            None => {
                let (before, item) =
                    (self.values, if streamed { self.entity() } else { self.item() });
                let end = item.value.span.end as usize;
                match &mut self.stream {
                    Some(stream) if streamed => {
                        stream.element(item.value, self.reporter);
                        self.values = before;
                    }
                    _ => {
                        items.push(item);
                        self.values += 1;
                    }
                }
                end
            }
        };
        for orphan in std::mem::take(&mut self.orphans) {
            end = orphan.value.span.end as usize;
            match &mut self.stream {
                Some(stream) if streamed => stream.element(orphan.value, self.reporter),
                _ => items.push(orphan),
            }
        }
        self.skip_gap();
        match self.peek() {
            Some(b',') => self.at += 1,
            None | Some(b')' | b']' | b'}') => {}
            Some(b';') => {
                self.reporter
                    .warning(Code::Respelled, self.next_char(), "`;` is read as a comma")
                    .set_help("write `,`");
                self.reporter.fix(self.next_char(), ",", true);
                self.at += 1;
            }
            Some(_) if self.reporter.errors > errors && !streamed => {}
            Some(_) => self.missing_comma(items, end),
        }
    }

    fn missing_comma(&mut self, items: &mut [Item<'a>], end: usize) {
        let same_line = !self.text.get(end..self.at).unwrap_or_default().contains(['\n', '\r']);
        let line = first_line(self.rest());
        let junk = &line[..line.find([',', ')', ']', '}']).unwrap_or(line.len())];
        // `Big Orc`, `models/orc.obj` and `5 kg` are one bad value, not two good ones.
        if same_line
            && !junk.contains([':', '(', '[', '{', '"'])
            && let Some(Item { key: Some(_), value }) = items.last_mut()
        {
            self.at += junk.len();
            let span = Span::new(value.span.start as usize, self.at);
            let help = match value.kind {
                Kind::Number(_) => {
                    "write a plain number, with no spaces, units or arithmetic".into()
                }
                _ => {
                    format!("text goes in double quotes: {:?}", self.text[span.range()].trim_end())
                }
            };
            self.reporter.error(Code::Syntax, span, "this is not one value").set_help(help);
            value.kind = Kind::Error;
            self.at += usize::from(self.peek() == Some(b','));
        } else {
            self.reporter
                .error(Code::Syntax, Span::new(end, end), "a comma is missing here")
                .set_help("add `,` after this value");
            self.reporter.fix(Span::new(end, end), ",", !same_line);
        }
    }

    /// An element of a scene's `entities`. A `:` after its bracket is a mistyped comma, and must not
    /// turn it into the key of the next one.
    fn entity(&mut self) -> Item<'a> {
        let first = self.value(false);
        if first.group().is_some() {
            return Item { key: None, value: first };
        }
        let item = self.item_from(first);
        self.labels.extend(item.key.as_ref().map(|key| key.span));
        item
    }

    fn item(&mut self) -> Item<'a> {
        let first = self.value(false);
        self.item_from(first)
    }

    /// `first` is the item's key or, if no colon follows, its value.
    fn item_from(&mut self, first: Node<'a>) -> Item<'a> {
        self.skip_gap();
        match self.peek() {
            Some(b':') => {}
            Some(b'=') => {
                self.reporter
                    .warning(Code::Respelled, self.next_char(), "`=` is read as `:`")
                    .set_help("write `:`");
                self.reporter.fix(self.next_char(), ":", true);
            }
            _ => return Item { key: None, value: first },
        }
        self.at += 1;
        self.skip_gap();
        let mut value = self.value(
            self.stream.is_some() && self.open.len() == 1 && first.name() == Some("entities"),
        );
        // In `a: b: 1`, the bracket before `b` is missing.
        if self.peek() == Some(b':') && value.name().is_some() && value.span.end as usize == self.at
        {
            let (mark, here) = (
                if matches!(value.kind, Kind::Word(_)) { b'(' } else { b'{' },
                Span { end: value.span.start, ..value.span },
            );
            let message =
                format!("a value is missing before this name, or an opening `{}`", mark as char);
            self.reporter.error(Code::Syntax, value.span, message).set_help(format!(
                "add `{}` after the `:` before it, or a value and a comma",
                mark as char
            ));
            self.at = here.start as usize;
            value = Node {
                kind: Kind::Error,
                ..self.rest_of_group(None, here, here, Some(mark), false)
            };
        }
        if self.decimal_comma(&value) {
            while self.decimal_comma_tail() {}
            value.kind = Kind::Error;
        }
        Item { key: Some(first), value }
    }

    /// Passes over the further groups of `1,000,000`.
    fn decimal_comma_tail(&mut self) -> bool {
        let digits = self.rest().strip_prefix(',').map_or(0, |after| {
            after.bytes().take_while(|b| b.is_ascii_digit() || *b == b'.').count()
        });
        self.at += if digits > 0 { digits + 1 } else { 0 };
        digits > 0
    }

    /// Reports an unclosed bracket. Items that are indented no further than its line were meant for
    /// the group round it, and go there.
    fn unclosed(&mut self, opener: Span, closer: u8, items: &mut Vec<Item<'a>>) {
        let file = std::sync::Arc::clone(&self.reporter.file);
        let indent = |offset: u32| {
            let line = file.line_at(offset).1;
            let depth = file.slice(line).bytes().take_while(u8::is_ascii_whitespace).count();
            (depth, line.start as usize + depth == offset as usize)
        };
        let outer = indent(opener.start).0;
        let stray = items
            .iter()
            .position(|item| matches!(indent(item.span().start), (depth, true) if depth <= outer));
        if let Some(stray) = stray.filter(|_| !self.open.is_empty()) {
            self.orphans = items.split_off(stray);
        }
        let after = items.last().map_or(opener, Item::span).end;
        let help =
            format!("add `{}`, probably after line {}", closer as char, file.line_at(after).0);
        self.reporter
            .error(Code::Syntax, opener, format!("this `{}` is never closed", file.slice(opener)))
            .set_help(help);
    }

    /// `(1,5, 2)` is three numbers, but was more likely typed for two.
    fn doubt_commas(&mut self, items: &[Item<'a>]) {
        let whole = |item: &Item<'_>| {
            item.key.is_none()
                && matches!(&item.value.kind, Kind::Number(digits) if !digits.contains('.'))
        };
        if items.len() < 3 || !items.iter().all(whole) {
            return;
        }
        let tight = |pair: &&[Item<'_>]| pair[0].value.span.end + 1 == pair[1].value.span.start;
        if let Some(pair) = items.windows(2).find(tight)
            && !items.windows(2).all(|pair| tight(&pair))
        {
            self.reporter.warning(Code::Respelled, pair[0].span().to(pair[1].span()), "this is read as two numbers").set_help("a fraction is written with a point, as in 1.5; otherwise put a space after the comma");
        }
    }
}
