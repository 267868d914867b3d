//! Turns cells into colours, for the window, thumbnails and exported pictures alike.
//!
//! A [`Viewport`] says which cells are in view. A [`TexelMap`] samples them from the board and
//! tracks their ages, and a [`Palette`] gives each [`Texel`] a colour from a [`Theme`]. The window
//! shows those colours as sprites or a texture, and [`paint()`] draws them into an [`RgbImage`].

pub mod annotations;
mod encode;
mod paint;
mod palette;
mod raster;
mod sprite;
mod texel;
mod texel_map;
mod theme;
mod viewport;

pub use encode::{GifWriter, is_picture_name, note_on_gif_rate, write_png};
pub use paint::{RgbImage, paint};
pub use palette::Palette;
pub use sprite::{SIDE_WITH_GLOW, opacity, side_without_glow};
pub use texel::Texel;
pub use texel_map::TexelMap;
pub use theme::{Rgb, Theme};
pub use viewport::{Point, TexelRect, Viewport};
