//! Keeps count of the live cells in the selection.

use std::time::Duration;

use bevy::prelude::*;

use super::pacer::Pacer;
use crate::{
    app::{
        edit::{Editor, hand::Measure, queue::Edits},
        jobs::{Basis, Jobs, Lane, Order, Revision},
        request::Request,
        simulation::{Grid, Playback},
    },
    life::Area,
};

const LANE: Lane = Lane::quiet("headcount", Order::Newest);

pub fn plugin(app: &mut App) {
    app.init_resource::<Headcount>().add_systems(Update, keep_up_to_date);
}

#[derive(Resource, Default)]
pub struct Headcount {
    /// The latest count, which may be a moment old.
    pub cells: Option<u128>,
    asked: Option<(Area, Revision)>,
    pacer: Pacer,
}

fn keep_up_to_date(
    mut count: ResMut<Headcount>,
    mut jobs: ResMut<Jobs>,
    (editor, edits, grid, playback): (Res<Editor>, Res<Edits>, Res<Grid>, Res<Playback>),
    mut commands: Commands,
) {
    let Some(area) = editor.selected(&grid) else { return *count = default() };
    if let Some(held) = edits.held_in(area, &grid) {
        return *count = Headcount { cells: Some(held.population()), ..default() };
    }
    let (wanted, (job, is_quick)) = (Some((area, grid.revision())), Measure::new(&grid, area));
    let is_due =
        is_quick || !jobs.is_running(LANE) && (count.pacer.is_due() || !playback.is_playing());
    if count.asked != wanted && is_due {
        count.asked = wanted;
        count.pacer.rest_after(Duration::from_millis(50), playback.speed());
        let then = |(_, cells), commands: &mut Commands| {
            commands.change(move |count: &mut Headcount| count.cells = Some(cells))
        };
        jobs.start_or_do(is_quick, (LANE, Basis::Nothing), job, then, &mut commands);
    }
}
