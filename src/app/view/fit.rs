//! The Fit command. It first fits the active area, which leaves out escaping spaceships. Given
//! again, it fits everything.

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

const FIT_QUEUE: JobQueue = JobQueue::announced("Finding the action", QueuePolicy::NewestOnly);
/// A board of up to this many tiles is searched within the frame.
const MAX_TILES_WITHOUT_JOB: u64 = 64;

/// The area that the last Fit showed, if it left any cells out.
#[derive(Resource, Default)]
pub struct LastFittedArea(Option<Area>);

pub fn fit_active_area_or_all(
    view: Res<View>,
    grid: Res<Grid>,
    mut last: ResMut<LastFittedArea>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let shows_active_area = last
        .0
        .take()
        .is_some_and(|last| matches!(view.mode, CameraMode::FitArea(area) if area == last));
    commands.change(|notices: &mut Notices| notices.withdraw(FIT_QUEUE.name));
    if shows_active_area || jobs.has_active_job(FIT_QUEUE) || grid.ruleset().edges != Edges::OPEN {
        jobs.cancel(FIT_QUEUE);
        return commands.run(camera::fit_whole_board);
    }
    let then = |active, commands: &mut Commands| commands.run_with(show_active_area, active);
    let is_quick = grid.present().tile_count() <= MAX_TILES_WITHOUT_JOB;
    let valid_while = ValidWhile::SameBoard(grid.revision());
    jobs.enqueue_or_run_now(
        is_quick,
        (FIT_QUEUE, valid_while),
        FindActiveArea(grid.present().clone()),
        then,
        &mut commands,
    );
}

fn show_active_area(
    In(active): In<Option<Area>>,
    mut view: ResMut<View>,
    mut last: ResMut<LastFittedArea>,
    mut commands: Commands,
) {
    last.0 = active;
    let Some(active) = active else { return commands.run(camera::fit_whole_board) };
    view.glide_to(active);
    let message = "Escaping spaceships are left out. Fit again to see everything";
    commands.queue(Notice::info(message).with_topic(FIT_QUEUE.name));
}

#[derive(Serialize, Deserialize)]
struct FindActiveArea(Snapshot);

impl Job for FindActiveArea {
    /// The active area, or `None` if everything should be shown.
    type Output = Option<Area>;

    fn run(self, _: &Progress) -> Result<Option<Area>, JobError> {
        let pattern = self.0.pattern();
        drop(self);
        let tree = pattern.cells.to_tree();
        let longest_side = |area: Area| area.size().width.max(area.size().height);
        // Spaceships that are still close by take little room, so they stay in view.
        let is_much_smaller = |active: &Area| {
            tree.bounds().is_some_and(|all| longest_side(all) / 5 > longest_side(*active) / 4 + 4)
        };
        Ok(active_area(&tree, pattern.rule).filter(is_much_smaller))
    }
}
