//! The population over time, in a bounded number of samples.

const MOST_SAMPLES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub generation: u64,
    pub population: u64,
}

#[derive(Clone, Default)]
pub struct Graph {
    samples: Vec<Sample>,
    /// Generations to leave out between samples.
    gap: u64,
}

impl Graph {
    pub fn record(&mut self, sample: Sample) {
        if self
            .samples
            .last()
            .is_some_and(|last| sample.generation <= last.generation.saturating_add(self.gap))
        {
            return;
        }
        if self.samples.len() == MOST_SAMPLES {
            self.gap = (sample.generation - self.samples[0].generation) / (MOST_SAMPLES as u64 / 2);
            self.samples.dedup_by(|later, kept| later.generation - kept.generation <= self.gap);
        }
        self.samples.push(sample);
    }

    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.samples.iter().copied()
    }

    pub fn memory(&self) -> u64 {
        (self.samples.capacity() * size_of::<Sample>()) as u64
    }
}
