//! Aims the stamp: lists what it would do to the nearest thing, in every lane, timing and turn.
//!
//! [`start`] pins the stamp and inserts [`Aim`]. The search is a chain of short jobs, each of which
//! adds its shots to the list. [`choose`] moves the stamp to a shot. The aim ends once the stamp is
//! no longer pinned, or the board changes.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::lookahead::board_around;
use crate::{
    analysis::{AimSearch, Census, Shot},
    app::{
        edit::{Blend, Editor, Restrictions, Stamp, gestures::StampUnpinned},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        request::Request,
        simulation::{Grid, Playback},
        view::View,
    },
    library::{ShotList, describe_target},
    life::{Area, MemoryLimit, Pos, timeline::Snapshot},
    progress::Progress,
};

const AIMING: JobQueue = JobQueue::quiet("aiming", QueuePolicy::NewestOnly);
/// The first job is short, so that results show at once. Each takes twice as long as the last.
const FIRST_JOB: Duration = Duration::from_millis(80);
const LONGEST_JOB: Duration = Duration::from_millis(640);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, end_if_outdated.run_if(resource_exists::<Aim>));
    app.add_observer(|_: On<StampUnpinned>, aim: Option<Res<Aim>>, mut commands: Commands| {
        if aim.is_some() {
            commands.run(start);
        }
    });
}

/// This resource exists while the list of shots is shown.
#[derive(Resource)]
pub struct Aim {
    pub status: AimStatus,
    pub shots: ShotList,
    /// The label of the chosen group, and the index of the way within it.
    pub chosen: Option<(String, usize)>,
    stamp_id: u64,
    revision: Revision,
}

impl Aim {
    pub fn chosen_shot(&self) -> Option<&Shot> {
        let (label, way) = self.chosen.as_ref()?;
        self.shots.0.iter().find(|group| group.label == *label)?.ways.get(*way)
    }
}

#[derive(Serialize, Deserialize)]
pub enum AimStatus {
    Starting,
    Failed(String),
    Found {
        /// What is aimed at, in words.
        target: String,
        target_area: Option<Area>,
        /// The generations for which each shot is run.
        generations: u64,
        tried: usize,
        total: usize,
        is_exhaustive: bool,
    },
}

/// Aims from where the stamp is, or else from the middle of the view.
pub fn start(
    (mut editor, restrictions): (ResMut<Editor>, Option<Res<Restrictions>>),
    (mut grid, mut playback, view): (ResMut<Grid>, ResMut<Playback>, Res<View>),
    mut commands: Commands,
) {
    let at = *editor.pointer.get_or_insert(view.centre_cell());
    let Some(stamp) = editor.stamp.clone().filter(|_| restrictions.is_none()) else { return };
    // A shot is exact to the generation, so the board must stand still.
    playback.pause();
    grid.cancel_seek();
    let area = stamp.placed_area(stamp.bounds, at);
    editor.pin_stamp(area.min);
    commands.insert_resource(Aim {
        status: AimStatus::Starting,
        shots: default(),
        chosen: None,
        stamp_id: stamp.id,
        revision: grid.revision(),
    });
    let (board, lookahead) = board_around(grid.present(), Area::of_cell(area.centre()).grown(64));
    let stage = Stage::Begin { board, lookahead, stamp, at, limit: grid.limit() };
    commands.run_with(enqueue, SearchForShots { stage, duration: FIRST_JOB });
}

fn enqueue(In(job): In<SearchForShots>, grid: Res<Grid>, mut jobs: ResMut<Jobs>) {
    let valid_while = ValidWhile::SameGeneration(grid.revision());
    jobs.enqueue_fallible(AIMING, valid_while, job, |result, commands| {
        commands.run_with(add_shots, result)
    });
}

fn add_shots(
    In(result): In<Result<FoundShots, JobError>>,
    aim: Option<ResMut<Aim>>,
    mut commands: Commands,
) {
    let Some(mut aim) = aim else { return };
    match result {
        Ok(FoundShots { status, shots, next }) => {
            aim.status = status;
            shots.0.into_iter().for_each(|group| aim.shots.add(group));
            next.into_iter().for_each(|job| commands.run_with(enqueue, job));
        }
        Err(error) => aim.status = AimStatus::Failed(error.to_string()),
    }
}

/// Moves the stamp to one way of the group with this label, and brings it into view.
pub fn choose(
    In((label, way)): In<(String, usize)>,
    aim: Option<ResMut<Aim>>,
    (mut editor, mut view): (ResMut<Editor>, ResMut<View>),
) {
    let Some(mut aim) = aim else { return };
    let Some(group) = aim.shots.0.iter().find(|group| group.label == label) else { return };
    let way = way % group.ways.len();
    let Shot { cells, erased, .. } = group.ways[way].clone();
    let target =
        if let AimStatus::Found { target_area, .. } = aim.status { target_area } else { None };
    if let Some(area) = cells.bounds().into_iter().chain(target).reduce(Area::union) {
        view.bring_into_view(area);
    }
    editor.pin_stamp_as(cells, erased);
    // The shots were run with the stamp added to the board.
    editor.blend = Blend::Add;
    aim.chosen = Some((label, way));
}

fn end_if_outdated(
    aim: Res<Aim>,
    (editor, grid): (Res<Editor>, Res<Grid>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let is_held =
        editor.stamp.as_ref().is_some_and(|stamp| stamp.id == aim.stamp_id && stamp.is_pinned());
    if is_held && grid.revision() == aim.revision {
        return;
    }
    jobs.cancel(AIMING);
    commands.remove_resource::<Aim>();
    if is_held {
        commands.change(|editor: &mut Editor| _ = editor.unpin_stamp());
    }
}

/// The job that tries placements for a `duration`.
#[derive(Serialize, Deserialize)]
struct SearchForShots {
    stage: Stage,
    duration: Duration,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Begin { board: Snapshot, lookahead: u64, stamp: Stamp, at: Pos, limit: MemoryLimit },
    Resume(AimSearch),
}

#[derive(Serialize, Deserialize)]
struct FoundShots {
    status: AimStatus,
    shots: ShotList,
    /// The job that goes on with the search, unless it is complete.
    next: Option<SearchForShots>,
}

impl Job for SearchForShots {
    type Output = FoundShots;

    fn run(self, _: &Progress) -> Result<FoundShots, JobError> {
        let mut search = match self.stage {
            Stage::Resume(search) => search,
            Stage::Begin { board, lookahead, stamp, at, limit } => {
                let board = board.into_pattern().without_marks().expanded(limit);
                let board = board.map_err(JobError::context("Cannot aim"))?;
                Census::check_memory(board.live().population(), limit)
                    .map_err(JobError::context("Cannot aim"))?;
                let piece = stamp.placed(at, limit).and_then(|cells| cells.into_planes(limit));
                let piece = piece.map_err(JobError::context("Cannot aim"))?.live;
                AimSearch::new(board, &piece, lookahead).map_err(JobError::new)?
            }
        };
        let began = Instant::now();
        let shots = search.run(|| began.elapsed() > self.duration);
        let shots = ShotList::new(shots.map_err(JobError::context("Cannot aim"))?, &search);
        let status = AimStatus::Found {
            target: describe_target(&search),
            target_area: search.target_area,
            generations: search.generations,
            tried: search.placement_count - search.untried_count(),
            total: search.placement_count,
            is_exhaustive: search.is_exhaustive,
        };
        let duration = LONGEST_JOB.min(2 * self.duration);
        let next =
            (search.untried_count() > 0).then_some(Self { stage: Stage::Resume(search), duration });
        Ok(FoundShots { status, shots, next })
    }
}
