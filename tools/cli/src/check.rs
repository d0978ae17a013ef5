//! `muster check`.

use crate::{
    Failure, Outcome,
    args::{Check, Common, Findings},
    assets::Assets,
    explain,
    output::{self, count},
    watch,
};
use muster::{__private::Code, Checked, Diagnostic, Diagnostics, Location, Workspace};
use serde_json::json;

/// Checks now, and again after each change to the assets, the paths or the schema. It never returns.
pub fn watch(
    args: &Check,
    common: &Common,
    assets: impl Fn() -> Result<Assets, Diagnostics>,
) -> Outcome {
    let fingerprint = || {
        watch::fingerprint(
            args.paths
                .iter()
                .chain([&common.assets])
                .chain(&common.mods)
                .chain(&common.schema)
                .map(|path| &**path),
        )
    };
    loop {
        let seen = fingerprint();
        if let Err(Failure::Data(problems)) = run(args, assets()) {
            output::diagnostics(&problems);
        }
        output::status("watching for changes");
        while fingerprint() == seen {
            std::thread::sleep(watch::INTERVAL);
        }
    }
}

/// Such as "3 archetypes, 2 records and 1 scene".
pub fn counted(checked: &Checked) -> String {
    let records = if checked.records > 0 {
        format!(", {}", count(checked.records, "record"))
    } else {
        String::new()
    };
    format!(
        "{}{records} and {}",
        count(checked.archetypes, "archetype"),
        count(checked.scenes, "scene")
    )
}

/// What is wrong, and what was checked.
fn check(args: &Check, assets: &Assets) -> Result<(Diagnostics, String), Diagnostics> {
    if args.fix {
        let repairs = Workspace::of(&assets.project()).repair(&args.paths);
        repairs.apply()?;
        repairs.notes().iter().for_each(|note| output::status(note));
    }
    let checked = assets.check(args.strict).run(&args.paths);
    let is_unknown = |one: &Diagnostic| one.kind() == Code::UnknownComponent;
    if args.format != Findings::Json
        && !assets.has_schema_file
        && checked.diagnostics.iter().any(is_unknown)
    {
        output::status(&format!(
            "note: {} has no schema.ron, so only this binary's own components are known; the game's `schema` command writes that file",
            assets.folder.display()
        ));
    }
    let (counted, missing) = (
        counted(&checked),
        args.asset_paths.then(|| Workspace::of(&assets.project()).missing_assets(&args.paths)),
    );
    Ok((checked.diagnostics.into_iter().chain(missing.into_iter().flatten()).collect(), counted))
}

pub fn run(args: &Check, assets: Result<Assets, Diagnostics>) -> Outcome {
    let (found, counted) = assets
        .and_then(|assets| check(args, &assets))
        .unwrap_or_else(|problems| (problems, "0 archetypes and 0 scenes".into()));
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
        if let Some(line) = explain::suggestion(&found) {
            output::status(&line);
        }
        output::status(&format!("checked {counted}: {verdict}"));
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
