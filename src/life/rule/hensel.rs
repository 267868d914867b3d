//! Hensel's letters: a name for each arrangement of neighbours, up to rotation and reflection.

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

/// Returns the letters for `count` neighbours, each with one of its arrangements. The counts 0 and
/// 8 have no letters.
pub fn letters(count: u32) -> impl Iterator<Item = (char, u8)> {
    // Above four, a letter names the arrangement of the dead neighbours.
    let (row, invert) = if count > 4 { (8 - count, u8::MAX) } else { (count, 0) };
    let shapes = row.checked_sub(1).map_or(&[][..], |index| SHAPES[index as usize]);
    shapes.iter().map(move |&(letter, around)| (letter, around ^ invert))
}

/// Returns all rotations and reflections of an arrangement.
pub fn images(around: u8) -> impl Iterator<Item = u8> {
    let mirrored = around.reverse_bits().rotate_left(1);
    (0..4).flat_map(move |turns| [around.rotate_left(2 * turns), mirrored.rotate_left(2 * turns)])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::life::Neighbourhood;

    #[test]
    fn each_arrangement_has_exactly_one_letter() {
        for count in 1..8 {
            let mut named: Vec<u8> = letters(count)
                .flat_map(|(_, around)| images(around).collect::<BTreeSet<_>>())
                .collect();
            named.sort_unstable();
            assert_eq!(named, Neighbourhood::Moore.arrangements(count).collect::<Vec<_>>());
        }
    }
}
