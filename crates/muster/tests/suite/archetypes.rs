//! Inheritance, children, references, overrides and libraries.

use crate::{fixture::*, support::says};
use muster::{ErrorKind, Hecs, Library, Overrides, glam::Vec3, hecs::World};

fn library(files: &[(&str, &str)]) -> Library {
    Library::from_texts(
        files.iter().map(|(name, text)| (format!("{name}.ron"), *text)),
        Components::registry().schema(),
    )
}

/// A field of the last file's root, as text.
#[track_caller]
fn resolved(files: &[(&str, &str)], component: &str, field: &str) -> String {
    let library = library(files);
    says(&library.diagnostics(), &[]);
    let archetype = library.get(files.last().unwrap().0).unwrap();
    archetype.entities()[0]
        .component(component)
        .map_or("absent".into(), |value| value.field(field).unwrap().to_string())
}

/// A field after a chain of archetypes that each set it.
#[track_caller]
fn after(component: &str, field: &str, values: &[&str]) -> String {
    let text = |(n, value): (usize, &&str)| {
        let parent = if n == 0 { String::new() } else { format!("\"A{}\"", n - 1) };
        (
            format!("A{n}"),
            format!("(extends: [{parent}], components: {{ \"{component}\": ({field}: {value}) }})"),
        )
    };
    let files: Vec<_> = values.iter().enumerate().map(text).collect();
    resolved(
        &files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(),
        component,
        field,
    )
}

