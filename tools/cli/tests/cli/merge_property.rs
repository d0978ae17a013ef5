//! Independent edits of a level merge to the same as making both.

use crate::merge::{GUARD, merged};
use muster::{
    Edit, Format, Hecs, History, Library, SceneLoader, SceneSaver, Value,
    hecs::{Entity, World},
};
use muster_components::{Components, NameComponent, TagComponent};

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

/// Both sides edit the first four, each in fields of its own. Then come two for each side alone.
const COUNT: usize = 8;

fn base() -> String {
    let row = |id: usize| {
        let kind = if id.is_multiple_of(2) { "archetype: \"Guard\", " } else { "" };
        let whole = r#", "HealthComponent": (), "TagComponent": (tags: ["a"]), "Transform": (), "Inventory@2": (items: [(id: "key"), (id: "rope")])"#;
        let rest = if kind.is_empty() { whole } else { "" };
        format!(
            "    (id: {id}, {kind}components: {{ \"NameComponent\": (name: \"e{id}\"), \"Target\": (){rest} }}),\n"
        )
    };
    format!("Scene(version: 1, entities: [\n{}])\n", String::from_iter((0..COUNT).map(row)))
}

struct Level {
    world: World,
    entities: Vec<Entity>,
    library: Library,
}

impl Level {
    fn open(text: &str, format: Format) -> Self {
        let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
        let library = Library::from_texts([("Guard.ron", GUARD)], factory.registry().schema());
        let loaded = SceneLoader::new(&factory).archetypes(&library).strict().load(
            &mut world,
            text.as_bytes(),
            format,
        );
        Self {
            entities: loaded.unwrap_or_else(|why| panic!("{why}\n{text}")).entities,
            world,
            library,
        }
    }

    fn text(&self, format: Format) -> String {
        let saved = SceneSaver::new(&Components::factory::<Hecs>())
            .as_level()
            .save(&self.world, format)
            .unwrap();
        String::from_utf8(saved.bytes).unwrap()
    }

    /// The same seed and side always make the same edits.
    fn edit(mut self, seed: u64, side: usize) -> Self {
        let (factory, mut dice) = (Components::factory::<Hecs>(), Dice(2 * seed + side as u64));
        let (mut history, world) = (History::new(&factory), &mut self.world);
        for step in 0..8 {
            let (shared, own, number) = (
                self.entities[dice.below(4)],
                self.entities[4 + 2 * side + dice.below(2)],
                1 + dice.below(9),
            );
            let edit = match dice.below(9) {
                0 => Edit::set(
                    shared,
                    "HealthComponent",
                    ["health", "max_health"][side],
                    number as f32,
                ),
                1 => Edit::set(shared, "Transform", ["position.x", "scale.y"][side], number as f32),
                2 => Edit::set(shared, "Inventory", &format!("items[{side}].count"), number as u32),
                3 => {
                    let mut tags = world.get::<&TagComponent>(shared).unwrap().tags.clone();
                    tags.insert(format!("{side}-{number}"));
                    Edit::set(shared, "TagComponent", "tags", Value::of(&tags))
                }
                4 => Edit::set(
                    factory.children(world, self.entities[0])[0],
                    "LightComponent",
                    ["intensity", "range"][side],
                    number as f32,
                ),
                5 => Edit::Despawn { entity: own },
                6 => Edit::set(own, "Target", "entity", Value::of(&Some(shared))),
                7 => Edit::AddComponent {
                    entity: shared,
                    component: ["Camera", "ActiveComponent"][side].into(),
                },
                _ => {
                    let spawn = Edit::Spawn {
                        archetype: self.library.get("Guard").ok(),
                        parent: (number > 5).then_some(self.entities[1 + side]),
                    };
                    let added = history.apply(world, spawn).unwrap().entity;
                    world
                        .insert_one(added, NameComponent { name: format!("new {side} {step}") })
                        .unwrap();
                    Edit::set(self.entities[side], "Target", "entity", Value::of(&Some(added)))
                }
            };
            // An entity may be gone already, or have the component.
            let _ = history.apply(world, edit);
        }
        self
    }

    /// Every entity, with names in place of ids.
    fn meaning(&self) -> Vec<String> {
        let (factory, world) = (Components::factory::<Hecs>(), &self.world);
        let name = |entity: Entity| {
            world.get::<&NameComponent>(entity).map(|one| one.name.clone()).unwrap_or_default()
        };
        let describe = |entity: Entity| {
            let components = factory.components(world, entity).unwrap().into_iter().map(|info| {
                let mut value = factory.get(world, entity, info).unwrap().view().to_value();
                value.walk_mut(&mut |part| {
                    if let Value::Entity(Some(id)) = part {
                        *part = <Hecs as muster::Adapter>::entity(*id).map(name).unwrap().into();
                    }
                });
                format!("{} {value}", info.name())
            });
            format!(
                "{:?} {}",
                factory.parent(world, entity).map(name),
                String::from_iter(components)
            )
        };
        let mut all = Vec::from_iter(world.iter().map(|one| describe(one.entity())));
        all.sort();
        all
    }
}

#[test]
fn independent_edits_merge_to_the_same_as_making_both() {
    let rounds = std::env::var("MUSTER_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..45 * rounds {
        let format = [Format::Ron, Format::Json, Format::Toml][seed as usize % 3];
        let base = Level::open(&base(), Format::Ron).text(format);
        let [ours, theirs] =
            [0, 1].map(|side| Level::open(&base, format).edit(seed, side).text(format));
        let (status, text, said) = merged([&base, &ours, &theirs]);
        assert_eq!(status, 0, "seed {seed}: {said}\n{text}");
        assert_eq!(
            Level::open(&text, format).meaning(),
            Level::open(&base, format).edit(seed, 0).edit(seed, 1).meaning(),
            "seed {seed}:\n{text}"
        );
    }
}
