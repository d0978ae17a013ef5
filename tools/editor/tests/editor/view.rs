//! The view: what it draws, picking, and the handles.

use super::*;
use muster::egui::{Pos2, Shape, TextureId};

impl Designer {
    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        let view = self.widget("View").rect();
        self.window
            .output()
            .shapes
            .iter()
            .filter(move |shape| shape.clip_rect == view)
            .map(|shape| &shape.shape)
    }

    /// Where the view has an entity. It leaves that selected.
    fn place_of(&mut self, name: &str) -> Pos2 {
        self.select(&[name]);
        self.pivot()
    }

    /// The points per unit, in the camp from the top.
    fn zoom(&mut self) -> f32 {
        self.place_of("Chest").distance(self.place_of("Goblin Chief")) / 3.0
    }

    fn click_at(&mut self, at: Pos2) {
        self.window.hover_at(at);
        self.window.drag_at(at);
        let release = Event::PointerButton {
            pos: at,
            button: muster::egui::PointerButton::Primary,
            pressed: false,
            modifiers: Modifiers::NONE,
        };
        // In one frame, as a frame of a test is longer than a click.
        self.window.event(release);
        self.settle();
    }
}

#[test]
fn a_box_selects_and_a_handle_moves_them_along_its_axis_in_one_step() {
    let mut user = Designer::new();
    let zoom = user.zoom();
    let (low, high) = (user.place_of("Goblin"), user.place_of("Goblin Archer"));
    user.select(&["Player"]);
    user.drag(low + vec2(-30.0, 30.0), high + vec2(30.0, -15.0));
    assert!(user.sees("4 entities"));
    user.click(&["Snap"]);
    user.drag(user.at("Move X"), user.at("Move X") + vec2(2.1 * zoom, 80.0));
    let game = user.game();
    assert_eq!(
        [game.position("Goblin"), game.position("Goblin Archer")],
        [Vec3::new(-1.0, 0.0, 2.0), Vec3::new(6.0, 2.5, 8.0)]
    );
    user.ctrl(Key::Z);
    assert_eq!(user.game().position("Explosive Barrel").x, 2.0);
}

#[test]
fn the_handles_rotate_and_scale_with_snapping() {
    let mut user = Designer::new();
    let middle = user.place_of("Chest");
    user.click(&["Snap", "Rotate tool"]);
    user.drag(user.at("Rotate Y"), middle + vec2(4.0, 70.0));
    user.click(&["Scale tool"]);
    user.drag(user.at("Scale X"), middle + vec2(131.0, 0.0));
    let chest = user.game().get::<Transform>("Chest");
    // Turned by a quarter, its own z is along the screen.
    assert_eq!(
        (chest.position, chest.rotation, chest.scale),
        (Vec3::Z * 9.0, Vec3::Y * 90.0, Vec3::new(1.0, 1.0, 2.0))
    );

    user.select(&["Chest", "Goblin Chief"]);
    user.click(&["Move tool"]);
    let middle = user.pivot();
    user.click(&["Rotate tool"]);
    user.drag(user.at("Rotate Y"), middle + vec2(0.0, 70.0));
    assert_eq!(user.game().position("Chest"), Vec3::new(1.5, 0.0, 7.5));
}

#[test]
fn a_child_is_shown_and_dragged_in_its_parents_space_from_each_side() {
    let mut user = Designer::new();
    let (zoom, chief) = (user.zoom(), user.place_of("Goblin Chief"));
    user.enter("Rotation Y", "90");
    user.enter("Scale X", "10");
    assert!((user.place_of("Torch") - chief - vec2(0.0, 3.0 * zoom)).length() < 0.5);
    user.click(&["Snap"]);
    user.drag(user.at("Move Z"), user.at("Move Z") + vec2(0.0, 2.0 * zoom));
    assert_eq!(user.game().position("Torch"), Vec3::new(0.5, 1.0, 0.0));

    for (side, across, expected) in
        [("Front", "Move X", vec2(0.0, -1.2)), ("Side", "Move Z", vec2(-5.0, -1.2))]
    {
        user.click(&[side]);
        let offset = user.place_of("Torch") - user.place_of("Goblin Chief");
        assert!(
            (offset / zoom - expected).length() < 0.05 && user.sees(across) && user.sees("Move Y"),
            "{side}: {offset}"
        );
    }
}

