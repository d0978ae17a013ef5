//! SparkEngine's `.sparkscene` and `.archetype` files. Each is turned into the tree of one of our
//! own, with its spans, so the same checker reads it.

pub(crate) mod archetype;
pub(crate) mod convert;
pub(crate) mod scene;

use muster_core::{__private::fold, FieldSchema, FieldType, Schema, TypeSchema};
use muster_model::is_called;
use muster_syntax::{Bracket, Code, Escapes, Group, Item, Kind, Node, Number, Reporter, Span};

fn text(span: Span, text: &str) -> Node<'static> {
    Node { span, kind: Kind::Text(text.to_owned().into(), Escapes::None) }
}

fn number(span: Span, digits: impl ToString) -> Node<'static> {
    Node { span, kind: Kind::Number(digits.to_string().into()) }
}

fn entry<'a>(span: Span, key: &str, value: Node<'a>) -> Item<'a> {
    Item { key: Some(text(span, key)), value }
}

fn group(span: Span, items: Vec<Item<'_>>) -> Node<'_> {
    Node { span, kind: Kind::Group(Group::new(Bracket::Round, items)) }
}

/// The component that the checker will take the name for.
fn find_component<'s>(schema: &'s Schema, name: &str) -> Option<&'s TypeSchema> {
    schema.find(name).or_else(|| schema.components().find(|ty| fold(&ty.name) == fold(name)))
}

/// Our field for one of theirs: `maxHealth` is `max_health`.
fn find_field<'s>(ty: &'s TypeSchema, name: &str) -> Option<&'s FieldSchema> {
    ty.fields.iter().find(|field| is_called(&field.name, &field.aliases, name))
}

/// A value in their spelling, in ours. What is wrong in a way that the checker knows is left to it.
fn value(
    schema: &Schema,
    field: &FieldSchema,
    spelt: &str,
    span: Span,
    reporter: &mut Reporter,
) -> Node<'static> {
    let mut fail = |message: String, help: String| {
        reporter.error(Code::WrongType, span, message).set_help(help);
        Node { span, kind: Kind::Error }
    };
    let (trimmed, name) = (spelt.trim(), &field.name);
    let scalar = |part: &str| {
        if Number::parse(part).is_some() { number(span, part) } else { text(span, part) }
    };
    let finite = |part: &str| {
        Number::parse(part.trim()).is_none_or(|n| {
            n.float(&FieldType::F64).is_ok_and(|x| x.as_f64().is_some_and(f64::is_finite))
        })
    };
    match &field.ty {
        FieldType::String | FieldType::Path => text(span, spelt),
        _ if !trimmed.split(',').all(finite) => fail(
            format!("`{name}` must be finite, but is {trimmed}"),
            "write an ordinary number".into(),
        ),
        FieldType::Bool => match trimmed {
            "true" | "1" | "yes" => Node { span, kind: Kind::Word("true".into()) },
            "false" | "0" | "no" => Node { span, kind: Kind::Word("false".into()) },
            _ => text(span, trimmed),
        },
        // They store a mask in the bits of an `i32`.
        FieldType::U32 if let Ok(signed) = trimmed.parse::<i32>() => number(span, signed as u32),
        FieldType::Vector(..) | FieldType::Quat(_) => group(
            span,
            trimmed.split(',').map(|part| Item { key: None, value: scalar(part.trim()) }).collect(),
        ),
        FieldType::Named(ty)
            if let Some(ty) = schema.find(ty).filter(|ty| !ty.variants.is_empty()) =>
        {
            match trimmed.parse::<i64>() {
                Ok(index) => {
                    match usize::try_from(index).ok().and_then(|index| ty.variants.get(index)) {
                        Some(variant) => {
                            Node { span, kind: Kind::Word(format!("r#{}", variant.name).into()) }
                        }
                        None => {
                            let choices: Vec<_> = ty
                                .variants
                                .iter()
                                .enumerate()
                                .map(|(index, variant)| format!("{index} for {}", variant.name))
                                .collect();
                            fail(
                                format!("{} has no variant number {index}", ty.name),
                                format!("the numbers are {}", choices.join(", ")),
                            )
                        }
                    }
                }
                Err(_) => Node { span, kind: Kind::Word(trimmed.to_owned().into()) },
            }
        }
        _ => scalar(trimmed),
    }
}
