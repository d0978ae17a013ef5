//! Asking a `Deserialize` what it expects at one place. A probe goes straight there and stops, so it needs
//! no value that the type would accept, but for the parts of a tuple or an entry that come earlier.

use super::Failure;
use crate::{Reflect, info::shape::TypeFn};
use serde_core::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};
use std::{cell::Cell, fmt};

type Names = &'static [&'static str];

/// What is expected. What a variant holds is a `Unit`, a `Newtype`, a `Tuple` or a `Struct`.
#[derive(Clone, Copy)]
pub(super) enum Expected {
    Leaf(TypeFn),
    Anything,
    Bytes,
    Unit,
    Option,
    Newtype,
    List,
    Map,
    Tuple(usize),
    TupleStruct(&'static str, usize),
    Struct(&'static str, Names),
    Enum(&'static str, Names),
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// To the part with this place. In a map, the key is 0 and the value 1.
    Into(usize),
    /// Gives a struct the field with this place twice.
    Twice(usize),
}

/// What a probe has found.
#[derive(Clone, Copy, Default)]
pub(super) struct Finding {
    /// With the name of the Rust type.
    pub expected: Option<(Expected, &'static str)>,
    /// What the struct calls the field that it was given twice. That tells an alias from a name.
    pub twice: Option<&'static str>,
}

pub(super) fn probe<T: DeserializeOwned>(path: &[Step]) -> Finding {
    let found = Cell::new(None);
    let stop = T::deserialize(Probe { goal: Goal::Reach(path), found: &found }).err();
    Finding { expected: found.get(), twice: stop.and_then(|stop| stop.0) }
}

/// Ends a probe, with the field that was given twice if that is why.
#[derive(Debug)]
struct Stop(Option<&'static str>);

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the probe has ended")
    }
}

impl std::error::Error for Stop {}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(None)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self(Some(name))
    }
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    Reach(&'a [Step]),
    /// Make up a value that is at most so deep.
    Sample(usize),
}

const SAMPLE_DEPTH: usize = 8;

#[derive(Clone, Copy)]
struct Probe<'a> {
    goal: Goal<'a>,
    found: &'a Cell<Option<(Expected, &'static str)>>,
}

impl<'a> Probe<'a> {
    /// The next step, or `None` for a sample. It stops at the goal.
    fn step<T>(self, expected: Expected) -> Result<Option<Step>, Stop> {
        match self.goal {
            Goal::Reach([]) => {
                self.found.set(Some((expected, std::any::type_name::<T>())));
                Err(Stop(None))
            }
            Goal::Reach([step, ..]) => Ok(Some(*step)),
            Goal::Sample(0) => Err(Stop(None)),
            Goal::Sample(_) => Ok(None),
        }
    }

    /// The probe for the part at `place`.
    fn part(self, place: usize) -> Self {
        let goal = match self.goal {
            Goal::Reach([Step::Into(wanted), rest @ ..]) if *wanted == place => Goal::Reach(rest),
            Goal::Reach(_) => Goal::Sample(SAMPLE_DEPTH),
            Goal::Sample(depth) => Goal::Sample(depth - 1),
        };
        Self { goal, ..self }
    }

    fn answer<'de, V: Visitor<'de>>(
        self,
        expected: Expected,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let step = self.step::<V::Value>(expected)?;
        let parts = |count| Parts { owner: self, places: 0..count };
        match (expected, step) {
            (Expected::Leaf(leaf), _) if leaf() == bool::type_info() => visitor.visit_bool(false),
            (Expected::Leaf(leaf), _) if leaf() == char::type_info() => visitor.visit_char('a'),
            (Expected::Leaf(leaf), _) if leaf() == String::type_info() => visitor.visit_str("a"),
            (Expected::Leaf(_), _) => visitor.visit_u8(1),
            (Expected::Bytes, _) => visitor.visit_bytes(&[]),
            (Expected::Anything | Expected::Unit, _) => visitor.visit_unit(),
            (Expected::Option, None) => visitor.visit_none(),
            (Expected::Option, Some(_)) => visitor.visit_some(self.part(0)),
            (Expected::Newtype, _) => visitor.visit_newtype_struct(self.part(0)),
            (Expected::List, _) => visitor.visit_seq(parts(step.is_some().into())),
            (Expected::Map, _) => visitor.visit_map(parts(2 * usize::from(step.is_some()))),
            (Expected::Tuple(count) | Expected::TupleStruct(_, count), _) => {
                visitor.visit_seq(parts(count))
            }
            (Expected::Struct(_, names), None) => visitor.visit_seq(parts(names.len())),
            (Expected::Struct(_, names), Some(Step::Into(place) | Step::Twice(place))) => {
                visitor.visit_map(Named { name: names[place], content: self.part(place), times: 2 })
            }
            (Expected::Enum(_, names), _) => {
                let place = if let Some(Step::Into(place)) = step { place } else { 0 };
                visitor.visit_enum(Named {
                    name: names.get(place).ok_or(Stop(None))?,
                    content: self.part(place),
                    times: 1,
                })
            }
        }
    }
}

