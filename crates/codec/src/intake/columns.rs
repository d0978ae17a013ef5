//! [`Columns`]: the components that a load has read, by their type.

use muster_core::{
    __private::{Plan, Prior},
    Column, OwnedValue, Source, TypeRegistry, ValueMut, ValueRef,
};
use muster_model::component_key;
use std::any::Any;

/// Makes the column of the component that has this place in the registry.
pub type NewColumn<'a> = &'a dyn Fn(usize) -> Column;

/// The components of one entity are a *record*, and the list of their types is its *shape*.
pub struct Columns<'a> {
    pub(super) registry: &'static TypeRegistry,
    new_column: NewColumn<'a>,
    /// By the component's place in the registry.
    slots: Vec<Option<Slot>>,
    /// Each is sorted.
    shapes: Vec<Vec<u32>>,
    shape_ids: foldhash::HashMap<Vec<u32>, u32>,
    last_shape: u32,
    /// Each record's shape, and where its rows start.
    records: Vec<(u32, usize)>,
    /// For each component of each record, its row in its column.
    rows: Vec<u32>,
    /// The components of the record that is being read.
    current: Vec<u32>,
}

struct Slot {
    plan: &'static Plan,
    column: Column,
    /// Whether the record that is being read has this component.
    is_current: bool,
}

impl<'a> Columns<'a> {
    pub(super) fn new(registry: &'static TypeRegistry, new_column: NewColumn<'a>) -> Self {
        // Resources come after the components, and so have no slot.
        let slots = registry.components().iter().map(|_| None).collect();
        let (shapes, shape_ids, records, rows, current) = Default::default();
        Self {
            registry,
            new_column,
            slots,
            shapes,
            shape_ids,
            last_shape: 0,
            records,
            rows,
            current,
        }
    }

    /// The component that a key names exactly, at today's version.
    #[inline]
    pub(crate) fn find(&self, key: &str) -> Option<usize> {
        let Some(index) = self.registry.index_by_name(key) else { return self.find_versioned(key) };
        let info = self.registry.listed()[index];
        (info.version() == 1 && (info.aliases().is_empty() || info.name() == key)).then_some(index)
    }

    fn find_versioned(&self, key: &str) -> Option<usize> {
        let index = self.registry.index_by_name(key.split_once('@')?.0)?;
        let info = self.registry.listed()[index];
        (component_key(info.name(), info.version()) == key).then_some(index)
    }

