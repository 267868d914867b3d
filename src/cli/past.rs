//! `lifescope past`: find a pattern that becomes the given one, and print it.

use std::{path::PathBuf, time::Duration};

use super::{
    CliError, load,
    options::ReadArgs,
    output::{Input, OutputArgs},
    with_progress,
};
use crate::{
    formats::{Document, LoadedDocument},
    life::Metadata,
    past::{Clock, Search, TIME_LIMIT},
    source,
};

#[derive(clap::Args)]
pub struct PastArgs {
    /// A pattern file, a library name such as glider, or - for standard input
    file: PathBuf,
    /// Generations to go back, up to 8
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=8))]
    generations: u64,
    /// Give up after this many seconds
    #[arg(long, value_name = "N", default_value_t = TIME_LIMIT.as_secs(), value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    max_seconds: u64,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    read_args: ReadArgs,
}

pub fn execute(args: PastArgs) -> Result<(), CliError> {
    args.output.check_is_no_picture()?;
    let LoadedDocument { document, original, .. } = load(&args.file, &args.read_args)?;
    let limit = args.read_args.limit();
    let input = Input { path: args.file, original };
    // If overwriting the input must be refused, say so before the search rather than after it.
    args.output.choose_format(&document, &input, limit)?;
    let Document { pattern, metadata } = document;
    let past = with_progress("seconds", |progress| {
        let clock = Clock::start(Duration::from_secs(args.max_seconds), progress);
        Search::new(pattern, args.generations, limit)?.find(&[], clock)
    });
    let pattern = past.map_err(|why| CliError::NoPast(source::display_name(&input.path), why))?;
    // What is said of the present is untrue of its past, but must not be lost from its own file.
    let metadata = match args.output.file_replacing(&input.path) {
        Some(_) => metadata,
        None => Metadata {
            name: metadata.name.map(|name| format!("Before {name}")),
            ..Metadata::default()
        },
    };
    args.output.deliver(Document { pattern, metadata }, &input, limit)
}
