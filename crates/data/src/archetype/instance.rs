//! What an entity remembers of the archetype that it came from: which one, and what it overrides.

use super::Archetype;
use crate::{
    read::{Mode, Reader, Within},
    scene::{
        draft::merged,
        values::{remap, unlike_edits},
    },
    sink::Sink,
    source::SourceFile,
    syntax::{Dialect, Parser},
};
use muster_core::{Adapter, Annex, EntityId, FieldType, Fields, Schema, Segment, Value};
use std::sync::Arc;

/// Which entity of which archetype an entity was spawned as.
#[derive(Debug)]
pub struct Instance {
    pub(crate) archetype: Arc<Archetype>,
    pub(crate) index: usize,
}

impl Instance {
    /// `None` for an entity that came from no archetype, or from a saved game.
    pub fn of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<Arc<Self>> {
        Annex::read::<A, _>(world, entity, Annex::note::<Self>)?
    }

    /// The archetype, as it was when the entity was spawned or last reloaded.
    pub fn archetype(&self) -> &Arc<Archetype> {
        &self.archetype
    }

    /// The entity's place among [`Archetype::entities`]; 0 for the root.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Marks an entity that was put together elsewhere.
    #[doc(hidden)]
    pub fn attach<A: Adapter>(
        world: &mut A::World,
        entity: A::Entity,
        archetype: &Arc<Archetype>,
        index: usize,
    ) {
        let instance = Arc::new(Self { archetype: Arc::clone(archetype), index });
        Annex::change::<A>(world, entity, |annex| annex.set_note(instance));
    }

    /// The highest entity of the same instance that `entity`, which is this, is still below.
    #[doc(hidden)]
    pub fn top<A: Adapter>(
        self: &Arc<Self>,
        world: &A::World,
        entity: A::Entity,
    ) -> (A::Entity, Arc<Self>) {
        let above = |(entity, instance): &(A::Entity, Arc<Self>)| {
            let parent = A::parent(world, *entity)?;
            Some((
                parent,
                Self::of::<A>(world, parent).filter(|above| instance.is_child_of(above))?,
            ))
        };
        let first = (entity, Arc::clone(self));
        std::iter::successors(above(&first), above).last().unwrap_or(first)
    }

    /// Whether this is a child that the archetype gives to `parent`.
    pub(crate) fn is_child_of(&self, parent: &Self) -> bool {
        Arc::ptr_eq(&self.archetype, &parent.archetype)
            && self.archetype.entities[self.index].parent == Some(parent.index)
    }

    /// `top`, which is this instance, and those of its descendants that are where the archetype put
    /// them, by their place in the archetype.
    #[doc(hidden)]
    pub fn family<A: Adapter>(
        self: &Arc<Self>,
        world: &A::World,
        top: A::Entity,
    ) -> Vec<Option<EntityId>> {
        let mut members = vec![None; self.archetype.entities.len()];
        members[self.index] = Some(A::id(top));
        let mut pending = vec![(top, Arc::clone(self))];
        while let Some((parent, above)) = pending.pop() {
            A::children(world, parent, &mut |child| {
                if let Some(instance) = Self::of::<A>(world, child)
                    && instance.is_child_of(&above)
                    && members[instance.index].is_none()
                {
                    members[instance.index] = Some(A::id(child));
                    pending.push((child, instance));
                }
            });
        }
        members
    }
}

/// An instance's overrides as they were given. A level is saved with these plus what changed since,
/// so an override that equals the archetype's value stays, and an `Append` stays an `Append`.
#[derive(Default, Clone)]
pub(crate) struct Placed {
    /// Each component's name, and a partial value that refers to live entities.
    pub overrides: Vec<(String, Value)>,
    /// Removals that the entity does not show: of a component that the archetype lacks just now,
    /// or of one that the level then adds afresh.
    pub remove: Vec<String>,
    /// Removed children that the archetype lacks just now.
    pub remove_children: Vec<String>,
    /// The entity was the child of this name until a reload took that out of the archetype.
    pub orphan: Option<String>,
}

impl Placed {
    pub fn of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<Arc<Self>> {
        Annex::read::<A, _>(world, entity, Annex::note::<Self>)?
    }

    pub fn change<A: Adapter>(
        world: &mut A::World,
        entity: A::Entity,
        change: impl FnOnce(&mut Self),
    ) {
        let mut placed = Self::of::<A>(world, entity).map(Arc::unwrap_or_clone).unwrap_or_default();
        change(&mut placed);
        Annex::change::<A>(world, entity, |annex| annex.set_note(Arc::new(placed)));
    }

