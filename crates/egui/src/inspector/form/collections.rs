//! Lists, arrays, sets and maps.

use super::super::{
    accessible::Accessible,
    blank::{blank, settable},
    egui,
    form::{CollectionEdit, Form, FormChange, FormField},
};
use egui::{Button, Ui};
use muster_core::{FieldType as T, Segment, Value};

/// More elements than this are shown a page at a time.
const PAGE: usize = 50;

fn small(ui: &mut Ui, enabled: bool, icon: &str, name: String) -> bool {
    let button = ui.add_enabled(enabled, Button::new(icon).small().frame_when_inactive(false));
    button.on_hover_text(&name).accessible_as(name).clicked()
}

/// A triangle that points up (-1) or down (1). It is painted, as few fonts have one.
fn arrow(ui: &mut Ui, enabled: bool, way: f32, name: String) -> bool {
    let button = Button::new("").small().min_size([14.0, 14.0].into()).frame_when_inactive(false);
    let button = ui.add_enabled(enabled, button);
    let corner = |(x, y): (f32, f32)| button.rect.center() + egui::vec2(x, y) * way;
    let corners = [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)].map(corner).into();
    let colour = ui.visuals().text_color().gamma_multiply(if enabled { 1.0 } else { 0.25 });
    ui.painter().add(egui::Shape::convex_polygon(corners, colour, egui::Stroke::NONE));
    button.on_hover_text(&name).accessible_as(name).clicked()
}

impl<'a> Form<'a> {
    pub fn collection(
        &self,
        ui: &mut Ui,
        slot: &FormField<'a>,
        value: &Value,
        extra: &mut dyn FnMut(&mut Ui) -> Option<FormChange>,
    ) -> Option<FormChange> {
        let count = match value {
            Value::Map(entries) => entries.len(),
            Value::List(items) => items.len(),
            _ => return None,
        };
        let (id, pages) = (slot.id(ui), count.div_ceil(PAGE).max(1));
        let mut page = ui.data(|data| data.get_temp(id)).unwrap_or(1_usize).min(pages);
        let (change, open) = self.row(ui, slot, true, |ui| {
            let change = extra(ui);
            ui.weak(format!("{count} {}", if count == 1 { "item" } else { "items" }));
            if pages > 1 {
                let field = egui::DragValue::new(&mut page).range(1..=pages).prefix("page ");
                ui.add(field).accessible_as(format!("{} page", slot.name));
                ui.data_mut(|data| data.insert_temp(id, page));
            }
            let (T::List(element), Value::List(items)) = (slot.ty, value) else { return change };
            change.or(small(ui, true, "+", format!("Add to {}", slot.name)).then(|| {
                let mut new = blank(self.schema, element, slot.range);
                settable(self.schema, element, &mut new);
                let all = Value::List([&items[..], std::slice::from_ref(&new)].concat());
                FormChange {
                    edit: Some(CollectionEdit::Append(Value::List(vec![new]))),
                    ..self.whole(slot, all)
                }
            }))
        });
        let shown = (page - 1) * PAGE..count.min(page * PAGE);
        let rows = |ui: &mut Ui| match (slot.ty, value) {
            (T::List(element) | T::Array(element, _), Value::List(items)) => shown
                .fold(None, |change, index| {
                    change.or(self.element(ui, slot, element, items, index))
                }),
            (T::Set(key), Value::List(items)) => {
                let entries: Vec<_> =
                    items.iter().map(|item| (item.clone(), Value::EMPTY)).collect();
                self.keyed(ui, slot, (key, None), &entries, shown)
            }
            (T::Map(key, ty), Value::Map(entries)) => {
                self.keyed(ui, slot, (key, Some(ty)), entries, shown)
            }
            _ => None,
        };
        change.or(open.then(|| ui.indent(id, rows).inner).flatten())
    }

    fn element(
        &self,
        ui: &mut Ui,
        list: &FormField<'a>,
        ty: &'a T,
        items: &[Value],
        index: usize,
    ) -> Option<FormChange> {
        let (slot, mut moved) = (list.part(ty, &format!("[{index}]"), &index.to_string()), None);
        let change = self.value_with(ui, &slot, &items[index], &mut |ui| {
            let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
            let up = arrow(ui, index > 0, -1.0, format!("Move {} up", slot.name));
            let down = arrow(ui, index + 1 < items.len(), 1.0, format!("Move {} down", slot.name));
            ui.spacing_mut().item_spacing.x = spacing;
            let remove = matches!(list.ty, T::List(_))
                && small(ui, true, "×", format!("Remove {}", slot.name));
            if up || down || remove {
                let (mut items, mut as_edit) = (items.to_vec(), None);
                if remove {
                    let mut gone = items.remove(index);
                    let unique = !items.contains(&gone);
                    settable(self.schema, ty, &mut gone);
                    as_edit = unique.then(|| CollectionEdit::Remove(Value::List(vec![gone])));
                } else {
                    items.swap(index, if up { index - 1 } else { index + 1 });
                }
                moved = Some(FormChange { edit: as_edit, ..self.whole(list, Value::List(items)) });
            }
            None
        });
        moved.or(change)
    }

