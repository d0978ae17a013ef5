//! Many archetypes or records against some fields.

use super::Session;
use crate::sheet::look_up;
use muster_core::{FieldType, Fields, Schema, Value};
use muster_model::{Provenance, Setting, split_target};
use muster_syntax::Diagnostics;
use std::cmp::Ordering;

/// One value of one archetype.
#[derive(Debug)]
pub struct Cell {
    pub ty: FieldType,
    pub value: Value,
    /// As the user would type it.
    pub text: String,
    /// Whether the archetype's own text sets it.
    pub is_own: bool,
    /// The archetypes that set it; none for a default.
    pub set_by: Vec<String>,
    /// The last `Add` or `Multiply` that led to it.
    pub operation: Option<String>,
}

/// Each column that a table could have, such as `Health.max`.
pub fn columns(schema: &Schema) -> Vec<String> {
    let types = schema.components().chain(schema.records());
    let mut pending =
        Vec::from_iter(types.map(|ty| (ty.name.clone(), FieldType::Named(ty.name.clone()), 0)));
    let mut found = Vec::new();
    pending.reverse();
    while let Some((column, ty, depth)) = pending.pop() {
        let fields =
            Fields::of(schema, &ty).filter(|_| depth < 3 && !matches!(ty, FieldType::Quat(_)));
        let Some(fields) = fields else {
            found.push(column);
            continue;
        };
        let settable = (0..fields.count())
            .rev()
            .filter(|&at| fields.declared(at).is_none_or(|field| !field.computed));
        pending.extend(
            settable.map(|at| {
                (format!("{column}.{}", fields.name(at)), fields.ty(at).clone(), depth + 1)
            }),
        );
    }
    found
}

impl Session {
    /// The archetypes and records that have any of the columns, and whose name or category has all the words. `sort` is a
    /// column, or else the name; those that lack it come last.
    pub fn table_rows(
        &self,
        columns: &[String],
        words: &str,
        sort: Option<&str>,
        is_descending: bool,
    ) -> Vec<String> {
        let (schema, words) = (self.project.schema(), words.to_lowercase());
        let components = Vec::from_iter(columns.iter().map(|column| split_target(column).1));
        let mut rows = Vec::from_iter(self.catalog.entries().filter_map(|entry| {
            let text = || format!("{} {}", entry.name, entry.category).to_lowercase();
            words.split_whitespace().all(|word| text().contains(word)).then_some(())?;
            let archetype = self.library.find(&entry.name)?;
            components.iter().find_map(|name| archetype.entities()[0].component(name))?;
            let key = match sort {
                Some(column) => look_up(schema, column, Some(&archetype))
                    .map(|found| found.1)
                    .filter(|value| *value != Value::Unreflected),
                None => Some(entry.name.to_lowercase().into()),
            };
            Some((key, entry.name.clone()))
        }));
        let by_value = |a: &Value, b: &Value| {
            a.as_f64().zip(b.as_f64()).map_or_else(|| a.cmp(b), |(a, b)| a.total_cmp(&b))
        };
        rows.sort_by(|a, b| match (&a.0, &b.0) {
            (Some(a), Some(b)) if is_descending => by_value(b, a),
            (Some(a), Some(b)) => by_value(a, b),
            (None, None) => Ordering::Equal,
            (a, b) => b.is_some().cmp(&a.is_some()),
        });
        rows.into_iter().map(|row| row.1).collect()
    }

    /// One row. A cell is `None` if the archetype lacks its component.
    pub fn cells(&self, name: &str, columns: &[String]) -> Vec<Option<Cell>> {
        let (archetype, provenance) =
            (self.library.find(name), self.library.provenance(name).unwrap_or_default());
        let cell = |column: &String| {
            let (archetype, (_, component, path)) = (archetype.as_ref()?, split_target(column));
            let (ty, value) = look_up(self.project.schema(), column, Some(archetype))?;
            let is_within = |inner: &str, outer: &str| {
                inner.strip_prefix(outer).is_some_and(|rest| {
                    rest.is_empty() || outer.is_empty() || rest.starts_with(['.', '['])
                })
            };
            let is_about = |one: &&Provenance| {
                one.entity == 0
                    && one.component == component
                    && (is_within(&one.path, path)
                        || !one.path.is_empty() && is_within(path, &one.path))
            };
            let about = || provenance.iter().filter(is_about);
            let mut set_by = Vec::from_iter(about().flat_map(|one| one.set_by.iter().cloned()));
            set_by.dedup();
            let text = match &value {
                Value::Unreflected => String::new(),
                value => {
                    value.as_str().map_or_else(|| archetype.spelt(value).to_string(), String::from)
                }
            };
            let operation = about().find_map(|one| one.steps.last()?.operation.clone());
            Some(Cell {
                is_own: set_by.iter().any(|by| by == name),
                ty,
                value,
                text,
                set_by,
                operation,
            })
        };
        columns.iter().map(cell).collect()
    }

    /// Sets a cell from what was typed: plain text for a text, and otherwise RON, which may be `Multiply(1.5)`.
    pub fn set_cell(
        &mut self,
        name: &str,
        column: &str,
        ty: &FieldType,
        typed: &str,
    ) -> Result<(), Diagnostics> {
        let setting = match ty {
            FieldType::String | FieldType::Path => Setting::new(column, typed.into()),
            _ => Setting::typed(&format!("{column}={typed}")),
        };
        self.edit_text(name, |editor| editor.set(&setting))
    }
}
