//! Where an entity is: which fields say so, and reading and writing those.

use super::{
    Level, Node,
    walk::{Part, each_part, numbers},
};
use muster_core::{
    EntityId, FieldSchema, FieldType, Fields, ReferenceKind, Schema, ShownAs, TypeSchema, Value,
    glam::{DAffine3, DQuat, DVec3, EulerRot},
};
use muster_syntax::Diagnostics;

/// A position, a rotation and a scale, relative to a parent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Pose {
    pub const IDENTITY: Self =
        Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub fn to_affine(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// A field that has a meaning to the view.
#[derive(Debug)]
struct MarkedField {
    meaning: ShownAs,
    component: usize,
    /// The places of the fields on the way to it, and the same as text.
    route: Vec<usize>,
    path: String,
    ty: FieldType,
}

/// What a schema's fields mean, worked out once.
#[derive(Debug)]
pub(super) struct Meanings {
    fields: Vec<MarkedField>,
    /// For each type of the schema: whether a field in it names an archetype or a record.
    pub names_content: Vec<bool>,
}

/// For a schema that marks no field, by the usual names.
fn guessed(ty: &TypeSchema, field: &FieldSchema) -> Option<ShownAs> {
    let is_position = |field: &FieldSchema| {
        ["position", "translation"].contains(&&*field.name)
            && matches!(field.ty, FieldType::Vector(_, 2 | 3))
    };
    match &*field.name {
        _ if is_position(field) => Some(ShownAs::Position),
        _ if !ty.fields.iter().any(is_position) => None,
        "rotation" => Some(ShownAs::Rotation),
        "scale" => Some(ShownAs::Scale),
        _ => None,
    }
}

impl Meanings {
    pub fn of(schema: &Schema) -> Self {
        let is_marked = |meaning| {
            schema
                .types()
                .iter()
                .flat_map(TypeSchema::all_fields)
                .any(|field| field.shown_as == Some(meaning))
        };
        let (has_position, has_name) = (is_marked(ShownAs::Position), is_marked(ShownAs::Name));
        let mut components =
            Vec::from_iter(schema.types().iter().enumerate().filter(|(_, ty)| ty.component));
        components.sort_by_key(|(_, ty)| !ty.name.contains("Transform"));
        let mut fields = Vec::new();
        for (component, root) in components {
            let mut pending = vec![(root, Vec::new(), String::new())];
            while let Some((ty, route, path)) = pending.pop() {
                for (index, field) in
                    ty.fields.iter().enumerate().filter(|(_, field)| !field.computed)
                {
                    let is_name =
                        !has_name && ty.name.starts_with("Name") && field.ty == FieldType::String;
                    let guess = || {
                        guessed(ty, field)
                            .filter(|_| !has_position)
                            .or(is_name.then_some(ShownAs::Name))
                    };
                    let meaning = field.shown_as.or_else(|| guess().filter(|_| route.is_empty()));
                    let (route, path) =
                        ([&route[..], &[index]].concat(), format!("{path}{}", field.name));
                    match (
                        meaning.filter(|meaning| meaning.misfit(schema, &field.ty).is_none()),
                        &field.ty,
                    ) {
                        (Some(meaning), ty) => fields.push(MarkedField {
                            meaning,
                            component,
                            route,
                            path,
                            ty: ty.clone(),
                        }),
                        (None, FieldType::Named(name)) if route.len() < 3 => pending
                            .extend(schema.find(name).map(|inner| (inner, route, path + "."))),
                        (None, _) => {}
                    }
                }
            }
        }
        use ShownAs::{Name, Position, Rotation, RotationRadians, Scale};
        fields.retain(|field| {
            matches!(field.meaning, Name | Position | Rotation | RotationRadians | Scale)
        });
        let names = |field: &FieldSchema| {
            matches!(
                field.reference_kind(),
                Some(ReferenceKind::Archetype | ReferenceKind::Record(_))
            )
        };
        let names_content =
            |ty| schema.types_within(ty, |_| true).iter().any(|ty| ty.all_fields().any(names));
        Self { fields, names_content: schema.types().iter().map(names_content).collect() }
    }

    /// The first field with one of these meanings that a node has, and its value.
    fn find<'n>(
        &self,
        schema: &Schema,
        node: &'n Node,
        meanings: &[ShownAs],
    ) -> Option<(&MarkedField, &'n Value)> {
        self.fields.iter().filter(|field| meanings.contains(&field.meaning)).find_map(|field| {
            let mut value = &*node.held(field.component)?.value;
            let mut fields = Some(Fields::of_struct(&schema.types()[field.component]));
            for (depth, &index) in field.route.iter().enumerate() {
                let owner = fields?;
                value = owner.part(value, index)?;
                fields = (depth + 1 < field.route.len())
                    .then(|| Fields::of(schema, owner.ty(index)))
                    .flatten();
            }
            (*value != Value::Option(None)).then_some((field, value))
        })
    }

    pub fn name_in<'n>(&self, schema: &Schema, node: &'n Node) -> Option<&'n str> {
        let name = match self.find(schema, node, &[ShownAs::Name])?.1 {
            Value::Option(inner) => inner.as_deref()?,
            name => name,
        };
        name.as_str().filter(|name| !name.is_empty())
    }
}

