//! What the view shows of each entity. It is kept between frames, so that an edit costs what it has changed.

use foldhash::{HashMap, HashSet};
use muster::{
    EntityId, ShownAs, Value,
    egui::{Color32, Rgba, ecolor::Hsva},
    glam::{DAffine3, DVec2, DVec3},
};
use muster_ide::editing::{Level, Marked, Node, RESOURCES, each_marked, numbers};
use std::f64::consts::TAU;

const OUTLINE: Color32 = Color32::from_rgb(112, 204, 138);
const REACH: Color32 = Color32::from_rgb(122, 178, 226);

/// In the level's space.
pub enum Outline {
    Line(Vec<DVec3>),
    Sphere(DVec3, f64),
    Reach(DVec3, f64),
}

#[derive(Default)]
pub struct Sprite {
    pub path: String,
    pub tint: Option<Color32>,
    pub size: Option<DVec2>,
    pub pixels_per_unit: Option<f64>,
    pub tile_scale: Option<f64>,
    /// The part of the image, and whether that is in pixels.
    pub part: Option<([f64; 4], bool)>,
    /// From (-0.5, -0.5) to (0.5, 0.5).
    pub anchor: DVec2,
    pub flips: [bool; 2],
}

pub struct Figure {
    pub world: DAffine3,
    /// It has a position of its own.
    pub is_placed: bool,
    pub parent: Option<EntityId>,
    pub is_inherited: bool,
    pub colour: Color32,
    /// Each holds if it does for an entity above.
    pub is_hidden: bool,
    pub is_locked: bool,
    pub is_disabled: bool,
    pub outlines: Vec<(Outline, Color32)>,
    /// How far those go from its position: all of them, and those that are not a reach.
    pub extent: f64,
    pub solid_extent: f64,
    pub sprite: Option<Box<Sprite>>,
    /// The entities that it refers to.
    pub targets: Vec<EntityId>,
}

#[derive(Default)]
pub struct Figures {
    pub all: HashMap<EntityId, Figure>,
    /// For each type of the schema: whether it has a field that is drawn, and whether it holds an entity.
    types: Vec<[bool; 2]>,
}

/// The entities that are hidden, and those that are locked.
pub type Marks<'a> = [&'a HashSet<EntityId>; 2];

impl Figures {
    pub fn of(level: &Level, marks: Marks<'_>) -> Self {
        let schema = level.schema();
        let traits = |ty| {
            let within = schema.types_within(ty, |_| true);
            let fields = || within.iter().flat_map(|ty| ty.all_fields());
            let is_drawn = |meaning| {
                !matches!(
                    meaning,
                    ShownAs::Name | ShownAs::Position | ShownAs::Rotation | ShownAs::Scale
                )
            };
            [
                fields().any(|field| field.shown_as.is_some_and(is_drawn)),
                fields().any(|field| holds_entity(&field.ty)),
            ]
        };
        let mut figures =
            Self { all: HashMap::default(), types: schema.types().iter().map(traits).collect() };
        figures.draw_below(level, level.children(None), marks);
        figures
    }

    pub fn update(&mut self, level: &Level, changed: &[EntityId], marks: Marks<'_>) {
        changed
            .iter()
            .filter(|id| level.node(**id).is_none())
            .for_each(|id| _ = self.all.remove(id));
        self.draw_below(level, level.tops(changed), marks);
    }

