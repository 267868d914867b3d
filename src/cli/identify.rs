//! `lifescope identify`: say what a pattern is.

use std::{io::Write, path::PathBuf};

use serde::Serialize;

use super::{CliError, load, options::ReadArgs, print, print_json, with_progress};
use crate::{
    analysis::{Behaviour, CycleStats, Identification, IdentifyLimits, ObjectCount, identify},
    formats::WriteError,
    library::{self, describe, describe_output, name_of, name_of_growth},
    life::{Offset, Rule},
    text::{capitalised, counted, parse_count, with_commas},
};

#[derive(clap::Args)]
pub struct IdentifyArgs {
    /// A pattern file, a library name such as acorn, or - for standard input
    file: PathBuf,
    /// Print one JSON object instead of sentences
    #[arg(long)]
    json: bool,
    /// Give up after this many generations
    #[arg(long, value_name = "N", default_value_t = IdentifyLimits::DEFAULT.max_generations, value_parser = parse_count)]
    max_generations: u64,
    /// Give up once the pattern has gained this many cells
    #[arg(long, value_name = "CELLS", default_value_t = IdentifyLimits::DEFAULT.max_growth, value_parser = parse_count)]
    max_growth: u64,
    #[command(flatten)]
    read_args: ReadArgs,
}

/// The output of `--json`.
#[derive(Serialize)]
struct IdentifyJson {
    kind: &'static str,
    period: Option<u64>,
    dx: i64,
    dy: i64,
    lifespan: Option<u64>,
    population: u64,
    objects: Vec<ObjectCountJson>,
    stats: Option<CycleStats>,
    growth: Option<GrowthJson>,
}

#[derive(Serialize)]
struct GrowthJson {
    kind: &'static str,
    period: u64,
    dx: i64,
    dy: i64,
    emits: Vec<ObjectCountJson>,
}

#[derive(Serialize)]
struct ObjectCountJson {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
}

pub fn execute(args: IdentifyArgs) -> Result<(), CliError> {
    let memory = args.read_args.limit();
    let pattern =
        load(&args.file, &args.read_args)?.document.pattern.without_marks().expanded(memory)?;
    let limits = IdentifyLimits {
        max_generations: args.max_generations,
        max_growth: args.max_growth,
        memory,
    };
    let result = with_progress("generations", |progress| identify(&pattern, limits, progress))?;
    let stats = match result.behaviour {
        // Objects side by side can have a common period that is far too long to run.
        Behaviour::Periodic(cycle) if cycle.period <= limits.max_generations => {
            CycleStats::of_pattern(&pattern, cycle)
        }
        _ => None,
    };
    if args.json {
        return print_json(&to_json(&result, stats, pattern.rule));
    }
    let title = || library::find_by_shape(&pattern).map(|entry| entry.name());
    print(|out| {
        if let Some(growth) = &result.growth {
            let name = name_of_growth(growth).or_else(title).unwrap_or(growth.kind());
            writeln!(out, "{}: {}", capitalised(name), describe_output(growth))?;
            writeln!(out, "A {growth}. Each period gives off:")?;
            return write_objects(out, &growth.emits, pattern.rule);
        }
        // A single object is named in its own line.
        let is_one_object =
            matches!(result.behaviour, Behaviour::Periodic(_)) && result.census.objects.len() <= 1;
        if !is_one_object && let Some(title) = title() {
            writeln!(out, "{title}")?;
        }
        writeln!(out, "{}", headline(&result, limits))?;
        write_objects(out, &result.census.counts(), pattern.rule)?;
        if matches!(result.behaviour, Behaviour::Settles { .. }) && result.census.objects.is_empty()
        {
            let period = result.behaviour.period().unwrap_or(1);
            writeln!(
                out,
                "From then on it repeats as a whole, with period {}",
                with_commas(period)
            )?;
        }
        if !pattern.rule.has_objects() && result.behaviour != Behaviour::DiesOut {
            writeln!(out, "Its objects are not listed: that needs a Life-like rule of two states")?;
        }
        Ok(stats.map_or(Ok(()), |stats| writeln!(out, "{stats}"))?)
    })
}

fn write_objects(
    out: &mut impl Write,
    counts: &[ObjectCount],
    rule: Rule,
) -> Result<(), WriteError> {
    for ObjectCount { example, count } in counts {
        writeln!(out, "{:>7}  {}", with_commas(*count), describe(example, rule))?;
    }
    Ok(())
}

fn headline(result: &Identification, limits: IdentifyLimits) -> String {
    let when = with_commas(result.lifespan);
    let cells = counted(result.population, "cell");
    match result.behaviour {
        Behaviour::Periodic(cycle) if cycle.moves() => {
            format!("A {cycle}, period {}: {cells}", cycle.period)
        }
        Behaviour::Periodic(cycle) if cycle.period == 1 => format!("A still life: {cells}"),
        Behaviour::Periodic(cycle) => format!("An oscillator, {cycle}: {cells}"),
        Behaviour::Settles { .. } => format!("Settles at generation {when}: {cells}"),
        Behaviour::DiesOut => format!("Dies out at generation {when}"),
        Behaviour::Unsettled if let Some(trend) = &result.trend => format!(
            "Unsettled: growing steadily at generation {when}, with {cells}, and {} more every {}",
            with_commas(trend.min_gain()),
            counted(trend.period(), "generation")
        ),
        Behaviour::Unsettled => {
            let bound = if result.lifespan < limits.max_generations {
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

fn counts_to_json(counts: &[ObjectCount], rule: Rule) -> Vec<ObjectCountJson> {
    let convert = |ObjectCount { example, count }: &ObjectCount| {
        let apgcode = example.apgcode();
        ObjectCountJson { apgcode: apgcode.to_owned(), name: name_of(apgcode, rule), count: *count }
    };
    counts.iter().map(convert).collect()
}

fn to_json(result: &Identification, stats: Option<CycleStats>, rule: Rule) -> IdentifyJson {
    let (kind, period, displacement) = match result.behaviour {
        Behaviour::Periodic(cycle) => (cycle.kind(), Some(cycle.period), cycle.displacement),
        Behaviour::Settles { period } => ("settles", Some(period), Offset::ZERO),
        Behaviour::DiesOut => ("dies", None, Offset::ZERO),
        Behaviour::Unsettled => ("unsettled", None, Offset::ZERO),
    };
    let growth = result.growth.as_ref().map(|growth| GrowthJson {
        kind: growth.kind(),
        period: growth.cycle.period,
        dx: growth.cycle.displacement.dx,
        dy: growth.cycle.displacement.dy,
        emits: counts_to_json(&growth.emits, rule),
    });
    let lifespan = (result.behaviour != Behaviour::Unsettled).then_some(result.lifespan);
    IdentifyJson {
        kind,
        period,
        dx: displacement.dx,
        dy: displacement.dy,
        lifespan,
        population: result.population,
        objects: counts_to_json(&result.census.counts(), rule),
        stats,
        growth,
    }
}
