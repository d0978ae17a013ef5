//! `muster.schema`: all that Muster knows of the types, with ranges, rules, tooltips and methods.

use super::{Catalog, Kind};
use crate::{
    json::Json,
    rpc::{RpcError, code},
    spelling::Spelt,
};
use muster_core::{
    FieldSchema, FieldType, Labels, MethodInfo, Receiver, Schema, TypeSchema, Value,
};
use muster_model::schema_text;
use serde_json::{Map, json};

/// Leaves out each key that says nothing, but for a `default`.
fn sparse(mut json: Json) -> Json {
    if let Some(keys) = json.as_object_mut() {
        keys.retain(|key, value| {
            key == "default" || !(value.is_null() || *value == false || *value == json!([]))
        });
    }
    json
}

fn labelled(mut json: Json, labels: &Labels) -> Json {
    json["display_name"] = labels.display_name.clone().into();
    json["tooltip"] = labels.tooltip.clone().into();
    json["category"] = labels.category.clone().into();
    sparse(json)
}

fn with_default(mut json: Json, schema: &Schema, ty: &FieldType, default: Option<&Value>) -> Json {
    if let Some(value) = default {
        json["default"] = Spelt { schema, ty, value }.to_json();
    }
    json
}

fn field(schema: &Schema, field: &FieldSchema) -> Json {
    // A number, a flag or a variant with no fields is spelt the same whatever holds it.
    let plain = |value: &Value| match value {
        Value::Variant(name, _) => json!(name),
        _ => Spelt { schema, ty: &field.ty, value }.to_json(),
    };
    let entry = json!({
        "name": field.name,
        "type": field.ty.to_string(),
        "aliases": field.aliases,
        "min": field.range.as_ref().and_then(|range| range.min.as_ref()).map(plain),
        "max": field.range.as_ref().and_then(|range| range.max.as_ref()).map(plain),
        "read_only": field.flags.read_only,
        "computed": field.computed,
        "archetype_only": field.flags.archetype_only,
        "replicated": field.flags.replicated,
        "not_saved": !field.flags.serialized,
        "asset_path": field.flags.asset_path,
        "archetype": field.flags.archetype,
        "refers_to": field.refers_to,
        "shown_as": field.shown_as.map(|meaning| format!("{meaning:?}")),
        "visible_when": field.visible_when.as_ref().map(|when| {
            json!({ "field": when.field, "values": Vec::from_iter(when.values.iter().map(plain)) })
        }),
    });
    labelled(with_default(entry, schema, &field.ty, field.default.as_ref()), &field.labels)
}

fn method(method: &MethodInfo) -> Json {
    let param = |param: &muster_core::ParamInfo| json!({ "name": param.name(), "type": param.type_info().field_type().to_string() });
    sparse(json!({
        "name": method.name(),
        "signature": method.to_string(),
        "params": Vec::from_iter(method.params().iter().map(param)),
        "returns": method.returns().field_type().to_string(),
        "mutates": method.receiver() == Receiver::Mut,
        "display_name": method.display_name(),
        "tooltip": method.tooltip(),
        "category": method.category(),
    }))
}

fn declared(catalog: &Catalog, ty: &TypeSchema) -> Json {
    let (schema, index) = (catalog.registry.schema(), catalog.registry.index_by_name(&ty.name));
    let fields =
        |fields: &[FieldSchema]| Vec::from_iter(fields.iter().map(|one| field(schema, one)));
    let variants = ty.variants.iter().map(|one| {
        labelled(json!({ "name": one.name, "fields": fields(&one.fields) }), &one.labels)
    });
    let entry = json!({
        "role": ty.role(),
        "path": index.map(|index| catalog.path(Kind::Own(index))),
        "version": ty.version,
        "aliases": ty.aliases,
        "fields": fields(&ty.fields),
        "variants": Vec::from_iter(variants),
        "requires": ty.requires,
        "rules": Vec::from_iter(ty.rules.iter().map(ToString::to_string)),
        "methods": index.map(|index| Vec::from_iter(catalog.info(index).methods().iter().map(method))),
    });
    labelled(
        with_default(entry, schema, &FieldType::Named(ty.name.clone()), ty.default.as_ref()),
        &ty.labels,
    )
}

pub fn describe_all(catalog: &Catalog, run: u32) -> Result<Json, RpcError> {
    let schema = catalog.registry.schema();
    let text = schema_text(schema, Vec::new())
        .map_err(|why| RpcError::new(code::REFUSED, why.summary()))?;
    let types = schema.types().iter().map(|ty| (ty.name.clone(), declared(catalog, ty)));
    Ok(json!({ "types": Map::from_iter(types), "ron": text, "run": run }))
}
