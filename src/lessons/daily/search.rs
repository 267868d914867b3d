//! Chooses a board that is as hard as its day should be, and finds its best solution.

use super::{
    field::Field,
    kind::Kind,
    layout::random_scene,
    scene::{MAX_GENERATIONS, Scene},
    shapes::placed_at,
};
use crate::{
    cancel::stop_if_cancelled,
    lessons::{Goal, seeded::Seeded},
    life::Pos,
};

/// How many aimed moves in ten thousand should win, from Monday to Sunday.
const WANTED_SHARES: [usize; 7] = [3000, 2000, 1300, 1000, 800, 550, 350];
/// The same with loose cells, where an aimed move is little better than luck.
const WANTED_SHARES_OF_CELLS: [usize; 7] = [1400, 1000, 720, 600, 500, 400, 300];
/// A board is good enough if its share is within this many percent of the wanted one.
const TOLERANCE: usize = 20;
/// After this many rows have been stepped, the nearest board so far is taken.
const MAX_WORK: usize = 25_000_000;
const LUCK_TRIALS: usize = 500;
/// Monday's is 6.4%, which leaves room for the error of sampling below a true 10%.
const MAX_LUCKY_WINS: [usize; 7] = [32, 30, 24, 24, 24, 24, 24];

pub struct Solved {
    pub scene: Scene,
    /// One of the plain moves that win.
    pub plain_win: Vec<Pos>,
    /// The win with the fewest cells that was found.
    pub best: Vec<Pos>,
}

#[derive(PartialEq)]
enum Outcome {
    Win,
    Loss,
    /// The field is too small, or the time too short, to tell. It counts only as luck.
    Unknown,
}

pub fn find_puzzle(kind: Kind, level: usize, random: &mut Seeded) -> Solved {
    let wanted = if matches!(kind, Kind::OneCell | Kind::Grow) {
        WANTED_SHARES_OF_CELLS
    } else {
        WANTED_SHARES
    }[level];
    let mut search = Search { work: 0 };
    let mut nearest: Option<(usize, Scene, Vec<Pos>)> = None;
    loop {
        stop_if_cancelled();
        if let Some((_, scene, plain_win)) =
            nearest.take_if(|(error, ..)| *error <= TOLERANCE || search.work > MAX_WORK)
        {
            let best = search.without_needless_cells(&scene, plain_win.clone());
            let best = search.smaller_win(&scene, best.len()).unwrap_or(best);
            return Solved { scene, plain_win, best };
        }
        let Some(scene) = random_scene(kind, level, random) else { continue };
        let board = Field::of(&scene.live);
        if search.play(&scene, &board, &[]) != Outcome::Loss {
            continue;
        }
        let moves = search.aimed_moves(&scene, &board);
        let wins = Vec::from_iter(
            moves.iter().filter(|cells| search.play(&scene, &board, cells) == Outcome::Win),
        );
        if wins.is_empty() {
            continue;
        }
        let share = (10_000 * wins.len()).div_ceil(moves.len());
        let error = 100 * share.max(wanted) / share.min(wanted) - 100;
        if nearest.as_ref().is_none_or(|(least, ..)| error < *least)
            && search.is_rarely_won_by_luck(&scene, MAX_LUCKY_WINS[level], random)
        {
            nearest = Some((error, scene, random.choose(&wins).to_vec()));
        }
    }
}

struct Search {
    /// The number of rows that have been stepped.
    work: usize,
}

impl Search {
    /// Returns the plain moves that meet another cell or reach the target, before it is too late to
    /// protect that. A player can see that the others are useless, so they make a puzzle no harder.
    fn aimed_moves(&mut self, scene: &Scene, board: &Field) -> Vec<Vec<Pos>> {
        let is_target_changed = |field: &Field| {
            scene.target.is_some_and(|target| !field.rows_of(target).eq(board.rows_of(target)))
        };
        let mut alone = board.clone();
        let populations = Vec::from_iter((0..MAX_GENERATIONS).map_while(|_| {
            alone.step();
            (!alone.has_overflowed && !is_target_changed(&alone)).then(|| alone.population())
        }));
        let mut moves = scene.plain_moves();
        moves.retain(|cells| {
            // By themselves, stamps keep their population and loose cells die.
            let own = if scene.stamp.is_some() { cells.len() as u64 } else { 0 };
            let generations = if own == 0 { 1 } else { populations.len() };
            let mut field = board.with(cells);
            let mut meetings = populations.iter().take(generations).map_while(|population| {
                self.work += 2 * field.work();
                field.step();
                let meets = field.population() != population + own || is_target_changed(&field);
                (!field.has_overflowed).then_some(meets)
            });
            meetings.any(|meets| meets)
        });
        moves
    }

