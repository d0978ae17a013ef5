//! The widget of a text that names an asset, an archetype or a record.

use super::{FormField, leaves::text};
use crate::{
    Inspector,
    pickers::{Choice, pick},
};
use egui::{Button, RichText, Ui};
use muster_core::ReferenceKind;
use muster_data::{Library, asset_paths};
use std::{collections::BTreeSet, path::Path};

/// What a text may name.
pub enum Targets<'a> {
    /// The files of the game's folder, and of the mods'.
    Files(Vec<&'a Path>),
    Content(&'a Library, ReferenceKind<'a>),
}

impl<'a> Targets<'a> {
    /// `None` if the inspector has not been told of them.
    pub fn of(inspector: &'a Inspector, kind: ReferenceKind<'a>) -> Option<Self> {
        let project = inspector.project.as_ref();
        match kind {
            ReferenceKind::Asset => {
                let mods = project
                    .into_iter()
                    .flat_map(|project| project.mods())
                    .map(|(_, folder)| folder);
                Some(Self::Files([inspector.assets.as_deref()?].into_iter().chain(mods).collect()))
            }
            ReferenceKind::Archetype | ReferenceKind::Record(_) => {
                Some(Self::Content(project?.library(), kind))
            }
            ReferenceKind::Entity => None,
        }
    }

    fn noun(&self) -> &str {
        match self {
            Self::Files(_) => "file",
            Self::Content(_, ReferenceKind::Record(kind)) => kind,
            Self::Content(..) => "archetype",
        }
    }

    fn has(&self, name: &str) -> bool {
        match self {
            // `orc.glb#Scene0` is a part of a file, and `embedded://…` is from a source of the engine's.
            Self::Files(folders) => {
                let paths = [name, name.rsplit_once('#').map_or(name, |(file, _)| file)];
                name.contains("://")
                    || folders
                        .iter()
                        .any(|folder| paths.iter().any(|path| folder.join(path).is_file()))
            }
            Self::Content(library, ReferenceKind::Record(kind)) => {
                library.path_of(&format!("{kind}:{name}")).is_some()
            }
            Self::Content(library, _) => library.path_of(name).is_some(),
        }
    }

    /// Files of the kind that is there `now` come first.
    fn all(&self, now: &str) -> Vec<String> {
        match self {
            Self::Files(folders) => {
                let mut files =
                    Vec::from_iter(BTreeSet::from_iter(folders.iter().flat_map(asset_paths)));
                files.sort_by_key(|file| Path::new(file).extension() != Path::new(now).extension());
                files
            }
            Self::Content(library, kind) => {
                BTreeSet::from_iter(library.names_of(*kind)).into_iter().map(String::from).collect()
            }
        }
    }
}

pub fn named(
    ui: &mut Ui,
    slot: &FormField<'_>,
    now: &str,
    targets: &Targets<'_>,
) -> Option<String> {
    ui.spacing_mut().item_spacing.x = 3.0;
    let typed = text(ui, slot, now, ui.available_width() - 32.0);
    let (icon, help) = match now.is_empty() || targets.has(now) {
        true => ("…".into(), format!("Choose the {}.", targets.noun())),
        false => (
            RichText::new("!").color(ui.visuals().warn_fg_color),
            format!("There is no such {}. Click to choose one.", targets.noun()),
        ),
    };
    let button = ui.add_sized([24.0, ui.spacing().interact_size.y], Button::new(icon));
    let button = button.accessible_name(format!("Choose {}", slot.name)).on_hover_text(help);
    pick(&button, || {
        targets.all(now).into_iter().map(|name| Choice::new(name.clone(), name)).collect()
    })
    .or(typed)
}
