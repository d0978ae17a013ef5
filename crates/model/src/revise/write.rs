//! The override that a write to a live value makes.

use super::{Reviser, content_of, variant_fields};
use crate::{
    merge::Merger,
    patch::{Change, Patch, is_collection},
};
use muster_core::{FieldType, Fields, Schema, Segment, Structure, Value};

impl Patch {
    /// The part of `whole` that a write reached: `written`, which may be partial, went to `path`. Of a
    /// collection, that is what now differs from the one in `base`, along with what `given` says of it.
    pub fn of_write(
        schema: &Schema,
        ty: &FieldType,
        (path, written): (&[Segment], &Value),
        (base, given): (Option<&Value>, Option<&Patch>),
        whole: &Value,
    ) -> Self {
        let base =
            base.filter(|_| !given.is_some_and(|given| matches!(given.change, Change::Replace(_))));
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
                let reviser = Reviser::of_all(Merger::new(schema));
                let mut reviser = if path.is_empty() { reviser } else { reviser.by_elements() };
                reviser.collection(ty, base, given, whole)
            }
            _ => Self::from_value(schema, ty, whole),
        }
    }

    /// What it says of an option's content.
    pub(super) fn content(&self) -> Option<&Patch> {
        if let Change::Some(inner) = &self.change { Some(inner) } else { None }
    }
}
