//! [`Placed`]: what a level says of one entity of an archetype.

use super::{
    OptionalKeys,
    parsed::{ComponentContent, RowBody},
    reader::SceneReader,
};
use crate::check::notes::Notes;
use crate::{merge::merged, patch::Patch, revise::Reviser, values::saved_only};
use muster_core::{EntityId, FieldType, Schema, Segment, Value};
use muster_syntax::{Dialect, Reporter, SourceFile};
use std::sync::{Arc, OnceLock};

/// An instance's overrides as they were given. A level is saved with these plus what changed since,
/// so an override that equals the archetype's value stays, and an `Append` stays an `Append`.
#[derive(Debug, Default, Clone)]
pub struct Placed {
    /// Each component's name, and its patch.
    pub overrides: Vec<(String, Patch)>,
    /// Removals that the entity does not show: of a component that the archetype lacks just now,
    /// or of one that the level then adds afresh.
    pub remove: Vec<String>,
    /// Removed children that the archetype lacks just now.
    pub remove_children: Vec<String>,
    /// Disabled components that the archetype lacks just now.
    pub disabled: Vec<String>,
    /// The entity was the child of this name until a reload took that out of the archetype.
    pub orphan: Option<String>,
    /// The keys of its entity in the file, if the archetype or the child that they name was not there. The next
    /// save has them again, so the entity is an instance once that is back.
    pub unplaced: Option<Arc<OptionalKeys>>,
}

impl Placed {
    /// Whether the entity is just as its archetype has it.
    pub fn is_empty(&self) -> bool {
        self.overrides.is_empty()
            && self.remove.is_empty()
            && self.remove_children.is_empty()
            && self.disabled.is_empty()
            && self.orphan.is_none()
    }

    pub fn given(&self, component: &str) -> Option<&Patch> {
        self.overrides.iter().find(|(name, _)| name == component).map(|(_, patch)| patch)
    }

    pub fn set_given(&mut self, component: &str, given: Option<Patch>) {
        self.overrides.retain(|(name, _)| name != component);
        self.overrides.extend(given.map(|given| (component.to_owned(), given)));
    }

    /// Replaces each entity in the overrides; `None` means nobody.
    pub fn remap(&mut self, mut map: impl FnMut(EntityId) -> Option<EntityId>) {
        self.overrides.iter_mut().for_each(|(_, patch)| patch.remap(&mut map));
    }

    /// Records that a value, which may be partial, was `written` to a path, and left the component `whole`.
    /// With no `base`, a collection that the write reached is overridden whole.
    pub fn pin(
        &mut self,
        schema: &Schema,
        name: &str,
        (path, written): (&str, &Value),
        base: Option<&Value>,
        whole: &Value,
    ) {
        let (ty, path) = (FieldType::Named(name.into()), Segment::parse(path).unwrap_or_default());
        let mut given = self.given(name).cloned().unwrap_or(Patch::EMPTY);
        let before = (base, self.given(name));
        given.overlay(Patch::of_write(schema, &ty, (&path, written), before, whole));
        self.set_given(name, Some(given));
    }

    /// The whole value that a component's overrides give, over `base` or else over the default.
    pub fn overridden(&self, schema: &Schema, name: &str, base: Option<&Value>) -> Option<Value> {
        merged(schema, schema.find(name)?, base, self.given(name)?, None)
    }

    /// What a level must say of a component whose saved value is `now`: the overrides as they were
    /// given, and what has changed since. `None` if the archetype says it all. `as_loaded` gives a
    /// value as the live component has it, which a conversion may have spelt anew.
    pub fn to_save(
        &self,
        schema: &Schema,
        name: &str,
        now: &Value,
        base: Option<&Value>,
        as_loaded: impl Fn(Value) -> Value,
    ) -> Option<Patch> {
        let ty = FieldType::Named(name.into());
        let as_saved = |value: Value| {
            let mut value = as_loaded(value);
            saved_only(schema, &ty, &mut value);
            value
        };
        let (given, whole) = (self.given(name), || Patch::from_value(schema, &ty, now));
        let loaded =
            if given.is_some() { self.overridden(schema, name, base) } else { base.cloned() };
        let Some(loaded) = loaded.map(as_saved) else { return Some(whole()) };
        if loaded == *now {
            return given.cloned();
        }
        let mut reviser = Reviser::of_saved(schema);
        let gives_now = |patch: &Patch| {
            let result = schema.find(name).and_then(|ty| merged(schema, ty, base, patch, None));
            result.map(as_saved).as_ref() == Some(now)
        };
        // An edit of a collection does not give `now` if a conversion spells the base's elements anew.
        (reviser.revise(&ty, base, given, &loaded, now).filter(gives_now))
            .or_else(|| reviser.revise(&ty, None, given, &loaded, now))
    }
}

/// The entity that each id of a file became, for those that its overrides refer to.
pub type LiveIds = Arc<OnceLock<foldhash::HashMap<u64, EntityId>>>;

/// The text of a placed entity whose overrides went straight into its components. A game that only
/// plays its level never needs them as patches, so they are parsed on first use.
#[derive(Debug)]
pub struct UnreadOverrides {
    schema: &'static Schema,
    text: Box<str>,
    dialect: Dialect,
    live_ids: LiveIds,
    placed: OnceLock<Arc<Placed>>,
}

impl UnreadOverrides {
    pub fn new(schema: &'static Schema, text: &str, dialect: Dialect, live_ids: LiveIds) -> Self {
        Self { schema, text: text.into(), dialect, live_ids, placed: OnceLock::new() }
    }

    /// The overrides, with references to the loaded entities.
    pub fn placed(&self) -> Arc<Placed> {
        Arc::clone(self.placed.get_or_init(|| {
            let mut placed = self.parse();
            placed.remap(|id| self.live_ids.get()?.get(&id.to_bits()).copied());
            Arc::new(placed)
        }))
    }

    /// The overrides, with the file's ids.
    pub(super) fn parse(&self) -> Placed {
        let Self { schema, text, dialect, .. } = self;
        let scene = match dialect {
            Dialect::Ron | Dialect::Json => format!("{{\"version\": 1, \"entities\": [{text}]}}"),
            Dialect::Toml => format!("version = 1\n{text}"),
        };
        let mut reader = SceneReader::new(schema, false, Notes::default());
        reader.read_text(
            *dialect,
            &mut |_, _, _| None,
            &mut Reporter::new(&SourceFile::new("", scene)),
        );
        let known = reader.unlinked().0.rows.into_iter().flat_map(|row| match row.body {
            RowBody::Parts(parts) => parts.known,
            RowBody::Columns(..) => Vec::new(),
        });
        let overrides = known.filter_map(|known| match known.content {
            ComponentContent::Override(patch, _) => {
                Some((schema.types()[known.index].name.clone(), patch))
            }
            ComponentContent::Whole(_) => None,
        });
        Placed { overrides: overrides.collect(), ..Placed::default() }
    }
}
