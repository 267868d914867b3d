//! `lifescope identify`: say what a pattern is.

use std::{io::Write, path::PathBuf};

use serde::Serialize;

use super::{Failure, load, options::Reading, print, print_json, with_progress};
use crate::{
    analysis::{Bounds, Census, Outcome, Report, Stats, Tally, identify},
    formats::WriteError,
    library::{self, describe, name_of, name_of_growth, output_of},
    life::{Offset, Rule},
    text::{capitalised, counted, grouped, parse_count},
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
    stats: Option<Stats>,
    growth: Option<GrowthSummary>,
}

#[derive(Serialize)]
struct GrowthSummary {
    kind: &'static str,
    period: u64,
    dx: i64,
    dy: i64,
    emits: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let memory = args.reading.limit();
    let pattern = load(&args.file, args.reading)?.document.state.unmarked().into_pattern(memory)?;
    let bounds = Bounds { generations: args.max_generations, growth: args.max_growth, memory };
    let report = with_progress("generations", |progress| identify(&pattern, bounds, progress))?;
    let stats = match report.outcome {
        // Objects side by side can have a common period that is far too long to run.
        Outcome::Periodic(cycle) if cycle.period <= bounds.generations => {
            Stats::of_pattern(&pattern, cycle)
        }
        _ => None,
    };
    if args.json {
        return print_json(&summarise(&report, stats, pattern.rule));
    }
    let title = library::entry_like(&pattern).map(|entry| entry.name());
    print(|out| {
        if let Some(growth) = &report.growth {
            let name = name_of_growth(growth).or(title).unwrap_or(growth.kind());
            writeln!(out, "{}: {}", capitalised(name), output_of(growth))?;
            writeln!(out, "A {growth}. Each period gives off:")?;
            return list(out, &growth.emits, pattern.rule);
        }
        if let Some(title) = title.filter(|_| !matches!(report.outcome, Outcome::Periodic(_))) {
            writeln!(out, "{title}")?;
        }
        writeln!(out, "{}", headline(&report, bounds))?;
        list(out, &report.census.tallies(), pattern.rule)?;
        if matches!(report.outcome, Outcome::Settles { .. }) && report.census.objects.is_empty() {
            let period = report.outcome.period().unwrap_or(1);
            writeln!(out, "From then on it repeats as a whole, with period {}", grouped(period))?;
        }
        if !Census::applies_to(pattern.rule) && report.outcome != Outcome::Dies {
            writeln!(out, "Its objects are not listed: that needs a rule of two states")?;
        }
        Ok(stats.map_or(Ok(()), |stats| writeln!(out, "{stats}"))?)
    })
}

fn list(out: &mut impl Write, tallies: &[Tally], rule: Rule) -> Result<(), WriteError> {
    for Tally { example, count } in tallies {
        let code = example.apgcode();
        let suffix = name_of(code, rule).map(|_| format!(" ({code})")).unwrap_or_default();
        writeln!(out, "{:>7}  {}{suffix}", grouped(*count), describe(example, rule))?;
    }
    Ok(())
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
        Outcome::Unsettled if let Some(trend) = &report.trend => format!(
            "Unsettled: growing steadily at generation {when}, with {cells}, and {} more every {}",
            grouped(trend.gain()),
            counted(trend.period(), "generation")
        ),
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

fn summarise(report: &Report, stats: Option<Stats>, rule: Rule) -> Summary {
    let (kind, period, shift) = match report.outcome {
        Outcome::Periodic(cycle) => (cycle.kind(), Some(cycle.period), cycle.shift),
        Outcome::Settles { period } => ("settles", Some(period), Offset::ZERO),
        Outcome::Dies => ("dies", None, Offset::ZERO),
        Outcome::Unsettled => ("unsettled", None, Offset::ZERO),
    };
    let counts = |tallies: &[Tally]| {
        let count = |Tally { example, count }: &Tally| {
            let apgcode = example.apgcode();
            Count { apgcode: apgcode.to_owned(), name: name_of(apgcode, rule), count: *count }
        };
        tallies.iter().map(count).collect()
    };
    let growth = report.growth.as_ref().map(|growth| GrowthSummary {
        kind: growth.kind(),
        period: growth.cycle.period,
        dx: growth.cycle.shift.dx,
        dy: growth.cycle.shift.dy,
        emits: counts(&growth.emits),
    });
    let lifespan = (report.outcome != Outcome::Unsettled).then_some(report.lifespan);
    Summary {
        kind,
        period,
        dx: shift.dx,
        dy: shift.dy,
        lifespan,
        population: report.population,
        objects: counts(&report.census.tallies()),
        stats,
        growth,
    }
}
