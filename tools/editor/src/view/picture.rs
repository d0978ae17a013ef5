//! [`Picture`]: the figures that are on the screen in one frame, for painting and for picking.

use super::{
    camera::Camera,
    figures::{Figure, Figures, Outline},
    images::{Images, corners},
};
use muster::{
    EntityId, Project,
    egui::{
        Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, TextureId, Ui,
        Vec2, WidgetInfo, accesskit::Role, emath::Rot2, epaint::Vertex,
    },
};
use muster_ide::editing::Level;

/// How near the pointer must be to an entity, in points.
pub const REACH: f32 = 11.0;
/// With more entities than this on the screen, they are small squares, and only the selected ones have more.
const CROWD: usize = 400;
const ARROW: Color32 = Color32::from_rgb(214, 140, 232);

struct Seen<'f> {
    id: EntityId,
    figure: &'f Figure,
    at: Pos2,
}

struct Quad<'f> {
    seen: Seen<'f>,
    corners: [Pos2; 4],
    /// Its texture, and the part of that.
    image: Option<(TextureId, Rect)>,
    nearness: f64,
}

impl Quad<'_> {
    fn contains(&self, point: Pos2) -> bool {
        let side = |at: usize| {
            (self.corners[(at + 1) % 4] - self.corners[at]).rot90().dot(point - self.corners[at])
        };
        (0..4).all(|at| side(at) > 0.0) || (0..4).all(|at| side(at) < 0.0)
    }
}

/// What the user can switch off.
#[derive(Clone, Copy)]
pub struct Layers {
    pub outlines: bool,
    pub reach: bool,
    pub arrows: bool,
    pub names: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self { outlines: true, reach: true, arrows: true, names: true }
    }
}

pub struct Picture<'f> {
    figures: &'f Figures,
    camera: Camera,
    /// Those whose position or outline is on the screen.
    seen: Vec<Seen<'f>>,
    /// The farthest first.
    quads: Vec<Quad<'f>>,
}

impl<'f> Picture<'f> {
    pub fn new(
        ui: &Ui,
        figures: &'f Figures,
        camera: Camera,
        images: &mut Images,
        project: &Project,
    ) -> Self {
        let (mut seen, mut quads) = (Vec::new(), Vec::new());
        for (&id, figure) in figures.all.iter().filter(|(_, figure)| !figure.is_hidden) {
            let at = camera.on_screen(figure.at());
            if camera.rect.expand(REACH + (figure.extent * camera.zoom) as f32).contains(at) {
                seen.push(Seen { id, figure, at });
            }
            let Some(sprite) = &figure.sprite else { continue };
            let image = images.get(ui.ctx(), project, &sprite.path);
            let Some((corners, part)) = corners(figure, sprite, image) else { continue };
            let corners = corners.map(|corner| camera.on_screen(corner));
            if Rect::from_points(&corners).intersects(camera.rect) {
                let (image, nearness) = (
                    image.map(|image| (image.texture.id(), part)),
                    figure.at().dot(camera.directions[2]),
                );
                quads.push(Quad { seen: Seen { id, figure, at }, corners, image, nearness });
            }
        }
        // Of two at one depth, the smaller is in front, where it can be seen and picked.
        let area = |quad: &Quad<'_>| Rect::from_points(&quad.corners).area().round();
        quads.sort_by(|a, b| {
            a.nearness
                .total_cmp(&b.nearness)
                .then_with(|| area(b).total_cmp(&area(a)))
                .then(a.seen.id.cmp(&b.seen.id))
        });
        Self { figures, camera, seen, quads }
    }

    pub fn has_sprites(&self) -> bool {
        !self.quads.is_empty()
    }

