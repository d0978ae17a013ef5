//! Every public item of release e166e85, by its released path and with its released signature.
//!
//! It was generated once from that release's rustdoc JSON, and only has to compile. Never change it:
//! if it fails, a program that was written against the release fails too.

#![allow(dead_code, unused_imports, unreachable_patterns, mismatched_lifetime_syntaxes)]

use muster::Adapter as _;
use muster::Applied as _;
use muster::Archetype as _;
use muster::ArchetypeEdit as _;
use muster::ArchetypeEntity as _;
use muster::Bevy as _;
use muster::Changes as _;
use muster::Checked as _;
use muster::ComponentFactory as _;
use muster::ComponentKey as _;
use muster::ComponentList as _;
use muster::ComponentRef as _;
use muster::Diagnostic as _;
use muster::Diagnostics as _;
use muster::Edit as _;
use muster::EntityId as _;
use muster::Error as _;
use muster::ErrorKind as _;
use muster::FieldFlags as _;
use muster::FieldInfo as _;
use muster::FieldKey as _;
use muster::FieldPath as _;
use muster::FieldSchema as _;
use muster::FieldType as _;
use muster::Format as _;
use muster::GetText as _;
use muster::Hecs as _;
use muster::Held as _;
use muster::History as _;
use muster::Inspector as _;
use muster::Instance as _;
use muster::Labels as _;
use muster::Lease as _;
use muster::Library as _;
use muster::Limit as _;
use muster::ListFor as _;
use muster::LiveArchetypes as _;
use muster::Loaded as _;
use muster::Location as _;
use muster::MethodInfo as _;
use muster::Migration as _;
use muster::MigrationFn as _;
use muster::MigrationStep as _;
use muster::Name as _;
use muster::Overrides as _;
use muster::OwnedValue as _;
use muster::ParamInfo as _;
use muster::Partial as _;
use muster::Pool as _;
use muster::Prefab as _;
use muster::Prefabs as _;
use muster::Provenance as _;
use muster::Range as _;
use muster::Receiver as _;
use muster::Reference as _;
use muster::References as _;
use muster::Reflect as _;
use muster::Reloaded as _;
use muster::Rules as _;
use muster::Saved as _;
use muster::Scene as _;
use muster::SceneLoader as _;
use muster::SceneSaver as _;
use muster::Schema as _;
use muster::SchemaGuard as _;
use muster::SchemaUpdate as _;
use muster::SetText as _;
use muster::SparkArchetype as _;
use muster::Subject as _;
use muster::Tagged as _;
use muster::TaggedSeed as _;
use muster::TypeInfo as _;
use muster::TypeRegistry as _;
use muster::TypeSchema as _;
use muster::Upgrade as _;
use muster::Value as _;
use muster::ValueMut as _;
use muster::ValueRef as _;
use muster::VariantInfo as _;
use muster::VariantSchema as _;
use muster::VisibleWhen as _;
use muster::Watcher as _;
use muster::WhenEmpty as _;
use muster::Workspace as _;
use muster::adapter::Annex as _;
use muster::adapter::AnyBox as _;
use muster::adapter::Column as _;
use muster::adapter::Rows as _;
use muster::adapter::Source as _;
use muster::adapter::Store as _;
use muster::adapter::Supply as _;
use muster::adapter::Table as _;
use muster::adapter::entity_info as _;
use muster::assert_schema_is_current as _;
use muster::bevy_ecs as _;
use muster::bevy_math as _;
use muster::check_files as _;
use muster::egui as _;
use muster::entity_name as _;
use muster::glam as _;
use muster::hecs::Children as _;
use muster::hecs::Disabled as _;
use muster::hecs::Enabled as _;
use muster::hecs::Parent as _;
use muster::net::Client as _;
use muster::net::Connection as _;
use muster::net::NetId as _;
use muster::net::Protocol as _;
use muster::net::Server as _;
use muster::prelude::reflect_field as _;
use muster::prelude::reflect_method as _;
use muster::prelude::reflect_migration as _;
use muster::prelude::reflect_property as _;
use muster::prelude::reflect_trait as _;
use muster::prelude::reflect_type as _;
use muster::prelude::reflect_variant as _;
use muster::prelude::register_components as _;
use muster::read_schema as _;
use muster::reflect_field as _;
use muster::reflect_method as _;
use muster::reflect_migration as _;
use muster::reflect_property as _;
use muster::reflect_trait as _;
use muster::reflect_type as _;
use muster::reflect_variant as _;
use muster::register_components as _;
use muster::unknown_data as _;
use muster_audit::Audit as _;
use muster_audit::Finding as _;
use muster_audit::check as _;
use muster_cli::run as _;
use muster_editor::Editor as _;
use muster_editor::run as _;
use muster_editor::run_with as _;

mod prelude_traits {
    use muster::prelude::*;
    fn methods<L: muster::ComponentList>(
        read: muster::ValueRef<'_>,
        mut write: muster::ValueMut<'_>,
    ) {
        let _ = (read.get_text(""), write.set_text("", ""));
    }
}

mod muster_adapter {
    fn type_world<This>()
    where
        This: muster::Adapter,
    {
        fn has<Bounded>() {}
        has::<This::World>()
    }
    fn type_entity<This>()
    where
        This: muster::Adapter,
    {
        fn has<Bounded: Copy + Eq + std::hash::Hash + std::fmt::Debug + Send + Sync + 'static>() {}
        has::<This::Entity>()
    }
    fn type_storage<This>()
    where
        This: muster::Adapter,
    {
        fn has<Bounded: Copy + Send + Sync + 'static>() {}
        has::<This::Storage>()
    }
    fn type_template<This>()
    where
        This: muster::Adapter,
    {
        fn has<Bounded: Send + Sync>() {}
        has::<This::Template>()
    }
    fn id<This>(entity: This::Entity) -> muster::EntityId
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::id(entity)
    }
    fn entity<This>(id: muster::EntityId) -> Option<This::Entity>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::entity(id)
    }
    fn contains<This>(world: &This::World, entity: This::Entity) -> bool
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::contains(world, entity)
    }
    fn tables<This>(world: &This::World) -> Vec<muster::adapter::Table<This>>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::tables(world)
    }
    fn entities<This>(world: &This::World) -> Vec<This::Entity>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::entities(world)
    }
    fn despawn<This>(world: &mut This::World, entity: This::Entity)
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::despawn(world, entity)
    }
    fn component_types<This>(
        world: &This::World,
        entity: This::Entity,
        each: &mut dyn FnMut(std::any::TypeId),
    ) where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::component_types(world, entity, each)
    }
    fn type_name<This>(arg0: &This::World, arg1: std::any::TypeId) -> Option<String>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::type_name(arg0, arg1)
    }
    fn parent<This>(world: &This::World, entity: This::Entity) -> Option<This::Entity>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::parent(world, entity)
    }
    fn children<This>(world: &This::World, entity: This::Entity, each: &mut dyn FnMut(This::Entity))
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::children(world, entity, each)
    }
    fn set_parent<This>(world: &mut This::World, child: This::Entity, parent: Option<This::Entity>)
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::set_parent(world, child, parent)
    }
    fn is_disabled<This>(world: &This::World, entity: This::Entity) -> bool
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::is_disabled(world, entity)
    }
    fn set_disabled<This>(world: &mut This::World, entity: This::Entity, disabled: bool)
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::set_disabled(world, entity, disabled)
    }
    fn annex<This>() -> This::Storage
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::annex()
    }
    fn get<'w, This>(
        storage: &This::Storage,
        world: &'w This::World,
        entity: This::Entity,
    ) -> Option<This::Ref<'w>>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::get(storage, world, entity)
    }
    fn has<This>(storage: &This::Storage, world: &This::World, entity: This::Entity) -> bool
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::has(storage, world, entity)
    }
    fn rows<'w, This>(
        storage: &This::Storage,
        world: &'w This::World,
        table: &muster::adapter::Table<This>,
    ) -> Option<muster::adapter::Rows<'w>>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::rows(storage, world, table)
    }
    fn get_mut<'w, This>(
        storage: &This::Storage,
        world: &'w mut This::World,
        entity: This::Entity,
    ) -> Option<&'w mut dyn std::any::Any>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::get_mut(storage, world, entity)
    }
    fn insert<This>(
        storage: &This::Storage,
        world: &mut This::World,
        entity: This::Entity,
        source: &mut muster::adapter::Source<'_>,
    ) where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::insert(storage, world, entity, source)
    }
    fn remove<This>(
        storage: &This::Storage,
        world: &mut This::World,
        entity: This::Entity,
    ) -> Option<muster::adapter::AnyBox>
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::remove(storage, world, entity)
    }
    fn column<This>(storage: &This::Storage) -> muster::adapter::Column
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::column(storage)
    }
    fn spawn<This>(
        world: &mut This::World,
        parts: &mut [(This::Storage, muster::adapter::Source<'_>)],
        count: usize,
        spawned: &mut Vec<This::Entity>,
    ) where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::spawn(world, parts, count, spawned)
    }
    fn template<This>(parts: &mut [(This::Storage, muster::adapter::Source<'_>)]) -> This::Template
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::template(parts)
    }
    fn spawn_template<This>(world: &mut This::World, template: &This::Template) -> This::Entity
    where
        This: muster::Adapter,
    {
        <This as muster::Adapter>::spawn_template(world, template)
    }
    /// An adapter for another ECS needs no item beyond these.
    struct Own;
    impl muster::Adapter for Own {
        type World = <muster::Hecs as muster::Adapter>::World;
        type Entity = <muster::Hecs as muster::Adapter>::Entity;
        type Storage = <muster::Hecs as muster::Adapter>::Storage;
        type Ref<'w> = <muster::Hecs as muster::Adapter>::Ref<'w>;
        type Template = <muster::Hecs as muster::Adapter>::Template;
        const NOBODY: Self::Entity = <muster::Hecs as muster::Adapter>::NOBODY;
        fn id(entity: Self::Entity) -> muster::EntityId {
            <muster::Hecs as muster::Adapter>::id(entity)
        }
        fn entity(id: muster::EntityId) -> Option<Self::Entity> {
            <muster::Hecs as muster::Adapter>::entity(id)
        }
        fn contains(world: &Self::World, entity: Self::Entity) -> bool {
            <muster::Hecs as muster::Adapter>::contains(world, entity)
        }
        fn tables(_world: &Self::World) -> Vec<muster::adapter::Table<Self>> {
            Vec::new()
        }
        fn despawn(world: &mut Self::World, entity: Self::Entity) {
            <muster::Hecs as muster::Adapter>::despawn(world, entity)
        }
        fn component_types(
            world: &Self::World,
            entity: Self::Entity,
            each: &mut dyn FnMut(std::any::TypeId),
        ) {
            <muster::Hecs as muster::Adapter>::component_types(world, entity, each)
        }
        fn parent(world: &Self::World, entity: Self::Entity) -> Option<Self::Entity> {
            <muster::Hecs as muster::Adapter>::parent(world, entity)
        }
        fn children(world: &Self::World, entity: Self::Entity, each: &mut dyn FnMut(Self::Entity)) {
            <muster::Hecs as muster::Adapter>::children(world, entity, each)
        }
        fn set_parent(world: &mut Self::World, child: Self::Entity, parent: Option<Self::Entity>) {
            <muster::Hecs as muster::Adapter>::set_parent(world, child, parent)
        }
        fn is_disabled(world: &Self::World, entity: Self::Entity) -> bool {
            <muster::Hecs as muster::Adapter>::is_disabled(world, entity)
        }
        fn set_disabled(world: &mut Self::World, entity: Self::Entity, disabled: bool) {
            <muster::Hecs as muster::Adapter>::set_disabled(world, entity, disabled)
        }
        fn annex() -> Self::Storage {
            <muster::Hecs as muster::Adapter>::annex()
        }
        fn get<'w>(
            storage: &Self::Storage,
            world: &'w Self::World,
            entity: Self::Entity,
        ) -> Option<Self::Ref<'w>> {
            <muster::Hecs as muster::Adapter>::get(storage, world, entity)
        }
        fn rows<'w>(
            storage: &Self::Storage,
            world: &'w Self::World,
            table: &muster::adapter::Table<Self>,
        ) -> Option<muster::adapter::Rows<'w>> {
            let _ = (storage, world, table);
            None
        }
        fn get_mut<'w>(
            storage: &Self::Storage,
            world: &'w mut Self::World,
            entity: Self::Entity,
        ) -> Option<&'w mut dyn std::any::Any> {
            <muster::Hecs as muster::Adapter>::get_mut(storage, world, entity)
        }
        fn insert(
            storage: &Self::Storage,
            world: &mut Self::World,
            entity: Self::Entity,
            source: &mut muster::adapter::Source<'_>,
        ) {
            <muster::Hecs as muster::Adapter>::insert(storage, world, entity, source)
        }
        fn remove(
            storage: &Self::Storage,
            world: &mut Self::World,
            entity: Self::Entity,
        ) -> Option<muster::adapter::AnyBox> {
            <muster::Hecs as muster::Adapter>::remove(storage, world, entity)
        }
        fn column(storage: &Self::Storage) -> muster::adapter::Column {
            <muster::Hecs as muster::Adapter>::column(storage)
        }
        fn spawn(
            world: &mut Self::World,
            parts: &mut [(Self::Storage, muster::adapter::Source<'_>)],
            count: usize,
            spawned: &mut Vec<Self::Entity>,
        ) {
            <muster::Hecs as muster::Adapter>::spawn(world, parts, count, spawned)
        }
        fn template(parts: &mut [(Self::Storage, muster::adapter::Source<'_>)]) -> Self::Template {
            <muster::Hecs as muster::Adapter>::template(parts)
        }
        fn spawn_template(world: &mut Self::World, template: &Self::Template) -> Self::Entity {
            <muster::Hecs as muster::Adapter>::spawn_template(world, template)
        }
    }
}

mod muster_applied {
    fn public_fields<E>(this: muster::Applied<E>) {
        let muster::Applied { entity: field_entity, returned: field_returned, .. } = this;
        let _: E = field_entity;
        let _: Option<muster::Value> = field_returned;
    }
    fn traits_0<E>(this: muster::Applied<E>) -> impl Send
    where
        E: Send,
    {
        this
    }
    fn traits_1<E>(this: muster::Applied<E>) -> impl Sync
    where
        E: Sync,
    {
        this
    }
    fn traits_2<E>(this: muster::Applied<E>) -> impl Unpin
    where
        E: Unpin,
    {
        this
    }
    fn traits_3<E>(this: muster::Applied<E>) -> impl std::panic::UnwindSafe
    where
        E: std::panic::UnwindSafe,
    {
        this
    }
    fn traits_4<E>(this: muster::Applied<E>) -> impl std::panic::RefUnwindSafe
    where
        E: std::panic::RefUnwindSafe,
    {
        this
    }
    fn traits_5<E>(this: muster::Applied<E>) -> impl std::fmt::Debug
    where
        E: std::fmt::Debug,
    {
        this
    }
    fn traits_6<E>(this: muster::Applied<E>) -> impl Clone
    where
        E: Clone,
    {
        this
    }
    fn traits_7<E>(this: muster::Applied<E>) -> impl PartialEq
    where
        E: PartialEq,
    {
        this
    }
}

mod muster_archetype {
    fn with_settings<S>(
        this: &muster::Archetype,
        settings: impl IntoIterator<Item = S>,
    ) -> Result<(muster::Archetype, muster::Diagnostics), muster::Diagnostics>
    where
        S: AsRef<str>,
    {
        <muster::Archetype>::with_settings::<S>(this, settings)
    }
    fn name<'this>(this: &'this muster::Archetype) -> &'this str {
        <muster::Archetype>::name(this)
    }
    fn category<'this>(this: &'this muster::Archetype) -> Option<&'this str> {
        <muster::Archetype>::category(this)
    }
    fn schema<'this>(this: &'this muster::Archetype) -> &'this muster::Schema {
        <muster::Archetype>::schema(this)
    }
    fn entities<'this>(this: &'this muster::Archetype) -> &'this [muster::ArchetypeEntity] {
        <muster::Archetype>::entities(this)
    }
    fn traits_0(
        this: muster::Archetype,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone {
        this
    }
}

