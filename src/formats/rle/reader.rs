//! Turns the runs of an RLE or MCell body into cells.

use std::hint::select_unpredictable;

use crate::{
    formats::{builder::DocumentBuilder, error::ReadErrorKind},
    life::{
        Area, BitPlanesBuilder, COORDINATE_LIMIT, CellRun, CellState, LimitError, Offset, Pos,
        Rule, Size,
    },
};

/// States are the letters `A` to `X`. Higher states repeat them after one of ten lower-case
/// prefixes.
pub const STATES_PER_PREFIX: u8 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Golly's RLE, whose first prefix is `p`.
    Rle,
    /// MCell, whose first prefix is `a`. Under a two-state rule, a state is only a live cell's
    /// colour.
    MCell,
}

/// Reads a body line by line. A run may be split between two lines.
pub struct RunReader {
    pub cells: BitPlanesBuilder,
    /// The offset that is added to each cell as it is read, so that a pattern may span the whole
    /// coordinate range.
    pub offset: Offset,
    /// The position of the next cell, relative to the start of the body.
    at: Pos,
    /// The run length whose digits have been read so far.
    count: Option<i64>,
    dialect: Dialect,
    /// The prefix letter that has been read for the next state.
    prefix: Option<u8>,
    /// The size from the start of the body to its furthest cells.
    pub occupied_size: Size,
    /// Whether `A` and `B` have been seen. Without any `A`, `B` is an upper-case `b`, and not state
    /// 2.
    seen_a_and_b: [bool; 2],
}

impl RunReader {
    pub fn new(builder: &DocumentBuilder, dialect: Dialect) -> Self {
        Self {
            cells: BitPlanesBuilder::new(builder.limit_for_tiles()),
            dialect,
            prefix: None,
            offset: builder.top_left.unwrap_or_default() - Pos::ORIGIN,
            at: Pos::ORIGIN,
            count: None,
            occupied_size: Size::default(),
            seen_a_and_b: [false; 2],
        }
    }

    pub fn has_begun(&self) -> bool {
        self.at != Pos::ORIGIN || self.count.is_some()
    }

    pub fn is_mid_run(&self) -> bool {
        self.count.is_some() || self.prefix.is_some()
    }

    pub fn rows(&self) -> u64 {
        self.at.y as u64 + 1
    }

    /// Reads the runs in `text`. Returns whether the closing `!` was reached.
    pub fn read(&mut self, text: &str, builder: &DocumentBuilder) -> Result<bool, ReadErrorKind> {
        let rule = builder.rule_of_states();
        const WORLD_SIDE: i64 = 2 * COORDINATE_LIMIT + 1;
        let mut unread = 0;
        while unread < text.len() {
            if self.dialect == Dialect::Rle && !self.is_mid_run() {
                unread += self.read_short_runs(&text.as_bytes()[unread..])?;
            }
            let index = unread;
            let Some(&byte) = text.as_bytes().get(index) else { break };
            unread += 1;
            let cell_state = match byte {
                _ if self.prefix.is_some() => self.read_state(byte, &text[index..], rule)?,
                b'0'..=b'9' => {
                    let count = self
                        .count
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add((byte - b'0').into());
                    self.count = Some(count.min(WORLD_SIDE + 1));
                    continue;
                }
                b'b' | b'o' if self.dialect == Dialect::Rle => CellState((byte == b'o').into()),
                b'$' => {
                    self.at = Pos::new(
                        0,
                        (self.at.y + self.count.take().unwrap_or(1)).min(WORLD_SIDE + 1),
                    );
                    continue;
                }
                b'!' => return Ok(true),
                b' ' | b'\t' => continue,
                b'.' => CellState::DEAD,
                _ if self.is_prefix(byte, rule) => {
                    self.prefix = Some(byte);
                    continue;
                }
                _ => self.read_state(byte, &text[index..], rule)?,
            };
            let length = self.count.take().unwrap_or(1);
            if cell_state != CellState::DEAD && length > 0 {
                self.cells.add(
                    CellRun { start: self.at + self.offset, length: length as u64 },
                    cell_state,
                )?;
                self.grow_occupied_size(length);
            }
            self.at.x = (self.at.x + length).min(WORLD_SIDE + 1);
        }
        Ok(false)
    }

