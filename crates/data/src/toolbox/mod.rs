//! [`Workspace`]: what a designer's tools do with an assets folder and its schema.

pub(crate) mod assist;
pub(crate) mod changes;
mod cursor;
mod edit;
mod files;
mod sheet;
mod surgery;
mod target;

use crate::{
    Diagnostic, Diagnostics, Format, Library, Location, Scene,
    archetype::ArchetypeFile,
    assets::{FileKind, expand, files_of, kind_of, kind_of_ron},
    sink::{Sink, Subject},
    source::{SourceFile, Span, extension, files_under, identity},
    spark,
};
use foldhash::HashMap;
use muster_core::{__private::closest, Schema};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// An assets folder, read by a schema. It needs no linked component.
///
/// Every edit is returned as [`Changes`](changes::Changes), and touches no file until those are applied.
#[derive(Debug, Clone)]
pub struct Workspace<'s> {
    assets: PathBuf,
    schema: &'s Schema,
    /// By identity: the files whose text is not the disk's. `None` is one that is being deleted.
    overlays: BTreeMap<PathBuf, Option<Arc<SourceFile>>>,
}

/// Everything that reading the whole workspace gives.
struct Survey {
    library: Library,
    problems: Vec<Diagnostic>,
    mentions: Vec<(Location, Subject)>,
}

impl<'s> Workspace<'s> {
    /// The workspace of an assets folder.
    pub fn new(assets: impl Into<PathBuf>, schema: &'s Schema) -> Self {
        Self { assets: assets.into(), schema, overlays: BTreeMap::new() }
    }

    /// Reads `text` in place of a file, as for one that is open in an editor. The file becomes part
    /// of the workspace, wherever it is.
    pub fn overlay(&mut self, path: impl Into<PathBuf>, text: &str) {
        let file = SourceFile::new(path, text.trim_start_matches('\u{feff}'));
        self.overlays.insert(identity(&file.path), Some(file));
    }

    /// The text of a file, as the workspace sees it.
    pub fn text(&self, path: &Path) -> Result<String, Diagnostic> {
        Ok(self.source(path)?.text.clone())
    }

    /// The change that gives a file on disk this text, in the encoding that the file has. It is not
    /// checked: it is for saving what an editor shows.
    pub fn save(&self, path: &Path, text: &str) -> changes::Changes {
        let mut changes = changes::Changes::default();
        let old = SourceFile::read(path).unwrap_or_else(|_| SourceFile::new(path, ""));
        changes.rewrite(&old, text.into());
        changes
    }

    /// Makes a file from anywhere part of the workspace.
    fn include(&mut self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let file = self.source(path)?;
        self.overlays.insert(identity(path), Some(Arc::clone(&file)));
        Ok(file)
    }

    fn source(&self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let overlay =
            (!self.overlays.is_empty()).then(|| self.overlays.get(&identity(path))).flatten();
        overlay.cloned().flatten().map_or_else(|| SourceFile::read(path), Ok)
    }

