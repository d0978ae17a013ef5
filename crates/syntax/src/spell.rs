//! One value in each text format.

use crate::{
    portable::{Lacks, portable},
    tree::Dialect,
};
use muster_core::{
    __private::{is_identifier, looks_like_path, write_string, write_value},
    Value,
};
use std::fmt::Write;

/// The bytes that JSON and TOML take in a string as they are.
const PLAIN: [bool; 256] = {
    let (mut plain, mut byte) = ([false; 256], 0);
    while byte < 256 {
        plain[byte] = !matches!(byte as u8, ..b' ' | b'"' | b'\\' | 0x7f);
        byte += 1;
    }
    plain
};

/// A value on one line.
pub fn write_inline(out: &mut String, value: &Value, dialect: Dialect, compact: bool) {
    match dialect {
        Dialect::Ron => write_value(out, value),
        Dialect::Json => write_portable(out, &portable(value, Lacks::JSON), dialect, compact),
        Dialect::Toml => write_portable(out, &portable(value, Lacks::TOML), dialect, false),
    }
}

fn write_portable(out: &mut String, value: &Value, dialect: Dialect, compact: bool) {
    let comma = |out: &mut String, index: usize| {
        out.push_str(if index == 0 {
            ""
        } else if compact {
            ","
        } else {
            ", "
        })
    };
    match value {
        Value::String(text) => write_text(out, text, dialect),
        Value::Option(None) => out.push_str("null"),
        Value::Variant(literal, _) => out.push_str(literal),
        Value::List(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                comma(out, index);
                write_portable(out, item, dialect, compact);
            }
            out.push(']');
        }
        Value::Struct(fields) => {
            out.push('{');
            for (index, (name, value)) in fields.iter().enumerate() {
                comma(out, index);
                write_key(out, name, dialect, compact);
                write_portable(out, value, dialect, compact);
            }
            out.push('}');
        }
        _ => write_value(out, value),
    }
}

/// A field's name, and the mark between it and its value.
#[inline]
pub fn write_key(out: &mut String, name: &str, dialect: Dialect, compact: bool) {
    write_name(out, name, dialect);
    write_colon(out, dialect, compact);
}

/// The same for a name that needs no escape in any format.
#[inline(always)]
pub fn write_plain_key(out: &mut String, name: &str, dialect: Dialect, compact: bool) {
    if dialect == Dialect::Json {
        out.push('"');
        out.push_str(name);
        out.push('"');
    } else {
        out.push_str(name);
    }
    write_colon(out, dialect, compact);
}

/// The mark between a key and its value.
#[inline(always)]
pub fn write_colon(out: &mut String, dialect: Dialect, compact: bool) {
    match dialect {
        Dialect::Toml => out.push_str(" = "),
        _ if compact => out.push(':'),
        _ => out.push_str(": "),
    }
}

/// Whether any format but JSON takes a name without quotes.
#[inline]
pub fn is_bare_key(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && name.starts_with(|c: char| !c.is_ascii_digit())
}

#[inline]
pub fn write_name(out: &mut String, name: &str, dialect: Dialect) {
    match dialect {
        Dialect::Ron if is_bare_key(name) || is_identifier(name) => out.push_str(name),
        Dialect::Toml if is_bare_key(name) => out.push_str(name),
        _ => write_text(out, name, dialect),
    }
}

#[inline]
pub fn write_text(out: &mut String, text: &str, dialect: Dialect) {
    if dialect == Dialect::Ron {
        return write_string(out, text);
    }
    out.push('"');
    if text.bytes().fold(true, |plain, byte| plain & PLAIN[usize::from(byte)]) {
        out.push_str(text);
    } else {
        // As in RON, controls are spelt by number so that none is taken for a Windows path.
        let plain_newlines = !looks_like_path(text);
        for c in text.chars() {
            match c {
                '\n' if plain_newlines => out.push_str("\\n"),
                '"' | '\\' => out.extend(['\\', c]),
                '\0'..' ' | '\x7f' => _ = write!(out, "\\u{:04x}", c as u32),
                _ => out.push(c),
            }
        }
    }
    out.push('"');
}

/// `"Key": (…),` and a line end, with a line for each field if they are many.
pub fn write_ron_component(out: &mut String, key: &str, value: &Value, indent: &str) {
    let _ = match value {
        Value::Struct(fields) if fields.len() > 2 => {
            let lines: String = fields
                .iter()
                .map(|(name, value)| format!("{indent}    {name}: {value},\n"))
                .collect();
            writeln!(out, "{indent}{key:?}: (\n{lines}{indent}),")
        }
        _ => writeln!(out, "{indent}{key:?}: {value},"),
    };
}
