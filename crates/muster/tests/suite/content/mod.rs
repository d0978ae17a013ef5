//! References, records, relative values, aliases, mods and packs. The frozen `pack` and `content` were written for
//! these types, so change them only as the guard would allow.

mod frozen;
mod mods;
mod packs;
mod records;
mod references;
mod relative;
mod renames;

use crate::support::says;
use muster::{
    ComponentFactory, Diagnostics, Hecs, Library, Project, Schema,
    glam::Vec3,
    hecs::{Entity, World},
    prelude::*,
};
use std::{collections::BTreeMap, fs, path::Path, time::Duration};

#[derive(Debug, Clone, PartialEq)]
struct Stats {
    life: f32,
    most: f32,
    gold: u8,
    size: Vec3,
    wait: Duration,
    bonus: Option<f32>,
    op: Op,
    scratch: u8,
}

impl Default for Stats {
    fn default() -> Self {
        Self {
            life: 1.0,
            most: 10.0,
            gold: 0,
            size: Vec3::ONE,
            wait: Duration::from_secs(2),
            bonus: None,
            op: Op::Keep,
            scratch: 0,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Op {
    Keep,
    Add(f32),
    Replace(f32),
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Loot {
    drops: Vec<String>,
    rare: Option<String>,
    odds: BTreeMap<String, u8>,
    by_slot: BTreeMap<String, String>,
    table: Vec<Prize>,
    bakes: Vec<String>,
    note: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Prize {
    what: String,
    icon: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Lamp {
    watts: f32,
    on: bool,
}

#[derive(Debug, Clone, PartialEq)]
struct Aim {
    at: Entity,
    speed: f32,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Recipe {
    makes: String,
    seconds: f32,
    after: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Spell {
    cost: u8,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Quest {
    boss: String,
}

fn is_not_cursed(lamp: &Lamp) -> Result<(), &'static str> {
    if lamp.watts == 13.0 { Err("that is unlucky") } else { Ok(()) }
}

reflect_type!(Stats, rule(life <= most), {
    reflect_field!(life);
    reflect_field!(most, range = 1.0..=1000.0);
    reflect_field!(gold);
    reflect_field!(size, min = 0.0);
    reflect_field!(wait);
    reflect_field!(bonus);
    reflect_field!(op);
    reflect_field!(scratch, serialized = false);
});
reflect_type!(Op, value, {
    reflect_variant!(Keep);
    reflect_variant!(Add, {
        reflect_field!(0);
    });
    reflect_variant!(Replace, {
        reflect_field!(0);
    });
});
reflect_type!(Loot, {
    reflect_field!(drops, archetype);
    reflect_field!(rare, archetype);
    reflect_field!(odds, archetype);
    reflect_field!(by_slot, archetype);
    reflect_field!(table, archetype);
    reflect_field!(bakes, refers_to(Recipe));
    reflect_field!(note);
});
reflect_type!(Prize, value, {
    reflect_field!(what);
    reflect_field!(icon, asset_path);
});
reflect_type!(Lamp, validate = is_not_cursed, {
    reflect_field!(watts);
    reflect_field!(on);
});
reflect_type!(Aim, no_default, {
    reflect_field!(at);
    reflect_field!(speed);
});
reflect_type!(Recipe, record, version = 2, {
    reflect_field!(makes, archetype);
    reflect_field!(seconds, min = 0.0);
    reflect_field!(after, refers_to(Recipe));
    reflect_migration!(from = 1, scale("minutes", 60.0), rename("minutes", "seconds"));
});
reflect_type!(Spell, record, {
    reflect_field!(cost);
});
reflect_type!(Quest, resource, {
    reflect_field!(boss, archetype);
});
register_components! { struct Content { all: [Stats, Loot, Lamp, Aim, Recipe, Spell, Quest] } }

fn schema() -> &'static Schema {
    Content::registry().schema()
}

fn factory() -> ComponentFactory<Hecs> {
    Content::factory()
}

/// The library of one file, which is a list with these lines from its first on.
fn library(lines: &[&str]) -> Library {
    Library::from_texts([("all.ron", list(lines))], schema())
}

fn list(lines: &[&str]) -> String {
    format!("[{}]", lines.join(",\n"))
}

#[track_caller]
fn spawned<T: Clone + Send + Sync + 'static>(library: &Library, name: &str) -> T {
    let mut world = World::new();
    let entity = library.compile(&factory()).unwrap().spawn(&mut world, name).unwrap();
    T::clone(&world.get::<&T>(entity).unwrap())
}

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
}

fn codes(found: &Diagnostics) -> Vec<&'static str> {
    found.iter().map(|one| one.code()).collect()
}