mod muster_archetype_edit {
    fn public_variants(this: muster::ArchetypeEdit) {
        match this {
            muster::ArchetypeEdit::Set { 0: field_0 } => {
                let _: String = field_0;
            }
            muster::ArchetypeEdit::Unset { 0: field_0 } => {
                let _: String = field_0;
            }
            muster::ArchetypeEdit::Add { 0: field_0, 1: field_1 } => {
                let _: String = field_0;
                let _: String = field_1;
            }
            muster::ArchetypeEdit::Remove { 0: field_0 } => {
                let _: String = field_0;
            }
            _ => {}
        }
    }
    fn traits_0(
        this: muster::ArchetypeEdit,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq
    + Eq {
        this
    }
}

mod muster_archetype_entity {
    fn public_fields(this: muster::ArchetypeEntity) {
        let muster::ArchetypeEntity {
            path: field_path,
            parent: field_parent,
            components: field_components,
            ..
        } = this;
        let _: String = field_path;
        let _: Option<usize> = field_parent;
        let _: Vec<(String, muster::Value)> = field_components;
    }
    fn name<'this>(this: &'this muster::ArchetypeEntity) -> &'this str {
        <muster::ArchetypeEntity>::name(this)
    }
    fn component<'this>(
        this: &'this muster::ArchetypeEntity,
        name: &str,
    ) -> Option<&'this muster::Value> {
        <muster::ArchetypeEntity>::component(this, name)
    }
    fn traits_0(
        this: muster::ArchetypeEntity,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq {
        this
    }
}

mod muster_bevy {
    fn public_fields(this: muster::Bevy) {
        let muster::Bevy {} = this;
    }
    fn traits_0(
        this: muster::Bevy,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + muster::Adapter {
        this
    }
    fn traits_1(this: muster::bevy_ecs::prelude::Entity) -> impl muster::Reflect<muster::Bevy> {
        this
    }
    fn traits_2<T>(this: muster::Bevy) -> impl muster::adapter::Store<T>
    where
        T: muster::bevy_ecs::prelude::Component<Mutability = muster::bevy_ecs::component::Mutable>
            + Default
            + Clone,
    {
        this
    }
}

mod muster_changes {
    fn notes<'this>(this: &'this muster::Changes) -> &'this [String] {
        <muster::Changes>::notes(this)
    }
    fn warnings<'this>(this: &'this muster::Changes) -> &'this [muster::Diagnostic] {
        <muster::Changes>::warnings(this)
    }
    fn texts<'this>(
        this: &'this muster::Changes,
    ) -> impl Iterator<Item = [(&'this std::path::Path, &'this str); 2]> {
        <muster::Changes>::texts(this)
    }
    fn binaries<'this>(
        this: &'this muster::Changes,
    ) -> impl Iterator<Item = &'this std::path::Path> {
        <muster::Changes>::binaries(this)
    }
    fn apply(this: &muster::Changes) -> Result<(), muster::Diagnostics> {
        <muster::Changes>::apply(this)
    }
    fn traits_0(
        this: muster::Changes,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Default {
        this
    }
}

mod muster_checked {
    fn public_fields(this: muster::Checked) {
        let muster::Checked {
            diagnostics: field_diagnostics,
            archetypes: field_archetypes,
            scenes: field_scenes,
            ..
        } = this;
        let _: muster::Diagnostics = field_diagnostics;
        let _: usize = field_archetypes;
        let _: usize = field_scenes;
    }
    fn traits_0(
        this: muster::Checked,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_component_factory {
    fn set_component_enabled<'k, A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
        component: impl Into<muster::ComponentKey<'k>>,
        enabled: bool,
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::set_component_enabled(
            this, world, entity, component, enabled,
        )
    }
    fn set_enabled<A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
        enabled: bool,
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::set_enabled(this, world, entity, enabled)
    }
    fn is_enabled<A>(
        this: &muster::ComponentFactory<A>,
        world: &A::World,
        entity: A::Entity,
    ) -> bool
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::is_enabled(this, world, entity)
    }
    fn new<A, L>() -> muster::ComponentFactory<A>
    where
        A: muster::Adapter,
        L: muster::ComponentList + muster::ListFor<A>,
    {
        <muster::ComponentFactory<A>>::new::<L>()
    }
    fn ignoring<A, T>(this: muster::ComponentFactory<A>) -> muster::ComponentFactory<A>
    where
        A: muster::Adapter,
        T: std::any::Any,
    {
        <muster::ComponentFactory<A>>::ignoring::<T>(this)
    }
    fn registry<A>(this: &muster::ComponentFactory<A>) -> &'static muster::TypeRegistry
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::registry(this)
    }
    fn add<'k, A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
        component: impl Into<muster::ComponentKey<'k>>,
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::add(this, world, entity, component)
    }
    fn insert<A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
        value: muster::OwnedValue,
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::insert(this, world, entity, value)
    }
    fn has<'k, A>(
        this: &muster::ComponentFactory<A>,
        world: &A::World,
        entity: A::Entity,
        component: impl Into<muster::ComponentKey<'k>>,
    ) -> Result<bool, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::has(this, world, entity, component)
    }
    fn remove<'k, A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
        component: impl Into<muster::ComponentKey<'k>>,
    ) -> Result<muster::OwnedValue, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::remove(this, world, entity, component)
    }
    fn get<'w, 'k, A>(
        this: &muster::ComponentFactory<A>,
        world: &'w A::World,
        entity: A::Entity,
        component: impl Into<muster::ComponentKey<'k>>,
    ) -> Result<muster::ComponentRef<'w, A>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::get(this, world, entity, component)
    }
    fn get_mut<'w, 'k, A>(
        this: &muster::ComponentFactory<A>,
        world: &'w mut A::World,
        entity: A::Entity,
        component: impl Into<muster::ComponentKey<'k>>,
    ) -> Result<muster::ValueMut<'w>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::get_mut(this, world, entity, component)
    }
    fn components<A>(
        this: &muster::ComponentFactory<A>,
        world: &A::World,
        entity: A::Entity,
    ) -> Result<Vec<&'static muster::TypeInfo>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::components(this, world, entity)
    }
    fn unregistered<A>(
        this: &muster::ComponentFactory<A>,
        world: &A::World,
        entity: A::Entity,
    ) -> Vec<std::any::TypeId>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::unregistered(this, world, entity)
    }
    fn spawn_empty<A>(this: &muster::ComponentFactory<A>, world: &mut A::World) -> A::Entity
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::spawn_empty(this, world)
    }
    fn parent<A>(
        this: &muster::ComponentFactory<A>,
        world: &A::World,
        entity: A::Entity,
    ) -> Option<A::Entity>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::parent(this, world, entity)
    }
    fn children<A>(
        this: &muster::ComponentFactory<A>,
        world: &A::World,
        entity: A::Entity,
    ) -> Vec<A::Entity>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::children(this, world, entity)
    }
    fn subtree<A>(
        this: &muster::ComponentFactory<A>,
        world: &A::World,
        root: A::Entity,
    ) -> Vec<A::Entity>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::subtree(this, world, root)
    }
    fn set_parent<A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        child: A::Entity,
        parent: Option<A::Entity>,
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::set_parent(this, world, child, parent)
    }
    fn despawn<A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::despawn(this, world, entity)
    }
    fn clone_entity<A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
    ) -> Result<A::Entity, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::clone_entity(this, world, entity)
    }
    fn clone_registered<A>(
        this: &muster::ComponentFactory<A>,
        world: &mut A::World,
        entity: A::Entity,
    ) -> Result<A::Entity, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentFactory<A>>::clone_registered(this, world, entity)
    }
    fn traits_0<A>(
        this: muster::ComponentFactory<A>,
    ) -> impl Send + Sync + Unpin + Clone + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
}

mod muster_component_key {
    fn public_variants<'a>(this: muster::ComponentKey<'a>) {
        match this {
            muster::ComponentKey::Name { 0: field_0 } => {
                let _: &'a str = field_0;
            }
            muster::ComponentKey::Type { 0: field_0 } => {
                let _: &'a muster::TypeInfo = field_0;
            }
            _ => {}
        }
    }
    fn traits_0<'a>(
        this: muster::ComponentKey<'a>,
    ) -> impl Send
    + Sync
    + Unpin
    + std::fmt::Debug
    + Clone
    + Copy
    + From<&'a str>
    + From<&'a String>
    + From<&'a muster::TypeInfo> {
        this
    }
}

mod muster_component_list {
    fn try_registry<This>() -> Result<&'static muster::TypeRegistry, muster::Error>
    where
        This: muster::ComponentList,
    {
        <This as muster::ComponentList>::try_registry()
    }
    fn registry<This>() -> &'static muster::TypeRegistry
    where
        This: muster::ComponentList,
    {
        <This as muster::ComponentList>::registry()
    }
}

mod muster_component_ref {
    fn view<'this, A>(this: &'this muster::ComponentRef<'_, A>) -> muster::ValueRef<'this>
    where
        A: muster::Adapter,
    {
        <muster::ComponentRef<'_, A>>::view(this)
    }
    fn get<'p, A, T>(
        this: &muster::ComponentRef<'_, A>,
        path: impl Into<muster::FieldKey<'p>>,
    ) -> Result<T, muster::Error>
    where
        A: muster::Adapter,
        T: std::any::Any + Clone,
    {
        <muster::ComponentRef<'_, A>>::get::<T>(this, path)
    }
    fn get_value<'p, A>(
        this: &muster::ComponentRef<'_, A>,
        path: impl Into<muster::FieldKey<'p>>,
    ) -> Result<muster::Value, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::ComponentRef<'_, A>>::get_value(this, path)
    }
    fn is_enabled<A>(this: &muster::ComponentRef<'_, A>) -> bool
    where
        A: muster::Adapter,
    {
        <muster::ComponentRef<'_, A>>::is_enabled(this)
    }
    fn traits_0<'w, A>(this: muster::ComponentRef<'w, A>) -> impl Send
    where
        A: muster::Adapter,
        A::Ref<'w>: Send,
    {
        this
    }
    fn traits_1<'w, A>(this: muster::ComponentRef<'w, A>) -> impl Sync
    where
        A: muster::Adapter,
        A::Ref<'w>: Sync,
    {
        this
    }
    fn traits_2<'w, A>(this: muster::ComponentRef<'w, A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Ref<'w>: Unpin,
    {
        this
    }
    fn traits_3<A>(this: muster::ComponentRef<'_, A>) -> impl std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
}

mod muster_diagnostic {
    fn error(message: impl Into<String>) -> muster::Diagnostic {
        <muster::Diagnostic>::error(message)
    }
    fn warning(message: impl Into<String>) -> muster::Diagnostic {
        <muster::Diagnostic>::warning(message)
    }
    fn in_file(path: &std::path::Path, message: impl Into<String>) -> muster::Diagnostic {
        <muster::Diagnostic>::in_file(path, message)
    }
    fn with_help(this: muster::Diagnostic, help: impl Into<String>) -> muster::Diagnostic {
        <muster::Diagnostic>::with_help(this, help)
    }
    fn is_error(this: &muster::Diagnostic) -> bool {
        <muster::Diagnostic>::is_error(this)
    }
    fn message<'this>(this: &'this muster::Diagnostic) -> &'this str {
        <muster::Diagnostic>::message(this)
    }
    fn help<'this>(this: &'this muster::Diagnostic) -> Option<&'this str> {
        <muster::Diagnostic>::help(this)
    }
    fn fix(this: &muster::Diagnostic) -> Option<(muster::Location, String)> {
        <muster::Diagnostic>::fix(this)
    }
    fn location<'this>(this: &'this muster::Diagnostic) -> Option<&'this muster::Location> {
        <muster::Diagnostic>::location(this)
    }
    fn styled(this: &muster::Diagnostic) -> String {
        <muster::Diagnostic>::styled(this)
    }
    fn traits_0(
        this: muster::Diagnostic,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + Clone
    + std::fmt::Display
    + std::fmt::Debug
    + std::error::Error {
        this
    }
    fn traits_1(
        this: muster::Diagnostics,
    ) -> impl FromIterator<muster::Diagnostic> + From<muster::Diagnostic> {
        this
    }
}

mod muster_diagnostics {
    fn has_errors(this: &muster::Diagnostics) -> bool {
        <muster::Diagnostics>::has_errors(this)
    }
    fn io_error(this: &muster::Diagnostics) -> Option<std::io::ErrorKind> {
        <muster::Diagnostics>::io_error(this)
    }
    fn traits_0(
        this: muster::Diagnostics,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + Clone
    + Default
    + std::ops::Deref
    + FromIterator<muster::Diagnostic>
    + IntoIterator
    + From<muster::Diagnostic>
    + From<muster::Error>
    + std::fmt::Display
    + std::fmt::Debug
    + std::error::Error {
        this
    }
}

mod muster_edit {
    fn public_variants<E>(this: muster::Edit<E>) {
        match this {
            muster::Edit::Set {
                entity: field_entity,
                component: field_component,
                path: field_path,
                value: field_value,
            } => {
                let _: E = field_entity;
                let _: String = field_component;
                let _: String = field_path;
                let _: muster::Value = field_value;
            }
            muster::Edit::Call {
                entity: field_entity,
                component: field_component,
                method: field_method,
                args: field_args,
            } => {
                let _: E = field_entity;
                let _: String = field_component;
                let _: String = field_method;
                let _: Vec<muster::Value> = field_args;
            }
            muster::Edit::AddComponent { entity: field_entity, component: field_component } => {
                let _: E = field_entity;
                let _: String = field_component;
            }
            muster::Edit::RemoveComponent { entity: field_entity, component: field_component } => {
                let _: E = field_entity;
                let _: String = field_component;
            }
            muster::Edit::SetEnabled {
                entity: field_entity,
                component: field_component,
                enabled: field_enabled,
            } => {
                let _: E = field_entity;
                let _: Option<String> = field_component;
                let _: bool = field_enabled;
            }
            muster::Edit::Spawn { archetype: field_archetype, parent: field_parent } => {
                let _: Option<std::sync::Arc<muster::Archetype>> = field_archetype;
                let _: Option<E> = field_parent;
            }
            muster::Edit::Duplicate { entity: field_entity } => {
                let _: E = field_entity;
            }
            muster::Edit::Despawn { entity: field_entity } => {
                let _: E = field_entity;
            }
            muster::Edit::Reparent {
                entity: field_entity,
                parent: field_parent,
                index: field_index,
            } => {
                let _: E = field_entity;
                let _: Option<E> = field_parent;
                let _: Option<usize> = field_index;
            }
            _ => {}
        }
    }
    fn set<E>(
        entity: E,
        component: &str,
        path: &str,
        value: impl Into<muster::Value>,
    ) -> muster::Edit<E> {
        <muster::Edit<E>>::set(entity, component, path, value)
    }
    fn traits_0<E>(this: muster::Edit<E>) -> impl Send
    where
        E: Send,
    {
        this
    }
    fn traits_1<E>(this: muster::Edit<E>) -> impl Sync
    where
        E: Sync,
    {
        this
    }
    fn traits_2<E>(this: muster::Edit<E>) -> impl Unpin
    where
        E: Unpin,
    {
        this
    }
    fn traits_3<E>(this: muster::Edit<E>) -> impl std::panic::UnwindSafe
    where
        E: std::panic::UnwindSafe,
    {
        this
    }
    fn traits_4<E>(this: muster::Edit<E>) -> impl std::panic::RefUnwindSafe
    where
        E: std::panic::RefUnwindSafe,
    {
        this
    }
    fn traits_5<E>(this: muster::Edit<E>) -> impl std::fmt::Debug
    where
        E: std::fmt::Debug,
    {
        this
    }
    fn traits_6<E>(this: muster::Edit<E>) -> impl Clone
    where
        E: Clone,
    {
        this
    }
    fn traits_7<E>(this: muster::Edit<E>) -> impl std::fmt::Display {
        this
    }
}

mod muster_entity_id {
    const fn new(index: u32, generation: u32) -> muster::EntityId {
        <muster::EntityId>::new(index, generation)
    }
    const fn index(this: muster::EntityId) -> u32 {
        <muster::EntityId>::index(this)
    }
    const fn generation(this: muster::EntityId) -> u32 {
        <muster::EntityId>::generation(this)
    }
    const fn to_bits(this: muster::EntityId) -> u64 {
        <muster::EntityId>::to_bits(this)
    }
    const fn from_bits(bits: u64) -> muster::EntityId {
        <muster::EntityId>::from_bits(bits)
    }
    fn traits_0(
        this: muster::EntityId,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + Clone
    + Copy
    + PartialEq
    + Eq
    + std::hash::Hash
    + PartialOrd
    + Ord
    + std::fmt::Debug
    + muster::Reflect {
        this
    }
    fn traits_1(this: muster::Value) -> impl From<muster::EntityId> {
        this
    }
}

mod muster_error {
    fn new(kind: muster::ErrorKind, message: impl Into<String>) -> muster::Error {
        <muster::Error>::new(kind, message)
    }
    fn kind(this: &muster::Error) -> muster::ErrorKind {
        <muster::Error>::kind(this)
    }
    fn path<'this>(this: &'this muster::Error) -> &'this str {
        <muster::Error>::path(this)
    }
    fn message<'this>(this: &'this muster::Error) -> &'this str {
        <muster::Error>::message(this)
    }
    fn traits_0(
        this: muster::Error,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + Clone
    + PartialEq
    + Eq
    + std::fmt::Display
    + std::fmt::Debug
    + std::error::Error {
        this
    }
}

