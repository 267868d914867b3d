//! A private X server with the program on it, driven by xdotool.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use crate::{PROGRAM, Picture};

/// Time for a few frames of software rendering, between the parts of a gesture.
const PAUSE: Duration = Duration::from_millis(250);

/// Kills its process when dropped.
pub struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Option<Running>,
    display: String,
    pub data: TempDir,
    scale: usize,
    _server: Running,
}

impl Desktop {
    /// The screen is exactly the size of the window: 1280 x 720 points.
    pub fn new(scale: usize) -> Self {
        Self::with_screen(1280, 720, scale)
    }

    pub fn with_screen(width: usize, height: usize, scale: usize) -> Self {
        let screen = format!("{}x{}x24", width * scale, height * scale);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen]);
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self {
            program: None,
            display: format!(":{}", number.trim()),
            data: tempfile::tempdir().unwrap(),
            scale,
            _server: server,
        }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", self.scale.to_string());
        command
            .env("XDG_DATA_HOME", self.data.path())
            .env("XDG_RUNTIME_DIR", self.data.path())
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Starts another program on this desktop.
    pub fn start(&self, program: &str, arguments: &[&str]) -> Running {
        Running(self.command(program).args(arguments).stderr(Stdio::null()).spawn().unwrap())
    }

    fn process(&self) -> String {
        self.program.as_ref().unwrap().0.id().to_string()
    }

    /// Sends the program a signal, and waits for it to end.
    pub fn signal(&mut self, name: &str) {
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", self.process())])
            .status()
            .unwrap();
        assert!(
            self.program.take().unwrap().0.wait().unwrap().code().is_some(),
            "{name} killed it"
        );
    }

    /// The processor time that the program uses in the next two seconds, in clock ticks.
    pub fn effort(&self) -> u64 {
        let ticks = || {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process())).unwrap();
            stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
        };
        let before = ticks();
        sleep(Duration::from_secs(2));
        ticks() - before
    }

    pub fn peak_mebibytes(&self) -> u64 {
        crate::peak_mebibytes(self.program.as_ref().unwrap().0.id()).unwrap()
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

    /// The board as the program copies it.
    pub fn copied(&self) -> String {
        self.set_clipboard("");
        self.keys("ctrl+c");
        self.eventually("the board is copied", |desktop| !desktop.clipboard().is_empty());
        self.clipboard()
    }

    fn output(&self, program: &str, arguments: &str) -> Vec<u8> {
        self.command(program).args(arguments.split(' ')).output().unwrap().stdout
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = self.output("xdotool", arguments);
        sleep(PAUSE);
        String::from_utf8(output).unwrap()
    }

    /// Kills any earlier run without warning, and waits for the new one to show its controls.
    pub fn launch(&mut self, arguments: &[&str]) {
        self.program = None;
        self.eventually("the old window goes", |desktop| desktop.screenshot().at(5, 5) == [0; 3]);
        self.spawn(arguments);
        self.eventually("the play button shows", |desktop| desktop.is_lit(137, 695));
        self.move_to(640, 610);
        self.xdotool(&format!("windowfocus {}", self.window()));
    }

    pub fn spawn(&mut self, arguments: &[&str]) {
        // Under nohup the program would go on ignoring SIGHUP, and a test would wait for ever.
        let mut program = self.command("env");
        program.args(["--default-signal", PROGRAM]).args(arguments).stdout(Stdio::piped());
        self.program = Some(Running(program.spawn().unwrap()));
    }

    fn window(&self) -> String {
        self.xdotool("getmouselocation").trim().rsplit(':').next().unwrap().to_owned()
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window()))
    }

    /// Waits for the program to end by itself, and returns what it printed.
    pub fn output_at_exit(&mut self) -> String {
        let (mut program, mut text) = (self.program.take().unwrap(), String::new());
        program.0.stdout.take().unwrap().read_to_string(&mut text).unwrap();
        assert!(program.0.wait().unwrap().success());
        text
    }

    pub fn move_to(&self, x: usize, y: usize) {
        self.xdotool(&format!("mousemove {} {}", x * self.scale, y * self.scale));
    }

    pub fn click(&self, x: usize, y: usize) {
        self.move_to(x, y);
        self.xdotool("click 1");
    }

    /// In one leap, as fast as a pointer can move.
    pub fn drag(&self, from: (usize, usize), to: (usize, usize)) {
        self.move_to(from.0, from.1);
        self.xdotool("mousedown 1");
        self.move_to(to.0, to.1);
        self.xdotool("mouseup 1");
    }

    pub fn keys(&self, keys: &str) {
        for key in keys.split(' ') {
            self.xdotool(&format!("key {key}"));
        }
    }

    pub fn clipboard(&self) -> String {
        String::from_utf8(self.output("xclip", "-selection clipboard -o")).unwrap()
    }

    pub fn screenshot(&self) -> Picture {
        Picture::read(&self.output("import", "-silent -window root png24:-"))
    }

    /// Whether the point is as bright as a live cell or the accent colour.
    pub fn is_lit(&self, x: usize, y: usize) -> bool {
        self.screenshot()
            .at(x * self.scale, y * self.scale)
            .into_iter()
            .any(|channel| channel > 190)
    }

    pub fn eventually(&self, what: &str, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !holds(self) {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            sleep(PAUSE);
        }
    }
}
