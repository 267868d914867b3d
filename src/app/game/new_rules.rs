//! Ways to a new rule: a surprise, which opens with what it has to show, and a mutation.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::{
        boards::{
            Boards, Details, NewBoard, Origin, Placement,
            new::{self, random_number},
            tabs,
        },
        edit::EditRequest,
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{ABOUT_SHOWN_BOARD, Notice},
        request::Request,
        simulation::Grid,
        view::SavedView,
    },
    life::{Annotation, Area, MemoryLimit, Ruleset, timeline::Recording},
    progress::Progress,
    search::{Surprise, mutation_of},
    text::counted,
};

pub const SURPRISES: JobQueue = JobQueue::announced("Trying out rules", QueuePolicy::NewestOnly);
const SURPRISE_SPEED: f64 = 12.0;

#[derive(Serialize, Deserialize)]
struct FindSurprise {
    seed: u64,
    limit: MemoryLimit,
}

impl Job for FindSurprise {
    /// The board, and the area to show.
    type Output = (Recording, Option<Area>);

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let (pattern, metadata) = Surprise::find(self.seed).showcase();
        let areas = [pattern.bounds(), Annotation::bounds_of(&metadata.annotations)];
        let area = areas.into_iter().flatten().reduce(Area::union);
        Ok((Recording::new(pattern, metadata, self.limit), area))
    }
}

pub fn surprise_me(grid: Res<Grid>, mut jobs: ResMut<Jobs>) {
    let job = FindSurprise { seed: random_number(), limit: grid.limit() };
    let placement = Placement::TakeOverFrom(grid.revision().board_id);
    jobs.enqueue(SURPRISES, ValidWhile::Always, job, move |(recording, area), commands| {
        let details = Details {
            origin: Origin::Elsewhere,
            view: area.map(|area| SavedView::fitting(area.grown(10))),
            speed: Some(SURPRISE_SPEED.into()),
            is_playing: true,
            ..default()
        };
        commands.run_with(tabs::open, (NewBoard { recording, details }, placement));
    });
}

/// Switches one condition of the board's rule, as an edit.
pub fn mutate(grid: Res<Grid>, boards: Res<Boards>, mut commands: Commands) {
    let before = grid.ruleset();
    let (condition, rule) = mutation_of(before.rule, random_number());
    commands.run_with(new::change_ruleset, EditRequest::SetRuleset(Ruleset { rule, ..before }));
    if !boards.purpose().is_lesson() {
        let verb = if rule.outcome_of(condition) == Some(true) { "Added" } else { "Took away" };
        let what = if condition.alive { "survival" } else { "birth" };
        let manner = if condition.letter.is_some() { ", in one arrangement" } else { "" };
        let text = format!(
            "{verb} {condition}: {what} with {}{manner}",
            counted(condition.count, "neighbour")
        );
        commands.queue(Notice::info(text).with_topic(ABOUT_SHOWN_BOARD));
    }
}
