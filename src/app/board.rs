//! Changes to the board as a whole: a new one, another rule, other edges.

use bevy::prelude::*;

use super::{
    action::{Action, Perform},
    camera::{self, Aim, View, ViewAction},
    editing::{EditAction, Editor},
    jobs::{JobKind, Jobs},
    lesson::{self, LessonAction},
    notices::Notice,
    playback::PlayAction,
    simulation::Grid,
    storage,
};
use crate::{
    library::Entry,
    life::{About, Area, Bytes, Cells, Pattern, Ruleset, Size, Soup, Symmetry, Universe},
    text::counted,
};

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

/// Short enough to read out to someone.
pub fn random_seed() -> u64 {
    use rand::TryRng;
    rand::rngs::SysRng.try_next_u64().unwrap_or_default() % 1_000_000
}

/// A board that is ready to be shown. Making one is slow for a large pattern, so jobs do it.
pub struct NewBoard {
    pub pattern: Pattern,
    pub universe: Universe,
    pub about: About,
}

impl NewBoard {
    pub fn new(pattern: Pattern, about: About, limit: Bytes) -> Box<Self> {
        Box::new(Self { universe: Universe::with_limit(&pattern, limit), pattern, about })
    }
}

pub enum BoardAction {
    /// Begins a new run, fitted to the view.
    Start(Box<NewBoard>),
    OpenEntry(&'static Entry),
    /// Sets the view and the speed that suit a library pattern.
    Stage(&'static Entry),
    Clear,
    /// A soup by the recipe, with a new seed.
    NewSoup,
    /// A soup by the recipe as it stands. It replaces the last one without changing play or pause.
    MakeSoup,
    SetRecipe(SoupRecipe),
    SetRuleset(Ruleset),
}

pub fn apply(action: BoardAction, world: &mut World) {
    let limit = world.resource::<Grid>().limit();
    match action {
        BoardAction::Start(board) => {
            start(*board, world);
            world.perform(ViewAction::CutTo(camera::whole_board(world.resource())));
            centre_symmetry(world);
        }
        BoardAction::OpenEntry(entry) => {
            start(*NewBoard::new(entry.pattern.clone(), entry.about.clone(), limit), world);
            apply(BoardAction::Stage(entry), world);
            world.perform(PlayAction::Play);
            world.perform(LessonAction::UsedLibrary);
        }
        BoardAction::Stage(entry) => {
            world.perform(ViewAction::CutTo(
                entry.stage().unwrap_or(camera::whole_board(world.resource())),
            ));
            if entry.roams() {
                world.perform(ViewAction::Aim(Aim::Pattern));
            }
            centre_symmetry(world);
            world.perform(PlayAction::SetSpeed(entry.speed().into()));
        }
        BoardAction::Clear if lesson::is_in_challenge(world) => {
            world.perform(LessonAction::TakeBackCells)
        }
        BoardAction::Clear => {
            let empty =
                Pattern::new(Cells::default(), world.resource::<Grid>().universe().ruleset(), 0);
            start(*NewBoard::new(empty, About::default(), limit), world);
            world.perform(PlayAction::Pause);
            // An empty board is for drawing on, which needs cells large enough to hit.
            let view = world.resource::<View>();
            let factor = (12.0 / view.zoom()).max(1.0);
            world.perform(ViewAction::Zoom { factor, anchor: None });
            centre_symmetry(world);
        }
        BoardAction::NewSoup => {
            world.resource_mut::<SoupRecipe>().soup.seed = random_seed();
            make_soup(world, PlayAction::Play.into());
        }
        BoardAction::MakeSoup => make_soup(world, Action::NOTHING),
        BoardAction::SetRecipe(recipe) => *world.resource_mut() = recipe,
        BoardAction::SetRuleset(ruleset) => set_ruleset(ruleset, world),
    }
}

fn start(NewBoard { pattern, universe, about }: NewBoard, world: &mut World) {
    if lesson::is_in_challenge(world) {
        world.perform(LessonAction::Leave);
    }
    storage::keep_edited_board(world);
    world.resource_mut::<Grid>().start(pattern, universe, about);
    world.resource_mut::<Editor>().forget_board();
}

fn centre_symmetry(world: &mut World) {
    let symmetry = world.resource::<Editor>().symmetry;
    world.perform(EditAction::SetSymmetry(symmetry));
}

fn make_soup(world: &mut World, afterwards: Action) {
    let SoupRecipe { soup, size } = *world.resource();
    let grid = world.resource::<Grid>();
    let (ruleset, limit) = (grid.universe().ruleset(), grid.limit());
    let side = |board: u64, own: u64| if board == 0 { own } else { board };
    let area = Area::centred(Size::new(
        side(ruleset.edges.size().width, size.width),
        side(ruleset.edges.size().height, size.height),
    ));
    world.resource_mut::<Jobs>().spawn(JobKind::Soup, move |_| {
        Action::All(vec![soup_action(soup, area, ruleset, limit), afterwards])
    });
}

pub fn soup_action(soup: Soup, area: Area, ruleset: Ruleset, limit: Bytes) -> Action {
    match soup.fill(area, limit) {
        Ok(cells) => BoardAction::Start(NewBoard::new(
            Pattern::new(cells, ruleset, 0),
            About::named(format!("Soup {}", soup.seed)),
            limit,
        ))
        .into(),
        Err(error) => Notice::problem(format!("No soup: {error}")).into(),
    }
}

fn set_ruleset(ruleset: Ruleset, world: &mut World) {
    if lesson::is_in_challenge(world) {
        return world.perform(Notice::info("A challenge keeps its own rule and edges"));
    }
    let mut grid = world.resource_mut::<Grid>();
    let before = grid.universe().pattern();
    if before.ruleset() == ruleset {
        return;
    }
    // A board is centred on the origin, so a pattern that is elsewhere comes along.
    let (area, mut cells) = (ruleset.edges.area(), before.cells);
    if let Some(bounds) =
        cells.bounds().filter(|&bounds| !area.encloses(bounds) && ruleset.edges != before.edges)
    {
        cells = cells.moved(area.centre() - bounds.centre());
    }
    let pattern = Pattern::new(cells.within(area), ruleset, before.generation);
    let lost = cells.population() - pattern.cells.population();
    let universe = Universe::with_limit(&pattern, grid.limit());
    grid.replace(pattern, universe);
    if ruleset.edges != before.edges {
        world.perform(ViewAction::Fit);
        centre_symmetry(world);
    }
    if lost > 0 {
        world.perform(Notice::info(format!(
            "{} did not fit. Undo brings them back",
            counted(lost, "cell")
        )));
    }
}
