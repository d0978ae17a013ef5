//! Finding what files refer to.

use crate::workspace::Workspace;
use foldhash::{HashMap, HashSet};
use muster_core::{__private::closest, Error, TypeSchema};
use muster_data::{
    __private::{Overlay, select_files, stored_asset_paths},
    Project,
};
use muster_model::{ArchetypeFile, Subject};
use muster_syntax::{Code, Diagnostic, Diagnostics, Help, Location, Span, TokenKind, tokens};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// `models/orc.glb#Scene0` names a part of the file `models/orc.glb`.
fn without_label(asset: &str) -> &str {
    asset.rsplit_once('#').map_or(asset, |(file, _)| file)
}

fn is_use_of(mention: &Subject, subject: &Subject) -> bool {
    match (mention, subject) {
        (Subject::Asset(typed), Subject::Asset(file)) if without_label(typed) == file => true,
        _ => mention == subject,
    }
}

/// Sorted by file and place.
pub(crate) fn usages(project: &Project, subject: &Subject) -> Vec<Location> {
    let mut found = Vec::new();
    for (file, mentions) in project.mentions(None) {
        let first = found.len();
        found.extend(
            mentions
                .iter()
                .filter(|(_, other)| is_use_of(other, subject))
                .map(|(span, _)| Location::new(file, *span)),
        );
        found[first..].sort_by_key(|at| at.span);
    }
    found
}

/// Where a file names its archetype. With no `name`, its first word stands for that.
fn name_place(file: &ArchetypeFile) -> Location {
    let first_word = || {
        tokens(&file.source.text, 0)
            .find(|(kind, _)| !kind.is_gap())
            .filter(|(kind, _)| *kind == TokenKind::Word)
    };
    let span = Some(file.name_span)
        .filter(|span| *span != Span::default())
        .or_else(|| Some(first_word()?.1));
    Location::new(&file.source, span.unwrap_or_default())
}

impl Workspace<'_> {
    /// Every place that refers to the subject.
    pub fn usages(&self, subject: &Subject) -> Vec<Location> {
        usages(&self.project(), subject)
    }

    /// What the name at a byte of a file refers to. Anywhere on an archetype's `name`, it is that.
    #[doc(hidden)]
    pub fn subject_at(&self, path: &Path, offset: usize) -> Option<(Location, Subject)> {
        let project = self.project();
        let mentions = project.mentions(Some(path)).flat_map(|(file, mentions)| {
            mentions.iter().map(|(span, subject)| (Location::new(file, *span), subject.clone()))
        });
        let own = project
            .archetype_file(path)
            .map(|file| (name_place(file), Subject::Archetype(file.name.clone())));
        mentions
            .chain(own)
            .find(|(at, _)| (at.span.start as usize..=at.span.end as usize).contains(&offset))
    }

    /// What a name that a person typed may stand for: an archetype, a component, `Type.field` or an asset.
    #[doc(hidden)]
    pub fn subjects_called(&self, name: &str) -> Result<Vec<Subject>, Diagnostics> {
        let project = self.project();
        let (schema, library) = (self.schema, project.library());
        let mut subjects =
            Vec::from_iter(library.path_of(name).map(|_| Subject::Archetype(name.into())));
        subjects.extend(
            schema
                .find(name)
                .filter(|ty| ty.component)
                .map(|ty| Subject::Component(ty.name.clone())),
        );
        match name.split_once('.').and_then(|(owner, field)| Some((schema.find(owner)?, field))) {
            Some((ty, typed)) if let Some((field, _)) = typed.split_once(['.', '[']) => {
                let refusal =
                    Diagnostic::new(Code::Usage, "`usages` finds a whole field, not a part of one");
                return Err(refusal.with_help(format!("ask for `{}.{field}`", ty.name)).into());
            }
            Some((ty, typed)) => {
                subjects.extend(fields_called(ty, typed));
                if subjects.is_empty() {
                    let known = ty.all_fields().map(|field| &*field.name);
                    return Err(Error::unknown("field", typed, known).inside(&ty.name).into());
                }
            }
            None if name.contains(['.', '/']) => subjects.push(Subject::Asset(name.into())),
            None if subjects.is_empty() => {
                let known = library.names().chain(schema.listed().map(|ty| &*ty.name));
                return Err(Error::unknown("archetype or component", name, known).into());
            }
            None => {}
        }
        Ok(subjects)
    }

    /// An error for each asset path, in `paths` or with none anywhere, that is not a file under the
    /// assets folder in just that letter case: Windows and macOS forgive what a console or Linux will not.
    pub fn missing_assets(&self, paths: &[PathBuf]) -> Diagnostics {
        let mut project = self.project();
        let mut chosen = HashSet::default();
        if !paths.is_empty() {
            chosen.extend(
                select_files(self.storage(), self.assets(), paths, &mut Vec::new())
                    .into_iter()
                    .map(|(path, _)| path),
            );
            // A file from elsewhere becomes part of the project.
            let texts: Vec<_> =
                chosen.iter().filter_map(|path| project.source(path).ok()).collect();
            project.to_mut().overlay_all(
                texts.iter().map(|file| (&*file.path, Overlay::Text(Arc::clone(file)))),
            );
        }
        let present = stored_asset_paths(self.storage(), self.assets());
        let exact: HashSet<&str> = present.iter().map(String::as_str).collect();
        let by_lower_case: HashMap<_, _> =
            present.iter().map(|path| (path.to_lowercase(), &**path)).collect();
        let (mut missing, mut nearest) = (Vec::new(), HashMap::default());
        for (file, mentions) in project
            .mentions(None)
            .filter(|(file, _)| paths.is_empty() || chosen.contains(&file.path))
        {
            for (span, subject) in mentions {
                let Subject::Asset(typed) = subject else { continue };
                let whole = typed.trim_start_matches("./");
                let path = without_label(whole);
                // `embedded://…` is from a source that only the engine knows.
                if exact.contains(whole) || exact.contains(path) || whole.contains("://") {
                    continue;
                }
                let alike = by_lower_case.get(&path.to_lowercase().replace('\\', "/")).copied();
                let message = match alike {
                    Some(_) => format!(
                        "`{typed}` is not spelt as the file is: its letter case or its slashes differ"
                    ),
                    None => format!("there is no file `{typed}` under the assets folder"),
                };
                let near = *nearest.entry(typed).or_insert_with(|| {
                    alike.or_else(|| closest(path, present.iter().map(String::as_str)))
                });
                let help = near.map_or("add the file, or correct the path".into(), |near| {
                    Help::did_you_mean(typed, &format!("{near}{}", &whole[path.len()..]))
                });
                missing.push(
                    Diagnostic::new(Code::UnknownAsset, message)
                        .at(Location::new(file, *span))
                        .with_hint(help),
                );
            }
        }
        missing.into_iter().collect()
    }
}

/// The fields of a type, or of its variants, that have this name or alias.
fn fields_called(ty: &TypeSchema, typed: &str) -> Vec<Subject> {
    let owners = ty
        .variants
        .iter()
        .map(|variant| (&variant.name, &variant.fields))
        .chain([(&ty.name, &ty.fields)]);
    owners
        .flat_map(|(owner, fields)| fields.iter().map(move |field| (owner, field)))
        .filter(|(_, field)| {
            field.name == typed || field.aliases.iter().any(|alias| alias == typed)
        })
        .map(|(owner, field)| Subject::Field(owner.clone(), field.name.clone()))
        .collect()
}
