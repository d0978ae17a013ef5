//! What the desk does differently while it shows a running game.

use super::{Desk, commands::Command, dialog::Save};
use muster::Diagnostics;
use muster_ide::editing::{Game, Session};

pub(super) fn title(game: &Game) -> String {
    let state = match (game.is_running(), game.is_read_only()) {
        (false, _) => "Stopped",
        (true, true) => "Live, read-only",
        (true, false) => "Live",
    };
    format!("{state}: {}", game.address())
}

/// Whether a command is only for a level that is a file. "Apply all" would write the game's passing state too.
pub(super) fn needs_a_file(command: Command) -> bool {
    use Command::{ApplyAll, Attach, MakeArchetype, NewScene, Open, SaveAs, Unpack};
    matches!(command, NewScene | Open | SaveAs | Attach | Unpack | ApplyAll | MakeArchetype)
}

impl Desk {
    pub fn is_attached(&self) -> bool {
        self.session.game().is_some()
    }

    /// For each frame. After a restart, the entity that has a selected one's slot and its name stands for it.
    pub fn follow_game(&mut self) {
        if !self.is_attached() {
            return;
        }
        let (before, level) = (self.version(), self.level());
        let selected = self
            .selection
            .entities()
            .iter()
            .filter_map(|&id| Some((id, level.node(id)?.label.clone())));
        let selected = Vec::from_iter(selected);
        if let Some(news) = self.session.follow_game() {
            (self.status, self.failed) = (news, None);
        }
        if self.session.levels_read != before[0] {
            (self.hidden, self.locked, self.pending) = Default::default();
            self.awaited = selected;
        }
        if self.version() == before {
            return;
        }
        self.selection.drop_missing(&self.session);
        // A game may take some frames to load its level.
        let is_back = |(id, label): &(_, String)| {
            self.level().node(*id).is_some_and(|node| node.label == *label)
        };
        if self.session.levels_read != before[0] && self.selection.archetype().is_none()
            || self.awaited.iter().any(is_back)
        {
            let back =
                Vec::from_iter(self.awaited.iter().filter(|one| is_back(one)).map(|one| one.0));
            self.awaited.retain(|_| back.is_empty());
            self.selection.set_entities(back);
        }
    }

    /// Moves something of an instance into an archetype. A running game has no level to save that with, so it is saved at once.
    pub fn apply(
        &mut self,
        label: &str,
        apply: impl FnOnce(&mut Session) -> Result<(), Diagnostics>,
    ) {
        if self.edit(label, apply).is_some() && self.is_attached() {
            let notices = self.session.notices.clone();
            self.save(Save::default());
            self.session.notices.extend(notices);
        }
    }
}
