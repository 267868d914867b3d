//! Opens the window, keeps its title and size up to date, and passes its input to egui.

mod idle;
pub(super) mod input;
mod layout_report;
mod page_status;
mod scroll;
mod touch;

use bevy::{
    asset::AssetEventSystems,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{Level, LogPlugin},
    prelude::*,
    render::renderer::RenderAdapterInfo,
    window::{PresentMode, WindowCloseRequested},
};
use bevy_egui::{EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, egui};

use super::{
    boards::Boards,
    files::quit,
    platform,
    settings::Settings,
    ui::{self, UiState},
    view::{VisibleCells, cells::to_bevy_colour},
};

pub fn open(app: &mut App, is_measuring: bool) {
    let settings = app.world().resource::<Settings>();
    let window = Window {
        title: "Lifescope".into(),
        present_mode: if is_measuring { PresentMode::AutoNoVsync } else { PresentMode::AutoVsync },
        ..platform::window(UVec2::new(settings.window_width, settings.window_height).as_vec2())
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off,rfd=off".into(), ..default() });
    let plugins = platform::with_renderer(plugins);
    // A bindless texture array only pays off with many textures, and is slow in software rendering.
    app.add_plugins((plugins, EguiPlugin { bindless_mode_array_size: None }, input::plugin))
        .insert_resource(bevy::winit::WinitSettings::continuous())
        // Without this order, the renderer gets new glyphs a frame after they are first drawn.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(Startup, set_up_rendering)
        .add_systems(
            Update,
            (sync_window_state, quit::quit.run_if(on_message::<WindowCloseRequested>)),
        )
        .add_systems(EguiPrimaryContextPass, draw_panels);
    platform::connect(app, ui::ctrl_shortcuts());
    app.add_plugins((layout_report::plugin, page_status::plugin));
    if !is_measuring {
        app.add_plugins(idle::plugin);
    }
}

/// Spawns the camera, and lowers the sprite budget if rendering is done in software.
fn set_up_rendering(
    mut commands: Commands,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut visible: ResMut<VisibleCells>,
) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    // Bevy does not export the `DeviceType` enum, so the variant is compared by name.
    if adapter.is_some_and(|adapter| format!("{:?}", adapter.device_type) == "Cpu") {
        visible.sprite_budget = 12_000;
    }
}

/// Sets the window's title, background and full-screen mode, and records its size in the settings.
fn sync_window_state(
    mut window: Single<&mut Window>,
    mut background: ResMut<ClearColor>,
    mut settings: ResMut<Settings>,
    boards: Res<Boards>,
    mut ui_state: ResMut<UiState>,
) {
    background.0 = to_bevy_colour(settings.theme().background);
    let summary = &boards.shown().summary;
    let unsaved_sign = if summary.is_unsaved { "*" } else { "" };
    let title = format!("{unsaved_sign}{} – Lifescope", summary.title());
    window.reborrow().map_unchanged(|window| &mut window.title).set_if_neq(title);
    let is_windowed = platform::sync_full_screen(&mut window, ui_state.wants_full_screen());
    if is_windowed && window.size().min_element() > 1.0 {
        (settings.window_width, settings.window_height) = window.size().round().as_uvec2().into();
    }
}

fn draw_panels(world: &mut World) -> Result {
    let context = world.query::<&mut EguiContext>().single_mut(world)?.get_mut().clone();
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background());
    let builder = builder.max_rect(context.viewport_rect());
    ui::draw(&mut egui::Ui::new(context, "window".into(), builder), world);
    Ok(())
}
