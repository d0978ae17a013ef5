//! TOML, parsed by the `toml` crate and turned into the same tree as the other formats.

use crate::{
    diagnostic::{code::Code, reporter::Reporter},
    lexer::starts_with_conflict_marker,
    limits::Limit,
    parser::Stream,
    portable::ESCAPE_KEY,
    source::Span,
    tree::{BACKSLASH_HELP, Bracket, Document, Escapes, Group, Item, Kind, Node},
};
use std::collections::BTreeSet;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

const ENTITY: &str = "[[entities]]";

/// TOML has no closing bracket, so a saved scene starts and ends with these lines. They are comments, and
/// so a file that is written by hand needs neither.
pub const TOML_START: &str = "# Saved by Muster, up to the line \"# end\".";
pub const TOML_END: &str = "# end";

pub(crate) fn parse_toml<'a>(text: &'a str, reporter: &mut Reporter) -> Document<'a> {
    let mut first_comment = None;
    let root = parse_part(text, 0, &mut first_comment, reporter);
    document(root, first_comment)
}

/// A TOML file has no brackets round it, so its root table holds every comment.
fn document(root: Node<'_>, first_comment: Option<Span>) -> Document<'_> {
    Document { root, comments: Box::default(), first_comment, has_extensions: false }
}

fn comments(text: &str, offset: usize) -> BTreeSet<Span> {
    let tokens =
        text.contains('#').then(|| toml_parser::Source::new(text).lex()).into_iter().flatten();
    tokens
        .filter(|token| token.kind() == toml_parser::lexer::TokenKind::Comment)
        .map(|token| token.span().start()..token.span().end())
        .filter(|range| !matches!(text[range.clone()].trim_end(), TOML_START | TOML_END))
        .map(|range| shifted(range, offset))
        .collect()
}

/// The offset of each `[[entities]]` that starts a line.
fn entity_headers(text: &str) -> impl Iterator<Item = usize> {
    // Only a string of several lines could have such a line in it.
    let has_long_strings = text.contains("\"\"\"") || text.contains("'''");
    let tokens = has_long_strings.then(|| toml_parser::Source::new(text).lex());
    let mut tokens = tokens.into_iter().flatten().map(|token| token.span().start()).peekable();
    text.match_indices(ENTITY).map(|(at, _)| at).filter(move |&at| {
        while tokens.next_if(|&start| start < at).is_some() {}
        let before = text[..at].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n'))
            && (!has_long_strings || tokens.peek() == Some(&at))
    })
}

/// Hands a scene's entities to `stream` one by one, so that no tree of the whole file is ever made.
/// The result has all else, and an empty list for them.
pub fn stream_toml<'a>(
    text: &'a str,
    stream: &mut dyn Stream,
    reporter: &mut Reporter,
) -> Document<'a> {
    // What comes before the first entity must not be part of the list.
    let is_plain = |&first: &usize| {
        !text[..first].contains("entities")
            || DeTable::parse(&text[..first])
                .is_ok_and(|head| !head.get_ref().contains_key("entities"))
    };
    let mut headers = entity_headers(text).peekable();
    let Some(first) = headers.peek().copied().filter(is_plain) else {
        return parse_toml(text, reporter);
    };
    let span = Span::new(first + 2, first + 10);
    let mut first_comment = None;
    let mut root = parse_part(&text[..first], 0, &mut first_comment, reporter);
    let list = Node { span, kind: Kind::Group(Group::new(Bracket::Square, Vec::new())) };
    let mut others =
        vec![Item { key: Some(Node { span, kind: Kind::Word("entities".into()) }), value: list }];
    while let Some(start) = headers.next() {
        let part = &text[start..headers.peek().copied().unwrap_or(text.len())];
        if stream.quickly(part, start).is_some() {
            continue;
        }

        let Kind::Group(tables) = parse_part(part, start, &mut first_comment, reporter).kind else {
            continue;
        };
        for item in tables.items {
            match item {
                Item { value: Node { kind: Kind::Group(list), .. }, key: Some(key) }
                    if key.name() == Some("entities") =>
                {
                    list.items.into_iter().for_each(|entity| stream.element(entity.value, reporter))
                }
                other => others.push(other),
            }
        }
    }
    if let Kind::Group(root) = &mut root.kind {
        root.items.extend(others);
    }
    document(root, first_comment)
}

