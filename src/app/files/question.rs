//! Asks the user what must be known before a file is read or written.
//!
//! A save takes these steps, and skips any question whose answer is already known:
//!
//! 1. [`save()`] asks whether to save the board's start or its present generation.
//! 2. [`save_board`] checks that the board's own file is still suitable.
//! 3. Otherwise [`choose_path`] asks for a path, and [`use_path`] goes on with the answer.
//! 4. [`save::write`] writes the file, or refuses if the format would lose something.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{
    backup,
    clipboard::LossyCopy,
    open,
    pictures::{self, PictureToSave, SavePicture},
    save::{self, BoardToSave, SaveRefused, SaveRequest},
    text_file::{self, TextFile},
};
use crate::{
    app::{
        boards::{BackingFile, Boards, storage::archive},
        edit::{
            annotating::LabelChosen,
            jump::{JumpInterrupted, JumpResult},
        },
        jobs::{JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::picker::{PickFile, Picked, WantedPath},
        request::Request,
        simulation::Grid,
    },
    formats::Format,
    life::Size,
    picture::is_picture_name,
};

const PICKING: JobQueue = JobQueue::quiet("picking", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.add_observer(|label: On<LabelChosen>, mut commands: Commands| {
        commands.insert_resource(Question::Label(label.clone()));
    });
    app.add_observer(|jump: On<JumpInterrupted>, mut commands: Commands| {
        commands.insert_resource(Question::CancelledJump(jump.0.clone()));
    });
    app.add_observer(|refused: On<SaveRefused>, mut commands: Commands| {
        commands.insert_resource(Question::LossySave(refused.clone()));
    });
    app.add_observer(|copy: On<LossyCopy>, mut commands: Commands| {
        commands.insert_resource(Question::LossyCopy(copy.clone()));
    });
}

/// A question for the user. While this resource exists, a dialog shows it.
#[derive(Resource)]
pub enum Question {
    /// The board has run: save its start, or the present? There may be edits between them.
    StartOrPresent {
        start: BoardToSave,
        present: BoardToSave,
        generation: u64,
        has_later_edits: bool,
        is_new_file: bool,
    },
    /// The user is to type a path, because there is no system dialog or its answer needs checking.
    Path { purpose: PathPurpose, suggestion: PathBuf },
    /// The file would lose something. Save in another format, or accept the loss?
    LossySave(SaveRefused),
    /// A matrix on the clipboard would lose something. Copy a pattern instead, or accept the loss?
    LossyCopy(LossyCopy),
    /// A jump was cancelled. Go to the generation that it had reached?
    CancelledJump(JumpResult),
    /// A matrix was pasted. Is it a board of its own, or a stamp?
    BoardOrStamp { text: String, size: Size },
    /// What is this kept pattern to be called? It has `name` so far.
    Name { title: &'static str, path: PathBuf, name: String },
    /// What is this label to say?
    Label(LabelChosen),
    /// Saving failed for this reason. Quit all the same?
    QuitUnsaved(String),
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum PathPurpose {
    Open,
    Save(Box<BoardToSave>),
    Picture(Box<PictureToSave>),
    Text(TextFile),
    Backup,
    Restore,
    Folder,
}

impl PathPurpose {
    /// Returns the dialog's title, and the default extension if a file is to be written.
    pub fn title_and_extension(&self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Open => ("Open a pattern or lesson", None),
            Self::Save(to_save) => {
                ("Save the pattern", Some(to_save.usual_format().extensions()[0]))
            }
            Self::Picture(picture) if picture.is_still => ("Save a picture", Some("png")),
            Self::Picture(_) => ("Save an animation", Some("gif")),
            Self::Text(file) => (file.dialog_title, Some(file.extension)),
            Self::Backup => ("Back up everything", Some(archive::EXTENSION)),
            Self::Restore => ("Restore a backup", None),
            Self::Folder => ("Add a folder of patterns", None),
        }
    }

    /// Returns `path` with the default extension added, unless it already has a suitable one.
    pub fn complete_path(&self, path: PathBuf) -> PathBuf {
        let Some(default_extension) = self.title_and_extension().1 else { return path };
        let ends_in =
            |wanted| path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(wanted));
        let is_suited = match self {
            Self::Save(_) => Format::from_path(&path).is_some() || ends_in("txt"),
            _ => ends_in(default_extension),
        };
        if is_suited { path } else { path.with_added_extension(default_extension) }
    }

    /// Returns why `path` is refused, if it names a kind of picture that is not being written.
    pub fn objection_to(&self, path: &Path) -> Option<&'static str> {
        let is_completed = self.complete_path(path.to_owned()) != path;
        match self {
            _ if !is_completed || !is_picture_name(path) => None,
            Self::Save(_) => Some("This saves the pattern. For a picture, use Share"),
            Self::Picture(_) => {
                Some("That name is for another kind of picture. Share has Save PNG and Save GIF")
            }
            _ => None,
        }
    }
}

