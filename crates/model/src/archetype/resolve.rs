//! Inheritance: from the definitions of an archetype and its ancestors to whole values.

use super::{
    Archetype, ArchetypeEntity, Provenance,
    definition::Definition,
    layout::{Layout, Voice, nothing_to_remove},
    twins::twins,
};
use crate::{
    merge::{Layer, Merger, Trace},
    patch::Patch,
    requirements::unmet,
};
use muster_core::{FieldType, Schema, Value};
use muster_syntax::{Code, Diagnostic, Location};
use std::{collections::BTreeMap, sync::Arc};

pub(super) struct Resolution {
    pub archetype: Archetype,
    pub problems: Vec<Diagnostic>,
    /// Empty unless it was asked for.
    pub provenance: Vec<Provenance>,
    /// Each component text that reads differently if it is inherited, and whether it is.
    pub inherited_uses: Vec<(Location, bool)>,
}

struct Resolver<'a> {
    schema: &'a Schema,
    own: &'a Definition,
    layout: &'a Layout<'a>,
    paths: Vec<String>,
    problems: Vec<Diagnostic>,
    provenance: Option<Vec<Provenance>>,
    inherited_uses: Vec<(Location, bool)>,
}

/// `layout` is that of the definition `own`.
pub(super) fn resolve(
    schema: &Arc<Schema>,
    own: &Definition,
    mut layout: Layout<'_>,
    with_provenance: bool,
) -> Resolution {
    let past_limit = layout.problems.iter().find(|one| one.kind() == Code::Limit).cloned();
    let mut resolver = Resolver {
        schema,
        own,
        problems: std::mem::take(&mut layout.problems),
        layout: &layout,
        paths: layout.members.iter().map(|member| member.path.clone()).collect(),
        provenance: with_provenance.then(Vec::new),
        inherited_uses: Vec::new(),
    };
    let entities = Vec::from_iter((0..layout.members.len()).map(|index| resolver.entity(index)));
    resolver.problems.extend(twins(&layout, &entities, schema));
    let category =
        layout.members[0].voices.iter().rev().find_map(|voice| voice.from.category.clone());
    Resolution {
        archetype: Archetype {
            is_abstract: own.is_abstract,
            ..Archetype::new(schema, (own.key.clone(), own.kind.clone()), category, entities)
        },
        // Past the limit its children were cut off, so a reference to one would be reported falsely.
        problems: past_limit.map_or(resolver.problems, |limit| vec![limit]),
        provenance: resolver.provenance.unwrap_or_default(),
        inherited_uses: resolver.inherited_uses,
    }
}

/// What a library calls the definition that a place is in; or for a patch, its file.
fn setter(voices: &[Voice<'_>], at: &Location) -> String {
    let from = voices
        .iter()
        .map(|voice| voice.from)
        .find(|from| from.holds(at))
        .filter(|from| !from.is_patch);
    from.map_or_else(
        || at.path().file_name().unwrap_or_default().to_string_lossy().into(),
        |from| from.key.clone(),
    )
}

impl Resolver<'_> {
    fn entity(&mut self, index: usize) -> ArchetypeEntity {
        let (schema, member) = (self.schema, &self.layout.members[index]);
        let voices = &member.voices;
        let (parent, mut layers, mut strays) =
            (member.parent, BTreeMap::<usize, Vec<Layer<'_>>>::new(), Vec::new());
        let mut removals = BTreeMap::new();
        for voice in voices {
            for &(component, span) in &voice.spec.remove {
                removals.insert(component, Location::new(&voice.from.source, span));
                match layers.get_mut(&component) {
                    Some(layers) => layers.clear(),
                    // With no parent of its own it is a mix-in, which removes what its siblings bring.
                    None if voice.spec.extends.is_empty()
                        && !voice.from.is_patch
                        && std::ptr::eq(voice.spec, &voice.from.spec) => {}
                    None => strays.push((Location::new(&voice.from.source, span), component)),
                }
            }
            for (component, patch) in &voice.spec.components {
                let (layers, if_first) = (
                    layers.entry(*component).or_default(),
                    voice.spec.if_first.iter().find(|other| other.0 == *component),
                );
                self.inherited_uses.extend(if_first.map(|_| {
                    (Location::new(&voice.from.source, patch.place()), !layers.is_empty())
                }));
                let patch = if_first.filter(|_| layers.is_empty()).map_or(patch, |other| &other.1);
                layers.push(Layer {
                    patch,
                    file: Some(&voice.from.source),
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
                (None, Err(_)) if self.own.is_abstract => {}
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
            (&self.paths, Some(&self.layout.places), &self.own.name, true);
        merger.is_abstract = self.own.is_abstract;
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
                    set_by: Vec::new(),
                    steps: Vec::new(),
                    required_by: Some(by.clone()),
                }));
                all.extend(traces.into_iter().map(|Trace { path, value, set_at, steps }| {
                    Provenance {
                        entity: index,
                        component: ty.name.clone(),
                        path: path.trim_start_matches('.').into(),
                        value,
                        set_by: set_at.iter().map(|at| setter(voices, at)).collect(),
                        set_at,
                        steps,
                        required_by: None,
                    }
                }));
            }
        }
        self.problems.append(&mut merger.problems);
        for (at, component) in strays {
            self.problems.push(nothing_to_remove(
                at,
                &format!("component `{}`", schema.types()[component].name),
                "delete it".into(),
            ));
        }
        ArchetypeEntity {
            path: member.path.clone(),
            old_paths: member.old_paths.clone(),
            parent,
            components,
        }
    }
}
