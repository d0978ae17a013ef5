//! `muster check`.

use crate::{
    Failure, Outcome,
    args::{Check, Findings},
    output::{self, count},
    project::Project,
};
use muster::{Diagnostic, Diagnostics, Location, check_files};
use serde_json::json;

pub fn run(args: &Check, project: Result<Project, Diagnostics>) -> Outcome {
    let (found, archetypes, scenes) = match project
        .map(|project| check_files(&project.assets, &args.paths, &project.schema, args.strict))
    {
        Ok(checked) => (checked.diagnostics, checked.archetypes, checked.scenes),
        Err(problems) => (problems, 0, 0),
    };
    if args.format == Findings::Json {
        output::bytes(
            format!("{:#}\n", found.iter().map(to_json).collect::<serde_json::Value>()).as_bytes(),
        )?;
    } else {
        output::diagnostics(&found);
        let errors = found.iter().filter(|one| one.is_error()).count();
        let counts = [(errors, "error"), (found.len() - errors, "warning")];
        let counts: Vec<_> =
            counts.iter().filter(|one| one.0 > 0).map(|one| count(one.0, one.1)).collect();
        let verdict = if counts.is_empty() { "all fine".into() } else { counts.join(", ") };
        output::status(&format!(
            "checked {} and {}: {verdict}",
            count(archetypes, "archetype"),
            count(scenes, "scene")
        ));
    }
    if found.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}

fn to_json(found: &Diagnostic) -> serde_json::Value {
    let position = found.location().and_then(Location::position);
    json!({
        "severity": if found.is_error() { "error" } else { "warning" },
        "file": found.location().map(|at| at.path().display().to_string()),
        "line": position.map(|(line, _)| line),
        "column": position.map(|(_, column)| column),
        "message": found.message(),
        "help": found.suggestion(),
    })
}
