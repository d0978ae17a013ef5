//! [`Location`]: a place in a file.

use crate::source::{SourceFile, Span};
use annotate_snippets::{AnnotationKind, Element, Origin, Snippet};
use std::{fmt, path::Path, sync::Arc};

/// A place in a file. It prints as `path:line:column`.
#[derive(Clone)]
pub struct Location {
    #[doc(hidden)]
    pub file: Arc<SourceFile>,
    #[doc(hidden)]
    pub span: Span,
}

impl Location {
    #[doc(hidden)]
    pub fn new(file: &Arc<SourceFile>, span: Span) -> Self {
        let clamp = |offset: u32| file.text.floor_char_boundary(offset as usize);
        Self {
            file: Arc::clone(file),
            span: Span::new(clamp(span.start), clamp(span.end.max(span.start))),
        }
    }

    /// The file, as it was named when it was opened.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The file's decoded text, and the bytes of it that this place covers.
    pub fn in_text(&self) -> (&str, std::ops::Range<usize>) {
        (&self.file.text, self.span.range())
    }

    /// The line and the column, both from 1; the column counts characters. `None` for a problem of
    /// the whole file, or of a binary one.
    pub fn position(&self) -> Option<(usize, usize)> {
        let (line, whole) = self.file.line_at(self.span.start);
        let before = self.file.slice(Span { start: whole.start, end: self.span.start });
        (!self.file.synthetic).then(|| (line, before.chars().count() + 1))
    }

    pub(super) fn element<'a>(
        &'a self,
        kind: AnnotationKind,
        label: Option<&'a str>,
    ) -> Element<'a> {
        let (path, (line, whole)) =
            (self.path().display().to_string(), self.file.line_at(self.span.start));
        match self.position() {
            None => Origin::path(path).into(),
            // A compact file is one line, and quoting that would bury the message.
            Some((line, column)) if whole.range().len() > 2000 => {
                Origin::path(path).line(line).char_column(column).into()
            }
            Some(_) => {
                let within = |offset: u32| (offset.min(whole.end) - whole.start) as usize;
                let mark = kind.span(within(self.span.start)..within(self.span.end)).label(label);
                let text =
                    Some(self.file.slice(whole)).filter(|text| !text.is_empty()).unwrap_or(" ");
                Snippet::source(text).line_start(line).path(path).annotation(mark).into()
            }
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path().display())?;
        self.position().map_or(Ok(()), |(line, column)| write!(f, ":{line}:{column}"))
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
