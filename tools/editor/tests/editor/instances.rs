//! What an instance overrides, adds and removes; and going between instances and archetypes.

use super::*;
use muster::{Hecs, Instance};

const ENEMY: &str = "archetypes/base/Enemy.ron";

#[test]
fn an_override_is_marked_and_reverted() {
    let mut user = Designer::new();
    let before = user.read(CAMP);
    user.select(&["Goblin"]);
    assert!(user.sees("Revert Position") && !user.sees("Revert Max Health"));
    user.enter("Max Health", "77");
    assert_eq!(user.game().max_health("Goblin"), 77.0);
    assert_eq!(new_lines(&before, &user.read(CAMP)).len(), 1);
    user.click(&["Revert Max Health"]);
    assert!(!user.sees("Revert Max Health"));
    assert_eq!(user.saved(CAMP), before);
}

#[test]
fn an_override_is_applied_to_the_archetype_as_one_step() {
    let mut user = Designer::new();
    let [camp, goblin] = [CAMP, GOBLIN].map(|file| user.read(file));
    user.select(&["Goblin"]);
    user.enter("Max Health", "77");
    user.click(&["Apply Max Health"]);
    assert_eq!(user.labels("Apply to "), ["Apply to Goblin", "Apply to Enemy", "Apply to Actor"]);
    user.click(&["Apply to Goblin"]);
    assert_eq!(user.saved(GOBLIN), goblin.replace("max_health: 40.0", "max_health: 77.0"));
    assert_eq!(user.read(CAMP), camp);
    user.ctrl(Key::Z);
    assert_eq!(user.saved(GOBLIN), goblin);
    assert_eq!(user.game().max_health("Goblin"), 77.0);
}

#[test]
fn an_override_that_is_applied_to_an_ancestor_is_not_hidden_by_the_archetypes_between() {
    let mut user = Designer::new();
    user.select(&["Goblin"]);
    user.enter("Max Health", "77");
    user.click(&["Apply Max Health", "Apply to Enemy"]);
    assert!(
        user.sees("`Goblin` had its own `HealthComponent.max_health`")
            && !user.sees("Revert Max Health")
    );
    let game = user.game();
    assert_eq!([game.max_health("Goblin"), game.max_health("Goblin Archer")], [77.0, 30.0]);
    assert!(
        user.read(ENEMY).contains("max_health: 77.0") && !user.read(GOBLIN).contains("max_health")
    );
}

#[test]
fn a_childs_override_goes_to_the_archetype_that_the_child_extends() {
    let mut user = Designer::new();
    user.select(&["Torch"]);
    user.click(&["Apply Intensity"]);
    assert_eq!(user.labels("Apply to "), ["Apply to GoblinChief/torch", "Apply to Torch"]);
    user.click(&["Apply to Torch"]);
    assert_eq!(user.game().get::<LightComponent>("Torch").intensity, 6.0);
    assert!(
        user.read("archetypes/props/Torch.ron").contains("intensity: 6.0")
            && !user.read(CAMP).contains("intensity")
    );
}

#[test]
fn an_appended_element_is_applied_once_and_a_reference_to_the_level_is_refused() {
    let mut user = Designer::new();
    user.select(&["Chest"]);
    user.click(&["Apply Items", "Apply to Chest"]);
    assert_eq!(user.game().get::<Inventory>("Chest").items.len(), 2);
    assert!(!user.read(CAMP).contains("health_potion"));

    user.select(&["Goblin Archer"]);
    user.click(&["Show StateMachine", "Apply Target", "Apply to GoblinArcher"]);
    assert!(user.sees("no part of `GoblinArcher`") && user.sees("Revert Target"));
}

#[test]
fn added_and_removed_components_are_marked_reverted_and_applied() {
    let mut user = Designer::new();
    let before = user.read(CAMP);
    user.select(&["Chest"]);
    for [light, mesh] in [
        [&["Revert LightComponent"][..], &["Revert MeshRenderer"]],
        [&["Apply LightComponent", "Apply to Chest"], &["Apply MeshRenderer", "Apply to Chest"]],
    ] {
        user.click(&["Remove MeshRenderer"]);
        user.choose("Add component", "lightcomp");
        assert!(user.sees("Removed MeshRenderer") && user.sees("added"));
        user.click(light);
        user.click(mesh);
        assert!(!user.sees("Removed MeshRenderer") && !user.sees("added"));
        assert_eq!(user.saved(CAMP), before);
    }
    let game = user.game();
    assert!(game.has::<LightComponent>("Chest") && !game.has::<MeshRenderer>("Chest"));
}

