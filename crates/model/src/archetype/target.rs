//! `child/Component.path`, looked up in a resolved archetype.

use super::Archetype;
use crate::names::{component_called, field_position, is_called};
use muster_core::{FieldSchema, FieldType, Fields, Schema, Segment, TypeSchema, Value};
use muster_syntax::Node;

pub struct Target<'s> {
    pub entity: String,
    pub component: &'s TypeSchema,
    pub path: Vec<Segment>,
}

/// One step of a target's path, under today's names.
pub struct Step<'a> {
    pub segment: Segment,
    /// The place of a field among its owner's.
    pub position: Option<usize>,
    pub field: Option<&'a FieldSchema>,
    pub ty: &'a FieldType,
    /// The value that the step is taken in, and the one that it leads to.
    pub owner: &'a Value,
    pub value: &'a Value,
}

impl<'s> Target<'s> {
    pub fn parse(schema: &'s Schema, text: &str) -> Option<Self> {
        let (entity, typed, path) = split_target(text.trim());
        Some(Self {
            entity: entity.into(),
            component: component_called(schema, typed)?,
            path: Segment::parse(path).ok()?,
        })
    }

    /// Whether a name in a file, with any `@N`, is that of the target's component.
    pub fn is_component(&self, typed: &str) -> bool {
        let typed = typed.split('@').next().unwrap_or(typed);
        is_called(&self.component.name, &self.component.aliases, typed)
    }

    /// The same, if its child is called by an alias.
    #[must_use]
    pub fn by_todays_path(self, archetype: &Archetype) -> Self {
        let today =
            archetype.place_of(&self.entity).map(|place| archetype.entities[place].path.clone());
        Self { entity: today.unwrap_or(self.entity), ..self }
    }

    pub fn whole<'a>(&self, archetype: &'a Archetype) -> Option<&'a Value> {
        archetype
            .entities
            .iter()
            .find(|entity| entity.path == self.entity)?
            .component(&self.component.name)
    }

    /// The path through `whole`, a value of the component, whose type is `named`.
    pub fn steps<'a>(
        &self,
        schema: &'a Schema,
        named: &'a FieldType,
        whole: &'a Value,
    ) -> Option<Vec<Step<'a>>> {
        let (mut steps, mut ty, mut owner) = (Vec::new(), named, whole);
        for segment in &self.path {
            let mut value = owner;
            while let (FieldType::Option(inner), Value::Option(Some(content))) = (ty, value) {
                (ty, value) = (inner, content);
            }
            let step = |segment, ty, value| Step {
                segment,
                position: None,
                field: None,
                ty,
                owner,
                value,
            };
            let step = match (segment, value) {
                (Segment::Key(Value::Int(index)), Value::List(items))
                    if !matches!(ty, FieldType::Set(_)) =>
                {
                    step(
                        segment.clone(),
                        ty.parts().pop()?,
                        items.get(usize::try_from(*index).ok()?)?,
                    )
                }
                (Segment::Key(key), Value::Map(entries)) => {
                    let entry = entries.iter().find(|entry| same_key(&entry.0, key))?;
                    step(Segment::Key(entry.0.clone()), ty.parts().pop()?, &entry.1)
                }
                (Segment::Name(typed), _) => {
                    let (fields, value) = match (ty, value) {
                        (FieldType::Named(name), Value::Variant(variant, fields)) => {
                            (Fields::of_variant(schema.find(name)?.variant(variant)?), &**fields)
                        }
                        _ => (Fields::of(schema, ty)?, value),
                    };
                    let at = field_position(fields, typed)?;
                    Step {
                        position: Some(at),
                        field: fields.declared(at),
                        ..step(
                            Segment::Name(fields.name(at).into()),
                            fields.ty(at),
                            fields.part(value, at)?,
                        )
                    }
                }
                _ => return None,
            };
            (ty, owner) = (step.ty, step.value);
            steps.push(step);
        }
        Some(steps)
    }
}

fn same_key(key: &Value, typed: &Value) -> bool {
    key == typed || key.to_string() == typed.to_string().trim_matches('"')
}

impl Step<'_> {
    /// Whether a key in a file is this step's.
    pub fn is_key(&self, key: &Node<'_>) -> bool {
        match (&self.segment, key.name()) {
            (Segment::Name(name), Some(typed)) => {
                is_called(name, self.field.map_or(&[], |field| &field.aliases), typed)
            }
            (Segment::Key(wanted), _) => {
                key.to_untyped().is_ok_and(|typed| same_key(wanted, &typed))
            }
            _ => false,
        }
    }
}

/// `child/Component.path` as its three parts.
pub fn split_target(target: &str) -> (&str, &str, &str) {
    let (head, path) = target.split_at(target.find(['.', '[']).unwrap_or(target.len()));
    let (entity, component) = head.rsplit_once('/').unwrap_or(("", head));
    (entity, component, path.strip_prefix('.').unwrap_or(path))
}
