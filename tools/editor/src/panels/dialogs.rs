//! The questions that the editor asks.

use super::{
    conflict::conflicts,
    start::Start,
    widgets::{pick_archetype, reasons},
};
use crate::desk::{
    Desk,
    dialog::{Dialog, Naming, Next, Save},
};
use muster::egui::{
    Align, Button, ComboBox, Context, Id, Key, Label, Layout, Modal, Popup, RichText, ScrollArea,
    TextEdit, Ui,
};
use muster_ide::editing::Folders;

const SCENES: [&str; 4] = ["ron", "json", "toml", "bin"];

enum Answer {
    Button(&'static str),
    Project(Folders),
}

/// Draws a dialog, and returns what was chosen.
fn ask(dialog: &mut Dialog, desk: &Desk, start: &mut Start, ui: &mut Ui) -> Option<Answer> {
    ui.set_width(500.0);
    ui.spacing_mut().item_spacing.y = 6.0;
    let (mut entered, mut project) = (false, None);
    let system_dialog = || {
        rfd::FileDialog::new()
            .set_directory(&desk.session.folders.assets)
            .add_filter("Scenes", &SCENES)
    };
    let buttons: &[&str] = match dialog {
        Dialog::Unsaved { files, .. } => {
            lines(ui, "Save your changes?", files);
            &["Save", "Discard", "Cancel"]
        }
        Dialog::Overwrite(save) => {
            lines(ui, "Saving would lose something", &save.accepted);
            &["Save anyway", "Cancel"]
        }
        Dialog::Open { path, scenes } => {
            ui.heading("Open a scene");
            entered = field(ui, "Path", path, "Type a path, or choose below");
            let (typed, mut chosen) = (path.to_lowercase(), None);
            ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                for scene in scenes.iter().filter(|one| one.to_lowercase().contains(&typed)) {
                    chosen = chosen.take().or(ui
                        .add(Button::selectable(false, scene).truncate())
                        .clicked()
                        .then(|| scene.clone()));
                }
            });
            let browsed =
                ui.button("Browse…").clicked().then(|| system_dialog().pick_file()).flatten();
            if let Some(chosen) = chosen.or(browsed.map(|path| path.display().to_string())) {
                (*path, entered) = (chosen, true);
            }
            &["Open", "Cancel"]
        }
        Dialog::OpenProject => {
            ui.heading("Open a project");
            project = start.choices(ui);
            &["Cancel"]
        }
        Dialog::SaveAs { path, .. } => {
            ui.heading("Save the scene");
            entered = field(ui, "Path", path, "");
            ui.weak("It starts in the assets folder. The extension gives the format: .ron, .json, .toml or .bin.");
            if let Some(browsed) =
                ui.button("Browse…").clicked().then(|| system_dialog().save_file()).flatten()
            {
                (*path, entered) = (browsed.display().to_string(), true);
            }
            &["Save", "Cancel"]
        }
        Dialog::Name { naming, name, refusal } => {
            let buttons;
            (buttons, entered) = ask_name(ui, desk, naming, name);
            show_refusal(ui, refusal);
            buttons
        }
        Dialog::Delete { name, uses } if uses.is_empty() => {
            ui.heading(format!("Delete {name}?"));
            ui.label("Nothing in the assets uses it. The game's code, and saved games, still may.");
            &["Delete", "Cancel"]
        }
        Dialog::Delete { name, uses } => {
            ui.heading(format!("{name} is still used"));
            show_uses(ui, uses, "It can be deleted once these are changed.");
            &["Cancel"]
        }
        Dialog::Conflict { takes_theirs, refusal } => {
            let Some(conflict) = desk.session.conflicts.first() else {
                return Some(Answer::Button("Later"));
            };
            conflicts(ui, conflict, takes_theirs);
            show_refusal(ui, refusal);
            &["Merge", "Later"]
        }
        Dialog::Recover { work, .. } => {
            lines(ui, "The editor stopped with unsaved work", &work.names());
            if desk.left_work() > 0 {
                ui.weak("Another window has left work too. It is offered once this is saved or discarded.");
            }
            &["Restore", "Discard", "Later"]
        }
        Dialog::Failed { title, why } => {
            ui.heading(*title);
            ScrollArea::vertical()
                .max_height(300.0)
                .show(ui, |ui| ui.label(RichText::new(&*why).monospace()));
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
    row.inner.or(entered.then_some(buttons[0])).map(Answer::Button).or(project.map(Answer::Project))
}

/// Returns the buttons, and whether Enter was pressed.
fn ask_name(
    ui: &mut Ui,
    desk: &Desk,
    naming: &mut Naming,
    name: &mut String,
) -> (&'static [&'static str], bool) {
    ui.heading(match naming {
        Naming::New { kind, .. } => format!("New {}", kind.as_deref().unwrap_or("archetype")),
        Naming::FromSelection => "Make an archetype of the selection".into(),
        Naming::Child { .. } => "New child".into(),
        Naming::Rename { old, .. } => format!("Rename {old}"),
    });
    let mut entered = field(ui, "Name", name, "");
    match naming {
        Naming::New { kind, extends } => {
            entered |=
                parent_field(ui, desk, kind.as_deref(), extends, "Names, with commas between");
            let (kinds, before) = (
                Vec::from_iter(desk.level().schema().records().map(|ty| Some(ty.name.clone()))),
                kind.clone(),
            );
            if !kinds.is_empty() {
                let label = |kind: &Option<String>| {
                    kind.as_ref().map_or("An archetype".into(), |kind| format!("A record: {kind}"))
                };
                let list =
                    ComboBox::from_id_salt("kind").selected_text(label(kind)).show_ui(ui, |ui| {
                        [None]
                            .into_iter()
                            .chain(kinds)
                            .for_each(|one| _ = ui.selectable_value(kind, one.clone(), label(&one)))
                    });
                list.response.accessible_name("Kind");
            }
            if *kind != before {
                extends.clear();
            }
        }
        Naming::FromSelection => {
            _ = ui.weak("The entities become an instance of it. Several are put under a new root.")
        }
        Naming::Child { extends, .. } => {
            entered |=
                parent_field(ui, desk, None, extends, "An archetype, or nothing for an empty child")
        }
        Naming::Rename { uses, .. } => {
            show_uses(ui, uses, "These are changed too.");
            ui.weak("The old name stays as an alias, for saved games. This writes the files, and cannot be undone here.");
            return (&["Save and rename", "Cancel"], entered);
        }
    }
    (&["Create", "Cancel"], entered)
}

