//! Holding a live value to the `rule`s and `validate` functions of its type, and of all that it holds.

#![allow(missing_docs, reason = "public only for the macros and for Muster's other crates")]

use super::{direct::Direct, references::current_fields, shape::Shape};
use crate::{Error, ErrorKind, Operand, Reflect, Value, ValueRef};

/// A condition that a value does not meet.
struct Breach {
    /// The rule's place among those of its type; `None` for a `validate` function.
    rule: Option<usize>,
    error: Error,
}

impl ValueRef<'_> {
    /// Fails at the first `rule` or `validate` function that the value, or a part of it, does not meet.
    /// A write by name checks that; this is for a value that the game has changed itself.
    #[doc(hidden)]
    pub fn check_conditions(self) -> Result<(), Error> {
        self.breaches().into_iter().next().map_or(Ok(()), |breach| Err(breach.error))
    }

    /// The same, less what `before` did not meet either.
    #[doc(hidden)]
    pub fn check_conditions_since(self, before: ValueRef<'_>) -> Result<(), Error> {
        let old = std::cell::LazyCell::new(|| before.breaches());
        let is_new = |new: &Breach| {
            old.iter().all(|old| (old.rule, old.error.path()) != (new.rule, new.error.path()))
        };
        self.breaches().into_iter().find(is_new).map_or(Ok(()), |breach| Err(breach.error))
    }

    /// What the `validate` functions refuse. The rules can be checked from the schema alone.
    #[doc(hidden)]
    pub fn failed_validations(self) -> impl Iterator<Item = Error> + use<> {
        self.breaches()
            .into_iter()
            .filter(|breach| breach.rule.is_none())
            .map(|breach| breach.error)
    }

    fn breaches(self) -> Vec<Breach> {
        let mut found = Vec::new();
        within(&mut found, self.info.name, self);
        found
    }

    fn rule_operand(self, path: &str) -> Option<Value> {
        match Direct::find(self.info, path.into()) {
            Some(way) => {
                Some(ValueRef { any: way.peek(self.any)?.any(), info: way.target }.to_value())
            }
            None => self.get_value(path).ok(),
        }
    }
}

/// Adds the breaches of a part that `step` leads to.
fn within(found: &mut Vec<Breach>, step: impl std::fmt::Display, value: ValueRef<'_>) {
    if !value.info.holds().conditions {
        return;
    }
    let first = found.len();
    collect(found, value);
    for Breach { error, .. } in &mut found[first..] {
        *error = error.clone().inside(&step);
    }
}

fn collect(found: &mut Vec<Breach>, value: ValueRef<'_>) {
    let ValueRef { any, info } = value;
    for (index, rule) in info.declared.rules.iter().enumerate() {
        let breach = rule.breach_by(|path| value.rule_operand(path));
        found.extend(breach.map(|why| Breach {
            rule: Some(index),
            error: Error::new(ErrorKind::BrokenRule, why),
        }));
    }
    validate(found, value);
    match &info.shape {
        Shape::Leaf(_) => {}
        Shape::Record(_) | Shape::Enum(_) => {
            for field in
                current_fields(value).iter().filter(|field| field.type_info().holds().conditions)
            {
                field.with(any, |part| within(found, field.name, part));
            }
        }
        Shape::Option(inner) | Shape::Boxed(inner) => {
            inner
                .iter(any)
                .for_each(|any| within(found, "", ValueRef { any, info: inner.element }));
        }
        Shape::List(list) => {
            for (index, any) in list.iter(any).enumerate() {
                within(found, format_args!("[{index}]"), ValueRef { any, info: list.element });
            }
        }
        Shape::Keyed(keyed) => {
            for (key, value) in keyed.entries(any) {
                let key = ValueRef { any: key, info: keyed.key };
                let step = std::fmt::from_fn(|f| write!(f, "[{}]", key.to_value()));
                within(found, &step, key);
                keyed
                    .value
                    .into_iter()
                    .for_each(|info| within(found, &step, ValueRef { any: value, info }));
            }
        }
        Shape::Stored(proxy) => {
            proxy.to_stored(any).iter().for_each(|stored| within(found, "", stored.view()))
        }
    }
}

/// Runs the functions of the bases, then the type's own.
fn validate(found: &mut Vec<Breach>, value: ValueRef<'_>) {
    value
        .info
        .base_fields()
        .iter()
        .filter_map(|base| value.field(base))
        .for_each(|base| validate(found, base));
    let refusals =
        value.info.declared.validate.iter().filter_map(|validate| validate(value.any).err());
    found.extend(
        refusals.map(|why| Breach { rule: None, error: Error::new(ErrorKind::BrokenRule, why) }),
    );
}

/// What the name of a field stands for in a `rule`, so that any other name is a constant.
pub struct RuleField(pub &'static str);

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand in a `rule`",
    note = "a rule compares fields and constants; for anything else, use `validate`"
)]
pub trait IntoOperand<M> {
    fn into_operand(self) -> Operand;
}

impl IntoOperand<()> for RuleField {
    fn into_operand(self) -> Operand {
        Operand::Field(self.0.replace("r#", "").replace(' ', ""))
    }
}

impl IntoOperand<()> for &str {
    fn into_operand(self) -> Operand {
        Operand::Constant(self.into())
    }
}

impl<T: Reflect<M>, M> IntoOperand<(M,)> for T {
    fn into_operand(self) -> Operand {
        Operand::Constant(Value::of(&self))
    }
}

pub fn operand<M>(side: impl IntoOperand<M>) -> Operand {
    side.into_operand()
}
