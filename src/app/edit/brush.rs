//! The cells that a brush covers.

use crate::life::{Area, CellState, Cells, Lattice, Offset, Pos, Rule, Symmetry};

/// A pointer cannot cross more cells than this between two events, unless the view has jumped.
const LONGEST_SEGMENT: i64 = 8192;

pub struct Brush {
    /// The brush's diameter, in cells.
    pub width: u8,
    /// The state that was chosen, with the rule that it was chosen under.
    pub state: Option<(Rule, CellState)>,
    pub symmetry: Symmetry,
    /// Strokes are mirrored about the middle of this area.
    pub symmetry_area: Area,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            width: 1,
            state: None,
            symmetry: Symmetry::None,
            symmetry_area: Area::of_cell(Pos::ORIGIN),
        }
    }
}

impl Brush {
    /// Returns the chosen state if it means the same under `rule`, and else the rule's usual one.
    pub fn state_under(&self, rule: Rule) -> CellState {
        let means_the_same = |&(chosen_under, state): &(Rule, CellState)| {
            let has_table = rule.table().or(chosen_under.table()).is_some();
            (chosen_under == rule || !has_table)
                && rule.cell_state(state.number().into()) == Some(state)
        };
        let state = self.state.filter(means_the_same).map(|(_, state)| state);
        state.unwrap_or(rule.first_state_to_draw())
    }

    /// Returns what the brush and its mirror images cover on the way between two cells.
    pub fn sweep(&self, from: Pos, to: Pos, lattice: Lattice) -> Cells {
        let tip = self.tip(lattice);
        let from = if (to - from).chebyshev_length() > LONGEST_SEGMENT { to } else { from };
        let cells =
            lattice.line(from, to).flat_map(|cell| tip.iter().map(move |&offset| cell + offset));
        self.symmetry.with_images(&cells.collect(), self.symmetry_area, lattice)
    }

    /// Returns the cells of a disc, as it looks on screen. An even width has its middle between cells.
    fn tip(&self, lattice: Lattice) -> Vec<Offset> {
        let width = f64::from(self.width);
        let off_middle = f64::from(1 - self.width % 2) / 2.0;
        let is_inside = |cell: &Pos| {
            let [x, y] =
                lattice.cells_to_display([cell.x, cell.y].map(|along| along as f64 + off_middle));
            x.hypot(y) < width / 2.0
        };
        let square = Area::of_cell(Pos::ORIGIN).grown(self.width.into());
        square.positions().filter(is_inside).map(|cell| cell - Pos::ORIGIN).collect()
    }
}
