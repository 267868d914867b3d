//! What the pointer does to annotations: with the Annotate tool, and in a Predict puzzle.

use bevy::prelude::*;

use super::queue::EditQueue;
use crate::{
    app::{notices::Notice, request::Request, simulation::Grid},
    life::{Annotation, Cells, Pos, timeline::UndoStep},
    picture::{Viewport, annotations::LABEL_WIDTH},
    text::with_commas,
};

/// The user is to type the text of the label on this cell, which has `text` so far.
#[derive(Event, Clone)]
pub struct LabelChosen {
    pub at: Pos,
    pub text: String,
}

/// A press of the Annotate tool, and where the pointer has gone since.
#[derive(Clone, Copy)]
pub struct AnnotationDrag {
    /// The index of the annotation that is held, and its anchor that moves.
    held: Option<(usize, Pos)>,
    from: Pos,
    pub(super) to: Pos,
}

impl AnnotationDrag {
    pub(super) fn begin(cell: Pos, annotations: &[Annotation], view: Viewport) -> Self {
        /// How near to an anchor a press must be, in points.
        const REACH: f64 = 12.0;
        /// About half the width of a label's letter, in points.
        const HALF_LETTER: f64 = 4.0;
        let pressed = view.middle_of(cell);
        let held = annotations.iter().enumerate().rev().find_map(|(index, annotation)| {
            let letters = match annotation {
                Annotation::Label { text, .. } => text.chars().count(),
                _ => 0,
            };
            let reach_x = (HALF_LETTER * letters as f64).clamp(REACH, f64::from(LABEL_WIDTH) / 2.0);
            let is_near = |&anchor: &Pos| {
                let at = view.middle_of(anchor);
                (at.x - pressed.x).abs() <= reach_x && (at.y - pressed.y).abs() <= REACH
            };
            Some((index, annotation.anchors().find(is_near)?))
        });
        Self { held, from: cell, to: cell }
    }

    /// Returns the annotations as a release would leave them.
    pub fn applied_to(self, mut annotations: Vec<Annotation>) -> Vec<Annotation> {
        let Self { held, from, to } = self;
        match held.and_then(|(index, anchor)| Some((annotations.get_mut(index)?, anchor))) {
            Some((held, anchor)) => {
                *held = held.with_anchors(|own| if own == anchor { own + (to - from) } else { own })
            }
            None if from != to => annotations.push(Annotation::Arrow { from, to }),
            None => {}
        }
        annotations
    }

    /// A click asks for a label's text, or removes an arrow or a ring.
    pub(super) fn finish(self, grid: &Grid, commands: &mut Commands) {
        let mut annotations = self.applied_to(grid.metadata().annotations.clone());
        match self.held.filter(|held| held.0 < annotations.len()) {
            _ if self.from != self.to => {}
            None => return commands.trigger(LabelChosen { at: self.to, text: String::new() }),
            Some((index, _)) => {
                if let Annotation::Label { at, text } = annotations.remove(index) {
                    return commands.trigger(LabelChosen { at, text });
                }
            }
        }
        commands.run_with(replace_all, annotations);
    }
}

/// Gives the chosen label a new text. A blank text removes it.
pub fn set_label(
    In((old, text)): In<(LabelChosen, String)>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    let mut annotations = grid.metadata().annotations.clone();
    let new = Annotation::label(old.at, &text);
    let old = Annotation::label(old.at, &old.text);
    match annotations.iter().position(|annotation| Some(annotation) == old.as_ref()) {
        Some(index) => _ = annotations.splice(index..=index, new),
        None => annotations.extend(new),
    }
    commands.run_with(replace_all, annotations);
}

pub fn ringed_cells(grid: &Grid) -> Cells {
    let cell_of = |annotation: &Annotation| match *annotation {
        Annotation::Ring { at } => Some(at),
        _ => None,
    };
    grid.metadata().annotations.iter().filter_map(cell_of).collect()
}

/// Puts rings on just these cells.
pub fn set_rings(In(cells): In<Cells>, grid: Res<Grid>, mut commands: Commands) {
    let mut annotations = grid.metadata().annotations.clone();
    annotations.retain(|annotation| !matches!(annotation, Annotation::Ring { .. }));
    annotations.extend(cells.iter().map(|at| Annotation::Ring { at }));
    commands.run_with(replace_all, annotations);
}

/// Replaces the board's annotations, as one step of undo.
pub fn replace_all(
    In(annotations): In<Vec<Annotation>>,
    mut grid: ResMut<Grid>,
    mut queue: ResMut<EditQueue>,
    mut commands: Commands,
) {
    if annotations.len() > Annotation::MAX_COUNT {
        let most = with_commas(Annotation::MAX_COUNT as u64);
        return commands.queue(Notice::info(format!("A board may have {most} labels and arrows")));
    }
    queue.end_series();
    grid.annotate(annotations, UndoStep::New);
}
