//! Tests of the built program. They share one test binary, because each binary would link Bevy.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod cases;
mod command_line;
#[cfg(all(feature = "app", target_os = "linux"))]
mod desktop;
#[cfg(all(feature = "app", target_os = "linux"))]
mod languages;
mod library;
mod messages;
mod search;
#[cfg(all(feature = "app", target_os = "linux"))]
mod window;

use std::{
    io::Write,
    process::{Command, Stdio},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_lifescope");

struct ProgramOutput {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl ProgramOutput {
    fn json(&self) -> serde_json::Value {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Runs the program with no display, and with `input` on standard input.
fn lifescope(arguments: &[&str], input: &str) -> ProgramOutput {
    let data = tempfile::tempdir().unwrap();
    let mut command = Command::new(PROGRAM);
    command
        .args(arguments)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_DATA_HOME", data.path());
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The write fails if the program refuses its arguments without reading its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    ProgramOutput {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Returns RLE of `side` x `side` blocks, each in the middle of a tile of its own.
#[cfg(target_os = "linux")]
fn blocks_a_tile_apart(side: usize) -> String {
    let row = "2o62b".repeat(side);
    format!("#CXRLE Pos=30,30\nx = 0, y = 0\n{}!", format!("{row}$\n{row}63$\n").repeat(side))
}

/// Returns the most memory that a running process has held so far.
#[cfg(target_os = "linux")]
fn peak_mebibytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? >> 10)
}

struct RgbImage {
    width: usize,
    pixels: Vec<u8>,
}

impl RgbImage {
    /// Decodes a PNG with three bytes a pixel.
    fn read(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        Self { width: reader.next_frame(&mut pixels).unwrap().width as usize, pixels }
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels.as_chunks().0[y * self.width + x]
    }
}