mod muster_error_kind {
    fn public_variants(this: muster::ErrorKind) {
        match this {
            muster::ErrorKind::UnknownName => {}
            muster::ErrorKind::Syntax => {}
            muster::ErrorKind::WrongType => {}
            muster::ErrorKind::OutOfRange => {}
            muster::ErrorKind::ReadOnly => {}
            muster::ErrorKind::ArchetypeOnly => {}
            muster::ErrorKind::NoSuchElement => {}
            muster::ErrorKind::MissingField => {}
            muster::ErrorKind::Duplicate => {}
            muster::ErrorKind::Refused => {}
            muster::ErrorKind::BadCall => {}
            muster::ErrorKind::NoSuchEntity => {}
            muster::ErrorKind::MissingComponent => {}
            muster::ErrorKind::AlreadyPresent => {}
            muster::ErrorKind::Cycle => {}
            muster::ErrorKind::PoolEmpty => {}
            muster::ErrorKind::DoubleRelease => {}
            muster::ErrorKind::StaleLease => {}
            muster::ErrorKind::Unregistered => {}
            muster::ErrorKind::Incompatible => {}
            muster::ErrorKind::BadPacket => {}
            muster::ErrorKind::TooLarge => {}
            muster::ErrorKind::BadRegistration => {}
            _ => {}
        }
    }
    fn traits_0(
        this: muster::ErrorKind,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq {
        this
    }
}

mod muster_field_flags {
    fn public_fields(this: muster::FieldFlags) {
        let muster::FieldFlags {
            read_only: field_read_only,
            archetype_only: field_archetype_only,
            asset_path: field_asset_path,
            replicated: field_replicated,
            serialized: field_serialized,
            ..
        } = this;
        let _: bool = field_read_only;
        let _: bool = field_archetype_only;
        let _: bool = field_asset_path;
        let _: bool = field_replicated;
        let _: bool = field_serialized;
    }
    fn traits_0(
        this: muster::FieldFlags,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq
    + Default {
        this
    }
}

mod muster_field_info {
    fn name(this: &muster::FieldInfo) -> &'static str {
        <muster::FieldInfo>::name(this)
    }
    fn display_name(this: &muster::FieldInfo) -> &'static str {
        <muster::FieldInfo>::display_name(this)
    }
    fn tooltip(this: &muster::FieldInfo) -> Option<&'static str> {
        <muster::FieldInfo>::tooltip(this)
    }
    fn category(this: &muster::FieldInfo) -> Option<&'static str> {
        <muster::FieldInfo>::category(this)
    }
    fn aliases<'this>(this: &'this muster::FieldInfo) -> &'this [&'static str] {
        <muster::FieldInfo>::aliases(this)
    }
    fn data<D>(this: &muster::FieldInfo) -> Option<&'static D>
    where
        D: std::any::Any,
    {
        <muster::FieldInfo>::data::<D>(this)
    }
    fn type_info(this: &muster::FieldInfo) -> &'static muster::TypeInfo {
        <muster::FieldInfo>::type_info(this)
    }
    fn field_type(this: &muster::FieldInfo) -> &'static muster::FieldType {
        <muster::FieldInfo>::field_type(this)
    }
    fn size(this: &muster::FieldInfo) -> usize {
        <muster::FieldInfo>::size(this)
    }
    fn offset(this: &muster::FieldInfo) -> Option<usize> {
        <muster::FieldInfo>::offset(this)
    }
    fn flags(this: &muster::FieldInfo) -> muster::FieldFlags {
        <muster::FieldInfo>::flags(this)
    }
    fn range<'this>(this: &'this muster::FieldInfo) -> Option<&'this muster::Range> {
        <muster::FieldInfo>::range(this)
    }
    fn enum_names(this: &muster::FieldInfo) -> Vec<&'static str> {
        <muster::FieldInfo>::enum_names(this)
    }
    fn visible_when(this: &muster::FieldInfo) -> Option<muster::VisibleWhen> {
        <muster::FieldInfo>::visible_when(this)
    }
    fn is_property(this: &muster::FieldInfo) -> bool {
        <muster::FieldInfo>::is_property(this)
    }
    fn is_computed(this: &muster::FieldInfo) -> bool {
        <muster::FieldInfo>::is_computed(this)
    }
    fn inherited_from(this: &muster::FieldInfo) -> Option<&'static muster::TypeInfo> {
        <muster::FieldInfo>::inherited_from(this)
    }
    fn traits_0(this: muster::FieldInfo) -> impl Send + Sync + Unpin + Clone + std::fmt::Debug {
        this
    }
}

mod muster_field_key {
    fn public_variants<'a>(this: muster::FieldKey<'a>) {
        match this {
            muster::FieldKey::Text { 0: field_0 } => {
                let _: &'a str = field_0;
            }
            muster::FieldKey::Parsed { 0: field_0 } => {
                let _: &'a muster::FieldPath = field_0;
            }
            _ => {}
        }
    }
    fn text<'a>(this: muster::FieldKey<'a>) -> &'a str {
        <muster::FieldKey<'a>>::text(this)
    }
    fn traits_0<'a>(
        this: muster::FieldKey<'a>,
    ) -> impl Send
    + Sync
    + Unpin
    + std::fmt::Debug
    + Clone
    + Copy
    + From<&'a str>
    + From<&'a String>
    + From<&'a muster::FieldPath> {
        this
    }
}

mod muster_field_path {
    fn new(
        root: &'static muster::TypeInfo,
        path: &str,
    ) -> Result<muster::FieldPath, muster::Error> {
        <muster::FieldPath>::new(root, path)
    }
    fn traits_0(this: muster::FieldPath) -> impl Send + Sync + Unpin + std::fmt::Debug {
        this
    }
    fn traits_1<'a>(this: muster::FieldKey<'a>) -> impl From<&'a muster::FieldPath> {
        this
    }
}

mod muster_field_schema {
    fn public_fields(this: muster::FieldSchema) {
        let muster::FieldSchema {
            name: field_name,
            aliases: field_aliases,
            ty: field_ty,
            labels: field_labels,
            flags: field_flags,
            computed: field_computed,
            range: field_range,
            visible_when: field_visible_when,
            default: field_default,
            ..
        } = this;
        let _: String = field_name;
        let _: Vec<String> = field_aliases;
        let _: muster::FieldType = field_ty;
        let _: muster::Labels = field_labels;
        let _: muster::FieldFlags = field_flags;
        let _: bool = field_computed;
        let _: Option<muster::Range> = field_range;
        let _: Option<muster::VisibleWhen> = field_visible_when;
        let _: Option<muster::Value> = field_default;
    }
    fn new(name: impl Into<String>, ty: muster::FieldType) -> muster::FieldSchema {
        <muster::FieldSchema>::new(name, ty)
    }
    fn traits_0(
        this: muster::FieldSchema,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq {
        this
    }
}

mod muster_field_type {
    fn public_variants(this: muster::FieldType) {
        match this {
            muster::FieldType::Bool => {}
            muster::FieldType::I8 => {}
            muster::FieldType::I16 => {}
            muster::FieldType::I32 => {}
            muster::FieldType::I64 => {}
            muster::FieldType::I128 => {}
            muster::FieldType::Isize => {}
            muster::FieldType::U8 => {}
            muster::FieldType::U16 => {}
            muster::FieldType::U32 => {}
            muster::FieldType::U64 => {}
            muster::FieldType::U128 => {}
            muster::FieldType::Usize => {}
            muster::FieldType::F32 => {}
            muster::FieldType::F64 => {}
            muster::FieldType::Char => {}
            muster::FieldType::String => {}
            muster::FieldType::Path => {}
            muster::FieldType::Duration => {}
            muster::FieldType::Entity => {}
            muster::FieldType::Vector { 0: field_0, 1: field_1 } => {
                let _: Box<muster::FieldType> = field_0;
                let _: usize = field_1;
            }
            muster::FieldType::Quat { 0: field_0 } => {
                let _: Box<muster::FieldType> = field_0;
            }
            muster::FieldType::Matrix { 0: field_0, 1: field_1 } => {
                let _: Box<muster::FieldType> = field_0;
                let _: usize = field_1;
            }
            muster::FieldType::Option { 0: field_0 } => {
                let _: Box<muster::FieldType> = field_0;
            }
            muster::FieldType::List { 0: field_0 } => {
                let _: Box<muster::FieldType> = field_0;
            }
            muster::FieldType::Array { 0: field_0, 1: field_1 } => {
                let _: Box<muster::FieldType> = field_0;
                let _: usize = field_1;
            }
            muster::FieldType::Set { 0: field_0 } => {
                let _: Box<muster::FieldType> = field_0;
            }
            muster::FieldType::Map { 0: field_0, 1: field_1 } => {
                let _: Box<muster::FieldType> = field_0;
                let _: Box<muster::FieldType> = field_1;
            }
            muster::FieldType::Tuple { 0: field_0 } => {
                let _: Vec<muster::FieldType> = field_0;
            }
            muster::FieldType::Named { 0: field_0 } => {
                let _: String = field_0;
            }
            _ => {}
        }
    }
    fn integer_bounds(this: &muster::FieldType) -> Option<(i128, u128)> {
        <muster::FieldType>::integer_bounds(this)
    }
    fn traits_0(
        this: muster::FieldType,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq
    + Eq
    + std::hash::Hash
    + std::fmt::Display
    + std::str::FromStr {
        this
    }
}

mod muster_format {
    fn public_variants(this: muster::Format) {
        match this {
            muster::Format::Ron => {}
            muster::Format::Json => {}
            muster::Format::Toml => {}
            muster::Format::Binary => {}
            _ => {}
        }
    }
    fn of_path(path: impl AsRef<std::path::Path>) -> Option<muster::Format> {
        <muster::Format>::of_path(path)
    }
    fn extension(this: muster::Format) -> &'static str {
        <muster::Format>::extension(this)
    }
    fn traits_0(
        this: muster::Format,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq {
        this
    }
}

mod muster_get_text {
    fn get_text<'p, This>(
        this: &This,
        path: impl Into<muster::FieldKey<'p>>,
    ) -> Result<String, muster::Error>
    where
        This: muster::GetText,
    {
        <This as muster::GetText>::get_text(this, path)
    }
}

mod muster_hecs {
    fn public_fields(this: muster::Hecs) {
        let muster::Hecs {} = this;
    }
    fn traits_0(
        this: muster::Hecs,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + muster::Adapter {
        this
    }
    fn traits_1(this: muster::hecs::Entity) -> impl muster::Reflect<muster::Hecs> {
        this
    }
    fn traits_2<T>(this: muster::Hecs) -> impl muster::adapter::Store<T>
    where
        T: muster::hecs::Component + Default + Clone,
    {
        this
    }
}

mod muster_held {
    fn public_fields<E>(this: muster::Held<E>) {
        let muster::Held {
            holder: field_holder,
            component: field_component,
            path: field_path,
            target: field_target,
            ..
        } = this;
        let _: E = field_holder;
        let _: &'static muster::TypeInfo = field_component;
        let _: String = field_path;
        let _: muster::Reference = field_target;
    }
    fn traits_0<E>(this: muster::Held<E>) -> impl Send
    where
        E: Send,
    {
        this
    }
    fn traits_1<E>(this: muster::Held<E>) -> impl Sync
    where
        E: Sync,
    {
        this
    }
    fn traits_2<E>(this: muster::Held<E>) -> impl Unpin
    where
        E: Unpin,
    {
        this
    }
    fn traits_3<E>(this: muster::Held<E>) -> impl std::fmt::Debug
    where
        E: std::fmt::Debug,
    {
        this
    }
    fn traits_4<E>(this: muster::Held<E>) -> impl Clone
    where
        E: Clone,
    {
        this
    }
    fn traits_5<E>(this: muster::Held<E>) -> impl PartialEq
    where
        E: PartialEq,
    {
        this
    }
    fn traits_6<E>(this: muster::Held<E>) -> impl Eq
    where
        E: Eq,
    {
        this
    }
}

mod muster_history {
    fn new<A>(factory: &muster::ComponentFactory<A>) -> muster::History<A>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::new(factory)
    }
    fn most_steps<A>(this: muster::History<A>, most_steps: usize) -> muster::History<A>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::most_steps(this, most_steps)
    }
    fn dropping_unregistered<A>(this: muster::History<A>) -> muster::History<A>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::dropping_unregistered(this)
    }
    fn factory<'this, A>(this: &'this muster::History<A>) -> &'this muster::ComponentFactory<A>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::factory(this)
    }
    fn apply<A>(
        this: &mut muster::History<A>,
        world: &mut A::World,
        edit: muster::Edit<A::Entity>,
    ) -> Result<muster::Applied<A::Entity>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::apply(this, world, edit)
    }
    fn amend<A>(
        this: &mut muster::History<A>,
        world: &mut A::World,
        edit: muster::Edit<A::Entity>,
    ) -> Result<muster::Applied<A::Entity>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::amend(this, world, edit)
    }
    fn undo<A>(this: &mut muster::History<A>, world: &mut A::World) -> Result<bool, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::undo(this, world)
    }
    fn redo<A>(this: &mut muster::History<A>, world: &mut A::World) -> Result<bool, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::redo(this, world)
    }
    fn next_undo<'this, A>(this: &'this muster::History<A>) -> Option<&'this str>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::next_undo(this)
    }
    fn next_redo<'this, A>(this: &'this muster::History<A>) -> Option<&'this str>
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::next_redo(this)
    }
    fn state<A>(this: &muster::History<A>) -> u64
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::state(this)
    }
    fn current<A>(this: &muster::History<A>, entity: A::Entity) -> A::Entity
    where
        A: muster::Adapter,
    {
        <muster::History<A>>::current(this, entity)
    }
    fn traits_0<A>(this: muster::History<A>) -> impl Send + Sync + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::History<A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
}

