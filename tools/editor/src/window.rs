//! [`Window`]: the panels of a project, and where they go.

use crate::{
    desk::{Desk, Tab, commands::Command},
    panels::{
        browser::Browser,
        details::Details,
        dialogs::dialog,
        menu::{menu, shortcuts},
        problems::Problems,
        start::Start,
        table::Table,
        tree::Tree,
        widgets::mark,
    },
    view::View,
};
use muster::{
    Diagnostics, Inspector, Watcher,
    egui::{self, CentralPanel, Frame, Panel, Ui, ViewportCommand},
};
use muster_ide::editing::Folders;
use std::sync::{Arc, OnceLock};

/// Has the window draw a frame, from any thread. It does nothing until the first frame.
#[derive(Clone, Default)]
pub struct Waker(Arc<OnceLock<egui::Context>>);

impl Waker {
    pub fn set(&self, ctx: &egui::Context) {
        let _ = self.0.set(ctx.clone());
    }

    pub fn function(&self) -> impl Fn() + Send + use<> {
        let context = Arc::clone(&self.0);
        move || context.get().into_iter().for_each(|ctx| ctx.request_repaint())
    }
}

pub struct Window {
    pub desk: Desk,
    tree: Tree,
    browser: Browser,
    view: View,
    table: Table,
    details: Details,
    problems: Problems,
    watchers: Vec<Watcher>,
    /// The version of the project that the inspector's pickers list.
    listed: Option<u64>,
    /// A command, and the frames that it has yet to wait; and what had been refused before it.
    waiting: Option<(Command, u8)>,
    refusals: (usize, Option<String>),
    title: String,
}

impl Window {
    pub fn open(
        folders: &Folders,
        waker: &Waker,
        read: impl FnOnce() -> Result<Desk, Diagnostics>,
    ) -> Result<Self, Diagnostics> {
        // Watching starts before reading, so that no change falls between the two.
        let paths = [&folders.assets].into_iter().chain(&folders.mods).chain(&folders.schema);
        let watchers = Vec::from_iter(
            paths.filter(|path| path.exists()).map(|path| Watcher::new(path, waker.function())),
        );
        let mut desk = read()?;
        desk.failure.extend(watchers.iter().filter_map(|watcher| watcher.as_ref().err().cloned()));
        Ok(Self {
            desk,
            tree: Tree::default(),
            browser: Browser::default(),
            view: View::default(),
            table: Table::default(),
            details: Details::default(),
            problems: Problems::new(),
            watchers: watchers.into_iter().flatten().collect(),
            listed: None,
            waiting: None,
            refusals: (0, None),
            title: String::new(),
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, inspector: &mut Inspector, start: &mut Start) {
        self.follow_files();
        self.desk.follow_game();
        let desk = &mut self.desk;
        let is_closing = ui.input(|input| input.viewport().close_requested()) && !desk.is_quitting;
        if let Some(command) = is_closing.then_some(Command::Quit).or_else(|| shortcuts(desk, ui)) {
            // A field takes what was typed in it as it loses the focus, and a number does so a frame later.
            self.waiting = Some((command, if ui.text_edit_focused() { 2 } else { 0 }));
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        Panel::top("menu").show(ui, |ui| menu(desk, ui));
        if self.listed.replace(desk.session.catalog.version) != self.listed {
            inspector.set_project(desk.session.project());
        }
        let before = desk.version();
        let side = Panel::right("inspector").default_size(450.0).min_size(320.0);
        side.show(ui, |ui| self.details.ui(desk, inspector, ui));
        Panel::left("lists").default_size(260.0).min_size(180.0).show(ui, |ui| {
            let half = Panel::bottom("archetypes").resizable(true).frame(Frame::NONE);
            half.default_size(ui.available_height() * 0.48)
                .show(ui, |ui| self.browser.ui(desk, ui));
            self.tree.ui(desk, ui);
        });
        let below = Panel::bottom("problems").resizable(true).default_size(110.0);
        below.show(ui, |ui| self.problems.ui(desk, ui));
        Panel::top("tabs").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for (tab, label) in
                    [(Tab::Level, "Level"), (Tab::Preview, "Preview"), (Tab::Table, "Table")]
                {
                    ui.selectable_value(&mut desk.tab, tab, label);
                }
                ui.separator();
                match desk.tab {
                    Tab::Level | Tab::Preview => self.view.toolbar(desk, ui),
                    Tab::Table => self.table.toolbar(desk, ui),
                }
            })
        });
        CentralPanel::no_frame().show(ui, |ui| match desk.tab {
            Tab::Level | Tab::Preview => self.view.ui(desk, ui),
            Tab::Table => self.table.ui(desk, ui),
        });
        if let Some((command, frames)) = self.waiting.take() {
            ui.request_repaint();
            match frames {
                // What was typed has been refused, and the user has to see that.
                0 if self.refusals != (desk.failure.len(), desk.failed.clone())
                    && !desk.failure.is_empty() => {}
                0 => desk.run(command, ui.ctx()),
                _ => self.waiting = Some((command, frames - 1)),
            }
        }
        if self.waiting.is_none() {
            self.refusals = (desk.failure.len(), desk.failed.clone());
        }
        if is_closing && !desk.is_quitting {
            ui.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        dialog(desk, start, ui.ctx());
        desk.end_frame(ui.ctx());
        // The panels that were drawn before a change have yet to show it.
        if desk.version() != before {
            ui.request_repaint();
        }
        if desk.is_quitting {
            ui.send_viewport_cmd(ViewportCommand::Close);
        }
        let title =
            format!("{}{} - Muster", desk.level_name(), mark(desk.session.has_unsaved_work()));
        if title != self.title {
            self.title.clone_from(&title);
            ui.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    fn follow_files(&mut self) {
        let changed = Vec::from_iter(self.watchers.iter().flat_map(Watcher::take_changed_paths));
        if !changed.is_empty() {
            self.desk.follow_files(&changed);
            self.view.forget_images(&changed);
        }
    }
}
