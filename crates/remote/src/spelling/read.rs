//! From JSON, or from RON as a person types it, to a value.

use super::{Id, UNREFLECTED, write::is_transparent};
use crate::json::{self, Json, brief};
use muster_core::{
    Error, ErrorKind, FieldType, Fields, Leaf, Schema, Structure, TypeSchema, Value,
};
use muster_model::{Checker, Layer, Merger, Mode, Within, read_argument};
use muster_syntax::{Diagnostic, Dialect, Reporter, SourceFile};

/// Whole numbers above this are not all exact as `f64`.
const MOST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

fn wrong(message: String) -> Error {
    Error::new(ErrorKind::WrongType, message)
}

fn expected(what: impl std::fmt::Display, found: &Json) -> Error {
    wrong(format!("expected {what}, found {}", brief(found)))
}

/// The value is partial if an object leaves fields out. Ranges and rules are not checked here.
pub fn read_value(schema: &Schema, ty: &FieldType, json: &Json) -> Result<Value, Error> {
    if json.get(UNREFLECTED) == Some(&Json::Bool(true))
        && !matches!(ty, FieldType::Map(..) | FieldType::Option(_))
    {
        return Ok(Value::Unreflected);
    }
    let elements = |element, items: &[Json]| {
        let read = |(index, item)| {
            read_value(schema, element, item).map_err(|why| why.inside(format_args!("[{index}]")))
        };
        items.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()
    };
    let structure =
        ty.structure(schema).ok_or_else(|| wrong(format!("the schema has no type {ty}")))?;
    Ok(match (structure, json) {
        (Structure::Leaf(leaf), _) => read_leaf(leaf, ty, json)?,
        (Structure::Option(_), Json::Null) => Value::Option(None),
        (Structure::Option(inner), _) => {
            let wrapped = json
                .get("Some")
                .filter(|_| matches!(inner, FieldType::Option(_)) && ends_in_null(json));
            Value::Option(Some(Box::new(read_value(schema, inner, wrapped.unwrap_or(json))?)))
        }
        (Structure::List(element) | Structure::Array(element, _), Json::Array(items)) => {
            Value::List(elements(element, items)?)
        }
        (Structure::Set(element), Json::Array(items)) => {
            let mut items = elements(element, items)?;
            items.sort();
            Value::List(items)
        }
        (Structure::Map(keys, values), Json::Object(entries)) => {
            let read = |(key, value): (&String, _)| {
                let entry = read_key(schema, keys, key)
                    .and_then(|key| Ok((key, read_value(schema, values, value)?)));
                entry.map_err(|why| why.inside(format_args!("[{key:?}]")))
            };
            let mut entries = entries.iter().map(read).collect::<Result<Vec<_>, _>>()?;
            entries.sort();
            Value::Map(entries)
        }
        (Structure::Tuple(_), Json::Array(numbers))
            if let FieldType::Matrix(column, columns) = ty
                && let FieldType::Vector(axis, axes) = &**column =>
        {
            if numbers.len() != columns * axes {
                return Err(expected(
                    format_args!("the {} numbers of a {ty}", columns * axes),
                    json,
                ));
            }
            Value::Tuple(
                elements(axis, numbers)?
                    .chunks(*axes)
                    .map(|axes| Value::Tuple(axes.into()))
                    .collect(),
            )
        }
        (Structure::Tuple(fields), _) => read_record(schema, (ty, fields), json)?,
        (Structure::Struct(declared), _) => {
            read_record(schema, (ty, Fields::of_struct(declared)), json)?
        }
        (Structure::Enum(declared), _) => read_variant(schema, (ty, declared), json)?,
        (Structure::List(_) | Structure::Array(..) | Structure::Set(_), _) => {
            return Err(expected(format_args!("an array for {ty}"), json));
        }
        (Structure::Map(..), _) => return Err(expected(format_args!("an object for {ty}"), json)),
    })
}

fn ends_in_null(json: &Json) -> bool {
    json.as_object().map_or(json.is_null(), |keys| {
        keys.len() == 1 && keys.get("Some").is_some_and(ends_in_null)
    })
}

fn read_key(schema: &Schema, ty: &FieldType, key: &str) -> Result<Value, Error> {
    read_value(schema, ty, &key.into())
        .or_else(|why| read_value(schema, ty, &json::parse(key).map_err(|_| why)?))
}

