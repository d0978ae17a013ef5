//! How to get at a component's saved fields with no [`Value`] in between, worked out once.

#![allow(missing_docs, reason = "public only for Muster's other crates")]

use super::values::check_storable;
use crate::read::component::key;
use muster_core::{
    __private::{Bounds, Peek, Place},
    Column, FieldInfo, FieldType, Fields, OwnedValue, Rules, Schema, TypeInfo, TypeRegistry, Value,
    ValueMut, ValueRef,
};

pub(super) struct Plan {
    /// The component's place in the registry, and so in the schema.
    pub index: usize,
    pub info: &'static TypeInfo,
    pub key: String,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub info: &'static FieldInfo,
    pub kind: FieldKind,
    bounds: Bounds,
}

pub enum FieldKind {
    /// An `f32`, or a vector of this many.
    Floats(usize),
    Bool,
    Text,
    /// Whether it is signed.
    Integer(bool),
    /// An enum with no data, and each of its values.
    Choice(Vec<OwnedValue>),
    Other,
}

/// The value of a field of any kind but the last.
pub enum Cell<'a> {
    Floats(&'a [f32]),
    Bool(bool),
    Text(&'a str),
    Integer(i128),
    Choice(usize),
}

impl Plan {
    /// `None` for a component that needs the general way: one with properties or references, or
    /// that is not a struct with named fields.
    pub fn new(registry: &TypeRegistry, index: usize) -> Option<Self> {
        let (info, ty) = (registry.components()[index], &registry.schema().types()[index]);
        let plain = ty.variants.is_empty()
            && !Fields::of_struct(ty).is_positional()
            && !info.holds_entities();
        let saved = info.fields().iter().filter(|field| field.flags().serialized);
        let fields = saved.map(|info| (!info.is_property()).then(|| Field::new(info)));
        Some(Self {
            index,
            info,
            key: key(info.name(), info.version()),
            fields: fields.collect::<Option<_>>().filter(|_| plain)?,
        })
    }
}

impl FieldKind {
    fn of(info: &'static TypeInfo) -> Self {
        let choices = info.variants().iter().map(|variant| {
            let value = variant.fields().is_empty().then(|| Value::variant(variant.name()))?;
            info.create_from(&value, Rules::Stored).ok()
        });
        let sample = info.create().ok();
        match sample.as_ref().and_then(|sample| sample.view().classify()) {
            Some(Peek::Bool(_)) => Self::Bool,
            Some(Peek::Text(_)) => Self::Text,
            Some(peek) if let Some(floats) = peek.floats() => Self::Floats(floats.len()),
            Some(peek)
                if let Some((min, _)) = peek.integer().and(info.field_type().integer_bounds()) =>
            {
                Self::Integer(min < 0)
            }
            _ => choices
                .collect::<Option<Vec<_>>>()
                .filter(|all| !all.is_empty())
                .map_or(Self::Other, Self::Choice),
        }
    }
}

impl Field {
    pub fn new(info: &'static FieldInfo) -> Self {
        Self { info, kind: FieldKind::of(info.type_info()), bounds: Bounds::new(info.range()) }
    }

    pub fn ty(&self) -> &'static FieldType {
        self.info.field_type()
    }

    /// `None` if it takes [`value`](Self::value).
    #[inline(always)]
    pub fn get<'a>(&self, component: ValueRef<'a>) -> Option<Cell<'a>> {
        Some(match component.peek(self.info)? {
            Peek::F32(x) => Cell::Floats(std::slice::from_ref(x)),
            Peek::Vec3(vector) => Cell::Floats(vector.as_ref()),
            Peek::Bool(&flag) => Cell::Bool(flag),
            Peek::Text(text) => Cell::Text(text),
            Peek::Other(any) if matches!(self.kind, FieldKind::Choice(_)) => {
                Cell::Choice(self.info.type_info().variant_index(any)?)
            }
            peek => peek.floats().map(Cell::Floats).or(peek.integer().map(Cell::Integer))?,
        })
    }

    pub fn value(&self, component: ValueRef<'_>) -> Result<Value, String> {
        let value = component.field(self.info).map_or(Value::Unreflected, ValueRef::to_saved_value);
        check_storable(&value).map(|()| value).map_err(|why| {
            format!("`{}.{}`: {why}", component.type_info().name(), self.info.name())
        })
    }

    // Each setter gives `None` if the value needs a message, such as one out of range.

    #[inline(always)]
    pub fn set_floats(
        &self,
        component: &mut ValueMut<'_>,
        all: &[f32; 4],
        count: usize,
    ) -> Option<()> {
        all.iter().take(count).all(|&x| self.bounds.contain(x)).then_some(())?;
        component.place(self.info)?.set_floats(all)
    }

    #[inline]
    pub fn set_bool(&self, component: &mut ValueMut<'_>, flag: bool) -> Option<()> {
        let Place::Bool(place) = component.place(self.info)? else { return None };
        *place = flag;
        Some(())
    }

    #[inline]
    pub fn set_text(&self, component: &mut ValueMut<'_>, text: &str) -> Option<()> {
        let Place::Text(place) = component.place(self.info)? else { return None };
        *place = text.to_owned();
        Some(())
    }

    #[inline]
    pub fn set_integer(&self, component: &mut ValueMut<'_>, number: i128) -> Option<()> {
        self.info.range().is_none_or(|range| range.contains(&Value::Int(number))).then_some(())?;
        component.place(self.info)?.set_integer(number)
    }

    #[inline]
    pub fn set_choice(&self, component: &mut ValueMut<'_>, choice: &OwnedValue) -> Option<()> {
        component.reborrow().into_field(self.info)?.copy_from(choice.view()).ok()
    }

    /// Through the component, whose field has the range.
    pub fn set_value(&self, component: &mut ValueMut<'_>, value: &Value) -> Option<()> {
        component.reborrow().with_rules(Rules::Archetype).set_value(self.info.name(), value).ok()
    }
}

