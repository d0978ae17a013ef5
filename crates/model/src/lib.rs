//! What Muster's files mean: the checker, patches, merging, migrations, archetypes, scenes and the
//! guard.
//!
//! **Invariant:** nothing here opens a file or touches a world. It needs only text and a
//! [`Schema`](muster_core::Schema), so all of it works from `schema.ron`.
//!
//! Depend on `muster-reflect`. Only what that re-exports is stable.

#![allow(missing_docs, reason = "most items are public only for Muster's other crates")]

mod archetype;
mod check;
mod guard;
mod ids;
mod merge;
mod migrate;
mod mods;
mod names;
mod patch;
mod requirements;
mod revise;
mod scene;
mod schema_file;
mod values;

pub use archetype::{Archetype, ArchetypeEntity, Provenance};
pub use check::notes::Subject;
pub use merge::RelativeStep;
pub use scene::format::Format;

// For Muster's other crates.
#[doc(hidden)]
pub use {
    archetype::{
        children::ChildUses,
        definition::{Definition, Listed, Spec, SpecMeaning},
        file::{
            ARCHETYPE_KEYS, CHILD_KEYS, ContentFile, DEFINITION_WORDS, PATCH_KEYS, RECORD_KEYS,
            as_list,
        },
        graph::ArchetypeGraph,
        setting::Setting,
        target::{Step, Target, split_target},
    },
    check::{
        Checker, Mode, UnknownField, Within, argument::read_argument, component::CheckedComponent,
        notes::Notes,
    },
    guard::{
        breaks::{Break, schema_breaks},
        notes::{defaults_out_of_range, schema_notes},
        with_labels_of,
    },
    ids::{IdNames, StableHash, id_of_name, is_entity_name, spell_names, spelt_id},
    merge::{Layer, Merger, merged},
    migrate::names::below,
    mods::{Mod, leaves_its_folder},
    names::{component_called, component_key, field_position, is_called, key_of},
    patch::{
        Change, Edit, Entry, Patch, entry_types, is_collection,
        parts::{default_references, kind_of_keys},
    },
    requirements::unmet,
    revise::Reviser,
    scene::{
        EntityHeader, OptionalKeys, SCENE_VERSION, SceneHead, StoredComponent, StoredEntity,
        children::{child_subject, placed_paths},
        game::{follow, has_following_fields},
        parsed::{
            ComponentContent, KnownComponent, Mention, ParsedScene, RESOURCES, RowBody, RowParts,
            SceneRow, entity_label,
        },
        placed::{LiveIds, Placed, UnreadOverrides},
        placement::{AddUnchanged, FindArchetype, PlacedRow, base_values, place_archetypes},
        reader::{ENTITY_KEYS, QuickEntity, SCENE_KEYS, SceneReader},
        stored::{StoredScene, prune_children, stored_instances},
        unknown::put_back,
    },
    schema_file::{parse_schema, schema_text},
    values::{check_storable, each_entity, linked, remap, saved_only},
};
