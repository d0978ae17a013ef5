//! Making patches from patches, and from writes to live values.

use super::{
    Change, Edit, Entry, Patch, entry_types, is_collection,
    revise::{Reviser, content_of, variant_fields},
    variant_of,
};
use crate::merge::Merger;
use muster_core::{FieldType, Fields, Schema, Segment, Structure, Value};

impl Patch {
    /// Writes `later` onto this patch. A collection in `later` replaces what this says of it.
    pub fn overlay(&mut self, later: Patch) {
        match (&mut self.change, later.change) {
            (Change::Fields(given), Change::Fields(more)) => overlay_fields(given, more),
            (Change::Variant(index, given), Change::Variant(other, more)) if *index == other => {
                overlay_fields(given, more)
            }
            (Change::Some(inner), Change::Some(more)) => inner.overlay(*more),
            (_, change) => *self = Patch { span: later.span, change },
        }
    }

    /// The part of `whole` that a write reached: `written`, which may be partial, went to `path`. Of a
    /// collection, that is what now differs from the one in `base`, along with what `given` says of it.
    pub fn of_write(
        schema: &Schema,
        ty: &FieldType,
        (path, written): (&[Segment], &Value),
        (base, given): (Option<&Value>, Option<&Patch>),
        whole: &Value,
    ) -> Self {
        let reached = |fields: Fields<'_>, base: Option<&Value>, whole: &Value| {
            let named: Vec<(&str, &[Segment], &Value)> = match (path, written) {
                ([Segment::Name(name), rest @ ..], _) => vec![(name, rest, written)],
                ([], Value::Struct(parts)) => {
                    parts.iter().map(|(name, part)| (&**name, path, part)).collect()
                }
                _ => fields.names().map(|name| (name, &[][..], &Value::Unreflected)).collect(),
            };
            let field = |(name, rest, written)| {
                let index = fields
                    .position(name)
                    .filter(|&index| fields.declared(index).is_none_or(|field| !field.computed))?;
                let before = (
                    base.and_then(|base| fields.part(base, index)),
                    given.and_then(|given| given.field(index)),
                );
                let part = fields.part(whole, index)?;
                Some((
                    index,
                    Self::of_write(schema, fields.ty(index), (rest, written), before, part),
                ))
            };
            named.into_iter().filter_map(field).collect()
        };
        match (ty.structure(schema), whole) {
            (Some(Structure::Option(inner)), Value::Option(Some(whole)))
                if !path.is_empty() || is_collection(inner) =>
            {
                let before = (content_of(base), given.and_then(Patch::content));
                Change::Some(Box::new(Self::of_write(
                    schema,
                    inner,
                    (path, written),
                    before,
                    whole,
                )))
                .into()
            }
            (Some(Structure::Enum(ty)), Value::Variant(name, whole))
                if let Some(index) =
                    ty.variants.iter().position(|variant| variant.name == *name) =>
            {
                let fields = Fields::of_variant(&ty.variants[index]);
                Change::Variant(index, reached(fields, variant_fields(base, name), whole)).into()
            }
            _ if let Some(fields) = Fields::of(schema, ty) => {
                Change::Fields(reached(fields, base, whole)).into()
            }
            _ if is_collection(ty) => {
                Reviser::of_all(Merger::new(schema)).collection(ty, base, given, whole)
            }
            _ => Self::from_value(schema, ty, whole),
        }
    }

    /// What it says of an option's content.
    pub(super) fn content(&self) -> Option<&Patch> {
        if let Change::Some(inner) = &self.change { Some(inner) } else { None }
    }

    /// Takes out the fields that are `serialized = false`. Sets and maps are sorted, and keys that
    /// have become equal, as references to nobody do, merge.
    pub fn keep_saved(&mut self, schema: &Schema, ty: &FieldType) {
        let (fields, given) = match &mut self.change {
            Change::Set(_) | Change::Link(_) => return,
            Change::Some(inner) => return inner.keep_saved(schema, entry_types(ty).0),
            Change::Items(entries) => return keep_saved_entries(schema, ty, entries),
            Change::Edit(Edit { change, append, .. }) => {
                for one in &mut *change {
                    one.value.keep_saved(schema, entry_types(ty).1);
                }
                change.retain(|one| one.value.change != Patch::EMPTY.change);
                return keep_saved_entries(schema, ty, append);
            }
            Change::Fields(given) => (Fields::of(schema, ty), given),
            Change::Variant(index, given) => {
                (variant_of(schema, ty, *index).map(Fields::of_variant), given)
            }
        };
        let Some(fields) = fields else { return };
        given.retain(|(index, _)| {
            fields.declared(*index).is_none_or(|field| field.flags.serialized)
        });
        for (index, field) in given {
            field.keep_saved(schema, fields.ty(*index));
        }
    }
}

fn overlay_fields(given: &mut Vec<(usize, Patch)>, more: Vec<(usize, Patch)>) {
    for (index, later) in more {
        match given.iter_mut().find(|(known, _)| *known == index) {
            Some((_, field)) => field.overlay(later),
            None => given.push((index, later)),
        }
    }
}

fn keep_saved_entries(schema: &Schema, ty: &FieldType, entries: &mut Vec<Entry>) {
    let (key_type, value_type) = entry_types(ty);
    for Entry { key, value } in &mut *entries {
        key.iter_mut().for_each(|key| key.keep_saved(schema, key_type));
        value.keep_saved(schema, value_type);
    }
    if matches!(ty, FieldType::Set(_) | FieldType::Map(..)) {
        let key =
            |entry: &Entry| entry.key.as_ref().unwrap_or(&entry.value).to_value(schema, key_type);
        entries.sort_by_cached_key(key);
        entries.dedup_by_key(|entry| key(entry));
    }
}
