//! The operating system's window: opening it, its size, title and icon, its input and its rest.

pub(super) mod input;
mod rest;

use bevy::{
    asset::AssetEventSystems,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    diagnostic::FrameCount,
    ecs::system::NonSendMarker,
    log::{Level, LogPlugin},
    prelude::*,
    render::renderer::RenderAdapterInfo,
    window::{MonitorSelection, PresentMode, WindowCloseRequested, WindowCreated, WindowMode},
    winit::WINIT_WINDOWS,
};
use bevy_egui::{EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, egui};

use super::{
    files::{Documents, quit},
    settings::Settings,
    simulation::Grid,
    ui::{self, Panels},
    view::{Look, cells::to_bevy},
};
use crate::{
    cli::tell,
    life::{Cells, Pos, Universe},
    picture::{Field, Palette, Point, Rgb, Theme, Viewport, paint},
    text::excerpt,
};

const SMALLEST: Vec2 = Vec2::new(720.0, 480.0);
const LARGEST: Vec2 = Vec2::new(7680.0, 4320.0);

pub fn open(app: &mut App, is_measuring: bool) {
    explain_missing_graphics();
    let settings = app.world().resource::<Settings>();
    let size = UVec2::new(settings.window_width, settings.window_height).as_vec2();
    let mut window = Window {
        title: "Lifescope".into(),
        name: Some("lifescope".into()),
        resolution: size.clamp(SMALLEST, LARGEST).as_uvec2().into(),
        present_mode: if is_measuring { PresentMode::AutoNoVsync } else { PresentMode::AutoVsync },
        ..default()
    };
    (window.resize_constraints.min_width, window.resize_constraints.min_height) = SMALLEST.into();
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off,rfd=off".into(), ..default() });
    // The array of textures only pays with many, and is slow to sample in software.
    app.add_plugins((plugins, EguiPlugin { bindless_mode_array_size: None }, input::plugin))
        .insert_resource(bevy::winit::WinitSettings::continuous())
        // Otherwise the renderer hears of new glyphs a frame after they are first drawn.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(Startup, set_up)
        .add_systems(
            Update,
            (set_icon, reflect_state, quit::quit.run_if(on_message::<WindowCloseRequested>)),
        )
        // The desktop adds the title bar a moment after the window has opened.
        .add_systems(Update, fit_the_screen.run_if(|frames: Res<FrameCount>| frames.0 < 20))
        .add_systems(EguiPrimaryContextPass, draw_panels);
    #[cfg(unix)]
    app.add_plugins(super::platform::signals::plugin);
    if !is_measuring {
        app.add_plugins(rest::plugin);
    }
}

/// Bevy panics where there is no display or no adapter. Users get advice instead.
fn explain_missing_graphics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let (message, place) = (
            panic.payload_as_str().unwrap_or_default(),
            panic.location().map_or("", |place| place.file()),
        );
        let advice = if message.contains("Failed to build event loop") {
            "there is no display to open a window on. Start it from a desktop session, or check DISPLAY and WAYLAND_DISPLAY"
        } else if message.contains("Unable to find a GPU")
            || message.contains("Failed to create wgpu surface")
        {
            "no graphics adapter was found. Update your graphics driver; on Linux, install libvulkan1 and mesa-vulkan-drivers"
        } else if place.contains("xkbcommon") {
            "a keyboard library is missing. Install libxkbcommon-x11-0"
        } else {
            return usual(panic);
        };
        tell(format_args!(
            "{advice}.\nThe subcommands run, identify, render and lesson need no window."
        ));
        std::process::exit(1);
    }));
}

fn set_up(mut commands: Commands, adapter: Option<Res<RenderAdapterInfo>>, mut look: ResMut<Look>) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    // Bevy does not export the type that this is a variant of.
    if adapter.is_some_and(|adapter| format!("{:?}", adapter.device_type) == "Cpu") {
        look.sprite_budget = 12_000;
    }
}

fn set_icon(mut created: MessageReader<WindowCreated>, _main_thread: NonSendMarker) {
    for WindowCreated { window } in created.read() {
        WINIT_WINDOWS
            .with_borrow(|all| all.get_window(*window).map(|own| own.set_window_icon(icon())));
    }
}

/// Shrinks a new window that, with its title bar, is larger than its screen.
fn fit_the_screen(window: Single<(Entity, &mut Window)>, _main_thread: NonSendMarker) {
    let (entity, mut window) = window.into_inner();
    let sizes = WINIT_WINDOWS.with_borrow(|all| {
        let own = all.get_window(entity)?;
        let monitor = own.current_monitor().or_else(|| own.available_monitors().next())?;
        let sizes = [monitor.size(), own.outer_size(), own.inner_size()];
        Some(sizes.map(|size| Vec2::from_array(size.to_logical::<f32>(own.scale_factor()).into())))
    });
    let Some([screen, outer, inner]) = sizes.filter(|sizes| sizes[0].min_element() > 0.0) else {
        return;
    };
    if (window.size() + outer - inner).cmpgt(screen).any() {
        // The rest is for the title bar and the desktop's own panels.
        let size = window.size().min(0.9 * screen);
        let least = &mut window.resize_constraints;
        (least.min_width, least.min_height) = SMALLEST.min(size).into();
        window.resolution.set(size.x, size.y);
        window.position = WindowPosition::Centered(MonitorSelection::Current);
    }
}

/// A glider, drawn by the same code as any picture.
fn icon() -> Option<winit::window::Icon> {
    let glider =
        Cells::from_iter([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Pos::new(x, y)));
    let view = Viewport::new(Point::new(64.0, 64.0), 18.0).centred_on(glider.bounds()?);
    let mut field = Field::default();
    field.observe(&Universe::new(&glider.into()).into(), view.window());
    let pixels = paint(&field, view, &Palette::new(&Theme::all()[0], 0, 0)).pixels;
    let bytes = pixels.into_iter().flat_map(|Rgb([r, g, b])| [r, g, b, u8::MAX]);
    winit::window::Icon::from_rgba(bytes.collect(), 64, 64).ok()
}

fn reflect_state(
    mut window: Single<&mut Window>,
    mut background: ResMut<ClearColor>,
    mut settings: ResMut<Settings>,
    grid: Res<Grid>,
    documents: Res<Documents>,
    panels: Res<Panels>,
) {
    background.0 = to_bevy(settings.theme().background);
    let mark = if documents.is_unsaved(&grid) { "*" } else { "" };
    let name = documents.name(&grid).map_or("Untitled".into(), |name| excerpt(&name));
    let title = format!("{mark}{name} – Lifescope");
    let mode = match panels.wants_full_screen() {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    if (&window.title, window.mode) != (&title, mode) {
        (window.title, window.mode) = (title, mode);
    } else if mode == WindowMode::Windowed && window.size().cmpge(SMALLEST).all() {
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
