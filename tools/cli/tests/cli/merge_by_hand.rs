//! Merging what only a person writes: ids that are used again, and other spellings.

use crate::merge::*;

const HALL: &str = r#"Scene(version: 2, entities: [
    (id: 0, components: { "Target": (entity: None) }),
    (id: "boss", archetype: "Guard", components: { "Transform": (position: (1.0, 2.0, 3.0)) }),
    (id: 2, archetype: "Crate", components: { "Transform": (position: (4.0, 5.0, 6.0)) }),
])
"#;

/// The text with one side of every conflict.
fn keeping(text: &str, side: &str) -> String {
    let mut now = side;
    let lines = text.lines().filter(|line| {
        let marker = [("<<<", "ours"), ("===", "theirs"), (">>>", side)]
            .into_iter()
            .find(|marker| line.starts_with(marker.0));
        now = marker.map_or(now, |marker| marker.1);
        marker.is_none() && now == side
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn edits_follow_an_entity_whose_id_has_gone_to_another() {
    let edits = changed(&changed(HALL, ("1.0", "7.0")), ("None", "Some(\"boss\")"));
    for (change, id) in [
        (("(id: \"boss\",", "(id: \"boss\", archetype: \"Imp\"),\n    (id: \"old\","), "\"old\""),
        (("(id: \"boss\",", "(id: \"boss\"),\n    (id: 9,"), "9"),
        (
            ("\"boss\", archetype: \"Guard\",", "\"chief\", archetype: \"Guard\", disabled: true,"),
            "\"chief\"",
        ),
    ] {
        let moved = changed(HALL, change);
        let expected = changed(&changed(&moved, ("1.0", "7.0")), ("None", &format!("Some({id})")));
        for (status, text, said) in [merged([HALL, &moved, &edits]), merged([HALL, &edits, &moved])]
        {
            assert_eq!((status, &text), (0, &expected), "{said}");
        }
    }
    let swapped = changed(&changed(HALL, ("id: 2", "id: \"boss\"")), ("id: \"boss\"", "id: 2"));
    assert_eq!(
        merged([HALL, &swapped, &edits]).1,
        changed(&changed(&swapped, ("1.0", "7.0")), ("None", "Some(2)"))
    );
}

#[test]
fn an_id_that_may_be_on_a_new_entity_takes_no_edit_in_silence() {
    let door = (
        "\"Crate\", components: { \"Transform\": (position: (4.0, ",
        "\"Door\", components: { \"Transform\": (position: (9.0, ",
    );
    for other in [("None", "Some(2)"), ("6.0", "6.5")] {
        let (status, _, said) = sides(HALL, door, other);
        assert!(status == 1 && said.contains("ours has `Door` for `Crate` in entity 2"), "{said}");
        // So is an archetype renamed.
        let (status, _, said) = sides(HALL, other, ("Crate", "Box"));
        assert!(status == 0 && said.contains("warning: theirs has `Box` for `Crate`"), "{said}");
    }
    assert_merges(HALL, door, ("1.0", "7.0"));
}

#[test]
fn an_element_with_another_key_conflicts_with_an_edit_of_the_old_one() {
    assert_eq!(
        conflict(sides(GUARD, ("rope", "chain"), ("count: 2", "count: 3"))),
        ["(id: \"chain\", count: 2)", "(id: \"rope\", count: 3)"]
    );
}

#[test]
fn a_removal_conflicts_with_an_override_and_other_edits_merge() {
    let base = "Archetype(\n    extends: [\"Guard\"],\n    components: {\n        \"Camera\": (fov: 60.0, far_plane: 5.0),\n    },\n)\n";
    let ours =
        changed(&changed(base, ("60.0", "70.0")), ("},\n", "},\n    remove: [\"Transform\"],\n"));
    let theirs = changed(base, ("5.0),", "9.0),\n        \"Transform\": (),"));
    let (status, text, _) = merged([base, &ours, &theirs]);
    let bare = |text: &str| text.split_whitespace().collect::<String>().replace("remove:[],", "");
    assert_eq!(
        (status, bare(&keeping(&text, "ours")), bare(&keeping(&text, "theirs"))),
        (1, bare(&ours.replace("5.0", "9.0")), bare(&theirs.replace("60.0", "70.0")))
    );

    let items = |edit: &str| format!("\"Inventory@2\": (items: {edit}), \"Camera\"");
    let [remove, change] =
        ["Remove([(id: \"key\")])", "Edit(change: [(where: (id: \"key\"), set: (count: 9))])"]
            .map(items);
    let (status, _, said) = sides(base, ("\"Camera\"", &remove), ("\"Camera\"", &change));
    assert!(status == 1 && said.contains("removed here too"), "{said}");
}

#[test]
fn toml_merges_however_each_side_spells_its_tables() {
    let base = "version = 2\nresources.WorldClock = {speed = 1.0}\n\n[[entities]]\nid = 0\narchetype = \"Guard\"\n";
    let added = |text: &str| format!("{base}{text}");
    let ours = added("\n# big\n[entities.components.Transform]\nscale = [2.0, 2.0, 2.0] # b\n");
    let ours = changed(
        &ours,
        ("resources.WorldClock = {speed = 1.0}", "\n[resources.WorldClock]\nspeed = 1.0"),
    );
    let expected = changed(&ours, ("1.0", "3.0")) + "position = [1.0, 0.0, 0.0]";
    for theirs in [
        "components.Transform.position = [1.0, 0.0, 0.0]\n",
        "components = { Transform = { position = [1.0, 0.0, 0.0] } }\n",
    ] {
        let (status, text, said) =
            merged([base, &ours, &changed(&added(theirs), ("speed = 1.0", "speed = 3.0"))]);
        assert_eq!((status, text.trim()), (0, &*expected), "{said}");
    }
    let (status, text, _) = merged([base, &ours, &added("remove = [\"Transform\"]\n")]);
    assert!(
        status == 1
            && !keeping(&text, "ours").contains("remove")
            && !keeping(&text, "theirs").contains("scale"),
        "{text}"
    );
}
