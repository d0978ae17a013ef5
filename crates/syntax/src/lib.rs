//! Muster's text: spans, one lexer, a tree that keeps comments, text edits and diagnostics.
//!
//! **Invariant:** nothing here opens a file or knows a schema, and no text makes it panic.
//!
//! Depend on `muster-reflect`. Only what that re-exports is stable.

#![allow(missing_docs, reason = "most items are public only for Muster's other crates")]

mod diagnostic;
mod document;
mod edit;
mod encoding;
mod kind;
mod lexer;
mod limits;
mod literal;
mod number;
mod parser;
mod portable;
mod source;
mod spell;
mod threeway;
mod toml;
mod tree;
mod untyped;

pub use diagnostic::{Diagnostic, Diagnostics, location::Location};
pub use limits::Limit;

// For Muster's other crates.
#[doc(hidden)]
pub use {
    diagnostic::{
        code::Code,
        help::{Help, hint},
        reporter::Reporter,
    },
    edit::{
        Edits, edited,
        items::{append_item, delete_item},
        rewrite::{repeats_of_toml_key, rewrite},
    },
    encoding::{BINARY_MAGIC, lossy_text, too_large},
    kind::{FileKind, Outline},
    lexer::{TokenKind, tokens},
    number::{Number, nan_with_payload, parse_duration},
    parser::{Parser, Stream, unescaped},
    portable::{ESCAPE_KEY, Lacks, TOML_DEPTH, portable},
    source::{SourceFile, Span, extension, index_lines, with_line_feeds},
    spell::{
        is_bare_key, write_colon, write_inline, write_key, write_name, write_plain_key,
        write_ron_component, write_text,
    },
    threeway::{
        Place, ThreeWay,
        layout::{Form, Layout, Piece},
        order::{Origins, Pairing, pair_by, pair_by_place},
        scene::{SceneText, scene_start},
        words::{comments_of, essence},
    },
    toml::{TOML_END, TOML_START, stream_toml},
    tree::{Bracket, Dialect, Document, Escapes, Group, Item, Kind, Node},
};
