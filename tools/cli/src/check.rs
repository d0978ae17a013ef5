//! `muster check`.

use crate::{
    Failure, Outcome,
    args::{Check, Common, Findings},
    assets::Assets,
    output::{self, count},
    watch,
};
use muster::{
    __private::check_linked, Diagnostic, Diagnostics, Location, TypeRegistry, check_files,
};
use serde_json::json;

/// Checks now, and again after each change to the assets, the paths or the schema. It never returns.
pub fn watch(
    args: &Check,
    common: &Common,
    linked: &TypeRegistry,
    assets: impl Fn() -> Result<Assets, Diagnostics>,
) -> Outcome {
    let fingerprint = || {
        watch::fingerprint(
            args.paths.iter().chain([&common.assets]).chain(&common.schema).map(|path| &**path),
        )
    };
    loop {
        let seen = fingerprint();
        if let Err(Failure::Data(problems)) = run(args, linked, assets()) {
            output::diagnostics(&problems);
        }
        output::status("watching for changes");
        while fingerprint() == seen {
            std::thread::sleep(watch::INTERVAL);
        }
    }
}

/// What is wrong, and how many archetypes and scenes were checked.
fn check(
    args: &Check,
    linked: &TypeRegistry,
    assets: &Assets,
) -> Result<(Diagnostics, usize, usize), Diagnostics> {
    if args.fix {
        let repairs = assets.workspace().repair(&args.paths);
        repairs.apply()?;
        repairs.notes().iter().for_each(|note| output::status(note));
    }
    let checked = match assets.is_linked() {
        true => check_linked(&assets.folder, &args.paths, linked, args.strict),
        false => check_files(&assets.folder, &args.paths, &assets.schema, args.strict),
    };
    let missing = args.asset_paths.then(|| assets.workspace().missing_assets(&args.paths));
    Ok((
        checked.diagnostics.into_iter().chain(missing.into_iter().flatten()).collect(),
        checked.archetypes,
        checked.scenes,
    ))
}

pub fn run(args: &Check, linked: &TypeRegistry, assets: Result<Assets, Diagnostics>) -> Outcome {
    let (found, archetypes, scenes) = assets
        .and_then(|assets| check(args, linked, &assets))
        .unwrap_or_else(|problems| (problems, 0, 0));
    if args.format == Findings::Json {
        output::bytes(
            format!("{}\n", found.iter().map(to_json).collect::<serde_json::Value>()).as_bytes(),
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
        "code": found.code(), "message": found.message(),
        "help": found.help(),
    })
}
