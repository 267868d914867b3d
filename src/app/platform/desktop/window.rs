//! The window among the desktop's others: its size, its icon, and advice if it cannot open.

use bevy::{
    diagnostic::FrameCount,
    ecs::system::NonSendMarker,
    prelude::*,
    window::{MonitorSelection, WindowCreated},
    winit::WINIT_WINDOWS,
};

use crate::{
    cli::print_message,
    life::{Cells, Pos, Universe},
    picture::{Palette, Point, Rgb, TexelMap, Theme, Viewport, paint},
};

const SMALLEST: Vec2 = Vec2::new(360.0, 360.0);
const LARGEST: Vec2 = Vec2::new(7680.0, 4320.0);

/// `size` is the one that it had last.
pub fn window(size: Vec2) -> Window {
    explain_missing_graphics();
    let mut window = Window {
        name: Some("lifescope".into()),
        resolution: size.clamp(SMALLEST, LARGEST).as_uvec2().into(),
        ..default()
    };
    (window.resize_constraints.min_width, window.resize_constraints.min_height) = SMALLEST.into();
    window
}

pub fn plugin(app: &mut App) {
    // The desktop adds the title bar a moment after the window has opened.
    let is_new = |frames: Res<FrameCount>| frames.0 < 20;
    app.add_systems(Update, (set_icon, fit_the_screen.run_if(is_new)));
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
        print_message(format_args!(
            "{advice}.\nThe subcommands run, identify, render and lesson need no window."
        ));
        std::process::exit(1);
    }));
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
    let mut field = TexelMap::default();
    field.observe(&Universe::new(&glider.into()).into(), view.texel_rect());
    let pixels = paint(&field, view, &Palette::new(&Theme::all()[0], 0, 0)).pixels;
    let bytes = pixels.into_iter().flat_map(|Rgb([r, g, b])| [r, g, b, u8::MAX]);
    winit::window::Icon::from_rgba(bytes.collect(), 64, 64).ok()
}
