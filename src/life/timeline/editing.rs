//! Changing a timeline's board, and undoing and redoing those changes.

use super::{Change, Edit, EditLog, Snapshot, Timeline, UndoStep};
use crate::life::{BitPlanes, Cells, Pattern};

impl Timeline {
    /// Empties `erase`, then lays `draw` over what is left. A patch that continues the last one in
    /// the same generation becomes part of it, so that a stroke is one edit.
    pub(crate) fn patch(&mut self, erase: Cells, draw: impl Into<BitPlanes>, undo_step: UndoStep) {
        let draw = draw.into();
        self.present.board.patch(&erase, &draw);
        if undo_step == UndoStep::Continued
            && let Some(last) = self.log.extendable_patch(self.present.moment())
        {
            last.extend(&erase, &draw);
            self.keyframes.forget(last.id);
            return self.finish_edit();
        }
        let mut change = Change::Patch { erase, draw };
        // A full copy now and then gives old edits a point at which they can be forgotten.
        let patch_memory = self.log.patch_memory_up_to(self.present.position) + change.memory();
        if patch_memory > self.budget.0 / 16 && patch_memory > self.present.board.memory() {
            change = Change::Whole(self.present.board.pattern());
        }
        self.push_edit(change, self.generation(), undo_step);
    }

    /// Goes on from `pattern`, which must not be earlier than the present. `board` is that pattern
    /// made ready to run.
    pub(crate) fn replace(&mut self, pattern: Pattern, board: Snapshot, undo_step: UndoStep) {
        let made_at = self.generation();
        debug_assert!(pattern.generation >= made_at);
        self.present.board = board;
        self.note_discontinuity();
        self.push_edit(Change::Whole(pattern), made_at, undo_step);
    }

    /// Goes back to an earlier copy of the log, as if the edits since had never been made. Unlike
    /// undo, this stays in the present generation, and leaves what could be redone as it was.
    pub(crate) fn restore_log(&mut self, earlier: EditLog) {
        let generation = self.target_generation();
        let discarded = std::mem::replace(&mut self.log, earlier);
        let newest = self.log.in_order_made().map(|(edit, _)| edit.id).max();
        for (edit, _) in discarded.in_order_made().filter(|(edit, _)| Some(edit.id) > newest) {
            self.keyframes.forget(edit.id);
        }
        // The start may have absorbed other edits meanwhile, which its keyframes then include.
        if discarded.times_trimmed() != self.log.times_trimmed() {
            self.keyframes.forget(self.log[0].id);
        }
        let in_force = self.log.moment_at(generation).position;
        let reached = &mut self.log[in_force].reached;
        *reached = generation.max(*reached);
        self.begin_seek_on_new_branch(generation);
        self.match_annotations_to_edits();
        self.annotation_log.drop_undone();
    }

    /// Takes back the last step of undo, and returns to the generation in which it was made.
    pub(crate) fn undo(&mut self) {
        if !self.undo_annotations_alone()
            && let Some(generation) = self.log.undo()
        {
            self.begin_seek_on_new_branch(generation);
            self.match_annotations_to_edits();
        }
    }

    pub(crate) fn redo(&mut self) {
        if !self.redo_annotations_alone()
            && let Some(generation) = self.log.redo()
        {
            self.begin_seek_on_new_branch(generation);
            self.match_annotations_to_edits();
        }
    }

    /// Records `change`, which the present board already shows.
    fn push_edit(&mut self, change: Change, made_at: u64, undo_step: UndoStep) {
        let edit = Edit {
            parent: Some(self.log[self.present.position].id),
            undo_step: if self.log.can_redo() { UndoStep::New } else { undo_step },
            ..Edit::new(self.generation(), made_at, change)
        };
        self.log.append(edit, |edit| self.keyframes.forget(edit));
        self.finish_edit();
    }

    /// Puts the present after the newest edit, which the board already shows.
    fn finish_edit(&mut self) {
        self.annotation_log.drop_undone();
        self.keep_to_budget();
        self.present.position = self.log.last_position();
        self.cancel_seek();
        self.sample_population();
    }

    /// Edits may take half of the budget, and keyframes whatever the edits leave.
    fn keep_to_budget(&mut self) {
        let edits = self.log.applied();
        self.log.forget_oldest(self.budget.0 / 2, |edit| self.keyframes.forget(edit));
        self.annotation_log.follow_trim(edits - self.log.applied());
        self.keyframes.thin_to(self.keyframe_budget());
    }
}
