//! Plays tours and challenges on the real board.

pub mod challenge;
mod framing;
mod scores;
pub mod tour;

use bevy::prelude::*;
pub use challenge::Attempt;
pub use scores::Scores;
pub use tour::Touring;

use super::{
    edit::Editor,
    files::open::LessonOpened,
    insight::Settling,
    request::Request,
    settings::{Settings, records},
};
use crate::lessons::Lesson;

pub fn plugin(app: &mut App) {
    app.add_plugins((records::plugin::<Scores>, tour::plugin, challenge::plugin));
    app.add_systems(Update, keep_settling_quiet);
    app.add_observer(|opened: On<LessonOpened>, mut commands: Commands| {
        begin(opened.0.clone(), &mut commands)
    });
}

pub fn begin(lesson: Lesson, commands: &mut Commands) {
    leave(commands);
    commands.insert_resource(Editor::default());
    commands.change(Settings::make_way_for_a_lesson);
    match lesson {
        Lesson::Tour(tour) => commands.run_with(tour::begin_step, (tour, 0)),
        Lesson::Challenge(challenge) => commands.run_with(challenge::begin, challenge),
    }
}

pub fn leave(commands: &mut Commands) {
    commands.remove_resource::<Touring>();
    commands.run(challenge::leave);
}

fn keep_settling_quiet(
    tour: Option<Res<Touring>>,
    attempt: Option<Res<Attempt>>,
    mut settling: ResMut<Settling>,
) {
    settling.mute(tour.is_some() || attempt.is_some());
}
