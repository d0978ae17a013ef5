//! What a person does to a saved file: by taste, or by mistake.

use crate::support::{Dice, sealed};
use muster::Format;

/// Words, strings, white space and single marks. Joined, they are the text again.
fn pieces(text: &str) -> Vec<String> {
    let (mut all, mut rest) = (Vec::new(), text);
    let in_word = |c: char| c.is_alphanumeric() || "_.-+".contains(c);
    while let Some(first) = rest.chars().next() {
        let mut is_escaped = true;
        let closes = |c: char| {
            let was_escaped = is_escaped;
            is_escaped = c == '\\' && !was_escaped;
            c == first && !was_escaped
        };
        let length = match first {
            '"' | '\'' => rest.find(closes).map(|end| end + 1),
            ' ' => rest.find(|c| c != ' '),
            _ if in_word(first) => rest.find(|c| !in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (piece, after) = rest.split_at(length.unwrap_or(rest.len()));
        all.push(piece.to_owned());
        rest = after;
    }
    all
}

/// The same data, with other white space, comments and line ends.
pub fn reformatted(text: &str, format: Format, dice: &mut Dice) -> String {
    let is_toml = format == Format::Toml;
    let (gaps, line_ends): (&[&str], &[&str]) = match is_toml {
        true => (&["", " ", "\t"], &["\n", "\r\n", " # why\n", "\n\n# [[entities]]\n"]),
        false => {
            (&["", " ", "\n", "\t", " /* (a, */ ", " // b]\n"], &["\n", "\r\n", " ", " // c\n"])
        }
    };
    let piece = |piece: String| match &*piece {
        "\n" => dice.one_of(line_ends).into(),
        "," => format!("{}, ", dice.one_of(gaps)),
        ":" | "=" | "(" | "{" => format!("{}{piece}{}", dice.one_of(gaps), dice.one_of(gaps)),
        _ => piece,
    };
    pieces(text).into_iter().map(piece).collect()
}

/// The file as another program writes it again: with sorted keys and, in TOML, a header for each table.
pub fn rewritten(text: &str, format: Format) -> Option<String> {
    match format {
        Format::Json => {
            let mut all: serde_json::Value = serde_json::from_str(text).unwrap();
            all.sort_all_objects();
            serde_json::to_string_pretty(&all).ok()
        }
        Format::Toml => toml::to_string_pretty(&text.parse::<toml::Table>().unwrap()).ok(),
        _ => None,
    }
}

#[rustfmt::skip]
const TYPED: &[&str] = &[
    "None", "Some", "Some(", "Some(1)", "null", "none", "true", "True", "0", "1", "-1", "-0", "+1", "01", "1.", ".5", "1.0", "2.5", "1e2", "1e99",
    "1e-99", "1_0", "0x1", "1f32", "300", "99", "4294967296", "1,5", "inf", "nan", "NaN", "\"NaN\"", "\"\"", "\"1\"", "'a'", "\"a\"", "\"ab\"",
    "\"1s\"", "r\"a\"", "\"\\u0041\"", "\"\\u{41}\"", "\"\\ud83d\"", "\"a\\nb.png\"", "\"\\/\"", "\"\\q\"", "“a”", "()", "[]", "{}", "(1)", "[1]", "(x: 1)",
    "(1, 2, 3)", "{\"Some\": 1}", "{Some = 1}", "{\"$ron\" = \"None\"}", "Append([])", "{\"Append\": []}", "(", ")", "[", "]", "{", "}", ",", ":", "=",
    ".", ";", "\n", "\r", "//", "#", "/*", "Bare", "\"Bare\"", "One", "Named", "Named()", "Second", "Vec3", "Cached", "Empty", "Root", "inner",
    "\"inner\"", "r#inner", "old", "extra", "visible", "cache", "hidden", "calls", "x", "id", "parent", "plain", "é", "'a'", "'''", "a.b", "[entities.components]\n", "\u{a0}", "\u{feff}",
];

/// The text with one change, which may well be a mistake.
pub fn edited(text: &str, dice: &mut Dice) -> String {
    let (head, body) = text.split_at(text.find("entities").unwrap() + "entities".len());
    let mut all = match dice.below(5) {
        0 => body.split_inclusive('\n').map(String::from).collect(),
        1 => body.split_inclusive([',', '(', '{']).map(String::from).collect(),
        _ => pieces(body),
    };
    let places = Vec::from_iter((0..all.len()).filter(|&at| !all[at].trim().is_empty()));
    let (at, other) = (dice.one_of(&places), dice.one_of(&places));
    match dice.below(10) {
        0 | 1 => _ = all.remove(at),
        2 => all.insert(at, all[at].clone()),
        3 => all.swap(at, at.saturating_sub(1)),
        4 => all[at] = all[other].clone(),
        5 => all.insert(at, dice.one_of(TYPED).into()),
        6 if all[at].starts_with('"') => all[at] = all[at].replace('"', ""),
        6 => all[at] = format!("\"{}\"", all[at]),
        7 => change_brackets(&mut all[at..], dice),
        _ => all[at] = dice.one_of(TYPED).into(),
    }
    head.to_owned() + &all.concat()
}

/// Gives the first group other brackets, or another content.
fn change_brackets(all: &mut [String], dice: &mut Dice) {
    let Some(start) = all.iter().position(|piece| matches!(&**piece, "(" | "[" | "{")) else {
        return;
    };
    let mut depth = 0;
    let Some(length) = all[start..].iter().position(|piece| {
        depth += i32::from(matches!(&**piece, "(" | "[" | "{"));
        depth -= i32::from(matches!(&**piece, ")" | "]" | "}"));
        depth == 0
    }) else {
        return;
    };
    let group = &mut all[start..=start + length];
    let (open, close) = dice.one_of(&[
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("", ""),
        ("(", ",)"),
        ("[", ",]"),
        ("{", ",}"),
        ("Some((", "))"),
    ]);
    (group[0], group[length]) = (open.into(), close.into());
    if dice.below(3) == 0 {
        group.fill(String::new());
        group[0] = dice.one_of(TYPED).into();
    }
}

/// A binary scene with one byte changed, and a checksum that fits.
pub fn damaged(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 4].to_vec();
    // The entities come after the names and types.
    let at = body.len() - 1 - dice.below(body.len().min(60));
    body[at] = dice.one_of(&[0, 1, 2, 3, 10, 0x7f, 0x80, 0xff]);
    sealed(0, &body)
}