fn parent_field(
    ui: &mut Ui,
    desk: &Desk,
    kind: Option<&str>,
    extends: &mut String,
    hint: &str,
) -> bool {
    let entered = field(ui, "Extends", extends, hint);
    let is_of_kind =
        |entry: &muster_ide::editing::Entry| kind == entry.is_record.then_some(&*entry.category);
    if let Some(name) = pick_archetype(desk, &ui.small_button("Choose…"), is_of_kind) {
        *extends = name[kind.map_or(0, |kind| kind.len() + 1)..].into();
    }
    entered
}

fn show_refusal(ui: &mut Ui, refusal: &str) {
    if !refusal.is_empty() {
        ui.colored_label(ui.visuals().error_fg_color, refusal);
    }
}

fn show_uses(ui: &mut Ui, uses: &[String], consequence: &str) {
    ui.label(match uses.len() {
        0 => "Nothing else uses it.".into(),
        1 => format!("It has 1 use. {consequence}"),
        count => format!("It has {count} uses. {consequence}"),
    });
    ScrollArea::vertical().max_height(240.0).show_rows(ui, 14.0, uses.len(), |ui, shown| {
        uses[shown]
            .iter()
            .for_each(|line| _ = ui.add(Label::new(RichText::new(line).monospace()).truncate()));
    });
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
    if ui.memory(|memory| memory.focused().is_none()) && !Popup::is_any_open(ui.ctx()) {
        field.request_focus();
    }
    entered
}

pub fn dialog(desk: &mut Desk, start: &mut Start, ctx: &Context) {
    let Some(mut dialog) = desk.dialog.take() else { return };
    let shown = Modal::new(Id::unique("dialog")).show(ctx, |ui| ask(&mut dialog, desk, start, ui));
    let is_dismissed = shown.should_close();
    let answer = match shown.inner.or(is_dismissed.then_some(Answer::Button("Cancel"))) {
        Some(Answer::Button(label)) => label,
        Some(Answer::Project(folders)) => return desk.leave(Next::OpenProject(folders)),
        None => return desk.dialog = Some(dialog),
    };
    ctx.request_repaint();
    let in_assets = |path: &str| desk.session.folders.assets.join(path.trim());
    match (dialog, answer) {
        // The next save finds the change again, and asks again.
        (Dialog::Conflict { .. }, "Later" | "Cancel") => {
            desk.session.conflicts.iter_mut().for_each(|conflict| conflict.is_postponed = true)
        }
        (Dialog::Failed { .. } | Dialog::OpenProject, _) | (_, "Cancel" | "Later") => {}
        (Dialog::Unsaved { next, .. }, "Discard") => desk.go_on(next),
        (Dialog::Unsaved { next, .. }, _) => {
            desk.save(Save { then: Some(next), ..Save::default() })
        }
        (Dialog::Overwrite(save), _) => desk.save(save),
        (Dialog::Open { path, .. }, _) => desk.leave(Next::Open(in_assets(&path))),
        (Dialog::SaveAs { path, save }, _) => {
            desk.save(Save { path: Some(in_assets(&path)), ..save })
        }
        (Dialog::Name { naming, name, .. }, _) => {
            if let Err(problems) = desk.use_name(&naming, name.trim()) {
                desk.dialog = Some(Dialog::Name { naming, name, refusal: reasons(&problems) });
            }
        }
        (Dialog::Delete { name, .. }, _) => {
            _ = desk.edit(&format!("delete {name}"), |session| session.delete_archetype(&name))
        }
        (Dialog::Conflict { takes_theirs, .. }, _) => {
            match desk.session.resolve_conflict(&|place| takes_theirs[place]) {
                Ok(()) => {
                    desk.status = "Merged. Save to keep the result".into();
                    desk.keep_lasting_marks();
                    desk.follow_files(&[]);
                }
                Err(problems) => {
                    desk.dialog =
                        Some(Dialog::Conflict { takes_theirs, refusal: reasons(&problems) })
                }
            }
        }
        (Dialog::Recover { file, .. }, "Discard") => file.delete(),
        (Dialog::Recover { file, work }, _) => desk.recover(file, &work),
    }
}
