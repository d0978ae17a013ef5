//! Creating and renaming archetypes.

use crate::{
    changes::{Changes, Rewrite},
    search::usages,
    workspace::Workspace,
};
use muster_core::{Error, Fields, Value};
use muster_data::{Project, Scene};
use muster_model::{Format, Subject, component_called, component_key};
use muster_syntax::{
    Code, Diagnostic, Diagnostics, Dialect, Document, SourceFile, Span, append_item, edited,
    extension,
};
use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

/// A name must do as a file's name on any system.
fn check_name(name: &str) -> Result<(), Diagnostic> {
    let odd = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let help =
        if name.trim() != name || name.is_empty() || name.starts_with('.') || name.contains(odd) {
            "use letters, digits and `_`"
        } else if matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
            || port.is_some_and(|number| number.parse().is_ok_and(char::is_numeric))
        {
            "Windows keeps that name for a device, so a checkout there would fail; choose another"
        } else {
            return Ok(());
        };
    let message = format!("{name:?} cannot be the name of an archetype's file");
    Err(Diagnostic::new(Code::BadName, message).with_help(help))
}

/// Refuses a name, or a path for its file, that is taken in any letter case: Windows and macOS cannot
/// hold both. `own` is the file of the archetype that is to get them.
fn check_free(
    project: &Project,
    name: &str,
    path: Option<&Path>,
    own: Option<&Path>,
) -> Result<(), Diagnostic> {
    let (folded, files) = (name.to_lowercase(), project.library().graph().files());
    let by_name = files
        .iter()
        .filter(|file| file.name.to_lowercase() == folded)
        .map(|file| (file.source.path.clone(), file.name == name));
    let file_name = format!("{folded}.ron");
    let by_path = path
        .into_iter()
        .flat_map(|path| project.storage().neighbours(path))
        .filter(|other| {
            other
                .file_name()
                .is_some_and(|other| other.to_string_lossy().to_lowercase() == file_name)
        })
        .map(|other| (other.clone(), Some(&*other) == path));
    let is_other = |(taken, is_exact): &(PathBuf, bool)| *is_exact || Some(&**taken) != own;
    let Some((taken, is_exact)) = by_name.chain(by_path).find(is_other) else { return Ok(()) };
    let message = match is_exact {
        true => format!("`{name}` exists already"),
        false => format!(
            "`{name}` exists already in another letter case, which Windows and macOS cannot tell apart"
        ),
    };
    Err(Diagnostic::of_file(Code::Duplicate, &taken, message).with_help("choose another name"))
}

