//! Quits once every save has finished. If a save fails, the user is asked whether to quit anyway.

use bevy::prelude::*;

use super::{question::Question, save::SaveRefused};
use crate::app::{
    boards::storage::autosave::{self, Autosave, SaveFailed},
    edit::queue::{EDITS, EditQueue},
    jobs::{Jobs, QueuePolicy},
    request::Request,
    settings::records::SaveSystems,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Last, exit_when_saved.after(SaveSystems).run_if(resource_exists::<Quitting>));
    app.add_observer(ask_before_quitting_unsaved);
    app.add_observer(|_: On<SaveRefused>, mut commands: Commands| {
        commands.remove_resource::<Quitting>()
    });
}

/// Exists while the app is waiting to quit.
#[derive(Resource)]
struct Quitting {
    has_autosaved: bool,
}

/// Begins to quit. If the user is being asked whether to quit unsaved, this answers yes.
pub fn quit(question: Option<Res<Question>>, mut commands: Commands) {
    if let Some(Question::QuitUnsaved(_)) = question.as_deref() {
        commands.write_message(AppExit::Success);
    }
    commands.insert_resource(Quitting { has_autosaved: false });
}

fn ask_before_quitting_unsaved(
    failed: On<SaveFailed>,
    quitting: Option<Res<Quitting>>,
    mut commands: Commands,
) {
    if quitting.is_some() {
        commands.remove_resource::<Quitting>();
        commands.insert_resource(Question::QuitUnsaved(failed.0.clone()));
    }
}

/// Waits for edits and saves to finish, autosaves once more, waits for that too, and then exits.
fn exit_when_saved(
    mut quitting: ResMut<Quitting>,
    jobs: Res<Jobs>,
    edits: Res<EditQueue>,
    autosave: Option<Res<Autosave>>,
    mut commands: Commands,
) {
    if edits.is_busy()
        || jobs.active().any(|job| job.queue == EDITS || job.queue.policy == QueuePolicy::Saves)
    {
        return;
    }
    if autosave.is_some() && !std::mem::replace(&mut quitting.has_autosaved, true) {
        commands.run(autosave::write_now);
    } else {
        commands.write_message(AppExit::Success);
    }
}
