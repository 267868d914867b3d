//! Writes an image as a PNG, or a series of images as a looping GIF.

use std::{
    io::{self, Write},
    path::Path,
};

use rustc_hash::FxHashMap;

use super::{Palette, Rgb, RgbImage};

/// Returns whether `path` has the extension of a picture format.
pub fn is_picture_name(path: &Path) -> bool {
    const EXTENSIONS: [&str; 7] = ["png", "gif", "jpg", "jpeg", "bmp", "webp", "svg"];
    path.extension()
        .is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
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

/// Writes each frame as it comes. All frames share one palette, made from the theme.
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
        let theme = palette.theme;
        let fades = |colour: Rgb, steps: u8| {
            (1..=steps)
                .map(move |step| theme.background.mix(colour, f32::from(step) / f32::from(steps)))
        };
        let mut colours = vec![theme.background];
        let of_the_dead = palette.extra_state_colours(15).chain(fades(theme.trail, 15)).take(15);
        colours.extend(of_the_dead.chain(fades(theme.text, 6)));
        // A glow needs many faint shades, so every second age gets them. A cell needs only one.
        let shades = |age: u8| {
            let colour = theme.alive_at(f32::from(age) / 25.0);
            let faint = (1..=16u8).filter(move |_| age.is_multiple_of(2));
            let faint = faint.map(|step| (f32::from(step) / 17.0).powf(1.5));
            faint.chain([1.0]).map(move |share| theme.background.mix(colour, share))
        };
        colours.extend((0..26).flat_map(shades));

        let table: Vec<u8> = colours.iter().flat_map(|colour| colour.0).collect();
        let mut encoder = gif::Encoder::new(out, first.width as u16, first.height as u16, &table)
            .map_err(as_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(as_io)?;
        let delay = delay_for(frames_per_second);
        Ok(Self { encoder, colours, nearest: FxHashMap::default(), delay })
    }

    pub fn add_frame(&mut self, image: &RgbImage) -> io::Result<()> {
        self.write(image, self.delay)
    }

    /// Adds a frame that is shown for at least a second.
    pub fn add_long_frame(&mut self, image: &RgbImage) -> io::Result<()> {
        self.write(image, self.delay.max(100))
    }

    fn write(&mut self, image: &RgbImage, delay: u16) -> io::Result<()> {
        let mut index_of = |pixel: Rgb| {
            *self.nearest.entry(pixel).or_insert_with(|| {
                let distance = |colour: Rgb| {
                    (0..3).map(|i| u32::from(colour.0[i].abs_diff(pixel.0[i])).pow(2)).sum::<u32>()
                };
                (0..=u8::MAX)
                    .min_by_key(|&index| distance(self.colours[usize::from(index)]))
                    .unwrap_or_default()
            })
        };
        let indices: Vec<u8> = image.pixels.iter().map(|&pixel| index_of(pixel)).collect();
        let mut frame =
            gif::Frame::from_indexed_pixels(image.width as u16, image.height as u16, indices, None);
        frame.delay = delay;
        self.encoder.write_frame(&frame).map_err(as_io)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(as_io)
    }
}

fn as_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
