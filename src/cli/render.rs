//! `lifescope render`: draw a pattern with no display or graphics hardware.

use std::path::PathBuf;

use super::{
    CliError, load,
    options::{ReadArgs, parse_positive},
    print_message, with_progress,
};
use crate::{
    atomic,
    export::{Crop, ExportOptions, check_size},
    formats::Document,
    life::{Annotation, Metadata, Size, engine::Engine, timeline::Snapshot},
    picture::{
        Palette, Point, TexelMap, Theme, Viewport,
        annotations::{AnnotationLayer, LabelRenderer},
        note_on_gif_rate,
    },
    source,
    text::parse_count,
};

#[derive(clap::Args)]
pub struct RenderArgs {
    /// A pattern file, a library name such as acorn, or - for standard input
    file: PathBuf,
    /// The picture to write: a name ending in .png or .gif
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Generations to advance before the first frame
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = parse_count)]
    generations: u64,
    /// Frames of a GIF, one per generation [default: one period if it repeats, else 100]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "12.5", value_parser = parse_positive)]
    fps: f64,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "640x480")]
    size: Size,
    /// The colours, by the name that the window gives them
    #[arg(long, value_name = "T", default_value = Theme::all()[0].name.as_str(), value_parser = parse_theme)]
    theme: &'static Theme,
    /// Generations over which a dead cell fades
    #[arg(long, value_name = "N", default_value_t = Palette::DEFAULT_TRAIL, value_parser = clap::value_parser!(u8).range(..=i64::from(Palette::LONGEST_TRAIL)))]
    trail: u8,
    /// How strongly live cells glow, in themes where they do
    #[arg(long, value_name = "PERCENT", default_value_t = Palette::DEFAULT_GLOW, value_parser = clap::value_parser!(u8).range(..=100))]
    glow: u8,
    #[command(flatten)]
    read_args: ReadArgs,
}

fn parse_theme(name: &str) -> Result<&'static Theme, String> {
    let names = || {
        Theme::all()
            .iter()
            .map(|theme| theme.name.to_lowercase().replace(' ', "-"))
            .collect::<Vec<_>>()
    };
    Theme::named(name).ok_or_else(|| format!("the themes are {}", names().join(", ")))
}

pub fn execute(args: RenderArgs, render_label: Option<LabelRenderer>) -> Result<(), CliError> {
    let ends_in = |wanted: &str| {
        args.output.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted))
    };
    if !ends_in("gif") && !ends_in("png") {
        return Err(CliError::Usage("the output's name must end in .png or .gif"));
    }
    if ends_in("png") && args.frames.is_some_and(|frames| frames != 1) {
        return Err(CliError::Usage("a PNG has one frame; for --frames, name a .gif"));
    }
    let export_error = |error| CliError::Export(source::display_name(&args.output), error);
    let size = Point::new(args.size.width as f64, args.size.height as f64);
    check_size(size, args.frames.unwrap_or(1)).map_err(export_error)?;

    let limit = args.read_args.limit();
    let loaded = load(&args.file, &args.read_args)?;
    let Document { pattern, metadata: Metadata { annotations, .. } } = loaded.document;
    if render_label.is_none()
        && annotations.iter().any(|one| matches!(one, Annotation::Label { .. }))
    {
        print_message("note: a build without the window has no fonts, so it draws no labels");
    }
    // The export runs the last few generations itself, to give the first frame its trails.
    let lead_in = args.generations.min(Palette::LONGEST_TRAIL.into());
    let pattern = with_progress("generations", |progress| {
        pattern.advanced(args.generations - lead_in, Engine::Auto, limit, progress)
    })?;
    let board = Snapshot::of(&pattern.fitted_to(limit)?, limit);

    let RenderArgs { theme, trail, glow, frames, fps, .. } = args;
    let options = ExportOptions {
        view: Viewport::new(size, 1.0),
        palette: Palette::new(theme, trail, glow),
        texels: TexelMap::default(),
        caption: None,
        annotations: AnnotationLayer::new(&annotations, render_label, 1.0, theme),
        lead_in,
        frames,
        frames_per_second: fps,
        pacing: None,
        crop: Crop::Fitted,
        limit,
    };
    if ends_in("gif") {
        with_progress("frames", |progress| {
            atomic::write(&args.output, |out| options.write_gif(out, &board, progress))
        })
        .map_err(export_error)?;
        note_on_gif_rate(fps)
            .into_iter()
            .for_each(|note| print_message(format_args!("note: {note}")));
        Ok(())
    } else {
        atomic::write(&args.output, |out| options.write_png(out, &board)).map_err(export_error)
    }
}
