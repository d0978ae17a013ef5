//! bevy_reflect, bevy_ecs and bevy_world_serialization.

use crate::{
    limit::round_trip,
    rounds::{Timer, timed},
    workload::*,
};
use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::{
    entity::EntityCloner,
    prelude::{Changed, Component, Entity, QueryState, World},
    reflect::ReflectComponent,
};
use bevy_reflect::{
    GetPath, ParsedPath, Reflect, ReflectDeserialize, ReflectSerialize, TypeRegistry,
    serde::TypedReflectSerializer, std_traits::ReflectDefault, structs::Struct,
};
use bevy_world_serialization::{
    DynamicWorld,
    serde::{DynamicWorldSerializer, WorldDeserializer},
};
use glam033::Vec3;
use serde::{Deserialize, Serialize, de::DeserializeSeed};
use std::{any::TypeId, hint::black_box};

components!(
    [#[derive(Component, Reflect, Serialize, Deserialize)] #[reflect(Component, Default, Clone, PartialEq, Serialize, Deserialize)] #[type_path = "game"]]
    [#[derive(Reflect, Serialize, Deserialize)] #[reflect(Default, Clone, PartialEq, Serialize, Deserialize)] #[type_path = "game"]]
);

fn registry() -> TypeRegistry {
    let mut registry = TypeRegistry::new();
    registry.register::<Transform3D>();
    registry.register::<RigidBody>();
    registry.register::<Health>();
    registry.register::<Name>();
    registry.register::<MeshRenderer3D>();
    registry
}

fn world(things: &[Thing]) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch(things.iter().map(bundle)).collect();
    (world, entities)
}

fn contents(world: &mut World) -> Vec<Thing> {
    world.query::<Refs<'_>>().iter(world).map(thing).collect()
}

pub fn save(world: &World, entities: &[Entity], registry: &TypeRegistry, format: &str) -> Vec<u8> {
    let builder = bevy_world_serialization::DynamicWorldBuilder::from_world(world, registry);
    let scene = builder.extract_entities(entities.iter().copied()).build();
    match format {
        "ron" => scene.serialize(registry).unwrap().into(),
        "json" => serde_json::to_vec(&DynamicWorldSerializer::new(&scene, registry)).unwrap(),
        _ => postcard::to_stdvec(&DynamicWorldSerializer::new(&scene, registry)).unwrap(),
    }
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the workload has no handles, yet {path} was asked for")
    }
}

pub fn load(bytes: &[u8], registry: &TypeRegistry, format: &str) -> World {
    let seed = WorldDeserializer { type_registry: registry, load_from_path: &mut NoAssets };
    let scene: DynamicWorld = match format {
        "ron" => seed.deserialize(&mut ron::Deserializer::from_bytes(bytes).unwrap()).unwrap(),
        "json" => seed.deserialize(&mut serde_json::Deserializer::from_slice(bytes)).unwrap(),
        _ => seed.deserialize(&mut postcard::Deserializer::from_bytes(bytes)).unwrap(),
    };
    let mut world = World::new();
    scene.write_to_world_with(&mut world, &mut Default::default(), registry).unwrap();
    world
}

/// Writes the changed fields of one component type, as the limit does. Change ticks find the
/// components, and reflection the fields.
type Differ = Box<dyn FnMut(&World, &TypeRegistry, &mut Vec<u8>)>;

fn differ<T: Component + Struct + Clone>(world: &mut World, first_bit: usize) -> Differ {
    let mut changed: QueryState<(Entity, &T), Changed<T>> = world.query_filtered();
    let mut sent: Vec<Option<T>> = Vec::new();
    for (entity, now) in world.query::<(Entity, &T)>().iter(world) {
        sent.resize(sent.len().max(entity.index_u32() as usize + 1), None);
        sent[entity.index_u32() as usize] = Some(now.clone());
    }
    let mut fields = Vec::new();
    Box::new(move |world, registry, out| {
        for (entity, now) in changed.iter(world) {
            let (old, mut mask) = (sent[entity.index_u32() as usize].as_mut().unwrap(), 0_u16);
            let (erased, erased_old): (&dyn Struct, &dyn Struct) = black_box((now, &*old));
            for index in 0..erased.field_len() {
                let field = erased.field_at(index).unwrap();
                if field.reflect_partial_eq(erased_old.field_at(index).unwrap()) != Some(true) {
                    postcard::to_io(&TypedReflectSerializer::new(field, registry), &mut fields)
                        .unwrap();
                    mask |= 1 << (first_bit + index);
                }
            }
            old.clone_from(now);
            postcard::to_io(&(entity.index_u32(), mask.to_le_bytes()), &mut *out).unwrap();
            out.append(&mut fields);
        }
    })
}

