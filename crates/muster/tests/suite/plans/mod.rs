//! A type's plan against the tree: they write the same bytes, load the same worlds, and say the same.

mod edits;
#[rustfmt::skip] // Its tables are clearer with a line for each row.
mod types;

use crate::support::*;
use muster::{
    ComponentFactory, Format, Hecs, Library, Scene, SceneLoader, SceneSaver,
    hecs::{EntityBuilder, World},
};
use types::{ADDERS, Generated, Source, hidden_state};

/// How often each component is tried. `MUSTER_ROUNDS=1000` makes a longer search.
fn rounds() -> u64 {
    std::env::var("MUSTER_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap())
}

/// For each round and component: the component's place, and seeded dice.
fn cases() -> impl Iterator<Item = (usize, Dice)> {
    let components = |round| (0..ADDERS.len()).map(move |at| (at, Dice(round * 1000 + at as u64)));
    (0..rounds()).flat_map(components)
}

/// An entity with a random value of the component, and two for it to refer to.
fn world_of(component: usize, is_plain: bool, dice: &mut Dice) -> World {
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    let entities = Vec::from([(); 3].map(|()| world.spawn(())));
    let mut source = Source { dice: Dice(dice.below(1 << 30) as u64), entities, is_plain };
    ADDERS[component](&mut builder, &mut source);
    world.insert(source.entities[2], builder.build()).unwrap();
    world
}

/// All that a load said and made.
fn outcome(
    factory: &ComponentFactory<Hecs>,
    loader: &SceneLoader<'_, Hecs>,
    bytes: &[u8],
    format: Format,
) -> (String, usize) {
    let mut world = World::new();
    let loaded = match loader.load(&mut world, bytes, format) {
        Ok(loaded) => loaded,
        Err(refusal) => return (format!("{refusal}, with {} entities", world.len()), usize::MAX),
    };
    let mut all = vec![loaded.warnings.to_string()];
    for &entity in &loaded.entities {
        for info in factory.components(&world, entity).unwrap() {
            all.push(format!("{:?}", factory.get(&world, entity, info).unwrap().view().to_value()));
        }
        all.push(hidden_state(world.entity(entity).unwrap()));
    }
    for saver in [SceneSaver::new(factory), SceneSaver::new(factory).as_level()] {
        let saved = saver.compact().save(&world, Format::Ron);
        all.push(saved.map_or_else(|refusal| refusal.to_string(), |saved| text(saved.bytes)));
    }
    (all.join("\n"), loaded.by_tree)
}

/// Loads a file both ways. Gives the outcome, and how many entities no plan took.
#[track_caller]
fn load_both_ways(
    factory: &ComponentFactory<Hecs>,
    library: Option<&Library>,
    bytes: &[u8],
    format: Format,
) -> (String, usize) {
    let loader = || library.into_iter().fold(SceneLoader::new(factory), SceneLoader::archetypes);
    let by_plan = outcome(factory, &loader(), bytes, format);
    let by_tree = outcome(factory, &loader().by_tree_alone(), bytes, format).0;
    let file = String::from_utf8_lossy(bytes);
    assert!(
        by_plan.0 == by_tree,
        "{format:?}:\n{file}\n\nby plan:\n{}\n\nby tree:\n{by_tree}",
        by_plan.0
    );
    by_plan
}

/// The file as it was saved, and in other ways that mean the same.
fn layouts(saved: Vec<u8>, format: Format, dice: &mut Dice) -> Vec<Vec<u8>> {
    if format == Format::Binary {
        return vec![saved];
    }
    let saved = text(saved);
    let others = [Some(edits::reformatted(&saved, format, dice)), edits::rewritten(&saved, format)];
    [saved].into_iter().chain(others.into_iter().flatten()).map(Vec::from).collect()
}

/// One of the layouts, with one change.
fn changed(layouts: &[Vec<u8>], format: Format, dice: &mut Dice) -> Vec<u8> {
    let bytes = dice.one_of(layouts);
    match format {
        Format::Binary => edits::damaged(&bytes, dice),
        _ => edits::edited(&text(bytes), dice).into(),
    }
}

#[test]
fn a_plan_writes_what_the_tree_writes() {
    let (factory, folder) = (Generated::factory::<Hecs>(), tempfile::tempdir().unwrap());
    for (component, mut dice) in cases() {
        let (world, path) =
            (world_of(component, false, &mut dice), folder.path().join("scene.bin"));
        std::fs::write(&path, save(&factory, &world, Format::Binary)).unwrap();
        let (tree, _) = Scene::read(&path, factory.registry().schema(), false).unwrap();
        for format in FORMATS {
            let [by_plan, by_tree] =
                [save(&factory, &world, format), tree.to_bytes(format).unwrap()];
            assert_eq!(String::from_utf8_lossy(&by_plan), String::from_utf8_lossy(&by_tree));
            assert_eq!(by_plan, by_tree);
            load_both_ways(&factory, None, &by_plan, format);
        }
    }
}

#[test]
fn every_shape_loads_by_its_plan_however_the_file_is_laid_out() {
    let factory = Generated::factory::<Hecs>();
    for (component, mut dice) in cases() {
        let (world, mut outcomes) = (world_of(component, true, &mut dice), Vec::new());
        for format in FORMATS {
            let saved = save(&factory, &world, format);
            let compact = SceneSaver::new(&factory).compact().save(&world, format).unwrap().bytes;
            for bytes in layouts(saved, format, &mut dice).into_iter().chain([compact]) {
                let (outcome, by_tree) = load_both_ways(&factory, None, &bytes, format);
                assert_eq!(by_tree, 0, "{}\n{outcome}", String::from_utf8_lossy(&bytes));
                outcomes.push(outcome);
            }
        }
        outcomes.dedup();
        assert_eq!(outcomes.len(), 1, "{outcomes:#?}");
    }
}

#[test]
fn an_edited_file_means_the_same_to_a_plan_and_to_the_tree() {
    let (factory, mut by_plan, mut all) = (Generated::factory::<Hecs>(), 0, 0);
    for (component, mut dice) in cases() {
        let world = world_of(component, dice.below(4) > 0, &mut dice);
        for format in FORMATS {
            let saved = layouts(save(&factory, &world, format), format, &mut dice);
            for _ in 0..12 {
                let bytes = changed(&saved, format, &mut dice);
                by_plan += usize::from(load_both_ways(&factory, None, &bytes, format).1 == 0);
                all += 1;
            }
        }
    }
    assert!(by_plan * 20 > all && by_plan * 2 < all, "the plans took {by_plan} of {all} files");
}

#[test]
fn toml_in_a_person_s_own_style_loads_by_plan_with_the_same_warnings() {
    let scene = r#"# Two entities, and ''' in a comment.
version = 1
  [[entities]]
  components.LinkNested.choice.One = 7
  components.TextDirect = { plain = 'C:\keep', list = ["a]", # b, "c
      "d"] }
  components.LinkDirect = { plain = 8 }
[[entities]]
id = 1
[entities.components]
"ByteDirect".plain = 3
[ entities . components . LinkNested . choice . Named ]
inner = 9
[[entities.components.LinkNested.records]]
inner = 1
[[entities.components.LinkNested.records]] # Again.
inner = 1
[entities.components.TextDirect.by_name]
long-name = "x"
"#;
    let (outcome, by_tree) =
        load_both_ways(&Generated::factory(), None, scene.as_bytes(), Format::Toml);
    assert_eq!((outcome.matches("will point at nobody").count(), by_tree), (3, 0), "{outcome}");
}

#[test]
fn a_colon_among_the_entities_loses_none_of_them_silently() {
    let both = |entities: &str| {
        let scene = format!("Scene(version: 1, entities: [{entities}])");
        load_both_ways(&Generated::factory(), None, scene.as_bytes(), Format::Ron).0
    };
    assert!(both("(id: 0): (id: 1)").contains("error: a comma is missing here"));
    assert!(
        both(r#""hero": (id: 0)"#)
            .contains("warning: `entities` is a list, so this label is not kept")
    );
}

#[test]
fn a_decimal_is_read_as_the_nearest_f32() {
    let mut dice = Dice(1);
    let mut number = |_| {
        // The hardest are those near halfway between two neighbours.
        let low = (dice.below(1 << 24) as f32 + 0.5) / (1 << dice.below(24)) as f32;
        let halfway = (f64::from(low) + f64::from(low.next_up())) / 2.0;
        format!("{:.*}", 1 + dice.below(16), dice.one_of(&[halfway, -halfway, low.into()]))
    };
    let numbers = Vec::from_iter((0..20_000).map(&mut number));
    let scene = scene_of(&format!(
        r#""SingleNested": (records: [{}])"#,
        Vec::from_iter(numbers.iter().map(|x| format!("(inner: {x})"))).join(", ")
    ));
    let factory = Generated::factory::<Hecs>();
    let (world, loaded) = load(&factory, scene, Format::Ron);
    let component = factory.get(&world, loaded.entities[0], "SingleNested").unwrap();
    for (index, number) in numbers.iter().enumerate() {
        let read = component.get::<f32>(&format!("records[{index}].inner")).unwrap();
        assert_eq!(read.to_bits(), number.parse::<f32>().unwrap().to_bits(), "{number}");
    }
    assert_eq!(loaded.by_tree, 0);
}

/// An archetype that has the component at its default, on its root and on one of two children.
fn library_of(name: &str) -> Library {
    let entity = format!("components: {{ {name:?}: () }}");
    let archetype = format!(r#"({entity}, children: {{ "a": ({entity}), "b": () }})"#);
    Library::from_texts([("Base.ron", archetype)], Generated::registry().schema())
}

#[test]
fn a_level_means_the_same_to_a_plan_and_to_the_tree() {
    let (factory, mut by_plan, mut all) = (Generated::factory::<Hecs>(), 0, 0);
    for (component, mut dice) in cases() {
        let (library, mut world) =
            (library_of(factory.registry().components()[component].name()), World::new());
        let root = library.compile(&factory).unwrap().spawn(&mut world, "Base").unwrap();
        let entities = [vec![root], factory.children(&world, root)].concat();
        let (mut source, mut builder) =
            (Source { dice: Dice(dice.0), entities, is_plain: true }, EntityBuilder::new());
        ADDERS[component](&mut builder, &mut source);
        world.insert(dice.one_of(&source.entities), builder.build()).unwrap();
        match dice.below(4) {
            0 => {
                _ = factory
                    .remove(
                        &mut world,
                        source.entities[1],
                        factory.registry().components()[component],
                    )
                    .unwrap()
            }
            1 => factory.set_parent(&mut world, source.entities[2], None).unwrap(),
            _ => {}
        }
        for format in FORMATS {
            let saved = SceneSaver::new(&factory).as_level().save(&world, format).unwrap().bytes;
            let saved = layouts(saved, format, &mut dice);
            let outcomes = Vec::from_iter(
                saved.iter().map(|bytes| load_both_ways(&factory, Some(&library), bytes, format)),
            );
            assert!(outcomes.iter().all(|one| *one == outcomes[0]), "{outcomes:#?}");
            by_plan += usize::from(outcomes[0].1 == 0);
            all += 1;
            for _ in 0..4 {
                load_both_ways(
                    &factory,
                    Some(&library),
                    &changed(&saved, format, &mut dice),
                    format,
                );
            }
        }
    }
    assert!(by_plan * 2 > all, "the plans took {by_plan} of {all} levels");
}

#[cfg(feature = "net")]
#[test]
fn every_shape_is_replicated_as_it_changes() {
    use muster::net::{Client, Protocol, Server};
    let factory = Generated::factory::<Hecs>();
    let protocol = Protocol::new(&factory, None).unwrap();
    for (component, mut dice) in cases() {
        let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
        let mut connection = server.accept(&client.hello()).unwrap();
        let (mut world, mut copy, mut builder) = (World::new(), World::new(), EntityBuilder::new());
        let entities = Vec::from([(); 3].map(|()| world.spawn(())));
        let mut source =
            Source { dice: Dice(dice.below(1 << 30) as u64), entities, is_plain: false };
        for _ in 0..4 {
            ADDERS[component](&mut builder, &mut source);
            world.insert(source.entities[2], builder.build()).unwrap();
            server.update(&world).unwrap();
            for packet in server.packets(&mut connection) {
                client.receive(&mut copy, &packet).unwrap();
            }
            connection.acknowledge(&client.acknowledgement()).unwrap();
            assert_eq!(
                text(save(&factory, &copy, Format::Ron)),
                text(save(&factory, &world, Format::Ron))
            );
        }
    }
}
