//! The jobs that find what a board holds: first its emitters (guns, puffers and rakes), and then
//! the objects in what is left.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::{
    analysis::{Census, Emitter, ObjectCount},
    app::{
        jobs::{Job, JobError, Revision},
        view::TrackedObject,
    },
    library::label_of_growth,
    life::{Area, Pattern},
    progress::Progress,
};

const LONGEST_PERIOD: u64 = 256;
const CENSUS_EFFORT: u64 = 1_000_000;
/// The most work for the search for emitters among the board's parts.
const EMITTER_SEARCH_EFFORT: u64 = 10_000_000;
/// The most work, and the most generations, for testing the whole board as one emitter.
const WHOLE_BOARD_EFFORT: u64 = 400_000_000;
const WHOLE_BOARD_GENERATIONS: u64 = 60_000;

#[derive(Serialize, Deserialize)]
pub struct Survey {
    /// The objects that were found, with the emitters first.
    pub objects: Vec<TrackedObject>,
    /// The number of objects of each kind, apart from the emitters.
    pub tallies: Vec<ObjectCount>,
    /// The number of cells that belong to no object.
    pub changing_cells: u64,
    pub revision: Revision,
    /// The part of the board that was surveyed, if not all of it.
    pub region: Option<Area>,
    /// Whether unidentified cells outnumber those of emitters, as when the board is one large gun.
    pub(super) may_be_one_emitter: bool,
    /// How long the survey took.
    pub(super) duration: Duration,
}

/// The job that tests whether a whole board is one emitter, or turns into one.
#[derive(Serialize, Deserialize)]
pub struct FindWholeBoardEmitter(pub Pattern);

impl Job for FindWholeBoardEmitter {
    type Output = Option<Arc<Emitter>>;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let mut effort = WHOLE_BOARD_EFFORT;
        Ok(Emitter::find(&self.0, WHOLE_BOARD_GENERATIONS, &mut effort).map(with_label))
    }
}

/// Gives `emitter` its name from the library. This is done in a job, because the library analyses
/// its own guns when it is first asked, which would hold up a frame.
fn with_label(mut emitter: Emitter) -> Arc<Emitter> {
    emitter.label = label_of_growth(&emitter.growth);
    Arc::new(emitter)
}

#[derive(Serialize, Deserialize)]
pub struct TakeSurvey {
    pub pattern: Pattern,
    /// The emitters that were found earlier and are still on the board.
    pub known_emitters: Vec<TrackedObject>,
    pub region: Option<Area>,
    pub revision: Revision,
}

impl Job for TakeSurvey {
    /// The survey, and the pattern that was surveyed.
    type Output = (Survey, Pattern);

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let began = Instant::now();
        let Self { pattern, known_emitters: mut objects, region, revision } = self;
        let now = pattern.generation;
        let mut rest = pattern.clone();
        remove_emitters(&mut rest, &objects);
        let found = Emitter::find_all(&rest, EMITTER_SEARCH_EFFORT);
        let found: Vec<_> = found.into_iter().map(with_label).map(TrackedObject::Emitter).collect();
        remove_emitters(&mut rest, &found);
        objects.extend(found);

        let mut census = Census::take(&rest, LONGEST_PERIOD, CENSUS_EFFORT);
        let cells_in_emitters = pattern.live().population() - rest.live().population();
        let may_be_one_emitter = census.changing_cells > cells_in_emitters && region.is_none();
        if let Some(area) = region {
            census.objects.retain(|object| object.envelope_at(now).intersection(area).is_some());
            let identified = census.cells_at(now, rest.edges);
            census.changing_cells = rest.live().within(area).without(&identified).population();
        }
        let tallies = census.counts();
        objects.extend(census.objects.into_iter().map(TrackedObject::Object));
        let survey = Survey {
            objects,
            tallies,
            changing_cells: census.changing_cells,
            revision,
            region,
            may_be_one_emitter,
            duration: began.elapsed(),
        };
        Ok((survey, pattern))
    }
}

/// Erases from `pattern` the cells of the emitters among `objects`.
fn remove_emitters(pattern: &mut Pattern, objects: &[TrackedObject]) {
    for object in objects {
        let TrackedObject::Emitter(emitter) = object else { continue };
        let cells = emitter.cells_at(pattern.generation);
        let cells = cells.iter().filter_map(|cell| pattern.edges.resolve(cell));
        *pattern.live_mut() = pattern.live().without(&cells.collect());
    }
}
