//! Components that between them have every kind of field.

use muster::{
    glam::{Affine3A, DVec2, IVec3, Mat4, Quat, Vec3, Vec3A, Vec4},
    hecs::Entity,
    prelude::*,
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    path::PathBuf,
    time::Duration,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Body {
    pub position: Vec3,
    pub mass: f32,
    pub material: String,
    pub speed: f32,
    pub layer: u8,
    pub shape: Shape,
    pub r#type: Kind,
    pub solver_handle: usize,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            mass: 1.0,
            material: String::new(),
            speed: 0.0,
            layer: 0,
            shape: Shape::Sphere { radius: 0.5, hollow: false },
            r#type: Kind::Dynamic,
            solver_handle: 0,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Kind {
    Static,
    #[default]
    Dynamic,
    None,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Point,
    Sphere { radius: f32, hollow: bool },
    Capsule(f32, f32),
    Scaled(Box<Shape>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub id: String,
    pub count: u32,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Bag {
    pub items: Vec<Item>,
    pub stats: HashMap<String, i32>,
    pub tags: BTreeSet<String>,
    pub held: Option<Item>,
    pub slots: BTreeMap<u8, Item>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Metres(pub f32);

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Marker;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Tree {
    pub label: char,
    pub branches: Vec<Tree>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Everything {
    pub flag: bool,
    pub small: (i8, i16, i32, u8, u16, u32),
    pub wide: (i64, u64, i128, u128, isize, usize),
    pub limited: u64,
    pub single: f32,
    pub double: f64,
    pub letter: char,
    pub text: String,
    pub path: PathBuf,
    pub wait: Duration,
    pub maths: (Vec3A, Vec4, DVec2, IVec3, Quat),
    pub matrix: Mat4,
    pub affine: Affine3A,
    pub nested: Option<Option<Kind>>,
    pub boxed: Box<Metres>,
    pub array: [u8; 3],
    pub queue: VecDeque<Option<Metres>>,
    pub set: HashSet<i16>,
    pub grid: BTreeMap<(i8, i8), Shape>,
    pub by_kind: BTreeMap<Kind, f32>,
    pub by_name: BTreeMap<String, Option<String>>,
    pub unit: Marker,
    pub tree: Tree,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Links {
    pub target: Option<Entity>,
    pub squad: Vec<Entity>,
    pub threat: BTreeMap<Entity, f32>,
}

/// Has no container.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Flat {
    pub x: f32,
    pub at: Vec3,
    pub turn: Quat,
    pub flag: bool,
    pub signed: i64,
    pub unsigned: u64,
    pub text: String,
    pub kind: Kind,
    pub cache: u8,
}

reflect_type!(Flat, {
    reflect_field!(x);
    reflect_field!(at);
    reflect_field!(turn);
    reflect_field!(flag);
    reflect_field!(signed);
    reflect_field!(unsigned);
    reflect_field!(text);
    reflect_field!(kind);
    reflect_field!(cache, serialized = false);
});
reflect_type!(Body, category = "Physics", alias = "RigidBody", removed = "drag", {
    reflect_field!(position, "Position", range = -1e3..=1e3, replicated);
    reflect_field!(
        mass,
        "Mass",
        range = 0.0..=1e4,
        replicated,
        alias = "weight",
        visible_when(r#type == Kind::Dynamic)
    );
    reflect_field!(
        material,
        "Material",
        asset_path,
        tooltip = "Surface response",
        category = "Surface"
    );
    reflect_field!(speed, "Speed", read_only, serialized = false);
    reflect_field!(layer, archetype_only, max = 31);
    reflect_field!(shape, "Shape");
    reflect_field!(r#type);
    reflect_field!(solver_handle, skip);
});
reflect_type!(Kind, value, {
    reflect_variant!(Static, "Fixed in place", alias = "Fixed");
    reflect_variant!(Dynamic);
    reflect_variant!(None);
});
reflect_type!(Shape, value, {
    reflect_variant!(Point);
    reflect_variant!(Sphere, {
        reflect_field!(radius, "Radius", min = 0.0);
        reflect_field!(hollow, default = false);
    });
    reflect_variant!(Capsule, {
        reflect_field!(0, "Radius");
        reflect_field!(1, "Height");
    });
    reflect_variant!(Scaled, {
        reflect_field!(0);
    });
});
reflect_type!(Item, value, {
    reflect_field!(id);
    reflect_field!(count, range = 1..=99, default = 1);
});
reflect_type!(Bag, {
    reflect_field!(items);
    reflect_field!(stats, range = 0..=20);
    reflect_field!(tags);
    reflect_field!(held);
    reflect_field!(slots);
});
reflect_type!(Metres, value, {
    reflect_field!(0);
});
reflect_type!(Marker);
reflect_type!(Tree, value, {
    reflect_field!(label);
    reflect_field!(branches);
});
reflect_type!(Everything, {
    reflect_field!(flag);
    reflect_field!(small);
    reflect_field!(wide);
    reflect_field!(limited, range = 0..=u64::MAX - 1);
    reflect_field!(single);
    reflect_field!(double);
    reflect_field!(letter);
    reflect_field!(text);
    reflect_field!(path);
    reflect_field!(wait);
    reflect_field!(maths);
    reflect_field!(matrix);
    reflect_field!(affine);
    reflect_field!(nested);
    reflect_field!(boxed);
    reflect_field!(array);
    reflect_field!(queue);
    reflect_field!(set);
    reflect_field!(grid);
    reflect_field!(by_kind);
    reflect_field!(by_name);
    reflect_field!(unit);
    reflect_field!(tree);
});
reflect_type!(Links, {
    reflect_field!(target);
    reflect_field!(squad);
    reflect_field!(threat);
});

register_components! {
    pub struct Components {
        physics: [Body],
        gameplay: {
            inventory: [Bag],
            other: [Marker, Flat, Everything, Links],
        },
    }
    removed = ["Stamina"];
}

pub fn item(id: &str, count: u32) -> Item {
    Item { id: id.into(), count }
}
