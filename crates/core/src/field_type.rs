//! [`FieldType`]: what a field holds, as plain data.

use crate::{Error, ErrorKind, Value};
use std::{fmt, str::FromStr};

/// What a field holds. It is deduced from the Rust type, and says only what matters to stored
/// data: `Box<T>` is `T`, `Vec3A` is `Vec3`, and every kind of map is a `Map`.
///
/// It prints and parses as the schema file spells it: `f32`, `Vec3`, `Map<String, List<Item>>`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the primitives are named after their Rust types")]
pub enum FieldType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    Isize,
    U8,
    U16,
    U32,
    U64,
    U128,
    Usize,
    F32,
    F64,
    Char,
    String,
    /// A `PathBuf`.
    Path,
    Duration,
    /// A reference to an entity: the ECS's own `Entity` type.
    Entity,
    /// A glam vector: the type of an axis, and the number of axes.
    Vector(Box<FieldType>, usize),
    /// A glam quaternion of `F32` or `F64`.
    Quat(Box<FieldType>),
    /// A glam matrix or affine transform: the type of a column, and the number of columns.
    Matrix(Box<FieldType>, usize),
    Option(Box<FieldType>),
    /// A `Vec`, `VecDeque` or boxed slice.
    List(Box<FieldType>),
    Array(Box<FieldType>, usize),
    Set(Box<FieldType>),
    /// A map: its key and its value.
    Map(Box<FieldType>, Box<FieldType>),
    Tuple(Vec<FieldType>),
    /// A struct or enum with a `reflect_type!` block, by its declared name.
    Named(String),
}

use FieldType as T;

/// Each leaf type, its name, and the prefix of the glam vectors that are made of it.
static LEAVES: [(FieldType, &str, Option<&str>); 20] = [
    (T::Bool, "bool", Some("B")),
    (T::I8, "i8", Some("I8")),
    (T::I16, "i16", Some("I16")),
    (T::I32, "i32", Some("I")),
    (T::I64, "i64", Some("I64")),
    (T::I128, "i128", None),
    (T::Isize, "isize", Some("ISize")),
    (T::U8, "u8", Some("U8")),
    (T::U16, "u16", Some("U16")),
    (T::U32, "u32", Some("U")),
    (T::U64, "u64", Some("U64")),
    (T::U128, "u128", None),
    (T::Usize, "usize", Some("USize")),
    (T::F32, "f32", Some("")),
    (T::F64, "f64", Some("D")),
    (T::Char, "char", None),
    (T::String, "String", None),
    (T::Path, "PathBuf", None),
    (T::Duration, "Duration", None),
    (T::Entity, "Entity", None),
];

impl FieldType {
    /// The smallest and largest value of an integer type; `None` for any other type.
    pub fn integer_bounds(&self) -> Option<(i128, u128)> {
        macro_rules! bounds {
            ($($variant:ident $ty:ty),*) => {
                match self {
                    $(T::$variant => Some((<$ty>::MIN as i128, <$ty>::MAX as u128)),)*
                    _ => None,
                }
            };
        }
        bounds!(I8 i8, I16 i16, I32 i32, I64 i64, I128 i128, Isize isize,
            U8 u8, U16 u16, U32 u32, U64 u64, U128 u128, Usize usize)
    }

