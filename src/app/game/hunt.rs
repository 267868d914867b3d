//! What the two kinds of hunt share. A hunt is a board whose soups fill the field guide: one that
//! the user [watches](super::watch), or one that [searches](super::search) in the background.

use bevy::prelude::*;

use crate::app::{
    boards::{Boards, Purpose, tabs},
    edit::Editor,
    jobs::Jobs,
    notices::{ABOUT_SHOWN_BOARD, Notice},
    request::Request,
    settings::Settings,
    simulation::{BoardShown, Playback},
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Hunt>().add_systems(Update, stop_at_work);
    app.add_observer(|_: On<BoardShown>, mut hunt: ResMut<Hunt>| *hunt = default());
}

/// The state of the soup on show.
#[derive(Resource, Default)]
pub struct Hunt {
    /// The apgcode of the rare object at which the hunt has paused.
    pub rare_find: Option<String>,
    /// Whether a find has been replayed since the board was shown.
    pub(super) has_replayed: bool,
    seconds_waited: f32,
}

impl Hunt {
    /// Begins the wait for the next soup afresh.
    pub fn put_off_next_soup(&mut self) {
        self.seconds_waited = 0.0;
    }

    /// Waits for one frame, and returns whether the next soup is due after waiting `seconds`.
    pub(super) fn wait_for(
        &mut self,
        seconds: f32,
        (editor, jobs, time): (&Editor, &Jobs, &Time),
    ) -> bool {
        self.seconds_waited += time.delta_secs();
        let is_due =
            self.seconds_waited > seconds && !tabs::is_opening(jobs) && !editor.is_pressed();
        if is_due {
            self.put_off_next_soup();
        }
        is_due
    }
}

/// Ends the hunt on show, whose present soup becomes the user's own board.
pub fn stop(mut boards: ResMut<Boards>, mut playback: ResMut<Playback>, settings: Res<Settings>) {
    if boards.purpose().is_hunt() {
        playback.set_speed(settings.speed);
        boards.shown_mut().details.purpose = Purpose::Own;
    }
}

/// Ends the hunt once the user has edited, named or saved its soup.
pub(super) fn stop_at_work(boards: Res<Boards>, mut commands: Commands) {
    if boards.purpose().is_hunt() && boards.shown().summary.holds_work {
        commands.run(stop);
        commands.queue(
            Notice::info("The hunt has stopped, and this soup is yours")
                .with_topic(ABOUT_SHOWN_BOARD),
        );
    }
}
