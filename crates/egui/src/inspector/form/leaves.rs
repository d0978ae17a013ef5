//! The widgets of values that have no parts.

use super::super::{
    accessible::Accessible,
    egui,
    form::numbers::number,
    form::references::{Targets, named},
    form::{Form, FormField, MIXED},
    pickers::{Choice, pick},
};
use egui::{Button, DragValue, TextEdit, Ui};
use muster_core::{Leaf, Structure, Value};

use std::time::Duration;

pub fn leaf(form: &Form<'_>, ui: &mut Ui, slot: &FormField<'_>, value: &Value) -> Option<Value> {
    let width = ui.available_width();
    let Some(Structure::Leaf(leaf)) = slot.ty.structure(form.schema) else { return None };
    match (leaf, value) {
        (Leaf::Bool, &Value::Bool(mut on)) => {
            let switch = egui::Checkbox::new(&mut on, "").indeterminate(slot.is_mixed());
            ui.add(switch).accessible_as(&slot.name).changed().then_some(on.into())
        }
        (Leaf::Char, Value::Char(c)) => {
            text(ui, slot, &c.to_string(), 32.0)?.chars().last().map(Value::Char)
        }
        (Leaf::String | Leaf::Path, Value::String(now))
            if let Some(targets) =
                slot.names.and_then(|kind| Targets::of(form.inspector, kind)) =>
        {
            named(ui, slot, now, &targets).map(Value::String)
        }
        (Leaf::String | Leaf::Path, Value::String(now)) => {
            text(ui, slot, now, width).map(Value::String)
        }
        (Leaf::Duration, _) if slot.is_mixed() => {
            let seconds =
                for_all(ui, slot, width)?.trim_end_matches(['s', ' ']).trim().parse().ok()?;
            Duration::try_from_secs_f64(seconds).ok().map(Value::Duration)
        }
        (Leaf::Duration, Value::Duration(now)) => {
            let mut seconds = now.as_secs_f64();
            let field = DragValue::new(&mut seconds).speed(0.02).range(0.0..=f64::MAX).suffix(" s");
            let field = field.custom_formatter(|seconds, _| seconds.to_string());
            let changed = ui.add_sized([width, ui.spacing().interact_size.y], field).changed();
            Duration::try_from_secs_f64(seconds).ok().filter(|_| changed).map(Value::Duration)
        }
        (Leaf::Entity, Value::Entity(now)) => {
            let name = |id| {
                form.entities
                    .name(id)
                    .unwrap_or_else(|| format!("{} (despawned)", form.entities.note(id)))
            };
            let shown =
                if slot.is_mixed() { MIXED.into() } else { now.map_or("Nobody".into(), name) };
            let button = Button::new(shown).right_text("…").truncate();
            let button = ui.add_sized([width, ui.spacing().interact_size.y], button);
            let all = || {
                let choice = |id| Choice::new(Some(id), name(id)).note(form.entities.note(id));
                let entities = form.entities.all().into_iter().map(choice);
                [Choice::new(None, "Nobody")].into_iter().chain(entities).collect()
            };
            pick(&button.accessible_as(&slot.name), all).map(Value::Entity)
        }
        (Leaf::Integer { .. } | Leaf::F32 | Leaf::F64, _) => number(ui, slot, value, width),
        // A value that no widget can hold, such as a path that is not Unicode.
        (
            Leaf::Bool | Leaf::Char | Leaf::String | Leaf::Path | Leaf::Duration | Leaf::Entity,
            _,
        ) => {
            ui.weak(value.to_string());
            None
        }
    }
}

/// What was typed stays while the field has the focus, even if it is refused on the way.
pub fn text(ui: &mut Ui, slot: &FormField<'_>, now: &str, width: f32) -> Option<String> {
    if slot.is_mixed() {
        return for_all(ui, slot, width);
    }
    let id = slot.id(ui).with("text");
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = draft.filter(|_| ui.memory(|memory| memory.has_focus(id))).unwrap_or(now.into());
    let field = match text.contains('\n') {
        true => TextEdit::multiline(&mut text).desired_rows(2),
        false => TextEdit::singleline(&mut text),
    };
    let field = ui.add(field.id(id).desired_width(width)).accessible_as(&slot.name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    field.changed().then_some(text)
}

/// An empty field for a value in which the entities differ. What is typed counts once the field is left.
pub fn for_all(ui: &mut Ui, slot: &FormField<'_>, width: f32) -> Option<String> {
    let id = slot.id(ui).with("for all");
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_default();
    let field = TextEdit::singleline(&mut text).id(id).hint_text(MIXED);
    let field =
        ui.add_sized([width, ui.spacing().interact_size.y], field).accessible_as(&slot.name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && !text.is_empty()).then_some(text)
}
