//! Reading the game's own header of a save, without the rest.

use crate::storage::Storage;
use muster_codec::binary_header;
use muster_core::{Reflect, Rules, TypeInfo};
use muster_model::{Checker, Format, Layer, Merger, Mode, Within};
use muster_syntax::{
    Code, Diagnostic, Diagnostics, Dialect, Document, Parser, Reporter, SourceFile, lossy_text,
    scene_start,
};
use std::path::Path;

/// So many bytes are read at first. A header is nearly always in those.
const START: usize = 1 << 14;

/// The header that [`SceneSaver::header`](crate::SceneSaver::header) gave a save; `None` if it has none.
///
/// Only the start of the file is read, so a list of slots costs the same however large they are, and nothing is
/// known of whether the rest is whole. A field that the header lacks takes its default, and one that `T` lacks
/// is passed over.
pub fn read_header<T: Reflect<M>, M>(
    path: impl AsRef<Path>,
    format: Format,
) -> Result<Option<T>, Diagnostics> {
    let path = path.as_ref();
    let start = Storage::Disk.read_start(path, START).filter(|start| start.len() == START);
    match start.map(|start| header_in(path, &start, format)) {
        Some(Ok(header)) => Ok(header),
        _ => header_in(path, &Storage::Disk.read(path)?, format),
    }
}

/// The same, from a save's bytes, or from the first of them.
pub fn header_of<T: Reflect<M>, M>(bytes: &[u8], format: Format) -> Result<Option<T>, Diagnostics> {
    header_in(Path::new("scene"), bytes, format)
}

fn header_in<T: Reflect<M>, M>(
    path: &Path,
    bytes: &[u8],
    format: Format,
) -> Result<Option<T>, Diagnostics> {
    let damaged = || {
        Diagnostic::of_file(
            Code::Damaged,
            path,
            "this is not the start of a scene that this build can read",
        )
        .with_help("loading it says more")
    };
    let (dialect, file) = match format.dialect() {
        Some(dialect) => (dialect, SourceFile::new(path, scene_start(&lossy_text(bytes), dialect))),
        None => match binary_header(bytes).ok_or_else(damaged)? {
            "" => return Ok(None),
            text => {
                (Dialect::Ron, SourceFile::synthetic(path, format!("(version: 2, header: {text})")))
            }
        },
    };
    let mut reporter = Reporter::new(&file);
    let root = match dialect {
        Dialect::Toml => Document::of(&file, dialect).root,
        _ => {
            Parser::new(&file.text, dialect, &mut reporter)
                .document("Scene(version: 1, entities: [])")
                .root
        }
    };
    Diagnostics::from_iter(reporter.finish()).into_result()?;
    let scene = root
        .group()
        .filter(|scene| scene.item("version").or(scene.item("entities")).is_some())
        .ok_or_else(damaged)?;
    let Some(header) = scene.item("header") else { return Ok(None) };

    let (info, mut reporter) = (TypeInfo::of::<T, M>(), Reporter::new(&file));
    let mut checker =
        Checker::new(info.schema(), &mut reporter, dialect, Mode::Scene { strict: false });
    let patch = checker.value(
        &header.value,
        info.field_type(),
        Within { name: "header", ..Within::default() },
    );
    let mut merger = Merger::new(info.schema());
    let value = patch.and_then(|patch| {
        merger.merge(info.field_type(), None, &[Layer::new(&patch, Some(&file))])
    });
    let problems = Diagnostics::from_iter(reporter.finish().into_iter().chain(merger.problems));
    let Some(value) = value.filter(|_| !problems.has_errors()) else { return Err(problems) };
    Ok(Some(info.create_from(&value, Rules::Stored)?.downcast().map_err(|_| damaged())?))
}
