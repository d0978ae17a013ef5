//! One save: which entities, under which ids, with what in them.

use super::{selection::Selection, tables::Tables};
use crate::{origin::Origin, unknown_data::UnknownData};
use foldhash::{HashMap, HashSet};
use muster_core::{Adapter, Annex, ComponentFactory, EntityId, Error, FieldType, Value, ValueRef};
use muster_model::{
    EntityHeader, IdNames, OptionalKeys, Patch, RESOURCES, SceneHead, StoredComponent,
    component_key, each_entity, entity_label, put_back, remap,
};
use muster_syntax::{Code, Diagnostics, Reporter, SourceFile, Span};
use std::{any::TypeId, cell::OnceCell, sync::Arc};

pub(super) struct SaveContext<'a, A: Adapter> {
    pub factory: &'a ComponentFactory<A>,
    pub world: &'a A::World,
    pub saved: Selection<A>,
    pub tables: Tables<'a, A>,
    /// The files that the saved entities came from.
    pub origins: Vec<Arc<Origin>>,
    /// By the entity's index: its generation, and one more than its place. Made only if something
    /// refers to an entity.
    places: OnceCell<Vec<[u32; 2]>>,
    /// The id of each place, if that is not the place itself.
    pub ids: Option<Vec<u64>>,
    pub names: IdNames,
    /// The entities of other scenes that are referred to by name, with their places in `outside_ids`.
    pub outside: HashMap<EntityId, usize>,
    pub outside_ids: Vec<u64>,
    /// For each type that is not registered: on how many entities it is, and the first of them.
    unregistered: Vec<(TypeId, usize, u64)>,
    pub reporter: Reporter,
}

impl<'a, A: Adapter> SaveContext<'a, A> {
    /// The entities have no ids yet but their places.
    pub fn new(
        factory: &'a ComponentFactory<A>,
        world: &'a A::World,
        chosen: Option<&[A::Entity]>,
    ) -> Result<Self, Error> {
        let tables = Tables::<A>::of(chosen.is_none().then_some(world));
        let mut reporter = Reporter::new(&SourceFile::synthetic("the saved scene", String::new()));
        let saved = Selection::new(factory, world, &tables, chosen, &mut reporter)?;
        let mut origins = tables.origins();
        let mut seen = HashSet::from_iter(origins.iter().map(Arc::as_ptr));
        let unseen = saved.order.iter().filter(|_| chosen.is_some()).map(|(entity, _)| entity);
        let unseen = unseen.chain(saved.resources.iter().map(|(_, holder)| holder));
        origins.extend(
            unseen
                .filter_map(|&entity| Origin::of::<A>(world, entity))
                .filter(|origin| seen.insert(Arc::as_ptr(origin))),
        );
        let (places, names, outside, outside_ids, unregistered) = Default::default();
        Ok(Self {
            factory,
            world,
            saved,
            tables,
            origins,
            places,
            ids: None,
            names,
            outside,
            outside_ids,
            unregistered,
            reporter,
        })
    }

    /// The head of the scene, with its resources.
    pub fn head(&mut self, header: Option<Value>) -> Result<SceneHead, Error> {
        let (mut resources, unknown) = (Vec::new(), self.saved.unknown_resources.clone());
        for (info, holder) in self.saved.resources.clone() {
            let Some(index) = self.factory.registry().index_by_id(info.id()) else { continue };
            let value =
                self.stored_value(RESOURCES, self.factory.get(self.world, holder, info)?.view())?;
            let kept = unknown.iter().find(|note| note.1 == holder).map(|(note, _)| &note.0);
            resources.push(self.with_kept_fields(RESOURCES, index, value, true, kept));
        }
        unknown.iter().for_each(|(note, _)| {
            self.add_kept_components(RESOURCES, &mut resources, Some(&note.0))
        });
        Ok(SceneHead {
            names: self.names.clone(),
            header,
            resources,
            is_beyond_1: !self.names.is_empty(),
        })
    }

    fn label(&self, id: u64) -> String {
        entity_label(id, &self.names)
    }

    #[inline]
    pub fn id(&self, place: usize) -> u64 {
        self.ids.as_ref().map_or(place as u64, |ids| ids[place])
    }

    /// The id that an entity is saved under.
    pub fn id_of(&self, entity: EntityId) -> Option<u64> {
        Some(self.id_at(self.rank_of(entity)?))
    }

    /// The entity's place; or for one of another scene, a number after all the places.
    #[inline]
    fn rank_of(&self, entity: EntityId) -> Option<usize> {
        self.place_of(entity).or_else(|| Some(self.saved.order.len() + self.outside.get(&entity)?))
    }

    #[inline]
    fn id_at(&self, rank: usize) -> u64 {
        rank.checked_sub(self.saved.order.len())
            .map_or_else(|| self.id(rank), |other| self.outside_ids[other])
    }

