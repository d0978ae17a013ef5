//! Telling of a file that another program has changed.

use std::path::Path;

pub fn changed_on_disk(path: &Path) -> String {
    format!("{} has changed on disk since it was opened.", path.display())
}
