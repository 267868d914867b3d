//! Draws a [`TexelMap`] into an image, without graphics hardware.

use serde::{Deserialize, Serialize};

use super::{
    Palette, Point, Rgb, Texel, TexelMap, Viewport,
    sprite::{MIN_SPRITE_ZOOM, SIDE_WITH_GLOW, opacity, side_without_glow},
};

/// An image whose pixels are stored row by row.
#[derive(Serialize, Deserialize)]
pub struct RgbImage {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Rgb>,
}

impl RgbImage {
    /// Returns a smaller image, in which each pixel is the mean of `factor` by `factor` pixels.
    pub fn shrunk(&self, factor: usize) -> Self {
        let (width, height) = (self.width.div_ceil(factor), self.height.div_ceil(factor));
        let mut sums = vec![[0u32; 4]; width * height];
        for (index, &Rgb([red, green, blue])) in self.pixels.iter().enumerate() {
            let sum = &mut sums[index / self.width / factor * width + index % self.width / factor];
            (0..4).for_each(|part| sum[part] += u32::from([red, green, blue, 1][part]));
        }
        let mean = |[red, green, blue, count]: [u32; 4]| {
            Rgb([red, green, blue].map(|sum| (sum / count) as u8))
        };
        Self { width, height, pixels: sums.into_iter().map(mean).collect() }
    }

    /// Returns the image with `caption` underneath. The narrower of the two is centred.
    pub fn captioned(self, caption: &Self, palette: &Palette) -> Self {
        let width = self.width.max(caption.width);
        let mut pixels = Vec::new();
        for row in self.pixels.chunks(self.width).chain(caption.pixels.chunks(caption.width)) {
            let start = pixels.len() + (width - row.len()) / 2;
            pixels.resize(pixels.len() + width, palette.theme.background);
            pixels[start..start + row.len()].copy_from_slice(row);
        }
        Self { width, height: pixels.len() / width, pixels }
    }
}

/// Draws what `view` shows. `texels` must have observed the view's [`Viewport::texel_rect`].
pub fn paint(texels: &TexelMap, view: Viewport, palette: &Palette) -> RgbImage {
    let (width, height) = (view.size.x as usize, view.size.y as usize);
    let mut image =
        RgbImage { width, height, pixels: vec![palette.theme.background; width * height] };
    if view.zoom() < MIN_SPRITE_ZOOM {
        paint_texels(&mut image, texels, view, &texels.colours(palette));
        return image;
    }
    if palette.has_cell_backgrounds() {
        paint_texels(&mut image, texels, view, &texels.background_colours(palette));
    }
    paint_sprites(&mut image, texels, view, palette);
    image
}

/// Fills each pixel with the colour of the texel that it lies in.
fn paint_texels(image: &mut RgbImage, texels: &TexelMap, view: Viewport, colours: &[Rgb]) {
    let rect = texels.rect();
    let corner = view.corner_of(rect.area().min);
    let texel_size = view.zoom() * 2f64.powi(rect.shift as i32);
    let index = |at: f64, length: usize| (0.0..length as f64).contains(&at).then_some(at as usize);
    for (y, row) in image.pixels.chunks_mut(image.width).enumerate() {
        let [left, y] = view.lattice.display_to_cells([0.5 - corner.x, y as f64 + 0.5 - corner.y]);
        let Some(y) = index(y / texel_size, rect.height) else { continue };
        for (x, pixel) in row.iter_mut().enumerate() {
            let x = index((left + x as f64) / texel_size, rect.width);
            *pixel = x.map_or(*pixel, |x| colours[y * rect.width + x]);
        }
    }
}

/// Draws the trails, and then the live cells over them, as the window does.
fn paint_sprites(image: &mut RgbImage, texels: &TexelMap, view: Viewport, palette: &Palette) {
    let zoom = view.zoom() as f32;
    let glow = palette.glow_at(view.zoom());
    let cells = || texels.rect().area().positions().zip(texels.texels());
    let is_trail = |texel: Texel| !texel.is_alive() && palette.has_sprite(texel);
    let trails = cells().filter(|&(_, texel)| is_trail(texel)).map(|cell| (cell, 0.0));
    let living = cells().filter(|(_, texel)| texel.is_alive()).map(|cell| (cell, glow));
    for ((cell, texel), glow) in trails.chain(living) {
        let Point { x, y } = view.middle_of(cell);
        let side = palette.sprite_size(texel) * zoom;
        let colour = palette.colour(texel);
        let outer_side = if glow > 0.0 { SIDE_WITH_GLOW } else { side_without_glow(view.lattice) };
        let reach = side * outer_side / 2.0 + 1.0;
        // Lists the pixels that the sprite touches along one axis, with their offsets from its
        // middle.
        let axis = |middle: f32, pixels: usize| {
            let touched = (middle - reach) as usize..((middle + reach) as usize).min(pixels);
            touched.map(move |pixel| (pixel, (pixel as f32 + 0.5 - middle) / side))
        };
        for (y, dy) in axis(y as f32, image.height) {
            for (x, dx) in axis(x as f32, image.width) {
                let pixel = &mut image.pixels[y * image.width + x];
                *pixel = pixel.mix_linear(colour, opacity(view.lattice, dx, dy, 1.0 / side, glow));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        life::{Area, Pos, Universe, naive},
        picture::Theme,
    };

    /// Paints a blinker that has just turned upright, at 20 pixels a cell.
    fn blinker(theme: &'static Theme, glow: u8) -> RgbImage {
        let view =
            Viewport::new(Point::new(100.0, 100.0), 20.0).centred_on(Area::of_cell(Pos::new(1, 0)));
        let mut texels = TexelMap::default();
        let mut board = Universe::new(&naive::drawn("OOO").into());
        for _ in 0..2 {
            texels.observe(&board.clone().into(), view.texel_rect());
            board.advance(1).unwrap();
        }
        paint(&texels, view, &Palette::new(theme, Palette::DEFAULT_TRAIL, glow))
    }

    #[test]
    fn a_blinker_is_a_line_and_not_a_plus() {
        for theme in Theme::all() {
            let image = blinker(theme, 0);
            let painted_pixels = |left: usize, top: usize| {
                let square = (0..400).map(|index| (top + index / 20) * 100 + left + index % 20);
                square.filter(|&index| image.pixels[index] != theme.background).count()
            };
            let alive = painted_pixels(40, 20);
            let trail = painted_pixels(20, 40);
            assert!(trail > 0 && trail * 8 < alive, "{}", theme.name);
        }
    }

    #[test]
    fn the_glow_grows_with_its_setting_fades_with_distance_and_spares_light_themes() {
        let light = |theme, glow, x: usize| {
            let Rgb(channels) = blinker(theme, glow).pixels[30 * 100 + x];
            channels.map(u32::from).iter().sum::<u32>()
        };
        let dark = &Theme::all()[0];
        let paper = Theme::named("paper").unwrap();
        assert!([0, 50, 100].map(|glow| light(dark, glow, 62)).is_sorted_by(|a, b| a < b));
        assert!([90, 67, 62].map(|x| light(dark, 100, x)).is_sorted_by(|a, b| a < b));
        assert_eq!(light(paper, 100, 62), light(paper, 0, 62));
    }
}
