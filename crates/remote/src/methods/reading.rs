//! Reading the components of one entity, and the resources.

use super::{Methods, Outcome, alive, id_of, within_limit};
use crate::{
    rpc::{self, RpcError, code},
    spelling::{Id, Spelt},
    types::{BEVYS, Kind},
};
use muster_core::{Adapter, Error, TypeInfo};
use muster_data::{Instance, name_of};
use serde::Deserialize;
use serde_json::{Map, json};

#[derive(Deserialize)]
pub struct GetComponents {
    pub entity: Id,
    pub components: Vec<String>,
    #[serde(default)]
    pub strict: bool,
}

#[derive(Deserialize)]
pub struct ListComponents {
    entity: Option<Id>,
}

#[derive(Deserialize)]
pub struct OfResource {
    pub resource: String,
}

impl<A: Adapter> Methods<A> {
    pub(super) fn kind(&self, name: &str) -> Outcome<Kind> {
        Ok(self.catalog.find(name).ok_or_else(|| self.catalog.unknown("component", name))?)
    }

    /// For a list that may have thousands of unknown names, as looking for the one that was meant takes a while.
    pub(super) fn kind_without_hint(&self, name: &str) -> Outcome<Kind> {
        Ok(self.catalog.find(name).ok_or_else(|| Error::unknown("component", name, []))?)
    }

