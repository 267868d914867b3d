//! Play, pause, step and seek: how many generations are due, and how fast they really come.

use std::{collections::VecDeque, num::NonZeroU32, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Grid, Speed};

/// The most play, in seconds, that one stride may cover.
const LONGEST_STRIDE: f64 = 1.0;
/// The most play, in seconds, that the grid engine may fall behind by. More is never made up.
const LONGEST_BACKLOG: f64 = 0.3;
/// The time over which the real speed is measured.
const MEASURING_TIME: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// The number of generations from one board that is shown to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepSize(NonZeroU32);

impl StepSize {
    pub const MAX: u32 = 100_000;

    pub fn new(generations: u64) -> Option<Self> {
        let generations = u32::try_from(generations).ok().filter(|&count| count <= Self::MAX)?;
        NonZeroU32::new(generations).map(Self)
    }

    pub fn generations(self) -> u64 {
        self.0.get().into()
    }
}

impl Default for StepSize {
    fn default() -> Self {
        Self(NonZeroU32::MIN)
    }
}

#[derive(Resource, Clone, Default)]
pub struct Playback {
    /// Whether the board must wait for an edit.
    pub is_held: bool,
    speed: Speed,
    step_size: StepSize,
    /// The generations that are left of a step that has begun. The board is not shown meanwhile.
    rest_of_step: u64,
    direction: Option<Direction>,
    /// The generations that the clock has called for and the engine has yet to make.
    due: f64,
    /// Whether play began in this frame. The frame may follow a long idle wait, which must not count.
    has_just_started: bool,
    generations_played: u64,
    /// When recent generations were shown, with `generations_played` by then.
    recent_frames: VecDeque<(Duration, u64)>,
    measured_speed: Option<f64>,
}

impl Playback {
    pub fn new(speed: Speed, step_size: StepSize, is_playing: bool) -> Self {
        let mut playback = Self { speed, step_size, ..default() };
        playback.set_direction(is_playing.then_some(Direction::Forwards));
        playback
    }

    /// Returns `None` while paused.
    pub fn direction(&self) -> Option<Direction> {
        self.direction
    }

    pub fn is_playing(&self) -> bool {
        self.direction.is_some()
    }

    pub fn generations_played(&self) -> u64 {
        self.generations_played
    }

    /// Returns the generations a second that are really made, while there are enough to tell.
    pub fn measured_speed(&self) -> Option<f64> {
        self.measured_speed
    }

    /// Returns how far the clock is between this step and the next, from 0 to 1.
    pub fn phase(&self) -> f64 {
        (self.due / self.step_size.generations() as f64).min(1.0)
    }

    /// Returns the phase of the frame being drawn, which falls between two ticks of the clock.
    pub fn phase_in_frame(&self, clock: &Time<Fixed>) -> f64 {
        let since_the_tick = self.speed.finite_per_second() * clock.overstep().as_secs_f64();
        let is_moving = self.direction == Some(Direction::Forwards) && self.step_size == default();
        if is_moving { self.phase() + since_the_tick.min(1.0) } else { 0.0 }
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: impl Into<Speed>) {
        if std::mem::replace(&mut self.speed, speed.into()) != self.speed {
            self.due = self.due.min(self.step_size.generations() as f64);
            self.forget_measured_speed();
        }
    }

    pub fn step_size(&self) -> StepSize {
        self.step_size
    }

    /// Changes the speed in proportion, so that the board is shown as often as before.
    pub fn set_step_size(&mut self, size: StepSize) {
        let old = std::mem::replace(&mut self.step_size, size);
        if old != size {
            self.rest_of_step = 0;
            self.due = 0.0;
            self.set_speed(
                self.speed.per_second() / old.generations() as f64 * size.generations() as f64,
            );
        }
    }

    /// Whether a step of several generations is only partly made.
    pub fn is_within_step(&self) -> bool {
        self.rest_of_step > 0
    }

    pub fn play(&mut self) {
        self.set_direction(Some(Direction::Forwards));
    }

    pub fn pause(&mut self) {
        self.set_direction(None);
    }

    /// Plays or pauses. Unlike [`Self::pause`], it lets a step that has begun come to its end.
    pub fn toggle(&mut self) {
        let rest_of_step = self.rest_of_step;
        if self.is_playing() {
            self.pause()
        } else {
            self.play()
        }
        self.rest_of_step = rest_of_step;
        self.due += rest_of_step as f64;
    }

    pub fn toggle_backwards(&mut self) {
        match self.direction {
            Some(Direction::Backwards) => self.pause(),
            _ => self.set_direction(Some(Direction::Backwards)),
        }
    }

    /// Pauses, and makes one more step due.
    pub fn step(&mut self) {
        if self.is_playing() {
            self.toggle();
        }
        self.due += self.step_size.generations() as f64;
    }

    fn set_direction(&mut self, direction: Option<Direction>) {
        if direction.is_none() || direction != self.direction {
            // Play starts half a generation ahead, so that the count is the nearest to the clock's.
            self.due = if direction.is_some() { 0.5 } else { 0.0 };
            self.rest_of_step = 0;
            self.direction = direction;
            self.has_just_started = true;
            self.forget_measured_speed();
        }
    }

