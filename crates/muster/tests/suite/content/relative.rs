//! `Add`, `Multiply` and `Replace`.

use super::*;
use crate::support::{FORMATS, text};
use muster::{Format, LiveArchetypes, SceneLoader, SceneSaver};

const BASE: &str = r#"Archetype(name: "Base", components: { "Stats": (life: 5.0, most: 40.0, gold: 10, size: (2, 3, 4), bonus: Some(0.1)) })"#;

fn heir(stats: &str) -> Library {
    library(&[
        BASE,
        &format!(
            r#"Archetype(name: "Heir", extends: ["Base"], components: {{ "Stats": {stats} }})"#
        ),
    ])
}

#[test]
fn work_on_what_is_inherited() {
    let base: Stats = spawned(&heir("()"), "Heir");
    let size = |x, y, z| Stats { size: Vec3::new(x, y, z), ..base.clone() };
    for (written, expected) in [
        (
            "(most: Multiply(1.5), gold: Multiply(1.1))",
            Stats { most: 60.0, gold: 11, ..base.clone() },
        ),
        (
            "(gold: Add(-10), wait: Add(\"-250ms\"))",
            Stats { gold: 0, wait: Duration::from_millis(1750), ..base.clone() },
        ),
        (
            "(wait: Multiply(1.5), bonus: Multiply(3))",
            Stats { wait: Duration::from_secs(3), bonus: Some(0.3), ..base.clone() },
        ),
        ("(size: Multiply(2))", size(4.0, 6.0, 8.0)),
        ("(size: Add((1, 0, -1)))", size(3.0, 3.0, 3.0)),
        ("(size: Add((y: 1)))", size(2.0, 4.0, 4.0)),
        ("(size: (z: Multiply(2)))", size(2.0, 3.0, 8.0)),
        ("(size: Replace((y: 2.0)))", size(1.0, 2.0, 1.0)),
        ("(most: Replace(Add(1)))", Stats { most: 11.0, ..base.clone() }),
        ("Replace((gold: 1))", Stats { gold: 1, ..Stats::default() }),
        ("(op: Add(2.0))", Stats { op: Op::Add(2.0), ..base.clone() }),
        ("(op: Replace(2.0))", Stats { op: Op::Replace(2.0), ..base.clone() }),
    ] {
        says(&heir(written).diagnostics(), &[]);
        assert_eq!(spawned::<Stats>(&heir(written), "Heir"), expected, "{written}");
    }
}

#[test]
fn the_result_is_held_to_type_range_and_rules() {
    for (written, words) in [
        ("(gold: Multiply(1.25))", "10 * 1.25 is 12.5, but u8 needs a whole number"),
        ("(gold: Add(250))", "is 260, which does not fit in u8"),
        ("(most: Multiply(100))", "in `Heir`, the result, 4000.0, is out of range"),
        ("(size: Add((y: -5)))", "the result, -2.0, is out of range"),
        ("(life: Multiply(9))", "life <= most"),
        ("(life: Multiply(1e39))", "does not fit in f32"),
        ("(wait: Add(\"-3s\"))", "is negative"),
        ("(wait: Add(\"soon\"))", "needs a duration"),
        ("(most: Add(\"x\"))", "`Add` needs a number"),
        ("(size: Add((1, 2)))", "one number, or 3"),
        ("(op: Multiply(2))", "`Multiply` is for numbers"),
    ] {
        says(&heir(written).diagnostics(), &[&format!("error 2: {words}")]);
    }
    let alone = library(&[r#"Archetype(name: "A", components: { "Stats": (bonus: Add(1)) })"#]);
    says(&alone.diagnostics(), &["error 1: nothing is inherited"]);
}

#[test]
fn apply_once_in_a_diamond_and_show_each_step() {
    let library = library(&[
        BASE,
        r#"Archetype(name: "Tough", extends: ["Base"], components: { "Stats": (most: Multiply(2)) })"#,
        r#"Archetype(name: "Left", extends: ["Tough"], components: { "Stats": (most: Add(1)) })"#,
        r#"Archetype(name: "Right", extends: ["Tough"], components: { "Stats": (most: Multiply(3)) })"#,
        r#"Archetype(name: "Both", extends: ["Left", "Right"])"#,
    ]);
    assert_eq!(spawned::<Stats>(&library, "Both").most, 243.0);
    let most =
        library.provenance("Both").unwrap().into_iter().find(|value| value.path == "most").unwrap();
    let step = |step: &muster::RelativeStep| {
        format!(
            "{} {:?} {}",
            step.at.as_ref().unwrap().position().unwrap().0,
            step.operation,
            step.result
        )
    };
    assert_eq!(
        Vec::from_iter(most.steps.iter().map(step)),
        [
            "1 None 40.0",
            "2 Some(\"Multiply(2)\") 80.0",
            "3 Some(\"Add(1)\") 81.0",
            "4 Some(\"Multiply(3)\") 243.0"
        ]
    );
    assert_eq!(most.set_by, ["Base", "Tough", "Left", "Right"]);
}

const LEVEL: &str = r#"Scene(version: 2, entities: [(id: 1, archetype: "Base", components: {
    "Stats": (most: Multiply(2), size: Replace((y: 5.0)), wait: Add("1s"), bonus: Add(1)),
    "Loot": (odds: { "Replace": 1 }),
})])"#;