    /// Adds a component to the current record, by giving its column to `push`. `None` if the record has
    /// it already.
    #[inline(always)]
    fn start<'s, R>(
        &'s mut self,
        index: usize,
        push: impl FnOnce(&'static Plan, &'s mut Column) -> Option<R>,
    ) -> Option<R> {
        let slot = self.slots.get_mut(index)?.get_or_insert_with(|| Slot {
            plan: self.registry.listed()[index].plan(),
            column: (self.new_column)(index),
            is_current: false,
        });
        let pushed = if slot.is_current { None } else { push(slot.plan, &mut slot.column) }?;
        slot.is_current = true;
        self.current.push(index as u32);
        Some(pushed)
    }

    /// Starts a component of the current record, for a reader to fill in.
    #[inline(always)]
    pub(crate) fn push(&mut self, index: usize) -> Option<(&'static Plan, &mut dyn Any, Prior)> {
        self.start(index, |plan, column| {
            column.push(plan.info).map(|(component, prior)| (plan, component, prior))
        })
    }

    /// Adds a whole component.
    pub fn push_owned(&mut self, index: usize, value: OwnedValue) -> Option<()> {
        self.start(index, |_, column| {
            column.push_owned(value);
            Some(())
        })
    }

    /// Adds a clone of `value`, with no box if it has a default to be assigned over.
    pub(super) fn push_clone(&mut self, index: usize, value: ValueRef<'_>) -> Option<()> {
        match value.type_info().plan().has_default {
            true => {
                self.push(index).map(|(plan, component, _)| plan.assign(component, value.any()))
            }
            false => self.push_owned(index, value.to_owned_value()),
        }
    }

    /// Adds a default of each component that those of the current record require, and says whether there
    /// was any. `None` if one has required fields.
    #[inline]
    pub(crate) fn add_required(&mut self) -> Option<bool> {
        let (registry, given, mut next) = (self.registry, self.current.len(), 0);
        while let Some(&index) = self.current.get(next).filter(|_| registry.has_requirements()) {
            for required in registry.listed()[index as usize].requires() {
                let index = registry.index_by_id(required.id())?;
                if !self.has_index(index) {
                    self.push_owned(index, required.create().ok()?)?;
                }
            }
            next += 1;
        }
        Some(self.current.len() > given)
    }

    /// A component that the current record has.
    pub(super) fn current_mut(&mut self, index: usize) -> Option<ValueMut<'_>> {
        let slot = self.slots[index].as_mut()?;
        Some(slot.column.get_mut(slot.column.next_row() - 1, slot.plan.info))
    }

    pub(super) fn has_index(&self, index: usize) -> bool {
        self.slots.get(index).and_then(Option::as_ref).is_some_and(|slot| slot.is_current)
    }

    /// Whether the current record has the component that is called exactly this.
    pub(crate) fn has(&self, name: &str) -> bool {
        let index = self.registry.index_by_name(name);
        index.is_some_and(|index| {
            self.registry.listed()[index].name() == name && self.has_index(index)
        })
    }

    /// Ends the current record, and gives its number.
    #[inline]
    pub fn finish(&mut self) -> u32 {
        self.current.sort_unstable();
        if !self
            .shapes
            .get(self.last_shape as usize)
            .is_some_and(|last| last.iter().eq(&self.current))
        {
            self.last_shape = self.shape_ids.get(&self.current).copied().unwrap_or_else(|| {
                self.shape_ids.insert(self.current.clone(), self.shapes.len() as u32);
                self.shapes.push(self.current.clone());
                self.shapes.len() as u32 - 1
            });
        }
        self.records.push((self.last_shape, self.rows.len()));
        for index in self.current.drain(..) {
            if let Some(slot) = &mut self.slots[index as usize] {
                slot.is_current = false;
                self.rows.push(slot.column.next_row() - 1);
            }
        }
        self.records.len() as u32 - 1
    }

    pub(super) fn abandon(&mut self) {
        for index in self.current.drain(..) {
            if let Some(slot) = &mut self.slots[index as usize] {
                slot.is_current = false;
                slot.column.discard_last();
            }
        }
    }

    /// How many shapes there are.
    pub fn shape_count(&self) -> usize {
        self.shapes.len()
    }

    #[inline]
    pub fn shape_of(&self, record: u32) -> usize {
        self.records[record as usize].0 as usize
    }

    /// Lends each component of the records, which are of one shape, that can hold a reference.
    pub fn each_with_references<E>(
        &mut self,
        records: &[u32],
        mut visit: impl FnMut(usize, ValueMut<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(&first) = records.first() else { return Ok(()) };
        for (part, &index) in self.shapes[self.shape_of(first)].iter().enumerate() {
            let slot = self.slots[index as usize].as_mut();
            let Some(slot) = slot.filter(|slot| slot.plan.info.holds_entities()) else { continue };
            for (place, &record) in records.iter().enumerate() {
                let row = self.rows[self.records[record as usize].1 + part];
                visit(place, slot.column.get_mut(row, slot.plan.info))?;
            }
        }
        Ok(())
    }

    /// Hands over the components of the records, which are of one shape: a source for each type,
    /// with its place in the registry.
    pub fn drain(&mut self, records: &[u32], take: impl FnOnce(Vec<(usize, Source<'_>)>)) {
        let Some(&first) = records.first() else { return };
        let shape = &self.shapes[self.shape_of(first)];
        let rows_of = |part: usize| {
            Vec::from_iter(
                records.iter().map(|&record| self.rows[self.records[record as usize].1 + part]),
            )
        };
        let rows = Vec::from_iter((0..shape.len()).map(rows_of));
        let (mut slots, mut next) = (self.slots.iter_mut(), 0);
        let sources = shape.iter().zip(&rows).filter_map(|(&index, rows)| {
            let skipped = index as usize - std::mem::replace(&mut next, index as usize + 1);
            let slot = slots.nth(skipped)?.as_mut()?;
            Some((index as usize, Source::draining(&mut slot.column, rows)))
        });
        take(sources.collect());
    }
}
