//! Several entities at once, the clipboard, searching, and problems.

use super::*;
use muster::glam::{EulerRot, Quat};

#[test]
fn common_fields_are_edited_together_and_mixed_values_shown() {
    let mut user = Designer::new();
    user.select(&["Goblin", "Goblin Archer", "Goblin Chief"]);
    assert!(
        user.sees("3 entities")
            && user.sees("mixed")
            && user.sees("Max Health")
            && !user.sees("Sound Name")
    );
    assert_eq!(user.widget("Max Health").value().as_deref(), Some(""));
    // It is what the first has already.
    user.enter("Max Health", "40");
    user.enter("Position Y", "1.5");
    let game = user.game();
    for (name, x) in [("Goblin", -3.0), ("Goblin Archer", 4.0), ("Goblin Chief", 0.0)] {
        assert_eq!(
            (game.max_health(name), game.position(name).x, game.position(name).y),
            (40.0, x, 1.5)
        );
    }
    user.ctrl(Key::Z);
    user.ctrl(Key::Z);
    assert_eq!(user.game().max_health("Goblin Chief"), 250.0);
}

#[test]
fn several_are_aligned_duplicated_and_deleted_in_one_step_each() {
    let mut user = Designer::new();
    let before = user.read(CAMP);
    user.click(&["Entity Goblin"]);
    user.widget("Entity Explosive Barrel").click_modifiers(Modifiers::SHIFT);
    user.settle();
    user.entity_menu(&["Align", "Left"]);
    let game = user.game();
    assert_eq!(
        ["Goblin", "Goblin Archer", "Explosive Barrel"].map(|name| game.position(name).x),
        [-3.0; 3]
    );
    user.ctrl(Key::D);
    assert_eq!(user.game().0.len(), 13);
    user.key(Key::Delete);
    assert_eq!(user.game().0.len(), 10);
    (0..3).for_each(|_| user.ctrl(Key::Z));
    assert_eq!(user.saved(CAMP), before);
}

