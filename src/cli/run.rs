//! `lifescope run`: advance a pattern and print it.

use std::path::{Path, PathBuf};

use super::{
    CliError, load, marks, options::ReadArgs, print, print_json, print_message, with_progress,
};
use crate::{
    analysis::BoardStats,
    formats::{Document, Format, LoadedDocument, OriginalFile},
    life::Pattern,
    life::engine::{Engine, why_hashlife_cannot_run},
    picture, source,
    text::parse_count,
};

#[derive(clap::Args)]
pub struct RunArgs {
    /// A pattern file, a library name such as acorn, or - for standard input
    file: PathBuf,
    /// Generations to advance: 1000, 1e9 or 2^30
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = parse_count)]
    generations: u64,
    /// The output's format [default: by the extension of -o, else the input's if that can hold
    /// the result, else RLE]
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
    #[command(flatten)]
    read_args: ReadArgs,
}

pub fn execute(args: RunArgs) -> Result<(), CliError> {
    if args.format.is_none() && args.output_file().is_some_and(picture::is_picture_name) {
        return Err(CliError::Usage("run writes patterns; for a picture, use lifescope render"));
    }
    let loaded = load(&args.file, args.read_args)?;
    // This thread joins the pool, so that it works on each generation instead of sleeping.
    let threads = args.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;

    let rule = loaded.document.pattern.rule;
    if args.stats && args.output_file().is_none() {
        let pattern = args.advance(loaded.document.pattern.without_marks())?;
        return print_json(&BoardStats::of(pattern.with_rule(rule)));
    }
    marks::check_marks_were_read(&loaded, args.read_args)?;
    let LoadedDocument { document, original, .. } = loaded;
    // If overwriting the input must be refused, say so before the run rather than after it.
    args.choose_format(&document, &original)?;
    let document = Document { pattern: args.advance(document.pattern)?, ..document };
    args.write(&document, &original)?;
    if args.stats { print_json(&BoardStats::of(document.pattern)) } else { Ok(()) }
}

impl RunArgs {
    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    fn advance(&self, pattern: Pattern) -> Result<Pattern, CliError> {
        let mut engine = self.engine;
        if marks::has_marks(&pattern) && engine == Engine::Hashlife {
            print_message("note: HashLife runs only two states, so the grid runs this pattern");
            engine = Engine::Grid;
        }
        if engine == Engine::Hashlife
            && let Some(reason) = why_hashlife_cannot_run(pattern.ruleset())
        {
            return Err(reason.into());
        }
        marks::warn_if_slow(&pattern, self.generations);
        Ok(with_progress("generations", |progress| {
            pattern.advanced(self.generations, engine, self.read_args.limit(), progress)
        })?)
    }

    fn format_asked_for(&self) -> Option<Format> {
        self.format.or(self.output_file().and_then(Format::from_path))
    }

    /// Chooses the output's format. Fails if that would overwrite the input and lose anything.
    fn choose_format(
        &self,
        document: &Document,
        original: &OriginalFile,
    ) -> Result<Format, CliError> {
        let default_format =
            || Format::lossless_for(document, original.format, self.read_args.limit());
        let format = self.format_asked_for().unwrap_or_else(default_format);
        let Some(input) = self.output_file().filter(|path| source::is_same_file(&self.file, path))
        else {
            return Ok(format);
        };
        match format.loss(document, Some(original)).filter(|loss| !loss.is_negligible) {
            Some(loss) => Err(CliError::Overwrite(source::display_name(input), loss)),
            None => Ok(format),
        }
    }

    fn write(&self, document: &Document, original: &OriginalFile) -> Result<(), CliError> {
        let format = self.choose_format(document, original)?;
        let limit = self.read_args.limit();
        let is_input_format = original.format == Some(format);
        // Losing a position or a generation needs no note if the input's format never held them.
        if let Some(loss) =
            format.loss(document, None).filter(|loss| !loss.is_negligible || !is_input_format)
        {
            let other = Format::lossless_for(document, None, limit);
            print_message(format_args!("note: {loss}; {} can", other.name()));
        }
        if let Some(input_format) =
            original.format.filter(|_| !is_input_format && self.format_asked_for().is_none())
        {
            let why = input_format.loss(document, None).filter(|loss| !loss.is_negligible);
            let why = why.map_or(format!("it is too large for {}", input_format.name()), |why| {
                why.to_string()
            });
            print_message(format_args!("note: the result is {}, because {why}", format.name()));
        }
        match self.output_file() {
            Some(path) => format
                .save(path, document, limit)
                .map_err(|error| CliError::Write(source::display_name(path), error))?,
            None => print(|out| format.write(out, document, limit))?,
        }
        if let Some(warning) = format.golly_warning(document) {
            print_message(format_args!("note: {warning}"));
        }
        Ok(())
    }
}
