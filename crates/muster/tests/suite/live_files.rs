//! What an editor needs of files: hearing of changes, and saving without losing what it did not make.

use crate::{
    fixture::Components,
    support::{load, says, text},
};
use muster::{Edit, Format, Hecs, History, SceneSaver};

#[cfg(feature = "watch")]
#[test]
fn a_watcher_hears_of_a_save_by_renaming_but_not_of_reading() {
    use std::{fs, sync::mpsc, time::Duration};
    let (dir, (wake, woken)) = (tempfile::tempdir().unwrap(), mpsc::channel());
    let [file, draft] = ["Orc.ron", ".Orc.ron.swp"].map(|name| dir.path().join(name));
    fs::write(&file, "old").unwrap();
    let watcher = muster::Watcher::new(dir.path(), move || _ = wake.send(())).unwrap();
    fs::read(&file).unwrap();
    assert!(woken.recv_timeout(Duration::from_millis(500)).is_err() && !watcher.take_change());
    for text in ["new", "newer"] {
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &file)).unwrap();
        woken.recv_timeout(Duration::from_secs(60)).unwrap();
        assert!(watcher.take_change());
    }
    let steps: [&dyn Fn() -> std::io::Result<()>; 3] =
        [&|| fs::remove_dir_all(&dir), &|| fs::create_dir(&dir), &|| fs::write(&file, "back")];
    for step in steps {
        while woken.recv_timeout(Duration::from_millis(400)).is_ok() {
            watcher.take_change();
        }
        step().unwrap();
        woken.recv_timeout(Duration::from_secs(60)).unwrap();
        assert!(watcher.take_change());
    }
    assert!(muster::Watcher::new(dir.path().join("absent"), || {}).is_err());
}

const LEVEL: &str = r#"// The level.
Scene(version: 1, entities: [
    // The first.
    (id: 0, components: { "Marker": (), "Future": (power: 3) }),
    // The second.
    (id: 1, components: {
        "Flat": (x: 1.0), // tuned
    }),
])"#;

#[test]
fn comments_and_unknown_data_follow_their_entities_through_undo() {
    let factory = Components::factory::<Hecs>();
    let ((mut world, loaded), mut history) =
        (load(&factory, LEVEL, Format::Ron), History::new(&factory));
    let save = |world: &_, history: &History<Hecs>, format| {
        let entities = loaded.entities.iter().map(|&entity| history.current(entity)).collect();
        let saver = SceneSaver::new(&factory).keeping_comments(
            "a.ron".as_ref(),
            LEVEL.as_bytes(),
            entities,
        );
        saver.as_level().save(world, format).unwrap()
    };
    let before = text(save(&world, &history, Format::Ron).bytes);
    let order =
        ["// The level.", "// The first.", "power: 3", "// The second.", "\"Flat\"", "// tuned"];
    assert!(order.map(|words| before.find(words).unwrap()).is_sorted(), "{before}");
    says(
        &save(&world, &history, Format::Json).warnings,
        &["warning 1: comments of this scene are not saved"],
    );

    history.apply(&mut world, Edit::Despawn { entity: loaded.entities[0] }).unwrap();
    says(
        &save(&world, &history, Format::Ron).warnings,
        &["warning 0: which is gone: // The first."],
    );
    history.undo(&mut world).unwrap();
    assert_eq!(text(save(&world, &history, Format::Ron).bytes), before);
}

#[test]
fn a_toml_comment_is_noticed_whatever_quotes_it_has() {
    let factory = Components::factory::<Hecs>();
    for (line, warnings) in
        [("x = 1.0 # don't \"", 1), (r##"text = "a\"#b""##, 0), ("text = '#' #", 1)]
    {
        let scene =
            format!("version = 1\n[[entities]]\nid = 0\n[entities.components.Flat]\n{line}\n");
        let (world, loaded) = load(&factory, &scene, Format::Toml);
        let saver = SceneSaver::new(&factory).keeping_comments(
            "a.toml".as_ref(),
            scene.as_bytes(),
            loaded.entities,
        );
        assert_eq!(saver.save(&world, Format::Json).unwrap().warnings.len(), warnings, "{line}");
        assert_eq!(text(saver.save(&world, Format::Toml).unwrap().bytes), scene);
    }
}

#[test]
fn toml_that_is_invalid_is_refused_even_where_it_looks_like_a_save() {
    let factory = Components::factory::<Hecs>();
    for line in
        ["at = [1.0,.5,01.]", "x = 1.", "signed = 007", "text = \"\x7f\"", "x = 1.0 flag = true"]
    {
        let scene =
            format!("version = 1\n[[entities]]\nid = 0\n[entities.components.Flat]\n{line}\n");
        let refusal = muster::SceneLoader::new(&factory)
            .load(&mut Default::default(), scene.as_bytes(), Format::Toml)
            .unwrap_err();
        assert_eq!(refusal[0].location().unwrap().position().unwrap().0, 5, "{line}");
    }
}

#[test]
fn valid_ron_in_unusual_spellings_is_read_without_a_word() {
    let text = r#"// A comment first.
        # ![enable(implicit_some)]
        (components: { "Bag": (held: (id: "a")), "Everything": (by_kind: {Static:2,Dynamic:4}, set: [1,0x10]) })"#;
    says(
        &muster::Library::from_texts([("A.ron", text)], Components::registry().schema())
            .diagnostics(),
        &[],
    );
}
