//! The list of what is wrong. A click on a problem leads to its entity or archetype, and its field.

use crate::{
    desk::{Desk, Tab, dialog::Next},
    worker::Worker,
};
use muster::{
    Diagnostic,
    egui::{Button, Label, RichText, ScrollArea, Ui},
};
use muster_ide::editing::{Conflict, Problem, Spot};
use std::sync::{Arc, Mutex, PoisonError};

/// The other scenes are checked after this many seconds with no change to the project.
const PAUSE: f64 = 0.3;

pub struct Problems {
    of_files: Vec<Diagnostic>,
    of_level: Vec<Problem>,
    /// Those of the other scenes, which the worker finds.
    slow: Arc<Mutex<Vec<Diagnostic>>>,
    worker: Worker,
    /// The version of the desk that they are for.
    version: Option<[u64; 4]>,
    files_version: Option<u64>,
    /// When the worker is to look again.
    due: Option<f64>,
}

fn place(problem: &Diagnostic) -> String {
    // What was typed has a place too, but in no file.
    let Some(at) = problem.location().filter(|at| at.path().extension().is_some()) else {
        return String::new();
    };
    let position = at.position().map(|(line, column)| format!(":{line}:{column}"));
    format!(
        "{}{}",
        at.path().file_name().unwrap_or_default().display(),
        position.unwrap_or_default()
    )
}

impl Problems {
    pub fn new() -> Self {
        Self {
            of_files: Vec::new(),
            of_level: Vec::new(),
            slow: Arc::default(),
            worker: Worker::new(),
            version: None,
            files_version: None,
            due: None,
        }
    }

    fn follow(&mut self, desk: &Desk, ui: &Ui) {
        let (old, [levels, level, content, _]) =
            (self.version.replace(desk.version()), desk.version());
        if old.is_none_or(|old| [old[0], old[1]] != [levels, level]) {
            self.of_level = desk.level().problems();
        }
        if self.files_version.replace(desk.session.problems_version) != self.files_version {
            self.of_files = desk.session.file_problems();
        }
        let now = ui.input(|input| input.time);
        if old.is_none_or(|old| [old[0], old[2]] != [levels, content]) {
            self.due = Some(now + PAUSE);
        }
        if self.due.is_some() {
            ui.request_repaint_after_secs(PAUSE as f32);
        }
        if self.due.take_if(|due| *due <= now).is_some() {
            let (find, slow, ctx) =
                (desk.session.slow_problems(), Arc::clone(&self.slow), ui.ctx().clone());
            self.worker.run(move || {
                let found = find();
                let old = std::mem::replace(
                    &mut *slow.lock().unwrap_or_else(PoisonError::into_inner),
                    found.clone(),
                );
                if !found.is_empty() || !old.is_empty() {
                    ctx.request_repaint();
                }
            });
        }
    }

    pub fn ui(&mut self, desk: &mut Desk, ui: &mut Ui) {
        ui.take_available_space();
        self.follow(desk, ui);
        let slow = self.slow.lock().unwrap_or_else(PoisonError::into_inner);
        let conflict = |one: &Conflict| {
            Diagnostic::in_file(
                &one.path,
                "this file has changed on disk, in conflict with your edits",
            )
            .with_help("save, to be asked again")
            .into_warning()
        };
        let conflicts = Vec::from_iter(desk.session.conflicts.iter().map(conflict));
        let recent = desk
            .failure
            .iter()
            .chain(&desk.session.notices)
            .chain(&conflicts)
            .map(|one| (one, None));
        let of_level = self.of_level.iter().map(|one| (&one.diagnostic, Some(one)));
        let all = || {
            recent
                .clone()
                .chain(of_level.clone())
                .chain(self.of_files.iter().chain(&*slow).map(|one| (one, None)))
        };
        let count = all().size_hint().0;
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            ui.strong("Problems");
            ui.weak(if count == 0 { "None".into() } else { count.to_string() });
        });
        let (height, mut chosen) = (ui.spacing().interact_size.y, None);
        let area = ScrollArea::vertical().id_salt("problems").auto_shrink(false);
        area.show_rows(ui, height, count, |ui, shown| {
            for (problem, of_level) in all().skip(shown.start).take(shown.len()) {
                let place =
                    of_level.map_or_else(|| place(problem), |one| desk.level().place_of(one));
                if row(ui, problem, &place) {
                    chosen = Some((problem.clone(), of_level.cloned()));
                }
            }
        });
        match chosen {
            Some((_, Some(Problem { entity, field, .. }))) => {
                let field = field
                    .map(|(component, path)| (desk.level().type_at(component).name.clone(), path));
                go_to(desk, Spot::Entity { id: entity, field });
            }
            Some((problem, None)) => {
                // Once its scene is open, the place is an entity.
                for _ in 0..2 {
                    let Some(spot) = problem.location().and_then(|at| desk.session.locate(at))
                    else {
                        break;
                    };
                    go_to(desk, spot);
                }
            }
            None => {}
        }
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, problem: &Diagnostic, place: &str) -> bool {
    let row = ui.horizontal(|ui| {
        let (level, colour) = match problem.is_error() {
            true => ("error", ui.visuals().error_fg_color),
            false => ("warning", ui.visuals().warn_fg_color),
        };
        ui.colored_label(colour, level);
        ui.weak(place);
        let row =
            ui.add(Button::selectable(false, problem.summary().replace('\n', " ")).truncate());
        row.on_hover_ui(|ui| {
            _ = ui.add(Label::new(RichText::new(problem.to_string()).monospace()).extend())
        })
    });
    row.inner.clicked()
}

fn go_to(desk: &mut Desk, spot: Spot) {
    match spot {
        Spot::Entity { id, field } if desk.level().node(id).is_some() => {
            desk.select([id]);
            (desk.sought, desk.frames, desk.tab) = (field, true, Tab::Level);
        }
        Spot::Entity { .. } => {}
        Spot::Archetype { name, child, field } => {
            desk.select_archetype(&name, &child);
            desk.sought = field;
        }
        Spot::Scene(path) => desk.leave(Next::Open(path)),
    }
}