/// Begins Save, to the board's own file if it has one.
pub fn save(mut commands: Commands) {
    let is_new_file = false;
    commands.run_with(begin_saving, is_new_file);
}

/// Begins Save As, which always asks for a path.
pub fn save_as(mut commands: Commands) {
    let is_new_file = true;
    commands.run_with(begin_saving, is_new_file);
}

/// If the board has run, this may first ask which generation to save.
fn begin_saving(
    In(is_new_file): In<bool>,
    grid: Res<Grid>,
    mut boards: ResMut<Boards>,
    mut commands: Commands,
) {
    // Otherwise a hunt would go on to another soup while the user chooses a path.
    let details = &mut boards.shown_mut().details;
    details.is_kept |= details.purpose.is_hunt();
    let first = grid.log().first_generation();
    let generation = grid.generation();
    let file_has_this_generation =
        boards.shown().details.file.as_ref().is_some_and(|file| file.generation == generation);
    let present = BoardToSave::of(&grid, generation);
    if generation == first || file_has_this_generation && !is_new_file {
        return commands.run_with(save_board, (present, is_new_file));
    }
    let has_later_edits = grid.last_edit_by(first) != grid.last_edit_by(generation);
    let start = BoardToSave::of(&grid, first);
    commands.insert_resource(Question::StartOrPresent {
        start,
        present,
        generation,
        has_later_edits,
        is_new_file,
    });
}

/// Writes the board to its own file. Asks for a path instead if `is_new_file`, if the board has no
/// file, or if that file has changed on disk or cannot hold the board.
pub fn save_board(
    In((to_save, is_new_file)): In<(BoardToSave, bool)>,
    boards: Res<Boards>,
    jobs: Res<Jobs>,
    mut commands: Commands,
) {
    let file = boards.get(to_save.board).and_then(|board| board.details.file.clone());
    match file.filter(|_| !is_new_file) {
        Some(file) if !jobs.has_active_job(save::SAVING) && file.has_changed_on_disk() => {
            let message =
                "Something else has changed this board's file. Choose whether to replace it";
            commands.queue(Notice::problem(message).with_topic(save::SAVING.name));
        }
        Some(BackingFile { format: Some(format), .. }) if to_save.is_too_large_for(format) => {
            let message =
                format!("This board has outgrown {}. Macrocell holds any size", format.name());
            commands.queue(Notice::info(message));
        }
        Some(BackingFile { path, format, .. }) => {
            let format = format.or(Format::from_path(&path)).unwrap_or(to_save.usual_format());
            let request = SaveRequest { to_save, path, format, accepts_loss: false };
            return commands.run_with(save::write, request);
        }
        None => {}
    }
    commands.run_with(choose_path, PathPurpose::Save(to_save.into()));
}

/// Asks the user for a path. For writing, it suggests one from the board's file or name.
pub fn choose_path(
    In(purpose): In<PathPurpose>,
    grid: Res<Grid>,
    boards: Res<Boards>,
    mut commands: Commands,
) {
    let (_, extension) = purpose.title_and_extension();
    let suggestion = extension.map(|extension| match boards.shown().details.file.clone() {
        _ if matches!(purpose, PathPurpose::Backup) => {
            unused_path_beside(Path::new("backup"), extension)
        }
        _ if let PathPurpose::Text(file) = &purpose => {
            unused_path_beside(&file_stem_for(Some(&file.name)), extension)
        }
        Some(file) if can_overwrite(&file, &purpose) => file.path,
        Some(file) => unused_path_beside(&file.path, extension),
        None => unused_path_beside(&file_stem_for(grid.metadata().name.as_deref()), extension),
    });
    commands.run_with(show_file_dialog, (purpose, suggestion));
}

