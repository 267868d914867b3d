//! The options with which a subcommand prints or saves a pattern.

use std::path::{Path, PathBuf};

use super::{CliError, print, print_json, print_message};
use crate::{
    analysis::BoardStats,
    formats::{Document, Format, OriginalFile},
    life::MemoryLimit,
    picture, source,
};

#[derive(clap::Args)]
pub struct OutputArgs {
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
}

/// The file that the pattern was read from. The default is none.
#[derive(Default)]
pub struct Input {
    pub path: PathBuf,
    pub original: OriginalFile,
}

impl OutputArgs {
    pub fn check_is_no_picture(&self) -> Result<(), CliError> {
        match self.format.is_none() && self.output_file().is_some_and(picture::is_picture_name) {
            true => {
                Err(CliError::Usage("this writes patterns; for a picture, use lifescope render"))
            }
            false => Ok(()),
        }
    }

    pub fn wants_only_figures(&self) -> bool {
        self.stats && self.output_file().is_none()
    }

    /// Writes the pattern, its figures, or both.
    pub fn deliver(
        &self,
        document: Document,
        input: &Input,
        limit: MemoryLimit,
    ) -> Result<(), CliError> {
        if !self.wants_only_figures() {
            self.write(&document, input, limit)?;
        }
        if self.stats { print_json(&BoardStats::of(document.pattern)) } else { Ok(()) }
    }

    /// Returns the output's path, if that is the file `input`.
    pub fn file_replacing(&self, input: &Path) -> Option<&Path> {
        self.output_file().filter(|path| source::is_same_file(input, path))
    }

    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    fn format_asked_for(&self) -> Option<Format> {
        self.format.or(self.output_file().and_then(Format::from_path))
    }

    /// Chooses the output's format. Fails if that would overwrite the input and lose anything.
    pub fn choose_format(
        &self,
        document: &Document,
        Input { path: input, original }: &Input,
        limit: MemoryLimit,
    ) -> Result<Format, CliError> {
        let default_format = || Format::lossless_for(document, original.format, limit);
        let format = self.format_asked_for().unwrap_or_else(default_format);
        let Some(input) = self.file_replacing(input) else {
            return Ok(format);
        };
        match format.loss(document, Some(original)).filter(|loss| !loss.is_negligible) {
            Some(loss) => Err(CliError::Overwrite(source::display_name(input), loss)),
            None => Ok(format),
        }
    }

    fn write(
        &self,
        document: &Document,
        input: &Input,
        limit: MemoryLimit,
    ) -> Result<(), CliError> {
        let format = self.choose_format(document, input, limit)?;
        let original = &input.original;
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
