//! New values for a reader to fill in: a type's default, or else one whose fields are placeholders.
#![allow(missing_docs, reason = "public only for Muster's other crates")]

use super::{
    AnyBox,
    decl::unbox,
    plan::{Form, Plan},
    shape::{Record, Shape},
    type_info::TypeInfo,
};
use crate::{FieldType, OwnedValue};
use once_cell::sync::OnceCell;
use std::any::Any;

/// What a value was before a reader came to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prior {
    /// It was there already. What a file leaves out stays.
    Kept,
    /// It was just made from a default. What a file leaves out stays, and every setter is called.
    Default,
    /// It was just made with no default. A file must give each field that has none of its own.
    Blank,
}

/// A new value to take clones of, which saves a box for each. A type that hides state has none,
/// as its clones might share what each is meant to have for itself.
#[derive(Default)]
pub(super) struct Blank(OnceCell<Option<(AnyBox, Prior)>>);

impl Plan {
    /// Makes new values of this plan's type, `T`.
    #[inline]
    pub(crate) fn maker<T: Any + Clone>(&self) -> impl Fn() -> Option<T> {
        let model = self.model().and_then(<dyn Any>::downcast_ref::<T>);
        move || match model {
            Some(model) => Some(model.clone()),
            None => unbox(blank(self.info, &mut Vec::new())?),
        }
    }

    /// A new value, to be read with [`Prior::Blank`]. `None` if it holds a type that is converted, and for
    /// which no value is at hand.
    pub fn new_value(&self) -> Option<OwnedValue> {
        let any = match self.model() {
            Some(model) => (self.info.basics.clone)(model),
            None => blank(self.info, &mut Vec::new()),
        };
        Some(OwnedValue { any: any?, info: self.info })
    }

    fn model(&self) -> Option<&dyn Any> {
        let make = || Some((blank(self.info, &mut Vec::new())?, Prior::Blank));
        let model = self.blank.0.get_or_init(|| if self.hides_state { None } else { make() });
        Some(&*model.as_ref()?.0)
    }

    /// Turns an enum into a new value of one variant.
    pub fn choose(&self, target: &mut dyn Any, index: usize) -> Option<Prior> {
        let Form::Enum(variants) = &self.form else { return None };
        let make = || match self.info.default.map(|make| make()) {
            Some(default) if self.variant_of(&*default) == Some(index) => {
                Some((default, Prior::Default))
            }
            _ => {
                let record = &self.info.variants()[index].record;
                Some((construct(record, &mut Vec::new())?, Prior::Blank))
            }
        };
        let (variant, made) = (variants.get(index)?, self.hides_state.then(make));
        let (model, prior) =
            made.as_ref().unwrap_or_else(|| variant.blank.0.get_or_init(make)).as_ref()?;
        (self.info.basics.assign)(target, &**model);
        Some(*prior)
    }
}

/// `open` has the types that are being made: an enum that holds itself takes another variant.
fn blank(info: &'static TypeInfo, open: &mut Vec<&'static TypeInfo>) -> Option<AnyBox> {
    if let Some(default) = info.default {
        return Some(default());
    }
    if open.contains(&info) {
        return None;
    }
    open.push(info);
    let made = match &info.shape {
        Shape::Record(record) => construct(record, open),
        Shape::Enum(shape) => shape.variants.iter().find_map(|one| construct(&one.record, open)),
        Shape::Boxed(inner) | Shape::List(inner) => {
            let count = if let (FieldType::Array(_, length), Shape::List(_)) =
                (&info.field_type, &info.shape)
            {
                *length
            } else {
                1
            };
            let elements = (0..count).map(|_| blank(inner.element, open));
            elements.collect::<Option<_>>().and_then(inner.collect)
        }
        Shape::Stored(proxy) => blank(proxy.stored, open)
            .and_then(|any| proxy.restore(OwnedValue { any, info: proxy.stored }).ok()),
        Shape::Leaf(_) | Shape::Option(_) | Shape::Keyed(_) => None,
    };
    open.pop();
    made
}

fn construct(record: &Record, open: &mut Vec<&'static TypeInfo>) -> Option<AnyBox> {
    let stored = record.fields.iter().filter(|field| !field.is_property());
    let parts = stored.map(|field| field.fallback().or_else(|| blank(field.type_info(), open)));
    record.make(parts.collect::<Option<_>>()?)
}
