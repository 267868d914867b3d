//! Draws each live cell in view as a [`Sprite`] entity with the [`Alive`] component.
//!
//! The simulation lives in the `Grid` resource, which can hold far more cells than there could be
//! entities. Only the cells in [`VisibleCells`] get a sprite. Three systems run in every frame, in
//! this order:
//!
//! 1. [`match_sprites_to_grid`] spawns and despawns sprites, so that each drawn cell has one.
//! 2. [`update_alive_components`] inserts `Alive` when a cell is born, and removes it when it dies.
//! 3. [`animate_sprites`] gives each sprite its size, colour and position.
//!
//! A sprite outlives its cell. Without `Alive`, it is a fading trail, or a cell in one of the further
//! states that some rules have, such as a dying cell or WireWorld's wire.

use bevy::{camera::visibility::NoFrustumCulling, platform::collections::HashSet, prelude::*};

use super::{View, VisibleCells, cell_image::CellImage, visible_cells::FAR_VIEW_BELOW_ZOOM};
use crate::{
    app::{settings::Settings, simulation::Playback},
    life::{Area, Pos},
    picture::{Palette, Rgb, Texel},
};

/// Marks the sprite of a cell that is alive in the generation shown.
// Sparse-set storage makes a component cheap to insert and remove, as every birth and death does.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Alive;

/// Ties a sprite to the cell that it draws.
// Only cells in view have sprites, so Bevy need not check whether they are on the screen.
#[derive(Component)]
#[require(NoFrustumCulling)]
pub struct CellSprite {
    pub pos: Pos,
    /// The sprite's side as a fraction of a cell's. It grows at birth and shrinks at death.
    size: f32,
}

/// Gives each drawn cell exactly one sprite, and despawns the sprites that are left over.
pub(super) fn match_sprites_to_grid(
    mut commands: Commands,
    mut sprites: Query<(Entity, &mut CellSprite)>,
    visible: Res<VisibleCells>,
    image: Res<CellImage>,
    mut cells_with_sprites: Local<HashSet<Pos>>,
    mut previous_area: Local<Option<Area>>,
) {
    // A sprite is spare once its cell has left the view, or is empty and has finished shrinking.
    let mut spare_sprites = Vec::new();
    for (entity, cell) in &sprites {
        let texel = visible.sprite_texel(cell.pos);
        let is_needed =
            texel.is_some_and(|texel| visible.palette.has_sprite(texel) || cell.size > 0.0);
        if !is_needed {
            cells_with_sprites.remove(&cell.pos);
            spare_sprites.push(entity);
        }
    }

    if visible.has_changed && !visible.uses_far_view {
        for (pos, texel) in visible.drawn_cells() {
            let lacks_sprite = cells_with_sprites.insert(pos);
            if !lacks_sprite {
                continue;
            }
            // A newborn cell grows from nothing. A cell that scrolls into view has its full size.
            let was_in_view = previous_area.is_some_and(|area| area.contains(pos));
            let is_newborn = texel.is_alive() && was_in_view;
            let size = if is_newborn { 0.0 } else { visible.palette.sprite_size(texel) };
            let cell = CellSprite { pos, size };

            // Reusing a spare sprite is cheaper than spawning a new one.
            if let Some(entity) = spare_sprites.pop()
                && let Ok((_, mut reused)) = sprites.get_mut(entity)
            {
                *reused = cell;
            } else {
                commands.spawn((cell, Sprite::from_image(image.handle.clone())));
            }
        }
    }
    *previous_area = visible.sprite_area();

    // Spare sprites are not kept hidden for later, because they would cost time in every frame.
    for entity in spare_sprites {
        commands.entity(entity).despawn();
    }
}

/// Inserts [`Alive`] on the sprites of live cells, and removes it from all others.
pub(super) fn update_alive_components(
    mut commands: Commands,
    sprites: Query<(Entity, &CellSprite, Has<Alive>)>,
    visible: Res<VisibleCells>,
) {
    if !visible.has_changed {
        return;
    }
    for (entity, cell, was_alive) in &sprites {
        let is_alive = visible.sprite_texel(cell.pos).is_some_and(Texel::is_alive);
        if is_alive && !was_alive {
            commands.entity(entity).insert(Alive);
        } else if was_alive && !is_alive {
            commands.entity(entity).remove::<Alive>();
        }
    }
}

