//! What only one of the ECSs does.

use crate::{
    fixture::{Components, Flat, Links, Marker},
    support::{load, save},
};
use muster::{Format, Hecs, Library, Pool, SceneLoader, WhenEmpty, hecs::World};

#[test]
fn a_pool_leaves_alone_the_entities_that_got_its_ids_after_a_clear() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let library = Library::from_texts(
        [("A.ron", r#"(components: { "Marker": () })"#)],
        factory.registry().schema(),
    );
    let prefabs = library.compile(&factory).unwrap();
    let mut pool = Pool::new(prefabs.get("A").unwrap(), &mut world, 2, WhenEmpty::Refuse).unwrap();
    world.clear();
    let others = [world.spawn((Flat::default(),)), prefabs.spawn(&mut world, "A").unwrap()];
    let leased =
        [0; 2].map(|_| pool.acquire(&mut world).and_then(|lease| pool.entity(lease)).unwrap());
    assert!(world.len() == 4 && leased.iter().all(|one| !others.contains(one)));

    let _held = world.get::<&mut Marker>(others[1]).unwrap();
    assert_eq!(factory.has(&world, others[1], "Marker"), Ok(true));
}

#[test]
fn a_scene_loads_the_same_however_many_ids_are_free() {
    let (factory, mut source) = (Components::factory::<Hecs>(), World::new());
    (0..40).fold(None, |target, _| Some(source.spawn((Links { target, ..Links::default() },))));
    let bytes = save(&factory, &source, Format::Binary);
    for free in [0, 30, 1000] {
        let (mut world, earlier) = load(&factory, &bytes, Format::Binary);
        let gone = Vec::from_iter((0..free).map(|_| world.spawn((Marker,))));
        gone.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        let later = SceneLoader::new(&factory).load(&mut world, &bytes, Format::Binary).unwrap();
        for pair in earlier.entities.windows(2).chain(later.entities.windows(2)) {
            assert_eq!(world.get::<&Links>(pair[1]).unwrap().target, Some(pair[0]));
        }
        assert_eq!(world.len(), 80);
    }
}

#[cfg(feature = "bevy")]
mod bevy {
    use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
    use muster::{Bevy, Edit, Format, History, Library, SceneLoader, SceneSaver, prelude::*};

    #[derive(Component, Clone, Default)]
    #[require(Mass)]
    struct Mover;

    #[derive(Component, Clone, Default)]
    #[component(on_add = note)]
    struct Mass {
        kilos: u32,
        when_added: u32,
    }

    fn note(mut world: DeferredWorld<'_>, context: HookContext) {
        let mut mass = world.get_mut::<Mass>(context.entity).unwrap();
        mass.when_added = mass.kilos;
    }

    reflect_type!(Mover);
    reflect_type!(Mass, {
        reflect_field!(kilos);
        reflect_field!(when_added, skip);
    });
    register_components! { struct Parts { all: [Mover, Mass] } }

    #[test]
    fn a_required_component_comes_first_and_keeps_its_data() {
        let (factory, mut world) = (Parts::factory::<Bevy>(), World::new());
        let text = r#"(components: { "Mover": (), "Mass": (kilos: 9) })"#;
        let prefabs = Library::from_texts([("A.ron", text)], factory.registry().schema())
            .compile(&factory)
            .unwrap();
        let entity = prefabs.spawn(&mut world, "A").unwrap();
        let saved = SceneSaver::new(&factory).save(&world, Format::Binary).unwrap();
        SceneLoader::new(&factory).load(&mut world, &saved.bytes, Format::Binary).unwrap();
        assert!(world.query::<&Mass>().iter(&world).map(|mass| mass.when_added).eq([9, 9]));

        for (name, enabled) in [("Mass", false), ("Mover", false), ("Mover", true)] {
            factory.set_component_enabled(&mut world, entity, name, enabled).unwrap();
        }
        for entity in [entity, factory.clone_entity(&mut world, entity).unwrap()] {
            let mass = factory.get(&world, entity, "Mass").unwrap();
            assert_eq!((mass.get::<u32>("kilos"), mass.is_enabled()), (Ok(9), false));
        }
    }

    #[test]
    fn undo_takes_away_what_an_added_component_required() {
        let (factory, mut world) = (Parts::factory::<Bevy>(), World::new());
        let (entity, mut history) = (world.spawn_empty().id(), History::new(&factory));
        history
            .apply(&mut world, Edit::AddComponent { entity, component: "Mover".into() })
            .unwrap();
        history.undo(&mut world).unwrap();
        assert_eq!(factory.components(&world, entity).unwrap().len(), 0);
        history.redo(&mut world).unwrap();
        assert_eq!(factory.components(&world, entity).unwrap().len(), 2);
    }

    #[test]
    fn a_vector_of_the_other_glam_is_converted() {
        let mut pair = (muster::bevy_math::Vec3::ZERO, 0_u8);
        muster::ValueMut::new(&mut pair).set("0", muster::glam::Vec3::Y).unwrap();
        assert_eq!(pair.0, muster::bevy_math::Vec3::Y);
    }

    #[derive(Event)]
    struct Ping;

    #[test]
    fn an_observer_is_saved_only_if_its_entity_has_more() {
        let (factory, mut world) = (Parts::factory::<Bevy>(), World::new());
        let owner = world.spawn((Mass::default(), Observer::new(|_: On<Ping>| {}))).id();
        world.spawn((Observer::new(|_: On<Ping>| {}), ChildOf(owner)));
        let saved = SceneSaver::new(&factory).save(&world, Format::Ron).unwrap();
        let text = String::from_utf8(saved.bytes).unwrap();
        assert!(
            text.contains("kilos") && text.matches("id:").count() == 1 && saved.warnings.len() == 1,
            "{text}"
        );
    }
}

#[cfg(all(feature = "bevy", feature = "net"))]
mod change_ticks {
    use bevy_ecs::{entity_disabling::Disabled, prelude::*};
    use muster::{
        Bevy, Format, SceneSaver,
        net::{Client, Connection, Protocol, Server},
        prelude::*,
    };

    #[derive(Component, Clone, Default)]
    struct Dense(u32);

    #[derive(Component, Clone, Default)]
    #[component(storage = "SparseSet")]
    struct Sparse(u32);

    reflect_type!(Dense, {
        reflect_field!(0, replicated);
    });
    reflect_type!(Sparse, {
        reflect_field!(0, replicated);
    });
    register_components! { struct Parts { all: [Dense, Sparse] } }

    struct Game {
        server: Server<Bevy>,
        client: Client<Bevy>,
        connection: Connection,
        world: World,
        copy: World,
        entities: Vec<Entity>,
    }

    impl Game {
        /// Some entities are disabled, and two archetypes share each of Bevy's tables.
        fn new(count: u32) -> Self {
            let protocol = Protocol::new(&Parts::factory(), None).unwrap().packets_per_tick(4096);
            let (server, client) = (Server::new(&protocol), Client::new(&protocol));
            let (connection, mut world) = (server.accept(&client.hello()).unwrap(), World::new());
            let spawn = |n: u32| {
                let mut entity = world.spawn(Dense(n));
                if n.is_multiple_of(3) {
                    entity.insert(Sparse(n));
                }
                if n.is_multiple_of(5) {
                    entity.insert(Disabled);
                }
                entity.id()
            };
            let entities = (0..count).map(spawn).collect();
            let mut game = Self { server, client, connection, world, copy: World::new(), entities };
            game.tick();
            game
        }

        fn tick(&mut self) {
            self.server.update(&self.world).unwrap();
            for packet in self.server.packets(&mut self.connection) {
                self.client.receive(&mut self.copy, &packet).unwrap();
            }
            self.connection.acknowledge(&self.client.acknowledgement()).unwrap();
        }

        /// How many entities differ from their copy.
        fn behind(&self) -> usize {
            let state = |world: &World, entity| {
                (
                    world.get::<Dense>(entity).unwrap().0,
                    world.get::<Sparse>(entity).map(|one| one.0),
                )
            };
            let copy = |entity| self.client.entity(self.server.net_id(entity).unwrap()).unwrap();
            let differs =
                |&&entity: &&Entity| state(&self.world, entity) != state(&self.copy, copy(entity));
            self.entities.iter().filter(differs).count()
        }
    }

    #[test]
    fn a_write_that_bevy_sees_arrives_at_once() {
        let mut game = Game::new(600);
        for round in 0..6 {
            // That moves another entity into its row.
            game.world.despawn(game.entities.swap_remove(round * 7));
            for &entity in game.entities.iter().skip(round).step_by(4) {
                game.world.get_mut::<Dense>(entity).unwrap().0 += 1000;
                game.world.get_mut::<Sparse>(entity).into_iter().for_each(|mut one| one.0 += 1);
            }
            game.world.entity_mut(game.entities[round + 100]).insert(Sparse(7));
            game.world
                .run_system_cached(|mut all: Query<'_, '_, &mut Dense>| {
                    all.iter_mut().step_by(9).for_each(|mut one| one.0 += 1);
                })
                .unwrap();
            game.tick();
            assert_eq!(game.behind(), 0);
        }
    }

    #[test]
    fn a_write_that_bypasses_change_detection_arrives_within_128_updates() {
        let mut game = Game::new(5000);
        for &entity in &game.entities {
            game.world.get_mut::<Dense>(entity).unwrap().bypass_change_detection().0 += 1;
        }
        game.tick();
        assert!(game.behind() > 4000, "the server compares every row in every update");
        (1..128).for_each(|_| game.tick());
        assert_eq!(game.behind(), 0);
    }

    #[test]
    fn a_save_gives_each_entity_its_own_row_of_a_shared_table() {
        let (game, factory) = (Game::new(30), Parts::factory::<Bevy>());
        let saved = SceneSaver::new(&factory).save(&game.world, Format::Ron).unwrap().bytes;
        let mut world = World::new();
        let loaded =
            muster::SceneLoader::new(&factory).load(&mut world, &saved, Format::Ron).unwrap();
        for (n, entity) in (0_u32..).zip(loaded.entities.iter().map(|&entity| world.entity(entity)))
        {
            assert_eq!(entity.get::<Dense>().unwrap().0, n);
            assert_eq!(entity.get::<Sparse>().map(|one| one.0), n.is_multiple_of(3).then_some(n));
            assert_eq!(entity.contains::<Disabled>(), n.is_multiple_of(5));
        }
        assert_eq!(loaded.entities.len(), 30);
    }
}
