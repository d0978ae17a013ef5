//! Whatever goes out comes back bit for bit: as text, as a scene, and through serde.

use crate::{fixture::*, strategies::*, support::*};
use muster::{
    Format, Hecs, OwnedValue, Scene, SceneSaver, Tagged, TaggedSeed, TypeInfo, Value, ValueMut,
    ValueRef, hecs::World, prelude::*,
};
use proptest::{collection::vec, prelude::*};
use serde::de::DeserializeSeed;

// A build in which every component is unknown.
register_components! { struct Nothing {} }

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn text_sets_the_value_that_it_was_got_from(original in everything(), other in everything()) {
        let (mut whole, mut by_field) = (other.clone(), other);
        let text = ValueRef::new(&original).get_text("").unwrap();
        ValueMut::new(&mut whole).set_text("", &text).unwrap();
        for field in TypeInfo::of::<Everything, _>().fields() {
            ValueMut::new(&mut by_field).set_text(field.name(), &ValueRef::new(&original).get_text(field.name()).unwrap()).unwrap();
        }
        prop_assert_eq!(ValueRef::new(&whole), ValueRef::new(&original));
        prop_assert_eq!(ValueRef::new(&by_field), ValueRef::new(&original));
        prop_assert!(ron::value::RawValue::from_ron(&text).is_ok(), "the ron crate refuses {}", text);
    }

    #[test]
    fn a_diff_turns_one_value_into_the_other(mut old in everything(), new in everything()) {
        let patch = ValueRef::new(&old).diff(ValueRef::new(&new)).unwrap().unwrap();
        ValueMut::new(&mut old).apply(&patch).unwrap();
        prop_assert_eq!(ValueRef::new(&old), ValueRef::new(&new));
    }

    #[test]
    fn a_scene_returns_every_bit_in_every_format(all in everything(), flats in vec(flat(), 0..20)) {
        let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
        let mut originals: Vec<_> = flats.iter().map(|flat| world.spawn((flat.clone(), Marker))).collect();
        originals.extend([world.spawn((all, Body::default())), world.spawn(())]);
        for format in FORMATS {
            let bytes = save(&factory, &world, format);
            let compact = SceneSaver::new(&factory).compact().save(&world, format).unwrap().bytes;
            for source in [&bytes, &compact] {
                let (loaded_world, loaded) = load(&factory, source, format);
                says(&loaded.warnings, &[]);
                for (&old, &new) in originals.iter().zip(&loaded.entities) {
                    prop_assert_eq!(factory.components(&world, old), factory.components(&loaded_world, new));
                    for info in factory.components(&world, old).unwrap() {
                        let (old, new) = (factory.get(&world, old, info).unwrap(), factory.get(&loaded_world, new, info).unwrap());
                        prop_assert_eq!(old.view(), new.view());
                    }
                }
                prop_assert!(save(&factory, &loaded_world, format) == bytes, "{:?} changes on a second save", format);
            }
            match format {
                Format::Ron => prop_assert!(ron::value::RawValue::from_ron(&text(bytes)).is_ok()),
                Format::Json => prop_assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok()),
                _ => {}
            }
        }
    }

    #[test]
    fn unknown_data_survives_any_chain_of_formats(all in everything(), flat in flat(), chain in vec(0..4_usize, 3)) {
        let (full, blind, mut world) = (Components::factory::<Hecs>(), Nothing::factory::<Hecs>(), World::new());
        world.spawn((all, flat));
        let (mut bytes, mut format) = (save(&full, &world, FORMATS[chain[0]]), FORMATS[chain[0]]);
        for &next in &chain[1..] {
            (bytes, format) = (save(&blind, &load(&blind, &bytes, format).0, FORMATS[next]), FORMATS[next]);
        }
        prop_assert_eq!(text(save(&full, &load(&full, &bytes, format).0, Format::Ron)), text(save(&full, &world, Format::Ron)));
    }

    #[test]
    fn a_scene_converts_with_the_schema_alone(all in everything(), flat in flat(), from in 0..4_usize, to in 0..4_usize) {
        let (factory, mut world, folder) = (Components::factory::<Hecs>(), World::new(), tempfile::tempdir().unwrap());
        world.spawn((all, flat, Body::default()));
        let path = folder.path().join("scene").with_extension(FORMATS[from].extension());
        SceneSaver::new(&factory).save_file(&world, &path).unwrap();
        let (scene, _) = Scene::read(&path, factory.registry().schema(), true).unwrap();
        prop_assert!(scene.to_bytes(FORMATS[to]).unwrap() == save(&factory, &world, FORMATS[to]));
    }

    #[test]
    fn a_tagged_component_goes_through_any_serde_format(all in everything()) {
        let (tagged, seed, original) = (Tagged::new(ValueRef::new(&all)), TaggedSeed(Components::registry()), OwnedValue::new(all.clone()));
        let (json, ron) = (serde_json::to_string(&tagged).unwrap(), ron::to_string(&tagged).unwrap());
        let (toml, bytes) = (toml::to_string(&tagged.without_null()).unwrap(), postcard::to_stdvec(&tagged).unwrap());
        prop_assert_eq!(&seed.deserialize(&mut serde_json::Deserializer::from_str(&json)).unwrap(), &original);
        prop_assert_eq!(&seed.deserialize(&mut ron::Deserializer::from_str(&ron).unwrap()).unwrap(), &original);
        prop_assert_eq!(&seed.deserialize(toml::Deserializer::parse(&toml).unwrap()).unwrap(), &original);
        prop_assert_eq!(&seed.deserialize(&mut postcard::Deserializer::from_bytes(&bytes)).unwrap(), &original);
    }
}

