//! The editor's session, on files and attached to a game.

use super::*;
use muster::EntityId;
use muster_ide::editing::{Folders, RESOURCES, Session, Standing, columns};

const LEVEL: &str = "assets/scenes/level.ron";

fn folders(folder: &Folder) -> Folders {
    Folders { assets: folder.path("assets"), ..Folders::default() }
}

/// A level with an instance of each heir.
fn open(folder: &Folder, is_linked: bool) -> Session {
    let level = r#"Scene(version: 2, entities: [(id: 1, archetype: "PlainHeir"), (id: 2, archetype: "FullHeir")])"#;
    let linked = is_linked.then(Crossed::registry);
    let mut session = Session::open(&folders(folder), linked, false).unwrap();
    session.open_level(&folder.write(LEVEL, level)).unwrap();
    session
}

fn index(name: &str) -> usize {
    schema().types().iter().position(|ty| ty.name == name).unwrap()
}

fn instance(session: &Session, archetype: &str) -> EntityId {
    let level = &session.level;
    level.all().into_iter().find(|&id| level.placed(id) == Some(archetype)).unwrap()
}

fn held(session: &Session, id: EntityId, holder: &str) -> Value {
    Value::clone(&session.level.node(id).unwrap().held(index(holder)).unwrap().value)
}

fn undo_all(session: &mut Session) {
    while session.next_step(false).is_some() {
        session.step(false).unwrap();
    }
}

fn save(session: &mut Session) {
    session.save(session.plan_save(None).unwrap()).unwrap();
}

#[test]
fn an_override_is_saved_reverted_and_applied() {
    let folder = Folder::new();
    let (mut session, gear) = (open(&folder, false), index("Gear"));
    each_case(|case| {
        undo_all(&mut session);
        let (id, path) = (instance(&session, &case.heir()), &*case.path);
        session.edit("set", |session| session.level.set(id, gear, path, &case.new_part())).unwrap();
        assert_same(&held(&session, id, "Gear"), &case.after);
        assert_ne!(session.level.standing(id, gear, path), Some(Standing::Inherited));
        save(&mut session);
        let place = usize::from(case.base == "Full");
        assert_same(&loaded(session.library(), &folder.path(LEVEL))[place], &case.after);

        // A collection is reverted as a whole.
        let whole = path.split('[').next().unwrap();
        session.edit("revert", |session| session.level.revert(id, gear, whole)).unwrap();
        assert_same(&held(&session, id, "Gear"), &case.before);
        session.step(false).unwrap();

        let to = session.level.recipients(id).remove(0);
        session.edit("apply", |session| session.apply(id, gear, "", &to)).unwrap();
        assert_same(&resolved(session.library(), "Gear", &case.heir()), &case.after);
        assert!(!session.level.overrides_any(id, gear));
    });
}

#[test]
fn copies_resources_and_new_archetypes_have_the_same_values() {
    let (folder, full) = (Folder::new(), plain(&Gear::other()));
    let (mut session, gear) = (open(&folder, true), index("Gear"));
    let [plain_one, full_one] = ["PlainHeir", "FullHeir"].map(|name| instance(&session, name));
    let edits = |session: &mut Session| {
        let level = &mut session.level;
        level.paste_components(plain_one, &level.copy_component(full_one, gear)?, true)?;
        level.add_component(RESOURCES, index("Stock"), None)?;
        for path in fields() {
            level.set(RESOURCES, index("Stock"), &path, &part(&full, &path))?;
        }
        level.unpack(full_one)?;
        level.paste(&level.copy(&[plain_one, full_one])?.0, false)?;
        session.make_archetype(&[full_one], "Made", muster::glam::DVec3::ZERO)
    };
    session.edit("all", edits).unwrap();
    assert!(session.level.problems().is_empty());
    save(&mut session);
    let values = loaded(folder.project().library(), &folder.path(LEVEL));
    assert_eq!(values.len(), 5);
    values.iter().for_each(|value| assert_same(value, &full));
}

#[test]
fn a_cell_of_the_table_takes_what_another_shows() {
    for (holder, from, to) in
        [("Gear", "Full", "PlainHeir"), ("Design", "Design:PlainDesign", "Design:FullHeirDesign")]
    {
        let folder = Folder::new();
        let mut session = open(&folder, false);
        let mut all = columns(schema());
        all.retain(|column| column.starts_with(&format!("{holder}.")));
        for (column, cell) in all.iter().zip(session.cells(from, &all)) {
            let cell = cell.unwrap_or_else(|| panic!("{column} has no cell"));
            let set = |session: &mut Session| session.set_cell(to, column, &cell.ty, &cell.text);
            session.edit("cell", set).unwrap_or_else(|why| panic!("{column}: {why}"));
        }
        let [from, to] = [from, to]
            .map(|key| resolved(session.library(), holder, key.trim_start_matches("Design:")));
        assert_same(&to, &from);
    }
}