fn read_leaf(leaf: Leaf, ty: &FieldType, json: &Json) -> Result<Value, Error> {
    let unfit = || expected(ty, json);
    let float = |text: &str| match text {
        "inf" => Ok(f64::INFINITY),
        "-inf" => Ok(f64::NEG_INFINITY),
        "NaN" => Ok(f64::NAN),
        _ => Err(unfit()),
    };
    Ok(match (leaf, json) {
        (Leaf::Bool, Json::Bool(flag)) => Value::Bool(*flag),
        (Leaf::Integer { .. }, Json::Number(number)) => match (number.as_i128(), number.as_f64()) {
            (Some(whole), _) => ty.coerce(&whole.into())?,
            (_, Some(x)) if x.abs() < MOST_EXACT => ty.coerce(&x.into())?,
            _ => {
                return Err(wrong(format!(
                    "{number} may have been rounded; send so large a whole number as text"
                )));
            }
        },
        (Leaf::Integer { .. }, Json::String(digits)) => {
            let whole = digits
                .parse::<i128>()
                .map(Value::from)
                .or_else(|_| digits.parse::<u128>().map(Value::from));
            ty.coerce(&whole.map_err(|_| unfit())?)?
        }
        (Leaf::F32, Json::Number(number)) => {
            // This refuses what is too large or too small. The digits are then rounded once, and not by way of `f64`.
            ty.coerce(&number.as_f64().ok_or_else(unfit)?.into())?;
            Value::F32(number.to_string().parse().map_err(|_| unfit())?)
        }
        (Leaf::F64, Json::Number(number)) => Value::F64(number.as_f64().ok_or_else(unfit)?),
        (Leaf::F32, Json::String(text)) => Value::F32(float(text)? as f32),
        (Leaf::F64, Json::String(text)) => Value::F64(float(text)?),
        (Leaf::Char, Json::String(text)) => Value::Char(text.parse().map_err(|_| unfit())?),
        (Leaf::String | Leaf::Path, Json::String(text)) => Value::String(text.clone()),
        (Leaf::Path, Json::Array(units)) => {
            let unit = |unit: &Json| unit.as_u64().map(Value::from).ok_or_else(unfit);
            Value::List(units.iter().map(unit).collect::<Result<_, _>>()?)
        }
        (Leaf::Duration, _) => Value::Duration(
            serde::Deserialize::deserialize(json)
                .map_err(|_| expected(r#"{"secs": …, "nanos": …}"#, json))?,
        ),
        (Leaf::Entity, Json::Null) => Value::Entity(None),
        (Leaf::Entity, _) => {
            let number = json.as_u64().ok_or_else(|| expected("the number of an entity", json))?;
            Value::Entity(Id::try_from(number).map_err(wrong)?.somebody())
        }
        (
            Leaf::Bool
            | Leaf::Integer { .. }
            | Leaf::F32
            | Leaf::F64
            | Leaf::Char
            | Leaf::String
            | Leaf::Path,
            _,
        ) => {
            return Err(unfit());
        }
    })
}

fn read_record(
    schema: &Schema,
    (ty, fields): (&FieldType, Fields<'_>),
    json: &Json,
) -> Result<Value, Error> {
    let part = |index, json| {
        read_value(schema, fields.ty(index), json).map_err(|why| why.inside(fields.name(index)))
    };
    match json {
        _ if is_transparent(fields) => {
            Ok(Value::Tuple(vec![read_value(schema, fields.ty(0), json)?]))
        }
        Json::Null if fields.count() == 0 => Ok(Value::EMPTY),
        Json::Array(parts) if parts.is_empty() && fields.count() == 0 => Ok(Value::EMPTY),
        Json::Array(parts) if fields.is_positional() && parts.len() == fields.count() => parts
            .iter()
            .enumerate()
            .map(|(index, json)| part(index, json))
            .collect::<Result<_, _>>()
            .map(Value::Tuple),
        Json::Object(given) => {
            let mut parts = Vec::with_capacity(given.len());
            for (name, json) in given {
                let index = fields
                    .position(name)
                    .ok_or_else(|| Error::unknown("field", name, fields.names()))?;
                parts.push((index, part(index, json)?));
            }
            parts.sort_by_key(|part| part.0);
            if let Some(pair) = parts.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                let message =
                    format!("`{}` is given twice, once by an old name", fields.name(pair[0].0));
                return Err(Error::new(ErrorKind::Duplicate, message));
            }
            Ok(Value::fields(
                parts.into_iter().map(|(index, value)| (fields.name(index).to_owned(), value)),
            ))
        }
        _ if fields.is_positional() => {
            Err(expected(format_args!("an array of {} for {ty}", fields.count()), json))
        }
        _ => Err(expected(format_args!("an object for {ty}"), json)),
    }
}

fn read_variant(
    schema: &Schema,
    (ty, declared): (&FieldType, &TypeSchema),
    json: &Json,
) -> Result<Value, Error> {
    let (name, content) = match json {
        Json::String(name) => (name, None),
        Json::Object(keys)
            if keys.len() == 1
                && let Some((name, content)) = keys.iter().next() =>
        {
            (name, Some(content))
        }
        _ => return Err(expected(format_args!(r#""Variant" or {{"Variant": …}} for {ty}"#), json)),
    };
    let names = declared.variants.iter().map(|variant| &*variant.name);
    let variant = declared.variant(name).ok_or_else(|| Error::unknown("variant", name, names))?;
    let fields =
        content.map(|content| read_record(schema, (ty, Fields::of_variant(variant)), content));
    Ok(Value::Variant(
        variant.name.clone().into(),
        Box::new(fields.transpose()?.unwrap_or(Value::EMPTY)),
    ))
}

/// The whole value that RON gives over a `base`, in any spelling that `muster set` takes. An entity is its number.
pub fn read_text(
    schema: &Schema,
    ty: &FieldType,
    base: Option<&Value>,
    text: &str,
) -> Result<Value, Error> {
    let file = SourceFile::new("", text);
    let mut reporter = Reporter::new(&file);
    let mut checker = Checker::new(schema, &mut reporter, Dialect::Ron, Mode::Plain);
    checker.may_inherit = base.is_some();
    let (mut merger, mut misfit) = (Merger::new(schema), None);
    let merged =
        read_argument(&mut checker, &file, 0, ty, Within::default()).and_then(|mut patch| {
            patch.remap(&mut |typed| {
                Id::try_from(typed.to_bits()).map_err(|why| misfit = Some(why)).ok()?.somebody()
            });
            merger.merge(ty, base, &[Layer::new(&patch, Some(&file))])
        });
    let problem = reporter
        .finish()
        .iter()
        .chain(&merger.problems)
        .find(|found| found.is_error())
        .map(Diagnostic::summary);
    match (problem.or(misfit), merged) {
        (None, Some(value)) => Ok(value),
        (problem, _) => {
            Err(Error::new(ErrorKind::Syntax, problem.unwrap_or("this is not a value".into())))
        }
    }
}
