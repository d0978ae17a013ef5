//! `list` and `find`: the archetypes and records that meet some conditions.

mod condition;

use crate::{
    search::{present_files, without_label},
    workspace::Workspace,
};
use condition::Condition;
use foldhash::HashSet;
use muster_core::{Error, Value};
use muster_data::{__private::on_all_cores, Project};
use muster_model::{Archetype, Definition, Subject, default_references};
use muster_syntax::{Diagnostics, Span};
use std::sync::Arc;

/// What is looked for. All of it must hold.
#[derive(Debug, Default)]
pub struct Query {
    /// Such as `Health`, `!Health` or `Health.max > 100`. They are about one entity: the root, or a child.
    pub conditions: Vec<String>,
    /// `Archetype`, or a kind of record.
    pub kind: Option<String>,
    /// It is this, or extends this.
    pub family: Option<String>,
    pub category: Option<String>,
    /// Nothing else extends, places or names it.
    pub unused: bool,
}

#[derive(Debug)]
pub struct Found {
    pub definition: Arc<Definition>,
    pub category: Option<String>,
    /// Each value that a condition has compared, with its target.
    pub values: Vec<(String, Value)>,
}

/// What some file or default refers to. A definition's own mentions of itself, and a patch's of its target, do not count.
fn used_subjects(project: &Project) -> Vec<Subject> {
    let mut used = Vec::from_iter(
        default_references(project.schema())
            .iter()
            .filter_map(|(_, reference)| Subject::of(reference)),
    );
    for (file, mentions) in project.mentions(None) {
        let definitions =
            project.content_file(&file.path).map_or(&[][..], |file| &file.definitions);
        let is_own = |span: &Span, subject: &Subject| {
            let after = definitions
                .partition_point(|one| one.in_list.is_none_or(|own| own.start <= span.start));
            definitions[..after].last().is_some_and(|one| one.subject() == *subject)
        };
        let is_content = |subject: &Subject| {
            matches!(subject, Subject::Asset(_) | Subject::Archetype(_) | Subject::Record(..))
        };
        used.extend(
            mentions
                .iter()
                .filter(|(span, subject)| is_content(subject) && !is_own(span, subject))
                .map(|(_, subject)| subject.clone()),
        );
    }
    used
}

impl Workspace<'_> {
    /// The archetypes and records that a query asks for, sorted by kind and name. One that has errors meets no condition.
    #[doc(hidden)]
    pub fn find(&self, query: &Query) -> Result<Vec<Found>, Diagnostics> {
        let project = self.project();
        let (library, graph) = (project.library(), project.library().graph());
        let conditions: Vec<_> = query
            .conditions
            .iter()
            .map(|typed| {
                Condition::parse(self.schema, typed).map(|one| one.with_todays_name(graph))
            })
            .collect::<Result<_, _>>()?;
        let family = query.family.as_deref().map(|name| library.key_called(name)).transpose()?;
        let kinds = || ["Archetype"].into_iter().chain(self.schema.records().map(|ty| &*ty.name));
        let kind = query
            .kind
            .as_deref()
            .map(|typed| {
                kinds()
                    .find(|kind| kind.eq_ignore_ascii_case(typed))
                    .ok_or_else(|| Error::unknown("kind", typed, kinds()))
            })
            .transpose()?;
        let used = if query.unused { used_subjects(&project) } else { Vec::new() };
        let used = HashSet::from_iter(
            used.iter().filter_map(|subject| Some(&*graph.definition(&subject.key()?)?.key)),
        );
        // `!Health` asks about archetypes, and not about the records that lack it too.
        let is_of_sort = |one: &Definition| {
            conditions.iter().all(|condition| {
                one.kind.as_deref() == condition.ty.record.then_some(&*condition.ty.name)
            })
        };
        let mut chosen = Vec::from_iter(graph.named().filter(|one| {
            kind.is_none_or(|kind| one.kind.as_deref().unwrap_or("Archetype") == kind)
                && is_of_sort(one)
                && !used.contains(&*one.key)
                && family.is_none_or(|family| graph.extends(&one.key, family))
        }));
        chosen.sort_by_key(|one| (&one.kind, &one.name));
        let meets = |one: &&Arc<Definition>| {
            let resolved = graph.resolve_once(&one.key);
            let category = resolved
                .as_ref()
                .map_or(one.category.as_deref(), Archetype::category)
                .map(String::from);
            let of_entity = |archetype, entity| {
                conditions
                    .iter()
                    .map(|condition| condition.holds_for(archetype, entity))
                    .collect::<Option<Vec<_>>>()
            };
            // What only says what is missing is about the root, as nearly any child lacks it.
            let entities = if conditions.iter().all(|condition| condition.is_negated) {
                1
            } else {
                usize::MAX
            };
            let met = Vec::from_iter(resolved.iter().flat_map(|archetype| {
                archetype
                    .entities()
                    .iter()
                    .take(entities)
                    .filter_map(move |entity| of_entity(archetype, entity))
            }));
            let is_in_category = query.category.as_ref().is_none_or(|wanted| {
                category.as_ref().is_some_and(|own| own.to_lowercase() == wanted.to_lowercase())
            });
            (is_in_category && (conditions.is_empty() || !met.is_empty())).then(|| Found {
                definition: Arc::clone(one),
                category,
                values: met.concat().concat(),
            })
        };
        Ok(on_all_cores(&chosen, meets).into_iter().flatten().collect())
    }

    /// The files that no `asset_path` names, but for Muster's own.
    #[doc(hidden)]
    pub fn unused_assets(&self) -> Vec<String> {
        let project = self.project();
        let used = used_subjects(&project);
        let paths = used.iter().filter_map(|subject| {
            if let Subject::Asset(path) = subject {
                Some(path.trim_start_matches("./"))
            } else {
                None
            }
        });
        let used = HashSet::from_iter(
            paths
                .flat_map(|path| [path, without_label(path)])
                .chain(["schema.ron", "schema.names"]),
        );
        let own = HashSet::from_iter(project.mentions(None).map(|(file, _)| &file.path));
        let is_own = |path: &String| {
            path.starts_with("mods/")
                || project.folders().any(|(_, folder)| own.contains(&folder.join(path)))
        };
        present_files(&project)
            .into_iter()
            .filter(|path| !used.contains(&**path) && !is_own(path))
            .collect()
    }
}
