//! One save: which entities, under which ids, with what in them.

use super::tables::Tables;
use crate::{
    archetype::instance::Instance,
    unknown_data::{FileIds, UnknownData},
};
use foldhash::HashSet;
use muster_core::{
    Adapter, Annex, ComponentFactory, EntityId, Error, ErrorKind, FieldType, Value, ValueRef,
};
use muster_model::{
    EntityHeader, OptionalKeys, Patch, StoredComponent, component_key, each_entity, put_back, remap,
};
use muster_syntax::{Code, Diagnostics, Reporter, SourceFile, Span};
use std::{any::TypeId, cell::OnceCell, sync::Arc};

pub(super) struct SaveContext<'a, A: Adapter> {
    pub factory: &'a ComponentFactory<A>,
    pub world: &'a A::World,
    /// Roots by their slot in the world, each followed by its descendants; with the place of the parent.
    pub order: Vec<(A::Entity, Option<usize>)>,
    pub tables: Tables<'a, A>,
    /// By the entity's index: its generation, and one more than its place. Made only if something
    /// refers to an entity.
    places: OnceCell<Vec<[u32; 2]>>,
    /// The id of each place, if that is not the place itself.
    ids: Option<Vec<u64>>,
    /// For each type that is not registered: on how many entities it is, and the first of them.
    unregistered: Vec<(TypeId, usize, u64)>,
    reporter: Reporter,
}

impl<'a, A: Adapter> SaveContext<'a, A> {
    pub fn new(
        factory: &'a ComponentFactory<A>,
        world: &'a A::World,
        chosen: Option<&[A::Entity]>,
    ) -> Result<Self, Error> {
        let tables = Tables::<A>::of(chosen.is_none().then_some(world));
        let mut roots = chosen.map_or_else(|| tables.entities(), <[_]>::to_vec);
        // An ECS may let a game close a cycle of parents, which has no root to be saved from.
        let cycle = || {
            Error::new(
                ErrorKind::Cycle,
                "some entities are their own ancestors, so they cannot be saved",
            )
        };
        let wanted = chosen.map(|chosen| chosen.iter().copied().collect::<HashSet<_>>());
        let mut unvisited = wanted.as_ref().map_or(roots.len(), HashSet::len);
        match &wanted {
            None if tables.all.iter().all(|table| table.plain) => {}
            None => roots
                .retain(|&entity| tables.is_alone(entity) || A::parent(world, entity).is_none()),
            Some(chosen) => {
                if let Some(dead) = roots.iter().find(|&&entity| !A::contains(world, entity)) {
                    return Err(Error::new(
                        ErrorKind::NoSuchEntity,
                        format!("entity {dead:?} is not alive, so it cannot be saved"),
                    ));
                }
                let mut tops = Vec::new();
                for &entity in &roots {
                    let mut line = HashSet::from_iter([entity]);
                    let mut ancestors = std::iter::successors(A::parent(world, entity), |&above| {
                        A::parent(world, above)
                    });
                    match ancestors.find(|&above| !line.insert(above) || chosen.contains(&above)) {
                        None => tops.push(entity),
                        Some(above) if above == entity || !chosen.contains(&above) => {
                            return Err(cycle());
                        }
                        Some(_) => {}
                    }
                }
                roots = tops;
                roots.sort_unstable_by_key(|&entity| A::id(entity));
                roots.dedup();
            }
        }

        let (mut order, mut files) = (Vec::with_capacity(roots.len()), Vec::<Arc<FileIds>>::new());
        let (mut roots, mut pending, mut left_out) = (roots.into_iter(), Vec::new(), Vec::new());
        while let Some((entity, parent)) = pending.pop().or_else(|| Some((roots.next()?, None))) {
            if tables.is_alone(entity) {
                unvisited = unvisited.saturating_sub(1);
                order.push((entity, parent));
                continue;
            }
            let (idle, kept) = Annex::read::<A, _>(world, entity, |annex| {
                (annex.is_idle(), annex.note::<UnknownData>())
            })
            .unwrap_or_default();
            let covered = if idle { factory.subtree(world, entity) } else { Vec::new() };
            if idle {
                let is_asked_for = wanted.as_ref().is_some_and(|wanted| wanted.contains(&entity));
                left_out.extend(is_asked_for.then_some(entity));
                left_out.extend(Instance::strangers::<A>(world, entity, &covered));
            }
            let covered = covered.iter().chain((!idle).then_some(&entity));
            unvisited = unvisited.saturating_sub(
                covered
                    .filter(|entity| wanted.as_ref().is_none_or(|wanted| wanted.contains(*entity)))
                    .count(),
            );
            if idle {
                continue;
            }
            files.extend(
                kept.map(|kept| Arc::clone(&kept.ids))
                    .filter(|ids| !files.iter().any(|known| Arc::ptr_eq(known, ids))),
            );
            let first = pending.len();
            A::children(world, entity, &mut |child| pending.push((child, Some(order.len()))));
            pending[first..].reverse();
            order.push((entity, parent));
        }
        if unvisited > 0 {
            return Err(cycle());
        }
        let mut reporter = Reporter::new(&SourceFile::synthetic("the saved scene", String::new()));
        for entity in left_out {
            let message =
                format!("entity {entity:?} is not saved, as it or its parent waits in a pool");
            reporter
                .warning(Code::LostData, Span::default(), message)
                .set_help("acquire the instance, or give the entity another parent");
        }
        let mut context = Self {
            factory,
            world,
            order,
            tables,
            places: OnceCell::new(),
            ids: None,
            unregistered: Vec::new(),
            reporter,
        };
        context.keep_ids(&files);
        Ok(context)
    }

