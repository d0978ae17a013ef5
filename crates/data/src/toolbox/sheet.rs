//! Balancing in a spreadsheet: resolved values out as CSV, and the changed cells back in.

use super::{Workspace, changes::Changes, edit::Editor, target::Target};
use crate::{
    Archetype, Diagnostic, Diagnostics, Library,
    archetype::overrides::split_target,
    sink::Sink,
    source::{SourceFile, Span},
};
use foldhash::{HashMap, HashSet};
use muster_core::{FieldType, Fields, Schema, Segment, Value};
use std::path::Path;

const FIRST_COLUMN: &str = "archetype";

/// The type and the value of a column in an archetype; for a component that it lacks, the default's type.
fn look_up(
    schema: &Schema,
    column: &str,
    archetype: Option<&Archetype>,
) -> Option<(FieldType, Value)> {
    let target = Target::parse(schema, column)?;
    let (named, whole) = (
        FieldType::Named(target.component.name.clone()),
        archetype.map_or(target.component.default.as_ref(), |one| target.whole(one))?,
    );
    let steps = target.steps(schema, &named, whole)?;
    Some(
        steps
            .last()
            .map_or((named.clone(), whole.clone()), |step| (step.ty.clone(), step.value.clone())),
    )
}

/// A spreadsheet would run text that starts like a formula, and turn `007` into 7. An apostrophe
/// before it keeps it text.
fn cell(value: &Value) -> String {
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

impl Workspace<'_> {
    /// A CSV sheet with a row for each archetype and a column for each of `fields`. A whole component
    /// gets a column for each of its fields, and a vector one for each axis. With no `names`, it has
    /// every archetype that has one of the fields; with `family`, only that one and what extends it.
    pub fn export(
        &self,
        names: &[String],
        family: Option<&str>,
        fields: &[String],
    ) -> Result<String, Diagnostics> {
        let library = self.library();
        family.map(|family| library.get(family)).transpose()?;
        let chosen: Vec<&str> = if names.is_empty() {
            library.names().collect()
        } else {
            names.iter().map(String::as_str).collect()
        };
        let related = |name: &&str| {
            family.is_none_or(|family| {
                library.ancestry(vec![name]).iter().any(|file| file.name == family)
            })
        };
        let archetypes: Vec<_> = chosen
            .into_iter()
            .filter(related)
            .map(|name| library.get(name))
            .collect::<Result<_, _>>()?;

        let (mut columns, mut pending): (Vec<String>, Vec<String>) =
            (Vec::new(), fields.iter().rev().cloned().collect());
        while let Some(column) = pending.pop() {
            let mut anywhere = archetypes
                .iter()
                .map(|one| Some(&**one))
                .chain([None])
                .filter_map(|one| look_up(self.schema, &column, one));
            let Some((ty, _)) = anywhere.next() else {
                return Err(self.no_such_column(&column).into());
            };
            match Fields::of(self.schema, &ty) {
                Some(parts) => {
                    let settable = (0..parts.count())
                        .rev()
                        .filter(|&at| parts.declared(at).is_none_or(|field| !field.computed));
                    pending.extend(settable.map(|at| format!("{column}.{}", parts.name(at))));
                }
                None if columns.contains(&column) => {}
                None => columns.push(column),
            }
        }
        // With the mark, Excel reads the sheet as UTF-8.
        let mut sheet = csv::Writer::from_writer(Vec::from("\u{feff}"));
        let mut rows = vec![[vec![FIRST_COLUMN.to_owned()], columns.clone()].concat()];
        for archetype in &archetypes {
            let values: Vec<_> = columns
                .iter()
                .map(|column| look_up(self.schema, column, Some(archetype)))
                .collect();
            let cells = values.iter().map(|found| {
                found.as_ref().map(|found| cell(&archetype.spelt(&found.1))).unwrap_or_default()
            });
            rows.extend(
                (!names.is_empty() || values.iter().any(Option::is_some))
                    .then(|| [cell(&archetype.name().into())].into_iter().chain(cells).collect()),
            );
        }
        let written = rows
            .iter()
            .try_for_each(|row| sheet.write_record(row))
            .ok()
            .and_then(|()| String::from_utf8(sheet.into_inner().ok()?).ok());
        Ok(written.ok_or_else(|| Diagnostic::error("cannot write the sheet"))?)
    }

    /// Why a column is not a field, in the checker's words.
    fn no_such_column(&self, column: &str) -> Diagnostic {
        let blank = Library::from_texts([("blank.ron", "()")], self.schema).get("blank");
        let why = blank
            .and_then(|blank| blank.with_settings([format!("{column}=None")]))
            .err()
            .and_then(|found| found.first().map(Diagnostic::summary));
        Diagnostic::error(format!("`{column}` is not a field of any of the archetypes"))
            .with_help(why.unwrap_or_default())
    }

    /// Writes each cell of a sheet that differs from its archetype's resolved value as an override in
    /// that archetype's file. An empty cell changes nothing; `""` is empty text.
    pub fn import(&self, sheet: &Path) -> Result<Changes, Diagnostics> {
        let (file, library, mut changes) =
            (SourceFile::read(sheet)?, self.library(), Changes::default());
        let mut sink = Sink::new(&file);
        let (delimiter, rows) = read_rows(&file).ok_or_else(|| {
            let message = if file.text.trim().is_empty() {
                "this file is empty".into()
            } else {
                format!("this sheet has no header row with a column called `{FIRST_COLUMN}`")
            };
            Diagnostic::in_file(sheet, message).with_help("start from `muster export`")
        })?;
        if let Some(at) = open_quote(&file.text, delimiter) {
            sink.error(Span::new(at, at + 1), "this cell's quote is not closed at the cell's end")
                .set_help("add the closing quote; a quote within a quoted cell is written twice");
            return Err(Diagnostics::from_iter(sink.finish()));
        }
        let ((header_span, header), mut seen) = (&rows[0], HashSet::default());
        let key = header.iter().position(|title| is_key_column(title)).unwrap_or(0);
        let mut columns = Vec::new();
        for (index, title) in
            header.iter().map(|title| title.trim()).enumerate().filter(|column| column.0 != key)
        {
            if !title.is_empty() && !seen.insert(muster_core::__private::fold(title)) {
                sink.error(*header_span, format!("the column `{title}` is given twice"))
                    .set_help("keep one of the two");
            } else if title.contains('.') && Segment::parse(split_target(title).2).is_err() {
                sink.error(*header_span, format!("the column `{title}` is not a path to a field"))
                    .set_help(
                        "write it as `muster export` does, with no spaces: `Component.field_name`",
                    );
            } else if title.contains('.') {
                columns.push((index, title));
            } else if !title.is_empty() {
                sink.warning(
                    *header_span,
                    format!("the column `{title}` is not `Component.field`, so it is not imported"),
                );
            }
        }
        let mut first_rows = HashMap::default();
        for (span, row) in &rows[1..] {
            let name = row.get(key).map_or("", |name| name.trim());
            let name = name.strip_prefix('\'').unwrap_or(name);
            if let Some(first) = first_rows.insert(name, *span) {
                sink.twice(*span, first, format_args!("the row of `{name}`"));
            } else if row.iter().enumerate().any(|(index, text)| {
                !text.trim().is_empty()
                    && header.get(index).is_none_or(|title| title.trim().is_empty())
            }) {
                sink.error(*span, "this row has a cell with no column title").set_help("a number with a decimal comma must be in quotes; otherwise give the column a title");
            } else {
                let cells = columns
                    .iter()
                    .filter_map(|&(index, title)| Some((title, row.get(index)?.as_str())))
                    .filter(|cell| !cell.1.trim().is_empty());
                for problem in self.import_row(&library, name, cells, delimiter, &mut changes) {
                    sink.error(*span, problem.message())
                        .set_help(problem.help().unwrap_or_default());
                }
            }
        }
        changes.warnings = Diagnostics::from_iter(sink.finish()).or(())?.1.into_iter().collect();
        changes.checked(self)
    }

    /// Returns the row's errors.
    fn import_row<'c>(
        &self,
        library: &Library,
        name: &str,
        cells: impl Iterator<Item = (&'c str, &'c str)>,
        delimiter: u8,
        changes: &mut Changes,
    ) -> Vec<Diagnostic> {
        let (archetype, source) = match (library.get(name), library.file(name)) {
            (Ok(archetype), Some(file)) => (archetype, &file.source),
            (_, Some(_)) => {
                return vec![
                    Diagnostic::error(format!("`{name}` has errors"))
                        .with_help("`muster check` lists them"),
                ];
            }
            (found, None) => return found.err().into_iter().flatten().collect(),
        };
        let (mut editor, mut errors) = (Editor::new(library, self.schema, source), Vec::new());
        for (column, text) in cells {
            let now = look_up(self.schema, column, Some(&archetype));
            if now.as_ref().is_some_and(|now| cell(&archetype.spelt(&now.1)) == text) {
                continue;
            }
            let ty =
                now.clone().or_else(|| look_up(self.schema, column, None)).map(|found| found.0);
            let outcome = spelling(text, ty.as_ref(), delimiter)
                .map_err(Diagnostics::from)
                .and_then(|value| {
                    let setting = format!("{column}={value}");
                    if archetype.with_settings([&setting])?.0.entities != archetype.entities {
                        editor.as_mut().map_err(|error| error.clone())?.set(&setting)?;
                        changes.notes.push(format!(
                            "{name}: {column} {} -> {value}",
                            now.map_or("(none)".into(), |now| now.1.to_string())
                        ));
                    }
                    Ok(())
                });
            let found = outcome.err().into_iter().flatten().filter(Diagnostic::is_error);
            errors.extend(found.map(|found| {
                Diagnostic::error(format!("in the column `{column}`: {}", found.message()))
                    .with_help(found.help().unwrap_or_default())
            }));
        }
        editor.iter().for_each(|editor| changes.rewrite(source, editor.file.text.clone()));
        errors
    }
}

