//! A hunt that searches soups in the background, while its board replays the best find so far.
//!
//! 1. [`go_hunting`] opens the board, and starts the [`RunningSearch`].
//! 2. [`keep_workers_busy`] queues one batch of soups after another, whichever board is on show.
//! 3. [`add_batch`] enters each batch's finds in the field guide, and notes a better one.
//! 4. [`show_better_find`] replays that, once the one before has had its time.

use std::{ops::ControlFlow, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{
    FieldGuide,
    hunt::{self, Hunt},
    replay::{self, ReplayRequest, SoupSource},
};
use crate::{
    app::{
        boards::{
            Boards, Details, NewBoard, Placement, Purpose, SearchProgress, new::random_number, tabs,
        },
        edit::Editor,
        jobs::{BoardId, Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform,
        request::Request,
        simulation::Grid,
    },
    formats::Document,
    life::{CatagolueSoup, Rule, SoupSymmetry, timeline::Recording},
    progress::Progress,
    search::{Search, SearchError, Tally, interest_of},
};

/// A queue runs one job at a time, so each worker has its own.
pub const BATCHES: [JobQueue; 4] = [
    JobQueue::quiet("Searching 1", QueuePolicy::NewestOnly),
    JobQueue::quiet("Searching 2", QueuePolicy::NewestOnly),
    JobQueue::quiet("Searching 3", QueuePolicy::NewestOnly),
    JobQueue::quiet("Searching 4", QueuePolicy::NewestOnly),
];
/// The first batches are small, so that the finds begin at once.
const MIN_BATCH: u64 = 100;
const MAX_BATCH_TIME: Duration = Duration::from_secs(1);
/// How long a better find waits, which lets the replay of the one before come to its end.
const SECONDS_FOR_A_FIND: f32 = 4.5;

pub fn plugin(app: &mut App) {
    let systems = (keep_workers_busy, show_better_find).chain().after(hunt::stop_at_work);
    app.add_systems(Update, systems.distributive_run_if(resource_exists::<RunningSearch>));
}

/// A resource that exists while a search is running. Only one runs at a time.
#[derive(Resource)]
pub struct RunningSearch {
    pub board: BoardId,
    pub rule: Rule,
    symmetry: SoupSymmetry,
    /// The apgcode of the last kind that was new to the guide.
    pub newest: Option<String>,
    /// What has become of the soups since the search was last started. It has no objects.
    fates: Tally,
    /// The best find since then, with its soup. It may not be on show yet.
    better: Option<(String, CatagolueSoup)>,
}

/// Goes on with the search of these soups that is open, or else opens one.
pub fn go_hunting(
    In((rule, symmetry)): In<(Rule, SoupSymmetry)>,
    (boards, grid): (Res<Boards>, Res<Grid>),
    mut commands: Commands,
) {
    let progress = SearchProgress { rule: rule.to_string(), symmetry, soups: 0, best: None };
    let same = boards.open().find(|board| match &board.details.purpose {
        Purpose::Search(open) => open.rule == progress.rule && open.symmetry == symmetry,
        _ => false,
    });
    if let Some(board) = same {
        commands.run_with(tabs::show, (board.id, Placement::Beside));
        return commands.run(resume);
    }
    let soup = CatagolueSoup { symmetry, seed: Search::root_from(random_number()) + "0" };
    let Document { pattern, metadata } = replay::document_of(&soup, rule);
    let details = Details { purpose: Purpose::Search(progress), ..replay::details_of_whole_soup() };
    let recording = Recording::new(pattern, metadata, grid.limit());
    commands.run_with(tabs::open, (NewBoard { recording, details }, Placement::TakeOver));
    commands.run(resume);
}

/// Starts the search of the board on show, in place of any other.
pub fn resume(boards: Res<Boards>, mut commands: Commands) {
    let Purpose::Search(SearchProgress { rule, symmetry, .. }) = boards.purpose() else { return };
    commands.run(pause);
    match rule.parse() {
        Ok(rule) => commands.insert_resource(RunningSearch {
            board: boards.shown().id,
            rule,
            symmetry: *symmetry,
            fates: default(),
            better: None,
            newest: None,
        }),
        Err(error) => commands.queue(Notice::problem(error)),
    }
}

/// Stops searching. The board can resume.
pub fn pause(mut jobs: ResMut<Jobs>, mut commands: Commands) {
    BATCHES.into_iter().for_each(|queue| jobs.cancel(queue));
    commands.remove_resource::<RunningSearch>();
}

fn progress_of(boards: &mut Boards, id: BoardId) -> Option<&mut SearchProgress> {
    match &mut boards.get_mut(id).filter(|board| board.is_open())?.details.purpose {
        Purpose::Search(progress) => Some(progress),
        _ => None,
    }
}

/// The job that runs up to `soups` soups.
#[derive(Serialize, Deserialize)]
struct SearchBatch {
    search: Search,
    soups: u64,
    lifespan_to_beat: u64,
}

impl Job for SearchBatch {
    type Output = Tally;

    fn run(self, _: &Progress) -> Result<Tally, JobError> {
        let began = Instant::now();
        Ok(self.search.run(0..self.soups, Some(self.lifespan_to_beat), |_, tally| {
            let is_over = began.elapsed() > MAX_BATCH_TIME || tally.is_explosive();
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }))
    }
}

fn keep_workers_busy(
    (running, guide): (Res<RunningSearch>, Res<FieldGuide>),
    (mut boards, mut jobs): (ResMut<Boards>, ResMut<Jobs>),
    mut commands: Commands,
) {
    if progress_of(boards.bypass_change_detection(), running.board).is_none() {
        return commands.run(pause);
    }
    for queue in BATCHES.into_iter().take(platform::search_workers()) {
        if jobs.has_active_job(queue) {
            continue;
        }
        // Each batch has a root of its own, so no position in a sequence has to be kept.
        let search =
            match Search::new(Search::root_from(random_number()), running.symmetry, running.rule) {
                Ok(search) => search,
                Err(error) => return give_up(error, &mut commands),
            };
        let job = SearchBatch {
            search: search.clone(),
            soups: (4 * running.fates.soups).max(MIN_BATCH),
            lifespan_to_beat: guide.under(running.rule).lifespan_to_beat(),
        };
        jobs.enqueue_fallible(queue, ValidWhile::Always, job, |result, commands| match result {
            Ok(tally) => commands.run_with(add_batch, (search, tally)),
            Err(error) => give_up(error, commands),
        });
    }
}

fn give_up(error: impl std::fmt::Display, commands: &mut Commands) {
    commands.run(pause);
    commands.queue(Notice::problem(format!("The hunt cannot go on. {error}")));
}

fn add_batch(
    In((search, tally)): In<(Search, Tally)>,
    running: Option<ResMut<RunningSearch>>,
    (mut boards, mut guide): (ResMut<Boards>, ResMut<FieldGuide>),
    mut commands: Commands,
) {
    let Some(mut running) = running else { return };
    let Some(progress) = progress_of(&mut boards, running.board) else { return };
    let rule = search.rule();
    let known = &guide.under(rule).finds;
    let mut new = tally.census();
    new.retain(|(apgcode, _)| !known.contains_key(*apgcode));
    guide.add(&search, &tally);
    if let Some((apgcode, _)) =
        new.into_iter().rfind(|find| guide.under(rule).finds.contains_key(find.0))
    {
        running.newest = Some(apgcode.into());
    }
    progress.soups += tally.soups;

    let best_so_far = running.better.as_ref().map(|find| &find.0).or(progress.best.as_ref());
    let to_beat = best_so_far.map(|apgcode| interest_of(apgcode, rule));
    let best = tally.census().into_iter().max_by_key(|(apgcode, _)| interest_of(apgcode, rule));
    if let Some((apgcode, finds)) = best.filter(|best| Some(interest_of(best.0, rule)) > to_beat) {
        running.better = Some((apgcode.into(), search.soup(finds.soups[0])));
    }
    running.fates.merge(Tally { objects: default(), ..tally });
    if running.fates.is_explosive() {
        give_up(SearchError::Explosive(rule), &mut commands);
    }
}

fn show_better_find(
    (running, mut hunt): (Res<RunningSearch>, ResMut<Hunt>),
    (boards, editor, jobs, time): (Res<Boards>, Res<Editor>, Res<Jobs>, Res<Time>),
    mut commands: Commands,
) {
    let Purpose::Search(SearchProgress { best, .. }) = boards.purpose() else { return };
    let wait = if hunt.has_replayed { SECONDS_FOR_A_FIND } else { 1.0 };
    if boards.shown().id == running.board
        && let Some((apgcode, soup)) = running
            .better
            .clone()
            .filter(|find| !hunt.has_replayed || Some(&find.0) != best.as_ref())
        && hunt.wait_for(wait, (&editor, &jobs, &time))
    {
        let request = ReplayRequest {
            soup: SoupSource::Catagolue(soup, running.rule),
            apgcode: Some(apgcode),
        };
        commands.run_with(replay::replay, (request, Placement::InPlace));
    }
}