const ROTATIONS: [ShownAs; 2] = [ShownAs::Rotation, ShownAs::RotationRadians];

/// How many radians one of its units is.
fn unit_of(meaning: ShownAs) -> f64 {
    if meaning == ShownAs::RotationRadians { 1.0 } else { 1_f64.to_radians() }
}

impl Level {
    fn marked(&self, id: EntityId, meanings: &[ShownAs]) -> Option<(&MarkedField, &Value)> {
        self.meanings.find(&self.schema, self.node(id)?, meanings)
    }

    /// Whether an entity has a field for its position, rotation or scale.
    pub fn has_field(&self, id: EntityId, meaning: ShownAs) -> bool {
        self.marked(
            id,
            if ROTATIONS.contains(&meaning) { &ROTATIONS } else { std::slice::from_ref(&meaning) },
        )
        .is_some()
    }

    /// Whether a path of a component has the entity's position or rotation in it.
    pub(super) fn is_placement(&self, id: EntityId, component: usize, path: &str) -> bool {
        let mut fields = [&[ShownAs::Position][..], &ROTATIONS]
            .into_iter()
            .filter_map(|meanings| self.marked(id, meanings));
        fields.any(|(field, _)| field.component == component && field.path.starts_with(path))
    }

    /// Whether positions have only x and y.
    pub fn is_flat(&self) -> bool {
        let mut positions =
            self.meanings.fields.iter().filter(|field| field.meaning == ShownAs::Position);
        positions.next().is_some_and(|field| matches!(field.ty, FieldType::Vector(_, 2)))
    }

    /// The component that an entity with none is given, so that it has a place.
    pub(super) fn position_component(&self) -> Option<usize> {
        let mut positions =
            self.meanings.fields.iter().filter(|field| field.meaning == ShownAs::Position);
        positions
            .next()
            .map(|field| field.component)
            .filter(|&index| self.type_at(index).needs_nothing())
    }

    /// The same as a file's key.
    pub(crate) fn position_key(&self) -> Option<String> {
        self.position_component()
            .filter(|&index| self.type_at(index).variants.is_empty())
            .map(|index| self.key_of(index))
    }

    pub fn pose(&self, id: EntityId) -> Pose {
        let read = |meanings| {
            self.marked(id, meanings).map(|(field, value)| (field.meaning, numbers(value)))
        };
        let vector =
            |found: Option<(ShownAs, Vec<f64>)>, usual: f64| match found.unzip().1.as_deref() {
                Some(&[all]) => DVec3::splat(all),
                Some(&[x, y]) => DVec3::new(x, y, usual),
                Some(&[x, y, z]) => DVec3::new(x, y, z),
                _ => DVec3::splat(usual),
            };
        let rotation = read(&ROTATIONS).and_then(|(meaning, numbers)| {
            let unit = unit_of(meaning);
            match numbers[..] {
                [angle] => Some(DQuat::from_rotation_z(angle * unit)),
                [x, y, z] => Some(DQuat::from_euler(EulerRot::YXZ, y * unit, x * unit, z * unit)),
                [x, y, z, w] => Some(DQuat::from_xyzw(x, y, z, w).normalize()),
                _ => None,
            }
        });
        Pose {
            position: vector(read(&[ShownAs::Position]), 0.0),
            rotation: rotation.filter(|rotation| rotation.is_finite()).unwrap_or(DQuat::IDENTITY),
            scale: vector(read(&[ShownAs::Scale]), 1.0),
        }
    }

    /// From an entity's own space to the level's. `None` is the level itself.
    pub fn world(&self, id: Option<EntityId>) -> DAffine3 {
        let above = id.into_iter().flat_map(|id| self.ancestry(id));
        above.fold(DAffine3::IDENTITY, |below, id| self.pose(id).to_affine() * below)
    }

    /// Writes the numbers in which a pose differs from the entity's, as far as that has fields for them.
    pub fn set_pose(&mut self, id: EntityId, new: Pose) -> Result<(), Diagnostics> {
        let old = self.pose(id);
        let differs = |a: DVec3, b: DVec3| b.is_finite() && !a.abs_diff_eq(b, 1e-7);
        if differs(old.position, new.position) {
            self.set_numbers(id, &[ShownAs::Position], |_, _| new.position.to_array().into())?;
        }
        if new.rotation.is_finite() && old.rotation.dot(new.rotation).abs() < 1.0 - 1e-13 {
            self.set_numbers(id, &ROTATIONS, |meaning, count| {
                let (y, x, z) = new.rotation.to_euler(EulerRot::YXZ);
                match count {
                    1 => vec![z / unit_of(meaning)],
                    3 => [x, y, z].map(|angle| angle / unit_of(meaning)).into(),
                    _ => new.rotation.to_array().into(),
                }
            })?;
        }
        if differs(old.scale, new.scale) {
            // A scale of one number follows the axis that has changed the most.
            let most = new.scale[(new.scale - old.scale).abs().max_position()];
            self.set_numbers(id, &[ShownAs::Scale], |_, count| {
                if count == 1 { vec![most] } else { new.scale.to_array().into() }
            })?;
        }
        Ok(())
    }

