//! A closed terminal, `kill` and Ctrl+C end the program in the ordinary way, with a last save.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::signals;

pub fn plugin(app: &mut App) {
    let hang_up = (signals::is_ignored(SIGHUP) != Some(true)).then_some(SIGHUP);
    let event_loop = (*app.world().resource::<EventLoopProxyWrapper>()).clone();
    let has_come = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_come);
    signals::watch([SIGINT, SIGTERM].into_iter().chain(hang_up), move |_| {
        flag.store(true, Ordering::Relaxed);
        let _ = event_loop.send_event(WinitUserEvent::WakeUp);
    });
    app.add_systems(Update, move |mut exit: MessageWriter<AppExit>| {
        exit.write_batch(has_come.load(Ordering::Relaxed).then(AppExit::error));
    });
}