mod muster_inspector {
    fn archetype(
        this: &mut muster::Inspector,
        ui: &mut muster::egui::Ui,
        archetype: &muster::Archetype,
        provenance: &[muster::Provenance],
        file: &std::path::Path,
    ) -> Option<muster::ArchetypeEdit> {
        <muster::Inspector>::archetype(this, ui, archetype, provenance, file)
    }
    fn entity<A>(
        this: &mut muster::Inspector,
        ui: &mut muster::egui::Ui,
        world: &mut A::World,
        history: &mut muster::History<A>,
        entity: A::Entity,
    ) -> bool
    where
        A: muster::Adapter,
    {
        <muster::Inspector>::entity::<A>(this, ui, world, history, entity)
    }
    fn new() -> muster::Inspector {
        <muster::Inspector>::new()
    }
    fn assets(this: muster::Inspector, folder: impl Into<std::path::PathBuf>) -> muster::Inspector {
        <muster::Inspector>::assets(this, folder)
    }
    fn widget<T, M>(
        this: muster::Inspector,
        draw: impl Fn(&mut muster::egui::Ui, &mut T) + Send + Sync + 'static,
    ) -> muster::Inspector
    where
        T: muster::Reflect<M>,
    {
        <muster::Inspector>::widget::<T, M>(this, draw)
    }
    fn is_busy(this: &mut muster::Inspector, ctx: &muster::egui::Context) -> bool {
        <muster::Inspector>::is_busy(this, ctx)
    }
    fn traits_0(this: muster::Inspector) -> impl Send + Sync + Unpin + Default + std::fmt::Debug {
        this
    }
}

mod muster_instance {
    fn of<A>(world: &A::World, entity: A::Entity) -> Option<std::sync::Arc<muster::Instance>>
    where
        A: muster::Adapter,
    {
        <muster::Instance>::of::<A>(world, entity)
    }
    fn archetype<'this>(this: &'this muster::Instance) -> &'this std::sync::Arc<muster::Archetype> {
        <muster::Instance>::archetype(this)
    }
    fn index(this: &muster::Instance) -> usize {
        <muster::Instance>::index(this)
    }
    fn traits_0(
        this: muster::Instance,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_labels {
    fn public_fields(this: muster::Labels) {
        let muster::Labels {
            display_name: field_display_name,
            tooltip: field_tooltip,
            category: field_category,
            ..
        } = this;
        let _: Option<String> = field_display_name;
        let _: Option<String> = field_tooltip;
        let _: Option<String> = field_category;
    }
    fn traits_0(
        this: muster::Labels,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Default
    + PartialEq
    + Eq {
        this
    }
}

mod muster_lease {
    fn traits_0(
        this: muster::Lease,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq
    + std::hash::Hash {
        this
    }
}

mod muster_library {
    fn load(
        assets: impl AsRef<std::path::Path>,
        schema: &muster::Schema,
    ) -> Result<muster::Library, muster::Diagnostics> {
        <muster::Library>::load(assets, schema)
    }
    fn open(assets: impl AsRef<std::path::Path>, schema: &muster::Schema) -> muster::Library {
        <muster::Library>::open(assets, schema)
    }
    fn from_texts<P, T>(
        texts: impl IntoIterator<Item = (P, T)>,
        schema: &muster::Schema,
    ) -> muster::Library
    where
        P: Into<std::path::PathBuf>,
        T: Into<String>,
    {
        <muster::Library>::from_texts::<P, T>(texts, schema)
    }
    fn diagnostics(this: &muster::Library) -> muster::Diagnostics {
        <muster::Library>::diagnostics(this)
    }
    fn diagnostics_of(this: &muster::Library, name: &str) -> muster::Diagnostics {
        <muster::Library>::diagnostics_of(this, name)
    }
    fn names<'this>(this: &'this muster::Library) -> impl Iterator<Item = &'this str> {
        <muster::Library>::names(this)
    }
    fn path_of<'this>(this: &'this muster::Library, name: &str) -> Option<&'this std::path::Path> {
        <muster::Library>::path_of(this, name)
    }
    fn get(
        this: &muster::Library,
        name: &str,
    ) -> Result<std::sync::Arc<muster::Archetype>, muster::Diagnostics> {
        <muster::Library>::get(this, name)
    }
    fn provenance(
        this: &muster::Library,
        name: &str,
    ) -> Result<Vec<muster::Provenance>, muster::Diagnostics> {
        <muster::Library>::provenance(this, name)
    }
    fn compile<A>(
        this: &muster::Library,
        factory: &muster::ComponentFactory<A>,
    ) -> Result<muster::Prefabs<A>, muster::Diagnostics>
    where
        A: muster::Adapter,
    {
        <muster::Library>::compile::<A>(this, factory)
    }
    fn traits_0(
        this: muster::Library,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_limit {
    fn public_variants(this: muster::Limit) {
        match this {
            muster::Limit::FileSize => {}
            muster::Limit::Values => {}
            muster::Limit::Nesting => {}
            muster::Limit::Inheritance => {}
            muster::Limit::Entities => {}
            muster::Limit::Diagnostics => {}
            _ => {}
        }
    }
    const ALL: &[muster::Limit] = <muster::Limit>::ALL;
    fn name(this: muster::Limit) -> &'static str {
        <muster::Limit>::name(this)
    }
    fn get(this: muster::Limit) -> usize {
        <muster::Limit>::get(this)
    }
    fn set(this: muster::Limit, to: usize) {
        <muster::Limit>::set(this, to)
    }
    fn traits_0(
        this: muster::Limit,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq
    + std::fmt::Display {
        this
    }
}

mod muster_live_archetypes {
    fn open<A>(
        assets: impl Into<std::path::PathBuf>,
        factory: &muster::ComponentFactory<A>,
    ) -> muster::LiveArchetypes<A>
    where
        A: muster::Adapter,
    {
        <muster::LiveArchetypes<A>>::open(assets, factory)
    }
    fn library<'this, A>(this: &'this muster::LiveArchetypes<A>) -> &'this muster::Library
    where
        A: muster::Adapter,
    {
        <muster::LiveArchetypes<A>>::library(this)
    }
    fn prefabs<'this, A>(this: &'this muster::LiveArchetypes<A>) -> &'this muster::Prefabs<A>
    where
        A: muster::Adapter,
    {
        <muster::LiveArchetypes<A>>::prefabs(this)
    }
    fn diagnostics<'this, A>(this: &'this muster::LiveArchetypes<A>) -> &'this muster::Diagnostics
    where
        A: muster::Adapter,
    {
        <muster::LiveArchetypes<A>>::diagnostics(this)
    }
    fn reload<A>(this: &mut muster::LiveArchetypes<A>, world: &mut A::World) -> muster::Reloaded
    where
        A: muster::Adapter,
    {
        <muster::LiveArchetypes<A>>::reload(this, world)
    }
    fn replace<A>(
        this: &mut muster::LiveArchetypes<A>,
        world: &mut A::World,
        library: muster::Library,
    ) -> muster::Reloaded
    where
        A: muster::Adapter,
    {
        <muster::LiveArchetypes<A>>::replace(this, world, library)
    }
    fn refresh<A>(this: &muster::LiveArchetypes<A>, world: &mut A::World) -> muster::Reloaded
    where
        A: muster::Adapter,
    {
        <muster::LiveArchetypes<A>>::refresh(this, world)
    }
    fn traits_0<A>(this: muster::LiveArchetypes<A>) -> impl Send + Sync + Unpin
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::LiveArchetypes<A>) -> impl std::fmt::Debug
    where
        A: muster::Adapter,
        A: std::fmt::Debug + muster::Adapter,
    {
        this
    }
}

mod muster_loaded {
    fn public_fields<A>(this: muster::Loaded<A>)
    where
        A: muster::Adapter,
    {
        let muster::Loaded { entities: field_entities, warnings: field_warnings, .. } = this;
        let _: Vec<A::Entity> = field_entities;
        let _: muster::Diagnostics = field_warnings;
    }
    fn traits_0<A>(this: muster::Loaded<A>) -> impl Send + Sync
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::Loaded<A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
    fn traits_2<A>(this: muster::Loaded<A>) -> impl std::panic::UnwindSafe
    where
        A: muster::Adapter,
        A::Entity: std::panic::UnwindSafe,
    {
        this
    }
    fn traits_3<A>(this: muster::Loaded<A>) -> impl std::panic::RefUnwindSafe
    where
        A: muster::Adapter,
        A::Entity: std::panic::RefUnwindSafe,
    {
        this
    }
    fn traits_4<A>(this: muster::Loaded<A>) -> impl std::fmt::Debug
    where
        A: muster::Adapter,
        A: std::fmt::Debug + muster::Adapter,
        A::Entity: std::fmt::Debug,
    {
        this
    }
}

mod muster_location {
    fn path<'this>(this: &'this muster::Location) -> &'this std::path::Path {
        <muster::Location>::path(this)
    }
    fn in_text<'this>(this: &'this muster::Location) -> (&'this str, std::ops::Range<usize>) {
        <muster::Location>::in_text(this)
    }
    fn position(this: &muster::Location) -> Option<(usize, usize)> {
        <muster::Location>::position(this)
    }
    fn traits_0(
        this: muster::Location,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + Clone
    + std::fmt::Display
    + std::fmt::Debug {
        this
    }
}

mod muster_method_info {
    fn name(this: &muster::MethodInfo) -> &'static str {
        <muster::MethodInfo>::name(this)
    }
    fn display_name(this: &muster::MethodInfo) -> &'static str {
        <muster::MethodInfo>::display_name(this)
    }
    fn tooltip(this: &muster::MethodInfo) -> Option<&'static str> {
        <muster::MethodInfo>::tooltip(this)
    }
    fn category(this: &muster::MethodInfo) -> Option<&'static str> {
        <muster::MethodInfo>::category(this)
    }
    fn aliases<'this>(this: &'this muster::MethodInfo) -> &'this [&'static str] {
        <muster::MethodInfo>::aliases(this)
    }
    fn data<D>(this: &muster::MethodInfo) -> Option<&'static D>
    where
        D: std::any::Any,
    {
        <muster::MethodInfo>::data::<D>(this)
    }
    fn receiver(this: &muster::MethodInfo) -> muster::Receiver {
        <muster::MethodInfo>::receiver(this)
    }
    fn params<'this>(this: &'this muster::MethodInfo) -> &'this [muster::ParamInfo] {
        <muster::MethodInfo>::params(this)
    }
    fn returns(this: &muster::MethodInfo) -> &'static muster::TypeInfo {
        <muster::MethodInfo>::returns(this)
    }
    fn is_fallible(this: &muster::MethodInfo) -> bool {
        <muster::MethodInfo>::is_fallible(this)
    }
    fn inherited_from(this: &muster::MethodInfo) -> Option<&'static muster::TypeInfo> {
        <muster::MethodInfo>::inherited_from(this)
    }
    fn traits_0(
        this: muster::MethodInfo,
    ) -> impl Send + Sync + Unpin + Clone + std::fmt::Display + std::fmt::Debug {
        this
    }
}

mod muster_migration {
    fn public_fields(this: muster::Migration) {
        let muster::Migration { from: field_from, steps: field_steps, .. } = this;
        let _: u32 = field_from;
        let _: Vec<muster::MigrationStep> = field_steps;
    }
    fn new(from: u32, steps: Vec<muster::MigrationStep>) -> muster::Migration {
        <muster::Migration>::new(from, steps)
    }
    fn traits_0(
        this: muster::Migration,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq {
        this
    }
}

mod muster_migration_fn {
    fn alias(value: muster::MigrationFn) -> fn(&mut muster::Value) -> Result<(), String> {
        value
    }
}

mod muster_migration_step {
    fn public_variants(this: muster::MigrationStep) {
        match this {
            muster::MigrationStep::Rename { from: field_from, to: field_to } => {
                let _: String = field_from;
                let _: String = field_to;
            }
            muster::MigrationStep::Scale { path: field_path, factor: field_factor } => {
                let _: String = field_path;
                let _: f64 = field_factor;
            }
            muster::MigrationStep::MapVariant {
                path: field_path,
                from: field_from,
                to: field_to,
            } => {
                let _: String = field_path;
                let _: String = field_from;
                let _: String = field_to;
            }
            muster::MigrationStep::Set { path: field_path, value: field_value } => {
                let _: String = field_path;
                let _: String = field_value;
            }
            muster::MigrationStep::Drop { path: field_path } => {
                let _: String = field_path;
            }
            muster::MigrationStep::Run { name: field_name, function: field_function } => {
                let _: String = field_name;
                let _: Option<muster::MigrationFn> = field_function;
            }
            _ => {}
        }
    }
    fn rename(from: &str, to: &str) -> muster::MigrationStep {
        <muster::MigrationStep>::rename(from, to)
    }
    fn scale(path: &str, factor: impl Into<f64>) -> muster::MigrationStep {
        <muster::MigrationStep>::scale(path, factor)
    }
    fn map_variant(path: &str, from: &str, to: &str) -> muster::MigrationStep {
        <muster::MigrationStep>::map_variant(path, from, to)
    }
    fn set(path: &str, value: &str) -> muster::MigrationStep {
        <muster::MigrationStep>::set(path, value)
    }
    fn drop(path: &str) -> muster::MigrationStep {
        <muster::MigrationStep>::drop(path)
    }
    fn run(name: &str, function: muster::MigrationFn) -> muster::MigrationStep {
        <muster::MigrationStep>::run(name, function)
    }
    fn traits_0(
        this: muster::MigrationStep,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq {
        this
    }
}

mod muster_name {
    fn alias(value: muster::Name) -> std::borrow::Cow<'static, str> {
        value
    }
}

mod muster_overrides {
    fn new() -> muster::Overrides {
        <muster::Overrides>::new()
    }
    fn set<T, M>(this: muster::Overrides, target: &str, value: T) -> muster::Overrides
    where
        T: muster::Reflect<M>,
    {
        <muster::Overrides>::set::<T, M>(this, target, value)
    }
    fn set_value(
        this: muster::Overrides,
        target: &str,
        value: impl Into<muster::Value>,
    ) -> muster::Overrides {
        <muster::Overrides>::set_value(this, target, value)
    }
    fn traits_0(
        this: muster::Overrides,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Default {
        this
    }
}

mod muster_owned_value {
    fn new<T, M>(value: T) -> muster::OwnedValue
    where
        T: muster::Reflect<M>,
    {
        <muster::OwnedValue>::new::<T, M>(value)
    }
    fn type_info(this: &muster::OwnedValue) -> &'static muster::TypeInfo {
        <muster::OwnedValue>::type_info(this)
    }
    fn view<'this>(this: &'this muster::OwnedValue) -> muster::ValueRef<'this> {
        <muster::OwnedValue>::view(this)
    }
    fn view_mut<'this>(this: &'this mut muster::OwnedValue) -> muster::ValueMut<'this> {
        <muster::OwnedValue>::view_mut(this)
    }
    fn downcast<T>(this: muster::OwnedValue) -> Result<T, muster::OwnedValue>
    where
        T: std::any::Any,
    {
        <muster::OwnedValue>::downcast::<T>(this)
    }
    fn traits_0(
        this: muster::OwnedValue,
    ) -> impl Send + Sync + Unpin + Clone + PartialEq + std::fmt::Debug {
        this
    }
}

mod muster_param_info {
    fn name(this: &muster::ParamInfo) -> &'static str {
        <muster::ParamInfo>::name(this)
    }
    fn type_info(this: &muster::ParamInfo) -> &'static muster::TypeInfo {
        <muster::ParamInfo>::type_info(this)
    }
    fn traits_0(
        this: muster::ParamInfo,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone {
        this
    }
}

