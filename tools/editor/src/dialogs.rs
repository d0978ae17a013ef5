//! The questions that the editor asks.

use crate::{
    Editor,
    editor::Selection,
    saving::{Leave, Save},
};
use muster::{
    __private::convertible_files,
    Diagnostics,
    egui::{Align, Button, Context, Id, Key, Layout, Modal, RichText, ScrollArea, TextEdit, Ui},
};
use std::path::Path;

pub enum Dialog {
    Unsaved { files: Vec<String>, leave: Leave },
    Overwrite(Save),
    Open { path: String, scenes: Vec<String> },
    SaveAs { path: String, save: Save },
    NewArchetype { name: String, extends: String, refusal: String },
    Failed(String),
}

impl Dialog {
    pub fn open(assets: &Path) -> Self {
        let mut scenes = convertible_files(assets).unwrap_or_default();
        scenes.retain(|path| path.extension().is_none_or(|kind| kind != "archetype"));
        let scenes = scenes.iter().map(|path| path.display().to_string()).collect();
        Self::Open { path: String::new(), scenes }
    }

    pub fn new_archetype(selection: &Selection) -> Self {
        let extends = match selection {
            Selection::Archetype(name) => name.clone(),
            _ => String::new(),
        };
        Self::NewArchetype { name: String::new(), extends, refusal: String::new() }
    }

    /// Draws it, and returns the button that was chosen.
    fn ui(&mut self, ui: &mut Ui) -> Option<&'static str> {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 6.0;
        let mut entered = false;
        let buttons: &[&str] = match self {
            Self::Unsaved { files, .. } => {
                lines(ui, "Save your changes?", files);
                &["Save", "Discard", "Cancel"]
            }
            Self::Overwrite(save) => {
                lines(ui, "Saving would lose something", &save.accepted);
                &["Save anyway", "Cancel"]
            }
            Self::Open { path, scenes } => {
                ui.heading("Open a scene");
                entered = field(ui, "Path", path, "Type a path, or choose below");
                ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                    let typed = path.to_lowercase();
                    for scene in scenes.iter().filter(|one| one.to_lowercase().contains(&typed)) {
                        if ui.add(Button::selectable(false, scene).truncate()).clicked() {
                            (*path, entered) = (scene.clone(), true);
                        }
                    }
                });
                &["Open", "Cancel"]
            }
            Self::SaveAs { path, .. } => {
                ui.heading("Save the scene");
                entered = field(ui, "Path", path, "");
                ui.weak("The extension gives the format: .ron, .json, .toml or .bin.");
                &["Save", "Cancel"]
            }
            Self::NewArchetype { name, extends, refusal } => {
                ui.heading("New archetype");
                entered = field(ui, "Name", name, "")
                    | field(ui, "Extends", extends, "Names, with commas between");
                if !refusal.is_empty() {
                    ui.colored_label(ui.visuals().error_fg_color, &*refusal);
                }
                &["Create", "Cancel"]
            }
            Self::Failed(why) => {
                ui.heading("Not saved");
                let why = RichText::new(&*why).monospace();
                ScrollArea::vertical().max_height(300.0).show(ui, |ui| ui.label(why));
                &["Cancel"]
            }
        };
        ui.separator();
        let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            buttons.iter().rev().fold(None, |chosen, &label| {
                let button = Button::new(label).min_size([84.0, 24.0].into());
                chosen.or(ui.add(button).clicked().then_some(label))
            })
        });
        row.inner.or(entered.then_some(buttons[0]))
    }
}

fn lines(ui: &mut Ui, title: &str, lines: &[String]) {
    ui.heading(title);
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        lines.iter().for_each(|line| _ = ui.label(line));
    });
}

/// Returns whether Enter was pressed in it. The first field takes the focus.
fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> bool {
    ui.weak(label);
    let field = TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY);
    let field = ui.add(field).accessible_name(label);
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    entered
}

impl Editor {
    pub(crate) fn dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let shown = Modal::new(Id::unique("dialog")).show(ctx, |ui| dialog.ui(ui));
        let Some(answer) = shown.inner.or(shown.should_close().then_some("Cancel")) else {
            self.dialog = Some(dialog);
            return;
        };
        ctx.request_repaint();
        match (dialog, answer) {
            (Dialog::Failed(_), _) | (_, "Cancel") => {}
            (Dialog::Unsaved { leave, .. }, "Discard") => self.leave_now(leave),
            (Dialog::Unsaved { leave, .. }, _) => {
                self.save(Save { then: Some(leave), ..Save::default() })
            }
            (Dialog::Overwrite(save), _) => self.save(save),
            (Dialog::Open { path, .. }, _) => self.leave(Leave::Open(path.trim().into())),
            (Dialog::SaveAs { path, save }, _) => {
                self.save(Save { path: Some(path.trim().into()), ..save })
            }
            (Dialog::NewArchetype { name, extends, .. }, _) => {
                if let Err(problems) = self.create_archetype(name.trim(), &extends) {
                    let refusal = problems.iter().map(muster::Diagnostic::summary);
                    let refusal = refusal.collect::<Vec<_>>().join("\n");
                    self.dialog = Some(Dialog::NewArchetype { name, extends, refusal });
                }
            }
        }
    }

    fn create_archetype(&mut self, name: &str, extends: &str) -> Result<(), Diagnostics> {
        let parents = extends.split(',').map(str::trim).filter(|parent| !parent.is_empty());
        let parents: Vec<_> = parents.map(String::from).collect();
        self.archetypes.workspace().create(name, &parents, &[], None)?.apply()?;
        self.archetypes.reload(&mut self.level.world);
        self.select(Selection::Archetype(name.into()));
        Ok(())
    }
}
