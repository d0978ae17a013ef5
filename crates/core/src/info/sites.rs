//! [`Sites`]: where one value has its references, for rewriting them in many copies of it.

use super::{
    field::FieldInfo,
    references::{Remap, current_fields, rewrite},
    shape::{Sequence, Shape},
    type_info::TypeInfo,
};
use crate::{EntityId, Error, FieldType, Reference, ValueMut, ValueRef};

/// The ways to the references of a value. A way ends early at a set, a map, a property or a converted
/// value, as a reference inside those cannot be changed where it is.
pub struct Sites(Vec<Site>);

struct Site {
    steps: Vec<Step>,
    end: &'static TypeInfo,
}

#[derive(Clone, Copy)]
enum Step {
    Field(&'static FieldInfo),
    Element(&'static Sequence, usize),
}

impl Sites {
    /// `None` if the value refers to nobody.
    pub fn of(value: ValueRef<'_>) -> Option<Self> {
        let mut sites = Self(Vec::new());
        sites.find(value, &mut Vec::new());
        Some(sites).filter(|sites| !sites.0.is_empty())
    }

    fn find(&mut self, value: ValueRef<'_>, steps: &mut Vec<Step>) {
        if !value.info.holds_entities() {
            return;
        }
        let fields =
            current_fields(value).iter().filter(|field| field.type_info().holds_entities());
        let parts: Vec<_> = match &value.info.shape {
            Shape::Record(_) | Shape::Enum(_) if !fields.clone().any(FieldInfo::is_property) => {
                fields.filter_map(|field| Some((Step::Field(field), value.field(field)?))).collect()
            }
            // An `Option<Entity>` is a site as a whole, since a reference to nobody empties it.
            Shape::Option(inner) if inner.element.field_type == FieldType::Entity => {
                return self.end_at(value, steps);
            }
            Shape::Option(inner) | Shape::Boxed(inner) | Shape::List(inner) => {
                let part = |(index, any)| {
                    (Step::Element(inner, index), ValueRef { any, info: inner.element })
                };
                inner.iter(value.any).enumerate().map(part).collect()
            }
            Shape::Leaf(_)
            | Shape::Keyed(_)
            | Shape::Stored(_)
            | Shape::Record(_)
            | Shape::Enum(_) => {
                return self.end_at(value, steps);
            }
        };
        for (step, part) in parts {
            steps.push(step);
            self.find(part, steps);
            steps.pop();
        }
    }

    fn end_at(&mut self, value: ValueRef<'_>, steps: &[Step]) {
        if value.references().iter().any(|found| matches!(found.1, Reference::Entity(_))) {
            self.0.push(Site { steps: steps.into(), end: value.info });
        }
    }

    /// As [`ValueMut::remap_entities`], on a copy of the value. A site that the copy no longer has
    /// is passed over.
    pub fn remap(
        &self,
        mut copy: ValueMut<'_>,
        mut remap: impl FnMut(EntityId) -> Option<EntityId>,
    ) -> Result<(), Error> {
        copy.in_place(|copy| self.rewrite(copy, &mut remap))
    }

    fn rewrite(&self, copy: ValueMut<'_>, mut remap: Remap<'_>) -> Result<(), Error> {
        for Site { steps, end } in &self.0 {
            let found = steps.iter().try_fold(&mut *copy.any, |at, step| match *step {
                Step::Field(field) => field.borrow_mut(at),
                Step::Element(sequence, index) => sequence.get_mut(at, index),
            });
            if let Some(Err(error)) = found.map(|found| rewrite(found, end, &mut remap)) {
                let fields = steps.iter().rev().filter_map(|step| match step {
                    Step::Field(field) => Some(field.name),
                    Step::Element(..) => None,
                });
                return Err(fields.chain([copy.info.name]).fold(error, Error::inside));
            }
        }
        Ok(())
    }
}
