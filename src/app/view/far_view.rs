//! The far view: one image that shades the cells by density, when they are too small or too many
//! for sprites.
//!
//! While sprites are in use, the same image lies beneath them and shows the History family's marks.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    math::Affine3A,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use super::{View, VisibleCells};
use crate::picture::{Point, Rgb, TexelMap};

/// Marks the one sprite that shows the far view's image.
#[derive(Component)]
pub struct FarView;

pub fn spawn_far_view(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let sprite =
        Sprite { image: images.add(Image::default()), custom_size: Some(Vec2::ONE), ..default() };
    commands.spawn((FarView, sprite, Visibility::Hidden));
}

/// Shows or hides the image, repaints it if the cells have changed, and lays it over their area.
pub fn update_far_view(
    sprite: Single<(&Sprite, &mut GlobalTransform, &mut Visibility), With<FarView>>,
    mut images: ResMut<Assets<Image>>,
    visible: Res<VisibleCells>,
    view: Res<View>,
) -> Result {
    let (sprite, mut transform, mut visibility) = sprite.into_inner();
    let is_shown = visible.uses_far_view || visible.palette.has_cell_backgrounds();
    visibility.set_if_neq(if is_shown { Visibility::Visible } else { Visibility::Hidden });
    if !is_shown {
        return Ok(());
    }
    let texel_rect = visible.texels.rect();
    if visible.has_changed {
        let colours =
            if visible.uses_far_view { TexelMap::colours } else { TexelMap::background_colours };
        let pixels: Vec<[u8; 4]> = colours(&visible.texels, &visible.palette)
            .into_iter()
            .map(|Rgb([r, g, b])| [r, g, b, u8::MAX])
            .collect();
        let size = Extent3d {
            width: texel_rect.width as u32,
            height: texel_rect.height as u32,
            depth_or_array_layers: 1,
        };
        let format = TextureFormat::Rgba8UnormSrgb;
        let mut image = Image::new(
            size,
            TextureDimension::D2,
            pixels.into_flattened(),
            format,
            RenderAssetUsages::RENDER_WORLD,
        );
        image.sampler = ImageSampler::nearest();
        images.insert(&sprite.image, image)?;
    }
    let corner = view.current.corner_of(texel_rect.area().min);
    let cells = texel_rect.area().size();
    let across = view.current.pixels_for(Point::new(cells.width as f64, 0.0));
    let down = view.current.pixels_for(Point::new(0.0, cells.height as f64));
    let middle = Point::new(corner.x + (across.x + down.x) / 2.0, corner.y + down.y / 2.0);
    // Rows of hexagons are sheared, which a `Transform` cannot express.
    let right = Vec3::new(across.x as f32, 0.0, 0.0);
    let up = Vec3::new(-down.x as f32, down.y as f32, 0.0);
    let matrix = Mat3::from_cols(right, up, Vec3::Z);
    *transform = Affine3A::from_mat3_translation(matrix, view.to_world(middle).extend(-1.0)).into();
    Ok(())
}
