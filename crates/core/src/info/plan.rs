//! [`Plan`]: what the codec needs to read and write a type in place, worked out once for each type.
#![allow(missing_docs, reason = "public only for Muster's other crates")]

use super::{
    blank::Blank,
    field::{Access, FieldAt, FieldInfo, VariantInfo},
    place::{Bounds, Peek, Place},
    proxy::Proxy,
    shape::{Filler, Keyed, Record, Sequence, Shape},
    type_info::TypeInfo,
};
use crate::{Leaf, OwnedValue, Schema, Structure, Value, ValueRef};
use std::any::Any;

/// The types inside a plan are given by their description, whose own plan is made when it is
/// first reached. So a type may hold itself.
pub struct Plan {
    pub info: &'static TypeInfo,
    pub form: Form,
    pub has_default: bool,
    /// Whether it has a block of its own.
    pub is_declared: bool,
    /// Whether a value can have state, at any depth, that reflection does not see.
    pub hides_state: bool,
    /// Whether a value can have a property with a setter, at any depth.
    pub has_setters: bool,
    /// Whether a value can have a part that is converted, at any depth.
    pub has_conversions: bool,
    /// Whether a value can have a `rule` or a `validate` function to meet, at any depth.
    pub has_conditions: bool,
    pub(super) blank: Blank,
}

pub enum Form {
    Leaf(Leaf),

