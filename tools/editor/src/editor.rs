//! [`Editor`]: the state of the window, and where its panels go.

use crate::{
    archetypes::Archetypes, dialogs::Dialog, level::Level, outline::Outline, tree::Tree, view::View,
};
use muster::__private::Code;
use muster::{
    ComponentFactory, Diagnostic, Diagnostics, Hecs, Inspector, Watcher,
    egui::{self, CentralPanel, Color32, Panel, Ui, ViewportCommand},
    hecs::{Entity, World},
};
use std::{fmt, path::PathBuf};

/// The whole editor, for a program that has an egui context already. [`run`](crate::run) gives it a
/// window of its own.
pub struct Editor {
    pub(crate) assets: PathBuf,
    pub(crate) archetypes: Archetypes,
    pub(crate) level: Level,
    pub(crate) outline: Outline,
    pub(crate) selection: Selection,
    pub(crate) inspector: Inspector,
    pub(crate) search: String,
    pub(crate) tree: Tree,
    pub(crate) view: View,
    pub(crate) dialog: Option<Dialog>,
    /// Why the last thing that the user asked for was not done.
    pub(crate) failure: Vec<Diagnostic>,
    pub(crate) status: String,
    /// The user has been asked about unsaved work, and the window may close.
    pub(crate) quitting: bool,
    watcher: Option<Result<Watcher, Diagnostic>>,
    title: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Selection {
    Nothing,
    Entity(Entity),
    Archetype(String),
}

impl Editor {
    /// An editor of an assets folder, with an empty scene. It is an error if there is no such folder.
    pub fn new(
        assets: impl Into<PathBuf>,
        factory: &ComponentFactory<Hecs>,
        inspector: Inspector,
    ) -> Result<Self, Diagnostics> {
        let assets = assets.into();
        if !assets.is_dir() {
            let missing = Diagnostic::of_file(Code::Io, &assets, "there is no such folder");
            return Err(missing.with_help("name the assets folder with `--assets DIR`").into());
        }
        Ok(Self {
            archetypes: Archetypes::open(&assets, factory),
            level: Level::empty(factory),
            outline: Outline::new(factory),
            selection: Selection::Nothing,
            inspector: inspector.assets(&assets),
            search: String::new(),
            tree: Tree::default(),
            view: View::default(),
            dialog: None,
            failure: Vec::new(),
            status: String::new(),
            quitting: false,
            watcher: None,
            title: String::new(),
            assets,
        })
    }

    /// Opens a scene in place of the one that is open, without asking. An error changes nothing.
    pub fn open(&mut self, scene: impl Into<PathBuf>) -> Result<(), Diagnostics> {
        let (scene, factory) = (scene.into(), self.level.history.factory());
        self.show_level(Level::open(&scene, factory, self.archetypes.library())?);
        self.status = format!("Opened {}", scene.display());
        Ok(())
    }

    /// The open scene's world.
    pub fn world(&self) -> &World {
        &self.level.world
    }

    /// Draws one frame into all of `ui`.
    pub fn ui(&mut self, ui: &mut Ui) {
        self.follow_files(ui.ctx());
        if ui.input(|input| input.viewport().close_requested()) && !self.quitting {
            self.run(crate::commands::Command::Quit);
            if !self.quitting {
                ui.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        self.shortcuts(ui);
        Panel::top("menu").show(ui, |ui| self.menu(ui));
        let side = Panel::right("inspector").default_size(450.0).min_size(320.0);
        side.show(ui, |ui| self.details(ui));
        Panel::left("lists").default_size(260.0).min_size(180.0).show(ui, |ui| {
            let half = Panel::bottom("archetypes").resizable(true).frame(egui::Frame::NONE);
            half.default_size(ui.available_height() * 0.52).show(ui, |ui| self.browser(ui));
            self.tree(ui);
        });
        let problems = Panel::bottom("problems").resizable(true).default_size(130.0);
        problems.show(ui, |ui| self.problems(ui));
        CentralPanel::no_frame().show(ui, |ui| self.view(ui));
        self.dialog(ui.ctx());
        if self.outline.is_stale() {
            ui.request_repaint();
        }
        if self.quitting {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
        let title = format!("{}{} - Muster", self.level.name(), mark(self.has_unsaved_work()));
        if title != self.title {
            self.title.clone_from(&title);
            ui.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    fn follow_files(&mut self, ctx: &egui::Context) {
        if self.watcher.is_none() {
            style(ctx);
            let ctx = ctx.clone();
            let watcher = Watcher::new(&self.assets, move || ctx.request_repaint());
            self.failure.extend(watcher.as_ref().err().cloned());
            self.watcher = Some(watcher);
        }
        if matches!(&self.watcher, Some(Ok(watcher)) if watcher.take_change()) {
            let changed = self.archetypes.reload(&mut self.level.world);
            if !changed.is_empty() {
                self.status = format!("Reloaded {}", changed.join(", "));
                self.outline.invalidate();
            }
        }
    }

    pub(crate) fn show_level(&mut self, level: Level) {
        (self.level, self.selection) = (level, Selection::Nothing);
        (self.tree, self.view) = (Tree::default(), View::default());
        self.outline.invalidate();
    }

    pub(crate) fn has_unsaved_work(&self) -> bool {
        self.level.is_unsaved() || self.archetypes.unsaved().next().is_some()
    }

    pub(crate) fn selected_entity(&self) -> Option<Entity> {
        match self.selection {
            Selection::Entity(entity) => Some(self.level.history.current(entity)),
            _ => None,
        }
        .filter(|&entity| self.level.world.contains(entity))
    }

    /// Shows the failure, or clears the one before.
    pub(crate) fn attempt<T>(&mut self, outcome: Result<T, impl Into<Diagnostics>>) -> Option<T> {
        self.failure.clear();
        outcome.map_err(|problems| self.failure.extend(problems.into())).ok()
    }
}

/// What follows the name of something that may be unsaved.
pub(crate) fn mark(unsaved: bool) -> &'static str {
    if unsaved { " *" } else { "" }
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
        f.debug_struct("Editor").field("assets", &self.assets).finish_non_exhaustive()
    }
}