mod muster_partial {
    fn new(info: &'static muster::TypeInfo, value: muster::Value) -> muster::Partial {
        <muster::Partial>::new(info, value)
    }
    fn type_info(this: &muster::Partial) -> &'static muster::TypeInfo {
        <muster::Partial>::type_info(this)
    }
    fn value<'this>(this: &'this muster::Partial) -> &'this muster::Value {
        <muster::Partial>::value(this)
    }
    fn traits_0(
        this: muster::Partial,
    ) -> impl Send + Sync + Unpin + std::fmt::Debug + Clone + PartialEq + Eq {
        this
    }
}

mod muster_pool {
    fn new<A>(
        prefab: &muster::Prefab<A>,
        world: &mut A::World,
        capacity: usize,
        when_empty: muster::WhenEmpty,
    ) -> Result<muster::Pool<A>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::new(prefab, world, capacity, when_empty)
    }
    fn set_prefab<A>(this: &mut muster::Pool<A>, prefab: &muster::Prefab<A>)
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::set_prefab(this, prefab)
    }
    fn capacity<A>(this: &muster::Pool<A>) -> usize
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::capacity(this)
    }
    fn available<A>(this: &muster::Pool<A>) -> usize
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::available(this)
    }
    fn acquire<A>(
        this: &mut muster::Pool<A>,
        world: &mut A::World,
    ) -> Result<muster::Lease, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::acquire(this, world)
    }
    fn release<A>(
        this: &mut muster::Pool<A>,
        world: &mut A::World,
        lease: muster::Lease,
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::release(this, world, lease)
    }
    fn entity<A>(this: &muster::Pool<A>, lease: muster::Lease) -> Result<A::Entity, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::entity(this, lease)
    }
    fn lease_of<A>(this: &muster::Pool<A>, root: A::Entity) -> Option<muster::Lease>
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::lease_of(this, root)
    }
    fn despawn<A>(this: muster::Pool<A>, world: &mut A::World)
    where
        A: muster::Adapter,
    {
        <muster::Pool<A>>::despawn(this, world)
    }
    fn traits_0<A>(this: muster::Pool<A>) -> impl Send + Sync + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::Pool<A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
}

mod muster_prefab {
    fn new<A>(
        factory: &muster::ComponentFactory<A>,
        archetype: impl Into<std::sync::Arc<muster::Archetype>>,
    ) -> Result<muster::Prefab<A>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefab<A>>::new(factory, archetype)
    }
    fn archetype<'this, A>(this: &'this muster::Prefab<A>) -> &'this muster::Archetype
    where
        A: muster::Adapter,
    {
        <muster::Prefab<A>>::archetype(this)
    }
    fn factory<'this, A>(this: &'this muster::Prefab<A>) -> &'this muster::ComponentFactory<A>
    where
        A: muster::Adapter,
    {
        <muster::Prefab<A>>::factory(this)
    }
    fn spawn<A>(this: &muster::Prefab<A>, world: &mut A::World) -> Result<A::Entity, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefab<A>>::spawn(this, world)
    }
    fn spawn_all<A>(
        this: &muster::Prefab<A>,
        world: &mut A::World,
    ) -> Result<Vec<A::Entity>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefab<A>>::spawn_all(this, world)
    }
    fn spawn_batch<A>(
        this: &muster::Prefab<A>,
        world: &mut A::World,
        count: usize,
    ) -> Result<Vec<A::Entity>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefab<A>>::spawn_batch(this, world, count)
    }
    fn spawn_with<A>(
        this: &muster::Prefab<A>,
        world: &mut A::World,
        overrides: &muster::Overrides,
    ) -> Result<A::Entity, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefab<A>>::spawn_with(this, world, overrides)
    }
    fn traits_0<A>(this: muster::Prefab<A>) -> impl Send + Sync + Unpin + Clone + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
}

mod muster_prefabs {
    fn load<A>(
        assets: impl AsRef<std::path::Path>,
        factory: &muster::ComponentFactory<A>,
    ) -> Result<muster::Prefabs<A>, muster::Diagnostics>
    where
        A: muster::Adapter,
    {
        <muster::Prefabs<A>>::load(assets, factory)
    }
    fn names<'this, A>(this: &'this muster::Prefabs<A>) -> impl Iterator<Item = &'this str>
    where
        A: muster::Adapter,
    {
        <muster::Prefabs<A>>::names(this)
    }
    fn get<'this, A>(
        this: &'this muster::Prefabs<A>,
        name: &str,
    ) -> Result<&'this muster::Prefab<A>, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefabs<A>>::get(this, name)
    }
    fn spawn<A>(
        this: &muster::Prefabs<A>,
        world: &mut A::World,
        name: &str,
    ) -> Result<A::Entity, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefabs<A>>::spawn(this, world, name)
    }
    fn spawn_with<A>(
        this: &muster::Prefabs<A>,
        world: &mut A::World,
        name: &str,
        overrides: &muster::Overrides,
    ) -> Result<A::Entity, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::Prefabs<A>>::spawn_with(this, world, name, overrides)
    }
    fn traits_0<A>(this: muster::Prefabs<A>) -> impl Send + Sync + Unpin + Clone + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
}

mod muster_provenance {
    fn public_fields(this: muster::Provenance) {
        let muster::Provenance {
            entity: field_entity,
            component: field_component,
            path: field_path,
            value: field_value,
            set_at: field_set_at,
            ..
        } = this;
        let _: usize = field_entity;
        let _: String = field_component;
        let _: String = field_path;
        let _: muster::Value = field_value;
        let _: Vec<muster::Location> = field_set_at;
    }
    fn traits_0(
        this: muster::Provenance,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone {
        this
    }
}

mod muster_range {
    fn public_fields(this: muster::Range) {
        let muster::Range { min: field_min, max: field_max } = this;
        let _: Option<muster::Value> = field_min;
        let _: Option<muster::Value> = field_max;
    }
    fn contains(this: &muster::Range, number: &muster::Value) -> bool {
        <muster::Range>::contains(this, number)
    }
    fn traits_0(
        this: muster::Range,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Default
    + PartialEq
    + Eq
    + std::fmt::Display {
        this
    }
}

mod muster_receiver {
    fn public_variants(this: muster::Receiver) {
        match this {
            muster::Receiver::None => {}
            muster::Receiver::Ref => {}
            muster::Receiver::Mut => {}
            _ => {}
        }
    }
    fn traits_0(
        this: muster::Receiver,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq {
        this
    }
}

mod muster_reference {
    fn public_variants(this: muster::Reference) {
        match this {
            muster::Reference::Entity { 0: field_0 } => {
                let _: muster::EntityId = field_0;
            }
            muster::Reference::Asset { 0: field_0 } => {
                let _: String = field_0;
            }
            _ => {}
        }
    }
    fn traits_0(
        this: muster::Reference,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq
    + Eq {
        this
    }
}

mod muster_references {
    fn of<A>(factory: &muster::ComponentFactory<A>, world: &A::World) -> muster::References<A>
    where
        A: muster::Adapter,
    {
        <muster::References<A>>::of(factory, world)
    }
    fn held_by<A>(
        factory: &muster::ComponentFactory<A>,
        world: &A::World,
        holder: A::Entity,
    ) -> Vec<muster::Held<A::Entity>>
    where
        A: muster::Adapter,
    {
        <muster::References<A>>::held_by(factory, world, holder)
    }
    fn all<'this, A>(this: &'this muster::References<A>) -> &'this [muster::Held<A::Entity>]
    where
        A: muster::Adapter,
    {
        <muster::References<A>>::all(this)
    }
    fn to<'this, A>(
        this: &'this muster::References<A>,
        target: A::Entity,
    ) -> impl Iterator<Item = &'this muster::Held<A::Entity>>
    where
        A: muster::Adapter,
    {
        <muster::References<A>>::to(this, target)
    }
    fn dangling<'this, A>(
        this: &'this muster::References<A>,
    ) -> impl Iterator<Item = &'this muster::Held<A::Entity>>
    where
        A: muster::Adapter,
    {
        <muster::References<A>>::dangling(this)
    }
    fn unreachable<A>(
        this: &muster::References<A>,
        world: &A::World,
        roots: impl IntoIterator<Item = A::Entity>,
    ) -> Vec<A::Entity>
    where
        A: muster::Adapter,
    {
        <muster::References<A>>::unreachable(this, world, roots)
    }
    fn sweep<A>(
        factory: &muster::ComponentFactory<A>,
        world: &mut A::World,
        roots: impl IntoIterator<Item = A::Entity>,
    ) -> Vec<A::Entity>
    where
        A: muster::Adapter,
    {
        <muster::References<A>>::sweep(factory, world, roots)
    }
    fn traits_0<A>(this: muster::References<A>) -> impl Send + Sync + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::References<A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
}

mod muster_reflect {
    fn type_scalar<This, M>()
    where
        This: muster::Reflect<M>,
    {
        fn has<Bounded>() {}
        has::<This::Scalar>()
    }
    fn type_info<This, M>() -> &'static muster::TypeInfo
    where
        This: muster::Reflect<M>,
    {
        <This as muster::Reflect<M>>::type_info()
    }
}

mod muster_reloaded {
    fn public_fields(this: muster::Reloaded) {
        let muster::Reloaded {
            changed: field_changed,
            instances: field_instances,
            diagnostics: field_diagnostics,
            ..
        } = this;
        let _: Vec<String> = field_changed;
        let _: usize = field_instances;
        let _: muster::Diagnostics = field_diagnostics;
    }
    fn traits_0(
        this: muster::Reloaded,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_rules {
    fn public_variants(this: muster::Rules) {
        match this {
            muster::Rules::Instance => {}
            muster::Rules::Archetype => {}
            muster::Rules::Stored => {}
            _ => {}
        }
    }
    fn traits_0(
        this: muster::Rules,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq
    + Default {
        this
    }
}

mod muster_saved {
    fn public_fields(this: muster::Saved) {
        let muster::Saved { bytes: field_bytes, warnings: field_warnings, .. } = this;
        let _: Vec<u8> = field_bytes;
        let _: muster::Diagnostics = field_warnings;
    }
    fn write(
        this: &muster::Saved,
        path: impl AsRef<std::path::Path>,
    ) -> Result<(), muster::Diagnostics> {
        <muster::Saved>::write(this, path)
    }
    fn traits_0(
        this: muster::Saved,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_scene {
    fn read<'s>(
        path: impl AsRef<std::path::Path>,
        schema: &'s muster::Schema,
        strict: bool,
    ) -> Result<(muster::Scene<'s>, muster::Diagnostics), muster::Diagnostics> {
        <muster::Scene<'s>>::read(path, schema, strict)
    }
    fn of_archetype<'s>(archetype: &'s muster::Archetype, count: usize) -> muster::Scene<'s> {
        <muster::Scene<'s>>::of_archetype(archetype, count)
    }
    fn entity_count<'s>(this: &muster::Scene<'s>) -> usize {
        <muster::Scene<'s>>::entity_count(this)
    }
    fn to_bytes<'s>(
        this: &muster::Scene<'s>,
        format: muster::Format,
    ) -> Result<Vec<u8>, muster::Diagnostics> {
        <muster::Scene<'s>>::to_bytes(this, format)
    }
    fn write<'s>(
        this: &muster::Scene<'s>,
        path: impl AsRef<std::path::Path>,
    ) -> Result<(), muster::Diagnostics> {
        <muster::Scene<'s>>::write(this, path)
    }
    fn traits_0<'s>(
        this: muster::Scene<'s>,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone {
        this
    }
}

mod muster_scene_loader {
    fn new<'a, A>(factory: &'a muster::ComponentFactory<A>) -> muster::SceneLoader<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneLoader<'a, A>>::new(factory)
    }
    fn archetypes<'a, A>(
        this: muster::SceneLoader<'a, A>,
        library: &'a muster::Library,
    ) -> muster::SceneLoader<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneLoader<'a, A>>::archetypes(this, library)
    }
    fn strict<'a, A>(this: muster::SceneLoader<'a, A>) -> muster::SceneLoader<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneLoader<'a, A>>::strict(this)
    }
    fn load_file<'a, A>(
        this: &muster::SceneLoader<'a, A>,
        world: &mut A::World,
        path: impl AsRef<std::path::Path>,
    ) -> Result<muster::Loaded<A>, muster::Diagnostics>
    where
        A: muster::Adapter,
    {
        <muster::SceneLoader<'a, A>>::load_file(this, world, path)
    }
    fn load<'a, A>(
        this: &muster::SceneLoader<'a, A>,
        world: &mut A::World,
        bytes: &[u8],
        format: muster::Format,
    ) -> Result<muster::Loaded<A>, muster::Diagnostics>
    where
        A: muster::Adapter,
    {
        <muster::SceneLoader<'a, A>>::load(this, world, bytes, format)
    }
    fn traits_0<'a, A>(this: muster::SceneLoader<'a, A>) -> impl Send + Sync + Unpin
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<'a, A>(this: muster::SceneLoader<'a, A>) -> impl std::fmt::Debug
    where
        A: muster::Adapter,
        A: std::fmt::Debug + muster::Adapter,
    {
        this
    }
}

mod muster_scene_saver {
    fn new<'a, A>(factory: &'a muster::ComponentFactory<A>) -> muster::SceneSaver<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneSaver<'a, A>>::new(factory)
    }
    fn only<'a, A>(
        this: muster::SceneSaver<'a, A>,
        entities: impl IntoIterator<Item = A::Entity>,
    ) -> muster::SceneSaver<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneSaver<'a, A>>::only(this, entities)
    }
    fn compact<'a, A>(this: muster::SceneSaver<'a, A>) -> muster::SceneSaver<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneSaver<'a, A>>::compact(this)
    }
    fn as_level<'a, A>(this: muster::SceneSaver<'a, A>) -> muster::SceneSaver<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneSaver<'a, A>>::as_level(this)
    }
    fn keeping_comments<'a, A>(
        this: muster::SceneSaver<'a, A>,
        path: &std::path::Path,
        bytes: &[u8],
        entities: Vec<A::Entity>,
    ) -> muster::SceneSaver<'a, A>
    where
        A: muster::Adapter,
    {
        <muster::SceneSaver<'a, A>>::keeping_comments(this, path, bytes, entities)
    }
    fn save<'a, A>(
        this: &muster::SceneSaver<'a, A>,
        world: &A::World,
        format: muster::Format,
    ) -> Result<muster::Saved, muster::Diagnostics>
    where
        A: muster::Adapter,
    {
        <muster::SceneSaver<'a, A>>::save(this, world, format)
    }
    fn save_file<'a, A>(
        this: &muster::SceneSaver<'a, A>,
        world: &A::World,
        path: impl AsRef<std::path::Path>,
    ) -> Result<muster::Saved, muster::Diagnostics>
    where
        A: muster::Adapter,
    {
        <muster::SceneSaver<'a, A>>::save_file(this, world, path)
    }
    fn traits_0<'a, A>(this: muster::SceneSaver<'a, A>) -> impl Send + Sync
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<'a, A>(this: muster::SceneSaver<'a, A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
    fn traits_2<'a, A>(this: muster::SceneSaver<'a, A>) -> impl std::fmt::Debug
    where
        A: muster::Adapter,
        A: std::fmt::Debug + muster::Adapter,
        A::Entity: std::fmt::Debug,
    {
        this
    }
}

mod muster_schema {
    fn new(list: String, types: Vec<muster::TypeSchema>, removed: Vec<String>) -> muster::Schema {
        <muster::Schema>::new(list, types, removed)
    }
    fn list<'this>(this: &'this muster::Schema) -> &'this str {
        <muster::Schema>::list(this)
    }
    fn types<'this>(this: &'this muster::Schema) -> &'this [muster::TypeSchema] {
        <muster::Schema>::types(this)
    }
    fn components<'this>(
        this: &'this muster::Schema,
    ) -> impl Iterator<Item = &'this muster::TypeSchema> {
        <muster::Schema>::components(this)
    }
    fn removed<'this>(this: &'this muster::Schema) -> &'this [String] {
        <muster::Schema>::removed(this)
    }
    fn find<'this>(this: &'this muster::Schema, name: &str) -> Option<&'this muster::TypeSchema> {
        <muster::Schema>::find(this, name)
    }
    fn traits_0(
        this: muster::Schema,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Default
    + PartialEq {
        this
    }
}

