//! [`Catalog`]: the list of a project's archetypes and records.

use super::Session;
use foldhash::HashMap;
use muster_core::{ShownAs, TypeSchema};
use muster_data::Library;
use std::{collections::BTreeMap, path::PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// `Goblin`, or `Recipe:Bread`.
    pub name: String,
    /// For a record, its kind.
    pub category: String,
    pub path: PathBuf,
    pub is_broken: bool,
    pub is_abstract: bool,
    pub is_record: bool,
}

impl Entry {
    pub fn can_be_placed(&self) -> bool {
        !self.is_abstract && !self.is_record
    }

    /// The archetypes come first.
    fn order(&self) -> (bool, String, String) {
        (self.is_record, self.category.clone(), self.name.clone())
    }
}

#[derive(Debug, Default)]
pub struct Catalog {
    entries: BTreeMap<(bool, String, String), Entry>,
    orders: HashMap<String, (bool, String, String)>,
    /// Counts its changes.
    pub version: u64,
}

impl Catalog {
    pub(super) fn of(library: &Library) -> Self {
        let mut catalog = Self::default();
        catalog.update(library, library.keys());
        catalog
    }

    pub(super) fn update<'n>(&mut self, library: &Library, names: impl Iterator<Item = &'n str>) {
        for name in names {
            let new = library.graph().definition(name).filter(|own| own.key == name).map(|own| {
                let category = library.find(name).and_then(|one| one.category().map(String::from));
                Entry {
                    name: name.into(),
                    category: own.kind.clone().or(category).unwrap_or_else(|| "Other".into()),
                    path: own.source.path.clone(),
                    is_broken: library.graph().find(name).is_none(),
                    is_abstract: own.is_abstract,
                    is_record: own.kind.is_some(),
                }
            });
            if new.as_ref() == self.get(name) {
                continue;
            }
            self.orders.remove(name).map(|order| self.entries.remove(&order));
            if let Some(new) = new {
                self.orders.insert(name.into(), new.order());
                self.entries.insert(new.order(), new);
            }
            self.version += 1;
        }
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(self.orders.get(name)?)
    }

    /// By category, then name.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.entries.values()
    }
}

/// What an archetype or a record inherits from, and what inherits from it.
#[derive(Debug, Default)]
pub struct Relatives {
    /// As its own text has them.
    pub parents: Vec<String>,
    /// What those extend, the nearest first.
    pub ancestors: Vec<String>,
    /// Those that name it under `extends`, for themselves or for a child.
    pub heirs: Vec<String>,
}

impl Session {
    /// Whether the game seems to be 2D: its positions are, or most of its first archetypes have a sprite.
    pub fn is_mostly_flat(&self) -> bool {
        let (schema, placeable) =
            (self.level.schema(), self.catalog.entries().filter(|entry| entry.can_be_placed()));
        let is_sprite =
            |ty: &TypeSchema| ty.fields.iter().any(|field| field.shown_as == Some(ShownAs::Sprite));
        let sample =
            Vec::from_iter(placeable.take(50).filter_map(|entry| self.library.find(&entry.name)));
        let with_sprite = sample.iter().filter(|one| {
            one.entities()
                .iter()
                .flat_map(|entity| &entity.components)
                .any(|(name, _)| schema.find(name).is_some_and(is_sprite))
        });
        self.level.is_flat() || with_sprite.count() * 2 > sample.len()
    }

    pub fn relatives(&self, name: &str) -> Relatives {
        let graph = self.library.graph();
        let today = |name: &String| graph.definition(name).map_or(name, |own| &own.key).clone();
        let parents_of = |name: &str| {
            Vec::from_iter(
                graph
                    .definition(name)
                    .into_iter()
                    .flat_map(|own| &own.spec.extends)
                    .map(|parent| today(&parent.0)),
            )
        };
        let parents = parents_of(name);
        let (mut all, mut next) = (parents.clone(), 0);
        while let Some(more) = all.get(next).map(|one| parents_of(one)) {
            more.into_iter().for_each(|one| all.extend((!all.contains(&one)).then_some(one)));
            next += 1;
        }
        let aliases = Vec::from_iter(graph.definition(name).into_iter().flat_map(|own| {
            own.aliases.iter().map(|alias| muster_model::key_of(own.kind.as_deref(), &alias.0))
        }));
        let is_it =
            |parent: &String| parent == name || aliases.contains(parent) && today(parent) == name;
        let heirs = graph
            .named()
            .filter(|own| own.spec.dependencies().iter().any(|parent| is_it(&parent.0)));
        let mut heirs = Vec::from_iter(heirs.map(|own| own.key.clone()));
        heirs.sort();
        Relatives { ancestors: all.split_off(parents.len()), parents, heirs }
    }
}
