//! `lifescope run`: advance a pattern and print it.

use std::path::PathBuf;

use super::{Failure, load, options::Reading, print, print_json, tell, with_progress};
use crate::{
    analysis::Figures,
    formats::{Document, Format},
    life::{Afterlife, engine::Engine},
    source,
    text::parse_count,
};

#[derive(clap::Args)]
pub struct Args {
    /// A pattern file, a library name such as acorn, or - for standard input
    file: PathBuf,
    /// Generations to advance: 1000, 1e9 or 2^30
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = parse_count)]
    generations: u64,
    /// The output's format [default: by the extension of -o, else the input's, else RLE]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print one JSON line of figures instead of the pattern
    #[arg(long)]
    stats: bool,
    /// How to compute the generations
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Threads for the grid [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Keep the seven states of a History pattern, and not only its live cells
    #[arg(long)]
    marks: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn execute(args: Args) -> Result<(), Failure> {
    let limit = args.reading.max_memory;
    let loaded = load(&args.file, args.reading, args.marks)?;
    // As one of the pool, this thread shares out work without going to sleep over it.
    let threads = args.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;

    let Document { state, about } = loaded.document;
    let has_barriers = state.ruleset.rule.afterlife == Afterlife::Barriers;
    let mut engine = args.engine;
    if has_barriers && engine == Engine::Hashlife {
        tell("note: HashLife cannot run History's grey cells, so the grid does");
        engine = Engine::Grid;
    }
    let state = with_progress("generations", |progress| {
        state.advanced(args.generations, engine, limit, progress)
    })?;
    let document = Document { state: if has_barriers { state.plain() } else { state }, about };

    let output = args.output.filter(|path| path != "-");
    if output.is_some() || !args.stats {
        let format = args
            .format
            .or(output.as_deref().and_then(Format::of_path))
            .or(loaded.format)
            .unwrap_or(Format::Rle);
        match &output {
            Some(path) => format
                .save(path, &document, limit)
                .map_err(|error| Failure::Write(source::shown(path), error))?,
            None => print(|out| format.write(out, &document, limit))?,
        }
        // What a file's own format never held is not news.
        let is_news = loaded.format != Some(format) || args.reading.rule.is_some();
        let loss = format.loss(&document).filter(|_| is_news).map(|loss| loss.sentence);
        let marks = loaded.has_lost_history.then_some(
            "only the live cells of this History pattern are written; --marks keeps all its states",
        );
        for note in
            loss.as_deref().into_iter().chain(marks).chain(format.trouble_in_golly(&document))
        {
            tell(format_args!("note: {note}"));
        }
    }
    if args.stats {
        print_json(&Figures::of(document.state))?;
    }
    Ok(())
}