    fn pickable(&self) -> impl Iterator<Item = &Seen<'f>> {
        self.seen.iter().filter(|seen| seen.figure.is_placed && !seen.figure.is_locked)
    }

    /// The entity whose dot is nearest. A selected one wins among those that overlap, and then a parent.
    pub fn dot_at(
        &self,
        pointer: Pos2,
        is_selected: impl Fn(EntityId) -> bool,
    ) -> Option<EntityId> {
        let near = self.pickable().filter(|seen| seen.at.distance(pointer) < REACH).map(|seen| {
            let bonus = if is_selected(seen.id) { 3.0 } else { 0.0 };
            (
                seen.at.distance(pointer) - bonus
                    + if seen.figure.parent.is_some() { 2.0 } else { 0.0 },
                seen.id,
            )
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|found| found.1)
    }

    /// The entities whose sprites are under the pointer, the nearest first.
    pub fn sprites_at(&self, pointer: Pos2) -> impl Iterator<Item = EntityId> {
        let under = self
            .quads
            .iter()
            .rev()
            .filter(move |quad| !quad.seen.figure.is_locked && quad.contains(pointer));
        under.map(|quad| quad.seen.id)
    }

    /// The entities in a box, without the children that their archetypes give them.
    pub fn within(&self, area: Rect) -> Vec<EntityId> {
        let inside =
            self.pickable().filter(|seen| area.contains(seen.at) && !seen.figure.is_inherited);
        let mut ids = Vec::from_iter(inside.map(|seen| seen.id));
        ids.sort_unstable();
        ids
    }

    pub fn paint(
        &self,
        ui: &Ui,
        painter: &Painter,
        level: &Level,
        layers: Layers,
        is_selected: &dyn Fn(EntityId) -> bool,
        hovered: Option<EntityId>,
    ) {
        let (is_crowd, bright) = (self.seen.len() > CROWD, ui.visuals().strong_text_color());
        self.paint_sprites(painter, is_selected, bright);
        let is_marked = |id| hovered == Some(id) || is_selected(id);
        let mut detailed = Vec::from_iter(
            self.seen.iter().filter(|seen| !is_crowd || is_marked(seen.id)).take(CROWD),
        );
        detailed.sort_by_key(|seen| (is_marked(seen.id), seen.figure.parent.is_none(), seen.id));
        if is_crowd {
            let mut squares = Mesh::default();
            for seen in self.seen.iter().filter(|seen| {
                seen.figure.is_placed && (seen.figure.sprite.is_none() || is_selected(seen.id))
            }) {
                let colour = if is_selected(seen.id) {
                    bright
                } else {
                    faded(seen.figure, seen.figure.colour)
                };
                squares.add_colored_rect(Rect::from_center_size(seen.at, Vec2::splat(3.0)), colour);
            }
            painter.add(squares);
        }
        for seen in &detailed {
            self.paint_lines(ui, painter, seen, layers, is_selected(seen.id));
        }
        // A sprite shows where its entity is.
        let has_dot = |Seen { id, figure, .. }: &Seen<'_>| {
            figure.sprite.is_none()
                || figure.parent.is_some()
                || is_marked(*id)
                || self.camera.directions[2].z == 0.0
        };
        for seen in detailed.iter().filter(|seen| seen.figure.is_placed && has_dot(seen)) {
            let is_small = seen.figure.parent.is_some() || seen.figure.sprite.is_some();
            let radius = if is_small { 3.0 } else { 5.5 };
            painter.circle(
                seen.at,
                radius,
                faded(seen.figure, seen.figure.colour),
                (1.0, Color32::from_black_alpha(160)),
            );
            if is_marked(seen.id) {
                painter.circle_stroke(
                    seen.at,
                    radius + 3.0,
                    (if is_selected(seen.id) { 2.0 } else { 1.0 }, bright),
                );
            }
        }
        // A name is left out where it would cover another. Those of marked entities go first.
        let has_name = |seen: &&&Seen<'_>| {
            seen.figure.is_placed
                && (is_marked(seen.id)
                    || layers.names && !seen.figure.is_inherited && seen.figure.sprite.is_none())
        };
        let mut taken: Vec<Rect> = Vec::new();
        for (seen, node) in detailed
            .iter()
            .rev()
            .filter(has_name)
            .filter_map(|seen| Some((seen, level.node(seen.id)?)))
        {
            let colour = if is_marked(seen.id) {
                bright
            } else {
                faded(seen.figure, ui.visuals().text_color())
            };
            let name =
                painter.layout_no_wrap(node.label.clone(), FontId::proportional(12.0), colour);
            let place = Align2::LEFT_TOP.anchor_size(seen.at + Vec2::new(9.0, 5.0), name.size());
            if !taken.iter().any(|other| other.intersects(place.expand2(Vec2::X * 6.0))) {
                painter.rect_filled(
                    place.expand2(Vec2::X * 2.0),
                    2.0,
                    ui.visuals().extreme_bg_color.gamma_multiply(0.6),
                );
                painter.galley(place.min, name, colour);
                taken.push(place);
            }
        }
    }

    fn paint_sprites(
        &self,
        painter: &Painter,
        is_selected: &dyn Fn(EntityId) -> bool,
        bright: Color32,
    ) {
        let mut mesh = Mesh::default();
        for quad in &self.quads {
            let figure = quad.seen.figure;
            let tint = faded(
                figure,
                figure.sprite.as_ref().and_then(|sprite| sprite.tint).unwrap_or(Color32::WHITE),
            );
            // A sprite whose image is missing is a faint patch.
            let (texture, part) = quad.image.unwrap_or((TextureId::default(), Rect::ZERO));
            let color =
                if quad.image.is_some() { tint } else { figure.colour.gamma_multiply(0.25) };
            if mesh.texture_id != texture {
                painter.add(std::mem::replace(&mut mesh, Mesh::with_texture(texture)));
            }
            let (first, uvs) = (
                mesh.vertices.len() as u32,
                [part.left_top(), part.right_top(), part.right_bottom(), part.left_bottom()],
            );
            mesh.vertices.extend(quad.corners.into_iter().zip(uvs).map(|(pos, uv)| Vertex {
                pos,
                uv,
                color,
            }));
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        painter.add(mesh);
        // Seen from its edge, a sprite is a line.
        let is_thin = |quad: &Quad<'_>| {
            (quad.corners[1] - quad.corners[0]).rot90().dot(quad.corners[3] - quad.corners[0]).abs()
                < 0.01
        };
        for quad in
            self.quads.iter().filter(|quad| is_selected(quad.seen.id) || is_thin(quad)).take(CROWD)
        {
            let colour = if is_selected(quad.seen.id) { bright } else { quad.seen.figure.colour };
            segments(
                painter,
                quad.corners.iter().chain(&quad.corners[..1]).copied(),
                (1.0, colour).into(),
            );
        }
    }

    /// Its outlines, the line to its parent, and its arrows.
    fn paint_lines(
        &self,
        ui: &Ui,
        painter: &Painter,
        Seen { figure, at, .. }: &Seen<'_>,
        layers: Layers,
        is_selected: bool,
    ) {
        let (camera, strength) = (&self.camera, if is_selected { 1.0 } else { 0.5 });
        for (outline, colour) in &figure.outlines {
            let colour = faded(figure, colour.gamma_multiply(strength));
            match *outline {
                Outline::Line(ref points) if layers.outlines || is_selected => segments(
                    painter,
                    points.iter().map(|at| camera.on_screen(*at)),
                    (1.0, colour).into(),
                ),
                Outline::Sphere(centre, radius) if layers.outlines || is_selected => {
                    painter.circle_stroke(
                        camera.on_screen(centre),
                        (radius * camera.zoom) as f32,
                        (1.0, colour),
                    );
                }
                Outline::Reach(centre, radius) if layers.reach || is_selected => {
                    let (centre, radius) =
                        (camera.on_screen(centre), (radius * camera.zoom) as f32);
                    // One that covers the whole view would only tint it.
                    let fill = colour.gamma_multiply(if radius < camera.rect.width() / 2.0 {
                        0.07
                    } else {
                        0.0
                    });
                    painter.circle(centre, radius, fill, (1.0, colour.gamma_multiply(0.6)));
                }
                _ => {}
            }
        }
        // A nose shows which way it is turned: its own z, or from the front its own x.
        let [right, up, out] = camera.directions;
        let ahead =
            if out.z == 0.0 { figure.world.z_axis * (right + up).z } else { figure.world.x_axis };
        let is_turned = figure.world.z_axis.normalize().z < 0.9999
            || figure.world.x_axis.normalize().x < 0.9999;
        if figure.is_placed && figure.sprite.is_none() && !figure.is_inherited && is_turned {
            let tip =
                camera.on_screen(figure.at() + ahead.normalize_or_zero() * 16.0 / camera.zoom);
            painter.line_segment([*at, tip], (2.0, faded(figure, figure.colour)));
        }
        let on_screen = |id: &EntityId| {
            self.figures
                .all
                .get(id)
                .filter(|other| !other.is_hidden)
                .map(|other| camera.on_screen(other.at()))
        };
        if let Some(parent) = figure.parent.as_ref().and_then(on_screen) {
            painter.line_segment(
                [parent, *at],
                (1.0, ui.visuals().weak_text_color().gamma_multiply(0.6)),
            );
        }
        for target in
            figure.targets.iter().filter(|_| layers.arrows || is_selected).filter_map(on_screen)
        {
            if at.distance(target) > 18.0 {
                let way = (target - *at).normalized();
                arrow(
                    painter,
                    *at + way * 7.0,
                    target - way * 8.0,
                    Stroke::new(1.2, ARROW.gamma_multiply(strength.max(0.7))),
                );
            }
        }
    }
}

fn faded(figure: &Figure, colour: Color32) -> Color32 {
    if figure.is_disabled { colour.gamma_multiply(0.3) } else { colour }
}

/// Each by itself, as a path that turns back on itself gets spikes.
fn segments(painter: &Painter, points: impl Iterator<Item = Pos2>, stroke: Stroke) {
    let points = Vec::from_iter(points);
    painter.extend(
        points
            .windows(2)
            .filter(|pair| pair[0] != pair[1])
            .map(|pair| Shape::line_segment([pair[0], pair[1]], stroke)),
    );
}

pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, stroke: Stroke) {
    let back = (from - to).normalized() * (6.0 + 3.0 * stroke.width);
    painter.line_segment([from, to + back * 0.8], stroke);
    let head = vec![to, to + Rot2::from_angle(0.4) * back, to + Rot2::from_angle(-0.4) * back];
    painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
}

/// Tells screen readers, and tests, of something that is painted.
pub fn name_area(ui: &Ui, area: Rect, name: &str) {
    let response = ui.interact(area, ui.make_persistent_id(name), Sense::empty());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
}
