//! The generic structs and enums of the standard library. Each instance is a type of the schema, named
//! after what it holds: `Range_f32`, `Result_u32_String`.

use crate::{
    FieldInfo, FieldType, TypeInfo, VariantInfo,
    info::{
        Common,
        as_field::{AsField, Yielding},
        build::labelled,
        decl::NotANumber,
        field::{Access, FieldAt},
        place::{Peek, Place},
        shape::{Basics, Construct, Enum, PeekAt, PlaceAt, Record, Shape, TypeFn},
    },
};
use std::{any::TypeId, ops::Range};

fn record(
    fields: &[(&'static str, TypeFn)],
    get: PeekAt,
    get_mut: PlaceAt,
    construct: Construct,
) -> Record {
    let describe = |(index, &(name, ty))| {
        let mut field = FieldInfo::new(name, ty, Access::Stored(FieldAt { get, get_mut, index }));
        field.common = labelled(name, &[]);
        field
    };
    let positional = crate::schema::spelt_by_position(fields.iter().map(|field| field.0));
    Record {
        fields: fields.iter().enumerate().map(describe).collect(),
        positional,
        construct: Some(construct),
        ..Record::default()
    }
}

fn instance(basics: Basics, name: &str, contents: &[TypeFn], shape: Shape) -> TypeInfo {
    let names =
        Vec::from_iter([name].into_iter().chain(contents.iter().map(|content| content().name())))
            .join(",");
    // A tuple's brackets count, or `((A, B), C)` and `(A, (B, C))` would have one name.
    let names = names.replace('(', "Of,").replace(')', ",End").replace('[', "Array,");
    let words =
        names.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let mut info =
        TypeInfo::new(basics, FieldType::Named(Vec::from_iter(words).join("_")), None, shape);
    (info.declared.module, info.declared.is_built_in) = ("std", true);
    info
}

/// A `RangeInclusive`, whose own fields are private.
#[derive(Clone)]
pub(super) struct Inclusive<T> {
    pub start: T,
    pub end: T,
}

macro_rules! ranges {
    ($($range:ident $name:literal),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: AsField<M, Tier>, M, Tier> AsField<(M, Tier), Yielding> for $range<T> {
            type Scalar = NotANumber;

            fn describe() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let ends = record(
                        &[("start", T::describe), ("end", T::describe)],
                        |any, index| any.downcast_ref::<Self>().and_then(|this| Peek::of(if index == 0 { &this.start } else { &this.end })),
                        |any, index| any.downcast_mut::<Self>().and_then(|this| Place::of(if index == 0 { &mut this.start } else { &mut this.end })),
                        |parts| Some(Box::new(Self { start: parts.take()?, end: parts.take()? })),
                    );
                    instance(Basics::of::<Self>(), $name, &[T::describe], Shape::Record(ends))
                })
            }
        }
    )*};
}

ranges!(Range "Range", Inclusive "RangeInclusive");

#[diagnostic::do_not_recommend]
impl<T: AsField<TM, TT>, E: AsField<EM, ET>, TM, TT, EM, ET> AsField<(TM, TT, EM, ET), Yielding>
    for Result<T, E>
{
    type Scalar = NotANumber;

    fn describe() -> &'static TypeInfo {
        TypeInfo::intern(TypeId::of::<Self>(), || {
            let ok = record(
                &[("0", T::describe)],
                |any, _| Peek::of(any.downcast_ref::<Self>()?.as_ref().ok()?),
                |any, _| Place::of(any.downcast_mut::<Self>()?.as_mut().ok()?),
                |parts| Some(Box::new(Self::Ok(parts.take()?))),
            );
            let err = record(
                &[("0", E::describe)],
                |any, _| Peek::of(any.downcast_ref::<Self>()?.as_ref().err()?),
                |any, _| Place::of(any.downcast_mut::<Self>()?.as_mut().err()?),
                |parts| Some(Box::new(Self::Err(parts.take()?))),
            );
            let variants = [("Ok", ok), ("Err", err)].map(|(name, record)| VariantInfo {
                name,
                common: Common::default(),
                record,
            });
            let shape = Enum {
                variants: variants.into(),
                index_of: |any| Some(any.downcast_ref::<Self>()?.is_err().into()),
            };
            instance(
                Basics::of::<Self>(),
                "Result",
                &[T::describe, E::describe],
                Shape::Enum(shape),
            )
        })
    }
}
