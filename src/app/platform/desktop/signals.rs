//! Makes a closed terminal, `kill` and Ctrl+C end the app by dropping it, so that the last save is
//! made. Nothing is asked, as it is by Quit, and the exit status is that of an error.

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
    let was_signalled = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&was_signalled);
    signals::watch([SIGINT, SIGTERM].into_iter().chain(hang_up), move |_| {
        flag.store(true, Ordering::Relaxed);
        let _ = event_loop.send_event(WinitUserEvent::WakeUp);
    });
    app.add_systems(Update, move |mut exit: MessageWriter<AppExit>| {
        exit.write_batch(was_signalled.load(Ordering::Relaxed).then(AppExit::error));
    });
}
