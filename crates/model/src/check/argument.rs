//! Reading a value that was typed by itself, as on a command line.

use super::{Checker, Within};
use crate::patch::Patch;
use muster_core::{FieldType, Fields};
use muster_syntax::{Dialect, Escapes, Kind, Node, Parser, SourceFile, Span};
use std::sync::Arc;

/// Reads the text of `file` from `start` as a value that was typed by itself.
pub fn read_argument<'s>(
    checker: &mut Checker<'s, '_>,
    file: &Arc<SourceFile>,
    start: usize,
    ty: &'s FieldType,
    within: Within<'s>,
) -> Option<Patch> {
    let (text, span) = (&file.text[start..], Span::new(start, file.text.len()));
    let (mut bare, trimmed) = (ty, text.trim());
    while let FieldType::Option(inner) = bare
        && trimmed != "None"
        && !trimmed.starts_with("Some(")
    {
        bare = inner;
    }
    let quoted = trimmed.starts_with(['"', '“'])
        || trimmed.starts_with("r\"")
        || trimmed.starts_with("r#\"");
    let node = match (bare, Fields::of(checker.schema, bare)) {
        (FieldType::Path, _)
            if trimmed.starts_with('[')
                && let Ok(units) = Node::from_ron(text, span) =>
        {
            units
        }
        (FieldType::String | FieldType::Path, _) if !quoted => {
            Node { span, kind: Kind::Text(text.into(), Escapes::None) }
        }
        (_, Some(Fields::Uniform(..)))
            if trimmed.contains(',')
                && !trimmed.ends_with([')', ']', '}'])
                && let Ok(vector) = Node::from_ron(&format!("({text})"), span) =>
        {
            vector
        }
        _ => {
            Parser::new(&file.text, Dialect::Ron, checker.reporter)
                .starting_at(start)
                .document("1.0")
                .root
        }
    };
    // A mistake in the syntax, such as `1,5`, must not leave half a value behind.
    (checker.reporter.errors == 0)
        .then(|| checker.value(&node, ty, within))
        .flatten()
        .filter(|_| checker.reporter.errors == 0)
}