mod muster_schema_guard {
    fn new<'a>(
        schema: &'a muster::Schema,
        assets: impl AsRef<std::path::Path>,
    ) -> muster::SchemaGuard<'a> {
        <muster::SchemaGuard<'a>>::new(schema, assets)
    }
    fn file<'a>(
        this: muster::SchemaGuard<'a>,
        file: impl Into<std::path::PathBuf>,
    ) -> muster::SchemaGuard<'a> {
        <muster::SchemaGuard<'a>>::file(this, file)
    }
    fn accept_breaking<'a>(
        this: muster::SchemaGuard<'a>,
        accept_breaking: bool,
    ) -> muster::SchemaGuard<'a> {
        <muster::SchemaGuard<'a>>::accept_breaking(this, accept_breaking)
    }
    fn check<'a>(this: &muster::SchemaGuard<'a>) -> Result<(), muster::Diagnostics> {
        <muster::SchemaGuard<'a>>::check(this)
    }
    fn update<'a>(
        this: &muster::SchemaGuard<'a>,
    ) -> Result<muster::SchemaUpdate, muster::Diagnostics> {
        <muster::SchemaGuard<'a>>::update(this)
    }
    fn traits_0<'a>(
        this: muster::SchemaGuard<'a>,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone {
        this
    }
}

mod muster_schema_update {
    fn public_fields(this: muster::SchemaUpdate) {
        let muster::SchemaUpdate { changed: field_changed, notes: field_notes, .. } = this;
        let _: bool = field_changed;
        let _: Vec<String> = field_notes;
    }
    fn traits_0(
        this: muster::SchemaUpdate,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_set_text {
    fn set_text<'p, This>(
        this: &mut This,
        path: impl Into<muster::FieldKey<'p>>,
        text: &str,
    ) -> Result<(), muster::Error>
    where
        This: muster::SetText,
    {
        <This as muster::SetText>::set_text(this, path, text)
    }
}

mod muster_spark_archetype {
    fn read<'s>(
        path: impl AsRef<std::path::Path>,
        schema: &'s muster::Schema,
    ) -> Result<(muster::SparkArchetype<'s>, muster::Diagnostics), muster::Diagnostics> {
        <muster::SparkArchetype<'s>>::read(path, schema)
    }
    fn set<'s>(
        this: &mut muster::SparkArchetype<'s>,
        target: &str,
        spelt: &str,
    ) -> Result<(), muster::Diagnostics> {
        <muster::SparkArchetype<'s>>::set(this, target, spelt)
    }
    fn to_ron<'s>(this: &muster::SparkArchetype<'s>) -> String {
        <muster::SparkArchetype<'s>>::to_ron(this)
    }
    fn write<'s>(
        this: &muster::SparkArchetype<'s>,
        path: impl AsRef<std::path::Path>,
    ) -> Result<(), muster::Diagnostic> {
        <muster::SparkArchetype<'s>>::write(this, path)
    }
    fn resolve<'s>(
        this: &muster::SparkArchetype<'s>,
    ) -> Result<std::sync::Arc<muster::Archetype>, muster::Diagnostics> {
        <muster::SparkArchetype<'s>>::resolve(this)
    }
    fn traits_0<'s>(
        this: muster::SparkArchetype<'s>,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone {
        this
    }
}

mod muster_subject {
    fn public_variants(this: muster::Subject) {
        match this {
            muster::Subject::Archetype { 0: field_0 } => {
                let _: String = field_0;
            }
            muster::Subject::Component { 0: field_0 } => {
                let _: String = field_0;
            }
            muster::Subject::Field { 0: field_0, 1: field_1 } => {
                let _: String = field_0;
                let _: String = field_1;
            }
            muster::Subject::Asset { 0: field_0 } => {
                let _: String = field_0;
            }
            _ => {}
        }
    }
    fn traits_0(
        this: muster::Subject,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq
    + Eq {
        this
    }
}

mod muster_tagged {
    fn new<'a>(component: muster::ValueRef<'a>) -> muster::Tagged<'a> {
        <muster::Tagged<'a>>::new(component)
    }
    fn without_null<'a>(this: muster::Tagged<'a>) -> muster::Tagged<'a> {
        <muster::Tagged<'a>>::without_null(this)
    }
    fn traits_0<'a>(this: muster::Tagged<'a>) -> impl Unpin + std::fmt::Debug + Clone + Copy {
        this
    }
    fn traits_1(this: muster::Tagged<'_>) -> impl serde::ser::Serialize {
        this
    }
}

mod muster_tagged_seed {
    fn public_fields<'a>(this: muster::TaggedSeed<'a>) {
        let muster::TaggedSeed { 0: field_0 } = this;
        let _: &'a muster::TypeRegistry = field_0;
    }
    fn traits_0<'a>(
        this: muster::TaggedSeed<'a>,
    ) -> impl Send + Sync + Unpin + std::fmt::Debug + Clone + Copy {
        this
    }
    fn traits_1<'de>(this: muster::TaggedSeed<'_>) -> impl serde::de::DeserializeSeed<'de> {
        this
    }
}

mod muster_type_info {
    fn call(
        this: &muster::TypeInfo,
        method: &str,
        args: &[muster::Value],
    ) -> Result<muster::Value, muster::Error> {
        <muster::TypeInfo>::call(this, method, args)
    }
    fn of<T, M>() -> &'static muster::TypeInfo
    where
        T: muster::Reflect<M>,
    {
        <muster::TypeInfo>::of::<T, M>()
    }
    fn name(this: &muster::TypeInfo) -> &'static str {
        <muster::TypeInfo>::name(this)
    }
    fn display_name(this: &muster::TypeInfo) -> &'static str {
        <muster::TypeInfo>::display_name(this)
    }
    fn tooltip(this: &muster::TypeInfo) -> Option<&'static str> {
        <muster::TypeInfo>::tooltip(this)
    }
    fn category(this: &muster::TypeInfo) -> Option<&'static str> {
        <muster::TypeInfo>::category(this)
    }
    fn aliases<'this>(this: &'this muster::TypeInfo) -> &'this [&'static str] {
        <muster::TypeInfo>::aliases(this)
    }
    fn data<D>(this: &muster::TypeInfo) -> Option<&'static D>
    where
        D: std::any::Any,
    {
        <muster::TypeInfo>::data::<D>(this)
    }
    fn id(this: &muster::TypeInfo) -> std::any::TypeId {
        <muster::TypeInfo>::id(this)
    }
    fn size(this: &muster::TypeInfo) -> usize {
        <muster::TypeInfo>::size(this)
    }
    fn alignment(this: &muster::TypeInfo) -> usize {
        <muster::TypeInfo>::alignment(this)
    }
    fn version(this: &muster::TypeInfo) -> u32 {
        <muster::TypeInfo>::version(this)
    }
    fn is_component(this: &muster::TypeInfo) -> bool {
        <muster::TypeInfo>::is_component(this)
    }
    fn field_type<'this>(this: &'this muster::TypeInfo) -> &'this muster::FieldType {
        <muster::TypeInfo>::field_type(this)
    }
    fn fields<'this>(this: &'this muster::TypeInfo) -> &'this [muster::FieldInfo] {
        <muster::TypeInfo>::fields(this)
    }
    fn own_fields<'this>(
        this: &'this muster::TypeInfo,
    ) -> impl Iterator<Item = &'this muster::FieldInfo> {
        <muster::TypeInfo>::own_fields(this)
    }
    fn field<'this>(this: &'this muster::TypeInfo, name: &str) -> Option<&'this muster::FieldInfo> {
        <muster::TypeInfo>::field(this, name)
    }
    fn variants<'this>(this: &'this muster::TypeInfo) -> &'this [muster::VariantInfo] {
        <muster::TypeInfo>::variants(this)
    }
    fn variant<'this>(
        this: &'this muster::TypeInfo,
        name: &str,
    ) -> Option<&'this muster::VariantInfo> {
        <muster::TypeInfo>::variant(this, name)
    }
    fn methods<'this>(this: &'this muster::TypeInfo) -> &'this [muster::MethodInfo] {
        <muster::TypeInfo>::methods(this)
    }
    fn own_methods<'this>(
        this: &'this muster::TypeInfo,
    ) -> impl Iterator<Item = &'this muster::MethodInfo> {
        <muster::TypeInfo>::own_methods(this)
    }
    fn method<'this>(
        this: &'this muster::TypeInfo,
        name: &str,
    ) -> Option<&'this muster::MethodInfo> {
        <muster::TypeInfo>::method(this, name)
    }
    fn bases(this: &muster::TypeInfo) -> impl Iterator<Item = &'static muster::TypeInfo> {
        <muster::TypeInfo>::bases(this)
    }
    fn is_a(this: &muster::TypeInfo, other: &muster::TypeInfo) -> bool {
        <muster::TypeInfo>::is_a(this, other)
    }
    fn implements(this: &muster::TypeInfo, name: &str) -> bool {
        <muster::TypeInfo>::implements(this, name)
    }
    fn holds_entities(this: &muster::TypeInfo) -> bool {
        <muster::TypeInfo>::holds_entities(this)
    }
    fn schema(this: &'static muster::TypeInfo) -> &'static muster::Schema {
        <muster::TypeInfo>::schema(this)
    }
    fn create(this: &'static muster::TypeInfo) -> Result<muster::OwnedValue, muster::Error> {
        <muster::TypeInfo>::create(this)
    }
    fn create_from(
        this: &'static muster::TypeInfo,
        value: &muster::Value,
        rules: muster::Rules,
    ) -> Result<muster::OwnedValue, muster::Error> {
        <muster::TypeInfo>::create_from(this, value, rules)
    }
    fn traits_0(
        this: muster::TypeInfo,
    ) -> impl Send + Sync + Unpin + PartialEq + Eq + std::fmt::Debug {
        this
    }
    fn traits_1<'a>(this: muster::ComponentKey<'a>) -> impl From<&'a muster::TypeInfo> {
        this
    }
}

mod muster_type_registry {
    fn components<'this>(this: &'this muster::TypeRegistry) -> &'this [&'static muster::TypeInfo] {
        <muster::TypeRegistry>::components(this)
    }
    fn types<'this>(this: &'this muster::TypeRegistry) -> &'this [&'static muster::TypeInfo] {
        <muster::TypeRegistry>::types(this)
    }
    fn by_name(this: &muster::TypeRegistry, name: &str) -> Option<&'static muster::TypeInfo> {
        <muster::TypeRegistry>::by_name(this, name)
    }
    fn by_id(
        this: &muster::TypeRegistry,
        id: std::any::TypeId,
    ) -> Option<&'static muster::TypeInfo> {
        <muster::TypeRegistry>::by_id(this, id)
    }
    fn group_of<'this>(
        this: &'this muster::TypeRegistry,
        component: &muster::TypeInfo,
    ) -> Option<&'this str> {
        <muster::TypeRegistry>::group_of(this, component)
    }
    fn derived_from(
        this: &muster::TypeRegistry,
        base: &muster::TypeInfo,
    ) -> impl Iterator<Item = &'static muster::TypeInfo> {
        <muster::TypeRegistry>::derived_from(this, base)
    }
    fn create(
        this: &muster::TypeRegistry,
        name: &str,
    ) -> Result<muster::OwnedValue, muster::Error> {
        <muster::TypeRegistry>::create(this, name)
    }
    fn schema<'this>(this: &'this muster::TypeRegistry) -> &'this muster::Schema {
        <muster::TypeRegistry>::schema(this)
    }
    fn traits_0(this: muster::TypeRegistry) -> impl Send + Sync + Unpin + std::fmt::Debug {
        this
    }
}

mod muster_type_schema {
    fn public_fields(this: muster::TypeSchema) {
        let muster::TypeSchema {
            name: field_name,
            aliases: field_aliases,
            component: field_component,
            version: field_version,
            labels: field_labels,
            default: field_default,
            bases: field_bases,
            fields: field_fields,
            removed: field_removed,
            variants: field_variants,
            migrations: field_migrations,
            ..
        } = this;
        let _: String = field_name;
        let _: Vec<String> = field_aliases;
        let _: bool = field_component;
        let _: u32 = field_version;
        let _: muster::Labels = field_labels;
        let _: Option<muster::Value> = field_default;
        let _: Vec<String> = field_bases;
        let _: Vec<muster::FieldSchema> = field_fields;
        let _: Vec<String> = field_removed;
        let _: Vec<muster::VariantSchema> = field_variants;
        let _: Vec<muster::Migration> = field_migrations;
    }
    fn variant<'this>(
        this: &'this muster::TypeSchema,
        name: &str,
    ) -> Option<&'this muster::VariantSchema> {
        <muster::TypeSchema>::variant(this, name)
    }
    fn all_fields<'this>(
        this: &'this muster::TypeSchema,
    ) -> impl Iterator<Item = &'this muster::FieldSchema> {
        <muster::TypeSchema>::all_fields(this)
    }
    fn traits_0(
        this: muster::TypeSchema,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Default
    + PartialEq {
        this
    }
}

