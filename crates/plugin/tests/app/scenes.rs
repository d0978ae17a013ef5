use crate::{component_reflection::*, game::*};
use bevy_ecs::prelude::*;
use muster::{
    Derived,
    plugin::{Action, Failed, SceneLoaded, SceneSaved},
    prelude::*,
};

fn level(orcs: usize) -> String {
    format!("Scene(version: 1, entities: [{}])", r#"(archetype: "Orc"),"#.repeat(orcs))
}

#[test]
fn levels_are_added_in_the_order_asked_for_and_a_change_replaces_them() {
    let files = [ORC, ("scenes/big.ron", &level(300)), ("scenes/small.ron", &level(1))];
    let mut game = Game::unstarted(&files, false, |_, plugin| plugin);
    game.command(|commands| {
        (commands.load_level("scenes/big.ron"), commands.load_level("scenes/small.ron"))
    });
    assert_eq!([(); 2].map(|()| game.next::<SceneLoaded>().entities.len()), [300, 1]);

    let camera = game.world().spawn(Derived).id();
    game.world().insert_resource(Score(3));
    game.command(|commands| commands.change_level("scenes/small.ron"));
    game.next::<SceneLoaded>();
    assert_eq!(game.all::<Health>().len(), 1);
    assert!(game.world().get_entity(camera).is_ok());
    assert_eq!(game.world().resource::<Score>(), &Score(3));
}

#[test]
fn a_load_that_fails_leaves_the_world() {
    let mut game = Game::new(&[ORC, ("scenes/cut.ron", &level(2)[..50])]);
    let (orc, missing) = (game.spawn("Orc"), game.path("missing.ron"));
    for path in ["scenes/cut.ron", "scenes/missing.ron", "../outside.ron", ORC.0] {
        game.command(|commands| commands.change_level(path));
        let failed = game.next::<Failed>();
        assert_eq!(failed.action, Action::Load(path.into()));
        assert!(failed.diagnostics.to_string().contains(path), "{}", failed.diagnostics);
    }
    game.command(|commands| commands.load_game(&missing));
    assert_eq!(game.next::<Failed>().action, Action::Load(missing));
    assert_eq!(game.get::<Health>(orc).current, 30);
}

#[test]
fn a_changed_level_takes_the_place_of_its_entities() {
    let mut game = Game::watching(&[ORC, ("scenes/cave.ron", &level(2))]);
    game.command(|commands| commands.load_level("scenes/cave.ron"));
    game.next::<SceneLoaded>();
    let other = game.spawn("Orc");
    game.change::<SceneLoaded>("scenes/cave.ron", &level(5));
    assert_eq!(game.all::<Health>().len(), 6);
    game.get::<Health>(other);
}

#[test]
fn a_game_is_saved_as_it_was_when_asked_and_loaded_in_place_of_the_world() {
    let mut game = Game::new(&[ORC, BAND]);
    game.app.add_observer(|added: On<Add<Health>>, mut commands: Commands| {
        commands.spawn((Derived, Follower::default(), ChildOf(added.entity)));
    });
    let band = game.spawn("Band");
    game.world().insert_resource(Score(3));
    game.world().get_mut::<Health>(band).unwrap().current = 11;
    let path = game.path("saves/slot 1/quick.ron");
    game.command(|commands| commands.save_game(&path));
    game.world().insert_resource(Score(4));
    game.spawn("Orc");

    for _ in 0..2 {
        game.command(|commands| commands.load_game(&path));
        let root = game.next::<SceneLoaded>().entities[0];
        assert_eq!(
            (game.all::<Health>(), game.all::<Score>()),
            (vec![Health { current: 11, max: 40 }], vec![Score(3)])
        );
        let mut leaders = Vec::from_iter(game.all::<Follower>().iter().map(|one| one.leader));
        leaders.sort();
        assert_eq!(leaders, [None, Some(root)]);
    }
    let saved = game.next::<SceneSaved>();
    assert!(saved.path == path && saved.warnings.is_empty(), "{}", saved.warnings);
}

#[test]
fn a_save_that_fails_is_an_event() {
    let mut game = Game::new(&[ORC]);
    for path in ["save.docx", "assets/archetypes/Orc.ron", "assets/archetypes/Orc.ron/save.ron"]
        .map(|path| game.path(path))
    {
        game.command(|commands| commands.save_game(&path));
        assert_eq!(game.next::<Failed>().action, Action::Save(path));
    }
    assert_eq!(std::fs::read_to_string(game.path("assets").join(ORC.0)).unwrap(), ORC.1);
}

#[test]
fn a_game_that_saves_and_quits_has_its_file() {
    let mut game = Game::new(&[ORC]);
    let path = game.path("last.json");
    game.spawn("Orc");
    game.command(|commands| commands.save_game(&path));
    game.app = bevy_app::App::new();
    assert!(std::fs::read_to_string(path).unwrap().contains("Orc"));
}

#[test]
fn what_a_block_ignores_is_reported_on_an_entity_without_that_component() {
    let mut game = Game::new(&[]);
    let path = game.path("save.ron");
    let warnings = |game: &mut Game| {
        game.command(|commands| commands.save_game(&path));
        game.next::<SceneSaved>().warnings.to_string()
    };
    game.world().spawn(Look::default());
    assert_eq!(warnings(&mut game), "");
    game.world().spawn((Drawn, Health::default()));
    assert!(warnings(&mut game).contains("Drawn"));
}

#[test]
fn a_level_with_a_mistake_is_loaded_once_that_is_mended() {
    let (bad_orc, bad_level) =
        ((ORC.0, r#"Archetype(components: { "Helth": () })"#), ("cave.ron", &level(2)[..50]));
    let (good_orc, good_level) = (ORC, ("cave.ron", &*level(2)));
    for (files, mended) in [([bad_orc, good_level], good_orc), ([good_orc, bad_level], good_level)]
    {
        let mut game = Game::watching(&files);
        game.command(|commands| commands.load_level("cave.ron"));
        game.next::<Failed>();
        game.change::<SceneLoaded>(mended.0, mended.1);
        (0..20).for_each(|_| game.app.update());
        assert_eq!(game.all::<Health>().len(), 2);
    }
}
