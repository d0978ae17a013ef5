//! Writing a scene in any format.

use crate::{binary::writer::BinaryWriter, text::writer::TextWriter, writer::SceneWriter};
use muster_core::Schema;
use muster_model::{Format, StoredEntity};
use muster_syntax::{Code, Diagnostic};

/// With `compact`, RON and JSON have no line breaks.
pub fn scene_writer(format: Format, schema: &Schema, compact: bool) -> Box<dyn SceneWriter + '_> {
    match format.dialect() {
        Some(dialect) => Box::new(TextWriter::new(dialect, compact)),
        None => Box::new(BinaryWriter::new(schema)),
    }
}

/// The bytes of a scene that is plain data.
pub fn encode_scene(
    entities: &[StoredEntity],
    schema: &Schema,
    format: Format,
    compact: bool,
) -> Result<Vec<u8>, Diagnostic> {
    let mut writer = scene_writer(format, schema, compact);
    for (header, components) in entities {
        writer.stored(header, components).map_err(|why| {
            Diagnostic::new(Code::Refused, format!("cannot write entity {}: {why}", header.id))
        })?;
    }
    Ok(writer.finish())
}
