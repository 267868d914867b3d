//! Swaps a board with the one in the resources, for the user or for a job's result.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    board::{HiddenRun, Run},
    details::Purpose,
    list::Boards,
};
use crate::{
    app::{
        edit::{
            Editor, Restrictions, Tool,
            jump::JumpPlan,
            queue::{EditQueue, start_next_edit},
        },
        jobs::{BoardId, Jobs},
        request::Request,
        settings::Settings,
        simulation::{BoardShown, Grid, Playback, warp::Warp},
        view::{SavedView, View, camera},
    },
    lessons::Lesson,
};

/// The list of boards, and the resources that hold the one on show.
#[derive(SystemParam)]
pub struct Switcher<'w, 's> {
    pub(super) boards: ResMut<'w, Boards>,
    pub(super) grid: ResMut<'w, Grid>,
    pub(super) editor: ResMut<'w, Editor>,
    pub(super) jobs: ResMut<'w, Jobs>,
    pub(super) commands: Commands<'w, 's>,
    edits: ResMut<'w, EditQueue>,
    jump: ResMut<'w, JumpPlan>,
    playback: ResMut<'w, Playback>,
    warp: ResMut<'w, Warp>,
    view: ResMut<'w, View>,
    settings: ResMut<'w, Settings>,
}

impl Switcher<'_, '_> {
    /// Copies the view, the speed and the like from the resources to the board that they hold.
    pub(super) fn refresh(&mut self) {
        let board = self.boards.shown_mut();
        let details = &mut board.details;
        let speed = self.playback.speed();
        let step_size = self.playback.step_size();
        // Only a speed that the user chose passes to new boards, and not a link's or a lesson's.
        if details.speed.replace(speed).is_some_and(|old| old != speed)
            && details.purpose == Purpose::Own
        {
            self.settings.speed = speed.per_second() / step_size.generations() as f64;
        }
        details.step_size = step_size;
        details.is_playing = self.playback.is_playing();
        details.view = Some(self.view.to_saved());
        details.selection = self.editor.selected_part(&self.grid);
        board.refresh(&self.grid);
        // On a large board, a thumbnail for each part of a stroke would slow the stroke down.
        if !self.editor.is_pressed() {
            board.refresh_thumbnail(&self.grid);
        }
    }

    /// Puts the hidden board `id` on show.
    pub(super) fn switch_to(&mut self, id: BoardId) {
        // The other jobs fill resources that all boards share, such as the census.
        let left = Some(self.boards.shown);
        let outdated =
            self.jobs.active().filter(|job| job.board() == left && !job.queue.is_announced);
        outdated.for_each(|job| job.task.progress.cancel());
        let was_lesson = self.boards.purpose().is_lesson();
        self.swap_in(id);
        self.boards.touch(id);
        self.announce_shown(was_lesson);
    }

    /// Gives the board on show another run, in place of the one that it had.
    pub(super) fn replace_run(&mut self, mut run: Box<HiddenRun>) {
        self.swap_resources(&mut run);
        self.announce_shown(self.boards.purpose().is_lesson());
    }

    fn announce_shown(&mut self, was_lesson: bool) {
        let is_lesson = self.boards.purpose().is_lesson();
        // A lesson has no shortcuts through time, and does not share its tools with other boards.
        *self.warp = Warp::new(is_lesson);
        if is_lesson || was_lesson {
            self.editor.reset_tools();
        }
        if self.editor.stamp.is_none() && self.editor.selected(&self.grid).is_some() {
            self.editor.tool = Tool::Select;
        }
        self.commands.trigger(BoardShown);
    }

    fn swap_in(&mut self, id: BoardId) {
        self.refresh();
        let Some(board) = self.boards.get_mut(id) else { return };
        let mut run = match std::mem::replace(&mut board.run, Run::Shown) {
            Run::Hidden(run) => run,
            other => return board.run = other,
        };
        let left = std::mem::replace(&mut self.boards.shown, id);
        self.swap_resources(&mut run);
        if let Some(board) = self.boards.get_mut(left) {
            board.run = Run::Hidden(run);
        }
    }

    /// Swaps `run` into the resources, and sets the others from the details of the board on show.
    fn swap_resources(&mut self, run: &mut HiddenRun) {
        std::mem::swap(&mut *self.grid, &mut run.grid);
        std::mem::swap(&mut *self.edits, &mut run.edits);
        std::mem::swap(&mut *self.jump, &mut run.jump);
        std::mem::swap(&mut self.editor.selection, &mut run.selection);
        self.grid.at_exit = run.grid.at_exit.take();
        self.jobs.board = self.boards.shown;

        let details = &mut self.boards.shown_mut().details;
        let fitted = || SavedView::fitting(camera::area_to_fit(&self.grid));
        self.view.restore(details.view.unwrap_or_else(fitted));
        let speed = *details.speed.get_or_insert(self.settings.speed.into());
        *self.playback = Playback::new(speed, details.step_size, details.is_playing);
        match &details.purpose {
            Purpose::Lesson(Lesson::Puzzle(puzzle), _) => {
                self.commands.insert_resource(Restrictions {
                    zone: puzzle.build_area,
                    fixed: puzzle.board.occupied().within(puzzle.build_area),
                    max_cells: puzzle.max_cells,
                    takes_rings: puzzle.is_prediction(),
                    allows_foresight: puzzle.allows_foresight,
                })
            }
            _ => self.commands.remove_resource::<Restrictions>(),
        }
    }
}

pub fn refresh_shown_board(mut switcher: Switcher) {
    switcher.refresh();
}

/// Hands a finished job's result to a board that is out of sight. The board is swapped in for
/// that, and out again before anything is drawn, so a job's callback need not know the difference.
pub fn deliver_to_hidden_boards(mut switcher: Switcher) {
    let shown = switcher.boards.shown;
    let finished = switcher.jobs.active().filter(|job| job.task.is_done());
    let Some(hidden) = finished.filter_map(|job| job.board()).find(|&board| board != shown) else {
        return;
    };
    let on_screen = (shown, switcher.view.clone(), switcher.playback.clone());
    switcher.swap_in(hidden);
    let Switcher { grid, jobs, commands, .. } = &mut switcher;
    jobs.deliver_for(Some(hidden), grid.revision(), commands);
    // If the job was an edit that has failed, the edits behind it still go on.
    commands.run(start_next_edit);
    commands.run_with(swap_back, on_screen);
}

fn swap_back(In((id, view, playback)): In<(BoardId, View, Playback)>, mut switcher: Switcher) {
    switcher.swap_in(id);
    // The details do not hold a glide, or the part of a generation that is due.
    *switcher.view = view;
    *switcher.playback = playback;
}
