//! What a person should know of a change to the components that breaks nothing.

use crate::archetype::graph::ArchetypeGraph;
use muster_core::{Fields, Schema, TypeSchema, Value};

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
            notes.extend(ty.component.then(|| format!("new component `{}`", ty.name)));
            continue;
        };
        for (place, field) in ty.fields.iter().enumerate() {
            let Some(old_place) = [&field.name]
                .into_iter()
                .chain(&field.aliases)
                .find_map(|name| Fields::of_struct(was).position(name))
            else {
                continue;
            };
            let name = format!("{}.{}", ty.name, field.name);
            if field.range != was.fields[old_place].range
                && let Some(range) = &field.range
            {
                notes.push(format!(
                    "`{name}` must now be {range}; an archetype outside that is refused"
                ));
            }
            let (Some(before), Some(after)) = (default_of(was, old_place), default_of(ty, place))
            else {
                continue;
            };
            if before.to_string() != after.to_string() && field.ty == was.fields[old_place].ty {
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
                    .files()
                    .iter()
                    .map(|file| &*file.name)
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
