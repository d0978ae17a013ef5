//! Seeded runs of edits, made in the session that the panels call. After each, what is saved must load in the game just as the
//! editor has it, and undoing them all must give the files back.

use super::*;
use muster::{EntityId, Hecs, Library, SceneLoader, Value, glam::DVec3, hecs::World};
use muster_ide::editing::{Beside, Folders, Level, Session};

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn one_of<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        (!all.is_empty()).then(|| all[self.below(all.len())].clone())
    }
}

/// An entity's components as text, with each reference as its target's place in `order`.
fn describe(order: &[EntityId], components: impl Iterator<Item = (String, Value)>) -> String {
    let line = |(name, mut value): (String, Value)| {
        value.walk_mut(&mut |part| match part {
            Value::Option(inner) if matches!(inner.as_deref(), Some(Value::Entity(id)) if !id.is_some_and(|id| order.contains(&id))) => *inner = None,
            Value::Entity(Some(id)) => *part = order.iter().position(|known| known == id).unwrap().into(),
            _ => {}
        });
        format!("{name}: {value}\n")
    };
    components.map(line).collect()
}

/// Each entity, depth first, with its depth and its saved values.
fn in_editor(level: &Level) -> Vec<(usize, String)> {
    let (all, order) = (level.descend(level.children(None), |_| true), level.all());
    let saved = |held: &muster_ide::editing::Held| {
        let mut live = level
            .engine()
            .live(held.index, &held.value)
            .unwrap()
            .unwrap()
            .value
            .view()
            .to_saved_value();
        let mut targets =
            muster_ide::editing::references(level.schema(), level.type_at(held.index), &held.value)
                .into_iter();
        live.walk_mut(&mut |part| {
            if let Value::Entity(Some(id)) = part {
                *id = targets.next().unwrap().1;
            }
        });
        (level.type_at(held.index).name.clone(), live)
    };
    all.into_iter()
        .map(|(id, depth)| {
            (depth, describe(&order, level.node(id).unwrap().components.iter().map(saved)))
        })
        .collect()
}

fn in_game(assets: &std::path::Path) -> Vec<(usize, String)> {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let library = Library::load(assets, factory.registry().schema()).unwrap();
    let loaded = SceneLoader::new(&factory)
        .archetypes(&library)
        .load_file(&mut world, assets.join(CAMP))
        .unwrap_or_else(|why| panic!("{why}"));
    let roots = loaded.entities.iter().filter(|&&entity| factory.parent(&world, entity).is_none());
    let (mut pending, mut all) = (Vec::from_iter(roots.rev().map(|&root| (root, 0))), Vec::new());
    while let Some((entity, depth)) = pending.pop() {
        all.push((entity, depth));
        pending.extend(
            factory.children(&world, entity).into_iter().rev().map(|child| (child, depth + 1)),
        );
    }
    let order = Vec::from_iter(all.iter().map(|found| <Hecs as muster::Adapter>::id(found.0)));
    let saved = |entity| {
        let value = |info: &'static muster::TypeInfo| {
            (info.name().into(), factory.get(&world, entity, info).unwrap().view().to_saved_value())
        };
        Vec::from_iter(factory.components(&world, entity).unwrap().into_iter().map(value))
            .into_iter()
    };
    all.into_iter().map(|(entity, depth)| (depth, describe(&order, saved(entity)))).collect()
}

/// The roots have no order, so neither have the places that references are told by.
fn trees(entities: &[(usize, String)]) -> Vec<String> {
    let is_reference = |line: &str| line.starts_with("Target:") && line.contains("Some(");
    let label = |place: &str| {
        let place: usize = place.split(['(', ')']).find_map(|digits| digits.parse().ok()).unwrap();
        format!("refers to {}", entities[place].1.lines().take(2).collect::<String>())
    };
    let text = |(depth, lines): &(usize, String)| {
        format!(
            "{depth}\n{}\n",
            Vec::from_iter(lines.lines().map(|line| if is_reference(line) {
                label(line)
            } else {
                line.into()
            }))
            .join("\n")
        )
    };
    let mut trees = Vec::from_iter(
        entities
            .chunk_by(|_, next| next.0 > 0)
            .map(|tree| tree.iter().map(text).collect::<String>()),
    );
    trees.sort();
    trees
}

