//! Short messages that show over the board and go away by themselves.

use std::fmt::Display;

use bevy::prelude::*;

const MOST_SHOWN: usize = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, expire);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Info,
    Problem,
}

#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
    seconds_left: f32,
}

impl Notice {
    pub fn info(text: impl Display) -> Self {
        Self::new(text, Tone::Info, 4.0)
    }

    pub fn problem(text: impl Display) -> Self {
        Self::new(text, Tone::Problem, 12.0)
    }

    fn new(text: impl Display, tone: Tone, seconds: f32) -> Self {
        let text = text.to_string();
        Self { seconds_left: seconds + text.len() as f32 / 30.0, text, tone }
    }
}

#[derive(Resource, Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn post(&mut self, notice: Notice) {
        self.dismiss(&notice.text);
        self.0.push(notice);
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn dismiss(&mut self, text: &str) {
        self.0.retain(|shown| shown.text != text);
    }

    pub fn shown(&self) -> &[Notice] {
        &self.0
    }
}

fn expire(mut notices: ResMut<Notices>, time: Res<Time>) {
    notices.0.retain_mut(|notice| {
        notice.seconds_left -= time.delta_secs();
        notice.seconds_left > 0.0
    });
}
