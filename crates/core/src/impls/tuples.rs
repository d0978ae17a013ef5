//! Tuples, and the types that hold nothing.

use super::container::{Container, reflect_container, type_of, yielding_container};
use crate::{
    FieldInfo, FieldType, Reflect, TypeInfo,
    field_type::INDEX_NAMES,
    info::{
        as_field::{AsField, Own, Yielding},
        decl::{NotANumber, make_default},
        field::{Access, FieldAt},
        place::{Peek, Place},
        shape::{Basics, Construct, PeekAt, PlaceAt, Record, Shape, TypeFn},
    },
};
use std::{
    any::{Any, TypeId},
    marker::PhantomData,
};

/// The shape of a tuple or glam type.
pub(super) fn positional(
    names: &[&'static str],
    types: &[TypeFn],
    get: PeekAt,
    get_mut: PlaceAt,
    construct: Option<Construct>,
) -> Shape {
    let field = |(index, (name, ty)): (usize, (&&'static str, &TypeFn))| {
        FieldInfo::new(name, *ty, Access::Stored(FieldAt { get, get_mut, index }))
    };
    let fields: Vec<_> = names.iter().zip(types).enumerate().map(field).collect();
    Shape::Record(Record { positional: !fields.is_empty(), fields, construct, ..Record::default() })
}

macro_rules! tuples {
    ($(($($index:tt $part:ident $marker:ident $tier:ident)+))*) => {$(
        reflect_container!([$($part: Reflect<$marker>, $marker),+] ($($part,)+): ($($marker,)+), ($(($marker, Own),)+), NotANumber);

        impl<$($part: AsField<$marker, $tier>, $marker, $tier),+> Container<($(($marker, $tier),)+)> for ($($part,)+) {
            fn info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let shape = positional(
                        &INDEX_NAMES,
                        &[$($part::describe),+],
                        |any, index| match (any.downcast_ref::<Self>()?, index) {
                            $((this, $index) => Peek::of(&this.$index),)+
                            _ => None,
                        },
                        |any, index| match (any.downcast_mut::<Self>()?, index) {
                            $((this, $index) => Place::of(&mut this.$index),)+
                            _ => None,
                        },
                        Some(|parts| Some(Box::new(($(parts.take::<$part>()?,)+)))),
                    );
                    let field_type = FieldType::Tuple(vec![$(*type_of::<$part, $marker, $tier>()),+]);
                    TypeInfo::new(Basics::of::<Self>(), field_type, None, shape)
                })
            }

            #[inline]
            fn are_same(old: &Self, now: &Self) -> bool {
                $($part::is_same(&old.$index, &now.$index))&&+
            }
        }
    )*};
}

tuples! {
    (0 A MA TA)
    (0 A MA TA 1 B MB TB)
    (0 A MA TA 1 B MB TB 2 C MC TC)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE 5 F MF TF)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE 5 F MF TF 6 G MG TG)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE 5 F MF TF 6 G MG TG 7 H MH TH)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE 5 F MF TF 6 G MG TG 7 H MH TH 8 I MI TI)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE 5 F MF TF 6 G MG TG 7 H MH TH 8 I MI TI 9 J MJ TJ)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE 5 F MF TF 6 G MG TG 7 H MH TH 8 I MI TI 9 J MJ TJ 10 K MK TK)
    (0 A MA TA 1 B MB TB 2 C MC TC 3 D MD TD 4 E ME TE 5 F MF TF 6 G MG TG 7 H MH TH 8 I MI TI 9 J MJ TJ 10 K MK TK 11 L ML TL)
}

/// A tuple in the yielding tier, by the first of its parts that is: those before it, that one, and the rest.
macro_rules! yielding_tuples {
    ($([$($own:ident $own_marker:ident)*] [$($part:ident $marker:ident $tier:ident)*])*) => {$(
        yielding_container!(
            [$($own: Reflect<$own_marker>, $own_marker,)* Y: AsField<MY, Yielding>, MY, $($part: AsField<$marker, $tier>, $marker, $tier,)*]
            ($($own,)* Y, $($part,)*): ($($own_marker,)* MY, $($marker, $tier,)*),
            ($(($own_marker, Own),)* (MY, Yielding), $(($marker, $tier),)*), NotANumber
        );
    )*};
}

yielding_tuples! {
    [] []
    [] [B MB TB]  [A MA] []
    [] [B MB TB C MC TC]  [A MA] [C MC TC]  [A MA B MB] []
    [] [B MB TB C MC TC D MD TD]  [A MA] [C MC TC D MD TD]  [A MA B MB] [D MD TD]  [A MA B MB C MC] []
}

/// A pair that is a field whatever the tiers of its parts, for generic code to convert to.
#[cfg(feature = "indexmap")]
#[derive(Clone)]
pub(super) struct AnyPair<A, B>(pub (A, B));

#[cfg(feature = "indexmap")]
impl<A: AsField<MA, TA>, B: AsField<MB, TB>, MA, TA, MB, TB> AsField<(MA, TA, MB, TB), Yielding>
    for AnyPair<A, B>
{
    type Scalar = NotANumber;

    fn describe() -> &'static TypeInfo {
        TypeInfo::intern(TypeId::of::<Self>(), || {
            let shape = positional(
                &INDEX_NAMES,
                &[A::describe, B::describe],
                |any, index| match &any.downcast_ref::<Self>()?.0 {
                    (first, _) if index == 0 => Peek::of(first),
                    (_, second) => Peek::of(second),
                },
                |any, index| match &mut any.downcast_mut::<Self>()?.0 {
                    (first, _) if index == 0 => Place::of(first),
                    (_, second) => Place::of(second),
                },
                Some(|parts| Some(Box::new(Self((parts.take()?, parts.take()?))))),
            );
            let field_type =
                FieldType::Tuple(vec![*type_of::<A, MA, TA>(), *type_of::<B, MB, TB>()]);
            TypeInfo::new(Basics::of::<Self>(), field_type, None, shape)
        })
    }
}

fn unit<T: Any + Clone + Default + Send + Sync>() -> &'static TypeInfo {
    TypeInfo::intern(TypeId::of::<T>(), || {
        let shape = Shape::Record(Record::default());
        TypeInfo::new(
            Basics::of::<T>(),
            FieldType::Tuple(Vec::new()),
            Some(make_default::<T>),
            shape,
        )
    })
}

impl Reflect for () {
    type Scalar = NotANumber;

    fn type_info() -> &'static TypeInfo {
        unit::<Self>()
    }
}

/// `T` need not be reflected, so a `Handle<T>` can be.
impl<T: ?Sized + 'static> Reflect for PhantomData<T>
where
    Self: Send + Sync,
{
    type Scalar = NotANumber;

    fn type_info() -> &'static TypeInfo {
        unit::<Self>()
    }
}
