//! [`Value`]: any reflected value as plain data.

use crate::EntityId;
use std::{borrow::Cow, cmp::Ordering, time::Duration};

/// The name of a field or variant inside a [`Value`].
pub type Name = Cow<'static, str>;

/// Any reflected value, or a part of one, as plain data.
///
/// It prints as RON. Equality is exact: floats compare by their bits, so NaN equals itself and
/// `0.0` differs from `-0.0`, and fields and entries compare in order.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Int(i128),
    /// A `u128` above `i128::MAX`. Smaller ones are [`Value::Int`].
    BigUInt(u128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A `char`.
    Char(char),
    /// A `String` or a `PathBuf`. A path that is not Unicode is a list of its code units instead.
    String(String),
    /// A `Duration`.
    Duration(Duration),
    /// A reference to an entity, or to nobody.
    Entity(Option<EntityId>),
    /// An `Option`.
    Option(Option<Box<Value>>),
    /// Fields by name. Those left out keep their value when this is applied, so it also serves
    /// for a part of a vector (`y`) or of a tuple (`0`).
    Struct(Vec<(Name, Value)>),
    /// All the fields of a tuple, tuple struct, vector, quaternion or matrix.
    Tuple(Vec<Value>),
    /// An enum: the variant's name, and its fields as a `Struct` or `Tuple`.
    Variant(Name, Box<Value>),
    /// A list or an array; also a set, in sorted order.
    List(Vec<Value>),
    /// A map, sorted by key.
    Map(Vec<(Value, Value)>),
    /// A variant that an enum's block leaves out with `..`, or a value whose conversion to what it is
    /// stored as fails. It cannot be set or saved.
    Unreflected,
}

impl Value {
    /// A struct with no fields: also the patch that changes nothing.
    pub const EMPTY: Value = Value::Struct(Vec::new());

    /// A struct, or a part of one, from its fields.
    pub fn fields<N: Into<Name>>(fields: impl IntoIterator<Item = (N, Value)>) -> Self {
        Self::Struct(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A variant with no fields.
    pub fn variant(name: impl Into<Name>) -> Self {
        Self::Variant(name.into(), Box::new(Self::EMPTY))
    }

    /// The field of a struct or variant, or the entry of a map whose keys are strings.
    pub fn field(&self, name: &str) -> Option<&Value> {
        match self {
            Self::Struct(fields) => {
                fields.iter().find(|field| field.0 == name).map(|field| &field.1)
            }
            Self::Map(entries) => entries.iter().find(|e| e.0.as_str() == Some(name)).map(|e| &e.1),
            Self::Variant(_, fields) => fields.field(name),
            _ => None,
        }
    }

    /// Takes a field out of a struct.
    pub fn take_field(&mut self, name: &str) -> Option<Value> {
        let Self::Struct(fields) = self else { return None };
        Some(fields.remove(fields.iter().position(|field| field.0 == name)?).1)
    }

    /// Replaces or adds a field of a struct. Returns `false` if this is not a struct.
    pub fn set_field(&mut self, name: impl Into<Name>, value: impl Into<Value>) -> bool {
        let (Self::Struct(fields), name) = (self, name.into()) else { return false };
        match fields.iter_mut().find(|field| field.0 == name) {
            Some(field) => field.1 = value.into(),
            None => fields.push((name, value.into())),
        }
        true
    }

    /// Any number, as the nearest `f64`.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(n) => Some(n as f64),
            Self::BigUInt(n) => Some(n as f64),
            Self::F32(x) => Some(f64::from(x)),
            Self::F64(x) => Some(x),
            _ => None,
        }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The smallest partial value that turns `self` into `new`; `None` if they are equal.
    /// Structs, equal variants and `Some` differ by field. Anything else differs as a whole.
    pub fn diff(&self, new: &Value) -> Option<Value> {
        match (self, new) {
            (Self::Struct(_), Self::Struct(fields)) => {
                let changed = fields.iter().filter_map(|(name, new)| match self.field(name) {
                    Some(old) => Some((name.clone(), old.diff(new)?)),
                    None => Some((name.clone(), new.clone())),
                });
                Some(Self::Struct(changed.collect())).filter(|patch| *patch != Self::EMPTY)
            }
            (Self::Variant(old_name, old), Self::Variant(name, new)) if old_name == name => {
                Some(Self::Variant(name.clone(), Box::new(old.diff(new)?)))
            }
            (Self::Option(Some(old)), Self::Option(Some(new))) => {
                Some(Self::Option(Some(Box::new(old.diff(new)?))))
            }
            _ => (self != new).then(|| new.clone()),
        }
    }

    /// Calls `visit` on this value, then on every value inside it, map keys included.
    pub fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        visit(self);
        match self {
            Self::Option(Some(inner)) | Self::Variant(_, inner) => inner.walk_mut(visit),
            Self::Struct(fields) => fields.iter_mut().for_each(|field| field.1.walk_mut(visit)),
            Self::Tuple(items) | Self::List(items) => {
                items.iter_mut().for_each(|item| item.walk_mut(visit))
            }
            Self::Map(entries) => entries.iter_mut().for_each(|(key, value)| {
                key.walk_mut(visit);
                value.walk_mut(visit);
            }),
            _ => {}
        }
    }

