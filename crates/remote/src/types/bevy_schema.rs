//! `registry.schema`: the types as Bevy describes them.

use super::{
    BEVYS, Catalog, Kind,
    paths::{ENTITY, path_of, seen_as, short_path},
};
use crate::json::Json;
use muster_core::{
    __private::Form, Adapter, ComponentFactory, FieldInfo, FieldType, Leaf, TypeInfo,
};
use serde::Deserialize;
use serde_json::{Map, json};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    with_crates: Vec<String>,
    without_crates: Vec<String>,
    type_limit: Traits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Traits {
    with: Vec<String>,
    without: Vec<String>,
}

impl Filter {
    /// As in Bevy, a type that is in no crate passes both lists of crates.
    pub fn passes(&self, entry: &Json) -> bool {
        let is_of = |crates: &[String]| crates.iter().any(|name| entry["crateName"] == **name);
        let traits = entry["reflectTypes"].as_array().map_or(&[][..], Vec::as_slice);
        let has_any =
            |names: &[String]| names.iter().any(|name| traits.iter().any(|one| one == name));
        (self.with_crates.is_empty() || entry["crateName"].is_null() || is_of(&self.with_crates))
            && !is_of(&self.without_crates)
            && (self.type_limit.with.is_empty() || has_any(&self.type_limit.with))
            && !has_any(&self.type_limit.without)
    }
}

/// The entries so far, and the types that they refer to.
#[derive(Default)]
struct Entries {
    all: Map<String, Json>,
    pending: Vec<&'static TypeInfo>,
}

fn reference_to(path: &str) -> Json {
    json!({ "type": { "$ref": format!("#/$defs/{path}") } })
}

pub fn describe_all<A: Adapter>(
    catalog: &Catalog,
    factory: &ComponentFactory<A>,
) -> Map<String, Json> {
    let mut entries = Entries::default();
    // Clients spell an entity, a duration and a vector with these, whatever the game has.
    entries.pending.extend([
        TypeInfo::of::<bool, _>(),
        TypeInfo::of::<i16, _>(),
        TypeInfo::of::<u16, _>(),
        TypeInfo::of::<u32, _>(),
        TypeInfo::of::<u64, _>(),
        TypeInfo::of::<u128, _>(),
        TypeInfo::of::<f32, _>(),
        TypeInfo::of::<String, _>(),
    ]);
    let entities = format!("alloc::vec::Vec<{ENTITY}>");
    entries.add(ENTITY, json!({ "kind": "Value", "type": "object" }));
    entries
        .add(&entities, json!({ "kind": "List", "type": "array", "items": reference_to(ENTITY) }));
    for (kind, path) in BEVYS {
        let content = match kind {
            Kind::Name => Some("alloc::string::String"),
            Kind::ChildOf => Some(ENTITY),
            Kind::Children => Some(&*entities),
            Kind::Disabled | Kind::Own(_) => None,
        };
        let mut entry = content.map_or(
            json!({ "kind": "Struct", "type": "object", "additionalProperties": false }),
            |content| json!({ "kind": "TupleStruct", "type": "array", "prefixItems": [reference_to(content)], "items": false }),
        );
        entry["reflectTypes"] = json!(["Component"]);
        entries.add(path, entry);
    }
    entries.pending.extend(catalog.registry.listed());
    while let Some(info) = entries.pending.pop() {
        let path = path_of(info);
        if entries.all.contains_key(&path) {
            continue;
        }
        let mut entry = entries.shape(seen_as(info), &path);
        let traits = [
            ("Component", info.is_component()),
            ("Resource", info.is_resource()),
            ("Default", info.plan().has_default),
        ];
        entry["reflectTypes"] = traits.iter().filter(|one| one.1).map(|one| one.0).collect();
        if let Ok((_, storage)) = factory.find(info.into()) {
            entry["componentInfo"] = json!({ "mutable": A::is_mutable(storage), "storageType": "Table", "isSendAndSync": true });
            let required = Vec::from_iter(info.requires().map(path_of));
            if !required.is_empty() {
                entry["componentInfo"]["requiredComponentTypes"] = required.into();
            }
        }
        entries.add(&path, entry);
    }
    entries.all
}

