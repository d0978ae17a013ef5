//! The rows of a sheet, as any spreadsheet saves them.

use muster_syntax::{SourceFile, Span};

pub(super) const FIRST_COLUMN: &str = "archetype";

pub(super) fn is_key_column(title: &str) -> bool {
    title.trim().eq_ignore_ascii_case(FIRST_COLUMN)
}

pub(super) struct Row {
    /// Its first line.
    pub span: Span,
    /// As a spreadsheet counts, from 1.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// Where a cell is in the text.
    pub fn span_of(&self, text: &str, column: usize, delimiter: u8) -> Span {
        let (start, mut is_quoted) = (self.span.start as usize, false);
        let is_end = |&(_, byte): &(usize, u8)| {
            is_quoted ^= byte == b'"';
            !is_quoted && [delimiter, b'\r', b'\n'].contains(&byte)
        };
        let ends = (start..)
            .zip(text[start..].bytes())
            .filter(is_end)
            .map(|(at, _)| at)
            .chain([text.len()]);
        match Vec::from_iter(ends.take(column + 1))[..] {
            [.., before, end] => Span::new((before + 1).min(end), end),
            [end] => Span::new(start, end),
            [] => self.span,
        }
    }

    /// A cell's name in a spreadsheet, such as `C12`.
    pub fn name_of(&self, column: usize) -> String {
        let places = std::iter::successors(Some(column), |place| (place / 26).checked_sub(1));
        let letters = Vec::from_iter(places.map(|place| char::from(b'A' + (place % 26) as u8)));
        format!("{}{}", String::from_iter(letters.into_iter().rev()), self.number)
    }
}

/// The delimiter, and the rows from the header on, without the empty ones.
pub(super) fn read_rows(file: &SourceFile) -> Option<(u8, Vec<Row>)> {
    let with = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(file.text.as_bytes());
        // A cell may have several lines, and the reader passes over empty ones.
        let mut inner_lines = 0;
        let rows = reader.records().filter_map(Result::ok).map(|record| {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let start = file.text.len()
                - file.text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']).len();
            let (line, span) = file.line_at(start as u32);
            let number = line.saturating_sub(inner_lines);
            inner_lines += record.as_slice().matches('\n').count();
            Row { span, number, cells: record.iter().map(String::from).collect() }
        });
        // Titles, and Excel's `sep=;`, may stand above the header.
        let rows =
            rows.filter(|row| row.cells.iter().any(|text| !text.trim().is_empty())).skip_while(
                |row| !(row.cells.len() > 1 && row.cells.iter().any(|title| is_key_column(title))),
            );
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
