//! Keeps a census of the board while anything wants one, for names, labels and the panel.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{
    Stage,
    action::Action,
    camera::View,
    jobs::{JobKind, Jobs},
    playback::{Playback, Speed},
    settings::Settings,
    simulation::Grid,
};
use crate::{
    analysis::{Census, Object, Tally},
    life::{Area, Cells, Pattern, Pos, Universe, history::EditId},
    picture::Point,
};

/// Above this population only the view is looked at, and only if that has fewer cells.
pub const MOST_CELLS: u64 = 150_000;
const LONGEST_PERIOD: u64 = 256;
const EFFORT: u64 = 1_000_000;

pub fn plugin(app: &mut App) {
    app.init_resource::<Objects>().add_systems(Update, keep_up_to_date.in_set(Stage::React));
}

/// Spaces out a background job, so that it takes a small share of the time however long it is.
#[derive(Default)]
pub struct Pacer {
    not_before: Option<Instant>,
}

impl Pacer {
    pub fn is_due(&self) -> bool {
        self.not_before.is_none_or(|time| Instant::now() >= time)
    }

    /// At high speeds the engine needs every core, so the rest is longer.
    pub fn rest_after(&mut self, work: Duration, speed: Speed) {
        let rest = work * if speed.per_second() < 500.0 { 4 } else { 20 };
        self.not_before =
            Some(Instant::now() + rest.clamp(Duration::from_millis(200), Duration::from_secs(20)));
    }
}

/// An object as a census found it. The board has moved on since, so it is checked before use.
#[derive(Clone, Deref)]
pub struct Sighting(pub Object);

impl Sighting {
    /// Whether the object is where it should be by now, with nothing touching it.
    pub fn is_on(&self, universe: &Universe) -> bool {
        let cells = self.cells(universe);
        let around = cells.iter().flat_map(|cell| Area::of(cell).grown(1).positions());
        universe.alive_among(&around.collect()) == cells
    }

    /// Whether it is on the board, and at least partly in `area`.
    pub fn is_in(&self, area: Area, universe: &Universe) -> bool {
        self.area(universe).intersection(area).is_some() && self.is_on(universe)
    }

    fn cells(&self, universe: &Universe) -> Cells {
        self.cells_at(universe.generation())
            .filter_map(|cell| universe.ruleset().edges.resolve(cell))
            .collect()
    }

    /// Holds the object in all its phases, on the board's own side of any seam.
    pub fn area(&self, universe: &Universe) -> Area {
        let area = self.envelope_at(universe.generation());
        universe
            .ruleset()
            .edges
            .resolve(area.centre())
            .map_or(area, |centre| area.moved(centre - area.centre()))
    }

    /// Its area, and how many cells it has glided on from that, `between` two generations.
    pub fn glide_path(&self, universe: &Universe, between: f64) -> (Area, Point) {
        let cycle = self.cycle();
        let share = (self.phase_at(universe.generation()) as f64 + between) / cycle.period as f64;
        (
            self.area(universe),
            Point::new(cycle.shift.dx as f64 * share, cycle.shift.dy as f64 * share),
        )
    }
}

pub struct Survey {
    pub sightings: Vec<Sighting>,
    pub tallies: Vec<Tally>,
    pub changing: u64,
    pub generation: u64,
    /// The part of the board that was looked at, if not all of it.
    pub region: Option<Area>,
    edit: EditId,
    revision: u64,
    took: Duration,
}

#[derive(Resource, Default)]
pub struct Objects {
    pub survey: Option<Survey>,
    /// Set by the panels in each frame that they show objects.
    pub is_wanted: bool,
    /// Whether even the view has too many cells.
    pub is_too_crowded: bool,
    pacer: Pacer,
}

impl Objects {
    pub fn at(&self, cell: Pos, universe: &Universe) -> Option<&Sighting> {
        let near = |margin| {
            self.all().find(|sighting| sighting.is_in(Area::of(cell).grown(margin), universe))
        };
        near(0).or_else(|| near(1))
    }

    pub fn all(&self) -> impl Iterator<Item = &Sighting> {
        self.survey.iter().flat_map(|survey| &survey.sightings)
    }
}

pub fn take_in(survey: Survey, world: &mut World) {
    let is_current = survey.edit == world.resource::<Grid>().current_edit();
    let speed = world.resource::<Settings>().speed;
    let mut objects = world.resource_mut::<Objects>();
    objects.pacer.rest_after(survey.took, speed);
    if is_current {
        objects.survey = Some(survey);
    }
}

fn keep_up_to_date(
    mut objects: ResMut<Objects>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    view: Res<View>,
    playback: Res<Playback>,
    mut last_revision: Local<u64>,
) {
    objects.survey.take_if(|survey| survey.edit != grid.current_edit());
    // A board at rest is surveyed at once: there is nothing to slow down.
    let is_resting = std::mem::replace(&mut *last_revision, grid.revision()) == grid.revision()
        && !playback.is_playing();
    let region = (grid.population() > MOST_CELLS).then(|| view.shown.visible());
    let is_fresh = objects
        .survey
        .as_ref()
        .is_some_and(|survey| (survey.revision, survey.region) == (grid.revision(), region));
    if !objects.is_wanted
        || is_fresh
        || jobs.is_running(JobKind::Census)
        || !(is_resting || objects.pacer.is_due())
    {
        return;
    }
    objects.is_too_crowded =
        region.is_some_and(|area| area.size().cells() > u128::from(8 * MOST_CELLS));
    if objects.is_too_crowded {
        objects.survey = None;
        return;
    }
    let universe = grid.universe();
    // Cutting the board makes debris along the cut, so it is made well outside the view.
    let cells =
        region.map_or_else(|| universe.cells(), |area| universe.cells_within(area.grown(64)));
    let pattern = Pattern::new(cells, universe.ruleset(), universe.generation());
    let (edit, revision) = (grid.current_edit(), grid.revision());
    jobs.spawn(JobKind::Census, move |_| {
        let began = Instant::now();
        let mut census = Census::take(&pattern, LONGEST_PERIOD, EFFORT);
        let generation = pattern.generation;
        if let Some(area) = region {
            census
                .objects
                .retain(|object| object.envelope_at(generation).intersection(area).is_some());
            census.changing = pattern
                .cells
                .within(area)
                .without(&census.cells_at(generation, pattern.edges))
                .population();
        }
        let (tallies, changing) = (census.tallies(), census.changing);
        let sightings = census.objects.into_iter().map(Sighting).collect();
        let survey = Survey {
            sightings,
            tallies,
            changing,
            generation,
            region,
            edit,
            revision,
            took: began.elapsed(),
        };
        Action::Surveyed(Box::new(survey))
    });
}
