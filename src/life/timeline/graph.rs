//! The population over time, in a bounded number of samples.

use serde::{Deserialize, Serialize};

const MAX_SAMPLES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PopulationSample {
    pub generation: u64,
    pub population: u128,
}

/// Where generations lie along a graph. Most of what happens in a long run happens early, so the
/// scale is half logarithmic there; in a short run it is even.
#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub first: u64,
    /// The number of generations that the axis covers, which is at least one.
    pub span: u64,
}

impl TimeAxis {
    /// Returns how far along the axis `generation` lies, from 0 to 1.
    pub fn fraction_of(self, generation: u64) -> f64 {
        let elapsed = generation.saturating_sub(self.first) as f64;
        let span = self.span as f64;
        let logarithmic = (elapsed / 100.0).ln_1p() / (span / 100.0).ln_1p();
        let weight = ((span / 3000.0).log10() / 3.0).clamp(0.0, 0.5);
        weight * logarithmic + (1.0 - weight) * elapsed / span
    }

    /// Returns the generation that lies nearest to `fraction` of the way along the axis.
    pub fn generation_at(self, fraction: f64) -> u64 {
        let (mut low, mut high) = (self.first, self.first.saturating_add(self.span));
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if self.fraction_of(middle) < fraction { &mut low } else { &mut high }) = middle;
        }
        if fraction - self.fraction_of(low) < self.fraction_of(high) - fraction {
            low
        } else {
            high
        }
    }
}

/// Samples in order of generation. When there are too many, those that lie close together on the
/// [`TimeAxis`] are thinned out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PopulationGraph(Vec<PopulationSample>);

impl PopulationGraph {
    pub fn record(&mut self, sample: PopulationSample) {
        let samples = &mut self.0;
        let Err(index) = samples.binary_search_by_key(&sample.generation, |kept| kept.generation)
        else {
            return;
        };
        samples.insert(index, sample);
        if samples.len() == MAX_SAMPLES {
            let (first, last) = (samples[0].generation, samples[MAX_SAMPLES - 1].generation);
            let axis = TimeAxis { first, span: last - first };
            let gap = 2.0 / MAX_SAMPLES as f64;
            samples.dedup_by(|later, kept| {
                later.generation < last
                    && axis.fraction_of(later.generation) - axis.fraction_of(kept.generation) < gap
            });
        }
    }

    pub fn samples(&self) -> impl Iterator<Item = PopulationSample> {
        self.0.iter().copied()
    }

    pub fn memory(&self) -> u64 {
        (self.0.capacity() * size_of::<PopulationSample>()) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_of_a_long_run_keeps_its_room_and_its_samples() {
        let long = TimeAxis { first: 0, span: 1_000_000_000_000 };
        assert!(long.fraction_of(1103) > 0.05 && long.fraction_of(long.span / 2) < 0.75);
        assert_eq!(
            [0.0, long.fraction_of(1103), 1.0].map(|x| long.generation_at(x)),
            [0, 1103, long.span]
        );
        let short = TimeAxis { first: 100, span: 600 };
        assert_eq!(short.fraction_of(400), 0.5);

        let mut graph = PopulationGraph::default();
        for generation in (0..2000).chain((1..=10_000).map(|n| n * 100_000_000)) {
            graph.record(PopulationSample { generation, population: 1 });
        }
        assert!(graph.samples().filter(|sample| sample.generation <= 1103).count() >= 13);
        assert!(graph.samples().count() < MAX_SAMPLES);
    }
}