    #[inline]
    pub fn place_of(&self, entity: EntityId) -> Option<usize> {
        let all = || {
            let ids = self.saved.order.iter().map(|(entity, _)| A::id(*entity));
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
        let entity = self.saved.order[place].0;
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
                .filter(|info| !info.is_resource())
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
        self.saved.with_unknown_data.first().and_then(|_| {
            Annex::read::<A, _>(self.world, self.saved.order[place].0, Annex::note::<UnknownData>)?
        })
    }

    #[inline]
    pub fn header(
        &self,
        place: usize,
        mut optional: OptionalKeys,
        kept: Option<&UnknownData>,
    ) -> EntityHeader {
        let (entity, parent) = self.saved.order[place];
        optional.disabled = self.factory.is_switched_off(self.world, entity);
        optional.disabled_components.extend(kept.iter().flat_map(|kept| kept.disabled.clone()));
        EntityHeader {
            id: self.id(place),
            parent: parent.map(|parent| self.id(parent)),
            optional: optional.unless_empty(),
        }
    }

    /// A component's saved fields, with its references as the file's ids.
    pub fn stored_value(&mut self, id: u64, component: ValueRef<'_>) -> Result<Value, Error> {
        if !component.type_info().holds_entities() {
            return Ok(component.to_saved_value());
        }
        self.report_leaving(id, component.type_info().name(), &component.to_saved_value());
        // On a typed copy, so that sets and maps come out in the order of the new ids.
        let mut copy = component.to_owned_value();
        copy.view_mut()
            .remap_entities(|entity| Some(EntityId::new(self.rank_of(entity)? as u32, 0)))?;
        let mut value = copy.view().to_saved_value();
        remap(&mut value, |rank| Some(EntityId::from_bits(self.id_at(rank.index() as usize))));
        Ok(value)
    }

    /// The same, for overrides that refer to live entities.
    pub fn stored_overrides(&mut self, id: u64, name: &str, mut overrides: Patch) -> Value {
        let (schema, ty) = (self.factory.registry().schema(), FieldType::Named(name.into()));
        overrides.keep_saved(schema, &ty);
        self.report_leaving(id, name, &overrides.to_value(schema, &ty));
        overrides.remap(&mut |entity| self.id_of(entity).map(EntityId::from_bits));
        overrides.into_saved_override(schema, &ty)
    }

    fn report_leaving(&mut self, id: u64, name: &str, value: &Value) {
        each_entity(value, &mut |target| {
            if self.rank_of(target).is_none() {
                let alive = A::entity(target).is_some_and(|target| A::contains(self.world, target));
                let (why, help) = if alive {
                    ("is not being saved", "save that entity too")
                } else {
                    ("is dead", "clear a reference when its target is despawned")
                };
                let message = format!(
                    "`{name}` of {} refers to {target:?}, which {why}, so the reference is saved as nobody (in a map, one entry with such a key stays)",
                    self.label(id)
                );
                self.reporter
                    .warning(Code::DanglingReference, Span::default(), message)
                    .set_help(help);
            }
        });
    }

    pub fn with_kept_fields(
        &mut self,
        id: u64,
        index: usize,
        mut value: Value,
        whole: bool,
        kept: Option<&UnknownData>,
    ) -> StoredComponent {
        let info = self.factory.registry().listed()[index];
        let kept =
            kept.and_then(|kept| kept.fields.iter().find(|kept| kept.component == info.name()));
        for (kept, field) in
            kept.iter().flat_map(|kept| kept.fields.iter().map(move |field| (kept, field)))
        {
            if !put_back(&mut value, &kept.loaded, &field.path, field) {
                let message = format!(
                    "the unknown field `{}` = {} in `{}` of {} is not saved, as what held it is gone",
                    field.name,
                    field.value,
                    info.name(),
                    self.label(id)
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
        id: u64,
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
                    "{} has a `{name}` of this build's, which is saved instead of the `{key}` that this build could not read: {value}",
                    self.label(id)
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
            let holders = schema.listed().filter(|ty| {
                schema
                    .types_within(ty, |field| field.flags.serialized)
                    .iter()
                    .any(|inner| inner.name == opaque.name())
            });
            for ty in holders {
                let entities = self.saved.order.iter().map(|(entity, _)| entity);
                let mut entities =
                    entities.chain(self.saved.resources.iter().map(|(_, holder)| holder));
                if entities.any(|entity| factory.has(self.world, *entity, &ty.name) == Ok(true)) {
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

    /// Reports each type of component that has a handle to an asset that was made while the game ran.
    fn report_handles_without_paths(&mut self) {
        for &info in self.factory.registry().listed().iter().filter(|info| info.holds_handles()) {
            let entities = self
                .saved
                .order
                .iter()
                .enumerate()
                .map(|(place, (entity, _))| (self.id(place), *entity));
            let resources = self.saved.resources.iter().map(|(_, holder)| (RESOURCES, *holder));
            let mut found = entities.chain(resources).filter(|&(_, entity)| {
                self.factory.has(self.world, entity, info) == Ok(true)
                    && self
                        .factory
                        .get(self.world, entity, info)
                        .is_ok_and(|held| held.view().has_handle_without_path())
            });
            let Some((first, _)) = found.next() else { continue };
            let others = match found.count() {
                0 => String::new(),
                count => format!(", and of {count} more,"),
            };
            let message = format!(
                "`{}` of {}{others} has a handle to an asset that has no path, so that is saved as no asset",
                info.name(),
                self.label(first)
            );
            self.reporter.warning(Code::LostData, Span::default(), message).set_help(
                "load the asset from a file; or if the game makes it again, mark the field `serialized = false`, or the entity as derived",
            );
        }
    }

    pub fn finish(mut self) -> Diagnostics {
        self.report_opaque();
        self.report_handles_without_paths();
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
                "a component that is not registered ({name}) is not saved; {count} of the entities have it, the first with id {}",
                muster_model::spelt_id(first, &self.names)
            );
            self.reporter.warning(Code::LostData, Span::default(), message).set_help(
                "if it holds state, give it a block and a line in `component_reflection.rs`; if not, say so with `ComponentFactory::ignoring` or the plugin's `ignoring`. An entity that is not to be saved at all, such as a menu, is marked as derived",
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
