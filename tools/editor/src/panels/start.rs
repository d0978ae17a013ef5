//! Choosing a project: the recent ones, the system's file dialog, or a path.

use muster::egui::{Button, Key, RichText, ScrollArea, TextEdit, Ui};
use muster_ide::editing::Folders;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Start {
    pub recent: Vec<Folders>,
    /// Why the last one that was chosen did not open.
    pub refusal: Option<String>,
    path: String,
}

/// People choose the game's own folder, or the schema's file, as often as the assets.
fn project_at(path: &Path) -> Folders {
    let folder = if path.is_file() { path.parent().unwrap_or(path) } else { path };
    let inside = folder.join("assets");
    let assets = if !folder.join("schema.ron").is_file() && inside.is_dir() {
        inside
    } else {
        folder.into()
    };
    Folders { assets, ..Folders::default() }
}

impl Start {
    /// The whole window, while no project is open.
    pub fn page(&mut self, ui: &mut Ui) -> Option<Folders> {
        let area = ui.max_rect();
        let column =
            area.shrink2([((area.width() - 520.0) / 2.0).max(0.0), area.height() * 0.15].into());
        let page = ui.scope_builder(muster::egui::UiBuilder::new().max_rect(column), |ui| {
            ui.label(RichText::new("Muster").size(30.0).strong());
            ui.weak("Open a game's assets folder: the one that has its schema.ron.");
            ui.add_space(16.0);
            let chosen = self.choices(ui);
            if let Some(why) = &self.refusal {
                ui.add_space(8.0);
                ScrollArea::vertical().show(ui, |ui| {
                    ui.label(RichText::new(why).monospace().color(ui.visuals().error_fg_color))
                });
            }
            chosen
        });
        page.inner
    }

    pub fn choices(&mut self, ui: &mut Ui) -> Option<Folders> {
        let row = ui.horizontal(|ui| {
            let browse = ui.add(Button::new("Choose a folder…").min_size([140.0, 24.0].into()));
            let field =
                TextEdit::singleline(&mut self.path).hint_text("or type its path, and press Enter");
            let field =
                ui.add_sized([ui.available_width(), 24.0], field).accessible_name("Assets folder");
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            let typed = Some(PathBuf::from(self.path.trim())).filter(|_| is_entered);
            browse
                .clicked()
                .then(|| rfd::FileDialog::new().set_title("Open an assets folder").pick_folder())
                .flatten()
                .or(typed)
        });
        let mut chosen = row.inner.as_deref().map(project_at);
        if !self.recent.is_empty() {
            ui.add_space(12.0);
            ui.strong("Recent");
        }
        for project in &self.recent {
            let game =
                project.assets.iter().rfind(|name| *name != "assets").unwrap_or_default().display();
            let mods = match project.mods.len() {
                0 => String::new(),
                count => format!(" with {count} {}", if count == 1 { "mod" } else { "mods" }),
            };
            let row = Button::selectable(false, format!("{game}{mods}"))
                .right_text(RichText::new(project.assets.display().to_string()).weak());
            let row = ui.add(row.truncate().min_size([ui.available_width(), 24.0].into()));
            if row.accessible_name(format!("Open {}", project.assets.display())).clicked() {
                chosen = Some(project.clone());
            }
        }
        chosen
    }
}
