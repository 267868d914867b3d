//! The goals that a puzzle can set.

use serde::{Deserialize, Serialize};

use crate::life::{Area, Pos};

/// No goal looks further ahead than this many generations.
const MAX_GENERATIONS: u64 = 300_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Goal {
    /// The board never changes.
    StillLife,
    /// The board ends up repeating with this period, in place.
    Oscillate { period: u64 },
    /// The board ends up as one or more of the object with this apgcode, and nothing else.
    Make { object: String },
    /// The board ends up empty.
    Vanish,
    /// The board settles, and nothing flies away.
    Stop,
    /// The board settles with the target's cells as they were.
    Protect,
    /// A cell first comes alive in the target from generation `from` to `within`.
    Reach {
        #[serde(default)]
        from: u64,
        within: u64,
    },
    /// The board has at least `population` cells at some time up to generation `within`.
    Grow { population: u64, within: u64 },
    /// The board keeps changing for this many generations.
    Last { generations: u64 },
    /// After exactly this many generations, the board has the cells that are drawn as `O` in these
    /// rows, and no others. The rows begin at the board's top-left cell.
    Become { generations: u64, cells: Vec<String> },
    /// The player marks the cells that are alive in the next generation.
    Predict,
}

impl Goal {
    pub fn needs_target(&self) -> bool {
        matches!(self, Self::Protect | Self::Reach { .. })
    }

    /// Returns whether a win can be seen only in the generation in which it happens.
    pub fn is_met_momentarily(&self) -> bool {
        matches!(self, Self::Reach { .. } | Self::Grow { .. } | Self::Become { .. })
    }

    /// Returns the goal with its number of generations limited to [`MAX_GENERATIONS`].
    pub(super) fn with_times_clamped(mut self) -> Self {
        if let Self::Reach { within: time, .. }
        | Self::Grow { within: time, .. }
        | Self::Become { generations: time, .. }
        | Self::Last { generations: time } = &mut self
        {
            *time = MAX_GENERATIONS.min(*time);
        }
        self
    }

    /// Returns the reason why no board could meet the goal, if there is one.
    pub(super) fn why_impossible(&self) -> Option<&'static str> {
        match self {
            Self::Reach { from, within } if from > within => {
                Some("the goal's from is later than its within")
            }
            Self::Make { object } if !is_apgcode(object) => {
                Some("the goal's object must be an apgcode, such as xs4_33")
            }
            Self::Become { generations: 0, .. } => Some("the goal needs at least one generation"),
            Self::Become { cells, .. }
                if cells.concat().contains(|symbol| !".O".contains(symbol)) =>
            {
                Some("the goal's cells are drawn with . and O")
            }
            _ => None,
        }
    }

    /// Returns whether a single escaping spaceship makes the goal fail.
    pub(super) fn forbids_escapes(&self) -> bool {
        match self {
            Self::StillLife | Self::Oscillate { .. } | Self::Vanish | Self::Stop => true,
            Self::Make { object } => !object.starts_with("xq"),
            Self::Protect
            | Self::Reach { .. }
            | Self::Grow { .. }
            | Self::Last { .. }
            | Self::Become { .. }
            | Self::Predict => false,
        }
    }
}

fn is_apgcode(text: &str) -> bool {
    ["xs", "xp", "xq"].iter().any(|prefix| text.starts_with(prefix))
        && text.len() <= 2000
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Finds the cell that is nearest to `target`. Returns its distance in king's moves, and the cell.
pub(super) fn nearest(cells: impl Iterator<Item = Pos>, target: Area) -> Option<(u64, Pos)> {
    let Area { min, max } = target;
    let inside = |cell: Pos| Pos::new(cell.x.clamp(min.x, max.x), cell.y.clamp(min.y, max.y));
    cells.map(|cell| ((cell - inside(cell)).chebyshev_length() as u64, cell)).min()
}
