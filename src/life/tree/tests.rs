//! Holds the operations on trees against the same operations on sets of cells.

use std::collections::BTreeSet;

use proptest::{prelude::*, sample::select};

use super::*;
use crate::life::{Bytes, Orientation, Size, arbitrary, naive};

const LIMIT: MemoryLimit = MemoryLimit::DEFAULT;

fn to_set(tree: &Tree) -> BTreeSet<Pos> {
    tree.to_planes(LIMIT).unwrap().live.iter().collect()
}

proptest! {
    #![proptest_config(arbitrary::config(40))]
    #[test]
    fn operations_on_trees_match_those_on_single_cells(
        cells in [arbitrary::scatter(150), arbitrary::scatter(150)],
        by in prop_oneof![arbitrary::position(200), arbitrary::position(1 << 59)],
        orientation in select(Vec::from_iter(crate::life::Lattice::Square.orientations())),
        corners in [arbitrary::position(160), arbitrary::position(160)],
    ) {
        let [a, b] = cells.each_ref().map(|cells| BTreeSet::from_iter(cells.iter()));
        let [tree, other] = cells.each_ref().map(Tree::from_cells);
        prop_assert_eq!((to_set(&tree), tree.population()), (a.clone(), a.len() as u128));
        prop_assert_eq!(tree.bounds(), Area::bounding(a.iter().copied()));
        prop_assert!(a.union(&b).all(|&cell| tree.state_at(cell).has_plane(0) == a.contains(&cell)));

        let area = Area::spanning(corners[0], corners[1]);
        let inside: BTreeSet<_> = a.iter().copied().filter(|&cell| area.contains(cell)).collect();
        prop_assert_eq!(&to_set(&tree.within(area)), &inside);
        prop_assert_eq!(tree.plane_within(area, 0), inside.iter().copied().collect());
        prop_assert_eq!(BTreeSet::from_iter(tree.planes_among(&cells[1]).live.iter()), &a & &b);

        let both = tree.combined(&other, |a, b| a | b, LIMIT).unwrap();
        prop_assert_eq!(to_set(&both), &a | &b);
        prop_assert_eq!(to_set(&both.combined(&tree, |a, b| a & !b, LIMIT).unwrap()), &b - &a);
        let common = both.combined(&tree.within(area), |a, b| a & b, LIMIT).unwrap();
        prop_assert_eq!(to_set(&common), inside);

        let expected = a.iter().map(|&cell| by + orientation.apply_to_offset(cell - Pos::ORIGIN));
        let transformed = tree.transformed(orientation, by - Pos::ORIGIN, LIMIT).unwrap();
        prop_assert_eq!(to_set(&transformed), expected.collect());
    }
}

proptest! {
    #![proptest_config(arbitrary::config(30))]
    #[test]
    fn a_tree_keeps_every_state_as_bit_planes_do(
        cells in [arbitrary::scatter(40), arbitrary::scatter(40)],
        seeds in [arbitrary::state_seeds(), arbitrary::state_seeds()],
        rules in [arbitrary::any_rule(), arbitrary::any_rule()],
        by in arbitrary::position(200),
        area in (arbitrary::position(40), 0..40i64).prop_map(|(at, margin)| Area::of_cell(at).grown(margin)),
    ) {
        let [a, b] = [0, 1].map(|index| arbitrary::with_states(&cells[index], &seeds[index], rules[0]));
        let [tree, other] = [&a, &b].map(Tree::from_planes);
        let planes = |tree: Tree| tree.to_planes(LIMIT).unwrap();
        prop_assert_eq!((tree.population(), tree.bounds()), (a.population().into(), a.bounds()));
        prop_assert!(cells[1].iter().all(|cell| tree.state_at(cell) == a.state_at(cell)));
        prop_assert_eq!(planes(tree.within(area)), a.within(area));
        prop_assert_eq!(planes(tree.restricted_to(rules[1])), a.clone().restricted_to(rules[1]));
        prop_assert_eq!(planes(tree.combined(&other, |a, b| a & !b, LIMIT).unwrap()), a.without(&cells[1]));
        prop_assert_eq!(tree == Tree::from_planes(&a.within(area)), a == a.within(area));

        let mut covered = a.clone();
        covered.overwrite_with(&b);
        prop_assert_eq!(planes(tree.combined(&other, |a, b| a | b, LIMIT).unwrap()), covered);
        let (turn, by) = (Orientation::CLOCKWISE, by - Pos::ORIGIN);
        let turned = a.map(|plane| turn.apply_to_cells(plane).moved(by));
        prop_assert_eq!(planes(tree.transformed(turn, by, LIMIT).unwrap()), turned);
    }
}

#[test]
fn a_tree_of_more_cells_than_64_bits_count_is_edited_without_expanding() {
    let tile = Square::from_rows(naive::drawn("OO/OO").tile(TilePos::default()).unwrap());
    let double =
        |square: Square, level| Square::from_quarters(level, [(); 4].map(|()| square.clone()));
    let blocks = (7..=50).fold(tile, double);
    let blocks = Tree::from_central_quarters(blocks.quarters().clone(), 50, 0).unwrap();
    assert_eq!(blocks.population(), 4 << 88);

    let moved =
        blocks.transformed(Orientation::CLOCKWISE, Offset::new(1_000_003, -77), LIMIT).unwrap();
    assert_eq!(moved.population(), 4 << 88);
    // The area covers whole rows of blocks, and the upper halves of one more row.
    let part =
        blocks.within(Area::from_corner(Pos::new(0, 1), Size::new(64 << 30, (64 << 20) + 1)));
    assert_eq!(part.population(), (4 << 50) + (2 << 30));
    let rest = blocks.combined(&part, |a, b| a & !b, LIMIT).unwrap();
    assert_eq!(rest.population() + part.population(), blocks.population());
    assert!([&moved, &part, &rest].iter().all(|tree| tree.memory() < 200_000));
    assert!(
        blocks
            .transformed(Orientation::IDENTITY, Offset::new(3, 3), MemoryLimit::new(Bytes(4000)))
            .is_err()
    );
}
