//! [`Editor`]: the start screen, or the window of a project.

use crate::{
    attaching::Attaching,
    desk::Desk,
    home::{note_recent, recent_projects},
    panels::start::Start,
    window::{Waker, Window},
};
use muster::{
    ComponentFactory, Diagnostic, Diagnostics, Format, Hecs, Inspector, SceneLoader,
    egui::{self, CentralPanel, Color32, Ui},
    hecs::World,
    remote::__private::Client,
};
use muster_ide::editing::{Folders, Session};
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::OnceLock,
};

pub const USUAL_ADDRESS: &str = "127.0.0.1:15702";

/// The whole editor, for a program that has an egui context already. [`run`](crate::run) gives it a
/// window of its own.
pub struct Editor {
    window: Option<Window>,
    attaching: Option<Attaching>,
    waker: Waker,
    start: Start,
    inspector: Inspector,
    factory: Option<ComponentFactory<Hecs>>,
    home: Option<PathBuf>,
    /// The level as a world, once that has been asked for; and the version of the level that it is of.
    world: (OnceLock<World>, [u64; 2]),
    is_styled: bool,
}

impl Editor {
    /// An editor of an assets folder, with an empty scene and the factory's components. It is an error if there is no
    /// such folder.
    pub fn new(
        assets: impl Into<PathBuf>,
        factory: &ComponentFactory<Hecs>,
        inspector: Inspector,
    ) -> Result<Self, Diagnostics> {
        Self::with_mods(assets, &[], factory, inspector)
    }

    /// The same with mods, which apply in this order.
    fn with_mods(
        assets: impl Into<PathBuf>,
        mods: &[PathBuf],
        factory: &ComponentFactory<Hecs>,
        inspector: Inspector,
    ) -> Result<Self, Diagnostics> {
        let mut editor = Self::without_project(Some(factory), inspector);
        editor.show_project(
            &Folders { assets: assets.into(), mods: mods.into(), schema: None },
            true,
        )?;
        Ok(editor)
    }

    /// An editor that offers the recent projects and a file dialog. A factory adds the methods and `validate` functions of
    /// those components that a project's schema has just as the factory does.
    #[doc(hidden)]
    pub fn without_project(factory: Option<&ComponentFactory<Hecs>>, inspector: Inspector) -> Self {
        let (window, attaching, waker, home, start, world) = Default::default();
        Self {
            window,
            attaching,
            waker,
            home,
            start,
            world,
            inspector,
            factory: factory.cloned(),
            is_styled: false,
        }
    }

    /// Opens a project in place of the one that is open, without asking. It is read by the `schema` file, or else by the
    /// `schema.ron` of the assets, or else by the factory's. An error changes nothing.
    #[doc(hidden)]
    pub fn open_project(
        &mut self,
        assets: impl Into<PathBuf>,
        mods: &[PathBuf],
        schema: Option<&Path>,
    ) -> Result<(), Diagnostics> {
        self.show_project(
            &Folders {
                assets: assets.into(),
                mods: mods.into(),
                schema: schema.map(PathBuf::from),
            },
            false,
        )
    }

    fn show_project(&mut self, folders: &Folders, prefers_linked: bool) -> Result<(), Diagnostics> {
        let linked = self.factory.as_ref().map(ComponentFactory::registry);
        self.show_session(folders, || Session::open(folders, linked, prefers_linked))
    }

    fn show_session(
        &mut self,
        folders: &Folders,
        read: impl FnOnce() -> Result<Session, Diagnostics>,
    ) -> Result<(), Diagnostics> {
        let window =
            Window::open(folders, &self.waker, || Ok(Desk::new(read()?, self.factory.clone())))?;
        self.inspector = std::mem::take(&mut self.inspector).assets(&folders.assets);
        (self.window, self.attaching, self.world) = (Some(window), None, Default::default());
        self.remember();
        Ok(())
    }

    /// Shows a running game in place of what is open, without asking; until that answers, a page says so. `address` is a port,
    /// a host or both. With no `token`, that of `MUSTER_TOKEN` is sent.
    ///
    /// The game's archetypes are looked for in the `assets` and the `mods`, which need not be there.
    #[doc(hidden)]
    pub fn attach(
        &mut self,
        address: &str,
        token: Option<&str>,
        assets: impl Into<PathBuf>,
        mods: &[PathBuf],
    ) -> Result<(), Diagnostics> {
        let folders = Folders { assets: assets.into(), mods: mods.into(), schema: None };
        self.attaching = Some(Attaching::start(
            Client::new(address, token.map(String::from))?,
            folders,
            &self.waker,
        )?);
        (self.window, self.world) = Default::default();
        Ok(())
    }

