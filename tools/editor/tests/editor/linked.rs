//! An editor that is made with an engine's factory, and the world that it gives.

use super::*;
use egui_kittest::kittest::Queryable;
use muster::{
    Hecs, Inspector,
    egui::{ViewportEvent, ViewportId},
};
use muster_editor::Editor;

impl Designer {
    fn linked() -> Self {
        let assets = copy_of("assets");
        let editor = Editor::new(assets.path(), &Components::factory::<Hecs>(), Inspector::new());
        let mut user = Self::of(editor.unwrap(), assets);
        user.open(CAMP);
        user
    }

    fn in_world<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Vec<T> {
        let mut all = self.window.state().world().query::<(&NameComponent, &T)>();
        all.iter().filter(|one| one.0.name == name).map(|one| one.1.clone()).collect()
    }

    fn goblin_health(&self) -> f32 {
        self.in_world::<HealthComponent>("Goblin")[0].max_health
    }
}

#[test]
fn an_archetype_is_tuned_reverted_and_saved_with_its_comments() {
    let mut user = Designer::linked();
    let (before, health) = (user.read(GOBLIN), user.goblin_health());
    user.enter("Search archetypes", "gob");
    assert!(!user.sees("Archetype Chest"));
    user.click(&["Archetype Goblin"]);
    assert!(user.sees("Actor"), "an inherited value names its file");
    user.enter("Max Health", "77");
    assert_eq!((user.goblin_health(), user.read(GOBLIN)), (77.0, before.clone()));
    user.ctrl(Key::Z);
    assert_eq!(user.goblin_health(), health);
    user.ctrl(Key::Y);
    user.ctrl(Key::S);
    let after = user.read(GOBLIN);
    assert!(after.contains("max_health: 77.0") && after.lines().count() == before.lines().count());
    assert_eq!(comments(&after), comments(&before));

    user.click(&["Revert Max Health"]);
    user.ctrl(Key::S);
    assert!(!user.read(GOBLIN).contains("max_health") && user.goblin_health() != 77.0);
}

