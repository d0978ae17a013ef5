//! Getting and setting by name and by path.

use crate::fixture::*;
use muster::{ErrorKind, FieldPath, Rules, TypeInfo, Value, ValueMut, ValueRef, glam::Vec3};

fn bag() -> Bag {
    Bag {
        items: vec![item("rope", 1), item("coin", 5), item("key", 2)],
        stats: [("str".into(), 10), ("a.b]\"".into(), 1)].into(),
        slots: [(3, item("hat", 1))].into(),
        ..Bag::default()
    }
}

#[test]
fn typed_values_go_in_and_come_out() {
    let mut body = Body::default();
    let mut value = ValueMut::new(&mut body);
    value.set("mass", 2.5_f32).unwrap();
    value.set("position", Vec3::ONE).unwrap();
    value.set("position.y", 7.0).unwrap();
    value.set("material", "ice").unwrap();
    value.set("type", "Fixed").unwrap();
    value.set("shape.radius", 3).unwrap();
    assert_eq!(value.view().get::<f32>("weight"), Ok(2.5));
    assert_eq!(value.view().get::<Kind>("type"), Ok(Kind::Static));
    assert_eq!((body.position, &*body.material), (Vec3::new(1.0, 7.0, 1.0), "ice"));
    assert_eq!(body.shape, Shape::Sphere { radius: 3.0, hollow: false });
}

