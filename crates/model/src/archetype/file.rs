//! One archetype file, read and checked by itself.

use crate::{
    check::{
        Checker, Mode,
        component::CheckedComponent,
        notes::{Notes, Subject},
    },
    patch::Patch,
};
use muster_core::{Schema, Value};
use muster_syntax::{Code, Diagnostic, Dialect, Group, Node, Parser, Reporter, SourceFile, Span};
use std::sync::Arc;

pub const ARCHETYPE_KEYS: [&str; 7] =
    ["name", "category", "extends", "components", "remove", "children", "remove_children"];

/// What a file says about one entity: its root, or a child.
#[derive(Debug, Default, Clone)]
pub struct Spec {
    pub extends: Vec<(String, Span)>,
    /// Components, by their place in the schema's types.
    pub components: Vec<(usize, Patch)>,
    /// The components that read differently if no parent has them.
    pub if_first: Vec<(usize, Patch)>,
    pub remove: Vec<(usize, Span)>,
    pub children: Vec<(String, Spec)>,
    pub remove_children: Vec<(String, Span)>,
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
pub struct ArchetypeFile {
    pub source: Arc<SourceFile>,
    pub name: String,
    pub name_span: Span,
    pub category: Option<String>,
    pub spec: Spec,
    /// Whether only resolving can tell that it is sound.
    pub needs_resolving: bool,
    pub problems: Vec<Diagnostic>,
    /// What the file refers to, if that was asked for.
    pub mentions: Vec<(Span, Subject)>,
}

impl ArchetypeFile {
    pub fn read(source: &Arc<SourceFile>, schema: &Schema, notes: &mut Notes) -> Self {
        let mut reporter = Reporter::new(source);
        let file = Self::read_into(schema, notes, &mut reporter);
        Self {
            problems: reporter.finish(),
            mentions: notes.mentions.take().unwrap_or_default(),
            ..file
        }
    }

    /// A file that could not be decoded. It still has its name, so its heirs get no second error.
    pub fn unreadable(path: &std::path::Path, problem: Diagnostic) -> Self {
        Self { problems: vec![problem], ..Self::empty(&SourceFile::synthetic(path, String::new())) }
    }

    pub fn empty(source: &Arc<SourceFile>) -> Self {
        Self {
            source: Arc::clone(source),
            name: source.path.file_stem().unwrap_or_default().to_string_lossy().into(),
            name_span: Span::default(),
            category: None,
            spec: Spec::default(),
            needs_resolving: false,
            problems: Vec::new(),
            mentions: Vec::new(),
        }
    }

    /// Reads the reporter's file, and leaves the problems with the reporter.
    pub fn read_into(schema: &Schema, notes: &mut Notes, reporter: &mut Reporter) -> Self {
        let source = Arc::clone(&reporter.file);
        let document = Parser::new(&source.text, Dialect::Ron, reporter)
            .document("Archetype(components: { \"Transform\": () })");
        let mut checker = Checker::new(schema, reporter, Dialect::Ron, Mode::Archetype);
        (checker.notes, checker.has_extensions) = (std::mem::take(notes), document.has_extensions);
        let file = Self::check(&source, &document.root, &mut checker);
        *notes = checker.notes;
        file
    }

    fn check(source: &Arc<SourceFile>, root: &Node<'_>, checker: &mut Checker<'_, '_>) -> Self {
        let mut file = Self::empty(source);
        let Some(group) = checker.section(root, "", "Archetype( … )") else { return file };
        match group.name.as_deref() {
            Some(word)
                if word.name().is_some_and(|name| !name.eq_ignore_ascii_case("Archetype")) =>
            {
                checker
                    .reporter
                    .error(
                        Code::FileKind,
                        word.span,
                        format!("expected `Archetype`, found {}", word.describe()),
                    )
                    .set_help(
                        "an archetype file starts `Archetype(`, and its name goes in `name: \"…\"`",
                    );
            }
            Some(word) if !word.is_word("Archetype") => checker.respell(word, "Archetype"),
            _ => {}
        }
        let [name, category, rest @ ..] = checker.header(group, "an archetype", ARCHETYPE_KEYS);
        if let Some(node) = name
            && let Some(name) = checker.name(node, "name")
        {
            if name.trim().is_empty() {
                checker
                    .reporter
                    .error(Code::BadName, node.span, "the name is empty")
                    .set_help("leave `name` out to use the file's name");
            }
            (file.name, file.name_span) = (name, node.span);
        }
        file.category = category.and_then(|node| checker.name(node, "category"));
        file.spec = spec(checker, rest);
        file.needs_resolving = checker.needs_merge;
        file
    }
}

fn spec(
    checker: &mut Checker<'_, '_>,
    [extends, components, remove, children, remove_children]: [Option<&Node<'_>>; 5],
) -> Spec {
    let children = children
        .and_then(|node| checker.section(node, "children", "{ \"name\": (components: { … }) }"));
    checker.needs_merge |= remove.is_some() || remove_children.is_some() || children.is_some();
    let removed = checker
        .names(remove, "remove")
        .into_iter()
        .filter_map(|(name, span)| Some((checker.listed_component(&name, span)?, span)));
    let mut spec = Spec { remove: removed.collect(), ..Spec::default() };
    spec.extends = checker.names(extends, "extends");
    spec.extends
        .iter()
        .for_each(|(name, span)| checker.notes.mention(*span, || Subject::Archetype(name.clone())));
    for component in checker.components(components) {
        if let CheckedComponent::Known { index, patch, if_first, .. } = component {
            spec.components.push((index, patch));
            spec.if_first.extend(if_first.map(|patch| (index, patch)));
        }
    }
    Spec {
        children: children.map_or_else(Vec::new, |group| child_specs(checker, group)),
        remove_children: checker.names(remove_children, "remove_children"),
        ..spec
    }
}

fn child_specs(checker: &mut Checker<'_, '_>, group: &Group<'_>) -> Vec<(String, Spec)> {
    let (mut children, mut seen) = (Vec::new(), foldhash::HashMap::default());
    for item in &group.items {
        let Some((key, name)) = checker.key_of(item, "child") else { continue };
        if name.trim().is_empty() || name.contains('/') {
            checker
                .reporter
                .error(Code::BadName, key.span, "a child's name cannot be empty or have `/` in it")
                .set_help("a grandchild goes in the child's own `children`");
        } else if let Some(first) = seen.insert(name, key.span) {
            checker.reporter.twice(key.span, first, format_args!("the child `{name}`"));
        } else if let Some(child) =
            checker.section(&item.value, name, "(extends: [ … ], components: { … })")
        {
            let keys = checker.header(
                child,
                "a child",
                ["extends", "components", "remove", "children", "remove_children"],
            );
            children.push((name.to_owned(), spec(checker, keys)));
        }
    }
    children
}
