//! Lays out a random board for each kind of daily puzzle. The board may have no solution.
//!
//! Boards lie around the origin, and the action runs from the top left to the bottom right. The
//! finished puzzle is turned at random.

use super::{
    field::Field,
    shapes::{
        BLOCK, GLIDER, OBJECTS, OBSTACLES, ORIENTATIONS, SPACESHIPS, STILL_LIFES, Shape, placed_at,
    },
};
use crate::{
    lessons::{Goal, seeded::Seeded},
    life::{Area, Offset, Orientation, Pos, Size},
    text::listed,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Destroy,
    Protect,
    Deliver,
    OneCell,
    Stop,
    Transform,
    Grow,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Destroy,
        Self::Protect,
        Self::Deliver,
        Self::OneCell,
        Self::Stop,
        Self::Transform,
        Self::Grow,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Destroy => "Destroy this",
            Self::Protect => "Protect it",
            Self::Deliver => "Deliver a glider",
            Self::OneCell => "Just one cell",
            Self::Stop => "Stop that ship",
            Self::Transform => "This into that",
            Self::Grow => "Make it grow",
        }
    }
}

pub struct Scene {
    pub live: Vec<Pos>,
    pub zone: Area,
    pub target: Option<Area>,
    /// Empty room that the board shows, because a crash happens there.
    pub meeting_place: Option<Area>,
    pub stamp: Option<Shape>,
    pub max_cells: usize,
    pub goal: Goal,
    pub brief: String,
}

/// A win must be clear by this generation, so that the player can watch it happen.
pub const MAX_GENERATIONS: u64 = 160;

impl Scene {
    fn new(live: Vec<Pos>, zone: Area, stamp: Option<Shape>, goal: Goal, brief: String) -> Self {
        let max_cells = stamp.map_or(1, Shape::population);
        Self { live, zone, target: None, meeting_place: None, stamp, max_cells, goal, brief }
    }

    /// Returns each way to put `shape`, whose corner is the origin, on empty cells of the zone.
    pub fn placements_of(&self, shape: &[Pos]) -> impl Iterator<Item = Vec<Pos>> {
        let board = Field::of(&self.live);
        let all = self.zone.positions().map(|corner| placed_at(shape.to_vec(), corner));
        all.filter(move |cells| {
            cells.iter().all(|&cell| self.zone.contains(cell) && !board.is_alive(cell))
        })
    }

    /// Returns each way to place one stamp.
    pub fn stamp_placements(&self) -> Vec<Vec<Pos>> {
        let shapes = Vec::from_iter(self.stamp.into_iter().flat_map(Shape::orientations));
        shapes.iter().flat_map(|shape| self.placements_of(shape)).collect()
    }

    /// Returns the moves that a player would try first: with the stamps, or else with touching cells.
    pub fn plain_moves(&self) -> Vec<Vec<Pos>> {
        let pair = |dx, dy| placed_at(vec![Pos::ORIGIN, Pos::new(dx, dy)], Pos::ORIGIN);
        let stamps = self.stamp_placements();
        match (self.stamp.map(Shape::population), self.max_cells) {
            (None, 1) => self.placements_of(&[Pos::ORIGIN]).collect(),
            (None, _) => [pair(1, 0), pair(0, 1), pair(1, 1), pair(-1, 1)]
                .iter()
                .flat_map(|pair| self.placements_of(pair))
                .collect(),
            (Some(cells), allowed) if cells == allowed => stamps,
            (Some(_), _) => {
                let pairs = stamps.iter().enumerate().flat_map(|(index, second)| {
                    stamps[..index].iter().map(move |first| (first, second))
                });
                let apart =
                    pairs.filter(|(first, second)| (first[0] - second[0]).chebyshev_length() > 3);
                apart.map(|(first, second)| [&first[..], second].concat()).collect()
            }
        }
    }
}

pub fn random_scene(kind: Kind, level: usize, random: &mut Seeded) -> Option<Scene> {
    let mut layout = Layout { level: level as i64, random };
    match kind {
        Kind::Destroy => layout.destroy(),
        Kind::Protect => layout.protect(),
        Kind::Deliver => layout.deliver(),
        Kind::OneCell => layout.one_cell(),
        Kind::Stop => Some(layout.stop()),
        Kind::Transform => layout.transform(),
        Kind::Grow => layout.grow(),
    }
}

