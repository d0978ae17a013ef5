//! Following a path through plain data.

use crate::{FieldType, Fields, Schema, Segment, Value};

impl FieldType {
    /// The part of a whole value of this type that a path such as `items[2].count` leads to, with its type.
    pub fn part_mut<'s, 'v>(
        &'s self,
        schema: &'s Schema,
        value: &'v mut Value,
        path: &str,
    ) -> Option<(&'s FieldType, &'v mut Value)> {
        let steps = Segment::parse(path).ok()?;
        steps.iter().try_fold((self, value), |(ty, value), step| descend(schema, ty, value, step))
    }
}

fn descend<'s, 'v>(
    schema: &'s Schema,
    ty: &'s FieldType,
    value: &'v mut Value,
    step: &Segment,
) -> Option<(&'s FieldType, &'v mut Value)> {
    let (fields, value, name) = match (ty, value, step) {
        (FieldType::Option(ty), Value::Option(Some(inner)), _) => {
            return descend(schema, ty, inner, step);
        }
        (_, Value::List(items), Segment::Key(Value::Int(index))) => {
            return ty.parts().pop().zip(items.get_mut(usize::try_from(*index).ok()?));
        }
        (FieldType::Map(_, ty), Value::Map(entries), Segment::Key(key)) => {
            return Some((ty, &mut entries.iter_mut().find(|entry| entry.0 == *key)?.1));
        }
        (FieldType::Named(ty), Value::Variant(variant, inner), Segment::Name(name)) => {
            (Fields::of_variant(schema.find(ty)?.variant(variant)?), &mut **inner, name)
        }
        (_, value, Segment::Name(name)) => (Fields::of(schema, ty)?, value, name),
        _ => return None,
    };
    let index = fields.position(name)?;
    Some((fields.ty(index), fields.part_mut(value, index)?))
}
