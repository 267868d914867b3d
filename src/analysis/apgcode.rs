//! Catagolue's canonical code for an object: the same in every phase, and in every orientation
//! that its rule treats alike.

use super::Cycle;
use crate::life::{Area, Orientation, Pos, Rule};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

pub fn canonical_apgcode(phases: &[Vec<Pos>], cycle: Cycle, rule: Rule) -> String {
    let turns = &Vec::from_iter(rule.symmetries());
    let bounded =
        phases.iter().filter_map(|phase| Some((phase, Area::bounding(phase.iter().copied())?)));
    let codes =
        bounded.flat_map(|(phase, area)| turns.iter().map(move |&turn| encode(phase, area, turn)));
    let best = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
    match cycle.period {
        period if cycle.moves() => format!("xq{period}_{best}"),
        1 => format!("xs{}_{best}", phases[0].len()),
        period => format!("xp{period}_{best}"),
    }
}

/// The extended Wechsler encoding: strips five cells high, with one digit for each column.
fn encode(cells: &[Pos], bounds: Area, turn: Orientation) -> String {
    let turned = || cells.iter().map(|&cell| turn.apply_to_cell(cell));
    let bounds = if turn.keeps_rectangles() {
        turn.apply_to_area(bounds)
    } else {
        Area::bounding(turned()).unwrap_or(bounds)
    };
    // Each cell as its place in its strip, counted down one column after another.
    let mut strips = vec![Vec::new(); bounds.size().height.div_ceil(5) as usize];
    for own in turned().map(|cell| cell - bounds.min) {
        strips[own.dy as usize / 5].push(5 * own.dx as u64 + own.dy as u64 % 5);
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
            code.push(DIGITS[column.iter().map(|place| 1 << (place % 5)).sum::<usize>()].into());
            x += 1;
        }
        code.push('z');
    }
    code.pop();
    code
}
