//! What Ctrl+C and other signals do to a subcommand.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use crate::cancel::Lazy;

/// Whether the subcommand answers Ctrl+C itself.
static IS_AWAITED: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: Lazy<Arc<AtomicBool>> = Lazy::new(Arc::default);

/// Makes Ctrl+C only set [`is_interrupted`].
pub fn finish_on_interrupt() {
    IS_AWAITED.store(true, Relaxed);
    // Without a handler, Ctrl+C just ends the program.
    #[cfg(not(target_family = "wasm"))]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&IS_INTERRUPTED));
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// Removes half-written files when a signal arrives. The signal still ends the program at once.
#[cfg(unix)]
pub fn watch() {
    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGTERM},
        low_level::emulate_default_handler,
    };

    use crate::{atomic, signals};

    // If the system cannot say whether SIGHUP is ignored, assume that it is, as under `nohup`.
    let is_fatal = |&signal: &i32| !signals::is_ignored(signal).unwrap_or(signal == SIGHUP);
    signals::watch([SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_fatal), |signal| {
        if signal != SIGINT || !IS_AWAITED.load(Relaxed) {
            atomic::remove_temporary_files_and_exit(|| _ = emulate_default_handler(signal))
        }
    });
}
