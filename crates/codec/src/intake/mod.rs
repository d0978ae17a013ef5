//! [`Intake`]: what a load holds between reading a file and spawning it.

pub(crate) mod bases;
pub(crate) mod columns;
mod following;
pub(crate) mod references;

use bases::Bases;
use columns::{Columns, NewColumn};
use muster_core::TypeRegistry;
use muster_model::{Archetype, FindArchetype, LiveIds, QuickEntity, SceneReader, UnreadOverrides};
use muster_syntax::Dialect;
use references::References;
use std::sync::Arc;

/// The typed components of a scene's entities.
pub struct Intake<'a> {
    pub columns: Columns<'a>,
    pub references: References,
    pub(crate) bases: Bases<'a>,
    /// For the load to fill, once the entities exist that overrides refer to.
    pub live_ids: LiveIds,
}

impl<'a> Intake<'a> {
    pub fn new(
        registry: &'static TypeRegistry,
        new_column: NewColumn<'a>,
        find: Option<FindArchetype<'a>>,
    ) -> Self {
        Self {
            columns: Columns::new(registry, new_column),
            references: References::default(),
            bases: Bases::new(registry, find),
            live_ids: LiveIds::default(),
        }
    }

    /// Ends the current entity, and adds it to the scene. `overrides` is its text, if it has any.
    #[inline]
    pub(crate) fn add(
        &mut self,
        entity: QuickEntity,
        overrides: Option<(&str, Dialect)>,
        scene: &mut SceneReader<'_>,
    ) {
        let schema = self.columns.registry.schema();
        let overrides = overrides.map(|(text, dialect)| {
            Arc::new(UnreadOverrides::new(schema, text, dialect, self.live_ids.clone()))
        });
        scene.add_quick(entity, self.columns.finish(), overrides, &mut self.references.mentions);
    }

    /// Takes back all that was read of the current entity.
    pub(crate) fn abandon(&mut self) {
        self.columns.abandon();
        self.references.abandon();
    }

    /// Adds an entity that is just as its archetype has it, and gives its record.
    pub fn add_unchanged(&mut self, archetype: &Archetype, index: usize) -> Option<u32> {
        let member = self.bases.root(archetype.name())?.at(index);
        let added = self.bases.add_rest(member, &[], &mut self.columns);
        if added.is_none() {
            self.abandon();
        }
        added.map(|()| self.columns.finish())
    }
}