    /// A type of the game's own, which is a resource or else is not.
    pub(super) fn own(&self, name: &str, is_resource: bool) -> Outcome<&'static TypeInfo> {
        let wanted = if is_resource { "resource" } else { "component" };
        let error = match self.catalog.find(name) {
            Some(Kind::Own(index)) if self.catalog.info(index).is_resource() == is_resource => {
                return Ok(self.catalog.info(index));
            }
            Some(Kind::Own(_)) => {
                RpcError::new(code::COMPONENT, format!("`{name}` is not a {wanted}"))
            }
            Some(_) => RpcError::new(
                code::COMPONENT,
                format!("`{name}` stands for a part of Bevy, and is no {wanted} of the game's"),
            ),
            None => self.catalog.unknown(wanted, name).into(),
        };
        Err(if is_resource { error.of_resource() } else { error })
    }

    pub(super) fn holder(
        &self,
        world: &A::World,
        resource: &'static TypeInfo,
    ) -> Outcome<A::Entity> {
        let absent =
            || RpcError::new(code::NO_RESOURCE, format!("the world has no `{}`", resource.name()));
        self.factory.resource_holder(world, resource)?.ok_or_else(absent)
    }

    /// What the editor calls it too: by a field that is its name, its name in scenes, or its archetype's.
    pub(super) fn label(&self, world: &A::World, entity: A::Entity) -> Option<String> {
        let mut fields = self
            .catalog
            .name_fields
            .iter()
            .filter(|(info, _)| self.factory.has(world, entity, *info) == Ok(true));
        let given = fields.find_map(|&(info, field)| {
            self.factory
                .get(world, entity, info)
                .ok()?
                .get::<String>(field)
                .ok()
                .filter(|name| !name.is_empty())
        });
        given.or_else(|| name_of::<A>(world, entity)).or_else(|| {
            let instance = Instance::of::<A>(world, entity)?;
            Some(match instance.index() {
                0 => instance.archetype().name().into(),
                place => instance.archetype().entities()[place].name().into(),
            })
        })
    }

    pub(super) fn has(&self, world: &A::World, entity: A::Entity, kind: Kind) -> bool {
        match kind {
            Kind::Own(index) => {
                self.factory.has(world, entity, self.catalog.info(index)) == Ok(true)
            }
            Kind::Name => self.label(world, entity).is_some(),
            Kind::ChildOf => A::parent(world, entity).is_some(),
            Kind::Children => !self.factory.children(world, entity).is_empty(),
            Kind::Disabled => A::is_disabled(world, entity),
        }
    }

    /// All that an entity has.
    pub(super) fn kinds(&self, world: &A::World, entity: A::Entity) -> Vec<Kind> {
        let own = self
            .own_components(world, entity)
            .map(Kind::Own)
            .filter(|&kind| self.catalog.is_listed(kind));
        own.chain(BEVYS.iter().map(|one| one.0).filter(|&kind| self.has(world, entity, kind)))
            .collect()
    }

    /// By their places in the registry.
    pub(super) fn own_components(
        &self,
        world: &A::World,
        entity: A::Entity,
    ) -> impl Iterator<Item = usize> + use<A> {
        let (all, registry) =
            (self.factory.components(world, entity).unwrap_or_default(), self.catalog.registry);
        all.into_iter().filter_map(|info| registry.index_by_id(info.id()))
    }

    /// Appends the value of a component that the entity [`has`](Self::has).
    pub(super) fn write(&self, out: &mut Vec<u8>, world: &A::World, entity: A::Entity, kind: Kind) {
        match kind {
            Kind::Own(index) => {
                let value = self
                    .factory
                    .get_at(world, entity, index)
                    .ok()
                    .map(|held| held.view().to_value());
                let (schema, ty) = (self.schema(), self.catalog.info(index).field_type());
                rpc::write(out, &value.as_ref().map(|value| Spelt { schema, ty, value }));
            }
            Kind::Name => rpc::write(out, &self.label(world, entity)),
            Kind::ChildOf => rpc::write(out, &A::parent(world, entity).map(id_of::<A>)),
            Kind::Children => rpc::write(out, &self.child_ids(world, entity)),
            Kind::Disabled => out.extend(b"{}"),
        }
    }

    pub(super) fn child_ids(&self, world: &A::World, entity: A::Entity) -> Vec<Id> {
        self.factory.children(world, entity).into_iter().map(id_of::<A>).collect()
    }

    /// The JSON of a component; `None` if the entity lacks it.
    pub(super) fn text(&self, world: &A::World, entity: A::Entity, kind: Kind) -> Option<Vec<u8>> {
        self.has(world, entity, kind).then(|| {
            let mut text = Vec::new();
            self.write(&mut text, world, entity, kind);
            text
        })
    }

    pub(super) fn value(
        &self,
        world: &A::World,
        entity: A::Entity,
        name: &str,
        kind: Kind,
    ) -> Outcome {
        let absent = || {
            RpcError::new(
                code::NO_COMPONENT,
                format!("entity {} has no `{name}`", id_of::<A>(entity)),
            )
        };
        parsed(&self.text(world, entity, kind).ok_or_else(absent)?)
    }

    pub(super) fn get_components(&self, world: &A::World, params: GetComponents) -> Outcome {
        let (entity, mut components, mut errors) =
            (alive::<A>(world, params.entity)?, Map::new(), Map::new());
        for name in within_limit(&params.components)? {
            if components.contains_key(name) {
                continue;
            }
            let kind =
                if errors.is_empty() { self.kind(name) } else { self.kind_without_hint(name) };
            match kind.and_then(|kind| self.value(world, entity, name, kind)) {
                Ok(value) => components.insert(name.clone(), value),
                Err(error) if params.strict => return Err(error),
                Err(error) => errors.insert(name.clone(), json!(error)),
            };
        }
        Ok(if params.strict {
            components.into()
        } else {
            json!({ "components": components, "errors": errors })
        })
    }

    pub(super) fn sorted_paths(&self, kinds: impl IntoIterator<Item = Kind>) -> Vec<String> {
        let mut paths =
            Vec::from_iter(kinds.into_iter().map(|kind| self.catalog.path(kind).to_owned()));
        paths.sort_unstable();
        paths
    }

    /// With those that are not registered, if the ECS knows their names.
    pub(super) fn component_paths(&self, world: &A::World, entity: A::Entity) -> Vec<String> {
        let mut paths = self.sorted_paths(self.kinds(world, entity));
        paths.extend(
            self.factory
                .unregistered(world, entity)
                .into_iter()
                .filter_map(|id| A::type_name(world, id)),
        );
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    pub(super) fn list_components(&self, world: &A::World, params: ListComponents) -> Outcome {
        Ok(match params.entity {
            Some(id) => self.component_paths(world, alive::<A>(world, id)?).into(),
            None => self.sorted_paths(self.catalog.all(false)).into(),
        })
    }

    pub(super) fn get_resource(&self, world: &A::World, params: OfResource) -> Outcome {
        let holder = self.holder(world, self.own(&params.resource, true)?)?;
        Ok(
            json!({ "value": self.value(world, holder, &params.resource, self.kind(&params.resource)?)? }),
        )
    }
}

/// JSON that has just been written. It fails only if that is nested very deeply.
pub(super) fn parsed(text: &[u8]) -> Outcome {
    serde_json::from_slice(text)
        .map_err(|why| RpcError::new(code::LIMIT, format!("the value cannot be sent: {why}")))
}
