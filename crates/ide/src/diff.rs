//! Comparing two sets of archetypes by their resolved values.

use foldhash::HashSet;
use muster_core::Value;
use muster_data::{__private::on_all_cores, Library};
use muster_model::{Archetype, ArchetypeGraph, Definition};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// Each archetype or record that differs, by name, with a line for each difference. Neither library has errors.
pub fn differences<'l>(old: &'l Library, new: &'l Library) -> BTreeMap<&'l str, Vec<String>> {
    let untouched = untouched(old.graph(), new.graph());
    let names: BTreeSet<_> =
        old.keys().chain(new.keys()).filter(|name| !untouched.contains(name)).collect();
    let own = |library: &Library, name: &str| {
        library.graph().resolve_once(name).filter(|found| found.name() == name)
    };
    // What the old side has under an alias that the new one has for this name.
    let was_called = |name: &str| {
        let one = new.graph().definition(name)?;
        one.aliases
            .iter()
            .map(|(alias, _)| muster_model::key_of(one.kind.as_deref(), alias))
            .find_map(|key| own(old, &key).filter(|_| own(new, &key).is_none()))
    };
    let lines = |name: &&str| match (own(old, name), own(new, name)) {
        (None, Some(now)) if let Some(was) = was_called(name) => [
            vec![format!("renamed from {}", was.name())],
            changes(&parts(&was, &now), &parts(&now, &was)),
        ]
        .concat(),
        (Some(_), None)
            if new.graph().definition(name).is_some_and(|now| own(old, &now.key).is_none()) =>
        {
            Vec::new()
        }
        (Some(old), Some(new)) => changes(&parts(&old, &new), &parts(&new, &old)),
        (Some(_), None) => vec!["removed".into()],
        (None, _) => vec!["added".into()],
    };
    let names = Vec::from_iter(names);
    let found = on_all_cores(&names, lines);
    names.into_iter().zip(found).filter(|(_, lines)| !lines.is_empty()).collect()
}

/// The archetypes whose schema, text and ancestors' texts are the same on both sides. They need not
/// be resolved.
fn untouched<'g>(old: &ArchetypeGraph, new: &'g ArchetypeGraph) -> HashSet<&'g str> {
    if old.schema() != new.schema() {
        return HashSet::default();
    }
    let twin = |one: &Arc<Definition>| {
        let is_twin = |twin: &&Arc<Definition>| {
            !one.is_patch && twin.key == one.key && twin.text() == one.text()
        };
        Arc::clone(old.definition(&one.key).filter(is_twin).unwrap_or(one))
    };
    let edited = old.updated(new.definitions().iter().map(twin).collect());
    let touched: HashSet<&str> = edited.not_as_in(old).map(|one| &*one.key).collect();
    new.named().map(|one| &*one.key).filter(|name| !touched.contains(name)).collect()
}

/// The category, each child, and each component, by its target; but not the components that `other`
/// has the same.
fn parts(archetype: &Archetype, other: &Archetype) -> BTreeMap<String, Value> {
    // A reference is a place among the entities, so values can be compared only if those are the same.
    let same_tree = archetype
        .entities()
        .iter()
        .map(|one| &one.path)
        .eq(other.entities().iter().map(|one| &one.path));
    let mut parts = BTreeMap::from([
        ("category".into(), archetype.category().unwrap_or_default().into()),
        ("abstract".into(), archetype.is_abstract().into()),
    ]);
    for (index, entity) in archetype.entities().iter().enumerate() {
        let prefix =
            if entity.path.is_empty() { String::new() } else { format!("{}/", entity.path) };
        parts.extend(entity.parent.map(|_| (prefix.clone(), Value::EMPTY)));
        parts.extend(
            entity
                .components
                .iter()
                .filter(|(name, value)| {
                    !same_tree || other.entities()[index].component(name) != Some(value)
                })
                .map(|(name, value)| (format!("{prefix}{name}"), archetype.spelt(value))),
        );
    }
    parts
}

/// A line for each path whose value differs, going into structs and maps.
pub(crate) fn changes(old: &BTreeMap<String, Value>, new: &BTreeMap<String, Value>) -> Vec<String> {
    let mut lines = Vec::new();
    for path in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        match (old.get(path), new.get(path)) {
            (Some(old), Some(new))
                if let (Some(old), Some(new)) = (pieces(path, old), pieces(path, new)) =>
            {
                lines.extend(changes(&old, &new))
            }
            (Some(old), Some(new)) => {
                lines.extend((old != new).then(|| format!("{path}: {old} -> {new}")))
            }
            (Some(_), None) => lines.push(format!("{path}: removed")),
            (None, Some(Value::Struct(_)) | None) => lines.push(format!("{path}: added")),
            (None, Some(new)) => lines.push(format!("{path}: added, {new}")),
        }
    }
    lines
}

/// The fields of a struct, or the entries of a map, by their paths.
fn pieces(path: &str, value: &Value) -> Option<BTreeMap<String, Value>> {
    match value {
        Value::Struct(fields) => Some(
            fields.iter().map(|(name, value)| (format!("{path}.{name}"), value.clone())).collect(),
        ),
        Value::Map(entries) => Some(
            entries.iter().map(|(key, value)| (format!("{path}[{key}]"), value.clone())).collect(),
        ),
        _ => None,
    }
}
