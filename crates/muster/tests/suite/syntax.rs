//! The parser: against `ron` and `serde_json`, on slips, and on noise.

use crate::{fixture::*, strategies::*, support::*};
use muster::{Format, Hecs, Library, SceneLoader, ValueMut, ValueRef, hecs::World, prelude::*};
use proptest::{collection::vec, prelude::*};

fn library(components: &str) -> Library {
    Library::from_texts(
        [("A.ron", format!("Archetype(\n    components: {{\n        {components}\n    }},\n)\n"))],
        Components::registry().schema(),
    )
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn what_the_ron_crate_writes_is_read_alike(all in everything(), pretty in any::<bool>(), raw in any::<bool>()) {
        fn spelt(value: &impl serde::Serialize, pretty: bool, raw: bool) -> String {
            let config = ron::ser::PrettyConfig::new().escape_strings(!raw).number_suffixes(true);
            if pretty { ron::ser::to_string_pretty(value, config) } else { ron::to_string(value) }.unwrap()
        }
        // Text that looks like a Windows path is refused on purpose, and raw line ends are normalised.
        prop_assume!(all.by_name.iter().flat_map(|(key, value)| value.iter().chain([key])).all(|text| !text.contains(['.', '\r'])));
        let mut read = Everything::default();
        let fields = [("small", spelt(&all.small, pretty, raw)), ("array", spelt(&all.array, pretty, raw)), ("letter", spelt(&all.letter, pretty, raw)),
            ("by_name", spelt(&all.by_name, pretty, raw)), ("wait", spelt(&all.wait, pretty, raw)), ("single", spelt(&all.single, pretty, raw))];
        for (field, text) in fields.iter().filter(|field| !field.1.contains("NaN")) {
            ValueMut::new(&mut read).set_text(*field, text).unwrap();
            prop_assert_eq!(ValueRef::new(&read).get_value(*field), ValueRef::new(&all).get_value(*field), "{}", text);
        }
    }

    #[test]
    fn a_number_that_ron_reads_is_read_alike(digits in "[+-]?(0x[0-9a-f_]{1,6}|0b[01]{1,9}|[0-9][0-9_]{0,9}|[0-9]{0,4}\\.[0-9]{0,9}(e[+-]?[0-9]{1,2})?)") {
        let mut read = Everything::default();
        if let Ok(expected) = ron::from_str::<i64>(&digits) {
            ValueMut::new(&mut read).set_text("wide.0", &digits).unwrap();
            prop_assert_eq!(read.wide.0, expected);
        }
        if let Ok(expected) = ron::from_str::<f64>(&digits) {
            ValueMut::new(&mut read).set_text("double", &digits).unwrap();
            prop_assert_eq!(read.double.to_bits(), expected.to_bits());
        }
    }

    #[test]
    fn what_serde_json_writes_is_read_alike(text in words().prop_filter("not a path", |text| !text.contains('.')), x in -1e30..1e30_f32) {
        let scene = serde_json::json!({"version": 1, "entities": [{"id": 0, "components": {"Flat": {"text": text, "x": x}}}]});
        let (world, loaded) = load(&Components::factory::<Hecs>(), scene.to_string(), Format::Json);
        prop_assert_eq!(&*world.get::<&Flat>(loaded.entities[0]).unwrap(), &Flat { text, x, ..Flat::default() });
    }

    #[test]
    fn noise_never_panics_and_a_refusal_spawns_nothing(format in 0..4_usize, edits in vec((any::<prop::sample::Index>(), 0..3_usize, "[\\]\\[(){},:\"'\\\\/*#=@.\n0-9a-z é-]{0,3}"), 1..4)) {
        let (factory, mut world, format) = (Components::factory::<Hecs>(), World::new(), FORMATS[format]);
        let first = world.spawn((Flat::default(), Body::default(), Bag { items: vec![item("é", 1)], ..Bag::default() }));
        world.spawn((Links { squad: vec![first], ..Links::default() }, Flat::default()));
        let mut bytes = save(&factory, &world, format);
        for (at, length, noise) in edits {
            let at = at.index(bytes.len() - 3);
            bytes.splice(at..at + length, noise.bytes());
        }
        if let Err(found) = SceneLoader::new(&factory).load(&mut world, &bytes, format) {
            prop_assert!(found.has_errors() && !found.to_string().is_empty());
            prop_assert_eq!(world.len(), 2);
        }
        let as_archetype = Library::from_texts([("A.ron", String::from_utf8_lossy(&bytes))], factory.registry().schema());
        prop_assert!(!as_archetype.diagnostics().to_string().is_empty());
    }
}