#[test]
fn paths_reach_into_lists_maps_options_and_boxes() {
    let mut bag = Bag { held: Some(item("axe", 1)), ..bag() };
    let mut value = ValueMut::new(&mut bag);
    for path in
        ["items[2].count", "stats[\"str\"]", r#"stats["a.b]\""]"#, "slots[3].count", "held.count"]
    {
        value.set(path, 12).unwrap();
        assert_eq!(value.view().get_value(path), Ok(Value::Int(12)), "{path}");
    }
    assert_eq!((bag.items[2].count, bag.stats["str"], bag.slots[&3].count), (12, 12, 12));

    let mut all = Everything {
        grid: [((-1, 2), Shape::Capsule(1.0, 2.0))].into(),
        by_kind: [(Kind::Static, 0.0)].into(),
        ..Default::default()
    };
    for path in [
        "grid[(-1, 2)].1",
        "by_kind[Static]",
        "boxed.0",
        "matrix.w_axis.x",
        "maths.1.w",
        "affine.w_axis.z",
    ] {
        ValueMut::new(&mut all).set(path, 9.0).unwrap();
        assert_eq!(ValueRef::new(&all).get::<f32>(path), Ok(9.0), "{path}");
    }
    assert_eq!((all.matrix.w_axis.x, all.affine.translation.z, all.boxed.0), (9.0, 9.0, 9.0));
}

#[test]
fn a_refused_write_changes_nothing_and_says_why() {
    let whole = Value::fields([("material", "ice".into()), ("mass", Value::F32(-1.0))]);
    let cases = [
        (
            "mas",
            Value::F32(1.0),
            ErrorKind::UnknownName,
            "Body.mas: there is no field `mas`; did you mean `mass`?",
        ),
        ("mass", "heavy".into(), ErrorKind::WrongType, "Body.mass: expected f32, found \"heavy\""),
        ("mass", Value::F32(f32::NAN), ErrorKind::OutOfRange, "NaN is out of range"),
        ("mass", Value::F64(1e39), ErrorKind::WrongType, "too large for f32"),
        ("position.x", Value::F32(2e3), ErrorKind::OutOfRange, "it must be -1000.0 to 1000.0"),
        (
            "position",
            Value::Tuple(vec![1.into(), 2.into()]),
            ErrorKind::WrongType,
            "Vec3 needs 3 values, found 2",
        ),
        ("speed", Value::F32(1.0), ErrorKind::ReadOnly, "`speed` is read-only"),
        ("layer", 1.into(), ErrorKind::ArchetypeOnly, "not on an instance"),
        ("solver_handle", 1.into(), ErrorKind::UnknownName, "no field"),
        ("type", Value::variant("Statik"), ErrorKind::UnknownName, "did you mean `Static`?"),
        ("shape", Value::variant("Capsule"), ErrorKind::MissingField, "`0` and `1` are missing"),
        ("shape.0", 1.into(), ErrorKind::NoSuchElement, "the value is now `Sphere`"),
        ("mass[0]", 1.into(), ErrorKind::WrongType, "f32 cannot be indexed"),
        ("position..x", 1.into(), ErrorKind::Syntax, "column 10"),
        ("position.", 1.into(), ErrorKind::Syntax, "expected a field name"),
        ("", whole, ErrorKind::OutOfRange, "Body.mass: -1.0 is out of range"),
    ];
    for (path, value, kind, words) in cases {
        let mut body = Body::default();
        let error = ValueMut::new(&mut body).set_value(path, &value).unwrap_err();
        assert_eq!(ValueMut::new(&mut body).set(path, value), Err(error.clone()));
        assert!(error.kind() == kind && error.to_string().contains(words), "{path}: {error:?}");
        assert_eq!(body, Body::default());
    }
}

#[test]
fn typed_writes_are_checked_as_well() {
    let (mut body, mut bag) = (Body::default(), bag());
    let kind = |result: Result<(), muster::Error>| result.unwrap_err().kind();
    assert_eq!(kind(ValueMut::new(&mut body).set("mass", -1.0_f32)), ErrorKind::OutOfRange);
    assert_eq!(
        kind(ValueMut::new(&mut body).set("position", Vec3::splat(1e6))),
        ErrorKind::OutOfRange
    );
    assert_eq!(kind(ValueMut::new(&mut body).set("speed", 1.0_f32)), ErrorKind::ReadOnly);
    assert_eq!(kind(ValueMut::new(&mut body).set("mass", Vec3::ONE)), ErrorKind::WrongType);
    assert_eq!(
        kind(ValueMut::new(&mut bag).set("items", vec![item("dust", 0)])),
        ErrorKind::OutOfRange
    );
    assert_eq!(kind(ValueMut::new(&mut bag).set("items[3].count", 1)), ErrorKind::NoSuchElement);
    assert_eq!(kind(ValueMut::new(&mut bag).set("held.count", 1)), ErrorKind::NoSuchElement);
    assert_eq!(kind(ValueMut::new(&mut bag).set("stats[\"dex\"]", 1)), ErrorKind::NoSuchElement);
    assert_eq!(
        ValueRef::new(&body).get::<f64>("mass").unwrap_err().message(),
        "this is f32, not f64"
    );
    assert_eq!((body, bag), (Body::default(), self::bag()));
}

#[test]
fn a_64_bit_range_is_exact() {
    let mut all = Everything::default();
    ValueMut::new(&mut all).set("limited", u64::MAX - 1).unwrap();
    assert_eq!(
        ValueMut::new(&mut all).set("limited", u64::MAX).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
}

#[test]
fn rules_say_who_may_write() {
    let mut body = Body::default();
    let mut archetype = ValueMut::new(&mut body).with_rules(Rules::Archetype);
    archetype.set("speed", 3.0).and(archetype.set("layer", 4)).unwrap();
    assert_eq!(archetype.set("layer", 32).unwrap_err().kind(), ErrorKind::OutOfRange);
    archetype.with_rules(Rules::Stored).set("mass", -5.0).unwrap();
    assert_eq!((body.speed, body.layer, body.mass), (3.0, 4, -5.0));
}

#[test]
fn a_whole_value_can_be_written_back_while_its_protected_fields_are_unchanged() {
    let mut body = Body { speed: 4.0, solver_handle: 9, ..Body::default() };
    let mut whole = Value::of(&body);
    whole.set_field("mass", 3.0_f32);
    ValueMut::new(&mut body).set_value("", &whole).unwrap();
    assert_eq!((body.mass, body.solver_handle), (3.0, 9));
    whole.set_field("speed", 5.0_f32);
    assert_eq!(
        ValueMut::new(&mut body).set_value("", &whole).unwrap_err().kind(),
        ErrorKind::ReadOnly
    );
}

#[test]
fn a_parsed_path_works_like_its_text() {
    let (body_info, bag_info) = (TypeInfo::of::<Body, _>(), TypeInfo::of::<Bag, _>());
    let (x, count) = (
        FieldPath::new(body_info, "position.x").unwrap(),
        FieldPath::new(bag_info, "items[1].count").unwrap(),
    );
    let (mut body, mut bag) = (Body::default(), bag());
    ValueMut::new(&mut body)
        .set(&x, 4.0_f32)
        .and(ValueMut::new(&mut bag).set(&count, 8_u32))
        .unwrap();
    assert_eq!((ValueRef::new(&body).get(&x), bag.items[1].count), (Ok(4.0_f32), 8));
    assert_eq!(
        ValueMut::new(&mut body).set(&x, 1e9_f32).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
    assert_eq!(
        ValueMut::new(&mut bag).set(&x, 1.0_f32).unwrap_err().message(),
        "this path was parsed for Body"
    );
    let speed = FieldPath::new(body_info, "speed").unwrap();
    assert_eq!(
        ValueMut::new(&mut body).set(&speed, 1.0_f32).unwrap_err().kind(),
        ErrorKind::ReadOnly
    );
    assert!(FieldPath::new(bag_info, "items[9].cuont").unwrap_err().message().contains("`count`"));
    assert!(FieldPath::new(body_info, "shape.1").is_ok(), "some variant has it");
}

#[test]
fn a_tool_can_walk_any_type_and_its_elements() {
    use muster::{Leaf, Structure};
    let (bag, info) = (bag(), TypeInfo::of::<Bag, _>());
    let part = |name| ValueRef::new(&bag).field(info.field(name).unwrap()).unwrap();
    let counts =
        part("items").elements().unwrap().into_iter().map(|item| item.get_value("count").unwrap());
    assert_eq!(Vec::from_iter(counts), [1, 5, 2].map(Value::from));
    assert_eq!(
        (part("held").elements().map(|all| all.len()), part("items").entries().is_none()),
        (Some(0), true)
    );
    let [(key, hat)] = part("slots").entries().unwrap()[..] else { panic!() };
    assert_eq!(
        (key.to_value(), hat.type_info()),
        (3.into(), part("slots").type_info().element_type().unwrap())
    );

    let Some(Structure::Map(key, value)) =
        part("slots").type_info().field_type().structure(info.schema())
    else {
        panic!()
    };
    assert!(matches!(
        key.structure(info.schema()),
        Some(Structure::Leaf(Leaf::Integer { min: 0, max: 255 }))
    ));
    assert!(
        matches!(value.structure(info.schema()), Some(Structure::Struct(item)) if item.name == "Item")
    );
    assert_eq!(part("slots").type_info().key_type().unwrap().field_type(), key);
}
