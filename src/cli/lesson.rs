//! `lifescope lesson`: check a lesson, and measure how hard its puzzles are.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{CliError, print, print_json, with_progress};
use crate::{
    lessons::{Lesson, LessonError, Puzzle, RANDOM_TRIALS, daily},
    source::{display_name, library_name},
    text::{counted, with_commas},
};

#[derive(clap::Args)]
pub struct LessonArgs {
    /// A lesson file, daily, daily:YYYY-MM-DD, or - for standard input
    file: PathBuf,
    /// Print one JSON object instead of sentences
    #[arg(long)]
    json: bool,
    /// Print the lesson's file, with any solution, instead of checking it
    #[arg(long, conflicts_with = "json")]
    source: bool,
}

/// The output of `--json`. For a tour or a set, the fields of a puzzle are null.
#[derive(Default, Serialize)]
struct LessonJson<'a> {
    title: &'a str,
    solution_wins: Option<bool>,
    par: Option<u64>,
    random_wins: Option<f64>,
    trials: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    puzzles: Vec<Self>,
}

pub fn execute(args: LessonArgs) -> Result<(), CliError> {
    let lesson =
        open(&args.file).map_err(|error| CliError::Lesson(display_name(&args.file), error))?;
    if args.source {
        return print(|out| Ok(out.write_all(lesson.source().as_bytes())?));
    }
    let title = lesson.title();
    let (summary, findings) = match &lesson {
        Lesson::Tour(tour) => {
            let length = counted(tour.steps.len() as u64, "step");
            (LessonJson { title, ..LessonJson::default() }, format!("{title}\nA tour of {length}"))
        }
        Lesson::Puzzle(puzzle) => check(puzzle),
        Lesson::Set(set) => {
            let (puzzles, findings): (Vec<_>, Vec<_>) =
                set.puzzles.iter().map(|puzzle| check(puzzle)).unzip();
            let length = counted(puzzles.len() as u64, "puzzle");
            let findings = format!("{title}\nA set of {length}\n\n{}", findings.join("\n\n"));
            (LessonJson { title, puzzles, ..LessonJson::default() }, findings)
        }
    };
    if args.json {
        return print_json(&summary);
    }
    print(|out| Ok(writeln!(out, "{findings}")?))
}

fn open(path: &Path) -> Result<Lesson, LessonError> {
    match library_name(path).and_then(daily::day_named) {
        Some(day) => daily::puzzle(day?).map(Lesson::Puzzle),
        None if path == "-" => Lesson::read(io::stdin().lock()),
        None => Lesson::read(File::open(path)?),
    }
}

fn check(puzzle: &Puzzle) -> (LessonJson<'_>, String) {
    let solution = &puzzle.board.solution;
    let verdict = puzzle.judge(solution);
    let win_rate = with_progress("guesses", |progress| puzzle.random_win_rate(progress));
    let solution_line = match (counted(solution.population(), "cell"), verdict.won) {
        (cells, true) if puzzle.is_prediction() => format!("The next generation has {cells}."),
        (cells, true) => format!("The stored solution wins with {cells}."),
        _ if solution.is_empty() => "No solution is marked with *.".into(),
        _ => format!("The stored solution loses. {}", verdict.message),
    };
    let findings = format!(
        "{}\n{solution_line}\nPar is {}, of {} allowed.\n{:.2}% of {} random placements win.",
        puzzle.title,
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
        puzzles: Vec::new(),
    };
    (summary, findings)
}
