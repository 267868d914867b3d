//! Opens, shows and closes boards. None of that loses work, so none of it asks the user.

use bevy::prelude::*;

use super::{
    board::{Board, NewBoard, Run, Tab},
    details::{Details, Finds, Purpose},
    list::Boards,
    origin::Origin,
    storage::{
        earlier::EarlierBoards,
        open_list::add_stored,
        read::{ReadBoard, ReadResult},
    },
    summary::Summary,
    switching::Switcher,
};
use crate::{
    app::{
        edit::{jump::JUMPS, queue::EditQueue, undo},
        jobs::{BoardId, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::{ABOUT_SHOWN_BOARD, Notice, Notices},
        platform::FileStore,
        request::Request,
        simulation::{BoardShown, Grid},
        view::SavedView,
    },
    lessons::Lesson,
    life::{Metadata, Pattern, timeline::Recording},
};

/// The queue of the jobs that make a board, of which only the one asked for last is wanted.
pub const OPENING: JobQueue = JobQueue::announced("Opening", QueuePolicy::NewestAfterSaves);
/// The queue of the jobs that read the user's files, each of which gets a tab.
pub const READING: JobQueue = JobQueue::announced("Reading", QueuePolicy::InOrderAfterSaves);
const REOPENING: JobQueue = JobQueue::announced("Reopening", QueuePolicy::NewestOnly);

pub fn plugin(app: &mut App) {
    app.add_observer(|_: On<BoardShown>, mut notices: ResMut<Notices>| {
        notices.withdraw(ABOUT_SHOWN_BOARD)
    });
}

/// Whether a board is on its way.
pub fn is_opening(jobs: &Jobs) -> bool {
    [OPENING, READING, REOPENING].into_iter().any(|queue| jobs.has_active_job(queue))
}

/// Where a board goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// It takes over the tab of the board on show, if that has only been looked at.
    TakeOver,
    /// The same, for a board that was asked for earlier, while this one was on show. If the user
    /// has since turned to something else, it opens out of sight.
    TakeOverFrom(BoardId),
    /// It gets a tab of its own.
    Beside,
    /// It is the next run of the board on show: a hunt's next soup, or a tour's next step.
    InPlace,
}

pub fn open(In((board, placement)): In<(NewBoard, Placement)>, mut switcher: Switcher) {
    switcher.open(board, placement);
}

/// Shows a board of the list, and opens it again if it was closed.
pub fn show(In((id, placement)): In<(BoardId, Placement)>, mut switcher: Switcher) {
    switcher.show(id, placement);
}

/// Opens the earlier board in the file `name`, paused.
pub fn reopen(In(name): In<String>, mut switcher: Switcher, store: Res<FileStore>) {
    let Switcher { boards, grid, commands, .. } = &mut switcher;
    let id = add_stored(name, boards, &store, grid.limit(), commands);
    commands.change(EarlierBoards::mark_stale);
    if let Some(board) = id.and_then(|id| boards.get_mut(id)) {
        board.details.is_playing = false;
        commands.run_with(show, (board.id, Placement::TakeOver));
    }
}

/// Ends the tab of a board that is out of sight, if that has only been looked at.
pub fn take_over(In(id): In<BoardId>, mut switcher: Switcher) {
    switcher.take_over(id);
}

/// Shows the board that is so many tabs to the right, going round at the ends.
pub fn show_neighbour(In(steps): In<isize>, mut switcher: Switcher) {
    let ids: Vec<_> = switcher.boards.open().map(|board| board.id).collect();
    let index = ids.iter().position(|&id| id == switcher.boards.shown).unwrap_or(0);
    let neighbour = (index as isize + steps).rem_euclid(ids.len() as isize);
    switcher.show(ids[neighbour as usize], Placement::Beside);
}

pub fn close(In(id): In<BoardId>, mut switcher: Switcher) {
    let next = switcher.boards.last_shown_of(|board| board.is_open()).map(|board| board.id);
    let work = switcher.boards.get(id).filter(|board| board.summary.is_unsaved);
    let notice = work.map(|board| closing_notice(&board.summary));
    switcher.close(id, next);
    if let Some(notice) = notice {
        switcher.commands.queue(notice);
    }
}