#[test]
fn a_new_archetype_gains_and_loses_components() {
    let mut user = Designer::linked();
    user.click(&["Archetype Crate", "New archetype"]);
    user.enter("Name", "Goblin");
    assert!(user.sees("already"));
    user.enter("Name", "Lantern");
    user.click(&["Remove MeshRenderer", "Add component"]);
    user.enter("Search", "lightcomp");
    user.ctrl(Key::S);
    let text = user.read("archetypes/props/Lantern.ron");
    assert!(
        text.contains(r#"remove: ["MeshRenderer"]"#) && text.contains("LightComponent"),
        "{text}"
    );
}

#[test]
fn a_scene_is_arranged_saved_and_opened_again() {
    let mut user = Designer::linked();
    let (before, start) = (user.read(CAMP), user.in_world::<Transform>("Goblin")[0].position);
    user.click(&["Entity Goblin"]);
    user.window.key_press(Key::F);
    user.settle();
    let middle = user.at("View");
    user.drag(middle, middle + vec2(90.0, -90.0));
    let moved = user.in_world::<Transform>("Goblin")[0].position;
    assert!(moved.x > start.x && moved.z > start.z && moved.y == start.y, "{moved}");
    user.ctrl(Key::Z);
    assert_eq!(user.in_world::<Transform>("Goblin")[0].position, start);
    user.ctrl(Key::Y);

    user.drag(user.at("Archetype Skeleton"), middle + vec2(-200.0, 200.0));
    user.drag(user.at("Entity Skeleton"), user.at("Entity Goblin"));
    assert!(user.sees("Fold Goblin"));
    user.ctrl(Key::D);
    user.window.key_press(Key::Delete);
    user.ctrl(Key::Z);
    user.ctrl(Key::S);
    assert_eq!(comments(&user.read(CAMP)), comments(&before));

    user.ctrl(Key::N);
    assert_eq!(user.window.state().world().len(), 0);
    user.ctrl(Key::O);
    user.click(&[CAMP]);
    assert_eq!(user.in_world::<Transform>("Goblin")[0].position, moved);
    assert!(user.in_world::<Transform>("Skeleton").len() == 2 && user.sees("Fold Goblin"));
}

#[test]
fn it_asks_before_it_discards_work() {
    let mut user = Designer::linked();
    let count = user.window.state().world().len();
    user.click(&["New entity"]);
    user.ctrl(Key::N);
    user.click(&["Cancel"]);
    let close = user.window.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    close.events.push(ViewportEvent::Close);
    user.settle();
    assert!(user.sees("Save your changes?"));
    user.click(&["Cancel"]);
    assert_eq!(user.window.state().world().len(), count + 1);

    user.ctrl(Key::N);
    user.click(&["Discard", "New entity"]);
    user.ctrl(Key::N);
    user.click(&["Save"]);
    user.enter("Path", &user.assets.join("scenes/a.json").display().to_string());
    assert!(user.read("scenes/a.json").contains(r#""id": 0"#));
    assert_eq!(user.window.state().world().len(), 0);
}

#[test]
fn it_follows_the_files_and_lists_their_problems() {
    let mut user = Designer::linked();
    let health = user.goblin_health();
    let text = |field| {
        format!(
            r#"Archetype(extends: ["Enemy"], components: {{ "NameComponent": (name: "Goblin"), "HealthComponent": ({field}: 61.0) }})"#
        )
    };
    user.write(GOBLIN, &text("max_helth"));
    user.wait_for("did you mean `max_health`");
    assert_eq!(user.goblin_health(), health);
    user.write(GOBLIN, &text("max_health"));
    user.wait_for("Reloaded Goblin");
    assert!(user.goblin_health() == 61.0 && !user.sees("max_helth"));
}

#[test]
fn of_ten_thousand_entities_only_those_on_screen_get_rows() {
    let mut user = Designer::linked();
    let entity = |id| {
        format!(
            r#"(id: {id}, components: {{ "Transform": (), "NameComponent": (name: "n{id}") }}),"#
        )
    };
    user.write(
        "scenes/big.ron",
        &format!("Scene(version: 1, entities: [{}])", (0..10_000).map(entity).collect::<String>()),
    );
    user.window.state_mut().open(user.assets.join("scenes/big.ron")).unwrap();
    user.settle();
    assert!((20..100).contains(&user.window.query_all_by_label_contains("Entity n").count()));
    user.enter("Search entities", "n9999");
    user.click(&["Entity n9999"]);
    assert!(user.sees("Position X"));
}

#[test]
fn it_asks_before_it_saves_a_scene_that_could_not_be_opened() {
    let mut user = Designer::linked();
    fs::remove_file(user.assets.join("archetypes/props/Chest.ron")).unwrap();
    user.wait_for("`Chest` cannot be placed");
    user.click(&["New entity"]);
    user.ctrl(Key::S);
    assert!(user.sees("so the game will not load the level"));
    user.click(&["Cancel", "Entity Chest"]);
    user.choose("Swap…", "crate");
    assert_eq!(user.game().position("Crate").z, 9.0);
}

#[test]
fn the_panels_keep_their_widths_whatever_is_selected() {
    let mut user = Designer::linked();
    let view = user.at("View");
    for label in [
        "Entity Goblin Chief",
        "Entity Chest",
        "Archetype GoblinChief",
        "Archetype Merchant",
        "Archetype Player",
    ] {
        user.click(&[label]);
        assert_eq!(user.at("View"), view, "{label}");
    }
}

#[test]
fn an_entity_is_named_and_a_resource_edited_in_the_lines_that_hold_them() {
    let mut user = Designer::linked();
    let before = user
        .read(CAMP)
        .replace("version: 1,", "version: 2,\n    resources: { \"WorldClock\": (speed: 60) },");
    user.write(CAMP, &before);
    user.window.state_mut().open(user.assets.join(CAMP)).unwrap();
    user.settle();
    user.click(&["Entity Goblin Chief"]);
    user.enter("Id", "boss");
    user.click(&["Entity Resources"]);
    user.enter("Speed", "2.5");
    user.ctrl(Key::S);
    let named = before.replace("id: 3,", "id: \"boss\",").replace("Some(3)", "Some(\"boss\")");
    assert_eq!(user.read(CAMP), named.replace("speed: 60", "speed: 2.5"));
}

#[test]
fn a_record_is_edited_with_a_picker_and_its_neighbours_stay() {
    const POTIONS: &str = "records/potions.ron";
    let mut designer = Designer::linked();
    let before = designer.read(POTIONS);
    designer.click(&["Archetype CraftingRecipe:QuickTonic"]);
    assert!(designer.sees("CraftingRecipe:Tonic") && !designer.sees("Add component"));
    designer.click(&["Choose Makes"]);
    designer.window.event(Event::Text("cauld".into()));
    designer.settle();
    designer.window.key_press(Key::Enter);
    designer.settle();
    designer.ctrl(Key::S);
    assert_eq!(
        designer.read(POTIONS),
        before.replace("Multiply(0.5)", "Multiply(0.5), makes: \"Cauldron\"")
    );
}
