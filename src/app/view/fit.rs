//! Fit, which frames the action first and everything second.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{CameraMode, View, camera};
use crate::{
    analysis::active_area,
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{Notice, Notices},
        request::Request,
        simulation::Grid,
    },
    life::{Area, Edges, timeline::Snapshot},
    progress::Progress,
};

const LANE: JobQueue = JobQueue::announced("Finding the action", QueuePolicy::NewestOnly);
const QUICK_TILES: u64 = 64;

/// What the last fit framed, if it left anything out.
#[derive(Resource, Default)]
pub struct LastFittedArea(Option<Area>);

pub fn fit_active_area_or_all(
    view: Res<View>,
    grid: Res<Grid>,
    mut last: ResMut<LastFittedArea>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let shows_action = last
        .0
        .take()
        .is_some_and(|last| matches!(view.mode, CameraMode::FitArea(area) if area == last));
    commands.change(|notices: &mut Notices| notices.withdraw(LANE.name));
    if shows_action || jobs.is_running(LANE) || grid.ruleset().edges != Edges::OPEN {
        jobs.cancel(LANE);
        return commands.run(camera::fit_whole_board);
    }
    let then = |action, commands: &mut Commands| commands.run_with(frame, action);
    let is_quick = grid.tile_count() <= QUICK_TILES;
    let basis = ValidWhile::SameBoard(grid.revision());
    jobs.start_or_run_now(is_quick, (LANE, basis), FindAction(grid.clone()), then, &mut commands);
}

fn frame(
    In(action): In<Option<Area>>,
    mut view: ResMut<View>,
    mut last: ResMut<LastFittedArea>,
    mut commands: Commands,
) {
    last.0 = action;
    let Some(action) = action else { return commands.run(camera::fit_whole_board) };
    view.glide_to(action);
    let told = "Escaping spaceships are left out. Fit again to see everything";
    commands.queue(Notice::info(told).with_topic(LANE.name));
}

#[derive(Serialize, Deserialize)]
struct FindAction(Snapshot);

impl Job for FindAction {
    /// `None` if everything is to be shown.
    type Output = Option<Area>;

    fn run(self, _: &Progress) -> Result<Option<Area>, JobError> {
        let state = self.0.state();
        drop(self);
        let tree = state.cells.to_tree();
        let longest = |area: Area| area.size().width.max(area.size().height);
        // Ships that are still close by cost little room.
        let is_worth_it = |action: &Area| {
            tree.bounds().is_some_and(|all| longest(all) / 5 > longest(*action) / 4 + 4)
        };
        Ok(active_area(&tree, state.ruleset.rule).filter(is_worth_it))
    }
}