fn is_key_column(title: &str) -> bool {
    title.trim().eq_ignore_ascii_case(FIRST_COLUMN)
}

type Row = (Span, Vec<String>);

/// The delimiter, and the rows from the header on, without the empty ones.
fn read_rows(file: &SourceFile) -> Option<(u8, Vec<Row>)> {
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
fn open_quote(text: &str, delimiter: u8) -> Option<usize> {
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

/// A cell as the value of a setting.
fn spelling(text: &str, ty: Option<&FieldType>, delimiter: u8) -> Result<String, Diagnostic> {
    match ty {
        Some(FieldType::String | FieldType::Path) => Ok(match text.strip_prefix('\'') {
            Some(text) => Value::from(text),
            None => Value::from(if text == "\"\"" { "" } else { text.trim() }),
        }
        .to_string()),
        Some(ty)
            if matches!(ty, FieldType::F32 | FieldType::F64) || ty.integer_bounds().is_some() =>
        {
            number(text.trim(), delimiter)
        }
        _ => Ok(text.trim().into()),
    }
}

/// A number as any locale writes it. `1,500` is one and a half or fifteen hundred; only a sheet with
/// semicolons, which is how locales with a decimal comma save, settles that.
fn number(text: &str, delimiter: u8) -> Result<String, Diagnostic> {
    if text.starts_with(['=', '#']) {
        return Err(Diagnostic::error(format!("`{text}` is a formula or its error, not a number"))
            .with_help(
                "save the sheet as CSV from the spreadsheet, which writes each formula's result",
            ));
    }
    if !text.contains(|c: char| c.is_numeric()) && text.trim_start_matches('-') != "inf" {
        return Err(Diagnostic::error(format!("`{text}` is not a number"))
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
            Err(Diagnostic::error(format!("{text} may have a decimal mark or a thousands mark"))
                .with_help(format!("write {}, or {text}0 for the fraction", digits.concat())))
        }
        (true, ',' | '.') if marks.len() == 1 => Ok(digits.join(".")),
        (true, _) if grouped(&digits[1..]) => Ok(digits.concat()),
        (false, ',' | '.') if grouped(&whole[1..]) => {
            Ok(format!("{}.{}", whole.concat(), fraction[0]))
        }
        _ => Err(Diagnostic::error(format!("`{text}` is not a number"))
            .with_help("format the column as plain numbers, with no units")),
    }
}
