//! One component through any serde format, tagged with its name.

use crate::{
    bytes::{Input, put_bytes},
    instantiate::instantiate,
    layout::{decode_layout, encode_layout},
    value_bytes::put_value,
};
use muster_core::{FieldType, OwnedValue, TypeRegistry, Value, ValueRef};
use muster_model::{CheckedComponent, Checker, Mode, check_storable, component_key, merged};
use muster_syntax::{Dialect, ESCAPE_KEY, Lacks, Node, Reporter, SourceFile, Span, portable};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
    ser,
};
use std::fmt;

/// Serializes a component with its name and version, for [`TaggedSeed`] to read back.
///
/// A human-readable format gets `{"Name@2": {fields}}`, spelt as in a JSON scene. Any other gets
/// bytes that carry the component's layout. Entity references are written as they are, so they
/// mean something only in the same world.
#[derive(Debug, Clone, Copy)]
pub struct Tagged<'a> {
    component: ValueRef<'a>,
    lacks: Lacks,
}

impl<'a> Tagged<'a> {
    /// Tags a component.
    pub fn new(component: ValueRef<'a>) -> Self {
        Self { component, lacks: Lacks { null: false, integers_above: Some(u64::MAX.into()) } }
    }

    /// For a format such as TOML, which has no null and no integer beyond `i64`.
    #[must_use]
    pub fn without_null(self) -> Self {
        Self { lacks: Lacks::TOML, ..self }
    }
}

impl Serialize for Tagged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (info, value) = (self.component.type_info(), self.component.to_saved_value());
        let unfit =
            |why: &str| ser::Error::custom(format!("cannot serialize `{}`: {why}", info.name()));
        check_storable(&value).map_err(|why| unfit(&why))?;
        let ty = info
            .schema()
            .find(info.name())
            .filter(|ty| ty.component)
            .ok_or_else(|| unfit("it is not a component"))?;
        if serializer.is_human_readable() {
            return Plain(&Value::fields([(
                component_key(&ty.name, ty.version),
                portable(&value, self.lacks),
            )]))
            .serialize(serializer);
        }
        let mut bytes = Vec::new();
        put_bytes(&mut bytes, &encode_layout(info.schema(), ty));
        put_value(&mut bytes, info.schema(), info.field_type(), &value)
            .ok_or_else(|| unfit("its value does not fit its type"))?;
        serializer.serialize_bytes(&bytes)
    }
}

/// A value that [`portable`] made.
struct Plain<'a>(&'a Value);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Int(n) => match i64::try_from(*n) {
                Ok(n) => serializer.serialize_i64(n),
                Err(_) => serializer.serialize_u64(*n as u64),
            },
            Value::F32(x) => serializer.serialize_f32(*x),
            Value::F64(x) => serializer.serialize_f64(*x),
            Value::String(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items.iter().map(Plain)),
            Value::Struct(fields) => {
                serializer.collect_map(fields.iter().map(|(name, value)| (name, Plain(value))))
            }
            // Not `serialize_none`, which TOML answers by leaving the field out.
            _ => serializer.serialize_unit(),
        }
    }
}

/// Deserializes what [`Tagged`] wrote, as whichever component it names. Old names and versions are
/// read as in a scene; anything unknown is an error.
#[derive(Debug, Clone, Copy)]
pub struct TaggedSeed<'a>(pub &'a TypeRegistry);

impl<'de> DeserializeSeed<'de> for TaggedSeed<'_> {
    type Value = OwnedValue;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<OwnedValue, D::Error> {
        let tagged = match deserializer.is_human_readable() {
            true => Any::deserialize(deserializer)?.0,
            false => decode(&deserializer.deserialize_byte_buf(Bytes)?)
                .ok_or_else(|| de::Error::custom("the bytes are not a tagged component"))?,
        };
        self.read(&tagged).map_err(de::Error::custom)
    }
}

fn decode(bytes: &[u8]) -> Option<Value> {
    let mut input = Input(bytes);
    let schema = decode_layout(input.bytes()?)?;
    let ty = &schema.types()[0];
    let value =
        input.value(&schema, &FieldType::Named(ty.name.clone())).filter(|_| input.0.is_empty())?;
    Some(Value::fields([(component_key(&ty.name, ty.version), value)]))
}

impl TaggedSeed<'_> {
    fn read(self, tagged: &Value) -> Result<OwnedValue, String> {
        let (schema, file) = (self.0.schema(), SourceFile::synthetic("", String::new()));
        let mut reporter = Reporter::new(&file);
        let node = Node::from_portable(&portable(tagged, Lacks::JSON), Span::default());
        let components =
            Checker::new(schema, &mut reporter, Dialect::Json, Mode::Scene { strict: true })
                .components_or_resources(&node);
        let mut made = None;
        if let [CheckedComponent::Known { index, patch, .. }] = &components[..] {
            let info = self.0.listed()[*index];
            let whole =
                merged(schema, &schema.types()[*index], None, patch, Some((&file, &mut reporter)));
            made = whole.map(|whole| instantiate(info, &whole).map_err(|error| error.to_string()));
        }
        match reporter.finish().iter().find(|found| found.is_error()) {
            Some(error) => Err(error.summary()),
            None => {
                made.unwrap_or(Err("expected exactly one component that this build has".into()))
            }
        }
    }
}

struct Bytes;

impl<'de> Visitor<'de> for Bytes {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a tagged component")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.into())
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut bytes: S) -> Result<Vec<u8>, S::Error> {
        std::iter::from_fn(|| bytes.next_element().transpose()).collect()
    }
}

/// Whatever a self-describing format holds.
struct Any(Value);

impl<'de> Deserialize<'de> for Any {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Any(Value::EMPTY)).map(Any)
    }
}

macro_rules! visit_leaves {
    ($($method:ident($ty:ty)),*) => {
        $(fn $method<E>(self, leaf: $ty) -> Result<Value, E> { Ok(leaf.into()) })*
    };
}

impl<'de> Visitor<'de> for Any {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tagged component")
    }

    visit_leaves!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Option(None))
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Option(None))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut items: S) -> Result<Value, S::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .map(|item| item.map(|Any(value)| value))
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Value, M::Error> {
        let fields: Vec<(String, Any)> =
            std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>()?;
        match &fields[..] {
            [(key, Any(Value::String(ron)))] if key == ESCAPE_KEY => {
                let node = Node::from_ron(ron, Default::default()).map_err(de::Error::custom)?;
                node.to_untyped().map_err(|_| de::Error::custom(format!("`{ron}` is not a value")))
            }
            _ => Ok(Value::fields(fields.into_iter().map(|(name, Any(value))| (name, value)))),
        }
    }
}
