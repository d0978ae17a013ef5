//! [`Notes`]: what a tool tells the checker about one file, and what it learns beside the values.

use crate::ids::IdNames;
use foldhash::{HashMap, HashSet};
use muster_syntax::{Edits, Span};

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

    pub fn upgrade(&mut self, edits: impl FnOnce() -> Edits) {
        if let Some(upgrades) = &mut self.upgrades {
            upgrades.extend(edits());
        }
    }
}