impl Entries {
    fn add(&mut self, path: &str, mut entry: Json) {
        (entry["shortPath"], entry["typePath"]) = (short_path(path).into(), path.into());
        let outer = path.split(['<', '(', '[']).next().unwrap_or_default();
        if let Some((module, _)) = outer.rsplit_once("::") {
            (entry["modulePath"], entry["crateName"]) =
                (module.into(), module.split("::").next().into());
        }
        // Bevy leaves out what is empty.
        if let Some(keys) = entry.as_object_mut() {
            keys.retain(|_, value| *value != json!([]) && *value != json!({}));
        }
        self.all.insert(path.into(), entry);
    }

    fn reference(&mut self, info: &'static TypeInfo) -> Json {
        self.pending.push(info);
        reference_to(&path_of(info))
    }

    /// `positional` is the kind that it has if its fields have no names.
    fn record(&mut self, fields: &[FieldInfo], positional: &str) -> Json {
        let references =
            Vec::from_iter(fields.iter().map(|field| self.reference(field.type_info())));
        let has_no_name =
            |field: &FieldInfo| field.name().starts_with(|c: char| c.is_ascii_digit());
        if positional == "Tuple" && fields.is_empty()
            || !fields.is_empty() && fields.iter().all(has_no_name)
        {
            return json!({ "kind": positional, "type": "array", "prefixItems": references, "items": false });
        }
        let is_required = |field: &&FieldInfo| !matches!(field.field_type(), FieldType::Option(_));
        json!({
            "kind": "Struct",
            "type": "object",
            "properties": Map::from_iter(fields.iter().map(|field| field.name().into()).zip(references)),
            "required": Vec::from_iter(fields.iter().filter(is_required).map(FieldInfo::name)),
            "additionalProperties": false,
        })
    }

    fn shape(&mut self, info: &'static TypeInfo, path: &str) -> Json {
        let variant = |name: &str, mut entry: Json| {
            (entry["typePath"], entry["shortPath"]) =
                (format!("{path}::{name}").into(), name.into());
            entry
        };
        match &info.plan().form {
            Form::Leaf(leaf) => {
                let ty = match leaf {
                    Leaf::Bool => "boolean",
                    Leaf::Integer { min: 0, .. } => "uint",
                    Leaf::Integer { .. } => "int",
                    Leaf::F32 | Leaf::F64 => "float",
                    Leaf::Char | Leaf::String => "string",
                    Leaf::Path | Leaf::Duration | Leaf::Entity => "object",
                };
                json!({ "kind": "Value", "type": ty })
            }
            Form::Record(_) if matches!(info.field_type(), FieldType::Tuple(_)) => {
                self.record(info.fields(), "Tuple")
            }
            Form::Record(_) => self.record(info.fields(), "TupleStruct"),
            Form::Enum(variants) if info.all_fields().next().is_none() => {
                json!({ "kind": "Enum", "type": "string", "oneOf": Vec::from_iter(variants.iter().map(|one| one.name)) })
            }
            Form::Enum(_) => {
                let all = info.variants().iter().map(|one| match one.fields() {
                    [] => variant(one.name(), json!({})),
                    fields => {
                        let mut entry = self.record(fields, "Tuple");
                        // Bevy repeats the name of a variant's field so.
                        for (name, reference) in entry
                            .get_mut("properties")
                            .and_then(Json::as_object_mut)
                            .into_iter()
                            .flatten()
                        {
                            reference["typePath"] = name.as_str().into();
                        }
                        variant(one.name(), entry)
                    }
                });
                json!({ "kind": "Enum", "type": "object", "oneOf": Vec::from_iter(all) })
            }
            Form::Option(content) => {
                let content = self.reference(content.element().info);
                let some = json!({ "kind": "Tuple", "type": "array", "prefixItems": [content], "items": false });
                json!({ "kind": "Enum", "type": "object", "oneOf": [variant("None", json!({})), variant("Some", some)] })
            }
            Form::List(list) => {
                let kind = if matches!(info.field_type(), FieldType::Array(..)) {
                    "Array"
                } else {
                    "List"
                };
                json!({ "kind": kind, "type": "array", "items": self.reference(list.element().info) })
            }
            Form::Keyed(keyed) => match (self.reference(keyed.key().info), keyed.value()) {
                (keys, Some(values)) => {
                    json!({ "kind": "Map", "type": "object", "keyType": keys, "valueType": self.reference(values.info) })
                }
                (keys, None) => json!({ "kind": "Set", "type": "set", "items": keys }),
            },
            Form::Boxed(_) | Form::Stored(_) => self.shape(seen_as(info), path),
        }
    }
}
