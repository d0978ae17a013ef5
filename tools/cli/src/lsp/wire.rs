//! The protocol's way to name files and places.

use gen_lsp_types as lsp;
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use muster::{__private::index_lines, Diagnostic, Location};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{
    ops::Range,
    path::{Path, PathBuf},
};
use url::Url;

/// The path of a `file:` URI. Links stay, so that the editor is told of files by its own names.
pub fn path(uri: &lsp::Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file")?;
    url.to_file_path().ok()
}

pub fn uri(path: &Path) -> Option<lsp::Uri> {
    let url = Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
    // A browser's URL may have these in its path, but a URI may not.
    Some(url.as_str().replace('[', "%5B").replace(']', "%5D").replace('|', "%7C").into())
}

/// A message's parameters. `defaults` has the keys that the protocol requires, but that small clients
/// leave out and this server can do without.
pub fn params<P: DeserializeOwned>(mut given: Value, defaults: Value) -> serde_json::Result<P> {
    fn fill(given: &mut Value, defaults: Value) {
        match (given, defaults) {
            (given @ Value::Null, defaults) => *given = defaults,
            (Value::Object(given), Value::Object(defaults)) => {
                for (key, default) in defaults {
                    fill(given.entry(key).or_insert(Value::Null), default);
                }
            }
            _ => {}
        }
    }
    fill(&mut given, defaults);
    serde_json::from_value(given)
}

/// A text, for turning its bytes into positions and back. A position counts lines from 0, and UTF-16
/// units within the line.
pub struct Lines<'t> {
    text: &'t str,
    index: LineIndex,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, index: index_lines(text) }
    }

    fn position(&self, offset: usize) -> lsp::Position {
        let place =
            self.index.line_col(TextSize::new(self.text.floor_char_boundary(offset) as u32));
        let character =
            self.index.to_wide(WideEncoding::Utf16, place).map_or(place.col, |wide| wide.col);
        lsp::Position { line: place.line, character }
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, lsp::Position { line, character }: lsp::Position) -> usize {
        let Some(whole) = self.index.line(line) else { return self.text.len() };
        let content = self.text[whole].trim_end_matches(['\r', '\n']);
        let place = self.index.to_utf8(WideEncoding::Utf16, WideLineCol { line, col: character });
        usize::from(whole.start())
            + content.floor_char_boundary(place.map_or(usize::MAX, |place| place.col as usize))
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// `at` is in this text. A place that has no position is the start of the file.
    pub fn range_of(&self, at: &Location) -> lsp::Range {
        self.range(if at.position().is_some() { at.in_text().1 } else { 0..0 })
    }

    /// `found` is at `at`, in this text.
    pub fn diagnostic(&self, found: &Diagnostic, at: &Location) -> lsp::Diagnostic {
        let message =
            [found.message()].into_iter().chain(found.help()).collect::<Vec<_>>().join("\n");
        let severity = if found.is_error() {
            lsp::DiagnosticSeverity::Error
        } else {
            lsp::DiagnosticSeverity::Warning
        };
        lsp::Diagnostic {
            range: self.range_of(at),
            severity: Some(severity),
            code: Some(lsp::Code::String(found.code().into())),
            code_description: None,
            source: Some("muster".into()),
            message: lsp::Message::String(message),
            tags: None,
            related_information: None,
            data: None,
        }
    }
}

/// One edit that turns `old` into `new`, leaving their common start and end alone.
pub fn edit(old: &str, new: &str) -> lsp::TextEdit {
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let start = same(&mut old.chars().zip(new.chars()));
    let end = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    lsp::TextEdit {
        range: Lines::new(old).range(start..old.len() - end),
        new_text: new[start..new.len() - end].into(),
    }
}
