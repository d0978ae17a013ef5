//! The editor, driven by its labels and its shortcuts, on a copy of the reference assets.

use egui_kittest::{Harness, kittest::Queryable};
use muster::{
    Hecs, Inspector,
    egui::{Event, Key, Modifiers, Pos2, ViewportEvent, ViewportId, vec2},
};
use muster_components::{Components, HealthComponent, NameComponent, Transform};
use muster_editor::Editor;
use std::{fs, path::Path, time::Duration};

const GOBLIN: &str = "archetypes/enemies/Goblin.ron";
const CAMP: &str = "scenes/goblin_camp.ron";

struct Designer {
    window: Harness<'static, Editor>,
    assets: tempfile::TempDir,
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path() {
            path if path.is_dir() => copy(&path, &to.join(entry.file_name())),
            path => _ = fs::copy(path, to.join(entry.file_name())).unwrap(),
        }
    }
}

impl Designer {
    fn new() -> Self {
        let assets = tempfile::tempdir().unwrap();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets"), assets.path());
        let mut editor =
            Editor::new(assets.path(), &Components::factory::<Hecs>(), Inspector::new()).unwrap();
        editor.open(assets.path().join(CAMP)).unwrap();
        let window = Harness::builder().with_size([1400.0, 1800.0]).with_max_steps(40);
        Self { window: window.build_ui_state(|ui, editor| editor.ui(ui), editor), assets }
    }

    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.window.get_all_by_label(label).last().unwrap().click();
            // Long enough that the next click makes no double click.
            self.window.run_steps(4);
        }
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.window.get_all_by_label(label).last().unwrap().focus();
        self.window.run();
        self.ctrl(Key::A);
        self.window.event(Event::Text(text.into()));
        self.window.key_press(Key::Enter);
        self.window.run();
    }

    fn ctrl(&mut self, key: Key) {
        self.window.key_press_modifiers(Modifiers::COMMAND, key);
        self.window.run();
    }

    fn at(&self, label: &str) -> Pos2 {
        self.window.get_all_by_label(label).last().unwrap().rect().center()
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.window.hover_at(from);
        self.window.drag_at(from);
        (1..=4).for_each(|step| self.window.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.window.drop_at(to);
        self.window.run();
    }

    fn sees(&self, words: &str) -> bool {
        self.window.query_all_by_label_contains(words).next().is_some()
    }

    fn wait_for(&mut self, words: &str) {
        for _ in 0..1200 {
            self.window.step();
            if self.sees(words) {
                return;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("never saw {words}");
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.assets.path().join(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.assets.path().join(file), text).unwrap();
    }

    fn of<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Vec<T> {
        let mut all = self.window.state().world().query::<(&NameComponent, &T)>();
        all.iter().filter(|one| one.0.name == name).map(|one| one.1.clone()).collect()
    }

    fn goblin_health(&self) -> f32 {
        self.of::<HealthComponent>("Goblin")[0].max_health
    }
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.split_once("//")?.1)).collect()
}

#[test]
fn an_archetype_is_tuned_reverted_and_saved_with_its_comments() {
    let mut user = Designer::new();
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
    let mut user = Designer::new();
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
    let mut user = Designer::new();
    let (before, start) = (user.read(CAMP), user.of::<Transform>("Goblin")[0].position);
    user.click(&["Entity Goblin"]);
    user.window.key_press(Key::F);
    user.window.run();
    let middle = user.at("Top-down view");
    user.drag(middle, middle + vec2(90.0, -90.0));
    let moved = user.of::<Transform>("Goblin")[0].position;
    assert!(moved.x > start.x && moved.z > start.z && moved.y == start.y, "{moved}");
    user.ctrl(Key::Z);
    assert_eq!(user.of::<Transform>("Goblin")[0].position, start);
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
    user.click(&[&user.assets.path().join(CAMP).display().to_string()]);
    assert_eq!(user.of::<Transform>("Goblin")[0].position, moved);
    assert!(user.of::<Transform>("Skeleton").len() == 2 && user.sees("Fold Goblin"));
}

