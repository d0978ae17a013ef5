//! Saving a level that is plain data, for a tool that has no world.

use super::{
    lost_comments, prune_except,
    update::{Original, updated},
};
use foldhash::HashSet;
use muster_codec::encode_scene;
use muster_core::Schema;
use muster_model::{Format, StoredScene};
use muster_syntax::{Diagnostic, Diagnostics};

/// A level's file.
#[derive(Debug)]
pub struct WrittenLevel {
    /// Its content.
    pub bytes: Vec<u8>,
    /// The id of each entity that it lists, in its order.
    pub ids: Vec<u64>,
    /// The comments that it has lost.
    pub warnings: Vec<Diagnostic>,
}

/// Writes a scene that lists every child of every instance, and leaves out those that it need not. In the format of the
/// `original`, only what differs from that changes.
pub fn write_level(
    mut scene: StoredScene,
    original: Option<&Original>,
    schema: &Schema,
    format: Format,
) -> Result<WrittenLevel, Diagnostics> {
    let listed = original.into_iter().flat_map(|original| original.ids.iter().flatten());
    let needed = HashSet::from_iter(scene.head.names.keys().chain(listed).copied());
    let partly_listed = prune_except(&mut scene, needed);
    scene.settle_format(schema);
    let bytes = encode_scene(&scene.head, &scene.entities, schema, format)?;
    let ids = Vec::from_iter(scene.entities.iter().map(|(header, _)| header.id));
    let Some(original) = original else {
        return Ok(WrittenLevel { bytes, ids, warnings: Vec::new() });
    };
    if format.dialect() == Some(original.dialect)
        && let Some(new) = updated(original, format, scene, &partly_listed, (schema, None))
    {
        let ids = new.order.iter().map(|&place| ids[place]).collect();
        return Ok(WrittenLevel {
            bytes: original.file.encode(&new.text),
            ids,
            warnings: new.warnings(),
        });
    }
    let help = "comments are kept only within one format";
    let warnings = Vec::from_iter(lost_comments(&original.file, original.dialect, help));
    Ok(WrittenLevel { bytes, ids, warnings })
}
