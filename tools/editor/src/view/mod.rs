//! The view: the level or an archetype from one side, where entities are picked and dragged.

mod camera;
mod figures;
mod handles;
mod images;
mod picture;
mod preview;
mod toolbar;

use crate::desk::{Desk, Tab, arrange::Viewpoint};
use camera::Camera;
use figures::Figures;
use handles::{Grab, Handle, Snapping, Tool, subjects};
use images::{Images, corners};
use muster::{
    EntityId, Project,
    egui::{
        Align2, FontId, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui,
        Vec2, WidgetInfo, accesskit::Role,
    },
    glam::DVec3,
};
use picture::{Layers, Picture};
use preview::Preview;
use std::path::PathBuf;

/// An archetype on its way from the list to the view.
pub struct Dragged(pub String);

enum Drag {
    Handle(Box<Grab>),
    /// From this corner.
    Box(Pos2),
    Pan,
}

#[derive(Default)]
pub struct View {
    camera: Camera,
    figures: Figures,
    images: Images,
    preview: Option<Preview>,
    tool: Tool,
    snapping: Snapping,
    layers: Layers,
    drag: Option<Drag>,
    /// What the drag of a handle has come to.
    readout: String,
    /// The [`Session::levels_read`](muster_ide::editing::Session::levels_read) that the figures are of, and the
    /// [`Desk::levels_opened`] that the camera was aimed at.
    drawn: Option<u64>,
    aimed: Option<u64>,
    /// The middle of the selection, and the version of the desk that it is for.
    pivot: (Option<DVec3>, [u64; 4]),
}

/// The points that must be in view for some figures to be.
fn bounds(
    ui: &Ui,
    figures: &Figures,
    ids: &[EntityId],
    images: &mut Images,
    project: &Project,
) -> Vec<DVec3> {
    let mut points = Vec::new();
    for figure in ids.iter().filter_map(|id| figures.all.get(id)).filter(|figure| !figure.is_hidden)
    {
        points.push(figure.at());
        let sprite = figure.sprite.as_deref();
        let corners = sprite.and_then(|sprite| {
            corners(figure, sprite, images.get(ui.ctx(), project, &sprite.path))
        });
        points.extend(corners.into_iter().flat_map(|(corners, _)| corners));
    }
    points
}

impl View {
    pub fn forget_images(&mut self, changed: &[PathBuf]) {
        self.images.forget(changed);
    }

