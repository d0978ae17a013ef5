//! [`Placed`]: what a level says of one entity of an archetype.

use crate::{merge::merged, patch::Patch, values::saved_only};
use muster_core::{EntityId, FieldType, Schema, Segment, Value};

/// An instance's overrides as they were given. A level is saved with these plus what changed since,
/// so an override that equals the archetype's value stays, and an `Append` stays an `Append`.
#[derive(Debug, Default, Clone)]
pub struct Placed {
    /// Each component's name, and its patch.
    pub overrides: Vec<(String, Patch)>,
    /// Removals that the entity does not show: of a component that the archetype lacks just now,
    /// or of one that the level then adds afresh.
    pub remove: Vec<String>,
    /// Removed children that the archetype lacks just now.
    pub remove_children: Vec<String>,
    /// The entity was the child of this name until a reload took that out of the archetype.
    pub orphan: Option<String>,
}

impl Placed {
    pub fn given(&self, component: &str) -> Option<&Patch> {
        self.overrides.iter().find(|(name, _)| name == component).map(|(_, patch)| patch)
    }

    pub fn set_given(&mut self, component: &str, given: Option<Patch>) {
        self.overrides.retain(|(name, _)| name != component);
        self.overrides.extend(given.map(|given| (component.to_owned(), given)));
    }

    /// Replaces each entity in the overrides; `None` means nobody.
    pub fn remap(&mut self, mut map: impl FnMut(EntityId) -> Option<EntityId>) {
        self.overrides.iter_mut().for_each(|(_, patch)| patch.remap(&mut map));
    }

    /// Records that `written`, which may be partial, went to `path`, and left the value `whole`.
    pub fn pin(&mut self, schema: &Schema, name: &str, path: &str, written: &Value, whole: &Value) {
        let (ty, path) = (FieldType::Named(name.into()), Segment::parse(path).unwrap_or_default());
        let mut given = self.given(name).cloned().unwrap_or(Patch::EMPTY);
        given.overlay(Patch::of_write(schema, &ty, &path, written, whole));
        self.set_given(name, Some(given));
    }

    /// The whole value that a component's overrides give, over `base` or else over the default.
    pub fn overridden(&self, schema: &Schema, name: &str, base: Option<&Value>) -> Option<Value> {
        merged(schema, schema.find(name)?, base, self.given(name)?, None)
    }

    /// What a level must say of a component whose saved value is `now`: the overrides as they were
    /// given, and what has changed since. `None` if the archetype says it all.
    pub fn to_save(
        &self,
        schema: &Schema,
        name: &str,
        now: &Value,
        base: Option<&Value>,
    ) -> Option<Patch> {
        let ty = FieldType::Named(name.into());
        let changes_since = |mut loaded: Value| {
            saved_only(schema, &ty, &mut loaded);
            Patch::between(schema, &ty, &loaded, now)
        };
        match (self.given(name), self.overridden(schema, name, base), base) {
            (Some(given), Some(loaded), _) => {
                let mut overrides = given.clone();
                changes_since(loaded).into_iter().for_each(|changes| overrides.overlay(changes));
                Some(overrides)
            }
            (None, _, Some(base)) => changes_since(base.clone()),
            _ => Some(Patch::from_value(schema, &ty, now)),
        }
    }
}
