//! `muster diff`: two assets folders, compared by their resolved values.

use crate::{Outcome, args::Common, assets::Assets, output};
use muster::{__private::differences, Library, Schema};
use std::{collections::BTreeSet, path::Path};

pub fn run(folders: [&Path; 2], common: &Common, linked: &'static Schema) -> Outcome {
    // Each side is read by its own schema, so a changed default shows too.
    let load = |assets: &Path| {
        let assets = Assets::open(&Common { assets: assets.into(), ..common.clone() }, linked)?;
        Library::load(&assets.folder, &assets.schema)
    };
    let (old, new, mut out) = (load(folders[0])?, load(folders[1])?, String::new());
    let (names, differences): (BTreeSet<_>, _) =
        (old.names().chain(new.names()).collect(), differences(&old, &new));
    out.extend(
        differences.iter().map(|(name, lines)| format!("{name}\n  {}\n", lines.join("\n  "))),
    );
    output::text(&out)?;
    output::status(&format!(
        "{} of {} differ",
        differences.len(),
        output::count(names.len(), "archetype")
    ));
    Ok(())
}
