//! Finds periods and linear growth in a series of populations, one for each generation.

/// Returns the least shift that maps `values` onto itself, or its length if there is none. This
/// uses the border table of the Knuth-Morris-Pratt algorithm.
pub fn shortest_period(values: &[u64]) -> u64 {
    let mut borders = vec![0; values.len()];
    for end in 1..values.len() {
        let mut border = borders[end - 1];
        while border > 0 && values[end] != values[border] {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(values[end] == values[border]);
    }
    (values.len() - borders.last().unwrap_or(&0)) as u64
}

/// A population that gains the same number of cells in every period. The gain may differ from phase
/// to phase, as it does for a stream of spaceships that pulse together.
#[derive(Clone, Debug)]
pub struct PopulationTrend {
    /// The value in each generation of the last period, and its gain over the period before.
    last_period: Vec<(u64, u64)>,
    /// The number of values at the end of the series that follow the trend.
    pub length: u64,
}

impl PopulationTrend {
    /// Finds the trend with the shortest period that the last `window` values follow. The window
    /// must hold at least three periods.
    pub fn find(series: &[u64], window: usize) -> Option<Self> {
        let values = &series[series.len().saturating_sub(window)..];
        let breaks_trend = |at: usize, period: usize| {
            series[at] + series[at - 2 * period] != 2 * series[at - period]
        };
        let hashes = SliceHashes::new(values);
        (1..=values.len() / 3).find_map(|period| {
            // Three values a period apart are evenly spaced, and so are the hashes of three slices.
            let [a, b, c] =
                [0, 1, 2].map(|index| hashes.of(index * period, values.len() - 2 * period));
            if a.wrapping_add(c) != b.wrapping_mul(2) {
                return None;
            }
            let following =
                (2 * period..series.len()).rev().take_while(|&at| !breaks_trend(at, period));
            let length = 2 * period + following.count();
            let gain = |at: usize| Some((series[at], series[at].checked_sub(series[at - period])?));
            let last_period =
                (series.len() - period..series.len()).map(gain).collect::<Option<_>>()?;
            (length >= values.len()).then_some(Self { last_period, length: length as u64 })
        })
    }

    pub fn period(&self) -> u64 {
        self.last_period.len() as u64
    }

    /// Returns the least number of cells that a period adds, over all phases.
    pub fn min_gain(&self) -> u64 {
        self.last_period.iter().map(|&(_, gain)| gain).min().unwrap_or(0)
    }

    /// Returns the average number of cells that a generation adds.
    pub fn slope(&self) -> f64 {
        self.last_period.iter().map(|&(_, gain)| gain as f64).sum::<f64>()
            / self.period().pow(2) as f64
    }

    /// Extrapolates by `generations`, at least 1, from the end of the series. The result saturates.
    pub fn value_after(&self, generations: u64) -> u64 {
        let periods = (generations - 1) / self.period();
        let phase = (generations - 1) % self.period();
        let (value, gain) = self.last_period[phase as usize];
        gain.saturating_mul(periods + 1).saturating_add(value)
    }

    /// Returns the first of `first`, `first + step`, `first + 2 * step` and so on for which
    /// [`Self::value_after`] is above `threshold`.
    pub fn first_above(&self, threshold: u64, first: u64, step: u64) -> Option<u64> {
        let first_above_in_phase = |start: u64| {
            let value = self.value_after(start);
            let round = step * self.period();
            let gain = self.value_after(start + round) - value;
            let rounds = match threshold.checked_sub(value) {
                Some(room) => room.checked_div(gain)?.checked_add(1)?,
                None => 0,
            };
            rounds.checked_mul(round)?.checked_add(start)
        };
        (0..self.period()).filter_map(|index| first_above_in_phase(first + index * step)).min()
    }
}

/// Polynomial hashes of any slice of a series. They are linear in the values, so a wrong period is
/// ruled out in constant time.
struct SliceHashes {
    /// The hash of the series from each index to its end.
    suffix_hashes: Vec<u64>,
}

impl SliceHashes {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

    fn new(values: &[u64]) -> Self {
        let mut suffix_hashes = vec![0u64; values.len() + 1];
        for (at, &value) in values.iter().enumerate().rev() {
            suffix_hashes[at] = suffix_hashes[at + 1].wrapping_mul(Self::BASE).wrapping_add(value);
        }
        Self { suffix_hashes }
    }

    fn of(&self, start: usize, length: usize) -> u64 {
        let beyond =
            self.suffix_hashes[start + length].wrapping_mul(Self::BASE.wrapping_pow(length as u32));
        self.suffix_hashes[start].wrapping_sub(beyond)
    }
}
