//! Keeps a forecast for the stamp in hand, or for the selection that is being moved.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::pacer::Pacer;
use crate::{
    analysis::{Census, Foresight, ObjectCount, ReactionOutcome},
    app::{
        edit::{ComputeEdit, EditError, EditRequest, Editor, Restrictions, queue::EditQueue},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
    },
    library::{describe_counts, label_of_growth},
    life::{Area, BitPlanes, Pattern, Rule, Universe, timeline::Snapshot},
    progress::Progress,
    text::{capitalised, counted, with_commas},
};

const LANE: JobQueue = JobQueue::quiet("foresight", QueuePolicy::NewestOnly);
pub const LOOKAHEAD_GENERATIONS: u64 = 1000;
/// Steps of a tile for one forecast.
const EFFORT: u64 = 600_000;
/// On a board with more tiles, only the surroundings are run, and only for `NEARBY` generations.
const MOST_TILES: u64 = 1024;
const NEARBY: u64 = 200;
/// A forecast that has taken this long is not waited for, once it is out of date.
const PATIENCE: Duration = Duration::from_millis(80);
/// One that has been out of date for this long is shown as such.
const STALE: Duration = Duration::from_millis(200);

pub fn plugin(app: &mut App) {
    app.init_resource::<ForesightPreview>().add_systems(Update, keep_up_to_date);
}

#[derive(Resource, Default)]
pub struct ForesightPreview {
    /// Empty unless something is foreseen.
    pub summary: String,
    pub foresight: Option<Foresight>,
    /// Whether the hand has moved since the last forecast was asked for.
    has_moved: bool,
    /// Since when the one that is shown has been for another place.
    behind_since: Option<Instant>,
    /// The board that the last was asked for, and when.
    asked: Option<(Revision, Instant)>,
    pacer: Pacer,
}

impl ForesightPreview {
    pub fn is_stale(&self) -> bool {
        self.behind_since.is_some_and(|since| since.elapsed() > STALE)
    }
}

fn keep_up_to_date(
    mut outlook: ResMut<ForesightPreview>,
    mut jobs: ResMut<Jobs>,
    (editor, edits, restrictions): (Res<Editor>, Res<EditQueue>, Option<Res<Restrictions>>),
    (grid, playback, settings): (Res<Grid>, Res<Playback>, Res<Settings>),
) {
    let restrictions = restrictions.as_deref();
    let is_allowed = restrictions.is_none_or(|own| own.allows_foresight && grid.generation() == 0);
    let pending =
        || editor.pending_edit(&grid, restrictions).map(|edit| edits.preview(edit, &grid));
    let Some(mut edit) = (settings.foresight && is_allowed).then(pending).flatten().flatten()
    else {
        jobs.cancel(LANE);
        return *outlook = default();
    };
    if !Census::applies_to(grid.ruleset().rule) {
        return *outlook = ForesightPreview {
            summary: "Foresight needs a rule of two states".into(),
            ..default()
        };
    }
    if editor.is_changed() {
        outlook.has_moved = true;
        outlook.behind_since.get_or_insert_with(Instant::now);
    }
    let is_due = outlook.asked.is_none_or(|(revision, since)| match jobs.is_running(LANE) {
        true => outlook.has_moved && since.elapsed() > PATIENCE,
        false if playback.is_playing() && !outlook.pacer.is_due() => outlook.has_moved,
        false => outlook.has_moved || revision != grid.revision(),
    });
    if !is_due || grid.is_seeking() {
        return;
    }
    let (began, speed) = (Instant::now(), playback.speed());
    (outlook.has_moved, outlook.asked) = (false, Some((grid.revision(), began)));
    let is_whole = grid.tile_count() <= MOST_TILES;
    let is_compact = |area: &Area| is_whole || (area.max - area.min).chebyshev_length() < 1024;
    let areas = edit.request.areas();
    if !edit.request.is_quick(&grid) || !areas.iter().all(is_compact) {
        jobs.cancel(LANE);
        return *outlook = ForesightPreview { summary: "Too large to foresee".into(), ..default() };
    }
    if !is_whole {
        edit.board = surroundings(&grid, &areas);
    }
    jobs.start(
        LANE,
        ValidWhile::SameEdit(grid.revision()),
        Foresee { edit, is_whole },
        move |seen, commands| {
            commands.change(move |outlook: &mut ForesightPreview| {
                (outlook.summary, outlook.foresight) = seen;
                outlook.behind_since.take_if(|_| !outlook.has_moved);
                outlook.pacer.rest_after(began.elapsed() / 4, speed);
            })
        },
    );
}