#[test]
fn later_parents_win_and_a_shared_base_never_undoes_a_branch() {
    let files = [
        (
            "Base",
            r#"(category: "Things", components: { "Body": (mass: 1.0, layer: 1, material: "base") })"#,
        ),
        ("Left", r#"(extends: ["Base"], components: { "Body": (mass: 2.0, layer: 2) })"#),
        ("Right", r#"(extends: ["Base"], components: { "Body": (layer: 3) })"#),
        ("Both", r#"(extends: ["Left", "Right"])"#),
    ];
    assert_eq!(
        ["mass", "layer", "material"].map(|field| resolved(&files, "Body", field)),
        ["2.0", "3", "\"base\""]
    );
    assert_eq!(library(&files).get("Both").unwrap().category(), Some("Things"));
}

#[test]
fn merging_goes_all_the_way_down() {
    assert_eq!(after("Body", "position", &["(1.0, 2.0, 3.0)", "(y: 7.0)"]), "(1.0, 7.0, 3.0)");
    assert_eq!(
        after("Body", "shape", &["Sphere(hollow: true)"]),
        "Sphere(radius: 0.5, hollow: true)"
    );
    assert_eq!(
        after("Body", "shape", &["Sphere(hollow: true)", "Point", "Sphere(radius: 2.0)"]),
        "Sphere(radius: 2.0, hollow: false)"
    );
    assert_eq!(
        after("Bag", "held", &[r#"Some((id: "axe", count: 2))"#, "Some((count: 3))"]),
        r#"Some((id: "axe", count: 3))"#
    );
    assert_eq!(
        after("Bag", "held", &[r#"Some((id: "axe", count: 2))"#, "None", r#"Some((id: "bow"))"#]),
        r#"Some((id: "bow", count: 1))"#
    );
    let replaced = library(&[
        ("A", r#"(components: { "Body": (shape: Point) })"#),
        ("B", "(extends: [\"A\"],\ncomponents: { \"Body\": (shape: Sphere()) })"),
    ]);
    says(&replaced.diagnostics(), &["error 2: Sphere needs `radius`"]);
}

#[test]
fn lists_and_maps_are_replaced_unless_they_are_edited() {
    let items = r#"[(id: "a", count: 2), (id: "b")]"#;
    assert_eq!(after("Bag", "items", &[items, r#"[(id: "c")]"#]), r#"[(id: "c", count: 1)]"#);
    assert_eq!(
        after("Bag", "items", &[items, r#"Remove([(id: "a")])"#, r#"Append([(id: "c")])"#]),
        r#"[(id: "b", count: 1), (id: "c", count: 1)]"#
    );
    assert_eq!(
        after("Bag", "tags", &[r#"["b", "c"]"#, r#"Edit(remove: ["c"], append: ["a", "b"])"#]),
        r#"["a", "b"]"#
    );
    assert_eq!(
        after(
            "Bag",
            "slots",
            &[r#"{1: (id: "a"), 2: (id: "b")}"#, "Edit(remove: [1], append: {2: (count: 5)})"]
        ),
        r#"{2: (id: "b", count: 5)}"#
    );
    says(
        &library(&[("A", r#"(components: { "Bag": (tags: Remove(["x"])) })"#)]).diagnostics(),
        &["warning 1: nothing is removed"],
    );
}

#[test]
fn a_removal_is_inherited_and_a_component_added_again_starts_afresh() {
    let files = [
        ("A", r#"(components: { "Body": (mass: 5.0) })"#),
        ("B", r#"(extends: ["A"], remove: ["Body"])"#),
        ("C", r#"(extends: ["B"])"#),
        ("D", r#"(extends: ["C"], components: { "Body": (layer: 1) })"#),
    ];
    assert_eq!(
        (resolved(&files[..3], "Body", "mass"), resolved(&files, "Body", "mass")),
        ("absent".into(), "1.0".into())
    );
}

const FAMILY: [(&str, &str); 3] = [
    (
        "Torch",
        r#"(components: { "Body": (mass: 2.0), "Links": (target: Some(Child("flame"))) }, children: { "flame": (components: { "Links": (target: Some(Root)) }) })"#,
    ),
    (
        "Guard",
        r#"(components: { "Links": (squad: [Root, Child("torch/flame")]) }, children: { "hat": (), "torch": (extends: ["Torch"], components: { "Body": (layer: 1) }) })"#,
    ),
    (
        "Chief",
        r#"(extends: ["Guard"], remove_children: ["hat"], children: { "torch": (extends: ["Torch"], components: { "Body": (material: "gold") }) })"#,
    ),
];

#[test]
fn children_merge_by_name_and_references_stay_inside_each_instance() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let prefabs = library(&FAMILY).compile(&factory).unwrap();
    let mut roots = prefabs.get("Chief").unwrap().spawn_batch(&mut world, 20).unwrap();
    roots.push(prefabs.spawn(&mut world, "Chief").unwrap());
    assert_eq!(world.len(), 63);
    for root in roots {
        let [_, torch, flame] = factory.subtree(&world, root)[..] else {
            panic!("the hat is removed")
        };
        let (links, body) = (
            |entity| (*world.get::<&Links>(entity).unwrap()).clone(),
            world.get::<&Body>(torch).unwrap(),
        );
        assert_eq!(
            (links(root).squad, links(torch).target, links(flame).target),
            (vec![root, flame], Some(flame), Some(torch))
        );
        assert_eq!((body.mass, body.layer, &*body.material), (2.0, 1, "gold"));
    }
    assert!(prefabs.spawn(&mut world, "Cheif").unwrap_err().message().contains("`Chief`"));
}

#[test]
fn overrides_apply_to_one_spawn_or_spawn_nothing() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let prefabs = library(&FAMILY).compile(&factory).unwrap();
    let (guard, outsider) = (prefabs.get("Guard").unwrap(), world.spawn(()));
    let overrides = Overrides::new()
        .set("Body.position", Vec3::X)
        .set("torch/Body.layer", 9)
        .set("Links.target", Some(outsider));
    let root = guard.spawn_with(&mut world, &overrides).unwrap();
    assert_eq!(
        (world.get::<&Body>(root).unwrap().position, world.get::<&Links>(root).unwrap().target),
        (Vec3::X, Some(outsider))
    );
    assert_eq!(world.get::<&Body>(factory.children(&world, root)[1]).unwrap().layer, 9);
    for (target, kind) in [
        ("Body.mass", ErrorKind::OutOfRange),
        ("troch/Body.mass", ErrorKind::UnknownName),
        ("Bdoy.mass", ErrorKind::UnknownName),
    ] {
        assert_eq!(
            guard.spawn_with(&mut world, &overrides.clone().set(target, -1.0)).unwrap_err().kind(),
            kind
        );
    }
    assert_eq!(world.len(), 5);
}

#[test]
fn settings_are_read_as_a_file_is() {
    let guard = library(&FAMILY).get("Guard").unwrap();
    let settings = [
        r#"Bag.items=[(id: "a")]"#,
        "Bag.items[0].count=7",
        r#"Bag.stats["a=b"]=3"#,
        "torch/Body.shape.radius=2",
        r#"Links.target=Some(Child("hat"))"#,
    ];
    let (changed, warnings) = guard.with_settings(settings).unwrap();
    says(&warnings, &[]);
    assert!(
        changed.entities()[0]
            .component("Bag")
            .unwrap()
            .to_string()
            .starts_with(r#"(items: [(id: "a", count: 7)], stats: {"a=b": 3}"#)
    );
    assert!(changed.entities()[2].component("Body").unwrap().to_string().contains("radius: 2.0"));
    let bad = [
        ("Body.mass=2,5", "2.5"),
        ("Body.mass=-1", "out of range"),
        ("Body.mas=1", "`mass`"),
        ("Bag.items[0].count=1", "length is 0"),
        ("cap/Body.mass=1", "no child"),
        ("Body.mass", "needs `=`"),
    ];
    for (setting, words) in bad {
        says(&guard.with_settings([setting]).unwrap_err(), &[&format!("error 1: {words}")]);
    }
}

#[test]
fn each_value_knows_where_it_came_from() {
    let library = library(&[
        (
            "A",
            "(components: {\n\"Body\": (position: (1.0, 2.0, 3.0)),\n\"Bag\": (tags: [\"a\"]) })",
        ),
        (
            "B",
            "(extends: [\"A\"], components: { \"Body\": (position: (y: 7.0)),\n\"Bag\": (tags: Append([\"b\"])) })",
        ),
    ]);
    let all = library.provenance("B").unwrap();
    let origin =
        |path: &str| format!("{:?}", all.iter().find(|value| value.path == path).unwrap().set_at);
    assert_eq!(
        ["position.x", "position.y", "mass", "tags"].map(origin),
        ["[A.ron:2:21]", "[B.ron:1:55]", "[]", "[A.ron:3:15, B.ron:2:15]"]
    );
}

#[test]
fn every_problem_of_every_file_is_reported_and_the_rest_still_works() {
    let library = library(&[
        ("A", r#"(extends: ["B"])"#),
        ("B", "(\nchildren: { \"c\": (extends: [\"C\"]) })"),
        ("C", r#"(extends: ["A"])"#),
        ("D", "(extends: [\"Fien\"],\ncompnents: {})"),
        (
            "E",
            r#"(components: { "Links": (target: Some(Child("hta"))) }, children: { "hat": () })"#,
        ),
        ("F", r#"(name: "Twin")"#),
        ("Fine", "()"),
        ("G", r#"(name: "Twin")"#),
        ("Heir", r#"(extends: ["D"])"#),
    ]);
    says(
        &library.diagnostics(),
        &[
            "error 1: C -> A -> B -> C",
            "error 1: `Fine`",
            "error 2: `components`",
            "error 1: `hat`",
            "error 1: defined twice",
        ],
    );
    assert_eq!(
        library.names().filter(|name| library.get(name).is_ok()).collect::<Vec<_>>(),
        ["Fine"]
    );
    assert_eq!(
        (library.get("Heir").unwrap_err().len(), library.get("A").unwrap_err().len()),
        (2, 1)
    );
    assert!(library.compile(&Components::factory::<Hecs>()).is_err());
}

#[test]
fn long_chains_and_multiplying_children_are_refused() {
    let schema = Components::registry().schema();
    let chain = (0..3000).map(|n| {
        (
            format!("A{n}.ron"),
            if n == 0 { "()".into() } else { format!("(extends: [\"A{}\"])", n - 1) },
        )
    });
    says(&Library::from_texts(chain, schema).diagnostics(), &["error 1: more than 256 deep"]);
    let children =
        |n: usize| (0..50).map(|c| format!("\"c{c}\": (extends: [\"B{n}\"]),")).collect::<String>();
    let bomb = (0..8).map(|n| {
        (
            format!("B{n}.ron"),
            if n == 0 { "()".into() } else { format!("(children: {{ {} }})", children(n - 1)) },
        )
    });
    says(&Library::from_texts(bomb, schema).diagnostics(), &["error 1: more than 100000 entities"]);
}

#[test]
fn inherited_fields_and_properties_are_written_like_any_other() {
    let factory = crate::objects::Objects::factory::<Hecs>();
    let compile = |text: &str| {
        Library::from_texts([("A.ron", text)], factory.registry().schema()).compile(&factory)
    };
    let mut world = World::new();
    let entity = compile(r#"(components: { "Dragon": (health: 9.0), "Span": (low: 5, high: 6) })"#)
        .unwrap()
        .spawn(&mut world, "A")
        .unwrap();
    let (world, loaded) = crate::support::load(
        &factory,
        crate::support::save(&factory, &world, muster::Format::Binary),
        muster::Format::Binary,
    );
    assert_eq!(loaded.entities, [entity]);
    assert_eq!(
        (
            factory.get(&world, entity, "Dragon").unwrap().get("health"),
            factory.get(&world, entity, "Span").unwrap().get("low")
        ),
        (Ok(9.0_f32), Ok(5))
    );
    says(
        &compile("(components: { \"Span\": (\nlow: 5) })").unwrap_err(),
        &["error 2: 5 is above 1"],
    );
    says(&compile(r#"(components: { "Span": (length: 5) })"#).unwrap_err(), &["error 1: computed"]);
}
