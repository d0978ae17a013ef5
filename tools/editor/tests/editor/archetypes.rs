//! The structure of archetypes, their names, and the table.

use super::*;

const TURRET: &str = "archetypes/enemies/Turret.ron";
const ARCHER: &str = "archetypes/enemies/GoblinArcher.ron";

#[test]
fn what_it_extends_its_category_and_abstract_are_changed_in_their_lines() {
    let mut user = Designer::new();
    let before = user.read(ARCHER);
    user.click(&["Archetype GoblinArcher"]);
    user.choose("Extend another", "elite");
    user.enter("Category", "Snipers");
    assert_eq!(
        new_lines(&before, &user.saved(ARCHER)),
        [r#"extends: ["Goblin", "Elite"],"#, r#"category: "Snipers","#]
    );
    assert!(user.sees("SNIPERS"));
    user.click(&["Abstract"]);
    assert!(user.sees("cannot be placed") && !user.read(ARCHER).contains("abstract"));
    user.click(&["Stop extending Elite", "Archetype Skeleton", "Abstract"]);
    assert!(
        user.saved("archetypes/enemies/Skeleton.ron")
            .contains("    abstract: true,\n    components")
    );
    assert!(user.read(ARCHER).contains(r#"extends: ["Goblin"],"#));

    user.click(&["Archetype Enemy"]);
    user.choose("Extend another", "goblinchief");
    assert!(
        user.sees("Could not change what Enemy extends")
            && !user.sees("Stop extending GoblinChief")
    );
}

#[test]
fn its_relatives_are_shown_and_it_is_previewed() {
    let mut user = Designer::new();
    user.click(&["Archetype Goblin"]);
    assert_eq!(
        user.labels("Go to "),
        ["Enemy", "Actor", "GoblinArcher", "GoblinChief"].map(|name| format!("Go to {name}"))
    );
    assert!(user.sees("Preview of Goblin"));
    user.click(&["Go to GoblinChief", "Preview"]);
    assert!(user.sees("Preview of GoblinChief") && !user.sees("Move tool"));
}

#[test]
fn children_are_added_reordered_and_removed() {
    let mut user = Designer::new();
    let before = user
        .read(TURRET)
        .replace("        \"barrel\": (", "        // It tilts.\n        \"barrel\": (")
        .replace("1.1", "1.2");
    user.write(TURRET, &before);
    user.wait_for("Reloaded Turret");
    user.click(&["Archetype Turret", "Add a child"]);
    user.widget("Extends").focus();
    user.settle();
    user.window.event(Event::Text("Torch".into()));
    user.enter("Name", "lamp");
    user.click(&["Move the child up"]);
    assert_eq!(
        user.labels("Child "),
        ["Child root", "Child lamp", "Child barrel", "Child barrel/muzzle"]
    );
    let text = user.saved(TURRET);
    assert!(
        text.contains(
            "        \"lamp\": (extends: [\"Torch\"]),\n        // It tilts.\n        \"barrel\": ("
        ),
        "{text}"
    );
    user.click(&["Child barrel", "Remove the child"]);
    assert!(user.sees("Child barrel/muzzle"), "the root refers to it");
    user.click(&["Child lamp", "Remove the child"]);
    assert_eq!(user.saved(TURRET), before);
}

#[test]
fn a_variant_removes_an_inherited_child_and_brings_it_back() {
    let mut user = Designer::new();
    user.click(&["Archetype GoblinChief", "More for the archetype", "Make a variant…"]);
    user.enter("Name", "DarkChief");
    user.click(&["Child torch", "Remove the child"]);
    let text = user.saved("archetypes/enemies/DarkChief.ron");
    assert!(
        text.contains(r#"extends: ["GoblinChief"]"#)
            && text.contains(r#"remove_children: ["torch"]"#),
        "{text}"
    );
    user.click(&["Revert child torch"]);
    assert!(
        user.sees("Child torch")
            && !user.saved("archetypes/enemies/DarkChief.ron").contains("torch")
    );
}

#[test]
fn a_rename_shows_the_uses_first_and_changes_them_all() {
    let mut user = Designer::new();
    user.click(&["New entity", "Archetype Goblin", "More for the archetype", "Rename…"]);
    assert!(user.sees("GoblinChief.ron:5") && user.sees("this level   Goblin"));
    user.enter("Name", "Imp");
    assert!(
        user.sees("Renamed Goblin to Imp")
            && user.sees("archetypes/enemies/Imp.ron")
            && !user.assets.join(GOBLIN).exists()
    );
    assert!(
        user.read(CHIEF).contains(r#"["Imp", "Elite"]"#)
            && user.read(CAMP).contains(r#"archetype: "Imp""#)
    );

    user.click(&["Archetype GoblinChief", "Child torch", "Rename the child"]);
    assert!(user.sees("goblin_camp.ron:"));
    user.enter("Name", "lamp");
    assert!(user.sees("Child lamp") && user.read(CAMP).contains(r#"child: "lamp""#));
    let game = user.game();
    assert_eq!((game.get::<LightComponent>("Torch").intensity, game.0.len()), (6.0, 11));
}

#[test]
fn only_what_is_not_used_is_deleted() {
    let mut user = Designer::new();
    user.click(&["Archetype Chest", "More for the archetype", "Delete…"]);
    assert!(user.sees("Chest is still used") && user.sees("goblin_camp.ron:"));
    user.click(&["Cancel", "Entity Chest"]);
    user.key(Key::Delete);
    user.click(&["Archetype Chest", "More for the archetype", "Delete…", "Delete"]);
    assert!(
        user.game().named("Chest").is_empty()
            && !user.assets.join("archetypes/props/Chest.ron").exists()
    );
    user.ctrl(Key::Z);
    assert!(user.saved("archetypes/props/Chest.ron").starts_with("// A level gives"));

    user.click(&["Archetype CraftingRecipe:QuickTonic", "More for the archetype", "Delete…"]);
    assert!(user.sees("is still used"));
    user.click(&["Cancel", "More for the archetype", "Make a variant…"]);
    user.enter("Name", "Dregs");
    assert!(user.saved("records/Dregs.ron").contains(r#"extends: ["QuickTonic"]"#));
}

#[test]
fn the_table_sorts_tells_inherited_cells_apart_and_edits_in_place() {
    let mut user = Designer::new();
    let before = [GOBLIN, ARCHER].map(|file| user.read(file));
    user.click(&["Table"]);
    user.choose("Add a column", "healthcomponent.max_health");
    user.choose("Add a column", "aicomponent.state");
    user.enter("Search the table", "enemies");
    user.click(&["Sort by HealthComponent.max_health", "Sort by HealthComponent.max_health"]);
    assert_eq!(user.labels("Row ")[..3], ["Row GoblinChief", "Row Elite", "Row Turret"]);
    assert!(
        user.sees("AIComponent.state of Goblin: Patrolling, from Enemy")
            && user.sees("max_health of Enemy: 100.0, the default")
    );

    user.click(&["HealthComponent.max_health of Goblin: 40.0, set here"]);
    user.type_in("Multiply(0.5)");
    // Enter has gone on to the row below.
    user.type_in("0");
    assert!(
        user.sees("max_health of Goblin: 50.0, set here")
            && user.sees("Could not set HealthComponent.max_health of GoblinArcher")
    );
    user.key(Key::Escape);
    user.click(&["AIComponent.state of GoblinArcher: Patrolling, from Enemy", "Idle"]);
    assert_eq!(
        user.saved(GOBLIN),
        before[0].replace("max_health: 40.0", "max_health: Multiply(0.5)")
    );
    assert_eq!(user.read(ARCHER), before[1].replace("\"ranged\"", "\"ranged\", state: Idle"));
    user.widget("AIComponent.state of GoblinArcher: Idle, set here").click_secondary();
    user.settle();
    user.click(&["Inherit it instead"]);
    assert_eq!(user.saved(ARCHER), before[1]);
}

#[test]
fn the_table_has_records_too() {
    let mut user = Designer::new();
    user.click(&["Table"]);
    user.choose("Add a whole type", "recipe");
    assert_eq!(user.labels("Row "), ["Row CraftingRecipe:QuickTonic", "Row CraftingRecipe:Tonic"]);
    user.click(&["CraftingRecipe.seconds of CraftingRecipe:Tonic: 8.0, set here"]);
    user.type_in("12");
    assert!(
        user.sees("seconds of CraftingRecipe:QuickTonic: 6.0")
            && user.saved("records/potions.ron").contains("seconds: 12.0")
    );
}

#[test]
fn a_problem_of_an_archetype_leads_to_its_child_and_field() {
    let mut user = Designer::new();
    user.write(
        TURRET,
        &user.read(TURRET).replace(
            "effect_name: \"muzzle_flash\"",
            "effect_name: \"muzzle_flash\", emission_rate: 2.0f",
        ),
    );
    user.wait_for("Turret.ron:");
    let problem = user
        .labels("")
        .into_iter()
        .skip_while(|label| !label.starts_with("Turret.ron:"))
        .nth(1)
        .unwrap();
    user.click(&[&problem]);
    assert!(user.sees("The problem is in Emission Rate"), "{:?}", user.labels(""));
}
