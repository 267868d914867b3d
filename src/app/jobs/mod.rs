//! Schedules background jobs, for work that would otherwise freeze the window.
//!
//! 1. A system calls [`Jobs::enqueue`] with a [`Job`], its [`JobQueue`], a [`ValidWhile`] and a
//!    callback for the result.
//! 2. [`begin_ready_jobs`], at the end of each frame, begins the jobs whose queues allow it.
//! 3. At the start of each frame, `simulation::deliver_job_results` calls [`Jobs::deliver`]. That
//!    cancels the jobs that the board has made stale, and calls the callbacks of finished ones.

mod exit;

use bevy::prelude::*;
pub use exit::{ExitJobs, LeftAtExit};
use serde::{Deserialize, Serialize};
use web_time::Instant;

pub use super::platform::{Job, JobError};
use super::{
    notices::{ABOUT_SHOWN_BOARD, Notice, Notices},
    platform::{JobHandle, JobResult},
    request::Request,
};

/// Identifies the jobs of one kind, and says how they are scheduled. [`Jobs`] holds the jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobQueue {
    /// The topic of the queue's notices. The user sees it if the queue is announced.
    pub name: &'static str,
    pub policy: QueuePolicy,
    /// Whether the user sees a job's progress, and is told if a board change cancels the job. Only
    /// such a job goes on while its board is out of sight.
    pub is_announced: bool,
    /// Whether a job that the user interrupts still delivers the work that it has done.
    keeps_partial_results: bool,
    /// What the progress counts, where that is not plain from the name.
    pub unit: &'static str,
}

impl JobQueue {
    pub const fn announced(name: &'static str, policy: QueuePolicy) -> Self {
        Self { name, policy, is_announced: true, keeps_partial_results: false, unit: "" }
    }

    pub const fn quiet(name: &'static str, policy: QueuePolicy) -> Self {
        Self { name, policy, is_announced: false, keeps_partial_results: false, unit: "" }
    }

    pub const fn counting(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub const fn with_partial_results(self) -> Self {
        Self { keeps_partial_results: true, ..self }
    }
}

/// How a new job treats the earlier jobs in its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueuePolicy {
    /// A new job cancels the one before, and begins once that has stopped.
    NewestOnly,
    /// Like `NewestOnly`, but a job also waits for earlier saves, whose files it may read.
    NewestAfterSaves,
    /// Jobs run one at a time, in the order in which they were queued.
    InOrder,
    /// Like `InOrder`, but a job also waits for earlier saves.
    InOrderAfterSaves,
    /// Like `InOrder`, but the jobs are completed even if the program is exiting.
    Saves,
}

/// Identifies a board. No id repeats in a process.
pub type BoardId = u64;

/// Identifies a board at one edit and generation. No edit's id repeats in a process either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub board_id: BoardId,
    /// The last edit that this generation includes. After a rewind, the board has later ones.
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
            Self::SameBoard(earlier) => earlier.board_id == now.board_id,
            Self::SameEdit(earlier) => earlier.edit == now.edit,
            Self::SameGeneration(earlier) => earlier == now,
        }
    }
}

/// A job that is waiting, running, or finished but not yet delivered.
pub struct PendingJob {
    pub queue: JobQueue,
    pub task: JobHandle,
    pub queued_at: Instant,
    valid_while: ValidWhile,
    on_done: Box<dyn FnOnce(JobResult, &mut Commands) + Send + Sync>,
}

impl PendingJob {
    /// Returns the board that the job belongs to, if it belongs to one.
    pub fn board(&self) -> Option<BoardId> {
        match self.valid_while {
            ValidWhile::Always => None,
            ValidWhile::SameBoard(revision)
            | ValidWhile::SameEdit(revision)
            | ValidWhile::SameGeneration(revision) => Some(revision.board_id),
        }
    }
}

