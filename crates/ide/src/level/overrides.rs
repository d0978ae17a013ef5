//! What an instance has that its archetype does not, and taking that back.

use super::{Level, resolve::is_called, walk::fields_of};
use muster_core::{EntityId, FieldType, Schema, Segment, Value};
use muster_model::{Change, Patch};
use muster_syntax::Diagnostics;

/// Where an instance's value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Inherited,
    /// The level sets it, or some of it.
    Overridden,
}

/// The places of the fields that a path goes through. `None` if it leads into something that is overridden or inherited
/// only as a whole: a collection, or a variant or `Some` that the base lacks.
fn route(
    schema: &Schema,
    ty: &FieldType,
    [base, now]: [&Value; 2],
    path: &str,
) -> Option<Vec<usize>> {
    let (mut route, mut ty, mut base, mut now) = (Vec::new(), ty, base, now);
    for segment in Segment::parse(path).ok()? {
        while let (FieldType::Option(inner), Value::Option(old), Value::Option(new)) =
            (ty, base, now)
        {
            (ty, base, now) = (inner, old.as_deref()?, new.as_deref()?);
        }
        if matches!((base, now), (Value::Variant(old, _), Value::Variant(new, _)) if old != new) {
            return None;
        }
        let Segment::Name(name) = segment else { return None };
        let ((fields, old), (_, new)) = (fields_of(schema, ty, base)?, fields_of(schema, ty, now)?);
        let index = fields.position(&name)?;
        (ty, base, now) = (fields.ty(index), fields.part(old, index)?, fields.part(new, index)?);
        route.push(index);
    }
    Some(route)
}

/// Takes the part at a route out of a patch, and returns whether nothing is left.
fn take_out(patch: &mut Patch, route: &[usize]) -> bool {
    let Some((first, rest)) = route.split_first() else { return true };
    match &mut patch.change {
        Change::Some(inner) => take_out(inner, route),
        Change::Fields(given) | Change::Variant(_, given) => {
            given.retain_mut(|(index, part)| index != first || !take_out(part, rest));
            given.is_empty()
        }
        _ => false,
    }
}

impl Level {
    /// The override at a path, or `Some(None)` if there is none. `None` if the path has no standing of its own.
    pub(super) fn override_at(
        &self,
        id: EntityId,
        component: usize,
        path: &str,
    ) -> Option<Option<&Patch>> {
        let held = self.node(id)?.held(component)?;
        let route = route(
            &self.schema,
            &self.field_type(component),
            [held.base.as_deref()?, &held.value],
            path,
        )?;
        let mut patch = self.patch(id, component);
        for index in route {
            patch.is_none_or(|patch| !matches!(patch.change, Change::Replace(_))).then_some(())?;
            patch = patch.and_then(|patch| patch.field(index));
        }
        Some(patch.filter(|patch| patch.change != Patch::EMPTY.change))
    }

    /// `None` for a value that is not inherited, or is in one that has one standing as a whole.
    pub fn standing(&self, id: EntityId, component: usize, path: &str) -> Option<Standing> {
        let found = self.override_at(id, component, path)?;
        Some(found.map_or(Standing::Inherited, |_| Standing::Overridden))
    }

    /// Whether the level says anything of a component of an entity.
    pub fn overrides_any(&self, id: EntityId, component: usize) -> bool {
        self.patch(id, component).is_some()
    }

    /// Whether the level gives an instance a component that its archetype does not.
    pub fn is_added(&self, id: EntityId, component: usize) -> bool {
        let is_own = self.held(id, component).is_ok_and(|held| held.base.is_none());
        is_own && self.nodes[&id].member.is_some() && self.patch(id, component).is_some()
    }

    /// Whether the level puts an entity under a part of an instance.
    pub fn is_added_child(&self, id: EntityId) -> bool {
        let parent = self
            .node(id)
            .filter(|node| !node.is_inherited())
            .and_then(|node| self.node(node.parent?));
        parent.is_some_and(|parent| parent.member.is_some())
    }

