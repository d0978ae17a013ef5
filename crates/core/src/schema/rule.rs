//! [`Rule`]: a comparison that every value of a struct must meet.

use super::{Schema, TypeSchema, view::Fields};
use crate::{FieldType, Value, field_type::AXIS_NAMES};
use std::{cmp::Ordering, fmt};

/// What `rule(current <= max)` declares. It prints as that text.
///
/// A vector meets it if each of its axes does. It does not bind while a field is `None`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// What stands before the comparison.
    #[doc(hidden)]
    pub left: Operand,
    /// How the two must compare.
    #[doc(hidden)]
    pub comparison: Comparison,
    /// What stands after it.
    #[doc(hidden)]
    pub right: Operand,
}

/// One side of a [`Rule`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(hidden)]
pub enum Operand {
    /// Field names with dots between them.
    Field(String),
    /// A value.
    Constant(Value),
}

/// The operator of a [`Rule`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its operator")]
#[doc(hidden)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

impl Comparison {
    const ALL: [Self; 6] = [
        Self::Less,
        Self::LessOrEqual,
        Self::Equal,
        Self::NotEqual,
        Self::GreaterOrEqual,
        Self::Greater,
    ];

    /// The operator, as Rust spells it.
    pub fn symbol(self) -> &'static str {
        ["<", "<=", "==", "!=", ">=", ">"][self as usize]
    }

    #[doc(hidden)]
    pub fn of_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.symbol() == symbol)
    }

    fn holds(self, left: &Value, right: &Value) -> bool {
        let is_number = |value: &Value| value.as_f64().is_some();
        let order = match (left, right) {
            (Value::Tuple(_), _) | (_, Value::Tuple(_)) if self == Self::NotEqual => {
                return !Self::Equal.holds(left, right);
            }
            (Value::Tuple(left), Value::Tuple(right)) => {
                return left.iter().zip(right).all(|(left, right)| self.holds(left, right));
            }
            (Value::Tuple(axes), _) => return axes.iter().all(|axis| self.holds(axis, right)),
            (_, Value::Tuple(axes)) => return axes.iter().all(|axis| self.holds(left, axis)),
            // The constant 0.1 means the nearest `f32` beside one.
            (Value::F32(left), Value::F64(right)) => left.partial_cmp(&(*right as f32)),
            (Value::F64(left), Value::F32(right)) => (*left as f32).partial_cmp(right),
            (Value::F32(_) | Value::F64(_), _) | (_, Value::F32(_) | Value::F64(_))
                if is_number(left) && is_number(right) =>
            {
                left.as_f64().partial_cmp(&right.as_f64())
            }
            _ => Some(left.cmp(right)),
        };
        match self {
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => order.is_some_and(Ordering::is_le),
            Self::Equal => order.is_some_and(Ordering::is_eq),
            Self::NotEqual => !order.is_some_and(Ordering::is_eq),
            Self::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
            Self::Greater => order.is_some_and(Ordering::is_gt),
        }
    }
}

/// What is inside any `Some`; `None` for `None`.
fn present(value: &Value) -> Option<&Value> {
    match value {
        Value::Option(inner) => present(inner.as_deref()?),
        _ => Some(value),
    }
}

fn without_option(ty: &FieldType) -> &FieldType {
    if let FieldType::Option(inner) = ty { without_option(inner) } else { ty }
}

/// The type of a number, or of a vector's axes.
fn number_type(ty: &FieldType) -> Option<&FieldType> {
    match ty {
        FieldType::Vector(axis, _) => number_type(axis),
        FieldType::F32 | FieldType::F64 => Some(ty),
        _ => ty.integer_bounds().map(|_| ty),
    }
}

fn value_at<'v>(whole: &'v Value, path: &str) -> Option<&'v Value> {
    path.split('.').try_fold(whole, |owner, name| match present(owner)? {
        Value::Tuple(parts) => {
            parts.get(name.parse().ok().or(AXIS_NAMES.iter().position(|axis| *axis == name))?)
        }
        owner => owner.field(name),
    })
}

impl Rule {
    /// A rule with these fields.
    #[doc(hidden)]
    pub fn new(left: Operand, comparison: Comparison, right: Operand) -> Self {
        Self { left, comparison, right }
    }

