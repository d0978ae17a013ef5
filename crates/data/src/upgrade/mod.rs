//! [`Upgrade`]: rewriting files to today's names and versions.

pub(crate) mod splice;

use crate::{
    Diagnostic, Diagnostics, Format, Scene,
    archetype::ArchetypeFile,
    assets::{FileKind, expand},
    sink::Sink,
    source::{SourceFile, Span, extension, read_bytes, write_atomically},
    syntax::Dialect,
};
use muster_core::Schema;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// Edits that overlap wait for the next pass, so a file may need several.
const MOST_PASSES: usize = 32;

/// The new contents of the files that are not at today's names and versions. Nothing is written
/// until [`apply`](Self::apply).
///
/// Text is edited in place, so comments, layout, line ends and encoding stay. Each result is read
/// again and compared with the original before it is accepted.
#[derive(Debug)]
pub struct Upgrade {
    files: Vec<Changed>,
}

#[derive(Debug)]
struct Changed {
    path: PathBuf,
    bytes: Vec<u8>,
    reasons: Vec<Diagnostic>,
}

impl Upgrade {
    /// Works out the upgrade of `paths`, or with none of the whole assets folder. It fails if any
    /// file has an error. With `assume_old`, an archetype's component with no `@` is at version 1.
    pub fn plan(
        assets: &Path,
        paths: &[PathBuf],
        schema: &Schema,
        assume_old: bool,
    ) -> Result<Self, Diagnostics> {
        let (mut problems, mut files) = (Vec::new(), Vec::new());
        for (path, kind) in expand(assets, paths, &mut problems) {
            let planned = match (kind, Format::of_path(&path).map(Format::dialect)) {
                (FileKind::Schema, _) => continue,
                (_, None) if paths.contains(&path) => Err(Diagnostic::in_file(
                    &path,
                    format!("a .{} file is not upgraded in place", extension(&path)),
                )
                .help("use `muster convert`")
                .into()),
                (_, None) => continue,
                (_, Some(None)) => binary(&path, schema),
                (_, Some(Some(dialect))) => {
                    Text { kind, dialect, schema, assume_old }.upgrade(&path)
                }
            };
            match planned {
                Ok(changed) => files.extend(changed),
                Err(found) => problems.extend(found.into_iter().filter(Diagnostic::is_error)),
            }
        }
        Diagnostics::from_iter(problems).or(Self { files }).map(|planned| planned.0)
    }

    /// Each file that would change, with the warnings that the upgrade settles.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&Path, &[Diagnostic])> {
        self.files.iter().map(|file| (&*file.path, &*file.reasons))
    }

    /// Writes the files, each atomically. If one cannot be written, those before it stay upgraded.
    pub fn apply(&self) -> Result<(), Diagnostics> {
        Ok(self.files.iter().try_for_each(|file| write_atomically(&file.path, &file.bytes))?)
    }
}

fn settled(warnings: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    warnings
        .into_iter()
        .filter(|found| found.suggestion().is_some_and(|help| help.contains("muster upgrade")))
        .collect()
}

fn binary(path: &Path, schema: &Schema) -> Result<Option<Changed>, Diagnostics> {
    let (scene, warnings) = Scene::read(path, schema, false)?;
    let (bytes, reasons) = (scene.to_bytes(Format::Binary)?, settled(warnings));
    Ok((!reasons.is_empty() && bytes != read_bytes(path)?).then(|| Changed {
        path: path.into(),
        bytes,
        reasons,
    }))
}

struct Text<'s> {
    kind: FileKind,
    dialect: Dialect,
    schema: &'s Schema,
    assume_old: bool,
}

struct Reading {
    /// All that the text means, in a form that can be compared.
    meaning: String,
    edits: Vec<(Span, String)>,
    warnings: Diagnostics,
}

impl Text<'_> {
    fn read(&self, file: &Arc<SourceFile>) -> Result<Reading, Diagnostics> {
        let mut sink = Sink::new(file);
        sink.upgrades = Some(Vec::new());
        let meaning = match self.kind {
            FileKind::Archetype => {
                ArchetypeFile::read_into(file, self.schema, &mut sink, self.assume_old)
                    .spec
                    .meaning(self.schema)
            }
            _ => format!("{:?}", Scene::read_text(self.schema, self.dialect, &mut sink).entities),
        };
        let edits = sink.upgrades.take().unwrap_or_default();
        Diagnostics::from_iter(sink.finish()).or(()).map(|((), warnings)| Reading {
            meaning,
            edits,
            warnings,
        })
    }

    fn upgrade(&self, path: &Path) -> Result<Option<Changed>, Diagnostics> {
        let original = SourceFile::read(path)?;
        let Reading { meaning, mut edits, warnings } = self.read(&original)?;
        if edits.is_empty() {
            return Ok(None);
        }
        let mut file = Arc::clone(&original);
        for _ in 0..MOST_PASSES {
            file = SourceFile::new(path, edited(&file.text, edits));
            match self.read(&file) {
                Ok(again) if again.meaning == meaning && again.edits.is_empty() => {
                    return Ok(Some(Changed {
                        path: path.into(),
                        bytes: original.encode(&file.text),
                        reasons: settled(warnings),
                    }));
                }
                Ok(again) if again.meaning == meaning => edits = again.edits,
                _ => break,
            }
        }
        let help = "change it by hand as `muster check` says; or, for a scene, `muster convert` it onto itself, which drops its comments";
        Err(Diagnostic::in_file(
            path,
            "this file is laid out in a way that cannot be upgraded in place",
        )
        .help(help)
        .into())
    }
}

fn edited(text: &str, mut edits: Vec<(Span, String)>) -> String {
    edits.sort_by_key(|edit| edit.0);
    let (mut out, mut at) = (String::new(), 0);
    for (span, replacement) in edits {
        if let Some(kept) = text.get(at..span.start as usize) {
            out.extend([kept, &replacement]);
            at = span.end as usize;
        }
    }
    out + &text[at..]
}
