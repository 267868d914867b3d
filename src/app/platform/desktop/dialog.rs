//! The system's dialog for choosing a file.

use std::time::{Duration, Instant};

use crate::app::platform::picker::{PickFile, Picked};

/// A missing dialog looks like a cancelled one, except that it returns sooner than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub fn show(PickFile { title, suggestion, formats }: PickFile) -> Picked {
    let began = Instant::now();
    let mut dialog = rfd::AsyncFileDialog::new().set_title(title);
    for format in formats {
        dialog = dialog.add_filter(format.name(), format.extensions());
    }
    let chosen = bevy::tasks::block_on(async {
        let Some(path) = suggestion else { return dialog.pick_file().await };
        dialog = dialog.set_directory(path.parent().unwrap_or(&path));
        dialog.set_file_name(path.file_name()?.to_string_lossy()).save_file().await
    });
    match chosen {
        Some(file) => Picked::Path(file.path().to_owned()),
        None if began.elapsed() < QUICKEST_CANCEL => Picked::NoDialog,
        None => Picked::Cancelled,
    }
}
