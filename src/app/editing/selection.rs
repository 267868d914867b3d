//! A rectangle of the board, and what can be done to the cells in it.

use bevy::prelude::World;

use super::{Editor, Tool, commit};
use crate::{
    app::{
        action::Perform,
        board::{SoupRecipe, random_seed},
        notices::Notice,
        simulation::Grid,
    },
    life::{Area, Cells, Offset, Orientation, Soup, history::UndoStep},
};

pub enum Selection {
    /// The whole board, however it grows.
    All,
    Part {
        area: Area,
        lifted: Option<Lifted>,
    },
}

/// Remembered from one move to the next, so that passing over other cells does not pick them up.
pub struct Lifted {
    cells: Cells,
    beneath: Cells,
    /// Once the board has changed in any other way, this no longer holds.
    revision: u64,
}

impl Selection {
    pub fn part(area: Area) -> Self {
        Self::Part { area, lifted: None }
    }

    pub fn area(&self, grid: &Grid) -> Option<Area> {
        let edges = grid.universe().ruleset().edges;
        match self {
            Self::All => grid.universe().bounds().or(edges.finite_area()),
            Self::Part { area, .. } => area.intersection(edges.area()),
        }
    }
}

#[derive(Clone, Copy)]
pub enum SelectionAction {
    All,
    Move(Offset),
    Turn(Orientation),
    Delete,
    FillAtRandom,
}

pub fn apply(action: SelectionAction, editor: &mut Editor, world: &mut World) {
    let grid = world.resource::<Grid>();
    match (action, editor.selected(grid)) {
        (SelectionAction::All, _) => {
            (editor.selection, editor.tool, editor.stamp) =
                (Some(Selection::All), Tool::Select, None)
        }
        (_, None) => {}
        (SelectionAction::Move(by), Some(area)) => {
            relocate(area, area.moved(by), |cells| cells.moved(by), editor, world)
        }
        (SelectionAction::Turn(turn), Some(area)) => {
            relocate(area, turn.in_place(area), |cells| turn.turn_with(area, cells), editor, world)
        }
        (SelectionAction::Delete, Some(area)) => {
            commit(world, grid.universe().cells_within(area), Cells::default(), UndoStep::New);
        }
        (SelectionAction::FillAtRandom, Some(area)) => {
            let soup = Soup { seed: random_seed(), ..world.resource::<SoupRecipe>().soup };
            match soup.fill(area, grid.limit()) {
                Ok(cells) => {
                    commit(world, grid.universe().cells_within(area), cells, UndoStep::New);
                }
                Err(error) => {
                    world.perform(Notice::problem(format!("Cannot fill so much: {error}")))
                }
            }
        }
    }
}

fn relocate(
    from: Area,
    to: Area,
    transform: impl Fn(&Cells) -> Cells,
    editor: &mut Editor,
    world: &mut World,
) {
    let grid = world.resource::<Grid>();
    let universe = grid.universe();
    let (cells, beneath) = match &editor.selection {
        Some(Selection::Part { lifted: Some(lifted), .. })
            if lifted.revision == grid.revision() =>
        {
            (lifted.cells.clone(), lifted.beneath.clone())
        }
        _ => (universe.cells_within(from), Cells::default()),
    };
    let moved = transform(&cells);
    let fits =
        |bounds| universe.ruleset().edges.area().encloses(bounds) && Area::WORLD.encloses(bounds);
    if !moved.bounds().is_none_or(fits) {
        return world.perform(Notice::info("That would push cells off the board"));
    }
    let leaving = cells.without(&beneath);
    let beneath = universe.alive_among(&moved).without(&leaving);
    let changes_nothing = moved.without(&beneath) == leaving;
    if changes_nothing || commit(world, leaving, moved.clone(), UndoStep::New) {
        let revision = world.resource::<Grid>().revision();
        editor.selection = Some(Selection::Part {
            area: to,
            lifted: Some(Lifted { cells: moved, beneath, revision }),
        });
    }
}
