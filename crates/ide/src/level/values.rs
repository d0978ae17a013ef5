//! Editing an entity's components.

use super::{Held, Level, RESOURCES, refusal};
use muster_core::{EntityId, Segment, Value};
use muster_model::{Patch, Reviser, each_entity, is_entity_name, merged, unmet};
use muster_syntax::{Diagnostic, Diagnostics};
use std::sync::Arc;

impl Level {
    pub(super) fn held(&self, id: EntityId, component: usize) -> Result<&Held, Diagnostics> {
        let held = self.node(id).and_then(|node| node.held(component));
        held.ok_or_else(|| refusal(format!("the entity has no `{}`", self.type_at(component).name)))
    }

    pub(super) fn patch(&self, id: EntityId, component: usize) -> Option<&Patch> {
        self.rows.get(&id)?.patch(component)
    }

    /// Makes an edit of one entity, and fails if that gives it a fault. The caller then undoes it.
    pub(super) fn checked(
        &mut self,
        id: EntityId,
        edit: impl FnOnce(&mut Self),
    ) -> Result<(), Diagnostics> {
        let before = self.refusals(id);
        edit(self);
        self.settle();
        let mut faults = self.refusals(id);
        // What was wrong before may stay so, or it could not be mended step by step.
        for old in before {
            faults.iter().position(|new| new.kind() == old.kind()).map(|at| faults.remove(at));
        }
        faults.into_iter().map(Diagnostic::into_error).collect::<Diagnostics>().into_result()
    }

    fn give(&mut self, id: EntityId, component: usize, patch: Option<Patch>) {
        // A child that is referred to needs a row, as that holds its id.
        let mut targets = Vec::new();
        if let Some(patch) = &patch {
            each_entity(&patch.component_value(&self.schema, component), &mut |target| {
                targets.push(target)
            });
        }
        targets.into_iter().for_each(|target| self.list(target));
        self.change(id, |row| row.set_patch(component, patch));
    }

    /// Sets the value at a path. An instance then overrides it, even if its archetype has the same.
    pub fn set(
        &mut self,
        id: EntityId,
        component: usize,
        path: &str,
        value: &Value,
    ) -> Result<(), Diagnostics> {
        self.set_all(id, component, &[(path.into(), value.clone())])
    }

    pub(super) fn set_all(
        &mut self,
        id: EntityId,
        component: usize,
        writes: &[(String, Value)],
    ) -> Result<(), Diagnostics> {
        if writes.is_empty() {
            return Ok(());
        }
        let (schema, ty, held) =
            (&*self.schema, self.field_type(component), self.held(id, component)?);
        let mut whole = Value::clone(&held.value);
        for (path, value) in writes {
            let missing =
                || refusal(format!("`{}` has no `{path}` just now", self.nodes[&id].label));
            *ty.part_mut(schema, &mut whole, path).ok_or_else(missing)?.1 = value.clone();
        }
        let mut patch = Patch::from_value(schema, &ty, &whole);
        if self.is_placed(id) {
            // This puts sets and maps in order.
            let whole =
                merged(schema, self.type_at(component), None, &patch, None).unwrap_or(whole);
            let given = self.patch(id, component);
            patch = given.cloned().unwrap_or(Patch::EMPTY);
            for (path, value) in writes {
                let written = (&Segment::parse(path)?[..], value);
                patch.overlay(Patch::of_write(
                    schema,
                    &ty,
                    written,
                    (held.base.as_deref(), given),
                    &whole,
                ));
            }
        }
        self.checked(id, |level| level.give(id, component, Some(patch)))
    }

    /// Gives a component a whole value, by the least change to its overrides.
    pub fn set_whole(
        &mut self,
        id: EntityId,
        component: usize,
        value: &Value,
    ) -> Result<(), Diagnostics> {
        self.checked(id, |level| level.restate(id, component, value))
    }

    /// The same for a value that the entity has had, and which therefore needs no check.
    pub(super) fn restate(&mut self, id: EntityId, component: usize, value: &Value) {
        let (ty, held) = (self.field_type(component), self.held(id, component).ok());
        if held.is_some_and(|held| *held.value == *value) {
            return;
        }
        let patch = match held.and_then(|held| held.base.as_deref()) {
            Some(base) => Reviser::of_saved(&self.schema).revise_to(
                &ty,
                Some(base),
                self.patch(id, component),
                value,
            ),
            None => Some(Patch::from_value(&self.schema, &ty, value)),
        };
        self.give(id, component, patch);
    }

