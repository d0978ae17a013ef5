//! Edits of whole files: creating, renaming and repairing.

use super::{
    Workspace,
    changes::{Changes, Rewrite},
    surgery::append,
    target,
};
use crate::{
    Diagnostic, Diagnostics, Format, Scene,
    assets::expand,
    read::component::key,
    sink::{Sink, Subject},
    source::{SourceFile, Span, extension},
    syntax::{Dialect, Parser},
    upgrade::{Text, edited},
};
use muster_core::{Error, Fields, Value};
use std::{fmt::Write, path::PathBuf, sync::Arc};

/// A name must do as a file's name on any system.
fn check_name(name: &str) -> Result<(), Diagnostic> {
    let odd = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    match name.trim() == name && !name.is_empty() && !name.starts_with('.') && !name.contains(odd) {
        true => Ok(()),
        false => {
            Err(Diagnostic::error(format!("{name:?} cannot be the name of an archetype's file"))
                .with_help("use letters, digits and `_`"))
        }
    }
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
        let library = self.library();
        parents.iter().try_for_each(|parent| library.get(parent).map(drop))?;
        let usual = if self.assets.join("archetypes").is_dir() || library.names().next().is_none() {
            self.assets.join("archetypes")
        } else {
            self.assets.clone()
        };
        let folder = parents
            .first()
            .and_then(|parent| library.file(parent)?.source.path.parent())
            .map_or(usual, PathBuf::from);
        let path = folder.join(format!("{name}.ron"));
        if let Some(taken) =
            library.file(name).map(|file| &file.source.path).or(path.exists().then_some(&path))
        {
            return Err(Diagnostic::in_file(taken, format!("`{name}` exists already"))
                .with_help("choose another name")
                .into());
        }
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
        for typed in components {
            let ty = target::component(self.schema, typed).ok_or_else(|| {
                Error::unknown("component", typed, self.schema.components().map(|ty| &*ty.name))
            })?;
            let (fields, key) = (Fields::of_struct(ty), key(&ty.name, ty.version));
            let hints = ty.fields.iter().enumerate().filter(|(_, field)| {
                !field.computed && !field.flags.read_only && !fields.is_positional()
            });
            let hints: String = hints
                .filter_map(|(at, field)| {
                    Some(format!(
                        "            // {}: {},\n",
                        field.name,
                        fields.part(ty.default.as_ref()?, at)?
                    ))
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
        let mut changes =
            Changes { notes: vec![format!("created {}", path.display())], ..Changes::default() };
        changes.rewrite(&SourceFile::new(path, ""), text + "    },\n)\n");
        changes.checked(self)
    }

    /// Renames an archetype in its own file, and in every archetype and level that uses it. With
    /// `move_file`, a file that is called after it is renamed too.
    pub fn rename(&self, old: &str, new: &str, move_file: bool) -> Result<Changes, Diagnostics> {
        check_name(new)?;
        let (survey, mut changes) = (self.survey(), Changes::default());
        // A use could hide in a file that has an error.
        let refusal = Diagnostic::error(
            "nothing was renamed: first mend the errors below, as those files may use the name",
        );
        let errors: Vec<_> = survey.problems.into_iter().filter(Diagnostic::is_error).collect();
        if !errors.is_empty() {
            return Err(errors.into_iter().chain([refusal]).collect());
        }
        let Some(own) = survey.library.get(old).map(|_| survey.library.file(old))? else {
            return Ok(changes);
        };
        let path = &own.source.path;
        let moved = Some(path.with_file_name(format!("{new}.ron")))
            .filter(|_| move_file && path.file_stem().is_some_and(|stem| stem == old));
        if let Some(taken) = survey
            .library
            .file(new)
            .map(|file| &file.source.path)
            .or(moved.as_ref().filter(|to| to.exists() && !old.eq_ignore_ascii_case(new)))
        {
            return Err(Diagnostic::in_file(taken, format!("`{new}` exists already"))
                .with_help("choose another name")
                .into());
        }
        if extension(path) != "ron" {
            return Err(Diagnostic::in_file(path, "only an archetype's .ron file can be renamed")
                .with_help("`muster convert` makes one")
                .into());
        }
        let spelt = Value::from(new).to_string();
        let edits = match own.name_span {
            span if span != Span::default() => vec![(span, spelt.clone())],
            _ if moved.is_some() => Vec::new(),
            _ => append(
                &own.source,
                &Parser::new(&own.source.text, Dialect::Ron, &mut Sink::new(&own.source))
                    .document(""),
                &format!("name: {spelt}"),
            ),
        };
        changes.texts.push(Rewrite {
            old: Arc::clone(&own.source),
            path: moved.unwrap_or_else(|| path.clone()),
            text: edited(&own.source.text, edits),
        });

        let uses: Vec<_> = survey
            .mentions
            .into_iter()
            .filter(|mention| mention.1 == Subject::Archetype(old.into()))
            .map(|mention| mention.0)
            .collect();
        for uses in uses.chunk_by(|a, b| a.path() == b.path()) {
            let file = &uses[0].file;
            if !file.synthetic {
                changes.rewrite(
                    file,
                    edited(&file.text, uses.iter().map(|at| (at.span, spelt.clone())).collect()),
                );
                continue;
            }
            let mut scene = Scene::read(&file.path, self.schema, false)?.0;
            let placed = scene
                .entities
                .iter_mut()
                .filter_map(|entity| entity.0.rare.as_mut()?.archetype.as_mut());
            placed.filter(|name| *name == old).for_each(|name| *name = new.into());
            changes.binaries.push((file.path.clone(), scene.to_bytes(Format::Binary)?));
        }
        let changed = changes.texts.iter().map(|rewrite| &*rewrite.path).chain(changes.binaries());
        changes.notes = changed.map(|path| format!("changed {}", path.display())).collect();
        changes.checked(self)
    }

    /// The repairs that are certain, in `paths` or with none anywhere: each spelling that is read
    /// with a warning, typographic quotes, and a comma missing at the end of a line.
    pub fn repair(&self, paths: &[PathBuf]) -> Changes {
        let mut changes = Changes::default();
        for (path, kind) in expand(&self.assets, paths, &mut Vec::new()) {
            let (Some(dialect), Ok(original)) =
                (Format::of_path(&path).and_then(Format::dialect), self.source(&path))
            else {
                continue;
            };
            // What the text means, how many errors it has, and the repairs.
            let read = |file: &Arc<SourceFile>| {
                let mut sink = Sink::new(file);
                sink.repairs = Some(Vec::new());
                let meaning = Text { kind, dialect, schema: self.schema, assume_old: false }
                    .meaning(&mut sink);
                (meaning, sink.errors, sink.repairs.unwrap_or_default())
            };
            let (mut file, mut state) = (Arc::clone(&original), read(&original));
            // Repairs inside repairs wait for the next pass.
            for _ in 0..16 {
                let next = SourceFile::new(&path, edited(&file.text, std::mem::take(&mut state.2)));
                let after = (next.text != file.text).then(|| read(&next));
                let Some(after) =
                    after.filter(|after| state.1 > 0 || after.1 == 0 && after.0 == state.0)
                else {
                    break;
                };
                (file, state) = (next, after);
            }
            changes
                .notes
                .extend((file.text != original.text).then(|| format!("fixed {}", path.display())));
            changes.rewrite(&original, file.text.clone());
        }
        changes
    }
}
