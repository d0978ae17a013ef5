//! Between a value and the text of its cell.

use super::mangling;
use muster_core::{FieldType, Value};
use muster_model::Setting;
use muster_syntax::{Code, Diagnostic};

/// An apostrophe before a cell keeps a spreadsheet from running it as a formula, from turning `007` into 7,
/// and from rounding it.
pub(super) fn cell(value: &Value) -> String {
    let Some(text) = value.as_str() else {
        let text = value.to_string();
        return match text.split_once('.') {
            _ if value.as_f64().is_none() => text,
            _ if mangling::count_digits(&text) > 15 || text.contains('e') => format!("'{text}"),
            // Where the decimal mark is a comma, `1.125` is a thousand and more, and `1.1250` is not.
            Some((_, fraction)) if fraction.len() == 3 => text + "0",
            _ => text,
        };
    };
    match text {
        "" => "\"\"".into(),
        _ if was_always_marked(text)
            || mangling::looks_like_a_value(text)
            || mangling::is_error(text) =>
        {
            format!("'{text}")
        }
        _ => text.into(),
    }
}

/// Whether this text has an apostrophe before it in the sheets of every release.
fn was_always_marked(text: &str) -> bool {
    text.starts_with(|c: char| "=+-@'\"".contains(c) || c.is_ascii_digit()) || text.trim() != text
}

/// What a cell asks for.
pub(super) enum Request {
    Nothing,
    /// Nothing, with this warning.
    Mangled(Diagnostic),
    Set(Setting),
}

/// `old` is the value that the archetype has, if it has the component.
pub(super) fn read(
    column: &str,
    cell: &str,
    ty: Option<&FieldType>,
    old: Option<&Value>,
    delimiter: u8,
) -> Result<Request, Diagnostic> {
    let old_text = old.map(|old| old.as_str().map_or_else(|| old.to_string(), String::from));
    // A spreadsheet has its own line ends, and drops other control characters.
    let visible = |text: &str| {
        text.replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace(|c: char| c.is_control() && c != '\n', "")
    };
    if old.is_some_and(|old| visible(&self::cell(old)) == visible(cell))
        || old_text.as_deref() == Some(cell)
    {
        return Ok(Request::Nothing);
    }
    let (text, is_marked) =
        cell.strip_prefix('\'').map_or((cell.trim(), false), |text| (text, true));
    let if_meant = || format!("if it is meant, write `'{text}`, with an apostrophe");
    let refusal = |what: &str, help: String| {
        Err(Diagnostic::new(Code::WrongType, format!("`{text}` is {what}")).with_help(help))
    };
    let mangled = |old: &str, how: &str| {
        let message =
            format!("`{text}` is what a spreadsheet makes of `{old}` when it {how}, so that stays");
        Ok(Request::Mangled(
            Diagnostic::new(Code::NoEffect, message).into_warning().with_help(if_meant()),
        ))
    };
    if !is_marked && (text.starts_with('=') || mangling::is_error(text)) {
        let help = "mend the formula, and save the sheet as CSV from the spreadsheet, which writes its result";
        return refusal(
            "a formula or its error",
            format!("{help}; for text, put an apostrophe before it"),
        );
    }
    let typed = |value: &str| Ok(Request::Set(Setting::typed(&format!("{column}={value}"))));
    let mut bare = ty;
    while let Some(FieldType::Option(inner)) = bare
        && text != "None"
        && !text.starts_with("Some(")
    {
        bare = Some(inner);
    }
    match (ty, bare, old_text.as_deref()) {
        (Some(FieldType::String | FieldType::Path), _, old) => {
            let was_unprotected = |old: &&str| {
                !is_marked && !was_always_marked(old) && mangling::looks_like_a_value(old)
            };
            match old {
                Some(old) if !is_marked && mangling::is_same_text(old, text) => {
                    mangled(old, "does not take it for text")
                }
                _ if let Some(old) = old.filter(was_unprotected)
                    && mangling::looks_like_a_value(text) =>
                {
                    refusal(
                        &format!("likely what a spreadsheet has made of the text `{old}`"),
                        if_meant(),
                    )
                }
                _ => Ok(Request::Set(Setting::new(
                    column,
                    if cell == "\"\"" { "" } else { text }.into(),
                ))),
            }
        }
        (_, Some(ty), old)
            if matches!(ty, FieldType::F32 | FieldType::F64) || ty.integer_bounds().is_some() =>
        {
            // An apostrophe has kept it from the spreadsheet, so it is as Muster spells numbers.
            if is_marked && text.parse::<f64>().is_ok() {
                return typed(text);
            }
            let number = number(text, delimiter)?;
            match old
                .filter(|_| !is_marked)
                .and_then(|old| Some((old, mangling::of_number(old, text, &number)?)))
            {
                Some((old, _))
                    if old.parse::<f64>() == number.parse() && ty.integer_bounds().is_none() =>
                {
                    Ok(Request::Nothing)
                }
                Some((old, how)) => mangled(old, how),
                None if ty.integer_bounds().is_some()
                    && text.contains('E')
                    && number.contains('.') =>
                {
                    refusal(
                        "a whole number that a spreadsheet may have rounded",
                        "write all of its digits, with an apostrophe before them".into(),
                    )
                }
                None => typed(&number),
            }
        }
        (_, Some(FieldType::Bool), _) if let Some(flag) = mangling::flag(text) => {
            typed(&flag.to_string())
        }
        (_, _, Some(old))
            if mangling::flag(old).is_some_and(|old| mangling::flag(text) == Some(old)) =>
        {
            Ok(Request::Nothing)
        }
        _ => typed(cell.trim()),
    }
}

/// A number as any locale writes it. `1,500` is one and a half or fifteen hundred; only a sheet with
/// semicolons, which is how locales with a decimal comma save, settles that.
fn number(text: &str, delimiter: u8) -> Result<String, Diagnostic> {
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
