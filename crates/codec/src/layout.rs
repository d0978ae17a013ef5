//! The description of one component that a binary file carries: the names and types of its fields.
//! With it, any build can turn the bytes back into named values.

use crate::bytes::{Input, put_bytes, put_number};
use muster_core::{FieldSchema, FieldType, Schema, TypeSchema, VariantSchema};

/// The layout of `component` and of every type that is saved inside it.
pub(crate) fn encode_layout(schema: &Schema, component: &TypeSchema) -> Vec<u8> {
    let types = schema.types_within(component, |field| field.flags.serialized);
    let mut out = Vec::new();
    put_number(&mut out, component.version.into());
    put_number(&mut out, types.len() as u128);
    for ty in types {
        put_bytes(&mut out, ty.name.as_bytes());
        encode_fields(&mut out, &ty.fields);
        put_number(&mut out, ty.variants.len() as u128);
        for variant in &ty.variants {
            put_bytes(&mut out, variant.name.as_bytes());
            encode_fields(&mut out, &variant.fields);
        }
    }
    out
}

/// A field that is not saved has no type, and is listed only where positions count.
fn encode_fields(out: &mut Vec<u8>, fields: &[FieldSchema]) {
    let listed = || {
        fields.iter().filter(|field| {
            field.flags.serialized || field.name.starts_with(|c: char| c.is_ascii_digit())
        })
    };
    put_number(out, listed().count() as u128);
    for field in listed() {
        put_bytes(out, field.name.as_bytes());
        put_bytes(
            out,
            if field.flags.serialized { field.ty.to_string() } else { String::new() }.as_bytes(),
        );
    }
}

/// A schema whose first type is the component.
pub(crate) fn decode_layout(bytes: &[u8]) -> Option<Schema> {
    let mut input = Input(bytes);
    let version = input.number()?.try_into().ok()?;
    let types = input.many(|input| {
        let mut ty = TypeSchema::default();
        (ty.name, ty.version, ty.fields) = (input.text()?.into(), version, decode_fields(input)?);
        ty.variants = input.many(|input| {
            let mut variant = VariantSchema::default();
            (variant.name, variant.fields) = (input.text()?.into(), decode_fields(input)?);
            Some(variant)
        })?;
        Some(ty)
    })?;
    (!types.is_empty() && input.0.is_empty()).then(|| Schema::new(String::new(), types, Vec::new()))
}

fn decode_fields(input: &mut Input<'_>) -> Option<Vec<FieldSchema>> {
    input.many(|input| {
        let (name, ty) = (input.text()?, input.text()?);
        let mut field =
            FieldSchema::new(name, if ty.is_empty() { FieldType::Bool } else { ty.parse().ok()? });
        field.flags.serialized = !ty.is_empty();
        Some(field)
    })
}
