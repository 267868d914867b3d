//! When cells are too small or too many for sprites, one image shades them by density.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use super::{Look, View};
use crate::picture::{Point, Rgb};

#[derive(Component)]
pub struct FarView;

pub fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let sprite =
        Sprite { image: images.add(Image::default()), custom_size: Some(Vec2::ONE), ..default() };
    commands.spawn((FarView, sprite, Visibility::Hidden));
}

pub fn redraw(
    sprite: Single<(&Sprite, &mut Transform, &mut Visibility), With<FarView>>,
    mut images: ResMut<Assets<Image>>,
    look: Res<Look>,
    view: Res<View>,
) -> Result {
    let (sprite, mut transform, mut visibility) = sprite.into_inner();
    visibility.set_if_neq(if look.is_far { Visibility::Visible } else { Visibility::Hidden });
    if !look.is_far {
        return Ok(());
    }
    let window = look.field.window();
    if look.is_new {
        let pixels: Vec<[u8; 4]> = look
            .field
            .colours(&look.palette)
            .into_iter()
            .map(|Rgb([r, g, b])| [r, g, b, u8::MAX])
            .collect();
        let size = Extent3d {
            width: window.width as u32,
            height: window.height as u32,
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
    let (corner, cells) = (view.shown.corner_of(window.area().min), window.area().size());
    let size =
        Point::new(cells.width as f64 * view.shown.zoom(), cells.height as f64 * view.shown.zoom());
    transform.translation =
        view.to_world(Point::new(corner.x + size.x / 2.0, corner.y + size.y / 2.0)).extend(0.0);
    transform.scale = Vec3::new(size.x as f32, size.y as f32, 1.0);
    Ok(())
}
