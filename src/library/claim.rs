//! What a library pattern is said to do, and how that is put in words.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::Cycle,
    life::Offset,
    text::{counted, with_commas},
};

/// What a pattern does. It is shown with the description, and a test checks it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Claim {
    /// A still life or an oscillator with this period.
    Period(u64),
    /// A spaceship that moves by `cells` in each period, with the longer distance first.
    Travels { cells: [i64; 2], period: u64 },
    /// A gun with this period: it stays in place, and adds the same number of cells every period.
    Fires(u64),
    /// A puffer or a rake with this period: it moves, and adds as many cells in every period.
    Puffs(u64),
    /// A pattern that grows for ever.
    Grows,
    /// A pattern whose population grows with the square of the time.
    Fills,
    /// A methuselah that settles after this many generations.
    Settles(u64),
    /// Any other reaction, which settles after this many generations.
    Reacts(u64),
    /// A pattern that is still changing after this many generations.
    Lasts(u64),
    /// A reflector with this period, and a spaceship on its way in. `recovery` is the least time
    /// from one spaceship to the next from which on every spacing works.
    Reflects { degrees: u16, period: u64, recovery: u64 },
    /// An eater, and a spaceship on its way in. The fields are those of a reflector.
    Eats { period: u64, recovery: u64 },
    /// A conduit and a Herschel, which reappears elsewhere after this many generations.
    Conducts(u64),
    /// A pattern that dies out after this many generations.
    Dies(u64),
    /// A replicator, of which there are two after this many generations.
    Copies(u64),
    /// A board composed for watching, in which something keeps happening in view.
    Scene(Scene),
}

/// How a scene is presented.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The speed in generations a second.
    pub(super) speed: f64,
    /// The left, top, width and height of the area to show.
    pub(super) view: (i64, i64, u64, u64),
    /// The generation that the thumbnail shows.
    pub(super) poster: u64,
    /// If set, only a central square with this side is run for the thumbnail.
    pub(super) miniature: Option<u64>,
    /// Whether the view follows the pattern.
    #[serde(default)]
    pub(super) follows: bool,
}

impl Claim {
    /// Returns the period of a pattern that repeats, or whose core does.
    pub fn period(self) -> Option<u64> {
        match self {
            Self::Period(period)
            | Self::Fires(period)
            | Self::Puffs(period)
            | Self::Travels { period, .. }
            | Self::Reflects { period, .. }
            | Self::Eats { period, .. } => Some(period),
            _ => None,
        }
    }

    /// Returns the cycle of a still life, an oscillator or a spaceship.
    pub fn cycle(self) -> Option<Cycle> {
        match self {
            Self::Period(period) => Some(Cycle { period, displacement: Offset::ZERO }),
            Self::Travels { cells: [dx, dy], period } => {
                Some(Cycle { period, displacement: Offset::new(dx, dy) })
            }
            _ => None,
        }
    }

    /// Describes the claim without the jargon that `Display` uses.
    pub fn plain_description(self) -> String {
        match self {
            _ if let Some(cycle) = self.cycle() => cycle.plain_description(),
            Self::Reflects { degrees, recovery, .. } => {
                format!(
                    "turns spaceships by {degrees}°, if they are {recovery} generations apart or more"
                )
            }
            Self::Eats { recovery, .. } => {
                format!("eats spaceships, if they are {recovery} generations apart or more")
            }
            Self::Conducts(time) => format!("passes a Herschel on in {time} generations"),
            Self::Reacts(lifespan) => format!("settles after {}", counted(lifespan, "generation")),
            Self::Fires(period) => format!("fires every {period} generations"),
            Self::Puffs(_) => "travels, and leaves a trail".into(),
            Self::Fills => "fills the board".into(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Period(1) => f.write_str("still life"),
            Self::Period(period) => write!(f, "oscillator, period {period}"),
            Self::Travels { cells: [dx, dy], period } => {
                let cycle = Cycle { period, displacement: Offset::new(dx, dy) };
                write!(f, "{cycle}, period {period}")
            }
            Self::Fires(period) => write!(f, "gun, period {period}"),
            Self::Puffs(period) => write!(f, "puffer, period {period}"),
            Self::Grows => f.write_str("grows for ever"),
            Self::Fills => f.write_str("grows quadratically"),
            Self::Settles(lifespan) => {
                write!(f, "settles after {} generations", with_commas(lifespan))
            }
            Self::Reacts(_) => f.write_str("reaction"),
            Self::Lasts(age) => write!(f, "still changing after {} generations", with_commas(age)),
            Self::Reflects { period: 1, .. } => f.write_str("stable reflector"),
            Self::Reflects { period, .. } => write!(f, "reflector, period {period}"),
            Self::Eats { period: 1, .. } => f.write_str("stable eater"),
            Self::Eats { period, .. } => write!(f, "eater, period {period}"),
            Self::Conducts(_) => f.write_str("conduit"),
            Self::Dies(lifespan) => write!(f, "dies out after {}", counted(lifespan, "generation")),
            Self::Copies(time) => write!(f, "copies itself in {time} generations"),
            Self::Scene(_) => f.write_str("scene"),
        }
    }
}
