//! Muster's reflection core. Depend on `muster-reflect`, which re-exports all of it.

mod access;
mod entity;
mod error;
mod field_type;
mod impls;
mod info;
mod list;
mod macros;
mod name_table;
mod names;
mod registry;
mod ron_text;
mod schema;
mod traits;
mod value;
mod world;

pub use access::{
    apply::Rules,
    owned::{OwnedValue, Partial},
    path::{FieldKey, FieldPath},
    references::Reference,
    value_mut::ValueMut,
    value_ref::ValueRef,
};
pub use entity::EntityId;
pub use error::{Error, ErrorKind};
pub use field_type::FieldType;
pub use glam;
pub use impls::leaves::entity_info;
pub use info::{
    AnyBox, Reflect,
    field::{FieldFlags, FieldInfo, VariantInfo, VisibleWhen},
    method::{MethodInfo, ParamInfo, Receiver},
    type_info::TypeInfo,
};
pub use list::{ComponentList, ListFor};
pub use registry::TypeRegistry;
pub use schema::{
    FieldSchema, Labels, Schema, TypeSchema, VariantSchema,
    migration::{Migration, MigrationFn, MigrationStep},
};
pub use value::{Name, Range, Value};
pub use world::{
    adapter::{Adapter, Store},
    annex::Annex,
    component_ref::ComponentRef,
    factory::{ComponentFactory, ComponentKey},
    source::{Column, Source, Supply},
    table::{Rows, Table},
};

use info::type_info::Hook;

/// For the macros and for Muster's other crates. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        access::path::{Segment, parse_path},
        info::{
            AnyBox,
            build::described,
            decl::*,
            place::{Bounds, Peek, Place},
            shape::Basics,
            signature::*,
            type_info::Hook,
        },
        list::*,
        names::{closest, fold, hint},
        ron_text::*,
        schema::view::{Fields, default_of},
        traits::*,
        world::{source::Part, table::Scanner, unwind::Unwind},
    };
    pub use once_cell::sync::OnceCell;
    pub use paste::paste;
}
