//! Edits of the level and an archetype together: applying overrides, and making an archetype of entities.

use super::Session;
use crate::level::{Level, Recipient, Standing};
use muster_core::{EntityId, glam::DVec3};
use muster_syntax::{Code, Diagnostic, Diagnostics};

impl Session {
    /// Moves an override into an archetype. With an empty path it is all that the level says of the component, which may be
    /// that it is added or removed.
    pub fn apply(
        &mut self,
        id: EntityId,
        component: usize,
        path: &str,
        to: &Recipient,
    ) -> Result<(), Diagnostics> {
        let name = self.level.type_at(component).name.clone();
        let (is_added, is_removed) = (
            self.level.is_added(id, component),
            self.level.removed_components(id).contains(&component),
        );
        if is_removed {
            for owner in self.recipient_and_heirs(id, to) {
                let has_it = self.library.find(&owner.archetype).and_then(|archetype| {
                    archetype.entities()[archetype.place_of(&owner.path)?]
                        .component(&name)
                        .map(drop)
                });
                has_it
                    .map(|()| {
                        self.remove_from_archetype(&owner.archetype, &owner.target(&name, ""))
                    })
                    .transpose()?;
            }
            return self.level.revert(id, component, "");
        }
        let paths = if is_added {
            vec![String::new()]
        } else {
            self.level.overrides_within(id, component, path)
        };
        paths.iter().try_for_each(|path| self.apply_one(id, component, path, to))
    }

    /// The recipient, and then each archetype between it and the instance.
    fn recipient_and_heirs(&self, id: EntityId, to: &Recipient) -> Vec<Recipient> {
        let is_between = |one: &Recipient| {
            one != to && self.library.graph().is_of_family(&one.archetype, &to.archetype)
        };
        let between = self.level.recipients(id).into_iter().rev().filter(is_between);
        [to.clone()].into_iter().chain(between).collect()
    }

    fn apply_one(
        &mut self,
        id: EntityId,
        component: usize,
        path: &str,
        to: &Recipient,
    ) -> Result<(), Diagnostics> {
        let (name, wanted) =
            (self.level.type_at(component).name.clone(), self.level.value_at(id, component, path));
        let (setting, is_edit) = self.level.setting_for(id, component, path, to)?;
        // The override goes first, so that an `Append` is never there twice.
        self.level.revert_unchecked(id, component, path);
        self.edit_text(&to.archetype, |editor| editor.set(&setting))?;
        // An archetype in between would hide the new value from this instance.
        for heir in self.recipient_and_heirs(id, to).iter().skip(1).filter(|_| !is_edit) {
            if self.level.value_at(id, component, path) != wanted
                && self.unset_in_archetype(&heir.archetype, &heir.target(&name, path)).is_ok()
            {
                let note = format!(
                    "`{}` had its own `{}`, and now inherits it",
                    heir.archetype,
                    heir.target(&name, path)
                );
                self.notices.push(Diagnostic::new(Code::Other, note).into_warning());
            }
        }
        if let Some(wanted) = wanted
            .filter(|wanted| self.level.value_at(id, component, path).as_ref() != Some(wanted))
        {
            self.level.add_component(id, component, None)?;
            self.level.set(id, component, path, &wanted)?;
            let note = format!(
                "`{}` has the value now, but this instance would get another from elsewhere, so it keeps its override",
                to.archetype
            );
            self.notices.push(Diagnostic::new(Code::Other, note).into_warning());
        }
        Ok(())
    }

    /// Gives an archetype what has been overridden on an entity of a level that is [`showing`](Level::showing) it.
    pub fn apply_preview(&mut self, preview: &Level, id: EntityId) -> Result<(), Diagnostics> {
        let (Some(to), Some(node)) = (preview.recipients(id).into_iter().next(), preview.node(id))
        else {
            return Ok(());
        };
        for held in &node.components {
            for path in preview.overrides_within(id, held.index, "") {
                let (setting, _) = preview.setting_for(id, held.index, &path, &to)?;
                self.edit_text(&to.archetype, |editor| editor.set(&setting))?;
            }
        }
        Ok(())
    }