/// All that can reach what `areas` can reach, in `NEARBY` generations.
fn surroundings(board: &Snapshot, areas: &[Area]) -> Snapshot {
    let (mut cells, edges) = (BitPlanes::default(), board.ruleset().edges);
    for part in areas.iter().flat_map(|area| edges.resolve_area(area.grown(2 * NEARBY as i64))) {
        cells.overwrite_with(&board.planes_within(part));
    }
    Universe::new(&Pattern::new(cells, board.ruleset(), board.generation())).into()
}

#[derive(Serialize, Deserialize)]
struct Foresee {
    edit: ComputeEdit,
    is_whole: bool,
}

impl Job for Foresee {
    type Output = (String, Option<Foresight>);

    fn run(mut self, _: &Progress) -> Result<Self::Output, JobError> {
        Ok(self.work_out().unwrap_or_else(|why| (capitalised(&why.to_string()), None)))
    }
}

impl Foresee {
    fn work_out(&mut self) -> Result<(String, Option<Foresight>), EditError> {
        let (erase, draw) = self.edit.erased_and_drawn()?;
        let (mut board, piece) =
            (self.edit.board.pattern().without_marks(), draw.live_within(Area::WORLD));
        let mut erased = erase.live_within(Area::WORLD);
        // What is moved is compared with a board that lacks it, not with where it was.
        if !matches!(self.edit.request, EditRequest::Place(..)) {
            board.cells = board.cells.without(&std::mem::take(&mut erased));
        }
        erased = erased.without(&piece);
        // A stamp that has just been placed goes on showing its own future.
        if erased.is_empty() && piece.without(&board.cells).is_empty() {
            board.cells = board.cells.without(&piece);
        }
        if erased.is_empty() && piece.is_empty() {
            return Ok(default());
        }
        let generations = if self.is_whole { LOOKAHEAD_GENERATIONS } else { NEARBY };
        let mut foresight = Foresight::compute(&board, &erased, &piece, generations, EFFORT)?;
        foresight.is_final &= self.is_whole;
        // Another phase of itself would only blur what is held.
        if let (ReactionOutcome::Misses { .. } | ReactionOutcome::SteadyStream { .. }, Some(own)) =
            (&foresight.outcome, piece.bounds())
        {
            foresight.gained = foresight.gained.without(&foresight.gained.within(own.grown(3)));
        }
        Ok((in_words(&foresight, !erased.is_empty(), board.rule), Some(foresight)))
    }
}

fn in_words(foresight: &Foresight, erases: bool, rule: Rule) -> String {
    let (ahead, last) =
        (counted(foresight.generations_run, "generation"), with_commas(foresight.last_generation));
    let all = |tallies: &[ObjectCount]| describe_counts(tallies, rule);
    match &foresight.outcome {
        ReactionOutcome::StillChanging => {
            format!("Still changing after {ahead}, which is as far as this looks")
        }
        ReactionOutcome::Misses { .. } if !foresight.is_final => {
            format!("Meets nothing in the next {ahead}")
        }
        ReactionOutcome::Misses { travels: true } => "Misses".into(),
        ReactionOutcome::Misses { travels: false } => "Stays untouched".into(),
        ReactionOutcome::DestroysEmitters(wrecks) => match &wrecks[..] {
            [one] => format!("Wrecks the {}", label_of_growth(one)),
            _ if wrecks.iter().all(|own| own.kind() == wrecks[0].kind()) => {
                format!("Wrecks {}", counted(wrecks.len() as u64, wrecks[0].kind()))
            }
            _ => format!("Wrecks {}", counted(wrecks.len() as u64, "machine")),
        },
        ReactionOutcome::SteadyStream { gone, come } => match (&gone[..], &come[..]) {
            ([], []) => format!("Runs steadily up to generation {last}"),
            (_, []) => format!("Runs steadily, and removes {} by generation {last}", all(gone)),
            ([], _) => format!("Runs steadily, and makes {} by generation {last}", all(come)),
            _ => format!(
                "Runs steadily, and turns {} into {} by generation {last}",
                all(gone),
                all(come)
            ),
        },
        ReactionOutcome::Settles { by, gone, come, survives } => {
            let what = match (&gone[..], &come[..]) {
                ([], []) if erases => "Leaves no trace".into(),
                (_, []) if erases => format!("Removes {}", all(gone)),
                ([], []) => "Vanishes".into(),
                ([ObjectCount { count: 1, .. }], []) if foresight.is_final => "Both vanish".into(),
                (_, []) => format!("Vanishes with {}", all(gone)),
                ([_, ..], _) if erases => format!("Leaves {} in place of {}", all(come), all(gone)),
                ([_, ..], _) if *survives => format!("Survives, and removes {}", all(gone)),
                _ => format!("Leaves {}", all(come)),
            };
            let doubt = if foresight.is_final {
                String::new()
            } else {
                format!(" (looking {ahead} ahead)")
            };
            format!("{what} by generation {}{doubt}", with_commas(*by))
        }
    }
}
