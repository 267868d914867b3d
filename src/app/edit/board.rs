//! Changes to the board as a whole: a new one, a soup, another rule.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    alteration::Alteration,
    consent::replacing_the_board,
    editor::{Editor, centre_symmetry},
    queue::alter,
    restrictions::Restrictions,
};
use crate::{
    app::{
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        notices::{Notice, Notices},
        request::Request,
        simulation::{BoardId, BoardReplaced, Grid, Playback, playback},
        view::{Aim, View, camera},
    },
    library::Entry,
    life::{
        About, Area, Boundary, Edges, Layers, MemoryLimit, Pattern, Rule, Ruleset, Size, Soup,
        Symmetry, engine::State, history::Recording,
    },
    progress::Progress,
};

/// Every job that ends in a new board, so that the one asked for last is the one that comes.
pub const OPENING: Lane = Lane::announced("Opening", Order::AfterSaves);

/// Of a board or a soup whose size is chosen in the window.
pub const LONGEST_SIDE: u64 = 1_000_000;

pub fn plugin(app: &mut App) {
    app.init_resource::<SoupRecipe>().init_resource::<Staged>();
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
pub struct Staged(Option<(BoardId, Ruleset)>);

impl Staged {
    /// A new board keeps the rule and the edges, unless a scene chose them and not the user.
    fn next_ruleset(&self, grid: &Grid, commands: &mut Commands) -> Ruleset {
        let is_scene = self.0 == Some((grid.revision().board, grid.ruleset()));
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
    /// On the open plane. A bounded board is filled.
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
        let (board, side) =
            (edges.size(), |board: u64, own: u64| if board == 0 { own } else { board });
        Size::new(side(board.width, self.size.width), side(board.height, self.size.height))
    }
}

/// Short enough to read out to someone.
fn random_seed() -> u64 {
    use rand::TryRng;
    rand::rngs::SysRng.try_next_u64().unwrap_or_default() % 1_000_000
}

/// Takes up a run, fitted to the view.
pub fn start(In(recording): In<Recording>, mut grid: ResMut<Grid>, mut commands: Commands) {
    commands.trigger(grid.start(recording));
    commands.run_with(frame, camera::whole_board(&grid));
}

pub fn frame(In(area): In<Area>, mut view: ResMut<View>, mut commands: Commands) {
    view.cut_to(area);
    commands.run(centre_symmetry);
}

pub fn open_entry(In(entry): In<&'static Entry>, grid: Res<Grid>, mut commands: Commands) {
    let recording = Recording::new(entry.pattern.clone(), entry.about.clone(), grid.limit());
    replacing_the_board(&mut commands, move |commands| {
        commands.run_with(start, recording);
        commands.run_with(stage, entry);
        commands.change(Playback::play);
        commands.trigger(LibraryUsed);
    });
}

/// Sets the view and the speed that suit a library pattern.
pub fn stage(
    In(entry): In<&'static Entry>,
    grid: Res<Grid>,
    mut staged: ResMut<Staged>,
    mut playback: ResMut<Playback>,
    mut commands: Commands,
) {
    staged.0 = entry.is_scene().then(|| (grid.revision().board, entry.pattern.ruleset()));
    playback.set_speed(entry.speed());
    entry.stage().into_iter().for_each(|area| commands.run_with(frame, area));
    if entry.roams() {
        commands.change(|view: &mut View| view.aim = Aim::Pattern);
    }
}

pub fn clear(
    mut grid: ResMut<Grid>,
    staged: Res<Staged>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    if grid.is_lent() {
        commands.run_with(playback::seek, 0);
        let site = restrictions.map_or(Area::WORLD, |restrictions| restrictions.site);
        return commands.run_with(alter, Alteration::Erase(site));
    }
    let empty = Pattern::new(Layers::default(), staged.next_ruleset(&grid, &mut commands), 0);
    let empty = Recording::new(empty, default(), grid.limit());
    commands.trigger(grid.start(empty));
    commands.change(Playback::pause);
    // An empty board is for drawing on, which needs cells large enough to hit.
    commands.change(|view: &mut View| {
        view.zoom_by((12.0 / view.zoom()).max(1.0), None);
        view.return_to(view.place());
    });
    commands.run(centre_symmetry);
}

/// An empty m x n board under the present rule.
pub fn start_walled(In(size): In<Size>, grid: Res<Grid>, mut commands: Commands) {
    let ruleset = Ruleset { edges: Edges::new(Boundary::Wall, size), ..grid.ruleset() };
    let empty =
        Recording::new(Pattern::new(Layers::default(), ruleset, 0), default(), grid.limit());
    replacing_the_board(&mut commands, |commands| {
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

    fn run(self, _: &Progress) -> Result<Recording, Failure> {
        let lattice = self.ruleset.rule.lattice();
        let cells =
            self.soup.fill(self.area, lattice, self.limit).map_err(Failure::of("No soup"))?;
        let (shape, density) =
            (self.soup.shape_in(self.area.size(), lattice), 100.0 * self.soup.density);
        let comments = vec![format!("{shape}, density {density:.0}%")];
        let about = About { comments, ..About::named(format!("Soup {}", self.soup.seed)) };
        let state = State::from(Pattern::new(cells, self.ruleset, 0)).fitted(self.limit);
        Ok(Recording::new(state.map_err(Failure::of("No soup"))?, about, self.limit))
    }
}

/// A soup by the recipe. A fresh one has a new seed, and plays.
pub fn soup(In(is_fresh): In<bool>, mut commands: Commands) {
    replacing_the_board(&mut commands, move |commands| {
        commands.run_with(follow_recipe, (is_fresh, None))
    });
}

/// Under `ruleset`, if not the board's.
pub fn follow_recipe(
    In((is_fresh, ruleset)): In<(bool, Option<Ruleset>)>,
    mut recipe: ResMut<SoupRecipe>,
    staged: Res<Staged>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    if is_fresh {
        recipe.soup.seed = random_seed();
    }
    let ruleset = ruleset.unwrap_or_else(|| staged.next_ruleset(&grid, &mut commands));
    let size = recipe.size_within(ruleset.edges);
    let job =
        MakeSoup { soup: recipe.soup, area: Area::centred(size), ruleset, limit: grid.limit() };
    commands.run_with(make_soup, (job, is_fresh));
}

pub fn make_soup(In((job, plays)): In<(MakeSoup, bool)>, grid: Res<Grid>, mut jobs: ResMut<Jobs>) {
    jobs.start(OPENING, Basis::Board(grid.revision()), job, move |recording, commands| {
        commands.run_with(start, recording);
        commands.trigger(SoupMade(job));
        if plays {
            commands.change(Playback::play);
        }
    });
}

pub fn fill_selection(
    editor: Res<Editor>,
    grid: Res<Grid>,
    recipe: Res<SoupRecipe>,
    mut commands: Commands,
) {
    if let Some(area) = editor.selected(&grid) {
        commands
            .run_with(alter, Alteration::Fill(area, Soup { seed: random_seed(), ..recipe.soup }));
    }
}

pub fn set_ruleset(In(ruleset): In<Ruleset>, grid: Res<Grid>, mut commands: Commands) {
    match grid.is_lent() {
        true => commands.queue(Notice::info("A lesson keeps its own rule and edges")),
        false => commands.run_with(alter, Alteration::Ruleset(ruleset)),
    }
}
