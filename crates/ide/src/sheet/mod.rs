//! Balancing in a spreadsheet: resolved values out as CSV, and the changed cells back in.

mod cells;
mod import;
mod mangling;
mod required;
mod rows;

use crate::workspace::Workspace;
use cells::cell;
use muster_core::{FieldType, Fields, Schema, Segment, Value};
use muster_data::Library;
use muster_model::{Archetype, Target, field_position};
use muster_syntax::{Code, Diagnostic, Diagnostics};
use rows::FIRST_COLUMN;

/// The type and the value of a column in an archetype; for a component that it lacks, the default's type.
pub(crate) fn look_up(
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

/// The type of a column, for an archetype that lacks its component.
fn type_of(schema: &Schema, column: &str) -> Option<FieldType> {
    // A component with no default has no value to follow the path through.
    let declared = || {
        let target = Target::parse(schema, column)?;
        target.path.iter().try_fold(FieldType::Named(target.component.name.clone()), |ty, step| {
            let (Segment::Name(name), fields) = (step, Fields::of(schema, &ty)?) else {
                return None;
            };
            Some(fields.ty(field_position(fields, name)?).clone())
        })
    };
    look_up(schema, column, None).map(|found| found.0).or_else(declared)
}

impl Workspace<'_> {
    /// A CSV sheet with a row for each archetype or record and a column for each of `fields`. A whole component
    /// gets a column for each of its fields, and a vector one for each axis. With no `names`, it has
    /// every archetype that has one of the fields; with `family`, only that one and what extends it.
    pub fn export(
        &self,
        names: &[String],
        family: Option<&str>,
        fields: &[String],
    ) -> Result<String, Diagnostics> {
        let project = self.project();
        let library = project.library();
        let family = family.map(|family| library.key_called(family)).transpose()?;
        family.map(|family| library.get(family)).transpose()?;
        let chosen: Vec<&str> = if names.is_empty() {
            library.keys().collect()
        } else {
            names.iter().map(|name| library.key_called(name)).collect::<Result<_, _>>()?
        };
        let related =
            |name: &&str| family.is_none_or(|family| library.graph().is_of_family(name, family));
        let archetypes: Vec<_> = chosen
            .into_iter()
            .filter(related)
            .map(|name| library.get(name))
            .collect::<Result<_, _>>()?;

        let (mut columns, mut pending): (Vec<String>, Vec<String>) =
            (Vec::new(), fields.iter().rev().cloned().collect());
        while let Some(column) = pending.pop() {
            let found = archetypes.iter().find_map(|one| look_up(self.schema, &column, Some(one)));
            let Some(ty) = found.map(|found| found.0).or_else(|| type_of(self.schema, &column))
            else {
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
                found
                    .as_ref()
                    .filter(|found| found.1 != Value::Unreflected)
                    .map(|found| cell(&archetype.spelt(&found.1)))
                    .unwrap_or_default()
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
        Ok(written.ok_or_else(|| Diagnostic::new(Code::Io, "cannot write the sheet"))?)
    }

    /// Why a column is not a field, in the checker's words.
    fn no_such_column(&self, column: &str) -> Diagnostic {
        let blank = Library::from_texts([("blank.ron", "()")], self.schema).get("blank");
        let why = blank
            .and_then(|blank| blank.with_settings([format!("{column}=None")]))
            .err()
            .and_then(|found| found.first().map(Diagnostic::summary));
        Diagnostic::new(
            Code::UnknownField,
            format!("`{column}` is not a field of any of the archetypes"),
        )
        .with_help(why.unwrap_or_default())
    }
}