    /// The entries of a map, or with no value type those of a set. They are sorted by key, so a key is
    /// typed in a row of its own, where it does not move.
    fn keyed(
        &self,
        ui: &mut Ui,
        slot: &FormField<'a>,
        (key_type, value_type): (&'a T, Option<&'a T>),
        entries: &[(Value, Value)],
        shown: std::ops::Range<usize>,
    ) -> Option<FormChange> {
        let packed = |entries: Vec<(Value, Value)>| match value_type {
            Some(_) => Value::Map(entries),
            None => Value::List(entries.into_iter().map(|entry| entry.0).collect()),
        };
        let with = |without: &Value, new: Option<(Value, Value)>| {
            let others = entries.iter().filter(|entry| entry.0 != *without).cloned();
            self.whole(slot, packed(others.chain(new).collect()))
        };
        let (id, of_set) = (slot.id(ui).with("new key"), value_type.is_none());
        let new_key = FormField {
            name: format!("New key of {}", slot.name),
            range: slot.range.filter(|_| of_set),
            names: slot
                .names
                .filter(|_| !value_type.is_some_and(|ty| ty.holds_plain_text(self.schema))),
            locked: slot.locked,
            ..FormField::new(key_type, if of_set { "New" } else { "New key" })
        };
        let mut draft = ui
            .data(|data| data.get_temp(id))
            .unwrap_or_else(|| blank(self.schema, key_type, new_key.range));
        let (is_free, mut change) = (entries.iter().all(|entry| entry.0 != draft), None);
        for (key, value) in &entries[shown] {
            let label = match key {
                Value::Entity(Some(id)) => self.entities.name(*id),
                _ => key.as_str().map(String::from),
            };
            let step = format!("[{key}]");
            let entry = slot.part(
                value_type.unwrap_or(key_type),
                &step,
                &label.unwrap_or_else(|| key.to_string()),
            );
            let mut outer = None;
            let mut buttons = |ui: &mut Ui| {
                if small(ui, is_free, "key", format!("Give {} the new key", entry.name)) {
                    outer = Some(with(key, Some((draft.clone(), value.clone()))));
                }
                if small(ui, true, "×", format!("Remove {}", entry.name)) {
                    outer = Some(FormChange {
                        edit: Some(CollectionEdit::Remove(Value::List(vec![key.clone()]))),
                        ..with(key, None)
                    });
                }
                None
            };
            let inner = match value_type {
                None => self.row(ui, &entry, false, buttons).0,
                Some(_) if Segment::parse(&step).is_ok() && *key_type != T::Entity => {
                    self.value_with(ui, &entry, value, &mut buttons)
                }
                // No path leads past such a key.
                Some(_) => {
                    let (root, mut value) =
                        (FormField { path: String::new(), ..entry.clone() }, value.clone());
                    self.detached(ui, &root, &mut value, &mut buttons)
                        .then(|| with(key, Some((key.clone(), value))))
                }
            };
            change = change.or(outer).or(inner);
        }
        let mut add = false;
        self.detached(ui, &new_key, &mut draft, &mut |ui| {
            add = small(ui, is_free, "+", format!("Add to {}", slot.name));
            None
        });
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
        change.or(add.then(|| {
            let value = value_type.map_or(Value::EMPTY, |ty| blank(self.schema, ty, slot.range));
            let added = self.whole(slot, packed(vec![(draft.clone(), value.clone())])).value;
            FormChange {
                edit: added.map(CollectionEdit::Append),
                ..with(&draft, Some((draft.clone(), value)))
            }
        }))
    }

    /// Edits a value that is in no component yet, such as a new key or an argument, in place.
    pub fn detached(
        &self,
        ui: &mut Ui,
        slot: &FormField<'a>,
        value: &mut Value,
        extra: &mut dyn FnMut(&mut Ui) -> Option<FormChange>,
    ) -> bool {
        let change = Form { origins: None, ..*self }.value_with(ui, slot, value, extra);
        let Some(FormChange { path, value: Some(new), .. }) = change else { return false };
        slot.ty.part_mut(self.schema, value, &path).map(|part| *part.1 = new).is_some()
    }
}