    fn files(&self, problems: &mut Vec<Diagnostic>) -> Vec<(PathBuf, FileKind)> {
        let mut files = if self.assets.exists() || self.overlays.is_empty() {
            files_of(&self.assets, problems)
        } else {
            Vec::new()
        };
        files.retain(|file| {
            self.overlays.is_empty() || !self.overlays.contains_key(&identity(&file.0))
        });
        for file in self.overlays.values().flatten() {
            let by_text = kind_of_ron(&file.text).filter(|_| extension(&file.path) == "ron");
            files.extend(
                by_text.or_else(|| kind_of(&file.path)).map(|kind| (file.path.clone(), kind)),
            );
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        files
    }

    /// The archetypes alone. No scene is checked.
    pub fn library(&self) -> Library {
        self.survey_of(&[FileKind::Archetype]).library
    }

    fn survey(&self) -> Survey {
        self.survey_of(&[FileKind::Archetype, FileKind::Scene])
    }

    fn survey_of(&self, kinds: &[FileKind]) -> Survey {
        let (mut problems, mut mentions, mut archetypes) = (Vec::new(), Vec::new(), Vec::new());
        let mut files = self.files(&mut problems);
        files.retain(|file| kinds.contains(&file.1));
        let mut read = |source: &Arc<SourceFile>, read: &mut dyn FnMut(&mut Sink)| {
            let mut sink = Sink::new(source);
            sink.mentions = Some(Vec::new());
            read(&mut sink);
            mentions.extend(
                sink.mentions
                    .take()
                    .into_iter()
                    .flatten()
                    .map(|(span, subject)| (Location::new(source, span), subject)),
            );
            sink.finish()
        };
        for (path, _) in files.iter().filter(|file| file.1 == FileKind::Archetype) {
            archetypes.push(match self.source(path) {
                Ok(source) if extension(path) == "archetype" => {
                    spark::archetype::read(source, self.schema)
                }
                Ok(source) => {
                    let mut file = ArchetypeFile::empty(&source);
                    let found = read(&source, &mut |sink| {
                        file = ArchetypeFile::read_into(&source, self.schema, sink, false)
                    });
                    ArchetypeFile { problems: found, ..file }
                }
                Err(problem) => ArchetypeFile::unreadable(path, problem),
            });
        }
        let library = Library::new(archetypes, self.schema.clone(), Vec::new());
        for (path, _) in files.iter().filter(|file| file.1 == FileKind::Scene) {
            // A binary or imported scene is searched as the RON that it would convert to.
            let source = match Format::of_path(path).and_then(Format::dialect) {
                Some(dialect) => {
                    self.source(path).map(|source| (source, dialect)).map_err(Diagnostics::from)
                }
                None => Scene::read(path, self.schema, false)
                    .and_then(|(scene, _)| scene.to_bytes(Format::Ron))
                    .map(|ron| {
                        (
                            SourceFile::synthetic(path, String::from_utf8_lossy(&ron).into()),
                            crate::syntax::Dialect::Ron,
                        )
                    }),
            };
            match source {
                Ok((source, dialect)) => problems.extend(read(&source, &mut |sink| {
                    Scene::check_text(self.schema, dialect, &library, sink)
                })),
                Err(found) => problems.extend(found),
            }
        }
        problems.extend(library.diagnostics());
        mentions.sort_by(|a: &(Location, Subject), b| {
            (a.0.path(), a.0.span).cmp(&(b.0.path(), b.0.span))
        });
        Survey { library, problems, mentions }
    }

    /// Every problem of every file.
    pub fn diagnostics(&self) -> Diagnostics {
        self.survey().problems.into_iter().collect()
    }

    /// Every place that refers to the subject.
    pub fn usages(&self, subject: &Subject) -> Vec<Location> {
        self.survey()
            .mentions
            .into_iter()
            .filter(|mention| mention.1 == *subject)
            .map(|mention| mention.0)
            .collect()
    }

    /// What the name at a byte of a file refers to. Anywhere on an archetype's `name`, it is that.
    #[doc(hidden)]
    pub fn subject_at(&self, path: &Path, offset: usize) -> Option<(Location, Subject)> {
        let Survey { library, mentions, .. } = self.survey();
        let own = library.names().filter_map(|name| library.file(name)).map(|file| {
            // With no `name`, the word `Archetype` stands for it.
            let word = file
                .source
                .text
                .find("Archetype(")
                .map_or(Span::default(), |at| Span::new(at, at + "Archetype".len()));
            (
                Location::new(
                    &file.source,
                    if file.name_span == Span::default() { word } else { file.name_span },
                ),
                Subject::Archetype(file.name.clone()),
            )
        });
        mentions.into_iter().chain(own).find(|(at, _)| {
            at.path() == path && (at.span.start as usize..=at.span.end as usize).contains(&offset)
        })
    }

    /// An error for each asset path, in `paths` or with none anywhere, that is not a file under the
    /// assets folder in just that letter case: Windows and macOS forgive what a console or Linux will not.
    pub fn missing_assets(&self, paths: &[PathBuf]) -> Diagnostics {
        let (mut workspace, chosen) = (self.clone(), expand(&self.assets, paths, &mut Vec::new()));
        chosen.iter().filter(|_| !paths.is_empty()).for_each(|file| _ = workspace.include(&file.0));
        let chosen: foldhash::HashSet<_> = chosen.into_iter().map(|file| file.0).collect();
        let relative = |path: PathBuf| {
            Some(
                path.strip_prefix(&self.assets)
                    .ok()?
                    .to_str()?
                    .replace(std::path::MAIN_SEPARATOR, "/"),
            )
        };
        let present: Vec<String> =
            files_under(&self.assets, &mut Vec::new()).into_iter().filter_map(relative).collect();
        let (exact, by_lower_case): (foldhash::HashSet<_>, HashMap<_, _>) =
            present.iter().map(|path| (&**path, (path.to_lowercase(), path))).unzip();
        let mut hints = HashMap::default();
        let missing = workspace.survey().mentions.into_iter().filter_map(|(at, subject)| {
            let Subject::Asset(typed) = subject else { return None };
            let path = typed.trim_start_matches("./");
            if exact.contains(path) || !chosen.contains(at.path()) {
                return None;
            }
            let alike = by_lower_case
                .get(&path.to_lowercase().replace('\\', "/"))
                .map(|real| real.as_str());
            let message = match alike {
                Some(_) => format!(
                    "`{typed}` is not spelt as the file is: its letter case or its slashes differ"
                ),
                None => format!("there is no file `{typed}` under the assets folder"),
            };
            let near = *hints.entry(typed.clone()).or_insert_with(|| {
                alike.or_else(|| closest(path, present.iter().map(String::as_str)))
            });
            Some(Diagnostic::error(message).at(at).with_help(
                near.map_or("add the file, or correct the path".into(), |near| {
                    format!("did you mean `{near}`?")
                }),
            ))
        });
        missing.collect()
    }
}
