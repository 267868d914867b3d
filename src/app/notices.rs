//! Short messages that show over the board and go away by themselves.

use std::fmt::Display;

use bevy::prelude::*;

use super::platform;

/// When more temporary notices than this are showing, the oldest are removed.
const MAX_TEMPORARY_NOTICES: usize = 3;

/// The topic of the notices that are withdrawn when another board is shown.
pub const ABOUT_SHOWN_BOARD: &str = "shown board";

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, expire);
}

/// A message for the user. Queue it as a command to show it.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    topic: Option<&'static str>,
    seconds_left: f32,
}

impl Notice {
    pub fn info(text: impl Display) -> Self {
        let text = text.to_string();
        Self { seconds_left: 4.0 + text.len() as f32 / 30.0, text, is_problem: false, topic: None }
    }

    pub fn problem(text: impl Display) -> Self {
        let notice = Self::info(text);
        Self { is_problem: true, seconds_left: notice.seconds_left + 8.0, ..notice }
    }

    /// Gives the notice a topic, by which [`Notices::withdraw`] can remove it early.
    pub fn with_topic(self, topic: &'static str) -> Self {
        Self { topic: Some(topic), ..self }
    }

    /// Keeps the notice up until it is dismissed or withdrawn, or another has the same topic.
    pub fn persistent(self) -> Self {
        Self { seconds_left: f32::INFINITY, ..self }
    }

    pub fn is_temporary(&self) -> bool {
        self.seconds_left.is_finite()
    }
}

impl Command for Notice {
    type Out = ();

    fn apply(self, world: &mut World) {
        platform::announce(&self.text);
        let shown = &mut world.resource_mut::<Notices>().0;
        let is_outdated = |old: &Self| !old.is_temporary() && old.topic == self.topic;
        shown.retain(|old| old.text != self.text && !is_outdated(old));
        shown.push(self);
        let surplus =
            shown.iter().filter(|n| n.is_temporary()).count().saturating_sub(MAX_TEMPORARY_NOTICES);
        shown.extract_if(.., |notice| notice.is_temporary()).take(surplus).for_each(drop);
    }
}

/// The notices that are showing, oldest first.
#[derive(Resource, Default, Deref)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn dismiss(&mut self, text: &str) {
        self.0.retain(|notice| notice.text != text);
    }

    pub fn clear_temporary_info(&mut self) {
        self.0.retain(|notice| notice.is_problem || !notice.is_temporary());
    }

    pub fn withdraw(&mut self, topic: &str) {
        self.0.retain(|notice| notice.topic != Some(topic));
    }
}

fn expire(mut notices: ResMut<Notices>, time: Res<Time>) {
    notices.0.retain_mut(|notice| {
        notice.seconds_left -= time.delta_secs();
        notice.seconds_left > 0.0
    });
}
