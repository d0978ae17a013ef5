//! Writing the changed cells of a sheet into the archetypes.

use super::{
    cells::{self, Request},
    look_up,
    required::additions,
    rows::{FIRST_COLUMN, Row, is_key_column, open_quote, read_rows},
    type_of,
};
use crate::{
    changes::Changes,
    editor::{ArchetypeEditor, is_relative},
    workspace::Workspace,
};
use foldhash::{HashMap, HashSet};
use muster_core::{
    __private::{closest, fold},
    Schema, Segment, Value,
};
use muster_data::{
    __private::{Storage, on_all_cores},
    Library,
};
use muster_model::{ArchetypeGraph, Definition, component_called, split_target};
use muster_syntax::{Code, Diagnostic, Diagnostics, Reporter, Span};
use std::{path::Path, sync::Arc};

/// The place and the title of a column that is a field.
type Column<'t> = (usize, &'t str);

/// What the cells of one row did.
#[derive(Default)]
struct Imported {
    /// Its definition, if that has changed.
    file: Option<Arc<Definition>>,
    notes: Vec<String>,
    /// Each with the column that it is about.
    problems: Vec<(Option<usize>, Diagnostic)>,
}

impl Workspace<'_> {
    /// Writes each cell of a sheet that differs from its archetype's resolved value as an override in
    /// that archetype's file, unless the archetype inherits the new value from another row. An empty cell
    /// changes nothing; `""` is empty text.
    pub fn import(&self, sheet: &Path) -> Result<Changes, Diagnostics> {
        let (file, project) = (Storage::Disk.read_text(sheet)?, self.project());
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
        let key = rows[0].cells.iter().position(|title| is_key_column(title)).unwrap_or(0);
        let columns = field_columns(self.schema, &rows[0], key, delimiter, &mut reporter);
        let library = project.library();
        let mut rows = named_rows(&rows, key, library, &mut reporter);

        // Parents go first, so that an heir whose cell changed along with its parent's goes on inheriting.
        let depth = |(name, _): &(&str, &Row)| library.graph().depth_of(name);
        rows.sort_by_cached_key(depth);
        let (mut graph, mut changes) = (library.graph().clone(), self.no_changes());
        let (mut edited, mut notes) = (HashMap::<&str, Arc<Definition>>::default(), Vec::new());
        let mut rewritten = Vec::new();
        for generation in rows.chunk_by(|a, b| depth(a) == depth(b)) {
            if !edited.is_empty() {
                let files = graph.definitions().iter().map(|one| {
                    (!one.is_patch)
                        .then(|| edited.remove(&*one.key))
                        .flatten()
                        .unwrap_or_else(|| Arc::clone(one))
                });
                graph = graph.updated(files.collect());
            }
            let imported = on_all_cores(generation, |(name, row)| {
                self.import_row(library, &graph, name, row, &columns, delimiter)
            });
            for (&(name, row), Imported { file: new, notes: own, problems }) in
                generation.iter().zip(imported)
            {
                if let Some((new, old)) = new.zip(library.graph().definition(name)) {
                    rewritten.push([Arc::clone(old), Arc::clone(&new)]);
                    edited.insert(name, new);
                }
                notes.extend(own.into_iter().map(|note| (row.number, note)));
                for (column, problem) in problems {
                    let span = column
                        .map_or(row.span, |column| row.span_of(&file.text, column, delimiter));
                    let title = columns.iter().find(|known| Some(known.0) == column);
                    let cell = title.map(|&(column, title)| {
                        format!("in the cell {}, of `{title}`: ", row.name_of(column))
                    });
                    reporter
                        .report(
                            problem.kind(),
                            problem.is_error(),
                            span,
                            cell.unwrap_or_default() + problem.message(),
                        )
                        .set_help(problem.help().unwrap_or_default());
                }
            }
        }
        changes.rewrite_definitions(rewritten);
        notes.sort_by_key(|(row, _)| *row);
        changes.notes = notes.into_iter().map(|(_, note)| note).collect();
        changes.warnings =
            Diagnostics::from_iter(reporter.finish()).unless_errors(())?.1.into_iter().collect();
        changes.checked(&project)
    }

    /// `library` has the archetypes as they were, and `graph` has the rows of this one's ancestors in it.
    fn import_row(
        &self,
        library: &Library,
        graph: &ArchetypeGraph,
        name: &str,
        row: &Row,
        columns: &[Column<'_>],
        delimiter: u8,
    ) -> Imported {
        let mut imported = Imported::default();
        let (archetype, file) = match (library.get(name), graph.definition(name)) {
            (Ok(archetype), Some(file)) => (archetype, file),
            (_, Some(_)) => {
                let problem = Diagnostic::new(Code::Refused, format!("`{name}` has errors"));
                imported.problems.push((None, problem.with_help("`muster check` lists them")));
                return imported;
            }
            (found, None) => {
                imported.problems.extend(found.err().into_iter().flatten().map(|why| (None, why)));
                return imported;
            }
        };
        let (mut editor, inherited) = match ArchetypeEditor::new(graph, Arc::clone(file)) {
            Ok(editor) => (editor, graph.find(name)),
            Err(found) => {
                imported.problems.extend(found.into_iter().map(|why| (None, why)));
                return imported;
            }
        };
        let filled = columns.iter().filter_map(|&(index, column)| {
            let text = row.cells.get(index).filter(|text| !text.trim().is_empty())?;
            Some((index, column, text.as_str()))
        });
        let cells = filled.clone().map(|(_, column, text)| (column, text));
        // The row of a parent may have added the component already.
        let so_far = inherited.as_ref().unwrap_or(&archetype);
        for setting in additions(self.schema, so_far, cells, delimiter) {
            // If it is refused, then so is one of its cells, and that says why.
            if editor.set_if_different(&setting).unwrap_or(false) {
                let target = setting.target().unwrap_or_default();
                imported.notes.push(format!("{name}: {target} (none) -> {}", setting.value_text()));
            }
        }
        for (index, column, text) in filled {
            let (ty, old) = look_up(self.schema, column, Some(&archetype)).unzip();
            let ty = ty.or_else(|| type_of(self.schema, column));
            let old = old.filter(|old| *old != Value::Unreflected);
            let spelt = old.as_ref().map(|old| archetype.spelt(old));
            let setting = match cells::read(column, text, ty.as_ref(), spelt.as_ref(), delimiter) {
                Ok(Request::Set(setting)) => setting,
                Ok(Request::Nothing) => continue,
                Ok(Request::Mangled(problem)) | Err(problem) => {
                    imported.problems.push((Some(index), problem));
                    continue;
                }
            };
            // A cell that is only spelt another way follows its parent, as one that is untouched does.
            let is_respelt = || {
                let mut same = (*archetype).clone();
                same.apply(&setting, "").0.is_some() && same.entities() == archetype.entities()
            };
            let now = inherited
                .as_ref()
                .and_then(|inherited| Some(look_up(self.schema, column, Some(inherited))?.1));
            if (now != old
                || editor.outcome(&setting).is_some_and(|(_, patched)| patched.is_some()))
                && is_respelt()
            {
                continue;
            }
            match editor.set_if_different(&setting).map(|is_set| (is_set, editor.outcome(&setting)))
            {
                Ok((_, Some((_, Some(patched))))) if !is_relative(&setting) => {
                    let problem = Diagnostic::new(
                        Code::Refused,
                        format!("a patch applies on top of this, and would make it {patched}"),
                    );
                    imported.problems.push((
                        Some(index),
                        problem.with_help("change the patch; or export and import without its mod"),
                    ));
                }
                Ok((false, _)) => {}
                Ok((true, outcome)) => {
                    let old = old.map_or("(none)".into(), |old| old.to_string());
                    let result = outcome
                        .filter(|_| is_relative(&setting))
                        .map(|(own, patched)| format!(", which gives {}", patched.unwrap_or(own)));
                    imported.notes.push(format!(
                        "{name}: {column} {old} -> {}{}",
                        setting.value_text(),
                        result.unwrap_or_default()
                    ));
                }
                Err(found) => imported.problems.extend(
                    found
                        .into_iter()
                        .filter(Diagnostic::is_error)
                        .map(|error| (Some(index), error)),
                ),
            }
        }
        imported.file = Some(Arc::clone(editor.file())).filter(|new| new.text() != file.text());
        imported
    }
}

