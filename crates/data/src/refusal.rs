//! What the engine's own code refuses of a value that the schema allows, and where the file has that.

use crate::library::Library;
use muster_codec::instantiate;
use muster_core::{Error, ErrorKind, OwnedValue, Segment, TypeInfo, TypeRegistry, Value};
use muster_model::{Archetype, IdNames, KnownComponent, ParsedScene, Provenance, entity_label};
use muster_syntax::{
    Code, Diagnostic, Dialect, Document, Item, Location, Node, Reporter, SourceFile, Span,
};
use std::{cell::OnceCell, sync::Arc};

/// A component of an archetype, which must meet its rules and its `validate` function.
pub(crate) fn instantiate_checked(
    info: &'static TypeInfo,
    value: &Value,
) -> Result<OwnedValue, Error> {
    let component = instantiate(info, value)?;
    component.view().check_conditions().map(|()| component)
}

fn code_of(error: &Error) -> Code {
    if error.kind() == ErrorKind::BrokenRule { Code::BrokenRule } else { Code::Refused }
}

pub(crate) fn may_refuse(registry: &TypeRegistry) -> bool {
    registry.listed().iter().chain(registry.records()).any(|info| info.plan().may_refuse())
}

/// What the engine's own code refuses of these archetypes and records.
pub(crate) fn refusals_of<'a>(
    registry: &TypeRegistry,
    library: &Library,
    names: impl Iterator<Item = &'a str>,
) -> Vec<Diagnostic> {
    let found = may_refuse(registry)
        .then_some(names)
        .into_iter()
        .flatten()
        .filter_map(|name| library.find(name));
    found.flat_map(|archetype| library.refusals(registry, &archetype)).collect()
}

impl Library {
    /// Each refusal of a value of an archetype, at the place that set it.
    pub(crate) fn refusals(
        &self,
        registry: &TypeRegistry,
        archetype: &Archetype,
    ) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (index, entity) in
            archetype.entities().iter().enumerate().filter(|_| !archetype.is_abstract())
        {
            for (name, value) in &entity.components {
                let info = registry.by_name(name).filter(|info| info.plan().may_refuse());
                let error = info.and_then(|info| instantiate_checked(info, value).err());
                found.extend(error.map(|error| self.refused(archetype.name(), index, &error)));
            }
        }
        found
    }

    /// `entity` is the place of the one that has the value.
    pub(crate) fn refused(&self, name: &str, entity: usize, error: &Error) -> Diagnostic {
        let (values, wanted) = (
            self.provenance(name).unwrap_or_default(),
            Segment::parse(error.path()).unwrap_or_default(),
        );
        let path_of = |value: &Provenance| {
            Segment::parse(format!("{}.{}", value.component, value.path).trim_end_matches('.'))
                .unwrap_or_default()
        };
        // The refused value is in this one, or this one is in it. The archetype's own file comes first.
        let is_about_it = |value: &&Provenance| {
            value.entity == entity && path_of(value).iter().zip(&wanted).all(|(a, b)| a == b)
        };
        let places = values
            .iter()
            .filter(is_about_it)
            .filter_map(|value| Some((value, value.set_at.last()?)));
        let culprit = places.min_by_key(|(_, at)| Some(at.path()) != self.path_of(name));
        let at = culprit.map(|(value, at)| {
            let rest = wanted.get(path_of(value).len()..).filter(|_| value.set_at.len() == 1);
            let root = Document::of(&at.file, Dialect::Ron).root;
            Location::new(&at.file, place_within(&root, at.span, rest.unwrap_or_default()))
        });
        let found =
            Diagnostic::new(code_of(error), format!("the engine refuses `{name}`: {error}"));
        at.into_iter().fold(found, Diagnostic::at)
    }
}

