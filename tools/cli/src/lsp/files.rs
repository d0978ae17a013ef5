//! [`Files`]: one project as the editor shows it, kept up to date by the editor's events and the
//! operating system's.

use super::wire::{self, Lines};
use crate::{args::Common, assets::Assets};
use gen_lsp_types as lsp;
use muster::{
    __private::{FileKind, Reading, Storage, is_scene_text},
    Diagnostics, Project, TypeRegistry, Watcher,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Called on another thread when [`Files::follow_disk`] has something to do.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Files {
    common: Common,
    linked: &'static TypeRegistry,
    /// Read by the last schema that could be read.
    pub project: Project,
    schema_problems: Diagnostics,
    open: BTreeMap<PathBuf, OpenFile>,
    has_started: bool,
    watchers: Vec<Watcher>,
    /// What the user is still to be told, such as why a folder is not watched.
    pub notices: Vec<String>,
    wake: Wake,
}

struct OpenFile {
    /// As the editor spells it.
    uri: lsp::Uri,
    text: String,
}

impl Files {
    /// The paths in `common` are absolute.
    pub fn new(common: Common, linked: &'static TypeRegistry, wake: Wake) -> Self {
        let mut files = Self {
            common,
            linked,
            project: Project::embedded(&[], linked.schema()),
            schema_problems: Diagnostics::default(),
            open: BTreeMap::new(),
            has_started: false,
            watchers: Vec::new(),
            notices: Vec::new(),
            wake,
        };
        files.start();
        files
    }

    /// Watches before it reads, so that no change falls between the two.
    fn start(&mut self) {
        self.notices.extend(
            Storage::Disk
                .recover(&self.common.assets)
                .as_ref()
                .map(|report| format!("Muster: {}", report.summary())),
        );
        self.has_started = self.common.assets.is_dir();
        self.watchers.clear();
        for path in [&self.common.assets]
            .into_iter()
            .chain(&self.common.mods)
            .chain(&self.common.schema)
            .filter(|path| path.exists())
        {
            let wake = Arc::clone(&self.wake);
            match Watcher::new(path, move || wake()) {
                Ok(watcher) => self.watchers.push(watcher),
                Err(why) => self.notices.push(format!(
                    "Muster may miss changes that other programs make: {}",
                    why.message()
                )),
            }
        }
        self.read_schema(true);
    }

    /// Reads the project afresh if it has another schema now, or its folder is new.
    fn read_schema(&mut self, is_new_folder: bool) {
        let assets = Assets::open(&self.common, self.linked);
        let schema = assets.as_ref().map_or(self.project.schema(), |assets| &assets.schema);
        if is_new_folder || schema != self.project.schema() {
            let mut project = Project::read_with_mods(
                &self.common.assets,
                &self.common.mods,
                schema,
                Reading::ALL,
            );
            for (path, file) in self.open.iter().filter(|(path, _)| self.is_overlaid(path)) {
                project.overlay(path, &file.text);
            }
            self.project = project;
        }
        self.schema_problems = assets.err().unwrap_or_default();
    }

    pub fn assets(&self) -> &Path {
        &self.common.assets
    }

    /// Whether a file is in one of its mods.
    pub fn has_in_mods(&self, path: &Path) -> bool {
        self.common.mods.iter().any(|folder| is_under(path, folder))
    }

    /// Makes a folder under the game's `mods/` part of the project.
    pub fn add_mod(&mut self, folder: &Path) {
        self.common.mods.push(folder.into());
        self.start();
    }

    /// Whether the assets folder has been found.
    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// For a project whose folder was not there: takes this one.
    pub fn start_in(&mut self, assets: &Path) {
        self.common.assets = assets.into();
        self.start();
    }

    /// An editor sends every RON file that it opens; only Muster's own are read.
    pub fn is_overlaid(&self, path: &Path) -> bool {
        let assets = self
            .common
            .mods
            .iter()
            .find(|folder| is_under(path, folder))
            .unwrap_or(&self.common.assets);
        self.open.get(path).is_some_and(|file| {
            let archetypes = Some(assets.join("archetypes")).filter(|folder| folder.is_dir());
            let is_archetype = path.extension().is_some_and(|extension| {
                extension.eq_ignore_ascii_case("ron") || extension == "archetype"
            }) && match archetypes {
                Some(folder) => is_under(path, &folder),
                None => is_under(path, assets) && FileKind::of_text(&file.text).is_none(),
            };
            is_archetype
                || is_under(path, assets) && is_scene_text(path, &file.text)
                || matches!(
                    FileKind::named_by(&file.text),
                    Some(FileKind::Archetype | FileKind::Scene)
                )
        })
    }

    pub fn open(&mut self, uri: lsp::Uri, text: &str) {
        let Some(path) = wire::path(&uri) else { return };
        self.open.insert(path.clone(), OpenFile { uri, text: text.into() });
        self.update_overlay(&path);
    }

    pub fn change(&mut self, uri: lsp::Uri, changes: Vec<lsp::TextDocumentContentChangeEvent>) {
        use lsp::TextDocumentContentChangeEvent::{
            TextDocumentContentChangePartial as Partial,
            TextDocumentContentChangeWholeDocument as Whole,
        };
        let Some(path) = wire::path(&uri) else { return };
        let OpenFile { text, .. } =
            self.open.entry(path.clone()).or_insert(OpenFile { uri, text: String::new() });
        for change in changes {
            match change {
                Whole(whole) => *text = whole.text,
                Partial(part) => {
                    let lines = Lines::new(text);
                    let [start, end] =
                        [part.range.start, part.range.end].map(|position| lines.offset(position));
                    text.replace_range(start..end.max(start), &part.text);
                }
            }
        }
        self.update_overlay(&path);
    }

    pub fn close(&mut self, uri: &lsp::Uri) {
        if let Some(path) = wire::path(uri) {
            self.open.remove(&path);
            self.update_overlay(&path);
        }
    }

    fn update_overlay(&mut self, path: &Path) {
        // An editor that sends a byte order mark counts it in its positions, so a space keeps its place.
        if let Some(file) = self.open.get_mut(path).filter(|file| file.text.starts_with('\u{feff}'))
        {
            file.text.replace_range(..'\u{feff}'.len_utf8(), " ");
        }
        match self.open.get(path).filter(|_| self.is_overlaid(path)) {
            Some(file) => self.project.overlay(path, &file.text),
            None => self.project.remove_overlay(path),
        }
    }

    /// Takes in what the operating system has told of.
    pub fn follow_disk(&mut self) {
        let changed: Vec<_> = self.watchers.iter().flat_map(Watcher::take_changed_paths).collect();
        self.changed_on_disk(&changed);
    }

    pub fn changed_on_disk(&mut self, paths: &[PathBuf]) {
        self.project.reload_files(paths);
        let schema =
            self.common.schema.clone().unwrap_or_else(|| self.common.assets.join("schema.ron"));
        let names = [Storage::Disk.identity(&schema), schema];
        if paths.iter().any(|path| names.iter().any(|schema| schema.starts_with(path))) {
            self.read_schema(false);
        }
    }

    pub fn text(&self, path: &Path) -> Option<&str> {
        Some(&self.open.get(path)?.text)
    }

    pub fn uri(&self, path: &Path) -> Option<lsp::Uri> {
        self.open.get(path).map(|file| file.uri.clone()).or_else(|| wire::uri(path))
    }

    /// The diagnostics of each file that has some, or is open.
    pub fn diagnostics(&self) -> BTreeMap<PathBuf, Vec<lsp::Diagnostic>> {
        let mut by_file: BTreeMap<_, _> =
            self.open.keys().map(|path| (path.clone(), Vec::new())).collect();
        let found = self.project.diagnostics();
        let placed: Vec<_> = found
            .iter()
            .chain(self.schema_problems.iter())
            .filter_map(|one| Some((one, one.location()?)))
            .collect();
        for of_file in placed.chunk_by(|(_, a), (_, b)| {
            a.path() == b.path() && std::ptr::eq(a.in_text().0, b.in_text().0)
        }) {
            let first = of_file[0].1;
            if !first.path().is_dir() && first.path() != self.common.assets {
                let lines = Lines::new(first.in_text().0);
                let list = by_file.entry(first.path().into()).or_default();
                list.extend(of_file.iter().map(|(one, at)| lines.diagnostic(one, at)));
            }
        }
        by_file
    }
}

/// Whether a file is in a folder, by its own name or through links.
pub fn is_under(path: &Path, folder: &Path) -> bool {
    path.starts_with(folder)
        || Storage::Disk.identity(path).starts_with(Storage::Disk.identity(folder))
}
