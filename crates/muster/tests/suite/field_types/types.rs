//! Types as games have them, which were not written for Muster.

use muster::{EntityId, prelude::*};
use serde::{Deserialize, Serialize};
use std::{
    borrow::Cow,
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    net::{IpAddr, SocketAddr},
    num::{NonZero, Saturating, Wrapping},
    ops::{Range, RangeInclusive},
    path::Path,
    sync::Arc,
    time::SystemTime,
};

/// A colour, stored as `"#rrggbb"`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hex(pub u32);

fn parse_hex(text: String) -> Result<Hex, &'static str> {
    let digits = text.strip_prefix('#').ok_or("it starts with `#`")?;
    u32::from_str_radix(digits, 16).map(Hex).map_err(|_| "it has other than hexadecimal digits")
}

reflect_type!(Hex, value, stored_as(String, to = |hex| format!("#{:06x}", hex.0), from = parse_hex));

/// Entities in a shape that Muster cannot walk.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Route(pub std::collections::LinkedList<EntityId>);
reflect_type!(Route, value, stored_as(Vec<EntityId>,
    to = |route| route.0.iter().copied().collect(),
    from = |stops| Ok::<_, &str>(Route(stops.into_iter().collect()))));

// A foreign type.
reflect_type!(Order as std::cmp::Ordering, value, stored_as(i8,
    to = |order| *order as i8,
    from = |sign| if sign.unsigned_abs() <= 1 { Ok(sign.cmp(&0)) } else { Err("it is -1, 0 or 1") }));

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Layers: u8 {
        const GROUND = 1;
        const WATER = 2;
        const SURFACE = 3;
        const AIR = 4;
    }
}
reflect_type!(Layers, value, flags);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dice {
    pub side_count: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bonus: Option<Bonus>,
    pub again: Vec<Dice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Bonus { Double, Flat(i32), Scaled { by: f32 } }
reflect_type!(Dice, value, serde);

/// Its `Deserialize` does not say what it expects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Loose { Number(u8), Pair { left: String, right: Vec<bool> }, Hollow {} }
reflect_type!(Loose, value, serde);
reflect_type!(Json as serde_json::Value, value, serde);

/// Another crate's vector.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spot([f32; 2]);

impl From<mint::Vector2<f32>> for Spot {
    fn from(vector: mint::Vector2<f32>) -> Self { Self(vector.into()) }
}
impl From<Spot> for mint::Vector2<f32> {
    fn from(spot: Spot) -> Self { spot.0.into() }
}
impl mint::IntoMint for Spot {
    type MintType = mint::Vector2<f32>;
}
reflect_type!(Spot, value, mint);

// The engine's own block wins over Muster's description.
reflect_type!(Gap as Range<i16>, value, { reflect_field!(start, alias = "from"); reflect_field!(end); });

/// Components with a value for each field to start from, and another to be stored.
macro_rules! components {
    (@type $name:ident $($role:ident)? { $($field:ident: $ty:ty = $default:expr, $other:expr;)* }) => {
        #[derive(Debug, Clone, PartialEq)]
        pub struct $name { $(pub $field: $ty),* }
        impl Default for $name {
            fn default() -> Self { Self { $($field: $default),* } }
        }
        impl $name {
            pub fn other() -> Self { Self { $($field: $other),* } }
        }
        reflect_type!($name, $($role,)? { $(reflect_field!($field, replicated);)* });
    };
    ($($name:ident $fields:tt)*) => {
        $(components!(@type $name $fields);)*
        register_components! { pub struct Brought { all: [$($name),*] } }

        /// The same as value types, as a component can be in only one list.
        #[allow(dead_code, reason = "not every one is used so")]
        pub mod values {
            use super::*;
            $(components!(@type $name value $fields);)*
        }
    };
}

components! {
    Converted {
        tint: Hex = Hex(0), Hex(0xff8000);
        by_tint: BTreeMap<Hex, Option<Hex>> = [].into(), [(Hex(1), None), (Hex(2), Some(Hex(3)))].into();
        tints: BTreeSet<Hex> = [].into(), [Hex(0xa), Hex(9)].into();
        order: std::cmp::Ordering = 0.cmp(&0), 0.cmp(&1);
        layers: Layers = Layers::GROUND, Layers::WATER | Layers::AIR;
        by_layers: BTreeMap<Layers, u8> = [].into(), [(Layers::empty(), 1), (Layers::from_bits_retain(0xf1), 2)].into();
        dice: Dice = Dice::default(), Dice {
            side_count: 6,
            bonus: Some(Bonus::Scaled { by: 1.5 }),
            again: vec![Dice::default(), Dice { bonus: Some(Bonus::Flat(-2)), ..Dice::default() }],
        };
        loose: Vec<Loose> = vec![], vec![Loose::Number(3), Loose::Pair { left: "l".into(), right: vec![true] }];
        json: serde_json::Value = serde_json::Value::Null, serde_json::json!({ "a": [1, -2.5, null, "x"], "b": u64::MAX });
        spot: Spot = Spot::default(), Spot([1.0, -2.0]);
        span: Range<i16> = 0..0, -1..4;
    }
    Standard {
        name: Arc<str> = "".into(), "shared".into();
        boxed: Box<str> = "".into(), "boxed".into();
        cow: Cow<'static, str> = "static".into(), String::from("owned").into();
        names: BTreeMap<Arc<str>, Arc<[u8]>> = [].into(), [("a".into(), [1, 2].into())].into();
        slice: Box<[Hex]> = [].into(), [Hex(7)].into();
        cows: Cow<'static, [f32]> = Cow::Borrowed(&[1.0]), vec![2.0, 3.0].into();
        shared: Arc<Dice> = Arc::default(), Arc::new(Dice { side_count: 20, ..Dice::default() });
        path: Arc<Path> = Path::new("").into(), Path::new("art/a.png").into();
        count: NonZero<u8> = NonZero::<u8>::MIN, NonZero::<u8>::MAX;
        step: Option<NonZero<i64>> = None, NonZero::new(-4);
        reach: Range<f32> = 0.0..1.0, 0.5..9.0;
        roll: RangeInclusive<u8> = 1..=6, 2..=12;
        tick: Wrapping<u16> = Wrapping(0), Wrapping(u16::MAX);
        score: (Saturating<i8>, Reverse<u8>) = (Saturating(0), Reverse(0)), (Saturating(-3), Reverse(4));
        outcomes: Vec<Result<u8, String>> = vec![], vec![Ok(1), Err("no".into())];
        host: IpAddr = [127, 0, 0, 1].into(), "::1".parse().unwrap();
        peer: Option<SocketAddr> = None, "10.0.0.7:80".parse().ok();
        born: SystemTime = std::time::UNIX_EPOCH, std::time::UNIX_EPOCH + std::time::Duration::new(1_800_000_000, 100);
    }
    OfCrates {
        id: uuid::Uuid = uuid::Uuid::nil(), uuid::Uuid::from_u128(0x1234);
        few: smallvec::SmallVec<[u8; 2]> = [0].into_iter().collect(), [1, 2, 3].into_iter().collect();
        bounded: arrayvec::ArrayVec<Hex, 2> = Default::default(), [Hex(1), Hex(2)].into();
        short: arrayvec::ArrayString<4> = Default::default(), "äö".try_into().unwrap();
        ordered: indexmap::IndexMap<String, u8> = [].into(), [("z".into(), 1), ("a".into(), 2)].into();
        members: indexmap::IndexSet<u8> = [].into(), [9, 1].into();
        quick: hashbrown::HashMap<uuid::Uuid, u8> = [].into(), [(uuid::Uuid::max(), 1)].into();
        seen: hashbrown::HashSet<smol_str::SmolStr> = [].into(), ["a".into(), "b".into()].into();
        point: mint::Point3<f32> = [0.0; 3].into(), [1.0, 2.0, 3.0].into();
    }
    Patrol {
        route: Route = Route::default(), Route::default();
        known: Arc<[EntityId]> = [].into(), [].into();
    }
}
