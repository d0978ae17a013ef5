//! What the menus, the shortcuts and the panels ask the editor to do.

use super::{
    Desk, Tab,
    arrange::Alignment,
    dialog::{Dialog, Naming, Next, Save},
    game::needs_a_file,
};
use muster::{
    __private::convertible_files,
    Diagnostic, Diagnostics, EntityId,
    egui::{Context, ViewportCommand},
    glam::DVec3,
};
use muster_ide::editing::{Beside, Level, Session};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    NewScene,
    NewArchetype,
    Open,
    OpenProject,
    Attach,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    NewEntity,
    NewChild,
    Duplicate,
    Group,
    Unparent,
    Delete,
    Frame,
    Hide,
    Lock,
    ShowAll,
    Align(usize, Alignment),
    MakeArchetype,
    ApplyAll,
    RevertAll,
    Unpack,
}

impl Desk {
    pub fn can(&self, command: Command) -> bool {
        let (selected, level) = (self.selection.entities(), self.level());
        let any = |test: &dyn Fn(EntityId) -> bool| self.movable().into_iter().any(test);
        match command {
            _ if self.is_attached() && needs_a_file(command) => false,
            Command::Undo | Command::Redo => {
                self.session.next_step(command == Command::Redo).is_some()
            }
            Command::Copy | Command::Duplicate | Command::Hide | Command::Lock => {
                !level.tops(selected).is_empty()
            }
            Command::Cut
            | Command::Delete
            | Command::Group
            | Command::MakeArchetype
            | Command::NewChild => any(&|_| true),
            Command::Unparent => any(&|id| level.ancestry(id).nth(1).is_some()),
            Command::Align(..) => self.movable().len() > 1,
            // Of two instances, the second would overwrite what the first has given their archetype.
            Command::ApplyAll => {
                let mut instances = self
                    .movable()
                    .into_iter()
                    .map(|id| level.node(id).and_then(|node| node.instance()));
                instances
                    .next()
                    .flatten()
                    .is_some_and(|first| instances.all(|other| other == Some(first)))
            }
            Command::RevertAll => {
                any(&|id| level.node(id).is_some_and(|node| node.instance().is_some()))
            }
            Command::Unpack => any(&|id| level.is_placed(id)),
            Command::ShowAll => !self.hidden.is_empty() || !self.locked.is_empty(),
            _ => true,
        }
    }

    pub fn run(&mut self, command: Command, ctx: &Context) {
        if !self.commit() || !self.can(command) {
            return;
        }
        let selected = self.selection.entities().to_vec();
        match command {
            Command::NewScene => self.leave(Next::NewScene),
            Command::NewArchetype => self.ask_for_variant(),
            Command::Open => self.ask_for_scene(),
            Command::OpenProject => self.dialog = Some(Dialog::OpenProject),
            Command::Attach => self.leave(Next::Attach),
            Command::Save => self.save(Save::default()),
            Command::SaveAs => self.ask_where(Save::default()),
            Command::Quit => self.leave(Next::Quit),
            Command::Undo | Command::Redo => self.step(command == Command::Redo),
            Command::Copy => _ = self.copy(self.level().copy(&selected), ctx),
            Command::Cut => {
                if self.copy(self.level().copy(&self.movable()), ctx) {
                    let lost = self.session.notices.clone();
                    self.run(Command::Delete, ctx);
                    self.session.notices.extend(lost);
                }
            }
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::SelectAll => self.select(self.level().children(None)),
            Command::NewEntity => self.place(None, self.centre),
            Command::NewChild => {
                let parent = self.movable().pop();
                self.make("add a child", |session| {
                    Ok(vec![session.level.place(None, parent, |at| at)?])
                });
            }
            Command::Duplicate if self.is_attached() => {
                let outcome = self.session.duplicate_in_game(&selected);
                self.attempt(outcome).into_iter().for_each(|copies| self.select(copies));
            }
            Command::Duplicate => {
                self.make("duplicate", |session| session.level.duplicate(&selected))
            }
            Command::Group => {
                let (ids, depth) = (self.movable(), self.axes.directions()[2]);
                self.make("group", |session| Ok(vec![session.level.group(&ids, depth)?]));
            }
            Command::Unparent => self.reparent(None, Beside::Last),
            Command::Delete => {
                let ids = self.movable();
                self.edit("delete", |session| {
                    session.level.delete(&ids);
                    Ok(())
                });
            }
            Command::Frame => self.frames = true,
            Command::Hide | Command::Lock => self.toggle(&selected, command == Command::Lock),
            Command::ShowAll => {
                self.remarked.extend(self.hidden.drain().chain(self.locked.drain()))
            }
            Command::Align(direction, alignment) => self.align(direction, alignment),
            Command::MakeArchetype => self.dialog = Dialog::name(Naming::FromSelection, ""),
            Command::ApplyAll => self.for_each("apply the overrides", Session::apply_instance),
            Command::RevertAll => self
                .for_each("revert the overrides", |session, id| session.level.revert_instance(id)),
            Command::Unpack => self.for_each("unpack", |session, id| session.level.unpack(id)),
        }
    }

    /// Makes one step of an edit of each selected entity.
    pub fn for_each(
        &mut self,
        label: &str,
        edit: impl Fn(&mut Session, EntityId) -> Result<(), Diagnostics>,
    ) {
        let ids = self.movable();
        self.edit(label, |session| ids.into_iter().try_for_each(|id| edit(session, id)));
    }