    /// The types that this one is made of: the element of a list, a map's key and value, and so on.
    #[doc(hidden)]
    pub fn parts(&self) -> Vec<&FieldType> {
        match self {
            T::Vector(part, _) | T::Quat(part) | T::Matrix(part, _) | T::Array(part, _) => {
                vec![part]
            }
            T::Option(part) | T::List(part) | T::Set(part) => vec![part],
            T::Map(key, value) => vec![key, value],
            T::Tuple(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// `value` as this leaf type holds it. Numbers convert only when they fit: an integer stays
    /// exact, and a float is rounded to `f32` but never to zero or infinity.
    pub fn coerce(&self, value: &Value) -> Result<Value, Error> {
        let unfit = |why: String| Err(Error::new(ErrorKind::WrongType, why));
        if let Some((min, max)) = self.integer_bounds() {
            let whole = match (value, value.as_f64()) {
                (Value::Int(_) | Value::BigUInt(_), _) => value.clone(),
                (_, Some(x)) if x.fract() == 0.0 && x.abs() < 1e38 => Value::Int(x as i128),
                (_, Some(_)) => return unfit(format!("{self} needs a whole number, not {value}")),
                _ => return Err(self.mismatch(value)),
            };
            return match whole {
                Value::Int(n) if n >= min && (n < 0 || n as u128 <= max) => Ok(whole),
                Value::BigUInt(n) if n <= max => Ok(Value::from(n)),
                _ => unfit(format!("{value} does not fit in {self}, which holds {min} to {max}")),
            };
        }
        Ok(match (self, value) {
            (T::Bool, Value::Bool(_))
            | (T::F32, Value::F32(_))
            | (T::F64, Value::F64(_))
            | (T::Char, Value::Char(_))
            | (T::String | T::Path, Value::String(_))
            | (T::Path, Value::List(_))
            | (T::Duration, Value::Duration(_))
            | (T::Entity, Value::Entity(_)) => value.clone(),
            (T::F32, Value::F64(x)) => match *x as f32 {
                y if y.is_infinite() && x.is_finite() => {
                    return unfit(format!("{value} is too large for f32"));
                }
                y if y == 0.0 && *x != 0.0 => {
                    return unfit(format!("{value} is too small for f32"));
                }
                y => Value::F32(y),
            },
            (T::F64, Value::F32(x)) => Value::F64(f64::from(*x)),
            (T::F32, Value::Int(n)) if *n as f32 as i128 == *n => Value::F32(*n as f32),
            (T::F64, Value::Int(n)) if *n as f64 as i128 == *n => Value::F64(*n as f64),
            (T::F32 | T::F64, Value::Int(_) | Value::BigUInt(_)) => {
                return unfit(format!("{self} cannot hold {value} exactly"));
            }
            _ => return Err(self.mismatch(value)),
        })
    }

    #[cold]
    pub(crate) fn mismatch(&self, found: &Value) -> Error {
        Error::new(ErrorKind::WrongType, format!("expected {self}, found {}", found.brief()))
    }

    fn glam_prefix(&self) -> &'static str {
        match self {
            T::Vector(axis, _) => axis.glam_prefix(),
            _ => LEAVES.iter().find(|leaf| leaf.0 == *self).and_then(|leaf| leaf.2).unwrap_or("?"),
        }
    }

    /// The leaf or glam type with this name.
    pub(crate) fn builtin(name: &str) -> Option<Self> {
        LEAVES.iter().find_map(|(leaf, leaf_name, prefix)| {
            if *leaf_name == name {
                return Some(leaf.clone());
            }
            let vector = |axes| T::Vector(Box::new(leaf.clone()), axes);
            let matrix = |axes, columns| T::Matrix(Box::new(vector(axes)), columns);
            Some(match (name.strip_prefix((*prefix)?)?, matches!(leaf, T::F32 | T::F64)) {
                ("Vec2", _) => vector(2),
                ("Vec3", _) => vector(3),
                ("Vec4", _) => vector(4),
                ("Quat", true) => T::Quat(Box::new(leaf.clone())),
                ("Mat2", true) => matrix(2, 2),
                ("Mat3", true) => matrix(3, 3),
                ("Mat4", true) => matrix(4, 4),
                ("Affine2", true) => matrix(2, 3),
                ("Affine3", true) => matrix(3, 4),
                _ => return None,
            })
        })
    }

    fn parse(text: &mut &str, depth: usize) -> Option<Self> {
        fn eat(text: &mut &str, mark: char) -> Option<()> {
            *text = text.trim_start().strip_prefix(mark)?;
            Some(())
        }
        fn word<'a>(text: &mut &'a str) -> &'a str {
            let rest = text.trim_start();
            let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            *text = &rest[end..];
            &rest[..end]
        }
        let depth = depth.checked_sub(1)?;
        let part = |text: &mut &str| Self::parse(text, depth).map(Box::new);
        if eat(text, '(').is_some() {
            let mut parts = Vec::new();
            while eat(text, ')').is_none() {
                parts.push(*part(text)?);
                eat(text, ',');
            }
            return (parts.len() <= INDEX_NAMES.len()).then_some(T::Tuple(parts));
        }
        if eat(text, '[').is_some() {
            let (element, (), length) = (part(text)?, eat(text, ';')?, word(text).parse().ok()?);
            return eat(text, ']').map(|()| T::Array(element, length));
        }
        let name = word(text);
        if eat(text, '<').is_none() {
            return Self::builtin(name)
                .or_else(|| (!name.is_empty()).then(|| T::Named(name.into())));
        }
        let first = part(text)?;
        let whole = match name {
            "Option" => T::Option(first),
            "List" => T::List(first),
            "Set" => T::Set(first),
            "Map" => T::Map(first, eat(text, ',').and_then(|()| part(text))?),
            _ => return None,
        };
        eat(text, '>').map(|()| whole)
    }
}

/// The field names of tuples, vectors and matrices.
pub(crate) const INDEX_NAMES: [&str; 12] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"];
pub(crate) const AXIS_NAMES: [&str; 4] = ["x", "y", "z", "w"];
pub(crate) const COLUMN_NAMES: [&str; 4] = ["x_axis", "y_axis", "z_axis", "w_axis"];

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            T::Vector(axis, axes) => write!(f, "{}Vec{axes}", axis.glam_prefix()),
            T::Quat(axis) => write!(f, "{}Quat", axis.glam_prefix()),
            T::Matrix(column, columns) => match **column {
                T::Vector(_, rows) if rows != *columns => {
                    write!(f, "{}Affine{rows}", column.glam_prefix())
                }
                _ => write!(f, "{}Mat{columns}", column.glam_prefix()),
            },
            T::Option(inner) => write!(f, "Option<{inner}>"),
            T::List(element) => write!(f, "List<{element}>"),
            T::Array(element, length) => write!(f, "[{element}; {length}]"),
            T::Set(element) => write!(f, "Set<{element}>"),
            T::Map(key, value) => write!(f, "Map<{key}, {value}>"),
            T::Tuple(parts) => {
                write!(f, "({})", parts.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
            }
            T::Named(name) => f.write_str(name),
            leaf => f.write_str(
                LEAVES.iter().find(|known| known.0 == *leaf).map_or("?", |known| known.1),
            ),
        }
    }
}

impl FromStr for FieldType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut rest = text;
        Self::parse(&mut rest, 32).filter(|_| rest.trim().is_empty()).ok_or_else(|| {
            let message = format!("`{text}` is not a type such as `f32`, `Vec3` or `List<Item>`");
            Error::new(ErrorKind::Syntax, message)
        })
    }
}
