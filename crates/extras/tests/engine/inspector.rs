use crate::*;
use bevy_egui::PrimaryEguiContext;
use egui_kittest::{Harness, kittest::Queryable};
use muster_bevy_extras::inspector::InspectorPanel;

const SIGN: (&str, &str) =
    ("Sign.ron", r#"Archetype(components: { "Sprite": (color: Srgba((red: 0.5))) })"#);

#[test]
fn a_user_spawns_edits_picks_an_asset_and_undoes() {
    let mut panel = InspectorPanel::default();
    let mut user = Harness::builder().with_size([500.0, 1600.0]).build_ui_state(
        move |ui, game: &mut Game| panel.show(ui, game.world()),
        Game::new(&[SIGN, ("wood.png", "")]),
    );
    let mut click = |labels: &[&str]| {
        for label in labels {
            user.get_by_label(label).click();
            user.run();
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
