//! Packs.

use super::*;
use crate::support::sealed;
use muster::SceneLoader;

const FILES: [(&str, &str); 4] = [
    (
        "archetypes/all.ron",
        r#"[
            Archetype(name: "Base", abstract: true, category: "Foes", components: { "Stats": (most: 40.0, scratch: 7), "Aim": () }),
            Archetype(name: "Ogre", aliases: ["Orc"], extends: ["Base"], children: { "lamp": (aliases: ["torch"], components: { "Lamp": () }) },
                components: { "Stats": (most: Multiply(2)), "Aim": (at: Child("lamp"), speed: 1.0), "Loot": (bakes: ["Bread"]) }),
        ]"#,
    ),
    (
        "records/Bread.ron",
        r#"Record(kind: "Recipe@2", aliases: ["Bap"], fields: (makes: "Ogre", seconds: 3.0))"#,
    ),
    (
        "scenes/cave.ron",
        r#"Scene(version: 1, entities: [(id: 0, archetype: "Ogre"), (parent: 0, child: "lamp", components: { "Lamp": (on: true) })])"#,
    ),
    ("art/not_packed.json", "[1]"),
];

fn packed() -> Vec<u8> {
    Project::in_memory(FILES, schema()).pack().unwrap()
}

#[track_caller]
fn has_all_of_it(project: &Project, most: f32) {
    let (factory, mut world) = (factory(), World::new());
    let prefabs = project.library().compile(&factory).unwrap();
    let ogre = prefabs.spawn(&mut world, "Orc").unwrap();
    assert_eq!(*world.get::<&Stats>(ogre).unwrap(), Stats { most, scratch: 7, ..Stats::default() });
    assert_eq!(vec![world.get::<&Aim>(ogre).unwrap().at], factory.children(&world, ogre));
    assert_eq!(
        prefabs.record("Bap"),
        Ok(&Recipe { makes: "Ogre".into(), seconds: 3.0, after: None })
    );
    assert!(
        prefabs.names().eq(["Ogre"])
            && prefabs.get("Base").unwrap_err().to_string().contains("abstract")
    );
    assert_eq!(prefabs.get("Ogre").unwrap().archetype().category(), Some("Foes"));
    assert!(project.scenes().eq([Path::new("scenes/cave.ron")]));
    says(
        &SceneLoader::new(&factory)
            .load_from(&mut world, project, "scenes/cave.ron")
            .unwrap()
            .warnings,
        &[],
    );
    assert_eq!(world.query::<&Lamp>().iter().filter(|lamp| lamp.on).count(), 1);
}

#[test]
fn give_what_the_texts_give() {
    let project = Project::from_pack(packed(), schema()).unwrap();
    says(&project.diagnostics(), &[]);
    has_all_of_it(&project, 80.0);
    assert_eq!(project.pack().unwrap(), packed());
}

/// Never change this file, nor what is expected of it.
#[test]
fn the_first_version_opens() {
    has_all_of_it(
        &Project::from_pack(include_bytes!("../../frozen/pack/v1.pack"), schema()).unwrap(),
        80.0,
    );
}

#[test]
fn take_mods_before_and_after() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        &[("a.ron", r#"Patch(target: "Base", components: { "Stats": (most: Add(10)) })"#)],
    );
    let mut project = Project::from_pack(packed(), schema()).unwrap();
    project.add_mod(&folder, Content::registry()).unwrap();
    has_all_of_it(&project, 100.0);
    let mut again = Project::from_pack(project.pack().unwrap(), schema()).unwrap();
    has_all_of_it(&again, 100.0);
    again.add_mod(&folder, Content::registry()).unwrap();
    has_all_of_it(&again, 120.0);
}

#[test]
fn one_for_other_components_is_read_from_its_texts() {
    let mut types = schema().types().to_vec();
    types[0].default.as_mut().unwrap().set_field("gold", 9_u8);
    let old = Project::in_memory(FILES, &Schema::new(schema().list().into(), types, Vec::new()))
        .pack()
        .unwrap();
    let project = Project::from_pack(old, schema()).unwrap();
    assert_eq!(codes(&project.diagnostics()), ["stale-schema"]);
    has_all_of_it(&project, 80.0);
}

#[test]
fn errors_are_not_packed_and_damage_is_refused() {
    assert_eq!(
        codes(
            &Project::in_memory([("A.ron", r#"(extends: ["B"])"#)], schema()).pack().unwrap_err()
        ),
        ["unknown-archetype"]
    );
    let (whole, factory) = (packed(), factory());
    assert_eq!(Project::from_pack(&b"Scene()"[..], schema()).unwrap_err().code(), "file-kind");
    for at in 13..whole.len() {
        assert_eq!(
            Project::from_pack(whole[..at].to_vec(), schema()).unwrap_err().code(),
            "damaged"
        );
        let mut body = whole[13..].to_vec();
        body[at - 13] ^= 3;
        assert_eq!(
            Project::from_pack([&whole[..13], &body].concat(), schema()).unwrap_err().code(),
            "damaged"
        );
        // With a checksum that fits, it may open, but must not panic.
        let sum = sealed(0, &body).split_off(body.len());
        if let Ok(Ok(prefabs)) = Project::from_pack([&whole[..9], &sum, &body].concat(), schema())
            .map(|project| project.library().compile(&factory))
        {
            prefabs.names().for_each(|name| _ = prefabs.spawn(&mut World::new(), name));
            let _ = prefabs.records::<Recipe>();
        }
    }
}