    pub fn given(&self, component: &str) -> Option<&Value> {
        self.overrides.iter().find(|given| given.0 == component).map(|given| &given.1)
    }

    pub fn set_given(&mut self, component: &str, given: Option<Value>) {
        self.overrides.retain(|given| given.0 != component);
        self.overrides.extend(given.map(|given| (component.to_owned(), given)));
    }

    /// Records that `written`, which may be partial, went to `path`, and left the value `whole`.
    pub fn pin(&mut self, schema: &Schema, name: &str, path: &str, written: &Value, whole: &Value) {
        let (ty, path) = (FieldType::Named(name.into()), Segment::parse(path).unwrap_or_default());
        let given = pinned(schema, &ty, self.given(name).cloned(), &path, written, whole);
        self.set_given(name, Some(given));
    }
}

/// `given`, with the part of `whole` that the write reached. A collection is pinned whole.
fn pinned(
    schema: &Schema,
    ty: &FieldType,
    given: Option<Value>,
    path: &[Segment],
    written: &Value,
    whole: &Value,
) -> Value {
    let (fields, given, inner) = match (ty, whole, given) {
        (FieldType::Option(ty), Value::Option(Some(whole)), given) if !path.is_empty() => {
            let given = if let Some(Value::Option(given)) = given { given } else { None };
            let inner = pinned(schema, ty, given.map(|given| *given), path, written, whole);
            return Value::Option(Some(Box::new(inner)));
        }
        (FieldType::Named(name), Value::Variant(variant, inner), given) => (
            schema.find(name).and_then(|ty| ty.variant(variant)).map(Fields::of_variant),
            match given {
                Some(Value::Variant(earlier, given)) if earlier == *variant => Some(*given),
                _ => None,
            },
            &**inner,
        ),
        (_, _, given) => (Fields::of(schema, ty), given, whole),
    };
    let Some(fields) = fields else { return whole.clone() };
    let mut given = match given {
        Some(Value::Tuple(parts)) => Value::fields(fields.names().map(String::from).zip(parts)),
        Some(given @ Value::Struct(_)) => given,
        _ => Value::EMPTY,
    };
    let reached: Vec<(&str, &[Segment], &Value)> = match (path, written) {
        ([Segment::Name(name), rest @ ..], _) => vec![(name, rest, written)],
        ([], Value::Struct(parts)) => parts.iter().map(|part| (&*part.0, path, &part.1)).collect(),
        _ => fields.names().map(|name| (name, &[][..], &Value::Unreflected)).collect(),
    };
    for (name, rest, written) in reached {
        if let Some(index) = fields.position(name)
            && fields.declared(index).is_none_or(|field| !field.computed)
            && let Some(part) = fields.part(inner, index)
        {
            let (name, ty) = (fields.name(index), fields.ty(index));
            let part = pinned(schema, ty, given.take_field(name), rest, written, part);
            given.set_field(name.to_owned(), part);
        }
    }
    if fields.is_positional() && fields.names().all(|name| given.field(name).is_some()) {
        given = Value::Tuple(fields.names().filter_map(|name| given.take_field(name)).collect());
    }
    match whole {
        Value::Variant(name, _) => Value::Variant(name.clone(), Box::new(given)),
        _ => given,
    }
}

/// The whole value that overrides give: over `base`, or else over the default. They are read as a
/// level's text is, so the result is that of loading one.
pub(crate) fn overridden(
    schema: &Schema,
    name: &str,
    base: Option<&Value>,
    given: &Value,
) -> Option<Value> {
    let (ty, mut given) = (FieldType::Named(name.into()), given.clone());
    unlike_edits(&mut given);
    let file = SourceFile::synthetic("overrides", given.to_string());
    let mut sink = Sink::new(&file);
    let node = Parser::new(&file.text, Dialect::Ron, &mut sink).document("()");
    let mut reader = Reader::new(schema, &mut sink, Dialect::Ron, Mode::Scene { strict: false });
    reader.may_inherit = true;
    let patch = reader.value(&node, &ty, Within::default())?;
    let index = schema.types().element_offset(schema.find(name)?)?;
    merged(schema, index, base, &patch, &file, &mut sink)
}

/// A value of an archetype, with its references leading to `members`.
pub(crate) fn linked(value: &Value, members: &[Option<EntityId>]) -> Value {
    let (mut value, member) = (value.clone(), |place: EntityId| members[place.index() as usize]);
    value.walk_mut(&mut |part| {
        if let Value::Option(inner) = part
            && matches!(inner.as_deref(), Some(Value::Entity(Some(place))) if member(*place).is_none())
        {
            *inner = None;
        }
    });
    remap(&mut value, member);
    value
}