#[test]
fn added_and_removed_children_are_marked_reverted_and_applied() {
    let mut user = Designer::new();
    user.select(&["Torch"]);
    user.key(Key::Delete);
    user.select(&["Goblin Chief"]);
    user.click(&["Revert child torch"]);
    assert!(user.sees("Entity Torch") && !user.sees("Removed child"));
    user.select(&["Torch"]);
    user.key(Key::Delete);
    user.drag(user.at("Archetype Crate"), user.at("Entity Goblin Chief"));
    user.enter("Position Y", "2");
    user.select(&["Goblin Chief"]);
    assert!(user.sees("Removed child torch") && user.sees("Added child Crate"));
    user.click(&[
        "Apply child torch",
        "Apply to GoblinChief",
        "Apply child Crate",
        "Apply to GoblinChief",
    ]);
    assert!(!user.sees("Removed child") && !user.sees("Added child"));
    user.ctrl(Key::S);
    user.click(&["Save anyway"]);
    let game = Game::load(&user.assets, CAMP);
    assert_eq!(game.children(game.named("Goblin Chief")[0]), game.named("Crate"));
    assert!(game.position("Crate").y == 2.0 && !user.read(CAMP).contains("Crate"));
    let child = "    children: {\n        \"crate\": (\n            extends: [\"Crate\"],\n            components: {\n";
    assert!(
        user.read(CHIEF).contains(child) && !user.read(CHIEF).contains("torch"),
        "{}",
        user.read(CHIEF)
    );
}

#[test]
fn all_overrides_are_applied_or_reverted_but_where_the_instance_stands() {
    let mut user = Designer::new();
    let chief = user.read(CHIEF);
    user.select(&["Goblin Chief"]);
    user.enter("Max Health", "300");
    user.click(&["More for the entity", "Revert all overrides"]);
    let game = user.game();
    assert_eq!(
        (game.max_health("Goblin Chief"), game.get::<LightComponent>("Torch").intensity),
        (250.0, 3.0)
    );
    assert_eq!(game.position("Goblin Chief").z, 6.0);
    user.ctrl(Key::Z);
    user.click(&["More for the entity", "Apply all overrides"]);
    assert_eq!(user.game().position("Goblin Chief").z, 6.0);
    let added = new_lines(&chief, &user.read(CHIEF)).join("\n");
    assert!(
        added.contains("300.0") && added.contains("intensity: 6.0") && !added.contains("0.0, 6.0"),
        "{added}"
    );
}

#[test]
fn an_archetype_is_swapped_with_the_overrides_kept() {
    let mut user = Designer::new();
    let before = user.read(CAMP);
    user.select(&["Goblin Archer"]);
    user.choose("Swap…", "skel");
    assert_eq!(user.saved(CAMP), before.replace("GoblinArcher", "Skeleton"));
    let game = user.game();
    assert_eq!(game.get::<Target>("Skeleton").entity, Some(game.named("Player")[0]));

    // The torch's override has no child now, and is kept until it has one again.
    user.select(&["Goblin Chief"]);
    user.choose("Swap…", "turret");
    assert!(user.sees("places no child `torch`"));
    user.choose("Swap…", "chief");
    assert_eq!(user.game().get::<LightComponent>("Torch").intensity, 6.0);
}

#[test]
fn an_unpacked_instance_has_the_same_values_and_no_archetype() {
    let mut user = Designer::new();
    let before = user.game();
    user.select(&["Goblin Chief"]);
    user.click(&["More for the entity", "Unpack"]);
    let game = user.game();
    let (chief, torch) = (game.named("Goblin Chief")[0], game.named("Torch")[0]);
    assert!(Instance::of::<Hecs>(&game.0, chief).is_none() && game.children(chief) == [torch]);
    assert_eq!(game.get::<Inventory>("Goblin Chief"), before.get::<Inventory>("Goblin Chief"));
    assert_eq!(game.get::<LightComponent>("Torch"), before.get::<LightComponent>("Torch"));
    assert!(user.read(CAMP).contains("the brightest thing"));
}

