//! Components that both sides reflect.

use bevy_app::App;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_math::{IVec2, Mat3, Quat, Vec3};
use bevy_reflect::prelude::*;
use muster::prelude::*;
use std::{
    collections::{BTreeMap, HashMap, HashSet, VecDeque},
    path::PathBuf,
    time::Duration,
};

macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(Clone, Default, Component, Reflect)]
        #[reflect(Component, Default)]
        $item
    )*};
}

components! {
    pub struct Place { pub translation: Vec3, pub rotation: Quat, pub scale: Vec3 }
    pub struct Health { pub current: f32, pub max: f32 }
    pub struct Brain { pub mood: Mood, pub target: Option<Entity>, pub title: String, pub bag: Vec<Item> }
    pub struct Speed(pub f32);
    pub struct Pair(pub u8, pub i64);
    pub struct Marker;
    pub enum Team { #[default] Red, Blue }
    pub struct Sundry {
        flag: bool, letter: char, wide: u64, double: f64, wait: Duration, path: PathBuf, cell: IVec2, basis: Mat3,
        tuple: (u8, String), array: [i16; 2], queue: VecDeque<u8>, set: HashSet<u32>, by_name: HashMap<String, f32>,
        by_number: BTreeMap<u8, Mood>, maybe: Option<Item>,
    }
    pub struct Awkward { huge: u128, twice: Option<Option<u8>>, grid: BTreeMap<(i8, i8), u8> }
}

#[derive(Clone, Default, Reflect)]
pub enum Mood {
    #[default]
    Calm,
    Wary(f32),
    Torn(u8, u8),
    Hunting {
        patience: f32,
    },
}

#[derive(Clone, Default, Reflect)]
pub struct Item {
    pub id: String,
    pub count: u32,
}

#[derive(Clone, Default, Resource, Reflect)]
#[reflect(Resource, Default)]
pub struct Score {
    points: u32,
}

reflect_type!(Place, {
    reflect_field!(translation);
    reflect_field!(rotation);
    reflect_field!(scale);
});
reflect_type!(Health, {
    reflect_field!(current);
    reflect_field!(max, max = 1000.0);
});
reflect_type!(Brain, {
    reflect_field!(mood);
    reflect_field!(target);
    reflect_field!(title);
    reflect_field!(bag);
});
reflect_type!(Speed, {
    reflect_field!(0);
});
reflect_type!(Pair, {
    reflect_field!(0);
    reflect_field!(1);
});
reflect_type!(Marker);
reflect_type!(Team, {
    reflect_variant!(Red);
    reflect_variant!(Blue);
});
reflect_type!(Sundry, {
    reflect_field!(flag);
    reflect_field!(letter);
    reflect_field!(wide);
    reflect_field!(double);
    reflect_field!(wait);
    reflect_field!(path);
    reflect_field!(cell);
    reflect_field!(basis);
    reflect_field!(tuple);
    reflect_field!(array);
    reflect_field!(queue);
    reflect_field!(set);
    reflect_field!(by_name);
    reflect_field!(by_number);
    reflect_field!(maybe);
});
reflect_type!(Awkward, {
    reflect_field!(huge);
    reflect_field!(twice);
    reflect_field!(grid);
});
reflect_type!(Mood, value, {
    reflect_variant!(Calm);
    reflect_variant!(Wary, {
        reflect_field!(0);
    });
    reflect_variant!(Torn, {
        reflect_field!(0);
        reflect_field!(1);
    });
    reflect_variant!(Hunting, {
        reflect_field!(patience);
    });
});
reflect_type!(Item, value, {
    reflect_field!(id);
    reflect_field!(count);
});
reflect_type!(Score, resource, {
    reflect_field!(points);
});

register_components! {
    pub struct Components { all: [Place, Health, Brain, Speed, Pair, Marker, Team, Sundry, Awkward, Score] }
}

/// Bevy knows a component only once it has been used or registered.
pub fn register_with_bevy(app: &mut App) {
    macro_rules! all {
        ($($ty:ty),*) => {$(
            app.register_type::<$ty>().world_mut().register_component::<$ty>();
        )*};
    }
    all!(
        Place, Health, Brain, Speed, Pair, Marker, Team, Sundry, Awkward, Score, Name, ChildOf,
        Children, Disabled
    );
}
