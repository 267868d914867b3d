//! The next generation of an m x n board with dead surroundings, in both classic ways.
//!
//! `board[y][x]` is 1 for a live cell and 0 for a dead one. These functions favour plainness:
//! the faster engines are tested against them.
//!
//! ```
//! use lifescope::life::board;
//!
//! let mut blinker = vec![vec![0, 1, 0], vec![0, 1, 0], vec![0, 1, 0]];
//! let next = board::next_generation(&blinker)?;
//! assert_eq!(next, [[0, 0, 0], [1, 1, 1], [0, 0, 0]]);
//!
//! board::advance_in_place(&mut blinker)?;
//! assert_eq!(blinker, next);
//! # Ok::<(), board::BoardError>(())
//! ```

/// Why some rows are not a board. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A row is not as long as the first.
    #[error("row {row} has {}, but row 1 has {expected}", crate::text::counted(*.found as u64, "cell"))]
    Ragged {
        /// The row that differs.
        row: usize,
        /// Its length.
        found: usize,
        /// The length of the first row.
        expected: usize,
    },
    /// A cell is neither 0 nor 1.
    #[error("row {row}, column {column} holds {value}, but a cell is 0 or 1")]
    NotACell {
        /// The cell's row.
        row: usize,
        /// The cell's column.
        column: usize,
        /// What it holds.
        value: u8,
    },
}

/// Returns the next generation as a new board.
pub fn next_generation(board: &[Vec<u8>]) -> Result<Vec<Vec<u8>>, BoardError> {
    validate(board)?;
    let mut next = board.to_vec();
    for (y, row) in next.iter_mut().enumerate() {
        for (x, cell) in row.iter_mut().enumerate() {
            *cell = next_state(board, x, y);
        }
    }
    Ok(next)
}

/// Advances the board with O(1) extra space. On an error the board is untouched.
pub fn advance_in_place(board: &mut [Vec<u8>]) -> Result<(), BoardError> {
    validate(board)?;
    // Bit 0 keeps the current state for the neighbours to read, while bit 1 collects the next.
    for y in 0..board.len() {
        for x in 0..board[y].len() {
            board[y][x] |= next_state(board, x, y) << 1;
        }
    }
    for cell in board.iter_mut().flatten() {
        *cell >>= 1;
    }
    Ok(())
}

/// Applies Conway's four rules to one cell.
fn next_state(board: &[Vec<u8>], x: usize, y: usize) -> u8 {
    let alive = board[y][x] & 1 == 1;
    match (alive, live_neighbours(board, x, y)) {
        (true, 0 | 1) => 0, // under-population
        (true, 2 | 3) => 1, // survival
        (true, _) => 0,     // over-population
        (false, 3) => 1,    // reproduction
        (false, _) => 0,
    }
}

fn live_neighbours(board: &[Vec<u8>], x: usize, y: usize) -> u8 {
    let around = |index: usize, len: usize| index.saturating_sub(1)..(index + 2).min(len);
    let block: u8 = board[around(y, board.len())]
        .iter()
        .flat_map(|row| &row[around(x, row.len())])
        .map(|cell| cell & 1)
        .sum();
    block - (board[y][x] & 1)
}

fn validate(board: &[Vec<u8>]) -> Result<(), BoardError> {
    let expected = board.first().map_or(0, Vec::len);
    for (y, cells) in board.iter().enumerate() {
        let row = y + 1;
        if cells.len() != expected {
            return Err(BoardError::Ragged { row, found: cells.len(), expected });
        }
        if let Some(x) = cells.iter().position(|&cell| cell > 1) {
            return Err(BoardError::NotACell { row, column: x + 1, value: cells[x] });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_give_the_known_answers() {
        let cases: [(Vec<Vec<u8>>, Vec<Vec<u8>>); 7] = [
            (
                vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]],
                vec![vec![0, 0, 0], vec![1, 0, 1], vec![0, 1, 1], vec![0, 1, 0]],
            ),
            (vec![vec![1, 1], vec![1, 0]], vec![vec![1, 1], vec![1, 1]]),
            (vec![], vec![]),
            (vec![vec![]], vec![vec![]]),
            (vec![vec![1]], vec![vec![0]]),
            (vec![vec![1, 1, 1, 1]], vec![vec![0, 1, 1, 0]]),
            (vec![vec![1], vec![1], vec![1]], vec![vec![0], vec![1], vec![0]]),
        ];
        for (mut board, expected) in cases {
            assert_eq!(next_generation(&board).unwrap(), expected);
            advance_in_place(&mut board).unwrap();
            assert_eq!(board, expected);
        }
    }

    #[test]
    fn a_bad_board_is_refused_and_left_untouched() {
        let cases = [
            (vec![vec![1, 1], vec![1]], BoardError::Ragged { row: 2, found: 1, expected: 2 }),
            (vec![vec![1, 1], vec![1, 2]], BoardError::NotACell { row: 2, column: 2, value: 2 }),
        ];
        for (original, error) in cases {
            let mut board = original.clone();
            assert_eq!(next_generation(&board), Err(error.clone()));
            assert_eq!(advance_in_place(&mut board), Err(error));
            assert_eq!(board, original);
        }
    }
}
