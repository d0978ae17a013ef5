//! `muster diff`: two assets folders, compared by their resolved values.

use crate::{Outcome, args::Common, output, project::Project};
use muster::{Archetype, Library, Schema, Value};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

pub fn run(folders: [&Path; 2], common: &Common, linked: &'static Schema) -> Outcome {
    // Each side is read by its own schema, so a changed default shows too.
    let load = |assets: &Path| {
        let project = Project::open(&Common { assets: assets.into(), ..common.clone() }, linked)?;
        Library::load(assets, &project.schema)
    };
    let (old, new, mut out) = (load(folders[0])?, load(folders[1])?, String::new());
    let names: BTreeSet<_> = old.names().chain(new.names()).collect();
    let mut differing = 0;
    for name in &names {
        let lines = match (old.get(name), new.get(name)) {
            (Ok(old), Ok(new)) => changes(&parts(&old), &parts(&new)),
            (Ok(_), _) => vec!["removed".into()],
            _ => vec!["added".into()],
        };
        differing += usize::from(!lines.is_empty());
        out.extend((!lines.is_empty()).then(|| format!("{name}\n  {}\n", lines.join("\n  "))));
    }
    output::text(&out)?;
    output::status(&format!("{differing} of {} differ", output::count(names.len(), "archetype")));
    Ok(())
}

/// The category, each child, and each component, by its target.
fn parts(archetype: &Archetype) -> BTreeMap<String, Value> {
    let mut parts =
        BTreeMap::from([("category".into(), archetype.category().unwrap_or_default().into())]);
    for entity in archetype.entities() {
        let prefix =
            if entity.path.is_empty() { String::new() } else { format!("{}/", entity.path) };
        parts.extend(entity.parent.map(|_| (prefix.clone(), Value::EMPTY)));
        parts.extend(
            entity
                .components
                .iter()
                .map(|(name, value)| (format!("{prefix}{name}"), archetype.spelt(value))),
        );
    }
    parts
}

fn changes(old: &BTreeMap<String, Value>, new: &BTreeMap<String, Value>) -> Vec<String> {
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
