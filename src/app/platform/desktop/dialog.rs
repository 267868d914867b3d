//! The system's dialog for choosing a file.

use std::time::{Duration, Instant};

use crate::app::platform::picker::{PickFile, Picked, WantedPath};

/// A missing dialog looks like a cancelled one, except that it returns sooner than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub fn show(PickFile { title, wanted }: PickFile) -> Picked {
    let began = Instant::now();
    let mut dialog = rfd::AsyncFileDialog::new().set_title(title);
    let chosen = bevy::tasks::block_on(async {
        match wanted {
            WantedPath::File => dialog.pick_file().await,
            WantedPath::Folder => dialog.pick_folder().await,
            WantedPath::Destination { suggestion: path, formats } => {
                for format in formats {
                    dialog = dialog.add_filter(format.name(), format.extensions());
                }
                dialog = dialog.set_directory(path.parent().unwrap_or(&path));
                dialog.set_file_name(path.file_name()?.to_string_lossy()).save_file().await
            }
        }
    });
    match chosen {
        Some(file) => Picked::Path(file.path().to_owned()),
        None if began.elapsed() < QUICKEST_CANCEL => Picked::NoDialog,
        None => Picked::Cancelled,
    }
}
