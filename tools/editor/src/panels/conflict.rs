//! Asking which side of each conflict is wanted.

use muster::egui::{Frame, Label, RichText, ScrollArea, Ui};
use muster_ide::editing::Conflict;

/// How much of a side is shown.
const MOST_LINES: usize = 12;

fn excerpt(text: &str) -> String {
    let lines = Vec::from_iter(text.trim().lines().take(MOST_LINES + 1));
    // The first line has lost its indentation already.
    let indent = lines
        .iter()
        .skip(1)
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    let shown = lines
        .iter()
        .take(MOST_LINES)
        .enumerate()
        .map(|(place, line)| if place == 0 { line } else { &line[indent..] });
    match lines.len() {
        0 => "(deleted)".into(),
        count => Vec::from_iter(shown.chain((count > MOST_LINES).then_some("…"))).join("\n"),
    }
}

fn is_start(text: &str) -> bool {
    ["archetype:", "child:", "\"archetype\"", "Archetype(", "Record("]
        .iter()
        .any(|word| text.contains(word))
}

/// The text that leads up to a piece: from the start of its entity or definition, as far as that is near.
fn lead(conflict: &Conflict, place: usize) -> String {
    let before = String::from_iter(
        conflict.pieces[place.saturating_sub(5)..place].iter().map(|sides| &*sides[0]),
    );
    let mut lines =
        Vec::from_iter(before.lines().rev().map(str::trim).filter(|line| !line.is_empty()).take(6));
    // A whole entity or definition speaks for itself.
    if conflict.pieces[place].iter().any(|side| is_start(side)) {
        return String::new();
    }
    let start = lines.iter().position(|line| is_start(line));
    lines.truncate(start.map_or(2, |start| start + 1));
    lines.reverse();
    lines.join(" ")
}

pub fn conflicts(ui: &mut Ui, conflict: &Conflict, takes_theirs: &mut Vec<bool>) {
    takes_theirs.resize(conflict.pieces.len(), false);
    ui.set_width(680.0);
    ui.heading(format!(
        "{} has changed on disk",
        conflict.path.file_name().unwrap_or_default().display()
    ));
    ui.label("All else is merged with your edits. Here, both have changed the same thing:");
    let places = Vec::from_iter(
        (0..conflict.pieces.len())
            .filter(|&place| conflict.pieces[place][0] != conflict.pieces[place][1]),
    );
    if places.len() > 1 {
        ui.horizontal(|ui| {
            for (label, side) in [("Keep all of mine", false), ("Take all from the file", true)] {
                if ui.button(label).clicked() {
                    takes_theirs.fill(side);
                }
            }
        });
    }
    ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
        for (number, &place) in (1..).zip(&places) {
            Frame::group(ui.style()).show(ui, |ui| {
                let lead = lead(conflict, place);
                if !lead.is_empty() {
                    ui.add(Label::new(RichText::new(lead).monospace().weak()).wrap());
                }
                ui.columns_const(|columns: &mut [Ui; 2]| {
                    for (ui, (side, label)) in
                        columns.iter_mut().zip([(false, "Mine"), (true, "The file's")])
                    {
                        ui.radio_value(&mut takes_theirs[place], side, label)
                            .accessible_name(format!("{label} in conflict {number}"));
                        ui.label(
                            RichText::new(excerpt(&conflict.pieces[place][usize::from(side)]))
                                .monospace(),
                        );
                    }
                });
            });
        }
    });
}
