//! Play, pause, step and seek, and the speed that the slider sets.

use std::{collections::VecDeque, fmt, str::FromStr, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{explain::Explain, settings::Settings, simulation::Grid};

/// Generations a second. Infinite for "max".
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(from = "f64")]
pub struct Speed(f64);

impl Speed {
    pub const MAX: Self = Self(f64::INFINITY);
    const SLOWEST: f64 = 0.25;
    /// The slider's last number before "max".
    const FASTEST: f64 = 10_000.0;
    /// The share of the slider that holds numbers.
    const NUMBERED: f64 = 0.95;

    pub fn per_second(self) -> f64 {
        self.0
    }

    /// From 0 to 1 along the logarithmic slider.
    pub fn slider_position(self) -> f64 {
        (Self::NUMBERED * (self.0 / Self::SLOWEST).log(Self::FASTEST / Self::SLOWEST)).min(1.0)
    }

    pub fn at_slider_position(position: f64) -> Self {
        if position > Self::NUMBERED + 0.01 {
            return Self::MAX;
        }
        let exact = (Self::SLOWEST
            * (Self::FASTEST / Self::SLOWEST).powf(position / Self::NUMBERED))
        .min(Self::FASTEST);
        // Two significant digits read better than the exact point under the pointer.
        let scale = 10f64.powf(1.0 - exact.log10().floor());
        Self::from((exact * scale).round() / scale)
    }

    fn doubled(self) -> Self {
        if self.0 >= Self::FASTEST { Self::MAX } else { Self((2.0 * self.0).min(Self::FASTEST)) }
    }

    fn halved(self) -> Self {
        Self::from((self.0 / 2.0).min(Self::FASTEST))
    }
}

