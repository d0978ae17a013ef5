//! What a saved game leaves to the archetype: the fields that are `archetype_only`, or are not saved.

use crate::{
    patch::{Change, Patch, entry_types, variant_of},
    revise::elements::key_field,
};
use muster_core::{FieldSchema, FieldType, Fields, Schema, Structure, Value};
use std::collections::BTreeMap;

fn follows(field: &FieldSchema) -> bool {
    !field.computed && (field.flags.archetype_only || !field.flags.serialized)
}

/// Whether a type has such a field, at any depth.
pub fn has_following_fields(schema: &Schema, ty: &FieldType) -> bool {
    match ty {
        FieldType::Named(name) => schema.find(name).is_some_and(|ty| {
            schema
                .types_within(ty, |field| !field.computed)
                .iter()
                .any(|ty| ty.all_fields().any(follows))
        }),
        _ => ty.parts().into_iter().any(|part| has_following_fields(schema, part)),
    }
}

/// Gives those fields of a saved `state` the values that they have in the archetype's `base`.
pub fn follow(schema: &Schema, ty: &FieldType, base: &Value, state: &mut Value) {
    let element = || entry_types(ty).1;
    match (ty.structure(schema), base, state) {
        (Some(Structure::Option(inner)), Value::Option(Some(base)), Value::Option(Some(state))) => {
            follow(schema, inner, base, state)
        }
        (Some(Structure::Enum(ty)), Value::Variant(name, base), Value::Variant(now, state))
            if name == now =>
        {
            ty.variant(name)
                .into_iter()
                .for_each(|one| follow_fields(schema, Fields::of_variant(one), base, state))
        }
        (Some(Structure::Struct(ty)), _, state) => {
            follow_fields(schema, Fields::of_struct(ty), base, state)
        }
        (Some(Structure::Tuple(fields)), _, state) => follow_fields(schema, fields, base, state),
        (Some(Structure::Map(..)), Value::Map(base), Value::Map(state)) => {
            let base = BTreeMap::from_iter(base.iter().map(|(key, value)| (key, value)));
            for (key, state) in state {
                base.get(key).into_iter().for_each(|base| follow(schema, element(), base, state));
            }
        }
        (Some(Structure::Array(..)), Value::List(base), Value::List(state)) => {
            base.iter().zip(state).for_each(|(base, state)| follow(schema, element(), base, state))
        }
        (Some(Structure::List(_)), Value::List(base), Value::List(state)) => {
            follow_list(schema, element(), base, state)
        }
        _ => {}
    }
}

fn follow_fields(schema: &Schema, fields: Fields<'_>, base: &Value, state: &mut Value) {
    for index in 0..fields.count() {
        match (fields.part(base, index), fields.part_mut(state, index), fields.declared(index)) {
            (_, _, Some(field)) if field.computed => {}
            (Some(base), Some(state), Some(field)) if follows(field) => state.clone_from(base),
            (Some(base), Some(state), _) => follow(schema, fields.ty(index), base, state),
            _ => {}
        }
    }
}

/// An element follows the archetype's that has its key; or with no key, the one at its place, if the game has
/// not changed it.
fn follow_list(schema: &Schema, element: &FieldType, base: &[Value], state: &mut [Value]) {
    if let Some(key) = key_field(schema, element, base) {
        let base = BTreeMap::from_iter(base.iter().map(|item| (item.field(&key), item)));
        for state in state {
            let found = base.get(&state.field(&key)).copied();
            found.into_iter().for_each(|base| follow(schema, element, base, state));
        }
        return;
    }
    for (base, state) in base.iter().zip(state) {
        let mut followed = state.clone();
        follow(schema, element, base, &mut followed);
        if followed == *base {
            *state = followed;
        }
    }
}

impl Patch {
    /// The part of an override that is about such fields.
    pub fn of_following_fields(&self, schema: &Schema, ty: &FieldType) -> Option<Patch> {
        let kept = |fields: Fields<'_>, given: &[(usize, Patch)]| {
            let kept = given.iter().filter_map(|(index, patch)| match fields.declared(*index) {
                Some(field) if follows(field) => Some((*index, patch.clone())),
                _ => Some((*index, patch.of_following_fields(schema, fields.ty(*index))?)),
            });
            Some(Vec::from_iter(kept)).filter(|kept| !kept.is_empty())
        };
        let change = match &self.change {
            Change::Set(_) | Change::Link(_) | Change::Relative(..) => return None,
            Change::Fields(given) => Change::Fields(kept(Fields::of(schema, ty)?, given)?),
            Change::Variant(index, given) => {
                // Another variant than the archetype's may need all of its fields.
                kept(Fields::of_variant(variant_of(schema, ty, *index)?), given)?;
                self.change.clone()
            }
            Change::Some(inner) => {
                inner.of_following_fields(schema, entry_types(ty).0)?;
                self.change.clone()
            }
            Change::Items(_) | Change::Edit(_) | Change::Replace(_) => {
                has_following_fields(schema, ty).then(|| self.change.clone())?
            }
        };
        Some(change.into())
    }
}