    fn draw_below(&mut self, level: &Level, tops: Vec<EntityId>, [hidden, locked]: Marks<'_>) {
        for (id, _) in level.descend(tops, |_| true) {
            let Some(node) = level.node(id).filter(|_| id != RESOURCES) else { continue };
            let above = node.parent.and_then(|parent| self.all.get(&parent));
            let mut figure = Figure {
                world: above.map_or(DAffine3::IDENTITY, |above| above.world)
                    * level.pose(id).to_affine(),
                is_placed: level.has_field(id, ShownAs::Position),
                parent: node.parent,
                is_inherited: node.is_inherited(),
                colour: colour_of(node),
                is_hidden: hidden.contains(&id) || above.is_some_and(|above| above.is_hidden),
                is_locked: locked.contains(&id) || above.is_some_and(|above| above.is_locked),
                is_disabled: node.is_disabled || above.is_some_and(|above| above.is_disabled),
                outlines: Vec::new(),
                extent: 0.0,
                solid_extent: 0.0,
                sprite: None,
                targets: Vec::new(),
            };
            let mut sprite = Sprite::default();
            for held in node.components.iter().filter(|held| !held.is_disabled) {
                let (ty, [is_drawn, holds_entity]) =
                    (level.type_at(held.index), self.types[held.index]);
                if is_drawn {
                    each_marked(level.schema(), ty, &held.value, &mut |marked| {
                        figure.add_outlines(marked);
                        sprite.take(marked);
                    });
                }
                if holds_entity {
                    let references =
                        muster_ide::editing::references(level.schema(), ty, &held.value);
                    figure.targets.extend(references.into_iter().map(|(_, target)| target));
                }
            }
            figure.sprite = (!sprite.path.is_empty()).then(|| Box::new(sprite));
            self.all.insert(id, figure);
        }
    }
}

fn holds_entity(ty: &muster::FieldType) -> bool {
    *ty == muster::FieldType::Entity || ty.parts().into_iter().any(holds_entity)
}

/// The same for each instance of an archetype.
fn colour_of(node: &Node) -> Color32 {
    let hue = |name: &str| {
        name.bytes().fold(7_u32, |sum, byte| sum.wrapping_mul(31) ^ u32::from(byte)) % 360
    };
    let archetype = node.archetype().filter(|_| !node.is_inherited());
    archetype.map_or(Color32::GRAY, |archetype| {
        Hsva::new(hue(archetype.name()) as f32 / 360.0, 0.75, 0.8, 1.0).into()
    })
}

/// Numbers are linear, unless the variant that holds them says otherwise. Other colour spaces are not drawn.
fn colour(value: &Value) -> Option<Color32> {
    let space =
        if let Value::Variant(name, _) = value { name.to_lowercase() } else { "linear".into() };
    let all = Vec::from_iter(numbers(value).into_iter().map(|number| number as f32));
    let is_bytes = all.iter().any(|number| *number > 1.0) && !value.to_string().contains('.');
    let all = Vec::from_iter(all.into_iter().chain([if is_bytes { 255.0 } else { 1.0 }]));
    let [red, green, blue, alpha] = *all.first_chunk()?;
    let byte = |share: f32| (if is_bytes { share } else { share * 255.0 }).round() as u8;
    match &*space {
        _ if is_bytes || space.starts_with("srgb") => {
            Some(Color32::from_rgba_unmultiplied(byte(red), byte(green), byte(blue), byte(alpha)))
        }
        _ if space.starts_with("linear") || space.starts_with("rgb") => {
            Some(Rgba::from_rgba_unmultiplied(red, green, blue, alpha).into())
        }
        _ => None,
    }
}

fn find<'v>(marked: &Marked<'v>, meaning: ShownAs) -> Option<&'v Value> {
    marked.iter().find(|one| one.0 == meaning).map(|one| one.1)
}

fn vector(value: &Value) -> DVec3 {
    let numbers = numbers(value);
    DVec3::from_array([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0)))
}

impl Sprite {
    fn take(&mut self, marked: &Marked<'_>) {
        for &(meaning, value) in marked {
            match meaning {
                ShownAs::Sprite => {
                    self.path = value.as_str().unwrap_or_default().into();
                    self.tint = find(marked, ShownAs::Color).and_then(colour);
                }
                ShownAs::SpriteSize => self.size = Some(vector(value).truncate()),
                ShownAs::PixelsPerUnit => {
                    self.pixels_per_unit = Some(vector(value).x).filter(|count| *count > 0.0)
                }
                ShownAs::SpriteRect | ShownAs::SpriteUv => {
                    self.part = numbers(value)
                        .try_into()
                        .ok()
                        .map(|part| (part, meaning == ShownAs::SpriteRect))
                }
                ShownAs::TileScale => {
                    self.tile_scale = Some(vector(value).x).filter(|scale| *scale > 0.0)
                }
                ShownAs::Pivot => self.anchor = vector(value).truncate() - 0.5,
                ShownAs::Anchor => self.anchor = vector(value).truncate(),
                ShownAs::FlipX | ShownAs::FlipY => {
                    self.flips[usize::from(meaning == ShownAs::FlipY)] = *value == Value::Bool(true)
                }
                _ => {}
            }
        }
    }
}

