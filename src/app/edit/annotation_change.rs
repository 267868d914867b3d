//! What an edit of the cells does to the annotations among them.

use super::{motion::Motion, request::EditRequest};
use crate::life::{Annotation, Area};

#[derive(Default)]
pub enum AnnotationChange {
    #[default]
    None,
    Add(Vec<Annotation>),
    Erase(Area),
    Move {
        from: Area,
        motion: Motion,
        /// Whether each anchor in turn goes along. Others in the area are only being passed over.
        carried: Vec<bool>,
    },
}

impl AnnotationChange {
    /// Returns the change for `request`. `last` is that of the move which it continues, if any.
    pub fn of(request: &EditRequest, last: Option<Self>, annotations: &[Annotation]) -> Self {
        match *request {
            EditRequest::Place(ref stamp, at, _) => Self::Add(stamp.placed_annotations(at)),
            EditRequest::Erase(area) => Self::Erase(area),
            EditRequest::Move { from, motion, .. } => {
                let carried = match last {
                    Some(Self::Move { carried, .. }) => carried,
                    _ => {
                        let anchors = annotations.iter().flat_map(Annotation::anchors);
                        anchors.map(|anchor| from.contains(anchor)).collect()
                    }
                };
                Self::Move { from, motion, carried }
            }
            _ => Self::None,
        }
    }

    pub fn apply_to(&self, mut annotations: Vec<Annotation>) -> Vec<Annotation> {
        match self {
            Self::None => {}
            Self::Add(added) => {
                let is_new =
                    |one: &&Annotation| !annotations.contains(one) && one.is_within(Area::WORLD);
                annotations.extend(Vec::from_iter(added.iter().filter(is_new).cloned()));
                annotations.truncate(Annotation::MAX_COUNT);
            }
            Self::Erase(area) => annotations.retain(|annotation| !annotation.is_within(*area)),
            Self::Move { from, motion, carried } => {
                let mut carried = carried.iter();
                let mut place = |cell| match carried.next() {
                    Some(true) => motion.apply_to_cell(cell, *from),
                    _ => cell,
                };
                annotations.iter_mut().for_each(|one| *one = one.with_anchors(&mut place));
            }
        }
        annotations
    }
}
