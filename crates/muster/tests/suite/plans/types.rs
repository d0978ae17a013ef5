//! Generated types: every kind of leaf inside every kind of container, and random values of them.

use crate::{
    field_types::types::{self as brought, Bonus, Hex, Layers, Route},
    support::Dice,
};
use muster::{
    Hecs,
    glam::{DVec2, IVec3, Mat2, Quat, Vec3, Vec3A},
    hecs::{Entity, EntityBuilder},
    prelude::*,
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    num::NonZero,
    ops::Range,
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

/// What random values are made from.
pub struct Source {
    pub dice: Dice,
    pub entities: Vec<Entity>,
    /// Keeps to values that need no message, and that any format spells in its usual way.
    pub is_plain: bool,
}

impl Source {
    fn pick<T: Clone>(&mut self, plain: &[T], awkward: &[T]) -> T {
        let is_plain = self.is_plain || self.dice.below(4) > 0;
        self.dice.one_of(if is_plain { plain } else { awkward })
    }

    fn several<T: Random, C: FromIterator<T>>(&mut self) -> C {
        (0..self.dice.below(4)).map(|_| T::random(self)).collect()
    }
}

pub trait Random: Sized {
    fn random(source: &mut Source) -> Self;
}

macro_rules! random {
    ($($(<$($generic:ident $(: $bound:path)?),*>)? for $ty:ty = |$source:ident| $make:expr;)*) => {$(
        impl $(<$($generic: Random $(+ $bound)?),*>)? Random for $ty {
            fn random($source: &mut Source) -> Self {
                $make
            }
        }
    )*};
}

fn any<T: Random>(source: &mut Source) -> T {
    T::random(source)
}

const AWKWARD_TEXT: &[&str] = &[
    "", "None", "Some", "null", "$ron", "Append", "Edit", "a\tree.obj", "a\nb.txt", "two\r\nlines",
    "C:\\x\\", "\"'“”", "// no", "1,5", "\0\u{7f}\u{feff}\u{2028}", "7", "inf", "😀",
];

random! {
    for bool = |source| source.dice.below(2) == 0;
    for u8 = |source| source.pick(&[0, 1, 7, 9], &[10, 255]);
    for i32 = |source| source.pick(&[-9, 0, 5], &[i32::MIN, 1000]);
    for u64 = |source| source.pick(&[0, 3, 9], &[u64::MAX, 1 << 53]);
    for i128 = |source| source.pick(&[-1, 0, 8], &[i128::MIN, i128::MAX]);
    for f32 = |source| source.pick(&[0.0, 1.0, -2.5, 0.1, 1e-7], &[-0.0, f32::NAN, -f32::NAN, f32::INFINITY, 1e30, 1e-45]);
    for f64 = |source| source.pick(&[0.0, 3.0, -0.1], &[f64::NEG_INFINITY, f64::NAN, 1e21, 5e-324]);
    for char = |source| source.pick(&['a', 'é', ' '], &['\'', '"', '\\', '\n', '\0']);
    for String = |source| source.pick(&["a", "two words", "dir/é.png", "b_2", "c-3"], AWKWARD_TEXT).into();
    for PathBuf = |source| any::<String>(source).into();
    for Duration = |source| source.pick(&[0, 1500, 60_000].map(Duration::from_millis), &[Duration::MAX, Duration::from_nanos(1)]);
    for Vec3 = |source| Vec3::new(any(source), any(source), any(source));
    for Vec3A = |source| any::<Vec3>(source).into();
    for DVec2 = |source| DVec2::new(any(source), any(source));
    for IVec3 = |source| IVec3::new(any(source), any(source), any(source));
    for Quat = |source| source.pick(&[Quat::IDENTITY, Quat::from_xyzw(0.0, 0.6, 0.0, 0.8)], &[Quat::NAN]);
    for Mat2 = |source| Mat2::from_cols_array(&[(); 4].map(|()| any(source)));
    for Entity = |source| source.dice.one_of(&source.entities);
    for Word = |source| source.pick(&[Word::One, Word::Two], &[Word::None, Word::Some, Word::Append]);
    for Id = |source| Id(any(source));
    for Empty = |_source| Empty;
    for Hex = |source| Hex(any::<u8>(source).into());
    for Layers = |source| Layers::from_bits_retain(any(source));
    for Route = |source| Route(source.several::<Entity, Vec<_>>().into_iter().map(<Hecs as muster::Adapter>::id).collect());
    for brought::Dice = |source| Self { side_count: any(source), bonus: any::<Option<i32>>(source).map(Bonus::Flat), again: Vec::new() };
    for Arc<str> = |source| any::<String>(source).into();
    for NonZero<u8> = |source| NonZero::<u8>::MIN.saturating_add(any(source));
    <T> for Arc<[T]> = |source| source.several();
    <T> for Range<T> = |source| any(source)..any(source);
    <A, B> for Result<A, B> = |source| if any(source) { Ok(any(source)) } else { Err(any(source)) };
    for Cached = |source| Cached { shown: any(source), cache: 0, scratch: 0 };
    <T> for Option<T> = |source| (source.dice.below(3) > 0).then(|| any(source));
    <T> for Box<T> = |source| Box::new(any(source));
    <T> for Vec<T> = |source| source.several();
    <T> for VecDeque<T> = |source| source.several();
    <T> for [T; 2] = |source| [any(source), any(source)];
    <A, B> for (A, B) = |source| (any(source), any(source));
    <T: Ord> for BTreeSet<T> = |source| source.several();
    <K: Ord, V> for BTreeMap<K, V> = |source| source.several();
    <V> for HashMap<String, V> = |source| source.several();
}

/// Some of its variants are named like the words of the syntax.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Word { #[default] One, Two, None, Some, Append }
reflect_type!(Word, value, {
    reflect_variant!(One);
    reflect_variant!(Two, alias = "Second");
    reflect_variant!(None);
    reflect_variant!(Some);
    reflect_variant!(Append);
});

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Empty;
reflect_type!(Empty, value);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(String);
reflect_type!(Id, value, { reflect_field!(0); });

/// Has state that no file holds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cached { shown: u8, cache: u8, scratch: u8 }
reflect_type!(Cached, value, {
    reflect_field!(shown, max = 9, default = 4, alias = "visible");
    reflect_field!(cache, serialized = false);
    reflect_field!(scratch, skip);
});

/// For a type `T`: an enum and two structs that hold one, and the components that hold those.
macro_rules! family {
    ($name:ident: $ty:ty = $default:expr $(, range = $range:expr)?) => { paste::paste! {
        #[derive(Debug, Clone)]
        pub enum [<$name Choice>] { Bare, One($ty), Two($ty, u8), Named { inner: $ty, extra: u8 } }
        reflect_type!([<$name Choice>], value, {
            reflect_variant!(Bare);
            reflect_variant!(One, { reflect_field!(0 $(, range = $range)?); });
            reflect_variant!(Two, { reflect_field!(0); reflect_field!(1); });
            reflect_variant!(Named, { reflect_field!(inner); reflect_field!(extra, default = 3); });
        });

        /// It has no default, and a field that is not reflected.
        #[derive(Debug, Clone)]
        pub struct [<$name Record>] { inner: $ty, extra: u8, hidden: u8 }
        reflect_type!([<$name Record>], value, {
            reflect_field!(inner, alias = "old");
            reflect_field!(extra, default = 3, max = 9);
            reflect_field!(hidden, skip = 0);
        });

        #[derive(Debug, Clone)]
        pub struct [<$name Wrapped>]($ty);
        reflect_type!([<$name Wrapped>], value, { reflect_field!(0); });

        random! {
            for [<$name Choice>] = |source| match source.dice.below(4) {
                0 => Self::Bare,
                1 => Self::One(any(source)),
                2 => Self::Two(any(source), any(source)),
                _ => Self::Named { inner: any(source), extra: any(source) },
            };
            for [<$name Record>] = |source| Self { inner: any(source), extra: any(source), hidden: 0 };
            for [<$name Wrapped>] = |source| Self(any(source));
        }

        component!([<$name Direct>] {
            plain: $ty = $default, [$(range = $range)?];
            option: Option<$ty> = Some($default), [$(range = $range)?];
            list: Vec<$ty> = vec![$default], [$(range = $range)?];
            pair: ($ty, u8) = ($default, 2), [];
            by_name: HashMap<String, $ty> = HashMap::new(), [$(range = $range)?];
        });
        component!([<$name Nested>] {
            choice: [<$name Choice>] = [<$name Choice>]::Named { inner: $default, extra: 8 }, [];
            records: VecDeque<[<$name Record>]> = [[<$name Record>] { inner: $default, extra: 1, hidden: 5 }].into(), [];
            wrapped: Option<Box<[<$name Wrapped>]>> = None, [];
            array: [Option<$ty>; 2] = [None, Some($default)], [];
            by_number: BTreeMap<i32, [<$name Choice>]> = BTreeMap::new(), [];
        });

        /// Counts the calls of its setter.
        #[derive(Debug, Clone)]
        pub struct [<$name Property>] { value: $ty, calls: u8 }
        impl Default for [<$name Property>] {
            fn default() -> Self { Self { value: $default, calls: 0 } }
        }
        reflect_type!([<$name Property>], {
            reflect_field!(value, skip);
            reflect_field!(calls, serialized = false);
            reflect_property!(
                held,
                get = |this: &[<$name Property>]| <$ty>::clone(&this.value),
                set = |this: &mut [<$name Property>], value: $ty| (this.value, this.calls) = (value, this.calls + 1),
                replicated
            );
        });
        random! { for [<$name Property>] = |source| Self { value: any(source), calls: 0 }; }
    }};
}

macro_rules! component {
    ($name:ident { $($field:ident: $ty:ty = $default:expr, [$(range = $range:expr)?];)* }) => {
        #[derive(Debug, Clone)]
        pub struct $name { $($field: $ty),* }
        impl Default for $name {
            fn default() -> Self { Self { $($field: $default),* } }
        }
        reflect_type!($name, { $(reflect_field!($field, replicated $(, range = $range)?);)* });
        random! { for $name = |source| Self { $($field: any(source)),* }; }
    };
}

component!(Keys {
    words: BTreeSet<Word> = [Word::Two].into(), [];
    by_word: BTreeMap<Word, u8> = BTreeMap::new(), [];
    by_letter: BTreeMap<char, bool> = BTreeMap::new(), [];
    by_time: BTreeMap<Duration, u8> = BTreeMap::new(), [];
    by_pair: BTreeMap<(bool, String), u8> = BTreeMap::new(), [];
    by_option: BTreeMap<Option<String>, u8> = BTreeMap::new(), [];
    by_entity: BTreeMap<Entity, u8> = BTreeMap::new(), [];
    by_id: BTreeMap<Id, u8> = BTreeMap::new(), [];
});

component!(Standard {
    names: BTreeMap<Arc<str>, Arc<[Entity]>> = BTreeMap::new(), [];
    by_tint: BTreeMap<Hex, NonZero<u8>> = BTreeMap::new(), [];
    by_layers: BTreeMap<Layers, u8> = BTreeMap::new(), [];
    reach: Range<f32> = 0.0..1.0, [];
    outcome: Result<Hex, Option<Arc<str>>> = Ok(Hex(1)), [];
});

macro_rules! families {
    ($($name:ident: $ty:ty = $default:expr $(, range = $range:expr)?;)*) => { paste::paste! {
        $(family!($name: $ty = $default $(, range = $range)?);)*
        register_components! {
            pub struct Generated { all: [Keys, Standard, $([<$name Direct>], [<$name Nested>], [<$name Property>]),*] }
        }

        /// For each component, a function that adds a random one.
        pub const ADDERS: &[fn(&mut EntityBuilder, &mut Source)] =
            &[add::<Keys>, add::<Standard>, $(add::<[<$name Direct>]>, add::<[<$name Nested>]>, add::<[<$name Property>]>),*];

        /// The state of an entity that reflection does not see, and more.
        pub fn hidden_state(entity: muster::hecs::EntityRef<'_>) -> String {
            let all = [$(entity.get::<&[<$name Nested>]>().map(|one| format!("{:?}", *one))),*];
            all.into_iter().flatten().collect()
        }
    }};
}

fn add<T: Random + Send + Sync + 'static>(entity: &mut EntityBuilder, source: &mut Source) {
    entity.add(any::<T>(source));
}

