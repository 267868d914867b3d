//! Draws no more than is needed: seldom while all is still, and not at all while hidden.

use std::time::Duration;

use bevy::{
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

/// Frames keep coming for this long after anything happens: for tooltips and the last animations,
/// and then slowly, for the saves that follow a change.
const STAYS_AWAKE: Duration = Duration::from_millis(900);
const STAYS_DROWSY: Duration = Duration::from_secs(2);

pub fn plugin(app: &mut App) {
    app.add_systems(First, read_the_clock.before(TimeSystems)).add_systems(Last, rest);
}

/// Bevy would use the time of the last render, which after a rest is long past.
fn read_the_clock(mut clock: ResMut<TimeUpdateStrategy>) {
    *clock = TimeUpdateStrategy::ManualInstant(Instant::now());
}

fn rest(
    (playback, grid, visible, view): (Res<Playback>, Res<Grid>, Res<VisibleCells>, Res<View>),
    explain: Res<ExplainMode>,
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
    // Asking costs a round trip to the display, so a window with the keyboard is not asked.
    let is_minimised = || WINIT_WINDOWS.with_borrow(|all| all.get_window(window.0)?.is_minimized());
    let is_hidden = *is_covered || !window.1.focused && is_minimised() == Some(true);
    camera.reborrow().map_unchanged(|camera| &mut camera.is_active).set_if_neq(!is_hidden);

    let still_for = time.elapsed() - *last_activity;
    let is_waiting = jobs.active().next().is_some() || notices.iter().any(Notice::is_temporary);
    let mode = match still_for {
        _ if still_for < STAYS_AWAKE && !is_hidden => UpdateMode::Continuous,
        _ if still_for < STAYS_DROWSY || is_waiting => {
            UpdateMode::reactive_low_power(Duration::from_millis(200))
        }
        // A failed save is tried again in one of these.
        _ => UpdateMode::reactive_low_power(Duration::from_secs(5)),
    };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
