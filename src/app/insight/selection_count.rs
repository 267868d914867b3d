//! Keeps count of the cells in the selection.

use std::time::Duration;

use bevy::prelude::*;

use super::derived::{self, DerivedValue, Refresher, Urgency};
use crate::{
    app::{
        edit::{Editor, queue::EditQueue, transform::MeasureArea},
        jobs::{Job, JobQueue, QueuePolicy, Revision, ValidWhile},
        request::Request,
        simulation::{Grid, Playback},
    },
    life::Area,
};

/// The time that a count is assumed to take, which sets the rest between counts.
const ASSUMED_DURATION: Duration = Duration::from_millis(50);

pub fn plugin(app: &mut App) {
    app.add_plugins(derived::plugin::<SelectionCount>).add_systems(Update, count_selection);
}

#[derive(Resource, Default)]
pub struct SelectionCount {
    /// The selection's population, which may be a moment old.
    pub cells: Option<u128>,
}

impl DerivedValue for SelectionCount {
    type Inputs = (Area, Revision);
    const QUEUE: JobQueue = JobQueue::quiet("selection count", QueuePolicy::NewestOnly);
}

fn count_selection(
    mut count: Refresher<SelectionCount>,
    (editor, edits, grid, playback): (Res<Editor>, Res<EditQueue>, Res<Grid>, Res<Playback>),
) {
    let Some(area) = editor.selected(&grid) else { return count.reset(default()) };
    if let Some(selected) = edits.selected_cells_in(area, &grid) {
        return count.reset(SelectionCount { cells: Some(selected.population()) });
    }
    let inputs = (area, grid.revision());
    let (job, is_quick) = MeasureArea::new(grid.present(), area);
    let urgency = if playback.is_playing() { Urgency::AfterRest } else { Urgency::AfterRunningJob };
    if is_quick && count.is_due(inputs, Urgency::Immediately) {
        let cells = job.run(&default()).ok().map(|(_, population)| population);
        count.set(inputs, SelectionCount { cells });
    } else if count.is_due(inputs, urgency) {
        count.rest_after(ASSUMED_DURATION);
        count.start(inputs, ValidWhile::Always, job, |(_, population), commands| {
            commands.change(move |count: &mut SelectionCount| count.cells = Some(population))
        });
    }
}