mod muster_upgrade {
    fn plan(
        assets: &std::path::Path,
        paths: &[std::path::PathBuf],
        schema: &muster::Schema,
        assume_old: bool,
    ) -> Result<muster::Upgrade, muster::Diagnostics> {
        <muster::Upgrade>::plan(assets, paths, schema, assume_old)
    }
    fn files<'this>(
        this: &'this muster::Upgrade,
    ) -> impl ExactSizeIterator<Item = (&'this std::path::Path, &'this [muster::Diagnostic])> {
        <muster::Upgrade>::files(this)
    }
    fn apply(this: &muster::Upgrade) -> Result<(), muster::Diagnostics> {
        <muster::Upgrade>::apply(this)
    }
    fn traits_0(
        this: muster::Upgrade,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_value {
    fn public_variants(this: muster::Value) {
        match this {
            muster::Value::Bool { 0: field_0 } => {
                let _: bool = field_0;
            }
            muster::Value::Int { 0: field_0 } => {
                let _: i128 = field_0;
            }
            muster::Value::BigUInt { 0: field_0 } => {
                let _: u128 = field_0;
            }
            muster::Value::F32 { 0: field_0 } => {
                let _: f32 = field_0;
            }
            muster::Value::F64 { 0: field_0 } => {
                let _: f64 = field_0;
            }
            muster::Value::Char { 0: field_0 } => {
                let _: char = field_0;
            }
            muster::Value::String { 0: field_0 } => {
                let _: String = field_0;
            }
            muster::Value::Duration { 0: field_0 } => {
                let _: std::time::Duration = field_0;
            }
            muster::Value::Entity { 0: field_0 } => {
                let _: Option<muster::EntityId> = field_0;
            }
            muster::Value::Option { 0: field_0 } => {
                let _: Option<Box<muster::Value>> = field_0;
            }
            muster::Value::Struct { 0: field_0 } => {
                let _: Vec<(muster::Name, muster::Value)> = field_0;
            }
            muster::Value::Tuple { 0: field_0 } => {
                let _: Vec<muster::Value> = field_0;
            }
            muster::Value::Variant { 0: field_0, 1: field_1 } => {
                let _: muster::Name = field_0;
                let _: Box<muster::Value> = field_1;
            }
            muster::Value::List { 0: field_0 } => {
                let _: Vec<muster::Value> = field_0;
            }
            muster::Value::Map { 0: field_0 } => {
                let _: Vec<(muster::Value, muster::Value)> = field_0;
            }
            muster::Value::Unreflected => {}
            _ => {}
        }
    }
    fn of<T, M>(value: &T) -> muster::Value
    where
        T: muster::Reflect<M>,
    {
        <muster::Value>::of::<T, M>(value)
    }
    const EMPTY: muster::Value = <muster::Value>::EMPTY;
    fn fields<N>(fields: impl IntoIterator<Item = (N, muster::Value)>) -> muster::Value
    where
        N: Into<muster::Name>,
    {
        <muster::Value>::fields::<N>(fields)
    }
    fn variant(name: impl Into<muster::Name>) -> muster::Value {
        <muster::Value>::variant(name)
    }
    fn field<'this>(this: &'this muster::Value, name: &str) -> Option<&'this muster::Value> {
        <muster::Value>::field(this, name)
    }
    fn take_field(this: &mut muster::Value, name: &str) -> Option<muster::Value> {
        <muster::Value>::take_field(this, name)
    }
    fn set_field(
        this: &mut muster::Value,
        name: impl Into<muster::Name>,
        value: impl Into<muster::Value>,
    ) -> bool {
        <muster::Value>::set_field(this, name, value)
    }
    fn as_f64(this: &muster::Value) -> Option<f64> {
        <muster::Value>::as_f64(this)
    }
    fn as_str<'this>(this: &'this muster::Value) -> Option<&'this str> {
        <muster::Value>::as_str(this)
    }
    fn diff(this: &muster::Value, new: &muster::Value) -> Option<muster::Value> {
        <muster::Value>::diff(this, new)
    }
    fn walk_mut(this: &mut muster::Value, visit: &mut dyn FnMut(&mut muster::Value)) {
        <muster::Value>::walk_mut(this, visit)
    }
    fn traits_0(
        this: muster::Value,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Display
    + std::fmt::Debug
    + Clone
    + Ord
    + PartialOrd
    + PartialEq
    + Eq
    + From<bool>
    + From<i128>
    + From<i8>
    + From<i16>
    + From<i32>
    + From<i64>
    + From<u8>
    + From<u16>
    + From<u32>
    + From<u64>
    + From<isize>
    + From<usize>
    + From<u128>
    + From<f32>
    + From<f64>
    + From<char>
    + From<String>
    + From<&'static str>
    + From<std::time::Duration>
    + From<muster::EntityId> {
        this
    }
}

mod muster_value_mut {
    fn remap_entities(
        this: &mut muster::ValueMut<'_>,
        remap: impl FnMut(muster::EntityId) -> Option<muster::EntityId>,
    ) -> Result<(), muster::Error> {
        <muster::ValueMut<'_>>::remap_entities(this, remap)
    }
    fn new<'a, T, M>(value: &'a mut T) -> muster::ValueMut<'a>
    where
        T: muster::Reflect<M>,
    {
        <muster::ValueMut<'a>>::new::<T, M>(value)
    }
    fn with_rules<'a>(this: muster::ValueMut<'a>, rules: muster::Rules) -> muster::ValueMut<'a> {
        <muster::ValueMut<'a>>::with_rules(this, rules)
    }
    fn type_info<'a>(this: &muster::ValueMut<'a>) -> &'static muster::TypeInfo {
        <muster::ValueMut<'a>>::type_info(this)
    }
    fn view<'this, 'a>(this: &'this muster::ValueMut<'a>) -> muster::ValueRef<'this> {
        <muster::ValueMut<'a>>::view(this)
    }
    fn reborrow<'this, 'a>(this: &'this mut muster::ValueMut<'a>) -> muster::ValueMut<'this> {
        <muster::ValueMut<'a>>::reborrow(this)
    }
    fn downcast<'a, T>(this: muster::ValueMut<'a>) -> Option<&'a mut T>
    where
        T: std::any::Any,
    {
        <muster::ValueMut<'a>>::downcast::<T>(this)
    }
    fn set<'a, 'p, T>(
        this: &mut muster::ValueMut<'a>,
        path: impl Into<muster::FieldKey<'p>>,
        value: T,
    ) -> Result<(), muster::Error>
    where
        T: std::any::Any,
    {
        <muster::ValueMut<'a>>::set::<T>(this, path, value)
    }
    fn set_value<'a, 'p>(
        this: &mut muster::ValueMut<'a>,
        path: impl Into<muster::FieldKey<'p>>,
        value: &muster::Value,
    ) -> Result<(), muster::Error> {
        <muster::ValueMut<'a>>::set_value(this, path, value)
    }
    fn apply<'a>(
        this: &mut muster::ValueMut<'a>,
        partial: &muster::Partial,
    ) -> Result<(), muster::Error> {
        <muster::ValueMut<'a>>::apply(this, partial)
    }
    fn copy_from<'a>(
        this: &mut muster::ValueMut<'a>,
        source: muster::ValueRef<'_>,
    ) -> Result<(), muster::Error> {
        <muster::ValueMut<'a>>::copy_from(this, source)
    }
    fn into_base<'a>(
        this: muster::ValueMut<'a>,
        base: &muster::TypeInfo,
    ) -> Option<muster::ValueMut<'a>> {
        <muster::ValueMut<'a>>::into_base(this, base)
    }
    fn call(
        this: &mut muster::ValueMut<'_>,
        method: &str,
        args: &[muster::Value],
    ) -> Result<muster::Value, muster::Error> {
        <muster::ValueMut<'_>>::call(this, method, args)
    }
    fn traits_0<'a>(this: muster::ValueMut<'a>) -> impl Unpin {
        this
    }
    fn traits_1(this: muster::ValueMut<'_>) -> impl std::fmt::Debug {
        this
    }
}

mod muster_value_ref {
    fn references(this: muster::ValueRef<'_>) -> Vec<(String, muster::Reference)> {
        <muster::ValueRef<'_>>::references(this)
    }
    fn new<'a, T, M>(value: &'a T) -> muster::ValueRef<'a>
    where
        T: muster::Reflect<M>,
    {
        <muster::ValueRef<'a>>::new::<T, M>(value)
    }
    fn type_info<'a>(this: muster::ValueRef<'a>) -> &'static muster::TypeInfo {
        <muster::ValueRef<'a>>::type_info(this)
    }
    fn downcast<'a, T>(this: muster::ValueRef<'a>) -> Option<&'a T>
    where
        T: std::any::Any,
    {
        <muster::ValueRef<'a>>::downcast::<T>(this)
    }
    fn variant<'a>(this: muster::ValueRef<'a>) -> Option<&'static muster::VariantInfo> {
        <muster::ValueRef<'a>>::variant(this)
    }
    fn field<'a>(
        this: muster::ValueRef<'a>,
        field: &muster::FieldInfo,
    ) -> Option<muster::ValueRef<'a>> {
        <muster::ValueRef<'a>>::field(this, field)
    }
    fn get<'a, 'p, T>(
        this: muster::ValueRef<'a>,
        path: impl Into<muster::FieldKey<'p>>,
    ) -> Result<T, muster::Error>
    where
        T: std::any::Any + Clone,
    {
        <muster::ValueRef<'a>>::get::<T>(this, path)
    }
    fn get_value<'a, 'p>(
        this: muster::ValueRef<'a>,
        path: impl Into<muster::FieldKey<'p>>,
    ) -> Result<muster::Value, muster::Error> {
        <muster::ValueRef<'a>>::get_value(this, path)
    }
    fn type_at<'a, 'p>(
        this: muster::ValueRef<'a>,
        path: impl Into<muster::FieldKey<'p>>,
    ) -> Result<&'static muster::TypeInfo, muster::Error> {
        <muster::ValueRef<'a>>::type_at(this, path)
    }
    fn to_value<'a>(this: muster::ValueRef<'a>) -> muster::Value {
        <muster::ValueRef<'a>>::to_value(this)
    }
    fn to_saved_value<'a>(this: muster::ValueRef<'a>) -> muster::Value {
        <muster::ValueRef<'a>>::to_saved_value(this)
    }
    fn to_owned_value<'a>(this: muster::ValueRef<'a>) -> muster::OwnedValue {
        <muster::ValueRef<'a>>::to_owned_value(this)
    }
    fn diff<'a>(
        this: muster::ValueRef<'a>,
        new: muster::ValueRef<'_>,
    ) -> Result<Option<muster::Partial>, muster::Error> {
        <muster::ValueRef<'a>>::diff(this, new)
    }
    fn as_base<'a>(
        this: muster::ValueRef<'a>,
        base: &muster::TypeInfo,
    ) -> Option<muster::ValueRef<'a>> {
        <muster::ValueRef<'a>>::as_base(this, base)
    }
    fn call(
        this: muster::ValueRef<'_>,
        method: &str,
        args: &[muster::Value],
    ) -> Result<muster::Value, muster::Error> {
        <muster::ValueRef<'_>>::call(this, method, args)
    }
    fn traits_0<'a>(this: muster::ValueRef<'a>) -> impl Unpin + Clone + Copy {
        this
    }
    fn traits_1(this: muster::ValueRef<'_>) -> impl PartialEq + std::fmt::Debug {
        this
    }
}

mod muster_variant_info {
    fn name(this: &muster::VariantInfo) -> &'static str {
        <muster::VariantInfo>::name(this)
    }
    fn display_name(this: &muster::VariantInfo) -> &'static str {
        <muster::VariantInfo>::display_name(this)
    }
    fn tooltip(this: &muster::VariantInfo) -> Option<&'static str> {
        <muster::VariantInfo>::tooltip(this)
    }
    fn category(this: &muster::VariantInfo) -> Option<&'static str> {
        <muster::VariantInfo>::category(this)
    }
    fn aliases<'this>(this: &'this muster::VariantInfo) -> &'this [&'static str] {
        <muster::VariantInfo>::aliases(this)
    }
    fn data<D>(this: &muster::VariantInfo) -> Option<&'static D>
    where
        D: std::any::Any,
    {
        <muster::VariantInfo>::data::<D>(this)
    }
    fn fields<'this>(this: &'this muster::VariantInfo) -> &'this [muster::FieldInfo] {
        <muster::VariantInfo>::fields(this)
    }
    fn traits_0(this: muster::VariantInfo) -> impl Send + Sync + Unpin + std::fmt::Debug {
        this
    }
}

mod muster_variant_schema {
    fn public_fields(this: muster::VariantSchema) {
        let muster::VariantSchema {
            name: field_name,
            aliases: field_aliases,
            labels: field_labels,
            fields: field_fields,
            removed: field_removed,
            ..
        } = this;
        let _: String = field_name;
        let _: Vec<String> = field_aliases;
        let _: muster::Labels = field_labels;
        let _: Vec<muster::FieldSchema> = field_fields;
        let _: Vec<String> = field_removed;
    }
    fn traits_0(
        this: muster::VariantSchema,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Default
    + PartialEq {
        this
    }
}

mod muster_visible_when {
    fn public_fields(this: muster::VisibleWhen) {
        let muster::VisibleWhen { field: field_field, values: field_values, .. } = this;
        let _: String = field_field;
        let _: Vec<muster::Value> = field_values;
    }
    fn new(field: impl Into<String>, values: Vec<muster::Value>) -> muster::VisibleWhen {
        <muster::VisibleWhen>::new(field, values)
    }
    fn holds_for(this: &muster::VisibleWhen, sibling: &muster::Value) -> bool {
        <muster::VisibleWhen>::holds_for(this, sibling)
    }
    fn traits_0(
        this: muster::VisibleWhen,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + PartialEq
    + Eq {
        this
    }
}

mod muster_watcher {
    fn new(
        folder: impl AsRef<std::path::Path>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<muster::Watcher, muster::Diagnostic> {
        <muster::Watcher>::new(folder, wake)
    }
    fn take_change(this: &muster::Watcher) -> bool {
        <muster::Watcher>::take_change(this)
    }
    fn traits_0(
        this: muster::Watcher,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_when_empty {
    fn public_variants(this: muster::WhenEmpty) {
        match this {
            muster::WhenEmpty::Grow => {}
            muster::WhenEmpty::Refuse => {}
            _ => {}
        }
    }
    fn traits_0(
        this: muster::WhenEmpty,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq {
        this
    }
}

mod muster_workspace {
    fn set<S>(
        this: &muster::Workspace<'_>,
        path: &std::path::Path,
        settings: &[S],
    ) -> Result<muster::Changes, muster::Diagnostics>
    where
        S: AsRef<str>,
    {
        <muster::Workspace<'_>>::set::<S>(this, path, settings)
    }
    fn unset<S>(
        this: &muster::Workspace<'_>,
        path: &std::path::Path,
        targets: &[S],
    ) -> Result<muster::Changes, muster::Diagnostics>
    where
        S: AsRef<str>,
    {
        <muster::Workspace<'_>>::unset::<S>(this, path, targets)
    }
    fn remove<S>(
        this: &muster::Workspace<'_>,
        path: &std::path::Path,
        components: &[S],
    ) -> Result<muster::Changes, muster::Diagnostics>
    where
        S: AsRef<str>,
    {
        <muster::Workspace<'_>>::remove::<S>(this, path, components)
    }
    fn create(
        this: &muster::Workspace<'_>,
        name: &str,
        parents: &[String],
        components: &[String],
        category: Option<&str>,
    ) -> Result<muster::Changes, muster::Diagnostics> {
        <muster::Workspace<'_>>::create(this, name, parents, components, category)
    }
    fn rename(
        this: &muster::Workspace<'_>,
        old: &str,
        new: &str,
        move_file: bool,
    ) -> Result<muster::Changes, muster::Diagnostics> {
        <muster::Workspace<'_>>::rename(this, old, new, move_file)
    }
    fn repair(this: &muster::Workspace<'_>, paths: &[std::path::PathBuf]) -> muster::Changes {
        <muster::Workspace<'_>>::repair(this, paths)
    }
    fn export(
        this: &muster::Workspace<'_>,
        names: &[String],
        family: Option<&str>,
        fields: &[String],
    ) -> Result<String, muster::Diagnostics> {
        <muster::Workspace<'_>>::export(this, names, family, fields)
    }
    fn import(
        this: &muster::Workspace<'_>,
        sheet: &std::path::Path,
    ) -> Result<muster::Changes, muster::Diagnostics> {
        <muster::Workspace<'_>>::import(this, sheet)
    }
    fn new<'s>(
        assets: impl Into<std::path::PathBuf>,
        schema: &'s muster::Schema,
    ) -> muster::Workspace<'s> {
        <muster::Workspace<'s>>::new(assets, schema)
    }
    fn overlay<'s>(
        this: &mut muster::Workspace<'s>,
        path: impl Into<std::path::PathBuf>,
        text: &str,
    ) {
        <muster::Workspace<'s>>::overlay(this, path, text)
    }
    fn text<'s>(
        this: &muster::Workspace<'s>,
        path: &std::path::Path,
    ) -> Result<String, muster::Diagnostic> {
        <muster::Workspace<'s>>::text(this, path)
    }
    fn save<'s>(
        this: &muster::Workspace<'s>,
        path: &std::path::Path,
        text: &str,
    ) -> muster::Changes {
        <muster::Workspace<'s>>::save(this, path, text)
    }
    fn library<'s>(this: &muster::Workspace<'s>) -> muster::Library {
        <muster::Workspace<'s>>::library(this)
    }
    fn diagnostics<'s>(this: &muster::Workspace<'s>) -> muster::Diagnostics {
        <muster::Workspace<'s>>::diagnostics(this)
    }
    fn usages<'s>(
        this: &muster::Workspace<'s>,
        subject: &muster::Subject,
    ) -> Vec<muster::Location> {
        <muster::Workspace<'s>>::usages(this, subject)
    }
    fn missing_assets<'s>(
        this: &muster::Workspace<'s>,
        paths: &[std::path::PathBuf],
    ) -> muster::Diagnostics {
        <muster::Workspace<'s>>::missing_assets(this, paths)
    }
    fn traits_0<'s>(
        this: muster::Workspace<'s>,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone {
        this
    }
}

