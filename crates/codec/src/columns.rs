//! [`Columns`]: where a load puts the components that it reads by their plan.

use crate::plan::Plan;
use muster_core::{Column, Schema, TypeInfo, TypeRegistry, ValueMut};
use muster_model::QuickEntity;

/// The typed columns that a load streams into.
pub struct Columns<'a> {
    registry: &'static TypeRegistry,
    new_column: &'a dyn Fn(&'static TypeInfo) -> Option<Column>,
    /// By component: not yet asked for, no plan, or a plan and its column.
    by_component: Vec<Option<Option<(Plan, Column)>>>,
    /// The different lists of components that the entities have.
    shapes: Vec<Vec<usize>>,
    shape_ids: foldhash::HashMap<Vec<usize>, usize>,
    /// The components of the entity being read, and the shape of the one before.
    current: Vec<usize>,
    last_shape: usize,
    in_order: bool,
}

impl<'a> Columns<'a> {
    pub fn new(
        registry: &'static TypeRegistry,
        new_column: &'a dyn Fn(&'static TypeInfo) -> Option<Column>,
    ) -> Self {
        let by_component = registry.components().iter().map(|_| None).collect();
        Self {
            registry,
            new_column,
            by_component,
            shapes: Vec::new(),
            shape_ids: Default::default(),
            current: Vec::new(),
            last_shape: 0,
            in_order: true,
        }
    }

    pub fn schema(&self) -> &'static Schema {
        self.registry.schema()
    }

    /// The component that a key names exactly, at today's version.
    #[inline]
    pub fn find(&mut self, key: &str) -> Option<usize> {
        // Most entities have the components of the one before, which saves hashing.
        let guess = self
            .shapes
            .get(self.last_shape)
            .and_then(|shape| shape.get(self.current.len()).copied());
        let index = guess
            .filter(|&index| matches!(&self.by_component[index], Some(Some((plan, _))) if plan.key == key))
            .or_else(|| {
                let schema = self.schema();
                schema
                    .types()
                    .element_offset(schema.find(key.split('@').next()?).filter(|ty| ty.component)?)
            })?;
        (self.column(index)?.0.key == key).then_some(index)
    }

    #[inline]
    fn column(&mut self, index: usize) -> Option<&mut (Plan, Column)> {
        if self.by_component.get(index)?.is_none() {
            self.prepare(index);
        }
        self.by_component[index].as_mut()?.as_mut()
    }

    #[cold]
    fn prepare(&mut self, index: usize) {
        let plan = Plan::new(self.registry, index);
        self.by_component[index] =
            Some(plan.and_then(|plan| (self.new_column)(plan.info).map(|column| (plan, column))));
    }

    /// Starts a component of the current entity, at its default.
    #[inline(always)]
    pub fn push(&mut self, index: usize) -> Option<(&Plan, ValueMut<'_>)> {
        self.column(index)?;
        // A save writes them in order, and then there is no need to look for a second one.
        self.in_order &= self.current.last().is_none_or(|&last| last < index);
        (self.in_order || !self.current.contains(&index)).then(|| self.current.push(index))?;
        let (plan, column) = self.by_component[index].as_mut()?.as_mut()?;
        Some((plan, column.push(plan.info)))
    }

    /// Ends the current entity, which `read` has the id and the parent of. If that is `None`, it takes
    /// the entity's components back.
    #[inline]
    pub fn finish(&mut self, read: Option<(u64, Option<u64>)>) -> Option<QuickEntity> {
        let Some((id, parent)) = read else {
            for index in std::mem::take(&mut self.current) {
                self.column(index)?.1.discard_last();
            }
            return None;
        };
        if self.shapes.get(self.last_shape) != Some(&self.current) {
            self.last_shape = *self.shape_ids.entry(self.current.clone()).or_insert_with(|| {
                self.shapes.push(self.current.clone());
                self.shapes.len() - 1
            });
        }
        self.current.clear();
        Some(QuickEntity { id, parent, shape: self.last_shape })
    }

    /// The columns that the entities of a shape have their components in.
    pub fn of_shape(
        &mut self,
        shape: usize,
    ) -> impl Iterator<Item = (&'static TypeInfo, &mut Column)> {
        let (shape, all) = (&self.shapes[shape], self.by_component.iter_mut().flatten().flatten());
        all.filter(|(plan, _)| shape.contains(&plan.index))
            .map(|(plan, column)| (plan.info, column))
    }
}
