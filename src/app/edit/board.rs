//! Changes to the board as a whole: a new one, a soup, another rule.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    consent::replace_board_with_consent,
    editor::{Editor, centre_symmetry},
    queue::request_edit,
    request::EditRequest,
    restrictions::Restrictions,
};
use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        request::Request,
        simulation::{BoardId, BoardReplaced, Grid, Playback, playback},
        view::{CameraMode, View, camera},
    },
    library::LibraryEntry,
    life::{
        Area, BitPlanes, Boundary, Edges, MemoryLimit, Metadata, Pattern, Rule, Ruleset, Size,
        Soup, Symmetry, timeline::Recording,
    },
    progress::Progress,
};

/// The queue of every job that ends in a new board, so that the board asked for last is shown.
pub const OPENING: JobQueue = JobQueue::announced("Opening", QueuePolicy::NewestAfterSaves);

/// The longest side of a board or a soup whose size is chosen in the window.
pub const LONGEST_SIDE: u64 = 1_000_000;

pub fn plugin(app: &mut App) {
    app.init_resource::<SoupRecipe>().init_resource::<SceneRuleset>();
    app.add_observer(|_: On<BoardReplaced>, mut notices: ResMut<Notices>| {
        notices.withdraw(OPENING.name)
    });
}

/// A library pattern has been opened, or taken as a stamp.
#[derive(Event)]
pub struct LibraryUsed;

/// The board in view has just begun as this soup.
#[derive(Event)]
pub struct SoupMade(pub MakeSoup);

/// The board that was last opened as a scene, with the rule and edges that it came with.
#[derive(Resource, Default)]
pub struct SceneRuleset(Option<(BoardId, Ruleset)>);

impl SceneRuleset {
    /// A new board keeps the rule and the edges, unless a scene chose them and not the user.
    fn next_ruleset(&self, grid: &Grid, commands: &mut Commands) -> Ruleset {
        let is_scene = self.0 == Some((grid.revision().board_id, grid.ruleset()));
        if is_scene && grid.ruleset().rule != Rule::LIFE {
            commands.queue(Notice::info(
                "That scene had a rule of its own. This is Life again, and Board has the others",
            ));
        }
        if is_scene { default() } else { grid.ruleset() }
    }
}

/// How the next soup is made.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct SoupRecipe {
    pub soup: Soup,
    /// The soup's size on the open plane. A bounded board is filled instead.
    pub size: Size,
}

impl Default for SoupRecipe {
    fn default() -> Self {
        let soup =
            Soup { density: Soup::DEFAULT_DENSITY, seed: random_seed(), symmetry: Symmetry::None };
        Self { soup, size: Size::new(112, 60) }
    }
}

impl SoupRecipe {
    pub fn size_within(self, edges: Edges) -> Size {
        let board = edges.size();
        // An unbounded side has the length 0.
        let side = |board: u64, soup: u64| if board == 0 { soup } else { board };
        Size::new(side(board.width, self.size.width), side(board.height, self.size.height))
    }
}

/// Returns a seed that is short enough to read out to someone.
fn random_seed() -> u64 {
    use rand::TryRng;
    rand::rngs::SysRng.try_next_u64().unwrap_or_default() % 1_000_000
}

/// Shows a run as the new board, and fits the view to it.
pub fn start(In(recording): In<Recording>, mut grid: ResMut<Grid>, mut commands: Commands) {
    commands.trigger(grid.start(recording));
    commands.run_with(show_area, camera::area_to_fit(&grid));
}

pub fn show_area(In(area): In<Area>, mut view: ResMut<View>, mut commands: Commands) {
    view.jump_to(area);
    commands.run(centre_symmetry);
}

pub fn open_entry(In(entry): In<&'static LibraryEntry>, grid: Res<Grid>, mut commands: Commands) {
    let recording = Recording::new(entry.pattern.clone(), entry.metadata.clone(), grid.limit());
    replace_board_with_consent(&mut commands, move |commands| {
        commands.run_with(start, recording);
        commands.run_with(apply_entry_view, entry);
        commands.change(Playback::play);
        commands.trigger(LibraryUsed);
    });
}

/// Sets the view and the speed that suit a library pattern.
pub fn apply_entry_view(
    In(entry): In<&'static LibraryEntry>,
    grid: Res<Grid>,
    mut scene: ResMut<SceneRuleset>,
    mut playback: ResMut<Playback>,
    mut commands: Commands,
) {
    scene.0 = entry.is_scene().then(|| (grid.revision().board_id, entry.pattern.ruleset()));
    playback.set_speed(entry.speed());
    entry.viewing_area().into_iter().for_each(|area| commands.run_with(show_area, area));
    if entry.needs_following() {
        commands.change(|view: &mut View| view.mode = CameraMode::FollowPattern);
    }
}

