//! Builds the Bevy app from the command line's arguments, chooses its first board, and runs it.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use bevy::prelude::*;

use super::{
    edit::{
        self,
        board::{self, MakeSoup, SoupRecipe},
    },
    files::{
        self, earlier, link,
        open::{self, OpenFile, Opened},
    },
    game, insight,
    jobs::{self, Job, JobError, Jobs},
    measure, notices,
    platform::{self, FileStore},
    request::Request,
    settings::{Settings, records},
    simulation::{self, Grid, Playback, Speed},
    ui::UiState,
    view, window,
};
use crate::{
    cli::{
        options::{ReadArgs, parse_positive},
        print_message,
    },
    formats::ReadOptions,
    library,
    life::{Area, Edges, MemoryLimit, Ruleset, Size, TilePos},
    source,
};

#[derive(Default, clap::Args)]
#[group(id = "window")]
pub struct WindowArgs {
    /// A pattern or lesson file, a library name such as gosper-glider-gun, or - for standard input
    /// [default: the last board]
    file: Option<PathBuf>,
    /// Start with a random soup of this size
    #[arg(long, value_name = "WxH", conflicts_with = "file")]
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
    reading: ReadArgs,
}

impl WindowArgs {
    /// Returns the board's memory limit. On a desktop that is only a share of the user's limit,
    /// which leaves room for jobs' copies of the board. A browser's workers have their own memory.
    fn limit(&self) -> MemoryLimit {
        if platform::IS_DESKTOP { self.reading.limit().for_window() } else { self.reading.limit() }
    }
}

/// Opens the window, and runs the app until it exits.
pub fn run(args: WindowArgs) -> ExitCode {
    if platform::serves_as_worker() {
        return ExitCode::SUCCESS;
    }
    let store = FileStore::in_data_folder().filter(|_| args.measure.is_none());
    let Ok(mut app) = build(&args, store, |app| window::open(app, args.measure.is_some()))
        .inspect_err(|error| print_message(error))
    else {
        return ExitCode::FAILURE;
    };
    app.add_systems(Last, jobs::begin_ready_jobs.after(records::SaveSystems));
    if let Some(seconds) = args.measure {
        measure::install(&mut app, Duration::from_secs_f64(seconds), !args.paused);
    }
    let last_save_failed = app.world().resource::<Jobs>().at_exit.failure_check();
    if app.run().is_success() && !last_save_failed() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// Builds the whole app with its first board. Bad input is refused before `add_bevy` is called, so
/// that no window opens.
pub fn build(
    args: &WindowArgs,
    store: Option<FileStore>,
    add_bevy: impl FnOnce(&mut App),
) -> Result<App, JobError> {
    let limit = args.limit();
    let mut recipe = SoupRecipe::default();
    recipe.soup.seed = args.seed.unwrap_or(recipe.soup.seed);
    recipe.size = args.soup.unwrap_or(recipe.size);
    let soup = requested_soup(args, recipe)?;
    let options = ReadOptions { rule: args.reading.rule, memory_limit: limit };
    let file = args.file.clone().map(|path| OpenFile { path, options });
    let opened = file.map(|open| open.run(&default())).transpose()?;

    let mut app = App::new();
    app.insert_resource(Grid::blank(limit)).insert_resource(recipe);
    app.init_resource::<Jobs>().init_resource::<UiState>();
    if let Some(store) = store.clone().inspect(earlier::remove_old_files) {
        app.insert_resource(store);
    }
    app.add_plugins((notices::plugin, records::plugin::<Settings>));
    add_bevy(&mut app);
    app.add_plugins((simulation::plugin, view::plugin, edit::plugin, insight::plugin));
    app.add_plugins((files::plugin, game::plugin));

    let Settings { speed, mut playing, tour_offered, .. } = *app.world().resource();
    let commands = &mut app.world_mut().commands();
    commands.change(move |playback: &mut Playback| playback.set_speed(speed));
    let link = platform::startup_link();
    let is_lesson = matches!(opened, Some(Opened::Lesson(_)));
    // The first board is the soup or pattern that was asked for, or else the last autosaved board,
    // or else the library's first scene. A lesson or a link then opens on top of it.
    if let Some(soup) = soup {
        // The soup may be huge, so a job makes it after the window has opened.
        commands.run_with(board::make_soup, (soup, board::AfterSoup::KeepPlayback));
        playing = true;
    } else if opened.is_some() && !is_lesson {
        playing = true;
    } else if !store.is_some_and(|store| earlier::resume_last_board(&store, limit, commands)) {
        library::entries().take(1).for_each(|scene| commands.run_with(board::open_entry, scene));
        if !tour_offered && args.file.is_none() && link.is_none() {
            commands.init_resource::<game::Welcome>();
        }
        playing = true;
    }
    if let Some((opened, path)) = opened.zip(args.file.as_ref()) {
        opened.show(commands);
        open::add_to_recent_files(path, commands);
        if let Some(entry) = source::library_name(path).and_then(library::find) {
            commands.run_with(board::apply_entry_view, entry);
        }
    }
    if let Some(speed) = args.speed {
        commands.change(move |playback: &mut Playback| playback.set_speed(speed));
    }
    if args.paused || args.measure.is_some() {
        commands.change(Playback::pause);
    } else if playing && !is_lesson {
        commands.change(Playback::play);
    }
    if let Some(link) = link {
        commands.change(|settings: &mut Settings| settings.panel_open = false);
        commands.run_with(link::follow, link);
    }
    app.world_mut().flush();
    Ok(app)
}

/// Returns the job that makes the first board, if the arguments ask for a soup.
fn requested_soup(
    args: &WindowArgs,
    SoupRecipe { soup, size }: SoupRecipe,
) -> Result<Option<MakeSoup>, JobError> {
    let rule = args.reading.rule;
    let limit = args.limit();
    let is_wanted =
        args.file.is_none() && (args.soup.is_some() || args.seed.is_some() || rule.is_some());
    let ruleset = rule.map_or(Ruleset::default(), |rule| rule.to_ruleset(Edges::OPEN));
    let size = args.soup.or(ruleset.edges.finite_area().map(Area::size)).unwrap_or(size);
    let area = Area::centred(size).intersection(ruleset.edges.area()).filter(|_| is_wanted);
    limit
        .check_tiles(area.map_or(0, TilePos::count_covering))
        .map_err(JobError::context("No soup"))?;
    Ok(area.map(|area| MakeSoup { soup, area, ruleset, limit }))
}