macro_rules! answers {
    ($($method:ident($($argument:ident: $ty:ty),*) => $expected:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $ty,)* visitor: V) -> Result<V::Value, Stop> {
            self.answer($expected, visitor)
        }
    )*};
}

macro_rules! leaves {
    ($($method:ident $ty:ty),*) => {
        answers! { $($method() => Expected::Leaf(<$ty>::type_info);)* }
    };
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Stop;

    leaves! {
        deserialize_bool bool, deserialize_char char, deserialize_f32 f32, deserialize_f64 f64,
        deserialize_str String, deserialize_string String, deserialize_identifier String,
        deserialize_i8 i8, deserialize_i16 i16, deserialize_i32 i32, deserialize_i64 i64, deserialize_i128 i128,
        deserialize_u8 u8, deserialize_u16 u16, deserialize_u32 u32, deserialize_u64 u64, deserialize_u128 u128
    }

    answers! {
        deserialize_any() => Expected::Anything;
        deserialize_ignored_any() => Expected::Anything;
        deserialize_bytes() => Expected::Bytes;
        deserialize_byte_buf() => Expected::Bytes;
        deserialize_option() => Expected::Option;
        deserialize_unit() => Expected::Unit;
        deserialize_unit_struct(_name: &'static str) => Expected::Unit;
        deserialize_newtype_struct(_name: &'static str) => Expected::Newtype;
        deserialize_seq() => Expected::List;
        deserialize_map() => Expected::Map;
        deserialize_tuple(count: usize) => Expected::Tuple(count);
        deserialize_tuple_struct(name: &'static str, count: usize) => Expected::TupleStruct(name, count);
        deserialize_struct(name: &'static str, fields: Names) => Expected::Struct(name, fields);
        deserialize_enum(name: &'static str, variants: Names) => Expected::Enum(name, variants);
    }
}

/// The elements of a list or tuple, or the key and the value of one entry.
struct Parts<'a> {
    owner: Probe<'a>,
    places: std::ops::Range<usize>,
}

impl<'de> SeqAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        self.places.next().map(|place| seed.deserialize(self.owner.part(place))).transpose()
    }
}

impl<'de> MapAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        self.next_element_seed(seed)?.ok_or(Stop(None))
    }
}

/// One field, which is given so many times, or a variant.
struct Named<'a> {
    name: &'static str,
    content: Probe<'a>,
    times: usize,
}

impl Named<'_> {
    fn name<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(IntoDeserializer::<Failure>::into_deserializer(self.name))
            .map_err(de::Error::custom)
    }
}

impl<'de> MapAccess<'de> for Named<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        self.times = self.times.checked_sub(1).ok_or(Stop(None))?;
        self.name(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self.content)
    }
}

impl<'de, 'a> EnumAccess<'de> for Named<'a> {
    type Error = Stop;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Stop> {
        Ok((self.name(seed)?, self.content))
    }
}

impl<'de> VariantAccess<'de> for Probe<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.step::<()>(Expected::Unit).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        self.step::<S::Value>(Expected::Newtype)?;
        seed.deserialize(self.part(0))
    }

    answers! {
        tuple_variant(count: usize) => Expected::Tuple(count);
        struct_variant(fields: Names) => Expected::Struct("", fields);
    }
}
