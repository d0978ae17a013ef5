//! The selected archetype or record: its relatives, its children, and its values.

use super::{Details, entities::revert_button, heading};
use crate::{
    desk::{
        Desk, Pending,
        dialog::{Dialog, Naming},
    },
    panels::{
        browser::archetype_menu,
        widgets::{pick_archetype, side_label, text_row},
    },
};
use muster::{
    Archetype, ArchetypeEdit, Inspector, Provenance,
    egui::{Button, Label, RichText, ScrollArea, Ui},
};
use muster_ide::editing::{Entry, Relatives, Session};
use std::sync::Arc;

/// More relatives than this are in a list to search.
const MOST_LINKS: usize = 8;

/// What takes too long to find in each frame, each with the version of the session that it is for.
#[derive(Default)]
pub struct ArchetypeDetails {
    name: String,
    relatives: (Relatives, Option<u64>),
    provenance: (Vec<Provenance>, Option<u64>),
}

impl ArchetypeDetails {
    fn follow(&mut self, session: &Session, name: &str) {
        if self.name != name {
            *self = Self { name: name.into(), ..Self::default() };
        }
        if self.relatives.1 != Some(session.lineage_version) {
            self.relatives = (session.relatives(name), Some(session.lineage_version));
        }
        if self.provenance.1 != Some(session.content_version) {
            self.provenance = (
                session.library().provenance(name).unwrap_or_default(),
                Some(session.content_version),
            );
        }
    }
}

impl Details {
    pub(super) fn archetype(
        &mut self,
        desk: &mut Desk,
        inspector: &mut Inspector,
        ui: &mut Ui,
        name: &str,
    ) {
        let Some(entry) = desk.session.catalog.get(name).cloned() else { return };
        self.archetype.follow(&desk.session, name);
        let known = &self.archetype;
        // Before any button here changes it, so that it goes with the provenance.
        let archetype = desk.shown_archetype();
        let child = desk.selection.child();
        heading(ui, format!("{name}/{child}").trim_end_matches('/'), |ui| {
            ui.menu_button("More…", |ui| archetype_menu(desk, ui, name))
                .response
                .accessible_name("More for the archetype");
            if entry.can_be_placed()
                && ui.button("Place").on_hover_text("Put one in the middle of the view").clicked()
            {
                desk.place(Some(name), desk.centre);
            }
        });
        let file =
            entry.path.strip_prefix(&desk.session.folders.assets).unwrap_or(&entry.path).display();
        ui.add(Label::new(RichText::new(format!("Defined in {file}")).weak()).truncate());
        if entry.is_broken {
            let why = "It, or an archetype that it uses, has an error: see Problems. Mend that in a text editor.";
            ui.colored_label(ui.visuals().error_fg_color, why);
        }
        ui.separator();
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| {
            ui.push_id(name, |ui| lineage(desk, ui, &entry, &known.relatives.0));
            let Some(archetype) = archetype else { return };
            if entry.is_broken {
                ui.disable();
            }
            let place = archetype.place_of(desk.selection.child()).unwrap_or(0);
            if !entry.is_record {
                ui.scope(|ui| children(desk, ui, &archetype, place));
            }
            ui.add_space(4.0);
            if let Some(edit) =
                inspector.archetype_entity(ui, &archetype, place, &known.provenance.0, &entry.path)
            {
                carry_out(desk, name, edit);
            }
        });
    }
}

fn carry_out(desk: &mut Desk, name: &str, edit: ArchetypeEdit) {
    match edit {
        ArchetypeEdit::Set(setting) => {
            let target = |setting: &str| setting.split('=').next().map(String::from);
            if desk
                .pending
                .as_ref()
                .is_some_and(|pending| target(&pending.setting) != target(&setting))
            {
                desk.commit();
            }
            let outcome = desk
                .session
                .library()
                .get(name)
                .and_then(|archetype| archetype.with_settings([&setting]));
            if let Some((archetype, _)) = desk.attempt(outcome) {
                desk.pending = Some(Pending { setting, archetype: Arc::new(archetype) });
            }
        }
        ArchetypeEdit::Unset(target) => {
            _ = desk.edit(&format!("revert {target}"), |session| {
                session.unset_in_archetype(name, &target)
            })
        }
        ArchetypeEdit::Add(target, setting) => {
            desk.edit(&format!("add {target}"), |session| {
                session
                    .unset_in_archetype(name, &target)
                    .or_else(|_| session.set_in_archetype(name, &setting))
            });
        }
        ArchetypeEdit::Remove(target) => {
            _ = desk.edit(&format!("remove {target}"), |session| {
                session.remove_from_archetype(name, &target)
            })
        }
        _ => {}
    }
}

fn link(desk: &mut Desk, ui: &mut Ui, name: &str) {
    if ui.link(name).accessible_name(format!("Go to {name}")).clicked() {
        desk.select_archetype(name, "");
    }
}

fn links(desk: &mut Desk, ui: &mut Ui, label: &str, names: &[String]) {
    if names.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        side_label(ui, label);
        names.iter().take(MOST_LINKS).for_each(|name| link(desk, ui, name));
        if names.len() > MOST_LINKS {
            let choices = || {
                names.iter().map(|name| muster::plain::Choice::new(name.clone(), name)).collect()
            };
            let chosen =
                muster::plain::pick(&ui.small_button(format!("all {}…", names.len())), choices);
            chosen.into_iter().for_each(|name| desk.select_archetype(&name, ""));
        }
    });
}

