//! [`Format`]: the four formats of a scene.

use muster_syntax::{Code, Diagnostic, Dialect, extension};
use std::path::Path;

/// A scene's format. All four hold the same content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.ron`
    Ron,
    /// `.json`
    Json,
    /// `.toml`
    Toml,
    /// `.bin`: compact, with its own layout and a checksum.
    Binary,
}

impl Format {
    /// The format that a path's extension names.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        [Self::Ron, Self::Json, Self::Toml, Self::Binary]
            .into_iter()
            .find(|format| format.extension() == extension(path.as_ref()))
    }

    /// The extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Ron => "ron",
            Self::Json => "json",
            Self::Toml => "toml",
            Self::Binary => "bin",
        }
    }

    #[doc(hidden)]
    pub fn required(path: &Path) -> Result<Self, Diagnostic> {
        Self::of_path(path).ok_or_else(|| {
            Diagnostic::of_file(Code::FileKind, path, "the extension does not name a scene format")
                .with_help("use .ron, .json, .toml or .bin")
        })
    }

    /// `None` for the binary format.
    #[doc(hidden)]
    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Ron => Some(Dialect::Ron),
            Self::Json => Some(Dialect::Json),
            Self::Toml => Some(Dialect::Toml),
            Self::Binary => None,
        }
    }
}