/// Returns whether `purpose` is to save a board that `file` can hold, without losing unread parts.
fn can_overwrite(file: &BackingFile, purpose: &PathPurpose) -> bool {
    match (purpose, file.format) {
        (PathPurpose::Save(to_save), Some(format)) => {
            file.unread.is_empty() && !to_save.is_too_large_for(format)
        }
        _ => false,
    }
}

/// Asks for another path after a refused save, suggesting a format that holds the whole board.
pub fn save_in_lossless_format(In(refused): In<SaveRefused>, mut commands: Commands) {
    let SaveRefused { request, lossless_format, .. } = refused;
    let suggestion = unused_path_beside(&request.path, lossless_format.extensions()[0]);
    commands
        .run_with(show_file_dialog, (PathPurpose::Save(request.to_save.into()), Some(suggestion)));
}

/// Shows the system's file dialog, and falls back on [`Question::Path`].
fn show_file_dialog(
    In((purpose, suggestion)): In<(PathPurpose, Option<PathBuf>)>,
    mut jobs: ResMut<Jobs>,
) {
    if jobs.has_active_job(PICKING) {
        return;
    }
    let formats =
        if matches!(purpose, PathPurpose::Save(_)) { Format::ALL.into() } else { Vec::new() };
    let wanted = match suggestion.clone() {
        Some(suggestion) => WantedPath::Destination { suggestion, formats },
        None if matches!(purpose, PathPurpose::Folder) => WantedPath::Folder,
        None => WantedPath::File,
    };
    let job = PickFile { title: purpose.title_and_extension().0.into(), wanted };
    jobs.enqueue(PICKING, ValidWhile::Always, job, |picked, commands| {
        let suggestion = match picked {
            Picked::Cancelled => return,
            Picked::NoDialog => suggestion.unwrap_or_default(),
            Picked::Path(path) if purpose.objection_to(&path).is_some() => path,
            Picked::Path(path) => match purpose.complete_path(path.clone()) {
                // The dialog's overwrite warning covered only the name without the extension.
                completed if completed != path && completed.exists() => completed,
                completed => return use_path(purpose, completed, commands),
            },
        };
        commands.insert_resource(Question::Path { purpose, suggestion });
    });
}

/// Makes a short, safe file stem from a pattern's name, which may contain any characters.
fn file_stem_for(name: Option<&str>) -> PathBuf {
    let name = name.unwrap_or_default().to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(6).collect::<Vec<_>>().join("-");
    let stem = stem[..stem.floor_char_boundary(48)].trim_end_matches('-');
    if stem.is_empty() { "life" } else { stem }.into()
}

/// Returns an unused path other than `path`, with its stem, a number if need be, and `extension`.
fn unused_path_beside(path: &Path, extension: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let suffixes =
        std::iter::once(String::new()).chain((2..).map(|number: u32| format!("-{number}")));
    let mut paths =
        suffixes.map(|number| path.with_file_name(format!("{stem}{number}.{extension}")));
    paths.find(|free| free != path && !free.exists()).unwrap_or_default()
}

/// Opens or writes the file that the user has chosen.
pub fn use_path(purpose: PathPurpose, path: PathBuf, commands: &mut Commands) {
    match purpose {
        PathPurpose::Open | PathPurpose::Folder => commands.run_with(open::open, path),
        PathPurpose::Text(file) => commands.run_with(text_file::save, (file, path)),
        PathPurpose::Backup => commands.run_with(backup::back_up, path),
        PathPurpose::Restore => commands.run_with(backup::restore, path),
        PathPurpose::Picture(picture) => {
            commands.run_with(pictures::save, SavePicture(*picture, path))
        }
        PathPurpose::Save(to_save) => {
            let format = Format::from_path(&path).unwrap_or(to_save.usual_format());
            commands.run_with(
                save::write,
                SaveRequest { to_save: *to_save, path, format, accepts_loss: false },
            );
        }
    }
}
