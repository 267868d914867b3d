//! Lowers the frame rate while nothing happens, and stops rendering while the window is hidden.

use std::time::Duration;

use bevy::{
    a11y::AccessibilityRequested,
    ecs::system::NonSendMarker,
    prelude::*,
    time::{TimeSystems, TimeUpdateStrategy},
    window::WindowEvent,
    winit::{UpdateMode, WINIT_WINDOWS, WinitSettings},
};
use web_time::Instant;

use crate::app::{
    insight::ExplainMode,
    jobs::Jobs,
    notices::{Notice, Notices},
    simulation::{Grid, Playback},
    view::{View, VisibleCells},
};

/// How long after any activity frames come at the full rate, for tooltips and animations.
const FULL_RATE_FOR: Duration = Duration::from_millis(900);
/// How long after any activity frames still come at a low rate, for the saves that follow a change.
const LOW_RATE_FOR: Duration = Duration::from_secs(2);

pub fn plugin(app: &mut App) {
    app.add_systems(First, set_clock_to_now.before(TimeSystems))
        .add_systems(Last, choose_frame_rate);
}

/// Sets Bevy's clock. It would use the time of the last render, which after an idle wait is old.
fn set_clock_to_now(mut clock: ResMut<TimeUpdateStrategy>) {
    *clock = TimeUpdateStrategy::ManualInstant(Instant::now());
}

fn choose_frame_rate(
    (playback, grid, visible, view): (Res<Playback>, Res<Grid>, Res<VisibleCells>, Res<View>),
    (explain, screen_reader): (Res<ExplainMode>, Res<AccessibilityRequested>),
    (jobs, notices, time): (Res<Jobs>, Res<Notices>, Res<Time<Real>>),
    (window, mut camera): (Single<(Entity, &Window)>, Single<&mut Camera>),
    (mut events, mut winit): (MessageReader<WindowEvent>, ResMut<WinitSettings>),
    (mut last_activity, mut is_covered): (Local<Duration>, Local<bool>),
    _main_thread: NonSendMarker,
) {
    let mut is_active = playback.is_playing()
        || playback.is_generation_due()
        || grid.is_seeking()
        || visible.has_changed
        || view.is_moving()
        || explain.is_stepping();
    for event in events.read() {
        is_active |= !matches!(event, WindowEvent::MouseMotion(_));
        if let WindowEvent::WindowOccluded(event) = event {
            *is_covered = event.occluded;
        }
    }
    if is_active {
        *last_activity = time.elapsed();
    }
    // Asking costs a round trip to the display server, so a focused window is not asked.
    let (entity, window) = *window;
    let is_minimised = || WINIT_WINDOWS.with_borrow(|all| all.get_window(entity)?.is_minimized());
    let is_hidden = *is_covered || !window.focused && is_minimised() == Some(true);
    camera.reborrow().map_unchanged(|camera| &mut camera.is_active).set_if_neq(!is_hidden);

    let idle_for = time.elapsed() - *last_activity;
    // A screen reader's requests do not wake the window.
    let is_waiting = jobs.active().next().is_some()
        || notices.iter().any(Notice::is_temporary)
        || screen_reader.get();
    let mode = match idle_for {
        _ if idle_for < FULL_RATE_FOR && !is_hidden => UpdateMode::Continuous,
        _ if idle_for < LOW_RATE_FOR || is_waiting => {
            UpdateMode::reactive_low_power(Duration::from_millis(200))
        }
        // Frames never stop altogether, so that a failed save is tried again.
        _ => UpdateMode::reactive_low_power(Duration::from_secs(5)),
    };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
