//! Looks for a past with fewer cells than one that is known.

use std::collections::BTreeSet;

use super::{
    clock::Clock,
    error::NoPast,
    formula::{Answer, Guessing},
    search::{FIRST_MARGIN, Search},
};
use crate::life::{Area, Cells, Pattern, Pos};

impl Search {
    /// Returns a past with fewer cells than `past`. It solves one square of the board at a time, with
    /// the rest held fixed, and goes on to larger squares while it has time.
    pub fn find_smaller(&self, past: &Cells, clock: Clock) -> Result<Pattern, NoPast> {
        let mut region = self.grown(&self.present, FIRST_MARGIN)?;
        region.add(past);
        let mut best = past.clone();
        let mut is_proved = past.is_empty();
        // Once there is something to show, the user should not wait for all of the time.
        let short_clock = clock.share(10);
        for square in squares_over(&region) {
            while let count @ 1.. = best.intersection(&square).population() {
                let clock = if best == *past { clock } else { short_clock };
                if clock.has_run_out() {
                    break;
                }
                let (layers, changed) = self.layers_from(&square, &best, &self.present)?;
                let clock = clock.share(if square == region { 1 } else { 20 });
                let mut formula = self.formula(&layers, &changed, Guessing::default(), clock);
                formula.limit_population(count as usize - 1);
                match formula.solve() {
                    Answer::Found(fewer) => best = fewer,
                    answer => {
                        is_proved |= square == region && matches!(answer, Answer::Impossible);
                        break;
                    }
                }
            }
        }
        match best == *past {
            false => self.checked(best),
            true if is_proved => Err(NoPast::NoneSmaller { margin: FIRST_MARGIN }),
            true => Err(NoPast::GaveUp { seconds: clock.elapsed().as_secs(), none_within: None }),
        }
    }
}

/// Returns the parts of `region` in overlapping squares, the smallest first. The last is all of it, if
/// that is small enough to count its cells in a formula.
fn squares_over(region: &Cells) -> impl Iterator<Item = Cells> {
    const MAX_COUNTED_CELLS: u64 = 1000;
    let squares = [3, 4, 6, 9].into_iter().flat_map(move |half: i64| {
        let corner =
            |cell: Pos| Pos::new(cell.x.div_euclid(half) * half, cell.y.div_euclid(half) * half);
        let corners = BTreeSet::from_iter(region.iter().map(corner));
        corners.into_iter().map(move |corner| region.within(Area::of_cell(corner).grown(half)))
    });
    let whole = (region.population() <= MAX_COUNTED_CELLS).then(|| region.clone());
    // Squares as large as a small region would only repeat its work.
    squares.filter(move |square| 2 * square.population() < region.population()).chain(whole)
}
