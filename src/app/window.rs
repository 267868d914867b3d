//! The operating system's window: opening it, its title and icon, and resting when all is still.

use std::time::Duration;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    ecs::system::NonSendMarker,
    log::{Level, LogPlugin},
    prelude::*,
    render::renderer::RenderAdapterInfo,
    window::{
        MonitorSelection, PresentMode, PrimaryWindow, WindowCreated, WindowEvent, WindowMode,
    },
    winit::{UpdateMode, WINIT_WINDOWS, WinitSettings},
};
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

use super::{
    action::Action,
    camera::View,
    cells::to_bevy,
    explain::Explain,
    jobs::Jobs,
    keyboard,
    lesson::Lessons,
    look::Look,
    notices::Notices,
    playback::Playback,
    settings::Settings,
    simulation::Grid,
    storage::Storage,
    ui::{self, UiState},
};
use crate::{
    cli::tell,
    export::Film,
    library,
    life::Bytes,
    picture::{Point, Theme, Viewport},
    text::excerpt,
};

const SMALLEST: UVec2 = UVec2::new(720, 480);
const LARGEST: UVec2 = UVec2::new(7680, 4320);
/// Frames keep coming for this long after anything happens, for tooltips and the last animations.
const STAYS_AWAKE: Duration = Duration::from_millis(900);

pub fn open(app: &mut App, settings: &Settings, is_measuring: bool) {
    explain_missing_graphics();
    let window = Window {
        title: "Lifescope".into(),
        name: Some("lifescope".into()),
        resolution: UVec2::new(settings.window_width, settings.window_height)
            .clamp(SMALLEST, LARGEST)
            .into(),
        resize_constraints: WindowResizeConstraints {
            min_width: SMALLEST.x as f32,
            min_height: SMALLEST.y as f32,
            ..default()
        },
        present_mode: if is_measuring { PresentMode::AutoNoVsync } else { PresentMode::AutoVsync },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off".into(), ..default() });
    // The array of textures only pays with many, and is slow to sample in software.
    app.add_plugins((plugins, EguiPlugin { bindless_mode_array_size: None }, keyboard::plugin))
        .insert_resource(WinitSettings::continuous())
        .add_systems(Startup, set_up)
        .add_systems(Update, (set_icon, reflect_state))
        .add_systems(EguiPrimaryContextPass, ui::draw_in_window);
    if !is_measuring {
        app.add_systems(Last, rest_when_still);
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
        tell(format_args!("{advice}.\nThe subcommands run, identify and render need no window."));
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

/// A glider, drawn by the same code as any picture.
fn set_icon(mut created: MessageReader<WindowCreated>, _main_thread: NonSendMarker) {
    for WindowCreated { window } in created.read() {
        let view = Viewport::new(Point::new(64.0, 64.0), 18.0);
        let Some(glider) = library::find("glider").map(|entry| &entry.pattern) else { return };
        let view = glider.cells.bounds().map_or(view, |bounds| view.centred_on(bounds));
        let film = Film {
            view,
            theme: &Theme::all()[0],
            trail: 0,
            lead_in: 0,
            frames: None,
            frames_per_second: 1.0,
            fit: false,
            limit: Bytes::DEFAULT_LIMIT,
        };
        let pixels = film
            .still(glider)
            .into_iter()
            .flat_map(|image| image.pixels)
            .flat_map(|pixel| [pixel.0[0], pixel.0[1], pixel.0[2], u8::MAX]);
        let icon = winit::window::Icon::from_rgba(pixels.collect(), 64, 64).ok();
        WINIT_WINDOWS.with_borrow(|windows| {
            windows.get_window(*window).map(|window| window.set_window_icon(icon))
        });
    }
}

fn reflect_state(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut background: ResMut<ClearColor>,
    mut settings: ResMut<Settings>,
    grid: Res<Grid>,
    state: Res<UiState>,
) {
    background.0 = to_bevy(settings.theme().background);
    let title =
        grid.name().map_or("Lifescope".into(), |name| format!("{} – Lifescope", excerpt(name)));
    if window.title != title {
        window.title = title;
    }
    let mode = if state.is_full_screen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        window.mode = mode;
    } else if !state.is_full_screen && window.size().cmpge(SMALLEST.as_vec2()).all() {
        (settings.window_width, settings.window_height) = window.size().round().as_uvec2().into();
    }
}

fn rest_when_still(world: &mut World, mut last_activity: Local<Duration>) {
    let now = world.resource::<Time<Real>>().elapsed();
    let (playback, grid, lessons) =
        (world.resource::<Playback>(), world.resource::<Grid>(), world.resource::<Lessons>());
    let is_active = playback.is_playing()
        || playback.owes_a_generation()
        || grid.is_seeking()
        || world.resource::<Look>().is_new
        || world.resource::<View>().is_moving()
        || world.resource::<Explain>().is_stepping()
        || lessons.tour.as_ref().is_some_and(|touring| touring.done_for.is_some())
        || !world.resource::<Messages<Action>>().is_empty()
        || world
            .resource::<Messages<WindowEvent>>()
            .iter_current_update_messages()
            .any(|event| !matches!(event, WindowEvent::MouseMotion(_)));
    if is_active {
        *last_activity = now;
    }
    let is_waiting = world.resource::<Jobs>().running().next().is_some()
        || !world.resource::<Notices>().shown().is_empty()
        || world.get_resource::<Storage>().is_some_and(Storage::is_busy);
    let mode = match (now - *last_activity < STAYS_AWAKE, is_waiting) {
        (true, _) => UpdateMode::Continuous,
        (false, true) => UpdateMode::reactive_low_power(Duration::from_millis(200)),
        // Ctrl+C in the terminal is only noticed in a frame, so one still comes now and then.
        (false, false) => UpdateMode::reactive_low_power(Duration::from_secs(5)),
    };
    *world.resource_mut() = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