#[test]
fn it_draws_the_outlines_the_reach_and_the_arrows_that_the_schema_asks_for() {
    let mut user = Designer::new();
    let (zoom, torch, chest, player) =
        (user.zoom(), user.place_of("Torch"), user.place_of("Chest"), user.place_of("Player"));
    let has_reach = |user: &Designer| {
        user.shapes().any(|shape| matches!(shape, Shape::Circle(circle) if circle.center.distance(torch) < 0.5 && (circle.radius / zoom - 8.0).abs() < 0.05))
    };
    let corner = chest + vec2(0.6, 0.4) * zoom;
    assert!(has_reach(&user));
    assert!(user.shapes().any(|shape| matches!(shape, Shape::LineSegment { points, .. } if points[0].distance(corner) < 0.5)));
    let archer = user.place_of("Goblin Archer");
    let tip = player + (archer - player).normalized() * 8.0;
    assert!(
        user.shapes()
            .any(|shape| matches!(shape, Shape::Path(head) if head.points[0].distance(tip) < 0.5))
    );
    user.select(&["Torch"]);
    user.click(&["Type", "Directional"]);
    assert!(!has_reach(&user), "the range is hidden for such a light");
}

#[test]
fn hidden_and_locked_entities_are_left_alone() {
    let mut user = Designer::new();
    let (before, chest, goblin) =
        (user.read(CAMP), user.place_of("Chest"), user.place_of("Goblin"));
    user.click(&["Hide Chest", "Lock Goblin"]);
    user.key(Key::Delete);
    assert!(
        !user.shapes().any(|shape| matches!(shape, Shape::Circle(dot) if dot.center == chest))
            && !user.sees("Move X")
    );
    for at in [chest, goblin] {
        user.select(&["Player"]);
        user.click_at(at);
        assert!(user.sees("Choose an entity"));
        user.drag(at, at + vec2(5.0, 20.0));
    }
    assert_eq!(user.saved(CAMP), before);
    user.click(&["Unlock Goblin"]);
    user.click_at(goblin);
    assert!(user.sees("Edit Goblin"));
}

#[test]
fn a_bevy_games_sprites_are_drawn_and_picked_from_its_schema() {
    let mut user = Designer::in_cave();
    let before = user.read(CAVE);
    let (king, miner) = (user.place_of("KingSlime"), user.place_of("Miner"));
    let zoom = (king.x - miner.x) / 660.0;
    // 40 units at a scale of 1.8.
    let corner = king - vec2(36.0, 36.0) * zoom;
    let is_sprite = |shape: &Shape| matches!(shape, Shape::Mesh(mesh) if mesh.texture_id != TextureId::default() && mesh.vertices.iter().any(|vertex| vertex.pos.distance(corner) < 0.5));
    assert!(user.shapes().any(is_sprite));

    let on_sprite = king + vec2(-28.0, 28.0) * zoom;
    user.click_at(on_sprite);
    user.click(&["Snap"]);
    user.drag(on_sprite, on_sprite - vec2(0.0, 120.0 * zoom));
    // It goes on inheriting its depth.
    assert_eq!(user.saved(CAVE), before.replace("(x: 320.0, y: -120.0)", "(x: 300.0, y: 0.0)"));
}

#[test]
fn the_arrow_keys_nudge_and_the_preview_moves_a_child() {
    let mut user = Designer::new();
    user.select(&["Goblin"]);
    user.click(&["Snap"]);
    user.key(Key::ArrowRight);
    user.key(Key::ArrowDown);
    assert_eq!(user.game().position("Goblin"), Vec3::new(-2.0, 0.0, 1.0));

    let mut user = Designer::in_cave();
    let before = user.read("archetypes/KingSlime.ron");
    user.click(&["Archetype KingSlime", "Preview"]);
    let dots = user
        .shapes()
        .filter_map(|shape| if let Shape::Circle(dot) = shape { Some(dot.center) } else { None });
    let crown = dots.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    user.drag(crown, crown + vec2(100.0, 0.0));
    let after = user.saved("archetypes/KingSlime.ron");
    let [line] = new_lines(&before, &after)[..] else { panic!("{after}") };
    assert!(line.ends_with(", 20.0, 0.1)),") && user.sees("KingSlime/crown"), "{line}");
}
