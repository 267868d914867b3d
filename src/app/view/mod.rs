//! From the grid to the screen: the camera, one look at what is in sight, and the sprites for it.

pub mod camera;
mod cell_image;
pub mod cells;
mod far_view;
pub mod fit;
mod look;
mod sighting;

use bevy::prelude::*;
pub use camera::{Aim, Margins, View};
pub use look::Look;
pub use sighting::Sighting;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>()
        .init_resource::<Look>()
        .init_resource::<fit::LastAction>()
        .init_resource::<cell_image::CellImage>();
    app.add_observer(look::forget_the_last_board).add_systems(Startup, far_view::spawn);
    let draw = (cell_image::redraw, cells::match_sprites_to_grid, cells::animate, far_view::redraw)
        .chain();
    app.add_systems(
        Update,
        (camera::take_lattice, camera::follow, camera::glide, look::observe, draw).chain(),
    );
}
