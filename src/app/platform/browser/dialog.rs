//! Chooses a file in a browser. Its picker opens files, and a save is a download that needs only a
//! name.

use super::host;
use crate::app::platform::{
    listing::MAX_PATTERN_FILES,
    picker::{PickFile, Picked, WantedPath},
};
use crate::formats::PATTERN_EXTENSIONS;

pub fn show(PickFile { wanted, .. }: PickFile) -> Picked {
    match wanted {
        WantedPath::File => host::pick_file(),
        WantedPath::Folder => {
            host::pick_folder(&(PATTERN_EXTENSIONS.join("|") + "|rule"), MAX_PATTERN_FILES)
        }
        WantedPath::Destination { suggestion, formats } if formats.is_empty() => {
            return Picked::Path(suggestion);
        }
        // A pattern's file name decides its format, so the app asks the user for the name.
        WantedPath::Destination { .. } => return Picked::NoDialog,
    }
    Picked::Cancelled
}
