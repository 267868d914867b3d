//! Builds the Bevy app from the command line's arguments, chooses its first board, and runs it.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use bevy::prelude::*;

use super::{
    boards::{
        self, Boards, Details, Placement, SeededSoup,
        new::{self, SoupRecipe},
        storage::open_list,
        tabs,
    },
    collection, edit,
    files::{
        self, backup, link,
        open::{self, OpenFile, Opened},
    },
    game, insight,
    jobs::{self, BoardId, Job, JobError, Jobs},
    measure,
    notices::{self, Notice},
    platform::{self, FileStore, RuleTables, rule_tables::open_file},
    request::Request,
    settings::{Settings, records},
    simulation::{self, Grid, Playback, Speed},
    ui, view, window,
};
use crate::{
    cli::{
        options::{BadRuleArgument, ReadArgs, parse_positive},
        print_message,
    },
    formats::{ReadOptions, RuleOverride},
    library,
    life::{Area, Edges, MemoryLimit, Ruleset, Size, TilePos},
};

#[derive(Default, clap::Args)]
#[group(id = "window")]
pub struct WindowArgs {
    /// A pattern or lesson file, a library name such as gosper-glider-gun, or - for standard input
    /// [default: the boards that were open last]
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

    fn read_options(
        &self,
        store: Option<&FileStore>,
    ) -> Result<(ReadOptions, RuleTables), BadRuleArgument> {
        let tables = RuleTables::new(self.reading.rules.clone(), store);
        let options = tables.read_options(self.limit());
        let reading = ReadArgs { rules: options.table_folders.clone(), ..self.reading.clone() };
        let rule = reading.options_for(self.file.as_deref(), open_file)?.rule;
        Ok((ReadOptions { rule, ..options }, tables))
    }

    /// Applies `--speed` and `--paused` to the first board.
    fn set_pace(&self, details: &mut Details) {
        details.speed = self.speed.or(details.speed);
        details.is_playing &= !self.paused && self.measure.is_none();
    }

    fn set_pace_of_shown_board(&self, world: &mut World) {
        let mut boards = world.resource_mut::<Boards>();
        let details = &mut boards.shown_mut().details;
        self.set_pace(details);
        let playback =
            Playback::new(details.speed.unwrap_or_default(), details.step_size, details.is_playing);
        world.insert_resource(playback);
    }
}

/// Opens the window, and runs the app until it exits.
pub fn run(args: WindowArgs) -> ExitCode {
    if platform::serves_as_worker() {
        return ExitCode::SUCCESS;
    }
    let store = FileStore::in_data_folder().filter(|_| args.measure.is_none());
    if let Err(error) = args.read_options(store.as_ref()) {
        print_message(error);
        return ExitCode::from(2);
    }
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
    let (options, tables) = args.read_options(store.as_ref()).map_err(JobError::new)?;
    let soup = requested_soup(args, options.rule, recipe)?;
    let backup = args.file.clone().filter(|path| backup::is_backup(path) && store.is_some());
    let file =
        args.file.clone().filter(|_| backup.is_none()).map(|path| OpenFile { path, options });
    let opened = file.map(|open| open.run(&default())).transpose()?;

    let mut app = App::new();
    app.insert_resource(Grid::blank(limit)).insert_resource(recipe).insert_resource(tables);
    app.init_resource::<Jobs>();
    if let Some(store) = store {
        app.insert_resource(store);
    }
    app.add_plugins((notices::plugin, records::plugin::<Settings>));
    add_bevy(&mut app);
    app.add_plugins((simulation::plugin, view::plugin, edit::plugin, boards::plugin));
    app.add_plugins((insight::plugin, files::plugin, collection::plugin, game::plugin, ui::plugin));

    let world = app.world_mut();
    let last_shown = world.run_system_cached(open_list::restore_tabs).ok().flatten();
    if soup.is_none() && opened.is_none() {
        if let Some(path) = backup {
            world.commands().run_with(backup::restore, path);
        }
        resume(args, last_shown, world);
        return Ok(app);
    }
    let commands = &mut world.commands();
    if let Some(id) = last_shown {
        commands.run_with(tabs::take_over, id);
    }
    if let Some(soup) = soup {
        let mut details = Details { is_playing: true, ..default() };
        args.set_pace(&mut details);
        // The soup may be huge, so a job makes it after the window has opened.
        commands.run_with(new::open_soup, (soup, details, Placement::TakeOver));
    } else if let Some((mut opened, path)) = opened.zip(args.file.as_ref()) {
        if let Opened::Board { board, .. } = &mut opened {
            board.details.is_playing = true;
        }
        opened.show(Placement::TakeOver, commands);
        open::add_to_recent_files(path, commands);
        world.flush();
        args.set_pace_of_shown_board(world);
    }
    world.flush();
    Ok(app)
}

