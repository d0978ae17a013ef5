//! Reading one entity of a scene from its tree, and the scene's resources.

use super::{
    EntityHeader, OptionalKeys,
    parsed::{ComponentContent, KnownComponent, RESOURCES, RowBody, RowParts, SceneRow},
    reader::{ENTITY_KEYS, SceneReader},
};
use crate::{
    check::{Within, component::CheckedComponent, notes::Subject},
    merge::merged,
};
use muster_syntax::{Code, Kind, Node, Reporter, Span};

impl SceneReader<'_> {
    /// Reads the game's own header, and the resources.
    pub fn head(
        &mut self,
        header: Option<&Node<'_>>,
        resources: Option<&Node<'_>>,
        reporter: &mut Reporter,
    ) {
        let mut checker = self.checker(reporter);
        checker.notes = std::mem::take(&mut self.notes);
        self.scene.header = header.and_then(|node| checker.keep(node)).or(self.scene.header.take());
        let (read, span) =
            (checker.resources(resources), resources.map(|node| node.span).unwrap_or_default());
        self.notes = checker.notes;
        for resource in read {
            let body = RowBody::Parts(Box::new(self.parts(vec![resource], false, reporter)));
            let header = EntityHeader { id: RESOURCES, ..EntityHeader::default() };
            self.scene.resources.push(SceneRow { header, span, body });
        }
    }

    /// Components that are not `placed` are made whole.
    fn parts(
        &self,
        components: Vec<CheckedComponent>,
        is_placed: bool,
        reporter: &mut Reporter,
    ) -> RowParts {
        let mut parts = RowParts::new(&reporter.file);
        for component in components {
            match component {
                CheckedComponent::Unknown(key, value) => parts.unknown.push((key, value)),
                CheckedComponent::Known { index, patch, if_first, unknown_fields } => {
                    let (span, ty) = (patch.place(), &self.schema.types()[index]);
                    let content = if is_placed {
                        Some(ComponentContent::Override(patch, if_first))
                    } else {
                        merged(self.schema, ty, None, &patch, Some((&parts.file, reporter)))
                            .map(ComponentContent::Whole)
                    };
                    parts.known.extend(content.map(|content| KnownComponent {
                        index,
                        span,
                        content,
                        unknown_fields,
                    }));
                }
            }
        }
        parts
    }

    pub fn entity(&mut self, node: &Node<'_>, reporter: &mut Reporter) {
        let errors_before = reporter.errors;
        let mut checker = self.checker(reporter);
        let Some(group) = checker.section(node, "entities", "id, parent, components") else {
            return;
        };
        checker.notes = std::mem::take(&mut self.notes);
        let [
            id,
            parent,
            components,
            archetype,
            child,
            remove,
            remove_children,
            disabled,
            disabled_components,
            ordered,
            state,
            overrides,
        ] = checker.header(group, "an entity", ENTITY_KEYS);
        let within = |name| Within { name, ..Within::default() };
        let span = id.map_or(Span { end: node.span.start + 1, ..node.span }, |id| id.span);
        let id = id.and_then(|node| checker.id(node, within("id")));
        let parent = parent
            .map(|node| node.wrapped_in("Some").unwrap_or(node))
            .filter(|node| !node.is_none())
            .and_then(|node| {
                if matches!(&node.kind, Kind::Number(digits) if digits == "-1") {
                    checker.respell(node, checker.none_word());
                    return None;
                }
                checker.id(node, within("parent"))
            });
        let removed_children = checker.names(remove_children, "remove_children");
        if checker.notes.mentions.is_some() {
            let removed = removed_children.iter().map(|(name, span)| (*span, Some(name.clone())));
            let places = child.map(|node| (node.span, None)).into_iter().chain(removed);
            checker
                .notes
                .child_places
                .extend(places.map(|(span, name)| (self.scene.rows.len(), span, name)));
        }
        let mut component_names = |node, key| {
            let names = checker.names(node, key).into_iter();
            names
                .map(|(name, span)| {
                    checker
                        .listed_component(&name, span)
                        .map_or(name, |index| self.schema.types()[index].name.clone())
                })
                .collect()
        };
        let optional = OptionalKeys {
            remove: component_names(remove, "remove"),
            disabled_components: component_names(disabled_components, "disabled_components"),
            archetype: archetype.and_then(|node| checker.name(node, "archetype")),
            child: child.and_then(|node| checker.name(node, "child")),
            remove_children: removed_children.iter().map(|name| name.0.clone()).collect(),
            disabled: disabled
                .is_some_and(|node| checker.flag(node, within("disabled")) == Some(true)),
            ordered: ordered
                .is_some_and(|node| checker.flag(node, within("ordered")) == Some(true)),
            state: state.is_some_and(|node| checker.flag(node, within("state")) == Some(true)),
            overrides: Vec::new(),
        };
        if let Some((node, name)) = archetype.zip(optional.archetype.as_ref()) {
            checker.notes.mention(node.span, || Subject::Archetype(name.clone()));
        }
        if let (Some(_), Some(child)) = (archetype, child) {
            checker
                .reporter
                .error(
                    Code::WrongType,
                    child.span,
                    "an entity has `archetype` or `child`, not both",
                )
                .set_help("`child` names a child of the archetype that its parent places");
        }
        if let Some(node) = remove.or(remove_children).filter(|_| archetype.or(child).is_none()) {
            checker
                .reporter
                .error(Code::NoEffect, node.span, "there is no archetype to remove this from")
                .set_help("add `archetype`, or delete this");
        }

        if let Some(node) = overrides.filter(|_| !optional.state || !optional.is_placed()) {
            checker
                .reporter
                .error(
                    Code::UnknownKey,
                    node.span,
                    "only an instance in a saved game has `overrides`",
                )
                .set_help("a level has its overrides under `components`");
        }

        // A saved state is whole, so a migration gives it new fields as it does in any other save.
        checker.may_inherit = optional.is_placed() && !optional.state;
        let components = checker.components(components);
        (checker.may_inherit, checker.keeps_unsaved) = (true, true);
        let overrides = checker.components(overrides);
        self.notes = checker.notes;
        let mut parts = self.parts(components, optional.is_placed(), reporter);
        // The state has the same values, and is kept where this build cannot read them.
        parts.overrides.extend(overrides.into_iter().filter_map(|one| match one {
            CheckedComponent::Known { index, patch, .. } => Some((index, patch)),
            CheckedComponent::Unknown(..) => None,
        }));
        if !optional.is_placed() && reporter.errors == errors_before {
            parts.add_required(self.schema, &[], (span, self.scene.strict), reporter);
        }
        let has = |name: &&String| {
            parts.known.iter().any(|known| self.schema.types()[known.index].name == **name)
                || parts.unknown.iter().any(|unknown| unknown.0.split('@').next() == Some(name))
        };
        if let Some(node) =
            disabled_components.filter(|_| !optional.is_placed() && reporter.errors == 0)
            && let Some(name) = optional.disabled_components.iter().find(|name| !has(name))
        {
            reporter
                .warning(
                    Code::NoEffect,
                    node.span,
                    format!("the entity has no `{name}` to disable"),
                )
                .set_help("add it under `components`, or remove it here");
        }
        parts.known.sort_by_key(|known| known.index);
        parts.unknown.sort();
        self.scene.without_id.extend(id.is_none().then_some(self.scene.rows.len()));
        self.scene.rows.push(SceneRow {
            header: EntityHeader { id: id.unwrap_or(0), parent, optional: optional.unless_empty() },
            span,
            body: RowBody::Parts(Box::new(parts)),
        });
    }
}
