//! `lifescope identify`: say what a pattern is.

use std::{io::Write, path::PathBuf};

use serde::Serialize;

use super::{Failure, load, options::Reading, print, print_json, with_progress};
use crate::{
    analysis::{Bounds, Outcome, Report, identify},
    library::{self, describe, name_of},
    life::{Offset, Rule},
    text::{counted, grouped, parse_count},
};

#[derive(clap::Args)]
pub struct Args {
    /// A pattern file, a library name such as acorn, or - for standard input
    file: PathBuf,
    /// Print one JSON object instead of sentences
    #[arg(long)]
    json: bool,
    /// Give up after this many generations
    #[arg(long, value_name = "N", default_value_t = Bounds::DEFAULT.generations, value_parser = parse_count)]
    max_generations: u64,
    /// Give up once the pattern has gained this many cells
    #[arg(long, value_name = "CELLS", default_value_t = Bounds::DEFAULT.growth, value_parser = parse_count)]
    max_growth: u64,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Summary {
    kind: &'static str,
    period: Option<u64>,
    dx: i64,
    dy: i64,
    lifespan: Option<u64>,
    population: u64,
    objects: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let pattern = load(&args.file, args.reading.into())?
        .document
        .state
        .into_pattern(args.reading.max_memory)?;
    let bounds = Bounds {
        generations: args.max_generations,
        growth: args.max_growth,
        memory: args.reading.max_memory,
    };
    let report = with_progress("generations", |progress| identify(&pattern, bounds, progress))?;
    if args.json {
        return print_json(&summarise(&report, pattern.rule));
    }
    print(|out| {
        if let Some(entry) = library::entry_like(&pattern)
            .filter(|_| !matches!(report.outcome, Outcome::Periodic(_)))
        {
            writeln!(out, "{}", entry.name())?;
        }
        writeln!(out, "{}", headline(&report, bounds))?;
        for tally in report.census.tallies() {
            let (object, code) = (&tally.example, tally.example.apgcode());
            let suffix =
                name_of(code, pattern.rule).map(|_| format!(" ({code})")).unwrap_or_default();
            writeln!(
                out,
                "{:>7}  {}{suffix}",
                grouped(tally.count),
                describe(object, pattern.rule)
            )?;
        }
        Ok(())
    })
}

fn headline(report: &Report, bounds: Bounds) -> String {
    let (when, cells) = (grouped(report.lifespan), counted(report.population, "cell"));
    match report.outcome {
        Outcome::Periodic(cycle) if cycle.moves() => {
            format!("A {cycle}, period {}: {cells}", cycle.period)
        }
        Outcome::Periodic(cycle) if cycle.period == 1 => format!("A still life: {cells}"),
        Outcome::Periodic(cycle) => format!("An oscillator, {cycle}: {cells}"),
        Outcome::Settles { .. } => format!("Settles at generation {when}: {cells}"),
        Outcome::Dies => format!("Dies out at generation {when}"),
        Outcome::Unsettled => {
            let bound = if report.lifespan < bounds.generations {
                "--max-growth"
            } else {
                "--max-generations"
            };
            format!(
                "Unsettled: still changing at generation {when}, with {cells}. Raise {bound} to look further"
            )
        }
    }
}

fn summarise(report: &Report, rule: Rule) -> Summary {
    let (kind, period, shift) = match report.outcome {
        Outcome::Periodic(cycle) => (cycle.kind(), Some(cycle.period), cycle.shift),
        Outcome::Settles { period } => ("settles", Some(period), Offset::ZERO),
        Outcome::Dies => ("dies", None, Offset::ZERO),
        Outcome::Unsettled => ("unsettled", None, Offset::ZERO),
    };
    let objects = report.census.tallies().into_iter().map(|tally| {
        let apgcode = tally.example.apgcode();
        Count { apgcode: apgcode.to_owned(), name: name_of(apgcode, rule), count: tally.count }
    });
    let lifespan = (report.outcome != Outcome::Unsettled).then_some(report.lifespan);
    Summary {
        kind,
        period,
        dx: shift.dx,
        dy: shift.dy,
        lifespan,
        population: report.population,
        objects: objects.collect(),
    }
}
