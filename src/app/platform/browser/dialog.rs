//! Chooses a file in a browser. Its picker opens files, and a save is a download that needs only a
//! name.

use super::host;
use crate::app::platform::picker::{PickFile, Picked};

pub fn show(PickFile { suggestion, formats, .. }: PickFile) -> Picked {
    match suggestion {
        None => {
            host::pick_file();
            Picked::Cancelled
        }
        Some(name) if formats.is_empty() => Picked::Path(name),
        // A pattern's file name decides its format, so the app asks the user for the name.
        Some(_) => Picked::NoDialog,
    }
}