/// Objects that stand apart from each other.
struct Group {
    cells: Vec<Pos>,
    shapes: Vec<Shape>,
    bounds: Area,
}

impl Group {
    /// For example: `the beehive and the block`.
    fn description(&self) -> String {
        let mut names = Vec::from_iter(self.shapes.iter().map(|shape| shape.name));
        names.sort_unstable();
        names.dedup();
        if names.len() < self.shapes.len() {
            return "everything".into();
        }
        listed(names.into_iter().map(|name| format!("the {name}")))
    }
}

struct Layout<'a> {
    /// From 0 for Monday to 6 for Sunday.
    level: i64,
    random: &'a mut Seeded,
}

fn rectangle(corner: Pos, width: i64, height: i64) -> Area {
    Area::from_corner(corner, Size::new(width as u64, height as u64))
}

impl Layout<'_> {
    fn near(&mut self, x: i64, y: i64, spread: i64) -> Pos {
        Pos::new(x + self.random.within(-spread..=spread), y + self.random.within(-spread..=spread))
    }

    /// Returns one of the three choices, for the easy, the middling or the hard days.
    fn by_level<T: Copy>(&self, choices: [T; 3]) -> T {
        choices[[0, 0, 1, 1, 1, 2, 2][self.level as usize]]
    }

    /// Places `count` of `shapes`, each with its corner in `room`.
    fn group(&mut self, shapes: &[Shape], count: i64, room: Area) -> Option<Group> {
        let corners = Vec::from_iter(room.positions());
        let mut cells: Vec<Pos> = Vec::new();
        let mut placed = Vec::new();
        for _ in 0..40 {
            let shape = *self.random.choose(shapes);
            let own =
                shape.cells(*self.random.choose(&ORIENTATIONS), *self.random.choose(&corners));
            // An oscillator reaches beyond the cells of this phase.
            let swings = placed.iter().chain([&shape]).filter(|shape| !STILL_LIFES.contains(shape));
            let gap = 2 + swings.count().min(2) as i64;
            if own
                .iter()
                .all(|&cell| cells.iter().all(|&other| (cell - other).chebyshev_length() > gap))
            {
                cells.extend(own);
                placed.push(shape);
            }
            if placed.len() as i64 == count {
                return Some(Group {
                    bounds: Area::bounding(cells.iter().copied())?,
                    cells,
                    shapes: placed,
                });
            }
        }
        None
    }

    fn zone_sides(&mut self) -> [i64; 2] {
        [0; 2].map(|_| 5 + self.level / 2 + self.random.within(0..=2))
    }

    /// Returns a zone from which a glider can fly to the origin.
    fn launch_zone(&mut self) -> Area {
        let [width, height] = self.zone_sides();
        let gap = self.random.within(6..=9);
        rectangle(self.near(-gap - width, -gap - height, 3), width, height)
    }

    /// Returns a zone that has `area` in it.
    fn zone_around(&mut self, area: Area) -> Area {
        let [before, after] = [0; 2].map(|_| self.near(2, 2, 1) - Pos::ORIGIN);
        let margin = |by: Offset| Offset::new(by.dx.min(2), by.dy.min(2));
        Area { min: area.min + -margin(before), max: area.max + margin(after) }
    }

    fn spaceship(&mut self) -> Shape {
        *self.random.choose(&SPACESHIPS[..self.by_level([1, 2, 3])])
    }

    /// Returns a glider that flies down and to the right, as either of its mirror images.
    fn glider(&mut self, x: i64, y: i64) -> Vec<Pos> {
        let turn = *self.random.choose(&[Orientation::IDENTITY, Orientation::TRANSPOSE]);
        GLIDER.cells(turn, self.near(x, y, 2))
    }

    fn destroy(&mut self) -> Option<Scene> {
        let count = [1, 1, 1, 2, 2, 2, 3][self.level as usize];
        let group =
            self.group(&OBJECTS, count, rectangle(Pos::new(-2, -2), 3 * count + 1, 3 * count + 1))?;
        let brief = format!(
            "Destroy {} with one glider. In the end, no cell may be left.",
            group.description()
        );
        Some(Scene::new(group.cells, self.launch_zone(), Some(GLIDER), Goal::Vanish, brief))
    }

    fn stop(&mut self) -> Scene {
        let is_glider = self.random.below(6) as i64 >= self.level + 2;
        let ship = if is_glider { GLIDER } else { self.spaceship() };
        let (live, corner) = match is_glider {
            true => (self.glider(-11, -10), self.near(-12, 4, 2)),
            false => {
                (ship.cells(Orientation::IDENTITY, self.near(-16, -7, 2)), self.near(-8, 5, 3))
            }
        };
        let [width, height] = self.zone_sides();
        let brief =
            format!("Stop the {} with a glider. In the end, nothing may fly away.", ship.name);
        let scene =
            Scene::new(live, rectangle(corner, width, height), Some(GLIDER), Goal::Stop, brief);
        Scene { meeting_place: Some(rectangle(Pos::new(0, -7), 6, 10)), ..scene }
    }

    fn deliver(&mut self) -> Option<Scene> {
        let zone = self.launch_zone();
        let side = self.by_level([3, 3, 2]);
        let target = rectangle(self.near(8, 8, 3), side, side);
        let count = 2 + self.level / 2;
        let group = self.group(&STILL_LIFES, count, rectangle(Pos::new(-8, -8), 15, 15))?;
        let is_clear =
            |cell: &Pos| !zone.grown(2).contains(*cell) && !target.grown(2).contains(*cell);
        let lane = |cell: Pos| cell.x - cell.y;
        let is_in_the_way = |&cell: &Pos| lane(cell).abs_diff(lane(target.centre())) <= 4;
        (group.cells.iter().all(is_clear) && group.cells.iter().any(is_in_the_way)).then_some(())?;
        let goal = Goal::Reach { from: 0, within: 120 };
        let brief = "Send a glider past the obstacles, to reach the target within 120 generations.";
        let scene = Scene {
            target: Some(target),
            ..Scene::new(group.cells, zone, Some(GLIDER), goal, brief.into())
        };
        if self.level < 4 {
            return Some(scene);
        }
        let from = self.find_in_future(&scene, 120, |field, generation| {
            field.rows_of(target).any(|row| row != 0).then_some(generation)
        })?;
        let within = from + 8 - self.level as u64;
        let brief = format!(
            "Send a glider past the obstacles. It must reach the target from generation {from} to {within}, and no sooner."
        );
        Some(Scene { goal: Goal::Reach { from, within }, brief, ..scene })
    }

    fn protect(&mut self) -> Option<Scene> {
        let count = self.random.within(3..=4);
        let group = self.group(&STILL_LIFES, count, rectangle(Pos::new(-8, 4), 20, 1))?;
        let target = group.bounds.grown(1);
        let mut stamp = *self.random.choose(&OBSTACLES);
        let mut stamps = 1;
        let (threat, what) = match self.level {
            0..=2 => (self.glider(-10, -12), "A glider is".into()),
            3..=4 => {
                let ship = self.spaceship();
                (
                    ship.cells(Orientation::TRANSPOSE, self.near(0, -16, 2)),
                    format!("A {} is", ship.name),
                )
            }
            _ => {
                stamp = BLOCK;
                stamps = 2;
                let mut gliders = self.glider(-14, -10);
                gliders.extend(self.glider(-5, -12));
                (gliders, "Two gliders are".into())
            }
        };
        // The zone touches the target, so that a careless crash spills into it.
        let width = self.random.within(self.by_level([16, 16, 19])..=22);
        let height = self.random.within(3..=self.by_level([5, 5, 3]));
        let left = self.random.within(-1..=1) + self.by_level([2, 2, 1]) - width / 2;
        let zone = rectangle(Pos::new(left, target.min.y - height), width, height);
        let brief = format!(
            "{what} coming. Put something in the way, so that the target stays exactly as it is."
        );
        let scene =
            Scene::new([group.cells, threat].concat(), zone, Some(stamp), Goal::Protect, brief);
        Some(Scene { target: Some(target), max_cells: stamps * stamp.population(), ..scene })
    }

    fn transform(&mut self) -> Option<Scene> {
        let stamp = *self.random.choose(&OBSTACLES);
        let [width, height] = [0; 2].map(|_| 6 + self.level / 2 + self.random.within(0..=1));
        let zone = rectangle(self.near(-3, -3, 2), width, height);
        let (ship, live) = if self.level >= 3 && self.random.below(2) == 0 {
            let ship = self.spaceship();
            (ship, ship.cells(Orientation::IDENTITY, self.near(-17, -2, 1)))
        } else {
            (GLIDER, self.glider(-12, -12))
        };
        let task =
            format!("A crash can build things. Put a {} in the {}'s way", stamp.name, ship.name);
        let scene = Scene::new(live, zone, Some(stamp), Goal::Vanish, task);
        self.asking_for_product(Scene { meeting_place: Some(zone.grown(2)), ..scene }, &[stamp])
    }

    fn one_cell(&mut self) -> Option<Scene> {
        let count = [1, 2, 2, 2, 3, 3, 3][self.level as usize]
            + self.random.within(0..=1) * i64::from(self.level % 6 == 0);
        let group = self.group(
            &STILL_LIFES,
            count,
            rectangle(Pos::new(-5, -5), 2 * count + 3, 2 * count + 3),
        )?;
        let task = "One cell can change everything. Add just one".to_owned();
        let zone = self.zone_around(group.bounds);
        let scene = Scene {
            meeting_place: Some(zone.grown(2)),
            ..Scene::new(group.cells, zone, None, Goal::Vanish, task)
        };
        match self.random.below(3) {
            0 => self.asking_for_product(scene, &group.shapes),
            _ => Some(Scene {
                brief: format!("{}, so that in the end no cell is left.", scene.brief),
                ..scene
            }),
        }
    }

    fn grow(&mut self) -> Option<Scene> {
        let within = 10 * self.random.within(3..=6) as u64;
        let count = self.by_level([2, 2, 3]);
        let group =
            self.group(&OBJECTS, count, rectangle(Pos::new(-4, -4), 3 * count + 1, 3 * count + 1))?;
        let zone = self.zone_around(group.bounds);
        let mut scene = Scene::new(group.cells, zone, None, Goal::Vanish, String::new());
        let peak = |scene: &Scene, cells: &Vec<Pos>| {
            let mut field = Field::of(&scene.live).with(cells);
            (0..within).map(|_| (field.step(), field.population()).1).max().unwrap_or(0)
        };
        // One cell must not be enough, or this would be another kind of puzzle.
        let with_one_cell = scene.plain_moves().iter().map(|cells| peak(&scene, cells)).max()?;
        scene.max_cells = 2;
        let moves = scene.plain_moves();
        let peaks = Vec::from_iter(
            (0..4 + 4 * self.level).map(|_| peak(&scene, self.random.choose(&moves))),
        );
        let population =
            (peaks.into_iter().max()? / 5 * 5).max(with_one_cell + 1).max(30).next_multiple_of(5);
        let brief = format!(
            "Add two cells, so that the board grows to {population} live cells within {within} generations."
        );
        Some(Scene {
            goal: Goal::Grow { population, within },
            brief,
            meeting_place: Some(zone.grown(4)),
            ..scene
        })
    }

    /// Sets the goal of making what some move does make, which must be none of the shapes `from`.
    fn asking_for_product(&mut self, scene: Scene, from: &[Shape]) -> Option<Scene> {
        let product = self.find_in_future(&scene, MAX_GENERATIONS, |field, generation| {
            (generation == MAX_GENERATIONS)
                .then(|| field.product())?
                .filter(|shape| !from.contains(shape))
        })?;
        let brief =
            format!("{}, to leave a {}, or several, and nothing else.", scene.brief, product.name);
        Some(Scene { goal: Goal::Make { object: product.apgcode.into() }, brief, ..scene })
    }

    /// Plays some random moves, and returns the first thing that `look` finds in any generation.
    fn find_in_future<T>(
        &mut self,
        scene: &Scene,
        generations: u64,
        look: impl Fn(&Field, u64) -> Option<T>,
    ) -> Option<T> {
        self.random.sample(scene.plain_moves(), 40).iter().find_map(|cells| {
            let mut field = Field::of(&scene.live).with(cells);
            let mut found = None;
            for generation in 1..=generations {
                field.step();
                found = look(&field, generation);
                if found.is_some() || field.has_overflowed {
                    break;
                }
            }
            found
        })
    }
}