/// `text` starts at the byte `offset` of its file.
fn parse_part<'a>(
    text: &'a str,
    offset: usize,
    first_comment: &mut Option<Span>,
    reporter: &mut Reporter,
) -> Node<'a> {
    // The `toml` crate makes its whole tree at once, so the marks that may start a value are counted.
    let most = Limit::Values.get();
    if text.len() > most && text.bytes().filter(|byte| b",=[.\n".contains(byte)).count() / 2 > most
    {
        let span = shifted(0..0, offset);
        let help = Limit::Values
            .help("write each entity under `[[entities]]`, with no string of several lines");
        reporter
            .error(Code::Limit, span, format!("there are more than {most} values here"))
            .set_help(help);
        return Node { span, kind: Kind::Error };
    }
    let (table, errors) = DeTable::parse_recoverable(text);
    let old_mac = text.contains('\r') && !text.contains('\n');
    for error in errors.iter().take(if old_mac { 1 } else { usize::MAX }) {
        let span = error.span().map_or_else(Span::default, |span| shifted(span, offset));
        let line = reporter.file.slice(reporter.file.line_at(span.start).1);
        let is_conflict = starts_with_conflict_marker(line);
        let help = match line {
            _ if old_mac => {
                "its lines end in a bare carriage return, which TOML forbids; save it with LF or CRLF"
            }
            _ if line.contains('@') && !line.contains('"') => {
                "a key with `@` in it goes in double quotes"
            }
            _ if is_conflict => "this is an unresolved merge conflict; keep one side",
            _ if line.contains(['“', '”', '‘', '’']) => {
                "use straight quotes, not typographic ones"
            }
            _ if line.contains('\\') => BACKSLASH_HELP,
            _ if line.contains('\u{a0}') => {
                "this line has a no-break space; retype it as a plain space"
            }
            _ => "this file must be valid TOML",
        };
        reporter
            .error(
                if is_conflict { Code::MergeConflict } else { Code::Syntax },
                span,
                error.message(),
            )
            .set_help(help);
    }
    let span = shifted(0..text.len(), offset);
    if !errors.is_empty() {
        return Node { span, kind: Kind::Error };
    }
    let mut converter = Converter { text, offset, comments: comments(text, offset), reporter };
    *first_comment = first_comment.or(converter.comments.first().copied());
    Node { span, kind: converter.table(table.into_inner(), span) }
}

fn shifted(range: std::ops::Range<usize>, offset: usize) -> Span {
    Span::new(range.start + offset, range.end + offset)
}

/// Turns the `toml` crate's tree into ours.
struct Converter<'a, 's> {
    text: &'a str,
    offset: usize,
    /// Those that no group has taken yet.
    comments: BTreeSet<Span>,
    reporter: &'s mut Reporter,
}

impl<'a> Converter<'a, '_> {
    fn value(&mut self, value: Spanned<DeValue<'a>>) -> Node<'a> {
        let span = shifted(value.span(), self.offset);
        let raw = self.text.get(value.span()).unwrap_or_default();
        let kind = match value.into_inner() {
            DeValue::String(string) => {
                let escaped = raw
                    .split("\\\\")
                    .flat_map(|part| part.split('\\').skip(1))
                    .filter(|_| raw.starts_with('"'));
                Kind::Text(
                    string,
                    escaped
                        .filter_map(|after| after.chars().next())
                        .map(Escapes::of)
                        .max()
                        .unwrap_or(Escapes::None),
                )
            }
            DeValue::Integer(_) | DeValue::Float(_) => Kind::Number(if raw.ends_with("nan") {
                raw.replace("nan", "NaN").into()
            } else {
                raw.into()
            }),
            DeValue::Boolean(_) => Kind::Word(raw.into()),
            DeValue::Datetime(_) => Kind::Text(raw.into(), Escapes::Date),
            DeValue::Array(elements) => {
                let items = elements
                    .into_iter()
                    .map(|element| Item { key: None, value: self.value(element) });
                let items = items.collect();
                self.group(Bracket::Square, items, span)
            }
            DeValue::Table(table) => self.table(table, span),
        };
        let node = Node { span, kind };
        match node.wrapped_in(ESCAPE_KEY).and_then(Node::name).map(|ron| Node::from_ron(ron, span))
        {
            None => node,
            Some(Ok(inner)) => inner,
            Some(Err(mistake)) => {
                self.reporter.error(
                    Code::Syntax,
                    span,
                    format!("the text of `{ESCAPE_KEY}` is not RON: {mistake}"),
                );
                Node { span, kind: Kind::Error }
            }
        }
    }

    fn table(&mut self, table: DeTable<'a>, span: Span) -> Kind<'a> {
        let items = table.into_iter().map(|(key, value)| Item {
            key: Some(Node {
                span: shifted(key.span(), self.offset),
                kind: Kind::Text(key.into_inner(), Escapes::None),
            }),
            value: self.value(value),
        });
        let items = items.collect();
        self.group(Bracket::Curly, items, span)
    }

    fn group(&mut self, bracket: Bracket, items: Vec<Item<'a>>, span: Span) -> Kind<'a> {
        let comments =
            self.comments.extract_if(Span::at(span.start)..Span::at(span.end), |_| true).collect();
        Kind::Group(Group { comments, ..Group::new(bracket, items) })
    }
}
