//! The player's best solution to each puzzle, which is stored between runs of the program.

use std::collections::BTreeMap;

use bevy::prelude::*;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{
    app::{boards::PuzzleHelp, settings::records::Record},
    lessons::{self, Puzzle},
    life::{Cells, Pos},
};

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Scores {
    /// The highest round of practice that has been won.
    pub practice_rounds: u32,
    /// The scores of version 1, by title, until a puzzle with that title claims its own.
    #[serde(rename = "best")]
    unclaimed: BTreeMap<String, u64>,
    /// The scores by [`Puzzle::id`].
    pub puzzles: BTreeMap<String, Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Score {
    /// The fewest cells with which the puzzle has been won.
    pub cells: u64,
    pub stars: u8,
    /// The columns and rows of those cells. Version 1 did not keep them.
    solution: Option<Vec<[i64; 2]>>,
    pub first_win: Option<FirstWin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FirstWin {
    pub day: NaiveDate,
    /// The number of different tries, including the one that won.
    pub tries: u64,
    pub help: PuzzleHelp,
}

impl Score {
    pub fn solution(&self) -> Option<Cells> {
        Some(self.solution.as_ref()?.iter().map(|&[x, y]| Pos::new(x, y)).collect())
    }
}

impl Scores {
    pub fn of(&self, puzzle: &Puzzle) -> Option<&Score> {
        self.puzzles.get(&puzzle.id)
    }

    /// Returns the score for a day's puzzle, without the work of making that puzzle.
    pub fn of_day(&self, day: NaiveDate) -> Option<&Score> {
        let prefix = format!("{day}-");
        let (id, score) = self.puzzles.range(prefix.clone()..).next()?;
        id.starts_with(&prefix).then_some(score)
    }

    /// Counts the days in a row, up to today or yesterday, whose puzzles were won on time.
    pub fn streak(&self, today: NaiveDate) -> u64 {
        let is_won_on_time = |day: &NaiveDate| {
            self.of_day(*day).and_then(|score| score.first_win).is_some_and(|win| win.day <= *day)
        };
        let days = std::iter::successors(Some(today), NaiveDate::pred_opt);
        let days = days.skip(usize::from(!is_won_on_time(&today)));
        days.take_while(is_won_on_time).count() as u64
    }

    pub fn record(&mut self, puzzle: &Puzzle, placed: &Cells, win: FirstWin) {
        if let Some(round) = puzzle.round {
            return self.practice_rounds = self.practice_rounds.max(round);
        }
        let cells = placed.population();
        let solution = Some(placed.iter().map(|Pos { x, y }| [x, y]).collect());
        self.add(
            &puzzle.id,
            Score { cells, stars: puzzle.stars(cells), solution, first_win: Some(win) },
        );
    }

    /// Gives `puzzle` the score that version 1 kept under its title, if there is one.
    pub fn claim(&mut self, puzzle: &Puzzle) {
        if let Some(cells) = self.unclaimed.remove(&puzzle.title) {
            self.add(
                &puzzle.id,
                Score { cells, stars: puzzle.stars(cells), solution: None, first_win: None },
            );
        }
    }

    fn add(&mut self, id: &str, new: Score) {
        let best = self.puzzles.entry(id.to_owned()).or_insert(new.clone());
        let first_win = best.first_win.into_iter().chain(new.first_win).min_by_key(|win| win.day);
        if (new.cells, new.solution.is_none()) < (best.cells, best.solution.is_none()) {
            *best = new;
        }
        best.first_win = first_win;
    }
}

impl Record for Scores {
    const FILE: &str = "progress.toml";
    const VERSION: u32 = 2;

    fn upgraded(mut self) -> Self {
        // Version 1 had no predictions, so a score with the title of one is another puzzle's.
        lessons::puzzles()
            .filter(|puzzle| !puzzle.is_prediction())
            .for_each(|puzzle| self.claim(puzzle));
        self
    }

    fn merged_with(mut self, saved: &Self, on_disk: Self) -> Self {
        self.practice_rounds = self.practice_rounds.max(on_disk.practice_rounds);
        on_disk.puzzles.into_iter().for_each(|(id, score)| self.add(&id, score));
        // What this window has read and no longer has, it has claimed.
        for (title, cells) in
            on_disk.unclaimed.into_iter().filter(|old| !saved.unclaimed.contains_key(&old.0))
        {
            let best = self.unclaimed.entry(title).or_insert(cells);
            *best = cells.min(*best);
        }
        self
    }
}
