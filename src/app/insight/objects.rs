//! Keeps a census of the board while anything wants one, for names, labels and the panel.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::pacer::Pacer;
use crate::{
    analysis::{Census, Tally},
    app::{
        jobs::{Basis, Failure, Job, Jobs, Lane, Order, Revision},
        request::Request,
        simulation::{Grid, Playback},
        view::{Sighting, View},
    },
    life::{Area, Pattern, Pos},
    progress::Progress,
};

/// Above this population only the view is looked at, and only if that has fewer cells.
pub const MOST_CELLS: u128 = 150_000;
const LONGEST_PERIOD: u64 = 256;
const EFFORT: u64 = 1_000_000;
const LANE: Lane = Lane::quiet("census", Order::Newest);

pub fn plugin(app: &mut App) {
    app.init_resource::<Objects>().add_systems(Update, keep_up_to_date);
}

pub struct Survey {
    pub sightings: Vec<Sighting>,
    pub tallies: Vec<Tally>,
    pub changing: u64,
    pub revision: Revision,
    /// The part of the board that was looked at, if not all of it.
    pub region: Option<Area>,
    took: Duration,
}

#[derive(Resource, Default)]
pub struct Objects {
    pub survey: Option<Survey>,
    /// Whether even the view has too many cells.
    pub is_too_crowded: bool,
    is_wanted: bool,
    pacer: Pacer,
}

impl Objects {
    /// To be asked in each frame that objects are needed.
    pub fn want(&mut self) {
        self.is_wanted = true;
    }

    pub fn at(&self, cell: Pos, grid: &Grid) -> Option<&Sighting> {
        let near = |margin| self.all().find(|seen| seen.is_in(Area::of(cell).grown(margin), grid));
        near(0).or_else(|| near(1))
    }

    pub fn all(&self) -> impl Iterator<Item = &Sighting> {
        self.survey.iter().flat_map(|survey| &survey.sightings)
    }
}

fn keep_up_to_date(
    mut objects: ResMut<Objects>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    view: Res<View>,
    playback: Res<Playback>,
    mut last_revision: Local<Option<Revision>>,
) {
    let (revision, speed) = (grid.revision(), playback.speed());
    objects.survey.take_if(|survey| survey.revision.edit != revision.edit);
    // A board at rest is surveyed at once: there is nothing to slow down.
    let is_resting = last_revision.replace(revision) == Some(revision) && !playback.is_playing();
    let region = (grid.population() > MOST_CELLS).then(|| view.shown.visible());
    let is_fresh =
        objects.survey.iter().any(|last| (last.revision, last.region) == (revision, region));
    let is_due = !is_fresh && (is_resting || objects.pacer.is_due()) && !jobs.is_running(LANE);
    if !(std::mem::take(&mut objects.is_wanted) && is_due && grid.is_counted()) {
        return;
    }
    objects.is_too_crowded = region.is_some_and(|area| area.size().cells() > 8 * MOST_CELLS);
    if objects.is_too_crowded {
        return objects.survey = None;
    }
    // Cutting the board makes debris along the cut, so it is made well outside the view.
    let cells = grid.cells_within(region.map_or(Area::WORLD, |area| area.grown(64)));
    let pattern = Pattern::new(cells, grid.ruleset(), grid.generation());
    let job = TakeCensus { pattern, region, revision };
    jobs.start(LANE, Basis::Edit(revision), job, move |survey, commands| {
        commands.change(move |objects: &mut Objects| {
            objects.pacer.rest_after(survey.took, speed);
            objects.survey = Some(survey);
        });
    });
}

struct TakeCensus {
    pattern: Pattern,
    region: Option<Area>,
    revision: Revision,
}

impl Job for TakeCensus {
    type Output = Survey;

    fn run(self, _: &Progress) -> Result<Survey, Failure> {
        let (began, Self { pattern, region, revision }) = (Instant::now(), self);
        let (mut census, now) =
            (Census::take(&pattern, LONGEST_PERIOD, EFFORT), pattern.generation);
        if let Some(area) = region {
            census.objects.retain(|object| object.envelope_at(now).intersection(area).is_some());
            let known = census.cells_at(now, pattern.edges);
            census.changing = pattern.cells.within(area).without(&known).population();
        }
        let (tallies, changing) = (census.tallies(), census.changing);
        let sightings = census.objects.into_iter().map(Sighting).collect();
        Ok(Survey { sightings, tallies, changing, revision, region, took: began.elapsed() })
    }
}