    /// Adds a component, with its default unless a value is given. One that the level has removed comes back.
    pub fn add_component(
        &mut self,
        id: EntityId,
        component: usize,
        value: Option<&Value>,
    ) -> Result<(), Diagnostics> {
        let (ty, named) = (self.type_at(component), self.field_type(component));
        if ty.resource != (id == RESOURCES) {
            return Err(refusal(format!("`{}` is a {}, so it cannot go here", ty.name, ty.role())));
        }
        let name = ty.name.clone();
        if value.is_none() && self.removed_components(id).contains(&component) {
            return self.checked(id, |level| {
                level.change(id, |row| row.keys.remove.retain(|gone| *gone != name))
            });
        }
        if self.held(id, component).is_ok() {
            return Ok(());
        }
        let whole =
            value.or(ty.default.as_ref().filter(|default| !matches!(default, Value::Struct(_))));
        let patch =
            whole.map_or(Patch::EMPTY, |value| Patch::from_value(&self.schema, &named, value));
        self.checked(id, |level| level.give(id, component, Some(patch)))
    }

    pub fn remove_component(&mut self, id: EntityId, component: usize) -> Result<(), Diagnostics> {
        let is_inherited = self.held(id, component)?.base.is_some();
        let others = self.nodes[&id]
            .components
            .iter()
            .map(|held| held.index)
            .filter(|&index| index != component);
        if let Some(requirement) =
            unmet(&self.schema, others).iter().find(|one| one.index == component)
        {
            return Err(requirement.removed().into());
        }
        // What only this component required stays, as it does in a world.
        let implied = self.nodes[&id].components.iter().filter(|held| {
            held.index != component && held.base.is_none() && self.patch(id, held.index).is_none()
        });
        for held in Vec::from_iter(implied.cloned()) {
            let patch = Patch::from_value(&self.schema, &self.field_type(held.index), &held.value);
            self.give(id, held.index, Some(patch));
        }
        let name = self.type_at(component).name.clone();
        self.checked(id, |level| {
            level.change(id, |row| {
                row.given.retain(|given| given.index != component);
                row.keys.disabled_components.retain(|disabled| *disabled != name);
                row.keys.remove.extend(is_inherited.then_some(name));
            })
        })
    }

    /// Calls a method of a linked component, and keeps what it makes of that. Returns its result.
    pub fn call(
        &mut self,
        id: EntityId,
        component: usize,
        method: &str,
        args: &[Value],
    ) -> Result<Option<Value>, Diagnostics> {
        let Some(mut live) =
            self.engine.live(component, &self.held(id, component)?.value).transpose()?
        else {
            return Ok(None);
        };
        let (before, returned) = (live.to_value(), live.call(method, args)?);
        if live.to_value() != before {
            self.set_whole(id, component, &live.to_value())?;
        }
        Ok(Some(returned))
    }

    /// A component as an inspector shows it: with its computed fields if it is linked, and otherwise without them.
    pub(crate) fn shown_value(&self, held: &Held) -> Arc<Value> {
        let within = self.schema.types_within(self.type_at(held.index), |_| true);
        if !within.iter().flat_map(|ty| ty.all_fields()).any(|field| field.computed) {
            return Arc::clone(&held.value);
        }
        let settable = || {
            Patch::from_value(&self.schema, &self.field_type(held.index), &held.value)
                .component_value(&self.schema, held.index)
        };
        Arc::new(
            self.engine
                .live(held.index, &held.value)
                .and_then(Result::ok)
                .map_or_else(settable, |live| live.to_value()),
        )
    }

    /// Switches an entity, or one of its components, on or off.
    pub fn set_enabled(&mut self, id: EntityId, component: Option<usize>, is_enabled: bool) {
        let name = component.map(|component| self.type_at(component).name.clone());
        self.change(id, |row| match name {
            Some(name) => {
                row.keys.disabled_components.retain(|disabled| *disabled != name);
                row.keys.disabled_components.extend((!is_enabled).then_some(name));
            }
            None => row.keys.disabled = !is_enabled,
        });
        self.settle();
    }

    /// Gives an entity the name that other scenes and game code know it by, or takes that away.
    pub fn set_name(&mut self, id: EntityId, name: Option<&str>) -> Result<(), Diagnostics> {
        match name {
            Some(name) if !is_entity_name(name) => {
                return Err(refusal(format!(
                    "{name:?} cannot be a name, as it is empty or a number"
                )));
            }
            Some(name) if self.named(name).is_some_and(|other| other != id) => {
                return Err(refusal(format!("another entity is called {name:?} already")));
            }
            _ => self.change(id, |row| row.name = name.map(String::from)),
        }
        self.settle();
        Ok(())
    }

    pub(super) fn named(&self, name: &str) -> Option<EntityId> {
        self.rows.iter().find(|(_, row)| row.name.as_deref() == Some(name)).map(|(id, _)| *id)
    }

    /// The components and fields of an entity that the schema lacks.
    pub fn unknown_data(&self, id: EntityId) -> Vec<String> {
        let Some(row) = self.rows.get(&id) else { return Vec::new() };
        let fields = row.given.iter().flat_map(|given| {
            let fields = given.unknown.iter().flat_map(|unknown| &unknown.1);
            fields.map(|field| format!("{}.{}", self.type_at(given.index).name, field.name))
        });
        row.unknown.iter().map(|(key, _)| key.clone()).chain(fields).collect()
    }
}
