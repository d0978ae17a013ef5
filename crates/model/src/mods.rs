//! [`Mod`]: a folder whose content comes on top of the game's.

use std::{path::PathBuf, sync::Arc};

#[derive(Debug, PartialEq, Eq)]
pub struct Mod {
    /// The last name of its folder.
    pub name: String,
    pub folder: PathBuf,
    /// Its place among the mods, from 1.
    pub order: usize,
}

/// When content applies: the game's first, and then each mod's.
pub(crate) fn order_of(from: Option<&Arc<Mod>>) -> usize {
    from.map_or(0, |from| from.order)
}

/// Whether an asset path, on any system, could name a file outside the folder that it is looked up in.
/// `embedded://` names one inside the game's binary.
pub fn leaves_its_folder(path: &str) -> bool {
    let path = path.trim().strip_prefix("embedded://").unwrap_or(path.trim());
    // Windows drops the spaces and dots at the end of a name.
    let goes_up =
        |name: &str| name.starts_with("..") && name.trim_end_matches(['.', ' ']).is_empty();
    path.starts_with(['/', '\\', '~'])
        || path.contains(':')
        || path.split(['/', '\\', '#']).any(goes_up)
}