    /// Gives entities the ids that unknown data may know them by. See [`FileIds`].
    fn keep_ids(&mut self, files: &[Arc<FileIds>]) {
        if files.is_empty() {
            return;
        }
        let (mut taken, mut ids) = (HashSet::<u64>::default(), vec![None; self.order.len()]);
        let mut given = HashSet::<u64>::default();
        for file in files {
            let of_entity = file.of_entity();
            let wanted = self
                .order
                .iter()
                .zip(&mut ids)
                .filter_map(|((entity, _), id)| Some((*of_entity.get(&A::id(*entity))?, id)));
            wanted.filter(|(old, _)| !taken.contains(old)).for_each(|(old, id)| *id = Some(old));
            let displaced =
                of_entity.values().any(|old| taken.contains(old) && file.numbers.contains(old));
            if displaced || !file.numbers.is_disjoint(&given) {
                let message = "unknown data from two loads is saved together, and their ids overlap; if a number in it is an entity's id, that now means another entity";
                self.reporter.once(Code::LostData, false, Span::default(), message.into()).set_help("save each loaded scene to a file of its own, or save with a build that knows the data");
            }
            given.extend(of_entity.values());
            taken.extend(of_entity.values().chain(&file.numbers));
        }
        let mut fresh = (0..).filter(|id| !taken.contains(id));
        self.ids = Some(
            ids.into_iter().map(|id| id.or_else(|| fresh.next()).unwrap_or_default()).collect(),
        );
    }

    pub fn keeps_ids(&self) -> bool {
        self.ids.is_some()
    }

    #[inline]
    pub fn id(&self, place: usize) -> u64 {
        self.ids.as_ref().map_or(place as u64, |ids| ids[place])
    }

    /// The id that an entity is saved under.
    pub fn id_of(&self, entity: EntityId) -> Option<u64> {
        Some(self.id(self.place_of(entity)?))
    }

    #[inline]
    pub fn place_of(&self, entity: EntityId) -> Option<usize> {
        let all = || {
            let ids = self.order.iter().map(|(entity, _)| A::id(*entity));
            let mut places =
                vec![[0; 2]; ids.clone().map(|id| id.index() as usize + 1).max().unwrap_or(0)];
            ids.zip(1..)
                .for_each(|(id, number)| places[id.index() as usize] = [id.generation(), number]);
            places
        };
        let [generation, number] = *self.places.get_or_init(all).get(entity.index() as usize)?;
        (number as usize).checked_sub(1).filter(|_| generation == entity.generation())
    }

