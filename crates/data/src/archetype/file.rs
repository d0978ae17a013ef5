//! One archetype file, read and checked by itself.

use crate::{
    Diagnostic,
    read::{Mode, Reader, component::Component, patch::Patch},
    sink::Sink,
    source::{SourceFile, Span},
    syntax::{Dialect, Group, Parser},
};
use muster_core::Schema;
use std::sync::Arc;

pub(crate) const ARCHETYPE_KEYS: [&str; 7] =
    ["name", "category", "extends", "components", "remove", "children", "remove_children"];

/// What a file says about one entity: its root, or a child.
#[derive(Debug, Default, Clone)]
pub(crate) struct Spec {
    pub extends: Vec<(String, Span)>,
    /// Components, by their place in the schema's types.
    pub components: Vec<(usize, Patch)>,
    /// The components that read differently if no parent has them.
    pub if_first: Vec<(usize, Patch)>,
    pub remove: Vec<(usize, Span)>,
    pub children: Vec<(String, Spec)>,
    pub remove_children: Vec<(String, Span)>,
}

impl Spec {
    /// The archetypes that this, or any child in it, extends.
    pub fn dependencies<'a>(&'a self, found: &mut Vec<&'a (String, Span)>) {
        found.extend(&self.extends);
        self.children.iter().for_each(|child| child.1.dependencies(found));
    }

    /// What this says about components, with no trace of how it was spelt.
    pub fn meaning(&self, schema: &Schema) -> String {
        let values = self
            .components
            .iter()
            .map(|(index, patch)| (index, patch.component_value(schema, *index)));
        let children = self.children.iter().map(|(name, child)| (name, child.meaning(schema)));
        let removed = self.remove.iter().map(|removed| removed.0);
        format!(
            "{:?}",
            (values.collect::<Vec<_>>(), removed.collect::<Vec<_>>(), children.collect::<Vec<_>>())
        )
    }
}

#[derive(Debug, Clone)]
pub(crate) struct ArchetypeFile {
    pub source: Arc<SourceFile>,
    pub name: String,
    pub name_span: Span,
    pub category: Option<String>,
    pub spec: Spec,
    /// Whether only resolving can tell that it is sound.
    pub needs_resolving: bool,
    pub problems: Vec<Diagnostic>,
}

impl ArchetypeFile {
    pub fn read(source: Arc<SourceFile>, schema: &Schema, assume_old: bool) -> Self {
        let mut sink = Sink::new(&source);
        let mut file = Self::read_into(&source, schema, &mut sink, assume_old);
        file.problems = sink.finish();
        file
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
        }
    }

    pub fn read_into(
        source: &Arc<SourceFile>,
        schema: &Schema,
        sink: &mut Sink,
        assume_old: bool,
    ) -> Self {
        let mut file = Self::empty(source);
        let root = Parser::new(&source.text, Dialect::Ron, sink)
            .document("Archetype(components: { \"Transform\": () })");
        let mut reader = Reader::new(schema, sink, Dialect::Ron, Mode::Archetype);
        reader.assume_old = assume_old;
        let Some(group) = reader.section(&root, "", "Archetype( … )") else { return file };
        match group.name.as_deref() {
            Some(word)
                if word.name().is_some_and(|name| !name.eq_ignore_ascii_case("Archetype")) =>
            {
                reader
                    .sink
                    .error(word.span, format!("expected `Archetype`, found {}", word.describe()))
                    .set_help(
                        "an archetype file starts `Archetype(`, and its name goes in `name: \"…\"`",
                    );
            }
            Some(word) if !word.is_word("Archetype") => reader.respell(word.span, "Archetype"),
            _ => {}
        }
        let [name, category, rest @ ..] = reader.header(group, "an archetype", ARCHETYPE_KEYS);
        if let Some(node) = name
            && let Some(name) = reader.name(node, "name")
        {
            if name.trim().is_empty() {
                reader
                    .sink
                    .error(node.span, "the name is empty")
                    .set_help("leave `name` out to use the file's name");
            }
            (file.name, file.name_span) = (name, node.span);
        }
        file.category = category.and_then(|node| reader.name(node, "category"));
        file.spec = spec(&mut reader, rest);
        file.needs_resolving = reader.needs_merge;
        file
    }
}

fn spec(
    reader: &mut Reader<'_, '_>,
    [extends, components, remove, children, remove_children]: [Option<&crate::syntax::Node<'_>>; 5],
) -> Spec {
    let children = children
        .and_then(|node| reader.section(node, "children", "{ \"name\": (components: { … }) }"));
    reader.needs_merge |= remove.is_some() || remove_children.is_some() || children.is_some();
    let removed = reader
        .names(remove, "remove")
        .into_iter()
        .filter_map(|(name, span)| Some((reader.listed_component(&name, span)?, span)));
    let mut spec = Spec { remove: removed.collect(), ..Spec::default() };
    spec.extends = reader.names(extends, "extends");
    spec.extends.iter().for_each(|(name, span)| {
        reader.sink.mention(*span, || crate::sink::Subject::Archetype(name.clone()))
    });
    for component in reader.components(components) {
        if let Component::Known { index, patch, if_first, .. } = component {
            spec.components.push((index, patch));
            spec.if_first.extend(if_first.map(|patch| (index, patch)));
        }
    }
    Spec {
        children: children.map_or_else(Vec::new, |group| child_specs(reader, group)),
        remove_children: reader.names(remove_children, "remove_children"),
        ..spec
    }
}

fn child_specs(reader: &mut Reader<'_, '_>, group: &Group<'_>) -> Vec<(String, Spec)> {
    let (mut children, mut seen) = (Vec::new(), foldhash::HashMap::default());
    for item in &group.items {
        let Some((key, name)) = reader.key_of(item, "child") else { continue };
        if name.trim().is_empty() || name.contains('/') {
            reader
                .sink
                .error(key.span, "a child's name cannot be empty or have `/` in it")
                .set_help("a grandchild goes in the child's own `children`");
        } else if let Some(first) = seen.insert(name, key.span) {
            reader.sink.twice(key.span, first, format_args!("the child `{name}`"));
        } else if let Some(child) =
            reader.section(&item.value, name, "(extends: [ … ], components: { … })")
        {
            let keys = reader.header(
                child,
                "a child",
                ["extends", "components", "remove", "children", "remove_children"],
            );
            children.push((name.to_owned(), spec(reader, keys)));
        }
    }
    children
}
