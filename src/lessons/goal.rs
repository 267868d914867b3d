//! What a puzzle asks for.

use serde::Deserialize;

use crate::life::{Area, Pos};

/// No goal looks further ahead than this many generations.
const FURTHEST: u64 = 300_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Goal {
    /// The board never changes.
    StillLife,
    /// It ends up repeating with this period, in place.
    Oscillate { period: u64 },
    /// It ends up as one or more of the object with this apgcode, and nothing else.
    Make { object: String },
    /// It ends up empty.
    Vanish,
    /// It settles, and nothing flies away.
    Stop,
    /// It settles with the target's cells as they were.
    Protect,
    /// A cell first comes alive in the target from generation `from` to `within`.
    Reach {
        #[serde(default)]
        from: u64,
        within: u64,
    },
    /// It has this many cells at some time.
    Grow { population: u64, within: u64 },
    /// It keeps changing for this long.
    Last { generations: u64 },
}

impl Goal {
    pub(super) fn needs_target(&self) -> bool {
        matches!(self, Self::Protect | Self::Reach { .. })
    }

    /// Whether a win shows only in its own generation.
    pub fn is_met_momentarily(&self) -> bool {
        matches!(self, Self::Reach { .. } | Self::Grow { .. })
    }

    /// With its times brought within what can be watched.
    pub(super) fn with_times_clamped(mut self) -> Self {
        if let Self::Reach { within: time, .. }
        | Self::Grow { within: time, .. }
        | Self::Last { generations: time } = &mut self
        {
            *time = FURTHEST.min(*time);
        }
        self
    }

    /// Why nothing could meet it.
    pub(super) fn why_impossible(&self) -> Option<&'static str> {
        match self {
            Self::Reach { from, within } if from > within => {
                Some("the goal's from is later than its within")
            }
            Self::Make { object } if !["xs", "xp", "xq"].iter().any(|x| object.starts_with(x)) => {
                Some("the goal's object must be an apgcode, such as xs4_33")
            }
            _ => None,
        }
    }

    /// Whether one spaceship that gets away spoils it.
    pub(super) fn forbids_escapes(&self) -> bool {
        match self {
            Self::StillLife | Self::Oscillate { .. } | Self::Vanish | Self::Stop => true,
            Self::Make { object } => !object.starts_with("xq"),
            Self::Protect | Self::Reach { .. } | Self::Grow { .. } | Self::Last { .. } => false,
        }
    }
}

/// The one of `cells` that is nearest to `target`, and its distance in king's moves.
pub(super) fn nearest(cells: impl Iterator<Item = Pos>, target: Area) -> Option<(u64, Pos)> {
    let Area { min, max } = target;
    let inside = |cell: Pos| Pos::new(cell.x.clamp(min.x, max.x), cell.y.clamp(min.y, max.y));
    cells.map(|cell| ((cell - inside(cell)).chebyshev_length() as u64, cell)).min()
}
