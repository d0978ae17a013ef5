//! The selected entities: what they are instances of, and what they have added to that or removed from it.

use super::{Details, heading};
use crate::{
    desk::{Desk, menus::INSTANCE},
    panels::widgets::{pick_archetype, side_label, text_row},
};
use muster::{
    Diagnostics, EntityId, Inspector,
    egui::{Align, Button, Checkbox, Layout, Popup, RichText, ScrollArea, Ui},
    plain::notice,
};
use muster_ide::editing::{Entry, Level, RESOURCES, Recipient, Session};

/// A button with a list of the archetypes that something of an instance can be applied to. In a running game a click takes
/// the instance's own, and the list is the button's menu.
pub fn apply_button(ui: &mut Ui, desk: &Desk, id: EntityId, name: &str) -> Option<Recipient> {
    let level = desk.level();
    if desk.is_attached() {
        let button = ui
            .add(Button::new(RichText::new("write").small()).small())
            .accessible_name(format!("Write {name}"));
        let button = button.on_hover_text(
            "Write it to the archetype's file. Right-click for the archetypes that that extends.",
        );
        return match button.clicked() {
            true => level.recipients(id).into_iter().next(),
            false => choose_recipient(Popup::context_menu(&button), "Write", level, id),
        };
    }
    let button = ui.add(Button::new(RichText::new("apply").small()).small());
    let button = button
        .accessible_name(format!("Apply {name}"))
        .on_hover_text("Move it into the archetype, or into one that that extends.");
    choose_recipient(Popup::menu(&button), "Apply", level, id)
}

fn choose_recipient(
    popup: Popup<'_>,
    verb: &str,
    level: &Level,
    id: EntityId,
) -> Option<Recipient> {
    let list = popup.show(|ui| {
        let label = |to: &Recipient| {
            format!(
                "{verb} to {}{}{}",
                to.archetype,
                if to.path.is_empty() { "" } else { "/" },
                to.path
            )
        };
        level.recipients(id).into_iter().filter(|to| ui.button(label(to)).clicked()).last()
    });
    list?.inner
}

pub fn revert_button(ui: &mut Ui, name: &str) -> bool {
    let button = ui.add(
        Button::new(RichText::new("revert").small().color(ui.visuals().warn_fg_color)).small(),
    );
    button
        .accessible_name(format!("Revert {name}"))
        .on_hover_text("Have it as the archetype does.")
        .clicked()
}

/// A row for something that an instance has added or removed. `owner` is the part of the instance that it is of.
fn difference(
    desk: &mut Desk,
    ui: &mut Ui,
    (owner, text, name): (EntityId, RichText, &str),
    revert: impl FnOnce(&mut Session) -> Result<(), Diagnostics>,
    apply: impl FnOnce(&mut Session, &Recipient) -> Result<(), Diagnostics>,
) {
    let row = ui.horizontal(|ui| {
        ui.label(text);
        let buttons = |ui: &mut Ui| (apply_button(ui, desk, owner, name), revert_button(ui, name));
        ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner
    });
    let rect = row.response.rect;
    ui.painter().vline(
        rect.left() + 1.0 - ui.spacing().indent / 3.0,
        rect.y_range(),
        (2.0, ui.visuals().warn_fg_color),
    );
    match row.inner {
        (Some(to), _) => desk.apply(&format!("apply {name}"), |session| apply(session, &to)),
        (_, true) => _ = desk.edit(&format!("revert {name}"), revert),
        _ => {}
    }
}

impl Details {
    pub(super) fn entities(&mut self, desk: &mut Desk, inspector: &mut Inspector, ui: &mut Ui) {
        let ids = desk.selection.entities().to_vec();
        self.common.follow(desk);
        let title = match ids[..] {
            [only] => desk.level().node(only).map(|node| node.label.clone()).unwrap_or_default(),
            _ => format!("{} entities", ids.len()),
        };
        let is_locked = ids.iter().any(|&id| desk.is_locked(id));
        heading(ui, &title, |ui| {
            let (mut is_enabled, is_mixed) = self.common.is_enabled;
            let switch = Checkbox::new(&mut is_enabled, "Enabled").indeterminate(is_mixed);
            if ids != [RESOURCES] && ui.add_enabled(!is_locked, switch).changed() {
                desk.edit(if is_enabled { "enable" } else { "disable" }, |session| {
                    ids.iter().for_each(|&id| session.level.set_enabled(id, None, is_enabled));
                    Ok(())
                });
            }
        });
        if is_locked {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "Locked. Unlock it in the tree to edit it.",
            );
            ui.disable();
        }
        if ids != [RESOURCES] {
            instance_row(desk, ui, &ids);
        }
        if let [id] = ids[..]
            && id != RESOURCES
            && let Some(name) = ui
                .push_id(id, |ui| {
                    text_row(
                        ui,
                        "Id",
                        desk.level().name_of(id).unwrap_or_default(),
                        "A name for game code and other scenes",
                    )
                })
                .inner
        {
            desk.edit("name the entity", |session| {
                session.level.set_name(id, Some(&*name).filter(|name| !name.is_empty()))
            });
        }
        ui.separator();
        ScrollArea::vertical().id_salt((ids[0], ids.len())).auto_shrink(false).show(ui, |ui| {
            if let [id] = ids[..] {
                differences(desk, ui, id);
            }
            ui.push_id((ids[0], ids.len()), |ui| self.common.cards(desk, inspector, ui));
            for name in desk.level().unknown_data(ids[0]) {
                notice(
                    ui,
                    &format!("Unknown: {name}"),
                    "The schema does not have it. It is kept, and saved again.",
                );
            }
            for name in desk
                .session
                .game()
                .and_then(|game| game.entity(ids[0]))
                .into_iter()
                .flat_map(|live| &live.unregistered)
            {
                let name = if name.is_empty() { String::new() } else { format!(": {name}") };
                notice(
                    ui,
                    &format!("A component that is not registered{name}"),
                    "It is not in `register_components!`, so it cannot be shown.",
                );
            }
        });
    }
}

