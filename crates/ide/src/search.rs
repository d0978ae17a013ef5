//! Finding what files refer to.

use crate::workspace::Workspace;
use muster_core::{Error, TypeSchema};
use muster_data::{__private::stored_asset_paths, Project};
use muster_model::{ChildUses, Subject};
use muster_syntax::{Code, Diagnostic, Diagnostics, Location};
use std::{collections::BTreeSet, path::Path};

/// `models/orc.glb#Scene0` names a part of the file `models/orc.glb`.
pub(crate) fn without_label(asset: &str) -> &str {
    asset.rsplit_once('#').map_or(asset, |(file, _)| file)
}

/// What an asset path may name, in the game or in a mod.
pub(crate) fn present_files(project: &Project) -> BTreeSet<String> {
    let of_folder = |(storage, folder)| {
        let paths = stored_asset_paths(storage, folder).into_iter();
        paths.filter(move |path| {
            project.mod_at(&Path::join(folder, path)).is_none_or(|from| from.folder == folder)
        })
    };
    project.folders().flat_map(of_folder).collect()
}

fn is_use_of(mention: &Subject, subject: &Subject) -> bool {
    match (mention, subject) {
        (Subject::Asset(typed), Subject::Asset(file)) if without_label(typed) == file => true,
        _ => mention == subject,
    }
}

/// The subject; or for an archetype or a record, it by its name and by each alias that leads to it.
pub(crate) fn names_of(project: &Project, subject: &Subject) -> Vec<Subject> {
    let graph = project.library().graph();
    let Some(own) = subject.key().and_then(|key| graph.definition(&key)) else {
        return vec![subject.clone()];
    };
    let aliases = own.aliases.iter().map(|(alias, _)| Subject::named(own.kind.as_deref(), alias));
    let leads_to_it = |alias: &Subject| {
        alias.key().and_then(|key| graph.definition(&key)).is_some_and(|found| found.key == own.key)
    };
    [own.subject()].into_iter().chain(aliases.filter(leads_to_it)).collect()
}

fn mentions_where(project: &Project, is_wanted: impl Fn(&Path, &Subject) -> bool) -> Vec<Location> {
    let all = project
        .mentions(None)
        .flat_map(|(file, mentions)| mentions.iter().map(move |mention| (file, mention)));
    all.filter(|(file, (_, subject))| is_wanted(&file.path, subject))
        .map(|(file, (span, _))| Location::new(file, *span))
        .collect()
}

/// Where levels have the name of a child.
pub(crate) fn child_in_scenes(project: &Project, uses: &ChildUses) -> Vec<Location> {
    mentions_where(project, |file, subject| {
        let Subject::Child(placed, path) = subject else { return false };
        let is_it = |name: &String| uses.entities.contains(&(name.clone(), path.clone()));
        project.library().graph().definition(placed).is_some_and(|one| is_it(&one.name))
            && project.content_file(file).is_none()
    })
}

/// Sorted by file and place.
pub(crate) fn usages(project: &Project, subject: &Subject) -> Vec<Location> {
    let mut found = match subject {
        Subject::Child(archetype, path) => {
            let uses = project.library().graph().child_uses(archetype, path).unwrap_or_default();
            let in_scenes = child_in_scenes(project, &uses);
            uses.names
                .into_iter()
                .chain(uses.links.into_iter().map(|link| link.at))
                .chain(in_scenes)
                .collect()
        }
        _ => {
            let names = names_of(project, subject);
            mentions_where(project, |_, mention| {
                names.iter().any(|subject| is_use_of(mention, subject))
            })
        }
    };
    found.sort_by(|a, b| (a.path(), a.span).cmp(&(b.path(), b.span)));
    // A migrated text may be read twice.
    found.dedup_by(|a, b| !a.file.synthetic && (a.path(), a.span) == (b.path(), b.span));
    found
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
            .content_file(path)
            .into_iter()
            .flat_map(|file| &file.definitions)
            .map(|one| (one.name_place(), one.subject()));
        mentions
            .chain(own)
            .find(|(at, _)| (at.span.start as usize..=at.span.end as usize).contains(&offset))
            .map(|(at, subject)| (at, names_of(&project, &subject).swap_remove(0)))
    }

    /// What a name that a person typed may stand for: an archetype, a record, `Archetype/child`, a component,
    /// `Type.field` or an asset.
    #[doc(hidden)]
    pub fn subjects_called(&self, name: &str) -> Result<Vec<Subject>, Diagnostics> {
        let project = self.project();
        let (schema, library) = (self.schema, project.library());
        let keys = [name.to_owned()]
            .into_iter()
            .chain(schema.records().map(|ty| muster_model::key_of(Some(&ty.name), name)));
        let mut subjects = Vec::from_iter(
            keys.filter_map(|key| library.graph().definition(&key)).map(|one| one.subject()),
        );
        if let Some((archetype, path)) = name.split_once('/')
            && library.graph().child_paths(archetype).concat().iter().any(|known| known == path)
        {
            return Ok(vec![Subject::Child(archetype.into(), path.into())]);
        }
        subjects.extend(
            schema
                .find(name)
                .filter(|ty| ty.is_versioned())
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
                let known = library
                    .listed()
                    .map(|one| one.name)
                    .chain(schema.versioned().map(|ty| &*ty.name));
                return Err(Error::unknown("archetype or component", name, known).into());
            }
            None => {}
        }
        Ok(subjects)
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
