//! What the user must say before a file is read or written: which moment, which path, and
//! whether anything may be lost.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{
    clipboard::LossyCopy,
    document::{BackingFile, Documents},
    open,
    pictures::{self, PictureToSave, SavePicture},
    save::{self, BoardToSave, SaveRefused, SaveRequest},
};
use crate::{
    app::{
        edit::jump::{JumpInterrupted, JumpResult},
        jobs::{JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::picker::{PickFile, Picked},
        request::Request,
        simulation::Grid,
    },
    formats::Format,
    life::Size,
    picture::is_picture_name,
};

const PICKING: JobQueue = JobQueue::quiet("picking", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.add_observer(|jump: On<JumpInterrupted>, mut commands: Commands| {
        commands.insert_resource(Question::StayAfterJump(jump.0.clone()));
    });
    app.add_observer(|refused: On<SaveRefused>, mut commands: Commands| {
        commands.insert_resource(Question::LossySave(refused.clone()));
    });
    app.add_observer(|copy: On<LossyCopy>, mut commands: Commands| {
        commands.insert_resource(Question::LossyCopy(copy.clone()));
    });
}

/// While this exists, a dialog asks it.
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
    /// Where there is no system dialog, the path is typed.
    Path { purpose: PathPurpose, suggestion: PathBuf },
    /// The file would lack something. Save to another, or save it all the same?
    LossySave(SaveRefused),
    /// The same for a copy.
    LossyCopy(LossyCopy),
    /// A jump was cancelled. Stay where it had got to?
    StayAfterJump(JumpResult),
    /// A matrix was pasted. Is it a board of its own, or a stamp?
    BoardOrStamp { text: String, size: Size },
    /// Saving failed for this reason. Quit all the same?
    QuitUnsaved(String),
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum PathPurpose {
    Open,
    Save(BoardToSave),
    Picture(Box<PictureToSave>),
}

impl PathPurpose {
    /// The dialog's title, and the usual extension.
    pub fn title_and_extension(&self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Open => ("Open a pattern or lesson", None),
            Self::Save(draft) => ("Save the pattern", Some(draft.usual_format().extensions()[0])),
            Self::Picture(picture) if picture.is_still => ("Save a picture", Some("png")),
            Self::Picture(_) => ("Save an animation", Some("gif")),
        }
    }

    /// The path that is really used when `path` is chosen. It gains the usual extension, unless it
    /// has one that suits what is written.
    pub fn complete_path(&self, path: PathBuf) -> PathBuf {
        let Some(usual) = self.title_and_extension().1 else { return path };
        let ends_in = |wanted| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        let is_suited = match self {
            Self::Save(_) => Format::from_path(&path).is_some() || ends_in("txt"),
            _ => ends_in(usual),
        };
        if is_suited { path } else { path.with_added_extension(usual) }
    }

    /// Why `path` is not taken, if it names another kind of file than the one that is written.
    pub fn objection_to(&self, path: &Path) -> Option<&'static str> {
        let is_completed = self.complete_path(path.to_owned()) != path;
        match self {
            _ if !is_completed || !is_picture_name(path) => None,
            Self::Save(_) => Some("This saves the pattern. For a picture, use Share"),
            _ => Some("That name is for another kind of picture. Share has Save PNG and Save GIF"),
        }
    }
}

