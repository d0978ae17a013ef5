//! The selected archetype by itself: in a corner of the view, or in all of it.

use super::{
    View, bounds,
    camera::Camera,
    figures::Figures,
    picture::{Picture, name_area},
};
use crate::desk::Desk;
use muster::{
    Archetype, EntityId,
    egui::{Align2, FontId, Painter, PointerButton, Pos2, Response, StrokeKind, Ui, Vec2},
    glam::DVec3,
};
use muster_ide::editing::Level;
use std::sync::Arc;

pub struct Preview {
    archetype: Arc<Archetype>,
    /// It has one instance.
    level: Level,
    figures: Figures,
    /// Once the user has moved it.
    camera: Option<Camera>,
    /// The child that is being dragged, and its offset from the pointer.
    grabbed: Option<(EntityId, DVec3)>,
}

/// The child that a drag from a point moves.
fn child_at(picture: &Picture<'_>, level: &Level, at: Pos2) -> Option<EntityId> {
    let is_child = |id: EntityId| level.node(id).is_some_and(|node| node.is_inherited());
    picture.dot_at(at, is_child).or(picture.sprites_at(at).next()).filter(|id| is_child(*id))
}

impl View {
    /// `response` is that of the whole view, if the preview has all of it.
    pub(super) fn show_preview(
        &mut self,
        desk: &mut Desk,
        ui: &Ui,
        painter: &Painter,
        response: Option<&Response>,
    ) {
        let (rect, visuals, font) = (painter.clip_rect(), ui.visuals(), FontId::proportional(12.0));
        let of_entity =
            || desk.level().node(*desk.selection.entities().last()?)?.archetype().cloned();
        let Some(archetype) =
            desk.shown_archetype().or_else(of_entity).filter(|one| one.record_kind().is_none())
        else {
            let help = if response.is_some() { "Choose an archetype to see it here." } else { "" };
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                help,
                font,
                visuals.weak_text_color(),
            );
            return;
        };
        let mut preview = match self.preview.take() {
            Some(preview) if Arc::ptr_eq(&preview.archetype, &archetype) => preview,
            old => {
                let (level, none) = (desk.level().showing(&archetype), Default::default());
                let camera = old
                    .filter(|old| old.archetype.name() == archetype.name())
                    .and_then(|old| old.camera);
                Preview {
                    figures: Figures::of(&level, [&none, &none]),
                    archetype,
                    level,
                    camera,
                    grabbed: None,
                }
            }
        };
        let (project, all) = (desk.session.project(), preview.level.all());
        preview.camera.take_if(|_| response.is_some() && std::mem::take(&mut desk.frames));
        let moved = preview.camera.filter(|_| response.is_some());
        let mut camera = moved.unwrap_or_default();
        camera.aim(desk.axes, rect);
        if moved.is_none() {
            let solid = preview.figures.all.values().flat_map(|figure| {
                let extent = DVec3::splat(figure.solid_extent);
                [figure.at() - extent, figure.at() + extent]
            });
            camera.fit(
                bounds(ui, &preview.figures, &all, &mut self.images, project)
                    .into_iter()
                    .chain(solid),
                2.0,
            );
        }
        if let Some(response) = response {
            let before = (camera.centre, camera.zoom);
            camera.follow_wheel(ui, response);
            match preview.grabbed.zip(response.interact_pointer_pos()) {
                Some(((id, offset), pointer)) => {
                    let to =
                        self.snapping.as_held(ui).point(&camera, camera.in_level(pointer) + offset);
                    let to = desk.axes.over(to, preview.level.world(Some(id)).translation);
                    desk.failure =
                        preview.level.move_to(id, to).err().into_iter().flatten().collect();
                    preview.figures = Figures::of(&preview.level, [&Default::default(); 2]);
                }
                None => camera.pan(response.drag_delta()),
            }
            preview.camera = moved
                .is_some()
                .then_some(camera)
                .or(((camera.centre, camera.zoom) != before).then_some(camera));
        }
        painter.rect(
            rect,
            3.0,
            visuals.extreme_bg_color,
            visuals.window_stroke,
            StrokeKind::Inside,
        );
        camera.paint_grid(ui, painter, self.snapping.grid_step(&camera));
        let picture = Picture::new(ui, &preview.figures, camera, &mut self.images, project);
        let path_of = |id| {
            preview
                .level
                .node(id)
                .and_then(|node| node.planned())
                .map_or("", |planned| &*planned.path)
        };
        let under = response
            .and_then(Response::hover_pos)
            .and_then(|at| picture.dot_at(at, |_| false).or(picture.sprites_at(at).next()));
        let child = desk.selection.child();
        picture.paint(
            ui,
            painter,
            &preview.level,
            self.layers,
            &|id| !child.is_empty() && path_of(id) == child,
            under,
        );
        painter.rect_filled(
            rect.with_max_y(rect.top() + 24.0).shrink(1.0),
            3.0,
            visuals.extreme_bg_color.gamma_multiply(0.8),
        );
        let title = format!("Preview of {}", preview.archetype.name());
        let place = painter.text(
            rect.right_top() + Vec2::new(-8.0, 6.0),
            Align2::RIGHT_TOP,
            &title,
            font,
            visuals.text_color(),
        );
        name_area(ui, place, &title);
        if let Some(response) = response {
            camera.paint_compass(painter);
            if let Some(id) = under.filter(|_| response.clicked()) {
                desk.select_archetype(preview.archetype.name(), path_of(id));
            }
            let origin = ui
                .input(|input| input.pointer.press_origin())
                .filter(|_| response.drag_started_by(PointerButton::Primary));
            if let Some((origin, id)) =
                origin.and_then(|at| Some((at, child_at(&picture, &preview.level, at)?)))
            {
                desk.select_archetype(preview.archetype.name(), path_of(id));
                preview.grabbed =
                    Some((id, preview.level.world(Some(id)).translation - camera.in_level(origin)));
                preview.camera = Some(camera);
            }
            if let Some((id, _)) = preview.grabbed.take_if(|_| !response.dragged()) {
                desk.edit("move the child", |session| session.apply_preview(&preview.level, id));
                preview.level = desk.level().showing(&preview.archetype);
                preview.figures = Figures::of(&preview.level, [&Default::default(); 2]);
            }
        }
        self.preview = Some(preview);
    }
}
