use crate::*;
use bevy_egui::PrimaryEguiContext;
use egui_kittest::{Harness, kittest::Queryable};
use muster_bevy_extras::inspector::InspectorPanel;

const SIGN: (&str, &str) =
    ("Sign.ron", r#"Archetype(components: { "Sprite": (color: Srgba((red: 0.5))) })"#);

#[test]
fn a_user_spawns_edits_picks_an_asset_and_undoes() {
    let draw = |ui: &mut bevy_egui::egui::Ui, game: &mut Game| {
        game.world().resource_scope(|world, mut panel: Mut<InspectorPanel>| panel.show(ui, world));
        game.app.update();
    };
    let mut user = Harness::builder()
        .with_size([500.0, 1600.0])
        .build_ui_state(draw, Game::new(&[SIGN, ("wood.png", "")]));
    let mut click = |labels: &[&str]| {
        for label in labels {
            user.get_by_label(label).click();
            user.run_steps(4);
        }
        let world = user.state_mut().world();
        Vec::from_iter(
            world
                .query::<&Sprite>()
                .iter(world)
                .map(|one| one.image.path().map(ToString::to_string)),
        )
    };
    assert_eq!(click(&["Spawn", "Sign"]), [None]);
    assert_eq!(click(&["Choose Image", "wood.png", "Duplicate"]).len(), 2);
    assert_eq!(click(&["Despawn", "Sign", "Despawn"]), []);
    assert_eq!(click(&["Undo"]), [Some("wood.png".into())]);
    assert_eq!(click(&["Undo", "Undo", "Undo"]), [None]);
}

#[test]
fn the_window_moves_to_the_camera_of_the_next_level() {
    let mut game = Game::new(&[]);
    for _ in 0..2 {
        let camera = game.world().spawn(Camera2d).id();
        game.until(|world| world.get::<PrimaryEguiContext>(camera).is_some());
        assert!(game.saved().contains("Camera2d"));
        game.world().despawn(camera);
    }
}

#[test]
fn the_window_leaves_a_camera_that_is_disabled() {
    let mut game = Game::new(&[]);
    let [below, top] =
        [0, 1].map(|order| game.world().spawn((Camera2d, Camera { order, ..default() })).id());
    game.until(|world| world.get::<PrimaryEguiContext>(top).is_some());
    game.factory().set_component_enabled(game.world(), top, "Camera", false).unwrap();
    game.app.update();
    assert_eq!(
        [below, top].map(|camera| game.world().get::<PrimaryEguiContext>(camera).is_some()),
        [true, false]
    );
}