/// Saves to the board's own file, unless a new one is wanted.
pub fn save(
    In(is_new_file): In<bool>,
    grid: Res<Grid>,
    documents: Res<Documents>,
    mut commands: Commands,
) {
    let (first, generation) = (grid.generation_span().0, grid.generation());
    let is_in_file =
        documents.current_status(&grid).file.is_some_and(|file| file.generation == generation);
    let present = BoardToSave::of(&grid, generation);
    if generation == first || is_in_file && !is_new_file {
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

pub fn save_board(
    In((draft, is_new_file)): In<(BoardToSave, bool)>,
    documents: Res<Documents>,
    jobs: Res<Jobs>,
    mut commands: Commands,
) {
    match documents.status_of(draft.board).file.filter(|_| !is_new_file) {
        Some(file) if !jobs.is_running(save::SAVING) && file.has_changed_on_disk() => {
            let told = "Something else has changed this board's file. Choose whether to replace it";
            commands.queue(Notice::problem(told).with_topic(save::SAVING.name));
        }
        Some(BackingFile { format: Some(format), .. }) if draft.is_too_large_for(format) => {
            let told =
                format!("This board has outgrown {}. Macrocell holds any size", format.name());
            commands.queue(Notice::info(told));
        }
        Some(BackingFile { path, format, .. }) => {
            let format = format.or(Format::from_path(&path)).unwrap_or(draft.usual_format());
            let destination = SaveRequest { to_save: draft, path, format, accepts_loss: false };
            return commands.run_with(save::write, destination);
        }
        None => {}
    }
    commands.run_with(choose_path, PathPurpose::Save(draft));
}

pub fn choose_path(
    In(purpose): In<PathPurpose>,
    grid: Res<Grid>,
    documents: Res<Documents>,
    mut commands: Commands,
) {
    let is_whole = |file: &BackingFile| match (&purpose, file.format) {
        (PathPurpose::Save(draft), Some(format)) => {
            file.unread.is_empty() && !draft.is_too_large_for(format)
        }
        _ => false,
    };
    let suggestion = purpose.title_and_extension().1.map(|extension| {
        match documents.current_status(&grid).file {
            Some(file) if is_whole(&file) => file.path,
            Some(file) => free_path_beside(&file.path, extension),
            None => free_path_beside(&name_for(grid.metadata().name.as_deref()), extension),
        }
    });
    commands.run_with(pick_path, (purpose, suggestion));
}

/// Asks for another file, in a format that holds the whole board.
pub fn save_in_lossless_format(In(refused): In<SaveRefused>, mut commands: Commands) {
    let SaveRefused {
        request: SaveRequest { to_save: draft, path, .. },
        lossless_format: better,
        ..
    } = refused;
    let suggestion = free_path_beside(&path, better.extensions()[0]);
    commands.run_with(pick_path, (PathPurpose::Save(draft), Some(suggestion)));
}

fn pick_path(
    In((purpose, suggestion)): In<(PathPurpose, Option<PathBuf>)>,
    mut jobs: ResMut<Jobs>,
) {
    if jobs.is_running(PICKING) {
        return;
    }
    let formats =
        if matches!(purpose, PathPurpose::Save(_)) { Format::ALL.into() } else { Vec::new() };
    let job = PickFile {
        title: purpose.title_and_extension().0.into(),
        suggestion: suggestion.clone(),
        formats,
    };
    jobs.start(PICKING, ValidWhile::Always, job, |picked, commands| {
        let suggestion = match picked {
            Picked::Cancelled => return,
            Picked::NoDialog => suggestion.unwrap_or_default(),
            Picked::Path(path) if purpose.objection_to(&path).is_some() => path,
            Picked::Path(path) => match purpose.complete_path(path.clone()) {
                // The dialog only asked about replacing the name as it was typed.
                completed if completed != path && completed.exists() => completed,
                completed => return use_path(purpose, completed, commands),
            },
        };
        commands.insert_resource(Question::Path { purpose, suggestion });
    });
}

/// From a pattern's name, which may hold anything.
fn name_for(name: Option<&str>) -> PathBuf {
    let name = name.unwrap_or_default().to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(6).collect::<Vec<_>>().join("-");
    if stem.is_empty() { "life" } else { &stem[..stem.floor_char_boundary(48)] }.into()
}

/// Another path than `path`, with its stem and this extension, that no file has yet.
fn free_path_beside(path: &Path, extension: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let numbers =
        std::iter::once(String::new()).chain((2..).map(|number: u32| format!("-{number}")));
    let mut paths =
        numbers.map(|number| path.with_file_name(format!("{stem}{number}.{extension}")));
    paths.find(|free| free != path && !free.exists()).unwrap_or_default()
}

pub fn use_path(purpose: PathPurpose, path: PathBuf, commands: &mut Commands) {
    match purpose {
        PathPurpose::Open => commands.run_with(open::open, path),
        PathPurpose::Picture(picture) => {
            commands.run_with(pictures::save, SavePicture(*picture, path))
        }
        PathPurpose::Save(draft) => {
            let format = Format::from_path(&path).unwrap_or(draft.usual_format());
            commands.run_with(
                save::write,
                SaveRequest { to_save: draft, path, format, accepts_loss: false },
            );
        }
    }
}