families! {
    Flag: bool = true;
    Byte: u8 = 1, range = 0..=9;
    Signed: i32 = 1, range = -9..=9;
    Long: u64 = 1;
    Huge: i128 = 1, range = -9..=9;
    Single: f32 = 1.5, range = -9.0..=9.0;
    Double: f64 = 1.5;
    Letter: char = 'x';
    Text: String = String::from("x");
    File: PathBuf = PathBuf::new();
    Time: Duration = Duration::ZERO;
    Vector: Vec3 = Vec3::ONE, range = -9.0..=9.0;
    Aligned: Vec3A = Vec3A::ONE;
    Wide: DVec2 = DVec2::ONE;
    Cell: IVec3 = IVec3::ONE;
    Turn: Quat = Quat::IDENTITY;
    Matrix: Mat2 = Mat2::IDENTITY;
    Link: Entity = <Hecs as muster::Adapter>::NOBODY;
    Named: Word = Word::Two;
    Unit: Empty = Empty;
    Cache: Cached = Cached { shown: 1, cache: 2, scratch: 3 };
    Maybe: Option<Word> = None;
    Table: BTreeMap<String, u8> = BTreeMap::from([("x".into(), 1)]);
    Deep: Vec<LinkChoice> = Vec::new();
    Tint: Hex = Hex(1);
    Mask: Layers = Layers::AIR;
    Way: Route = Route::default();
    Roll: brought::Dice = brought::Dice::default();
}