    fn wait_for_game(&mut self, ui: &mut Ui) {
        let Some(look) = self.attaching.as_mut().and_then(|attaching| attaching.page(ui)) else {
            return;
        };
        if let Some(Attaching { follower, folders, .. }) = self.attaching.take() {
            let outcome =
                self.show_session(&folders, || Ok(Session::attach(&folders, follower, look)));
            self.start.refusal = outcome.err().map(|problems| problems.to_string());
            ui.request_repaint();
        }
    }

    /// Keeps the recent projects and a copy of all unsaved work in a folder, and offers the work that a crash has left
    /// there. [`run`](crate::run) uses `muster` in the user's folder for such state.
    pub fn remember_in(&mut self, folder: impl Into<PathBuf>) {
        self.home = Some(folder.into());
        self.remember();
    }

    fn remember(&mut self) {
        let Some(home) = &self.home else { return };
        if let Some(Window { desk, .. }) = &mut self.window {
            desk.failure.extend(note_recent(home, &desk.session.folders).err());
            desk.keep_work_in(home);
        }
        self.start.recent = recent_projects(home);
    }

    /// Opens a scene in place of the one that is open, without asking. An error changes nothing.
    pub fn open(&mut self, scene: impl Into<PathBuf>) -> Result<(), Diagnostics> {
        let window = self
            .window
            .as_mut()
            .filter(|window| window.desk.session.game().is_none())
            .ok_or_else(|| Diagnostic::error("open a project before one of its scenes"))?;
        window.desk.open(&scene.into())?;
        self.world = Default::default();
        Ok(())
    }

    /// The open scene as the factory's components. The editor itself has no world, so this one is loaded again after each
    /// change; it is empty if there is no factory, or if that refuses the scene.
    pub fn world(&self) -> &World {
        self.world.0.get_or_init(|| {
            let mut world = World::new();
            if let Some((factory, window)) = self.factory.as_ref().zip(self.window.as_ref()) {
                let session = &window.desk.session;
                let loader = SceneLoader::new(factory).archetypes(session.library());
                let mut load = |is_whole| {
                    loader.load(&mut world, &session.level.to_ron(is_whole)?, Format::Ron)
                };
                // The instances keep their archetypes if those are of the factory's schema, and all there.
                if session.project().schema() != factory.registry().schema() || load(false).is_err()
                {
                    let _ = load(true);
                }
            }
            world
        })
    }

    /// Draws one frame into all of `ui`.
    pub fn ui(&mut self, ui: &mut Ui) {
        if !std::mem::replace(&mut self.is_styled, true) {
            style(ui.ctx());
            self.waker.set(ui.ctx());
        }
        if self.attaching.is_some() {
            return self.wait_for_game(ui);
        }
        let wanted = match &mut self.window {
            Some(window) => {
                window.ui(ui, &mut self.inspector, &mut self.start);
                let session = &window.desk.session;
                let version = [session.levels_read, session.level.version];
                if self.world.1 != version {
                    self.world = (OnceLock::new(), version);
                }
                window.desk.next_project.take()
            }
            None => CentralPanel::default().show(ui, |ui| self.start.page(ui)).inner,
        };
        let Some(folders) = wanted else { return };
        ui.request_repaint();
        let outcome = match self
            .window
            .as_mut()
            .is_some_and(|window| std::mem::take(&mut window.desk.attaches))
        {
            true => self.attach(USUAL_ADDRESS, None, &folders.assets, &folders.mods),
            false => self.show_project(&folders, false),
        };
        self.start.refusal = outcome.as_ref().err().map(ToString::to_string);
        match (outcome, &mut self.window) {
            (Ok(()), Some(window)) => window.desk.open_only_scene(),
            (Err(problems), Some(window)) => {
                window.desk.is_left = false;
                window.desk.fail("The project was not opened", problems);
            }
            (_, None) => {}
        }
    }
}

fn style(ctx: &egui::Context) {
    ctx.style_mut_of(egui::Theme::Dark, |style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(33, 35, 40);
        visuals.window_fill = Color32::from_rgb(38, 40, 46);
        visuals.extreme_bg_color = Color32::from_rgb(20, 21, 25);
        visuals.error_fg_color = Color32::from_rgb(255, 118, 118);
        visuals.warn_fg_color = Color32::from_rgb(240, 176, 80);
        visuals.selection.bg_fill = Color32::from_rgb(44, 88, 140);
        visuals.selection.stroke.color = Color32::from_gray(240);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(210);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(52, 55, 63);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(52, 55, 63);
    });
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let assets = self.window.as_ref().map(|window| &window.desk.session.folders.assets);
        f.debug_struct("Editor").field("assets", &assets).finish_non_exhaustive()
    }
}