/// Makes the components of a scene, and reports what the engine has against them.
pub(crate) struct SceneRefusals<'f> {
    file: &'f Arc<SourceFile>,
    dialect: Option<Dialect>,
    /// A scene is read as a stream, so its tree is made only for a message.
    tree: OnceCell<Node<'f>>,
    /// Each search goes through the tree, so only the first messages get one.
    searches_left: usize,
    names: Arc<IdNames>,
}

impl<'f> SceneRefusals<'f> {
    pub fn new(scene: &ParsedScene, file: &'f Arc<SourceFile>) -> Self {
        Self {
            file,
            dialect: scene.dialect,
            tree: OnceCell::new(),
            searches_left: 50,
            names: Arc::new(scene.names.clone()),
        }
    }

    /// `None` after an error. A value that `validate` refuses is loaded, as the game may have saved it.
    pub fn instantiate(
        &mut self,
        info: &'static TypeInfo,
        value: &Value,
        (id, known): (u64, &KnownComponent),
        reporter: &mut Reporter,
    ) -> Option<OwnedValue> {
        let names = Arc::clone(&self.names);
        let mut report = |error: &Error, is_error| {
            let message =
                format!("the engine refuses this for {}: {error}", entity_label(id, &names));
            let problem = reporter.report(
                code_of(error),
                is_error,
                self.place_of(known.span, error),
                message,
            );
            if !is_error {
                problem.set_help("the scene keeps the value as it was saved");
            }
        };
        let component = instantiate(info, value).inspect_err(|error| report(error, true)).ok()?;
        component.view().failed_validations().for_each(|error| report(&error, false));
        Some(component)
    }

    fn place_of(&mut self, component: Span, error: &Error) -> Span {
        let Some((dialect, fewer)) = self.dialect.zip(self.searches_left.checked_sub(1)) else {
            return component;
        };
        self.searches_left = fewer;
        let path = Segment::parse(error.path()).unwrap_or_default();
        place_within(
            self.tree.get_or_init(|| Document::of(self.file, dialect).root),
            component,
            path.get(1..).unwrap_or_default(),
        )
    }
}

/// The place of what `path` leads to from the node at `start`, as far as the text has that.
fn place_within(root: &Node<'_>, start: Span, path: &[Segment]) -> Span {
    let mut pending = vec![root];
    while let Some(mut node) = pending.pop() {
        if node.span == start {
            let mut place = node.span;
            for segment in path {
                let Some(item) = item_at(node, segment) else { break };
                node = &item.value;
                // Of a map's entry, the key may be what is refused.
                let key = item.key.as_ref().filter(|_| matches!(segment, Segment::Key(_)));
                place = key.map_or(node.span, |key| key.span.to(node.span));
            }
            return place;
        }
        pending.extend(
            node.group().into_iter().flat_map(|group| &group.items).map(|item| &item.value),
        );
    }
    start
}

/// It looks through `Some(…)`, a variant's name, and whatever else holds just one group.
fn item_at<'n, 'a>(node: &'n Node<'a>, segment: &Segment) -> Option<&'n Item<'a>> {
    let group = node.group()?;
    let is_it = |item: &&Item<'_>| {
        let key = item.key.as_ref().unwrap_or(&item.value);
        match segment {
            Segment::Name(name) => item.name() == Some(name),
            Segment::Key(wanted) => {
                key.to_untyped().as_ref() == Ok(wanted)
                    || key.name().is_some_and(|name| wanted.as_str() == Some(name))
            }
        }
    };
    let own = match segment {
        _ if group.is_keyed() => group.items.iter().find(is_it),
        Segment::Key(_) if group.name.is_some() => None,
        Segment::Key(Value::Int(index)) => group.items.get(usize::try_from(*index).ok()?),
        Segment::Key(_) => group.items.iter().find(is_it),
        Segment::Name(name) => name.parse().ok().and_then(|index: usize| group.items.get(index)),
    };
    own.or_else(|| if let [only] = &group.items[..] { item_at(&only.value, segment) } else { None })
}
