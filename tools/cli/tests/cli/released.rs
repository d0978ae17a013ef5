//! The files in `tests/released` were written by release e166e85, and `expected` has the values
//! that it gave. Never change them: they stand for what users have stored.

use crate::{Project, repository, run_in};
use std::fs;

const FOLDER: &str = "tools/cli/tests/released";

fn stored(path: &str) -> String {
    fs::read_to_string(repository(FOLDER).join(path)).unwrap()
}

#[test]
fn the_released_assets_have_no_problem() {
    run_in(repository(FOLDER), "check --strict --schema assets/schema.ron")
        .expect(0, &["checked 22 archetypes and 8 scenes: all fine"]);
}

#[test]
fn each_released_archetype_has_the_values_that_it_had() {
    let expected = fs::read_dir(repository(FOLDER).join("expected")).unwrap();
    let expected: Vec<_> = expected.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(expected.len(), 22);
    for path in expected {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let line = format!("spawn {name} --format json --schema assets/schema.ron");
        let spawned = run_in(repository(FOLDER), &line).expect(0, &[]);
        assert_eq!(spawned.out, fs::read_to_string(&path).unwrap(), "{name}");
    }
}

#[test]
fn a_released_scene_has_the_same_values_in_each_format() {
    for scene in ["goblin_camp", "chiefs"] {
        for format in ["ron", "json", "toml", "bin"] {
            let project = Project::new(&[("schema.ron", &stored("assets/schema.ron"))]);
            let path = repository(FOLDER).join(format!("assets/scenes/{scene}.{format}"));
            project.write(&format!("in.{format}"), fs::read(path).unwrap());
            project
                .run(&format!("convert in.{format} out.json --schema schema.ron"))
                .expect(0, &[]);
            let expected = stored(&format!("assets/scenes/{scene}.json"));
            assert_eq!(project.read("out.json").unwrap(), expected, "{scene}.{format}");
        }
    }
}
