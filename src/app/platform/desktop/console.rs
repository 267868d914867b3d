//! Closes the console that Windows opens beside the window.
//!
//! The program is a console program, so that a shell waits for a subcommand and shows what it
//! prints. Started from the desktop, such a program is given a console of its own.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

/// Closes the console, unless a shell shares it.
#[expect(unsafe_code, reason = "the console functions have no safe form")]
pub fn close_if_own() {
    let mut processes = [0; 2];
    // SAFETY: The buffer has the length that is passed.
    let count = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    if count == 1 {
        // SAFETY: It takes no arguments, and later writes to the standard streams are ignored.
        unsafe { FreeConsole() };
    }
}
