//! State that a world has once.

use super::*;
use crate::support::{FORMATS, says, text};
use muster::{Edit, ErrorKind, Format, History, OwnedValue, References, SceneLoader};

fn with_leader<A: TestWorld>(game: &mut Game<A>) -> [A::Entity; 2] {
    let leader = game.spawn(5, None);
    A::set_score(&mut game.world, Score { points: 7, leader: Some(A::id(leader)) });
    [leader, game.factory.resource_holder(&game.world, "Score").unwrap().unwrap()]
}

pub fn are_saved_with_their_references<A: TestWorld>(mut game: Game<A>) {
    let ([leader, _], library) = (with_leader(&mut game), game.library("()"));
    for format in FORMATS {
        for (saver, has_one) in
            [(game.saver(), true), (game.saver().as_level(), false), (game.saver().as_game(), true)]
        {
            let (saved, mut other) = (saver.save(&game.world, format).unwrap(), game.other());
            says(&saved.warnings, &[]);
            other.spawn(1, None);
            has_one.then(|| A::set_score(&mut other.world, Score::default()));
            let loaded = other.open(&library, saved.bytes, format);
            says(&loaded.warnings, &[]);
            assert_eq!(
                (loaded.entities.len(), A::score(&mut other.world)),
                (1, vec![Score { points: 7, leader: Some(A::id(loaded.entities[0])) }])
            );
        }
    }
    let part = text(game.saver().only([leader]).save(&game.world, Format::Ron).unwrap().bytes);
    assert!(part.contains("version: 1") && !part.contains("Score"), "{part}");
}

pub fn are_migrated_or_kept<A: TestWorld>(mut game: Game<A>) {
    let library = game.library("()");
    let scene = r#"(version: 2, resources: { "Score": (kills: 3, streak: 2), "Weather": (rain: 0.5) }, entities: [])"#;
    for format in FORMATS {
        assert_eq!(game.open(&library, scene, Format::Ron).warnings.len(), 3);
        assert_eq!(A::score(&mut game.world), [Score { points: 30, leader: None }]);
        References::sweep(&game.factory, &mut game.world, []);
        let (saved, mut other) = (game.saver().save(&game.world, format).unwrap(), game.other());
        says(&saved.warnings, &[]);
        other.open(&library, saved.bytes, format);
        let again = text(other.saver().compact().save(&other.world, Format::Json).unwrap().bytes);
        let expected = r#"{"version":2,"resources":{"Score@2":{"points":30,"leader":null,"streak":2},"Weather":{"rain":0.5}},"entities":[]}"#;
        assert_eq!(again.trim(), expected);
    }
}

pub fn are_edited_and_undone<A: TestWorld>(mut game: Game<A>) {
    let ([leader, holder], mut history) = (with_leader(&mut game), History::new(&game.factory));
    for edit in [
        Edit::Despawn { entity: leader },
        Edit::set(holder, "Score", "points", 8),
        Edit::RemoveComponent { entity: holder, component: "Score".into() },
    ] {
        history.apply(&mut game.world, edit).unwrap();
    }
    assert_eq!(
        (A::score(&mut game.world), game.factory.resource_holder(&game.world, "Score")),
        (vec![], Ok(None))
    );
    while history.undo(&mut game.world).unwrap() {}
    assert_eq!(
        A::score(&mut game.world),
        [Score { points: 7, leader: Some(A::id(history.current(leader))) }]
    );
}

pub fn exist_once<A: TestWorld>(mut game: Game<A>) {
    let ([leader, holder], factory) = (with_leader(&mut game), game.factory.clone());
    assert_eq!(
        factory.add(&mut game.world, leader, "Score").unwrap_err().kind(),
        ErrorKind::AlreadyPresent
    );
    assert_eq!(
        factory.clone_entity(&mut game.world, holder).unwrap_err().kind(),
        ErrorKind::AlreadyPresent
    );
    assert!(factory.set_component_enabled(&mut game.world, holder, "Score", false).is_err());
    assert_eq!(
        factory.resource_holder(&game.world, "Health").unwrap_err().kind(),
        ErrorKind::WrongType
    );
    assert_eq!(
        factory.insert_resource(&mut game.world, OwnedValue::new(Score::default())),
        Ok(holder)
    );
    assert_eq!(A::score(&mut game.world), [Score::default()]);
    let mut json = serde_json::Deserializer::from_str(r#"{"Score": {"kills": 4}}"#);
    let value =
        serde::de::DeserializeSeed::deserialize(muster::TaggedSeed(factory.registry()), &mut json)
            .unwrap();
    factory.insert_resource(&mut game.world, value).unwrap();
    assert_eq!(A::score(&mut game.world)[0].points, 40);
    assert!(
        factory.registry().components().iter().all(|info| !info.is_resource())
            && factory.registry().resources().len() == 1
    );

    says(
        &game.library(r#"(components: { "Score@2": () })"#).diagnostics(),
        &["error 1: is a resource"],
    );
    for (scene, expected) in [
        (
            r#"(version: 2, entities: [(components: { "Score@2": () })])"#,
            "error 1: a scene's `resources`",
        ),
        (r#"(version: 2, resources: { "Health": () }, entities: [])"#, "error 1: not a resource"),
    ] {
        says(
            &SceneLoader::new(&factory)
                .load(&mut game.world, scene.as_bytes(), Format::Ron)
                .err()
                .unwrap(),
            &[expected],
        );
    }
}

pub fn hold_entities_against_a_sweep<A: TestWorld>(mut game: Game<A>) {
    let (_, lost) = (with_leader(&mut game), game.spawn(6, None));
    assert_eq!(References::sweep(&game.factory, &mut game.world, []), [lost]);
    assert_eq!((game.visible(), A::score(&mut game.world).len()), (vec![5], 1));
}
