//! The widget of a text that names an asset, an archetype or a record.

use super::super::{
    Inspector,
    accessible::Accessible,
    egui,
    pickers::{Choice, pick},
};
use super::{FormField, leaves::text};
use egui::{Button, RichText, Ui};
use muster_core::ReferenceKind;
use muster_data::{Library, asset_paths};
use std::{collections::BTreeSet, path::Path};

/// What a text may name.
pub enum Targets<'a> {
    /// The files of the game's folder, and of the mods'.
    Files(Vec<&'a Path>),
    Listed(&'a BTreeSet<String>),
    Content(&'a Library, ReferenceKind<'a>),
}

impl<'a> Targets<'a> {
    /// `None` if the inspector has not been told of them.
    pub fn of(inspector: &'a Inspector, kind: ReferenceKind<'a>) -> Option<Self> {
        let project = inspector.project.as_ref();
        match kind {
            ReferenceKind::Asset if let Some(paths) = &inspector.asset_paths => {
                Some(Self::Listed(paths))
            }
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
            _ => None,
        }
    }

    fn noun(&self) -> &str {
        match self {
            Self::Files(_) | Self::Listed(_) => "file",
            Self::Content(_, ReferenceKind::Record(kind)) => kind,
            Self::Content(..) => "archetype",
        }
    }

    fn has(&self, name: &str) -> bool {
        // `orc.glb#Scene0` is a part of a file.
        let files = [name, name.rsplit_once('#').map_or(name, |(file, _)| file)];
        match self {
            // It is from a source of the engine's, such as `embedded://`.
            Self::Files(_) | Self::Listed(_) if name.contains("://") => true,
            Self::Files(folders) => {
                folders.iter().any(|folder| files.iter().any(|file| folder.join(file).is_file()))
            }
            Self::Listed(paths) => files.iter().any(|file| paths.contains(*file)),
            Self::Content(library, ReferenceKind::Record(kind)) => {
                library.path_of(&format!("{kind}:{name}")).is_some()
            }
            Self::Content(library, _) => library.path_of(name).is_some(),
        }
    }

    /// Files of the kind that is there `now` come first.
    fn all(&self, now: &str) -> Vec<String> {
        let sorted = |files: BTreeSet<String>| {
            let mut files = Vec::from_iter(files);
            files.sort_by_key(|file| Path::new(file).extension() != Path::new(now).extension());
            files
        };
        match self {
            Self::Files(folders) => sorted(folders.iter().flat_map(asset_paths).collect()),
            Self::Listed(paths) => sorted((*paths).clone()),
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
    let button = button.accessible_as(format!("Choose {}", slot.name)).on_hover_text(help);
    pick(&button, || {
        targets.all(now).into_iter().map(|name| Choice::new(name.clone(), name)).collect()
    })
    .or(typed)
}