/// Sizes, colours and places each sprite: as a live cell if it is [`Alive`], or else as a dead one.
pub fn animate_sprites(
    mut sprites: Query<(&mut CellSprite, Has<Alive>, &mut Sprite, &mut Transform)>,
    visible: Res<VisibleCells>,
    image: Res<CellImage>,
    view: Res<View>,
    playback: Res<Playback>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    let is_instant = settings.reduced_motion || visible.has_jumped;
    let max_size_change = if is_instant { 1.0 } else { size_change_per_frame(&playback, &time) };
    let pixels_per_cell = view.current.zoom();
    let gap_closure = gap_closure(pixels_per_cell);
    let mature_cell = Texel { density: u8::MAX, age: Palette::OLD_AGE / 4, extra_state: 0 };
    let mature_colour = visible.palette.colour(mature_cell);

    for (mut cell, is_alive, mut sprite, mut transform) in &mut sprites {
        // The texel gives the cell's age. `Alive` alone decides whether it is drawn as living.
        let mut texel = visible.texels.get(cell.pos).unwrap_or(Texel::EMPTY);
        texel.density = if is_alive { u8::MAX } else { 0 };

        let target_size = visible.palette.sprite_size(texel);
        cell.size += (target_size - cell.size).clamp(-max_size_change, max_size_change);

        // A cell that has died keeps some of a live cell's colour until it has finished shrinking.
        let is_trail = !is_alive && texel.extra_state == 0;
        let left_to_shrink =
            if is_trail { (cell.size - target_size) / (1.0 - target_size) } else { 0.0 };
        let colour = visible.palette.colour(texel).mix(mature_colour, left_to_shrink);
        sprite.color = to_bevy_colour(colour);

        let (texture_rect, side_in_cells) = image.rect_and_side(is_alive);
        sprite.rect = Some(texture_rect);
        sprite.custom_size = Some(Vec2::splat(side_in_cells));

        // Live cells are drawn in front of dead ones.
        let z = if is_alive { 1.0 } else { 0.0 };
        transform.translation = view.to_world(view.current.middle_of(cell.pos)).extend(z);
        let size_without_gaps = cell.size.ceil() * 1.05;
        let scale = cell.size.lerp(size_without_gaps, gap_closure) * pixels_per_cell as f32;
        transform.scale = Vec3::new(scale, scale, 1.0);
    }
}

/// Returns how much a sprite's size may change in this frame, from 0 to 1.
fn size_change_per_frame(playback: &Playback, time: &Time) -> f32 {
    const MAX_ANIMATION_SECONDS: f32 = 0.18;
    /// The first frame after an idle wait is long, and would skip the whole animation.
    const MAX_FRAME_SECONDS: f32 = 0.04;

    let mut animation_seconds = MAX_ANIMATION_SECONDS;
    if playback.is_playing() {
        // The animation has to end before the next generation begins.
        let generation_seconds = 1.0 / playback.speed().per_second() as f32;
        animation_seconds = animation_seconds.min(0.7 * generation_seconds);
    }
    (time.delta_secs().min(MAX_FRAME_SECONDS) / animation_seconds).min(1.0)
}

/// Returns how far the gaps between sprites are closed, from 0 to 1.
///
/// The gaps close as the user zooms out, so that the switch to the far view's solid squares does
/// not show.
fn gap_closure(pixels_per_cell: f64) -> f32 {
    const FULL_GAPS_ZOOM: f64 = 7.0;
    let closure = (FULL_GAPS_ZOOM - pixels_per_cell) / (FULL_GAPS_ZOOM - FAR_VIEW_BELOW_ZOOM);
    closure.clamp(0.0, 1.0) as f32
}

pub fn to_bevy_colour(Rgb([red, green, blue]): Rgb) -> Color {
    Color::srgb_u8(red, green, blue)
}
