//! [`Condition`]: one thing that `find` asks of an entity or a record, such as `Health.max > 100`.

use muster_core::{
    Comparison, Error, FieldType, Fields, Schema, Segment, Structure, TypeSchema, Value,
};
use muster_model::{
    Archetype, ArchetypeEntity, ArchetypeGraph, Checker, Mode, Subject, Within, component_called,
    field_position, read_argument,
};
use muster_syntax::{Code, Diagnostic, Diagnostics, Dialect, Location, Reporter, SourceFile, Span};
use std::{cmp::Ordering, sync::Arc};

pub(super) struct Condition<'s> {
    pub ty: &'s TypeSchema,
    /// It must not hold.
    pub is_negated: bool,
    path: Vec<Segment>,
    test: Option<Test>,
}

enum Test {
    Compare(Comparison, Value),
    /// The text has this in it, in any letter case.
    Contains(String),
}

/// The longer of two that start alike comes first.
const OPERATORS: [&str; 8] = ["<=", ">=", "==", "!=", "<", ">", "=", "~"];

/// The types that a step leads to. It goes through options and lists, and to any variant that has the field.
fn types_after<'s>(schema: &'s Schema, ty: &'s FieldType, step: &Segment) -> Vec<&'s FieldType> {
    let of_fields =
        |fields: Fields<'s>, name: &str| field_position(fields, name).map(|at| fields.ty(at));
    match (ty.structure(schema), step) {
        (
            Some(Structure::List(inner) | Structure::Array(inner, _) | Structure::Map(_, inner)),
            Segment::Key(_),
        ) => vec![inner],
        (
            Some(
                Structure::Option(inner)
                | Structure::List(inner)
                | Structure::Array(inner, _)
                | Structure::Set(inner)
                | Structure::Map(_, inner),
            ),
            _,
        ) => types_after(schema, inner, step),
        (Some(Structure::Enum(ty)), Segment::Name(name)) => {
            ty.variants.iter().filter_map(|one| of_fields(Fields::of_variant(one), name)).collect()
        }
        (_, Segment::Name(name)) => {
            Fields::of(schema, ty).and_then(|fields| of_fields(fields, name)).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// The same for values. Each is given with its type.
fn values_after<'v>(
    schema: &'v Schema,
    (ty, value): (&'v FieldType, &'v Value),
    step: &Segment,
    found: &mut Vec<(&'v FieldType, &'v Value)>,
) {
    let element = || muster_model::entry_types(ty).1;
    let (fields, parts) = match (value, step) {
        (Value::List(items), Segment::Key(Value::Int(index))) => {
            return found.extend(
                usize::try_from(*index).ok().and_then(|index| Some((element(), items.get(index)?))),
            );
        }
        (Value::Map(entries), Segment::Key(key)) => {
            let is_it = |entry: &&(Value, Value)| {
                entry.0 == *key || entry.0.to_string() == key.to_string().trim_matches('"')
            };
            return found.extend(entries.iter().find(is_it).map(|entry| (element(), &entry.1)));
        }
        (Value::Option(inner), _) => {
            return inner
                .iter()
                .for_each(|inner| values_after(schema, (element(), inner), step, found));
        }
        (Value::List(items), _) => {
            return items
                .iter()
                .for_each(|item| values_after(schema, (element(), item), step, found));
        }
        (Value::Map(entries), _) => {
            return entries
                .iter()
                .for_each(|entry| values_after(schema, (element(), &entry.1), step, found));
        }
        (Value::Variant(name, parts), _) => match ty.structure(schema) {
            Some(Structure::Enum(ty)) => (ty.variant(name).map(Fields::of_variant), &**parts),
            _ => return,
        },
        _ => (Fields::of(schema, ty), value),
    };
    if let (Some(fields), Segment::Name(name)) = (fields, step) {
        found.extend(
            field_position(fields, name)
                .and_then(|at| Some((fields.ty(at), fields.part(parts, at)?))),
        );
    }
}

impl<'s> Condition<'s> {
    pub fn parse(schema: &'s Schema, typed: &str) -> Result<Self, Diagnostics> {
        let file = SourceFile::new("the condition", typed.trim());
        let (text, at) = (&file.text, |span| Location::new(&file, span));
        let start = usize::from(text.starts_with('!'));
        // A key in brackets may have an operator in it.
        let outside_keys = |&(at, _): &(usize, char)| {
            text[..at].matches('[').count() <= text[..at].matches(']').count()
        };
        let operator = text.char_indices().skip(1).filter(outside_keys).find_map(|(at, _)| {
            Some((at, *OPERATORS.iter().find(|known| text[at..].starts_with(**known))?))
        });
        let target = text[start..operator.map_or(text.len(), |(at, _)| at)].trim();
        let (name, path) = target.split_at(target.find(['.', '[']).unwrap_or(target.len()));
        let wrong = |code, error: Error| {
            Diagnostic::new(code, error.to_string()).at(at(file.span_of(target)))
        };
        let ty = component_called(schema, name).ok_or_else(|| {
            wrong(
                Code::UnknownComponent,
                Error::unknown("component or record", name, schema.versioned().map(|ty| &*ty.name)),
            )
        })?;
        let path = Segment::parse(path.trim_start_matches('.'))
            .map_err(|error| wrong(Code::Syntax, error))?;
        let named = FieldType::Named(ty.name.clone());
        let mut types = vec![&named];
        for step in &path {
            let next = Vec::from_iter(types.iter().flat_map(|ty| types_after(schema, ty, step)));
            if next.is_empty() {
                let known = schema
                    .types_within(ty, |_| true)
                    .into_iter()
                    .flat_map(|ty| ty.all_fields())
                    .map(|field| &*field.name);
                return Err(wrong(
                    Code::UnknownField,
                    Error::unknown("field", &step.to_string(), known),
                )
                .into());
            }
            types = next;
        }
        let test = match operator {
            None if path.is_empty() => None,
            None => return Err(Diagnostic::new(Code::Syntax, "this field is compared with nothing").at(at(Span::at(text.len() as u32))).with_help("add, for example, `> 100` or `= true`; put the condition in quotes, as a shell takes `>` for itself").into()),
            Some((at, "~")) => Some(Test::Contains(text[at + 1..].trim().trim_matches('"').to_lowercase())),
            Some((at, symbol)) => {
                let comparison = Comparison::of_symbol(symbol).unwrap_or(Comparison::Equal);
                Some(Test::Compare(comparison, operand(schema, &file, text.len() - text[at + symbol.len()..].trim_start().len(), types[0])?))
            }
        };
        Ok(Self { ty, is_negated: start == 1, path, test })
    }

    /// If it compares a reference with an alias, it is about what has that.
    pub fn with_todays_name(mut self, graph: &ArchetypeGraph) -> Self {
        if let Some(Test::Compare(_, Value::String(name))) = &mut self.test {
            let fields = graph
                .schema()
                .types_within(self.ty, |_| true)
                .into_iter()
                .flat_map(|ty| ty.all_fields());
            let on_path = fields.filter(|field| {
                self.path
                    .iter()
                    .any(|step| matches!(step, Segment::Name(step) if *step == field.name))
            });
            let found = on_path
                .filter_map(|field| field.reference_kind())
                .find_map(|kind| graph.definition(&Subject::of(&kind.to(name)?)?.key()?));
            found.into_iter().for_each(|found| name.clone_from(&found.name));
        }
        self
    }

    /// `None` if it does not hold. Otherwise the values that have made it hold.
    pub fn holds_for(
        &self,
        archetype: &Archetype,
        entity: &ArchetypeEntity,
    ) -> Option<Vec<(String, Value)>> {
        let (named, schema) = (FieldType::Named(self.ty.name.clone()), archetype.schema());
        let mut values =
            Vec::from_iter(entity.component(&self.ty.name).map(|whole| (&named, whole)));
        for step in &self.path {
            std::mem::take(&mut values)
                .into_iter()
                .for_each(|value| values_after(schema, value, step, &mut values));
        }
        values.retain(|(_, value)| {
            self.test.as_ref().is_none_or(|test| test.holds_for(&archetype.spelt(value)))
        });
        let steps = self.path.iter().map(|step| {
            if let Segment::Name(name) = step { format!(".{name}") } else { step.to_string() }
        });
        let target = format!(
            "{}{}{}{}",
            entity.path,
            if entity.path.is_empty() { "" } else { "/" },
            self.ty.name,
            String::from_iter(steps)
        );
        let shown = values
            .iter()
            .filter(|_| self.test.is_some())
            .map(|(_, value)| (target.clone(), archetype.spelt(value)));
        (values.is_empty() == self.is_negated).then(|| shown.collect())
    }
}

/// The value that is typed from `start` on. Unless it is in brackets, it is one element of a list, or one key of a map.
fn operand(
    schema: &Schema,
    file: &Arc<SourceFile>,
    start: usize,
    mut ty: &FieldType,
) -> Result<Value, Diagnostics> {
    let text = &file.text[start..];
    loop {
        ty = match ty {
            FieldType::Option(_) if text == "None" => return Ok(Value::Option(None)),
            FieldType::Option(inner) if !text.starts_with("Some(") => inner,
            FieldType::List(inner)
            | FieldType::Array(inner, _)
            | FieldType::Set(inner)
            | FieldType::Map(inner, _)
                if !text.starts_with(['[', '{']) =>
            {
                inner
            }
            _ => break,
        };
    }
    // `count > 1.5` and `count > -1` make sense for any integer.
    let ty = if ty.integer_bounds().is_some() && text.parse::<u64>().is_err() {
        &FieldType::F64
    } else {
        ty
    };
    let (mut reporter, wide) = (Reporter::new(file), FieldType::U64);
    let ty = if ty.integer_bounds().is_some() { &wide } else { ty };
    let patch = read_argument(
        &mut Checker::new(schema, &mut reporter, Dialect::Ron, Mode::Archetype),
        file,
        start,
        ty,
        Within::default(),
    );
    let (patch, _) = Diagnostics::from_iter(reporter.finish()).unless_errors(patch)?;
    Ok(patch.map_or(Value::Unreflected, |patch| patch.to_value(schema, ty)))
}

impl Test {
    fn holds_for(&self, value: &Value) -> bool {
        match (self, value) {
            (_, Value::Unreflected) => false,
            (Self::Contains(part), _) => value
                .as_str()
                .map_or_else(|| value.to_string(), String::from)
                .to_lowercase()
                .contains(part),
            (Self::Compare(Comparison::NotEqual, wanted), _) => {
                !Self::Compare(Comparison::Equal, wanted.clone()).holds_for(value)
            }
            (Self::Compare(_, wanted), Value::Option(Some(inner)))
                if !matches!(wanted, Value::Option(_)) =>
            {
                self.holds_for(inner)
            }
            (Self::Compare(_, wanted), Value::List(items)) if !matches!(wanted, Value::List(_)) => {
                items.iter().any(|item| self.holds_for(item))
            }
            (Self::Compare(_, wanted), Value::Map(entries)) if !matches!(wanted, Value::Map(_)) => {
                entries.iter().any(|entry| self.holds_for(&entry.0))
            }
            (Self::Compare(comparison, wanted), _) => {
                order(value, wanted).is_some_and(|order| match comparison {
                    Comparison::Less => order.is_lt(),
                    Comparison::LessOrEqual => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::GreaterOrEqual => order.is_ge(),
                    _ => order.is_eq(),
                })
            }
        }
    }
}

/// Only numbers, texts and durations have an order. Anything else is equal if it has all that `wanted` gives.
fn order(value: &Value, wanted: &Value) -> Option<Ordering> {
    let is_equal = |value, wanted| order(value, wanted) == Some(Ordering::Equal);
    let axis = |name: &str| {
        ["x", "y", "z", "w"].iter().position(|axis| *axis == name).or(name.parse().ok())
    };
    match (value, wanted) {
        (Value::Int(_), Value::Int(_))
        | (Value::String(_), Value::String(_))
        | (Value::Duration(_), Value::Duration(_)) => Some(value.cmp(wanted)),
        _ if let Some((value, wanted)) = value.as_f64().zip(wanted.as_f64()) => {
            value.partial_cmp(&wanted)
        }
        (Value::Variant(name, value), Value::Variant(other, wanted)) => {
            order(value, wanted).filter(|_| name == other)
        }
        (Value::Option(Some(value)), Value::Option(Some(wanted))) => order(value, wanted),
        (Value::Struct(_), Value::Struct(parts)) => parts
            .iter()
            .all(|(name, wanted)| value.field(name).is_some_and(|value| is_equal(value, wanted)))
            .then_some(Ordering::Equal),
        (Value::Tuple(all), Value::Struct(parts)) => parts
            .iter()
            .all(|(name, wanted)| {
                axis(name).and_then(|at| all.get(at)).is_some_and(|value| is_equal(value, wanted))
            })
            .then_some(Ordering::Equal),
        _ => (value == wanted).then_some(Ordering::Equal),
    }
}