fn as_struct<T: Struct>(value: &mut T) -> &mut dyn Struct {
    value
}

fn as_reflect<T: Reflect>(value: &mut T) -> &mut dyn Reflect {
    value
}

fn field<'a>(value: &'a mut dyn Struct, name: &str) -> &'a mut f32 {
    value.field_mut(name).unwrap().try_downcast_mut().unwrap()
}

pub fn timer<'a>(row: &'static str, things: &'a [Thing]) -> Option<Timer<'a>> {
    use crate::rounds::timer;
    let (all, registry, mut round) = (things.iter().map(bundle), registry(), 0);
    let (mut world, entities) = world(things);
    match row.split_once('_').unwrap_or((row, "")) {
        ("set", "name") => setter!(
            all.map(|all| all.1),
            as_struct,
            |body, x| *field(*body, black_box(FIELD)) = x,
            |body| body.restitution
        ),
        ("set", "path") => setter!(
            all.map(|all| all.0),
            as_reflect,
            |place, x| *place.path_mut::<f32>(black_box(PATH)).unwrap() = x,
            |place| place.position.x
        ),
        ("set", "handle") => {
            let handle = ParsedPath::parse(PATH).unwrap();
            setter!(
                all.map(|all| all.0),
                as_reflect,
                |place, x| *place.path_mut::<f32>(black_box(&handle)).unwrap() = x,
                |place| place.position.x
            )
        }
        ("entity", _) => timer(move || {
            round += 1;
            let all =
                || entities.iter().enumerate().map(|(index, &one)| (one, number(round, index)));
            let (seconds, ()) = timed(|| {
                for (entity, x) in all() {
                    let ty = registry.get_with_short_type_path(black_box(COMPONENT)).unwrap();
                    let mut entity = world.entity_mut(entity);
                    let mut value =
                        ty.data::<ReflectComponent>().unwrap().reflect_mut(&mut entity).unwrap();
                    *field(value.reflect_mut().as_struct().unwrap(), black_box(FIELD)) = x;
                }
            });
            assert!(
                all().all(|(entity, x)| world.get::<RigidBody>(entity).unwrap().restitution == x)
            );
            seconds
        }),
        ("add", _) => timer(move || {
            let mut world = World::new();
            let entities: Vec<_> =
                world.spawn_batch(all.clone().map(|all| (all.0, all.2))).collect();
            let (seconds, ()) = timed(|| {
                for &entity in &entities {
                    let ty = registry.get_with_short_type_path(black_box(COMPONENT)).unwrap();
                    let value = ty.data::<ReflectDefault>().unwrap().default();
                    ty.data::<ReflectComponent>().unwrap().insert(
                        &mut world.entity_mut(entity),
                        &*value,
                        &registry,
                    );
                }
            });
            assert_eq!(world.query::<&RigidBody>().iter(&world).count(), COUNT);
            seconds
        }),
        ("spawn", "") => timer(move || {
            let mut world = World::new();
            let prefab = world.spawn(bundle(&things[1])).id();
            let mut cloner = EntityCloner::build_opt_out(&mut world).finish();
            let (seconds, ()) =
                timed(|| (0..COUNT).for_each(|_| _ = cloner.spawn_clone(&mut world, prefab)));
            assert!(contents(&mut world) == vec![things[1].clone(); COUNT + 1]);
            seconds
        }),
        ("spawn", _) => None,
        ("delta", what) => {
            let (w, mut out) = (&mut world, Vec::new());
            let mut differs = [
                differ::<Transform3D>(w, 0),
                differ::<RigidBody>(w, 3),
                differ::<Health>(w, 9),
                differ::<Name>(w, 11),
                differ::<MeshRenderer3D>(w, 12),
            ];
            timer(move || {
                world.clear_trackers();
                for &entity in entities.iter().step_by(10) {
                    world.get_mut::<Transform3D>(entity).unwrap().position +=
                        Vec3::new(0.37, 0.11, -0.23);
                }
                out.clear();
                let (seconds, ()) = timed(|| {
                    differs.iter_mut().for_each(|differ| differ(&world, &registry, &mut out))
                });
                assert!((12..20).contains(&(out.len() * 10 / COUNT)));
                if what == "size" { out.len() as f64 } else { seconds }
            })
        }
        (format, what) => {
            let loader = self::registry();
            round_trip(
                what,
                move || save(&world, &entities, &registry, format),
                move |bytes| load(bytes, &loader, format),
                |world| crate::workload::verify(contents(world), things),
            )
        }
    }
}
