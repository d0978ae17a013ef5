//! `muster pack`.

use crate::{
    Outcome,
    assets::Assets,
    check::counted,
    output::{self, count},
};
use muster::{
    __private::{Code, Replaces, Storage},
    Diagnostic,
};
use std::path::Path;

pub fn run(file: &Path, assets: &Assets) -> Outcome {
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pack")) {
        let refusal =
            Diagnostic::of_file(Code::FileKind, file, "a pack is written only to a .pack file");
        return Err(refusal.with_help("end the name in `.pack`").into());
    }
    let project = assets.project();
    let checked = assets.check(false).whole(&project);
    if checked.diagnostics.has_errors() {
        let refusal =
            Diagnostic::new(Code::Refused, "nothing was packed: first mend the errors below");
        return Err(muster::Diagnostics::from_iter(
            checked.diagnostics.into_iter().chain([refusal]),
        )
        .into());
    }
    output::diagnostics(&checked.diagnostics);
    let bytes = project.pack()?;
    Storage::Disk.write(file, &bytes, Replaces::Anything)?;
    output::text(&format!(
        "wrote {}: {}, {}\n",
        file.display(),
        counted(&checked),
        count(bytes.len(), "byte")
    ))
}
