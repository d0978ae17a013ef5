//! TOML, parsed by the `toml` crate and turned into the same tree as the other formats.

use super::{Bracket, Escapes, Group, Item, Kind, Node, strings::BACKSLASH_HELP};
use crate::{sink::Sink, source::Span};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

/// TOML has no null, and no integer beyond `i64`. Such a value is `{ "$ron" = "its RON text" }`.
pub(crate) const ESCAPE_KEY: &str = "$ron";

pub(crate) fn parse<'a>(text: &'a str, sink: &mut Sink) -> Node<'a> {
    let (table, errors) = DeTable::parse_recoverable(text);
    let old_mac = text.contains('\r') && !text.contains('\n');
    let comment = text.lines().find_map(|line| {
        line.rsplit(['"', '\''])
            .next()
            .and_then(|rest| rest.find('#').map(|at| &rest[at..]))
            .or(line.trim_start().starts_with('#').then_some(line))
    });
    sink.first_comment = comment.map(|comment| sink.file.span_of(comment));
    for error in errors.iter().take(if old_mac { 1 } else { usize::MAX }) {
        let span = error.span().map_or_else(Span::default, |span| Span::new(span.start, span.end));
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
    let span = Span::new(0, text.len());
    Node {
        span,
        kind: if errors.is_empty() {
            convert_table(table.into_inner(), text, sink)
        } else {
            Kind::Error
        },
    }
}

fn convert<'a>(value: Spanned<DeValue<'a>>, text: &'a str, sink: &mut Sink) -> Node<'a> {
    let span = Span::new(value.span().start, value.span().end);
    let raw = text.get(span.range()).unwrap_or_default();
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
                .map(|element| Item { key: None, value: convert(element, text, sink) });
            Kind::Group(Group { name: None, bracket: Bracket::Square, items: items.collect() })
        }
        DeValue::Table(table) => convert_table(table, text, sink),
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

fn convert_table<'a>(table: DeTable<'a>, text: &'a str, sink: &mut Sink) -> Kind<'a> {
    let items = table.into_iter().map(|(key, value)| Item {
        key: Some(Node {
            span: Span::new(key.span().start, key.span().end),
            kind: Kind::Text(key.into_inner(), Escapes::None),
        }),
        value: convert(value, text, sink),
    });
    Kind::Group(Group { name: None, bracket: Bracket::Curly, items: items.collect() })
}
