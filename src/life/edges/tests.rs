//! Holds edges and their notation against Golly's.

use proptest::prelude::*;

use super::*;
use crate::life::{Cells, arbitrary};

/// Draws the board's cells as letters in reading order, inside a ring of the cells that lie beyond.
fn picture_with_ring(edges: &str) -> String {
    let edges: Edges = edges.parse().unwrap();
    let letter = |cell| {
        let index = edges.area().positions().position(|inside| Some(inside) == edges.resolve(cell));
        index.map_or('.', |index| char::from(b'a' + index as u8))
    };
    let letters: Vec<char> = edges.area().grown(1).positions().map(letter).collect();
    let rows = letters.chunks(edges.size().width as usize + 2).map(String::from_iter);
    rows.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_cells_beyond_are_the_ones_that_golly_puts_there() {
    for (edges, ring) in [
        ("P3,2", "..... .abc. .def. ....."),
        ("T3,2", "fdefd cabca fdefd cabca"),
        ("T3+1,2", "efdef cabca fdefd abcab"),
        ("T2,3+1", "defa fabc bcde defa fabc"),
        ("K3*,2", "dfedf cabca fdefd acbac"),
        ("K2,3*", "befa fabe dcdc befa fabe"),
        ("K4*+1,2", "hgfehg dabcda hefghe dcbadc"),
        ("K3,4*+1", "ljklj iabcg fdefd cghia ljklj iabcg"),
        ("C3,2", "afedc fabcd cdefa dcbaf"),
        ("S2", "aacb aabc bcdd cbdd"),
    ] {
        assert_eq!(picture_with_ring(edges), ring, "{edges}");
    }
}

#[test]
fn spellings_come_out_as_gollys_do() {
    for (text, canonical) in [
        ("k10", "K10,10*"),
        ("K10*", "K10*,10"),
        ("K9*+1,8", "K9*,8"),
        ("K10*-2,8", "K10*+1,8"),
        ("T10+13,8", "T10+3,8"),
        ("T10-13,8", "T10-3,8"),
        ("T10+10,8", "T10,8"),
        ("c10", "C10,10"),
    ] {
        assert_eq!(text.parse::<Edges>().unwrap().to_string(), canonical);
    }
    for (text, cause) in [
        ("K10+1,8", "star"),
        ("K10*,8*", "one twisted pair"),
        ("T10*,8", "Klein"),
        ("T10+1,8+1", "one pair"),
        ("T10+1,0", "endless"),
        ("C10,0", "endless"),
        ("S10,8", "as high"),
        ("P10+1,8", "shifted"),
        ("T10+,8", "cannot read"),
    ] {
        let message = text.parse::<Edges>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

proptest! {
    #![proptest_config(arbitrary::config(200))]
    #[test]
    fn resolving_areas_and_outside_copies_agree_with_single_cells(
        edges in arbitrary::any_edges()
            .prop_filter("finite", |edges| edges.size().cell_count() > 0),
        corners in [arbitrary::position(70), arbitrary::position(70)],
    ) {
        prop_assert_eq!(edges.to_string().parse(), Ok(edges));
        let board = edges.area();
        let near = match edges.boundary() {
            Some(Boundary::Shifted { .. }) => 1,
            _ => board.size().width.min(board.size().height) as i64 - 1,
        };
        if let Some(area) = Area::spanning(corners[0], corners[1]).intersection(board.grown(near)) {
            let expected: Cells = area.positions().filter_map(|cell| edges.resolve(cell)).collect();
            let found: Cells = edges.resolve_area(area).flat_map(Area::positions).collect();
            prop_assert_eq!(found, expected);
        }
        for outside in board.grown(1).positions().filter(|&cell| !board.contains(cell)) {
            let Some(cell) = edges.resolve(outside) else { continue };
            prop_assert!(edges.outside_copies(cell).any(|copy| copy == outside));
            prop_assert!(edges.outside_copies(cell).all(|copy| edges.resolve(copy) == Some(cell)));
        }
    }
}
