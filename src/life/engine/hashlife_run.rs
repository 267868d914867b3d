//! HashLife for a board that is being watched. It advances a *stride* at a time, each short enough
//! to show, and keeps all that it has computed for the next.
//!
//! A stride is made of HashLife's own *steps*, each a power of two generations. Longer steps are
//! better value, but how long one takes cannot be told in advance, so their length adapts.

use std::time::Duration;

use web_time::Instant;

use crate::{
    life::{LimitError, MemoryLimit, Rule, Tree, hashlife::HashLife},
    progress::Progress,
};

/// A stride takes further steps for this long.
const STRIDE_TIME: Duration = Duration::from_millis(25);
/// Steps lengthen while they take less time than this.
const STEP_TIME: Duration = Duration::from_millis(120);
const FIRST_STEP_LOG2: u32 = 4;
/// The back-off for cells that are new, and so may be nothing like the last: it undoes any growth.
const FULL_BACK_OFF: u32 = u64::BITS;

/// It holds nothing until its first stride.
#[derive(Default)]
pub struct HashLifeRun(Option<StartedRun>);

struct StartedRun {
    engine: HashLife,
    rule: Rule,
    /// The cells that `engine` is at, unless a failed stride has moved it on from them.
    tree: Option<Tree>,
    /// Steps are at most 2 to the power of this many generations.
    step_log2: u32,
    /// How much `step_log2` falls if the next step is overdue. It grows with each step that is.
    back_off: u32,
    /// The time that making the last tree took. Larger patterns get longer strides in proportion.
    conversion_time: Duration,
}

pub struct Stride {
    pub tree: Tree,
    /// The generations made. That is zero only if the stride was cancelled.
    pub generations: u64,
}

impl HashLifeRun {
    /// Advances `from` by at least one generation, and at most `max_generations`. The rule's
    /// background must not alternate.
    pub fn stride(
        &mut self,
        from: &Tree,
        rule: Rule,
        max_generations: u64,
        limit: MemoryLimit,
        progress: &Progress,
    ) -> Result<Stride, LimitError> {
        self.0.take_if(|run| run.rule != rule);
        let run = self.0.get_or_insert_with(|| StartedRun {
            engine: HashLife::new(from, rule, limit),
            rule,
            tree: Some(from.clone()),
            step_log2: FIRST_STEP_LOG2,
            back_off: 1,
            conversion_time: Duration::ZERO,
        });
        let last_tree = run.tree.take();
        if last_tree.as_ref().is_none_or(|last| last.root().key() != from.root().key()) {
            run.engine.load(from);
        }
        // A browser's worker gets back a copy of the last tree, which must not count as new cells.
        let outline = |tree: &Tree| (tree.population(), tree.bounds());
        if last_tree.is_none_or(|last| outline(&last) != outline(from)) {
            run.back_off = FULL_BACK_OFF;
        }
        let generations = run.take_steps(max_generations, progress)?;
        let began = Instant::now();
        let tree = if generations > 0 { run.engine.to_tree()? } else { from.clone() };
        run.tree = Some(tree.clone());
        run.conversion_time = began.elapsed();
        Ok(Stride { tree, generations })
    }
}

impl StartedRun {
    /// Returns the generations made.
    fn take_steps(&mut self, max_generations: u64, progress: &Progress) -> Result<u64, LimitError> {
        let stride_time = STRIDE_TIME.max(2 * self.conversion_time);
        let step_time = STEP_TIME.max(8 * self.conversion_time);
        let stride_began = Instant::now();
        let mut done = 0;
        while done < max_generations
            && (done == 0 || stride_began.elapsed() < stride_time)
            && !progress.is_cancelled()
        {
            let log2 = self.step_log2.min((max_generations - done).ilog2());
            let allowed = if self.back_off < FULL_BACK_OFF { 8 * step_time } else { 2 * step_time };
            let step_began = Instant::now();
            let is_overdue = || log2 > 0 && step_began.elapsed() > allowed;
            let made =
                self.engine.advance(log2, &mut || progress.is_cancelled() || is_overdue())?;
            if made > 0 {
                done += made;
                self.back_off = 1;
                if step_began.elapsed() > 4 * step_time {
                    self.step_log2 = log2.saturating_sub(1);
                } else if step_began.elapsed() < step_time && log2 == self.step_log2 {
                    self.step_log2 += 1;
                }
            } else if is_overdue() {
                let shortest = FIRST_STEP_LOG2.min(log2 - 1);
                self.step_log2 = log2.saturating_sub(self.back_off).max(shortest);
                self.back_off = if self.back_off < 16 { 4 * self.back_off } else { 1 };
            }
        }
        Ok(done)
    }
}
