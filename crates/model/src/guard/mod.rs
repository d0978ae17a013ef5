//! The guard: what a change to the components means for stored data.

pub(crate) mod breaks;
pub(crate) mod notes;
mod samples;
mod trial;
mod units;

use muster_core::{FieldSchema, Labels, Schema, TypeSchema};

/// A build without the `editor` feature has no labels, and must not strip them from the file.
pub fn with_labels_of(old: &Schema, new: &Schema) -> Schema {
    fn copy(fields: &mut [FieldSchema], old: &[FieldSchema]) {
        for field in fields {
            field.labels = old
                .iter()
                .find(|old| old.name == field.name)
                .map(|old| old.labels.clone())
                .unwrap_or_default();
        }
    }
    let mut types = new.types().to_vec();
    if types.iter().flat_map(TypeSchema::all_fields).all(|field| field.labels == Labels::default())
    {
        for (old, ty) in types.iter_mut().filter_map(|ty| Some((old.find(&ty.name)?, ty))) {
            ty.labels = old.labels.clone();
            copy(&mut ty.fields, &old.fields);
            for (old, variant) in ty
                .variants
                .iter_mut()
                .filter_map(|variant| Some((old.variant(&variant.name)?, variant)))
            {
                variant.labels = old.labels.clone();
                copy(&mut variant.fields, &old.fields);
            }
        }
    }
    Schema::new(new.list().into(), types, new.removed().into())
}
