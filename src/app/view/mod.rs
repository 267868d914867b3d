//! Draws the grid: the camera chooses the cells in view, and sprites or the far view show them.

pub mod camera;
mod cell_image;
pub mod cells;
mod far_view;
pub mod fit;
mod tracked_object;
mod visible_cells;

use bevy::prelude::*;
pub use camera::{CameraMode, Margins, SavedView, View};
pub use tracked_object::TrackedObject;
pub use visible_cells::VisibleCells;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>()
        .init_resource::<VisibleCells>()
        .init_resource::<fit::LastFittedArea>()
        .init_resource::<cell_image::CellImage>();
    app.add_observer(visible_cells::forget_previous_board)
        .add_systems(Startup, far_view::spawn_far_view);
    let move_camera =
        (camera::match_lattice_to_rule, camera::follow_subject, camera::glide_towards_target);
    let draw_cells = (
        cell_image::update_cell_image,
        cells::match_sprites_to_grid,
        cells::update_alive_components,
        cells::animate_sprites,
        far_view::update_far_view,
    );
    app.add_systems(
        Update,
        (move_camera.chain(), visible_cells::update_visible_cells, draw_cells.chain()).chain(),
    );
}
