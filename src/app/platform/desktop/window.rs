//! Sets the desktop window's size and icon, and whether it fills the screen.

use bevy::{
    diagnostic::FrameCount,
    ecs::system::NonSendMarker,
    prelude::*,
    window::{MonitorSelection, WindowCreated, WindowMode},
    winit::WINIT_WINDOWS,
};

use crate::{
    life::{Cells, Pos, Universe},
    picture::{Palette, Point, Rgb, TexelMap, Theme, Viewport, paint},
};

const MIN_SIZE: Vec2 = Vec2::new(360.0, 360.0);
const MAX_SIZE: Vec2 = Vec2::new(7680.0, 4320.0);

/// Returns the main window's settings. `size` is the size that the window had last time.
pub fn window(size: Vec2) -> Window {
    let mut window = Window {
        name: Some("lifescope".into()),
        resolution: size.clamp(MIN_SIZE, MAX_SIZE).as_uvec2().into(),
        ..default()
    };
    (window.resize_constraints.min_width, window.resize_constraints.min_height) = MIN_SIZE.into();
    window
}

/// Enters or leaves full screen. Returns whether the window has its usual size, and is not changing
/// over. A platform that leaves full screen by itself clears `is_wanted`.
pub fn sync_full_screen(window: &mut Mut<Window>, is_wanted: &mut bool) -> bool {
    let mode = match *is_wanted {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    let has_changed = window.reborrow().map_unchanged(|window| &mut window.mode).set_if_neq(mode);
    !has_changed && !*is_wanted
}

pub fn plugin(app: &mut App) {
    // The desktop adds the title bar a moment after the window has opened.
    let is_new = |frames: Res<FrameCount>| frames.0 < 20;
    app.add_systems(Update, (set_icon, fit_the_screen.run_if(is_new)));
}

fn set_icon(mut created: MessageReader<WindowCreated>, _main_thread: NonSendMarker) {
    for WindowCreated { window } in created.read() {
        WINIT_WINDOWS.with_borrow(|windows| {
            windows.get_window(*window).map(|native| native.set_window_icon(icon()))
        });
    }
}

/// Shrinks a new window that, with its title bar, is larger than its screen.
fn fit_the_screen(window: Single<(Entity, &mut Window)>, _main_thread: NonSendMarker) {
    let (entity, mut window) = window.into_inner();
    let sizes = WINIT_WINDOWS.with_borrow(|windows| {
        let native = windows.get_window(entity)?;
        let monitor = native.current_monitor().or_else(|| native.available_monitors().next())?;
        let sizes = [monitor.size(), native.outer_size(), native.inner_size()];
        Some(
            sizes
                .map(|size| Vec2::from_array(size.to_logical::<f32>(native.scale_factor()).into())),
        )
    });
    let Some([screen, outer, inner]) = sizes.filter(|sizes| sizes[0].min_element() > 0.0) else {
        return;
    };
    if (window.size() + outer - inner).cmpgt(screen).any() {
        // A tenth of the screen is left for the title bar and the desktop's own panels.
        let size = window.size().min(0.9 * screen);
        let constraints = &mut window.resize_constraints;
        (constraints.min_width, constraints.min_height) = MIN_SIZE.min(size).into();
        window.resolution.set(size.x, size.y);
        window.position = WindowPosition::Centered(MonitorSelection::Current);
    }
}

/// Returns the window's icon, a glider that is drawn by the same code as any picture.
fn icon() -> Option<winit::window::Icon> {
    let glider =
        Cells::from_iter([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Pos::new(x, y)));
    let view = Viewport::new(Point::new(64.0, 64.0), 18.0).centred_on(glider.bounds()?);
    let mut texels = TexelMap::default();
    texels.observe(&Universe::new(&glider.into()).into(), view.texel_rect());
    let pixels = paint(&texels, view, &Palette::new(&Theme::all()[0], 0, 0)).pixels;
    let bytes = pixels.into_iter().flat_map(|Rgb([r, g, b])| [r, g, b, u8::MAX]);
    winit::window::Icon::from_rgba(bytes.collect(), 64, 64).ok()
}
