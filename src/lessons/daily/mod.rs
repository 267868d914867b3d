//! Makes a puzzle for each day, from nothing but its date.
//!
//! 1. The date gives the [`Kind`], the level and the seed.
//! 2. [`layout`] lays out random boards of that kind.
//! 3. [`search`] plays every aimed move on each, and takes the board whose share of winning moves is
//!    nearest to the level's. It then looks for a win with fewer cells, which becomes par.
//! 4. [`hints`] point at those wins.
//!
//! A day's puzzle must never change. So all of this has its own [`shapes`], its own random numbers and
//! its own small [`field`], uses only whole numbers, and counts its work instead of timing it. A test
//! pins a year of puzzles, and checks them with the real engine.

mod field;
mod hints;
mod kind;
mod layout;
mod scene;
mod search;
mod shapes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use chrono::{Datelike, NaiveDate};
pub use kind::Kind;
use search::Solved;
use shapes::Shape;

use super::{
    LessonBoard, LessonError, Puzzle,
    puzzle_table::{HintArea, PuzzleTable},
    seeded::Seeded,
};
use crate::life::{Area, Cells, Pos};

const NAME: &str = "daily";
const DIFFICULTIES: [&str; 7] = ["Easy", "Easy", "Medium", "Medium", "Tricky", "Hard", "Hardest"];

/// Returns the date where the user is.
pub fn today() -> NaiveDate {
    chrono::Local::now().date_naive()
}

/// Returns the day that `name` asks for, if it is `daily` or begins with `daily:`.
pub fn day_named(name: &str) -> Option<Result<NaiveDate, LessonError>> {
    let name = name.trim().to_ascii_lowercase();
    match name.strip_prefix(NAME)? {
        "" => Some(Ok(today())),
        rest => {
            let day = rest.strip_prefix(':')?.parse::<NaiveDate>().ok();
            Some(day.filter(|day| (1970..=9999).contains(&day.year())).ok_or(LessonError::BadDate))
        }
    }
}

pub fn name_of(day: NaiveDate) -> String {
    format!("{NAME}:{day}")
}

/// Returns 0 for Monday, up to 6 for Sunday.
fn level_of(day: NaiveDate) -> usize {
    day.weekday().num_days_from_monday() as usize
}

pub fn difficulty_of(day: NaiveDate) -> &'static str {
    DIFFICULTIES[level_of(day)]
}

/// Each week has every kind, and over seven weeks each kind comes on every weekday.
pub fn kind_of(day: NaiveDate) -> Kind {
    let week = (day.num_days_from_ce() - 1).div_euclid(7);
    Kind::ALL[(level_of(day) as i32 + 3 * week).rem_euclid(7) as usize]
}

pub fn puzzle(day: NaiveDate) -> Result<Arc<Puzzle>, LessonError> {
    let random = &mut Seeded(day.num_days_from_ce() as u64);
    let kind = kind_of(day);
    let Solved { scene, plain_win, best } = search::find_puzzle(kind, level_of(day), random);

    let turn = *random.choose(&shapes::ORIENTATIONS);
    let turned =
        |cells: &[Pos]| Cells::from_iter(cells.iter().map(|&cell| turn.apply_to_cell(cell)));
    let parts = [Area::bounding(scene.live.iter().copied()), scene.target, scene.meeting_place];
    let bounds =
        turn.apply_to_area(parts.into_iter().flatten().fold(scene.zone, Area::union).grown(2));
    let zone = turn.apply_to_area(scene.zone);
    let target = scene.target.map(|target| turn.apply_to_area(target));
    let board = LessonBoard {
        solution: turned(&best),
        ..LessonBoard::new(bounds, turned(&scene.live), Some(zone), target)
    };
    let pieces = plain_win.chunks(scene.stamp.map_or(scene.max_cells, Shape::population));
    let pieces = Vec::from_iter(pieces.map(turned));
    let mut hints = hints::leading_to(&pieces, scene.stamp, (zone, level_of(day)), random);
    let mut brief = scene.brief;
    if best.len() < plain_win.len() && scene.stamp.is_some() {
        hints.push(hints::for_three_stars(&board.solution));
        brief += " Fewer cells, drawn by hand, earn more stars.";
    }
    let hint_areas = (1..).zip(&hints).flat_map(|(number, hint)| {
        hint.areas.iter().map(move |&area| HintArea::new(number, area, bounds))
    });
    let title = format!("{}, {}", kind.title(), day.format("%-d %b"));
    PuzzleTable {
        chapter: day.format("%A %-d %B %Y").to_string(),
        day: Some(day),
        hint: hints[0].text.clone(),
        more_hints: hints[1..].iter().map(|hint| hint.text.clone()).collect(),
        hint_areas: hint_areas.collect(),
        cells: Some(scene.max_cells as u64),
        stamps: scene.stamp.iter().map(|stamp| stamp.slug.into()).collect(),
        answer_after: Some(3),
        speed: Some(16.0),
        ..PuzzleTable::new(title, brief, scene.goal, board)
    }
    .write()
}
