//! One look at what a board holds: its guns, puffers and rakes, and then the objects in the rest.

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
const EFFORT: u64 = 1_000_000;
/// What the search for guns, puffers and rakes may run: of the board's parts, and of all as one.
const EFFORT_FOR_PARTS: u64 = 10_000_000;
const EFFORT_FOR_WHOLE: u64 = 400_000_000;

#[derive(Serialize, Deserialize)]
pub struct Survey {
    /// Guns, puffers and rakes come first.
    pub objects: Vec<TrackedObject>,
    pub tallies: Vec<ObjectCount>,
    pub changing_cells: u64,
    pub revision: Revision,
    /// The part of the board that was looked at, if not all of it.
    pub region: Option<Area>,
    /// Whether it is mostly what is not understood, so that it may be one large machine.
    pub(super) is_puzzling: bool,
    pub(super) took: Duration,
}

/// What the board as a whole is.
#[derive(Serialize, Deserialize)]
pub struct FindSource(pub Pattern);

impl Job for FindSource {
    type Output = Option<Arc<Emitter>>;

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        Ok(Emitter::find(&self.0, 60_000, &mut { EFFORT_FOR_WHOLE }).map(named))
    }
}

/// The library works out how its own guns behave when it is first asked, which no frame should do.
fn named(mut source: Emitter) -> Arc<Emitter> {
    source.label = label_of_growth(&source.growth);
    Arc::new(source)
}

#[derive(Serialize, Deserialize)]
pub struct TakeCensus {
    pub pattern: Pattern,
    /// Sources that are still on the board.
    pub known: Vec<TrackedObject>,
    pub region: Option<Area>,
    pub revision: Revision,
}

impl Job for TakeCensus {
    type Output = (Survey, Pattern);

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let (began, Self { pattern, known: mut sightings, region, revision }) =
            (Instant::now(), self);
        let (mut rest, now) = (pattern.clone(), pattern.generation);
        let set_aside = |rest: &mut Pattern, sightings: &[TrackedObject]| {
            for seen in sightings {
                let TrackedObject::Source(source) = seen else { continue };
                let cells = source.cells_at(now);
                let cells = cells.iter().filter_map(|cell| rest.edges.resolve(cell));
                rest.cells = rest.cells.without(&cells.collect());
            }
        };
        set_aside(&mut rest, &sightings);
        let found = Emitter::find_all(&rest, EFFORT_FOR_PARTS);
        let found: Vec<_> = found.into_iter().map(named).map(TrackedObject::Source).collect();
        set_aside(&mut rest, &found);
        sightings.extend(found);

        let mut census = Census::take(&rest, LONGEST_PERIOD, EFFORT);
        let in_sources = pattern.cells.population() - rest.cells.population();
        let is_puzzling = census.changing_cells > in_sources && region.is_none();
        if let Some(area) = region {
            census.objects.retain(|object| object.envelope_at(now).intersection(area).is_some());
            let known = census.cells_at(now, rest.edges);
            census.changing_cells = rest.cells.within(area).without(&known).population();
        }
        let (tallies, changing, took) = (census.counts(), census.changing_cells, began.elapsed());
        sightings.extend(census.objects.into_iter().map(TrackedObject::Object));
        Ok((
            Survey {
                objects: sightings,
                tallies,
                changing_cells: changing,
                revision,
                region,
                is_puzzling,
                took,
            },
            pattern,
        ))
    }
}
