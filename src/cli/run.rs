//! `lifescope run`: advance a pattern and print it.

use std::path::PathBuf;

use super::{
    CliError, load,
    options::ReadArgs,
    output::{Input, OutputArgs},
    print_json, with_progress,
};
use crate::{
    analysis::BoardStats,
    formats::{Document, LoadedDocument},
    life::Pattern,
    life::engine::{Engine, why_hashlife_cannot_run},
    text::parse_count,
};

#[derive(clap::Args)]
pub struct RunArgs {
    /// A pattern file, a library name such as acorn, or - for standard input
    file: PathBuf,
    /// Generations to advance: 1000, 1e9 or 2^30
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = parse_count)]
    generations: u64,
    #[command(flatten)]
    output: OutputArgs,
    /// How to compute the generations
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Threads for the grid [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    read_args: ReadArgs,
}

pub fn execute(args: RunArgs) -> Result<(), CliError> {
    args.output.check_is_no_picture()?;
    let loaded = load(&args.file, &args.read_args)?;
    // This thread joins the pool, so that it works on each generation instead of sleeping.
    let threads = args.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;

    let rule = loaded.document.pattern.rule;
    if args.output.wants_only_figures() {
        let pattern = args.advance(loaded.document.pattern.without_marks())?;
        return print_json(&BoardStats::of(pattern.with_rule(rule)));
    }
    let LoadedDocument { document, original, .. } = loaded;
    let input = Input { path: args.file.clone(), original };
    let limit = args.read_args.limit();
    // If overwriting the input must be refused, say so before the run rather than after it.
    args.output.choose_format(&document, &input, limit)?;
    let document = Document { pattern: args.advance(document.pattern)?, ..document };
    args.output.deliver(document, &input, limit)
}

impl RunArgs {
    fn advance(&self, pattern: Pattern) -> Result<Pattern, CliError> {
        let engine = self.engine;
        if engine == Engine::Hashlife
            && let Some(reason) = why_hashlife_cannot_run(pattern.ruleset())
        {
            return Err(reason.into());
        }
        Ok(with_progress("generations", |progress| {
            pattern.advanced(self.generations, engine, self.read_args.limit(), progress)
        })?)
    }
}
