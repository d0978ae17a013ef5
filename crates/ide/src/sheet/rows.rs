//! The rows of a sheet, as any spreadsheet saves them.

use muster_syntax::{SourceFile, Span};

pub(super) const FIRST_COLUMN: &str = "archetype";

pub(super) fn is_key_column(title: &str) -> bool {
    title.trim().eq_ignore_ascii_case(FIRST_COLUMN)
}

pub(super) type Row = (Span, Vec<String>);

/// The delimiter, and the rows from the header on, without the empty ones.
pub(super) fn read_rows(file: &SourceFile) -> Option<(u8, Vec<Row>)> {
    let with = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(file.text.as_bytes());
        let rows = reader.records().filter_map(Result::ok).map(|record| {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let start = file.text.len()
                - file.text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']).len();
            (file.line_at(start as u32).1, record.iter().map(String::from).collect::<Vec<_>>())
        });
        // Titles, and Excel's `sep=;`, may stand above the header.
        let rows = rows
            .filter(|row| row.1.iter().any(|text| !text.trim().is_empty()))
            .skip_while(|row| !(row.1.len() > 1 && row.1.iter().any(|title| is_key_column(title))));
        Some((delimiter, rows.collect::<Vec<_>>())).filter(|found| !found.1.is_empty())
    };
    b",;\t|".iter().copied().find_map(with)
}

/// The first opening quote that has no partner at the end of its cell. A CSV reader takes the rows
/// after it for that cell's text.
pub(super) fn open_quote(text: &str, delimiter: u8) -> Option<usize> {
    let (ends, mut rest) = ([char::from(delimiter), '\r', '\n'], text);
    loop {
        let start = text.len() - rest.len();
        while let Some(inside) = rest.strip_prefix('"') {
            let Some((_, after)) = inside.split_once('"') else { return Some(start) };
            rest = after;
            if after.trim_start_matches(' ').starts_with(|c| c != '"' && !ends.contains(&c)) {
                return Some(start);
            }
        }
        rest = rest.split_once(ends)?.1;
    }
}
