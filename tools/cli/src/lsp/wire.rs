//! The protocol's way to name files and places.

use muster::Location;
use serde_json::{Value, json};
use std::{
    ops::Range,
    path::{Path, PathBuf},
};

/// The path of a `file:` URI, with links resolved, so that one file has one name.
pub fn path(uri: &Value) -> Option<PathBuf> {
    let text = uri.as_str()?.strip_prefix("file:")?;
    let local = ["//localhost", "//"]
        .iter()
        .find_map(|host| text.strip_prefix(host).filter(|rest| rest.starts_with('/')));
    let (mut bytes, mut rest) = (Vec::new(), local.unwrap_or(text).as_bytes());
    while let [first, after @ ..] = rest {
        let escaped = after
            .get(..2)
            .filter(|_| *first == b'%')
            .and_then(|hex| u8::from_str_radix(str::from_utf8(hex).ok()?, 16).ok());
        bytes.push(escaped.unwrap_or(*first));
        rest = &after[if escaped.is_some() { 2 } else { 0 }..];
    }
    let text = String::from_utf8(bytes).ok()?;
    // Another host's stays `//host/share`, which Windows reads.
    let is_drive = cfg!(windows) && !text.starts_with("//");
    let path = PathBuf::from(if is_drive { text.trim_start_matches('/') } else { &text });
    // A file that is not saved yet has the name that it will have.
    let resolved = |above: &Path| {
        Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?).components().collect())
    };
    path.ancestors().find_map(resolved).or(Some(path))
}

pub fn uri(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if let Some(share) = text.strip_prefix(r"\\?\UNC\").filter(|_| cfg!(windows)) {
        share.replace('\\', "/")
    } else if cfg!(windows) {
        format!("/{}", text.trim_start_matches(r"\\?\").replace('\\', "/"))
    } else {
        text.into()
    };
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!("file://{}", text.bytes().map(encode).collect::<String>())
}

/// Each line with its end, which is `\n`, `\r\n` or `\r`.
fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    [0].into_iter().chain(ends.map(|(at, _)| at + 1))
}

/// A position counts lines from 0, and UTF-16 units within the line.
fn position(text: &str, offset: usize) -> Value {
    let (line, start) = line_starts(text)
        .take_while(|start| *start <= offset)
        .enumerate()
        .last()
        .unwrap_or_default();
    json!({"line": line, "character": text.get(start..offset).map_or(0, |before| before.encode_utf16().count())})
}

pub fn offset(text: &str, position: &Value) -> Option<usize> {
    let start =
        line_starts(text).nth(position["line"].as_u64()?.try_into().ok()?).unwrap_or(text.len());
    let (line, mut units) =
        (text[start..].split(['\n', '\r']).next()?, position["character"].as_u64()?);
    let past = line
        .char_indices()
        .find(|(_, c)| units.checked_sub(c.len_utf16() as u64).map(|left| units = left).is_none());
    Some(start + past.map_or(line.len(), |(at, _)| at))
}

pub fn range(text: &str, range: Range<usize>) -> Value {
    json!({"start": position(text, range.start), "end": position(text, range.end)})
}

/// The start of the file, for a place that has no position.
pub fn range_of(at: &Location) -> Value {
    let (text, bytes) = at.in_text();
    range(text, if at.position().is_some() { bytes } else { 0..0 })
}

/// One edit that turns `old` into `new`, leaving their common start and end alone.
pub fn edit(old: &str, new: &str) -> Value {
    let same = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let start = same(&mut old.chars().zip(new.chars()));
    let end = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    json!({"range": range(old, start..old.len() - end), "newText": new[start..new.len() - end]})
}
