//! Lays out a random board for each kind of daily puzzle. The board may have no solution.
//!
//! Boards lie around the origin, and the action runs from the top left to the bottom right. The
//! finished puzzle is turned at random.

use super::{
    field::Field,
    kind::Kind,
    scene::{MAX_GENERATIONS, Scene},
    shapes::{
        BLOCK, EATER, GLIDER, OBJECTS, OBSTACLES, ORIENTATIONS, SPACESHIPS, STILL_LIFES, Shape,
        placed_at,
    },
};
use crate::{
    lessons::{Goal, seeded::Seeded},
    life::{Area, Offset, Orientation, Pos, Size},
    text::listed,
};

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
        Area { min: area.min + -before, max: area.max + after }
    }

    fn spaceship(&mut self) -> Shape {
        *self.random.choose(&SPACESHIPS[..self.by_level([1, 3, 3])])
    }

    /// Until Thursday it is one that a glider meets in the same ways however it is turned.
    fn obstacle(&mut self) -> Shape {
        *self.random.choose(&OBSTACLES[..if self.level <= 3 { 5 } else { OBSTACLES.len() }])
    }

    /// Returns a glider that flies down and to the right, as either of its mirror images.
    fn glider(&mut self, x: i64, y: i64) -> Vec<Pos> {
        let turn = *self.random.choose(&[Orientation::IDENTITY, Orientation::TRANSPOSE]);
        GLIDER.cells(turn, self.near(x, y, 2))
    }

    fn destroy(&mut self) -> Option<Scene> {
        let count = [1, 1, 1, 2, 2, 2, 2][self.level as usize];
        let group =
            self.group(&OBJECTS, count, rectangle(Pos::new(-2, -2), 3 * count + 1, 3 * count + 1))?;
        let brief = format!(
            "Destroy {} with one glider. In the end, no cell may be left.",
            group.description()
        );
        // A long and narrow zone has many lanes, so that each winning lane is a small share.
        let zone = match self.level {
            0..=4 => self.launch_zone(),
            _ => rectangle(self.near(-22, -13, 1), self.random.within(22..=25), 3),
        };
        Some(Scene::new(group.cells, zone, Some(GLIDER), Goal::Vanish, brief))
    }

    fn stop(&mut self) -> Scene {
        let (live, corner, what) = match self.level {
            0 | 1 => (self.glider(-11, -10), self.near(-14, 8, 3), "the glider".into()),
            2..=4 => {
                let ship = self.spaceship();
                let cells = ship.cells(Orientation::IDENTITY, self.near(-16, -7, 2));
                (cells, self.near(-8, 5, 3), format!("the {}", ship.name))
            }
            _ => {
                let pair = [self.glider(-15, -7), self.glider(-8, -14)].concat();
                (pair, self.near(-12, 4, 2), "both gliders".to_owned())
            }
        };
        let [width, height] = self.zone_sides();
        let brief =
            format!("Stop {what} with one glider of your own. In the end, nothing may fly away.");
        let scene =
            Scene::new(live, rectangle(corner, width, height), Some(GLIDER), Goal::Stop, brief);
        Scene { meeting_place: Some(rectangle(Pos::new(0, -7), 6, 10)), ..scene }
    }

    fn deliver(&mut self) -> Option<Scene> {
        let zone = self.launch_zone();
        let side = self.by_level([3, 3, 2]);
        let target = rectangle(self.near(8, 8, 3), side, side);
        let count = [2, 2, 3, 3, 4, 3, 2][self.level as usize];
        let group = self.group(&STILL_LIFES, count, rectangle(Pos::new(-8, -8), 15, 15))?;
        let is_clear =
            |cell: &Pos| !zone.grown(2).contains(*cell) && !target.grown(2).contains(*cell);
        let lane = |cell: Pos| cell.x - cell.y;
        let is_in_the_way = |&cell: &Pos| lane(cell).abs_diff(lane(target.centre())) <= 4;
        (group.cells.iter().all(is_clear) && group.cells.iter().any(is_in_the_way)).then_some(())?;
        let goal = Goal::Reach { from: 0, within: 120 };
        let brief = "Send a glider past the obstacles, to reach the target within 120 generations.";
        let mut live = group.cells;
        if self.level == 6 {
            live.extend(GLIDER.cells(Orientation::FLIP_X, self.near(11, -14, 4)));
        }
        let scene = Scene {
            target: Some(target),
            ..Scene::new(live, zone, Some(GLIDER), goal, brief.into())
        };
        if self.level < 3 {
            return Some(scene);
        }
        let glider = self.glider(0, 0);
        let launches = Vec::from_iter(scene.placements_of(&placed_at(glider, Pos::ORIGIN)));
        let arrival = |cells: &Vec<Pos>| {
            let mut field = Field::of(&scene.live).with(cells);
            let population = field.population();
            let mut flight = (1..=120).map_while(|generation| {
                field.step();
                let has_arrived = field.rows_of(target).any(|row| row != 0);
                (field.population() == population).then_some((generation, has_arrived))
            });
            flight.find_map(|(generation, has_arrived)| has_arrived.then_some(generation))
        };
        let from = self.random.sample(launches, 12).iter().find_map(arrival)?;
        let within = from + 8 - self.level as u64;
        let traffic = if self.level == 6 { " and the glider that crosses its way" } else { "" };
        let brief = format!(
            "Send a glider past the obstacles{traffic}. It must reach the target from generation {from} to {within}, and no sooner."
        );
        Some(Scene { goal: Goal::Reach { from, within }, brief, ..scene })
    }

    /// The days of the week have four different threats, so that a fortnight never repeats one.
    fn protect(&mut self) -> Option<Scene> {
        let is_row = matches!(self.level, 2 | 3 | 6);
        let group = match is_row {
            true => {
                let count = self.random.within(3..=4);
                self.group(&STILL_LIFES, count, rectangle(Pos::new(-8, 4), 20, 1))?
            }
            false => {
                let count = self.random.within(2..=3);
                self.group(&STILL_LIFES, count, rectangle(Pos::new(2, 4), 7, 7))?
            }
        };
        let target = group.bounds.grown(1);
        let (threat, stamp, stamps, task) = match self.level {
            0 | 1 => {
                let stamp = self.obstacle();
                let task = format!("A glider is coming. Put a {} in its way", stamp.name);
                (self.glider(-11, -10), stamp, 1, task)
            }
            2 | 3 => {
                let ship = self.spaceship();
                let stamp = *self.random.choose(&OBSTACLES[..3]);
                let task = format!("A {} is coming. Put a {} in its way", ship.name, stamp.name);
                (ship.cells(Orientation::TRANSPOSE, self.near(0, -16, 2)), stamp, 1, task)
            }
            4 | 5 => {
                let first = self.glider(-9, -9);
                let stream = (0..3).flat_map(|index| {
                    first.iter().map(move |&cell| cell + Offset::new(-4 * index, -4 * index))
                });
                let task = "Three gliders are coming. Put an eater in their way";
                (stream.collect(), EATER, 1, task.into())
            }
            _ => {
                let gliders = [self.glider(-14, -10), self.glider(-5, -12)].concat();
                (gliders, BLOCK, 2, "Two gliders are coming. Put two blocks in their way".into())
            }
        };
        // The zone touches the target, so that a careless crash spills into it.
        let [width, height] = match self.level {
            0 | 1 => [self.random.within(9..=16), self.random.within(5..=8)],
            4 | 5 => [self.random.within(6..=8), self.random.within(5..=6)],
            _ => [self.random.within(16..=22), self.random.within(3..=self.by_level([5, 5, 3]))],
        };
        let middle = self.random.within(if is_row { 0..=3 } else { -4..=7 });
        let zone = rectangle(Pos::new(middle - width / 2, target.min.y - height), width, height);
        let brief = format!("{task}, so that the target stays exactly as it is.");
        let scene =
            Scene::new([group.cells, threat].concat(), zone, Some(stamp), Goal::Protect, brief);
        Some(Scene { target: Some(target), max_cells: stamps * stamp.population(), ..scene })
    }

    fn transform(&mut self) -> Option<Scene> {
        let stamp = self.obstacle();
        let [width, height] = [0; 2].map(|_| self.random.within(7..=10));
        let zone = rectangle(self.near(-2, -2, 4), width, height);
        let (ship, live) = if self.level >= 4 && self.random.below(2) == 0 {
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
        let count = [2, 2, 3, 3, 1, 1, 1][self.level as usize];
        let group =
            self.group(&OBJECTS, count, rectangle(Pos::new(-4, -4), 3 * count + 1, 3 * count + 1))?;
        let zone = self.zone_around(group.bounds);
        let what = if count == 1 { group.description() } else { "the board".into() };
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
            "Add two cells, so that {what} grows to {population} live cells within {within} generations."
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
        let product_of = |cells: &Vec<Pos>| {
            let mut field = Field::of(&scene.live).with(cells);
            let fits = (0..MAX_GENERATIONS).all(|_| (field.step(), !field.has_overflowed).1);
            fits.then(|| field.product())?.filter(|shape| !from.contains(shape))
        };
        let product = self.random.sample(scene.plain_moves(), 40).iter().find_map(product_of)?;
        let brief =
            format!("{}, to leave a {}, or several, and nothing else.", scene.brief, product.name);
        Some(Scene { goal: Goal::Make { object: product.apgcode.into() }, brief, ..scene })
    }
}