/// Starts an empty board. In a lesson, only erases what the player may edit.
pub fn clear(
    mut grid: ResMut<Grid>,
    scene: Res<SceneRuleset>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    if grid.is_lent() {
        commands.run_with(playback::seek, 0);
        let zone = restrictions.map_or(Area::WORLD, |restrictions| restrictions.zone);
        return commands.run_with(request_edit, EditRequest::Erase(zone));
    }
    let empty = Pattern::new(BitPlanes::default(), scene.next_ruleset(&grid, &mut commands), 0);
    let empty = Recording::new(empty, default(), grid.limit());
    commands.trigger(grid.start(empty));
    commands.change(Playback::pause);
    // An empty board is for drawing on, which needs cells large enough to hit.
    commands.change(|view: &mut View| {
        view.zoom_by((12.0 / view.target_zoom()).max(1.0), None);
        view.restore(view.to_saved());
    });
    commands.run(centre_symmetry);
}

/// Starts an empty m x n board with walls, under the present rule.
pub fn start_walled(In(size): In<Size>, grid: Res<Grid>, mut commands: Commands) {
    let ruleset = Ruleset { edges: Edges::new(Boundary::Wall, size), ..grid.ruleset() };
    let empty =
        Recording::new(Pattern::new(BitPlanes::default(), ruleset, 0), default(), grid.limit());
    replace_board_with_consent(&mut commands, |commands| {
        commands.run_with(start, empty);
        commands.change(Playback::pause);
    });
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct MakeSoup {
    pub soup: Soup,
    pub area: Area,
    pub ruleset: Ruleset,
    pub limit: MemoryLimit,
}

impl Job for MakeSoup {
    type Output = Recording;

    fn run(self, _: &Progress) -> Result<Recording, JobError> {
        let lattice = self.ruleset.rule.lattice();
        let cells =
            self.soup.fill(self.area, lattice, self.limit).map_err(JobError::context("No soup"))?;
        let shape = self.soup.describe_within(self.area.size(), lattice);
        let density = 100.0 * self.soup.density;
        let comments = vec![format!("{shape}, density {density:.0}%")];
        let metadata = Metadata { comments, ..Metadata::named(format!("Soup {}", self.soup.seed)) };
        let pattern = Pattern::new(cells, self.ruleset, 0).fitted_to(self.limit);
        Ok(Recording::new(pattern.map_err(JobError::context("No soup"))?, metadata, self.limit))
    }
}

/// Which soup to make from the recipe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SoupSeed {
    /// A new random seed. The soup starts playing.
    Random,
    /// The recipe's own seed.
    FromRecipe,
}

pub fn request_soup(In(seed): In<SoupSeed>, mut commands: Commands) {
    replace_board_with_consent(&mut commands, move |commands| {
        commands.run_with(make_soup_from_recipe, (seed, None))
    });
}

/// Makes a soup under `ruleset`, or else under that of the board on show.
pub fn make_soup_from_recipe(
    In((seed, ruleset)): In<(SoupSeed, Option<Ruleset>)>,
    mut recipe: ResMut<SoupRecipe>,
    scene: Res<SceneRuleset>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    if seed == SoupSeed::Random {
        recipe.soup.seed = random_seed();
    }
    let ruleset = ruleset.unwrap_or_else(|| scene.next_ruleset(&grid, &mut commands));
    let size = recipe.size_within(ruleset.edges);
    let job =
        MakeSoup { soup: recipe.soup, area: Area::centred(size), ruleset, limit: grid.limit() };
    let after = if seed == SoupSeed::Random { AfterSoup::Play } else { AfterSoup::KeepPlayback };
    commands.run_with(make_soup, (job, after));
}

/// Whether a new soup starts playing, or leaves playback as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterSoup {
    Play,
    KeepPlayback,
}

pub fn make_soup(
    In((job, after)): In<(MakeSoup, AfterSoup)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    jobs.enqueue(
        OPENING,
        ValidWhile::SameBoard(grid.revision()),
        job,
        move |recording, commands| {
            commands.run_with(start, recording);
            commands.trigger(SoupMade(job));
            if after == AfterSoup::Play {
                commands.change(Playback::play);
            }
        },
    );
}

pub fn fill_selection(
    editor: Res<Editor>,
    grid: Res<Grid>,
    recipe: Res<SoupRecipe>,
    mut commands: Commands,
) {
    if let Some(area) = editor.selected(&grid) {
        commands.run_with(
            request_edit,
            EditRequest::Fill(area, Soup { seed: random_seed(), ..recipe.soup }),
        );
    }
}

pub fn set_ruleset(In(ruleset): In<Ruleset>, grid: Res<Grid>, mut commands: Commands) {
    match grid.is_lent() {
        true => commands.queue(Notice::info("A lesson keeps its own rule and edges")),
        false => commands.run_with(request_edit, EditRequest::SetRuleset(ruleset)),
    }
}
