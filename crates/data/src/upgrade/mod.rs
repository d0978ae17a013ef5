//! [`Upgrade`]: rewriting files to today's names and versions.

pub(crate) mod splice;

use crate::{
    Diagnostic, Diagnostics, Format, Library, Scene,
    archetype::ArchetypeFile,
    assets::{FileKind, expand, library_with},
    sink::Sink,
    source::{SourceFile, Span, extension, read_bytes, write_together},
    syntax::Dialect,
};
use foldhash::HashMap;
use muster_core::{MigrationStep, Schema};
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
        let found = expand(assets, paths, &mut problems);
        let archetypes: Vec<_> = found
            .iter()
            .filter(|file| file.1 == FileKind::Archetype)
            .map(|file| file.0.clone())
            .collect();
        let has_set = schema
            .components()
            .flat_map(|ty| &ty.migrations)
            .flat_map(|migration| &migration.steps)
            .any(|step| matches!(step, MigrationStep::Set { .. }));
        // A `set` step is written into a file only where the component is not inherited.
        let library = has_set
            .then(|| library_with(assets, &archetypes, !paths.is_empty(), schema, assume_old).0);
        let uses = library.as_ref().map(Library::inherited_uses).unwrap_or_default();
        for (path, kind) in found {
            let mut inherits = HashMap::default();
            for (at, inherited) in uses.iter().filter(|one| one.0.path() == path) {
                if inherits.insert(at.span.start, *inherited) == Some(!inherited) {
                    let help =
                        "migrate this component by hand, and write today's version after its `@`";
                    problems.push(Diagnostic::error("some archetypes inherit this component and some get it here, so the migration's `set` cannot be written in").at(at.clone()).with_help(help));
                }
            }
            if let Some(library) = library.as_ref().filter(|_| kind == FileKind::Scene)
                && let Ok(checked) = Scene::check(&path, schema, library, false)
            {
                inherits = checked.inherits;
            }
            let planned = match (kind, Format::of_path(&path).map(Format::dialect)) {
                (FileKind::Schema, _) => continue,
                (_, None) if paths.contains(&path) => Err(Diagnostic::in_file(
                    &path,
                    format!("a .{} file is not upgraded in place", extension(&path)),
                )
                .with_help("use `muster convert`")
                .into()),
                (_, None) => continue,
                (_, Some(None)) => binary(&path, schema),
                (_, Some(Some(dialect))) => {
                    Text { kind, dialect, schema, assume_old }.upgrade(&path, inherits)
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

    /// Writes the files, each atomically. If one cannot be written, those before it are put back.
    pub fn apply(&self) -> Result<(), Diagnostics> {
        let files = self.files.iter().map(|file| (&*file.path, &*file.path, &file.bytes));
        Ok(write_together(&Vec::from_iter(files))?)
    }
}

fn settled(warnings: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    warnings
        .into_iter()
        .filter(|found| found.help().is_some_and(|help| help.contains("muster upgrade")))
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

/// How a text file is read.
pub(crate) struct Text<'s> {
    pub kind: FileKind,
    pub dialect: Dialect,
    pub schema: &'s Schema,
    pub assume_old: bool,
}

struct Reading {
    meaning: String,
    edits: Vec<(Span, String)>,
    warnings: Diagnostics,
}

impl Text<'_> {
    /// Reads the sink's file, and returns all that it means in a form that can be compared.
    pub fn meaning(&self, sink: &mut Sink) -> String {
        match self.kind {
            FileKind::Archetype => {
                ArchetypeFile::read_into(&sink.file.clone(), self.schema, sink, self.assume_old)
                    .spec
                    .meaning(self.schema)
            }
            FileKind::Scene => {
                format!("{:?}", Scene::read_text(self.schema, self.dialect, sink).entities)
            }
            FileKind::Schema => String::new(),
        }
    }

    fn read(
        &self,
        file: &Arc<SourceFile>,
        inherits: HashMap<u32, bool>,
    ) -> Result<Reading, Diagnostics> {
        let mut sink = Sink::new(file);
        (sink.upgrades, sink.inherits) = (Some(Vec::new()), inherits);
        let meaning = self.meaning(&mut sink);
        let edits = sink.upgrades.take().unwrap_or_default();
        Diagnostics::from_iter(sink.finish()).or(()).map(|((), warnings)| Reading {
            meaning,
            edits,
            warnings,
        })
    }

    fn upgrade(
        &self,
        path: &Path,
        inherits: HashMap<u32, bool>,
    ) -> Result<Option<Changed>, Diagnostics> {
        let original = SourceFile::read(path)?;
        let Reading { meaning, mut edits, warnings } = self.read(&original, inherits)?;
        if edits.is_empty() {
            return Ok(None);
        }
        let mut file = Arc::clone(&original);
        for _ in 0..MOST_PASSES {
            if self.dialect == Dialect::Toml {
                edits.extend(
                    edits
                        .iter()
                        .flat_map(|edit| splice::repeats_of_toml_key(&file, edit))
                        .collect::<Vec<_>>(),
                );
            }
            file = SourceFile::new(path, edited(&file.text, edits));
            match self.read(&file, HashMap::default()) {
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
        .with_help(help)
        .into())
    }
}

pub(crate) fn edited(text: &str, mut edits: Vec<(Span, String)>) -> String {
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
