//! `muster show`.

use crate::{Outcome, assets::Assets, output};
use muster::{Archetype, Location, Provenance};

pub fn run(name: &str, assets: &Assets) -> Outcome {
    let (library, archetype) = assets.archetype(name)?;
    let all = library.provenance(name)?;
    let mut rest = &all[..];
    let mut out = format!(
        "{name}{}\n",
        archetype.category().map(|category| format!(" ({category})")).unwrap_or_default()
    );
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
            rows.extend(values.map(|value| row(value, &archetype)));
            rest = after;
        }
        out += &output::table(&rows, "  ");
    }
    output::text(&out)
}

fn row(found: &Provenance, archetype: &Archetype) -> Vec<String> {
    let value = archetype.spelt(&found.value);
    let line = |at: &Location| {
        format!("{}:{}", at.path().display(), at.position().map_or(1, |(line, _)| line))
    };
    let origin = if found.set_at.is_empty() {
        "default".into()
    } else {
        found.set_at.iter().map(line).collect::<Vec<_>>().join(", ")
    };
    vec![format!("  {}", found.path), value.to_string(), origin]
}