    /// Whether a part of an instance differs from its archetype.
    pub fn is_overridden(&self, id: EntityId) -> bool {
        let differs = self.rows.get(&id).is_some_and(|row| {
            !(row.given.is_empty()
                && row.keys.remove.is_empty()
                && row.keys.remove_children.is_empty())
        });
        differs && self.node(id).is_some_and(|node| node.member.is_some())
    }

    /// The archetype's components that the entity lacks.
    pub fn removed_components(&self, id: EntityId) -> Vec<usize> {
        let (Some(row), Some(node)) = (self.rows.get(&id), self.node(id)) else {
            return Vec::new();
        };
        let inherited = row
            .keys
            .remove
            .iter()
            .filter(|name| node.planned().is_some_and(|one| one.component(name).is_some()));
        let indices = inherited
            .filter_map(|name| self.schema.types().element_offset(self.schema.find(name)?));
        indices.filter(|&index| node.held(index).is_none()).collect()
    }

    /// The names of the archetype's children that the entity lacks.
    pub fn removed_children(&self, id: EntityId) -> Vec<String> {
        let Some((family, place)) = self.node(id).and_then(|node| node.member.as_ref()) else {
            return Vec::new();
        };
        let gone = family.children[*place].iter().filter(|&&child| family.ids[child].is_none());
        gone.map(|&child| family.archetype.entities()[child].name().into()).collect()
    }

    /// Has a value follow the archetype again. With an empty path it is the whole component: one that was added goes, and
    /// one that was removed comes back.
    pub fn revert(
        &mut self,
        id: EntityId,
        component: usize,
        path: &str,
    ) -> Result<(), Diagnostics> {
        self.checked(id, |level| level.revert_unchecked(id, component, path))
    }

    pub(crate) fn revert_unchecked(&mut self, id: EntityId, component: usize, path: &str) {
        let base = self
            .held(id, component)
            .ok()
            .and_then(|held| Some((held.base.clone()?, held.value.clone())));
        let name = self.type_at(component).name.clone();
        let mut patch = self.patch(id, component).cloned().filter(|_| !path.is_empty());
        if let Some((base, now)) = base
            && let Some(route) =
                route(&self.schema, &self.field_type(component), [&base, &now], path)
        {
            patch.take_if(|patch| take_out(patch, &route));
        }
        if self.node(id).is_none_or(|node| node.member.is_none()) || !self.rows.contains_key(&id) {
            return;
        }
        self.change(id, |row| {
            row.keys.remove.retain(|gone| !path.is_empty() || *gone != name);
            row.set_patch(component, patch);
        });
        self.settle();
    }

    /// Brings back a child that the level has removed.
    pub fn restore_child(&mut self, id: EntityId, name: &str) {
        let Some((family, place)) = self.node(id).and_then(|node| node.member.clone()) else {
            return;
        };
        let mut planned = family.archetype.entities().iter();
        let Some(child) = planned.find(|child| child.parent == Some(place) && child.name() == name)
        else {
            return;
        };
        self.change(id, |row| row.keys.remove_children.retain(|gone| !is_called(child, gone)));
        self.settle();
    }

    /// Takes back all that the level says of an instance, but where it is and the children that it adds.
    pub fn revert_instance(&mut self, id: EntityId) -> Result<(), Diagnostics> {
        let Some(root) = self.node(id).and_then(|node| node.instance()) else { return Ok(()) };
        let pose = self.pose(root);
        for id in self.units[&root].clone() {
            if self.is_overridden(id) {
                self.change(id, |row| {
                    let components = Vec::from_iter(row.given.iter().map(|given| given.index));
                    components.into_iter().for_each(|component| row.set_patch(component, None));
                    (row.keys.remove, row.keys.remove_children) = Default::default();
                });
            }
        }
        self.settle();
        self.give_a_place(root)?;
        self.set_pose(root, super::Pose { scale: self.pose(root).scale, ..pose })
    }
}
