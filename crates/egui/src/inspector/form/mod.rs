//! The rows of one value: which widget a type gets, and how structs, enums and options nest.

pub mod collections;
pub mod leaves;
pub mod numbers;
pub mod references;
pub mod row;

use super::{
    Inspector,
    accessible::Accessible,
    blank::{blank, blank_variant, settable},
    egui,
};
use egui::{CollapsingHeader, ComboBox, Id, Label, RichText, Ui};
use muster_core::{
    EntityId, FieldSchema, FieldType as T, Fields, Range, ReferenceKind, Rules, Schema, TypeSchema,
    Value,
};
use row::Origin;

/// Stands for a value in which the entities differ.
pub const MIXED: &str = "—";

/// What the user did to a value.
pub struct FormChange {
    pub path: String,
    /// The new value at the path; `None` to inherit it again.
    pub value: Option<Value>,
    /// The same as an `Append` or a `Remove`, by which an archetype goes on inheriting the rest.
    pub edit: Option<CollectionEdit>,
}

/// Each holds a list or a map.
pub enum CollectionEdit {
    Append(Value),
    Remove(Value),
}

/// The entities that a reference may lead to.
pub trait Entities {
    /// `None` for one that is gone.
    fn name(&self, id: EntityId) -> Option<String>;
    /// In the order of a list.
    fn all(&self) -> Vec<EntityId>;
    /// What tells it from others of its name.
    fn note(&self, id: EntityId) -> String {
        format!("{id:?}")
    }
}

pub type Origins<'a> = &'a dyn Fn(&str) -> Option<Origin>;
pub type BesideRevert<'a> = &'a dyn Fn(&mut Ui, &str, &str);

pub struct Form<'a> {
    pub inspector: &'a Inspector,
    pub schema: &'a Schema,
    pub rules: Rules,
    pub entities: &'a dyn Entities,
    pub origins: Option<Origins<'a>>,
    /// Draws more after the revert button of a row, whose path and name it takes.
    pub beside_revert: Option<BesideRevert<'a>>,
}

/// A place for a value.
#[derive(Clone)]
pub struct FormField<'a> {
    pub ty: &'a T,
    pub path: String,
    pub label: String,
    /// The labels from the component down, by which a screen reader or a test finds the widget.
    pub name: String,
    pub field: Option<&'a FieldSchema>,
    pub range: Option<&'a Range>,
    /// What each text in it names.
    pub names: Option<ReferenceKind<'a>>,
    /// Why it cannot be edited.
    pub locked: Option<&'static str>,
    /// The paths at which the entities that are edited together differ.
    pub mixed: &'a [String],
    /// The path that is to be pointed out.
    pub sought: Option<&'a str>,
}

impl<'a> FormField<'a> {
    pub fn new(ty: &'a T, label: &str) -> Self {
        let (path, name) = (String::new(), label.to_owned());
        Self {
            ty,
            path,
            label: name.clone(),
            name,
            field: None,
            range: None,
            names: None,
            locked: None,
            mixed: &[],
            sought: None,
        }
    }

    /// `step` is a field's name, or a key in brackets.
    pub fn part(&self, ty: &'a T, step: &str, label: &str) -> Self {
        let dot = if self.path.is_empty() || step.starts_with('[') { "" } else { "." };
        Self {
            ty,
            path: format!("{}{dot}{step}", self.path),
            label: label.into(),
            name: format!("{} {label}", self.name).trim().into(),
            field: None,
            ..*self
        }
    }

    /// Whether the entities differ in this very value, and not only in a part of it.
    pub fn is_mixed(&self) -> bool {
        self.mixed.contains(&self.path)
    }

    pub fn id(&self, ui: &Ui) -> Id {
        ui.make_persistent_id((&self.path, &self.name))
    }

    pub fn to(&self, value: Value) -> FormChange {
        FormChange { path: self.path.clone(), value: Some(value), edit: None }
    }
}

impl<'a> Form<'a> {
    pub fn new(
        inspector: &'a Inspector,
        schema: &'a Schema,
        rules: Rules,
        entities: &'a dyn Entities,
    ) -> Self {
        Self { inspector, schema, rules, entities, origins: None, beside_revert: None }
    }

    /// The rows of a whole component.
    pub fn component(
        &self,
        ui: &mut Ui,
        ty: &'a T,
        value: &Value,
        mixed: &'a [String],
    ) -> Option<FormChange> {
        let sought = self.inspector.sought.as_ref().and_then(|sought| sought.path_in(ty));
        let slot = |label| FormField { mixed, sought, ..FormField::new(ty, label) };
        match Fields::of(self.schema, ty).filter(|_| self.custom(ty).is_none()) {
            Some(fields) => self.fields(ui, &slot(""), fields, value),
            None => self.value(ui, &slot("Value"), value),
        }
    }

