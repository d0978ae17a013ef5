//! A file's text, and the places in it.

use line_index::{LineIndex, TextSize};
use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// A range of bytes in a file's decoded text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The empty span before the byte `offset`.
    pub fn at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }
}

/// How a file's text was stored, so that an edit can store it the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub scheme: &'static encoding_rs::Encoding,
    pub has_mark: bool,
}

/// The decoded text of a file.
#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    /// The text was made from binary data, so its lines mean nothing to a user.
    pub synthetic: bool,
    /// `None` for a text that was not decoded from stored bytes.
    pub(crate) encoding: Option<Encoding>,
    lines: OnceLock<LineIndex>,
    line_end: OnceLock<&'static str>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Self::with(path.into(), text.into(), None, false)
    }

    pub fn synthetic(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Self::with(path.into(), text, None, true)
    }

    pub(crate) fn with(
        path: PathBuf,
        text: String,
        encoding: Option<Encoding>,
        synthetic: bool,
    ) -> Arc<Self> {
        Arc::new(Self {
            path,
            text,
            synthetic,
            encoding,
            lines: OnceLock::new(),
            line_end: OnceLock::new(),
        })
    }

    /// The span of `part`, which is a slice of the text.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        Span::new(start, start + part.len())
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The number of the line that holds `offset`, from 1, and that line without its end.
    pub fn line_at(&self, offset: u32) -> (usize, Span) {
        let lines = self.lines.get_or_init(|| index_lines(&self.text));
        let offset = self.text.floor_char_boundary(offset as usize) as u32;
        let line = lines.line_col(TextSize::new(offset)).line;
        let range = lines.line(line).unwrap_or_default();
        let (start, whole) = (usize::from(range.start()), &self.text[range]);
        (line as usize + 1, Span::new(start, start + whole.trim_end_matches(['\r', '\n']).len()))
    }

    /// What the text's lines end in.
    pub fn line_end(&self) -> &'static str {
        self.line_end.get_or_init(|| match self.text.find('\n') {
            Some(at) if self.text[..at].ends_with('\r') => "\r\n",
            None if self.text.contains('\r') => "\r",
            _ => "\n",
        })
    }
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, &self.text, self.synthetic, self.encoding)
            == (&other.path, &other.text, other.synthetic, other.encoding)
    }
}

/// The lines of a text, which end in LF, CRLF or a bare CR.
pub fn index_lines(text: &str) -> LineIndex {
    LineIndex::new(&with_line_feeds(text))
}

/// The text with LF as its only line end, and every other byte where it was.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", " \n").replace('\r', "\n")
}

/// A path's extension in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
