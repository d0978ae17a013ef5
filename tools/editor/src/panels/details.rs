//! The inspector's panel: a heading for what is selected, and the widget under it.

use crate::session::{Selection, Session};
use muster::{
    Edit, Hecs, Inspector, Instance,
    egui::{Align, Label, Layout, RichText, ScrollArea, Ui, Vec2},
    entity_name,
    hecs::Entity,
};

/// A title at the left, and `buttons` from the right.
fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            let title = Label::new(RichText::new(title).heading().strong()).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
        })
    });
}

/// `centre` is where an archetype is placed.
pub fn details(session: &mut Session, inspector: &mut Inspector, centre: Vec2, ui: &mut Ui) {
    ui.take_available_space();
    match (session.selection.clone(), session.selected_entity()) {
        (Selection::Archetype(name), _) => archetype_details(session, inspector, centre, ui, &name),
        (_, Some(entity)) => entity_details(session, inspector, ui, entity),
        _ => {
            ui.add_space(12.0);
            ui.weak("Choose an entity or an archetype to edit it.");
            ui.weak("Drag an archetype into the view to place it.");
        }
    }
}

fn entity_details(session: &mut Session, inspector: &mut Inspector, ui: &mut Ui, entity: Entity) {
    let (factory, world) = (session.level.history.factory(), &session.level.world);
    let (name, mut enabled) =
        (entity_name(factory, world, entity), factory.is_enabled(world, entity));
    let instance = Instance::of::<Hecs>(world, entity);
    heading(ui, &name, |ui| {
        if ui.checkbox(&mut enabled, "Enabled").changed() {
            session.apply(Edit::SetEnabled { entity, component: None, enabled });
        }
    });
    ui.horizontal(|ui| {
        let Some(instance) = instance else {
            ui.weak("An entity with no archetype");
            return;
        };
        ui.weak(if instance.index() == 0 { "An instance of" } else { "A child of" });
        let name = instance.archetype().name();
        if ui.link(name).accessible_name(format!("Edit {name}")).clicked() {
            session.select(Selection::Archetype(name.into()));
        }
    });
    id_field(session, ui, entity);
    ui.separator();
    let (world, history) = (&mut session.level.world, &mut session.level.history);
    let area = ScrollArea::vertical().id_salt(entity).auto_shrink(false);
    if area.show(ui, |ui| inspector.entity(ui, world, history, entity)).inner {
        session.outline.update_below(world, entity);
    }
}

/// The name that other scenes and game code know the entity by. It is applied once the field is left.
fn id_field(session: &mut Session, ui: &mut Ui, entity: Entity) {
    let (id, name) = (
        ui.make_persistent_id(("id", entity)),
        muster::name_of::<Hecs>(&session.level.world, entity),
    );
    let mut text = ui.data(|data| data.get_temp::<String>(id)).or(name.clone()).unwrap_or_default();
    let row = ui.horizontal(|ui| {
        ui.weak("Id");
        let field =
            muster::egui::TextEdit::singleline(&mut text).hint_text("a number, unless you name it");
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Id")
    });
    let field = row.inner.on_hover_text("Game code and other scenes find an entity by its name.");
    let typed = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let is_typing = field.has_focus();
    ui.data_mut(
        |data| if is_typing { _ = data.insert_temp(id, text) } else { data.remove::<String>(id) },
    );
    if field.lost_focus() && typed != name {
        session.apply(Edit::SetName { entity, name: typed });
    }
}

fn archetype_details(
    session: &mut Session,
    inspector: &mut Inspector,
    centre: Vec2,
    ui: &mut Ui,
    name: &str,
) {
    let path = session.archetypes.library().path_of(name).map(std::path::PathBuf::from);
    let path = path.unwrap_or_default();
    let can_be_placed = session
        .archetypes
        .library()
        .find(name)
        .is_none_or(|one| !one.is_abstract() && one.record_kind().is_none());
    heading(ui, name, |ui| {
        if can_be_placed
            && ui.button("Place").on_hover_text("Put one in the middle of the view").clicked()
        {
            session.place(name, centre);
        }
        if session.archetypes.unsaved().any(|unsaved| unsaved == path)
            && ui.button("Discard changes").clicked()
        {
            let outcome = session.archetypes.discard(&path, &mut session.level.world);
            session.attempt(outcome);
            session.outline.invalidate();
        }
    });
    let file = path.strip_prefix(&session.assets).unwrap_or(&path).display();
    ui.add(Label::new(RichText::new(format!("Defined in {file}")).weak()).truncate());
    let broken = session.archetypes.library().diagnostics_of(name).has_errors();
    if broken {
        let why = "It, or an archetype that it uses, has an error: see Problems. Mend that in a text editor.";
        ui.colored_label(ui.visuals().error_fg_color, why);
    }
    ui.separator();
    let area = ScrollArea::vertical().id_salt(name).auto_shrink(false);
    let edit = area.show(ui, |ui| {
        if broken {
            ui.disable();
        }
        let shown = session.archetypes.show(name).ok()?;
        inspector.archetype(ui, &shown.archetype, &shown.provenance, &shown.path)
    });
    if let Some(edit) = edit.inner {
        let outcome = session.archetypes.edit(edit, &mut session.level.world);
        session.attempt(outcome);
        session.outline.invalidate();
    }
    if !inspector.is_busy(ui.ctx()) {
        session.commit();
    }
}