fn closing_notice(summary: &Summary) -> Notice {
    Notice::reassurance(format!("{} is kept under Earlier boards", summary.title()))
}

/// Closes the board on show, and returns to the one that the user came from.
pub fn go_back(mut switcher: Switcher) {
    let previous = switcher.boards.previous().map(|board| board.id);
    switcher.close(switcher.boards.shown, previous);
}

/// Takes back the last edit, or else the opening of a board that has just been opened.
pub fn undo_edit_or_opening(
    boards: Res<Boards>,
    grid: Res<Grid>,
    edits: Res<EditQueue>,
    mut commands: Commands,
) {
    match boards.can_undo_opening(&grid) && !edits.is_busy() {
        true => commands.run(go_back),
        false => commands.run(undo::undo),
    }
}

impl Switcher<'_, '_> {
    fn open(&mut self, NewBoard { recording, mut details }: NewBoard, placement: Placement) {
        if let Some(id) = self.work_saved_as(&details) {
            return self.show(id, placement);
        }
        let is_empty = recording.present.bounds().is_none();
        if details.purpose == Purpose::Own {
            details.is_kept |= details.origin == Origin::None && !is_empty;
            details.finds = details.finds.or(is_empty.then(Finds::default));
        }
        let limit = self.grid.limit();
        if placement == Placement::InPlace {
            self.close_copy_of_work();
            let board = self.boards.shown_mut();
            board.details = details;
            let run = board.make_run(recording, limit);
            return self.replace_run(run);
        }
        let board = self.boards.add(details);
        board.run = Run::Hidden(board.make_run(recording, limit));
        let id = board.id;
        self.show_new(id, placement);
        self.close_others_of_same_file(id);
    }

    /// Keeps the user's work on the board on show as a closed board, before its run is replaced.
    fn close_copy_of_work(&mut self) {
        self.refresh();
        let Board { details, summary, .. } = self.boards.shown();
        if !summary.holds_work {
            return;
        }
        if details.is_kept {
            self.commands.queue(closing_notice(summary));
        }
        let mut summary = summary.clone();
        let mut recording = self.grid.recording();
        // Every step has the tour's title, which would not tell the drawings apart.
        if let Purpose::Lesson(Lesson::Tour(tour), progress) = &details.purpose
            && !details.is_kept
        {
            let name = format!("{}, step {}", tour.title, progress.step + 1);
            recording.metadata = Metadata::named(&name).into();
            summary.name = Some(name);
        }
        let details = Details { purpose: Purpose::Own, is_kept: true, ..details.clone() };
        let copy = self.boards.add(details);
        copy.run = Run::Hidden(copy.make_run(recording, self.grid.limit()));
        copy.summary = summary;
        copy.mark_as_unsaved();
        let id = copy.id;
        self.boards.end_tab(id, Tab::Closed);
    }

    /// Shows the board that was added last.
    fn show_new(&mut self, id: BoardId, placement: Placement) {
        let left = self.boards.shown;
        self.show(id, placement);
        if self.boards.shown != id {
            return;
        }
        self.boards.shown_mut().is_just_opened = true;
        let Some(index) = self.boards.all.iter().position(|board| board.id == left) else { return };
        let left = &self.boards.all[index];
        // Someone who has never had two boards must not think that the first is gone.
        let is_second = self.boards.open().count() == 2 && !self.boards.purpose().is_lesson();
        if !left.is_open() {
            // The new board moves to the tab that it has taken over.
            self.boards.all[index..].rotate_right(1);
        } else if is_second && left.summary.is_unsaved && placement != Placement::Beside {
            let text = "Your own board is safe, and still open. Undo takes you back to it";
            self.commands.queue(Notice::reassurance(text).with_topic(ABOUT_SHOWN_BOARD));
        }
    }

    /// Returns the open board of the user's own that is just what the file in `details` holds.
    fn work_saved_as(&self, details: &Details) -> Option<BoardId> {
        let file = details.file.as_ref().filter(|_| details.origin == Origin::File)?;
        let is_saved_work = |board: &&Board| board.summary.holds_work && !board.summary.is_unsaved;
        let mut boards = self.boards.open().filter(is_saved_work);
        boards.find(|board| board.details.file.as_ref() == Some(file)).map(|board| board.id)
    }

