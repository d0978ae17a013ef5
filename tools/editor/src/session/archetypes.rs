//! The archetypes as the editor has them: the files, under the texts that are not saved yet.

use muster::{
    Archetype, ArchetypeEdit, Changes, ComponentFactory, Diagnostic, Diagnostics, Hecs, Library,
    LiveArchetypes, Project, Provenance, Workspace, hecs::World,
};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

pub struct Archetypes {
    /// The files, with each unsaved text as an overlay.
    project: Project,
    live: LiveArchetypes<Hecs>,
    drafts: BTreeMap<PathBuf, Draft>,
    /// By category, then name.
    pub listed: Vec<Listed>,
    pub problems: Vec<Diagnostic>,
    /// The one that the inspector shows.
    shown: Option<Shown>,
    /// Counts the changes of the project.
    pub version: u64,
}

pub struct Listed {
    pub category: String,
    pub name: String,
    pub path: PathBuf,
    pub broken: bool,
    /// It is no record, and not abstract.
    pub can_be_placed: bool,
    pub is_abstract: bool,
}

/// A file that has been edited.
struct Draft {
    text: String,
    /// The file's text when it was last read or written.
    saved: String,
    /// Labelled texts: for undo, and for redo.
    steps: [Vec<(String, String)>; 2],
}

pub struct Shown {
    pub archetype: Arc<Archetype>,
    pub provenance: Vec<Provenance>,
    pub path: PathBuf,
    /// A setting that is still being dragged or typed. `archetype` has it, and the text does not.
    pending: Option<String>,
}

impl Archetypes {
    pub fn open(assets: &Path, mods: &[PathBuf], factory: &ComponentFactory<Hecs>) -> Self {
        let project = Project::open(assets, factory.registry().schema()).with_mods(mods);
        let live = LiveArchetypes::new(project.clone(), factory);
        let mut all = Self {
            project: project.clone(),
            problems: live.diagnostics().to_vec(),
            live,
            drafts: BTreeMap::new(),
            listed: Vec::new(),
            shown: None,
            version: 0,
        };
        all.list(project.library().keys());
        all
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn library(&self) -> &Library {
        self.live.library()
    }

    fn on_disk(&self) -> Workspace<'_> {
        Workspace::new(self.project.assets(), self.project.schema())
    }

