//! The commands that change or search a designer's files.

use crate::{Outcome, args::Usages, output, project::Project};
use muster::{Changes, Diagnostic, Diagnostics, Error, Library, Subject};
use std::path::{Path, PathBuf};

pub fn apply(changes: Result<Changes, Diagnostics>, dry_run: bool) -> Outcome {
    let changes = changes?;
    output::diagnostics(changes.warnings());
    if !dry_run {
        changes.apply()?;
    }
    let mut lines = changes.notes().to_vec();
    lines.extend(lines.is_empty().then(|| "nothing to change".into()));
    lines.extend(dry_run.then(|| "this was a dry run: no file was written".into()));
    output::text(&(lines.join("\n") + "\n"))
}

/// The file itself, or else that of the archetype with this name.
pub fn file_of(file: &Path, project: &Project) -> PathBuf {
    let by_name = || {
        Library::open(&project.assets, &project.schema).path_of(file.to_str()?).map(PathBuf::from)
    };
    (!file.exists()).then(by_name).flatten().unwrap_or_else(|| file.into())
}

pub fn export(args: &crate::args::Export, project: &Project) -> Outcome {
    let sheet = project.workspace().export(&args.names, args.extends.as_deref(), &args.fields)?;
    let Some(path) = &args.out else { return output::bytes(sheet.as_bytes()) };
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
        let refusal = Diagnostic::in_file(path, "a sheet is written only to a .csv file");
        return Err(refusal
            .with_help("end the name in `.csv`, or leave out `--out` to print the sheet")
            .into());
    }
    Ok(muster::__private::write_atomically(path, sheet.as_bytes())?)
}

pub fn usages(Usages { name }: &Usages, project: &Project) -> Outcome {
    let (schema, library) = (&*project.schema, Library::open(&project.assets, &project.schema));
    let mut subjects =
        Vec::from_iter(library.path_of(name).map(|_| Subject::Archetype(name.clone())));
    subjects.extend(
        schema.find(name).filter(|ty| ty.component).map(|ty| Subject::Component(ty.name.clone())),
    );
    match name.split_once('.').map(|(owner, field)| (schema.find(owner), field)) {
        Some((Some(ty), typed)) if let Some((field, _)) = typed.split_once(['.', '[']) => {
            let refusal = Diagnostic::error("`usages` finds a whole field, not a part of one");
            return Err(refusal.with_help(format!("ask for `{}.{field}`", ty.name)).into());
        }
        Some((Some(ty), typed)) => {
            let owners = ty
                .variants
                .iter()
                .map(|variant| (&variant.name, &variant.fields))
                .chain([(&ty.name, &ty.fields)]);
            let fields =
                owners.flat_map(|(owner, fields)| fields.iter().map(move |field| (owner, field)));
            let named = fields.filter(|(_, field)| {
                field.name == typed || field.aliases.iter().any(|alias| alias == typed)
            });
            subjects.extend(
                named.map(|(owner, field)| Subject::Field(owner.clone(), field.name.clone())),
            );
            if subjects.is_empty() {
                return Err(Error::unknown(
                    "field",
                    typed,
                    ty.all_fields().map(|field| &*field.name),
                )
                .inside(&ty.name)
                .into());
            }
        }
        _ if name.contains(['.', '/']) => subjects.push(Subject::Asset(name.clone())),
        _ if subjects.is_empty() => {
            return Err(Error::unknown(
                "archetype or component",
                name,
                library.names().chain(schema.components().map(|ty| &*ty.name)),
            )
            .into());
        }
        _ => {}
    }
    let workspace = project.workspace();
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
        output::diagnostics(&[Diagnostic::warning("some files have errors, which may hide a use")
            .with_help("`muster check` lists them")]);
    }
    output::status(&output::count(found.len(), "use"));
    Ok(())
}
