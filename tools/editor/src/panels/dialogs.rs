//! The questions that the editor asks.

use crate::session::{
    Session,
    dialog::{Dialog, Leave, Save},
};
use muster::egui::{
    Align, Button, Context, Id, Key, Layout, Modal, RichText, ScrollArea, TextEdit, Ui,
};

impl Dialog {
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

pub fn dialog(session: &mut Session, ctx: &Context) {
    let Some(mut dialog) = session.dialog.take() else { return };
    let shown = Modal::new(Id::unique("dialog")).show(ctx, |ui| dialog.ui(ui));
    let Some(answer) = shown.inner.or(shown.should_close().then_some("Cancel")) else {
        session.dialog = Some(dialog);
        return;
    };
    ctx.request_repaint();
    match (dialog, answer) {
        (Dialog::Failed(_), _) | (_, "Cancel") => {}
        (Dialog::Unsaved { leave, .. }, "Discard") => session.leave_now(leave),
        (Dialog::Unsaved { leave, .. }, _) => {
            session.save(Save { then: Some(leave), ..Save::default() })
        }
        (Dialog::Overwrite(save), _) => session.save(save),
        (Dialog::Open { path, .. }, _) => session.leave(Leave::Open(path.trim().into())),
        (Dialog::SaveAs { path, save }, _) => {
            session.save(Save { path: Some(path.trim().into()), ..save })
        }
        (Dialog::NewArchetype { name, extends, .. }, _) => {
            if let Err(problems) = session.create_archetype(name.trim(), &extends) {
                let refusal = problems.iter().map(muster::Diagnostic::summary);
                let refusal = refusal.collect::<Vec<_>>().join("\n");
                session.dialog = Some(Dialog::NewArchetype { name, extends, refusal });
            }
        }
    }
}
