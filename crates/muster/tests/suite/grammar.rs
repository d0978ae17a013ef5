//! The readers take all that their formats allow, and whatever is written can be read again.

use crate::{fixture::*, support::*};
use muster::{Format, Hecs, Library, SceneLoader, SceneSaver, hecs::World, prelude::*};

/// The text after a load and a save in each of the formats, and last in its own again.
fn through(text: &str, own: Format, chain: &[Format]) -> String {
    let factory = Components::factory::<Hecs>();
    let (mut bytes, mut format) = (text.as_bytes().to_vec(), own);
    for &next in chain.iter().chain([&own]) {
        (bytes, format) = (save(&factory, &load(&factory, bytes, format).0, next), next);
    }
    crate::support::text(bytes)
}

fn chains() -> impl Iterator<Item = [Format; 2]> {
    FORMATS.into_iter().flat_map(|first| FORMATS.map(|second| [first, second]))
}

#[test]
fn literals_of_unknown_data_come_back_through_any_chain_of_formats() {
    let ron = [
        "1..5",
        "-1.5..=2e3",
        "..",
        "..=b'z'",
        "inf..",
        r#"b"a\xff""#,
        r##"br#"a"b"#"##,
        "-inf",
        "NaN",
        "1e400",
        "340282366920938463463374607431768211456",
    ];
    let toml = [
        "1979-05-27T07:32:00Z",
        "1979-05-27 07:32:00.5",
        "07:32:00",
        "inf",
        "-inf",
        "nan",
        "\"1979-05-27\"",
        "\"inf\"",
    ];
    let json = ["1e400", "-1e-400", "123456789012345678901234567890123456789012345", "\"1..5\""];
    for chain in chains() {
        for literal in ron {
            let text = through(
                &scene_of(&format!(r#""Mod": (a: {literal}), "Flat": (extra: {literal})"#)),
                Format::Ron,
                &chain,
            );
            assert_eq!(text.matches(&format!(": {literal}")).count(), 2, "{chain:?}: {text}");
        }
        for literal in toml {
            let text = through(
                &format!("[[entities]]\n[entities.components.Mod]\na = {literal}"),
                Format::Toml,
                &chain,
            );
            assert!(text.contains(&format!("\na = {literal}\n")), "{chain:?}: {text}");
        }
        for literal in json {
            let text = through(
                &format!(r#"{{"entities": [{{"components": {{"Mod": {{"a": {literal}}}}}}}]}}"#),
                Format::Json,
                &chain,
            );
            assert!(text.contains(&format!("\"a\": {literal}\n")), "{chain:?}: {text}");
        }
    }
}

#[test]
fn unknown_data_that_toml_cannot_hold_survives_it() {
    let deep = format!("{}1{}", "[".repeat(100), "]".repeat(100));
    for data in [
        "(a: 1, a: 2)",
        "(a: (b: 1, b: 2))",
        r#"{"k": 1, "k": 2}"#,
        r#"{A: 1, "A": 2}"#,
        "(a: r#x-y.z)",
        &deep,
    ] {
        let scene = scene_of(&format!(r#""Mod": {data}"#));
        let as_json = |chain: &[Format]| through(&scene, Format::Ron, chain);
        assert_eq!(as_json(&[Format::Toml, Format::Json]), as_json(&[Format::Json]), "{data}");
    }
}

#[test]
fn a_deep_value_is_read_again_in_every_format() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    for depth in 10..58 {
        let tree =
            (0..depth).fold(Tree::default(), |inner, _| Tree { label: 'a', branches: vec![inner] });
        let shape = (0..depth).fold(Shape::Point, |inner, _| Shape::Scaled(Box::new(inner)));
        world.spawn((
            Everything { tree, ..Everything::default() },
            Body { shape, ..Body::default() },
        ));
    }
    let saved = save(&factory, &world, Format::Ron);
    for format in FORMATS {
        assert!(
            save(&factory, &load(&factory, save(&factory, &world, format), format).0, Format::Ron)
                == saved
        );
    }
}

mod spellings {
    use super::*;
    use std::collections::BTreeMap;

    #[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
    pub struct Rare {
        #[serde(default)]
        pub byte: u8,
        #[serde(default, deserialize_with = "bytes")]
        pub bytes: Vec<u8>,
        #[serde(default)]
        pub span: std::ops::Range<i32>,
        #[serde(default)]
        pub part: Option<Part>,
        #[serde(default)]
        pub pair: Option<(u8, u8)>,
        #[serde(default)]
        pub wrap: Option<Wrap>,
        #[serde(default)]
        pub table: BTreeMap<u8, f32>,
    }

    #[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
    pub struct Part {
        pub a: u8,
    }

    #[derive(Debug, Clone, PartialEq, serde::Deserialize)]
    pub enum Wrap {
        Whole(Part),
        Pair((u8, u8)),
        Unit(()),
    }

    /// serde takes a `Vec<u8>` for a list, where Muster takes either spelling.
    fn bytes<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<u8>, D::Error> {
        match serde::Deserialize::deserialize(input)? {
            ron::Value::Bytes(bytes) => Ok(bytes),
            other => Err(serde::de::Error::custom(format!("{other:?} is not bytes"))),
        }
    }

    reflect_type!(Rare, {
        reflect_field!(byte);
        reflect_field!(bytes);
        reflect_field!(span);
        reflect_field!(part);
        reflect_field!(pair);
        reflect_field!(wrap);
        reflect_field!(table);
    });
    reflect_type!(Span as std::ops::Range<i32>, value, {
        reflect_field!(start);
        reflect_field!(end);
    });
    reflect_type!(Part, value, {
        reflect_field!(a);
    });
    reflect_type!(Wrap, value, {
        reflect_variant!(Whole, {
            reflect_field!(0);
        });
        reflect_variant!(Pair, {
            reflect_field!(0);
        });
        reflect_variant!(Unit, {
            reflect_field!(0);
        });
    });
    register_components! { pub struct List { all: [Rare] } }
}

#[test]
fn rare_spellings_mean_what_the_ron_crate_takes_them_for() {
    let (factory, unknowing) = (spellings::List::factory::<Hecs>(), Components::factory::<Hecs>());
    let unwrapping = "# /* a */ ! [ enable ( unwrap_variant_newtypes , implicit_some ) // ]\n ]\n";
    let cases = [
        ("", r"(byte: b'\xff', r#span: -1..+5)"),
        ("", r"(byte: b'\'', table: {1:2,3:4e-1,0x5/**/:1_0.})"),
        ("", "(bytes: b\"a\\xff\\u{e9}\\\n   z\", span: 0x1..0b11)"),
        ("", r##"(bytes: br#"a"\b"#, byte: 0o7_u8)"##),
        (unwrapping, "(part: Some(a: 1), pair: Some(1, 2))"),
        (unwrapping, "(wrap: Whole(a: 2), part: (a: 3))"),
        (unwrapping, "(wrap: Pair(1, 2))"),
        (unwrapping, "(wrap: Unit())"),
        ("#![enable(explicit_struct_names)]", "Rare(part: Some(Part(a: 1)))"),
    ];
    for (head, data) in cases {
        let wanted: spellings::Rare =
            ron::from_str(&format!("{head}{data}")).unwrap_or_else(|why| panic!("{data}: {why}"));
        let text = format!(r#"{head}Archetype(components: {{ "Rare": {data} }})"#);
        let (library, mut world) =
            (Library::from_texts([("A.ron", text)], factory.registry().schema()), World::new());
        says(&library.diagnostics(), &[]);
        let entity = library.compile(&factory).unwrap().spawn(&mut world, "A").unwrap();
        assert_eq!(*world.get::<&spellings::Rare>(entity).unwrap(), wanted);

        let scene = head.to_owned() + &scene_of(&format!(r#""Rare": {data}"#));
        let kept = FORMATS.map(|format| {
            (save(&unknowing, &load(&unknowing, &scene, Format::Ron).0, format), format)
        });
        for (bytes, format) in [(scene.into_bytes(), Format::Ron)].into_iter().chain(kept) {
            let (world, loaded) = load(&factory, bytes, format);
            assert_eq!(
                *world.get::<&spellings::Rare>(loaded.entities[0]).unwrap(),
                wanted,
                "{format:?}"
            );
        }
    }
}

#[test]
fn a_saved_toml_scene_that_is_cut_short_says_so() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    world.spawn_batch([(Flat::default(),), (Flat::default(),)]);
    let whole = text(SceneSaver::new(&factory).save(&world, Format::Toml).unwrap().bytes);
    let outcome = |text: &str| {
        SceneLoader::new(&factory).load(&mut World::new(), text.as_bytes(), Format::Toml)
    };
    for end in 0..whole.trim_end().len() {
        assert!(
            outcome(&whole[..end])
                .map_or(true, |loaded| loaded.warnings.iter().any(|one| one.code() == "damaged")),
            "{end}"
        );
    }
    let by_hand =
        whole.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
    for edited in [
        by_hand,
        whole.replace('\n', "\r\n"),
        format!("\u{feff}# the camp's entities\n{whole}[[entities]]"),
    ] {
        says(&outcome(&edited).unwrap().warnings, &[]);
    }
}
