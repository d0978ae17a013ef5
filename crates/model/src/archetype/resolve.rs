//! Inheritance: from the files of an archetype and its ancestors to whole values.

use super::{
    Archetype, ArchetypeEntity, Provenance,
    file::{ArchetypeFile, Spec},
};
use crate::{
    merge::{Layer, Merger},
    patch::Patch,
    requirements::unmet,
};
use foldhash::{HashMap, HashSet};
use muster_core::{FieldType, Schema, Value};
use muster_syntax::{Code, Diagnostic, Help, Limit, Location, hint};
use std::{collections::BTreeMap, sync::Arc};

/// One file's say about an entity.
#[derive(Clone, Copy)]
struct Voice<'a> {
    spec: &'a Spec,
    file: &'a ArchetypeFile,
    /// The entity that this file's `Root` is.
    root: usize,
}

pub(super) struct Resolution {
    pub archetype: Archetype,
    pub problems: Vec<Diagnostic>,
    /// Empty unless it was asked for.
    pub provenance: Vec<Provenance>,
    /// Each component text that reads differently if it is inherited, and whether it is.
    pub inherited_uses: Vec<(Location, bool)>,
}

pub(super) struct Resolver<'a> {
    schema: &'a Arc<Schema>,
    /// The file of an archetype, by its name.
    file_of: &'a dyn Fn(&str) -> Option<&'a ArchetypeFile>,
    paths: Vec<String>,
    places: HashMap<String, usize>,
    /// For each entity: its parent, and its voices in the order in which they apply.
    entities: Vec<(Option<usize>, Vec<Voice<'a>>)>,
    problems: Vec<Diagnostic>,
    provenance: Option<Vec<Provenance>>,
    inherited_uses: Vec<(Location, bool)>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        schema: &'a Arc<Schema>,
        file_of: &'a dyn Fn(&str) -> Option<&'a ArchetypeFile>,
        with_provenance: bool,
    ) -> Self {
        Self {
            schema,
            file_of,
            paths: Vec::new(),
            places: HashMap::default(),
            entities: Vec::new(),
            problems: Vec::new(),
            provenance: with_provenance.then(Vec::new),
            inherited_uses: Vec::new(),
        }
    }

    /// `file` and its ancestors have no errors, no cycle, and a bounded depth and size.
    pub fn resolve(mut self, file: &'a ArchetypeFile) -> Resolution {
        self.grow(vec![Voice { spec: &file.spec, file, root: 0 }]);
        let category =
            self.entities[0].1.iter().rev().find_map(|voice| voice.file.category.clone());
        let entities =
            (0..self.entities.len()).map(|index| self.entity(index, &file.name)).collect();
        Resolution {
            archetype: Archetype {
                name: file.name.clone(),
                category,
                entities,
                schema: Arc::clone(self.schema),
                successor: Default::default(),
            },
            problems: self.problems,
            provenance: self.provenance.unwrap_or_default(),
            inherited_uses: self.inherited_uses,
        }
    }

    /// Lays out the tree, depth first.
    fn grow(&mut self, root: Vec<Voice<'a>>) {
        let (file, mut pending) = (root[0].file, vec![(String::new(), None, root)]);
        // Long names and many ancestors multiply too. No real entity comes near a kibibyte of those.
        let (most, mut weight) = (Limit::Entities.get(), 0);
        while let Some((path, parent, own)) = pending.pop() {
            let index = self.entities.len();
            if index + pending.len() >= most || weight / 1024 > most.max(10_000) {
                let what = match index + pending.len() >= most {
                    true => format!("more than {most} entities"),
                    false => "too many entities for the length of their names and ancestry".into(),
                };
                let message =
                    format!("`{}` has {what}, counting its children's children", file.name);
                self.entities.truncate(1);
                return self.problems.push(
                    Diagnostic::new(Code::Limit, message)
                        .at(Location::new(&file.source, file.name_span))
                        .with_help(
                            Limit::Entities.help("place fewer children, or spawn them from code"),
                        ),
                );
            }
            let (mut voices, mut applied) = (Vec::new(), HashSet::default());
            own.into_iter()
                .for_each(|voice| self.linearise(voice, index, &mut applied, &mut voices));
            let children = self.children(&voices).into_iter().rev();
            weight += voices.len() * size_of::<Voice<'_>>() + children.len() * path.len();
            pending.extend(children.map(|(name, own)| {
                (
                    if parent.is_some() { format!("{path}/{name}") } else { name.into() },
                    Some(index),
                    own,
                )
            }));
            self.places.entry(path.clone()).or_insert(index);
            self.paths.push(path);
            self.entities.push((parent, voices));
        }
    }

    /// Each ancestor once, before its descendants: so in a diamond the shared base never undoes a branch.
    fn linearise(
        &self,
        voice: Voice<'a>,
        entity: usize,
        applied: &mut HashSet<&'a str>,
        voices: &mut Vec<Voice<'a>>,
    ) {
        for (name, _) in &voice.spec.extends {
            if applied.insert(name)
                && let Some(file) = (self.file_of)(name)
            {
                self.linearise(
                    Voice { spec: &file.spec, file, root: entity },
                    entity,
                    applied,
                    voices,
                );
            }
        }
        voices.push(voice);
    }

    /// Children merge by name, and keep the order in which they first appear.
    fn children(&mut self, voices: &[Voice<'a>]) -> Vec<(&'a str, Vec<Voice<'a>>)> {
        let (mut children, mut places) =
            (Vec::<(&str, Vec<Voice<'a>>)>::new(), HashMap::<&str, usize>::default());
        for voice in voices {
            for (name, span) in &voice.spec.remove_children {
                match places.remove(&**name) {
                    Some(place) => children[place].1.clear(),
                    None if children.iter().any(|child| child.0 == name) => {}
                    None => {
                        let help =
                            hint(name, &children.iter().map(|child| child.0).collect::<Vec<_>>())
                                .unwrap_or("delete it".into());
                        self.nothing_to_remove(
                            Location::new(&voice.file.source, *span),
                            &format!("child `{name}`"),
                            help,
                        );
                    }
                }
            }
            for (name, spec) in &voice.spec.children {
                let place = *places.entry(name).or_insert(children.len());
                if place == children.len() {
                    children.push((name, Vec::new()));
                }
                children[place].1.push(Voice { spec, ..*voice });
            }
        }
        children.retain(|child| !child.1.is_empty());
        children
    }

    fn nothing_to_remove(&mut self, at: Location, what: &str, help: Help) {
        self.problems.push(
            Diagnostic::new(
                Code::NoEffect,
                format!("no parent has the {what}, so nothing is removed"),
            )
            .into_warning()
            .at(at)
            .with_hint(help),
        );
    }

    fn entity(&mut self, index: usize, name: &str) -> ArchetypeEntity {
        let (schema, (parent, voices)) = (&**self.schema, &self.entities[index]);
        let (parent, mut layers, mut strays) =
            (*parent, BTreeMap::<usize, Vec<Layer<'_>>>::new(), Vec::new());
        let mut removals = BTreeMap::new();
        for voice in voices {
            for &(component, span) in &voice.spec.remove {
                removals.insert(component, Location::new(&voice.file.source, span));
                match layers.get_mut(&component) {
                    Some(layers) => layers.clear(),
                    // With no parent of its own it is a mix-in, which removes what its siblings bring.
                    None if voice.spec.extends.is_empty()
                        && std::ptr::eq(voice.spec, &voice.file.spec) => {}
                    None => strays.push((Location::new(&voice.file.source, span), component)),
                }
            }
            for (component, patch) in &voice.spec.components {
                let (layers, if_first) = (
                    layers.entry(*component).or_default(),
                    voice.spec.if_first.iter().find(|other| other.0 == *component),
                );
                self.inherited_uses.extend(if_first.map(|_| {
                    (Location::new(&voice.file.source, patch.place()), !layers.is_empty())
                }));
                let patch = if_first.filter(|_| layers.is_empty()).map_or(patch, |other| &other.1);
                layers.push(Layer {
                    patch,
                    file: Some(&voice.file.source),
                    root: &self.paths[voice.root],
                });
            }
        }
        layers.retain(|_, layers| !layers.is_empty());
        let mut required_by = BTreeMap::new();
        for requirement in unmet(schema, layers.keys().copied()) {
            static NO_CHANGE: Patch = Patch::EMPTY;
            let requiring = schema
                .types()
                .element_offset(requirement.by)
                .and_then(|by| layers.get(&by)?.last());
            let requiring = requiring
                .or_else(|| layers.values().flatten().next())
                .and_then(|layer| layer.location());
            match (removals.remove(&requirement.index), requirement.default_value(schema)) {
                (Some(at), _) => {
                    strays.retain(|stray| stray.1 != requirement.index);
                    self.problems.push(requirement.removed().at(at));
                }
                (None, Err(problem)) => {
                    self.problems.push(requiring.into_iter().fold(problem, Diagnostic::at))
                }
                (None, Ok(_)) => {
                    let is_struct = requirement.required.variants.is_empty();
                    layers.insert(
                        requirement.index,
                        Vec::from_iter(is_struct.then(|| Layer::new(&NO_CHANGE, None))),
                    );
                    required_by.insert(&requirement.required.name, &requirement.by.name);
                }
            }
        }
        let (mut merger, mut components) = (Merger::new(schema), Vec::new());
        (merger.entities, merger.places, merger.archetype, merger.rules_bind) =
            (&self.paths, Some(&self.places), name, true);
        for (ty, layers) in
            layers.iter().map(|(component, layers)| (&schema.types()[*component], layers))
        {
            merger.trace = self.provenance.is_some().then(Default::default);
            let Some(value) =
                merger.merge(&FieldType::Named(ty.name.clone()), ty.default.as_ref(), layers)
            else {
                continue;
            };
            components.push((ty.name.clone(), value));
            if let (Some(all), Some((_, traces))) = (&mut self.provenance, merger.trace.take()) {
                all.extend(required_by.get(&ty.name).map(|&by| Provenance {
                    entity: index,
                    component: ty.name.clone(),
                    path: String::new(),
                    value: Value::EMPTY,
                    set_at: Vec::new(),
                    required_by: Some(by.clone()),
                }));
                all.extend(traces.into_iter().map(|(path, value, set_at)| Provenance {
                    entity: index,
                    component: ty.name.clone(),
                    path: path.trim_start_matches('.').into(),
                    value,
                    set_at,
                    required_by: None,
                }));
            }
        }
        self.problems.append(&mut merger.problems);
        for (at, component) in strays {
            self.nothing_to_remove(
                at,
                &format!("component `{}`", schema.types()[component].name),
                "delete it".into(),
            );
        }
        ArchetypeEntity { path: self.paths[index].clone(), parent, components }
    }
}
