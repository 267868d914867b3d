//! Changing a timeline's annotations, in one order of undo with its edits.
//!
//! Annotations belong to no generation, so changing them cuts off no future, and undoing that does
//! not move the present. Their steps are therefore kept beside the edit log, and each says how many
//! edits came before it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Timeline, UndoStep};
use crate::life::Annotation;

/// Each step holds all of the annotations, so only this many steps are kept.
const MAX_STEPS: usize = 100;

/// Autosave stores this type, so it is part of a file format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AnnotationLog {
    applied: Vec<AnnotationStep>,
    /// The step that was undone last is at the end.
    undone: Vec<AnnotationStep>,
}

#[derive(Clone, Serialize, Deserialize)]
struct AnnotationStep {
    /// The annotations before the step, or after it while it is undone.
    other_side: Arc<[Annotation]>,
    /// The number of applied edits when the step was made.
    edits_before: usize,
    /// Whether the step is undone together with the last of those edits.
    is_part_of_edit: bool,
}

impl AnnotationLog {
    pub(super) fn drop_undone(&mut self) {
        self.undone.clear();
    }

    /// Forgets the steps up to the `count` oldest edits, which the edit log has forgotten.
    pub(super) fn follow_trim(&mut self, count: usize) {
        self.applied.retain(|step| count == 0 || step.edits_before > count + 1);
        self.applied.iter_mut().for_each(|step| step.edits_before -= count);
    }
}

impl Timeline {
    /// Replaces the annotations. With [`UndoStep::Continued`], that is a part of the last edit.
    pub(crate) fn annotate(&mut self, annotations: Vec<Annotation>, undo_step: UndoStep) {
        if annotations == self.metadata.annotations {
            return;
        }
        self.log.drop_undone(|edit| self.keyframes.forget(edit));
        self.annotation_log.drop_undone();
        let step = AnnotationStep {
            other_side: self.swap_annotations(annotations),
            edits_before: self.log.applied(),
            is_part_of_edit: undo_step == UndoStep::Continued,
        };
        let steps = &mut self.annotation_log.applied;
        let is_same_edit =
            |last: &AnnotationStep| last.is_part_of_edit && last.edits_before == step.edits_before;
        if !(step.is_part_of_edit && steps.last().is_some_and(is_same_edit)) {
            steps.push(step);
            steps.drain(..steps.len().saturating_sub(MAX_STEPS));
        }
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.log.can_undo() || self.annotation_log.applied.iter().any(|step| !step.is_part_of_edit)
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.log.can_redo() || !self.annotation_log.undone.is_empty()
    }

    /// Takes back the newest step if that changed only annotations. Returns whether it did.
    pub(super) fn undo_annotations_alone(&mut self) -> bool {
        let edits = self.log.applied();
        self.undo_annotations_if(|step| !step.is_part_of_edit && step.edits_before >= edits)
    }

    pub(super) fn redo_annotations_alone(&mut self) -> bool {
        let edits = self.log.applied();
        self.redo_annotations_if(|step| !step.is_part_of_edit && step.edits_before <= edits)
    }

    /// Undoes or redoes the steps that are part of edits, until they agree with the edit log.
    pub(super) fn match_annotations_to_edits(&mut self) {
        let edits = self.log.applied();
        while self.undo_annotations_if(|step| step.edits_before > edits) {}
        while self.redo_annotations_if(|step| step.is_part_of_edit && step.edits_before <= edits) {}
    }

    fn undo_annotations_if(&mut self, is_due: impl Fn(&mut AnnotationStep) -> bool) -> bool {
        let Some(mut step) = self.annotation_log.applied.pop_if(is_due) else { return false };
        step.other_side = self.swap_annotations(step.other_side.to_vec());
        self.annotation_log.undone.push(step);
        true
    }

    fn redo_annotations_if(&mut self, is_due: impl Fn(&mut AnnotationStep) -> bool) -> bool {
        let Some(mut step) = self.annotation_log.undone.pop_if(is_due) else { return false };
        step.other_side = self.swap_annotations(step.other_side.to_vec());
        self.annotation_log.applied.push(step);
        true
    }

    fn swap_annotations(&mut self, annotations: Vec<Annotation>) -> Arc<[Annotation]> {
        std::mem::replace(&mut Arc::make_mut(&mut self.metadata).annotations, annotations).into()
    }
}