impl From<f64> for Speed {
    fn from(per_second: f64) -> Self {
        Self(per_second.max(Self::SLOWEST))
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<f64>() {
            _ if text.eq_ignore_ascii_case("max") => Ok(Self::MAX),
            Ok(rate) if rate >= Self::SLOWEST => Ok(Self(rate)),
            _ => Err("expected generations a second, from 0.25 up, or max"),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("max"),
            rate if rate < 0.995 => write!(f, "{}", (rate * 100.0).round() / 100.0),
            rate if rate < 9.95 => write!(f, "{}", (rate * 10.0).round() / 10.0),
            rate => f.write_str(&crate::text::grouped(rate.round() as u64)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

#[derive(Resource, Default)]
pub struct Playback {
    direction: Option<Direction>,
    /// Generations that the clock has called for and the engine has yet to make.
    owed: f64,
    /// The frame that starts play may follow a long idle wait, which must not count.
    starting: bool,
    generations_played: u64,
    /// When recent generations were shown, with `generations_played` by then.
    recent: VecDeque<(Duration, u64)>,
    achieved: Option<f64>,
}

impl Playback {
    /// `None` while paused.
    pub fn direction(&self) -> Option<Direction> {
        self.direction
    }

    pub fn is_playing(&self) -> bool {
        self.direction.is_some()
    }

    pub fn generations_played(&self) -> u64 {
        self.generations_played
    }

    /// The generations a second really achieved, once there are enough to tell.
    pub fn achieved(&self) -> Option<f64> {
        self.achieved
    }

    /// How far the clock is between this generation and the next, from 0 to 1.
    pub fn phase(&self) -> f64 {
        self.owed.min(1.0)
    }

    pub fn pause(&mut self) {
        self.play(None);
    }

    /// Owes one more generation, while paused.
    pub fn step(&mut self) {
        self.owed += 1.0;
    }

    fn play(&mut self, direction: Option<Direction>) {
        if direction.is_none() || direction != self.direction {
            // Half a generation ahead, so that the count is the nearest whole one to the clock's.
            self.owed = if direction.is_some() { 0.5 } else { 0.0 };
            (self.direction, self.starting, self.achieved) = (direction, true, None);
            self.recent.clear();
        }
    }

    pub fn accrue(&mut self, speed: Speed, tick: Duration) {
        /// An engine that falls behind is forgiven all but this much.
        const LONGEST_DEBT: f64 = 0.3;
        if self.is_playing() && !self.starting {
            let rate = speed.0.min(1e12);
            self.owed = (self.owed + rate * tick.as_secs_f64()).min(rate * LONGEST_DEBT + 1.0);
        }
    }

    pub fn owes_a_generation(&self) -> bool {
        self.owed >= 1.0 && self.direction != Some(Direction::Backwards)
    }

    pub fn pay_a_generation(&mut self) {
        self.owed -= 1.0;
        self.generations_played += 1;
    }

    /// Pays the debt by seeking backwards, and stops at the start.
    pub fn rewind(&mut self, grid: &mut Grid) {
        // Even at "max" a rewind is something to watch, not a cut to the start.
        let longest = (grid.last_generation() - grid.first_generation()) / 240 + 1;
        let left = grid.generation() - grid.first_generation();
        let generations = (self.owed as u64).min(longest.max(256)).min(left);
        self.owed = self.owed.fract();
        self.generations_played += generations;
        if generations > 0 {
            let earlier = grid.generation() - generations;
            grid.begin_seek(earlier);
        }
        if generations == left {
            self.pause();
        }
    }

    /// Called once a frame. Timing from one shown generation to another keeps slow rates steady.
    pub fn meter_rate(&mut self, now: Duration) {
        const SPAN: Duration = Duration::from_millis(1500);
        self.starting = false;
        if !self.is_playing()
            || self.recent.back().is_some_and(|last| last.1 == self.generations_played)
        {
            return;
        }
        self.recent.push_back((now, self.generations_played));
        let (since, played) = self.recent[0];
        if now - since >= SPAN / 2 {
            self.achieved =
                Some((self.generations_played - played) as f64 / (now - since).as_secs_f64());
        }
        while self.recent.len() > 1 && now - self.recent[1].0 >= SPAN {
            self.recent.pop_front();
        }
    }
}

#[derive(Clone, Copy)]
pub enum PlayAction {
    Play,
    Pause,
    Toggle,
    ToggleBackwards,
    Step,
    StepBack,
    /// Pauses at this generation, or the nearest on the timeline.
    Seek(u64),
    SetSpeed(Speed),
    Faster,
    Slower,
}

pub fn apply(action: PlayAction, world: &mut World) {
    let speed = world.resource::<Settings>().speed;
    let destination = world.resource::<Grid>().destination();
    let mut playback = world.resource_mut::<Playback>();
    let is_playing = playback.is_playing();
    match action {
        PlayAction::Pause => playback.pause(),
        PlayAction::Toggle if is_playing => playback.pause(),
        PlayAction::Play | PlayAction::Toggle => playback.play(Some(Direction::Forwards)),
        PlayAction::ToggleBackwards if playback.direction == Some(Direction::Backwards) => {
            playback.pause()
        }
        PlayAction::ToggleBackwards => playback.play(Some(Direction::Backwards)),
        PlayAction::Step => {
            if is_playing {
                playback.pause();
            }
            if !world.resource_mut::<Explain>().take_over_step() {
                world.resource_mut::<Playback>().step();
            }
        }
        PlayAction::StepBack => apply(PlayAction::Seek(destination.saturating_sub(1)), world),
        PlayAction::Seek(generation) => {
            playback.pause();
            world.resource_mut::<Grid>().begin_seek(generation);
        }
        PlayAction::SetSpeed(new) => {
            if new != speed {
                playback.owed = playback.phase();
                playback.achieved = None;
                playback.recent.clear();
                world.resource_mut::<Settings>().speed = new;
            }
        }
        PlayAction::Faster => apply(PlayAction::SetSpeed(speed.doubled()), world),
        PlayAction::Slower => apply(PlayAction::SetSpeed(speed.halved()), world),
    }
}