#[test]
fn it_asks_before_it_discards_work() {
    let mut user = Designer::new();
    let count = user.window.state().world().len();
    user.click(&["New entity"]);
    user.ctrl(Key::N);
    user.click(&["Cancel"]);
    let close = user.window.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    close.events.push(ViewportEvent::Close);
    user.window.run();
    assert!(user.sees("Save your changes?"));
    user.click(&["Cancel"]);
    assert_eq!(user.window.state().world().len(), count + 1);

    user.ctrl(Key::N);
    user.click(&["Discard", "New entity"]);
    user.ctrl(Key::N);
    user.click(&["Save"]);
    user.enter("Path", &user.assets.path().join("scenes/a.json").display().to_string());
    assert!(user.read("scenes/a.json").contains(r#""id": 0"#));
    assert_eq!(user.window.state().world().len(), 0);
}

#[test]
fn it_asks_before_it_overwrites_a_file_that_changed() {
    let mut user = Designer::new();
    user.click(&["New entity", "Archetype Goblin"]);
    user.enter("Max Health", "77");
    let theirs = [GOBLIN, CAMP].map(|file| format!("// Theirs.\n{}", user.read(file)));
    user.write(GOBLIN, &theirs[0]);
    user.write(CAMP, &theirs[1]);
    user.ctrl(Key::S);
    assert!(user.sees("Goblin.ron has changed") && user.sees("goblin_camp.ron has changed"));
    user.click(&["Cancel"]);
    assert_eq!([GOBLIN, CAMP].map(|file| user.read(file)), theirs);
    user.ctrl(Key::S);
    user.click(&["Save anyway"]);
    assert!(user.read(GOBLIN).contains("77.0") && !user.read(CAMP).contains("Theirs"));
}

#[test]
fn it_follows_the_files_and_lists_their_problems() {
    let mut user = Designer::new();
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
    let mut user = Designer::new();
    let entity = |id| {
        format!(
            r#"(id: {id}, components: {{ "Transform": (), "NameComponent": (name: "n{id}") }}),"#
        )
    };
    user.write(
        "scenes/big.ron",
        &format!("Scene(version: 1, entities: [{}])", (0..10_000).map(entity).collect::<String>()),
    );
    user.window.state_mut().open(user.assets.path().join("scenes/big.ron")).unwrap();
    user.window.run();
    assert!((20..100).contains(&user.window.query_all_by_label_contains("Entity n").count()));
    user.enter("Search entities", "n9999");
    user.click(&["Entity n9999"]);
    assert!(user.sees("Position X"));
}

#[test]
fn it_asks_before_it_saves_a_scene_that_could_not_be_opened() {
    let mut user = Designer::new();
    fs::remove_file(user.assets.path().join("archetypes/props/Chest.ron")).unwrap();
    user.wait_for("`Chest` is gone");
    user.click(&["New entity"]);
    user.ctrl(Key::S);
    assert!(user.sees("The archetype Chest is gone"));
}

#[test]
fn the_panels_keep_their_widths_whatever_is_selected() {
    let mut user = Designer::new();
    let view = user.at("Top-down view");
    for label in [
        "Entity Goblin Chief",
        "Entity Chest",
        "Archetype GoblinChief",
        "Archetype Merchant",
        "Archetype Player",
    ] {
        user.click(&[label]);
        assert_eq!(user.at("Top-down view"), view, "{label}");
    }
}

#[test]
fn an_entity_is_named_and_a_resource_edited_in_the_lines_that_hold_them() {
    let mut user = Designer::new();
    let before = user
        .read(CAMP)
        .replace("version: 1,", "version: 2,\n    resources: { \"WorldClock\": (speed: 60) },");
    user.write(CAMP, &before);
    user.window.state_mut().open(user.assets.path().join(CAMP)).unwrap();
    user.window.run();
    user.click(&["Entity Goblin Chief"]);
    user.enter("Id", "boss");
    user.click(&["Entity WorldClock"]);
    user.enter("Speed", "2.5");
    user.ctrl(Key::S);
    let named = before.replace("id: 3,", "id: \"boss\",").replace("Some(3)", "Some(\"boss\")");
    assert_eq!(user.read(CAMP), named.replace("speed: 60", "speed: 2.5"));
}

#[test]
fn a_record_is_edited_with_a_picker_and_its_neighbours_stay() {
    const POTIONS: &str = "records/potions.ron";
    let mut designer = Designer::new();
    let before = designer.read(POTIONS);
    designer.click(&["Archetype CraftingRecipe:QuickTonic"]);
    assert!(designer.sees("CraftingRecipe:Tonic") && !designer.sees("Add component"));
    designer.click(&["Choose Makes"]);
    designer.window.event(Event::Text("cauld".into()));
    designer.window.run();
    designer.window.key_press(Key::Enter);
    designer.window.run();
    designer.ctrl(Key::S);
    assert_eq!(
        designer.read(POTIONS),
        before.replace("Multiply(0.5)", "Multiply(0.5), makes: \"Cauldron\"")
    );
}
