//! Moving what a level says into an archetype: the archetype's new text, and the level's rows after it.

use super::{Level, Pose, refusal, row::Row, structure::Snapshot};
use foldhash::{HashMap, HashSet};
use muster_core::{EntityId, Value, glam::DVec3};
use muster_data::Library;
use muster_model::{Change, OptionalKeys, Patch, Reviser, Setting, Spec, Target};
use muster_syntax::{Diagnostic, Diagnostics, Limit};
use std::fmt::Write;

/// An archetype that an override can be applied to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipient {
    pub archetype: String,
    /// The entity's path in that.
    pub path: String,
    /// The path of that archetype's root in the instance.
    root: String,
}

fn joined(path: &str, name: &str) -> String {
    if path.is_empty() || name.is_empty() {
        [path, name].concat()
    } else {
        format!("{path}/{name}")
    }
}

impl Recipient {
    /// What a setting calls something of the entity's, such as `torch/Light.range`.
    pub(crate) fn target(&self, component: &str, path: &str) -> String {
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        format!("{}{dot}{path}", joined(&self.path, component))
    }

    pub(crate) fn child(&self, name: &str) -> String {
        joined(&self.path, name)
    }
}

/// The archetype, and then each one that it gets the entity at `path` from.
fn add_recipients(library: &Library, one: Recipient, found: &mut Vec<Recipient>) {
    let has_entity = library
        .find(&one.archetype)
        .is_some_and(|archetype| archetype.place_of(&one.path).is_some());
    let Some(own) = library.graph().definition(&one.archetype).filter(|_| has_entity) else {
        return;
    };
    let one = Recipient { archetype: own.key.clone(), ..one };
    if found.contains(&one) {
        return;
    }
    found.push(one.clone());
    let (mut spec, mut root, mut path): (Option<&Spec>, _, _) =
        (Some(&own.spec), one.root, &*one.path);
    while let Some(own) = spec {
        for (parent, _) in own.extends.iter().rev() {
            add_recipients(
                library,
                Recipient { archetype: parent.clone(), path: path.into(), root: root.clone() },
                found,
            );
        }
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        spec = own.children.iter().find(|child| child.0 == name).map(|child| &child.1);
        (root, path) = (joined(&root, name), rest);
    }
}

/// Turns each reference into a path in an archetype. `false` if one leads out of that.
fn link(value: &mut Value, paths: &HashMap<EntityId, String>) -> bool {
    let mut is_inside = true;
    value.walk_mut(&mut |part| {
        let Value::Entity(Some(id)) = part else { return };
        match paths.get(id).map(String::as_str) {
            Some("") => *part = Value::variant("Root"),
            Some(path) => {
                *part = Value::Variant("Child".into(), Box::new(Value::Tuple(vec![path.into()])))
            }
            None => is_inside = false,
        }
    });
    is_inside
}

/// Entities that are on their way into an archetype.
pub(crate) struct Promotion {
    /// What the archetype is to have for the first of them, without its brackets.
    pub text: String,
    /// Each with its name as a child, before its children.
    entities: Vec<(EntityId, String)>,
    values: Snapshot,
    /// That of the first.
    pose: Pose,
}

impl Promotion {
    pub fn name(&self) -> &str {
        &self.entities[0].1
    }
}

impl Level {
    /// The archetypes that a part of an instance gets values from, the nearest first.
    pub fn recipients(&self, id: EntityId) -> Vec<Recipient> {
        let mut found = Vec::new();
        if let Some((archetype, planned)) =
            self.node(id).and_then(|node| node.archetype().zip(node.planned()))
        {
            let own = Recipient {
                archetype: archetype.name().into(),
                path: planned.path.clone(),
                root: String::new(),
            };
            add_recipients(&self.library, own, &mut found);
        }
        found
    }

    /// The path in a recipient of each entity of an instance that is in it.
    fn paths_in(&self, id: EntityId, to: &Recipient) -> HashMap<EntityId, String> {
        let Some((family, _)) = &self.nodes[&id].member else { return HashMap::default() };
        let inside = |path: &str| match path.strip_prefix(&to.root)? {
            rest if rest.is_empty() || to.root.is_empty() => Some(rest.to_owned()),
            rest => rest.strip_prefix('/').map(String::from),
        };
        let members = family.ids.iter().zip(family.archetype.entities());
        members.filter_map(|(id, planned)| Some(((*id)?, inside(&planned.path)?))).collect()
    }

    /// The paths of the overrides at or below one, each of which can be applied by itself.
    pub(crate) fn overrides_within(
        &self,
        id: EntityId,
        component: usize,
        path: &str,
    ) -> Vec<String> {
        let Some(Some(patch)) = self.override_at(id, component, path) else { return Vec::new() };
        match &patch.change {
            Change::Fields(given) if path.is_empty() => given
                .iter()
                .map(|(index, _)| self.type_at(component).fields[*index].name.clone())
                .collect(),
            _ => vec![path.into()],
        }
    }

