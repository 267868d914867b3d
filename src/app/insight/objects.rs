//! Keeps a survey of the board's objects while anything asks for one: for names, labels and the
//! objects page.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    derived::{self, DerivedValue, Refresher, Urgency},
    survey::{FindWholeBoardEmitter, Survey, TakeSurvey},
};
use crate::{
    analysis::Emitter,
    app::{
        jobs::{JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        request::Request,
        simulation::{Grid, Playback},
        view::{TrackedObject, View},
    },
    life::{Area, Pattern, Pos, timeline::EditId},
};

/// Above this population, only the area in view is surveyed.
pub const MAX_SURVEYED_CELLS: u128 = 150_000;
const WHOLE_BOARD_QUEUE: JobQueue = JobQueue::quiet("growth", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.add_plugins(derived::plugin::<Objects>).add_systems(Update, survey_board);
}

#[derive(Resource, Default)]
pub struct Objects {
    pub survey: Option<Survey>,
    /// Whether even the area in view has too many cells to survey.
    pub is_too_crowded: bool,
    is_requested: bool,
    /// The edit after which the whole board was tested as one emitter, and the emitter if it is.
    whole_board: Option<(EditId, Option<Arc<Emitter>>)>,
}

impl DerivedValue for Objects {
    /// The board's revision, and the area to survey if that is not the whole board.
    type Inputs = (Revision, Option<Area>);
    const QUEUE: JobQueue = JobQueue::quiet("census", QueuePolicy::NewestOnly);
}

impl Objects {
    /// Asks for an up-to-date survey. Call this in every frame that needs one.
    pub fn request_survey(&mut self) {
        self.is_requested = true;
    }

    /// Returns the object at `cell`, or else one next to it.
    pub fn at(&self, cell: Pos, grid: &Grid) -> Option<&TrackedObject> {
        let within = |area| self.all().find(|object| object.is_within(area, grid.present()));
        within(Area::of_cell(cell)).or_else(|| within(Area::of_cell(cell).grown(1)))
    }

    pub fn all(&self) -> impl Iterator<Item = &TrackedObject> {
        self.survey.iter().flat_map(|survey| &survey.objects)
    }

    /// Returns the emitters that were found earlier and are still on the board.
    fn known_emitters(&self, grid: &Grid) -> Vec<TrackedObject> {
        let whole_board = self.whole_board.as_ref().and_then(|(_, emitter)| emitter.clone());
        let whole_board = whole_board.map(TrackedObject::Emitter);
        if let Some(emitter) = whole_board.filter(|emitter| emitter.is_on_board(grid.present())) {
            return vec![emitter];
        }
        let emitters = self.all().take_while(|object| matches!(object, TrackedObject::Emitter(_)));
        emitters.filter(|emitter| emitter.is_on_board(grid.present())).cloned().collect()
    }
}

fn survey_board(
    mut objects: Refresher<Objects>,
    (grid, view, playback): (Res<Grid>, Res<View>, Res<Playback>),
    mut last_revision: Local<Option<Revision>>,
) {
    let revision = grid.revision();
    objects.value.survey.take_if(|survey| survey.revision.edit != revision.edit);
    if objects.value.survey.is_none() {
        objects.mark_stale();
    }
    // A survey cannot slow down a board that stands still, so no rest is needed then.
    let is_still = last_revision.replace(revision) == Some(revision) && !playback.is_playing();
    let urgency = if is_still { Urgency::AfterRunningJob } else { Urgency::AfterRest };
    let region = (grid.population() > MAX_SURVEYED_CELLS).then(|| view.current.visible_area());
    let is_requested = std::mem::take(&mut objects.value.is_requested);
    let is_possible = grid.is_population_current() && grid.ruleset().rule.has_objects();
    if !(is_requested && is_possible && objects.is_due((revision, region), urgency)) {
        return;
    }
    objects.value.is_too_crowded =
        region.is_some_and(|area| area.size().cell_count() > 8 * MAX_SURVEYED_CELLS);
    if objects.value.is_too_crowded {
        return objects.value.survey = None;
    }
    // Cutting the board makes debris along the cut, so the cut is well outside the view.
    let cells = grid.present().live_within(region.map_or(Area::WORLD, |area| area.grown(64)));
    let pattern = Pattern::new(cells, grid.ruleset(), grid.generation()).without_marks();
    objects.value.whole_board.take_if(|(edit, _)| *edit != revision.edit);
    let known_emitters = objects.value.known_emitters(&grid);
    let job = TakeSurvey { pattern, known_emitters, region, revision };
    let valid_while = ValidWhile::SameEdit(revision);
    objects.start((revision, region), valid_while, job, |(survey, pattern), commands| {
        if survey.may_be_one_emitter {
            commands.run_with(search_whole_board, pattern);
        }
        commands.run_with(store_survey, survey);
    });
}

fn store_survey(In(survey): In<Survey>, mut objects: Refresher<Objects>) {
    objects.rest_after(survey.duration);
    objects.value.survey = Some(survey);
}

/// Tests whether the whole board is one emitter. That is slow, so it is done once for each edit.
fn search_whole_board(
    In(pattern): In<Pattern>,
    mut objects: ResMut<Objects>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
) {
    if objects.whole_board.is_some() {
        return;
    }
    let revision = grid.revision();
    objects.whole_board = Some((revision.edit, None));
    let job = FindWholeBoardEmitter(pattern);
    jobs.enqueue(
        WHOLE_BOARD_QUEUE,
        ValidWhile::SameEdit(revision),
        job,
        move |emitter, commands| {
            commands.change(move |objects: &mut Objects| {
                objects.survey.take_if(|_| emitter.is_some());
                objects.whole_board = Some((revision.edit, emitter));
            });
        },
    );
}
