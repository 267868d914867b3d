//! Keeps fresh a resource that a background job derives from the board.
//!
//! Each frame, the resource's own system works out the value's inputs and asks
//! [`Refresher::is_due`]. If the answer is yes, it hands a job to [`Refresher::start`], and stores
//! the job's result when that arrives. When the value is not wanted, it calls [`Refresher::reset`].

use std::time::Duration;

use bevy::{
    ecs::{component::Mutable, system::SystemParam},
    prelude::*,
};
use web_time::Instant;

use crate::app::{
    jobs::{Job, JobQueue, Jobs, ValidWhile},
    request::Request,
    simulation::Playback,
};

pub fn plugin<V: DerivedValue>(app: &mut App) {
    app.init_resource::<V>().insert_resource(Freshness::<V>::UNKNOWN);
}

/// A resource that a background job computes.
pub trait DerivedValue: Resource<Mutability = Mutable> + Default {
    /// Identifies what the value depends on. The value is stale once this changes.
    type Inputs: Copy + PartialEq + Send + Sync;
    /// The queue of the jobs that compute the value.
    const QUEUE: JobQueue;
}

/// When a stale value is computed again.
pub enum Urgency {
    /// Once the running job has finished, and the rest that follows it is over.
    AfterRest,
    /// As soon as no job is running.
    AfterRunningJob,
    /// At once, in place of any running job.
    Immediately,
}

#[derive(Resource)]
struct Freshness<V: DerivedValue> {
    computed_for: Option<V::Inputs>,
    rest_until: Option<Instant>,
}

impl<V: DerivedValue> Freshness<V> {
    const UNKNOWN: Self = Self { computed_for: None, rest_until: None };
}

/// A system's access to a derived value and to the jobs that compute it.
#[derive(SystemParam)]
pub struct Refresher<'w, V: DerivedValue> {
    pub value: ResMut<'w, V>,
    freshness: ResMut<'w, Freshness<V>>,
    jobs: ResMut<'w, Jobs>,
    playback: Res<'w, Playback>,
}

impl<V: DerivedValue> Refresher<'_, V> {
    /// Returns the inputs of the last job, if it has delivered its result.
    pub fn computed_for(&self) -> Option<V::Inputs> {
        self.freshness.computed_for
    }

    /// Returns whether the value is stale for `inputs`, and `urgency` lets a job start now.
    pub fn is_due(&self, inputs: V::Inputs, urgency: Urgency) -> bool {
        let is_idle = !self.jobs.has_active_job(V::QUEUE);
        let is_rested = self.freshness.rest_until.is_none_or(|end| Instant::now() >= end);
        let may_start = match urgency {
            Urgency::AfterRest => is_idle && is_rested,
            Urgency::AfterRunningJob => is_idle,
            Urgency::Immediately => true,
        };
        may_start && self.computed_for() != Some(inputs)
    }

    /// Starts `job`, and passes its result to `store`. The value is then fresh for `inputs`.
    pub fn start<J: Job>(
        &mut self,
        inputs: V::Inputs,
        valid_while: ValidWhile,
        job: J,
        store: impl FnOnce(J::Output, &mut Commands) + Send + Sync + 'static,
    ) {
        self.mark_stale();
        self.jobs.enqueue(V::QUEUE, valid_while, job, move |output, commands| {
            commands.change(move |state: &mut Freshness<V>| state.computed_for = Some(inputs));
            store(output, commands);
        });
    }

    /// Stores a value that was quick enough to compute on the spot, and cancels any running job.
    pub fn set(&mut self, inputs: V::Inputs, value: V) {
        self.reset(value);
        self.freshness.computed_for = Some(inputs);
    }

    /// Cancels any running job, ends the rest, and stores `placeholder` as a stale value.
    pub fn reset(&mut self, placeholder: V) {
        self.jobs.cancel(V::QUEUE);
        *self.freshness = Freshness::UNKNOWN;
        *self.value = placeholder;
    }

    /// Makes the value stale although its inputs are the same.
    pub fn mark_stale(&mut self) {
        self.freshness.computed_for = None;
    }

    /// Begins a rest in proportion to `work`, so that the jobs take a small share of the time.
    pub fn rest_after(&mut self, work: Duration) {
        // At high speeds the engine needs every core, so the rest is longer.
        let rest = work * if self.playback.speed().per_second() < 500.0 { 4 } else { 20 };
        let rest = rest.clamp(Duration::from_millis(200), Duration::from_secs(20));
        self.freshness.rest_until = Some(Instant::now() + rest);
    }
}
