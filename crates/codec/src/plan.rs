//! How to get at a component's saved fields with no [`Value`] in between, worked out once.

use crate::bytes::{put_bytes, put_number, put_signed};
use muster_core::{
    __private::{Bounds, Peek, Place},
    FieldInfo, FieldType, Fields, OwnedValue, Rules, TypeInfo, TypeRegistry, Value, ValueMut,
    ValueRef,
};
use muster_model::{check_storable, component_key};

pub struct Plan {
    /// The component's place in the registry, and so in the schema.
    pub index: usize,
    pub info: &'static TypeInfo,
    pub key: String,
    pub fields: Vec<FieldPlan>,
}

pub struct FieldPlan {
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
        let fields = saved.map(|info| (!info.is_property()).then(|| FieldPlan::new(info)));
        Some(Self {
            index,
            info,
            key: component_key(info.name(), info.version()),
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

impl FieldPlan {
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

/// Writes what `put_value` would.
#[inline(always)]
pub fn put_cell(out: &mut Vec<u8>, field: &FieldPlan, cell: Cell<'_>) {
    match cell {
        Cell::Floats(&[x]) => out.extend_from_slice(&x.to_le_bytes()),
        Cell::Floats(&[x, y, z]) => {
            out.extend_from_slice([x, y, z].map(f32::to_le_bytes).as_flattened())
        }
        Cell::Floats(all) => all.iter().for_each(|x| out.extend_from_slice(&x.to_le_bytes())),
        Cell::Bool(flag) => out.push(flag.into()),
        Cell::Text(text) => put_bytes(out, text.as_bytes()),
        Cell::Choice(index) => put_number(out, index as u128),
        Cell::Integer(n) if matches!(field.kind, FieldKind::Integer(true)) => put_signed(out, n),
        Cell::Integer(n) => put_number(out, n as u128),
    }
}
