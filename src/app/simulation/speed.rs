//! The speed, and where it lies on the slider.

use std::{fmt, str::FromStr};

/// Generations a second. Infinite for "max".
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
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

    pub fn doubled(self) -> Self {
        if self.0 >= Self::FASTEST { Self::MAX } else { Self((2.0 * self.0).min(Self::FASTEST)) }
    }

    pub fn halved(self) -> Self {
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