    Record(RecordPlan),
    Enum(Vec<VariantPlan>),
    Option(&'static Sequence),
    Boxed(&'static Sequence),
    /// A list, or an array.
    List(&'static Sequence),
    /// A map, or a set.
    Keyed(&'static Keyed),
    Stored(&'static Proxy),
}

/// Which fields and variants travel, and in which order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// The fields that are saved, as they are declared.
    File,
    /// Every field that can be set. Declared fields and variants are sorted by name.
    Wire,
}

pub struct RecordPlan {
    pub saved: Vec<FieldPlan>,
    sent: Vec<FieldPlan>,
    /// The properties that have a setter, saved or not.
    pub properties: Vec<FieldPlan>,
    pub spelling: Spelling,
}

/// How text spells the saved fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    ByPosition,
    /// Each name is an ASCII identifier.
    ByName,
    /// Some names may need quotes, as the numbers of a tuple do that is saved in part.
    ByOddName,
}

pub struct FieldPlan {
    info: &'static FieldInfo,
    /// The way to a stored field that the type declares itself, kept here as most are so.
    own: Option<FieldAt>,
    pub name: &'static str,
    pub ty: &'static TypeInfo,
    pub bounds: Option<Bounds>,
    /// Its place among the record's `properties`.
    pub property: Option<usize>,
    /// Whether it has a value of its own when its owner is made without it.
    pub has_fallback: bool,
}

pub struct VariantPlan {
    pub name: &'static str,
    pub record: RecordPlan,
    /// Its place among the variants when they are sorted by name.
    pub rank: usize,
    pub(super) blank: Blank,
}

impl TypeInfo {
    #[doc(hidden)]
    #[inline]
    pub fn plan(&'static self) -> &'static Plan {
        self.plan.get().unwrap_or_else(|| self.compile())
    }

    #[cold]
    fn compile(&'static self) -> &'static Plan {
        self.plan.get_or_init(|| Box::new(Plan::new(self)))
    }
}

impl Plan {
    fn new(info: &'static TypeInfo) -> Self {
        let form = match &info.shape {
            Shape::Leaf(_) => match info.field_type.structure(&Schema::default()) {
                Some(Structure::Leaf(leaf)) => Form::Leaf(leaf),
                _ => unreachable!("only a type with no parts is described as a leaf"),
            },

            Shape::Record(record) => Form::Record(RecordPlan::new(record, info.is_declared())),
            Shape::Enum(shape) => {
                let all = &shape.variants;
                Form::Enum(all.iter().map(|one| VariantPlan::new(one, all)).collect())
            }
            Shape::Option(inner) => Form::Option(inner),
            Shape::Boxed(inner) => Form::Boxed(inner),
            Shape::List(list) => Form::List(list),
            Shape::Keyed(keyed) => Form::Keyed(keyed),
            Shape::Stored(proxy) => Form::Stored(proxy),
        };
        let types = info.stored_types();
        let hides_state = |info: &&TypeInfo| {
            let variants = info.variants().iter().map(|variant| &variant.record);
            variants.chain(info.record()).any(|record| record.hides_state)
        };
        let has_setter = |field: &FieldInfo| matches!(field.access, Access::Property(_, Some(_)));
        Self {
            info,
            form,
            // What a file leaves out of a converted value comes from the type that it is stored as.
            has_default: info.default.is_some() && info.stored_as().is_none(),
            is_declared: info.is_declared(),
            hides_state: types.iter().any(hides_state),
            has_setters: types.iter().flat_map(|info| info.all_fields()).any(has_setter),
            has_conversions: types.iter().any(|info| info.stored_as().is_some()),
            has_conditions: info.holds().conditions,
            blank: Blank::default(),
        }
    }

    /// Whether the engine's own code may refuse a value that the schema allows.
    pub fn may_refuse(&self) -> bool {
        self.has_setters || self.has_conversions || self.has_conditions
    }

    /// A value of this type, for the operations that need no plan.
    #[inline]
    pub fn view<'a>(&self, value: &'a dyn Any) -> ValueRef<'a> {
        ValueRef { any: value, info: self.info }
    }

    /// Makes `target` a clone of `source`.
    #[inline]
    pub fn assign(&self, target: &mut dyn Any, source: &dyn Any) {
        (self.info.basics.assign)(target, source);
    }

    /// The value of a leaf.
    #[inline]
    pub fn leaf(&self, value: &dyn Any) -> Option<Value> {
        if let Shape::Leaf(leaf) = &self.info.shape { (leaf.read)(value) } else { None }
    }

    /// `None` if the value is not exactly of the leaf's type.
    #[inline]
    pub fn set_leaf(&self, target: &mut dyn Any, value: Value) -> Option<()> {
        if let Shape::Leaf(leaf) = &self.info.shape { (leaf.write)(target, value) } else { None }
    }

    /// `None` for a variant that is not reflected.
    #[inline]
    pub fn variant_of(&self, value: &dyn Any) -> Option<usize> {
        if let Shape::Enum(shape) = &self.info.shape { (shape.index_of)(value) } else { None }
    }
}

impl VariantPlan {
    fn new(variant: &'static VariantInfo, all: &[VariantInfo]) -> Self {
        Self {
            name: variant.name,
            record: RecordPlan::new(&variant.record, true),
            rank: all.iter().filter(|other| other.name < variant.name).count(),
            blank: Blank::default(),
        }
    }
}

impl RecordPlan {
    fn new(record: &'static Record, is_declared: bool) -> Self {
        let settable = || record.fields.iter().filter(|field| !field.is_computed());
        let properties = || settable().filter(|field| field.is_property());
        let plan = |info: &'static FieldInfo| FieldPlan {
            info,
            own: match info.access {
                Access::Stored(at) if info.route.is_empty() => Some(at),
                _ => None,
            },
            name: info.name,
            ty: info.type_info(),
            bounds: info.range().map(Bounds::new),
            property: properties().position(|property| std::ptr::eq(property, info)),
            has_fallback: info.default.is_some() || !info.flags.serialized,
        };
        let saved = Vec::from_iter(settable().filter(|field| field.flags.serialized).map(plan));
        let mut sent = Vec::from_iter(settable().map(plan));
        if is_declared && !record.fields.iter().all(|field| field.name.parse::<usize>().is_ok()) {
            sent.sort_by_key(|field| field.name);
        }
        let is_plain = |field: &FieldPlan| {
            field.name.is_ascii() && !field.name.starts_with(|c: char| c.is_ascii_digit())
        };
        let spelling = if record.positional && saved.len() == record.fields.len() {
            Spelling::ByPosition
        } else if saved.iter().all(is_plain) {
            Spelling::ByName
        } else {
            Spelling::ByOddName
        };
        Self { saved, sent, properties: properties().map(plan).collect(), spelling }
    }

    #[inline]
    pub fn fields(&self, medium: Medium) -> &[FieldPlan] {
        match medium {
            Medium::File => &self.saved,
            Medium::Wire => &self.sent,
        }
    }
}

impl FieldInfo {
    /// Lends the field, or what the property's getter gives, to `read`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn lend<R>(&self, owner: &dyn Any, read: impl FnOnce(Peek<'_>) -> Option<R>) -> Option<R> {
        let held;
        read(match self.peek(owner) {
            Some(peek) => peek,
            None => {
                held = self.call_getter(owner)?;
                Peek::classify(&*held.any)?
            }
        })
    }
}

impl FieldPlan {
    /// `None` for a property.
    #[inline(always)]
    pub fn place<'a>(&self, owner: &'a mut dyn Any) -> Option<Place<'a>> {
        match self.own {
            Some(at) => (at.get_mut)(owner, at.index),
            None => self.info.place(owner),
        }
    }

    /// As [`FieldInfo::lend`].
    #[inline(always)]
    pub fn lend<R>(&self, owner: &dyn Any, read: impl FnOnce(Peek<'_>) -> Option<R>) -> Option<R> {
        match self.own {
            Some(at) => read((at.get)(owner, at.index)?),
            None => self.lend_far(owner, read),
        }
    }

    #[inline(never)]
    fn lend_far<R>(&self, owner: &dyn Any, read: impl FnOnce(Peek<'_>) -> Option<R>) -> Option<R> {
        self.info.lend(owner, read)
    }

    /// A property's value.
    pub fn get(&self, owner: &dyn Any) -> Option<OwnedValue> {
        self.info.call_getter(owner)
    }

    /// What [`has_fallback`](Self::has_fallback) speaks of.
    pub fn fallback(&self) -> Option<OwnedValue> {
        Some(OwnedValue { any: self.info.fallback()?, info: self.ty })
    }

    /// Calls a property's setter. Returns whether it took the value.
    pub fn set(&self, owner: &mut dyn Any, value: OwnedValue) -> bool {
        let Access::Property(_, Some(set)) = self.info.access else { return false };
        let outcome = self.info.holder_mut(owner).and_then(|holder| set(holder, value.any));
        matches!(outcome, Some(Ok(_)))
    }
}

impl Sequence {
    #[inline]
    pub fn element(&self) -> &'static Plan {
        self.element.plan()
    }

    #[inline]
    pub fn count(&self, value: &dyn Any) -> usize {
        (self.count)(value)
    }

    #[inline]
    pub fn peek<'a>(&self, value: &'a dyn Any, index: usize) -> Option<Peek<'a>> {
        (self.peek)(value, index)
    }

    #[inline]
    pub fn place<'a>(&self, value: &'a mut dyn Any, index: usize) -> Option<Place<'a>> {
        (self.place)(value, index)
    }

    /// Replaces the content. `None` if the filler gives up, or its count does not suit the type.
    #[inline]
    pub fn fill(&self, value: &mut dyn Any, filler: &mut dyn Filler) -> Option<()> {
        (self.fill)(value, self.element(), filler)
    }
}

impl Keyed {
    #[inline]
    pub fn key(&self) -> &'static Plan {
        self.key.plan()
    }

    /// `None` for a set.
    #[inline]
    pub fn value(&self) -> Option<&'static Plan> {
        self.value.map(TypeInfo::plan)
    }

    /// Reports each key and its value, in the container's own order.
    #[inline]
    pub fn each<'a>(&self, value: &'a dyn Any, each: &mut dyn FnMut(Peek<'a>, Peek<'a>)) {
        (self.each)(value, each);
    }

    /// Replaces the content. `None` if the filler gives up, or gives a key twice.
    #[inline]
    pub fn fill(&self, value: &mut dyn Any, filler: &mut dyn Filler) -> Option<()> {
        (self.fill)(value, self, filler)
    }
}