    /// Reads runs of `b` and `o` for as long as they are short, and returns the number of bytes
    /// read. This is the fast path. It avoids branches, because a soup's runs cannot be predicted.
    fn read_short_runs(&mut self, text: &[u8]) -> Result<usize, LimitError> {
        const MAX_SHORT_RUN: u64 = 31;
        let furthest = self.at + Offset::new(MAX_SHORT_RUN as i64 * text.len() as i64 + 64, 0);
        if !Area::WORLD.encloses(Area::spanning(self.at, furthest).moved(self.offset)) {
            return Ok(0);
        }
        // The cells that are waiting to be added, and how many they are.
        let mut bits = 0;
        let mut filled = 0;
        let mut count = 0;
        let mut bytes_read = 0;
        for (index, &byte) in text.iter().enumerate() {
            let is_letter = (byte == b'b') | (byte == b'o');
            let digit = u64::from(byte.wrapping_sub(b'0'));
            let length = u64::from(is_letter) * count.max(1);
            let extended_count = 10 * count + digit;
            // Any other character makes the count too large, which ends the loop.
            let count_so_far = extended_count | (u64::from(digit > 9) * u64::MAX);
            if !(1..=MAX_SHORT_RUN).contains(&select_unpredictable(is_letter, 1, count_so_far)) {
                break;
            }
            bits |= ((u64::from(byte == b'o') << length) - u64::from(byte == b'o')) << filled;
            filled += length;
            count = u64::from(!is_letter) * extended_count;
            bytes_read = select_unpredictable(is_letter, index + 1, bytes_read);
            if filled > 64 - MAX_SHORT_RUN {
                self.add_bits(std::mem::take(&mut bits), std::mem::take(&mut filled))?;
            }
        }
        self.add_bits(bits, filled).map(|()| bytes_read)
    }

    /// Advances by `length` cells, of which those that are set in `bits` are alive.
    fn add_bits(&mut self, bits: u64, length: u64) -> Result<(), LimitError> {
        if let Some(last) = bits.checked_ilog2() {
            self.cells.live.add_bits(self.at + self.offset, bits)?;
            self.grow_occupied_size(i64::from(last) + 1);
        }
        self.at.x += length as i64;
        Ok(())
    }

    /// Grows `occupied_size` to include the next `length` cells.
    fn grow_occupied_size(&mut self, length: i64) {
        self.occupied_size =
            Size::new(self.occupied_size.width.max((self.at.x + length) as u64), self.rows());
    }

    fn first_prefix(&self) -> u8 {
        if self.dialect == Dialect::MCell { b'a' } else { b'p' }
    }

    fn is_prefix(&self, byte: u8, rule: Rule) -> bool {
        let has_prefixes = self.dialect == Dialect::MCell || rule.counts_extra_states();
        has_prefixes && (self.first_prefix()..self.first_prefix() + 10).contains(&byte)
    }

    /// Reads the letter of a state. `found` is the text to quote in an error.
    fn read_state(
        &mut self,
        byte: u8,
        found: &str,
        rule: Rule,
    ) -> Result<CellState, ReadErrorKind> {
        let prefix = self.prefix.take();
        let letter = match byte {
            b'A'..=b'X' if self.dialect == Dialect::MCell && !rule.counts_extra_states() => b'A',
            b'A'..=b'X' if rule.counts_extra_states() => byte,
            _ if prefix.is_some() || self.dialect == Dialect::MCell => {
                return Err(ReadErrorKind::unexpected("a state from A to X", found));
            }
            // Old files write some live cells as `x`, `y` or `z`.
            b'O' | b'*' | b'x' | b'y' | b'z' => b'A',
            b'A' | b'B' if !rule.has_extra_states() => {
                self.seen_a_and_b[usize::from(byte - b'A')] = true;
                match self.seen_a_and_b {
                    [false, _] => return Ok(CellState::DEAD),
                    [true, has_b] => b'A' + u8::from(has_b),
                }
            }
            b'A'..=b'X' => byte,
            b'a'..=b'f' if rule.has_marks() => byte.to_ascii_uppercase(),
            _ => return Err(ReadErrorKind::unexpected("b, o, $, ! or a count", found)),
        };
        let prefix_number = prefix
            .filter(|_| rule.counts_extra_states())
            .map_or(0, |prefix| prefix - self.first_prefix() + 1);
        let state =
            u64::from(prefix_number) * u64::from(STATES_PER_PREFIX) + u64::from(letter - b'A' + 1);
        let symbol = || String::from_iter(prefix.into_iter().chain([letter]).map(char::from));
        rule.cell_state(state).ok_or_else(|| ReadErrorKind::no_such_state(symbol(), rule))
    }
}