/// Whether a title is meant for `Component.field`, even if it is misspelt. `Approx. DPS` is not.
fn is_meant_for_a_field(schema: &Schema, title: &str) -> bool {
    let (_, component, path) = split_target(title);
    let is_like_one = path.starts_with(char::is_lowercase)
        || closest(component, schema.versioned().map(|ty| &*ty.name)).is_some();
    title.contains('.')
        && (component_called(schema, component).is_some()
            || is_like_one && !path.is_empty() && !title.contains(' '))
}

fn field_columns<'r>(
    schema: &Schema,
    header: &'r Row,
    key: usize,
    delimiter: u8,
    reporter: &mut Reporter,
) -> Vec<Column<'r>> {
    let (mut columns, mut seen) = (Vec::new(), HashSet::default());
    let titles = header.cells.iter().map(|title| title.trim()).enumerate();
    for (index, title) in titles.filter(|(index, title)| *index != key && !title.is_empty()) {
        let span = header.span_of(&reporter.file.text, index, delimiter);
        if !is_meant_for_a_field(schema, title) {
            reporter.warning(
                Code::NoEffect,
                span,
                format!("the column `{title}` is not `Component.field`, so it is not imported"),
            );
        } else if !seen.insert(fold(title)) {
            reporter
                .error(Code::Duplicate, span, format!("the column `{title}` is given twice"))
                .set_help("keep one of the two");
        } else if Segment::parse(split_target(title).2).is_err() {
            reporter
                .error(
                    Code::UnknownField,
                    span,
                    format!("the column `{title}` is not a path to a field"),
                )
                .set_help(
                    "write it as `muster export` does, with no spaces: `Component.field_name`",
                );
        } else {
            columns.push((index, title));
        }
    }
    columns
}

/// The rows below the header, each with its archetype's name.
fn named_rows<'r>(
    rows: &'r [Row],
    key: usize,
    library: &'r Library,
    reporter: &mut Reporter,
) -> Vec<(&'r str, &'r Row)> {
    let (mut first_rows, mut named) = (HashMap::default(), Vec::new());
    let has_no_title = |(index, text): (usize, &String)| {
        !text.trim().is_empty()
            && rows[0].cells.get(index).is_none_or(|title| title.trim().is_empty())
    };
    for row in &rows[1..] {
        let name = row.cells.get(key).map_or("", |name| name.trim());
        let name = name.strip_prefix('\'').unwrap_or(name);
        let name = library.key_called(name).unwrap_or(name);
        if let Some(first) = first_rows.insert(name, row.span) {
            reporter.twice(row.span, first, format_args!("the row of `{name}`"));
        } else if row.cells.iter().enumerate().any(has_no_title) {
            reporter
                .error(Code::Syntax, row.span, "this row has a cell with no column title")
                .set_help("a number with a decimal comma must be in quotes; otherwise give the column a title");
        } else {
            named.push((name, row));
        }
    }
    named
}
