//! The one texture that all cells share: a white rounded square or hexagon in its glow.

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

const SIDE: u32 = 256;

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
            handle: world.resource_mut::<Assets<Image>>().add(drawn(glow, lattice)),
            glow,
            lattice,
        }
    }
}

impl CellImage {
    /// The pixels that a sprite shows, and their side in cells. Only the living have a glow.
    pub fn rect_and_side(&self, is_alive: bool) -> (Rect, f32) {
        let span = if is_alive && self.glow > 0.0 {
            SIDE_WITH_GLOW
        } else {
            side_without_glow(self.lattice)
        };
        let whole = Vec2::splat(SIDE as f32);
        (Rect::from_center_size(whole / 2.0, whole * span / SIDE_WITH_GLOW), span)
    }
}

pub fn update_cell_image(
    mut image: ResMut<CellImage>,
    mut images: ResMut<Assets<Image>>,
    visible: Res<VisibleCells>,
    view: Res<View>,
) -> Result {
    let (glow, lattice) = (visible.palette.glow_at(view.current.zoom()), view.current.lattice);
    if (image.glow, image.lattice) != (glow, lattice) {
        image.glow = glow;
        image.lattice = lattice;
        images.insert(&image.handle, drawn(glow, lattice))?;
    }
    Ok(())
}

/// Each mipmap is drawn afresh, so that small cells stay smooth.
fn drawn(glow: f32, lattice: Lattice) -> Image {
    let levels = SIDE.ilog2() + 1;
    let pixels = (0..levels).map(|level| SIDE >> level).flat_map(|side| {
        let pixel = SIDE_WITH_GLOW / side as f32;
        let at = move |index: u32| (index as f32 + 0.5) * pixel - SIDE_WITH_GLOW / 2.0;
        (0..side * side).flat_map(move |index| {
            // Eight bits of alpha would show rings in a faint glow, so grey makes up the rest.
            let exact = 255.0 * opacity(lattice, at(index % side), at(index / side), pixel, glow);
            let alpha = exact.ceil();
            let grey = if glow > 0.0 && alpha < 32.0 { exact / alpha.max(1.0) } else { 1.0 };
            let grey = (255.0 * grey).round() as u8;
            [grey, grey, grey, alpha as u8]
        })
    });
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8Unorm;
    let usage = RenderAssetUsages::default();
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    image.texture_descriptor.mip_level_count = levels;
    // Bevy would copy a new image into the old texture, but only its first level.
    image.texture_descriptor.usage = TextureUsages::TEXTURE_BINDING;
    // Blending two mipmaps, or decoding sRGB, is dear in software rendering.
    image.sampler.get_or_init_descriptor().set_filter(ImageFilterMode::Linear).mipmap_filter =
        ImageFilterMode::Nearest;
    image.data = Some(pixels.collect());
    image
}
