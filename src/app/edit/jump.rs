//! "Go to generation": along the timeline where that reaches, and by HashLife beyond it.

use std::sync::Arc;

use bevy::prelude::*;

use super::restrictions::Restrictions;
use crate::{
    app::{
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        notices::Notice,
        request::Request,
        simulation::{Grid, playback},
        view::camera,
    },
    formats::Document,
    life::{
        Bytes, Pattern,
        engine::{Engine, State},
        history::{EditId, Snapshot},
    },
    progress::Progress,
    text::grouped,
};

const LANE: Lane = Lane::announced("Jumping ahead", Order::Newest);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, take_off.run_if(resource_exists::<Wanted>));
}

/// A generation beyond the timeline, while the nearest one before it is being sought.
#[derive(Resource)]
struct Wanted {
    generation: u64,
    /// The edits and the generation that the jump is to start from.
    from: (EditId, u64),
}

/// A jump's result does not fit on the grid.
#[derive(Event)]
pub struct Oversized(pub Arc<Document>);

pub fn go_to(
    In(generation): In<u64>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
    restrictions: Option<Res<Restrictions>>,
    mut commands: Commands,
) {
    if restrictions.is_some() {
        return commands.queue(Notice::info("A challenge has no shortcuts through time"));
    }
    let first = grid.span().0;
    if generation < first {
        commands.queue(Notice::info(format!("This run starts at generation {}", grouped(first))));
    }
    jobs.cancel(LANE);
    commands.run_with(playback::seek, generation);
    commands.run_with(want, generation);
}

fn want(In(generation): In<u64>, grid: Res<Grid>, mut commands: Commands) {
    let from = (grid.work_until(u64::MAX), grid.destination());
    commands.insert_resource(Wanted { generation, from });
}

fn take_off(wanted: Res<Wanted>, grid: Res<Grid>, mut jobs: ResMut<Jobs>, mut commands: Commands) {
    let (generation, from) = (wanted.generation, (grid.work_until(u64::MAX), grid.destination()));
    let is_on_course = from == wanted.from && generation > grid.destination();
    if !(is_on_course && grid.is_seeking()) {
        commands.remove_resource::<Wanted>();
    }
    if is_on_course && !grid.is_seeking() {
        let job = Fly { from: grid.clone(), generation, limit: grid.limit() };
        jobs.start(LANE, Basis::Generation(grid.revision()), job, |end, commands| {
            commands.run_with(land, end)
        });
    }
}

struct Fly {
    from: Snapshot,
    generation: u64,
    limit: Bytes,
}

enum Landing {
    Board(Pattern, Snapshot),
    TooLarge(State),
}

impl Job for Fly {
    type Output = Landing;

    fn run(self, progress: &Progress) -> Result<Landing, Failure> {
        let Self { from, generation, limit } = self;
        let (state, distance) = (State::from(from.pattern()), generation - from.generation());
        drop(from);
        let state = state
            .advanced(distance, Engine::Auto, limit, progress)
            .map_err(Failure::of(format!("Cannot reach generation {}", grouped(generation))))?;
        let Ok(cells) = state.body.cells(limit) else { return Ok(Landing::TooLarge(state)) };
        let pattern = Pattern::new(cells.into_owned(), state.ruleset, generation);
        let board = Snapshot::of(&pattern, limit);
        Ok(Landing::Board(pattern, board))
    }
}

fn land(In(landing): In<Landing>, mut grid: ResMut<Grid>, mut commands: Commands) {
    match landing {
        Landing::Board(pattern, board) => {
            grid.replace(pattern, board);
            commands.run(camera::keep_in_sight);
        }
        Landing::TooLarge(state) => {
            let about = Arc::unwrap_or_clone(grid.about());
            commands.trigger(Oversized(Arc::new(Document { state, about })));
        }
    }
}