    /// Takes a child that the level has removed out of an archetype.
    pub fn apply_removed_child(
        &mut self,
        id: EntityId,
        name: &str,
        to: &Recipient,
    ) -> Result<(), Diagnostics> {
        self.level.restore_child(id, name);
        for owner in self.recipient_and_heirs(id, to) {
            let path = owner.child(name);
            if self
                .library
                .find(&owner.archetype)
                .is_some_and(|archetype| archetype.place_of(&path).is_some())
            {
                self.remove_child(&owner.archetype, &path)?;
            }
        }
        Ok(())
    }

    /// Makes an entity that the level has put under an instance a child in one of the recipients of its parent.
    pub fn apply_added_child(&mut self, id: EntityId, to: &Recipient) -> Result<(), Diagnostics> {
        let promotion = self.level.promotion(id, Some(to), DVec3::ZERO)?;
        self.edit_text(&to.archetype, |editor| {
            editor.add_child(&to.child(promotion.name()), &promotion.text)
        })?;
        self.level.adopt(promotion, None);
        Ok(())
    }

    /// Moves all that the level says of an instance into its archetype, but where it stands and how it is turned.
    pub fn apply_instance(&mut self, id: EntityId) -> Result<(), Diagnostics> {
        let Some(root) = self.level.node(id).and_then(|node| node.instance()) else {
            return Ok(());
        };
        let own = |session: &Self| {
            Vec::from_iter(session.level.subtree(root).into_iter().filter(|id| {
                session.level.node(*id).is_some_and(|node| node.instance() == Some(root))
            }))
        };
        // Children come first, as a value may refer to one.
        for id in own(self) {
            let Some(to) = self.level.recipients(id).into_iter().next() else { continue };
            for child in self.level.children(Some(id)) {
                if self.level.is_added_child(child) {
                    self.apply_added_child(child, &to)?;
                }
            }
        }
        for id in own(self) {
            let Some(to) = self.level.recipients(id).into_iter().next() else { continue };
            let held = self
                .level
                .node(id)
                .into_iter()
                .flat_map(|node| &node.components)
                .map(|held| held.index);
            for component in Vec::from_iter(held.chain(self.level.removed_components(id))) {
                let paths = match self.level.standing(id, component, "") {
                    Some(Standing::Inherited) => Vec::new(),
                    Some(Standing::Overridden) => self.level.overrides_within(id, component, ""),
                    None => vec![String::new()],
                };
                for path in paths {
                    if self.level.belongs_to_level(id, component, &path, &to) {
                        continue;
                    }
                    self.apply(id, component, &path, &to)?;
                }
            }
            self.level
                .removed_children(id)
                .iter()
                .try_for_each(|name| self.apply_removed_child(id, name, &to))?;
        }
        Ok(())
    }

    /// Makes an archetype of entities, and them an instance of it. Several are put under a new root. The archetype gets
    /// their positions along `depth`, such as the layer of a sprite, and the instance the rest.
    pub fn make_archetype(
        &mut self,
        ids: &[EntityId],
        name: &str,
        depth: DVec3,
    ) -> Result<EntityId, Diagnostics> {
        let top = match self.level.tops(ids)[..] {
            [only] if self.level.node(only).is_some_and(|node| !node.is_inherited()) => only,
            _ => self.level.group(ids, depth)?,
        };
        let promotion = self.level.promotion(top, None, depth)?;
        let parents = Vec::from_iter(self.level.placed(top).map(String::from));
        let mut changes = self.workspace().create(name, &parents, &[], None)?;
        changes.texts[0].text = format!("Archetype(\n{})\n", promotion.text);
        self.take(changes)?;
        self.level.adopt(promotion, Some(name));
        Ok(top)
    }
}
