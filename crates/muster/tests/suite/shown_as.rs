//! What a field means to the editor's view, from its block to `schema.ron` and back.

use muster::{FieldType, SchemaGuard, ShownAs, Value, glam::Vec3, prelude::*, read_schema};

#[derive(Clone, Default)]
struct Body {
    at: Vec3,
    shapes: Vec<Shape>,
}

#[derive(Clone)]
enum Shape {
    Ball { radius: Option<f32> },
}

reflect_type!(Body, {
    reflect_field!(at, shown_as(Position));
    reflect_field!(shapes);
});
reflect_type!(Shape, value, {
    reflect_variant!(Ball, {
        reflect_field!(radius, shown_as(Radius));
    });
});
register_components! { struct Bodies { all: [Body] } }

#[test]
fn it_is_in_the_schema_and_changing_it_breaks_nothing() {
    let (assets, schema) = (tempfile::tempdir().unwrap(), Bodies::registry().schema());
    let (guard, file) = (SchemaGuard::new(schema, &assets), assets.path().join("schema.ron"));
    guard.update().unwrap();
    let (read, text) = (read_schema(&file).unwrap(), std::fs::read_to_string(&file).unwrap());
    let marks = read.types().iter().flat_map(|ty| ty.all_fields()).map(|field| field.shown_as);
    assert_eq!(Vec::from_iter(marks), [Some(ShownAs::Position), None, Some(ShownAs::Radius)]);
    assert!(read == *schema && text.contains("format: 2"));

    std::fs::write(&file, text.replace("\"Position\"", "\"Size\"")).unwrap();
    assert!(guard.check().is_err() && guard.update().unwrap().changed);
    for (wrong, words) in
        [("\"Place\"", "nothing is shown as `Place`"), ("\"Sprite\"", "must hold text")]
    {
        std::fs::write(&file, text.replace("\"Position\"", wrong)).unwrap();
        assert!(read_schema(&file).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn a_field_that_cannot_be_shown_so_is_refused() {
    #[derive(Clone, Default)]
    struct Odd {
        reach: Vec3,
    }
    reflect_type!(Odd, {
        reflect_field!(reach, shown_as(Reach));
    });
    register_components! { struct Odds { all: [Odd] } }
    let problems = Odds::try_registry().unwrap_err().to_string();
    assert!(
        problems.contains("`reach` is `shown_as(Reach)`, so it must hold a number, not Vec3"),
        "{problems}"
    );
}

#[test]
fn a_part_of_plain_data_is_reached_by_its_path() {
    let (schema, ty) = (Bodies::registry().schema(), FieldType::Named("Body".into()));
    let mut value = Value::of(&Body { at: Vec3::ZERO, shapes: vec![Shape::Ball { radius: None }] });
    let (part_type, part) = ty.part_mut(schema, &mut value, "shapes[0].radius").unwrap();
    assert_eq!((part_type.to_string(), &*part), ("Option<f32>".into(), &Value::Option(None)));
    *ty.part_mut(schema, &mut value, "at.y").unwrap().1 = Value::F32(2.0);
    assert_eq!(value.field("at"), Some(&Value::of(&(Vec3::Y * 2.0))));
    assert!(
        ["shapes[1]", "at.w", "["]
            .iter()
            .all(|path| ty.part_mut(schema, &mut value, path).is_none())
    );
}
