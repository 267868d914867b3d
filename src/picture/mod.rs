//! From cells to colours. The window, thumbnails and exported pictures all go through here.

mod encode;
mod field;
mod paint;
mod palette;
mod raster;
mod sprite;
mod theme;
mod viewport;

pub use encode::{GifWriter, is_picture_name, note_on_gif_rate, write_png};
pub use field::{Field, Texel};
pub use paint::{Caption, Image, paint};
pub use palette::Palette;
pub use sprite::{GLOW_SIDE, bare_side, opacity};
pub use theme::{Rgb, Theme};
pub use viewport::{Point, Viewport, Window};
