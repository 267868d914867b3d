//! Checks the daily puzzles with the real engine, and pins a year of them.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{field::Field, shapes::*, *};
use crate::{
    analysis::Census,
    lessons::Lesson,
    library,
    life::{Orientation, Pattern, naive},
    progress::Progress,
};

fn days(count: usize) -> Vec<NaiveDate> {
    NaiveDate::from_ymd_opt(2027, 1, 1).unwrap().iter_days().take(count).collect()
}

#[test]
fn the_field_steps_as_the_naive_counter_does() {
    let random = &mut Seeded(1);
    for _ in 0..40 {
        let room = Area::of_cell(Pos::ORIGIN).grown(6);
        let cells = random.sample(room.positions().collect(), 70);
        let mut field = Field::of(&cells);
        let mut board = Pattern::from(Cells::from_iter(cells));
        for _ in 0..20 {
            field.step();
            board = naive::step(&board);
            let live = board.live();
            assert!(
                field.population() == live.population()
                    && live.iter().all(|cell| field.is_alive(cell))
            );
        }
    }
}

#[test]
fn each_shape_is_what_it_is_called_and_each_stamp_is_the_librarys() {
    for shape in OBJECTS.into_iter().chain(SPACESHIPS).chain([GLIDER]) {
        let cells = Cells::from_iter(shape.cells(Orientation::IDENTITY, Pos::ORIGIN));
        assert_eq!(Census::take(&cells.into(), 4, u64::MAX).objects[0].apgcode(), shape.apgcode);
    }
    for stamp in OBSTACLES.into_iter().chain([GLIDER, EATER]) {
        let own = library::find(stamp.slug).unwrap().pattern().live().iter().collect();
        assert!(stamp.orientations().contains(&placed_at(own, Pos::ORIGIN)), "{}", stamp.slug);
    }
}

#[test]
fn each_week_has_every_kind_and_no_kind_follows_itself() {
    let kinds = Vec::from_iter(days(400).into_iter().skip(3).map(kind_of));
    assert!(kinds.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(kinds.chunks_exact(7).all(|week| Kind::ALL.iter().all(|kind| week.contains(kind))));
}

#[test]
fn a_name_gives_a_day_or_an_error_or_is_no_daily_name() {
    assert_eq!(day_named("Daily:2027-01-05").unwrap().unwrap(), days(5)[4]);
    assert_eq!(day_named("daily").unwrap().unwrap(), today());
    for name in ["daily:", "daily:2027-02-30", "daily:tomorrow", "daily:-9999-01-01"] {
        assert!(day_named(name).unwrap().is_err(), "{name}");
    }
    assert!(day_named("daily.rle").is_none() && day_named("glider").is_none());
}

/// If this fails, players' calendars and the links that they have sent are broken.
#[test]
#[cfg_attr(
    debug_assertions,
    ignore = "it searches for a year's puzzles, which release builds do quickly"
)]
fn a_year_of_puzzles_is_pinned_and_each_is_won_at_par() {
    let line_for = |&day: &NaiveDate| {
        let puzzle = puzzle(day).unwrap();
        let solution = &puzzle.board.solution;
        assert!(puzzle.judge(solution).won && puzzle.par == solution.population(), "{day}");
        assert!(!puzzle.is_won_by(&Cells::default()), "{day}");
        assert!(puzzle.hints.iter().all(|hint| !hint.areas.is_empty()), "{day}");
        if kind_of(day) == Kind::Deliver {
            let mut board = puzzle.pattern_with(solution);
            let population = board.population();
            board.advance(puzzle.judge(solution).generation).unwrap();
            assert_eq!(board.population(), population, "{day}: the glider has crashed");
        }
        let read = Lesson::parse(Lesson::Puzzle(puzzle.clone()).source()).unwrap();
        assert_eq!(read.puzzles()[0].id, puzzle.id);
        format!("{}\t{}", puzzle.id, puzzle.par)
    };
    let lines: Vec<String> = days(365).par_iter().map(line_for).collect();
    let pinned = include_str!("../../../tests/stored/daily-2027.tsv");
    assert_eq!(lines, Vec::from_iter(pinned.lines()));
    let tasks: HashSet<_> = lines.iter().map(|line| &line["2027-01-01".len()..]).collect();
    assert_eq!(tasks.len(), 365);
}

/// Seven weeks have each kind on each weekday.
#[test]
#[cfg_attr(debug_assertions, ignore = "it runs 100,000 boards, which release builds do quickly")]
fn luck_wins_at_most_a_tenth_and_less_as_the_week_goes_on() {
    let mut totals = [0.0; 7];
    for day in days(49) {
        let luck = puzzle(day).unwrap().random_win_rate(&Progress::default());
        assert!(luck <= 0.1, "{day}: {luck}");
        totals[level_of(day)] += luck;
    }
    assert!([0, 2, 4, 6].map(|level| totals[level]).is_sorted_by(|a, b| a > b), "{totals:?}");
}

#[test]
#[cfg_attr(
    debug_assertions,
    ignore = "it searches for 49 puzzles, which release builds do quickly"
)]
fn a_move_within_the_first_two_hints_frames_wins() {
    for day in days(49) {
        let puzzle = puzzle(day).unwrap();
        let [rough, close] = [0, 1].map(|index| &puzzle.hints[index].areas);
        let cells = |area: &Area| area.size().cell_count();
        assert!(cells(&close[0]) < cells(&rough[0]), "{}", puzzle.title);
        assert!(cells(&rough[0]) < cells(&puzzle.build_area), "{}", puzzle.title);
        assert!(rough.iter().zip(close).all(|(rough, &close)| rough.encloses(close)), "{day}");
        let shapes = match puzzle.stamps.first() {
            Some(stamp) => {
                ORIENTATIONS.map(|turn| turn.apply_to_cells(&stamp.pattern().live())).into()
            }
            None => Vec::from(["O", "OO", "O/O", "O./.O", ".O/O."].map(naive::drawn)),
        };
        let moves_in = |area: Area| {
            let all = area.positions().flat_map(|corner| {
                shapes
                    .iter()
                    .map(move |shape| Cells::from_iter(placed_at(shape.iter().collect(), corner)))
            });
            Vec::from_iter(all.filter(|cells| area.encloses(cells.bounds().unwrap())))
        };
        let mut moves = moves_in(close[0]);
        if let Some(&second) = close.get(1) {
            moves.iter_mut().for_each(|cells| cells.add(&moves_in(second)[0]));
        }
        assert!(moves.iter().any(|cells| puzzle.allows(cells) && puzzle.is_won_by(cells)), "{day}");
    }
}
