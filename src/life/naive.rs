//! A slow, independent implementation of the rules, which tests hold the engines against.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Area, Axis, BitPlanes, BitPlanesBuilder, Boundary, CellRun, Cells, Edges, MemoryLimit,
    NEIGHBOURS, Offset, Pattern, Pos, Rule, RuleFamily, WideRule, WideShape,
};

/// The state of each occupied cell, numbered as in files.
pub type StateMap = BTreeMap<Pos, u8>;

pub fn states_of(planes: &BitPlanes) -> StateMap {
    planes.occupied().iter().map(|cell| (cell, planes.state_at(cell).number())).collect()
}

pub fn planes_of(states: impl IntoIterator<Item = (Pos, u8)>, rule: Rule) -> BitPlanes {
    let mut planes = BitPlanesBuilder::new(MemoryLimit::DEFAULT);
    for (start, state) in states {
        planes.add(CellRun { start, length: 1 }, rule.cell_state(state.into()).unwrap()).unwrap();
    }
    planes.finish().unwrap()
}

/// Resolves a position on the board or near it, independently of [`Edges::resolve`].
fn on_board(edges: Edges, at: Pos) -> Option<Pos> {
    let corner = edges.area().min;
    let size = edges.area().size();
    let Offset { dx: x, dy: y } = at - corner;
    let (w, h) = (size.width as i64, size.height as i64);
    let is_beside = x < 0 || x >= w;
    let is_above_or_below = y < 0 || y >= h;
    let (x, y) = match edges.boundary() {
        _ if !is_beside && !is_above_or_below => return Some(at),
        None | Some(Boundary::Wall) => return None,
        Some(Boundary::Sphere) if is_beside && is_above_or_below => {
            (x.clamp(0, w - 1), y.clamp(0, h - 1))
        }
        Some(Boundary::Sphere) => (y.clamp(0, w - 1), x.clamp(0, h - 1)),
        Some(Boundary::Shifted { along: Axis::Horizontal, by }) if is_above_or_below => {
            (if y < 0 { x - by } else { x + by }, y)
        }
        Some(Boundary::Shifted { along: Axis::Vertical, by }) if is_beside => {
            (x, if x < 0 { y - by } else { y + by })
        }
        Some(Boundary::Klein { twisted: Axis::Horizontal, is_shifted }) if is_above_or_below => {
            (-i64::from(is_shifted) - 1 - x, y)
        }
        Some(Boundary::Klein { twisted: Axis::Vertical, is_shifted }) if is_beside => {
            (x, -i64::from(is_shifted) - 1 - y)
        }
        Some(Boundary::CrossSurface) => {
            (if is_above_or_below { -1 - x } else { x }, if is_beside { -1 - y } else { y })
        }
        _ => (x, y),
    };
    Some(corner + Offset::new(x.rem_euclid(w), y.rem_euclid(h)))
}

fn lives_by_count(rule: &WideRule, is_alive: impl Fn(Offset) -> bool) -> bool {
    let range = i64::from(rule.range);
    let is_counted = |&Offset { dx, dy }: &Offset| match rule.shape {
        _ if (dx, dy) == (0, 0) => rule.counts_middle,
        WideShape::Square => true,
        WideShape::Diamond => dx.abs() + dy.abs() <= range,
        WideShape::Round => (dx as f64).hypot(dy as f64) < range as f64 + 0.5,
    };
    let offsets = Area::of_cell(Pos::ORIGIN).grown(range).positions().map(|at| at - Pos::ORIGIN);
    let count = offsets.filter(is_counted).filter(|&offset| is_alive(offset)).count() as u32;
    let counts = if is_alive(Offset::ZERO) { &rule.survival } else { &rule.birth };
    counts.iter().any(|counts| counts.contains(&count))
}

/// Returns the next generation, by counting each cell's neighbours one at a time.
pub fn step(pattern: &Pattern) -> Pattern {
    let Pattern { rule, edges, generation, .. } = *pattern;
    let stored: rustc_hash::FxHashMap<Pos, u8> = states_of(&pattern.planes()).into_iter().collect();
    let is_history = matches!(rule.family, RuleFamily::History | RuleFamily::Barriers);
    let state_at =
        |at: Pos| on_board(edges, at).and_then(|at| stored.get(&at).copied()).unwrap_or(0);
    let background = rule.lives(false, 0) && (rule.lives(true, 255) || generation % 2 == 1);
    let next_background = rule.lives(background, if background { 255 } else { 0 });
    let is_alive = |state: u8| (state == 1 || is_history && state % 2 == 1) != background;

    let near = stored.keys().flat_map(|&cell| Area::of_cell(cell).grown(rule.range()).positions());
    let candidates: BTreeSet<Pos> = near.filter_map(|at| on_board(edges, at)).collect();
    let states = candidates.into_iter().map(|cell| {
        let state = state_at(cell);
        if let Some(table) = rule.table() {
            return (cell, table.diagram.next_state(|offset| state_at(cell + offset)));
        }
        let others = NEIGHBOURS.map(|offset| state_at(cell + offset));
        let around = (0..8).map(|bit| u8::from(is_alive(others[bit])) << bit).sum();
        let lives = match rule.wide() {
            Some(wide) => lives_by_count(wide, |offset| state_at(cell + offset) == 1),
            None => rule.lives(is_alive(state), around) != next_background,
        };
        let touches_barrier =
            || rule.neighbourhood.offsets().any(|offset| state_at(cell + offset) == 6);
        let next = match (rule.family, state) {
            (RuleFamily::TwoState, _) | (_, 0) => lives.into(),
            (RuleFamily::Numbered(_), 1) if lives => 1,
            (RuleFamily::Numbered(_), _) => {
                ((u32::from(state) + 1) % rule.family.state_count()) as u8
            }
            (_, 6) => 6,
            (_, 1 | 3 | 5) if lives && !touches_barrier() => state,
            (_, 2 | 4) if lives => state - 1,
            (_, 1 | 2) => 2,
            _ => 4,
        };
        (cell, next)
    });
    Pattern::new(planes_of(states, rule), pattern.ruleset(), generation + 1)
}

/// Returns the states now and in each of the next `generations`. On the open plane, where position
/// makes no difference, they are relative to the top-left corner of `pattern`.
pub fn future_states(pattern: &Pattern, generations: usize) -> Vec<StateMap> {
    let corner = pattern.bounds().filter(|_| pattern.edges == Edges::OPEN);
    let offset = Pos::ORIGIN - corner.map_or(Pos::ORIGIN, |bounds| bounds.min);
    let boards = std::iter::successors(Some(pattern.clone()), |board| Some(step(board)));
    boards.take(generations + 1).map(|board| states_of(&board.planes().moved(offset))).collect()
}

/// A short name for [`Cells::from_picture`], which most tests begin with.
pub fn drawn(picture: &str) -> Cells {
    Cells::from_picture(picture)
}

pub const GLIDER: &str = ".O./..O/OOO";
pub const R_PENTOMINO: &str = ".OO/OO./.O.";
pub const ACORN: &str = ".O...../...O.../OO..OOO";
