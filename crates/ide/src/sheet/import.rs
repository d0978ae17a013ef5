//! Writing the changed cells of a sheet into the archetypes.

use super::{
    cells::{cell, setting_of},
    look_up,
    rows::{FIRST_COLUMN, is_key_column, open_quote, read_rows},
};
use crate::{changes::Changes, editor::ArchetypeEditor, workspace::Workspace};
use foldhash::{HashMap, HashSet};
use muster_core::Segment;
use muster_data::{
    __private::{Storage, on_all_cores},
    Library,
};
use muster_model::split_target;
use muster_syntax::{Code, Diagnostic, Diagnostics, Reporter, Span};
use std::{path::Path, sync::Arc};

impl Workspace<'_> {
    /// Writes each cell of a sheet that differs from its archetype's resolved value as an override in
    /// that archetype's file. An empty cell changes nothing; `""` is empty text.
    pub fn import(&self, sheet: &Path) -> Result<Changes, Diagnostics> {
        let (file, project) = (Storage::Disk.read_text(sheet)?, self.project());
        let mut changes = Changes::to(self.storage());
        let mut reporter = Reporter::new(&file);
        let (delimiter, rows) = read_rows(&file).ok_or_else(|| {
            let (code, message) = if file.text.trim().is_empty() {
                (Code::EmptyFile, "this file is empty".into())
            } else {
                (
                    Code::Missing,
                    format!("this sheet has no header row with a column called `{FIRST_COLUMN}`"),
                )
            };
            Diagnostic::of_file(code, sheet, message).with_help("start from `muster export`")
        })?;
        if let Some(at) = open_quote(&file.text, delimiter) {
            reporter
                .error(
                    Code::Syntax,
                    Span::new(at, at + 1),
                    "this cell's quote is not closed at the cell's end",
                )
                .set_help("add the closing quote; a quote within a quoted cell is written twice");
            return Err(Diagnostics::from_iter(reporter.finish()));
        }
        let ((header_span, header), mut seen) = (&rows[0], HashSet::default());
        let key = header.iter().position(|title| is_key_column(title)).unwrap_or(0);
        let mut columns = Vec::new();
        for (index, title) in
            header.iter().map(|title| title.trim()).enumerate().filter(|column| column.0 != key)
        {
            if !title.is_empty() && !seen.insert(muster_core::__private::fold(title)) {
                reporter
                    .error(
                        Code::Duplicate,
                        *header_span,
                        format!("the column `{title}` is given twice"),
                    )
                    .set_help("keep one of the two");
            } else if title.contains('.') && Segment::parse(split_target(title).2).is_err() {
                reporter
                    .error(
                        Code::UnknownField,
                        *header_span,
                        format!("the column `{title}` is not a path to a field"),
                    )
                    .set_help(
                        "write it as `muster export` does, with no spaces: `Component.field_name`",
                    );
            } else if title.contains('.') {
                columns.push((index, title));
            } else if !title.is_empty() {
                reporter.warning(
                    Code::NoEffect,
                    *header_span,
                    format!("the column `{title}` is not `Component.field`, so it is not imported"),
                );
            }
        }
        let (mut first_rows, mut wanted) = (HashMap::default(), Vec::new());
        for (span, row) in &rows[1..] {
            let name = row.get(key).map_or("", |name| name.trim());
            let name = name.strip_prefix('\'').unwrap_or(name);
            if let Some(first) = first_rows.insert(name, *span) {
                reporter.twice(*span, first, format_args!("the row of `{name}`"));
            } else if row.iter().enumerate().any(|(index, text)| {
                !text.trim().is_empty()
                    && header.get(index).is_none_or(|title| title.trim().is_empty())
            }) {
                reporter.error(Code::Syntax, *span, "this row has a cell with no column title").set_help("a number with a decimal comma must be in quotes; otherwise give the column a title");
            } else {
                wanted.push((*span, name, row));
            }
        }
        let imported = on_all_cores(&wanted, |(_, name, row)| {
            let cells = columns
                .iter()
                .filter_map(|&(index, title)| Some((title, row.get(index)?.as_str())))
                .filter(|(_, text)| !text.trim().is_empty());
            let mut own = Changes::default();
            let problems = self.import_row(project.library(), name, cells, delimiter, &mut own);
            (own, problems)
        });
        for ((span, ..), (own, problems)) in wanted.iter().zip(imported) {
            changes.texts.extend(own.texts);
            changes.notes.extend(own.notes);
            for problem in problems {
                reporter
                    .error(problem.kind(), *span, problem.message())
                    .set_help(problem.help().unwrap_or_default());
            }
        }
        changes.warnings =
            Diagnostics::from_iter(reporter.finish()).unless_errors(())?.1.into_iter().collect();
        changes.checked(&project)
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
        let (archetype, file) = match (library.get(name), library.graph().file(name)) {
            (Ok(archetype), Some(file)) => (archetype, file),
            (_, Some(_)) => {
                return vec![
                    Diagnostic::new(Code::Refused, format!("`{name}` has errors"))
                        .with_help("`muster check` lists them"),
                ];
            }
            (found, None) => return found.err().into_iter().flatten().collect(),
        };
        let (mut editor, mut errors) =
            (ArchetypeEditor::new(library.graph(), Arc::clone(file)), Vec::new());
        for (column, text) in cells {
            let now = look_up(self.schema, column, Some(&archetype));
            if now.as_ref().is_some_and(|now| cell(&archetype.spelt(&now.1)) == text) {
                continue;
            }
            let ty =
                now.clone().or_else(|| look_up(self.schema, column, None)).map(|found| found.0);
            let outcome = setting_of(column, text, ty.as_ref(), delimiter)
                .map_err(Diagnostics::from)
                .and_then(|setting| {
                    if editor.set_if_different(&setting)? {
                        let old = now.map_or("(none)".into(), |(_, old)| old.to_string());
                        changes
                            .notes
                            .push(format!("{name}: {column} {old} -> {}", setting.value_text()));
                    }
                    Ok(())
                });
            let found = outcome.err().into_iter().flatten().filter(Diagnostic::is_error);
            errors.extend(found.map(|found| {
                Diagnostic::new(
                    found.kind(),
                    format!("in the column `{column}`: {}", found.message()),
                )
                .with_help(found.help().unwrap_or_default())
            }));
        }
        changes.rewrite_archetype(&file.source, editor.file());
        errors
    }
}
