//! What a series of populations, one for each generation, says about the run behind it.

/// The least shift that maps the series onto itself, by Knuth, Morris and Pratt's borders.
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

/// A series that gains the same in every period. The gain may differ from phase to phase, as it
/// does for a stream of spaceships that pulse together.
#[derive(Clone, Debug)]
pub struct PopulationTrend {
    /// For each generation of the last period: its value, and its gain over the period before.
    last: Vec<(u64, u64)>,
    /// How many values at the end of the series follow it.
    pub length: u64,
}

impl PopulationTrend {
    /// The shortest trend that the last `window` values follow, three times over at least.
    pub fn find(series: &[u64], window: usize) -> Option<Self> {
        let values = &series[series.len().saturating_sub(window)..];
        let breaks = |at: usize, period: usize| {
            series[at] + series[at - 2 * period] != 2 * series[at - period]
        };
        let hashes = StretchHashes::new(values);
        (1..=values.len() / 3).find_map(|period| {
            let [a, b, c] = [0, 1, 2].map(|lap| hashes.of(lap * period, values.len() - 2 * period));
            if a.wrapping_add(c) != b.wrapping_mul(2) {
                return None;
            }
            let kept = (2 * period..series.len()).rev().take_while(|&at| !breaks(at, period));
            let length = 2 * period + kept.count();
            let gain = |at: usize| Some((series[at], series[at].checked_sub(series[at - period])?));
            let last = (series.len() - period..series.len()).map(gain).collect::<Option<_>>()?;
            (length >= values.len()).then_some(Self { last, length: length as u64 })
        })
    }

    pub fn period(&self) -> u64 {
        self.last.len() as u64
    }

    /// The least that a period adds.
    pub fn min_gain(&self) -> u64 {
        self.last.iter().map(|&(_, gain)| gain).min().unwrap_or(0)
    }

    /// What a generation adds, on average.
    pub fn slope(&self) -> f64 {
        self.last.iter().map(|&(_, gain)| gain as f64).sum::<f64>() / self.period().pow(2) as f64
    }

    /// The value so many generations, one at least, after the end of the series. Saturates.
    pub fn value_after(&self, generations: u64) -> u64 {
        let (laps, phase) = ((generations - 1) / self.period(), (generations - 1) % self.period());
        let (value, gain) = self.last[phase as usize];
        gain.saturating_mul(laps + 1).saturating_add(value)
    }

    /// The first of `first`, `first + step` and so on after which the value is above `most`.
    pub fn first_above(&self, most: u64, first: u64, step: u64) -> Option<u64> {
        let passing = |start: u64| {
            let (value, round) = (self.value_after(start), step * self.period());
            let gain = self.value_after(start + round) - value;
            let rounds = match most.checked_sub(value) {
                Some(room) => room.checked_div(gain)?.checked_add(1)?,
                None => 0,
            };
            rounds.checked_mul(round)?.checked_add(start)
        };
        (0..self.period()).filter_map(|index| passing(first + index * step)).min()
    }
}

/// Hashes that are linear in the values, so that any period is ruled out at a constant cost.
struct StretchHashes {
    /// Of the series from each index to its end.
    tails: Vec<u64>,
}

impl StretchHashes {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

    fn new(values: &[u64]) -> Self {
        let mut tails = vec![0u64; values.len() + 1];
        for (at, &value) in values.iter().enumerate().rev() {
            tails[at] = tails[at + 1].wrapping_mul(Self::BASE).wrapping_add(value);
        }
        Self { tails }
    }

    fn of(&self, start: usize, length: usize) -> u64 {
        let beyond =
            self.tails[start + length].wrapping_mul(Self::BASE.wrapping_pow(length as u32));
        self.tails[start].wrapping_sub(beyond)
    }
}
