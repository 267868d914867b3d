//! Play, pause, step and seek.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;

use super::{Grid, Speed};

/// In seconds of play.
const LONGEST_STRIDE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

#[derive(Resource, Default)]
pub struct Playback {
    /// Set while the board must wait for an edit.
    pub is_held: bool,
    speed: Speed,
    direction: Option<Direction>,
    /// Generations that the clock has called for and the engine has yet to make.
    owed: f64,
    /// The frame that starts play may follow a long idle wait, which must not count.
    starting: bool,
    generations_played: u64,
    /// When recent generations were shown, with `generations_played` by then.
    recent: VecDeque<(Duration, u64)>,
    measured_speed: Option<f64>,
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

    /// The generations a second really achieved, while there are enough recent ones to tell.
    pub fn measured_speed(&self) -> Option<f64> {
        self.measured_speed
    }

    /// How far the clock is between this generation and the next, from 0 to 1.
    pub fn phase(&self) -> f64 {
        self.owed.min(1.0)
    }

    /// The same for the frame being drawn, which falls between two ticks of the clock.
    pub fn phase_in_frame(&self, clock: &Time<Fixed>) -> f64 {
        let since_the_tick = self.speed.finite_per_second() * clock.overstep().as_secs_f64();
        let is_moving = self.direction == Some(Direction::Forwards);
        if is_moving { self.phase() + since_the_tick.min(1.0) } else { 0.0 }
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: impl Into<Speed>) {
        if std::mem::replace(&mut self.speed, speed.into()) != self.speed {
            (self.owed, self.measured_speed) = (self.phase(), None);
            self.recent.clear();
        }
    }

    pub fn play(&mut self) {
        self.head(Some(Direction::Forwards));
    }

    pub fn pause(&mut self) {
        self.head(None);
    }

    pub fn toggle(&mut self) {
        if self.is_playing() { self.pause() } else { self.play() }
    }

    pub fn toggle_backwards(&mut self) {
        self.head(Some(Direction::Backwards).filter(|&way| self.direction != Some(way)));
    }

    /// Pauses, and owes one more generation.
    pub fn step(&mut self) {
        if self.is_playing() {
            self.pause();
        }
        self.owed += 1.0;
    }

    fn head(&mut self, direction: Option<Direction>) {
        if direction.is_none() || direction != self.direction {
            // Half a generation ahead, so that the count is the nearest whole one to the clock's.
            self.owed = if direction.is_some() { 0.5 } else { 0.0 };
            (self.direction, self.starting, self.measured_speed) = (direction, true, None);
            self.recent.clear();
        }
    }

    pub(super) fn accrue(&mut self, tick: Duration, grid: &Grid) {
        // An engine that falls behind is forgiven all but a little. A tree pays in longer strides.
        let longest_debt = if grid.is_tree() { LONGEST_STRIDE } else { 0.3 };
        // A young run gathers speed over a few frames, so that the graph has its early part.
        let in_reach =
            4u64 << (grid.generation() - grid.generation_span().0).clamp(256, 1 << 60).ilog2();
        if self.is_playing() && !self.starting {
            let rate = self.speed.finite_per_second();
            let most = (rate * longest_debt + 1.0).min(in_reach as f64);
            self.owed = (self.owed + rate * tick.as_secs_f64()).min(most);
        }
    }

    /// The generations that are wanted now, as far as they can be made in one go.
    pub(super) fn due(&self, grid: &Grid) -> u64 {
        match grid.is_seeking() {
            true => grid.clear_run(),
            false if self.is_generation_due() => grid.clear_run().min(self.owed as u64),
            false => 0,
        }
    }

    /// The most generations that may be shown at once. A new speed clears the debt, but should
    /// not waste a stride that is under way.
    pub(super) fn allowance(&self, grid: &Grid) -> u64 {
        let is_running = self.direction == Some(Direction::Forwards);
        let stride = if is_running { self.speed.finite_per_second() * LONGEST_STRIDE } else { 0.0 };
        self.due(grid).max(grid.clear_run().min(stride as u64))
    }

    pub fn is_generation_due(&self) -> bool {
        self.owed >= 1.0 && self.direction != Some(Direction::Backwards)
    }

    #[inline]
    pub(super) fn pay(&mut self, generations: u64) {
        self.owed = (self.owed - generations as f64).max(0.0);
        self.generations_played += generations;
    }

    /// Pays the debt by seeking backwards, and stops at the start.
    pub(super) fn rewind(&mut self, grid: &mut Grid) {
        // Even at "max" a rewind is something to watch, not a cut to the start.
        let (first, last) = grid.generation_span();
        let (longest, left) = ((last - first) / 240 + 1, grid.generation() - first);
        let generations = (self.owed as u64).min(longest.max(256)).min(left);
        self.owed = self.owed.fract();
        self.generations_played += generations;
        if generations > 0 {
            grid.begin_seek(grid.generation() - generations);
        }
        if generations == left {
            self.pause();
        }
    }

    /// Called once a frame. Timing from one shown generation to another keeps slow rates steady.
    pub(super) fn meter_rate(&mut self, now: Duration) {
        const SPAN: Duration = Duration::from_millis(1500);
        self.starting = false;
        match self.recent.back() {
            _ if !self.is_playing() => return,
            Some(&(at, played)) if played == self.generations_played => {
                let missed = (now - at).as_secs_f64() * self.speed.finite_per_second();
                self.measured_speed.take_if(|_| now - at > SPAN && missed > 2.0);
                return;
            }
            _ => self.recent.push_back((now, self.generations_played)),
        }
        while self.recent.len() > 1 && now - self.recent[1].0 >= SPAN {
            self.recent.pop_front();
        }
        let (since, played) = self.recent[0];
        if now - since >= SPAN / 2 {
            self.measured_speed =
                Some((self.generations_played - played) as f64 / (now - since).as_secs_f64());
        }
    }
}

/// Pauses at this generation, or the nearest on the timeline.
pub fn seek(In(generation): In<u64>, mut grid: ResMut<Grid>, mut playback: ResMut<Playback>) {
    playback.pause();
    grid.begin_seek(generation);
}

pub fn step_back(grid: ResMut<Grid>, playback: ResMut<Playback>) {
    seek(In(grid.target_generation().saturating_sub(1)), grid, playback);
}
