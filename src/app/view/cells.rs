//! Each live cell in view is a [`Sprite`] entity with [`Alive`].
//!
//! Birth inserts `Alive` and death removes it. The sprite stays on as a fading trail, or as a dying
//! cell under a Generations rule, and is then reused for another cell.

use bevy::{camera::visibility::NoFrustumCulling, platform::collections::HashMap, prelude::*};

use super::{View, VisibleCells, cell_image::CellImage, visible_cells::FAR_VIEW_BELOW_ZOOM};
use crate::{
    app::{settings::Settings, simulation::Playback},
    life::{Area, Pos},
    picture::{Palette, Rgb, Texel},
};

/// Marks the sprite of a cell that is alive in the generation shown.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Alive;

#[derive(Component)]
#[require(NoFrustumCulling)]
pub struct CellSprite {
    pub pos: Pos,
    /// From 0 to 1, as it grows in and shrinks out.
    size: f32,
}

pub fn to_bevy_colour(Rgb([red, green, blue]): Rgb) -> Color {
    Color::srgb_u8(red, green, blue)
}

pub(super) fn match_sprites_to_grid(
    mut commands: Commands,
    mut sprites: Query<(Entity, &mut CellSprite, Has<Alive>)>,
    visible: Res<VisibleCells>,
    image: Res<CellImage>,
    mut by_position: Local<HashMap<Pos, Entity>>,
    mut seen_before: Local<Option<Area>>,
) {
    let mut spare = Vec::new();
    for (entity, cell, was_alive) in &sprites {
        let texel = visible.field.get(cell.pos).filter(|_| !visible.uses_far_view);
        let is_alive = texel.is_some_and(Texel::is_alive);
        if was_alive && !is_alive {
            commands.entity(entity).remove::<Alive>();
        } else if is_alive && !was_alive {
            commands.entity(entity).insert(Alive);
        }
        if !texel.is_some_and(|texel| visible.palette.has_sprite(texel) || cell.size > 0.0) {
            by_position.remove(&cell.pos);
            spare.push(entity);
        }
    }

    let area = (!visible.uses_far_view).then(|| visible.field.rect().area());
    let positions =
        area.filter(|_| visible.has_changed).into_iter().flat_map(|area| area.positions());
    for (pos, texel) in positions
        .zip(visible.field.texels())
        .filter(|&(_, texel)| visible.palette.has_sprite(texel))
    {
        by_position.entry(pos).or_insert_with(|| {
            // Only a birth grows in. What the view moves onto was there already.
            let is_born = texel.is_alive() && seen_before.is_some_and(|area| area.contains(pos));
            let size = visible.palette.sprite_size(texel);
            let cell = CellSprite { pos, size: if is_born { 0.0 } else { size } };
            let mut entity = match spare.pop().and_then(|entity| sprites.get_mut(entity).ok()) {
                Some((entity, mut reused, _)) => {
                    *reused = cell;
                    commands.entity(entity)
                }
                None => commands.spawn((
                    cell,
                    Sprite {
                        image: image.handle.clone(),
                        custom_size: Some(Vec2::ONE),
                        ..default()
                    },
                )),
            };
            if texel.is_alive() {
                entity.insert(Alive);
            }
            entity.id()
        });
    }
    *seen_before = area;
    // Hidden sprites would still cost time in every frame.
    for entity in spare {
        commands.entity(entity).despawn();
    }
}

/// Sizes, colours and places each sprite: as a living cell if it is [`Alive`], or else as a trail.
pub fn animate_sprites(
    mut sprites: Query<(&mut CellSprite, Has<Alive>, &mut Sprite, &mut Transform)>,
    visible: Res<VisibleCells>,
    image: Res<CellImage>,
    view: Res<View>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    const LONGEST_CHANGE: f32 = 0.18;
    let generation_time = if playback.is_playing() {
        1.0 / playback.speed().per_second() as f32
    } else {
        f32::INFINITY
    };
    let change_time = LONGEST_CHANGE.min(0.7 * generation_time);
    let growth = if settings.reduced_motion || visible.has_jumped {
        1.0
    } else {
        (time.delta_secs().min(0.04) / change_time).min(1.0)
    };
    // Towards the far view the gaps close, so that the switch to solid squares does not show.
    let zoom = view.current.zoom();
    let solidity = ((7.0 - zoom) / (7.0 - FAR_VIEW_BELOW_ZOOM)).clamp(0.0, 1.0) as f32;

    let mature = visible.palette.colour(Texel {
        density: u8::MAX,
        age: Palette::OLD_AGE / 4,
        extra_state: 0,
    });
    for (mut cell, is_alive, mut sprite, mut transform) in &mut sprites {
        let texel = visible.field.get(cell.pos).unwrap_or(Texel::EMPTY);
        let texel = Texel { density: if is_alive { u8::MAX } else { 0 }, ..texel };
        let resting = visible.palette.sprite_size(texel);
        let colour = visible.palette.colour(texel);
        cell.size += (resting - cell.size).clamp(-growth, growth);
        // A cell that has died keeps some of its colour until it has shrunk.
        let life_left = if is_alive || texel.extra_state > 0 {
            0.0
        } else {
            (cell.size - resting) / (1.0 - resting)
        };
        sprite.color = to_bevy_colour(colour.mix(mature, life_left));
        let (part, span) = image.rect_and_side(is_alive);
        sprite.rect = Some(part);
        sprite.custom_size = Some(Vec2::splat(span));

        let side = cell.size.lerp(cell.size.ceil() * 1.05, solidity) * zoom as f32;
        let middle = view.to_world(view.current.middle_of(cell.pos));
        transform.translation = middle.extend(is_alive.into());
        transform.scale = Vec3::new(side, side, 1.0);
    }
}
