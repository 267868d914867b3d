//! The browser's picker opens files. Saving is a download, which only needs a name.

use super::host;
use crate::app::platform::picker::{PickFile, Picked};

pub fn show(PickFile { suggestion, formats, .. }: PickFile) -> Picked {
    match suggestion {
        None => {
            host::pick_file();
            Picked::Cancelled
        }
        Some(name) if formats.is_empty() => Picked::Path(name),
        // The name chooses the format, so the user is asked.
        Some(_) => Picked::NoDialog,
    }
}