fn stats(world: &World) -> Stats {
    world.query::<&Stats>().iter().next().unwrap().clone()
}

#[test]
fn a_level_keeps_them_in_every_format() {
    let (factory, before, after) =
        (factory(), library(&[BASE]), library(&[&BASE.replace("40.0", "50.0")]));
    let load = |library, bytes: &[u8], format| {
        let mut world = World::new();
        says(
            &SceneLoader::new(&factory)
                .archetypes(library)
                .load(&mut world, bytes, format)
                .unwrap()
                .warnings,
            &[],
        );
        world
    };
    for format in FORMATS {
        let mut world = load(&before, LEVEL.as_bytes(), Format::Ron);
        let loaded = stats(&world);
        assert_eq!(
            (loaded.most, loaded.size, loaded.wait.as_secs(), loaded.bonus),
            (80.0, Vec3::new(1.0, 5.0, 1.0), 3, Some(1.1))
        );
        world.query_mut::<&mut Stats>().into_iter().for_each(|stats| stats.gold = 1);
        let saved = SceneSaver::new(&factory).as_level().save(&world, format).unwrap().bytes;
        let again = load(&after, &saved, format);
        assert_eq!(stats(&again), Stats { most: 100.0, gold: 1, ..loaded.clone() }, "{format:?}");
        assert_eq!(again.query::<&Loot>().iter().next().unwrap().odds["Replace"], 1);

        // An edited value is no longer relative.
        world
            .query_mut::<&mut Stats>()
            .into_iter()
            .for_each(|stats| (stats.most, stats.size.x) = (7.0, 9.0));
        let saved = SceneSaver::new(&factory).as_level().save(&world, format).unwrap().bytes;
        assert_eq!(stats(&load(&after, &saved, format)), stats(&world), "{format:?}");
    }
    let world = load(&before, LEVEL.as_bytes(), Format::Ron);
    assert_eq!(
        text(SceneSaver::new(&factory).as_level().save(&world, Format::Ron).unwrap().bytes),
        LEVEL
    );
}

#[test]
fn a_levels_follow_a_reload() {
    let (factory, mut world) = (factory(), World::new());
    let mut live =
        LiveArchetypes::new(Project::in_memory([("Base.ron", BASE)], schema()), &factory);
    SceneLoader::new(&factory)
        .archetypes(live.library())
        .load(&mut world, LEVEL.as_bytes(), Format::Ron)
        .unwrap();
    live.replace(&mut world, library(&[&BASE.replace("40.0", "50.0")]));
    assert_eq!(stats(&world).most, 100.0);
}
