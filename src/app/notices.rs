//! Short messages that show over the board and go away by themselves.
//!
//! Only the newest is shown. One that it has hidden comes back afterwards, if it was not yet seen
//! for long enough to be read.

use std::{collections::HashSet, fmt::Display};

use bevy::prelude::*;

use super::{platform, request::Request};
use crate::life::Area;

/// When more temporary notices than this are waiting, the oldest are removed.
const MAX_TEMPORARY_NOTICES: usize = 3;

/// The topic of the notices that are withdrawn when another board is shown.
pub const ABOUT_SHOWN_BOARD: &str = "shown board";

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>().init_resource::<SavingFailures>().add_systems(Update, expire);
}

/// A message for the user. Queue it as a command to show it.
#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    /// The cells that the notice is about, which it must not cover.
    pub subject: Option<Area>,
    topic: Option<&'static str>,
    /// Whether the notice says that work is kept, which is untrue while saving fails.
    is_reassurance: bool,
    seconds_left: f32,
    /// For how much longer the notice must be shown before it may go.
    seconds_to_read: f32,
}

impl Notice {
    pub fn info(text: impl Display) -> Self {
        let text = text.to_string();
        let seconds_to_read = 1.0 + text.len() as f32 / 30.0;
        Self {
            text,
            is_problem: false,
            subject: None,
            topic: None,
            is_reassurance: false,
            seconds_left: seconds_to_read + 3.0,
            seconds_to_read,
        }
    }

    pub fn problem(text: impl Display) -> Self {
        let notice = Self::info(text);
        let seconds_left = notice.seconds_left + 8.0;
        Self { is_problem: true, seconds_left, seconds_to_read: seconds_left, ..notice }
    }

    /// Returns a notice which says that work is kept. It is left out while saving fails.
    pub fn reassurance(text: impl Display) -> Self {
        Self { is_reassurance: true, ..Self::info(text) }
    }

    pub fn about(self, subject: Option<Area>) -> Self {
        Self { subject, ..self }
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
        if self.is_reassurance && world.resource::<SavingFailures>().any() {
            return;
        }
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

/// The topics under which a failure to save automatically stands reported.
#[derive(Resource, Default)]
pub struct SavingFailures(HashSet<&'static str>);

impl SavingFailures {
    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }
}

/// Reports why work is not being saved, or that it is again. The notice stays up meanwhile.
pub fn report_saving(topic: &'static str, problem: Option<String>, commands: &mut Commands) {
    let Some(problem) = problem else {
        commands.change(move |failures: &mut SavingFailures| _ = failures.0.remove(topic));
        return commands.change(move |notices: &mut Notices| notices.withdraw(topic));
    };
    commands.change(move |failures: &mut SavingFailures| _ = failures.0.insert(topic));
    commands.change(|notices: &mut Notices| notices.0.retain(|notice| !notice.is_reassurance));
    commands.queue(Notice::problem(problem).with_topic(topic).persistent());
}

/// The notices that are showing or waiting, oldest first.
#[derive(Resource, Default, Deref)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn shown(&self) -> Option<&Notice> {
        self.0.get(self.shown_index())
    }

    /// A persistent notice comes last, because the others would wait for ever behind it.
    fn shown_index(&self) -> usize {
        self.0.iter().rposition(Notice::is_temporary).unwrap_or(self.0.len().saturating_sub(1))
    }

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
    let index = notices.shown_index();
    if let Some(shown) = notices.0.get_mut(index) {
        shown.seconds_to_read -= time.delta_secs();
    }
    notices.0.retain_mut(|notice| {
        notice.seconds_left -= time.delta_secs();
        notice.seconds_left > 0.0 || notice.seconds_to_read > 0.0
    });
}
