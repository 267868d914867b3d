//! Ctrl+C, `kill` and a closed terminal.

use signal_hook::iterator::Signals;

/// Calls `heed` on a thread of its own for each of `signals` that comes.
pub fn watch(signals: impl IntoIterator<Item = i32>, heed: impl Fn(i32) + Send + 'static) {
    if let Ok(mut signals) = Signals::new(signals) {
        std::thread::spawn(move || signals.forever().for_each(heed));
    }
}

/// Whether the program was told to ignore `signal`, as by `nohup`. Only Linux says.
pub fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u64::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}
