//! Getting and setting live values as text.

use crate::{
    merge::{Layer, Merger},
    read::{Mode, Reader, Within, patch::Patch},
    sink::Sink,
    source::{SourceFile, Span},
    syntax::{Dialect, Escapes, Kind, Node, Parser},
};
use muster_core::{Error, ErrorKind, FieldKey, FieldType, Fields, ValueMut, ValueRef};
use std::sync::Arc;

/// Reading a value as text.
pub trait GetText {
    /// What is at `path`, as RON. [`SetText::set_text`] reads it back exactly.
    fn get_text<'p>(&self, path: impl Into<FieldKey<'p>>) -> Result<String, Error>;
}

impl GetText for ValueRef<'_> {
    fn get_text<'p>(&self, path: impl Into<FieldKey<'p>>) -> Result<String, Error> {
        self.get_value(path).map(|value| value.to_string())
    }
}

/// Writing a value from text.
pub trait SetText {
    /// Sets what is at `path` from RON, in any spelling that an archetype may use. As on a command
    /// line, text may go without its quotes, and a vector without its brackets.
    fn set_text<'p>(&mut self, path: impl Into<FieldKey<'p>>, text: &str) -> Result<(), Error>;
}

impl SetText for ValueMut<'_> {
    fn set_text<'p>(&mut self, path: impl Into<FieldKey<'p>>, text: &str) -> Result<(), Error> {
        let path = path.into();
        let (info, current) = (self.view().type_at(path)?, self.view().get_value(path)?);
        let (schema, file) = (info.schema(), SourceFile::new("", text));
        let mut sink = Sink::new(&file);
        let patch = read_argument(
            &mut Reader::new(schema, &mut sink, Dialect::Ron, Mode::Plain),
            &file,
            0,
            info.field_type(),
            Within::default(),
        );
        let mut merger = Merger::new(schema);
        let merged = patch.and_then(|patch| {
            merger.merge(
                info.field_type(),
                Some(&current),
                &[Layer { patch: &patch, file: &file, root: "" }],
            )
        });
        match (sink.finish().iter().chain(&merger.problems).find(|found| found.is_error()), merged)
        {
            (None, Some(value)) => self.set_value(path, &value),
            (error, _) => {
                let message =
                    error.map_or("this is not a value".into(), crate::Diagnostic::summary);
                Err(Error::new(ErrorKind::Syntax, message)
                    .inside(path.text())
                    .inside(self.type_info().name()))
            }
        }
    }
}

/// Reads the text of `file` from `start` as a value that was typed by itself.
pub(crate) fn read_argument<'s>(
    reader: &mut Reader<'s, '_>,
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
    let node = match (bare, Fields::of(reader.schema, bare)) {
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
        _ => Parser::new(&file.text, Dialect::Ron, reader.sink).starting_at(start).document("1.0"),
    };
    // A mistake in the syntax, such as `1,5`, must not leave half a value behind.
    (reader.sink.errors == 0)
        .then(|| reader.value(&node, ty, within))
        .flatten()
        .filter(|_| reader.sink.errors == 0)
}
