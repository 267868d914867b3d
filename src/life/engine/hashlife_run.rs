//! HashLife for a board that is being watched: a stride at a time, each short enough to show,
//! with all that was worked out kept for the next.

use std::time::Duration;

use web_time::Instant;

use crate::{
    life::{LimitError, MemoryLimit, Rule, Tree, hashlife::HashLife},
    progress::Progress,
};

/// A stride takes further steps for this long.
const STRIDE: Duration = Duration::from_millis(25);
/// Steps lengthen while they are quicker than this, because longer ones are better value.
const STEP: Duration = Duration::from_millis(120);
const FIRST_STEP: u32 = 4;

/// Holds nothing until its first stride.
#[derive(Default)]
pub struct HashLifeRun(Option<Underway>);

struct Underway {
    life: HashLife,
    rule: Rule,
    /// The cells that `life` is at, if it has not moved on from them.
    tree: Option<Tree>,
    /// Steps are at most 2^this generations.
    step: u32,
    /// How much `step` falls if the next is overdue. It grows with each that is, and is large for
    /// cells that are new, which may be nothing like the last.
    setback: u32,
    /// What it took to make the last tree. Larger patterns get longer strides in proportion.
    handing_over: Duration,
}

pub struct Stride {
    pub tree: Tree,
    /// Zero only if it was cancelled.
    pub generations: u64,
}

impl HashLifeRun {
    /// Advances `from` by at least one generation, and at most `most`. `rule` must not alternate.
    pub fn stride(
        &mut self,
        from: &Tree,
        rule: Rule,
        most: u64,
        limit: MemoryLimit,
        progress: &Progress,
    ) -> Result<Stride, LimitError> {
        self.0.take_if(|underway| underway.rule != rule);
        let underway = self.0.get_or_insert_with(|| Underway {
            life: HashLife::new(from, rule, limit),
            rule,
            tree: Some(from.clone()),
            step: FIRST_STEP,
            setback: 1,
            handing_over: Duration::ZERO,
        });
        let held = underway.tree.take();
        if held.as_ref().is_none_or(|held| held.root().key() != from.root().key()) {
            underway.life.load(from);
        }
        // A copy of the last tree, which is what a browser's worker gets back, is nothing new.
        let outline = |tree: &Tree| (tree.population(), tree.bounds());
        if held.is_none_or(|held| outline(&held) != outline(from)) {
            underway.setback = u64::BITS;
        }
        let generations = underway.advance(most, progress)?;
        let began = Instant::now();
        let tree = if generations > 0 { underway.life.to_tree()? } else { from.clone() };
        (underway.tree, underway.handing_over) = (Some(tree.clone()), began.elapsed());
        Ok(Stride { tree, generations })
    }
}

impl Underway {
    fn advance(&mut self, most: u64, progress: &Progress) -> Result<u64, LimitError> {
        let (length, patience) =
            (STRIDE.max(2 * self.handing_over), STEP.max(8 * self.handing_over));
        let (began, mut done) = (Instant::now(), 0);
        while done < most && (done == 0 || began.elapsed() < length) && !progress.is_cancelled() {
            let (step, since) = (self.step.min((most - done).ilog2()), Instant::now());
            let allowed = if self.setback < u64::BITS { 8 * patience } else { 2 * patience };
            let is_overdue = || step > 0 && since.elapsed() > allowed;
            let made = self.life.advance(step, &mut || progress.is_cancelled() || is_overdue())?;
            if made > 0 {
                (done, self.setback) = (done + made, 1);
                if since.elapsed() > 4 * patience {
                    self.step = step.saturating_sub(1);
                } else if since.elapsed() < patience && step == self.step {
                    self.step += 1;
                }
            } else if is_overdue() {
                self.step = step.saturating_sub(self.setback).max(FIRST_STEP.min(step - 1));
                self.setback = if self.setback < 16 { 4 * self.setback } else { 1 };
            }
        }
        Ok(done)
    }
}
