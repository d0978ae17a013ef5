//! [`Notes`]: what a tool tells the checker about one file, and what it learns beside the values.

use crate::{ids::IdNames, mods::Mod, names::key_of};
use foldhash::{HashMap, HashSet};
use muster_core::Reference;
use muster_syntax::{Edits, Span};
use std::sync::Arc;

/// Something that a file can refer to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// An archetype, by its name.
    Archetype(String),
    /// A component, by today's name.
    Component(String),
    /// A field: its type or variant, and today's name.
    Field(String, String),
    /// The text of an `asset_path` field.
    Asset(String),
    /// A record: its kind, and its name.
    Record(String, String),
    /// A child: its archetype, and its path there, such as `arm/hand`.
    Child(String, String),
}

impl Subject {
    /// What a field's text refers to; `None` for an entity.
    #[doc(hidden)]
    pub fn of(reference: &Reference) -> Option<Self> {
        match reference.clone() {
            Reference::Asset(path) => Some(Self::Asset(path)),
            Reference::Archetype(name) => Some(Self::Archetype(name)),
            Reference::Record(kind, name) => Some(Self::Record(kind, name)),
            _ => None,
        }
    }

    /// The archetype, or the record of a kind, that has this name.
    #[doc(hidden)]
    pub fn named(kind: Option<&str>, name: &str) -> Self {
        kind.map_or_else(
            || Self::Archetype(name.into()),
            |kind| Self::Record(kind.into(), name.into()),
        )
    }

    /// The name by which a library has it, if it is an archetype or a record.
    #[doc(hidden)]
    pub fn key(&self) -> Option<String> {
        match self {
            Self::Archetype(name) => Some(name.clone()),
            Self::Record(kind, name) => Some(key_of(Some(kind), name)),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Notes {
    /// An archetype's component with no `@` is at version 1.
    pub assume_old: bool,
    /// For each component whose migration depends on that, by where its text starts: whether it is
    /// inherited. Placing archetypes fills it in, and an upgrade hands it to the checker.
    pub inherits: HashMap<u32, bool>,
    /// The edits that bring the text to today's names and versions, if they are wanted.
    pub upgrades: Option<Edits>,
    /// What the file refers to, if that is wanted.
    pub mentions: Option<Vec<(Span, Subject)>>,
    /// Components and fields, which are most of those, are left out.
    pub only_content: bool,
    /// The archetypes and records that the file's fields name.
    pub references: Vec<(Span, Subject)>,
    /// Each `child` of a scene, and each name under a `remove_children`: its row, its place, and in the second case the name.
    pub child_places: Vec<(usize, Span, Option<String>)>,
    /// The mod that the file is in.
    pub from_mod: Option<Arc<Mod>>,
    /// The names that a scene has for ids, by the numbers that stand for them.
    pub names: IdNames,
    /// Where a scene has each of its ids, as an entity's own or as a reference, if that is wanted.
    pub id_places: Option<Vec<(Span, u64)>>,
    /// Names that no component has in any spelling, so that each is searched for once.
    pub(super) unknown_components: HashSet<String>,
}

impl Notes {
    pub fn assuming_old(assume_old: bool) -> Self {
        Self { assume_old, ..Self::default() }
    }

    #[must_use]
    pub fn in_mod(self, from_mod: Option<&Arc<Mod>>) -> Self {
        Self { from_mod: from_mod.cloned(), ..self }
    }

    pub fn collecting_mentions(wanted: bool) -> Self {
        Self { mentions: wanted.then(Vec::new), ..Self::default() }
    }

    pub fn collecting_upgrades(inherits: HashMap<u32, bool>, assume_old: bool) -> Self {
        Self { upgrades: Some(Vec::new()), inherits, assume_old, ..Self::default() }
    }

    #[inline]
    pub fn mention(&mut self, span: Span, subject: impl FnOnce() -> Subject) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push((span, subject()));
        }
    }

    /// The same for a component or a field.
    #[inline]
    pub(crate) fn mention_member(&mut self, span: Span, subject: impl FnOnce() -> Subject) {
        if !self.only_content {
            self.mention(span, subject);
        }
    }

    pub(super) fn refer(&mut self, span: Span, reference: Reference) {
        let Some(subject) = Subject::of(&reference) else { return };
        self.mention(span, || subject.clone());
        if !matches!(subject, Subject::Asset(_)) {
            self.references.push((span, subject));
        }
    }

    pub fn upgrade(&mut self, edits: impl FnOnce() -> Edits) {
        if let Some(upgrades) = &mut self.upgrades {
            upgrades.extend(edits());
        }
    }
}
