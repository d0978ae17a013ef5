//! The list of what is wrong.

use crate::session::{Selection, Session};
use muster::{
    Diagnostic,
    egui::{Button, Label, RichText, ScrollArea, Ui},
};

fn place(problem: &Diagnostic) -> Option<String> {
    let at = problem.location()?;
    let position = at.position().map(|(line, column)| format!(":{line}:{column}"));
    Some(format!("{}{}", at.path().file_name()?.display(), position.unwrap_or_default()))
}

pub fn problems(session: &mut Session, ui: &mut Ui) {
    ui.take_available_space();
    let lists = [&session.failure, &session.archetypes.problems, &session.level.warnings];
    let all: Vec<_> = lists.into_iter().flatten().collect();
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        ui.strong("Problems");
        ui.weak(if all.is_empty() { "None".into() } else { all.len().to_string() });
    });
    let (height, mut chosen) = (ui.spacing().interact_size.y, None);
    let area = ScrollArea::vertical().id_salt("problems").auto_shrink(false);
    area.show_rows(ui, height, all.len(), |ui, shown| {
        for problem in &all[shown] {
            ui.horizontal(|ui| {
                let (level, colour) = match problem.is_error() {
                    true => ("error", ui.visuals().error_fg_color),
                    false => ("warning", ui.visuals().warn_fg_color),
                };
                ui.colored_label(colour, level);
                place(problem).into_iter().for_each(|place| _ = ui.weak(place));
                let row =
                    Button::selectable(false, problem.summary().replace('\n', " ")).truncate();
                let row = ui.add(row).on_hover_ui(|ui| {
                    let text = RichText::new(problem.to_string()).monospace();
                    ui.add(Label::new(text).extend());
                });
                if row.clicked() {
                    let path = problem.location().map(|at| at.path());
                    chosen = session.archetypes.listed.iter().find(|one| Some(&*one.path) == path);
                }
            });
        }
    });
    if let Some(name) = chosen.map(|one| one.name.clone()) {
        session.select(Selection::Archetype(name));
    }
}