#[test]
fn an_archetype_is_made_of_several_entities() {
    let mut user = Designer::new();
    user.select(&["Goblin"]);
    user.click(&["Show StateMachine", "Entity is set"]);
    user.choose("Entity", "barrel");
    user.select(&["Goblin", "Goblin Archer", "Explosive Barrel"]);
    user.click(&["More for the entity", "Make an archetype…"]);
    user.enter("Name", "Crate");
    assert!(user.sees("exists already") && !user.sees("Fold Entity"));
    user.enter("Name", "Ambush");
    user.click(&["Archetype Ambush", "Place"]);
    let game = user.game();
    let (goblins, archers) = (game.named("Goblin"), game.named("Goblin Archer"));
    assert_eq!((goblins.len(), archers.len()), (2, 2));
    // A reference inside is the archetype's, and one that leads out stays with the first instance.
    let parent = |entity| Components::factory::<Hecs>().parent(&game.0, entity);
    for goblin in goblins {
        assert_eq!(parent(game.of::<Target>(goblin).entity.unwrap()), parent(goblin));
    }
    let targets = archers.iter().map(|&archer| game.of::<Target>(archer).entity);
    assert_eq!(Vec::from_iter(targets), [Some(game.named("Player")[0]), None]);
    let root = game.of::<Transform>(parent(archers[0]).unwrap()).position;
    assert!(
        (root + game.of::<Transform>(archers[0]).position)
            .abs_diff_eq(Vec3::new(4.0, 2.5, 8.0), 1e-3)
    );
    assert!(user.read("archetypes/Ambush.ron").contains(r#"Some(Child("explosive_barrel"))"#));
}

#[test]
fn an_archetype_is_made_of_one_instance_and_undone_whole() {
    let mut user = Designer::new();
    user.select(&["Goblin Chief"]);
    user.click(&["More for the entity", "Make an archetype…"]);
    user.enter("Name", "BrightChief");
    let game = user.game();
    assert_eq!(
        (game.position("Goblin Chief").z, game.get::<LightComponent>("Torch").intensity),
        (6.0, 6.0)
    );
    let (file, text) =
        ("archetypes/enemies/BrightChief.ron", user.read("archetypes/enemies/BrightChief.ron"));
    assert!(
        text.contains(r#"extends: ["GoblinChief"]"#)
            && text.contains("intensity")
            && !text.contains("position"),
        "{text}"
    );
    user.ctrl(Key::Z);
    assert_eq!(user.game().get::<LightComponent>("Torch").intensity, 6.0);
    assert!(!user.assets.join(file).exists());
}

#[test]
fn a_new_archetype_keeps_the_depth_of_its_sprites() {
    let mut user = Designer::in_cave();
    user.select(&["Sapphire", "Miner"]);
    user.click(&["More for the entity", "Make an archetype…"]);
    user.enter("Name", "Pair");
    user.saved(CAVE);
    user.click(&["Archetype Pair", "Child miner"]);
    assert_eq!(user.widget("Translation Z").value().as_deref(), Some("3.0"));

    // Its instance goes on inheriting that.
    let before = user.read(CAVE);
    user.select(&["KingSlime"]);
    user.click(&["More for the entity", "Make an archetype…"]);
    user.enter("Name", "Boss");
    assert_eq!(user.saved(CAVE), before.replace("KingSlime", "Boss"));
}

#[test]
fn two_instances_do_not_apply_over_each_other() {
    let mut user = Designer::new();
    user.select(&["Goblin"]);
    user.enter("Max Health", "10");
    user.ctrl(Key::D);
    user.enter("Max Health", "20");
    user.ctrl(Key::A);
    user.click(&["More for the entity", "Apply all overrides"]);
    let game = user.game();
    let health = game
        .named("Goblin")
        .into_iter()
        .map(|goblin| game.of::<HealthComponent>(goblin).max_health);
    assert_eq!(Vec::from_iter(health), [10.0, 20.0]);
}

#[test]
fn a_child_that_was_moved_out_and_brought_back_is_two_entities() {
    let mut user = Designer::new();
    user.click(&["Archetype Turret", "Place", "Entity muzzle"]);
    user.entity_menu(&["Unparent"]);
    user.click(&["Entity barrel", "Revert child muzzle"]);
    user.click(&["Entity ParticleEmitterComponent"]);
    user.key(Key::Delete);
    user.select(&["Torch", "muzzle"]);
    user.ctrl(Key::G);
    user.ctrl(Key::Z);
    user.click(&["Entity Turret", "Revert Target"]);
    let game = user.game();
    let barrel = game.children(game.named("Turret")[0])[0];
    assert_eq!(game.get::<Target>("Turret").entity, Some(game.children(barrel)[0]));
}
