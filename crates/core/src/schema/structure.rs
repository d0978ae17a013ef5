//! [`Structure`]: what a type is made of, for code that handles every type.

use super::{Schema, TypeSchema, view::Fields};
use crate::{
    FieldType, Value,
    field_type::{AXIS_NAMES, COLUMN_NAMES},
};

/// What a type is made of. It needs only the [`Schema`].
///
/// Unlike [`FieldType`] it can be matched with no wildcard arm, so the compiler checks that an
/// inspector or a scripting bridge handles every case.
///
/// ```
/// # use muster::{FieldType, Leaf, Structure, prelude::*};
/// # let schema = muster_components::Components::registry().schema();
/// let ty: FieldType = "List<u8>".parse()?;
/// let Some(Structure::List(element)) = ty.structure(schema) else { panic!() };
/// assert!(matches!(element.structure(schema), Some(Structure::Leaf(Leaf::Integer { max: 255, .. }))));
/// # Ok::<(), muster::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub enum Structure<'s> {
    /// A value that has no parts.
    Leaf(Leaf),
    /// An `Option` of this type.
    Option(&'s FieldType),
    /// A list of this type.
    List(&'s FieldType),
    /// An array: the type of an element, and the length.
    Array(&'s FieldType, usize),
    /// A set of this type.
    Set(&'s FieldType),
    /// A map: the type of a key, and of a value.
    Map(&'s FieldType, &'s FieldType),
    /// A tuple or a glam type.
    Tuple(Fields<'s>),
    /// A struct that has a block.
    Struct(&'s TypeSchema),
    /// An enum that has a block.
    Enum(&'s TypeSchema),
}

/// A type that has no parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leaf {
    /// A `bool`.
    Bool,
    /// An integer of any width.
    Integer {
        /// The smallest value that it holds.
        min: i128,
        /// The largest value that it holds.
        max: u128,
    },
    /// An `f32`.
    F32,
    /// An `f64`.
    F64,
    /// A `char`.
    Char,
    /// A `String`.
    String,
    /// A `PathBuf`.
    Path,
    /// A `Duration`.
    Duration,
    /// A reference to an entity.
    Entity,
}

impl FieldType {
    /// What this type is made of; `None` if it names a type that the schema lacks.
    #[inline]
    pub fn structure<'s>(&'s self, schema: &'s Schema) -> Option<Structure<'s>> {
        Some(match self {
            Self::Bool => Structure::Leaf(Leaf::Bool),
            Self::I8
            | Self::I16
            | Self::I32
            | Self::I64
            | Self::I128
            | Self::Isize
            | Self::U8
            | Self::U16
            | Self::U32
            | Self::U64
            | Self::U128
            | Self::Usize => {
                let (min, max) = self.integer_bounds()?;
                Structure::Leaf(Leaf::Integer { min, max })
            }
            Self::F32 => Structure::Leaf(Leaf::F32),
            Self::F64 => Structure::Leaf(Leaf::F64),
            Self::Char => Structure::Leaf(Leaf::Char),
            Self::String => Structure::Leaf(Leaf::String),
            Self::Path => Structure::Leaf(Leaf::Path),
            Self::Duration => Structure::Leaf(Leaf::Duration),
            Self::Entity => Structure::Leaf(Leaf::Entity),
            Self::Vector(axis, axes) => {
                Structure::Tuple(Fields::Uniform(AXIS_NAMES.get(..*axes)?, axis))
            }
            Self::Quat(axis) => Structure::Tuple(Fields::Uniform(&AXIS_NAMES, axis)),
            Self::Matrix(column, columns) => {
                Structure::Tuple(Fields::Uniform(COLUMN_NAMES.get(..*columns)?, column))
            }
            Self::Tuple(parts) => Structure::Tuple(Fields::Tuple(parts)),
            Self::Option(inner) => Structure::Option(inner),
            Self::List(element) => Structure::List(element),
            Self::Array(element, length) => Structure::Array(element, *length),
            Self::Set(element) => Structure::Set(element),
            Self::Map(key, value) => Structure::Map(key, value),
            Self::Named(name) => match schema.find(name)? {
                ty if ty.variants.is_empty() => Structure::Struct(ty),
                ty => Structure::Enum(ty),
            },
        })
    }

    /// The default of a struct, enum or glam type, if it has one. Other types have none.
    pub fn default_value(&self, schema: &Schema) -> Option<Value> {
        match self {
            Self::Named(name) => schema.find(name)?.default.clone(),
            Self::Vector(axis, axes) => unit_vector(axis, *axes, None),
            Self::Quat(axis) => unit_vector(axis, 4, Some(3)),
            Self::Matrix(column, columns) => {
                let Self::Vector(axis, axes) = &**column else { return None };
                let columns = (0..*columns).map(|index| unit_vector(axis, *axes, Some(index)));
                columns.collect::<Option<_>>().map(Value::Tuple)
            }
            _ => None,
        }
    }
}

/// A vector of zeros, with a one at `one_at`.
fn unit_vector(axis: &FieldType, axes: usize, one_at: Option<usize>) -> Option<Value> {
    let part = |index| match axis {
        FieldType::Bool => Some(Value::Bool(false)),
        _ => axis.coerce(&Value::Int(i128::from(Some(index) == one_at))).ok(),
    };
    (0..axes).map(part).collect::<Option<_>>().map(Value::Tuple)
}
