//! What a person should know of a change to the components that breaks nothing.

use crate::archetype::graph::ArchetypeGraph;
use muster_core::{Fields, Range, Schema, TypeSchema, Value};
use muster_syntax::{Code, Diagnostic};

/// A line for each change that breaks nothing, but that a person should know of. `archetypes` is
/// called only if a default has changed.
pub fn schema_notes(
    old: &Schema,
    new: &Schema,
    archetypes: impl FnOnce() -> ArchetypeGraph,
) -> Vec<String> {
    let (mut notes, graph) = (Vec::new(), std::cell::LazyCell::new(archetypes));
    for (index, ty) in new.types().iter().enumerate() {
        let Some(was) = [&ty.name].into_iter().chain(&ty.aliases).find_map(|name| old.find(name))
        else {
            notes.extend(ty.is_versioned().then(|| format!("new {} `{}`", ty.role(), ty.name)));
            continue;
        };
        notes.extend(variant_notes(was, ty));
        for rule in ty.rules.iter().filter(|rule| !was.rules.contains(rule)) {
            notes.push(format!("`{}` has the new rule `{rule}`; an archetype that breaks it is refused, and a scene gets a warning", ty.name));
        }
        for required in ty.requires.iter().filter(|required| !was.requires.contains(required)) {
            notes.push(format!("`{}` now requires `{required}`; stored entities that lack it get one, and an archetype that removes it is refused", ty.name));
        }
        for (place, field) in ty.fields.iter().enumerate() {
            let Some(old_place) = [&field.name]
                .into_iter()
                .chain(&field.aliases)
                .find_map(|name| Fields::of_struct(was).position(name))
            else {
                continue;
            };
            let name = format!("{}.{}", ty.name, field.name);
            if (field.flags.archetype || field.refers_to.is_some())
                && field.reference_kind() != was.fields[old_place].reference_kind()
            {
                let named = field
                    .refers_to
                    .as_ref()
                    .map_or("an archetype".into(), |kind| format!("a `{kind}`"));
                notes.push(format!(
                    "`{name}` now names {named}; a text in it that names none is an error"
                ));
            }
            let (Some(before), Some(after)) = (default_of(was, old_place), default_of(ty, place))
            else {
                continue;
            };
            if field.ty != was.fields[old_place].ty {
                // A migration may have changed its units.
                let is_changed = ty.version == was.version && loosely(before) != loosely(after);
                notes.extend(
                    is_changed.then(|| {
                        format!("the default of `{name}` changed from {before} to {after}")
                    }),
                );
            } else if before.to_string() != after.to_string() {
                let mut types = new.types().to_vec();
                set_default(&mut types[index], place, before.clone());
                let earlier = graph.with_defaults_of(Schema::new(
                    new.list().into(),
                    types,
                    new.removed().into(),
                ));
                let entities = |graph: &ArchetypeGraph, name: &str| {
                    graph.find(name).map(|archetype| archetype.entities.clone())
                };
                let changed: Vec<_> = graph
                    .named()
                    .map(|definition| &*definition.key)
                    .filter(|name| entities(&graph, name) != entities(&earlier, name))
                    .collect();
                let changed =
                    if changed.is_empty() { "no archetype".into() } else { changed.join(", ") };
                notes.push(format!("the default of `{name}` changed from {before} to {after}, which changes {changed}"));
            }
        }
    }
    notes
}

/// The defaults of an enum and of its variants' fields.
fn variant_notes(was: &TypeSchema, ty: &TypeSchema) -> Vec<String> {
    let mut defaults = Vec::new();
    for old in &was.variants {
        let Some(new) = ty.variant(&old.name) else { continue };
        if let (Some(Value::Variant(before, _)), Some(Value::Variant(after, _))) =
            (&was.default, &ty.default)
            && *before == old.name
            && (*after != new.name || old.name == new.name)
        {
            defaults.push((ty.name.clone(), &was.default, &ty.default));
        }
        for field in &old.fields {
            let now = Fields::of_variant(new).position(&field.name).map(|index| &new.fields[index]);
            defaults.extend(now.map(|now| {
                (format!("{}::{}.{}", ty.name, new.name, now.name), &field.default, &now.default)
            }));
        }
    }
    let changed = defaults.into_iter().filter_map(|(name, before, after)| {
        let (before, after) = before.as_ref().zip(after.as_ref())?;
        (loosely(before) != loosely(after))
            .then(|| format!("the default of `{name}` changed from {before} to {after}"))
    });
    changed.collect()
}

/// The numbers, texts and variants in a value, whatever holds them and however wide they are.
fn loosely(value: &Value) -> Vec<String> {
    let mut leaves = Vec::new();
    value.clone().walk_mut(&mut |part| match part {
        Value::Option(Some(_))
        | Value::Struct(_)
        | Value::Tuple(_)
        | Value::List(_)
        | Value::Map(_) => {}
        Value::Variant(name, _) => leaves.push(name.to_string()),
        Value::Char(c) => leaves.push(Value::from(c.to_string()).to_string()),
        leaf => leaves.push(leaf.to_string().trim_end_matches(".0").into()),
    });
    leaves
}

/// A warning for each default that a file could not say, as it is outside its field's range or breaks a rule.
pub fn defaults_out_of_range(schema: &Schema) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for ty in schema.types() {
        for breach in ty.rules.iter().filter_map(|rule| rule.breach(ty.default.as_ref()?)) {
            let problem = Diagnostic::new(
                Code::BrokenRule,
                format!("in the default of {}, {breach}", ty.name),
            );
            found.push(problem.into_warning().with_help("in the engine, change the default or the rule; until then, set those fields in each archetype"));
        }
        let own = ty.fields.iter().enumerate().map(|(index, field)| (field, default_of(ty, index)));
        let of_variants = ty.variants.iter().flat_map(|variant| &variant.fields);
        for (field, default) in own.chain(of_variants.map(|field| (field, field.default.as_ref())))
        {
            let Some((range, default)) = field.range.as_ref().zip(default) else { continue };
            if !is_within(default, range) {
                let message = format!(
                    "the default of `{}.{}` is {default}, but it must be {range}",
                    ty.name, field.name
                );
                found.push(Diagnostic::new(Code::OutOfRange, message).into_warning().with_help("in the engine, change the default or the range; until then, set the field in each archetype"));
            }
        }
    }
    found
}

/// A range holds for the numbers in a field's containers, but not for a map's keys.
fn is_within(value: &Value, range: &Range) -> bool {
    match value {
        Value::Option(Some(inner)) => is_within(inner, range),
        Value::Tuple(parts) | Value::List(parts) => parts.iter().all(|part| is_within(part, range)),
        Value::Map(entries) => entries.iter().all(|(_, value)| is_within(value, range)),
        _ => value.as_f64().is_none() || range.contains(value),
    }
}

fn default_of(ty: &TypeSchema, field: usize) -> Option<&Value> {
    ty.default
        .as_ref()
        .and_then(|whole| Fields::of_struct(ty).part(whole, field))
        .or(ty.fields[field].default.as_ref())
}

fn set_default(ty: &mut TypeSchema, field: usize, value: Value) {
    match &mut ty.default {
        Some(Value::Tuple(parts)) => parts[field] = value,
        Some(whole) => _ = whole.set_field(ty.fields[field].name.clone(), value),
        None => ty.fields[field].default = Some(value),
    }
}
