//! A new element, variant or `Some` that the engine has refused.
//!
//! It starts blank, and a blank may be no value of its type: no UUID is `""`. So it stays on the screen,
//! where it can be filled in, until it is accepted or discarded.

use super::{blank::settable, egui};
use egui::{Id, Ui};
use muster_core::{FieldType, Schema, Value};

pub struct Draft {
    /// The component that it is a part of.
    pub about: Id,
    path: String,
    value: Value,
}

impl Draft {
    /// `None` for a value whose widget is there whether or not it is accepted.
    pub fn of(about: Id, path: &str, value: &Value) -> Option<Self> {
        let brings_rows = match value {
            Value::Option(content) => content.is_some(),
            Value::Variant(_, fields) => **fields != Value::EMPTY,
            Value::List(_) | Value::Map(_) => true,
            _ => false,
        };
        brings_rows.then(|| Self { about, path: path.into(), value: value.clone() })
    }

    /// Says that a draft is shown, and returns whether the user has had enough of it.
    pub fn discard_button(ui: &mut Ui) -> bool {
        let row = ui.horizontal(|ui| {
            ui.weak("Not applied until it is valid.");
            ui.button("Discard").clicked()
        });
        row.inner
    }

    /// Puts the draft in its place in a component's value; `false` if that place is gone.
    pub fn show_in(&self, schema: &Schema, ty: &FieldType, component: &mut Value) -> bool {
        ty.part_mut(schema, component, &self.path)
            .map(|part| *part.1 = self.value.clone())
            .is_some()
    }

    /// The edit that sets the whole draft with one change made in it; `None` if the change is elsewhere.
    pub fn with(
        &self,
        schema: &Schema,
        (ty, shown): (&FieldType, &mut Value),
        path: &str,
        new: &Value,
    ) -> Option<(String, Value)> {
        let rest = path.strip_prefix(&self.path)?;
        (self.path.is_empty() || rest.starts_with(['.', '['])).then_some(())?;
        *ty.part_mut(schema, shown, path)?.1 = new.clone();
        let (ty, whole) = ty.part_mut(schema, shown, &self.path)?;
        settable(schema, ty, whole);
        Some((self.path.clone(), whole.clone()))
    }
}
