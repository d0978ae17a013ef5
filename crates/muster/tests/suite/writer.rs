//! The one writer: all files or none, and never over a change that was not seen.

use crate::{fixture::Components, support::says};
use muster::{Changes, Format, Hecs, Project, Scene, SceneSaver, Schema, Workspace, hecs::World};
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};
use tempfile::TempDir;

fn schema() -> &'static Schema {
    Components::registry().schema()
}

fn folder() -> TempDir {
    let assets = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("archetypes/Orc.ron", r#"Archetype(name: "Orc", components: { "Flat": () })"#),
        ("archetypes/big/Chief.ron", r#"Archetype(extends: ["Orc"])"#),
        ("levels/camp.ron", r#"Scene(version: 1, entities: [(archetype: "Orc")])"#),
    ] {
        let path = assets.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    assets
}

/// Every file, hidden ones too.
fn contents(folder: &Path) -> BTreeMap<PathBuf, String> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| !entry.file_type().is_dir());
    files
        .map(|file| {
            (
                file.path().strip_prefix(folder).unwrap().into(),
                fs::read_to_string(file.path()).unwrap(),
            )
        })
        .collect()
}

fn rename(assets: &TempDir) -> Changes {
    Workspace::new(assets.path(), schema()).rename("Orc", "Ogre", true).unwrap()
}

/// Applies the changes while the steps for which `fails` is true do. Gives the outcome and their number.
fn apply(changes: &Changes, fails: impl Fn(usize) -> bool + Sync) -> (Result<(), String>, usize) {
    let steps = AtomicUsize::new(0);
    let step = || {
        if fails(steps.fetch_add(1, Relaxed)) {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    };
    (changes.apply_in_steps(&step).map_err(|why| why.to_string()), steps.into_inner())
}

/// The files before and after the rename, and how many steps it takes.
fn ends() -> ([BTreeMap<PathBuf, String>; 2], usize) {
    let assets = folder();
    let before = contents(assets.path());
    let (outcome, steps) = apply(&rename(&assets), |_| false);
    let after = contents(assets.path());
    assert!(
        outcome.is_ok() && after.len() == 3 && after.values().all(|text| text.contains("Ogre")),
        "{after:?}"
    );
    ([before, after], steps)
}

#[test]
fn when_any_one_step_fails_all_files_are_written_or_none() {
    let ([before, after], steps) = ends();
    for failing in 0..steps {
        let assets = folder();
        match apply(&rename(&assets), |step| step == failing).0 {
            Err(_) => assert_eq!(contents(assets.path()), before, "step {failing}"),
            Ok(()) => {
                says(
                    &Project::open(assets.path(), schema()).diagnostics(),
                    &["warning 0: is now finished"],
                );
                assert_eq!(contents(assets.path()), after, "step {failing}");
            }
        }
    }
}

/// To the files, a process that is killed is one whose every step fails from then on.
#[test]
fn the_next_reader_settles_a_change_that_was_stopped_at_any_step() {
    let (([before, after], steps), mut half_made) = (ends(), 0);
    for stop in 1..steps {
        let assets = folder();
        let outcome = apply(&rename(&assets), |step| step >= stop).0;
        let mut shown = contents(assets.path());
        let is_journal_left = shown.contains_key(Path::new(".muster-journal"));
        shown.retain(|path, _| !path.to_string_lossy().contains(".muster-"));
        if shown != before && outcome.is_err() {
            assert!(outcome.as_ref().is_err_and(|why| why.contains("half made")), "{outcome:?}");
            half_made += 1;
        }
        let expected =
            if outcome.is_ok() { "warning 0: is now finished" } else { "warning 0: is now undone" };
        says(
            &Project::open(assets.path(), schema()).diagnostics(),
            &[expected][..usize::from(is_journal_left)],
        );
        assert_eq!(
            &contents(assets.path()),
            if outcome.is_ok() { &after } else { &before },
            "step {stop}"
        );
        if outcome.is_err() {
            rename(&assets).apply().unwrap();
            assert_eq!(contents(assets.path()), after);
        }
    }
    assert!(half_made > 4);
}

#[test]
fn a_file_that_is_saved_at_any_step_keeps_that_line() {
    let (([before, _], steps), mut refused) = (ends(), 0);
    for moment in 0..steps {
        let assets = folder();
        let level = assets.path().join("levels/camp.ron");
        let save = || fs::write(&level, fs::read_to_string(&level).unwrap() + "// mine").unwrap();
        let outcome = apply(&rename(&assets), |step| {
            (step == moment).then(save).is_some() && moment == steps
        })
        .0;
        let mut now = contents(assets.path());
        assert!(now.remove(Path::new("levels/camp.ron")).unwrap().ends_with("// mine"));
        if let Err(why) = outcome {
            assert!(why.contains("camp.ron") && why.contains("has changed since"), "{why}");
            assert!(now.iter().all(|(path, text)| before[path] == *text), "{now:?}");
            refused += 1;
        }
    }
    assert!(refused > 4);
}

#[test]
fn undoing_leaves_a_file_that_was_edited_after_the_interruption() {
    let steps = ends().1;
    let is_written =
        |assets: &TempDir| contents(assets.path())[Path::new("levels/camp.ron")].contains("Ogre");
    let stopped = |stop| {
        Some(folder()).filter(|assets| apply(&rename(assets), |step| step >= stop).0.is_err())
    };
    let assets = (0..steps).filter_map(stopped).find(is_written).unwrap();
    fs::write(assets.path().join("levels/camp.ron"), "Scene(version: 1, entities: [])").unwrap();
    says(
        &Project::open(assets.path(), schema()).diagnostics(),
        &["warning 0: camp.ron was edited after it"],
    );
    assert_eq!(
        contents(assets.path())[Path::new("levels/camp.ron")],
        "Scene(version: 1, entities: [])"
    );
}

#[test]
fn of_edits_at_one_time_each_is_kept_or_refused() {
    let settings = ["Flat.x=1.5", "Flat.signed=7", "Flat.flag=true", "Flat.unsigned=9"];
    for _ in 0..10 {
        let (assets, start) = (folder(), std::sync::Barrier::new(settings.len()));
        let orc = assets.path().join("archetypes/Orc.ron");
        let set = |setting| {
            let changes = Workspace::new(assets.path(), schema()).set(&orc, &[setting]).unwrap();
            start.wait();
            changes.apply().is_ok()
        };
        let kept = std::thread::scope(|scope| {
            settings
                .map(|setting| scope.spawn(move || set(setting)))
                .map(|thread| thread.join().unwrap())
        });
        let text = fs::read_to_string(&orc).unwrap();
        assert_eq!(settings.map(|setting| text.contains(&setting[5..].replace('=', ": "))), kept);
        assert_eq!((kept.contains(&true), contents(assets.path()).len()), (true, 3));
    }
}

#[test]
fn what_was_read_is_not_written_over_a_later_change() {
    let assets = folder();
    let (orc, level) =
        (assets.path().join("archetypes/Orc.ron"), assets.path().join("levels/camp.ron"));
    let (mut project, scene) =
        (Project::open(assets.path(), schema()), Scene::read(&level, schema(), false).unwrap().0);
    for path in [&orc, &level] {
        fs::write(path, fs::read_to_string(path).unwrap() + "// mine").unwrap();
    }
    assert_eq!(project.write(&orc, "()").unwrap_err().code(), "changed-on-disk");
    assert_eq!(scene.write(&level).unwrap_err()[0].code(), "changed-on-disk");
}

#[cfg(unix)]
#[test]
fn a_write_goes_through_links_and_keeps_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, factory) = (tempfile::tempdir().unwrap(), Components::factory::<Hecs>());
    let at = |name: &str| folder.path().join(name);
    let save = |name: &str| {
        SceneSaver::new(&factory).save(&World::new(), Format::Ron).unwrap().write(at(name))
    };
    let mode = |name: &str| fs::metadata(at(name)).unwrap().permissions().mode() & 0o777;
    symlink("second.ron", at("first.ron"))
        .and_then(|()| symlink("later/real.ron", at("second.ron")))
        .unwrap();
    save("first.ron").unwrap();
    assert!(
        at("first.ron").is_symlink()
            && at("second.ron").is_symlink()
            && mode("later/real.ron") & 0o111 == 0
    );

    fs::set_permissions(at("later/real.ron"), fs::Permissions::from_mode(0o640)).unwrap();
    save("first.ron").unwrap();
    assert_eq!(mode("later/real.ron"), 0o640);
    fs::set_permissions(at("later/real.ron"), fs::Permissions::from_mode(0o440)).unwrap();
    says(&save("first.ron").unwrap_err(), &["error 0: read-only"]);
    symlink("circle.ron", at("circle.ron")).unwrap();
    says(&save("circle.ron").unwrap_err(), &["error 0: circle"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}
