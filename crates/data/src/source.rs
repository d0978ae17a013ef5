//! Text files: decoding them, and finding lines in them.

use crate::{Diagnostic, Limit, Location};
use std::{
    fs,
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// A range of bytes in a file's decoded text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, PartialOrd, Ord)]
pub(crate) struct Span {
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

    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16 { big_endian: bool, mark: bool },
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    /// The text was made from binary data, so its lines mean nothing to a user.
    pub synthetic: bool,
    encoding: Encoding,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Self::with(path.into(), text.into(), Encoding::Utf8, false)
    }

    pub fn synthetic(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Self::with(path.into(), text, Encoding::Utf8, true)
    }

    fn with(path: PathBuf, text: String, encoding: Encoding, synthetic: bool) -> Arc<Self> {
        Arc::new(Self { path, text, synthetic, encoding, line_starts: OnceLock::new() })
    }

    pub fn read(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        Self::decode(path, read_bytes(path)?)
    }

    /// Takes UTF-8 and UTF-16, with or without a byte-order mark. Any other encoding would be a guess.
    pub fn decode(path: &Path, mut bytes: Vec<u8>) -> Result<Arc<Self>, Diagnostic> {
        let encoding = match bytes[..] {
            _ if bytes.len() > Limit::FileSize.get() => return Err(too_large(path)),
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                return Err(
                    Diagnostic::in_file(path, "this file is UTF-32").with_help("save it as UTF-8")
                );
            }
            _ if bytes.starts_with(crate::scene::binary::MAGIC) => {
                return Err(Diagnostic::in_file(path, "this is a binary scene")
                    .with_help("give it the extension .bin"));
            }
            [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8WithMark,
            [0xff, 0xfe, ..] => Encoding::Utf16 { big_endian: false, mark: true },
            [0xfe, 0xff, ..] => Encoding::Utf16 { big_endian: true, mark: true },
            [1..0x80, 0, ..] => Encoding::Utf16 { big_endian: false, mark: false },
            [0, 1..0x80, ..] => Encoding::Utf16 { big_endian: true, mark: false },
            _ => Encoding::Utf8,
        };
        let (text, damage) = match encoding {
            Encoding::Utf16 { big_endian, mark } => {
                utf16(&bytes[usize::from(mark) * 2..], big_endian)
            }
            _ => {
                bytes.drain(..if encoding == Encoding::Utf8 { 0 } else { 3 });
                match String::from_utf8(bytes) {
                    Ok(text) => (text, None),
                    Err(error) => (
                        String::from_utf8_lossy(error.as_bytes()).into(),
                        Some(error.utf8_error().valid_up_to()),
                    ),
                }
            }
        };
        let file = Self::with(path.into(), text, encoding, false);
        let Some(at) = damage else { return Ok(file) };
        let expected = if matches!(encoding, Encoding::Utf16 { .. }) { "UTF-16" } else { "UTF-8" };
        Err(Diagnostic::error(format!("this file is not valid {expected}"))
            .at(Location::new(&file, Span::new(at, at + '\u{fffd}'.len_utf8())))
            .with_help("it was probably saved as ANSI or Latin-1; choose UTF-8 in your editor's \"Save as\""))
    }

    /// `text` in the encoding that this file came in.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::Utf8WithMark => format!("\u{feff}{text}").into(),
            Encoding::Utf16 { big_endian, mark } => {
                let units = mark.then_some(0xfeff).into_iter().chain(text.encode_utf16());
                units
                    .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                    .collect()
            }
        }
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
        let bytes = self.text.as_bytes();
        let starts = self.line_starts.get_or_init(|| {
            let ends = (0..bytes.len()).filter(|&i| {
                bytes[i] == b'\n' || bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n')
            });
            [0].into_iter().chain(ends.map(|end| end as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let (start, end) = (
            starts[line - 1] as usize,
            starts.get(line).map_or(bytes.len(), |&next| next as usize),
        );
        (line, Span::new(start, start + self.text[start..end].trim_end_matches(['\r', '\n']).len()))
    }
}

fn utf16(bytes: &[u8], big_endian: bool) -> (String, Option<usize>) {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let units =
        pairs.iter().copied().map(if big_endian { u16::from_be_bytes } else { u16::from_le_bytes });
    let (mut text, mut damage) = (String::new(), None);
    for decoded in char::decode_utf16(units).map(Result::ok).chain(odd.iter().map(|_| None)) {
        damage = damage.or(decoded.is_none().then_some(text.len()));
        text.push(decoded.unwrap_or('\u{fffd}'));
    }
    (text, damage)
}

pub(crate) fn too_large(path: &Path) -> Diagnostic {
    Diagnostic::in_file(path, format!("this file is larger than {} bytes", Limit::FileSize))
        .with_help(Limit::FileSize.help("split it"))
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let failed = |error: io::Error| Diagnostic::io(path, "read this file", &error);
    match fs::metadata(path).map_err(failed)? {
        // A device or a pipe may never end.
        file if !file.is_file() => {
            Err(Diagnostic::in_file(path, "cannot read this: it is not a plain file"))
        }
        file if file.len() > Limit::FileSize.get() as u64 => Err(too_large(path)),
        _ => fs::read(path).map_err(failed),
    }
}

/// One name for a file, however it is reached.
pub(crate) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// Replaces the file whole or not at all: a crash or a full disk leaves the old one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        // Through a symbolic link, not over it.
        let target = identity(path);
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = atomic_write_file::AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| Diagnostic::io(path, "write this file", &error))
}

/// Writes each file atomically under its first path, and renames it to its second. If one cannot be
/// written, those before it are put back.
pub(crate) fn write_together<B: AsRef<[u8]>>(
    files: &[(&Path, &Path, B)],
) -> Result<(), Diagnostic> {
    let is_read_only = |path| fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
    if let Some((path, ..)) = files.iter().find(|file| is_read_only(file.0)) {
        let refusal = Diagnostic::in_file(path, "this file is read-only, so nothing was changed");
        return Err(refusal.with_help("check it out, or make it writable"));
    }
    let mut done = Vec::new();
    let outcome = files.iter().try_for_each(|(from, to, bytes)| {
        let before = fs::read(from).ok();
        write_atomically(from, bytes.as_ref())?;
        done.push((from, to, before));
        fs::rename(from, to).map_err(|error| Diagnostic::io(from, "rename this file", &error))
    });
    for (from, to, before) in done.into_iter().rev().filter(|_| outcome.is_err()) {
        let _ = fs::rename(to, from);
        let _ = before.map_or_else(
            || fs::remove_file(from).is_ok(),
            |bytes| write_atomically(from, &bytes).is_ok(),
        );
    }
    outcome
}

/// The extension in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The files under a folder, sorted. Hidden ones, such as editors' lock files, are left out, and a
/// folder that is reached twice through links is read once.
pub fn files_under(folder: &Path, problems: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let (mut files, mut pending, mut seen) =
        (Vec::new(), vec![folder.to_owned()], foldhash::HashSet::default());
    while let Some(folder) = pending.pop() {
        let mut read = || -> io::Result<()> {
            if !seen.insert(fs::canonicalize(&folder)?) {
                return Ok(());
            }
            let mut entries = fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()?;
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            for entry in entries
                .iter()
                .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            {
                let (kind, path) = (entry.file_type()?, entry.path());
                if kind.is_dir() || kind.is_symlink() && path.is_dir() {
                    &mut pending
                } else {
                    &mut files
                }
                .push(path);
            }
            Ok(())
        };
        if let Err(error) = read() {
            problems.push(Diagnostic::io(&folder, "read this folder", &error));
        }
    }
    files.sort();
    files
}
