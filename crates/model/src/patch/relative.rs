//! The arithmetic of `Add` and `Multiply`.

use muster_core::{FieldType, Value};
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Multiply,
}

impl Operation {
    pub const ALL: [Self; 2] = [Self::Add, Self::Multiply];

    /// As a file spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "Add",
            Self::Multiply => "Multiply",
        }
    }

    /// The result as a value of `ty`, or why that cannot hold it. What is added to a duration is in seconds.
    pub fn apply(self, ty: &FieldType, base: &Value, operand: &Value) -> Result<Value, String> {
        let sign = if self == Self::Add { '+' } else { '*' };
        let failed = |why: &dyn std::fmt::Display| format!("{base} {sign} {operand} {why}");
        let too_large = || failed(&format_args!("does not fit in {ty}"));
        let inexact = |base: f64| {
            let operand = operand.as_f64().unwrap_or(f64::NAN);
            if self == Self::Add { base + operand } else { base * operand }
        };
        let within_type = |whole: i128| {
            ty.coerce(&whole.into())
                .map_err(|_| failed(&format_args!("is {whole}, which does not fit in {ty}")))
        };
        match (base, operand) {
            (&Value::Int(base), &Value::Int(operand)) => {
                let exact = if self == Self::Add {
                    base.checked_add(operand)
                } else {
                    base.checked_mul(operand)
                };
                within_type(exact.ok_or_else(too_large)?)
            }
            (&Value::Int(base), _) => {
                // 10 * 1.1 is 11, though a float makes it 11.000000000000002.
                let result = inexact(base as f64);
                if result.abs() >= 2f64.powi(53) {
                    Err(failed(&"is too large to work out exactly"))
                } else if (result - result.round()).abs() > result.abs() * 1e-14 {
                    Err(failed(&format_args!(
                        "is {}, but {ty} needs a whole number",
                        result as f32
                    )))
                } else {
                    within_type(result.round() as i128)
                }
            }
            (&Value::F32(x), _) => {
                // By its decimal digits, so that 0.1 * 3 is what typing 0.3 gives.
                let result = inexact(x.to_string().parse().unwrap_or(x.into())) as f32;
                (result.is_finite() || x.is_infinite() && !result.is_nan())
                    .then_some(Value::F32(result))
                    .ok_or_else(too_large)
            }
            (&Value::F64(x), _) => {
                let result = inexact(x);
                (result.is_finite() || x.is_infinite() && !result.is_nan())
                    .then_some(Value::F64(result))
                    .ok_or_else(too_large)
            }
            (Value::Duration(base), _) => Duration::try_from_secs_f64(inexact(base.as_secs_f64()))
                .map(Value::Duration)
                .map_err(|_| failed(&"is negative, or too long for a duration")),
            _ => Err(too_large()),
        }
    }
}
