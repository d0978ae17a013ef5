//! A borrowed field that says what it is, if it is of a common type. That saves the virtual call of a
//! downcast, which is most of what reaching a field costs.

#![allow(missing_docs, reason = "public only for the macros and for Muster's other crates")]

use crate::{Range, Value};
use std::any::{Any, TypeId};

macro_rules! places {
    (
        integers: $($int:ident $int_type:ty),*;
        vectors: $($(#[$cfg:meta])? $vector:ident $vector_type:ty),*;
        others: $($other:ident $other_type:ty),*;
    ) => {
        places!($($other $other_type,)* $($(#[$cfg])? $vector $vector_type,)* $($int $int_type),*);

        impl<'a> Peek<'a> {
            /// An `f32`, or the axes of a vector of them.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn floats(self) -> Option<&'a [f32]> {
                match self {
                    Self::F32(x) => Some(std::slice::from_ref(x)),
                    Self::Quat(quat) => Some(quat.as_ref()),
                    $($(#[$cfg])? Self::$vector(vector) => Some(vector.as_ref()),)*
                    _ => None,
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn integer(self) -> Option<i128> {
                match self {
                    $(Self::$int(&n) => Some(n.into()),)*
                    _ => None,
                }
            }
        }

        impl<'a> Place<'a> {
            /// An axis of a vector of `f32`.
            #[inline]
            pub fn axis(self, axis: usize) -> Option<&'a mut f32> {
                let axes: &mut [f32] = match self {
                    $($(#[$cfg])? Self::$vector(vector) => vector.as_mut(),)*
                    _ => return None,
                };
                axes.get_mut(axis)
            }

            /// The length of what [`Peek::floats`] gives.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn axis_count(&self) -> usize {
                match self {
                    Self::F32(_) => 1,
                    Self::Quat(_) => 4,
                    $($(#[$cfg])? Self::$vector(vector) => vector.to_array().len(),)*
                    _ => 0,
                }
            }

            /// `None` if this is no integer.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn is_signed(&self) -> Option<bool> {
                match self {
                    $(Self::$int(_) => Some(<$int_type>::MIN != 0),)*
                    _ => None,
                }
            }

            /// Sets what [`Peek::floats`] gives, from the start of `all`.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn set_floats(self, all: &[f32; 4]) -> Option<()> {
                match self {
                    Self::F32(x) => *x = all[0],
                    Self::Quat(quat) => *quat = glam::Quat::from_array(*all),
                    $($(#[$cfg])? Self::$vector(vector) => *vector = <$vector_type>::from_slice(all),)*
                    _ => return None,
                }
                Some(())
            }

            /// `None` if this is no integer, or the number does not fit it.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn set_integer(self, number: i128) -> Option<()> {
                match self {
                    $(Self::$int(n) => number.try_into().ok().map(|number| *n = number),)*
                    _ => None,
                }
            }
        }
    };
    ($($(#[$cfg:meta])? $variant:ident $ty:ty),*) => {
        #[derive(Clone, Copy)]
        pub enum Peek<'a> {
            $($(#[$cfg])? $variant(&'a $ty),)*
            Other(&'a dyn Any),
        }

        pub enum Place<'a> {
            $($(#[$cfg])? $variant(&'a mut $ty),)*
            Other(&'a mut dyn Any),
        }

        places!(@impl Peek downcast_ref &'a F, &'a dyn Any, $($(#[$cfg])? $variant $ty),*);
        places!(@impl Place downcast_mut &'a mut F, &'a mut dyn Any, $($(#[$cfg])? $variant $ty),*);
    };
    (@impl $name:ident $downcast:ident $typed:ty, $any:ty, $($(#[$cfg:meta])? $variant:ident $ty:ty),*) => {
        impl<'a> $name<'a> {
            /// The optimiser decides this at compile time. It is never `None`.
            #[inline]
            pub fn of<F: Any>(field: $typed) -> Option<Self> {
                Self::classify(field)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn classify(any: $any) -> Option<Self> {
                let id = (*any).type_id();
                $($(#[$cfg])? if id == const { TypeId::of::<$ty>() } {
                    return any.$downcast().map(Self::$variant);
                })*
                Some(Self::Other(any))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn any(self) -> $any {
                match self {
                    $($(#[$cfg])? Self::$variant(typed) => typed,)*
                    Self::Other(any) => any,
                }
            }
        }
    };
}

places! {
    integers: U32 u32, I32 i32, U8 u8, U16 u16, U64 u64, I64 i64;
    vectors: Vec3 glam::Vec3, Vec2 glam::Vec2, Vec4 glam::Vec4,
        #[cfg(feature = "glam-033")] Vec3Of033 glam033::Vec3,
        #[cfg(feature = "glam-033")] Vec2Of033 glam033::Vec2,
        #[cfg(feature = "glam-033")] Vec4Of033 glam033::Vec4;
    others: F32 f32, Bool bool, Text String, Quat glam::Quat;
}

impl Peek<'_> {
    /// Equality with floats by their bits; `None` if the type is not a common one.
    #[inline(always)]
    pub(crate) fn same(self, other: Self) -> Option<bool> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a == b),
            (Self::Text(a), Self::Text(b)) => Some(a == b),
            _ if let Some((a, b)) = self.floats().zip(other.floats()) => Some(
                a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a.to_bits() ^ b.to_bits())) == 0,
            ),
            _ => Some(self.integer()? == other.integer()?),
        }
    }
}

/// A `Range`, ready for checking numbers.
pub struct Bounds {
    pub range: &'static Range,
    pub(crate) floats: [f32; 2],
    integers: [i128; 2],
}

impl Bounds {
    pub(crate) fn new(range: &'static Range) -> Self {
        let float =
            |end: &Option<Value>, or| end.as_ref().and_then(Value::as_f64).map_or(or, |x| x as f32);
        let integer = |end: &Option<Value>, or| if let Some(Value::Int(n)) = end { *n } else { or };
        Self {
            range,
            floats: [float(&range.min, f32::NEG_INFINITY), float(&range.max, f32::INFINITY)],
            integers: [integer(&range.min, i128::MIN), integer(&range.max, i128::MAX)],
        }
    }

    #[inline]
    pub fn has_float(&self, x: f32) -> bool {
        self.floats[0] <= x && x <= self.floats[1]
    }

    /// For a type of at most 64 bits.
    #[inline]
    pub fn has_integer(&self, n: i128) -> bool {
        self.integers[0] <= n && n <= self.integers[1]
    }
}