#[test]
fn a_tagged_component_is_read_by_its_old_names_and_refuses_unknown_ones() {
    let read = |json| {
        TaggedSeed(Components::registry())
            .deserialize(&mut serde_json::Deserializer::from_str(json))
    };
    assert_eq!(
        read(r#"{"RigidBody": {"weight": 3}}"#).unwrap().view().get_value("mass"),
        Ok(Value::F32(3.0))
    );
    assert!(
        read(r#"{"Body": {"mas": 3}}"#).unwrap_err().to_string().contains("did you mean `mass`?")
    );
    assert!(read("{}").unwrap_err().to_string().contains("exactly one component"));
    assert!(
        toml::to_string(&Tagged::new(ValueRef::new(&Bag::default()))).is_err(),
        "a None is refused, not left out"
    );
}

#[test]
fn text_may_be_partial_or_bare_and_a_bad_one_changes_nothing() {
    let (mut body, mut bag) = (Body::default(), Bag::default());
    for (path, text) in [
        ("material", "C:\\ice, wet"),
        ("position", "1, 2, 3"),
        ("position", "(y: 7)"),
        ("shape", "Sphere(hollow: true)"),
        ("type", "None"),
    ] {
        ValueMut::new(&mut body).set_text(path, text).unwrap();
    }
    assert_eq!(
        (&*body.material, body.position.to_array(), body.r#type),
        ("C:\\ice, wet", [1.0, 7.0, 3.0], Kind::None)
    );
    assert_eq!(body.shape, Shape::Sphere { radius: 0.5, hollow: true });
    ValueMut::new(&mut bag).set_text("stats", r#"Append({"str": 3})"#).unwrap();
    assert_eq!(bag.stats["str"], 3);

    let before = body.clone();
    for (path, text, words) in [
        ("mass", "2,5", "2.5"),
        ("mass", "", "empty"),
        ("mass", "-1", "out of range"),
        ("speed", "1", "read-only"),
        ("", "(mass: 2, tpye: Static)", "`type`"),
    ] {
        let error = ValueMut::new(&mut body).set_text(path, text).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
    assert_eq!(body, before);
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_unicode_comes_back() {
    let path = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(vec![b'a', 0xff]);
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    world.spawn((Everything { path: path.clone().into(), ..Default::default() },));
    for format in FORMATS {
        let (world, loaded) = load(&factory, save(&factory, &world, format), format);
        assert_eq!(world.get::<&Everything>(loaded.entities[0]).unwrap().path, path);
    }
}
