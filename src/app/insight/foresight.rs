//! Forecasts what the pending edit would do: placing the stamp, or moving the selection.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{
    aim::Aim,
    derived::{self, DerivedValue, Refresher, Urgency},
    lookahead::{LOCAL_GENERATIONS, LOOKAHEAD_GENERATIONS, MAX_TILES, surroundings},
};
use crate::{
    analysis::{Foresight, ObjectCount, ReactionOutcome},
    app::{
        edit::{ComputeEdit, EditError, EditRequest, Editor, Restrictions, queue::EditQueue},
        jobs::{Job, JobError, JobQueue, QueuePolicy, Revision, ValidWhile},
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
    },
    library::{describe_counts, label_of_growth},
    life::{Area, Rule},
    progress::Progress,
    text::{capitalised, counted, with_commas},
};

/// The most work for one forecast, in steps of a tile.
const EFFORT: u64 = 600_000;
/// Once the edit has moved, a job that has run for this long is cancelled rather than awaited.
const MAX_WAIT: Duration = Duration::from_millis(80);
/// A forecast that has been out of date for this long is shown as stale.
const STALE_AFTER: Duration = Duration::from_millis(200);

pub fn plugin(app: &mut App) {
    app.add_plugins(derived::plugin::<ForesightPreview>).add_systems(Update, foresee_pending_edit);
}

#[derive(Resource, Default)]
pub struct ForesightPreview {
    /// The forecast in words, or the reason that there is none. It is empty if no edit is pending.
    pub summary: String,
    pub foresight: Option<Foresight>,
    /// Whether the pending edit has moved since the last job started.
    has_moved: bool,
    /// When the pending edit moved away from the place that the shown forecast is for.
    outdated_since: Option<Instant>,
    job_started: Option<Instant>,
}

impl DerivedValue for ForesightPreview {
    type Inputs = Revision;
    const QUEUE: JobQueue = JobQueue::quiet("foresight", QueuePolicy::NewestOnly);
}

impl ForesightPreview {
    pub fn is_stale(&self) -> bool {
        self.outdated_since.is_some_and(|since| since.elapsed() > STALE_AFTER)
    }

    fn unavailable(reason: &str) -> Self {
        Self { summary: reason.into(), ..default() }
    }

    fn urgency(&self, playback: &Playback) -> Urgency {
        if self.has_moved && self.job_started.is_some_and(|start| start.elapsed() > MAX_WAIT) {
            Urgency::Immediately
        } else if self.has_moved || !playback.is_playing() {
            Urgency::AfterRunningJob
        } else {
            Urgency::AfterRest
        }
    }
}

fn foresee_pending_edit(
    mut preview: Refresher<ForesightPreview>,
    (editor, edits, restrictions): (Res<Editor>, Res<EditQueue>, Option<Res<Restrictions>>),
    (grid, playback, settings): (Res<Grid>, Res<Playback>, Res<Settings>),
    aim: Option<Res<Aim>>,
) {
    let restrictions = restrictions.as_deref();
    let is_allowed =
        restrictions.is_none_or(|puzzle| puzzle.allows_foresight && grid.generation() == 0);
    // Until a shot is chosen, an aimed stamp only marks the place.
    let is_unaimed = aim.is_some_and(|aim| aim.chosen.is_none());
    if !(settings.foresight && is_allowed) || is_unaimed {
        return preview.reset(default());
    }
    let request = editor.pending_edit(&grid, restrictions);
    let Some(mut edit) = request.and_then(|request| edits.preview(request, &grid)) else {
        return preview.reset(default());
    };
    if !grid.ruleset().rule.has_objects() {
        return preview.reset(ForesightPreview::unavailable(
            "Foresight needs a Life-like rule of two states",
        ));
    }
    if editor.is_changed() {
        preview.value.has_moved = true;
        preview.value.outdated_since.get_or_insert_with(Instant::now);
    }
    if preview.value.has_moved {
        preview.mark_stale();
    }
    let revision = grid.revision();
    if !preview.is_due(revision, preview.value.urgency(&playback)) || grid.is_seeking() {
        return;
    }
    let started = Instant::now();
    preview.value.has_moved = false;
    preview.value.job_started = Some(started);
    let is_whole_board = grid.present().tile_count() <= MAX_TILES;
    let is_small = |area: &Area| is_whole_board || (area.max - area.min).chebyshev_length() < 1024;
    let areas = edit.request.areas();
    if !edit.request.is_quick(grid.present()) || !areas.iter().all(is_small) {
        return preview.reset(ForesightPreview::unavailable("Too large to foresee"));
    }
    if !is_whole_board {
        edit.board = surroundings(grid.present(), &areas);
    }
    let job = Foresee { edit, is_whole_board };
    preview.start(revision, ValidWhile::SameEdit(revision), job, move |forecast, commands| {
        commands.run_with(store_forecast, (forecast, started))
    });
}

