//! A closed terminal, `kill` and Ctrl+C end the program in the ordinary way, with a last save.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};

pub fn plugin(app: &mut App) {
    let wanted = [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup()).then_some(SIGHUP));
    let Ok(mut signals) = Signals::new(wanted) else { return };
    let event_loop = (*app.world().resource::<EventLoopProxyWrapper>()).clone();
    let has_come = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_come);
    std::thread::spawn(move || {
        for _ in signals.forever() {
            flag.store(true, Ordering::Relaxed);
            let _ = event_loop.send_event(WinitUserEvent::WakeUp);
        }
    });
    app.add_systems(Update, move |mut exit: MessageWriter<AppExit>| {
        exit.write_batch(has_come.load(Ordering::Relaxed).then(AppExit::error));
    });
}

fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).is_some_and(|m| m & 1 == 1)
}