impl Figure {
    pub fn at(&self) -> DVec3 {
        self.world.translation
    }

    fn add_outlines(&mut self, marked: &Marked<'_>) {
        let world = self.world
            * DAffine3::from_translation(find(marked, ShownAs::Offset).map_or(DVec3::ZERO, vector));
        let line = |points: &mut dyn Iterator<Item = DVec3>| {
            Outline::Line(points.map(|at| world.transform_point3(at)).collect())
        };
        let own_colour =
            find(marked, ShownAs::Color).and_then(colour).map(|colour| colour.to_opaque());
        for &(meaning, value) in marked {
            let (size, mut outlines) = (vector(value), Vec::new());
            match (meaning, find(marked, ShownAs::Height)) {
                (ShownAs::Size | ShownAs::HalfExtents, _) => {
                    let half = if meaning == ShownAs::Size { size / 2.0 } else { size };
                    let corner = |bits: u8| {
                        half * DVec3::from_array(
                            [1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }),
                        )
                    };
                    let edges: &[&[u8]] = if half.z == 0.0 {
                        &[&[0, 1, 3, 2, 0]]
                    } else {
                        &[&[0, 1, 3, 2, 0], &[4, 5, 7, 6, 4], &[0, 4], &[1, 5], &[2, 6], &[3, 7]]
                    };
                    outlines.extend(
                        edges.iter().map(|edge| line(&mut edge.iter().copied().map(corner))),
                    );
                }
                (ShownAs::Radius, Some(height)) => {
                    let half = vector(height).x / 2.0;
                    let rim = |turn: f64, y: f64| {
                        DVec3::new((turn * TAU).cos() * size.x, y, (turn * TAU).sin() * size.x)
                    };
                    outlines.extend(
                        [-half, half].map(|y| {
                            line(&mut (0..=24).map(|step| rim(f64::from(step) / 24.0, y)))
                        }),
                    );
                    outlines
                        .extend([0.0, 0.25, 0.5, 0.75].map(|turn| {
                            line(&mut [rim(turn, -half), rim(turn, half)].into_iter())
                        }));
                }
                (ShownAs::Radius, None) => {
                    let scale = [world.x_axis, world.y_axis, world.z_axis].map(DVec3::length);
                    outlines.push(Outline::Sphere(
                        world.translation,
                        size.x * DVec3::from_array(scale).max_element(),
                    ));
                }
                (ShownAs::Reach, _) if size.x > 0.0 => {
                    outlines.push(Outline::Reach(world.translation, size.x))
                }
                (ShownAs::Points, _) if let Value::List(points) = value => {
                    outlines.push(line(&mut points.iter().map(vector)))
                }
                _ => {}
            }
            for outline in outlines {
                let reaches = match &outline {
                    Outline::Line(points) => {
                        points.iter().map(|at| at.distance(self.at())).fold(0.0, f64::max)
                    }
                    Outline::Sphere(centre, radius) | Outline::Reach(centre, radius) => {
                        centre.distance(self.at()) + radius
                    }
                };
                self.extent = self.extent.max(reaches);
                if meaning != ShownAs::Reach {
                    self.solid_extent = self.solid_extent.max(reaches);
                }
                self.outlines.push((
                    outline,
                    own_colour.unwrap_or(if meaning == ShownAs::Reach { REACH } else { OUTLINE }),
                ));
            }
        }
    }
}