    pub fn is_generation_due(&self) -> bool {
        (self.is_within_step() || self.due >= self.step_size.generations() as f64)
            && self.direction != Some(Direction::Backwards)
    }

    /// Returns the generations that are due, rounded down to whole steps.
    fn due_in_whole_steps(&self) -> u64 {
        self.due as u64 - self.due as u64 % self.step_size.generations()
    }

    /// Returns the generations that are due now, as far as one stride can make them.
    pub(super) fn generations_due(&self, grid: &Grid) -> u64 {
        if grid.is_seeking() {
            grid.generations_to_next_stop()
        } else if self.is_within_step() {
            grid.generations_to_next_stop().min(self.rest_of_step)
        } else if self.is_generation_due() {
            grid.generations_to_next_stop().min(self.due_in_whole_steps())
        } else {
            0
        }
    }

    /// Returns the longest stride that may be shown now. That can be more than is due, because a
    /// new speed clears what is due, but should not waste a stride that is under way.
    pub(super) fn longest_stride(&self, grid: &Grid) -> u64 {
        let is_moving = self.direction == Some(Direction::Forwards);
        let stride = if is_moving { self.speed.finite_per_second() * LONGEST_STRIDE } else { 0.0 };
        self.generations_due(grid).max(grid.generations_to_next_stop().min(stride as u64))
    }

    /// Takes generations off those that are due, unless they only replay the way to a seek's end.
    #[inline]
    pub(super) fn note_generations_made(&mut self, generations: u64, grid: &Grid) {
        if !grid.is_seeking() {
            self.due = (self.due - generations as f64).max(0.0);
            self.generations_played += generations;
            if let size @ 2.. = self.step_size.generations() {
                self.rest_of_step = (self.rest_of_step + size - generations % size) % size;
            }
        }
    }

    /// Starts a seek back by the generations that are due, and pauses at the run's start.
    pub(super) fn seek_backwards(&mut self, grid: &mut Grid) {
        let first = grid.log().first_generation();
        let last = grid.log().last_generation();
        // Even at "max" a rewind is something to watch, and not a cut to the start.
        let size = self.step_size.generations();
        let longest = ((last - first) / 240 + 1).max(256).next_multiple_of(size);
        let to_the_start = grid.generation() - first;
        let generations = self.due_in_whole_steps().min(longest).min(to_the_start);
        self.due %= size as f64;
        self.generations_played += generations;
        if generations > 0 {
            grid.begin_seek(grid.generation() - generations);
        }
        if generations == to_the_start {
            self.pause();
        }
    }

    /// Called once a frame. Timing from one shown generation to another keeps slow speeds steady.
    pub(super) fn measure_speed(&mut self, now: Duration) {
        self.has_just_started = false;
        match self.recent_frames.back() {
            _ if !self.is_playing() => return,
            Some(&(shown_at, played)) if played == self.generations_played => {
                let waited = now - shown_at;
                let missed = waited.as_secs_f64() * self.speed.finite_per_second();
                self.measured_speed.take_if(|_| waited > MEASURING_TIME && missed > 2.0);
                return;
            }
            _ => self.recent_frames.push_back((now, self.generations_played)),
        }
        while self.recent_frames.get(1).is_some_and(|&(at, _)| now - at >= MEASURING_TIME) {
            self.recent_frames.pop_front();
        }
        let (since, played) = self.recent_frames[0];
        if now - since >= MEASURING_TIME / 2 {
            self.measured_speed =
                Some((self.generations_played - played) as f64 / (now - since).as_secs_f64());
        }
    }

    fn forget_measured_speed(&mut self) {
        self.measured_speed = None;
        self.recent_frames.clear();
    }
}

pub(super) fn is_held(playback: Res<Playback>) -> bool {
    playback.is_held
}

/// Adds one tick's worth of generations, at the chosen speed, to those that are due.
pub(super) fn accumulate_due_generations(
    mut playback: ResMut<Playback>,
    grid: Res<Grid>,
    time: Res<Time<Fixed>>,
) {
    if !playback.is_playing() || playback.has_just_started {
        return;
    }
    let speed = playback.speed.finite_per_second();
    let backlog = if grid.present().is_tree() { LONGEST_STRIDE } else { LONGEST_BACKLOG };
    // A young run gathers speed over a few frames, so that the graph has samples of its early part.
    let age = grid.generation() - grid.log().first_generation();
    let most_for_age = 4u64 << age.clamp(256, 1 << 60).ilog2();
    let step = playback.step_size.generations();
    let most = (speed * backlog + step as f64).min(most_for_age.max(step) as f64);
    playback.due = (playback.due + speed * time.delta_secs_f64()).min(most);
}

/// Pauses at this generation, or at the nearest one on the timeline.
pub fn seek(In(generation): In<u64>, mut grid: ResMut<Grid>, mut playback: ResMut<Playback>) {
    playback.pause();
    grid.begin_seek(generation);
}

pub fn step_back(grid: ResMut<Grid>, playback: ResMut<Playback>) {
    // A step that is under way has not been shown, so the step back is from the one before it.
    let size = playback.step_size.generations();
    let unseen = (size - playback.rest_of_step) % size;
    seek(In(grid.target_generation().saturating_sub(size + unseen)), grid, playback);
}
