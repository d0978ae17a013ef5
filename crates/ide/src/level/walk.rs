//! Going through a whole value along with its type.

use muster_core::{
    EntityId, FieldSchema, FieldType, Fields, Range, ReferenceKind, Schema, ShownAs, Structure,
    TypeSchema, Value,
};

/// A value, or something in one.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub ty: &'a FieldType,
    pub value: &'a Value,
    pub range: Option<&'a Range>,
    /// What each text in it names.
    pub names: Option<ReferenceKind<'a>>,
    /// What it is in, and the step from there.
    above: Option<(&'a Part<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Index(usize),
    Key(&'a Value),
    /// Into an option or a set, or to a map's key, none of which a path has a word for.
    Unspoken,
}

impl Part<'_> {
    pub fn path(&self) -> String {
        let Some((above, step)) = self.above else { return String::new() };
        let path = above.path();
        match step {
            Step::Field(name) if path.is_empty() => name.into(),
            Step::Field(name) => format!("{path}.{name}"),
            Step::Index(index) => format!("{path}[{index}]"),
            Step::Key(key) => format!("{path}[{key}]"),
            Step::Unspoken => path,
        }
    }
}

/// The fields of a struct, a tuple or the variant that an enum is, and the value that has them.
pub(super) fn fields_of<'s, 'v>(
    schema: &'s Schema,
    ty: &'s FieldType,
    value: &'v Value,
) -> Option<(Fields<'s>, &'v Value)> {
    match (ty, value) {
        (FieldType::Named(name), Value::Variant(variant, fields)) => {
            Some((Fields::of_variant(schema.find(name)?.variant(variant)?), fields))
        }
        _ => Some((Fields::of(schema, ty)?, value)),
    }
}

pub(super) fn each_part(
    schema: &Schema,
    ty: &FieldType,
    value: &Value,
    visit: &mut dyn FnMut(&Part<'_>),
) {
    walk(schema, &Part { ty, value, range: None, names: None, above: None }, visit);
}

fn walk(schema: &Schema, part: &Part<'_>, visit: &mut dyn FnMut(&Part<'_>)) {
    visit(part);
    let inside = |step, ty, value| Part { ty, value, above: Some((part, step)), ..*part };
    match (part.ty.structure(schema), part.value) {
        (Some(Structure::Option(ty)), Value::Option(Some(value))) => {
            walk(schema, &inside(Step::Unspoken, ty, value), visit)
        }
        (Some(Structure::List(ty) | Structure::Array(ty, _)), Value::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                walk(schema, &inside(Step::Index(index), ty, item), visit);
            }
        }
        (Some(Structure::Set(ty)), Value::List(items)) => {
            items.iter().for_each(|item| walk(schema, &inside(Step::Unspoken, ty, item), visit))
        }
        (Some(Structure::Map(key_type, ty)), Value::Map(entries)) => {
            let names = muster_model::kind_of_keys(schema, part.ty, part.names);
            for (key, value) in entries {
                walk(
                    schema,
                    &Part { range: None, names, ..inside(Step::Unspoken, key_type, key) },
                    visit,
                );
                walk(schema, &inside(Step::Key(key), ty, value), visit);
            }
        }
        _ => {
            let Some((fields, owner)) = fields_of(schema, part.ty, part.value) else { return };
            for index in 0..fields.count() {
                let (Some(value), field) = (fields.part(owner, index), fields.declared(index))
                else {
                    continue;
                };
                let range = field.and_then(|field| field.range.as_ref()).or(part.range);
                let names = field.and_then(FieldSchema::reference_kind).or(part.names);
                let step = Step::Field(fields.name(index));
                if field.is_none_or(|field| !field.computed) {
                    walk(
                        schema,
                        &Part { range, names, ..inside(step, fields.ty(index), value) },
                        visit,
                    );
                }
            }
        }
    }
}

/// Each entity that a component refers to, with the path of the reference.
pub fn references(schema: &Schema, ty: &TypeSchema, value: &Value) -> Vec<(String, EntityId)> {
    let mut found = Vec::new();
    each_part(schema, &FieldType::Named(ty.name.clone()), value, &mut |part| {
        if let Value::Entity(Some(id)) = part.value {
            found.push((part.path(), *id));
        }
    });
    found
}

/// The fields of one struct or variant that have a `shown_as`, and are visible and set.
pub type Marked<'v> = [(ShownAs, &'v Value)];

/// Calls `visit` for each struct or variant in a component that has such fields.
pub fn each_marked(
    schema: &Schema,
    ty: &TypeSchema,
    value: &Value,
    visit: &mut dyn FnMut(&Marked<'_>),
) {
    each_part(schema, &FieldType::Named(ty.name.clone()), value, &mut |part| {
        let Some((fields @ Fields::Declared(declared, _), owner)) =
            fields_of(schema, part.ty, part.value)
        else {
            return;
        };
        let marked = |(index, field): (usize, &FieldSchema)| {
            let meaning = field.shown_as?;
            let rule = field.visible_when.as_ref();
            let sibling = rule.and_then(|rule| fields.part(owner, fields.position(&rule.field)?));
            rule.zip(sibling).is_none_or(|(rule, sibling)| rule.holds_for(sibling)).then_some(())?;
            match fields.part(owner, index)? {
                Value::Option(inner) => Some((meaning, inner.as_deref()?)),
                value => Some((meaning, value)),
            }
        };
        let marked = Vec::from_iter(declared.iter().enumerate().filter_map(marked));
        if !marked.is_empty() {
            visit(&marked);
        }
    });
}

/// The numbers in a value, in order.
pub fn numbers(value: &Value) -> Vec<f64> {
    fn add(value: &Value, found: &mut Vec<f64>) {
        match value {
            Value::Option(Some(inner)) | Value::Variant(_, inner) => add(inner, found),
            Value::Struct(fields) => fields.iter().for_each(|field| add(&field.1, found)),
            Value::Tuple(parts) | Value::List(parts) => {
                parts.iter().for_each(|part| add(part, found))
            }
            _ => found.extend(value.as_f64()),
        }
    }
    let mut found = Vec::new();
    add(value, &mut found);
    found
}

/// Adds the paths at which two values of a component differ. A collection or a rotation differs only as a whole.
pub fn differences(schema: &Schema, ty: &TypeSchema, [a, b]: [&Value; 2], found: &mut Vec<String>) {
    fn compare(
        schema: &Schema,
        ty: &FieldType,
        [a, b]: [&Value; 2],
        path: &str,
        found: &mut Vec<String>,
    ) {
        if std::ptr::eq(a, b) || a == b {
            return;
        }
        match (ty, a, b, fields_of(schema, ty, a).zip(fields_of(schema, ty, b))) {
            (FieldType::Option(ty), Value::Option(Some(a)), Value::Option(Some(b)), _) => {
                return compare(schema, ty, [a, b], path, found);
            }
            (_, Value::Variant(one, _), Value::Variant(other, _), _) if one != other => {}
            (FieldType::Quat(_), ..) | (.., None) => {}
            (.., Some(((fields, a), (_, b)))) => {
                for index in 0..fields.count() {
                    let path = format!(
                        "{path}{}{}",
                        if path.is_empty() { "" } else { "." },
                        fields.name(index)
                    );
                    let parts = fields.part(a, index).zip(fields.part(b, index));
                    parts.into_iter().for_each(|parts| {
                        compare(schema, fields.ty(index), parts.into(), &path, found)
                    });
                }
                return;
            }
        }
        found.extend(found.iter().all(|known| known != path).then(|| path.into()));
    }
    compare(schema, &FieldType::Named(ty.name.clone()), [a, b], "", found);
}
