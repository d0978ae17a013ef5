//! What spreadsheets make of a cell that nobody has edited: they take text for a number, a date or a flag,
//! a decimal point for a thousands mark, and keep only some digits.

/// The words that spreadsheets have for `true` and `false`, in lower case.
const FLAGS: [[&str; 2]; 11] = [
    ["true", "false"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
    ["verdadeiro", "falso"],
    ["vero", "falso"],
    ["waar", "onwaar"],
    ["sant", "falskt"],
    ["prawda", "fałsz"],
    ["истина", "ложь"],
    ["tosi", "epätosi"],
];

/// How the months start in English, German and French.
const MONTHS: [&str; 21] = [
    "jan", "feb", "fév", "mar", "mär", "mrz", "apr", "avr", "may", "mai", "jun", "jul", "jui",
    "aug", "aoû", "sep", "oct", "okt", "nov", "dec", "dez",
];

pub(super) fn flag(cell: &str) -> Option<bool> {
    let cell = cell.trim().to_lowercase();
    FLAGS.iter().find_map(|words| Some(words.iter().position(|word| *word == cell)? == 0))
}

/// `#N/A`, `#DIV/0!`, `#WERT!`, `Err:502`, or the `###` of a narrow column.
pub(super) fn is_error(cell: &str) -> bool {
    match cell.strip_prefix('#') {
        Some(name) => {
            !name.contains(char::is_lowercase)
                && (name.ends_with(['!', '?', '#'])
                    || name.starts_with("N/")
                    || matches!(name, "NV" | "NA" | "NB"))
        }
        None => cell.split_once(':').is_some_and(|(word, code)| {
            matches!(word.trim(), "Err" | "Fehler") && code.trim().parse::<u16>().is_ok()
        }),
    }
}

/// Whether a spreadsheet may take this text for a number, a date, a time or a flag.
pub(super) fn looks_like_a_value(text: &str) -> bool {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let (word, has_digit) = (word.to_lowercase(), rest.contains(|c: char| c.is_ascii_digit()));
    let is_month = word.chars().count() <= 9
        && (word.starts_with("déc") || MONTHS.iter().any(|month| word.starts_with(month)));
    // `Mo 1.2.` or `Tuesday, March 3, 2020`, in any language.
    let runs = |is_part: fn(char) -> bool| {
        rest.split(|c| !is_part(c)).filter(|run| !run.is_empty()).count()
    };
    let is_after_weekday = rest.starts_with([' ', ',', '.'])
        && runs(char::is_numeric) > 1
        && runs(char::is_alphabetic) < 2;
    flag(text).is_some()
        || is_after_weekday
        || has_digit
            && (word.is_empty()
                && !rest.starts_with('#')
                && rest.matches(char::is_alphabetic).count() <= 4
                || is_month && !rest.contains(char::is_alphabetic))
}

/// The significant digits of a number in any notation.
fn digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    String::from_iter(mantissa.matches(|c: char| c.is_ascii_digit()))
        .trim_start_matches('0')
        .to_owned()
}

pub(super) fn count_digits(number: &str) -> usize {
    digits(number).trim_end_matches('0').len()
}

/// If `number`, which a cell reads as, is what a spreadsheet makes of `old`: how.
pub(super) fn of_number(old: &str, cell: &str, number: &str) -> Option<&'static str> {
    let (was, now) = (old.parse::<f64>().ok()?, number.parse::<f64>().ok()?);
    let fraction = old.split_once('.').map(|(_, fraction)| fraction);
    if fraction.is_some_and(|fraction| fraction.len() == 3)
        && old.replace('.', "").parse() == Ok(now)
    {
        return Some("takes its point for a thousands mark");
    }
    // A spreadsheet saves what it shows: three digits or more with an exponent, and nine or more without.
    let shown = digits(cell).len();
    let kept = if cell.contains('E') { shown.max(3) } else { count_digits(cell).max(9) };
    let is_rounded = |digits: usize| {
        let unit = 10_f64.powi(was.abs().log10().floor() as i32 + 1 - digits as i32);
        (was - now).abs() <= unit * 0.500_001 || was == now
    };
    let is_cut_at_ten_places =
        cell.split_once(['.', ',']).is_some_and(|(_, fraction)| fraction.len() >= 9)
            && is_rounded(shown);
    (count_digits(old) > kept && is_rounded(kept)
        || count_digits(old) > shown && is_cut_at_ten_places)
        .then_some("rounds it")
}

/// Whether a cell is what a spreadsheet makes of the text `old`.
pub(super) fn is_same_text(old: &str, cell: &str) -> bool {
    let number = |text: &str| {
        let plain = text.trim_matches(|c: char| "$€£".contains(c) || c.is_whitespace());
        let plain = plain
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .map_or(plain.into(), |inner| format!("-{inner}"));
        plain
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|_| text.contains(|c: char| c.is_ascii_digit()))
    };
    flag(old).is_some_and(|old| flag(cell) == Some(old))
        || number(old).is_some_and(|old| number(cell) == Some(old))
}
