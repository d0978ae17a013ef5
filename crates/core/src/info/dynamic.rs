//! Types that are described at run time, as what a `serde` or a `flags` type is stored as. Their leaves
//! are the ordinary ones; all else is a [`Node`] or a [`Table`]. So paths, plans and the schema need to
//! know nothing of them.

use super::{
    AnyBox, Common, Reflect,
    build::labelled,
    decl::{Parts, make_default},
    field::{Access, FieldAt, FieldInfo, VariantInfo},
    place::{Peek, Place},
    plan::Plan,
    shape::{Basics, Enum, Filler, Keyed, Record, Sequence, Shape, TypeFn},
    type_info::TypeInfo,
};
use crate::{FieldType, Value, ValueRef, field_type::INDEX_NAMES};
use std::{
    any::Any,
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering},
};

/// A struct, variant, tuple, option or list.
#[derive(Clone, Default)]
struct Node {
    variant: usize,
    parts: Vec<Slot>,
}

/// A map or a set, by each key as a plain value.
#[derive(Clone, Default)]
struct Table(BTreeMap<Value, (Slot, Slot)>);

struct Slot(AnyBox);

const LEAVES: [TypeFn; 18] = [
    bool::type_info,
    i8::type_info,
    i16::type_info,
    i32::type_info,
    i64::type_info,
    i128::type_info,
    isize::type_info,
    u8::type_info,
    u16::type_info,
    u32::type_info,
    u64::type_info,
    u128::type_info,
    usize::type_info,
    f32::type_info,
    f64::type_info,
    char::type_info,
    String::type_info,
    <()>::type_info,
];

/// `None` for a node or a table.
fn as_leaf(any: &dyn Any) -> Option<ValueRef<'_>> {
    LEAVES
        .iter()
        .map(|leaf| leaf())
        .find(|info| info.id() == any.type_id())
        .map(|info| ValueRef { any, info })
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        let any: &dyn Any = &*self.0;
        Self(match (any.downcast_ref::<Node>(), as_leaf(any)) {
            (Some(node), _) => Box::new(node.clone()),
            (_, Some(leaf)) => leaf.to_owned_value().any,
            _ => Box::new(any.downcast_ref::<Table>().cloned().unwrap_or_default()),
        })
    }
}

/// A value that is equal for equal keys.
fn key_of(any: &dyn Any) -> Value {
    match (any.downcast_ref::<Node>(), any.downcast_ref::<Table>()) {
        (Some(node), _) => Value::List(
            [node.variant.into()]
                .into_iter()
                .chain(node.parts.iter().map(|part| key_of(&*part.0)))
                .collect(),
        ),
        (_, Some(table)) => Value::Map(
            table.0.iter().map(|(key, entry)| (key.clone(), key_of(&*entry.1.0))).collect(),
        ),
        _ => as_leaf(any).map_or(Value::EMPTY, ValueRef::to_value),
    }
}

fn peek(any: &dyn Any, index: usize) -> Option<Peek<'_>> {
    Peek::classify(&*any.downcast_ref::<Node>()?.parts.get(index)?.0)
}

fn place(any: &mut dyn Any, index: usize) -> Option<Place<'_>> {
    Place::classify(&mut *any.downcast_mut::<Node>()?.parts.get_mut(index)?.0)
}

fn construct(parts: &mut Parts) -> Option<AnyBox> {
    Some(Box::new(Node {
        variant: parts.variant,
        parts: parts.fields.by_ref().map(Slot).collect(),
    }))
}

/// A new value, which `read` fills in.
fn filled(plan: &Plan, read: impl FnOnce(Place<'_>) -> Option<()>) -> Option<AnyBox> {
    let mut value = plan.new_value()?.any;
    read(Place::classify(&mut *value)?).map(|()| value)
}

fn sequence(element: &'static TypeInfo) -> Sequence {
    Sequence {
        element,
        count: |any| any.downcast_ref::<Node>().map_or(0, |node| node.parts.len()),
        peek,
        place,
        collect: |items| construct(&mut Parts::new(items, 0)),
        fill: |any, element, filler| {
            let parts = &mut any.downcast_mut::<Node>()?.parts;
            parts.clear();
            while filler.more()? {
                parts.push(Slot(filled(element, |place| filler.element(place))?));
            }
            Some(())
        },
    }
}

fn insert(table: &mut dyn Any, key: AnyBox, value: AnyBox) -> Option<bool> {
    Some(table.downcast_mut::<Table>()?.0.insert(key_of(&*key), (Slot(key), Slot(value))).is_none())
}

fn fill_table(table: &mut dyn Any, keyed: &Keyed, filler: &mut dyn Filler) -> Option<()> {
    table.downcast_mut::<Table>()?.0.clear();
    while filler.more()? {
        let key = filled(keyed.key(), |place| filler.element(place))?;
        let value = match keyed.value() {
            Some(plan) => filled(plan, |place| filler.value(place))?,
            None => Box::new(()),
        };
        insert(table, key, value)?.then_some(())?;
    }
    Some(())
}

fn described<T: Any + Clone + Send + Sync>(
    field_type: FieldType,
    default: Option<fn() -> AnyBox>,
    shape: Shape,
) -> &'static mut TypeInfo {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    let mut info = TypeInfo::new(Basics::of::<T>(), field_type, default, shape);
    info.serial = LAST.fetch_add(1, Ordering::Relaxed) + 1;
    Box::leak(Box::new(info))
}

