//! How to get at a component's saved fields with no [`Value`] in between, worked out once.

use super::values::check_storable;
use crate::read::component::key;
use muster_core::{
    __private::Fields,
    Column, FieldInfo, FieldType, OwnedValue, Rules, Schema, TypeInfo, TypeRegistry, Value,
    ValueMut, ValueRef,
    glam::{Quat, Vec2, Vec3, Vec4},
};
use std::any::TypeId;

pub(super) struct Plan {
    /// The component's place in the registry, and so in the schema.
    pub index: usize,
    pub info: &'static TypeInfo,
    pub key: String,
    pub fields: Vec<Field>,
}

pub(super) struct Field {
    pub info: &'static FieldInfo,
    pub kind: FieldKind,
}

pub(super) enum FieldKind {
    /// An `f32`, or a vector of them.
    Floats(Floats),
    Bool,
    Text,
    Integer,
    /// An enum with no data, and each of its values.
    Choice(Vec<OwnedValue>),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Floats {
    One,
    Vec2,
    Vec3,
    Vec4,
    Quat,
}

impl Floats {
    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::One => 1,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            Self::Vec4 | Self::Quat => 4,
        }
    }
}

/// The value of one field.
pub(super) enum Cell<'a> {
    /// The numbers, and how many of them count.
    Floats([f32; 4], usize),
    Bool(bool),
    Text(&'a str),
    Choice(usize),
    Other(Value),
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
        let fields = saved.map(|info| {
            (!info.is_property()).then(|| Field { info, kind: FieldKind::of(info.type_info()) })
        });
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
        let floats = [
            (TypeId::of::<f32>(), Floats::One),
            (TypeId::of::<Vec2>(), Floats::Vec2),
            (TypeId::of::<Vec3>(), Floats::Vec3),
            (TypeId::of::<Vec4>(), Floats::Vec4),
            (TypeId::of::<Quat>(), Floats::Quat),
        ];
        let choices = info.variants().iter().map(|variant| {
            variant
                .fields()
                .is_empty()
                .then(|| info.create_from(&Value::variant(variant.name()), Rules::Stored).ok())
                .flatten()
        });
        match info.id() {
            id if let Some(found) = floats.iter().find(|known| known.0 == id) => {
                Self::Floats(found.1)
            }
            id if id == TypeId::of::<bool>() => Self::Bool,
            id if id == TypeId::of::<String>() => Self::Text,
            _ if info.field_type().integer_bounds().is_some() => Self::Integer,
            _ => choices
                .collect::<Option<Vec<_>>>()
                .filter(|all| !all.is_empty())
                .map_or(Self::Other, Self::Choice),
        }
    }
}

impl Field {
    pub fn ty(&self) -> &'static FieldType {
        self.info.field_type()
    }

    #[inline]
    pub fn get<'a>(&self, component: ValueRef<'a>) -> Result<Cell<'a>, String> {
        let field = component.field(self.info);
        let quick = field.and_then(|field| {
            Some(match &self.kind {
                FieldKind::Floats(floats) => Cell::Floats(
                    match floats {
                        Floats::One => [*field.downcast()?, 0.0, 0.0, 0.0],
                        Floats::Vec2 => field.downcast::<Vec2>()?.extend(0.0).extend(0.0).into(),
                        Floats::Vec3 => field.downcast::<Vec3>()?.extend(0.0).into(),
                        Floats::Vec4 => field.downcast::<Vec4>()?.to_array(),
                        Floats::Quat => field.downcast::<Quat>()?.to_array(),
                    },
                    floats.count(),
                ),
                FieldKind::Bool => Cell::Bool(*field.downcast()?),
                FieldKind::Text => Cell::Text(field.downcast::<String>()?),
                FieldKind::Choice(_) => {
                    Cell::Choice(field.type_info().variants().element_offset(field.variant()?)?)
                }
                FieldKind::Integer | FieldKind::Other => return None,
            })
        });
        quick.map(Ok).unwrap_or_else(|| {
            let value = field.map_or(Value::Unreflected, ValueRef::to_saved_value);
            check_storable(&value).map(|()| Cell::Other(value)).map_err(|why| {
                format!("`{}.{}`: {why}", component.type_info().name(), self.info.name())
            })
        })
    }

    /// `None` if the value needs a message, such as one out of range.
    #[inline]
    pub fn set(&self, component: &mut ValueMut<'_>, cell: Cell<'_>) -> Option<()> {
        let mut field = component.reborrow().into_field(self.info)?;
        let range = self.info.range();
        match (cell, &self.kind) {
            (Cell::Floats(all @ [x, y, z, _], count), FieldKind::Floats(floats)) => {
                if range.is_some_and(|range| {
                    !all[..count].iter().all(|x| range.contains(&Value::F32(*x)))
                }) {
                    return None;
                }
                match floats {
                    Floats::One => *field.downcast()? = x,
                    Floats::Vec2 => *field.downcast()? = Vec2::new(x, y),
                    Floats::Vec3 => *field.downcast()? = Vec3::new(x, y, z),
                    Floats::Vec4 => *field.downcast()? = Vec4::from_array(all),
                    Floats::Quat => *field.downcast()? = Quat::from_array(all),
                }
            }
            (Cell::Bool(flag), _) => *field.downcast()? = flag,
            (Cell::Text(text), _) => *field.downcast()? = text.to_owned(),
            (Cell::Choice(index), FieldKind::Choice(all)) => {
                field.copy_from(all.get(index)?.view()).ok()?
            }
            (Cell::Other(value), FieldKind::Integer)
                if range.is_none_or(|range| range.contains(&value)) =>
            {
                field.set_value("", &value).ok()?
            }
            // Through the component, whose field has the range.
            (Cell::Other(value), _) => component
                .reborrow()
                .with_rules(Rules::Archetype)
                .set_value(self.info.name(), &value)
                .ok()?,
            _ => return None,
        }
        Some(())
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
        let make = || {
            Plan::new(self.registry, index)
                .and_then(|plan| Some(((self.new_column)(plan.info)?, plan)))
                .map(|(column, plan)| (plan, column))
        };
        self.slots.get_mut(index)?.get_or_insert_with(make).as_mut()
    }

    /// Starts a component of the current entity, at its default.
    #[inline]
    pub fn push(&mut self, index: usize) -> Option<(&Plan, ValueMut<'_>)> {
        self.slot(index)?;
        (!self.current.contains(&index)).then(|| self.current.push(index))?;
        let (plan, column) = self.slot(index)?;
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