mod muster_adapter_annex {
    fn traits_0(
        this: muster::adapter::Annex,
    ) -> impl Send + Sync + Unpin + Clone + Default + std::fmt::Debug {
        this
    }
}

mod muster_adapter_any_box {
    fn alias(value: muster::adapter::AnyBox) -> Box<dyn std::any::Any + Send + Sync> {
        value
    }
}

mod muster_adapter_column {
    fn new<T>() -> muster::adapter::Column
    where
        T: std::any::Any + Default,
    {
        <muster::adapter::Column>::new::<T>()
    }
    fn traits_0(this: muster::adapter::Column) -> impl Unpin + std::fmt::Debug {
        this
    }
}

mod muster_adapter_rows {
    fn from_slice<'w, T>(
        slice: impl std::ops::Deref<Target = [T]> + 'w,
    ) -> muster::adapter::Rows<'w>
    where
        T: std::any::Any,
    {
        <muster::adapter::Rows<'w>>::from_slice::<T>(slice)
    }
    fn from_each<'w, T>(rows: Vec<&'w T>) -> muster::adapter::Rows<'w>
    where
        T: std::any::Any,
    {
        <muster::adapter::Rows<'w>>::from_each::<T>(rows)
    }
    fn traits_0<'w>(this: muster::adapter::Rows<'w>) -> impl Unpin {
        this
    }
    fn traits_1(this: muster::adapter::Rows<'_>) -> impl std::fmt::Debug {
        this
    }
}

mod muster_adapter_source {
    fn take<T>(this: &mut muster::adapter::Source<'_>) -> T
    where
        T: std::any::Any + Default + Clone,
    {
        <muster::adapter::Source<'_>>::take::<T>(this)
    }
    fn supply<'this, T>(
        this: &'this mut muster::adapter::Source<'_>,
    ) -> muster::adapter::Supply<'this, T>
    where
        T: std::any::Any + Default + Clone,
    {
        <muster::adapter::Source<'_>>::supply::<T>(this)
    }
    fn traits_0<'a>(this: muster::adapter::Source<'a>) -> impl Unpin {
        this
    }
    fn traits_1(this: muster::adapter::Source<'_>) -> impl std::fmt::Debug {
        this
    }
}

mod muster_adapter_store {
    fn storage<This, T>() -> This::Storage
    where
        This: muster::adapter::Store<T>,
    {
        <This as muster::adapter::Store<T>>::storage()
    }
}

mod muster_adapter_supply {
    fn take<T>(this: &mut muster::adapter::Supply<'_, T>) -> T
    where
        T: Default + Clone,
    {
        <muster::adapter::Supply<'_, T>>::take(this)
    }
    fn traits_0<'a, T>(this: muster::adapter::Supply<'a, T>) -> impl Send
    where
        T: Sync + Send,
    {
        this
    }
    fn traits_1<'a, T>(this: muster::adapter::Supply<'a, T>) -> impl Sync
    where
        T: Sync,
    {
        this
    }
    fn traits_2<'a, T>(this: muster::adapter::Supply<'a, T>) -> impl Unpin {
        this
    }
    fn traits_3<'a, T>(this: muster::adapter::Supply<'a, T>) -> impl std::panic::RefUnwindSafe
    where
        T: std::panic::RefUnwindSafe,
    {
        this
    }
    fn traits_4<T>(this: muster::adapter::Supply<'_, T>) -> impl std::fmt::Debug {
        this
    }
}

mod muster_adapter_table {
    fn public_fields<A>(this: muster::adapter::Table<A>)
    where
        A: muster::Adapter,
    {
        let muster::adapter::Table {
            key: field_key,
            entities: field_entities,
            types: field_types,
            plain: field_plain,
            ..
        } = this;
        let _: usize = field_key;
        let _: Vec<A::Entity> = field_entities;
        let _: Vec<std::any::TypeId> = field_types;
        let _: bool = field_plain;
    }
    fn new<A>(
        key: usize,
        entities: Vec<A::Entity>,
        types: Vec<std::any::TypeId>,
        plain: bool,
    ) -> muster::adapter::Table<A>
    where
        A: muster::Adapter,
    {
        <muster::adapter::Table<A>>::new(key, entities, types, plain)
    }
    fn traits_0<A>(this: muster::adapter::Table<A>) -> impl Send + Sync + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::adapter::Table<A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
    fn traits_2<A>(this: muster::adapter::Table<A>) -> impl std::panic::UnwindSafe
    where
        A: muster::Adapter,
        A::Entity: std::panic::UnwindSafe,
    {
        this
    }
    fn traits_3<A>(this: muster::adapter::Table<A>) -> impl std::panic::RefUnwindSafe
    where
        A: muster::Adapter,
        A::Entity: std::panic::RefUnwindSafe,
    {
        this
    }
}

mod muster_adapter_entity_info {
    fn entity_info<A>() -> &'static muster::TypeInfo
    where
        A: muster::Adapter,
    {
        muster::adapter::entity_info::<A>()
    }
}

mod muster_assert_schema_is_current {
    fn assert_schema_is_current<L>(assets: impl AsRef<std::path::Path>)
    where
        L: muster::ComponentList,
    {
        muster::assert_schema_is_current::<L>(assets)
    }
}

mod muster_check_files {
    fn check_files(
        assets: &std::path::Path,
        paths: &[std::path::PathBuf],
        schema: &muster::Schema,
        strict: bool,
    ) -> muster::Checked {
        muster::check_files(assets, paths, schema, strict)
    }
}

mod muster_entity_name {
    fn entity_name<A>(
        factory: &muster::ComponentFactory<A>,
        world: &A::World,
        entity: A::Entity,
    ) -> String
    where
        A: muster::Adapter,
    {
        muster::entity_name::<A>(factory, world, entity)
    }
}

mod muster_hecs_children {
    fn get<'this>(this: &'this muster::hecs::Children) -> &'this [muster::hecs::Entity] {
        <muster::hecs::Children>::get(this)
    }
    fn traits_0(
        this: muster::hecs::Children,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_hecs_disabled {
    fn public_fields(this: muster::hecs::Disabled) {
        let muster::hecs::Disabled {} = this;
    }
    fn traits_0(
        this: muster::hecs::Disabled,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_hecs_enabled {
    fn alias<Q>(
        value: muster::hecs::Enabled<Q>,
    ) -> muster::hecs::Without<Q, &'static muster::hecs::Disabled> {
        value
    }
}

mod muster_hecs_parent {
    fn get(this: &muster::hecs::Parent) -> muster::hecs::Entity {
        <muster::hecs::Parent>::get(this)
    }
    fn traits_0(
        this: muster::hecs::Parent,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_net_client {
    fn new<A>(protocol: &muster::net::Protocol<A>) -> muster::net::Client<A>
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::new(protocol)
    }
    fn with_salt<A>(protocol: &muster::net::Protocol<A>, salt: u32) -> muster::net::Client<A>
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::with_salt(protocol, salt)
    }
    fn hello<A>(this: &muster::net::Client<A>) -> Vec<u8>
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::hello(this)
    }
    fn receive<A>(
        this: &mut muster::net::Client<A>,
        world: &mut A::World,
        packet: &[u8],
    ) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::receive(this, world, packet)
    }
    fn acknowledgement<A>(this: &mut muster::net::Client<A>) -> Vec<u8>
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::acknowledgement(this)
    }
    fn tick<A>(this: &muster::net::Client<A>) -> u64
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::tick(this)
    }
    fn entity<A>(this: &muster::net::Client<A>, id: muster::net::NetId) -> Option<A::Entity>
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::entity(this, id)
    }
    fn net_id<A>(this: &muster::net::Client<A>, entity: A::Entity) -> Option<muster::net::NetId>
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::net_id(this, entity)
    }
    fn despawn<A>(this: muster::net::Client<A>, world: &mut A::World)
    where
        A: muster::Adapter,
    {
        <muster::net::Client<A>>::despawn(this, world)
    }
    fn traits_0<A>(this: muster::net::Client<A>) -> impl Send + Sync + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::net::Client<A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
}

mod muster_net_connection {
    fn acknowledge(this: &mut muster::net::Connection, packet: &[u8]) -> Result<(), muster::Error> {
        <muster::net::Connection>::acknowledge(this, packet)
    }
    fn is_in_step(this: &muster::net::Connection) -> bool {
        <muster::net::Connection>::is_in_step(this)
    }
    fn traits_0(
        this: muster::net::Connection,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_net_net_id {
    fn to_bits(this: muster::net::NetId) -> u64 {
        <muster::net::NetId>::to_bits(this)
    }
    fn from_bits(bits: u64) -> muster::net::NetId {
        <muster::net::NetId>::from_bits(bits)
    }
    fn traits_0(
        this: muster::net::NetId,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + Copy
    + PartialEq
    + Eq
    + std::hash::Hash
    + PartialOrd
    + Ord {
        this
    }
}

mod muster_net_protocol {
    fn new<A>(
        factory: &muster::ComponentFactory<A>,
        archetypes: Option<&muster::Library>,
    ) -> Result<muster::net::Protocol<A>, muster::Diagnostics>
    where
        A: muster::Adapter,
    {
        <muster::net::Protocol<A>>::new(factory, archetypes)
    }
    fn packet_size<A>(this: muster::net::Protocol<A>, bytes: usize) -> muster::net::Protocol<A>
    where
        A: muster::Adapter,
    {
        <muster::net::Protocol<A>>::packet_size(this, bytes)
    }
    fn packets_per_tick<A>(
        this: muster::net::Protocol<A>,
        packets: usize,
    ) -> muster::net::Protocol<A>
    where
        A: muster::Adapter,
    {
        <muster::net::Protocol<A>>::packets_per_tick(this, packets)
    }
    fn entity_size<A>(this: muster::net::Protocol<A>, bytes: usize) -> muster::net::Protocol<A>
    where
        A: muster::Adapter,
    {
        <muster::net::Protocol<A>>::entity_size(this, bytes)
    }
    fn traits_0<A>(
        this: muster::net::Protocol<A>,
    ) -> impl Send + Sync + Unpin + Clone + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
}

mod muster_net_server {
    fn new<A>(protocol: &muster::net::Protocol<A>) -> muster::net::Server<A>
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::new(protocol)
    }
    fn accept<A>(
        this: &muster::net::Server<A>,
        hello: &[u8],
    ) -> Result<muster::net::Connection, muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::accept(this, hello)
    }
    fn update<A>(this: &mut muster::net::Server<A>, world: &A::World) -> Result<(), muster::Error>
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::update(this, world)
    }
    fn tick<A>(this: &muster::net::Server<A>) -> u64
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::tick(this)
    }
    fn packets<A>(
        this: &muster::net::Server<A>,
        client: &mut muster::net::Connection,
    ) -> Vec<Vec<u8>>
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::packets(this, client)
    }
    fn packets_showing<A>(
        this: &muster::net::Server<A>,
        client: &mut muster::net::Connection,
        shown: impl FnMut(A::Entity) -> bool,
    ) -> Vec<Vec<u8>>
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::packets_showing(this, client, shown)
    }
    fn net_id<A>(this: &muster::net::Server<A>, entity: A::Entity) -> Option<muster::net::NetId>
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::net_id(this, entity)
    }
    fn entity<A>(this: &muster::net::Server<A>, id: muster::net::NetId) -> Option<A::Entity>
    where
        A: muster::Adapter,
    {
        <muster::net::Server<A>>::entity(this, id)
    }
    fn traits_0<A>(this: muster::net::Server<A>) -> impl Send + Sync + std::fmt::Debug
    where
        A: muster::Adapter,
    {
        this
    }
    fn traits_1<A>(this: muster::net::Server<A>) -> impl Unpin
    where
        A: muster::Adapter,
        A::Entity: Unpin,
    {
        this
    }
}

mod muster_read_schema {
    fn read_schema(
        path: impl AsRef<std::path::Path>,
    ) -> Result<muster::Schema, muster::Diagnostics> {
        muster::read_schema(path)
    }
}

mod muster_unknown_data {
    fn unknown_data<A>(world: &A::World, entity: A::Entity) -> Vec<String>
    where
        A: muster::Adapter,
    {
        muster::unknown_data::<A>(world, entity)
    }
}

mod muster_audit_audit {
    fn of_file(path: impl AsRef<std::path::Path>) -> muster_audit::Audit {
        <muster_audit::Audit>::of_file(path)
    }
    fn findings<'this>(this: &'this muster_audit::Audit) -> &'this [muster_audit::Finding] {
        <muster_audit::Audit>::findings(this)
    }
    fn passed(this: &muster_audit::Audit) -> bool {
        <muster_audit::Audit>::passed(this)
    }
    fn reflected_components(this: &muster_audit::Audit) -> usize {
        <muster_audit::Audit>::reflected_components(this)
    }
    fn registered_components(this: &muster_audit::Audit) -> usize {
        <muster_audit::Audit>::registered_components(this)
    }
    fn report(this: &muster_audit::Audit) -> Option<String> {
        <muster_audit::Audit>::report(this)
    }
    fn traits_0(
        this: muster_audit::Audit,
    ) -> impl Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + std::fmt::Debug
    {
        this
    }
}

mod muster_audit_finding {
    fn is_error(this: &muster_audit::Finding) -> bool {
        <muster_audit::Finding>::is_error(this)
    }
    fn line(this: &muster_audit::Finding) -> usize {
        <muster_audit::Finding>::line(this)
    }
    fn message<'this>(this: &'this muster_audit::Finding) -> &'this str {
        <muster_audit::Finding>::message(this)
    }
    fn traits_0(
        this: muster_audit::Finding,
    ) -> impl Send
    + Sync
    + Unpin
    + std::panic::UnwindSafe
    + std::panic::RefUnwindSafe
    + std::fmt::Debug
    + Clone
    + std::fmt::Display {
        this
    }
}

mod muster_audit_check {
    fn check(path: impl AsRef<std::path::Path>) {
        muster_audit::check(path)
    }
}

mod muster_cli_run {
    fn run<L>() -> std::process::ExitCode
    where
        L: muster::ComponentList + muster::ListFor<muster::Hecs>,
    {
        muster_cli::run::<L>()
    }
}

mod muster_editor_editor {
    fn new(
        assets: impl Into<std::path::PathBuf>,
        factory: &muster::ComponentFactory<muster::Hecs>,
        inspector: muster::Inspector,
    ) -> Result<muster_editor::Editor, muster::Diagnostics> {
        <muster_editor::Editor>::new(assets, factory, inspector)
    }
    fn open(
        this: &mut muster_editor::Editor,
        scene: impl Into<std::path::PathBuf>,
    ) -> Result<(), muster::Diagnostics> {
        <muster_editor::Editor>::open(this, scene)
    }
    fn world<'this>(this: &'this muster_editor::Editor) -> &'this muster::hecs::World {
        <muster_editor::Editor>::world(this)
    }
    fn ui(this: &mut muster_editor::Editor, ui: &mut muster::egui::Ui) {
        <muster_editor::Editor>::ui(this, ui)
    }
    fn traits_0(this: muster_editor::Editor) -> impl Send + Sync + Unpin + std::fmt::Debug {
        this
    }
}

mod muster_editor_run {
    fn run<L>() -> std::process::ExitCode
    where
        L: muster::ComponentList + muster::ListFor<muster::Hecs>,
    {
        muster_editor::run::<L>()
    }
}

mod muster_editor_run_with {
    fn run_with<L>(inspector: muster::Inspector) -> std::process::ExitCode
    where
        L: muster::ComponentList + muster::ListFor<muster::Hecs>,
    {
        muster_editor::run_with::<L>(inspector)
    }
}
