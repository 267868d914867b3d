//! Keeps the lanes of the board's guns and spaceships while a stamp is held.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{
    derived::{self, DerivedValue, Refresher, Urgency},
    lookahead::{MAX_TILES, board_around},
};
use crate::{
    analysis::{Census, flights_ahead, lanes_of},
    app::{
        edit::{Editor, Restrictions},
        jobs::{Job, JobError, JobQueue, QueuePolicy, Revision, ValidWhile},
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
        view::View,
    },
    life::{Area, Cells, MemoryLimit, Pos, timeline::Snapshot},
    progress::Progress,
};

/// On a large board, lanes are found this far from the middle of the view.
const LOCAL_REACH: i64 = 128;

pub fn plugin(app: &mut App) {
    app.add_plugins(derived::plugin::<Lanes>).add_systems(Update, find_lanes);
}

#[derive(Resource, Default)]
pub struct Lanes {
    /// Every cell that a spaceship is going to pass over.
    pub cells: Cells,
    /// The last edit that the lanes allow for.
    edit: Option<u64>,
}

impl DerivedValue for Lanes {
    /// The board's revision, and on a large board the place that is looked at.
    type Inputs = (Revision, Option<Pos>);
    const QUEUE: JobQueue = JobQueue::quiet("lanes", QueuePolicy::NewestOnly);
}

fn find_lanes(
    mut lanes: Refresher<Lanes>,
    (editor, restrictions, settings): (Res<Editor>, Option<Res<Restrictions>>, Res<Settings>),
    (grid, playback, view): (Res<Grid>, Res<Playback>, Res<View>),
) {
    let revision = grid.revision();
    let is_wanted = editor.stamp.is_some() && settings.foresight && restrictions.is_none();
    let is_outdated = lanes.value.edit.is_some_and(|edit| edit != revision.edit);
    if !is_wanted || is_outdated || !grid.ruleset().rule.has_objects() {
        return lanes.reset(default());
    }
    let place = (grid.present().tile_count() > MAX_TILES).then(|| view.centre_cell());
    let urgency = if playback.is_playing() { Urgency::AfterRest } else { Urgency::AfterRunningJob };
    if !lanes.is_due((revision, place), urgency) || grid.is_seeking() {
        return;
    }
    let (board, generations) =
        board_around(grid.present(), Area::of_cell(view.centre_cell()).grown(LOCAL_REACH));
    let job = FindLanes { board, generations, limit: grid.limit() };
    lanes.start(
        (revision, place),
        ValidWhile::SameEdit(revision),
        job,
        move |(cells, duration), commands| {
            commands.run_with(store_lanes, (Lanes { cells, edit: Some(revision.edit) }, duration))
        },
    );
}

fn store_lanes(In((found, duration)): In<(Lanes, Duration)>, mut lanes: Refresher<Lanes>) {
    *lanes.value = found;
    lanes.rest_after(duration);
}

#[derive(Serialize, Deserialize)]
struct FindLanes {
    board: Snapshot,
    generations: u64,
    limit: MemoryLimit,
}

impl Job for FindLanes {
    /// The lanes, and how long they took to find.
    type Output = (Cells, Duration);

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let began = Instant::now();
        let board = self.board.into_pattern().without_marks();
        let fits = Census::check_memory(board.live().population(), self.limit).is_ok();
        let flights = if fits { flights_ahead(&board, self.generations) } else { Vec::new() };
        Ok((lanes_of(&flights, board.edges), began.elapsed()))
    }
}