    /// The RON text, cut short for a message.
    pub(crate) fn brief(&self) -> String {
        let text = self.to_string();
        match text.char_indices().nth(60) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Bool(_) => 0,
            Self::Int(_) => 1,
            Self::BigUInt(_) => 2,
            Self::F32(_) => 3,
            Self::F64(_) => 4,
            Self::Char(_) => 5,
            Self::String(_) => 6,
            Self::Duration(_) => 7,
            Self::Entity(_) => 8,
            Self::Option(_) => 9,
            Self::Struct(_) => 10,
            Self::Tuple(_) => 11,
            Self::Variant(..) => 12,
            Self::List(_) => 13,
            Self::Map(_) => 14,
            Self::Unreflected => 15,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::BigUInt(a), Self::BigUInt(b)) => a.cmp(b),
            (Self::F32(a), Self::F32(b)) => a.total_cmp(b),
            (Self::F64(a), Self::F64(b)) => a.total_cmp(b),
            (Self::Char(a), Self::Char(b)) => a.cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Duration(a), Self::Duration(b)) => a.cmp(b),
            (Self::Entity(a), Self::Entity(b)) => a.cmp(b),
            (Self::Option(a), Self::Option(b)) => a.cmp(b),
            (Self::Struct(a), Self::Struct(b)) => a.cmp(b),
            (Self::Tuple(a), Self::Tuple(b)) | (Self::List(a), Self::List(b)) => a.cmp(b),
            (Self::Variant(a, x), Self::Variant(b, y)) => (a, x).cmp(&(b, y)),
            (Self::Map(a), Self::Map(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

macro_rules! conversions {
    ($($($ty:ty),+ => $convert:expr;)*) => {$($(
        impl From<$ty> for Value {
            #[inline]
            fn from(value: $ty) -> Self {
                let convert: fn($ty) -> Value = $convert;
                convert(value)
            }
        }
    )+)*};
}

conversions! {
    bool => Value::Bool;
    i128 => Value::Int;
    i8, i16, i32, i64, u8, u16, u32, u64 => |n| Value::Int(i128::from(n));
    isize, usize => |n| Value::Int(n as i128);
    u128 => |n| i128::try_from(n).map_or(Value::BigUInt(n), Value::Int);
    f32 => Value::F32;
    f64 => Value::F64;
    char => Value::Char;
    String => Value::String;
    &str => |text| Value::String(text.to_owned());
    Duration => Value::Duration;
    EntityId => |id| Value::Entity(Some(id));
}

/// The inclusive limits of a numeric field. They hold for every number in it: each axis of a
/// vector, each element of a list, each value of a map.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Range {
    /// The smallest allowed value, in the field's own number type.
    pub min: Option<Value>,
    /// The largest allowed value, in the field's own number type.
    pub max: Option<Value>,
}

impl Range {
    /// Whether a number of the field's own type is within the limits. NaN never is.
    #[inline]
    pub fn contains(&self, number: &Value) -> bool {
        let ordered = |low: &Value, high: &Value| match (low, high) {
            (Value::F32(low), Value::F32(high)) => low <= high,
            (Value::F64(low), Value::F64(high)) => low <= high,
            _ => low <= high,
        };
        self.min.as_ref().is_none_or(|min| ordered(min, number))
            && self.max.as_ref().is_none_or(|max| ordered(number, max))
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.min, &self.max) {
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (Some(min), None) => write!(f, "{min} or more"),
            (None, Some(max)) => write!(f, "{max} or less"),
            (None, None) => f.write_str("any number"),
        }
    }
}
