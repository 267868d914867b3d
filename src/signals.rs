//! Handles the Unix signals from Ctrl+C, `kill` and a closed terminal.

use signal_hook::iterator::Signals;

/// Calls `handler`, on a thread of its own, whenever one of `signals` arrives.
pub fn watch(signals: impl IntoIterator<Item = i32>, handler: impl Fn(i32) + Send + 'static) {
    if let Ok(mut signals) = Signals::new(signals) {
        std::thread::spawn(move || signals.forever().for_each(handler));
    }
}

/// Returns whether the program was started with `signal` ignored, as by `nohup`. Returns `None` on
/// systems other than Linux, which do not say.
pub fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u64::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}