    /// Selects the entities that an edit makes.
    fn make(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Session) -> Result<Vec<EntityId>, Diagnostics>,
    ) {
        if let Some(made) = self.edit(label, edit) {
            self.select(made);
            self.tab = Tab::Level;
        }
    }

    /// Adds an instance, or a plain entity, where the view shows a point. It keeps the depth that its archetype gives it.
    pub fn place(&mut self, archetype: Option<&str>, at: DVec3) {
        let (label, axes) = (format!("place {}", archetype.unwrap_or("an entity")), self.axes);
        self.make(&label, |session| {
            Ok(vec![session.level.place(archetype, None, |own| axes.over(at, own))?])
        });
    }

    /// The selected entities stay where they are in the view.
    pub fn reparent(&mut self, parent: Option<EntityId>, beside: Beside) {
        let ids = self.movable();
        self.edit("reparent", |session| session.level.reparent(&ids, parent, beside));
        self.reveals = true;
    }

    /// Puts a text on the clipboard, if it could be made, and tells what it lacks.
    pub fn copy(
        &mut self,
        text: Result<(String, Vec<Diagnostic>), Diagnostics>,
        ctx: &Context,
    ) -> bool {
        let Some((text, lost)) = self.attempt(text) else { return false };
        self.session.notices = lost;
        ctx.copy_text(text.clone());
        (self.copied, self.status) = (Some((text, self.session.levels_read)), "Copied".into());
        true
    }

    /// Adds the entities in a text, or gives its components to those that are selected.
    pub fn paste(&mut self, text: &str) {
        let is_copied = |(copied, level): &(String, u64)| {
            copied.lines().eq(text.lines()) && *level == self.session.levels_read
        };
        let is_from_here = self.copied.as_ref().is_some_and(is_copied);
        if Level::is_entities(text) {
            return self.make("paste", |session| session.level.paste(text, is_from_here));
        }
        let ids = Vec::from_iter(
            self.selection.entities().iter().copied().filter(|&id| !self.is_locked(id)),
        );
        self.edit("paste", |session| match &ids[..] {
            [] => Err(Diagnostic::error("the clipboard has no entities")
                .with_help("to paste components, first select an entity")
                .into()),
            ids => ids
                .iter()
                .try_for_each(|&id| session.level.paste_components(id, text, is_from_here)),
        });
    }

    fn step(&mut self, redo: bool) {
        let Some(label) = self.session.next_step(redo) else { return };
        self.status = format!("{}: {label}", if redo { "Redone" } else { "Undone" });
        let outcome = self.session.step(redo);
        if self.attempt(outcome).is_none() {
            self.failed =
                Some(format!("Could not {}: see Problems", if redo { "redo" } else { "undo" }));
        }
        self.selection.drop_missing(&self.session);
    }

    fn ask_for_scene(&mut self) {
        self.dialog = Some(Dialog::Open { path: String::new(), scenes: self.scenes() });
    }

    /// For a project that the user has just chosen.
    pub fn open_only_scene(&mut self) {
        if let [only] = &self.scenes()[..] {
            self.go_on(Next::Open(self.session.folders.assets.join(only)));
        }
    }

    /// By their paths from the assets folder.
    fn scenes(&self) -> Vec<String> {
        let assets = &self.session.folders.assets;
        let mut scenes = convertible_files(assets).unwrap_or_default();
        scenes.retain(|path| path.extension().is_none_or(|kind| kind != "archetype"));
        let scenes = scenes
            .iter()
            .map(|path| path.strip_prefix(assets).unwrap_or(path).display().to_string());
        scenes.collect()
    }

    /// A new archetype or record, which extends the one that is selected.
    pub fn ask_for_variant(&mut self) {
        let own = self
            .selection
            .archetype()
            .and_then(|name| self.session.library().graph().definition(name));
        let (kind, extends) =
            own.map(|own| (own.kind.clone(), own.name.clone())).unwrap_or_default();
        self.dialog = Dialog::name(Naming::New { kind, extends }, "");
    }

    /// Does what a name was asked for.
    pub fn use_name(&mut self, naming: &Naming, name: &str) -> Result<(), Diagnostics> {
        match naming {
            Naming::New { kind, extends } => {
                let parents = extends.split(',').map(str::trim).filter(|parent| !parent.is_empty());
                let parents = Vec::from_iter(parents.map(String::from));
                let key = self.try_edit(&format!("create {name}"), None, |session| {
                    session.create(kind.as_deref(), name, &parents)
                })?;
                self.select_archetype(&key, "");
            }
            Naming::FromSelection => {
                let (ids, depth) = (self.movable(), self.axes.directions()[2]);
                let root = self.try_edit(&format!("create {name}"), None, |session| {
                    session.make_archetype(&ids, name, depth)
                })?;
                self.select([root]);
            }
            Naming::Child { archetype, parent, extends } => {
                let extends = Some(extends.trim()).filter(|extends| !extends.is_empty());
                let label = format!("add the child {name}");
                let path = self.try_edit(&label, None, |session| {
                    session.add_child(archetype, parent, name, extends)
                })?;
                self.select_archetype(archetype, &path);
            }
            Naming::Rename { old, .. } => {
                self.session.renaming(old, name)?;
                let then = Some(Next::Rename { old: old.clone(), new: name.into() });
                self.save(Save { then, ..Save::default() });
            }
        }
        Ok(())
    }
}
