//! Keeps a census of the board while anything wants one, for names, labels and the panel.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::pacer::Pacer;
use crate::{
    analysis::{Census, Source, Tally},
    app::{
        jobs::{Basis, Failure, Job, Jobs, Lane, Order, Revision},
        request::Request,
        simulation::{Grid, Playback},
        view::{Sighting, View},
    },
    library::name_of_growth,
    life::{Area, Pattern, Pos, history::EditId},
    progress::Progress,
};

/// Above this population only the view is looked at, and only if that has fewer cells.
pub const MOST_CELLS: u128 = 150_000;
const LONGEST_PERIOD: u64 = 256;
const EFFORT: u64 = 1_000_000;
/// What the search for guns, puffers and rakes may run: of the board's parts, and of all as one.
const EFFORT_FOR_PARTS: u64 = 10_000_000;
const EFFORT_FOR_WHOLE: u64 = 400_000_000;
const LANE: Lane = Lane::quiet("census", Order::Newest);
const WHOLE: Lane = Lane::quiet("growth", Order::Newest);

pub fn plugin(app: &mut App) {
    app.init_resource::<Objects>().add_systems(Update, keep_up_to_date);
}

pub struct Survey {
    /// Guns, puffers and rakes come first.
    pub sightings: Vec<Sighting>,
    pub tallies: Vec<Tally>,
    pub changing: u64,
    pub revision: Revision,
    /// The part of the board that was looked at, if not all of it.
    pub region: Option<Area>,
    /// Whether it is mostly what is not understood, so that it may be one large machine.
    is_puzzling: bool,
    took: Duration,
}

#[derive(Resource, Default)]
pub struct Objects {
    pub survey: Option<Survey>,
    /// Whether even the view has too many cells.
    pub is_too_crowded: bool,
    is_wanted: bool,
    pacer: Pacer,
    /// The edit after which the board was searched as a whole, and what it turned out to be.
    whole: Option<(EditId, Option<Arc<Source>>)>,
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
    objects.whole.take_if(|whole| whole.0 != revision.edit);
    let whole = objects.whole.iter().flat_map(|whole| whole.1.clone()).map(Sighting::Source);
    let mut known: Vec<_> = whole.filter(|seen| seen.is_on(&grid)).collect();
    if known.is_empty() {
        let sources = objects.all().take_while(|seen| matches!(seen, Sighting::Source(_)));
        known.extend(sources.filter(|seen| seen.is_on(&grid)).cloned());
    }
    let job = TakeCensus { pattern, known, region, revision };
    jobs.start(LANE, Basis::Edit(revision), job, move |(survey, pattern), commands| {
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
    jobs.start(WHOLE, Basis::Edit(grid.revision()), FindSource(pattern), move |found, commands| {
        commands.change(move |objects: &mut Objects| {
            objects.survey.take_if(|_| found.is_some());
            objects.whole = Some((edit, found));
        });
    });
}

struct FindSource(Pattern);

impl Job for FindSource {
    type Output = Option<Arc<Source>>;

    fn run(self, progress: &Progress) -> Result<Self::Output, Failure> {
        Ok(Source::find(&self.0, 60_000, &mut { EFFORT_FOR_WHOLE }, progress).map(named))
    }
}

/// The library works out how its own guns behave when it is first asked, which no frame should do.
fn named(source: Source) -> Arc<Source> {
    name_of_growth(&source.growth);
    Arc::new(source)
}

struct TakeCensus {
    pattern: Pattern,
    /// Sources that are still on the board.
    known: Vec<Sighting>,
    region: Option<Area>,
    revision: Revision,
}

impl Job for TakeCensus {
    type Output = (Survey, Pattern);

    fn run(self, progress: &Progress) -> Result<Self::Output, Failure> {
        let (began, Self { pattern, known: mut sightings, region, revision }) =
            (Instant::now(), self);
        let (mut rest, now) = (pattern.clone(), pattern.generation);
        let set_aside = |rest: &mut Pattern, sightings: &[Sighting]| {
            for seen in sightings {
                let Sighting::Source(source) = seen else { continue };
                let cells = source.cells_at(now);
                let cells = cells.iter().filter_map(|cell| rest.edges.resolve(cell));
                rest.cells = rest.cells.without(&cells.collect());
            }
        };
        set_aside(&mut rest, &sightings);
        let found = Source::find_all(&rest, EFFORT_FOR_PARTS, progress);
        let found: Vec<_> = found.into_iter().map(named).map(Sighting::Source).collect();
        set_aside(&mut rest, &found);
        sightings.extend(found);

        let mut census = Census::take(&rest, LONGEST_PERIOD, EFFORT);
        let in_sources = pattern.cells.population() - rest.cells.population();
        let is_puzzling = census.changing > in_sources && region.is_none();
        if let Some(area) = region {
            census.objects.retain(|object| object.envelope_at(now).intersection(area).is_some());
            let known = census.cells_at(now, rest.edges);
            census.changing = rest.cells.within(area).without(&known).population();
        }
        let (tallies, changing, took) = (census.tallies(), census.changing, began.elapsed());
        sightings.extend(census.objects.into_iter().map(Sighting::Object));
        Ok((Survey { sightings, tallies, changing, revision, region, is_puzzling, took }, pattern))
    }
}
