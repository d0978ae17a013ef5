//! [`Editor`]: the state of the window, and where its panels go.

use crate::{
    panels::{
        browser::browser,
        details::details,
        dialogs::dialog,
        menu::{menu, shortcuts},
        problems::problems,
        tree::Tree,
        view::View,
        widgets::mark,
    },
    session::{Session, commands::Command},
};
use muster::__private::Code;
use muster::{
    ComponentFactory, Diagnostic, Diagnostics, Hecs, Inspector, Watcher,
    egui::{self, CentralPanel, Color32, Panel, Ui, ViewportCommand},
    hecs::World,
};
use std::{
    fmt,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

/// The whole editor, for a program that has an egui context already. [`run`](crate::run) gives it a
/// window of its own.
pub struct Editor {
    session: Session,
    inspector: Inspector,
    /// What the list of archetypes is filtered by.
    search: String,
    tree: Tree,
    view: View,
    /// The [`Session::scenes_shown`] that the tree and the view are of.
    scene: u64,
    /// The [`Archetypes::version`](crate::session::archetypes::Archetypes::version) that the inspector's pickers are of.
    content: Option<u64>,
    /// One for each folder that can be watched.
    watchers: Vec<Watcher>,
    /// What the watcher wakes, from the first frame on.
    context: Arc<OnceLock<egui::Context>>,
    title: String,
}

impl Editor {
    /// An editor of an assets folder, with an empty scene. It is an error if there is no such folder.
    pub fn new(
        assets: impl Into<PathBuf>,
        factory: &ComponentFactory<Hecs>,
        inspector: Inspector,
    ) -> Result<Self, Diagnostics> {
        Self::with_mods(assets, &[], factory, inspector)
    }

    /// The same with mods, which apply in this order.
    pub fn with_mods(
        assets: impl Into<PathBuf>,
        mods: &[PathBuf],
        factory: &ComponentFactory<Hecs>,
        inspector: Inspector,
    ) -> Result<Self, Diagnostics> {
        let assets = assets.into();
        let folders = || [&assets].into_iter().chain(mods);
        if let Some(folder) = folders().find(|folder| !folder.is_dir()) {
            let missing = Diagnostic::of_file(Code::Io, folder, "there is no such folder");
            return Err(missing
                .with_help(
                    "name the assets folder with `--assets DIR`, and a mod's with `--mod DIR`",
                )
                .into());
        }
        // Watching starts before reading, so that no change falls between the two.
        let context = Arc::new(OnceLock::<egui::Context>::new());
        let watch = |folder| {
            let woken = Arc::clone(&context);
            Watcher::new(folder, move || {
                woken.get().into_iter().for_each(|ctx| ctx.request_repaint())
            })
        };
        let watchers = Vec::from_iter(folders().map(watch));
        let (inspector, mut session) =
            (inspector.assets(&assets), Session::new(assets, mods, factory));
        session
            .failure
            .extend(watchers.iter().filter_map(|watcher| watcher.as_ref().err().cloned()));
        Ok(Self {
            inspector,
            session,
            search: String::new(),
            tree: Tree::default(),
            view: View::default(),
            scene: 0,
            content: None,
            watchers: watchers.into_iter().flatten().collect(),
            context,
            title: String::new(),
        })
    }

    /// Opens a scene in place of the one that is open, without asking. An error changes nothing.
    pub fn open(&mut self, scene: impl Into<PathBuf>) -> Result<(), Diagnostics> {
        self.session.open(&scene.into())
    }

    /// The open scene's world.
    pub fn world(&self) -> &World {
        &self.session.level.world
    }

    /// Draws one frame into all of `ui`.
    pub fn ui(&mut self, ui: &mut Ui) {
        self.follow_files(ui.ctx());
        if ui.input(|input| input.viewport().close_requested()) && !self.session.quitting {
            self.session.run(Command::Quit);
            if !self.session.quitting {
                ui.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        shortcuts(&mut self.session, ui);
        Panel::top("menu").show(ui, |ui| menu(&mut self.session, ui));
        if std::mem::replace(&mut self.scene, self.session.scenes_shown) != self.scene {
            (self.tree, self.view) = (Tree::default(), View::default());
        }
        let archetypes = &self.session.archetypes;
        if self.content.replace(archetypes.version) != Some(archetypes.version) {
            self.inspector.set_project(archetypes.project());
        }
        let side = Panel::right("inspector").default_size(450.0).min_size(320.0);
        side.show(ui, |ui| details(&mut self.session, &mut self.inspector, self.view.centre, ui));
        Panel::left("lists").default_size(260.0).min_size(180.0).show(ui, |ui| {
            let half = Panel::bottom("archetypes").resizable(true).frame(egui::Frame::NONE);
            half.default_size(ui.available_height() * 0.52)
                .show(ui, |ui| browser(&mut self.session, &mut self.search, self.view.centre, ui));
            self.tree.ui(&mut self.session, ui);
        });
        let below = Panel::bottom("problems").resizable(true).default_size(130.0);
        below.show(ui, |ui| problems(&mut self.session, ui));
        CentralPanel::no_frame().show(ui, |ui| self.view.ui(&mut self.session, ui));
        dialog(&mut self.session, ui.ctx());
        if self.session.outline.is_stale() {
            ui.request_repaint();
        }
        if self.session.quitting {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
        let title = format!(
            "{}{} - Muster",
            self.session.level.name(),
            mark(self.session.has_unsaved_work())
        );
        if title != self.title {
            self.title.clone_from(&title);
            ui.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    fn follow_files(&mut self, ctx: &egui::Context) {
        if self.context.set(ctx.clone()).is_ok() {
            style(ctx);
        }
        let changed = Vec::from_iter(self.watchers.iter().flat_map(Watcher::take_changes));
        if !changed.is_empty() {
            self.session.reload(&changed);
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
        f.debug_struct("Editor").field("assets", &self.session.assets).finish_non_exhaustive()
    }
}