    pub fn ui(&mut self, desk: &mut Desk, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "View"));
        painter.rect_filled(response.rect, 0.0, ui.visuals().extreme_bg_color);
        self.images.start_frame();
        if desk.tab == Tab::Preview {
            return self.show_preview(desk, ui, &painter, Some(&response));
        }
        self.follow(desk);
        self.aim(desk, ui, response.rect);
        self.steer(desk, ui, &response);
        self.nudge(desk, ui);
        self.follow(desk);
        desk.centre = self.snapping.point(&self.camera, self.camera.centre);
        self.paint(desk, ui, &painter, &response);
        if desk.selection.archetype().is_some() && response.rect.size().min_elem() > 380.0 {
            let corner = Rect::from_min_size(
                response.rect.right_bottom() - Vec2::new(228.0, 178.0),
                Vec2::new(220.0, 170.0),
            );
            self.show_preview(desk, ui, &painter.with_clip_rect(corner), None);
        }
    }

    /// Brings the figures up to date.
    fn follow(&mut self, desk: &mut Desk) {
        let mut changed = desk.session.level.take_changed();
        let is_remarked = !desk.remarked.is_empty();
        changed.extend(desk.remarked.drain(..));
        let marks = [&desk.hidden, &desk.locked];
        if self.drawn.replace(desk.session.levels_read) != self.drawn {
            (self.figures, self.drag) = (Figures::of(desk.level(), marks), None);
        } else {
            self.figures.update(desk.level(), &Vec::from_iter(changed), marks);
        }
        if self.pivot.1 != desk.version() || is_remarked {
            self.pivot = (subjects(desk).map(|(_, middle)| middle), desk.version());
        }
    }

    fn aim(&mut self, desk: &mut Desk, ui: &Ui, rect: Rect) {
        // An empty level says nothing of the game's scale, so the first thing that is put in it does.
        let has_sprite = || self.figures.all.values().any(|figure| figure.sprite.is_some());
        let is_new = self.aimed != Some(desk.levels_opened) && desk.level().count() > 0;
        if is_new {
            self.aimed = Some(desk.levels_opened);
            desk.axes.side = if desk.level().is_flat() || has_sprite() {
                Viewpoint::Front
            } else {
                Viewpoint::Top
            };
        } else if self.aimed.is_none()
            && self.camera.rect == Rect::ZERO
            && desk.session.is_mostly_flat()
        {
            desk.axes.side = Viewpoint::Front;
        }
        self.camera.aim(desk.axes, rect);
        if std::mem::take(&mut desk.frames) || is_new {
            let level = desk.level();
            let ids = match level.tops(desk.selection.entities()) {
                tops if tops.is_empty() || is_new => level.all(),
                tops => tops.into_iter().flat_map(|top| level.subtree(top)).collect(),
            };
            let points = bounds(ui, &self.figures, &ids, &mut self.images, desk.session.project());
            // One sprite is shown with room round it.
            let size = points.iter().map(|at| at.distance(points[0])).fold(0.0, f64::max);
            self.camera.fit(
                points.into_iter(),
                if ids.len() == 1 && size > 0.0 { (size * 12.0).min(size + 600.0) } else { 12.0 },
            );
        }
    }

    fn handle_at(&self, pointer: Pos2) -> Option<Handle> {
        self.tool.handle_at(self.camera.on_screen(self.pivot.0?), pointer)
    }

    /// What a click chooses. A click on a sprite of an instance chooses the instance, and the next one the part.
    fn pick(desk: &Desk, picture: &Picture<'_>, pointer: Pos2) -> Option<EntityId> {
        picture.dot_at(pointer, |id| desk.selection.contains(id)).or_else(|| {
            let part = picture.sprites_at(pointer).next()?;
            desk.level()
                .node(part)?
                .instance()
                .filter(|root| !desk.selection.contains(*root))
                .or(Some(part))
        })
    }

    fn steer(&mut self, desk: &mut Desk, ui: &Ui, response: &Response) {
        self.camera.follow_wheel(ui, response);
        let Some(pointer) = ui.pointer_interact_pos() else { return };
        let (adds, snapping) = (
            ui.input(|input| input.modifiers.shift || input.modifiers.command),
            self.snapping.as_held(ui),
        );
        if response.clicked()
            || response.secondary_clicked()
            || response.drag_started()
            || response.drag_stopped()
        {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let handle = self.handle_at(origin);
            let picture = Picture::new(
                ui,
                &self.figures,
                self.camera,
                &mut self.images,
                desk.session.project(),
            );
            match (
                Self::pick(desk, &picture, pointer),
                self.drag.take_if(|_| response.drag_stopped()),
            ) {
                (Some(id), _) if response.clicked() && adds => {
                    desk.select(desk.selection.toggled(id))
                }
                (picked, _) if response.clicked() && !adds => desk.select(picked),
                (Some(id), _) if response.secondary_clicked() && !desk.selection.contains(id) => {
                    desk.select([id])
                }
                (_, Some(Drag::Box(corner))) => {
                    let kept = desk.selection.entities().iter().copied().filter(|_| adds);
                    desk.select(Vec::from_iter(
                        kept.chain(picture.within(Rect::from_two_pos(corner, pointer))),
                    ));
                }
                _ if response.drag_started() => {
                    let pans = !response.dragged_by(PointerButton::Primary)
                        || ui.input(|input| input.key_down(Key::Space));
                    self.drag = Some(if pans {
                        Drag::Pan
                    } else {
                        Self::start_drag(
                            desk,
                            &picture,
                            (origin, self.camera.in_level(origin)),
                            handle,
                        )
                    });
                }
                _ => {}
            }
        }
        match self.drag.as_ref().filter(|_| response.dragged()) {
            Some(Drag::Handle(grab)) => {
                let (camera, now) = (&self.camera, self.camera.in_level(pointer));
                let outcome = desk.try_edit(grab.label(), Some(grab.gesture), |session| {
                    grab.drag(&mut session.level, camera, now, snapping)
                });
                self.readout = desk.attempt(outcome).unwrap_or_default();
            }
            Some(Drag::Pan) => self.camera.pan(response.drag_delta()),
            Some(Drag::Box(_)) => {}
            None => self.drag = None,
        }
        if let Some(dragged) = response.dnd_hover_payload::<Dragged>()
            && response.dnd_release_payload::<Dragged>().is_some()
        {
            desk.place(
                Some(&dragged.0),
                snapping.point(&self.camera, self.camera.in_level(pointer)),
            );
        }
    }

    /// The arrow keys move the selection by a step of the grid, or without snapping by about a point.
    fn nudge(&self, desk: &mut Desk, ui: &Ui) {
        let [right, up, _] = self.camera.directions;
        let keys = [
            (Key::ArrowLeft, -right),
            (Key::ArrowRight, right),
            (Key::ArrowUp, up),
            (Key::ArrowDown, -up),
        ];
        let pressed = keys.into_iter().filter(|(key, _)| ui.input(|input| input.key_pressed(*key)));
        let by = pressed.map(|(_, way)| way).sum::<DVec3>()
            * self.snapping.as_held(ui).step(&self.camera);
        if by != DVec3::ZERO
            && !ui.text_edit_focused()
            && desk.dialog.is_none()
            && !muster::egui::Popup::is_any_open(ui.ctx())
        {
            desk.for_each("move", |session, id| {
                session.level.move_to(id, session.level.world(Some(id)).translation + by)
            });
        }
    }

    /// A drag from a handle, a dot or a selected sprite moves; any other draws a box.
    fn start_drag(
        desk: &mut Desk,
        picture: &Picture<'_>,
        (origin, start): (Pos2, DVec3),
        handle: Option<Handle>,
    ) -> Drag {
        let is_selected =
            |id: &EntityId| desk.level().ancestry(*id).any(|id| desk.selection.contains(id));
        let dot =
            picture.dot_at(origin, |id| desk.selection.contains(id)).filter(|_| handle.is_none());
        let is_on_selection = picture.sprites_at(origin).next().as_ref().is_some_and(is_selected);
        if let Some(id) = dot.filter(|id| !desk.selection.contains(*id)) {
            desk.select([id]);
        }
        let handle = handle.or((dot.is_some() || is_on_selection).then_some(Handle::Move(None)));
        handle
            .and_then(|handle| Grab::new(desk, handle, start, dot))
            .map_or(Drag::Box(origin), |grab| Drag::Handle(Box::new(grab)))
    }

    fn paint(&mut self, desk: &mut Desk, ui: &Ui, painter: &Painter, response: &Response) {
        let (camera, visuals, font) = (self.camera, ui.visuals(), FontId::proportional(12.0));
        let pointer = response.hover_pos().filter(|_| self.drag.is_none());
        let handle = pointer.and_then(|pointer| self.handle_at(pointer));
        let step = self.snapping.grid_step(&camera);
        camera.paint_grid(ui, painter, step);
        let picture =
            Picture::new(ui, &self.figures, camera, &mut self.images, desk.session.project());
        let hovered = pointer
            .filter(|_| handle.is_none())
            .and_then(|pointer| Self::pick(desk, &picture, pointer));
        picture.paint(
            ui,
            painter,
            desk.level(),
            self.layers,
            &|id| desk.selection.contains(id),
            hovered,
        );
        // A floor would hide what things snap to.
        if self.snapping.as_held(ui).is_on && picture.has_sprites() {
            camera.paint_grid(ui, painter, step);
        }
        match (&self.drag, self.pivot.0, ui.pointer_interact_pos()) {
            (Some(Drag::Box(corner)), _, Some(pointer)) => {
                let (area, colour) =
                    (Rect::from_two_pos(*corner, pointer), visuals.hyperlink_color);
                painter.rect(
                    area,
                    0.0,
                    colour.gamma_multiply(0.1),
                    (1.0, colour),
                    StrokeKind::Inside,
                );
            }
            (Some(Drag::Handle(grab)), Some(pivot), Some(pointer)) => {
                self.tool.paint(ui, painter, &camera, camera.on_screen(pivot), Some(grab.handle));
                painter.text(
                    pointer + Vec2::new(16.0, -10.0),
                    Align2::LEFT_BOTTOM,
                    &self.readout,
                    font.clone(),
                    visuals.strong_text_color(),
                );
            }
            (_, Some(pivot), _) => {
                self.tool.paint(ui, painter, &camera, camera.on_screen(pivot), handle)
            }
            _ => {}
        }
        if let Some((dragged, at)) =
            response.dnd_hover_payload::<Dragged>().zip(ui.pointer_interact_pos())
        {
            painter.circle_stroke(at, 7.0, (1.5, visuals.hyperlink_color));
            painter.text(
                at + Vec2::X * 14.0,
                Align2::LEFT_CENTER,
                &dragged.0,
                font,
                visuals.hyperlink_color,
            );
        }
        camera.paint_compass(painter);
        let help = match desk.level().count() {
            0 => "Drag an archetype here from the list to place it.".into(),
            _ => format!(
                "Grid {}   ·   drag to select, right-drag to pan, scroll to zoom, F to frame",
                step as f32
            ),
        };
        let corner = camera.rect.left_bottom() + Vec2::new(8.0, -6.0);
        painter.text(
            corner,
            Align2::LEFT_BOTTOM,
            help,
            FontId::proportional(11.0),
            visuals.weak_text_color(),
        );
        response.context_menu(|ui| desk.entity_menu(ui));
    }
}
