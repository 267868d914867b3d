//! The [`Grid`] resource, and the fixed-timestep system that advances it.
//!
//! The fixed clock never changes. The speed slider only changes how many generations each tick
//! adds to [`Playback`]'s debt, so a new speed takes hold at once and releases no burst.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{
    action::Action,
    notices::Notice,
    playback::{Direction, Playback},
    settings::Settings,
};
use crate::life::{About, Bytes, History, LimitError, Pattern};

const TICKS_PER_SECOND: f64 = 120.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND))
        .init_resource::<Grid>()
        .init_resource::<Playback>()
        .init_resource::<Budget>()
        .add_systems(First, |mut budget: ResMut<Budget>| budget.spent = Duration::ZERO)
        .add_systems(FixedUpdate, advance_generations)
        .add_systems(
            RunFixedMainLoop,
            take_readings.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
}

/// The board, with its past.
#[derive(Resource, Deref, DerefMut)]
pub struct Grid {
    #[deref]
    history: History,
    population: u64,
    /// The revision that `population` was counted at.
    counted_at: Option<u64>,
}

impl Grid {
    pub fn new(pattern: Pattern, about: About, limit: Bytes) -> Self {
        Self {
            history: History::with_limits(pattern, about, History::DEFAULT_BUDGET, limit),
            population: 0,
            counted_at: None,
        }
    }

    pub fn generation(&self) -> u64 {
        self.universe().generation()
    }

    /// As of this frame's last tick.
    pub fn population(&self) -> u64 {
        self.population
    }

    pub fn name(&self) -> Option<&str> {
        self.about()?.name.as_deref()
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::new(Pattern::default(), About::default(), Bytes::DEFAULT_LIMIT)
    }
}

/// The time that stepping may take in one frame, however many ticks that frame has.
#[derive(Resource)]
pub struct Budget {
    pub per_frame: Duration,
    spent: Duration,
}

impl Default for Budget {
    fn default() -> Self {
        Self { per_frame: Duration::from_millis(10), spent: Duration::ZERO }
    }
}

/// Works off the generations owed: counts every cell's neighbours from the grid, then applies
/// the update to all cells at once.
fn advance_generations(
    mut grid: ResMut<Grid>,
    mut playback: ResMut<Playback>,
    mut budget: ResMut<Budget>,
    settings: Res<Settings>,
    time: Res<Time<Fixed>>,
    mut actions: MessageWriter<Action>,
) {
    playback.accrue(settings.speed, time.delta());
    if budget.spent > budget.per_frame {
        return;
    }
    let (began, allowed) = (Instant::now(), budget.per_frame - budget.spent);
    let out_of_time = || began.elapsed() >= allowed;
    let mut work_off_debt = || -> Result<(), LimitError> {
        if playback.direction() == Some(Direction::Backwards) && !grid.is_seeking() {
            playback.rewind(&mut grid);
        }
        while grid.is_seeking() || playback.owes_a_generation() {
            // A generation that outlasts the budget resumes next frame, unseen until it is whole.
            if !grid.count_neighbours(out_of_time)? {
                break;
            }
            if !grid.is_seeking() {
                playback.pay_a_generation();
            }
            grid.apply_update();
            if out_of_time() {
                break;
            }
        }
        Ok(())
    };
    if let Err(error) = work_off_debt() {
        playback.pause();
        actions.write(Notice::problem(format!("Paused: {error}")).into());
    }
    budget.spent += began.elapsed();
}

fn take_readings(mut grid: ResMut<Grid>, mut playback: ResMut<Playback>, time: Res<Time<Real>>) {
    if grid.counted_at != Some(grid.revision()) {
        grid.population = grid.sample_population();
        grid.counted_at = Some(grid.revision());
    }
    playback.meter_rate(time.elapsed());
}