    /// The places in the registry of an entity's components. `last` remembers the entity before,
    /// which mostly has the same.
    pub fn components(&mut self, place: usize, last: &mut Shape) -> Result<(), Error> {
        let entity = self.order[place].0;
        last.scratch.clear();
        A::component_types(self.world, entity, &mut |id| last.scratch.push(id));
        Annex::read::<A, _>(self.world, entity, |annex| {
            last.scratch.extend(annex.parked().iter().map(|parked| parked.type_info().id()))
        });
        if last.scratch != last.types {
            std::mem::swap(&mut last.scratch, &mut last.types);
            let schema = self.factory.registry().schema();
            let components = self.factory.components(self.world, entity)?;
            last.indices = components
                .into_iter()
                .filter_map(|info| schema.types().element_offset(schema.find(info.name())?))
                .collect();
            last.unregistered = self.factory.unregistered(self.world, entity);
        }
        self.count_unregistered(place, &last.unregistered);
        Ok(())
    }

    #[inline]
    pub fn count_unregistered(&mut self, place: usize, types: &[TypeId]) {
        for &id in types {
            match self.unregistered.iter_mut().find(|known| known.0 == id) {
                Some(known) => known.1 += 1,
                None => self.unregistered.push((id, 1, self.id(place))),
            }
        }
    }

    pub fn kept(&self, place: usize) -> Option<Arc<UnknownData>> {
        self.ids.as_ref().and_then(|_| {
            Annex::read::<A, _>(self.world, self.order[place].0, Annex::note::<UnknownData>)?
        })
    }

    #[inline]
    pub fn header(
        &self,
        place: usize,
        mut optional: OptionalKeys,
        kept: Option<&UnknownData>,
    ) -> EntityHeader {
        let (entity, parent) = self.order[place];
        optional.disabled = self.factory.is_switched_off(self.world, entity);
        optional.disabled_components.extend(kept.iter().flat_map(|kept| kept.disabled.clone()));
        EntityHeader {
            id: self.id(place),
            parent: parent.map(|parent| self.id(parent)),
            optional: optional.boxed(),
        }
    }

    /// A component's saved fields, with its references as the file's ids.
    pub fn stored_value(&mut self, place: usize, component: ValueRef<'_>) -> Result<Value, Error> {
        if !component.type_info().holds_entities() {
            return Ok(component.to_saved_value());
        }
        self.report_leaving(place, component.type_info().name(), &component.to_saved_value());
        // On a typed copy, so that sets and maps come out in the order of the new ids.
        let mut copy = component.to_owned_value();
        copy.view_mut().remap_entities(|id| Some(EntityId::new(self.place_of(id)? as u32, 0)))?;
        let mut value = copy.view().to_saved_value();
        remap(&mut value, |place| Some(EntityId::from_bits(self.id(place.index() as usize))));
        Ok(value)
    }

    /// The same, for overrides that refer to live entities.
    pub fn stored_overrides(&mut self, place: usize, name: &str, mut overrides: Patch) -> Value {
        let (schema, ty) = (self.factory.registry().schema(), FieldType::Named(name.into()));
        overrides.keep_saved(schema, &ty);
        self.report_leaving(place, name, &overrides.to_value(schema, &ty));
        overrides.remap(&mut |entity| self.id_of(entity).map(EntityId::from_bits));
        overrides.into_saved_override(schema, &ty)
    }

    fn report_leaving(&mut self, place: usize, name: &str, value: &Value) {
        each_entity(value, &mut |target| {
            if self.place_of(target).is_none() {
                let alive = A::entity(target).is_some_and(|target| A::contains(self.world, target));
                let (why, help) = if alive {
                    ("is not being saved", "save that entity too")
                } else {
                    ("is dead", "clear a reference when its target is despawned")
                };
                let message = format!(
                    "`{name}` of entity {} refers to {target:?}, which {why}, so the reference is saved as nobody (in a map, one entry with such a key stays)",
                    self.id(place)
                );
                self.reporter
                    .warning(Code::DanglingReference, Span::default(), message)
                    .set_help(help);
            }
        });
    }

