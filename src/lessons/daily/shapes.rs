//! The objects that daily puzzles are made of. Changing any list here would change past puzzles.

use crate::life::{Area, Cells, Offset, Orientation, Pos};

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    /// The library name.
    pub slug: &'static str,
    pub name: &'static str,
    pub apgcode: &'static str,
    /// The rows, with `/` between them.
    picture: &'static str,
}

const fn shape(
    slug: &'static str,
    name: &'static str,
    apgcode: &'static str,
    picture: &'static str,
) -> Shape {
    Shape { slug, name, apgcode, picture }
}

pub const BLOCK: Shape = shape("block", "block", "xs4_33", "OO/OO");
const BEEHIVE: Shape = shape("beehive", "beehive", "xs6_696", ".OO./O..O/.OO.");
const LOAF: Shape = shape("loaf", "loaf", "xs7_2596", ".OO./O..O/.O.O/..O.");
const BOAT: Shape = shape("boat", "boat", "xs5_253", "OO./O.O/.O.");
const TUB: Shape = shape("tub", "tub", "xs4_252", ".O./O.O/.O.");
const POND: Shape = shape("pond", "pond", "xs8_6996", ".OO./O..O/O..O/.OO.");
const SHIP: Shape = shape("ship", "ship", "xs6_356", "OO./O.O/.OO");
const LONG_BOAT: Shape = shape("long-boat", "long boat", "xs7_25ac", "OO../O.O./.O.O/..O.");
const BARGE: Shape = shape("barge", "barge", "xs6_25a4", ".O../O.O./.O.O/..O.");
const MANGO: Shape = shape("mango", "mango", "xs8_69ic", ".OO../O..O./.O..O/..OO.");
pub const EATER: Shape = shape("eater-1", "eater", "xs7_178c", "OO../O.O./..O./..OO");
const BLINKER: Shape = shape("blinker", "blinker", "xp2_7", "OOO");
const TOAD: Shape = shape("toad", "toad", "xp2_7e", ".OOO/OOO.");
const BEACON: Shape = shape("beacon", "beacon", "xp2_318c", "OO../OO../..OO/..OO");
/// It flies down and to the right.
pub const GLIDER: Shape = shape("glider", "glider", "xq4_153", ".O./..O/OOO");

/// These fly to the right.
pub const SPACESHIPS: [Shape; 3] = [
    shape("lwss", "lightweight spaceship", "xq4_6frc", "O..O./....O/O...O/.OOOO"),
    shape("mwss", "middleweight spaceship", "xq4_27dee6", "..O.../O...O./.....O/O....O/.OOOOO"),
    shape(
        "hwss",
        "heavyweight spaceship",
        "xq4_27deee6",
        "..OO.../O....O./......O/O.....O/.OOOOOO",
    ),
];
pub const STILL_LIFES: [Shape; 11] =
    [BLOCK, BEEHIVE, LOAF, BOAT, TUB, POND, SHIP, LONG_BOAT, BARGE, MANGO, EATER];
pub const OBJECTS: [Shape; 14] = [
    BLOCK, BEEHIVE, LOAF, BOAT, TUB, POND, SHIP, LONG_BOAT, BARGE, MANGO, EATER, BLINKER, TOAD,
    BEACON,
];
/// What a puzzle may ask the player to make.
pub const PRODUCTS: [Shape; 8] = [BLOCK, BEEHIVE, LOAF, BOAT, TUB, POND, SHIP, BLINKER];
/// What the player may be given to put in a spaceship's way, the most symmetric first.
pub const OBSTACLES: [Shape; 7] = [BLOCK, TUB, POND, BEEHIVE, BLINKER, LOAF, BOAT];

pub const ORIENTATIONS: [Orientation; 8] = [
    Orientation::IDENTITY,
    Orientation::FLIP_X,
    Orientation::HALF_TURN,
    Orientation::CLOCKWISE,
    Orientation::TRANSPOSE,
    Orientation::new([1, 0], [0, -1]),
    Orientation::new([0, -1], [1, 0]),
    Orientation::new([0, -1], [-1, 0]),
];

impl Shape {
    /// Returns the turned cells in reading order, with their top-left corner at `corner`.
    pub fn cells(self, turn: Orientation, corner: Pos) -> Vec<Pos> {
        let cells = Cells::from_picture(self.picture);
        placed_at(cells.iter().map(|cell| turn.apply_to_cell(cell)).collect(), corner)
    }

    /// Returns the cells of each different orientation, at the origin.
    pub fn orientations(self) -> Vec<Vec<Pos>> {
        let mut all = Vec::from(ORIENTATIONS.map(|turn| self.cells(turn, Pos::ORIGIN)));
        all.sort();
        all.dedup();
        all
    }

    pub fn population(self) -> usize {
        self.picture.matches('O').count()
    }
}

/// Returns `cells` in reading order, moved so that their top-left corner is at `corner`.
pub fn placed_at(mut cells: Vec<Pos>, corner: Pos) -> Vec<Pos> {
    let by =
        Area::bounding(cells.iter().copied()).map_or(Offset::ZERO, |bounds| corner - bounds.min);
    cells.iter_mut().for_each(|cell| *cell = *cell + by);
    cells.sort();
    cells
}