    fn custom(&self, ty: &T) -> Option<&'a super::Custom> {
        self.inspector.custom.iter().find(|custom| custom.0 == *ty).map(|custom| &custom.1)
    }

    /// A change to a whole value.
    pub fn whole(&self, slot: &FormField<'_>, mut value: Value) -> FormChange {
        settable(self.schema, slot.ty, &mut value);
        slot.to(value)
    }

    pub fn value(&self, ui: &mut Ui, slot: &FormField<'a>, value: &Value) -> Option<FormChange> {
        self.value_with(ui, slot, value, &mut |_| None)
    }

    /// `extra` draws before the value's own widget: an option's switch, or an element's buttons.
    pub fn value_with(
        &self,
        ui: &mut Ui,
        slot: &FormField<'a>,
        value: &Value,
        extra: &mut dyn FnMut(&mut Ui) -> Option<FormChange>,
    ) -> Option<FormChange> {
        let mut inline = |ui: &mut Ui, widget: &mut dyn FnMut(&mut Ui) -> Option<FormChange>| {
            self.row(ui, slot, false, |ui| extra(ui).or(widget(ui))).0
        };
        if let Some(custom) = self.custom(slot.ty) {
            return inline(ui, &mut |ui| Some(self.whole(slot, custom(ui, value)?)));
        }
        match (slot.ty, value) {
            (_, Value::Unreflected) if self.rules == Rules::Archetype && self.origins.is_some() => {
                inline(ui, &mut |ui| {
                    ui.weak("left open");
                    let button = ui.button("Set").accessible_as(format!("Set {}", slot.name));
                    button
                        .clicked()
                        .then(|| self.whole(slot, blank(self.schema, slot.ty, slot.range)))
                })
            }
            (_, Value::Unreflected) => inline(ui, &mut |ui| {
                ui.weak("a variant that is not reflected");
                None
            }),
            (T::Option(ty), Value::Option(content)) => {
                let inner = FormField { ty, ..slot.clone() };
                let mut switch = |ui: &mut Ui| {
                    let (other, mut on) = (extra(ui), content.is_some());
                    let name = format!("{} is set", slot.name);
                    let flipped = ui.checkbox(&mut on, if content.is_none() { "None" } else { "" });
                    let fresh = || on.then(|| Box::new(blank(self.schema, ty, slot.range)));
                    let flipped = flipped.accessible_as(name).changed();
                    other.or(flipped.then(|| self.whole(slot, Value::Option(fresh()))))
                };
                let Some(content) = content else { return self.row(ui, slot, false, switch).0 };
                let mut outer = None;
                let change = self.value_with(ui, &inner, content, &mut |ui| {
                    outer = switch(ui);
                    None
                });
                let some = |value| Value::Option(Some(Box::new(value)));
                outer.or(change.map(|change| match change.path == slot.path {
                    true => FormChange { value: change.value.map(some), edit: None, ..change },
                    false => change,
                }))
            }
            (T::List(_) | T::Array(..) | T::Set(_) | T::Map(..), _) => {
                let why = "The selected entities have different elements here.";
                let locked = slot.locked.or(slot.is_mixed().then_some(why));
                self.collection(ui, &FormField { locked, ..slot.clone() }, value, extra)
            }
            (T::Named(name), Value::Variant(variant, fields)) => {
                let ty = self.schema.find(name)?;
                let now = if slot.is_mixed() { MIXED } else { variant };
                let change = inline(ui, &mut |ui| self.dropdown(ui, slot, ty, now));
                let declared = Fields::of_variant(ty.variant(variant)?);
                let inner = (declared.count() > 0 && !slot.is_mixed()).then(|| {
                    ui.indent(slot.id(ui), |ui| self.fields(ui, slot, declared, fields)).inner
                });
                change.or(inner.flatten())
            }
            // A picker would give all of them the first one's other channels.
            _ if numbers::is_colour(self.schema, slot, value)
                && !slot.mixed.iter().any(|path| is_within(path, &slot.path)) =>
            {
                inline(ui, &mut |ui| numbers::colour(ui, slot, value))
            }
            (T::Vector(axis, _), Value::Tuple(axes)) => {
                inline(ui, &mut |ui| numbers::vector(ui, slot, axis, axes))
            }
            (T::Quat(axis), Value::Tuple(axes)) => {
                inline(ui, &mut |ui| numbers::rotation(ui, slot, axis, axes))
            }
            _ if let Some(fields) = Fields::of(self.schema, slot.ty) => {
                let (change, open) =
                    self.row(ui, slot, true, |ui| extra(ui).or(summary(ui, value)));
                let inner = open.then(|| {
                    ui.indent(slot.id(ui), |ui| self.fields(ui, slot, fields, value)).inner
                });
                change.or(inner.flatten())
            }
            _ => inline(ui, &mut |ui| leaves::leaf(self, ui, slot, value).map(|new| slot.to(new))),
        }
    }

    fn dropdown(
        &self,
        ui: &mut Ui,
        slot: &FormField<'_>,
        ty: &TypeSchema,
        now: &str,
    ) -> Option<FormChange> {
        let label = |name: &str| {
            let variant = ty.variant(name).and_then(|variant| variant.labels.display_name.clone());
            variant.unwrap_or_else(|| name.into())
        };
        let list = ComboBox::from_id_salt(slot.id(ui).with("variant")).selected_text(label(now));
        let shown = list.width(ui.available_width()).truncate().show_ui(ui, |ui| {
            ty.variants.iter().fold(None, |chosen, variant| {
                let item = ui.selectable_label(variant.name == now, label(&variant.name));
                let item =
                    variant.labels.tooltip.iter().fold(item, |item, tip| item.on_hover_text(tip));
                chosen.or((item.clicked() && variant.name != now).then_some(variant))
            })
        });
        shown.response.accessible_as(&slot.name);
        Some(self.whole(slot, blank_variant(self.schema, shown.inner??)))
    }

    /// Fields with no category first, then a section for each category.
    fn fields(
        &self,
        ui: &mut Ui,
        slot: &FormField<'a>,
        fields: Fields<'a>,
        value: &Value,
    ) -> Option<FormChange> {
        let category =
            |index| fields.declared(index).and_then(|one| one.labels.category.as_deref());
        let is_visible = |&index: &usize| {
            let rule = fields.declared(index).and_then(|field| field.visible_when.as_ref());
            let sibling = rule.and_then(|rule| fields.part(value, fields.position(&rule.field)?));
            rule.zip(sibling).is_none_or(|(rule, sibling)| rule.holds_for(sibling))
        };
        let (visible, mut sections): (Vec<_>, _) =
            ((0..fields.count()).filter(is_visible).collect(), vec![None]);
        for &index in &visible {
            sections.extend((!sections.contains(&category(index))).then(|| category(index)));
        }
        sections.into_iter().fold(None, |change, section| {
            let rows = |ui: &mut Ui| {
                let members = visible.iter().filter(|&&index| category(index) == section);
                members.fold(None, |change, &index| {
                    let part = fields.part(value, index);
                    change.or(part
                        .and_then(|part| self.value(ui, &self.slot_of(slot, fields, index), part)))
                })
            };
            change.or(match section {
                None => rows(ui),
                Some(title) => {
                    let header = CollapsingHeader::new(title).id_salt((&slot.path, title));
                    header.default_open(true).show(ui, rows).body_returned.flatten()
                }
            })
        })
    }

    fn slot_of(&self, owner: &FormField<'a>, fields: Fields<'a>, index: usize) -> FormField<'a> {
        let (name, field) = (fields.name(index), fields.declared(index));
        let label = field.and_then(|field| field.labels.display_name.as_deref()).unwrap_or(name);
        let mut slot = FormField { field, ..owner.part(fields.ty(index), name, label) };
        if let Some(field) = field {
            slot.range = field.range.as_ref().or(slot.range);
            slot.names = field.reference_kind().or(slot.names);
            slot.locked = slot.locked.or(match field.flags {
                flags if flags.read_only => Some("Read-only."),
                flags if flags.archetype_only && self.rules == Rules::Instance => {
                    Some("Can be changed only in an archetype.")
                }
                // Only the editor of a level has this, and what it set here would be gone with the next save.
                flags if !flags.serialized && self.beside_revert.is_some() => {
                    Some("Levels do not hold it. Set it in an archetype.")
                }
                _ => None,
            });
        }
        slot
    }
}

fn summary(ui: &mut Ui, value: &Value) -> Option<FormChange> {
    let text: String = value.to_string().chars().take(120).collect();
    ui.add(Label::new(RichText::new(text).weak()).truncate().selectable(false));
    None
}

/// Whether a path is `outer`, or leads through that.
pub fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || outer.is_empty() || rest.starts_with(['.', '[']))
}