    fn show(&mut self, id: BoardId, placement: Placement) {
        let left = self.boards.shown;
        let Some(board) = self.boards.get_mut(id).filter(|_| id != left) else { return };
        if let Run::Stored = board.run {
            return self.commands.run_with(start_reading, (id, placement));
        }
        board.tab = Tab::Open;
        if let Placement::TakeOverFrom(asked_on) = placement
            && (asked_on != left || self.editor.is_pressed())
        {
            let text = format!("{} is open too", board.summary.title());
            return self.commands.queue(Notice::info(text));
        }
        self.switch_to(id);
        if placement != Placement::Beside {
            self.take_over(left);
        }
        if let Some(left) = self.boards.get_mut(left) {
            left.is_just_opened &= left.tab == Tab::TakenOver;
        }
    }

    fn take_over(&mut self, id: BoardId) {
        let is_busy = self.jobs.active().any(|job| job.board() == Some(id));
        if !is_busy && self.boards.get(id).is_some_and(|board| board.is_only_looked_at()) {
            self.boards.end_tab(id, Tab::TakenOver);
        }
    }

    /// Closes the board `id`. If that is on show, `next` is shown instead, or else a blank board.
    fn close(&mut self, id: BoardId, next: Option<BoardId>) {
        let is_shown = id == self.boards.shown;
        // An edit still reaches a closed board, but a jump may never end.
        let jumps = self.jobs.active().filter(|job| job.board() == Some(id) && job.queue == JUMPS);
        jumps.for_each(|job| job.task.progress.cancel());
        if is_shown {
            // The blank board also stands in while a large board is read.
            let recording = Recording::new(Pattern::default(), default(), self.grid.limit());
            let details = Details { view: Some(SavedView::ORIGIN), ..default() };
            self.open(NewBoard { recording, details }, Placement::Beside);
        }
        self.boards.end_tab(id, Tab::Closed);
        if let Some(next) = next.filter(|_| is_shown) {
            self.show(next, Placement::TakeOver);
        }
    }

    /// A file that is opened again keeps one tab, unless the older one holds work.
    fn close_others_of_same_file(&mut self, id: BoardId) {
        let path_of = |id| Some(&self.boards.get(id)?.details.file.as_ref()?.path);
        let same = self.boards.open().find(|other| {
            let is_same_file = path_of(other.id).is_some() && path_of(other.id) == path_of(id);
            is_same_file
                && ![id, self.boards.shown].contains(&other.id)
                && other.is_only_looked_at()
        });
        if let Some(other) = same.map(|board| board.id) {
            self.boards.end_tab(other, Tab::TakenOver);
        }
    }
}

/// Reads a board that is only in the data folder, within this frame if it is small.
fn start_reading(
    In((id, placement)): In<(BoardId, Placement)>,
    (mut boards, mut jobs): (ResMut<Boards>, ResMut<Jobs>),
    (store, grid): (Res<FileStore>, Res<Grid>),
    mut commands: Commands,
) {
    let asked_on = boards.shown;
    let Some(board) = boards.get_mut(id) else { return };
    board.tab = Tab::Open;
    let job = ReadBoard::new(&store, board, grid.limit());
    let is_quick = job.is_quick();
    let then = move |result, commands: &mut Commands| {
        commands.run_with(finish_reading, (id, result, placement, asked_on))
    };
    jobs.enqueue_or_run_now(is_quick, (REOPENING, ValidWhile::Always), job, then, &mut commands);
}

fn finish_reading(
    In((id, result, placement, asked_on)): In<(BoardId, ReadResult, Placement, BoardId)>,
    store: Res<FileStore>,
    mut switcher: Switcher,
) {
    let limit = switcher.grid.limit();
    let Some(board) = switcher.boards.get_mut(id) else { return };
    let notice = match result {
        Ok(read) => read.restore(board, limit),
        Err(error) => {
            let notice = error.report(&store, board.stored.name.as_deref().unwrap_or_default());
            switcher.commands.queue(notice);
            return switcher.boards.all.retain(|board| board.id != id);
        }
    };
    // The user may have closed the tab meanwhile, or have turned to another.
    if board.is_open() && switcher.boards.shown == asked_on {
        switcher.show(id, placement);
    }
    if let Some(notice) = notice {
        switcher.commands.queue(notice);
    }
}
