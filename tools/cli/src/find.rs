//! `muster list` and `muster find`.

use crate::{
    Outcome,
    args::{Filter, Find, Findings},
    assets::Assets,
    output::{self, count},
};
use muster::{
    __private::{Code, Found, Query},
    Diagnostic, Workspace,
};
use serde_json::json;

pub fn find(args: &Find, assets: &Assets) -> Outcome {
    if !args.unused_assets {
        return list(&joined(&args.conditions), &args.filter, assets);
    }
    let project = assets.project();
    let unused = Workspace::of(&project).unused_assets();
    match args.filter.format {
        Findings::Json => output::bytes(format!("{}\n", json!(unused)).as_bytes())?,
        Findings::Text => {
            output::text(&String::from_iter(unused.iter().flat_map(|path| [path, "\n"])))?
        }
    }
    warn_of_errors(project.diagnostics().has_errors());
    output::status(&count(unused.len(), "unused file"));
    Ok(())
}

/// `Health.max '>' 100` is one condition in three arguments.
fn joined(words: &[String]) -> Vec<String> {
    let (mut conditions, signs) = (Vec::<String>::new(), ['<', '>', '=', '~']);
    for word in words {
        match conditions.last_mut() {
            Some(last)
                if last.trim_end().ends_with(signs)
                    || word.trim_start_matches('!').starts_with(signs) =>
            {
                last.push_str(word)
            }
            _ => conditions.push(word.clone()),
        }
    }
    conditions
}

pub fn list(conditions: &[String], filter: &Filter, assets: &Assets) -> Outcome {
    let project = if filter.unused { assets.project() } else { assets.content() };
    let Filter { kind, extends, category, unused, format } = filter;
    let query = Query {
        conditions: conditions.into(),
        kind: kind.clone(),
        family: extends.clone(),
        category: category.clone(),
        unused: *unused,
    };
    let found = Workspace::of(&project).find(&query)?;
    match format {
        Findings::Json => output::bytes(
            format!("{}\n", found.iter().map(to_json).collect::<serde_json::Value>()).as_bytes(),
        )?,
        Findings::Text => output::text(&output::table(&Vec::from_iter(found.iter().map(row)), ""))?,
    }
    warn_of_errors(project.diagnostics().has_errors());
    let records = found.iter().filter(|one| one.definition.kind.is_some()).count();
    output::status(&format!(
        "{} and {}",
        count(found.len() - records, "archetype"),
        count(records, "record")
    ));
    Ok(())
}

fn warn_of_errors(has_errors: bool) {
    let warning =
        Diagnostic::new(Code::Other, "some files have errors, so this may not be the whole answer");
    output::diagnostics(
        has_errors
            .then(|| warning.into_warning().with_help("`muster check` lists them"))
            .as_slice(),
    );
}

fn row(Found { definition, category, values }: &Found) -> Vec<String> {
    let (at, from_mod) = (
        definition.name_place(),
        definition.from_mod.as_ref().map(|from| format!("mod {}", from.name)),
    );
    let notes = category
        .clone()
        .into_iter()
        .chain(definition.is_abstract.then(|| "abstract".into()))
        .chain(from_mod);
    let values = values.iter().map(|(target, value)| format!("{target} = {value}"));
    let place = format!("{}:{}", at.path().display(), at.position().map_or(1, |(line, _)| line));
    vec![
        definition.key.clone(),
        Vec::from_iter(notes).join(", "),
        Vec::from_iter(values).join("; "),
        place,
    ]
}

fn to_json(Found { definition, category, values }: &Found) -> serde_json::Value {
    let at = definition.name_place();
    json!({
        "name": definition.name,
        "kind": definition.kind.as_deref().unwrap_or("Archetype"),
        "category": category,
        "abstract": definition.is_abstract,
        "aliases": Vec::from_iter(definition.aliases.iter().map(|alias| &alias.0)),
        "mod": definition.from_mod.as_ref().map(|from| &from.name),
        "file": at.path().display().to_string(),
        "line": at.position().map(|(line, _)| line),
        "values": Vec::from_iter(values.iter().map(|(target, value)| json!({ "field": target, "value": value.to_string() }))),
    })
}
