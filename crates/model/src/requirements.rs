//! Components that require others, and the rules of a value that is whole.

use crate::{
    merge::{Layer, Merger, merged},
    patch::Patch,
};
use muster_core::{FieldType, Schema, TypeSchema, Value};
use muster_syntax::{Code, Diagnostic};

/// A component that an entity lacks, and one that requires it.
pub struct Requirement<'s> {
    /// The place of `required` in the schema.
    pub index: usize,
    pub required: &'s TypeSchema,
    pub by: &'s TypeSchema,
}

/// What the components with these places in the schema require, at any remove, and is not among them.
pub fn unmet(
    schema: &Schema,
    present: impl Iterator<Item = usize> + Clone,
) -> Vec<Requirement<'_>> {
    let (types, mut found) = (schema.types(), Vec::new());
    if present.clone().all(|index| types[index].requires.is_empty()) {
        return found;
    }
    let (mut present, mut next) = (Vec::from_iter(present), 0);
    while let Some(by) = present.get(next).map(|&index| &types[index]) {
        for required in by.requires.iter().filter_map(|name| schema.find(name)) {
            if let Some(index) =
                types.element_offset(required).filter(|index| !present.contains(index))
            {
                present.push(index);
                found.push(Requirement { index, required, by });
            }
        }
        next += 1;
    }
    found
}

impl Requirement<'_> {
    /// The value that the entity gets; or the error, if the component has required fields.
    pub fn default_value(&self, schema: &Schema) -> Result<Value, Diagnostic> {
        let value = match self.required.variants.is_empty() {
            true => merged(schema, self.required, None, &Patch::EMPTY, None),
            false => self.required.default.clone(),
        };
        value.ok_or_else(|| {
            let Self { required, by, .. } = self;
            let message =
                format!("`{}` requires `{}`, which has no default", by.name, required.name);
            let fields = Vec::from_iter(
                required.required_fields().map(|field| format!("{}: …", field.name)),
            );
            Diagnostic::new(Code::Required, message).with_help(format!(
                "add `\"{}\": ({})`",
                required.name,
                fields.join(", ")
            ))
        })
    }

    /// The error for a file that removes the component.
    pub fn removed(&self) -> Diagnostic {
        let message = format!(
            "`{}` cannot be removed, as `{}` requires it",
            self.required.name, self.by.name
        );
        Diagnostic::new(Code::Required, message)
            .with_help(format!("keep it, or remove `{}` too", self.by.name))
    }
}

/// An error for each rule that a whole value breaks, at any depth.
pub(crate) fn broken_rules(schema: &Schema, ty: &TypeSchema, value: &Value) -> Vec<Diagnostic> {
    if schema.types_within(ty, |_| true).iter().all(|ty| ty.rules.is_empty()) {
        return Vec::new();
    }
    let (named, mut merger) = (FieldType::Named(ty.name.clone()), Merger::new(schema));
    merger.rules_bind = true;
    merger.merge(&named, None, &[Layer::new(&Patch::from_value(schema, &named, value), None)]);
    merger.problems.retain(|problem| problem.kind() == Code::BrokenRule);
    merger.problems
}
