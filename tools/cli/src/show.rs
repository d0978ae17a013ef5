//! `muster show`.

use crate::{Outcome, assets::Assets, output};
use muster::{Archetype, Location, Project, Provenance, Value};

pub fn run(name: &str, assets: &Assets) -> Outcome {
    let (project, archetype) = assets.archetype(name)?;
    let (name, library) = (archetype.name(), project.library());
    let all = library.provenance(name)?;
    let mut rest = &all[..];
    let from_mod = library
        .path_of(name)
        .and_then(|path| project.mod_at(path))
        .map(|from| format!("mod {}", from.name));
    let notes = archetype
        .category()
        .map(String::from)
        .into_iter()
        .chain(archetype.is_abstract().then(|| "abstract".into()))
        .chain(from_mod);
    let notes = Some(Vec::from_iter(notes).join(", ")).filter(|notes| !notes.is_empty());
    let mut out =
        format!("{name}{}\n", notes.map(|notes| format!(" ({notes})")).unwrap_or_default());
    for (index, entity) in archetype.entities().iter().enumerate() {
        out.extend((index > 0).then(|| format!("\nchild {}\n", entity.path)));
        let mut rows = Vec::new();
        for (component, _) in &entity.components {
            let (values, after) = rest.split_at(
                rest.iter()
                    .take_while(|value| value.entity == index && value.component == *component)
                    .count(),
            );
            let required_by = values.first().and_then(|first| first.required_by.as_ref());
            rows.push(match required_by {
                Some(by) => vec![component.clone(), String::new(), format!("required by {by}")],
                None => vec![component.clone()],
            });
            let values = values.iter().filter(|value| value.required_by.is_none());
            rows.extend(values.flat_map(|value| rows_of(value, &archetype, &project)));
            rest = after;
        }
        out += &output::table(&rows, "  ");
    }
    output::text(&out)
}

/// The value's own row, and one for each step that has led to it.
fn rows_of(found: &Provenance, archetype: &Archetype, project: &Project) -> Vec<Vec<String>> {
    let line = |at: &Location| {
        let from_mod = project.mod_at(at.path()).map(|from| format!(" (mod {})", from.name));
        format!(
            "{}:{}{}",
            at.path().display(),
            at.position().map_or(1, |(line, _)| line),
            from_mod.unwrap_or_default()
        )
    };
    let (value, origin) = match (&found.value, &found.set_at[..]) {
        (Value::Unreflected, []) => ("left open".into(), String::new()),
        (Value::Unreflected, places) => {
            ("left open".into(), Vec::from_iter(places.iter().map(line)).join(", "))
        }
        (value, _) if !found.steps.is_empty() => {
            (archetype.spelt(value).to_string(), String::new())
        }
        (value, []) => (archetype.spelt(value).to_string(), "default".into()),
        (value, places) => {
            (archetype.spelt(value).to_string(), Vec::from_iter(places.iter().map(line)).join(", "))
        }
    };
    let steps = found.steps.iter().map(|step| {
        let result = step.operation.as_ref().map_or_else(
            || format!("  from {}", step.result),
            |operation| format!("  {operation} = {}", step.result),
        );
        vec![String::new(), result, step.at.as_ref().map_or("default".into(), line)]
    });
    [vec![format!("  {}", found.path), value, origin]].into_iter().chain(steps).collect()
}