fn instance_row(desk: &mut Desk, ui: &mut Ui, ids: &[EntityId]) {
    let level = desk.level();
    let root_of = |id: EntityId| level.node(id).and_then(|node| node.instance()).unwrap_or(id);
    let archetype = level.placed(root_of(ids[0])).map(String::from);
    let is_shared = ids.iter().all(|&id| level.placed(root_of(id)) == archetype.as_deref());
    let (is_part, are_instances) =
        (root_of(ids[0]) != ids[0], ids.iter().all(|&id| level.placed(root_of(id)).is_some()));
    let child = level
        .node(ids[0])
        .and_then(|node| node.planned())
        .map(|planned| planned.path.clone())
        .unwrap_or_default();
    ui.horizontal(|ui| {
        side_label(ui, if is_part { "A child of" } else { "Archetype" });
        match archetype.filter(|_| is_shared) {
            Some(name) if desk.session.catalog.get(&name).is_none() => {
                _ = ui.colored_label(
                    ui.visuals().error_fg_color,
                    format!(
                        "{name} {}",
                        if desk.is_attached() { "is not in the project" } else { "is gone" }
                    ),
                )
            }
            Some(name) => {
                if ui.link(&name).accessible_name(format!("Edit {name}")).clicked() {
                    desk.select_archetype(&name, &child);
                }
            }
            None => _ = ui.weak(if is_shared { "none" } else { "mixed" }),
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("More…", |ui| desk.menu_items(ui, &INSTANCE))
                .response
                .accessible_name("More for the entity");
            let swap = ui
                .add_enabled(are_instances && !desk.is_attached(), Button::new("Swap…"))
                .on_hover_text("Choose another archetype, and keep the overrides.");
            if let Some(name) = pick_archetype(desk, &swap, Entry::can_be_placed) {
                desk.for_each("swap the archetype", |session, id| session.level.swap(id, &name));
            }
        });
    });
}

fn differences(desk: &mut Desk, ui: &mut Ui, id: EntityId) {
    let level = desk.level();
    let (components, children) = (level.removed_components(id), level.removed_children(id));
    let is_added = |child: &EntityId| level.is_added_child(*child);
    let own = level
        .node(id)
        .filter(|node| node.instance().is_some())
        .map(|_| level.children(Some(id)))
        .unwrap_or_default();
    let added =
        Vec::from_iter([id].into_iter().chain(own).filter(is_added).take(20).filter_map(|one| {
            let node = level.node(one)?;
            let parent = level.node(node.parent?)?;
            let text = if one == id {
                format!("Added to {}", parent.label)
            } else {
                format!("Added child {}", node.label)
            };
            Some((one, node.parent?, text, format!("child {}", node.label)))
        }));
    let has_any = !(components.is_empty() && children.is_empty() && added.is_empty());
    for component in components {
        let name = desk.level().type_at(component).name.clone();
        let row = (id, RichText::new(format!("Removed {name}")), &*name);
        difference(
            desk,
            ui,
            row,
            |session| session.level.revert(id, component, ""),
            |session, to| session.apply(id, component, "", to),
        );
    }
    for child in children {
        let row = (id, RichText::new(format!("Removed child {child}")), &*format!("child {child}"));
        let revert = |session: &mut Session| {
            session.level.restore_child(id, &child);
            Ok(())
        };
        difference(desk, ui, row, revert, |session, to| {
            session.apply_removed_child(id, &child, to)
        });
    }
    for (child, parent, text, name) in added {
        // A running game would keep its own child, and get the archetype's beside that.
        if desk.is_attached() {
            ui.label(text);
            continue;
        }
        let revert = |session: &mut Session| {
            session.level.delete(&[child]);
            Ok(())
        };
        ui.push_id(child, |ui| {
            difference(desk, ui, (parent, text.into(), &name), revert, |session, to| {
                session.apply_added_child(child, to)
            })
        });
    }
    if has_any {
        ui.add_space(4.0);
    }
}
