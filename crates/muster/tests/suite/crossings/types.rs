//! A component, a record and a resource that each have a field of every kind; and the edits that are tried on them.

use crate::field_types::types::{Bonus, Dice, Hex, Layers, Spot, values::{Converted, OfCrates, Standard}};
use indexmap::IndexMap;
use muster::prelude::*;
use std::{collections::BTreeMap, num::NonZero, ops::Range, sync::Arc};

/// It has no default, a rule and a `validate`.
#[derive(Debug, Clone, PartialEq)]
pub struct Charge { pub id: String, pub left: u8, pub most: u8 }

reflect_type!(Charge, value, no_default, rule(left <= most), validate = Charge::check, {
    reflect_field!(id);
    reflect_field!(left, default = 1);
    reflect_field!(most, default = 9);
});

impl Charge {
    fn new(id: &str, left: u8) -> Self { Self { id: id.into(), left, most: 9 } }

    fn check(&self) -> Result<(), &'static str> {
        if self.id.contains('!') { Err("an id does not shout") } else { Ok(()) }
    }
}

macro_rules! mixed {
    ($($field:ident $(($($mark:tt)*))?: $ty:ty = $default:expr, $other:expr;)*) => {
        /// The kinds inside each other, and references.
        #[derive(Debug, Clone, PartialEq)]
        pub struct Mixed { $(pub $field: $ty),* }
        impl Default for Mixed {
            fn default() -> Self { Self { $($field: $default),* } }
        }
        impl Mixed {
            pub fn other() -> Self { Self { $($field: $other),* } }
        }
        reflect_type!(Mixed, value, { $(reflect_field!($field $(, $($mark)*)?);)* });
    };
}

mixed! {
    maybe_tint: Option<Hex> = None, Some(Hex(5));
    maybe_layers: Option<Layers> = None, Some(Layers::empty());
    maybe_span: Option<Range<u32>> = None, Some(2..5);
    maybe_dice: Option<Arc<Dice>> = None, Some(Arc::new(Dice { bonus: Some(Bonus::Double), ..Dice::default() }));
    outcome: Result<Option<u8>, Hex> = Ok(None), Err(Hex(4));
    done: Result<(), String> = Ok(()), Err("no".into());
    stamp: NonZero<u128> = NonZero::<u128>::MIN, NonZero::<u128>::MAX;
    spans: Vec<Range<u32>> = vec![], vec![1..2, 3..4];
    spots: Vec<Spot> = vec![], vec![Spot::default(); 2];
    by_count: BTreeMap<NonZero<u8>, Layers> = [].into(), [(NonZero::<u8>::MIN, Layers::AIR)].into();
    charge: Charge = Charge::new("a", 1), Charge::new("b", 4);
    spare: Option<Charge> = None, Some(Charge::new("c", 2));
    charges: Vec<Charge> = vec![], vec![Charge::new("d", 2), Charge::new("e", 3)];
    by_name: IndexMap<String, Charge> = [].into(), [("z".into(), Charge::new("f", 2)), ("a".into(), Charge::new("g", 3))].into();
    drops(archetype): smallvec::SmallVec<[Arc<str>; 2]> = [].into_iter().collect(), ["Coin".into()].into_iter().collect();
    odds(archetype): IndexMap<String, u8> = [].into(), [("Coin".into(), 2)].into();
    learns(refers_to(Lore)): Option<smol_str::SmolStr> = None, Some("Fire".into());
}

macro_rules! holders {
    ($($(#[$derive:meta])? $name:ident $($role:ident)? { $($mark:ident)? })*) => {$(
        #[derive(Debug, Clone, Default, PartialEq)]
        $(#[$derive])?
        pub struct $name { pub converted: Converted, pub standard: Standard, pub of_crates: OfCrates, pub mixed: Mixed }
        reflect_type!($name, $($role,)? {
            reflect_field!(converted $(, $mark)?);
            reflect_field!(standard $(, $mark)?);
            reflect_field!(of_crates $(, $mark)?);
            reflect_field!(mixed $(, $mark)?);
        });
    )*};
}

holders! {
    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))] Gear { replicated }
    #[cfg_attr(feature = "bevy", derive(bevy_ecs::resource::Resource))] Stock resource { replicated }
    Design record {}
}

