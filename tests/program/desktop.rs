//! A private X server with the program on it, driven by xdotool.
//!
//! Positions are in points from the top-left corner, which the screen and the window share. The
//! program reports where its board and controls are: see `src/app/window/layout_report.rs`.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use serde::Deserialize;
use tempfile::TempDir;

use crate::{PROGRAM, RgbImage};

/// Time for a few frames of software rendering, between the parts of a gesture.
const PAUSE: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Point {
    x: f64,
    y: f64,
}

impl Point {
    const TOP_LEFT: Self = Self { x: 5.0, y: 5.0 };

    pub fn offset(self, right: impl Into<f64>, down: impl Into<f64>) -> Self {
        Self { x: self.x + right.into(), y: self.y + down.into() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Rect {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl Rect {
    /// Returns the point at these fractions of the width and the height.
    pub fn at(self, across: f64, down: f64) -> Point {
        Point {
            x: self.left + across * (self.right - self.left),
            y: self.top + down * (self.bottom - self.top),
        }
    }

    pub fn centre(self) -> Point {
        self.at(0.5, 0.5)
    }
}

/// Where the program says that things are.
#[derive(Default, Deserialize)]
struct Layout {
    board: Rect,
    clear_area: Rect,
    controls: Vec<(String, Rect)>,
}

/// A process that is killed when this is dropped.
pub struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Option<KillOnDrop>,
    display: String,
    /// The folder in which the program makes its data folder. Tests put their own files here too.
    pub data: TempDir,
    /// Further environment variables for each program.
    pub environment: Vec<(&'static str, &'static str)>,
    pixels_per_point: usize,
    _server: KillOnDrop,
}

impl Desktop {
    /// Starts a server whose screen is exactly the size of the window.
    pub fn new() -> Self {
        Self::with_scale(1)
    }

    /// Starts a server whose screen is the size of the window, 1280 x 720 points, at this scale.
    pub fn with_scale(pixels_per_point: usize) -> Self {
        let screen = format!("{}x{}x24", 1280 * pixels_per_point, 720 * pixels_per_point);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen]);
        let mut server =
            KillOnDrop(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self {
            program: None,
            display: format!(":{}", number.trim()),
            data: tempfile::tempdir().unwrap(),
            environment: Vec::new(),
            pixels_per_point,
            _server: server,
        }
    }

    /// Returns a command that runs on this desktop, and stores nothing outside [`Self::data`].
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", self.pixels_per_point.to_string())
            .env("XDG_DATA_HOME", self.data.path())
            .env("XDG_RUNTIME_DIR", self.data.path())
            // Without a session bus there is no system file dialog, whatever is installed.
            .env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/no/bus")
            .envs(self.environment.clone())
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Starts another program on this desktop.
    pub fn start(&self, program: &str, arguments: &[&str]) -> KillOnDrop {
        KillOnDrop(self.command(program).args(arguments).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Kills any earlier run without warning, and waits for the new one to show its controls.
    pub fn launch(&mut self, arguments: &[&str]) {
        self.program = None;
        self.wait_until("the old window goes", |desktop| {
            desktop.colour_in(&desktop.screenshot(), Point::TOP_LEFT) == [0; 3]
        });
        let _ = fs::remove_file(self.layout_file());
        self.spawn(arguments);
        // The button's middle is taken by its dark icon.
        let play_button = self.control("Play or pause").at(0.2, 0.5);
        self.wait_until("the play button shows", |desktop| desktop.is_lit(play_button));
        self.move_to(self.board().at(0.5, 0.965));
        self.xdotool(&format!("windowfocus {}", self.window_under_pointer()));
    }

    /// Starts the program without waiting for its window.
    pub fn spawn(&mut self, arguments: &[&str]) {
        // Under nohup the program would go on ignoring SIGHUP, and a test would wait for ever.
        let mut program = self.command("env");
        program.args(["--default-signal", PROGRAM]).args(arguments).stdout(Stdio::piped());
        program.env("LIFESCOPE_LAYOUT_FILE", self.layout_file());
        self.program = Some(KillOnDrop(program.spawn().unwrap()));
    }

    fn process_id(&self) -> u32 {
        self.program.as_ref().unwrap().0.id()
    }

    /// Sends the program a signal, and waits for it to end.
    pub fn signal(&mut self, name: &str) {
        let kill = format!("kill -{name} {}", self.process_id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        let status = self.program.take().unwrap().0.wait().unwrap();
        assert!(status.code().is_some(), "{name} killed it");
    }

    /// Waits for the program to end by itself, and returns what it printed.
    pub fn output_at_exit(&mut self) -> String {
        let mut program = self.program.take().unwrap();
        let mut text = String::new();
        program.0.stdout.take().unwrap().read_to_string(&mut text).unwrap();
        assert!(program.0.wait().unwrap().success());
        text
    }

    /// Returns the processor time that the program uses in the next two seconds, in clock ticks.
    pub fn measure_cpu_ticks(&self) -> u64 {
        let ticks = || {
            let stat = fs::read_to_string(format!("/proc/{}/stat", self.process_id())).unwrap();
            stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
        };
        let before = ticks();
        sleep(Duration::from_secs(2));
        ticks() - before
    }

    pub fn peak_mebibytes(&self) -> u64 {
        crate::peak_mebibytes(self.process_id()).unwrap()
    }

    fn layout_file(&self) -> PathBuf {
        self.data.path().join("layout.json")
    }

    /// Returns the program's latest report, which is empty until the first frame.
    fn layout(&self) -> Layout {
        let json = fs::read(self.layout_file());
        json.map(|json| serde_json::from_slice(&json).unwrap()).unwrap_or_default()
    }

    /// Returns the board's part of the window.
    pub fn board(&self) -> Rect {
        self.layout().board
    }

    /// Returns the part of the board that patterns are fitted into, which no overlay covers.
    pub fn clear_area(&self) -> Rect {
        self.layout().clear_area
    }

    /// Waits for the control with exactly this name, and returns where it is.
    pub fn control(&self, name: &str) -> Rect {
        self.wait_for_control(name, |candidate| candidate == name)
    }

    /// Waits for the control whose name is an icon followed by `text`, and returns where it is.
    pub fn control_with_icon(&self, text: &str) -> Rect {
        let ending = format!("  {text}");
        self.wait_for_control(text, |candidate| candidate.ends_with(&ending))
    }

    /// Waits until exactly one enabled control matches, and has stopped moving.
    fn wait_for_control(&self, wanted: &str, is_match: impl Fn(&str) -> bool) -> Rect {
        let deadline = Instant::now() + LONGEST_WAIT;
        let mut previous = Vec::new();
        loop {
            let controls = self.layout().controls;
            let matching = controls.iter().filter(|(name, _)| is_match(name));
            let found: Vec<Rect> = matching.map(|&(_, rect)| rect).collect();
            if found.len() == 1 && found == previous {
                return found[0];
            }
            assert!(Instant::now() < deadline, "no single {wanted:?} among {controls:?}");
            previous = found;
            sleep(PAUSE);
        }
    }

    pub fn clipboard(&self) -> String {
        String::from_utf8(self.output_of("xclip", "-selection clipboard -o")).unwrap()
    }

    pub fn set_clipboard(&self, text: &str) {
        let mut xclip = self
            .command("xclip")
            .args(["-selection", "clipboard"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        xclip.wait().unwrap();
    }

    /// Presses Ctrl+C, and returns what the program copies.
    pub fn copy_board(&self) -> String {
        self.set_clipboard("");
        self.press_keys("ctrl+c");
        self.wait_until("the board is copied", |desktop| !desktop.clipboard().is_empty());
        self.clipboard()
    }

    fn output_of(&self, program: &str, arguments: &str) -> Vec<u8> {
        self.command(program).args(arguments.split(' ')).output().unwrap().stdout
    }

    /// Runs xdotool, gives the program time to react, and returns what xdotool printed.
    pub fn xdotool(&self, arguments: &str) -> String {
        let output = self.output_of("xdotool", arguments);
        sleep(PAUSE);
        String::from_utf8(output).unwrap()
    }

    fn window_under_pointer(&self) -> String {
        self.xdotool("getmouselocation").trim().rsplit(':').next().unwrap().to_owned()
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window_under_pointer()))
    }

    fn to_pixels(&self, point: Point) -> [usize; 2] {
        [point.x, point.y].map(|points| points.round() as usize * self.pixels_per_point)
    }

    /// Returns the xdotool command that moves the pointer to `point`.
    pub fn mousemove(&self, point: Point) -> String {
        let [x, y] = self.to_pixels(point);
        format!("mousemove {x} {y}")
    }

    pub fn move_to(&self, point: Point) {
        self.xdotool(&self.mousemove(point));
    }

    pub fn click_at(&self, point: Point) {
        self.move_to(point);
        self.xdotool("click 1");
    }

    /// Clicks the control with exactly this name.
    pub fn click(&self, name: &str) {
        self.click_at(self.control(name).centre());
    }

    /// Clicks the control whose name is an icon followed by `text`.
    pub fn click_with_icon(&self, text: &str) {
        self.click_at(self.control_with_icon(text).centre());
    }

    /// Drags with a single movement, as the fastest pointer would.
    pub fn drag(&self, from: Point, to: Point) {
        self.move_to(from);
        self.xdotool("mousedown 1");
        self.move_to(to);
        self.xdotool("mouseup 1");
    }

    /// Presses each of the keys, which are separated by spaces and named as xdotool names them.
    pub fn press_keys(&self, keys: &str) {
        for key in keys.split(' ') {
            self.xdotool(&format!("key {key}"));
        }
    }

    pub fn screenshot(&self) -> RgbImage {
        RgbImage::read(&self.output_of("import", "-silent -window root png24:-"))
    }

    pub fn colour_in(&self, screenshot: &RgbImage, point: Point) -> [u8; 3] {
        let [x, y] = self.to_pixels(point);
        screenshot.at(x, y)
    }

    /// Returns whether the point is as bright as a live cell or the accent colour.
    pub fn is_lit(&self, point: Point) -> bool {
        self.colour_in(&self.screenshot(), point).into_iter().any(|channel| channel > 190)
    }

    /// Returns the colours within `rect`, each with its column on the screen.
    pub fn pixels_in(&self, rect: Rect) -> Vec<(usize, [u8; 3])> {
        let screenshot = self.screenshot();
        let [left, top] = self.to_pixels(rect.at(0.0, 0.0));
        let [right, bottom] = self.to_pixels(rect.at(1.0, 1.0));
        let points = (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y)));
        points.map(|(x, y)| (x, screenshot.at(x, y))).collect()
    }

    /// Returns whether any pixel of the rectangle with these corners has exactly this colour.
    pub fn shows_colour(&self, colour: [u8; 3], top_left: Point, bottom_right: Point) -> bool {
        let screenshot = self.screenshot();
        let [left, top] = self.to_pixels(top_left);
        let [right, bottom] = self.to_pixels(bottom_right);
        (top..bottom).any(|y| (left..right).any(|x| screenshot.at(x, y) == colour))
    }

    pub fn wait_until(&self, what: &str, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + LONGEST_WAIT;
        while !holds(self) {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            sleep(PAUSE);
        }
    }
}