#[derive(Resource, Default)]
pub struct Jobs {
    /// The board in the grid. The methods that take a queue leave other boards' jobs alone.
    pub board: BoardId,
    /// Every queue's jobs, oldest first.
    pub(super) pending: Vec<PendingJob>,
    pub at_exit: ExitJobs,
    /// Whether the board is so large that only one job at a time has the memory to copy it.
    pub is_board_large: bool,
}

impl Jobs {
    /// Queues `job`, and calls `on_done` with its output in a later frame. An error is shown as a
    /// notice, which the queue's next success withdraws.
    pub fn enqueue<J: Job>(
        &mut self,
        queue: JobQueue,
        valid_while: ValidWhile,
        job: J,
        on_done: impl FnOnce(J::Output, &mut Commands) + Send + Sync + 'static,
    ) {
        self.enqueue_fallible(queue, valid_while, job, move |result, commands| match result {
            Ok(output) => on_done(output, commands),
            Err(error) => commands.queue(Notice::problem(error).with_topic(queue.name)),
        });
    }

    /// Like [`Self::enqueue`], but runs a quick job at once, so that later requests see its result.
    pub fn enqueue_or_run_now<J: Job>(
        &mut self,
        is_quick: bool,
        (queue, valid_while): (JobQueue, ValidWhile),
        job: J,
        on_done: impl FnOnce(J::Output, &mut Commands) + Send + Sync + 'static,
        commands: &mut Commands,
    ) {
        if !is_quick {
            return self.enqueue(queue, valid_while, job, on_done);
        }
        self.cancel(queue);
        match job.run(&default()) {
            Ok(output) => on_done(output, commands),
            Err(error) => commands.queue(Notice::problem(error).with_topic(queue.name)),
        }
    }

    /// Like [`Self::enqueue`], but passes an error to `on_done` instead of showing it.
    pub fn enqueue_fallible<J: Job>(
        &mut self,
        queue: JobQueue,
        valid_while: ValidWhile,
        job: J,
        on_done: impl FnOnce(Result<J::Output, JobError>, &mut Commands) + Send + Sync + 'static,
    ) {
        if matches!(queue.policy, QueuePolicy::NewestOnly | QueuePolicy::NewestAfterSaves) {
            self.cancel(queue);
        }
        let on_done = Box::new(move |result: JobResult, commands: &mut Commands| {
            if result.is_ok() {
                commands.change(move |notices: &mut Notices| notices.withdraw(queue.name));
            }
            on_done(
                result.map(|any| *any.downcast().expect("it is the job's own output")),
                commands,
            );
        });
        self.pending.push(PendingJob {
            queue,
            valid_while,
            on_done,
            task: JobHandle::new(job),
            queued_at: Instant::now(),
        });
    }

    /// Cancels the queue's jobs. Their callbacks are never called.
    pub fn cancel(&mut self, queue: JobQueue) {
        self.active_in(queue).for_each(|job| job.task.progress.cancel());
    }

    /// Stops the queue's jobs at the user's request, keeping partial results if it allows them.
    pub fn interrupt(&mut self, queue: JobQueue) {
        for PendingJob { task, .. } in self.active_in(queue) {
            match queue.keeps_partial_results && task.has_begun() {
                true => task.progress.finish_early(),
                false => task.progress.cancel(),
            }
        }
    }

    /// Returns whether the queue has an active job, even one that has not yet begun.
    pub fn has_active_job(&self, queue: JobQueue) -> bool {
        self.active_in(queue).next().is_some()
    }

    fn active_in(&self, queue: JobQueue) -> impl Iterator<Item = &PendingJob> {
        let is_own = |job: &&PendingJob| job.board().is_none_or(|board| board == self.board);
        self.active().filter(move |job| job.queue == queue).filter(is_own)
    }

    /// Returns the pending jobs that have not been cancelled.
    pub fn active(&self) -> impl Iterator<Item = &PendingJob> {
        self.pending.iter().filter(|job| !job.task.progress.is_cancelled())
    }