/// The typed columns that a load streams into.
pub(super) struct Columns<'a> {
    pub registry: &'static TypeRegistry,
    new_column: &'a dyn Fn(&'static TypeInfo) -> Option<Column>,
    /// By component: not yet asked for, no plan, or a plan and its column.
    pub slots: Vec<Option<Option<(Plan, Column)>>>,
    /// The different lists of components that the entities have.
    pub shapes: Vec<Vec<usize>>,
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
        let slots = registry.components().iter().map(|_| None).collect();
        Self {
            registry,
            new_column,
            slots,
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
            .filter(|&index| matches!(&self.slots[index], Some(Some((plan, _))) if plan.key == key))
            .or_else(|| {
                let schema = self.schema();
                schema
                    .types()
                    .element_offset(schema.find(key.split('@').next()?).filter(|ty| ty.component)?)
            })?;
        (self.slot(index)?.0.key == key).then_some(index)
    }

    #[inline]
    fn slot(&mut self, index: usize) -> Option<&mut (Plan, Column)> {
        if self.slots.get(index)?.is_none() {
            self.prepare(index);
        }
        self.slots[index].as_mut()?.as_mut()
    }

    #[cold]
    fn prepare(&mut self, index: usize) {
        let plan = Plan::new(self.registry, index);
        self.slots[index] =
            Some(plan.and_then(|plan| (self.new_column)(plan.info).map(|column| (plan, column))));
    }

    /// Starts a component of the current entity, at its default.
    #[inline(always)]
    pub fn push(&mut self, index: usize) -> Option<(&Plan, ValueMut<'_>)> {
        self.slot(index)?;
        // A save writes them in order, and then there is no need to look for a second one.
        self.in_order &= self.current.last().is_none_or(|&last| last < index);
        (self.in_order || !self.current.contains(&index)).then(|| self.current.push(index))?;
        let (plan, column) = self.slots[index].as_mut()?.as_mut()?;
        Some((plan, column.push(plan.info)))
    }

    /// Ends the current entity and returns its shape, or takes its components back if `read` failed.
    #[inline]
    pub fn finish<T>(&mut self, read: Option<T>) -> Option<(T, usize)> {
        if read.is_none() {
            for index in std::mem::take(&mut self.current) {
                self.slot(index)?.1.discard_last();
            }
            return None;
        }
        if self.shapes.get(self.last_shape) != Some(&self.current) {
            self.last_shape = *self.shape_ids.entry(self.current.clone()).or_insert_with(|| {
                self.shapes.push(self.current.clone());
                self.shapes.len() - 1
            });
        }
        self.current.clear();
        Some((read?, self.last_shape))
    }
}