/// Makes one edit, which may be refused. Returns whether it is of a kind that changes no entity of `subject`.
fn edit(session: &mut Session, dice: &mut Dice, subject: EntityId, step: usize) -> Option<bool> {
    let (level, names) =
        (&session.level, ["Goblin", "GoblinChief", "Turret", "Torch", "Player", "Chest"]);
    let (id, other, name) = (subject, dice.one_of(&level.all())?, dice.one_of(&names)?);
    let index = |name| level.schema().types().iter().position(|ty| ty.name == name).unwrap();
    let (health, target, light) =
        (index("HealthComponent"), index("Target"), index("LightComponent"));
    let (held, to) = (
        dice.one_of(&level.node(id)?.components).map_or(light, |held| held.index),
        dice.one_of(&level.recipients(id)),
    );
    let (number, kind) = (dice.below(90) as f32 + 1.0, dice.below(19));
    let beside = dice.one_of(&level.children(Some(other))).map_or(Beside::Last, Beside::Before);
    let outcome = session.edit("any", |session| {
        let level = &mut session.level;
        match (kind, to) {
            (0, _) => level
                .place(Some(name), (number > 45.0).then_some(id), |_| DVec3::splat(number.into()))
                .map(drop),
            (1, _) => level
                .add_component(id, health, None)
                .and_then(|()| level.set(id, health, "max_health", &number.into())),
            (2 | 3, _) => {
                level.add_component(id, target, None)?;
                level.set(
                    id,
                    target,
                    "entity",
                    &Value::Option(Some(Box::new(Value::Entity(Some(other))))),
                )
            }
            (4, _) => level.remove_component(id, held),
            (5, _) => level.revert(id, held, ""),
            (6 | 7, _) => level.reparent(&[id], (number > 20.0).then_some(other), beside),
            (8, _) => level.swap(id, name),
            (9, _) => level.set_name(
                id,
                Some(&format!("named {step}")).filter(|_| number > 30.0).map(|name| &**name),
            ),
            (10, _) => level.paste(&level.copy(&[id, other])?.0, number > 45.0).map(drop),
            (11, _) if number > 30.0 => {
                level.removed_children(id).iter().for_each(|name| level.restore_child(id, name));
                Ok(())
            }
            (11, _) => level.revert_instance(id),
            (12, _) if level.count() > 8 => {
                level.delete(&[id]);
                Ok(())
            }
            (12 | 13, _) => level.duplicate(&[id, other]).map(drop),
            (14, _) => level.unpack(id),
            (15, Some(to)) => session.apply(id, held, "", &to),
            (16, _) => session.apply_instance(id),
            (17, _) if level.node(id).is_some_and(|node| !node.is_inherited()) => {
                session.make_archetype(&[id], &format!("Made{step}"), DVec3::Y).map(drop)
            }
            _ => session.make_archetype(&[id, other], &format!("Made{step}"), DVec3::Y).map(drop),
        }
    });
    Some(outcome.is_err() || matches!(kind, 14 | 16))
}

fn save(session: &mut Session) {
    session.save(session.plan_save(None).unwrap()).unwrap();
}

#[test]
fn any_edits_load_as_the_editor_has_them_and_can_all_be_undone() {
    let rounds = std::env::var("MUSTER_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let (assets, mut dice) = (copy_of("assets"), Dice(seed));
        let folders = Folders { assets: assets.path().into(), ..Folders::default() };
        let mut session = Session::open(&folders, Some(Components::registry()), false).unwrap();
        session.open_level(&assets.path().join(CAMP)).unwrap();
        let (first, goblin) =
            (in_game(assets.path()), fs::read(assets.path().join(GOBLIN)).unwrap());
        for step in 0..25 {
            let subject = dice.one_of(&session.level.all()).unwrap();
            let values = |level: &Level| {
                level.node(subject).map(|node| {
                    Vec::from_iter(node.components.iter().map(|held| held.value.clone()))
                })
            };
            let before = values(&session.level);
            if edit(&mut session, &mut dice, subject, step) == Some(true) {
                assert_eq!(values(&session.level), before, "seed {seed}, step {step}");
            }
            if step % 3 == 0 {
                save(&mut session);
                assert_eq!(
                    trees(&in_editor(&session.level)),
                    trees(&in_game(assets.path())),
                    "seed {seed}, step {step}"
                );
            }
        }
        while session.next_step(false).is_some() {
            session.step(false).unwrap();
        }
        save(&mut session);
        assert_eq!(trees(&in_game(assets.path())), trees(&first), "seed {seed}");
        assert_eq!(fs::read(assets.path().join(GOBLIN)).unwrap(), goblin, "seed {seed}");
    }
}
