//! Work that would freeze the window: when it may begin, and whether its result is still wanted.

mod last;

use bevy::prelude::*;
pub use last::ExitJobs;
use serde::{Deserialize, Serialize};
use web_time::Instant;

pub use super::platform::{Job, JobError};
use super::{
    notices::{Notice, Notices},
    platform::{JobHandle, JobResult},
    request::Request,
};

/// Jobs of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobQueue {
    pub name: &'static str,
    pub policy: QueuePolicy,
    /// Whether the user sees it at work, and hears if it is called off.
    pub is_announced: bool,
    /// Whether a job that the user cancels still hands over what it has done.
    hands_over_part: bool,
}

impl JobQueue {
    pub const fn announced(name: &'static str, order: QueuePolicy) -> Self {
        Self { name, policy: order, is_announced: true, hands_over_part: false }
    }

    pub const fn quiet(name: &'static str, order: QueuePolicy) -> Self {
        Self { name, policy: order, is_announced: false, hands_over_part: false }
    }

    pub const fn with_partial_results(self) -> Self {
        Self { hands_over_part: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueuePolicy {
    /// A new job cancels the one before, and begins once that has stopped.
    NewestOnly,
    /// The same, and it waits for earlier saves, whose files it may read.
    NewestAfterSaves,
    /// One at a time.
    InOrder,
    /// One at a time, and completed even if the program is ending.
    Saves,
}

/// Identifies a board and what it shows. No number for a board or an edit repeats in a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub board: u64,
    pub edit: u64,
    pub generation: u64,
}

/// What must stay the same for a job's result to be wanted.
#[derive(Clone, Copy)]
pub enum ValidWhile {
    Always,
    SameBoard(Revision),
    SameEdit(Revision),
    SameGeneration(Revision),
}

impl ValidWhile {
    fn holds(self, now: Revision) -> bool {
        match self {
            Self::Always => true,
            Self::SameBoard(then) => then.board == now.board,
            Self::SameEdit(then) => then.edit == now.edit,
            Self::SameGeneration(then) => then == now,
        }
    }
}

pub struct PendingJob {
    pub queue: JobQueue,
    pub task: JobHandle,
    pub queued_at: Instant,
    basis: ValidWhile,
    then: Box<dyn FnOnce(JobResult, &mut Commands) + Send + Sync>,
}

#[derive(Resource, Default)]
pub struct Jobs {
    /// Oldest first.
    pub(super) pending: Vec<PendingJob>,
    pub at_exit: ExitJobs,
    /// Whether the board is so large that there is room for only one job's copies of it.
    pub is_board_large: bool,
}

impl Jobs {
    /// `then` gets the result. A failure is shown until the lane's next success, at the longest.
    pub fn start<J: Job>(
        &mut self,
        lane: JobQueue,
        basis: ValidWhile,
        job: J,
        then: impl FnOnce(J::Output, &mut Commands) + Send + Sync + 'static,
    ) {
        self.start_fallible(lane, basis, job, move |outcome, commands| match outcome {
            Ok(output) => then(output, commands),
            Err(failure) => commands.queue(Notice::problem(failure).with_topic(lane.name)),
        });
    }

    /// The same, but a quick job is done on the spot, so that later requests see its result.
    pub fn start_or_run_now<J: Job>(
        &mut self,
        is_quick: bool,
        (lane, basis): (JobQueue, ValidWhile),
        job: J,
        then: impl FnOnce(J::Output, &mut Commands) + Send + Sync + 'static,
        commands: &mut Commands,
    ) {
        if !is_quick {
            return self.start(lane, basis, job, then);
        }
        self.cancel(lane);
        match job.run(&default()) {
            Ok(output) => then(output, commands),
            Err(failure) => commands.queue(Notice::problem(failure).with_topic(lane.name)),
        }
    }

    /// For those who see to a failure themselves.
    pub fn start_fallible<J: Job>(
        &mut self,
        lane: JobQueue,
        basis: ValidWhile,
        job: J,
        then: impl FnOnce(Result<J::Output, JobError>, &mut Commands) + Send + Sync + 'static,
    ) {
        if matches!(lane.policy, QueuePolicy::NewestOnly | QueuePolicy::NewestAfterSaves) {
            self.cancel(lane);
        }
        let then = Box::new(move |outcome: JobResult, commands: &mut Commands| {
            if outcome.is_ok() {
                commands.change(move |notices: &mut Notices| notices.withdraw(lane.name));
            }
            then(outcome.map(|any| *any.downcast().expect("it is the job's own output")), commands);
        });
        self.pending.push(PendingJob {
            queue: lane,
            basis,
            then,
            task: JobHandle::new(job),
            queued_at: Instant::now(),
        });
    }

    pub fn cancel(&mut self, lane: JobQueue) {
        self.active().filter(|job| job.queue == lane).for_each(|job| job.task.progress.cancel());
    }

    /// The user's way to cancel.
    pub fn interrupt(&mut self, lane: JobQueue) {
        match lane.hands_over_part {
            true => self
                .active()
                .filter(|job| job.queue == lane)
                .for_each(|job| job.task.progress.finish_early()),
            false => self.cancel(lane),
        }
    }

    pub fn is_running(&self, lane: JobQueue) -> bool {
        self.active().any(|job| job.queue == lane)
    }

    pub fn active(&self) -> impl Iterator<Item = &PendingJob> {
        self.pending.iter().filter(|job| !job.task.progress.is_cancelled())
    }

    /// The one place where stale work is dropped. Then hands over one result, if any is ready.
    pub fn deliver(&mut self, now: Revision, commands: &mut Commands) -> bool {
        for job in self.active().filter(|job| !job.basis.holds(now)) {
            job.task.progress.cancel();
            if job.queue.is_announced {
                let text = format!("{} was called off, because the board changed", job.queue.name);
                commands.queue(Notice::info(text));
            }
        }
        let is_over = |task: &JobHandle| task.is_done() || !task.has_begun();
        self.pending.retain(|job| !(job.task.progress.is_cancelled() && is_over(&job.task)));
        let is_ready =
            |job: &mut PendingJob| job.task.is_done() && !job.task.progress.is_cancelled();
        let ready = self.pending.extract_if(.., is_ready).next();
        ready.map(|job| (job.then)(job.task.finish(), commands)).is_some()
    }

    pub(super) fn may_begin(&self, index: usize) -> bool {
        let (lane, mut earlier) = (self.pending[index].queue, self.pending[..index].iter());
        // A cancelled job holds its memory until it has stopped.
        let is_stopping =
            |job: &PendingJob| job.queue == lane && job.task.has_begun() && !job.task.is_done();
        let copies_the_board =
            |lane: JobQueue| lane.is_announced || lane.policy == QueuePolicy::Saves;
        // A save never waits for other work, which may go on for ever.
        let takes_turns =
            self.is_board_large && lane.is_announced && lane.policy != QueuePolicy::Saves;
        if takes_turns && earlier.clone().any(|job| copies_the_board(job.queue)) {
            return false;
        }
        match lane.policy {
            QueuePolicy::NewestOnly => !earlier.any(is_stopping),
            QueuePolicy::NewestAfterSaves => {
                earlier.all(|job| job.queue.policy != QueuePolicy::Saves && !is_stopping(job))
            }
            QueuePolicy::InOrder | QueuePolicy::Saves => earlier.all(|job| job.queue != lane),
        }
    }
}

/// Without this system, jobs wait: that is how tests hold them back.
pub fn begin_ready_jobs(mut jobs: ResMut<Jobs>) {
    for index in 0..jobs.pending.len() {
        if jobs.may_begin(index) && !jobs.pending[index].task.progress.is_cancelled() {
            jobs.pending[index].task.begin();
        }
    }
}

impl Drop for Jobs {
    /// Saves are completed, and a half-made picture is cleared away.
    fn drop(&mut self) {
        for PendingJob { queue: lane, task, .. } in self.pending.drain(..).rev() {
            if lane.policy == QueuePolicy::Saves {
                self.at_exit.add_first(task);
                continue;
            }
            task.progress.cancel();
            if lane.policy == QueuePolicy::InOrder && task.has_begun() {
                drop(task.finish());
            }
        }
    }
}
