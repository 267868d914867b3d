//! The app without a display: the real systems and panels, on a clock that the tests turn.

mod editing;
mod panels;
mod play;
mod saving;

use std::{path::Path, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use clap::Parser;

use super::{
    action::Action,
    board::{BoardAction, NewBoard},
    editing::EditAction,
    jobs::Jobs,
    launch::Opening,
    notices::Notices,
    playback::PlayAction,
    simulation::{Budget, Grid},
};
use crate::life::{About, Bytes, Cells, Pattern, Pos};

const FRAME: Duration = Duration::from_millis(20);

#[derive(Deref, DerefMut)]
struct Game(App);

impl Game {
    fn launch(arguments: &[&str], data_folder: Option<&Path>) -> Self {
        let arguments = crate::Arguments::parse_from(["lifescope"].iter().chain(arguments));
        let mut app = App::new();
        app.add_plugins(MinimalPlugins).init_resource::<Assets<Image>>();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        Opening::prepare(&arguments.window, data_folder.map(Path::to_owned))
            .unwrap()
            .install(&mut app);
        app.world_mut().resource_mut::<Budget>().per_frame = Duration::from_secs(3600);
        let mut game = Self(app);
        game.finish_work();
        game
    }

    /// Paused on `pattern`.
    fn with(pattern: impl Into<Pattern>) -> Self {
        let mut game = Self::launch(&["--paused"], None);
        game.send(BoardAction::Start(NewBoard::new(
            pattern.into(),
            About::default(),
            Bytes::DEFAULT_LIMIT,
        )));
        game
    }

    fn get<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    fn cells(&self) -> Cells {
        self.get::<Grid>().universe().cells()
    }

    fn generation(&self) -> u64 {
        self.get::<Grid>().generation()
    }

    fn notices(&self) -> String {
        self.get::<Notices>().shown().iter().map(|notice| notice.text.as_str()).collect()
    }

    fn send(&mut self, action: impl Into<Action>) {
        self.world_mut().write_message(action.into());
        self.finish_work();
    }

    /// Runs frames until no job is left, waiting for each rather than letting game time pass.
    fn finish_work(&mut self) {
        loop {
            self.update();
            if self.get::<Jobs>().running().next().is_none() {
                return;
            }
            while !self.get::<Jobs>().running().all(|job| job.is_finished()) {
                std::thread::yield_now();
            }
        }
    }

    fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds / FRAME.as_secs_f64()).round() as u32 {
            self.finish_work();
        }
    }

    fn step(&mut self, generations: u64) {
        self.send(Action::All((0..generations).map(|_| PlayAction::Step.into()).collect()));
    }

    /// Presses on the first cell, drags through the others, and lets go.
    fn drag(&mut self, path: &[(i64, i64)]) {
        let cells: Vec<Pos> = path.iter().map(|&(x, y)| Pos::new(x, y)).collect();
        self.send(EditAction::Press { cell: cells[0], straight: false });
        cells[1..].iter().for_each(|&cell| self.send(EditAction::Drag(cell)));
        self.send(EditAction::Release(cells[cells.len() - 1]));
    }
}
