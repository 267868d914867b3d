//! Computes an object's apgcode, the name that Catagolue gives it. The code is the same in every
//! phase, and in every orientation that the rule treats alike.

use super::Cycle;
use crate::life::{Area, Orientation, Pos, Rule};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// What the prefix of an apgcode says. The variants are in order of how remarkable they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectKind {
    StillLife { population: u64 },
    Oscillator { period: u64 },
    Spaceship { period: u64 },
    Emitter,
}

impl ObjectKind {
    pub fn of(apgcode: &str) -> Self {
        let prefix = apgcode.split('_').next().and_then(|prefix| prefix.split_at_checked(2));
        let (letters, digits) = prefix.unwrap_or_default();
        let number = digits.parse().unwrap_or(1);
        match letters {
            "xp" => Self::Oscillator { period: number },
            "xq" => Self::Spaceship { period: number },
            "yl" => Self::Emitter,
            _ => Self::StillLife { population: number },
        }
    }

    /// Returns the object's period. An emitter has none.
    pub fn period(self) -> Option<u64> {
        match self {
            Self::StillLife { .. } => Some(1),
            Self::Oscillator { period } | Self::Spaceship { period } => Some(period),
            Self::Emitter => None,
        }
    }
}

/// Returns the apgcode of an object with these phases. Among the encodings of all its phases and
/// orientations, the shortest wins, and then the first in ASCII order.
pub fn canonical_apgcode(phases: &[Vec<Pos>], cycle: Cycle, rule: Rule) -> String {
    let orientations = &Vec::from_iter(rule.symmetries());
    let phases_with_bounds =
        phases.iter().filter_map(|phase| Some((phase, Area::bounding(phase.iter().copied())?)));
    let codes = phases_with_bounds.flat_map(|(phase, area)| {
        orientations.iter().map(move |&orientation| encode(phase, area, orientation))
    });
    let best = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
    match cycle.period {
        period if cycle.moves() => format!("xq{period}_{best}"),
        1 => format!("xs{}_{best}", phases[0].len()),
        period => format!("xp{period}_{best}"),
    }
}

/// Writes `cells` in the extended Wechsler format: strips five cells high, separated by `z`, with
/// one digit for each column. `w`, `x` and `y` abbreviate runs of empty columns.
fn encode(cells: &[Pos], bounds: Area, orientation: Orientation) -> String {
    let oriented_cells = || cells.iter().map(|&cell| orientation.apply_to_cell(cell));
    let bounds = if orientation.keeps_rectangles() {
        orientation.apply_to_area(bounds)
    } else {
        Area::bounding(oriented_cells()).unwrap_or(bounds)
    };
    // A strip holds each of its cells as the index 5 * column + row.
    let mut strips = vec![Vec::new(); bounds.size().height.div_ceil(5) as usize];
    for offset in oriented_cells().map(|cell| cell - bounds.min) {
        strips[offset.dy as usize / 5].push(5 * offset.dx as u64 + offset.dy as u64 % 5);
    }
    let mut code = String::new();
    for mut strip in strips {
        strip.sort_unstable();
        let mut x = 0;
        for column in strip.chunk_by(|a, b| a / 5 == b / 5) {
            while let gap @ 1.. = (column[0] / 5 - x).min(39) {
                match gap {
                    1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                    _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
                }
                x += gap;
            }
            code.push(DIGITS[column.iter().map(|index| 1 << (index % 5)).sum::<usize>()].into());
            x += 1;
        }
        code.push('z');
    }
    code.pop();
    code
}