#[test]
fn a_level_keeps_its_ranges_and_relative_values_beside_an_edit_and_under_a_mod() {
    let folder = Folder::new();
    let patch = r#"Patch(target: "Full", components: { "Gear": (standard: (tick: Add(-5))) })"#;
    folder.write("tweaks/patch.ron", patch);
    let folders = Folders { mods: vec![folder.path("tweaks")], ..folders(&folder) };
    let (mut session, gear) = (Session::open(&folders, None, false).unwrap(), index("Gear"));
    let text = r#"Scene(version: 2, entities: [(id: 1, archetype: "Full", components: {
        "Gear": (standard: (count: Add(-1), reach: 1.0..2.0, roll: 3..=4, tick: 7)) })])"#;
    let path = folder.write(LEVEL, text);
    session.open_level(&path).unwrap();
    let id = instance(&session, "Full");
    let set = |session: &mut Session| session.level.set(id, gear, "standard.roll.end", &5.into());
    session.edit("set", set).unwrap();
    save(&mut session);
    assert_eq!(fs::read_to_string(&path).unwrap(), text.replace("3..=4", "(start: 3, end: 5)"));

    // The patch would make `tick` 2, so that override has to stay.
    let (before, to) = (held(&session, id, "Gear"), session.level.recipients(id).remove(0));
    for path in ["standard.reach", "standard.count", "standard.tick"] {
        session.edit("apply", |session| session.apply(id, gear, path, &to)).unwrap();
    }
    save(&mut session);
    assert_same(&loaded(session.library(), &path)[0], &before);
    assert_eq!(session.level.standing(id, gear, "standard.tick"), Some(Standing::Overridden));
    assert_eq!(session.level.standing(id, gear, "standard.reach"), Some(Standing::Inherited));
    assert_eq!(fs::read_to_string(folder.path("tweaks/patch.ron")).unwrap(), patch);
}

#[test]
fn an_engines_own_editor_refuses_what_its_types_do() {
    let folder = Folder::new();
    let (mut session, gear) = (open(&folder, true), index("Gear"));
    let id = instance(&session, "FullHeir");
    for (path, value, words) in [
        ("converted.tint", Value::from("red"), "starts with `#`"),
        ("standard.count", Value::from(0), "0"),
        ("of_crates.ordered[0].0", Value::from("a"), "twice"),
        ("mixed.charge.left", Value::from(10), "left <= most"),
        ("mixed.by_name[0].1.id", Value::from("hey!"), "does not shout"),
    ] {
        let outcome = session.edit("set", |session| session.level.set(id, gear, path, &value));
        let refusal = outcome.expect_err(path).to_string();
        assert!(refusal.contains(words), "{refusal}");
        assert_same(&held(&session, id, "Gear"), &plain(&Gear::other()));
    }
}

#[cfg(feature = "remote")]
#[test]
fn an_attached_editor_shows_and_edits_the_games_values() {
    use muster::remote::{Options, Server};
    use muster_remote::__private::{Client, Follower};
    use std::{
        sync::{Arc, Mutex, mpsc},
        time::Duration,
    };
    let (folder, factory, mut world) = (Folder::new(), Crossed::factory::<Hecs>(), World::new());
    let library = folder.project().library().clone();
    let prefabs = library.compile(&factory).unwrap();
    let entities = ["PlainHeir", "FullHeir"].map(|name| prefabs.spawn(&mut world, name).unwrap());
    let mut server = Server::start(&factory, Options::default().port(0)).unwrap();
    let client = Client::new(&server.address().port().to_string(), None).unwrap();
    let world = Arc::new(Mutex::new(world));
    let served = Arc::downgrade(&world);
    let frames = std::thread::spawn(move || {
        while let Some(world) = served.upgrade() {
            server.serve(&mut world.lock().unwrap(), Some(&library));
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    let (wake, woken) = mpsc::channel();
    let follower = Follower::start(client, move || _ = wake.send(())).unwrap();
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    let look = follower.take().unwrap().unwrap();
    let (mut session, gear) = (Session::attach(&folders(&folder), follower, look), index("Gear"));
    each_case(|case| {
        let (id, entity) =
            (instance(&session, &case.heir()), entities[usize::from(case.base == "Full")]);
        // Back to the base, whatever the last case has left.
        session.edit("reset", |session| session.level.revert(id, gear, "")).unwrap();
        assert_same(&held(&session, id, "Gear"), &case.before);
        let set = |session: &mut Session| session.level.set(id, gear, &case.path, &case.new_part());
        session.edit("set", set).unwrap();
        let in_game = gear_of(&factory, &world.lock().unwrap(), entity);
        assert_same(&in_game, &case.after);
        assert_same(&held(&session, id, "Gear"), &case.after);
    });
    drop((session, world));
    frames.join().unwrap();
}
