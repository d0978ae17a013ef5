//! Between a value and the text of its cell.

use muster_core::{FieldType, Value};
use muster_model::Setting;
use muster_syntax::{Code, Diagnostic};

/// A spreadsheet would run text that starts like a formula, and turn `007` into 7. An apostrophe
/// before it keeps it text.
pub(super) fn cell(value: &Value) -> String {
    match value.as_str() {
        Some(text)
            if text.starts_with(|c: char| {
                "=+-@'\"".contains(c) || c.is_ascii_digit() || c.is_whitespace()
            }) || text.trim() != text =>
        {
            format!("'{text}")
        }
        Some(text) => text.into(),
        None => value.to_string(),
    }
}

/// A cell as a setting of its column.
pub(super) fn setting_of(
    column: &str,
    text: &str,
    ty: Option<&FieldType>,
    delimiter: u8,
) -> Result<Setting, Diagnostic> {
    let typed = |value: &str| Setting::typed(&format!("{column}={value}"));
    match ty {
        Some(FieldType::String | FieldType::Path) => {
            let plain = if text == "\"\"" { "" } else { text.trim() };
            Ok(Setting::new(column, text.strip_prefix('\'').unwrap_or(plain).into()))
        }
        Some(ty)
            if matches!(ty, FieldType::F32 | FieldType::F64) || ty.integer_bounds().is_some() =>
        {
            Ok(typed(&number(text.trim(), delimiter)?))
        }
        _ => Ok(typed(text.trim())),
    }
}

/// A number as any locale writes it. `1,500` is one and a half or fifteen hundred; only a sheet with
/// semicolons, which is how locales with a decimal comma save, settles that.
fn number(text: &str, delimiter: u8) -> Result<String, Diagnostic> {
    if text.starts_with(['=', '#']) {
        return Err(Diagnostic::new(
            Code::WrongType,
            format!("`{text}` is a formula or its error, not a number"),
        )
        .with_help(
            "save the sheet as CSV from the spreadsheet, which writes each formula's result",
        ));
    }
    if !text.contains(|c: char| c.is_numeric()) && text.trim_start_matches('-') != "inf" {
        return Err(Diagnostic::new(Code::WrongType, format!("`{text}` is not a number"))
            .with_help("to change nothing, leave the cell empty"));
    }
    let is_mark = |c: char| ",. '’\u{a0}\u{202f}".contains(c);
    let (digits, marks): (Vec<&str>, Vec<char>) =
        (text.split(is_mark).collect(), text.chars().filter(|c| is_mark(*c)).collect());
    let (Some(&last), lead) = (marks.last(), digits[0].trim_start_matches(['-', '+', '−']))
    else {
        return Ok(text.into());
    };
    let grouped = |groups: &[&str]| {
        (1..=3).contains(&lead.len())
            && !lead.starts_with('0')
            && groups
                .iter()
                .all(|group| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit()))
    };
    let (whole, fraction) = digits.split_at(digits.len() - 1);
    match (marks.iter().all(|mark| *mark == last), last) {
        (true, ',' | '.')
            if marks.len() == 1 && grouped(fraction) && (last == ',') != (delimiter == b';') =>
        {
            Err(Diagnostic::new(
                Code::WrongType,
                format!("{text} may have a decimal mark or a thousands mark"),
            )
            .with_help(format!("write {}, or {text}0 for the fraction", digits.concat())))
        }
        (true, ',' | '.') if marks.len() == 1 => Ok(digits.join(".")),
        (true, _) if grouped(&digits[1..]) => Ok(digits.concat()),
        (false, ',' | '.') if grouped(&whole[1..]) => {
            Ok(format!("{}.{}", whole.concat(), fraction[0]))
        }
        _ => Err(Diagnostic::new(Code::WrongType, format!("`{text}` is not a number"))
            .with_help("format the column as plain numbers, with no units")),
    }
}
