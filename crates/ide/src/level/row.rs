//! [`Row`]: what a level's file says of one entity.

use muster_core::{EntityId, Value};
use muster_model::{OptionalKeys, Patch, UnknownField};
use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Row {
    /// It has a row too.
    pub parent: Option<EntityId>,
    /// Its place among the rows under that.
    pub rank: u64,
    /// Its id in the file, if that is a name.
    pub name: Option<String>,
    pub keys: OptionalKeys,
    /// Overrides, if the keys place an archetype or a child; otherwise whole values.
    pub given: Vec<Given>,
    /// The components that the schema lacks, by their key as written.
    pub unknown: Vec<(String, Value)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Given {
    /// The component's place in the schema.
    pub index: usize,
    pub patch: Patch,
    /// The fields that the schema lacks, with the value that they were read in.
    pub unknown: Option<Arc<(Value, Vec<UnknownField>)>>,
}

impl Row {
    pub fn of_child(parent: Option<EntityId>, name: &str) -> Self {
        let keys = OptionalKeys { child: Some(name.into()), ..OptionalKeys::default() };
        Self { parent, keys, ..Self::default() }
    }

    /// Whether it only names a child.
    pub fn is_bare(&self) -> bool {
        let name = self.keys.child.as_deref();
        name.is_some_and(|name| {
            *self == Self { rank: self.rank, ..Self::of_child(self.parent, name) }
        })
    }

    pub fn given(&self, component: usize) -> Option<&Given> {
        self.given.iter().find(|given| given.index == component)
    }

    pub fn patch(&self, component: usize) -> Option<&Patch> {
        self.given(component).map(|given| &given.patch)
    }

    /// With no patch the component is left out, unless it has unknown fields to keep.
    pub fn set_patch(&mut self, component: usize, patch: Option<Patch>) {
        let unknown = self.given(component).and_then(|given| given.unknown.clone());
        self.given.retain(|given| given.index != component);
        if let Some(patch) = patch.or(unknown.as_ref().map(|_| Patch::EMPTY)) {
            let place = self.given.partition_point(|given| given.index < component);
            self.given.insert(place, Given { index: component, patch, unknown });
        }
    }

    /// Replaces each entity that it refers to. `None` means nobody.
    pub fn remap(&mut self, mut map: impl FnMut(EntityId) -> Option<EntityId>) {
        self.given.iter_mut().for_each(|given| given.patch.remap(&mut map));
    }
}
