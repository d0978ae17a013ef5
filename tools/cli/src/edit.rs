//! The commands that change or search a designer's files.

use crate::{Outcome, args::Usages, assets::Assets, output};
use muster::__private::Code;
use muster::{
    __private::{Replaces, Storage},
    Changes, Diagnostic, Diagnostics, Workspace,
};

pub fn run(
    assets: &Assets,
    dry_run: bool,
    edit: impl FnOnce(&Workspace<'_>) -> Result<Changes, Diagnostics>,
) -> Outcome {
    let changes = edit(&Workspace::of(&assets.project()))?;
    output::diagnostics(changes.warnings());
    if !dry_run {
        changes.apply()?;
    }
    let mut lines = changes.notes().to_vec();
    lines.extend(lines.is_empty().then(|| "nothing to change".into()));
    lines.extend(dry_run.then(|| "this was a dry run: no file was written".into()));
    output::text(&(lines.join("\n") + "\n"))
}

pub fn export(args: &crate::args::Export, assets: &Assets) -> Outcome {
    let sheet = Workspace::of(&assets.content()).export(
        &args.names,
        args.extends.as_deref(),
        &args.fields,
    )?;
    let Some(path) = &args.out else { return output::bytes(sheet.as_bytes()) };
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        let refusal =
            Diagnostic::of_file(Code::FileKind, path, "a sheet is written only to a .csv file");
        return Err(refusal
            .with_help("end the name in `.csv`, or leave out `--out` to print the sheet")
            .into());
    }
    Ok(Storage::Disk.write(path, sheet.as_bytes(), Replaces::Anything)?)
}

pub fn usages(Usages { name }: &Usages, assets: &Assets) -> Outcome {
    let project = assets.searchable();
    let workspace = Workspace::of(&project);
    let subjects = workspace.subjects_called(name)?;
    let found: Vec<_> = subjects.iter().flat_map(|subject| workspace.usages(subject)).collect();
    let line = |at: &muster::Location| {
        let (text, range) = at.in_text();
        let line = text[text[..range.start].rfind('\n').map_or(0, |end| end + 1)..]
            .lines()
            .next()
            .unwrap_or_default();
        format!("{at}: {}\n", line.trim().chars().take(160).collect::<String>())
    };
    output::text(&found.iter().map(line).collect::<String>())?;
    if workspace.diagnostics().has_errors() {
        output::diagnostics(&[Diagnostic::new(
            Code::Other,
            "some files have errors, which may hide a use",
        )
        .into_warning()
        .with_help("`muster check` lists them")]);
    }
    output::status(&output::count(found.len(), "use"));
    Ok(())
}
