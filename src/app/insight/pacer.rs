//! Spaces out a background job, so that it takes a small share of the time however long it is.

use std::time::Duration;

use web_time::Instant;

use crate::app::simulation::Speed;

#[derive(Default)]
pub struct Pacer {
    not_before: Option<Instant>,
}

impl Pacer {
    pub fn is_due(&self) -> bool {
        self.not_before.is_none_or(|time| Instant::now() >= time)
    }

    /// At high speeds the engine needs every core, so the rest is longer.
    pub fn rest_after(&mut self, work: Duration, speed: Speed) {
        let rest = work * if speed.per_second() < 500.0 { 4 } else { 20 };
        self.not_before =
            Some(Instant::now() + rest.clamp(Duration::from_millis(200), Duration::from_secs(20)));
    }
}