    /// Deals with the jobs of the board at revision `now`, and with those that belong to no board.
    /// See [`Self::deliver_for`].
    pub fn deliver(&mut self, now: Revision, commands: &mut Commands) -> bool {
        self.deliver_for(Some(now.board_id), now, commands) || self.deliver_for(None, now, commands)
    }

    /// Cancels those jobs of `board` that are stale at revision `now`. This is the only place where
    /// [`ValidWhile`] is checked. Then calls the callback of one finished job, and returns whether
    /// there was one.
    pub fn deliver_for(
        &mut self,
        board: Option<BoardId>,
        now: Revision,
        commands: &mut Commands,
    ) -> bool {
        for job in self.active().filter(|job| job.board() == board && !job.valid_while.holds(now)) {
            job.task.progress.cancel();
            if job.queue.is_announced {
                let text = format!("{} was called off, because the board changed", job.queue.name);
                commands.queue(Notice::info(text).with_topic(ABOUT_SHOWN_BOARD));
            }
        }
        let is_over = |task: &JobHandle| task.is_done() || !task.has_begun();
        self.pending.retain(|job| !(job.task.progress.is_cancelled() && is_over(&job.task)));
        let is_ready = |job: &mut PendingJob| {
            job.board() == board && job.task.is_done() && !job.task.progress.is_cancelled()
        };
        let ready = self.pending.extract_if(.., is_ready).next();
        ready.map(|job| (job.on_done)(job.task.finish(), commands)).is_some()
    }

    /// Returns whether the pending job at `index` has no earlier job to wait for.
    pub(super) fn may_begin(&self, index: usize) -> bool {
        let queue = self.pending[index].queue;
        let mut earlier = self.pending[..index].iter();
        // A cancelled job holds its memory until it has stopped, and so does another board's job.
        let is_stopping =
            |job: &PendingJob| job.queue == queue && job.task.has_begun() && !job.task.is_done();
        let copies_the_board =
            |queue: JobQueue| queue.is_announced || queue.policy == QueuePolicy::Saves;
        // A save never waits for other work, which may go on for ever.
        let takes_turns =
            self.is_board_large && queue.is_announced && queue.policy != QueuePolicy::Saves;
        if takes_turns && earlier.clone().any(|job| copies_the_board(job.queue)) {
            return false;
        }
        match queue.policy {
            QueuePolicy::NewestOnly => !earlier.any(is_stopping),
            QueuePolicy::NewestAfterSaves => {
                earlier.all(|job| job.queue.policy != QueuePolicy::Saves && !is_stopping(job))
            }
            QueuePolicy::InOrderAfterSaves => {
                earlier.all(|job| job.queue.policy != QueuePolicy::Saves && job.queue != queue)
            }
            QueuePolicy::InOrder | QueuePolicy::Saves => earlier.all(|job| job.queue != queue),
        }
    }
}

/// Begins each job that its queue allows. Tests leave this system out, to choose when jobs run.
pub fn begin_ready_jobs(mut jobs: ResMut<Jobs>) {
    for index in 0..jobs.pending.len() {
        if jobs.may_begin(index) && !jobs.pending[index].task.progress.is_cancelled() {
            jobs.pending[index].task.begin();
        }
    }
}

impl Drop for Jobs {
    /// Leaves the saves to [`ExitJobs`], and cancels all other jobs. It waits for a cancelled
    /// `InOrder` job, so that a half-written picture file is removed.
    fn drop(&mut self) {
        for PendingJob { queue, task, .. } in self.pending.drain(..).rev() {
            if queue.policy == QueuePolicy::Saves {
                self.at_exit.add_first(task);
                continue;
            }
            task.progress.cancel();
            if queue.policy == QueuePolicy::InOrder && task.has_begun() {
                drop(task.finish());
            }
        }
    }
}