    /// The paths of the fields that it compares.
    #[doc(hidden)]
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        [&self.left, &self.right].into_iter().filter_map(|side| match side {
            Operand::Field(path) => Some(&**path),
            Operand::Constant(_) => None,
        })
    }

    /// If a whole value of the rule's type breaks it: a sentence that says how.
    #[doc(hidden)]
    pub fn breach(&self, whole: &Value) -> Option<String> {
        self.breach_by(|path| value_at(whole, path).cloned())
    }

    pub(crate) fn breach_by(&self, field: impl Fn(&str) -> Option<Value>) -> Option<String> {
        let value = |side: &Operand| match side {
            Operand::Field(path) => field(path),
            Operand::Constant(value) => Some(value.clone()),
        };
        let (left, right) = (value(&self.left)?, value(&self.right)?);
        (!self.comparison.holds(present(&left)?, present(&right)?)).then(|| {
            let found = self.fields().filter_map(|path| {
                Some(format!("`{}` is {}", Operand::Field(path.into()), field(path)?.brief()))
            });
            format!("`{self}` must hold, but {}", Vec::from_iter(found).join(" and "))
        })
    }

    /// The types of the fields that it compares, less any `Option`; or why it cannot compare them.
    #[doc(hidden)]
    pub fn field_types<'s>(
        &self,
        schema: &'s Schema,
        owner: &'s TypeSchema,
    ) -> Result<Vec<&'s FieldType>, String> {
        let type_at = |path: &str| {
            let (mut fields, mut found) = (Some(Fields::of_struct(owner)), None);
            for name in path.split('.') {
                let known = fields.and_then(|fields| {
                    Some((fields, fields.names().position(|known| known == name)?))
                });
                let (within, index) = known.ok_or_else(|| format!("there is no field `{path}`"))?;
                if within.declared(index).is_some_and(|field| field.computed) {
                    return Err(format!("`{path}` is computed, so no file has it; use `validate`"));
                }
                let ty = without_option(within.ty(index));
                (fields, found) = (Fields::of(schema, ty), Some(ty));
            }
            found.ok_or_else(String::new)
        };
        let types = self.fields().map(type_at).collect::<Result<Vec<_>, _>>()?;
        let is_ordered = |ty: &FieldType| number_type(ty).is_some() || *ty == FieldType::Duration;
        match types[..] {
            [] => Err("it compares no field; the first of a tuple struct is `self.0`".into()),
            [left, right]
                if left != right && number_type(left).zip(number_type(right)).is_none() =>
            {
                Err(format!("{left} cannot be compared with {right}"))
            }
            [ty, ..]
                if !is_ordered(ty)
                    && !matches!(self.comparison, Comparison::Equal | Comparison::NotEqual) =>
            {
                Err(format!("{ty} has no order; only numbers, vectors and durations do"))
            }
            _ => Ok(types),
        }
    }

    /// The same rule, with its constant as the field's type holds it; or what is wrong with it.
    pub(crate) fn typed(&self, schema: &Schema, owner: &TypeSchema) -> Result<Self, String> {
        let (ty, mut typed) = (self.field_types(schema, owner)?[0], self.clone());
        for side in [&mut typed.left, &mut typed.right] {
            let Operand::Constant(value) = side else { continue };
            let leaf = number_type(ty).unwrap_or(ty);
            let coerced =
                |value: &Value| leaf.coerce(value).map_err(|why| why.message().to_owned());
            *value = match (&*value, ty) {
                (Value::Tuple(axes), &FieldType::Vector(_, count)) if axes.len() == count => {
                    Value::Tuple(axes.iter().map(coerced).collect::<Result<_, _>>()?)
                }
                (Value::Variant(name, _), FieldType::Named(ty))
                    if schema.find(ty).is_some_and(|ty| ty.variant(name).is_some()) =>
                {
                    continue;
                }
                _ => coerced(value)?,
            };
        }
        Ok(typed)
    }
}

impl Schema {
    /// A rule that is wrong stays as it is; the registry reports it.
    pub(crate) fn with_typed_rules(mut self) -> Self {
        for index in 0..self.types.len() {
            let ty = &self.types[index];
            let typed =
                ty.rules.iter().map(|rule| rule.typed(&self, ty).unwrap_or_else(|_| rule.clone()));
            self.types[index].rules = typed.collect();
        }
        self
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(path) if path.starts_with(|c: char| c.is_ascii_digit()) => {
                write!(f, "self.{path}")
            }
            Self::Field(path) => f.write_str(path),
            Self::Constant(value) => write!(f, "{value}"),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, self.comparison.symbol(), self.right)
    }
}