impl Workspace<'_> {
    /// Starts an archetype, beside its first parent or else in `archetypes/`. Each component comes
    /// with its fields as comments, to fill in.
    pub fn create(
        &self,
        name: &str,
        parents: &[String],
        components: &[String],
        category: Option<&str>,
    ) -> Result<Changes, Diagnostics> {
        check_name(name)?;
        let project = self.project();
        let (library, storage, assets) = (project.library(), self.storage(), self.assets());
        parents.iter().try_for_each(|parent| library.get(parent).map(drop))?;
        let usual =
            if storage.is_folder(&assets.join("archetypes")) || library.names().next().is_none() {
                assets.join("archetypes")
            } else {
                assets.to_owned()
            };
        let folder = parents
            .first()
            .and_then(|parent| library.path_of(parent)?.parent())
            .map_or(usual, PathBuf::from);
        let path = folder.join(format!("{name}.ron"));
        check_free(&project, name, Some(&path), None)?;
        let mut text = String::from("Archetype(\n");
        category
            .iter()
            .for_each(|category| _ = writeln!(text, "    category: {},", Value::from(*category)));
        if !parents.is_empty() {
            let _ = writeln!(
                text,
                "    extends: {},",
                Value::List(parents.iter().map(|parent| parent.as_str().into()).collect())
            );
        }
        text += "    components: {\n";
        let mut unfinished = Vec::new();
        for typed in components {
            let ty = component_called(self.schema, typed).ok_or_else(|| {
                Error::unknown("component", typed, self.schema.components().map(|ty| &*ty.name))
            })?;
            unfinished.extend(
                (!ty.needs_nothing())
                    .then(|| format!("fill in the required fields of `{}`", ty.name)),
            );
            let (fields, key) = (Fields::of_struct(ty), component_key(&ty.name, ty.version));
            let hints = ty.fields.iter().enumerate().filter(|(_, field)| {
                !field.computed && !field.flags.read_only && !fields.is_positional()
            });
            let hints: String = hints
                .map(|(at, field)| {
                    let default = ty
                        .default
                        .as_ref()
                        .map_or(field.default.as_ref(), |whole| fields.part(whole, at));
                    let value = default.map_or_else(
                        || format!("…, // required: {}", field.ty),
                        |default| format!("{default},"),
                    );
                    format!("            // {}: {value}\n", field.name)
                })
                .collect();
            let _ = match &ty.default {
                Some(default)
                    if hints.is_empty() && (fields.is_positional() || !ty.variants.is_empty()) =>
                {
                    writeln!(text, "        {key:?}: {default},")
                }
                _ if hints.is_empty() => writeln!(text, "        {key:?}: (),"),
                _ => writeln!(text, "        {key:?}: (\n{hints}        ),"),
            };
        }
        let mut changes = self.no_changes();
        changes.notes.push(format!("created {}", path.display()));
        changes.texts.push(Rewrite {
            is_new: true,
            ..Rewrite::new(&SourceFile::new(path, ""), text + "    },\n)\n")
        });
        // Until those are filled in, the new file has an error. No other file depends on it yet.
        if !unfinished.is_empty() {
            changes.notes.extend(unfinished);
            return Ok(changes);
        }
        changes.checked(&project)
    }

    /// Renames an archetype in its own file, and in every archetype and level that uses it. With
    /// `move_file`, a file that is called after it is renamed too.
    pub fn rename(&self, old: &str, new: &str, move_file: bool) -> Result<Changes, Diagnostics> {
        check_name(new)?;
        let (project, storage) = (self.project(), self.storage());
        let (library, mut changes) = (project.library(), self.no_changes());
        // A use could hide in a file that has an error.
        let refusal = Diagnostic::new(
            Code::Refused,
            "nothing was renamed: first mend the errors below, as those files may use the name",
        );
        let errors: Vec<_> =
            project.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
        if !errors.is_empty() {
            return Err(errors.into_iter().chain([refusal]).collect());
        }
        let Some(own) = library.get(old).map(|_| library.graph().file(old))? else {
            return Ok(changes);
        };
        let path = &own.source.path;
        let moved = Some(path.with_file_name(format!("{new}.ron")))
            .filter(|_| move_file && path.file_stem().is_some_and(|stem| stem == old));
        check_free(&project, new, moved.as_deref(), Some(path))?;
        if extension(path) != "ron" {
            return Err(Diagnostic::of_file(
                Code::FileKind,
                path,
                "only an archetype's .ron file can be renamed",
            )
            .with_help("`muster convert` makes one")
            .into());
        }
        let spelt = Value::from(new).to_string();
        let edits = match own.name_span {
            span if span != Span::default() => vec![(span, spelt.clone())],
            _ if moved.is_some() => Vec::new(),
            _ => append_item(
                &own.source,
                &Document::of(&own.source, Dialect::Ron).root,
                &format!("name: {spelt}"),
            ),
        };
        changes.texts.push(Rewrite {
            path: moved.unwrap_or_else(|| path.clone()),
            ..Rewrite::new(&own.source, edited(&own.source.text, edits))
        });
        let uses = usages(&project, &Subject::Archetype(old.into()));
        for uses in uses.chunk_by(|a, b| a.path() == b.path()) {
            let file = &uses[0].file;
            if !file.synthetic {
                changes.rewrite(
                    file,
                    edited(&file.text, uses.iter().map(|at| (at.span, spelt.clone())).collect()),
                );
                continue;
            }

            let (mut scene, _) = Scene::read_stored(storage, &file.path, self.schema, false)?;
            scene.rename_archetype(old, new);
            changes.binaries.push(scene.rewrite(&file.path, Format::Binary)?);
        }
        let changed = changes.texts.iter().map(|rewrite| &*rewrite.path).chain(changes.binaries());
        changes.notes = changed.map(|path| format!("changed {}", path.display())).collect();
        changes.checked(&project)
    }
}
