//! [`Definition`]: one archetype, record or patch, as its file has it.

use crate::{
    check::notes::Subject,
    mods::{Mod, order_of},
    patch::Patch,
};
use muster_core::{Schema, Value};
use muster_syntax::{Diagnostic, Location, SourceFile, Span, TokenKind, tokens};
use std::sync::Arc;

/// What a definition says about one entity: its root, or a child. A record is one entity with one component.
#[derive(Debug, Default, Clone)]
pub struct Spec {
    /// By the names that a library has for them.
    pub extends: Vec<(String, Span)>,
    /// Components, by their place in the schema's types.
    pub components: Vec<(usize, Patch)>,
    /// The components that read differently if no parent has them.
    pub if_first: Vec<(usize, Patch)>,
    pub remove: Vec<(usize, Span)>,
    pub children: Vec<(String, Spec)>,
    pub remove_children: Vec<(String, Span)>,
    /// Where a child's name is.
    pub name_span: Span,
    /// A child's earlier names.
    pub aliases: Vec<String>,
    /// It has `extends`, if only an empty one, so it is not meant as an override.
    pub stands_alone: bool,
}

/// What an edit of a file's spelling must leave as it is.
#[derive(Debug, PartialEq)]
pub struct SpecMeaning {
    components: Vec<(usize, Value)>,
    removed: Vec<usize>,
    children: Vec<(String, SpecMeaning)>,
}

impl Spec {
    /// The archetypes that this, or any child in it, extends.
    pub fn dependencies(&self) -> Vec<&(String, Span)> {
        let of_children = self.children.iter().flat_map(|(_, child)| child.dependencies());
        self.extends.iter().chain(of_children).collect()
    }

    /// Calls `visit` on each component's patch, those of the children too.
    pub(crate) fn each_patch(&mut self, visit: &mut dyn FnMut(usize, &mut Patch)) {
        self.components
            .iter_mut()
            .chain(&mut self.if_first)
            .for_each(|(index, patch)| visit(*index, patch));
        self.children.iter_mut().for_each(|(_, child)| child.each_patch(visit));
    }

    /// What this says about components, with no trace of how it was spelt.
    pub fn meaning(&self, schema: &Schema) -> SpecMeaning {
        let value =
            |(index, patch): &(usize, Patch)| (*index, patch.component_value(schema, *index));
        SpecMeaning {
            components: self.components.iter().map(value).collect(),
            removed: self.remove.iter().map(|(index, _)| *index).collect(),
            children: self
                .children
                .iter()
                .map(|(name, child)| (name.clone(), child.meaning(schema)))
                .collect(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Definition {
    pub source: Arc<SourceFile>,
    /// Its text, if the file is a list.
    pub in_list: Option<Span>,
    /// For a patch, its target's.
    pub name: String,
    pub name_span: Span,
    /// The type of a record, or of the record that a patch is for.
    pub kind: Option<String>,
    /// The name that a library has for it: `Goblin`, `Recipe:Bread`.
    pub key: String,
    /// Its earlier names.
    pub aliases: Vec<(String, Span)>,
    pub is_patch: bool,
    pub is_abstract: bool,
    pub from_mod: Option<Arc<Mod>>,
    pub category: Option<String>,
    pub spec: Spec,
    /// The archetypes and records that its fields name.
    pub references: Vec<(Span, Subject)>,
    /// Whether only resolving can tell that it is sound.
    pub needs_resolving: bool,
    pub problems: Vec<Diagnostic>,
}

impl Definition {
    /// An archetype that has its file's name, and says nothing.
    pub fn empty(source: &Arc<SourceFile>) -> Self {
        let name: String = source.path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self {
            source: Arc::clone(source),
            in_list: None,
            key: name.clone(),
            name,
            name_span: Span::default(),
            kind: None,
            aliases: Vec::new(),
            is_patch: false,
            is_abstract: false,
            from_mod: None,
            category: None,
            spec: Spec::default(),
            references: Vec::new(),
            needs_resolving: false,
            problems: Vec::new(),
        }
    }

    pub fn subject(&self) -> Subject {
        Subject::named(self.kind.as_deref(), &self.name)
    }

    pub(crate) fn order(&self) -> usize {
        order_of(self.from_mod.as_ref())
    }

    pub fn text(&self) -> &str {
        self.in_list.map_or(&self.source.text, |span| self.source.slice(span))
    }

    pub fn locate(&self, span: Span) -> Location {
        Location::new(&self.source, span)
    }

    /// Where it has its name. With no `name`, its first word stands for that.
    pub fn name_place(&self) -> Location {
        let first_word = || {
            let mut tokens =
                tokens(&self.source.text, self.in_list.map_or(0, |span| span.start as usize));
            tokens.find(|(kind, _)| !kind.is_gap()).filter(|(kind, _)| *kind == TokenKind::Word)
        };
        let span = Some(self.name_span)
            .filter(|span| *span != Span::default())
            .or_else(|| Some(first_word()?.1));
        self.locate(span.unwrap_or_default())
    }

    /// Whether a place is in its text.
    pub fn holds(&self, at: &Location) -> bool {
        Arc::ptr_eq(&at.file, &self.source)
            && self.in_list.is_none_or(|span| span.contains(at.span))
    }

    /// Whether the two say the same, as when only a neighbour in the file has been edited.
    pub fn is_unchanged_from(&self, other: &Self) -> bool {
        self.in_list.is_some()
            && self.text() == other.text()
            && self.problems.is_empty()
            && other.problems.is_empty()
            && self.is_named_as(other)
    }

    /// Whether a table of names would have the same for both.
    pub(super) fn is_named_as(&self, other: &Self) -> bool {
        (&self.key, &self.kind, self.is_patch, self.is_abstract)
            == (&other.key, &other.kind, other.is_patch, other.is_abstract)
            && self.from_mod == other.from_mod
            && self.source.path.as_os_str() == other.source.path.as_os_str()
            && self
                .aliases
                .iter()
                .map(|alias| &alias.0)
                .eq(other.aliases.iter().map(|alias| &alias.0))
    }
}

/// What a library knows of an archetype or a record without resolving it.
#[derive(Debug, Clone, Copy)]
pub struct Listed<'l> {
    /// `Goblin`, or `Recipe:Bread`.
    pub key: &'l str,
    /// `Goblin`, or `Bread`.
    pub name: &'l str,
    pub kind: Option<&'l str>,
    pub is_abstract: bool,
}
