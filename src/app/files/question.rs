//! What the user must say before a file is read or written: which moment, and which path.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{
    document::{Documents, Home},
    open,
    pictures::{self, Picture, SavePicture},
    save::{self, Draft},
};
use crate::{
    app::{
        edit::jump::{JumpCutShort, Landing},
        jobs::{Basis, Jobs, Lane, Order},
        notices::Notice,
        platform::picker::{Pick, Picked},
        request::Request,
        simulation::Grid,
    },
    formats::Format,
    life::Size,
};

const PICKING: Lane = Lane::quiet("picking", Order::Newest);

pub fn plugin(app: &mut App) {
    app.add_observer(|jump: On<JumpCutShort>, mut commands: Commands| {
        commands.insert_resource(Question::Stay(jump.0.clone()));
    });
}

/// While this exists, a dialog asks it.
#[derive(Resource)]
pub enum Question {
    /// The board has run: save its start, or the present? There may be edits between them.
    Moment {
        start: Draft,
        present: Draft,
        generation: u64,
        has_later_edits: bool,
        is_new_file: bool,
    },
    /// Where there is no system dialog, the path is typed.
    Path { purpose: Purpose, suggestion: PathBuf },
    /// A jump was cancelled. Stay where it had got to?
    Stay(Landing),
    /// A matrix was pasted. Is it a board of its own, or a stamp?
    Matrix { text: String, size: Size },
    /// Saving failed for this reason. Quit all the same?
    Unsaved(String),
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    Save(Draft),
    Picture(Box<Picture>),
}

impl Purpose {
    /// The dialog's title, and the usual extension.
    pub fn describe(&self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Open => ("Open a pattern or lesson", None),
            Self::Save(draft) => ("Save the pattern", Some(draft.usual_format().extensions()[0])),
            Self::Picture(picture) if picture.is_still => ("Save a picture", Some("png")),
            Self::Picture(_) => ("Save an animation", Some("gif")),
        }
    }

    /// The path that is really used when `path` is chosen.
    pub fn complete(&self, path: PathBuf) -> PathBuf {
        match self.describe().1 {
            Some(extension) if path.extension().is_none() => path.with_extension(extension),
            _ => path,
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
    let (first, generation) = (grid.span().0, grid.generation());
    let is_in_file =
        documents.current(&grid).file.is_some_and(|file| file.generation == generation);
    let present = Draft::of(&grid, generation);
    if generation == first || is_in_file && !is_new_file {
        return commands.run_with(save_draft, (present, is_new_file));
    }
    let has_later_edits = grid.work_until(first) != grid.work_until(generation);
    let start = Draft::of(&grid, first);
    commands.insert_resource(Question::Moment {
        start,
        present,
        generation,
        has_later_edits,
        is_new_file,
    });
}

pub fn save_draft(
    In((draft, is_new_file)): In<(Draft, bool)>,
    documents: Res<Documents>,
    jobs: Res<Jobs>,
    mut commands: Commands,
) {
    match documents.paper(draft.board).file.filter(|_| !is_new_file) {
        Some(file) if !jobs.is_running(save::SAVING) && file.has_changed_on_disk() => {
            let told = "Something else has changed this board's file. Choose whether to replace it";
            commands.queue(Notice::problem(told).about(save::SAVING.name));
        }
        Some(Home { format: Some(format), .. }) if draft.outgrows(format) => {
            let told =
                format!("This board has outgrown {}. Macrocell holds any size", format.name());
            commands.queue(Notice::info(told));
        }
        Some(Home { path, format: Some(format), .. }) => {
            return commands.run_with(save::write, (draft, path, format));
        }
        Some(_) => {
            commands.queue(Notice::info("Saving over this board's file would lose some of it"))
        }
        None => {}
    }
    commands.run_with(choose_path, Purpose::Save(draft));
}

pub fn choose_path(
    In(purpose): In<Purpose>,
    grid: Res<Grid>,
    documents: Res<Documents>,
    mut jobs: ResMut<Jobs>,
) {
    let (title, extension) = purpose.describe();
    let is_board = matches!(purpose, Purpose::Save(_));
    let holds = |format| !matches!(&purpose, Purpose::Save(draft) if draft.outgrows(format));
    let suggestion = extension.map(|extension| match documents.current(&grid).file {
        Some(Home { path, format: Some(format), .. }) if is_board && holds(format) => path,
        Some(Home { path, format: None, .. }) if is_board => path.with_added_extension(extension),
        Some(Home { path, .. }) => path.with_extension(extension),
        None => free_name(grid.about().name.as_deref(), extension),
    });
    let formats = if is_board { Format::ALL.into() } else { Vec::new() };
    let job = Pick { title: title.into(), suggestion: suggestion.clone(), formats };
    if jobs.is_running(PICKING) {
        return;
    }
    jobs.start(PICKING, Basis::Nothing, job, |picked, commands| {
        let suggestion = match picked {
            Picked::Cancelled => return,
            Picked::NoDialog => suggestion.unwrap_or_default(),
            Picked::Path(path) => match purpose.complete(path.clone()) {
                // The dialog only asked about replacing the name as it was typed.
                completed if completed != path && completed.exists() => completed,
                completed => return carry_out(purpose, completed, commands),
            },
        };
        commands.insert_resource(Question::Path { purpose, suggestion });
    });
}

/// From a pattern's name, which may hold anything.
fn free_name(name: Option<&str>, extension: &str) -> PathBuf {
    let name = name.unwrap_or_default().to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(6).collect::<Vec<_>>().join("-");
    let stem = if stem.is_empty() { "life" } else { &stem[..stem.floor_char_boundary(48)] };
    let numbers =
        std::iter::once(String::new()).chain((2..).map(|number: u32| format!("-{number}")));
    let mut names = numbers.map(|number| PathBuf::from(format!("{stem}{number}.{extension}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

pub fn carry_out(purpose: Purpose, path: PathBuf, commands: &mut Commands) {
    match purpose {
        Purpose::Open => commands.run_with(open::open, path),
        Purpose::Picture(picture) => commands.run_with(pictures::save, SavePicture(*picture, path)),
        Purpose::Save(draft) => {
            let format = Format::of_path(&path).unwrap_or(draft.usual_format());
            commands.run_with(save::write, (draft, path, format));
        }
    }
}
