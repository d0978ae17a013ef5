//! Giving a saved game's typed component the fields that follow its archetype.

use super::columns::Columns;
use muster_core::{FieldInfo, Rules, Schema, TypeInfo, TypeRegistry, ValueRef};
use muster_model::{follow, has_following_fields};

/// The stored fields that lead from a component to one that follows.
type FieldChain = Vec<&'static FieldInfo>;

pub(super) struct Following {
    schema: &'static Schema,
    /// By the component's place in the registry, once it has been met.
    ways: Vec<Option<Way>>,
}

#[derive(Clone)]
enum Way {
    /// Each such field can be reached, and so is copied.
    Copy(Vec<FieldChain>),
    /// One is a property, or is inside an enum, an option or a collection.
    ByValue,
}

impl Following {
    pub fn new(registry: &'static TypeRegistry) -> Self {
        Self { schema: registry.schema(), ways: vec![None; registry.listed().len()] }
    }

    /// It does nothing if the current entity lacks the component.
    #[inline]
    pub fn follow(
        &mut self,
        index: usize,
        base: ValueRef<'_>,
        columns: &mut Columns<'_>,
    ) -> Option<()> {
        let (schema, info) = (self.schema, base.type_info());
        let way = self.ways[index]
            .get_or_insert_with(|| chains(schema, info).map_or(Way::ByValue, Way::Copy));
        if matches!(way, Way::Copy(chains) if chains.is_empty()) || !columns.has_index(index) {
            return Some(());
        }
        let mut state = columns.current_mut(index)?;
        let Way::Copy(chains) = way else {
            let saved = state.view().to_value();
            let mut followed = saved.clone();
            follow(schema, info.field_type(), &base.to_value(), &mut followed);
            let changes = saved.diff(&followed);
            return changes.map_or(Some(()), |changes| {
                state.with_rules(Rules::Stored).set_value("", &changes).ok()
            });
        };
        chains.iter().try_for_each(|chain| {
            let from = chain.iter().try_fold(base, |owner, field| owner.field(field))?;
            let mut to =
                chain.iter().try_fold(state.reborrow(), |owner, field| owner.into_field(field))?;
            to.copy_from(from).ok()
        })
    }
}

fn chains(schema: &Schema, info: &'static TypeInfo) -> Option<Vec<FieldChain>> {
    let mut found = Vec::new();
    if !has_following_fields(schema, info.field_type()) {
        return Some(found);
    }
    (!info.fields().is_empty() && info.stored_as().is_none()).then_some(())?;
    for field in info.fields().iter().filter(|field| !field.is_computed()) {
        let inner = match field.flags().archetype_only || !field.flags().serialized {
            true => vec![Vec::new()],
            false => chains(schema, field.type_info())?,
        };
        (inner.is_empty() || !field.is_property()).then_some(())?;
        found.extend(inner.into_iter().map(|chain| [vec![field], chain].concat()));
    }
    Some(found)
}
