//! From the command line to a running window.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use bevy::prelude::*;

use super::{
    action::Action,
    board::{self, BoardAction, SoupRecipe},
    camera::{self, ViewAction},
    files::{self, FileAction},
    game,
    jobs::{JobKind, Jobs},
    lesson::{self, LessonAction, LessonFileError},
    measure,
    notices::Notice,
    playback::{PlayAction, Speed},
    settings::Settings,
    simulation::Grid,
    storage::{self, Storage},
    window,
};
use crate::{
    cli::{
        options::{Reading, parse_positive, parse_size},
        tell,
    },
    formats::{self, Loaded, ReadError},
    library,
    life::{Area, Bytes, Cells, Edges, LimitError, Pattern, Ruleset, Size, TilePos, Universe},
    source::{self, OpenError},
};

#[derive(clap::Args)]
#[group(id = "window")]
pub struct Args {
    /// A pattern or lesson file, a library name such as gosper-glider-gun, or - for standard input
    /// [default: the last board]
    file: Option<PathBuf>,
    /// Start with a random soup of this size
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "file")]
    soup: Option<Size>,
    /// The soup's seed [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Generations a second, or max
    #[arg(long, value_name = "GPS|max")]
    speed: Option<Speed>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Run for this long, print one JSON line of frame times, and exit. Saves nothing
    #[arg(long, value_name = "SECONDS", value_parser = parse_positive)]
    measure: Option<f64>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Lesson(#[from] LessonFileError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Limit(#[from] LimitError),
}

pub fn run(args: Args) -> ExitCode {
    let mut app = App::new();
    let folder = Storage::default_folder().filter(|_| args.measure.is_none());
    // Bad input is refused before any window opens.
    match Opening::prepare(&args, folder) {
        Ok(opening) => {
            window::open(&mut app, &opening.settings, args.measure.is_some());
            opening.install(&mut app);
        }
        Err(error) => {
            tell(error);
            return ExitCode::FAILURE;
        }
    }
    if let Some(seconds) = args.measure {
        measure::install(&mut app, Duration::from_secs_f64(seconds), !args.paused);
    }
    if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// What the window starts with.
pub struct Opening {
    settings: Settings,
    storage: Option<Storage>,
    grid: Grid,
    recipe: SoupRecipe,
    /// Made after the window has opened, because it may be huge.
    soup_area: Option<Area>,
    actions: Vec<Action>,
}

impl Opening {
    pub fn prepare(args: &Args, folder: Option<PathBuf>) -> Result<Self, LaunchError> {
        let limit = args.reading.max_memory;
        let mut notices = Vec::new();
        let storage = folder.map(|folder| Storage::open(folder, &mut notices));
        let settings = storage.as_ref().map(|storage| storage.records().0).unwrap_or_default();
        let mut recipe = SoupRecipe::default();
        recipe.soup.seed = args.seed.unwrap_or(recipe.soup.seed);
        let ruleset = args.reading.rule.map_or(Ruleset::default(), |rule| rule.over(Edges::OPEN));
        let grid = Grid::new(Pattern::new(Cells::default(), ruleset, 0), default(), limit);
        let mut opening = Self {
            settings,
            storage,
            grid,
            recipe,
            soup_area: None,
            actions: vec![PlayAction::Play.into()],
        };

        let wants_soup = args.soup.is_some() || args.seed.is_some() || args.reading.rule.is_some();
        match &args.file {
            Some(path) if files::is_lesson(path) => {
                let lesson = lesson::read(path)?;
                opening.resume(limit, &mut notices)?;
                opening.actions.push(LessonAction::Begin(lesson).into());
            }
            Some(path) => {
                opening.show(source::open(path, args.reading.into())?, limit)?;
                match source::library_name(path).and_then(library::find) {
                    Some(entry) => opening.actions.push(BoardAction::Stage(entry).into()),
                    None if path.is_file() => {
                        opening.actions.push(FileAction::Remember(path.clone()).into())
                    }
                    None => {}
                }
            }
            None if wants_soup => {
                let size = args
                    .soup
                    .or(ruleset.edges.finite_area().map(Area::size))
                    .unwrap_or(recipe.size);
                opening.recipe.size = args.soup.unwrap_or(recipe.size);
                opening.soup_area = Area::centred(size).intersection(ruleset.edges.area());
                Universe::check_room(opening.soup_area.map_or(0, TilePos::count_covering), limit)?;
            }
            None => opening.resume(limit, &mut notices)?,
        }
        opening.actions.extend(args.speed.map(|speed| PlayAction::SetSpeed(speed).into()));
        opening
            .actions
            .extend((args.paused || args.measure.is_some()).then(|| PlayAction::Pause.into()));
        opening.actions.extend(notices.into_iter().map(Action::from));
        Ok(opening)
    }

    fn show(
        &mut self,
        Loaded { document, warnings, .. }: Loaded,
        limit: Bytes,
    ) -> Result<(), LimitError> {
        self.grid = Grid::new(document.state.into_pattern(limit)?, document.about, limit);
        self.actions.push(files::with_warnings(
            ViewAction::CutTo(camera::whole_board(&self.grid)).into(),
            warnings,
        ));
        Ok(())
    }

    /// The last board, or the first scene.
    fn resume(&mut self, limit: Bytes, notices: &mut Vec<Notice>) -> Result<(), LaunchError> {
        let Some(last) =
            self.storage.as_mut().and_then(|storage| storage.last_board(limit, notices))
        else {
            let scene =
                formats::read(&include_bytes!("../../assets/first-scene.rle")[..], default())?;
            return Ok(self.show(scene, limit)?);
        };
        self.show(last, limit)?;
        self.storage.iter_mut().for_each(|storage| storage.mark_saved(&self.grid));
        self.actions.extend((!self.settings.playing).then(|| PlayAction::Pause.into()));
        Ok(())
    }

    pub fn install(self, app: &mut App) {
        let (ruleset, limit, soup) =
            (self.grid.universe().ruleset(), self.grid.limit(), self.recipe.soup);
        app.insert_resource(self.settings).insert_resource(self.grid).insert_resource(self.recipe);
        if let Some(storage) = self.storage {
            app.insert_resource(storage.records().1).insert_resource(storage);
        }
        app.add_plugins((game, storage::plugin));
        app.world_mut().write_message(Action::All(self.actions));
        if let Some(area) = self.soup_area {
            app.world_mut()
                .resource_mut::<Jobs>()
                .spawn(JobKind::Soup, move |_| board::soup_action(soup, area, ruleset, limit));
        }
    }
}