/// A forecast in words, and its details if there are any.
type DescribedForesight = (String, Option<Foresight>);

fn store_forecast(
    In((forecast, started)): In<(DescribedForesight, Instant)>,
    mut preview: Refresher<ForesightPreview>,
) {
    (preview.value.summary, preview.value.foresight) = forecast;
    if !preview.value.has_moved {
        preview.value.outdated_since = None;
    }
    preview.rest_after(started.elapsed() / 4);
}

#[derive(Serialize, Deserialize)]
struct Foresee {
    edit: ComputeEdit,
    is_whole_board: bool,
}

impl Job for Foresee {
    type Output = DescribedForesight;

    fn run(mut self, _: &Progress) -> Result<Self::Output, JobError> {
        Ok(self.compute().unwrap_or_else(|error| (capitalised(&error.to_string()), None)))
    }
}

impl Foresee {
    fn compute(&mut self) -> Result<DescribedForesight, EditError> {
        let (erase, draw) = self.edit.erased_and_drawn()?;
        let mut board = self.edit.board.pattern().without_marks();
        let piece = draw.live_within(Area::WORLD);
        let mut erased = erase.live_within(Area::WORLD);
        // Moved cells are compared with a board that lacks them, not with their old place.
        if !matches!(self.edit.request, EditRequest::Place(..)) {
            *board.live_mut() = board.live().without(&std::mem::take(&mut erased));
        }
        erased = erased.without(&piece);
        // A stamp that has just been placed is taken off again, so that its forecast stays.
        if erased.is_empty() && piece.without(&board.live()).is_empty() {
            *board.live_mut() = board.live().without(&piece);
        }
        if erased.is_empty() && piece.is_empty() {
            return Ok(default());
        }
        let generations =
            if self.is_whole_board { LOOKAHEAD_GENERATIONS } else { LOCAL_GENERATIONS };
        let mut foresight = Foresight::compute(&board, &erased, &piece, generations, EFFORT)?;
        foresight.is_final &= self.is_whole_board;
        // Showing a later phase of the piece on top of the piece would only blur it.
        if let (
            ReactionOutcome::Misses { .. } | ReactionOutcome::SteadyStream { .. },
            Some(bounds),
        ) = (&foresight.outcome, piece.bounds())
        {
            foresight.gained = foresight.gained.without(&foresight.gained.within(bounds.grown(3)));
        }
        Ok((describe(&foresight, !erased.is_empty(), board.rule), Some(foresight)))
    }
}

/// Returns the forecast in words. `erases` says whether the edit also removes cells.
fn describe(foresight: &Foresight, erases: bool, rule: Rule) -> String {
    let ahead = counted(foresight.generations_run, "generation");
    let last = with_commas(foresight.last_generation);
    let all = |counts: &[ObjectCount]| describe_counts(counts, rule);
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
            _ if wrecks.iter().all(|wreck| wreck.kind() == wrecks[0].kind()) => {
                format!("Wrecks {}", counted(wrecks.len() as u64, wrecks[0].kind()))
            }
            _ => format!("Wrecks {}", counted(wrecks.len() as u64, "machine")),
        },
        ReactionOutcome::SteadyStream { removed, added } => match (&removed[..], &added[..]) {
            ([], []) => format!("Runs steadily up to generation {last}"),
            (_, []) => format!("Runs steadily, and removes {} by generation {last}", all(removed)),
            ([], _) => format!("Runs steadily, and makes {} by generation {last}", all(added)),
            _ if all(removed) == all(added) => {
                format!("Runs steadily, and redirects {} by generation {last}", all(added))
            }
            _ => format!(
                "Runs steadily, and turns {} into {} by generation {last}",
                all(removed),
                all(added)
            ),
        },
        ReactionOutcome::Settles { since, removed, added, survives } => {
            let what = match (&removed[..], &added[..]) {
                ([], []) if erases => "Leaves no trace".into(),
                (_, []) if erases => format!("Removes {}", all(removed)),
                ([], []) => "Vanishes".into(),
                ([ObjectCount { count: 1, .. }], []) if foresight.is_final => "Both vanish".into(),
                (_, []) => format!("Vanishes with {}", all(removed)),
                ([_, ..], _) if erases => {
                    format!("Leaves {} in place of {}", all(added), all(removed))
                }
                ([_, ..], _) if *survives => format!("Survives, and removes {}", all(removed)),
                _ => format!("Leaves {}", all(added)),
            };
            let caveat = if foresight.is_final {
                String::new()
            } else {
                format!(" (looking {ahead} ahead)")
            };
            format!("{what} by generation {}{caveat}", with_commas(*since))
        }
    }
}