fn lineage(
    desk: &mut Desk,
    ui: &mut Ui,
    entry: &Entry,
    Relatives { parents, ancestors, heirs }: &Relatives,
) {
    let (name, mut wanted) = (&*entry.name, parents.clone());
    ui.horizontal_wrapped(|ui| {
        side_label(ui, "Extends");
        for (place, parent) in parents.iter().enumerate() {
            link(desk, ui, parent);
            let mut small = |icon, help: String| {
                ui.add(Button::new(icon).small().frame_when_inactive(false))
                    .on_hover_text(&help)
                    .accessible_name(help)
                    .clicked()
            };
            if place > 0 && small("‹", format!("Put {parent} earlier; the later one wins")) {
                wanted.swap(place - 1, place);
            }
            if small("×", format!("Stop extending {parent}")) {
                wanted.remove(place);
            }
        }
        let is_fit = |other: &Entry| {
            let is_of_kind = other.is_record == entry.is_record
                && (!entry.is_record || other.category == entry.category);
            is_of_kind && other.name != name && !parents.contains(&other.name)
        };
        wanted.extend(pick_archetype(
            desk,
            &ui.small_button("+").accessible_name("Extend another"),
            is_fit,
        ));
    });
    if wanted != *parents {
        desk.edit(&format!("change what {name} extends"), |session| {
            session.set_parents(name, &wanted)
        });
    }
    links(desk, ui, "and so", ancestors);
    links(desk, ui, "Extended by", heirs);
    let own = desk.session.library().graph().definition(name).and_then(|own| own.category.clone());
    if let Some(category) = text_row(
        ui,
        "Category",
        own.as_deref().unwrap_or_default(),
        if entry.is_record { "" } else { &entry.category },
    ) {
        desk.edit("change the category", |session| session.set_category(name, &category));
    }
    ui.horizontal(|ui| {
        side_label(ui, "");
        let mut is_abstract = entry.is_abstract;
        if ui
            .checkbox(&mut is_abstract, "Abstract")
            .on_hover_text("It is only there to be extended.")
            .changed()
        {
            desk.edit("change `abstract`", |session| session.set_abstract(name, is_abstract));
        }
    });
}

/// The archetype's entities as a tree, and buttons for the one at `place`.
fn children(desk: &mut Desk, ui: &mut Ui, archetype: &Archetype, place: usize) {
    let (name, entities) = (archetype.name(), archetype.entities());
    let chosen = &entities[place];
    let siblings = Vec::from_iter(
        entities.iter().filter(|other| other.parent == chosen.parent).map(|other| &*other.path),
    );
    let rank = siblings.iter().position(|path| *path == chosen.path).unwrap_or(0);
    ui.horizontal(|ui| {
        side_label(ui, "Children");
        let mut button = |label: &str, help: &str, is_enabled: bool| {
            ui.add_enabled(is_enabled, Button::new(label).small()).accessible_name(help).clicked()
        };
        if button("Add…", "Add a child", true) {
            desk.dialog = Dialog::name(
                Naming::Child {
                    archetype: name.into(),
                    parent: chosen.path.clone(),
                    extends: String::new(),
                },
                "",
            );
        }
        if button("Rename…", "Rename the child", place > 0) {
            let naming = Naming::Rename {
                old: format!("{name}/{}", chosen.path),
                uses: desk.session.uses(name, Some(&chosen.path)),
            };
            desk.dialog = Dialog::name(naming, chosen.name());
        }
        if button("Remove", "Remove the child", place > 0) {
            desk.edit(&format!("remove the child {}", chosen.name()), |session| {
                session.remove_child(name, &chosen.path)
            });
        }
        for (label, other) in [("Up", rank.checked_sub(1)), ("Down", Some(rank + 1))] {
            let other = other.and_then(|other| siblings.get(other));
            let is_clicked =
                button(label, &format!("Move the child {}", label.to_lowercase()), other.is_some());
            if let Some(other) = other.filter(|_| is_clicked) {
                desk.edit("reorder the children", |session| {
                    session.swap_children(name, [&chosen.path, other])
                });
            }
        }
    });
    ui.spacing_mut().item_spacing.y = 1.0;
    for (at, entity) in entities.iter().enumerate().filter(|_| entities.len() > 1) {
        ui.horizontal(|ui| {
            let depth =
                std::iter::successors(entity.parent, |&above| entities[above].parent).count();
            ui.add_space(76.0 + 14.0 * depth as f32);
            let label = if at == 0 { name } else { entity.name() };
            if ui
                .selectable_label(at == place, label)
                .accessible_name(format!("Child {}", if at == 0 { "root" } else { &entity.path }))
                .clicked()
            {
                desk.select_archetype(name, &entity.path);
            }
        });
    }
    for path in desk.session.removed_children(name) {
        ui.horizontal(|ui| {
            ui.add_space(94.0);
            ui.label(RichText::new(&path).strikethrough().weak());
            if revert_button(ui, &format!("child {path}")) {
                desk.edit(&format!("bring back the child {path}"), |session| {
                    session.restore_child(name, &path)
                });
            }
        });
    }
}
