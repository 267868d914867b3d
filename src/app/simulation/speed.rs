//! The speed, and where it lies on the slider.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::text::{parse_count, roughly};

/// A number of generations a second. It is infinite for "max".
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Speed(f64);

impl Speed {
    pub const MAX: Self = Self(f64::INFINITY);
    const SLOWEST: f64 = 0.25;
    /// The fastest speed that the eye can follow. Warp begins here.
    const WARP: f64 = 1000.0;
    /// The slider's last number before "max".
    const FASTEST: f64 = 1e9;
    /// Where `WARP` and `FASTEST` lie on the slider. The stretch up to each is logarithmic.
    pub const WARP_POSITION: f64 = 0.62;
    const FASTEST_POSITION: f64 = 0.94;

    pub fn per_second(self) -> f64 {
        self.0
    }

    /// Returns the generations a second that the clock calls for, which is finite even at "max".
    pub fn finite_per_second(self) -> f64 {
        self.0.min(1e12)
    }

    pub fn is_warp(self) -> bool {
        self.0 > Self::WARP
    }

    /// Returns where the speed lies on the slider, from 0 to 1.
    pub fn slider_position(self) -> f64 {
        let along = |from: f64, to: f64| (self.0 / from).log(to / from);
        if !self.is_warp() {
            return Self::WARP_POSITION * along(Self::SLOWEST, Self::WARP);
        }
        let stretch = Self::FASTEST_POSITION - Self::WARP_POSITION;
        (Self::WARP_POSITION + stretch * along(Self::WARP, Self::FASTEST)).min(1.0)
    }

    pub fn at_slider_position(position: f64) -> Self {
        let between =
            |from: f64, to: f64, fraction: f64| from * (to / from).powf(fraction.min(1.0));
        // Few significant digits read better than the exact point under the pointer.
        let (exact, digits) = match position - Self::WARP_POSITION {
            _ if position > Self::FASTEST_POSITION.midpoint(1.0) => return Self::MAX,
            ..0.0 => (between(Self::SLOWEST, Self::WARP, position / Self::WARP_POSITION), 2),
            beyond => {
                let fraction = beyond / (Self::FASTEST_POSITION - Self::WARP_POSITION);
                (between(Self::WARP, Self::FASTEST, fraction), 1)
            }
        };
        Self::rounded(exact, digits)
    }

    /// Rounds `rate` to so many significant digits.
    pub fn rounded(rate: f64, digits: usize) -> Self {
        Self::from(format!("{rate:.*e}", digits - 1).parse().unwrap_or(rate))
    }

    /// Returns twice the speed, or ten times the speed at warp.
    pub fn faster(self) -> Self {
        match self.0 {
            ..Self::WARP => Self((2.0 * self.0).min(Self::WARP)),
            ..Self::FASTEST => Self((10.0 * self.0).min(Self::FASTEST)),
            _ => Self::MAX,
        }
    }

    pub fn slower(self) -> Self {
        match self.0 {
            ..=Self::WARP => Self::from(self.0 / 2.0),
            _ => Self((self.0 / 10.0).clamp(Self::WARP, Self::FASTEST)),
        }
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(Self::SLOWEST)
    }
}

impl From<f64> for Speed {
    fn from(per_second: f64) -> Self {
        Self(per_second.max(Self::SLOWEST))
    }
}

/// A speed is stored as text, because JSON has no infinity.
impl From<Speed> for String {
    fn from(speed: Speed) -> Self {
        if speed == Speed::MAX { "max".into() } else { speed.0.to_string() }
    }
}

impl TryFrom<String> for Speed {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse().or_else(|_| parse_count(text).map(|rate| rate as f64)) {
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
            rate => f.write_str(&roughly(rate.round() as u128)),
        }
    }
}
