//! The subcommands, which need no window.

mod identify;
mod lesson;
mod memory;
pub mod options;
mod output;
mod past;
mod render;
mod run;
mod search;
mod signals;
mod write;

use std::{
    io::{self, BufWriter, IsTerminal, StdoutLock, Write},
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use options::{BadRuleArgument, ReadArgs};

use crate::{
    export::ExportError,
    formats::{LoadedDocument, WriteError, WriteLoss, open_on_disk},
    lessons::LessonError,
    life::{LimitError, engine::HashLifeUnsuited},
    past::NoPast,
    picture::annotations::LabelRenderer,
    progress::Progress,
    search::SearchError,
    source::{self, OpenError},
    writing::WritingError,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Advance a pattern and print it
    Run(run::RunArgs),
    /// Say what a pattern is, or what it settles into
    Identify(identify::IdentifyArgs),
    /// Run random soups, and count the objects that they leave
    Search(search::SearchArgs),
    /// Draw a pattern as a PNG or a looping GIF
    Render(render::RenderArgs),
    /// Print a pattern that turns into a text
    Write(write::WriteArgs),
    /// Find a pattern that becomes exactly this one
    Past(past::PastArgs),
    /// Check a lesson file, and measure how hard its puzzle is
    Lesson(lesson::LessonArgs),
}

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0}: {1}")]
    Lesson(String, LessonError),
    #[error("{0}: {1}")]
    NoPast(String, NoPast),
    #[error(transparent)]
    Writing(#[from] WritingError),
    #[error(transparent)]
    Engine(#[from] HashLifeUnsuited),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("cannot write {0}: {1}")]
    Write(String, WriteError),
    #[error("cannot write {0}: {1}")]
    Export(String, ExportError),
    #[error("{0} was left as it is, because {1}. Write to another file")]
    Overwrite(String, WriteLoss),
    #[error(transparent)]
    Rule(#[from] BadRuleArgument),
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot start threads: {0}")]
    Thread(io::Error),
    #[error(transparent)]
    Search(#[from] SearchError),
    #[error("{0}")]
    Usage(&'static str),
}

impl CliError {
    pub fn exit_code(&self) -> u8 {
        if matches!(self, Self::Usage(_) | Self::Rule(_)) { 2 } else { 1 }
    }
}

impl Command {
    pub fn execute(self, render_label: Option<LabelRenderer>) -> Result<(), CliError> {
        #[cfg(unix)]
        signals::watch();
        match self {
            Self::Run(args) => run::execute(args),
            Self::Identify(args) => identify::execute(args),
            Self::Search(args) => search::execute(args),
            Self::Render(args) => render::execute(args, render_label),
            Self::Write(args) => write::execute(args),
            Self::Past(args) => past::execute(args),
            Self::Lesson(args) => lesson::execute(args),
        }
    }
}

/// Writes a line to standard error. A failure is ignored, since it could not be reported.
pub fn print_message(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "lifescope: {message}");
}

/// Starts the memory watchdog, reads `file`, and prints any warnings.
fn load(file: &Path, read_args: &ReadArgs) -> Result<LoadedDocument, CliError> {
    memory::spawn_watchdog(read_args.max_memory);
    let options = read_args.options_for(Some(file), open_on_disk)?;
    let loaded = source::open(open_on_disk, file, &options)?;
    loaded.warnings.iter().for_each(|warning| print_message(format_args!("warning: {warning}")));
    Ok(loaded)
}

/// Writes to standard output. A reader that has gone away, like `head`, is no error.
fn print(
    fill: impl FnOnce(&mut BufWriter<StdoutLock>) -> Result<(), WriteError>,
) -> Result<(), CliError> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match fill(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(WriteError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(|error| CliError::Write("the output".into(), error)),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), CliError> {
    print(|out| {
        serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}

/// Runs `work`. On a terminal, shows a progress bar once it has taken 300 ms.
fn with_progress<T>(unit: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        // The sender is dropped when the work ends, which stops the bar.
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || show_progress_bar(unit, progress, finished));
        work(progress)
    })
}

/// Redraws a progress bar until `finished` is disconnected.
fn show_progress_bar(unit: &str, progress: &Progress, finished: mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} {msg}");
    let bar = ProgressBar::no_length()
        .with_style(style.unwrap_or(ProgressStyle::default_bar()))
        .with_message(unit.to_owned());
    while finished.recv_timeout(Duration::from_millis(300)) == Err(RecvTimeoutError::Timeout) {
        bar.set_length(progress.total());
        bar.set_position(progress.done());
    }
    bar.finish_and_clear();
}
