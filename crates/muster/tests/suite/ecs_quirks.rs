//! What only one of the ECSs does.

use crate::fixture::{Components, Flat, Marker};
use muster::{Hecs, Library, Pool, WhenEmpty, hecs::World};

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
