//! Making patches from patches.

use super::{Change, Edit, Entry, Patch, entry_types, variant_of};
use muster_core::{FieldType, Fields, Schema};

impl Patch {
    /// Writes `later` onto this patch. A collection in `later` replaces what this says of it.
    pub fn overlay(&mut self, later: Patch) {
        match (&mut self.change, later.change) {
            (Change::Fields(given), Change::Fields(more)) => overlay_fields(given, more),
            (Change::Variant(index, given), Change::Variant(other, more)) if *index == other => {
                overlay_fields(given, more)
            }
            (Change::Some(inner), Change::Some(more)) => inner.overlay(*more),
            (Change::Replace(inner), change) => inner.overlay(Patch { span: later.span, change }),
            (_, change) => *self = Patch { span: later.span, change },
        }
    }

    /// Takes out the fields that are `serialized = false`. Sets and maps are sorted, and keys that
    /// have become equal, as references to nobody do, merge.
    pub fn keep_saved(&mut self, schema: &Schema, ty: &FieldType) {
        let (fields, given) = match &mut self.change {
            Change::Set(_) | Change::Link(_) | Change::Relative(..) => return,
            Change::Replace(inner) => return inner.keep_saved(schema, ty),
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