/// Shows the board that was on show last time, or else the library's first scene. A page's link
/// then opens beside that, or takes it over.
fn resume(args: &WindowArgs, last_shown: Option<BoardId>, world: &mut World) {
    let mut is_resumed = false;
    if let Some(id) = last_shown {
        if let Some(board) = world.resource_mut::<Boards>().get_mut(id) {
            args.set_pace(&mut board.details);
        }
        world.commands().run_with(tabs::show, (id, Placement::TakeOver));
        world.flush();
        is_resumed = world.resource::<Boards>().get(id).is_some();
    }
    // Behind a link's pattern, the scene would be mistaken for it, and undo would go back to it.
    let startup_link = platform::startup_link();
    let has_pattern = startup_link.as_deref().is_some_and(link::has_pattern);
    if !is_resumed {
        match library::entries().next().filter(|_| !has_pattern) {
            Some(scene) => world.commands().run_with(new::open_entry, scene),
            None => world.commands().run(new::clear),
        }
        world.flush();
        args.set_pace_of_shown_board(world);
    }

    let board = last_shown.and_then(|id| world.resource::<Boards>().get(id));
    let is_only_looked_at = board.is_none_or(|board| board.is_only_looked_at());
    let is_drawing = board.is_some_and(|board| board.summary.is_unsaved);
    let has_run =
        world.resource::<Grid>().generation() > world.resource::<Grid>().log().first_generation();
    let tour_offered = world.resource::<Settings>().tour_offered;
    let commands = &mut world.commands();
    // A frame gets its link again with each load of its page, and must not cover the visitor's work.
    let follows_link = is_only_looked_at || platform::frame_identity().is_none();
    match startup_link.filter(|_| follows_link) {
        Some(link) => {
            commands.change(|settings: &mut Settings| settings.panel_open = false);
            commands.run_with(link::follow, link);
        }
        None if is_only_looked_at && !tour_offered => commands.init_resource::<game::Welcome>(),
        None if is_drawing && has_run => {
            let text =
                "Your board is as you left it. The leftmost button below goes back to its start";
            commands.queue(Notice::info(text).with_topic(notices::ABOUT_SHOWN_BOARD));
        }
        None => {}
    }
    world.flush();
}

/// Returns the soup that the arguments ask for, if they do.
fn requested_soup(
    args: &WindowArgs,
    rule: Option<RuleOverride>,
    SoupRecipe { soup, size }: SoupRecipe,
) -> Result<Option<SeededSoup>, JobError> {
    let limit = args.limit();
    let is_wanted =
        args.file.is_none() && (args.soup.is_some() || args.seed.is_some() || rule.is_some());
    let ruleset = rule.map_or(Ruleset::default(), |rule| rule.to_ruleset(Edges::OPEN));
    let size = args.soup.or(ruleset.edges.finite_area().map(Area::size)).unwrap_or(size);
    let area = Area::centred(size).intersection(ruleset.edges.area()).filter(|_| is_wanted);
    limit
        .check_tiles(area.map_or(0, TilePos::count_covering))
        .map_err(JobError::context("No soup"))?;
    Ok(area.map(|area| SeededSoup::new(soup, area.size(), ruleset)))
}
