//! A running board that records its run, for undo and for going back in time.
//!
//! A *run* is a starting pattern, the edits made to it, and the generations between them. Only
//! the edits are stored in full, in an [`EditLog`]. Any generation is reached again by restoring
//! the nearest earlier copy of the board (a *keyframe*) and replaying from there with a [`Cursor`].
//!
//! The rest of [`Timeline`]'s methods are in `playing.rs`, `seeking.rs`, `editing.rs` and
//! `annotating.rs`.

mod annotating;
mod cursor;
mod edit;
mod edit_log;
mod editing;
mod envelope;
mod graph;
mod keyframes;
mod packed;
mod playing;
mod recording;
mod seeking;
mod snapshot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use annotating::AnnotationLog;
use cursor::Cursor;
pub use edit::{Change, Edit, EditId, UndoStep};
pub use edit_log::EditLog;
pub use envelope::Envelope;
pub use graph::{PopulationSample, TimeAxis};
use keyframes::Keyframes;
pub use recording::Recording;
pub use snapshot::Snapshot;

use super::{Bytes, LimitError, MemoryLimit, Metadata, Pattern};

/// A running pattern that records its run, so that any earlier generation can be reached again.
pub struct Timeline {
    metadata: Arc<Metadata>,
    log: EditLog,
    annotation_log: AnnotationLog,
    /// The board on show, and its position among the edits.
    present: Cursor,
    keyframes: Keyframes,
    /// The generation that a seek is replaying towards.
    seek_target: Option<u64>,
    /// See [`Self::discontinuities`].
    discontinuities: u64,
    /// The memory for the past: the edits and the keyframes together.
    budget: Bytes,
    /// The memory for the present board.
    limit: MemoryLimit,
}

impl Timeline {
    /// Starts a run at `pattern`, with 256 MiB for its past.
    pub fn new(pattern: Pattern) -> Self {
        let recording = Recording::new(pattern, Metadata::default(), MemoryLimit::DEFAULT);
        Self::from_recording(recording, MemoryLimit::DEFAULT)
    }

    /// Resumes a run. Its past gets an eighth of the stated limit, and no more than by default.
    pub(crate) fn from_recording(recording: Recording, limit: MemoryLimit) -> Self {
        /// The least that leaves room for a useful number of undo steps.
        const MIN_BUDGET: Bytes = Bytes::mebibytes(16);
        let eighth = limit.undivided().at_most(Bytes::DEFAULT_LIMIT).working_bytes() / 8;
        Self::with_budget(recording, Bytes(eighth).max(MIN_BUDGET), limit)
    }

    fn with_budget(recording: Recording, budget: Bytes, limit: MemoryLimit) -> Self {
        let Recording { metadata, annotation_log, present, log, position, target_generation } =
            recording;
        let has_played = present.generation() > log[position].generation;
        let mut timeline = Self {
            metadata,
            log: log.with_new_ids(),
            annotation_log,
            present: Cursor { board: present, position },
            keyframes: Keyframes::default(),
            seek_target: None,
            discontinuities: 0,
            budget,
            limit,
        };
        timeline.note_discontinuity();
        if has_played {
            timeline.record_keyframe();
        }
        timeline.sample_population();
        timeline.begin_seek(target_generation);
        timeline
    }

    /// Returns a copy of the present generation.
    pub fn pattern(&self) -> Pattern {
        self.present.board.pattern()
    }

    /// Returns the present generation's number.
    pub fn generation(&self) -> u64 {
        self.present.board.generation()
    }

    /// Plays on for `generations`, and records them. After an error, the timeline is at the last
    /// generation that fitted.
    ///
    /// Unless the pattern is too large for that, this makes one generation at a time, as
    /// [`Universe`](super::Universe) does. To go far ahead, use [`Pattern::advance`].
    pub fn advance(&mut self, generations: u64) -> Result<(), LimitError> {
        self.play_to(self.generation().checked_add(generations).ok_or(LimitError::Generations)?)?;
        self.sample_population();
        Ok(())
    }

    /// Goes to `generation`, or to the nearest one that the run has reached.
    pub fn seek(&mut self, generation: u64) -> Result<(), LimitError> {
        self.begin_seek(generation);
        self.play_to(self.target_generation()).inspect_err(|_| self.cancel_seek())
    }

    /// Returns the bytes that the recorded past takes.
    pub fn memory(&self) -> u64 {
        self.log.memory() + self.keyframes.memory()
    }

    pub(crate) fn present(&self) -> &Snapshot {
        &self.present.board
    }

    pub(crate) fn log(&self) -> &EditLog {
        &self.log
    }

    /// Returns the number of edits between the run's start and the present.
    pub(crate) fn position(&self) -> usize {
        self.present.position
    }

    /// Identifies the last edit that the present includes. Two boards with the same edit differ
    /// only by the generations that have passed.
    pub(crate) fn edit_at_present(&self) -> EditId {
        self.log[self.present.position].latest_id
    }

    /// Counts the times that the board was swapped for another, rather than stepped or drawn on.
    pub(crate) fn discontinuities(&self) -> u64 {
        self.discontinuities
    }

    pub(crate) fn limit(&self) -> MemoryLimit {
        self.limit
    }

    pub(crate) fn recording(&self) -> Recording {
        Recording {
            metadata: self.metadata(),
            annotation_log: self.annotation_log.clone(),
            present: self.present.board.clone(),
            log: Arc::new(self.log.clone()),
            position: self.present.position,
            target_generation: self.target_generation(),
        }
    }

    pub(crate) fn metadata(&self) -> Arc<Metadata> {
        self.metadata.clone()
    }

    pub(crate) fn set_metadata(&mut self, metadata: Metadata) {
        self.metadata = Arc::new(metadata);
    }
}
