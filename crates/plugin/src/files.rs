//! Listing and reading the files of an asset source.

use bevy_asset::{
    AssetPath, AssetServer, AssetServerMode, AsyncReadExt,
    io::{AssetReaderError, ErasedAssetReader},
};
use bevy_tasks::futures_lite::StreamExt;
use muster_syntax::{Code, Diagnostic, Limit, too_large};
use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

/// Links can make a folder its own descendant, and an asset source does not show them.
const DEEPEST: usize = 32;

/// What messages, and the project, call a file.
pub(crate) fn name_of(file: &AssetPath<'_>) -> PathBuf {
    file.to_string().into()
}

/// A file of the same source as `folder`.
pub(crate) fn beside(folder: &AssetPath<'static>, path: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(path.into()).with_source(folder.source().clone_owned())
}

fn reader<'s>(
    server: &'s AssetServer,
    path: &AssetPath<'_>,
) -> Result<&'s dyn ErasedAssetReader, Diagnostic> {
    let refusal = |why: String| {
        Diagnostic::of_file(Code::Io, &name_of(path), format!("cannot read this: {why}"))
    };
    if path.is_unapproved() {
        return Err(refusal("it is outside its asset source".into())
            .with_help("register an asset source for its folder"));
    }
    let source = server.get_source(path.source()).map_err(|why| refusal(why.to_string()))?;
    match server.mode() {
        AssetServerMode::Unprocessed => Ok(source.reader()),
        AssetServerMode::Processed => {
            source.processed_reader().map_err(|why| refusal(why.to_string()))
        }
    }
}

fn failure(path: &AssetPath<'_>, action: &str, why: AssetReaderError) -> Diagnostic {
    let why = match why {
        AssetReaderError::NotFound(_) => io::ErrorKind::NotFound.into(),
        other => io::Error::other(other),
    };
    Diagnostic::io(&name_of(path), action, &why)
}

pub(crate) async fn read(
    server: &AssetServer,
    file: &AssetPath<'_>,
) -> Result<Vec<u8>, Diagnostic> {
    let failed = |why| failure(file, "read this file", why);
    let (stream, mut bytes) =
        (reader(server, file)?.read(file.path()).await.map_err(failed)?, Vec::new());
    let most = Limit::FileSize.get();
    let length = stream.take((most as u64).saturating_add(1)).read_to_end(&mut bytes).await;
    match length.map_err(|why| failed(why.into()))? > most {
        true => Err(too_large(&name_of(file))),
        false => Ok(bytes),
    }
}

/// Every file below `folder` that is not hidden, by its path in the source. The folders to `skip` are not entered.
pub(crate) async fn list(
    server: &AssetServer,
    folder: &AssetPath<'static>,
    skip: &[AssetPath<'static>],
) -> Result<BTreeSet<PathBuf>, Diagnostic> {
    let (reader, mut files) = (reader(server, folder)?, BTreeSet::new());
    let mut pending = vec![(folder.path().to_owned(), 0)];
    while let Some((path, depth)) = pending.pop() {
        let here = beside(folder, &path);
        if depth > DEEPEST {
            let message =
                format!("this folder is more than {DEEPEST} deep, as if a link led in a circle");
            return Err(Diagnostic::of_file(Code::Io, &name_of(&here), message));
        }
        let mut entries = reader
            .read_directory(&path)
            .await
            .map_err(|why| failure(&here, "read this folder", why))?;
        while let Some(entry) = entries.next().await {
            if entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            match reader.is_directory(&entry).await {
                Ok(true) if skip.contains(&beside(folder, &entry)) => {}
                Ok(true) => pending.push((entry, depth + 1)),
                // One that cannot be looked at is reported if it is read.
                Ok(false) | Err(_) => _ = files.insert(entry),
            }
        }
    }
    Ok(files)
}
