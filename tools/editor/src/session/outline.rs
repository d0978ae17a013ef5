//! What the tree and the view show of each entity. It is kept between frames, so that a frame costs
//! what is on screen, and a drag what is dragged.

use muster::{
    Adapter, ComponentFactory, Edit, FieldType, Hecs, Instance, TypeInfo, Value,
    egui::Vec2,
    entity_name,
    hecs::{Entity, World},
};
use std::collections::HashMap;

pub struct Outline {
    factory: ComponentFactory<Hecs>,
    /// The fields that may say where an entity is, the likeliest first, with their second axis.
    places: Vec<(&'static TypeInfo, &'static str, &'static str)>,
    /// Depth first.
    pub rows: Vec<Row>,
    index: HashMap<Entity, usize>,
    stale: bool,
    /// Changes whenever the rows do.
    pub version: u64,
}

pub struct Row {
    pub entity: Entity,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The row after its last descendant.
    pub end: usize,
    pub name: String,
    /// The archetype that it is the root of.
    pub archetype: Option<String>,
    pub enabled: bool,
    /// On the ground plane: its own position plus its ancestors'.
    pub at: Vec2,
    /// Its place in `places`, if it has a position of its own.
    place: Option<usize>,
}

impl Row {
    pub fn is_placed(&self) -> bool {
        self.place.is_some()
    }
}

impl Outline {
    pub fn new(factory: &ComponentFactory<Hecs>) -> Self {
        let place = |&info: &&'static TypeInfo| {
            let field = info.field("position").or(info.field("translation"))?;
            match field.field_type() {
                FieldType::Vector(_, 2) => Some((info, field.name(), "y")),
                FieldType::Vector(_, 3) => Some((info, field.name(), "z")),
                _ => None,
            }
        };
        let mut places: Vec<_> = factory.registry().components().iter().filter_map(place).collect();
        places.sort_by_key(|place| !place.0.name().contains("Transform"));
        let (rows, index) = Default::default();
        Self { factory: factory.clone(), places, rows, index, stale: true, version: 0 }
    }

    pub fn invalidate(&mut self) {
        self.stale = true;
    }

    pub fn is_stale(&self) -> bool {
        self.stale
    }

    pub fn row_of(&self, entity: Entity) -> Option<usize> {
        self.index.get(&entity).copied()
    }

    pub fn update(&mut self, world: &World) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        let mut roots = Hecs::entities(world);
        roots.retain(|&entity| self.factory.parent(world, entity).is_none());
        roots.sort_unstable_by_key(|entity| std::cmp::Reverse(entity.id()));
        let mut stack: Vec<_> = roots.into_iter().map(|root| (root, None)).collect();
        self.rows.clear();
        while let Some((entity, parent)) = stack.pop() {
            let (index, row) = (self.rows.len(), self.row(world, entity, parent));
            self.rows.push(Row { end: index + 1, ..row });
            let children = self.factory.children(world, entity).into_iter().rev();
            stack.extend(children.map(|child| (child, Some(index))));
        }
        for index in (0..self.rows.len()).rev() {
            if let Row { parent: Some(parent), end, .. } = self.rows[index] {
                self.rows[parent].end = self.rows[parent].end.max(end);
            }
        }
        self.index = self.rows.iter().enumerate().map(|(index, row)| (row.entity, index)).collect();
        self.version += 1;
    }

    /// For a change to the components of one entity.
    pub fn update_below(&mut self, world: &World, entity: Entity) {
        let Some(first) = self.row_of(entity).filter(|_| !self.stale) else { return };
        for index in first..self.rows[first].end {
            let Row { entity, parent, end, .. } = self.rows[index];
            self.rows[index] = Row { end, ..self.row(world, entity, parent) };
        }
    }

    fn row(&self, world: &World, entity: Entity, parent: Option<usize>) -> Row {
        let (above, own) = (parent.map(|row| &self.rows[row]), self.position(world, entity));
        let instance = Instance::of::<Hecs>(world, entity).filter(|one| one.index() == 0);
        Row {
            entity,
            parent,
            depth: above.map_or(0, |row| row.depth + 1),
            end: 0,
            name: entity_name(&self.factory, world, entity),
            archetype: instance.map(|one| one.archetype().name().into()),
            enabled: self.factory.is_enabled(world, entity),
            at: above.map_or(Vec2::ZERO, |row| row.at) + own.map_or(Vec2::ZERO, |own| own.1),
            place: own.map(|own| own.0),
        }
    }

    fn position(&self, world: &World, entity: Entity) -> Option<(usize, Vec2)> {
        self.places.iter().enumerate().find_map(|(index, &(info, field, _))| {
            self.factory.has(world, entity, info).ok().filter(|&has| has)?;
            let held = self.factory.get(world, entity, info).ok()?.get_value(field).ok()?;
            let Value::Tuple(axes) = held else { return None };
            let [x, y] = [axes.first()?, axes.last()?].map(|axis| axis.as_f64().unwrap_or(0.0));
            Some((index, Vec2::new(x as f32, y as f32)))
        })
    }

    /// The edit that moves an entity to a point of the ground plane.
    pub fn move_to(&self, entity: Entity, to: Vec2) -> Option<Edit<Entity>> {
        let row = &self.rows[self.row_of(entity)?];
        let (info, field, second) = self.places[row.place?];
        let own = to - row.parent.map_or(Vec2::ZERO, |parent| self.rows[parent].at);
        let whole = matches!(info.field(field)?.field_type(), FieldType::Vector(axis, _) if axis.integer_bounds().is_some());
        let scale = if whole { 1.0 } else { 1000.0 };
        let round = |x: f32| Value::F64((f64::from(x) * scale).round() / scale + 0.0);
        let axes = Value::fields([("x", round(own.x)), (second, round(own.y))]);
        Some(Edit::set(entity, info.name(), field, axes))
    }
}