    pub fn with_kept_fields(
        &mut self,
        place: usize,
        index: usize,
        mut value: Value,
        whole: bool,
        kept: Option<&UnknownData>,
    ) -> StoredComponent {
        let info = self.factory.registry().components()[index];
        let kept =
            kept.and_then(|kept| kept.fields.iter().find(|kept| kept.component == info.name()));
        for (kept, field) in
            kept.iter().flat_map(|kept| kept.fields.iter().map(move |field| (kept, field)))
        {
            if !put_back(&mut value, &kept.loaded, &field.path, field) {
                let message = format!(
                    "the unknown field `{}` = {} in `{}` of entity {} is not saved, as what held it is gone",
                    field.name,
                    field.value,
                    info.name(),
                    self.id(place)
                );
                self.reporter.warning(Code::LostData, Span::default(), message);
            }
        }
        StoredComponent {
            key: component_key(info.name(), info.version()),
            value,
            regular: (whole && kept.is_none()).then_some(index),
        }
    }

    pub fn add_kept_components(
        &mut self,
        place: usize,
        components: &mut Vec<StoredComponent>,
        kept: Option<&UnknownData>,
    ) {
        for (key, value) in kept.iter().flat_map(|kept| &kept.components) {
            let name = key.split('@').next().unwrap_or(key);
            let known = self
                .factory
                .registry()
                .by_name(name)
                .map(|info| component_key(info.name(), info.version()));
            if components.iter().any(|written| Some(&written.key) == known.as_ref()) {
                let message = format!(
                    "entity {} has a `{name}` of this build's, which is saved instead of the `{key}` that this build could not read: {value}",
                    self.id(place)
                );
                self.reporter.warning(Code::LostData, Span::default(), message);
            } else {
                components.push(StoredComponent {
                    key: key.clone(),
                    value: value.clone(),
                    regular: None,
                });
            }
        }
    }

    /// Reports each saved component that holds a type of which nothing is stored.
    fn report_opaque(&mut self) {
        let (factory, registry) = (self.factory, self.factory.registry());
        let schema = registry.schema();
        for opaque in registry.types().iter().filter(|info| info.is_opaque()) {
            let holders = schema.components().filter(|ty| {
                schema
                    .types_within(ty, |field| field.flags.serialized)
                    .iter()
                    .any(|inner| inner.name == opaque.name())
            });
            for ty in holders {
                if self
                    .order
                    .iter()
                    .any(|(entity, _)| factory.has(self.world, *entity, &ty.name) == Ok(true))
                {
                    let message = format!(
                        "nothing of `{}` is stored, so a load gives `{}` its default",
                        opaque.name(),
                        ty.name
                    );
                    self.reporter.warning(Code::LostData, Span::default(), message).set_help("give its block a line for a field, or a `reflect_property!`; or mark the field that holds it `serialized = false`");
                }
            }
        }
    }

    pub fn finish(mut self) -> Diagnostics {
        self.report_opaque();
        for (number, &(id, count, first)) in (1..).zip(&self.unregistered) {
            let name = A::type_name(self.world, id).map_or_else(
                || {
                    format!(
                        "type {number} of {}; the ECS does not name it",
                        self.unregistered.len()
                    )
                },
                |name| format!("`{name}`"),
            );
            let message = format!(
                "a component that is not registered ({name}) is not saved; {count} of the entities have it, the first with id {first}"
            );
            self.reporter.warning(Code::LostData, Span::default(), message).set_help(
                "if it holds state, give it a block and a line in `component_reflection.rs`; if not, say so with `ComponentFactory::ignoring`",
            );
        }
        self.reporter.finish().into_iter().collect()
    }
}

/// The components of one entity.
#[derive(Default)]
pub(super) struct Shape {
    pub indices: Vec<usize>,
    unregistered: Vec<TypeId>,
    types: Vec<TypeId>,
    scratch: Vec<TypeId>,
}
