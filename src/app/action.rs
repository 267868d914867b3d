//! Everything that can be asked of the app. Keys, buttons, background jobs and tests all send these.

use bevy::prelude::*;

use super::{
    board::{self, BoardAction},
    camera::{self, ViewAction},
    editing::{self, EditAction},
    explain,
    files::{self, FileAction},
    jobs::{self, JobKind, Jobs},
    jump::{self, JumpAction},
    lesson::{self, LessonAction},
    notices::{Notice, Notices},
    objects::{self, Survey},
    playback::{self, PlayAction},
    settling::{self, Finding},
};

pub fn plugin(app: &mut App) {
    app.add_message::<Action>().add_systems(PreUpdate, apply_actions.after(jobs::collect_results));
}

#[derive(Message)]
pub enum Action {
    Play(PlayAction),
    View(ViewAction),
    Edit(EditAction),
    Board(BoardAction),
    File(FileAction),
    Jump(JumpAction),
    Lesson(LessonAction),
    Surveyed(Box<Survey>),
    Settling(Box<Finding>),
    ToggleExplain,
    Notify(Notice),
    /// Takes down the notice with this text.
    Dismiss(String),
    Cancel(JobKind),
    /// Several, in order.
    All(Vec<Action>),
}

impl Action {
    pub const NOTHING: Self = Self::All(Vec::new());

    pub fn apply(self, world: &mut World) {
        match self {
            Self::Play(action) => playback::apply(action, world),
            Self::View(action) => camera::apply(action, world),
            Self::Edit(action) => editing::apply(action, world),
            Self::Board(action) => board::apply(action, world),
            Self::File(action) => files::apply(action, world),
            Self::Jump(action) => jump::apply(action, world),
            Self::Lesson(action) => lesson::apply(action, world),
            Self::Surveyed(survey) => objects::take_in(*survey, world),
            Self::Settling(finding) => settling::take_in(*finding, world),
            Self::ToggleExplain => explain::toggle(world),
            Self::Notify(notice) => world.resource_mut::<Notices>().post(notice),
            Self::Dismiss(text) => world.resource_mut::<Notices>().dismiss(&text),
            Self::Cancel(kind) => world.resource_mut::<Jobs>().cancel(kind),
            Self::All(actions) => actions.into_iter().for_each(|action| action.apply(world)),
        }
    }
}

macro_rules! wrap {
    ($($variant:ident($inner:ty)),*) => {$(
        impl From<$inner> for Action {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        }
    )*};
}

wrap!(Play(PlayAction), View(ViewAction), Edit(EditAction), Board(BoardAction), File(FileAction));
wrap!(Jump(JumpAction), Lesson(LessonAction), Notify(Notice));

pub trait Perform {
    /// Applies an action now, as part of another.
    fn perform(&mut self, action: impl Into<Action>);
}

impl Perform for World {
    fn perform(&mut self, action: impl Into<Action>) {
        action.into().apply(self);
    }
}

fn apply_actions(world: &mut World) {
    let actions = world.resource_mut::<Messages<Action>>().drain().collect();
    Action::All(actions).apply(world);
}
