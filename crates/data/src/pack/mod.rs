//! The bytes of a pack; `docs/formats.md` has the layout.
//!
//! A pack has the files' texts, which any later build can read, and beside them the resolved values, which only a build
//! with the same components can.

mod content;

pub(crate) use content::PackedContent;

use muster_codec::{Input, put_bytes, put_number};
use muster_core::Schema;
use muster_model::ArchetypeGraph;
use muster_syntax::{Code, Diagnostic, Limit, too_large};
use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

/// A transfer as text would change the first byte or the line end.
const MAGIC: &[u8; 8] = b"\x89MPACK\r\n";
const VERSION: u8 = 1;

/// The game's assets folder, or a mod's.
pub(crate) struct PackedFolder {
    pub name: String,
    /// When writing, each file has the keys of what it defines.
    pub files: Vec<(PackedFile, Vec<String>)>,
}

pub(crate) struct PackedFile {
    /// From its folder.
    pub path: String,
    pub is_scene: bool,
    pub bytes: Cow<'static, [u8]>,
}

/// What messages call a packed folder.
pub(crate) fn folder_of(order: usize, name: &str) -> PathBuf {
    if order == 0 { PathBuf::new() } else { format!("mod {order} {name}").into() }
}

pub(crate) fn write(
    folders: &[PackedFolder],
    graph: &ArchetypeGraph,
) -> Result<Vec<u8>, Diagnostic> {
    let (mut body, mut defined) = (Vec::new(), Vec::new());
    put_number(&mut body, folders.len() as u128);
    for (order, folder) in folders.iter().enumerate() {
        put_bytes(&mut body, folder.name.as_bytes());
        put_number(&mut body, folder.files.len() as u128);
        for (file, keys) in &folder.files {
            put_bytes(&mut body, file.path.as_bytes());
            body.push(file.is_scene.into());
            put_bytes(&mut body, &file.bytes);
            let path = folder_of(order, &folder.name)
                .join(&file.path)
                .to_string_lossy()
                .replace('\\', "/");
            defined.extend(keys.iter().map(|key| (path.clone(), &**key)));
        }
    }
    content::write(&mut body, &defined, graph)?;
    let bytes = [&MAGIC[..], &[VERSION], &crc32fast::hash(&body).to_le_bytes(), &body].concat();
    if bytes.len() > Limit::FileSize.get() { Err(too_large(Path::new("pack"))) } else { Ok(bytes) }
}

/// The folders, and the resolved content if that is for this schema.
pub(crate) fn read(
    path: &Path,
    bytes: Cow<'static, [u8]>,
    schema: &Schema,
) -> Result<(Vec<PackedFolder>, Option<PackedContent>), Diagnostic> {
    let refused =
        |code, message: &str, help: &str| Diagnostic::of_file(code, path, message).with_help(help);
    let damaged = || {
        refused(
            Code::Damaged,
            "this pack is damaged or cut short",
            "copy it again as a binary file, or run `muster pack` again",
        )
    };
    let mut input = Input(&bytes);
    match (input.array(), input.array()) {
        _ if bytes.len() > Limit::FileSize.get() => return Err(too_large(path)),
        (Some(magic), Some([VERSION])) if magic == *MAGIC => {}
        (Some(magic), Some([version])) if magic == *MAGIC && version > VERSION => {
            return Err(refused(
                Code::NewerVersion,
                "this pack is in a newer format",
                "it needs a newer build",
            ));
        }
        _ if bytes.get(1..6) == Some(&MAGIC[1..6]) => return Err(damaged()),
        _ => {
            return Err(refused(
                Code::FileKind,
                "this is not a pack",
                "`muster pack FILE` writes one",
            ));
        }
    }
    input
        .array()
        .filter(|sum| u32::from_le_bytes(*sum) == crc32fast::hash(input.0))
        .ok_or_else(damaged)?;
    // A pack that is part of the binary lends its bytes.
    let kept = |part: &[u8], rest: &[u8]| match bytes {
        Cow::Borrowed(all) => {
            Cow::Borrowed(&all[all.len() - rest.len() - part.len()..][..part.len()])
        }
        Cow::Owned(_) => Cow::Owned(part.into()),
    };
    let file = |input: &mut Input<'_>| {
        let (path, is_scene, part) = (input.text()?.into(), input.flag()?, input.bytes()?);
        Some((PackedFile { path, is_scene, bytes: kept(part, input.0) }, Vec::new()))
    };
    let folders = input
        .many(|input| Some(PackedFolder { name: input.text()?.into(), files: input.many(file)? }));
    let folders = folders.filter(|folders| !folders.is_empty()).ok_or_else(damaged)?;
    let is_current =
        u64::from_le_bytes(input.array().ok_or_else(damaged)?) == content::fingerprint(schema);
    let content =
        is_current.then(|| PackedContent::read(kept(input.0, &[]), schema).ok_or_else(damaged));
    Ok((folders, content.transpose()?))
}
