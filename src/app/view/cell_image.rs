//! The texture that all cell sprites share: a white rounded square or hexagon with a glow.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageFilterMode,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages},
};

use super::{View, VisibleCells};
use crate::{
    life::Lattice,
    picture::{SIDE_WITH_GLOW, opacity, side_without_glow},
};

const TEXTURE_SIDE: u32 = 256;

/// The shared texture, with the glow and the lattice that it was rendered for.
#[derive(Resource)]
pub struct CellImage {
    pub handle: Handle<Image>,
    glow: f32,
    lattice: Lattice,
}

impl FromWorld for CellImage {
    fn from_world(world: &mut World) -> Self {
        let (glow, lattice) = default();
        Self {
            handle: world.resource_mut::<Assets<Image>>().add(render_texture(glow, lattice)),
            glow,
            lattice,
        }
    }
}

impl CellImage {
    /// Returns the part of the texture that a sprite shows, and the side of that part in cells.
    /// Only a live cell's part includes the glow.
    pub fn rect_and_side(&self, is_alive: bool) -> (Rect, f32) {
        let side_in_cells = if is_alive && self.glow > 0.0 {
            SIDE_WITH_GLOW
        } else {
            side_without_glow(self.lattice)
        };
        let whole = Vec2::splat(TEXTURE_SIDE as f32);
        (Rect::from_center_size(whole / 2.0, whole * side_in_cells / SIDE_WITH_GLOW), side_in_cells)
    }
}

/// Renders the texture again if the glow or the lattice has changed.
pub fn update_cell_image(
    mut image: ResMut<CellImage>,
    mut images: ResMut<Assets<Image>>,
    visible: Res<VisibleCells>,
    view: Res<View>,
) -> Result {
    let glow = visible.palette.glow_at(view.current.zoom());
    let lattice = view.current.lattice;
    if (image.glow, image.lattice) != (glow, lattice) {
        image.glow = glow;
        image.lattice = lattice;
        images.insert(&image.handle, render_texture(glow, lattice))?;
    }
    Ok(())
}

/// Renders each mipmap level from the shape itself, so that small cells stay smooth.
fn render_texture(glow: f32, lattice: Lattice) -> Image {
    let levels = TEXTURE_SIDE.ilog2() + 1;
    let pixels = (0..levels).flat_map(|level| mipmap_pixels(TEXTURE_SIDE >> level, glow, lattice));
    let size = Extent3d { width: TEXTURE_SIDE, height: TEXTURE_SIDE, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8Unorm;
    let usage = RenderAssetUsages::default();
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    image.texture_descriptor.mip_level_count = levels;
    // Bevy would copy a new image into the old texture, but only its first level.
    image.texture_descriptor.usage = TextureUsages::TEXTURE_BINDING;
    // Blending two mipmaps, or decoding sRGB, is slow in software rendering.
    image.sampler.get_or_init_descriptor().set_filter(ImageFilterMode::Linear).mipmap_filter =
        ImageFilterMode::Nearest;
    image.data = Some(pixels.collect());
    image
}

/// Returns the RGBA bytes of the mipmap level that is `side` pixels wide.
fn mipmap_pixels(side: u32, glow: f32, lattice: Lattice) -> impl Iterator<Item = u8> {
    let pixel = SIDE_WITH_GLOW / side as f32;
    let at = move |index: u32| (index as f32 + 0.5) * pixel - SIDE_WITH_GLOW / 2.0;
    (0..side * side).flat_map(move |index| {
        // Eight bits of alpha would show rings in a faint glow, so grey adds precision.
        let exact = 255.0 * opacity(lattice, at(index % side), at(index / side), pixel, glow);
        let alpha = exact.ceil();
        let grey = if glow > 0.0 && alpha < 32.0 { exact / alpha.max(1.0) } else { 1.0 };
        let grey = (255.0 * grey).round() as u8;
        [grey, grey, grey, alpha as u8]
    })
}
