//! "Go to generation": along the timeline where that reaches, and by HashLife beyond it.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Stage,
    action::{Action, Perform},
    board::NewBoard,
    camera::ViewAction,
    files::{document_of, extent_of},
    jobs::{JobKind, Jobs},
    lesson,
    notices::Notice,
    playback::PlayAction,
    simulation::Grid,
};
use crate::{
    formats::Document,
    life::{Bytes, Pattern, engine::Engine},
    progress::Progress,
    text::grouped,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Jump>().add_systems(Update, launch_or_abandon.in_set(Stage::React));
}

#[derive(Resource, Default)]
pub struct Jump {
    /// The generation wanted, while the timeline is being sought for the nearest board before it.
    wanted: Option<u64>,
    /// The revision of the board that the running jump started from.
    from_revision: u64,
    /// A result that does not fit on the grid, until the user has decided about it.
    pub oversized: Option<Oversized>,
}

pub struct Oversized {
    pub document: Arc<Document>,
    /// Its population and size, in words.
    pub extent: String,
}

pub enum JumpAction {
    GoTo(u64),
    Land(Box<NewBoard>),
    SetOversized(Option<Oversized>),
}

pub fn apply(action: JumpAction, world: &mut World) {
    match action {
        JumpAction::GoTo(_) if lesson::is_in_challenge(world) => {
            world.perform(Notice::info("A challenge has no shortcuts through time"))
        }
        JumpAction::GoTo(generation) => {
            let first = world.resource::<Grid>().first_generation();
            if generation < first {
                world.perform(Notice::info(format!(
                    "This run starts at generation {}",
                    grouped(first)
                )));
            }
            world.resource_mut::<Jobs>().cancel(JobKind::Jump);
            world.perform(PlayAction::Seek(generation));
            world.resource_mut::<Jump>().wanted = Some(generation);
        }
        JumpAction::Land(board) => {
            if world.resource::<Grid>().revision() == world.resource::<Jump>().from_revision {
                world.resource_mut::<Grid>().replace(board.pattern, board.universe);
                world.perform(ViewAction::KeepInSight);
            }
        }
        JumpAction::SetOversized(oversized) => world.resource_mut::<Jump>().oversized = oversized,
    }
}

fn launch_or_abandon(
    mut jump: ResMut<Jump>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    mut actions: MessageWriter<Action>,
) {
    if jobs.is_running(JobKind::Jump) && grid.revision() != jump.from_revision {
        jobs.cancel(JobKind::Jump);
        actions.write(Notice::info("The jump was called off, because the board changed").into());
    }
    if !grid.is_seeking()
        && let Some(wanted) = jump.wanted.take().filter(|&wanted| wanted > grid.generation())
    {
        jump.from_revision = grid.revision();
        let (document, limit) = (document_of(&grid), grid.limit());
        jobs.spawn(JobKind::Jump, move |progress| fly(document, wanted, limit, progress));
    }
}

fn fly(
    Document { state, about }: Document,
    generation: u64,
    limit: Bytes,
    progress: &Progress,
) -> Action {
    let distance = generation - state.generation;
    let state = match state.advanced(distance, Engine::Auto, limit, progress) {
        Ok(state) => state,
        Err(error) => {
            return Notice::problem(format!(
                "Cannot reach generation {}: {error}",
                grouped(generation)
            ))
            .into();
        }
    };
    match state
        .body
        .cells(limit)
        .map(|cells| Pattern::new(cells.into_owned(), state.ruleset, generation))
    {
        Ok(pattern) => JumpAction::Land(NewBoard::new(pattern, about, limit)).into(),
        Err(_) => JumpAction::SetOversized(Some(Oversized {
            extent: extent_of(&state),
            document: Arc::new(Document { state, about }),
        }))
        .into(),
    }
}