    /// `make` takes the field's meaning and how many numbers it has.
    fn set_numbers(
        &mut self,
        id: EntityId,
        meanings: &[ShownAs],
        make: impl FnOnce(ShownAs, usize) -> Vec<f64>,
    ) -> Result<(), Diagnostics> {
        let Some((field, value)) = self.marked(id, meanings) else { return Ok(()) };
        let mut leaves = Vec::new();
        each_part(&self.schema, &field.ty, value, &mut |part: &Part<'_>| {
            leaves.extend(part.value.as_f64().map(|old| (part.path(), part.ty.clone(), old)));
        });
        let new = make(field.meaning, leaves.len());
        // Only the axes that change are overridden, but those of a quaternion go together.
        let (is_quaternion, mut writes) = (leaves.len() == 4, Vec::new());
        let scale =
            if is_quaternion || field.meaning == ShownAs::RotationRadians { 1e7 } else { 1e4 };
        for ((path, ty, old), exact) in leaves.into_iter().zip(new) {
            let new = match ty.integer_bounds() {
                Some(_) => ty.coerce(&Value::Int(exact.round() as i128))?,
                None if ty == FieldType::F32 => {
                    Value::F32(((exact * scale).round() / scale + 0.0) as f32)
                }
                None => Value::F64((exact * scale).round() / scale + 0.0),
            };
            let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
            if is_quaternion || (exact - old).abs() * scale >= 0.5 {
                writes.push((format!("{}{dot}{path}", field.path), new));
            }
        }
        self.set_all(id, field.component, &writes)
    }

    /// Sets the degrees round one axis of the quaternion at a path, and keeps those round the others.
    pub fn set_angle(
        &mut self,
        id: EntityId,
        component: usize,
        path: &str,
        axis: usize,
        degrees: f64,
    ) -> Result<(), Diagnostics> {
        let mut value = self.value_at(id, component, path).unwrap_or(Value::EMPTY);
        let old = numbers(&value)
            .try_into()
            .map_or(DQuat::IDENTITY, |parts| DQuat::from_array(parts).normalize());
        let (y, x, z) = old.to_euler(EulerRot::YXZ);
        let mut angles = [x, y, z];
        angles[axis] = degrees.to_radians();
        let new = DQuat::from_euler(EulerRot::YXZ, angles[1], angles[0], angles[2]);
        let mut parts = new.to_array().into_iter().map(|part| (part * 1e12).round() / 1e12 + 0.0);
        value.walk_mut(&mut |part| match part {
            Value::F32(number) => *number = parts.next().unwrap_or_default() as f32,
            Value::F64(number) => *number = parts.next().unwrap_or_default(),
            _ => {}
        });
        self.set(id, component, path, &value)
    }

    /// Moves an entity to a point of the level.
    pub fn move_to(&mut self, id: EntityId, to: DVec3) -> Result<(), Diagnostics> {
        let parent = self.world(self.node(id).and_then(|node| node.parent));
        let position = parent.inverse().transform_point3(to);
        self.set_pose(id, Pose { position, ..self.pose(id) })
    }

    /// Gives an entity the pose that puts it there in the level, or the nearest to that which it can hold.
    pub(super) fn set_world(&mut self, id: EntityId, world: DAffine3) -> Result<(), Diagnostics> {
        let (old, parent) = (self.pose(id), self.world(self.node(id).and_then(|node| node.parent)));
        let local = parent.inverse() * world;
        // A mirrored entity stays mirrored in the same axes.
        let signs = old.scale.signum();
        let (scale, rotation, position) =
            (local * DAffine3::from_scale(signs)).to_scale_rotation_translation();
        let is_flat = local.matrix3.determinant() == 0.0;
        let pose = if is_flat {
            Pose { position, ..old }
        } else {
            Pose { position, rotation: rotation.normalize(), scale: scale * signs }
        };
        self.set_pose(id, pose)?;
        let now = self.world(Some(id));
        let tolerance = |length: f64| 1e-3 * length.max(1.0);
        let is_kept =
            now.matrix3.abs_diff_eq(world.matrix3, tolerance(world.matrix3.x_axis.length()))
                && now
                    .translation
                    .abs_diff_eq(world.translation, tolerance(world.translation.length() * 1e-3));
        if !is_kept && self.subtree(id).into_iter().any(|id| self.has_field(id, ShownAs::Position))
        {
            let label = &self.nodes[&id].label;
            self.note(format!("`{label}` is not quite as it was: no position, rotation and scale of its own make up for its new parent's"));
        }
        Ok(())
    }
}
