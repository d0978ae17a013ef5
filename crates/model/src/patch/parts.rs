//! Going through all the parts of a patch.

use super::{Change, Patch, entry_types, variant_of};
use muster_core::{FieldSchema, FieldType, Fields, Reference, ReferenceKind, Schema, Value};

/// Takes what a text names, and the text.
pub type EachName<'f, 's> = &'f mut dyn FnMut(ReferenceKind<'s>, &mut String);

impl Patch {
    /// Calls `visit` on this patch and on each one in it.
    pub fn walk<'p>(&'p self, visit: &mut dyn FnMut(&'p Patch)) {
        visit(self);
        let entries = match &self.change {
            Change::Set(_) | Change::Link(_) | Change::Relative(..) => return,
            Change::Some(inner) | Change::Replace(inner) => return inner.walk(visit),
            Change::Fields(given) | Change::Variant(_, given) => {
                return given.iter().for_each(|(_, field)| field.walk(visit));
            }
            Change::Items(entries) => entries,
            Change::Edit(edit) => {
                let changes = edit.change.iter().flat_map(|one| [&one.target, &one.value]);
                changes.chain(&edit.remove).for_each(|part| part.walk(visit));
                &edit.append
            }
        };
        entries
            .iter()
            .flat_map(|entry| entry.key.iter().chain([&entry.value]))
            .for_each(|part| part.walk(visit));
    }

    /// Whether it has an `Add`, a `Multiply` or a `Replace` anywhere.
    pub fn is_relative(&self) -> bool {
        let mut found = false;
        self.walk(&mut |part| {
            found |= matches!(part.change, Change::Relative(..) | Change::Replace(_))
        });
        found
    }

    /// Calls `visit` on each text that names an asset, an archetype or a record.
    pub fn each_name<'s>(&mut self, schema: &'s Schema, ty: &FieldType, visit: EachName<'_, 's>) {
        self.names_within(schema, ty, None, visit);
    }

    fn names_within<'s>(
        &mut self,
        schema: &'s Schema,
        ty: &FieldType,
        kind: Option<ReferenceKind<'s>>,
        visit: EachName<'_, 's>,
    ) {
        let (fields, given) = match &mut self.change {
            Change::Set(Value::String(text)) if !text.is_empty() => {
                return kind.into_iter().for_each(|kind| visit(kind, text));
            }
            Change::Set(_) | Change::Link(_) | Change::Relative(..) => return,
            Change::Replace(inner) => return inner.names_within(schema, ty, kind, visit),
            Change::Some(inner) => {
                return inner.names_within(schema, entry_types(ty).0, kind, visit);
            }
            Change::Items(_) | Change::Edit(_) => {
                return self.names_in_collection(schema, ty, kind, visit);
            }
            Change::Fields(given) if !matches!(ty, FieldType::Named(_)) => {
                let Some(fields) = Fields::of(schema, ty) else { return };
                return given
                    .iter_mut()
                    .for_each(|(at, part)| part.names_within(schema, fields.ty(*at), kind, visit));
            }
            Change::Fields(given) => {
                let FieldType::Named(name) = ty else { return };
                (schema.find(name).map(|ty| &ty.fields), given)
            }
            Change::Variant(index, given) => {
                (variant_of(schema, ty, *index).map(|variant| &variant.fields), given)
            }
        };
        for (at, part) in given {
            let Some(field) = fields.and_then(|fields| fields.get(*at)) else { continue };
            part.names_within(schema, &field.ty, field.reference_kind().or(kind), visit);
        }
    }

    fn names_in_collection<'s>(
        &mut self,
        schema: &'s Schema,
        ty: &FieldType,
        kind: Option<ReferenceKind<'s>>,
        visit: EachName<'_, 's>,
    ) {
        let ((key_type, value_type), mut keys, mut values) =
            (entry_types(ty), Vec::new(), Vec::new());
        let entries = match &mut self.change {
            Change::Items(entries) => entries,
            Change::Edit(edit) => {
                for one in &mut edit.change {
                    keys.push(&mut one.target);
                    values.push(&mut one.value);
                }
                keys.extend(&mut edit.remove);
                &mut edit.append
            }
            _ => return,
        };
        for entry in entries {
            keys.extend(&mut entry.key);
            values.push(&mut entry.value);
        }
        let of_keys = kind_of_keys(schema, ty, kind);
        keys.into_iter().for_each(|key| key.names_within(schema, key_type, of_keys, visit));
        values.into_iter().for_each(|value| value.names_within(schema, value_type, kind, visit));
    }
}

/// What the keys of a collection name, if its field has the mark `kind`. The keys of any but a map are its elements.
pub fn kind_of_keys<'s>(
    schema: &Schema,
    ty: &FieldType,
    kind: Option<ReferenceKind<'s>>,
) -> Option<ReferenceKind<'s>> {
    kind.filter(|_| !matches!(ty, FieldType::Map(_, value) if value.holds_plain_text(schema)))
}

/// What the defaults in the engine's code refer to, each with the name of its type.
pub fn default_references(schema: &Schema) -> Vec<(&str, Reference)> {
    let mut found = Vec::new();
    for ty in schema.types() {
        let of_fields = |fields: &[FieldSchema]| {
            Value::fields(
                fields
                    .iter()
                    .filter_map(|field| Some((field.name.clone(), field.default.clone()?))),
            )
        };
        let of_variants = ty.variants.iter().map(|variant| {
            Value::Variant(variant.name.clone().into(), Box::new(of_fields(&variant.fields)))
        });
        let named = FieldType::Named(ty.name.clone());
        for default in ty.default.iter().cloned().chain([of_fields(&ty.fields)]).chain(of_variants)
        {
            Patch::from_value(schema, &named, &default).each_name(
                schema,
                &named,
                &mut |kind, text| {
                    found.extend(kind.to(text).map(|reference| (&*ty.name, reference)))
                },
            );
        }
    }
    found
}