    /// The setting that gives an archetype an override, or with an empty path a component that the level adds; and whether
    /// it only edits a collection.
    pub(crate) fn setting_for(
        &self,
        id: EntityId,
        component: usize,
        path: &str,
        to: &Recipient,
    ) -> Result<(Setting, bool), Diagnostics> {
        let (ty, named, held) =
            (self.type_at(component), self.field_type(component), self.held(id, component)?);
        let target = Target {
            entity: String::new(),
            component: ty,
            path: muster_core::Segment::parse(path)?,
        };
        let steps = target.steps(&self.schema, &named, &held.value).unwrap_or_default();
        let (part_type, now) =
            steps.last().map_or((&named, &*held.value), |step| (step.ty, step.value));
        let patch = self
            .override_at(id, component, path)
            .flatten()
            .or(self.patch(id, component).filter(|_| path.is_empty()));
        // `Multiply(2)` would mean something else in the archetype, so that gets the result.
        let whole = Patch::from_value(&self.schema, part_type, now);
        let patch = patch.filter(|patch| !patch.is_relative()).unwrap_or(&whole);
        let mut value = patch.to_value(&self.schema, part_type);
        if !link(&mut value, &self.paths_in(id, to)) {
            return Err(refusal(format!(
                "this refers to an entity that is no part of `{}`, so only the level can hold it",
                to.archetype
            )));
        }
        Ok((
            Setting::new(&to.target(&ty.name, path), value),
            matches!(patch.change, Change::Edit(_)),
        ))
    }

    /// Whether an override says where an instance stands, or refers to an entity outside it.
    pub(crate) fn belongs_to_level(
        &self,
        id: EntityId,
        component: usize,
        path: &str,
        to: &Recipient,
    ) -> bool {
        let is_held = self.held(id, component).is_ok();
        is_held
            && (self.nodes[&id].unit == id && self.is_placement(id, component, path)
                || self.setting_for(id, component, path, to).is_err())
    }

    /// The value at a path of a component.
    pub(crate) fn value_at(&self, id: EntityId, component: usize, path: &str) -> Option<Value> {
        let mut whole = Value::clone(&self.held(id, component).ok()?.value);
        Some(self.field_type(component).part_mut(&self.schema, &mut whole, path)?.1.clone())
    }

    /// An entity and all below it, as a new archetype; or `under` a recipient, as a child of that.
    pub(crate) fn promotion(
        &mut self,
        top: EntityId,
        under: Option<&Recipient>,
        depth: DVec3,
    ) -> Result<Promotion, Diagnostics> {
        let (all, depths): (Vec<_>, Vec<_>) = self.descend(vec![top], |_| true).into_iter().unzip();
        if depths.into_iter().any(|depth| depth > Limit::Inheritance.get()) {
            return Err(refusal(format!(
                "an archetype cannot have children more than {} deep",
                Limit::Inheritance
            )));
        }
        let is_broken = |id: &&EntityId| {
            self.nodes[*id].member.is_none() && self.is_placed(**id)
                || self.refusals(**id).iter().any(Diagnostic::is_error)
        };
        if let Some(broken) = all.iter().find(is_broken) {
            return Err(refusal(format!(
                "first mend the problem of `{}`",
                self.nodes[broken].label
            )));
        }
        let parent = self.nodes[&top].parent.filter(|_| under.is_some());
        let mut paths =
            parent.zip(under).map(|(parent, to)| self.paths_in(parent, to)).unwrap_or_default();
        let mut taken = HashSet::default();
        for &owner in all.iter().chain(&parent) {
            let members = self.nodes[&owner]
                .members
                .iter()
                .filter_map(|member| Some(self.nodes[member].planned()?.name().to_owned()));
            taken.extend(
                members.chain(self.removed_children(owner)).map(|name| (Some(owner), name)),
            );
        }
        let mut counts = HashMap::<_, usize>::default();
        let mut entities = Vec::new();
        for &id in &all {
            let node = &self.nodes[&id];
            let name = match node.planned().filter(|_| node.is_inherited()) {
                Some(planned) => planned.name().to_owned(),
                None => {
                    let plain =
                        node.label.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
                    let count = counts.entry((node.parent, plain.clone())).or_default();
                    loop {
                        *count += 1;
                        let name =
                            if *count == 1 { plain.clone() } else { format!("{plain}_{count}") };
                        if taken.insert((node.parent, name.clone())) {
                            break name;
                        }
                    }
                }
            };
            let path = match node.parent.and_then(|parent| paths.get(&parent)) {
                Some(above) if id != top || under.is_some() => joined(above, &name),
                _ => String::new(),
            };
            paths.insert(id, path);
            entities.push((id, name));
        }
        let values = self.snapshot(&all);
        // Where a new archetype's first instance stands is that instance's own affair.
        let pose = self.pose(top);
        if under.is_none() {
            let planned = self.nodes[&top].archetype().map(|archetype| self.showing(archetype));
            let position = planned
                .map_or(Pose::IDENTITY, |level| level.pose(level.children(None)[0]))
                .position;
            let position = position + depth * (pose.position - position).dot(depth);
            self.set_pose(top, Pose { position, ..pose })?;
        }
        let text = self.spec_text(top, &paths, under.is_some(), 1);
        Ok(Promotion { text, entities, values, pose })
    }

