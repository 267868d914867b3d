//! Work that would freeze the window: when it may begin, and whether its result is still wanted.

mod last;

use bevy::prelude::*;
pub use last::LastJobs;
use serde::{Deserialize, Serialize};
use web_time::Instant;

pub use super::platform::{Failure, Job};
use super::{
    notices::{Notice, Notices},
    platform::{Outcome, Task},
    request::Request,
};

/// Jobs of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub name: &'static str,
    pub order: Order,
    /// Whether the user sees it at work, and hears if it is called off.
    pub is_announced: bool,
    /// Whether a job that the user cancels still hands over what it has done.
    hands_over_part: bool,
}

impl Lane {
    pub const fn announced(name: &'static str, order: Order) -> Self {
        Self { name, order, is_announced: true, hands_over_part: false }
    }

    pub const fn quiet(name: &'static str, order: Order) -> Self {
        Self { name, order, is_announced: false, hands_over_part: false }
    }

    pub const fn handing_over_part(self) -> Self {
        Self { hands_over_part: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// A new job cancels the one before, and begins once that has stopped.
    Newest,
    /// The same, and it waits for earlier saves, whose files it may read.
    AfterSaves,
    /// One at a time.
    InTurn,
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
pub enum Basis {
    Nothing,
    Board(Revision),
    Edit(Revision),
    Generation(Revision),
}

impl Basis {
    fn holds(self, now: Revision) -> bool {
        match self {
            Self::Nothing => true,
            Self::Board(then) => then.board == now.board,
            Self::Edit(then) => then.edit == now.edit,
            Self::Generation(then) => then == now,
        }
    }
}

pub struct Pending {
    pub lane: Lane,
    pub task: Task,
    pub since: Instant,
    basis: Basis,
    then: Box<dyn FnOnce(Outcome, &mut Commands) + Send + Sync>,
}

#[derive(Resource, Default)]
pub struct Jobs {
    /// Oldest first.
    pub(super) pending: Vec<Pending>,
    pub last: LastJobs,
    /// Whether the board is so large that there is room for only one job's copies of it.
    pub is_board_large: bool,
}

impl Jobs {
    /// `then` gets the result. A failure is shown until the lane's next success, at the longest.
    pub fn start<J: Job>(
        &mut self,
        lane: Lane,
        basis: Basis,
        job: J,
        then: impl FnOnce(J::Output, &mut Commands) + Send + Sync + 'static,
    ) {
        self.attempt(lane, basis, job, move |outcome, commands| match outcome {
            Ok(output) => then(output, commands),
            Err(failure) => commands.queue(Notice::problem(failure).about(lane.name)),
        });
    }

    /// The same, but a quick job is done on the spot, so that later requests see its result.
    pub fn start_or_do<J: Job>(
        &mut self,
        is_quick: bool,
        (lane, basis): (Lane, Basis),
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
            Err(failure) => commands.queue(Notice::problem(failure).about(lane.name)),
        }
    }

    /// For those who see to a failure themselves.
    pub fn attempt<J: Job>(
        &mut self,
        lane: Lane,
        basis: Basis,
        job: J,
        then: impl FnOnce(Result<J::Output, Failure>, &mut Commands) + Send + Sync + 'static,
    ) {
        if matches!(lane.order, Order::Newest | Order::AfterSaves) {
            self.cancel(lane);
        }
        let then = Box::new(move |outcome: Outcome, commands: &mut Commands| {
            if outcome.is_ok() {
                commands.change(move |notices: &mut Notices| notices.withdraw(lane.name));
            }
            then(outcome.map(|any| *any.downcast().expect("it is the job's own output")), commands);
        });
        self.pending.push(Pending {
            lane,
            basis,
            then,
            task: Task::new(job),
            since: Instant::now(),
        });
    }

    pub fn cancel(&mut self, lane: Lane) {
        self.wanted().filter(|job| job.lane == lane).for_each(|job| job.task.progress.cancel());
    }

    /// The user's way to cancel.
    pub fn interrupt(&mut self, lane: Lane) {
        match lane.hands_over_part {
            true => self
                .wanted()
                .filter(|job| job.lane == lane)
                .for_each(|job| job.task.progress.stop()),
            false => self.cancel(lane),
        }
    }

    pub fn is_running(&self, lane: Lane) -> bool {
        self.wanted().any(|job| job.lane == lane)
    }

    pub fn wanted(&self) -> impl Iterator<Item = &Pending> {
        self.pending.iter().filter(|job| !job.task.progress.is_cancelled())
    }

    /// The one place where stale work is dropped. Then hands over one result, if any is ready.
    pub fn deliver(&mut self, now: Revision, commands: &mut Commands) -> bool {
        for job in self.wanted().filter(|job| !job.basis.holds(now)) {
            job.task.progress.cancel();
            if job.lane.is_announced {
                let text = format!("{} was called off, because the board changed", job.lane.name);
                commands.queue(Notice::info(text));
            }
        }
        let is_over = |task: &Task| task.is_done() || !task.has_begun();
        self.pending.retain(|job| !(job.task.progress.is_cancelled() && is_over(&job.task)));
        let is_ready = |job: &mut Pending| job.task.is_done() && !job.task.progress.is_cancelled();
        let ready = self.pending.extract_if(.., is_ready).next();
        ready.map(|job| (job.then)(job.task.finish(), commands)).is_some()
    }

    pub(super) fn may_begin(&self, index: usize) -> bool {
        let (lane, mut earlier) = (self.pending[index].lane, self.pending[..index].iter());
        // A cancelled job holds its memory until it has stopped.
        let is_stopping =
            |job: &Pending| job.lane == lane && job.task.has_begun() && !job.task.is_done();
        let copies_the_board = |lane: Lane| lane.is_announced || lane.order == Order::Saves;
        // A save never waits for other work, which may go on for ever.
        let takes_turns = self.is_board_large && lane.is_announced && lane.order != Order::Saves;
        if takes_turns && earlier.clone().any(|job| copies_the_board(job.lane)) {
            return false;
        }
        match lane.order {
            Order::Newest => !earlier.any(is_stopping),
            Order::AfterSaves => {
                earlier.all(|job| job.lane.order != Order::Saves && !is_stopping(job))
            }
            Order::InTurn | Order::Saves => earlier.all(|job| job.lane != lane),
        }
    }
}

/// Without this system, jobs wait: that is how tests hold them back.
pub fn begin_those_that_may(mut jobs: ResMut<Jobs>) {
    for index in 0..jobs.pending.len() {
        if jobs.may_begin(index) && !jobs.pending[index].task.progress.is_cancelled() {
            jobs.pending[index].task.begin();
        }
    }
}

impl Drop for Jobs {
    /// Saves are completed, and a half-made picture is cleared away.
    fn drop(&mut self) {
        for Pending { lane, task, .. } in self.pending.drain(..).rev() {
            if lane.order == Order::Saves {
                self.last.put_first(task);
                continue;
            }
            task.progress.cancel();
            if lane.order == Order::InTurn && task.has_begun() {
                drop(task.finish());
            }
        }
    }
}