fn boxed_type(info: &TypeInfo) -> Box<FieldType> {
    Box::new(info.field_type.clone())
}

pub(crate) fn option(content: &'static TypeInfo) -> &'static TypeInfo {
    described::<Node>(
        FieldType::Option(boxed_type(content)),
        Some(make_default::<Node>),
        Shape::Option(sequence(content)),
    )
}

pub(crate) fn list(element: &'static TypeInfo) -> &'static TypeInfo {
    described::<Node>(
        FieldType::List(boxed_type(element)),
        Some(make_default::<Node>),
        Shape::List(sequence(element)),
    )
}

pub(crate) fn array(element: &'static TypeInfo, length: usize) -> &'static TypeInfo {
    described::<Node>(
        FieldType::Array(boxed_type(element), length),
        None,
        Shape::List(sequence(element)),
    )
}

/// A map, or with no `value` a set.
pub(crate) fn keyed(key: &'static TypeInfo, value: Option<&'static TypeInfo>) -> &'static TypeInfo {
    let keyed = Keyed {
        key,
        value,
        each: |any, each| {
            for (key, value) in any.downcast_ref::<Table>()?.0.values() {
                each(Peek::classify(&*key.0)?, Peek::classify(&*value.0)?);
            }
            Some(())
        },
        get: |any, key| Some(&*any.downcast_ref::<Table>()?.0.get(&key_of(key))?.1.0),
        get_mut: |any, key| Some(&mut *any.downcast_mut::<Table>()?.0.get_mut(&key_of(key))?.1.0),
        insert,
        fill: fill_table,
    };
    let field_type = match value {
        Some(value) => FieldType::Map(boxed_type(key), boxed_type(value)),
        None => FieldType::Set(boxed_type(key)),
    };
    described::<Table>(field_type, Some(make_default::<Table>), Shape::Keyed(keyed))
}

/// Of at most twelve parts.
pub(crate) fn tuple(parts: &[&'static TypeInfo]) -> &'static TypeInfo {
    let fields =
        record(INDEX_NAMES.iter().take(parts.len()).map(|&name| Field::new(name)).collect());
    fields.fields.iter().zip(parts).for_each(|(field, part)| set_type(field, part));
    let field_type = FieldType::Tuple(parts.iter().map(|part| part.field_type.clone()).collect());
    described::<Node>(field_type, None, Shape::Record(fields))
}

/// A field of a struct or variant. It gets its type later, by [`set_type`], as that may hold its owner.
pub(crate) struct Field {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    /// It is an option, and `None` if it is left out.
    pub is_optional: bool,
}

impl Field {
    pub fn new(name: &'static str) -> Self {
        Self { name, aliases: Vec::new(), is_optional: false }
    }
}

pub(crate) fn set_type(field: &FieldInfo, ty: &'static TypeInfo) {
    let _ = field.ty.1.set(ty);
}

fn record(fields: Vec<Field>) -> Record {
    let describe = |(index, Field { name, aliases, is_optional }): (usize, Field)| {
        let mut field = FieldInfo::new(
            name,
            <()>::type_info,
            Access::Stored(FieldAt { get: peek, get_mut: place, index }),
        );
        field.common = Common { aliases, ..labelled(name, &[]) };
        field.default = is_optional.then_some(make_default::<Node>);
        field
    };
    let fields = Vec::from_iter(fields.into_iter().enumerate().map(describe));
    let positional = crate::schema::spelt_by_position(fields.iter().map(FieldInfo::name));
    Record { fields, positional, construct: Some(construct), ..Record::default() }
}

/// `origin` says in messages where it comes from.
fn named(name: &str, origin: &'static str, shape: Shape) -> &'static TypeInfo {
    let info = described::<Node>(FieldType::Named(name.into()), None, shape);
    info.declared.module = origin;
    info
}

pub(crate) fn structure(name: &str, origin: &'static str, fields: Vec<Field>) -> &'static TypeInfo {
    named(name, origin, Shape::Record(record(fields)))
}

pub(crate) fn enumeration(
    name: &str,
    origin: &'static str,
    variants: Vec<(&'static str, Vec<Field>)>,
) -> &'static TypeInfo {
    let describe = |(ordinal, (name, fields))| VariantInfo {
        name,
        common: Common::default(),
        record: Record { ordinal, ..record(fields) },
    };
    let variants = variants.into_iter().enumerate().map(describe).collect();
    named(
        name,
        origin,
        Shape::Enum(Enum { variants, index_of: |any| Some(any.downcast_ref::<Node>()?.variant) }),
    )
}
