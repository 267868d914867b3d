//! `lifescope lesson`: check a lesson, and measure how hard its puzzle is.

use std::{io::Write, path::PathBuf};

use serde::Serialize;

use super::{CliError, print, print_json, with_progress};
use crate::{
    lessons::{Lesson, RANDOM_TRIALS},
    source::display_name,
    text::{counted, with_commas},
};

#[derive(clap::Args)]
pub struct LessonArgs {
    /// A lesson file, or - for standard input
    file: PathBuf,
    /// Print one JSON object instead of sentences
    #[arg(long)]
    json: bool,
}

/// The output of `--json`. For a tour, every field but the title is null.
#[derive(Default, Serialize)]
struct LessonJson<'a> {
    title: &'a str,
    solution_wins: Option<bool>,
    par: Option<u64>,
    random_wins: Option<f64>,
    trials: Option<u64>,
}

pub fn execute(args: LessonArgs) -> Result<(), CliError> {
    let lesson = Lesson::open(&args.file)
        .map_err(|error| CliError::Lesson(display_name(&args.file), error))?;
    let (summary, findings) = match &lesson {
        Lesson::Tour(tour) => {
            let length = format!("A tour of {}", counted(tour.steps.len() as u64, "step"));
            (LessonJson { title: &tour.title, ..LessonJson::default() }, length)
        }
        Lesson::Puzzle(puzzle) => {
            let solution = &puzzle.board.solution;
            let verdict = puzzle.judge(solution);
            let win_rate = with_progress("guesses", |progress| puzzle.random_win_rate(progress));
            let solution_line = match (counted(solution.population(), "cell"), verdict.won) {
                (cells, true) => format!("The stored solution wins with {cells}."),
                _ if solution.is_empty() => "No solution is marked with *.".into(),
                _ => format!("The stored solution loses. {}", verdict.message),
            };
            let findings = format!(
                "{solution_line}\nPar is {}, of {} allowed.\n{:.2}% of {} random placements win.",
                counted(puzzle.par, "cell"),
                with_commas(puzzle.max_cells),
                100.0 * win_rate,
                with_commas(RANDOM_TRIALS),
            );
            let summary = LessonJson {
                title: &puzzle.title,
                solution_wins: Some(verdict.won),
                par: Some(puzzle.par),
                random_wins: Some(win_rate),
                trials: Some(RANDOM_TRIALS),
            };
            (summary, findings)
        }
    };
    if args.json {
        return print_json(&summary);
    }
    print(|out| Ok(writeln!(out, "{}\n{findings}", summary.title)?))
}