#[test]
fn a_copy_is_ron_and_its_references_follow_it_into_another_window() {
    let mut user = Designer::new();
    user.select(&["Goblin Archer", "Player", "Torch"]);
    let text = user.copied(Some(Event::Copy));
    assert!(text.starts_with("Scene(") && text.contains(r#"archetype: "GoblinArcher""#), "{text}");
    let mut other = Designer::new();
    other.paste(&text.replace('\n', "\r\n"));
    let game = other.game();
    let targets = game
        .named("Goblin Archer")
        .into_iter()
        .map(|archer| game.of::<Target>(archer).entity.unwrap());
    assert_eq!(Vec::from_iter(targets), game.named("Player"));
    // The torch has left a parent whose scale is 1.2.
    let torch = game.of::<Transform>(*game.named("Torch").last().unwrap());
    assert!(
        torch.position.abs_diff_eq(Vec3::new(0.36, 1.2, 6.0), 1e-4)
            && torch.scale == Vec3::splat(1.2),
        "{torch:?}"
    );

    // A number means nothing in another level.
    user.select(&["Goblin Archer"]);
    let text = user.copied(Some(Event::Copy));
    other.paste(&text);
    assert!(other.sees("now points at nobody"));
    user.paste(&text);
    let game = user.game();
    assert_eq!(
        game.of::<Target>(game.named("Goblin Archer")[1]).entity,
        Some(game.named("Player")[0])
    );
}

#[test]
fn what_is_cut_and_pasted_keeps_its_id() {
    let mut user = Designer::new();
    user.select(&["Player"]);
    user.enter("Id", "hero");
    let text = user.copied(Some(Event::Cut));
    assert!(user.sees("has been deleted"));
    user.paste(&text);
    user.paste(&text);
    let game = user.game();
    assert_eq!(game.get::<Target>("Goblin Archer").entity, Some(game.named("Player")[0]));
}

#[test]
fn a_component_is_copied_to_other_entities_and_other_text_is_refused() {
    let mut user = Designer::new();
    user.select(&["Torch"]);
    user.widget("Copy LightComponent").click();
    let text = user.copied(None);
    assert!(text.starts_with("\"LightComponent\": ("), "{text}");
    user.select(&["Chest", "Daylight"]);
    user.paste(&text);
    let (game, saved) = (user.game(), user.read(CAMP));
    assert_eq!(game.get::<LightComponent>("Chest"), game.get::<LightComponent>("Torch"));
    assert_eq!(game.get::<LightComponent>("Daylight"), game.get::<LightComponent>("Torch"));
    for wrong in [
        "Dear diary",
        "",
        r#""Mana": (left: 3)"#,
        r#""HealthComponent": (health: "lots")"#,
        "Scene(version: 1, entities: [(id: 1, parent: 1)])",
    ] {
        user.paste(wrong);
        assert_eq!(user.saved(CAMP), saved, "{wrong}");
    }
}

#[test]
fn reparenting_keeps_an_entity_where_it_is_under_a_turned_and_scaled_parent() {
    let mut user = Designer::new();
    user.select(&["Goblin Chief"]);
    user.enter("Rotation Y", "90");
    user.drag(user.at("Entity Chest"), user.at("Entity Goblin Chief"));
    let chest = user.game().get::<Transform>("Chest");
    let in_level = Vec3::Z * 6.0
        + Quat::from_euler(EulerRot::YXZ, 90_f32.to_radians(), 0.0, 0.0) * chest.position * 1.2;
    assert!(in_level.abs_diff_eq(Vec3::Z * 9.0, 1e-3), "{chest:?}");
    assert!(
        chest.rotation == Vec3::Y * -90.0 && (chest.scale * 1.2).abs_diff_eq(Vec3::ONE, 1e-3),
        "{chest:?}"
    );

    user.drag(
        user.at("Entity Chest"),
        user.widget("Entity Torch").rect().center_top() + vec2(0.0, 1.0),
    );
    let game = user.game();
    assert_eq!(
        game.children(game.named("Goblin Chief")[0]),
        [game.named("Chest")[0], game.named("Torch")[0]]
    );
    user.entity_menu(&["Unparent"]);
    assert!(user.game().position("Chest").abs_diff_eq(Vec3::Z * 9.0, 1e-3));
}

#[test]
fn entities_are_found_by_name_archetype_or_component() {
    let mut user = Designer::new();
    for (words, found) in [
        ("archer", &["Goblin Archer"][..]),
        ("explosivebarrel", &["Explosive Barrel"]),
        ("lightcomp", &["Daylight", "Torch"]),
        ("gob audiosource", &["Goblin", "Goblin Archer"]),
    ] {
        user.enter("Search entities", words);
        assert_eq!(
            user.labels("Entity "),
            Vec::from_iter(found.iter().map(|name| format!("Entity {name}"))),
            "{words}"
        );
    }
    user.click(&["Select these 2"]);
    assert!(user.sees("2 entities"));
    user.enter("Search archetypes", "destructible");
    assert!(user.sees("Archetype Crate") && !user.sees("Archetype Goblin"));
}

#[test]
fn a_problem_leads_to_its_entity_and_field() {
    let mut user = Designer::new();
    let text = user.read(CAMP).replace(
        "(-3.0, 0.0, 2.0)) }",
        "(-3.0, 0.0, 2.0)), \"HealthComponent\": (max_health: 0.5), \"MeshRenderer\": (shine: 2) }",
    );
    user.write(CAMP, &text);
    user.open(CAMP);
    assert!(user.sees("Goblin: HealthComponent.max_health"));
    user.click(&[&user.labels("0.5 is outside")[0]]);
    assert!(user.sees("The problem is in Max Health"));
    user.enter("Max Health", "5");
    assert!(!user.sees("0.5 is outside") && user.saved(CAMP).contains("shine: 2"));

    user.select(&["Chest"]);
    let unknown = user.labels("").into_iter().find(|label| label.contains("`shine`")).unwrap();
    user.click(&[&unknown]);
    assert!(user.sees("Unknown: MeshRenderer.shine"));
}

#[test]
fn a_deleted_target_is_told_before_the_save() {
    let mut user = Designer::new();
    user.select(&["Player"]);
    user.key(Key::Delete);
    user.ctrl(Key::S);
    assert!(user.sees("Saving would lose something") && user.sees("Goblin Archer: Target.entity"));
    user.click(&["Save anyway"]);
    assert_eq!(Game::load(&user.assets, CAMP).get::<Target>("Goblin Archer").entity, None);
}

#[test]
fn a_level_whose_entities_have_no_ids_gains_none() {
    let mut user = Designer::new();
    let text = "Scene(version: 1, entities: [\n    (archetype: \"Chest\"),\n    (archetype: \"Goblin\"),\n    (archetype: \"Crate\"),\n])\n";
    user.write(CAMP, text);
    user.open(CAMP);
    for name in ["Chest", "Goblin"] {
        user.select(&[name]);
        user.key(Key::Delete);
        assert!(!user.saved(CAMP).contains("id:"));
    }
    assert_eq!(user.read(CAMP), "Scene(version: 1, entities: [\n    (archetype: \"Crate\"),\n])\n");
}

#[test]
fn a_part_of_a_mixed_colour_or_rotation_is_set_without_the_rest() {
    let mut user = Designer::in_cave();
    user.select(&["Ruby"]);
    user.enter("Rotation Z", "90");
    user.select(&["Sapphire", "Ruby"]);
    user.enter("Color 0 Alpha", "0.5");
    user.enter("Rotation Y", "180");
    let text = user.saved(CAVE);
    assert_eq!(text.matches("color: Srgba((alpha: 0.5))").count(), 2, "{text}");
    assert!(
        text.contains("(0.0, 1.0, 0.0, 0.0)")
            && text.contains("(0.70710677, 0.70710677, 0.0, 0.0)"),
        "{text}"
    );

    user.select(&["Slime", "KingSlime"]);
    user.enter("Turn Duration", "2");
    assert_eq!(user.saved(CAVE).matches("duration: \"2s\"").count(), 2);
}

#[test]
fn what_is_still_being_typed_is_saved_or_holds_up_the_save() {
    let mut user = Designer::new();
    user.select(&["Goblin"]);
    user.start_typing("Id", "hero");
    assert!(user.saved(CAMP).contains("id: \"hero\""));
    user.start_typing("Id", "scout");
    user.ctrl(Key::Q);
    user.click(&["Cancel", "Entity Chest"]);
    user.start_typing("Id", "scout");
    user.ctrl(Key::S);
    assert!(user.sees("another entity is called") && !user.read(CAMP).contains("scout"));
}

#[test]
fn an_entity_with_no_position_gets_one_to_keep_its_children_in_place() {
    let mut user = Designer::new();
    user.write(
        CAMP,
        &user.read(CAMP).replace("(id: 5, ", "(id: \"folder\"),\n(id: 5, parent: \"folder\", "),
    );
    user.open(CAMP);
    user.drag(user.at("Entity folder"), user.at("Entity Player"));
    user.select(&["Goblin"]);
    user.entity_menu(&["Unparent"]);
    assert_eq!(user.game().position("Goblin"), Vec3::new(-3.0, 0.0, 2.0));
}
