//! Between a file's bytes and its text.

use crate::{
    diagnostic::{Diagnostic, code::Code, location::Location},
    limits::Limit,
    source::{Encoding, SourceFile, Span},
};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::{path::Path, sync::Arc};

/// What a binary scene starts with. Like PNG's, it shows a file that was treated as text.
pub const BINARY_MAGIC: &[u8] = b"\x89MUS\r\n\x1a\n";

impl SourceFile {
    /// Takes UTF-8 and UTF-16, with or without a byte-order mark. Any other encoding would be a guess.
    pub fn decode(path: &Path, mut bytes: Vec<u8>) -> Result<Arc<Self>, Diagnostic> {
        let refusal = |message: &str| Diagnostic::of_file(Code::Encoding, path, message);
        let (scheme, mark) = match bytes[..] {
            _ if bytes.len() > Limit::FileSize.get() => return Err(too_large(path)),
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                return Err(refusal("this file is UTF-32").with_help("save it as UTF-8"));
            }
            _ if bytes.starts_with(BINARY_MAGIC) => {
                return Err(
                    refusal("this is a binary scene").with_help("give it the extension .bin")
                );
            }
            _ => scheme_of(&bytes),
        };
        bytes.drain(..mark);
        // A scene can be hundreds of megabytes, so UTF-8 is not copied.
        let as_it_is = if scheme == UTF_8 {
            String::from_utf8(bytes).map_err(|error| error.into_bytes())
        } else {
            Err(bytes)
        };
        let (text, is_damaged) = match as_it_is {
            Ok(text) => (text, false),
            Err(bytes) => {
                let (text, is_damaged) = scheme.decode_without_bom_handling(&bytes);
                (text.into_owned(), is_damaged)
            }
        };
        let file =
            Self::with(path.into(), text, Some(Encoding { scheme, has_mark: mark > 0 }), false);
        if !is_damaged {
            return Ok(file);
        }
        let at = file.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let expected = if scheme == UTF_8 { "UTF-8" } else { "UTF-16" };
        Err(Diagnostic::new(Code::Encoding, format!("this file is not valid {expected}"))
            .at(Location::new(&file, Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8())))
            .with_help("it was probably saved as ANSI or Latin-1; choose UTF-8 in your editor's \"Save as\""))
    }

    /// Whether the text was decoded from a stored file, as opposed to given by a caller.
    pub fn is_stored(&self) -> bool {
        self.encoding.is_some()
    }

    /// `text` in the encoding that this file came in.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let Some(Encoding { scheme, has_mark }) = self.encoding else { return text.into() };
        let text = if has_mark { format!("\u{feff}{text}") } else { text.into() };
        if scheme == UTF_8 {
            return text.into();
        }
        let to_bytes = if scheme == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        text.encode_utf16().flat_map(to_bytes).collect()
    }
}

/// The encoding, and the length of its mark.
fn scheme_of(bytes: &[u8]) -> (&'static encoding_rs::Encoding, usize) {
    match bytes {
        [1..0x80, 0, ..] => (UTF_16LE, 0),
        [0, 1..0x80, ..] => (UTF_16BE, 0),
        _ => encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0)),
    }
}

/// The text of a file's start, for telling its kind. What cannot be decoded is replaced.
pub fn lossy_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    scheme_of(bytes).0.decode(bytes).0
}

/// The refusal of a file that is past [`Limit::FileSize`].
pub fn too_large(path: &Path) -> Diagnostic {
    Diagnostic::of_file(
        Code::Limit,
        path,
        format!("this file is larger than {} bytes", Limit::FileSize),
    )
    .with_help(Limit::FileSize.help("split it"))
}
