//! From the grid to the screen: the camera, one look at what is in sight, and the sprites for it.

pub mod camera;
mod cell_image;
pub mod cells;
mod far_view;
pub mod fit;
mod tracked_object;
mod visible_cells;

use bevy::prelude::*;
pub use camera::{CameraMode, Margins, View};
pub use tracked_object::TrackedObject;
pub use visible_cells::VisibleCells;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>()
        .init_resource::<VisibleCells>()
        .init_resource::<fit::LastFittedArea>()
        .init_resource::<cell_image::CellImage>();
    app.add_observer(visible_cells::forget_previous_board)
        .add_systems(Startup, far_view::spawn_far_view);
    let draw = (
        cell_image::update_cell_image,
        cells::match_sprites_to_grid,
        cells::animate_sprites,
        far_view::update_far_view,
    )
        .chain();
    app.add_systems(
        Update,
        (
            camera::match_lattice_to_rule,
            camera::follow_subject,
            camera::glide_towards_target,
            visible_cells::update_visible_cells,
            draw,
        )
            .chain(),
    );
}
