//! Getting and setting live values as text.

use muster_core::{Error, ErrorKind, FieldKey, ValueMut, ValueRef};
use muster_model::{Checker, Layer, Merger, Mode, Within, read_argument};
use muster_syntax::{Diagnostic, Dialect, Reporter, SourceFile};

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
        let mut reporter = Reporter::new(&file);
        let patch = read_argument(
            &mut Checker::new(schema, &mut reporter, Dialect::Ron, Mode::Plain),
            &file,
            0,
            info.field_type(),
            Within::default(),
        );
        let mut merger = Merger::new(schema);
        let merged = patch.and_then(|patch| {
            merger.merge(info.field_type(), Some(&current), &[Layer::new(&patch, Some(&file))])
        });
        match (
            reporter.finish().iter().chain(&merger.problems).find(|found| found.is_error()),
            merged,
        ) {
            (None, Some(value)) => self.set_value(path, &value),
            (error, _) => {
                let message = error.map_or("this is not a value".into(), Diagnostic::summary);
                Err(Error::new(ErrorKind::Syntax, message)
                    .inside(path.text())
                    .inside(self.type_info().name()))
            }
        }
    }
}