    /// Plays the scene, whose cells are `board`, with the cells `placed`.
    fn play(&mut self, scene: &Scene, board: &Field, placed: &[Pos]) -> Outcome {
        /// The common oscillators all repeat after this many generations.
        const PERIOD: usize = 6;
        let mut field = board.with(placed);
        let mut hashes = [u64::MAX; PERIOD];
        let mut intact_for = 0;
        let population = field.population();
        let is_delivery = matches!(scene.goal, Goal::Reach { .. });
        let mut has_crashed = false;
        let win =
            |field: &Field| if field.has_overflowed { Outcome::Unknown } else { Outcome::Win };
        for generation in 1..=MAX_GENERATIONS {
            self.work += field.work();
            let hash = field.step();
            let is_settled =
                std::mem::replace(&mut hashes[generation as usize % PERIOD], hash) == hash;
            has_crashed = has_crashed || is_delivery && field.population() != population;
            match (&scene.goal, scene.target) {
                (&Goal::Reach { from, .. }, Some(target))
                    if field.rows_of(target).any(|row| row != 0) =>
                {
                    // The wreck of a crash may reach the target, but that is luck and no delivery.
                    return match generation >= from {
                        true if has_crashed => Outcome::Unknown,
                        true => win(&field),
                        false => Outcome::Loss,
                    };
                }
                (&Goal::Grow { population, .. }, _) if field.population() >= population => {
                    return win(&field);
                }
                (&(Goal::Reach { within, .. } | Goal::Grow { within, .. }), _)
                    if generation < within && !is_settled => {}
                (Goal::Reach { .. } | Goal::Grow { .. }, _) => return Outcome::Loss,
                (Goal::Protect, Some(target)) => {
                    intact_for = if field.rows_of(target).eq(board.rows_of(target)) {
                        intact_for + 1
                    } else {
                        0
                    };
                    if is_settled {
                        return if intact_for >= PERIOD { win(&field) } else { Outcome::Loss };
                    }
                }
                _ if field.has_overflowed => return Outcome::Loss,
                _ if !is_settled => {}
                (Goal::Vanish, _) if field.population() > 0 => return Outcome::Loss,
                (Goal::Make { object }, _)
                    if field.product().is_none_or(|shape| shape.apgcode != object) =>
                {
                    return Outcome::Loss;
                }
                _ => return Outcome::Win,
            }
        }
        if scene.goal == Goal::Stop || intact_for >= PERIOD {
            Outcome::Unknown
        } else {
            Outcome::Loss
        }
    }

    /// Guesses as `Puzzle::random_win_rate` does. A guess that might win counts as a win.
    fn is_rarely_won_by_luck(
        &mut self,
        scene: &Scene,
        max_wins: usize,
        random: &mut Seeded,
    ) -> bool {
        let board = Field::of(&scene.live);
        let stamps = scene.stamp_placements();
        let empty = Vec::from_iter(scene.zone.positions().filter(|&cell| !board.is_alive(cell)));
        let lucky = (0..LUCK_TRIALS).filter(|trial| {
            let count = 1 + random.below(scene.max_cells);
            let guess = match stamps.first().filter(|_| trial % 2 == 0) {
                Some(stamp) => (0..count.div_ceil(stamp.len()))
                    .flat_map(|_| random.choose(&stamps).clone())
                    .collect(),
                None => random.sample(empty.clone(), count),
            };
            self.play(scene, &board, &guess) != Outcome::Loss
        });
        lucky.take(max_wins + 1).count() <= max_wins
    }

    fn without_needless_cells(&mut self, scene: &Scene, mut win: Vec<Pos>) -> Vec<Pos> {
        let board = Field::of(&scene.live);
        for index in (0..win.len()).rev() {
            let cell = win.remove(index);
            if self.play(scene, &board, &win) != Outcome::Win {
                win.insert(index, cell);
            }
        }
        win
    }

    /// Returns a win with fewer than `cells` cells. It tries every group of up to four cells that
    /// fits in a square of 3 x 3, smallest first.
    fn smaller_win(&mut self, scene: &Scene, cells: usize) -> Option<Vec<Pos>> {
        let group_of = |bits: u32| {
            let chosen = (0..9).filter(|bit| bits >> bit & 1 == 1);
            placed_at(chosen.map(|bit| Pos::new(bit % 3, bit / 3)).collect(), Pos::ORIGIN)
        };
        let mut groups =
            Vec::from_iter((1..512).map(group_of).filter(|group| group.len() < cells.min(5)));
        groups.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        groups.dedup();
        let board = Field::of(&scene.live);
        let mut all = groups.iter().flat_map(|group| scene.placements_of(group));
        all.find(|cells| self.play(scene, &board, cells) == Outcome::Win)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(
        debug_assertions,
        ignore = "it searches for 56 puzzles, which release builds do quickly"
    )]
    fn a_player_who_aims_wins_often_on_monday_and_seldom_on_sunday() {
        let shares_at = |level| {
            Vec::from_iter(Kind::ALL.iter().cycle().zip(0..28).map(|(&kind, seed)| {
                let scene = find_puzzle(kind, level, &mut Seeded(seed)).scene;
                let board = Field::of(&scene.live);
                let mut search = Search { work: 0 };
                let moves = search.aimed_moves(&scene, &board);
                let wins =
                    moves.iter().filter(|cells| search.play(&scene, &board, cells) == Outcome::Win);
                100 * wins.count() / moves.len()
            }))
        };
        let [monday, sunday] = [0, 6].map(shares_at);
        assert!(monday.iter().all(|&percent| percent >= 10), "{monday:?}");
        assert!(sunday.iter().all(|&percent| percent <= 7), "{sunday:?}");
    }
}
