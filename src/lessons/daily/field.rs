//! Conway's rule on 64 x 64 cells around the origin, with one word for each row.
//!
//! A search plays many thousands of small boards, and the engine's tiles cost more to set up than
//! such a board costs to play.

use std::ops::Range;

use super::shapes::{PRODUCTS, Shape, placed_at};
use crate::life::{Area, NEIGHBOURS, Offset, Pos};

const SIDE: usize = 64;
const HALF: i64 = 32;

#[derive(Clone)]
pub struct Field {
    rows: [u64; SIDE],
    /// All other rows are empty.
    occupied: Range<usize>,
    /// Whether a cell has reached the border, beyond which Life would have gone on.
    pub has_overflowed: bool,
}

impl Field {
    pub fn of(cells: &[Pos]) -> Self {
        Self { rows: [0; SIDE], occupied: 1..SIDE - 1, has_overflowed: false }.with(cells)
    }

    pub fn with(&self, cells: &[Pos]) -> Self {
        let mut field = Self { occupied: 1..SIDE - 1, ..self.clone() };
        cells.iter().for_each(|cell| field.rows[(cell.y + HALF) as usize] |= 1 << (cell.x + HALF));
        field
    }

    /// Makes the next generation, and returns a hash of it.
    pub fn step(&mut self) -> u64 {
        const BORDER: u64 = 1 | 1 << 63;
        // The two bits of each cell's sum with its left and right neighbours.
        let sums = |row: u64| {
            let [left, right] = [row << 1, row >> 1];
            [left ^ row ^ right, left & right | row & (left ^ right)]
        };
        let rows = self.occupied.start - 1..self.occupied.end + 1;
        let mut above = [0, 0];
        let mut beside = [0, 0];
        let mut first = SIDE;
        let mut last = 0;
        let mut hash = 0_u64;
        for y in rows {
            let below = sums(self.rows.get(y + 1).copied().unwrap_or(0));
            let ones = above[0] ^ beside[0] ^ below[0];
            let carry = above[0] & beside[0] | below[0] & (above[0] ^ beside[0]);
            let odd_twos = above[1] ^ beside[1] ^ below[1];
            let fours = above[1] & beside[1] | below[1] & (above[1] ^ beside[1]);
            let twos = odd_twos ^ carry;
            let fours = fours ^ odd_twos & carry;
            // A cell is alive if the nine cells sum to three, or to four with itself among them.
            let next = ones & twos & !fours | self.rows[y] & !ones & !twos & fours;
            let inside = if y == 0 || y == SIDE - 1 { 0 } else { next & !BORDER };
            self.has_overflowed |= inside != next;
            self.rows[y] = inside;
            if inside != 0 {
                first = first.min(y);
                last = y;
                hash = (hash.rotate_left(23) ^ inside)
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    .wrapping_add(y as u64);
            }
            above = beside;
            beside = below;
        }
        self.occupied = if first <= last { first..last + 1 } else { 1..1 };
        hash
    }

    /// Returns the number of rows that the next step has to compute.
    pub fn work(&self) -> usize {
        self.occupied.len() + 2
    }

    pub fn population(&self) -> u64 {
        self.rows[self.occupied.clone()].iter().map(|row| u64::from(row.count_ones())).sum()
    }

    pub fn is_alive(&self, cell: Pos) -> bool {
        self.rows[(cell.y + HALF) as usize] >> (cell.x + HALF) & 1 == 1
    }

    /// Returns the rows of `area`, each cut to its columns.
    pub fn rows_of(&self, area: Area) -> impl Iterator<Item = u64> {
        let mask = ((1 << area.size().width) - 1) << (area.min.x + HALF);
        (area.min.y..=area.max.y).map(move |y| self.rows[(y + HALF) as usize] & mask)
    }

    fn cells(&self) -> Vec<Pos> {
        let cells_of = |y: usize| {
            let bits =
                std::iter::successors(Some(self.rows[y]), |row| Some(row & row.wrapping_sub(1)));
            let columns = bits.take_while(|&row| row != 0).map(u64::trailing_zeros);
            columns.map(move |x| Pos::new(i64::from(x) - HALF, y as i64 - HALF))
        };
        self.occupied.clone().flat_map(cells_of).collect()
    }

    /// Returns the one of the [`PRODUCTS`] that every group of touching cells is a copy of.
    pub fn product(&self) -> Option<Shape> {
        let mut left = self.cells();
        let mut groups = Vec::new();
        while let Some(seed) = left.pop() {
            let mut group = vec![seed];
            let mut done = 0;
            while let Some(&cell) = group.get(done) {
                group.extend(left.extract_if(.., |other| NEIGHBOURS.contains(&(*other - cell))));
                done += 1;
            }
            groups.push(placed_at(group, Pos::ORIGIN));
        }
        let population = groups.first()?.len();
        let is_alike = |shape: &Shape| {
            groups.iter().all(|group| group.len() == population) && {
                let orientations = shape.orientations();
                groups.iter().all(|group| orientations.contains(group))
            }
        };
        PRODUCTS.into_iter().filter(|shape| shape.population() == population).find(is_alike)
    }

    /// Returns how far `cells` move in four generations, if they are a glider.
    pub fn flight_of(cells: &[Pos]) -> Option<Offset> {
        let mut field = Self::of(cells);
        let start = field.cells();
        (0..4).for_each(|_| _ = field.step());
        let later = field.cells();
        let by = *later.first()? - start[0];
        (by != Offset::ZERO && start.iter().map(|&cell| cell + by).eq(later)).then_some(by)
    }
}