    fn workspace(&self) -> Workspace<'_> {
        Workspace::of(&self.project)
    }

    /// Puts these archetypes into the list, which lacks them.
    fn list<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let library = self.live.library();
        let listed = names.filter_map(|name| {
            let (own, found) = (
                library.graph().definition(name).filter(|own| own.key == name)?,
                library.find(name),
            );
            let category = own
                .kind
                .as_ref()
                .map(|kind| format!("Records: {kind}"))
                .or(found.and_then(|one| one.category().map(String::from)));
            Some(Listed {
                can_be_placed: own.kind.is_none() && !own.is_abstract,
                is_abstract: own.is_abstract,
                category: category.unwrap_or_else(|| "Other".into()),
                name: name.into(),
                path: library.path_of(name)?.into(),
                broken: library.diagnostics_of(name).has_errors(),
            })
        });
        self.listed.extend(listed);
        self.listed.sort_by(|a, b| (&a.category, &a.name).cmp(&(&b.category, &b.name)));
    }

    /// Reads files that another program has changed, and returns the names of the archetypes that did.
    pub fn reload(&mut self, paths: &[PathBuf], world: &mut World) -> Vec<String> {
        // The steps of a file that another program has changed would undo that change too. One
        // that can be redone stays, and saving it then asks.
        let disk = Workspace::new(self.project.assets(), self.project.schema());
        self.drafts.retain(|path, draft| {
            draft.text != draft.saved
                || !draft.steps[1].is_empty()
                || disk.text(path).is_ok_and(|now| now == draft.saved)
        });
        self.project.refresh(paths);
        self.follow_project(world)
    }

    /// Shows the project a draft's text, or the file if that is saved.
    fn show_draft(&mut self, path: &Path) {
        match self.drafts.get(path).filter(|draft| draft.text != draft.saved) {
            Some(draft) => self.project.overlay(path, &draft.text),
            None => self.project.remove_overlay(path),
        }
    }

    /// Brings the instances and the list in line with the project.
    fn follow_project(&mut self, world: &mut World) -> Vec<String> {
        self.version += 1;
        let touched = self.project.library().differs_from(self.live.library());
        let reloaded = self.live.replace(world, self.project.library().clone());
        self.problems = reloaded.diagnostics.to_vec();
        self.shown.take_if(|shown| shown.pending.is_none());
        self.listed.retain(|one| !touched.contains(&one.name));
        self.list(touched.iter().map(String::as_str));
        reloaded.changed
    }

    /// Starts an archetype's file.
    pub fn create(
        &mut self,
        name: &str,
        parents: &[String],
        world: &mut World,
    ) -> Result<(), Diagnostics> {
        let changes = self.workspace().create(name, parents, &[], None)?;
        changes.apply()?;
        self.project.refresh(changes.texts().map(|[_, (path, _)]| path));
        self.follow_project(world);
        Ok(())
    }

    /// For instances that undo has brought back.
    pub fn refresh(&mut self, world: &mut World) {
        self.problems = self.live.refresh(world).diagnostics.to_vec();
    }

    pub fn show(&mut self, name: &str) -> Result<&Shown, Diagnostics> {
        let shown = match self.shown.take().filter(|shown| shown.archetype.name() == name) {
            Some(shown) => shown,
            None => Shown {
                archetype: self.library().get(name)?,
                provenance: self.library().provenance(name).unwrap_or_default(),
                path: self.library().path_of(name).unwrap_or(Path::new("")).into(),
                pending: None,
            },
        };
        Ok(self.shown.insert(shown))
    }

    /// Edits the one that is shown. A setting waits for [`commit`](Self::commit).
    pub fn edit(&mut self, edit: ArchetypeEdit, world: &mut World) -> Result<(), Diagnostics> {
        let target = |setting: &str| setting.split('=').next().map(String::from);
        let Some(shown) = &self.shown else { return Ok(()) };
        let name = shown.archetype.name().to_owned();
        // Its file may have others.
        let path = PathBuf::from(&name);
        if !matches!((&edit, &shown.pending), (ArchetypeEdit::Set(new), Some(old)) if target(new) == target(old))
        {
            self.commit(world)?;
        }
        let workspace = self.workspace();
        let (label, changes) = match edit {
            ArchetypeEdit::Set(setting) => {
                let preview = self.library().get(&name)?.with_settings([&setting])?.0;
                self.show(&name)?;
                if let Some(shown) = &mut self.shown {
                    (shown.archetype, shown.pending) = (Arc::new(preview), Some(setting));
                }
                return Ok(());
            }
            ArchetypeEdit::Unset(target) => {
                (format!("revert {target}"), workspace.unset(&path, &[target]))
            }
            ArchetypeEdit::Add(target, setting) => (
                format!("add {target}"),
                workspace.unset(&path, &[target]).or_else(|_| workspace.set(&path, &[setting])),
            ),
            ArchetypeEdit::Remove(target) => {
                (format!("remove {target}"), workspace.remove(&path, &[target]))
            }
            _ => return Ok(()),
        };
        self.record(&label, &changes?, world);
        Ok(())
    }

    /// Writes the setting that waits into the text, as one step; `false` if none waits.
    pub fn commit(&mut self, world: &mut World) -> Result<bool, Diagnostics> {
        let Some(Shown { archetype, pending: Some(setting), .. }) =
            self.shown.take_if(|shown| shown.pending.is_some())
        else {
            return Ok(false);
        };
        let label = format!("set {}", setting.split('=').next().unwrap_or_default());
        self.record(&label, &self.workspace().set(Path::new(archetype.name()), &[setting])?, world);
        Ok(true)
    }

    fn record(&mut self, label: &str, changes: &Changes, world: &mut World) {
        for [(path, old), (_, new)] in changes.texts() {
            let fresh = || Draft { text: old.into(), saved: old.into(), steps: Default::default() };
            let draft = self.drafts.entry(path.into()).or_insert_with(fresh);
            draft.steps[0].push((label.into(), std::mem::replace(&mut draft.text, new.into())));
            draft.steps[1].clear();
            self.show_draft(path);
        }
        self.follow_project(world);
    }

    /// What undo, or redo, would do to an archetype.
    pub fn next_step(&self, name: &str, redo: bool) -> Option<&str> {
        let draft = self.drafts.get(self.library().path_of(name)?)?;
        Some(&draft.steps[usize::from(redo)].last()?.0)
    }

    pub fn step(&mut self, name: &str, redo: bool, world: &mut World) {
        if let Some(path) = self.live.library().path_of(name).map(PathBuf::from)
            && let Some(draft) = self.drafts.get_mut(&path)
            && let Some((label, text)) = draft.steps[usize::from(redo)].pop()
        {
            draft.steps[usize::from(!redo)].push((label, std::mem::replace(&mut draft.text, text)));
            self.show_draft(&path);
            self.follow_project(world);
        }
    }

    /// Goes back to the file as it is on disk, as a step that can be undone.
    pub fn discard(&mut self, path: &Path, world: &mut World) -> Result<(), Diagnostics> {
        let now = self.on_disk().text(path)?;
        if let Some(draft) = self.drafts.get_mut(path) {
            draft.saved.clone_from(&now);
            draft.steps[0]
                .push(("discard changes".into(), std::mem::replace(&mut draft.text, now)));
        }
        self.show_draft(path);
        self.follow_project(world);
        Ok(())
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Path> {
        self.drafts.iter().filter(|(_, draft)| draft.text != draft.saved).map(|one| &**one.0)
    }

    /// What saving would destroy.
    pub fn conflicts(&self) -> Vec<String> {
        let disk = self.on_disk();
        let changed =
            |path: &&Path| !disk.text(path).is_ok_and(|now| now == self.drafts[*path].saved);
        self.unsaved().filter(changed).map(super::disk::changed_on_disk).collect()
    }

    /// The writes that would save every unsaved text, over the files as they are now.
    pub fn changes(&self) -> Changes {
        let (disk, mut changes) = (self.on_disk(), Changes::default());
        self.unsaved().for_each(|path| changes.join(disk.save(path, &self.drafts[path].text)));
        changes
    }

    /// Takes note that those writes were made.
    pub fn mark_saved(&mut self) {
        for path in self.unsaved().map(PathBuf::from).collect::<Vec<_>>() {
            self.drafts.entry(path.clone()).and_modify(|draft| draft.saved.clone_from(&draft.text));
            self.show_draft(&path);
        }
    }
}
