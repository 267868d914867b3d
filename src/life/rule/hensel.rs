//! Hensel's letters: a name for each arrangement of neighbours, up to rotation and reflection.

use super::Neighbourhood;

/// For 1 to 4 neighbours, each letter with one of its arrangements.
#[rustfmt::skip]
const SHAPES: [&[(char, u8)]; 4] = [
    &[('c', 0x02), ('e', 0x01)],
    &[('a', 0x03), ('c', 0x0A), ('e', 0x05), ('i', 0x11), ('k', 0x09), ('n', 0x22)],
    &[
        ('a', 0x07), ('c', 0x2A), ('e', 0x15), ('i', 0x0E), ('j', 0x0D),
        ('k', 0x25), ('n', 0x0B), ('q', 0x23), ('r', 0x13), ('y', 0x29),
    ],
    &[
        ('a', 0x0F), ('c', 0xAA), ('e', 0x55), ('i', 0x1B), ('j', 0x35), ('k', 0x2D), ('n', 0x2E),
        ('q', 0x27), ('r', 0x17), ('t', 0x39), ('w', 0x36), ('y', 0x2B), ('z', 0x33),
    ],
];

/// For 2 and 3 of a hexagon's neighbours: ortho, meta and para, as in chemistry.
const HEXAGONAL_SHAPES: [&[(char, u8)]; 3] =
    [&[], &[('m', 0x09), ('o', 0x05), ('p', 0x11)], &[('m', 0x45), ('o', 0x0D), ('p', 0x49)]];
/// The bits of a hexagon's neighbours, in order round it.
const HEXAGONAL_RING: [u8; 6] = [0, 2, 3, 4, 6, 7];

/// Returns the letters for `count` neighbours, each with one of its arrangements. A count that has
/// only one arrangement has no letters.
pub fn letters(neighbourhood: Neighbourhood, count: u32) -> impl Iterator<Item = (char, u8)> {
    let rows: &[_] = match neighbourhood {
        Neighbourhood::Moore => &SHAPES,
        Neighbourhood::Hexagonal => &HEXAGONAL_SHAPES,
        Neighbourhood::VonNeumann => &[],
    };
    // Above half, a letter names the arrangement of the dead neighbours.
    let dead = neighbourhood.size().saturating_sub(count);
    let (row, invert) = if count > dead { (dead, neighbourhood.mask()) } else { (count, 0) };
    let shapes = row.checked_sub(1).and_then(|index| rows.get(index as usize));
    shapes.into_iter().copied().flatten().map(move |&(letter, around)| (letter, around ^ invert))
}

/// Returns all rotations and reflections of an arrangement.
pub fn images(neighbourhood: Neighbourhood, around: u8) -> impl Iterator<Item = u8> {
    let (ring, turn): (&[u8], _) = match neighbourhood {
        Neighbourhood::Hexagonal => (&HEXAGONAL_RING, 1),
        _ => (&[0, 1, 2, 3, 4, 5, 6, 7], 2),
    };
    let size = ring.len();
    let image = move |start: usize, step: usize| {
        (0..size).map(|at| (around >> ring[at] & 1) << ring[(start + step * at) % size]).sum()
    };
    (0..size).step_by(turn).flat_map(move |start| [image(start, 1), image(start, size - 1)])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_arrangement_has_exactly_one_letter() {
        for (neighbourhood, counts) in
            [(Neighbourhood::Moore, 1..8), (Neighbourhood::Hexagonal, 2..5)]
        {
            for count in counts {
                let mut named: Vec<u8> = letters(neighbourhood, count)
                    .flat_map(|(_, around)| images(neighbourhood, around).collect::<BTreeSet<_>>())
                    .collect();
                named.sort_unstable();
                assert_eq!(named, neighbourhood.arrangements(count).collect::<Vec<_>>());
            }
        }
    }
}
