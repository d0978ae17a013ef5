//! Merging `Add`, `Multiply` and `Replace`.

use super::{Layer, Merger, RelativeStep, Under};
use crate::patch::Change;
use muster_core::{FieldType, Value};
use muster_syntax::{Code, Diagnostic};

impl Merger<'_> {
    /// The first of `layers` is the last `Replace`.
    pub(super) fn replaced(
        &mut self,
        ty: &FieldType,
        under: Under<'_>,
        layers: &[Layer<'_>],
    ) -> Option<Value> {
        let mut layers = layers.to_vec();
        if let Change::Replace(inner) = &layers[0].patch.change {
            layers[0].patch = inner;
        }
        self.merge_over(ty, Under { base: under.default, ..under }, &layers)
    }

    /// The last of `layers` is an `Add` or a `Multiply`.
    pub(super) fn relative(
        &mut self,
        ty: &FieldType,
        under: Under<'_>,
        layers: &[Layer<'_>],
    ) -> Option<Value> {
        let set = layers.iter().rposition(|layer| matches!(layer.patch.change, Change::Set(_)));
        let (layers, last) = (&layers[set.unwrap_or(0)..], *layers.last()?);
        let mut value = under.base.filter(|base| **base != Value::Unreflected).cloned();
        let mut steps =
            Vec::from_iter(value.clone().filter(|_| set.is_none()).map(|result| RelativeStep {
                operation: None,
                result,
                at: None,
            }));
        for layer in layers {
            let result = match (&layer.patch.change, &value) {
                (Change::Set(given), _) => Ok(given.clone()),
                (Change::Relative(operation, operand), Some(base)) => {
                    operation.apply(ty, base, operand).map_err(|why| {
                        Diagnostic::new(Code::OutOfRange, self.said_of_archetype(why))
                            .with_help("change the number, or write the value itself")
                    })
                }
                _ => {
                    let why = "nothing is inherited here for this to work on".into();
                    Err(Diagnostic::new(Code::Missing, self.said_of_archetype(why))
                        .with_help("write the value itself, here or in a parent"))
                }
            };
            let result = match result {
                Ok(result) => result,
                Err(_) if self.is_abstract => return Some(self.note(Value::Unreflected, layers)),
                Err(problem) => {
                    self.problems.push(layer.blame(problem));
                    return None;
                }
            };
            if self.trace.is_some() {
                let is_relative = matches!(layer.patch.change, Change::Relative(..));
                let operation =
                    is_relative.then(|| layer.patch.to_value(self.schema, ty).to_string());
                steps.push(RelativeStep {
                    operation,
                    result: result.clone(),
                    at: layer.location(),
                });
            }
            value = Some(result);
        }
        let value = self.note(value?, layers);
        if let Some(range) =
            under.range.filter(|range| !self.is_abstract && !range.contains(&value))
        {
            let why = format!("the result, {value}, is out of range: it must be {range}");
            let problem = Diagnostic::new(Code::OutOfRange, self.said_of_archetype(why))
                .with_help("change the number, or what is inherited");
            self.problems.push(last.blame(if self.rules_bind {
                problem
            } else {
                problem.into_warning()
            }));
        }
        if let Some(trace) = self.trace.as_mut().and_then(|(_, traces)| traces.last_mut()) {
            trace.steps = steps;
        }
        Some(value)
    }

    /// One line may be right for some heirs and wrong for others, so a message says which it is about.
    fn said_of_archetype(&self, message: String) -> String {
        if self.archetype.is_empty() {
            message
        } else {
            format!("in `{}`, {message}", self.archetype)
        }
    }
}
