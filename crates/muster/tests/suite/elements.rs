//! Overrides of one element of a collection.

use crate::{
    fixture::*,
    level_ids::{level, library, open},
    support::*,
};
use muster::{
    Edit, Format, Hecs, History, Library, LiveArchetypes, SceneLoader, Value, hecs::World,
};

const LEVEL: &str = r#"(version: 1, entities: [(id: 0, archetype: "Guard")])"#;
const BEFORE: &str = r#"items: [(id: "key"), (id: "rope", count: 2)], tags: ["a", "b"], stats: { "luck": 1, "wit": 2 }, slots: { 1: (id: "hat") }"#;
const AFTER: &str = r#"items: [(id: "coin"), (id: "key", count: 4), (id: "rope")], tags: ["a", "b", "c"], stats: { "luck": 9, "wit": 3 }, slots: { 1: (id: "cap") }"#;

fn guard(bag: &str) -> Library {
    library(&format!(r#"(components: {{ "Bag": ({bag}) }})"#))
}

fn bag_of(world: &World) -> Bag {
    world.query::<&Bag>().iter().next().unwrap().clone()
}

fn bag(text: &str) -> Bag {
    bag_of(&open(&guard(text), LEVEL, Format::Ron).0)
}

#[test]
fn the_rest_of_a_collection_goes_on_following_its_archetype() {
    let factory = Components::factory::<Hecs>();
    let expected = bag(
        r#"items: [(id: "coin"), (id: "key", count: 4), (id: "rope", count: 7)], tags: ["b", "c", "own"], stats: { "luck": 9, "wit": 5 }, slots: { 1: (id: "cap", count: 3) }"#,
    );
    for by_edits in [true, false] {
        let ((mut world, entities), mut history) =
            (open(&guard(BEFORE), LEVEL, Format::Ron), History::new(&factory));
        let tags = Value::of(&vec!["b".to_owned(), "own".into()]);
        for (path, value) in [
            ("items[1].count", 7.into()),
            ("tags", tags),
            ("stats[\"wit\"]", 5.into()),
            ("slots[1].count", 3.into()),
        ] {
            match by_edits {
                true => {
                    _ = history
                        .apply(&mut world, Edit::set(entities[0], "Bag", path, value))
                        .unwrap()
                }
                false => factory
                    .get_mut(&mut world, entities[0], "Bag")
                    .unwrap()
                    .set_value(path, &value)
                    .unwrap(),
            }
        }
        for format in FORMATS {
            assert_eq!(
                bag_of(&open(&guard(AFTER), level(&world, format), format).0),
                expected,
                "{format:?}"
            );
        }
        let saved = text(level(&world, Format::Ron));
        assert!(
            saved.contains("version: 2")
                && saved
                    .contains(r#"items: Edit(change: [(where: (id: "rope"), set: (count: 7))])"#),
            "{saved}"
        );
        if by_edits {
            LiveArchetypes::open("no such folder", &factory).replace(&mut world, guard(AFTER));
            assert_eq!(bag_of(&world), expected);
            while history.undo(&mut world).unwrap() {}
            assert_eq!(
                (bag_of(&world), text(level(&world, Format::Ron))),
                (bag(AFTER), LEVEL.into())
            );
        }
    }
}

#[test]
fn a_reload_keeps_what_the_game_has_put_into_a_list_or_a_set() {
    let (factory, (mut world, entities)) =
        (Components::factory::<Hecs>(), open(&guard(BEFORE), LEVEL, Format::Ron));
    world.get::<&mut Bag>(entities[0]).unwrap().items.push(item("gem", 1));
    world.get::<&mut Bag>(entities[0]).unwrap().tags.remove("a");
    assert!(text(level(&world, Format::Ron)).contains("version: 1"));
    LiveArchetypes::open("no such folder", &factory).replace(&mut world, guard(AFTER));
    assert_eq!(
        bag_of(&world),
        bag(&AFTER.replace("\"rope\")", "\"rope\"), (id: \"gem\")").replace("\"a\", ", ""))
    );
}

#[test]
fn an_override_that_has_lost_its_element_says_so_and_waits_for_it() {
    let factory = Components::factory::<Hecs>();
    let twins = r#"items: [(id: "coin"), (id: "coin"), (id: "coin")]"#;
    for (before, path, after, words) in [
        (
            BEFORE,
            "items[1].count",
            r#"items: [(id: "key"), (id: "chain", count: 2)]"#,
            "nothing inherited matches `(id: \"rope\")`",
        ),
        (
            BEFORE,
            "items[1].count",
            r#"items: [(id: "rope"), (id: "rope", count: 2)]"#,
            "matches 2 of the inherited elements",
        ),
        (BEFORE, "slots[1].count", r#"slots: { 2: (id: "hat") }"#, "nothing inherited matches `1`"),
        (twins, "items[1].count", r#"items: [(id: "coin"), (id: "coin")]"#, "and not 3"),
    ] {
        let (mut world, entities) = open(&guard(before), LEVEL, Format::Ron);
        History::new(&factory).apply(&mut world, Edit::set(entities[0], "Bag", path, 7)).unwrap();
        let (edited, saved, mut fresh) = (bag_of(&world), level(&world, Format::Ron), World::new());
        let loaded = SceneLoader::new(&factory)
            .archetypes(&guard(after))
            .load(&mut fresh, &saved, Format::Ron)
            .unwrap();
        says(&loaded.warnings, &[&format!("warning 1: {words}")]);
        assert_eq!((bag_of(&fresh), level(&fresh, Format::Ron)), (bag(after), saved));

        let mut live = LiveArchetypes::open("no such folder", &factory);
        says(
            &live.replace(&mut world, guard(after)).diagnostics,
            &[&format!("warning 0: {words}")],
        );
        assert_eq!(bag_of(&world), bag(after));
        says(&live.replace(&mut world, guard(before)).diagnostics, &[]);
        assert_eq!(bag_of(&world), edited);
    }
}

#[test]
fn an_archetype_changes_an_element_of_its_parents() {
    let captain = |bag: &str| {
        let files = [
            ("Guard.ron", format!(r#"(components: {{ "Bag": ({BEFORE}) }})"#)),
            ("Captain.ron", format!(r#"(extends: ["Guard"], components: {{ "Bag": ({bag}) }})"#)),
        ];
        Library::from_texts(files, Components::registry().schema())
    };
    let library = captain(
        r#"items: Edit(change: [(where: (id: "rope"), set: (id: "key"))], remove: [(id: "key")], append: [(id: "gem")])"#,
    );
    says(&library.diagnostics(), &[]);
    assert_eq!(
        bag_of(&open(&library, LEVEL.replace("Guard", "Captain"), Format::Ron).0).items,
        [item("key", 2), item("gem", 1)]
    );
    for (bag, expected) in [
        (
            r#"items: Edit(change: [(where: (id: "roep"), set: ())])"#,
            "warning 1: nothing inherited matches",
        ),
        (r#"items: Edit(change: [(where: (id: "rope"))])"#, "error 1: needs `where` and `set`"),
        (
            r#"items: Edit(change: [(where: (id: "rope"), set: (count: 100))])"#,
            "error 1: out of range",
        ),
        (
            r#"items: Edit(change: [(where: (), nth: 3, of: 2, set: ())])"#,
            "error 1: from 1 to `of`",
        ),
        (r#"tags: Edit(change: [(where: "a", set: "c")])"#, "error 1: is a set"),
        (r#"items: Edit(change: (where: (), set: ()))"#, "error 1: `change` needs a list"),
        (r#"items: Edit(change: [(where: "rope", set: ())])"#, "error 1: `where` needs"),
        (r#"items: Edit(change: [(where: (), nth: 2, set: ())])"#, "error 1: needs an `of`"),
        (
            r#"stats: Edit(change: [(where: "wit", set: 1), (where: "wit", set: 2)])"#,
            "warning 1: changed twice",
        ),
        (
            r#"stats: Edit(change: [(where: "wit", set: 1)], remove: ["wit"])"#,
            "warning 1: removed here too",
        ),
    ] {
        says(&captain(bag).diagnostics(), &[expected]);
    }
}

#[test]
fn whatever_the_game_does_to_a_collection_comes_back_from_a_level() {
    for seed in 0..300 {
        let mut dice = Dice(seed);
        let any_item = |dice: &mut Dice| {
            item(dice.one_of(&["a", "b", "c", "d", "e"]), 1 + dice.below(2) as u32)
        };
        let items = Vec::from_iter((0..dice.below(5)).map(|_| any_item(&mut dice)));
        let library = guard(&format!(
            "items: {}, {}",
            Value::of(&items),
            &BEFORE[BEFORE.find("tags").unwrap()..]
        ));
        let (format, mut saved) = (dice.one_of(&FORMATS), None);
        for _ in 0..4 {
            let (world, entities) = saved.map_or_else(
                || open(&library, LEVEL, Format::Ron),
                |saved| open(&library, saved, format),
            );
            let mut bag = world.get::<&mut Bag>(entities[0]).unwrap();
            for _ in 0..=dice.below(3) {
                let (new, at) = (any_item(&mut dice), dice.below(bag.items.len() + 1));
                match dice.below(8) {
                    0 => bag.items.insert(at, new),
                    1 => bag.items.push(new),
                    2 if at < bag.items.len() => _ = bag.items.remove(at),
                    3 if at < bag.items.len() => bag.items[at] = new,
                    4 => _ = bag.tags.remove(&new.id) || bag.tags.insert(new.id),
                    5 => _ = bag.slots.remove(&(at as u8)),
                    6 => _ = bag.slots.insert(at as u8, new),
                    _ => bag.items.iter_mut().skip(at).take(1).for_each(|item| item.count += 1),
                }
            }
            drop(bag);
            let (bytes, mut again) = (level(&world, format), World::new());
            let loaded = SceneLoader::new(&Components::factory::<Hecs>())
                .archetypes(&library)
                .load(&mut again, &bytes, format)
                .unwrap();
            assert_eq!(
                (bag_of(&again), loaded.warnings.to_string()),
                (bag_of(&world), String::new()),
                "seed {seed}"
            );
            saved = Some(bytes);
        }
    }
}