#[test]
fn a_spelling_with_one_meaning_is_read_with_a_warning() {
    let cases = [
        (r#""Body": (mass = 2.0)"#, "mass: 2.0"),
        (r#""Body": (mass: 2.0; layer: 1)"#, "layer: 1"),
        (r#"Body: (mass: 2.0)"#, "mass: 2.0"),
        (r#""Body": {"mass": 2.0}"#, "mass: 2.0"),
        (r#""Body": (mass: "2.5")"#, "mass: 2.5"),
        (r#""Body": (position: (x: −1.5))"#, "(-1.5, 0.0, 0.0)"),
        (r#""Body": (position: (g: 1.0))"#, "(0.0, 1.0, 0.0)"),
        (r#""Body": (layer: 1e1)"#, "layer: 10"),
        (r#""Body": (material: 'ice')"#, "\"ice\""),
        (r#""Body": (type: Kind::Static)"#, "Static"),
        (r#""Body": (type: STATIC)"#, "Static"),
        (r#""Body": (type: Fixed)"#, "Static"),
        (r#""Body": (weight: 2.0)"#, "mass: 2.0"),
        (r#""Body": (drag: 2.0)"#, "mass: 1.0"),
        (r#""RigidBody": (mass: 2.0)"#, "mass: 2.0"),
        ("\"Body\": (mass: 2.0) # heavy", "mass: 2.0"),
        (r#""Flat": (flag: yes)"#, "flag: true"),
        (r#""Bag": (held: (id: "axe"))"#, "Some((id: \"axe\", count: 1))"),
    ];
    for (components, expected) in cases {
        let library = library(components);
        says(&library.diagnostics(), &["warning 3: "]);
        let value = library.get("A").unwrap().entities()[0].components[0].1.to_string();
        assert!(value.contains(expected), "{components} gave {value}");
    }
}

#[test]
fn a_slip_gets_one_message_that_names_its_cause() {
    let cases = [
        (r#""Body": (mass: 1,000)"#, "or 1000 if the comma marks thousands"),
        (r#""Body": (mass: 5 kg)"#, "no spaces, units"),
        (r#""Body": (mass: 50%)"#, "0.5 for 50%"),
        (r#""Body": (mass: 1e-60)"#, "too small for f32"),
        (r#""Body": (mass: )"#, "a value is missing"),
        (r#""Body": (mass: 1.0,, layer: 1)"#, "remove the comma"),
        (r#""Body": (layer: 300)"#, "does not fit in u8"),
        (r#""Body": (material: ice)"#, "\"ice\""),
        (r#""Body": (material: wet ice)"#, "\"wet ice\""),
        (r#""Body": (material: "ice),"#, "no closing quote"),
        (r#""Body": (material: "art\stone")"#, "backslash"),
        (r#""Body": (material: "art\new")"#, "\"art/new\""),
        (r#""Body": (position: 2.0)"#, "(2.0, 2.0, 2.0)"),
        (r#""Body": (position: (1,5, 2,5, 0,0))"#, "needs 3 values"),
        (r#""Body": (position: #ff8800)"#, "colour"),
        (r#""Body": (position: (1.0, 2.0, 3.0])"#, "expected `)`"),
        (r#"Body": (mass: 2.0)"#, "no opening quote"),
        (r#""Body": mass: 2.0, layer: 1), "Flat": ()"#, "opening `(`"),
        (r#""Body": (position: Quat(1, 2, 3))"#, "needs a Vec3"),
        (r#""Body": (position: Vec2(1, 2, 3))"#, "needs a Vec3"),
        (r#""Body": (material: "art\x41.mat")"#, "backslash"),
        (r#""Body": (type: Static(3))"#, "takes no values"),
        (r#""Body": (2.0)"#, "name each field"),
        (r#""Body": (mass: 2.0)),"#, "expected `}`"),
        ("\"Body\": (mass: 2.0,\n        \"Flat\": (x: 1.0),", "this `(` is never closed"),
        (r#""Body": (mass: 1.0, weight: 2.0)"#, "given twice"),
        (r#""Body@x": ()"#, "not a version"),
        (r#""Item": ()"#, "a value inside components"),
        (r#""Bag": (tags: ["a", "a"])"#, "given twice"),
        (r#""Bag": (stats: {"str": 21})"#, "0 to 20"),
        (r#""Bag": (items: [(count: 2)])"#, "needs `id`"),
        (r#""Links": (target: Some("torch"))"#, "Child(\"torch\")"),
        ("/* \"Body\": ()", "never closed"),
    ];
    for (components, words) in cases {
        let errors = library(components)
            .diagnostics()
            .into_iter()
            .filter(|found| found.is_error())
            .collect();
        says(&errors, &[&format!("error 3: {words}")]);
    }
}

#[test]
fn depth_and_floods_are_cut_short() {
    says(&library(&"[".repeat(100_000)).diagnostics(), &["error 3: nested more than 128 deep"]);
    let flood = library(&(0..2000).map(|n| format!("\"Nope{n}\": (),\n")).collect::<String>())
        .diagnostics();
    assert_eq!((flood.len(), flood[0].message()), (501, "1500 more errors are not shown"));
    assert!(!library("\"\u{1b}[31m\": ()").diagnostics().to_string().contains('\u{1b}'));
}
