//! Writes an image as a PNG, or a series of images as a looping GIF.

use std::{
    io::{self, Write},
    path::Path,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Palette, Rgb, RgbImage, Theme};

/// Returns whether `path` has the extension of a picture format.
pub fn is_picture_name(path: &Path) -> bool {
    const EXTENSIONS: [&str; 7] = ["png", "gif", "jpg", "jpeg", "bmp", "webp", "svg"];
    path.extension().is_some_and(|extension| {
        EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

pub fn write_png(out: impl Write, image: &RgbImage) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.pixels.iter().flat_map(|pixel| pixel.0).collect::<Vec<u8>>())?;
    Ok(writer.finish()?)
}

/// Returns a GIF's frame delay, in hundredths of a second. It is at least 2, because browsers slow
/// down anything shorter.
fn delay_for(frames_per_second: f64) -> u16 {
    ((100.0 / frames_per_second).round() as u16).max(2)
}

/// Returns a note on the frame rate that a GIF will have, if that is not within 1% of `wanted`.
pub fn note_on_gif_rate(wanted: f64) -> Option<String> {
    let rate = 100.0 / f64::from(delay_for(wanted));
    let scale = 10f64.powi(2 - rate.log10().floor() as i32);
    let shown = (rate * scale).round() / scale;
    ((rate / wanted - 1.0).abs() > 0.01).then(|| {
        format!("it plays at {shown} frames a second, the nearest rate that a GIF can have")
    })
}

/// Writes each frame as it comes. All frames share one colour table, made from the theme and
/// the first frame.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    colours: Vec<Rgb>,
    /// A cache of the index of the nearest entry in `colours`, for each colour seen so far.
    nearest: FxHashMap<Rgb, u8>,
    /// The time for which a frame is shown, in hundredths of a second.
    delay: u16,
}

impl<W: Write> GifWriter<W> {
    pub fn new(
        out: W,
        first: &RgbImage,
        palette: &Palette,
        frames_per_second: f64,
    ) -> io::Result<Self> {
        let mut colours = colour_table(palette);
        add_missing_colours(&mut colours, first);
        let table: Vec<u8> = colours.iter().flat_map(|colour| colour.0).collect();
        let mut encoder = gif::Encoder::new(out, first.width as u16, first.height as u16, &table)
            .map_err(to_io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io_error)?;
        let delay = delay_for(frames_per_second);
        Ok(Self { encoder, colours, nearest: FxHashMap::default(), delay })
    }

    /// Adds a frame that is shown for at least `min_seconds`.
    pub fn add_frame(&mut self, image: &RgbImage, min_seconds: u16) -> io::Result<()> {
        let indices: Vec<u8> = image.pixels.iter().map(|&pixel| self.index_of(pixel)).collect();
        let mut frame =
            gif::Frame::from_indexed_pixels(image.width as u16, image.height as u16, indices, None);
        frame.delay = self.delay.max(100 * min_seconds);
        self.encoder.write_frame(&frame).map_err(to_io_error)
    }

    /// Returns the index of the entry in the colour table that is nearest to `pixel`.
    #[inline]
    fn index_of(&mut self, pixel: Rgb) -> u8 {
        let distance = |&index: &u8| squared_distance(self.colours[usize::from(index)], pixel);
        let search = || (0..=u8::MAX).min_by_key(distance).unwrap_or_default();
        *self.nearest.entry(pixel).or_insert_with(search)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(to_io_error)
    }
}

/// Returns a GIF's 256 colours: the background, 15 for dead cells, 6 for text, and the rest for
/// live cells and their glow.
fn colour_table(palette: &Palette) -> Vec<Rgb> {
    let theme = palette.theme;
    let mut colours = vec![theme.background];
    colours.extend(palette.extra_state_colours(15).chain(fade_in(theme, theme.trail, 15)).take(15));
    colours.extend(fade_in(theme, theme.text, 6));
    for age in 0..26u8 {
        let colour = theme.alive_at(f32::from(age) / 25.0);
        // A glow needs many faint shades, and there is room for those of every second age.
        if age.is_multiple_of(2) {
            let shares = (1..=16u8).map(|step| (f32::from(step) / 17.0).powf(1.5));
            colours.extend(shares.map(|share| theme.background.mix(colour, share)));
        }
        colours.push(colour);
    }
    colours
}

/// Makes room in `table` for the colours of `image` that it has nothing near, such as an emoji's.
/// The farthest come first, and each replaces the entry that is most like an earlier one.
fn add_missing_colours(table: &mut [Rgb], image: &RgbImage) {
    const MAX_ADDED: usize = 64;
    const NEAR_ENOUGH: u32 = 32 * 32;
    let distance_to = |table: &[Rgb], colour| {
        table.iter().map(|&entry| squared_distance(entry, colour)).min().unwrap_or_default()
    };
    let colours: FxHashSet<Rgb> = image.pixels.iter().copied().collect();
    let mut missing: Vec<(u32, [u8; 3])> =
        colours.into_iter().map(|colour| (distance_to(table, colour), colour.0)).collect();
    for _ in 0..MAX_ADDED {
        let Some(&(NEAR_ENOUGH.., farthest)) = missing.iter().max() else { return };
        let spare = (1..table.len()).min_by_key(|&at| distance_to(&table[..at], table[at]));
        table[spare.unwrap_or_default()] = Rgb(farthest);
        for (distance, colour) in &mut missing {
            *distance = squared_distance(Rgb(*colour), Rgb(farthest)).min(*distance);
        }
    }
}

/// Returns `steps` shades that lead from the theme's background to `colour`.
fn fade_in(theme: &Theme, colour: Rgb, steps: u8) -> impl Iterator<Item = Rgb> {
    (1..=steps).map(move |step| theme.background.mix(colour, f32::from(step) / f32::from(steps)))
}

fn squared_distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(a.0[channel].abs_diff(b.0[channel])).pow(2)).sum()
}

fn to_io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
