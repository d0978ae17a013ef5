//! Writing a scene in any format.

use crate::{
    binary::writer::BinaryWriter,
    text::writer::TextWriter,
    writer::{SceneWriter, check},
};
use muster_core::Schema;
use muster_model::{Format, SceneHead, StoredEntity, check_storable};
use muster_syntax::{Code, Diagnostic, Limit};
use std::borrow::Borrow;

/// With `compact`, RON and JSON have no line breaks.
pub fn scene_writer<'s>(
    format: Format,
    schema: &'s Schema,
    head: &SceneHead,
    compact: bool,
) -> Result<Box<dyn SceneWriter + 's>, Diagnostic> {
    let header = head
        .header
        .iter()
        .try_for_each(|header| check_storable(header).map_err(|why| format!("the header: {why}")));
    (header.and_then(|()| head.resources.iter().try_for_each(check)))
        .map_err(|why| Diagnostic::new(Code::Refused, format!("cannot write {why}")))?;
    Ok(match format.dialect() {
        Some(dialect) => Box::new(TextWriter::new(dialect, head, compact)),
        None => Box::new(BinaryWriter::new(schema, head)),
    })
}

/// Writes entities that are plain data.
pub fn write_stored(
    writer: &mut dyn SceneWriter,
    entities: impl IntoIterator<Item = impl Borrow<StoredEntity>>,
) -> Result<(), Diagnostic> {
    entities.into_iter().try_for_each(|entity| {
        let (header, components) = entity.borrow();
        writer.stored(header, components).map_err(|why| {
            Diagnostic::new(Code::Refused, format!("cannot write entity {}: {why}", header.id))
        })
    })
}

/// The bytes of a scene that is plain data. One that could not be read again is refused.
pub fn encode_scene(
    head: &SceneHead,
    entities: impl IntoIterator<Item = impl Borrow<StoredEntity>>,
    schema: &Schema,
    format: Format,
) -> Result<Vec<u8>, Diagnostic> {
    let mut writer = scene_writer(format, schema, head, false)?;
    write_stored(&mut *writer, entities)?;
    let (bytes, problem) = finish_scene(writer);
    problem.map_or(Ok(bytes), Err)
}

/// The bytes, and an error if they are past a limit of a load.
pub fn finish_scene(writer: Box<dyn SceneWriter + '_>) -> (Vec<u8>, Option<Diagnostic>) {
    let (oversized, bytes) = (writer.oversized(), writer.finish());
    let (limit, what) = match oversized {
        Some(id) => (Limit::Values, format!("entity {id} has more than {} values", Limit::Values)),
        None if bytes.len() > Limit::FileSize.get() => {
            (Limit::FileSize, format!("the scene has more than {} bytes", Limit::FileSize))
        }
        None => return (bytes, None),
    };
    let problem = Diagnostic::new(Code::Limit, format!("{what}, so a load would refuse it"));
    (bytes, Some(problem.with_help(limit.help("use the binary format, or split it"))))
}
