//! Opening and saving, through dialogs and through the clipboard.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_egui::EguiClipboard;

use super::{
    action::{Action, Perform},
    board::{BoardAction, NewBoard},
    editing::{EditAction, Editor},
    jobs::{JobKind, Jobs},
    lesson::{self, LessonAction},
    notices::Notice,
    pictures,
    playback::PlayAction,
    settings::Settings,
    simulation::Grid,
    storage,
};
use crate::{
    formats::{self, Document, Format, Loaded, ReadOptions},
    life::{Bytes, Edges, Ruleset, engine::State},
    source::{self, shown},
    text::{counted, grouped},
};

#[derive(Resource, Default)]
pub struct Files {
    /// Set where there is no system dialog, so that a path must be typed.
    pub asking: Option<Purpose>,
    /// Text on its way to the system clipboard.
    pub copied: Option<String>,
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    Save,
    /// A jump's result that only fits in a macrocell file.
    SaveTree(Arc<Document>),
    Png,
    Gif {
        frames: Option<u64>,
    },
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a pattern or lesson",
            Self::Save => "Save the pattern",
            Self::SaveTree(_) => "Save as macrocell",
            Self::Png => "Save the view as PNG",
            Self::Gif { .. } => "Save an animation as GIF",
        }
    }

    fn extension(&self) -> Option<&'static str> {
        match self {
            Self::Open => None,
            Self::Save => Some("rle"),
            Self::SaveTree(_) => Some("mc"),
            Self::Png => Some("png"),
            Self::Gif { .. } => Some("gif"),
        }
    }

    /// A file name made from the pattern's name, which may hold anything. Empty for opening.
    pub fn suggested_name(&self, grid: &Grid) -> String {
        let name = grid.name().unwrap_or_default().to_lowercase();
        let words: Vec<&str> = name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(6)
            .collect();
        let stem: String = if words.is_empty() {
            "life".into()
        } else {
            words.join("-").chars().take(48).collect()
        };
        self.extension().map(|extension| format!("{stem}.{extension}")).unwrap_or_default()
    }

    /// The path that is really used when `path` is chosen.
    pub fn complete(&self, path: PathBuf) -> PathBuf {
        match self.extension() {
            Some(extension) if path.extension().is_none() => path.with_extension(extension),
            _ => path,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pasting {
    AsStamp,
    AsBoard,
}

pub enum FileAction {
    /// Asks for a path.
    Choose(Purpose),
    /// Shows or hides the box for typing one.
    AskByTyping(Option<Purpose>),
    Chosen(Purpose, PathBuf),
    /// Opens a board that was saved automatically.
    Reopen(PathBuf),
    Remember(PathBuf),
    /// The selection, or else the whole board.
    Copy,
    SetClipboard(String),
    Paste(Pasting),
    PasteText(Pasting, String),
}

pub fn apply(action: FileAction, world: &mut World) {
    let limit = world.resource::<Grid>().limit();
    let options = ReadOptions { memory_limit: limit, ..default() };
    match action {
        FileAction::Choose(purpose) => {
            let name = purpose.suggested_name(world.resource());
            if !world.resource::<Jobs>().is_running(JobKind::Dialog) {
                world
                    .resource_mut::<Jobs>()
                    .spawn(JobKind::Dialog, move |_| system_dialog(purpose, &name));
            }
        }
        FileAction::AskByTyping(purpose) => world.resource_mut::<Files>().asking = purpose,
        FileAction::Chosen(purpose, path) => {
            world.resource_mut::<Files>().asking = None;
            let path = purpose.complete(path);
            match purpose {
                Purpose::Open => {
                    world.resource_mut::<Jobs>().spawn(JobKind::Load, move |_| open(path, options))
                }
                Purpose::Save => {
                    save(path, Arc::new(document_of(world.resource())), Format::Rle, world)
                }
                Purpose::SaveTree(document) => save(path, document, Format::Mc, world),
                Purpose::Png => pictures::save_png(path, world),
                Purpose::Gif { frames } => pictures::save_gif(path, frames, world),
            }
        }
        FileAction::Reopen(path) => world.resource_mut::<Jobs>().spawn(JobKind::Load, move |_| {
            match storage::read_board(&path, limit) {
                Ok(loaded) => show(loaded, limit),
                Err(error) => Notice::problem(format!("{}: {error}", shown(&path))).into(),
            }
        }),
        FileAction::Remember(path) => {
            world.resource_mut::<Settings>().remember(std::path::absolute(&path).unwrap_or(path))
        }
        FileAction::Copy => copy(world),
        FileAction::SetClipboard(text) => world.resource_mut::<Files>().copied = Some(text),
        FileAction::Paste(pasting) => match world
            .get_resource_mut::<EguiClipboard>()
            .and_then(|mut clipboard| clipboard.get_text())
        {
            Some(text) => apply(FileAction::PasteText(pasting, text), world),
            None => world.perform(Notice::problem("The clipboard holds no text")),
        },
        FileAction::PasteText(pasting, text) => {
            let here = world.resource::<Grid>().universe().ruleset();
            world.resource_mut::<Jobs>().spawn(JobKind::Load, move |_| {
                match formats::read(text.as_bytes(), options) {
                    Ok(loaded) if pasting == Pasting::AsBoard => show(loaded, limit),
                    Ok(loaded) => stamp(loaded, here, limit),
                    Err(error) => Notice::problem(format!("Cannot paste: {error}")).into(),
                }
            });
        }
    }
}

pub fn document_of(grid: &Grid) -> Document {
    Document::new(grid.universe().pattern(), grid.about().cloned().unwrap_or_default())
}

fn system_dialog(purpose: Purpose, name: &str) -> Action {
    /// A missing dialog reports the same as a cancelled one, but sooner than anyone could click.
    const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
    let began = Instant::now();
    let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
    let with_formats = |dialog: rfd::AsyncFileDialog, format: Format| {
        dialog.add_filter(format.name(), format.extensions())
    };
    let chosen = match purpose {
        Purpose::Open => bevy::tasks::block_on(dialog.pick_file()),
        Purpose::Save => bevy::tasks::block_on(
            Format::ALL.into_iter().fold(dialog, with_formats).set_file_name(name).save_file(),
        ),
        _ => bevy::tasks::block_on(dialog.set_file_name(name).save_file()),
    };
    match chosen {
        Some(file) => {
            let path = file.path().to_owned();
            // The dialog only asked about replacing the name as it was typed.
            let would_replace =
                purpose.complete(path.clone()) != path && purpose.complete(path.clone()).exists();
            if would_replace {
                FileAction::AskByTyping(Some(purpose))
            } else {
                FileAction::Chosen(purpose, path)
            }
            .into()
        }
        None if began.elapsed() < QUICKEST_CANCEL => FileAction::AskByTyping(Some(purpose)).into(),
        None => Action::NOTHING,
    }
}

pub fn is_lesson(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn open(path: PathBuf, options: ReadOptions) -> Action {
    let opened = if is_lesson(&path) {
        lesson::read(&path)
            .map(|lesson| LessonAction::Begin(lesson).into())
            .map_err(Notice::problem)
    } else {
        source::open(&path, options)
            .map(|loaded| show(loaded, options.memory_limit))
            .map_err(Notice::problem)
    };
    match opened {
        Ok(action) if path.is_file() => {
            Action::All(vec![action, FileAction::Remember(path).into()])
        }
        Ok(action) => action,
        Err(notice) => notice.into(),
    }
}

/// `7,000 cells in an area of 90 x 80`.
pub fn extent_of(state: &State) -> String {
    let (population, bounds) = state.body.measure().unwrap_or_default();
    let size = bounds.map(|bounds| bounds.size()).unwrap_or_default();
    format!(
        "{} in an area of {} × {}",
        counted(population, "cell"),
        grouped(size.width),
        grouped(size.height)
    )
}

pub fn with_warnings(action: Action, warnings: Vec<String>) -> Action {
    let notices =
        warnings.into_iter().map(|warning| Notice::problem(format!("Note: {warning}")).into());
    Action::All(std::iter::once(action).chain(notices).collect())
}

fn show(Loaded { document, warnings, .. }: Loaded, limit: Bytes) -> Action {
    let extent = extent_of(&document.state);
    match document.state.into_pattern(limit) {
        Ok(pattern) => {
            let start = BoardAction::Start(NewBoard::new(pattern, document.about, limit));
            with_warnings(Action::All(vec![start.into(), PlayAction::Pause.into()]), warnings)
        }
        Err(error) => Notice::problem(format!("Cannot open {extent}: {error}")).into(),
    }
}

fn stamp(Loaded { document, mut warnings, .. }: Loaded, here: Ruleset, limit: Bytes) -> Action {
    match document.state.into_pattern(limit) {
        Ok(pattern) if pattern.cells.is_empty() => {
            Notice::problem("Cannot paste: the pattern has no live cells").into()
        }
        Ok(pattern) => {
            if pattern.rule != here.rule {
                warnings.push(format!("this pattern is for {}, and the board runs {}. Ctrl+Shift+O opens it with its own rule", pattern.rule, here.rule));
            }
            with_warnings(EditAction::TakeStamp(pattern.cells).into(), warnings)
        }
        Err(error) => Notice::problem(format!("Cannot paste: {error}")).into(),
    }
}

fn save(path: PathBuf, document: Arc<Document>, fallback: Format, world: &mut World) {
    let limit = world.resource::<Grid>().limit();
    world.resource_mut::<Jobs>().spawn(JobKind::Save, move |_| {
        let format = Format::of_path(&path).unwrap_or(fallback);
        match format.save(&path, &document, limit) {
            Ok(()) => {
                let saved = Action::All(vec![
                    Notice::info(format!("Saved {}", shown(&path))).into(),
                    FileAction::Remember(path).into(),
                ]);
                with_warnings(saved, format.loss(&document).into_iter().collect())
            }
            Err(error) => Notice::problem(format!("Cannot save {}: {error}", shown(&path))).into(),
        }
    });
}

fn copy(world: &mut World) {
    let grid = world.resource::<Grid>();
    let (universe, part) = (grid.universe(), world.resource::<Editor>().selected_part(grid));
    let cells = part.map_or_else(|| universe.cells(), |area| universe.cells_within(area));
    let ruleset = if part.is_some() {
        Ruleset { edges: Edges::OPEN, ..universe.ruleset() }
    } else {
        universe.ruleset()
    };
    world.resource_mut::<Jobs>().spawn(JobKind::Copy, move |_| {
        let notice = Notice::info(format!("Copied {} as RLE", counted(cells.population(), "cell")));
        Action::All(vec![
            FileAction::SetClipboard(formats::to_rle(&cells, ruleset)).into(),
            notice.into(),
        ])
    });
}