impl Gear {
    pub fn other() -> Self {
        Self { converted: Converted::other(), standard: Standard::other(), of_crates: OfCrates::other(), mixed: Mixed::other() }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lore;
reflect_type!(Lore, record);

/// It has required fields, and requires `Gear`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Trap { pub tint: Hex, pub uses: NonZero<u8>, pub at: Spot }

reflect_type!(Trap, no_default, requires(Gear), {
    reflect_field!(tint);
    reflect_field!(uses, default = NonZero::<u8>::MIN);
    reflect_field!(at);
});

register_components! {
    pub struct Crossed { all: [Gear, Stock, Design, Lore, Trap] }
}

/// Edits of a part of [`Gear::other`]: the path, what is typed, and what that comes to if it is not the same.
pub const PARTS: &[(&str, &str, &str)] = &[
    ("converted.by_tint[\"#000002\"]", "Some(\"#000004\")", ""),
    ("converted.tints", "Append([\"#000001\"])", "[\"#000001\", \"#000009\", \"#00000a\"]"),
    ("converted.layers", "Remove([AIR])", "[WATER]"),
    ("converted.dice.sideCount", "Multiply(2)", "12"),
    ("converted.dice.bonus.by", "Add(1)", "2.5"),
    ("converted.dice.again[1].sideCount", "4", ""),
    ("converted.dice", "Replace((sideCount: 3, again: []))", "(sideCount: 3, bonus: None, again: [])"),
    ("converted.spot.y", "5.0", ""),
    ("converted.spot", "Multiply(2)", "(2.0, -4.0)"),
    ("standard.names[\"a\"][1]", "7", ""),
    ("standard.shared.sideCount", "Add(1)", "21"),
    ("standard.count", "Add(-5)", "250"),
    ("standard.reach.end", "Multiply(2)", "18.0"),
    ("standard.reach", "2.0..3.0", "(start: 2.0, end: 3.0)"),
    ("standard.roll", "3..=4", "(start: 3, end: 4)"),
    ("standard.score.1", "9", ""),
    ("standard.outcomes[0]", "Err(\"late\")", ""),
    ("standard.outcomes[0].0", "8", ""),
    ("of_crates.few", "Append([4])", "[1, 2, 3, 4]"),
    ("of_crates.bounded[1]", "\"#000005\"", ""),
    ("of_crates.ordered[0].1", "7", ""),
    ("of_crates.ordered", "[(\"a\", 2), (\"z\", 1)]", ""),
    ("of_crates.ordered", "Append([(\"m\", 3)])", "[(\"z\", 1), (\"a\", 2), (\"m\", 3)]"),
    ("of_crates.members", "[1, 9]", ""),
    ("of_crates.point.z", "Add(1)", "4.0"),
    ("mixed.maybe_span.end", "6", ""),
    ("mixed.maybe_span", "Some(3..9)", "Some((start: 3, end: 9))"),
    ("mixed.maybe_dice.sideCount", "2", ""),
    ("mixed.outcome", "Ok(Some(3))", ""),
    ("mixed.spans[1].end", "9", ""),
    ("mixed.spots[1].x", "3.0", ""),
    ("mixed.by_count[1]", "[GROUND]", ""),
    ("mixed.charge.left", "Multiply(2)", "8"),
    ("mixed.spare.left", "5", ""),
    ("mixed.charges[1].left", "5", ""),
    ("mixed.charges", "Edit(change: [(where: (id: \"e\"), set: (left: Add(1)))])", "[(id: \"d\", left: 2), (id: \"e\", left: 4)]"),
    ("mixed.charges", "Remove([(id: \"d\")])", "[(id: \"e\", left: 3)]"),
    ("mixed.by_name[1].1.left", "6", ""),
    ("mixed.drops", "Append([\"Plain\"])", "[\"Coin\", \"Plain\"]"),
];

/// Values that a Rust type or a rule refuses: the path, the value as JSON, and words of the refusal.
pub const REFUSED: &[(&str, &str, &str)] = &[
    ("converted.tint", r#""red""#, "starts with `#`"),
    ("converted.order", "2", "-1, 0 or 1"),
    ("standard.count", "0", "0"),
    ("standard.host", r#""1.2.3""#, "IP address"),
    ("of_crates.short", r#""longer""#, "at most 4 bytes"),
    ("of_crates.members", "[1, 1]", "twice"),
    ("of_crates.ordered[0].0", r#""a""#, "twice"),
    ("mixed.charge.left", "10", "left <= most"),
    ("mixed.charges[0].id", r#""hey!""#, "does not shout"),
    ("mixed.by_name[0].1.most", "1", "left <= most"),
    ("mixed.by_name[0].1.id", r#""hey!""#, "does not shout"),
    ("mixed.charges", r#"[{"left": 2}]"#, "`id`"),
];
