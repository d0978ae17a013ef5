//! TOML, parsed by the `toml` crate and turned into the same tree as the other formats.

use super::{Bracket, Escapes, Group, Item, Kind, Node, Stream, strings::BACKSLASH_HELP};
use crate::{Limit, sink::Sink, source::Span};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

/// TOML has no null, and no integer beyond `i64`. Such a value is `{ "$ron" = "its RON text" }`.
pub(crate) const ESCAPE_KEY: &str = "$ron";

const ENTITY: &str = "\n[[entities]]";

pub(crate) fn parse<'a>(text: &'a str, sink: &mut Sink) -> Node<'a> {
    note_first_comment(text, sink);
    parse_part(text, 0, sink)
}

/// Hands a scene's entities to `stream` one by one, so that no tree of the whole file is ever made.
/// The result has all else, and an empty list for them.
pub(crate) fn stream<'a>(text: &'a str, stream: &mut dyn Stream, sink: &mut Sink) -> Node<'a> {
    // Only a string of several lines could have such a line in it.
    let is_plain = |&first: &usize| {
        !(text[..first].contains("entities") || text.contains("\"\"\"") || text.contains("'''"))
    };
    let Some(mut at) = text.find(ENTITY).filter(is_plain) else { return parse(text, sink) };
    let span = Span::new(at + 3, at + 11);
    note_first_comment(&text[..at], sink);
    let mut root = parse_part(&text[..=at], 0, sink);
    let list = Node {
        span,
        kind: Kind::Group(Group { name: None, bracket: Bracket::Square, items: Vec::new() }),
    };
    let mut others =
        vec![Item { key: Some(Node { span, kind: Kind::Word("entities".into()) }), value: list }];
    while let Some(rest) = text.get(at + 1..) {
        let (part, start) = (rest.find(ENTITY).map_or(rest, |end| &rest[..=end]), at + 1);
        at = if part.len() == rest.len() { text.len() } else { at + part.len() };
        if stream.quickly(part, start).is_some() {
            continue;
        }
        note_first_comment(part, sink);
        let Kind::Group(tables) = parse_part(part, start, sink).kind else { continue };
        for item in tables.items {
            match item {
                Item { value: Node { kind: Kind::Group(list), .. }, key: Some(key) }
                    if key.name() == Some("entities") =>
                {
                    list.items.into_iter().for_each(|entity| stream.element(entity.value, sink))
                }
                other => others.push(other),
            }
        }
    }
    if let Kind::Group(root) = &mut root.kind {
        root.items.extend(others);
    }
    root
}

fn note_first_comment(text: &str, sink: &mut Sink) {
    // By lines, so a `#` in a string of several lines is taken for one: a warning too many.
    let comment = text.lines().filter(|line| line.contains('#')).find_map(|line| {
        let (mut quote, mut escaped) = (None, false);
        let start = line.find(|c| {
            match (quote, c) {
                _ if std::mem::take(&mut escaped) => {}
                (Some('"'), '\\') => escaped = true,
                (None, '"' | '\'') => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                _ => {}
            }
            quote.is_none() && c == '#'
        });
        Some(&line[start?..])
    });
    sink.first_comment = sink.first_comment.or(comment.map(|comment| sink.file.span_of(comment)));
}

/// `text` starts at the byte `offset` of its file.
fn parse_part<'a>(text: &'a str, offset: usize, sink: &mut Sink) -> Node<'a> {
    // The `toml` crate makes its whole tree at once, so the marks that may start a value are counted.
    let most = Limit::Values.get();
    if text.len() > most && text.bytes().filter(|byte| b",=[.\n".contains(byte)).count() / 2 > most
    {
        let span = shifted(0..0, offset);
        let help = Limit::Values
            .help("write each entity under `[[entities]]`, with no string of several lines");
        sink.error(span, format!("there are more than {most} values here")).set_help(help);
        return Node { span, kind: Kind::Error };
    }
    let (table, errors) = DeTable::parse_recoverable(text);
    let old_mac = text.contains('\r') && !text.contains('\n');
    for error in errors.iter().take(if old_mac { 1 } else { usize::MAX }) {
        let span = error.span().map_or_else(Span::default, |span| shifted(span, offset));
        let line = sink.file.slice(sink.file.line_at(span.start).1);
        let help = match line {
            _ if old_mac => {
                "its lines end in a bare carriage return, which TOML forbids; save it with LF or CRLF"
            }
            _ if line.contains('@') && !line.contains('"') => {
                "a key with `@` in it goes in double quotes"
            }
            _ if ["<<<<<<<", "=======", ">>>>>>>"]
                .iter()
                .any(|marker| line.starts_with(marker)) =>
            {
                "this is an unresolved merge conflict; keep one side"
            }
            _ if line.contains(['“', '”', '‘', '’']) => {
                "use straight quotes, not typographic ones"
            }
            _ if line.contains('\\') => BACKSLASH_HELP,
            _ if line.contains('\u{a0}') => {
                "this line has a no-break space; retype it as a plain space"
            }
            _ => "this file must be valid TOML",
        };
        sink.error(span, error.message()).set_help(help);
    }
    let span = shifted(0..text.len(), offset);
    Node {
        span,
        kind: if errors.is_empty() {
            convert_table(table.into_inner(), text, offset, sink)
        } else {
            Kind::Error
        },
    }
}

fn shifted(range: std::ops::Range<usize>, offset: usize) -> Span {
    Span::new(range.start + offset, range.end + offset)
}

fn convert<'a>(
    value: Spanned<DeValue<'a>>,
    text: &'a str,
    offset: usize,
    sink: &mut Sink,
) -> Node<'a> {
    let span = shifted(value.span(), offset);
    let raw = text.get(value.span()).unwrap_or_default();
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
        DeValue::Datetime(_) => Kind::Text(raw.into(), Escapes::None),
        DeValue::Array(elements) => {
            let items = elements
                .into_iter()
                .map(|element| Item { key: None, value: convert(element, text, offset, sink) });
            Kind::Group(Group { name: None, bracket: Bracket::Square, items: items.collect() })
        }
        DeValue::Table(table) => convert_table(table, text, offset, sink),
    };
    let node = Node { span, kind };
    match node.wrapped_in(ESCAPE_KEY).and_then(Node::name).map(|ron| Node::from_ron(ron, span)) {
        None => node,
        Some(Ok(inner)) => inner,
        Some(Err(mistake)) => {
            sink.error(span, format!("the text of `{ESCAPE_KEY}` is not RON: {mistake}"));
            Node { span, kind: Kind::Error }
        }
    }
}

fn convert_table<'a>(
    table: DeTable<'a>,
    text: &'a str,
    offset: usize,
    sink: &mut Sink,
) -> Kind<'a> {
    let items = table.into_iter().map(|(key, value)| Item {
        key: Some(Node {
            span: shifted(key.span(), offset),
            kind: Kind::Text(key.into_inner(), Escapes::None),
        }),
        value: convert(value, text, offset, sink),
    });
    Kind::Group(Group { name: None, bracket: Bracket::Curly, items: items.collect() })
}
