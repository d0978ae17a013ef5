//! Writing a [`Value`] as RON that reads back exactly.

use crate::Value;
use std::{fmt, fmt::Write, time::Duration};

/// Unknown data may have a literal that no [`Value`] is, such as a range or a date. It is kept as a struct
/// with one of these fields, which no real struct has, and which holds its text.
pub const RON_LITERAL: &str = "$literal";
/// The same for TOML's dates and times.
pub const TOML_DATE: &str = "$date";

/// The text of a literal that was kept under this key.
pub fn kept_literal<'v>(value: &'v Value, key: &str) -> Option<&'v str> {
    match value {
        Value::Struct(fields)
            if let [(only, Value::String(text))] = &fields[..]
                && only == key =>
        {
            Some(text)
        }
        _ => None,
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        write_value(&mut text, self);
        f.pad(&text)
    }
}

/// Appends `value` on one line.
pub fn write_value(out: &mut String, value: &Value) {
    match value {
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Int(n) => out.push_str(itoa::Buffer::new().format(*n)),
        Value::BigUInt(n) => out.push_str(itoa::Buffer::new().format(*n)),
        Value::F32(x) if x.is_finite() => out.push_str(zmij::Buffer::new().format_finite(*x)),
        Value::F64(x) if x.is_finite() => out.push_str(zmij::Buffer::new().format_finite(*x)),
        Value::F32(_) | Value::F64(_) => match non_finite_name(value) {
            name if name.ends_with(')') => write_string(out, &name),
            name => out.push_str(&name),
        },
        Value::Char(c) => write_quoted(out, c.encode_utf8(&mut [0; 4]), '\''),
        Value::String(text) => write_string(out, text),
        Value::Duration(duration) => write_string(out, &duration_text(*duration)),
        Value::Entity(Some(id)) => out.push_str(itoa::Buffer::new().format(id.to_bits())),
        Value::Entity(None) | Value::Option(None) => out.push_str("None"),
        Value::Option(Some(inner)) => write_items(out, "Some(", [&**inner], ")", write_value),
        _ if let Some(text) = kept_literal(value, RON_LITERAL) => out.push_str(text),
        Value::Struct(fields) if fields.iter().all(|field| is_identifier(&field.0)) => {
            write_items(out, "(", fields, ")", |out, (name, value)| {
                out.push_str(name);
                out.push_str(": ");
                write_value(out, value);
            });
        }
        Value::Struct(fields) => write_items(out, "{", fields, "}", |out, (name, value)| {
            write_string(out, name);
            out.push_str(": ");
            write_value(out, value);
        }),
        Value::Tuple(items) => write_items(out, "(", items, ")", write_value),
        Value::Variant(name, fields) => write_variant(out, name, fields),
        Value::List(items) => write_items(out, "[", items, "]", write_value),
        Value::Map(entries) => write_items(out, "{", entries, "}", |out, (key, value)| {
            write_value(out, key);
            out.push_str(": ");
            write_value(out, value);
        }),
        Value::Unreflected => out.push_str("<unreflected>"),
    }
}

fn write_variant(out: &mut String, name: &str, fields: &Value) {
    let mut text = String::new();
    if *fields != Value::EMPTY {
        write_value(&mut text, fields);
    }
    if !(text.is_empty() || text.starts_with('(')) {
        // RON has no syntax for a tuple variant with some fields left out.
        out.push('{');
        write_string(out, name);
        let _ = write!(out, ": {text}}}");
        return;
    }
    write_variant_name(out, name);
    out.push_str(&text);
}

/// Appends the name of a variant.
#[inline]
pub fn write_variant_name(out: &mut String, name: &str) {
    // A raw name keeps a variant called `None` apart from an option.
    if matches!(name, "None" | "Some" | "true" | "false" | "inf" | "NaN" | "null")
        || name.starts_with(|c: char| c.is_ascii_digit())
        || name.bytes().any(|byte| matches!(byte, b'+' | b'-' | b'.'))
    {
        out.push_str("r#");
    }
    out.push_str(name);
}

fn write_items<T>(
    out: &mut String,
    open: &str,
    items: impl IntoIterator<Item = T>,
    close: &str,
    write: impl Fn(&mut String, T),
) {
    out.push_str(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        write(out, item);
    }
    out.push_str(close);
}

/// Whether RON takes `name` as a field name without quotes.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Appends a string literal.
pub fn write_string(out: &mut String, text: &str) {
    write_quoted(out, text, '"');
}

fn write_quoted(out: &mut String, text: &str, quote: char) {
    out.push(quote);
    if text.bytes().all(|b| (b' '..0x7f).contains(&b) && b != b'\\' && b != quote as u8) {
        out.push_str(text);
    } else {
        // Controls are spelt by number, as a reader takes `a\tree.obj` for a Windows path.
        let plain_newlines = !looks_like_path(text);
        for c in text.chars() {
            match c {
                '\n' if plain_newlines => out.push_str("\\n"),
                c if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
                    let _ = write!(out, "\\u{{{:x}}}", c as u32);
                }
                c if c == quote || c == '\\' => out.extend(['\\', c]),
                c => out.push(c),
            }
        }
    }
    out.push(quote);
}

/// `inf`, `-inf`, `NaN`, `-NaN`, or `NaN(0x…)` with all the bits of a NaN that has a payload.
pub fn non_finite_name(float: &Value) -> String {
    let (negative, nan, bits, plain) = match *float {
        Value::F32(x) => (
            x.is_sign_negative(),
            x.is_nan(),
            x.to_bits().into(),
            x.to_bits() << 1 == 0x7fc0_0000 << 1,
        ),
        Value::F64(x) => {
            (x.is_sign_negative(), x.is_nan(), x.to_bits(), x.to_bits() << 1 == 0x7ff8 << 49)
        }
        _ => return float.to_string(),
    };
    match (nan, plain) {
        (true, false) => format!("NaN({bits:#x})"),
        _ => format!("{}{}", if negative { "-" } else { "" }, if nan { "NaN" } else { "inf" }),
    }
}

/// Exact seconds, such as `1.5s`.
pub fn duration_text(duration: Duration) -> String {
    let digits = format!("{}.{:09}", duration.as_secs(), duration.subsec_nanos());
    format!("{}s", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// Whether `text` ends like a file name, and has no space before its first control character.
pub fn looks_like_path(text: &str) -> bool {
    let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
    (2..=10).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !extension.bytes().all(|byte| byte.is_ascii_digit())
        && !text.split(char::is_control).next().unwrap_or(text).contains(' ')
}