    /// The lines that describe an entity in an archetype's file.
    fn spec_text(
        &self,
        id: EntityId,
        paths: &HashMap<EntityId, String>,
        is_child: bool,
        depth: usize,
    ) -> String {
        let (node, row, indent) = (&self.nodes[&id], self.row_to_write(id), "    ".repeat(depth));
        let list =
            |names: &[String]| Value::List(names.iter().map(|name| name.as_str().into()).collect());
        let mut text = String::new();
        if let Some(archetype) = &row.keys.archetype {
            let _ = writeln!(text, "{indent}extends: {},", list(std::slice::from_ref(archetype)));
        } else if is_child && row.given.is_empty() && !node.is_inherited() {
            let _ = writeln!(text, "{indent}extends: [],");
        }
        for (key, names) in
            [("remove", &row.keys.remove), ("remove_children", &row.keys.remove_children)]
        {
            names
                .first()
                .into_iter()
                .for_each(|_| _ = writeln!(text, "{indent}{key}: {},", list(names)));
        }
        let mut components = String::new();
        for given in &row.given {
            let (ty, named) = (self.type_at(given.index), self.field_type(given.index));
            let Some(held) = node.held(given.index) else { continue };
            // Only what differs from what the archetype will inherit.
            let under = held
                .base
                .as_deref()
                .or(ty.default.as_ref().filter(|default| matches!(default, Value::Struct(_))));
            let least = Reviser::of_saved(&self.schema).revise_to(&named, under, None, &held.value);
            let patch = if given.patch.is_relative() { Some(given.patch.clone()) } else { least };
            let Some(patch) = patch.or(held.base.is_none().then_some(Patch::EMPTY)) else {
                continue;
            };
            // A field that refers to an entity outside stays with the instance.
            let mut value = patch.to_value(&self.schema, &named);
            let is_inside = match &mut value {
                Value::Struct(fields) => {
                    fields.retain_mut(|field| link(&mut field.1, paths));
                    true
                }
                whole => link(whole, paths),
            };
            if is_inside {
                let _ = writeln!(
                    components,
                    "{indent}    {}: {value},",
                    Value::from(self.key_of(given.index))
                );
            }
        }
        let mut children = String::new();
        for child in self.children(Some(id)) {
            let (name, inner) = (
                paths[&child].rsplit('/').next().unwrap_or_default(),
                self.spec_text(child, paths, true, depth + 2),
            );
            if !inner.is_empty() || !self.nodes[&child].is_inherited() {
                let _ = writeln!(
                    children,
                    "{indent}    {}: (\n{inner}{indent}    ),",
                    Value::from(name)
                );
            }
        }
        for (key, entries) in [("components", components), ("children", children)] {
            if !entries.is_empty() {
                let _ = writeln!(text, "{indent}{key}: {{\n{entries}{indent}}},");
            }
        }
        text
    }

    /// Makes the entities parts of an instance, once the library has their text: of the new `archetype`, or else of their
    /// parent's. They keep their ids, and whatever the archetype could not take becomes an override.
    pub(crate) fn adopt(&mut self, promotion: Promotion, archetype: Option<&str>) {
        let orders =
            Vec::from_iter(promotion.entities.iter().map(|(id, _)| self.children(Some(*id))));
        for (place, (id, name)) in promotion.entities.iter().enumerate() {
            let placed = archetype.filter(|_| place == 0).map(String::from);
            let child = placed.is_none().then(|| name.clone());
            self.change(*id, |row: &mut Row| {
                let components = Vec::from_iter(row.given.iter().map(|given| given.index));
                components.into_iter().for_each(|component| row.set_patch(component, None));
                let OptionalKeys { disabled, disabled_components, .. } =
                    std::mem::take(&mut row.keys);
                row.keys = OptionalKeys {
                    archetype: placed,
                    child,
                    disabled,
                    disabled_components,
                    ..OptionalKeys::default()
                };
            });
        }
        self.settle();
        // First by itself, so that only the axes that differ are overridden. If that is refused, the next call does it.
        let _ = self.set_pose(promotion.entities[0].0, promotion.pose);
        self.keep(promotion.values);
        for ((id, _), children) in promotion.entities.iter().zip(orders) {
            if self.children(Some(*id)) != children {
                self.rank_in_order(&children);
                self.change(*id, |row| row.keys.ordered = true);
            }
        }
        self.settle();
    }
}
