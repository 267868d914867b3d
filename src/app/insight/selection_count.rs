//! Keeps count of the live cells in the selection.

use std::time::Duration;

use bevy::prelude::*;

use super::pacer::Pacer;
use crate::{
    app::{
        edit::{Editor, queue::EditQueue, transform::MeasureArea},
        jobs::{JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        request::Request,
        simulation::{Grid, Playback},
    },
    life::Area,
};

const LANE: JobQueue = JobQueue::quiet("headcount", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.init_resource::<SelectionCount>().add_systems(Update, keep_up_to_date);
}

#[derive(Resource, Default)]
pub struct SelectionCount {
    /// The latest count, which may be a moment old.
    pub cells: Option<u128>,
    asked: Option<(Area, Revision)>,
    pacer: Pacer,
}

fn keep_up_to_date(
    mut count: ResMut<SelectionCount>,
    mut jobs: ResMut<Jobs>,
    (editor, edits, grid, playback): (Res<Editor>, Res<EditQueue>, Res<Grid>, Res<Playback>),
    mut commands: Commands,
) {
    let Some(area) = editor.selected(&grid) else { return *count = default() };
    if let Some(held) = edits.selected_cells_in(area, &grid) {
        return *count = SelectionCount { cells: Some(held.population()), ..default() };
    }
    let (wanted, (job, is_quick)) = (Some((area, grid.revision())), MeasureArea::new(&grid, area));
    let is_due =
        is_quick || !jobs.is_running(LANE) && (count.pacer.is_due() || !playback.is_playing());
    if count.asked != wanted && is_due {
        count.asked = wanted;
        count.pacer.rest_after(Duration::from_millis(50), playback.speed());
        let then = |(_, cells), commands: &mut Commands| {
            commands.change(move |count: &mut SelectionCount| count.cells = Some(cells))
        };
        jobs.start_or_run_now(is_quick, (LANE, ValidWhile::Always), job, then, &mut commands);
    }
}
