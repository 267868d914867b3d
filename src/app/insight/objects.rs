//! Keeps a census of the board while anything wants one, for names, labels and the panel.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    pacer::Pacer,
    survey::{FindSource, Survey, TakeCensus},
};
use crate::{
    analysis::Census,
    analysis::Emitter,
    app::{
        jobs::{JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        request::Request,
        simulation::{Grid, Playback},
        view::{TrackedObject, View},
    },
    life::{Area, Pattern, Pos, timeline::EditId},
};

/// Above this population only the view is looked at, and only if that has fewer cells.
pub const MAX_SURVEYED_CELLS: u128 = 150_000;
const LANE: JobQueue = JobQueue::quiet("census", QueuePolicy::NewestOnly);
const WHOLE: JobQueue = JobQueue::quiet("growth", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.init_resource::<Objects>().add_systems(Update, keep_up_to_date);
}

#[derive(Resource, Default)]
pub struct Objects {
    pub survey: Option<Survey>,
    /// Whether even the view has too many cells.
    pub is_too_crowded: bool,
    is_wanted: bool,
    pacer: Pacer,
    /// The edit after which the board was searched as a whole, and what it turned out to be.
    whole: Option<(EditId, Option<Arc<Emitter>>)>,
}

impl Objects {
    /// To be asked in each frame that objects are needed.
    pub fn request_survey(&mut self) {
        self.is_wanted = true;
    }

    pub fn at(&self, cell: Pos, grid: &Grid) -> Option<&TrackedObject> {
        let near = |margin| {
            self.all().find(|seen| seen.is_within(Area::of_cell(cell).grown(margin), grid))
        };
        near(0).or_else(|| near(1))
    }

    pub fn all(&self) -> impl Iterator<Item = &TrackedObject> {
        self.survey.iter().flat_map(|survey| &survey.objects)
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
    let region = (grid.population() > MAX_SURVEYED_CELLS).then(|| view.current.visible_area());
    let is_fresh =
        objects.survey.iter().any(|last| (last.revision, last.region) == (revision, region));
    let is_due = !is_fresh && (is_resting || objects.pacer.is_due()) && !jobs.is_running(LANE);
    let is_possible = grid.is_population_current() && Census::applies_to(grid.ruleset().rule);
    if !(std::mem::take(&mut objects.is_wanted) && is_due && is_possible) {
        return;
    }
    objects.is_too_crowded =
        region.is_some_and(|area| area.size().cell_count() > 8 * MAX_SURVEYED_CELLS);
    if objects.is_too_crowded {
        return objects.survey = None;
    }
    // Cutting the board makes debris along the cut, so it is made well outside the view.
    let cells = grid.live_within(region.map_or(Area::WORLD, |area| area.grown(64)));
    let pattern = Pattern::new(cells, grid.ruleset(), grid.generation()).without_marks();
    objects.whole.take_if(|whole| whole.0 != revision.edit);
    let whole = objects.whole.iter().flat_map(|whole| whole.1.clone()).map(TrackedObject::Source);
    let mut known: Vec<_> = whole.filter(|seen| seen.is_on_board(&grid)).collect();
    if known.is_empty() {
        let sources = objects.all().take_while(|seen| matches!(seen, TrackedObject::Source(_)));
        known.extend(sources.filter(|seen| seen.is_on_board(&grid)).cloned());
    }
    let job = TakeCensus { pattern, known, region, revision };
    jobs.start(LANE, ValidWhile::SameEdit(revision), job, move |(survey, pattern), commands| {
        if survey.is_puzzling {
            commands.run_with(search_as_a_whole, pattern);
        }
        commands.change(move |objects: &mut Objects| {
            objects.pacer.rest_after(survey.took, speed);
            objects.survey = Some(survey);
        });
    });
}

/// It is slow, but what it finds holds until the next edit.
fn search_as_a_whole(
    In(pattern): In<Pattern>,
    mut objects: ResMut<Objects>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
) {
    let edit = grid.revision().edit;
    if objects.whole.is_some() {
        return;
    }
    objects.whole = Some((edit, None));
    jobs.start(
        WHOLE,
        ValidWhile::SameEdit(grid.revision()),
        FindSource(pattern),
        move |found, commands| {
            commands.change(move |objects: &mut Objects| {
                objects.survey.take_if(|_| found.is_some());
                objects.whole = Some((edit, found));
            });
        },
    );
}
