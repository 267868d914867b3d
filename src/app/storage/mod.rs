//! What is kept in the user's data folder: boards, settings and scores. A thread does the writing.

mod boards;
mod records;

use std::{
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread::JoinHandle,
    time::Duration,
};

use bevy::prelude::*;
pub use boards::{SavedBoard, read_board};

use super::{
    action::Perform,
    files::document_of,
    lesson::{Lessons, Scores},
    notices::Notice,
    playback::Playback,
    settings::Settings,
    simulation::Grid,
};
use crate::{
    formats::Loaded,
    life::{Bytes, history::EditId},
    source::shown,
};

/// Changes are gathered for this long, so that a stroke or a slider makes one write.
const AFTER_A_CHANGE: Duration = Duration::from_millis(1200);
const WHILE_ONLY_RUNNING: Duration = Duration::from_secs(30);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Last,
        save_changes.after(bevy::window::ExitSystems).run_if(resource_exists::<Storage>),
    );
}

type Write = Box<dyn FnOnce() -> Vec<Notice> + Send>;

#[derive(Resource)]
pub struct Storage {
    folder: PathBuf,
    /// This window's own file, which no other window writes.
    board_file: PathBuf,
    /// Boards from before, newest first.
    pub earlier_boards: Vec<SavedBoard>,
    /// The board's revision and edit when it was last saved.
    saved_board: Option<(u64, EditId)>,
    board_changed_at: Option<Duration>,
    saved_records: (Settings, Scores),
    records_changed_at: Option<Duration>,
    writer: Option<(mpsc::Sender<Write>, JoinHandle<()>)>,
    /// One message for each finished write.
    outcomes: Mutex<mpsc::Receiver<Vec<Notice>>>,
    writes_pending: usize,
    /// A problem that persists is told once.
    told: Vec<String>,
}

impl Storage {
    pub fn default_folder() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "lifescope")
            .map(|folders| folders.data_dir().to_owned())
    }

    /// Reads the settings and scores. What goes wrong is added to `notices`.
    pub fn open(folder: PathBuf, notices: &mut Vec<Notice>) -> Self {
        let (writes, queue) = mpsc::channel::<Write>();
        let (report, outcomes) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            queue.into_iter().for_each(|write| drop(report.send(write())))
        });
        Self {
            board_file: boards::fresh_path(&folder),
            earlier_boards: boards::list(&folder),
            saved_board: None,
            board_changed_at: None,
            saved_records: (records::load(&folder, notices), records::load(&folder, notices)),
            records_changed_at: None,
            writer: Some((writes, thread)),
            outcomes: Mutex::new(outcomes),
            writes_pending: 0,
            told: Vec::new(),
            folder,
        }
    }

    pub fn records(&self) -> (Settings, Scores) {
        self.saved_records.clone()
    }

    /// The board that was saved last. Any newer file that cannot be read is set aside.
    pub fn last_board(&mut self, limit: Bytes, notices: &mut Vec<Notice>) -> Option<Loaded> {
        while let Some(SavedBoard { path, .. }) = self.earlier_boards.first() {
            match read_board(path, limit) {
                Ok(loaded) => return Some(loaded),
                Err(error) if error.is_the_files_fault() => {
                    notices.push(records::set_aside(path, &error).unwrap_or_else(|notice| notice))
                }
                Err(error) => {
                    notices.push(Notice::problem(format!("Cannot reopen the last board: {error}")));
                    return None;
                }
            }
            self.earlier_boards.remove(0);
        }
        None
    }

    /// `grid` came from a saved board, and need not be saved again until it changes.
    pub fn mark_saved(&mut self, grid: &Grid) {
        self.saved_board = Some((grid.revision(), grid.current_edit()));
    }

    /// Whether frames must keep coming for something to be saved.
    pub fn is_busy(&self) -> bool {
        self.board_changed_at.is_some()
            || self.records_changed_at.is_some()
            || self.writes_pending > 0
    }

    fn send(&mut self, write: impl FnOnce() -> Vec<Notice> + Send + 'static) {
        if self.writer.as_ref().is_some_and(|writer| writer.0.send(Box::new(write)).is_ok()) {
            self.writes_pending += 1;
        }
    }

    fn save_board(&mut self, grid: &Grid) {
        let (path, document) = (self.board_file.clone(), document_of(grid));
        self.send(move || match boards::write_board(&path, document) {
            Ok(()) => Vec::new(),
            Err(error) => vec![Notice::problem(format!(
                "The board cannot be saved automatically in {}: {error}",
                shown(path.parent().unwrap_or(&path))
            ))],
        });
        self.mark_saved(grid);
        self.board_changed_at = None;
    }

    fn save_records(&mut self, new: (Settings, Scores)) {
        let (folder, old) =
            (self.folder.clone(), std::mem::replace(&mut self.saved_records, new.clone()));
        self.send(move || records::save_changed(&folder, old, new));
        self.records_changed_at = None;
    }
}

/// Before another board takes its place, one that the user has worked on gets a file of its own.
pub fn keep_edited_board(world: &mut World) {
    world.try_resource_scope(|world, mut storage: Mut<Storage>| {
        let grid = world.resource::<Grid>();
        if grid.edit_marks().next().is_some() {
            storage.save_board(grid);
            let fresh = boards::fresh_path(&storage.folder);
            let path = std::mem::replace(&mut storage.board_file, fresh);
            storage.earlier_boards.insert(
                0,
                SavedBoard {
                    path,
                    name: grid.name().map(str::to_owned),
                    saved: std::time::SystemTime::now(),
                },
            );
        }
    });
}

fn save_changes(world: &mut World) {
    let is_leaving = !world.resource::<Messages<AppExit>>().is_empty();
    let now = world.resource::<Time<Real>>().elapsed();
    let notices = world.resource_scope(|world, mut storage: Mut<Storage>| {
        let storage = &mut *storage;
        let (lessons, playing) =
            (world.resource::<Lessons>(), world.resource::<Playback>().is_playing());
        let is_due = |changed_at: &mut Option<Duration>, wait: Duration, pending: usize| {
            let waited = now - *changed_at.get_or_insert(now);
            is_leaving || waited >= wait && pending == 0
        };

        // The blank board that shows until the first one has loaded is nobody's work.
        let grid = lessons.own_grid().unwrap_or(world.resource());
        let is_placeholder =
            !grid.can_undo() && !grid.can_redo() && grid.universe().tile_count() == 0;
        if !is_placeholder && storage.saved_board.is_none_or(|saved| saved.0 != grid.revision()) {
            let is_edited = storage.saved_board.is_none_or(|saved| saved.1 != grid.current_edit());
            let is_running = playing && lessons.own_grid().is_none();
            let wait = if is_running && !is_edited { WHILE_ONLY_RUNNING } else { AFTER_A_CHANGE };
            if is_due(&mut storage.board_changed_at, wait, storage.writes_pending) {
                storage.save_board(grid);
            }
        }

        let settings = world.resource::<Settings>();
        let speed = lessons.own_speed().unwrap_or(settings.speed);
        let records = (
            Settings {
                playing: playing && lessons.own_grid().is_none(),
                speed,
                ..settings.clone()
            },
            world.resource::<Scores>().clone(),
        );
        if records == storage.saved_records {
            storage.records_changed_at = None;
        } else if is_due(&mut storage.records_changed_at, AFTER_A_CHANGE, storage.writes_pending) {
            storage.save_records(records);
        }

        if let Some((writes, thread)) = storage.writer.take_if(|_| is_leaving) {
            drop(writes);
            let _ = thread.join();
        }
        let finished: Vec<Vec<Notice>> = storage
            .outcomes
            .get_mut()
            .map(|outcomes| outcomes.try_iter().collect())
            .unwrap_or_default();
        storage.writes_pending -= finished.len();
        let mut notices = finished.concat();
        notices.retain(|notice| is_leaving || !storage.told.contains(&notice.text));
        storage.told.extend(notices.iter().map(|notice| notice.text.clone()));
        notices
    });
    for notice in notices {
        if is_leaving { crate::cli::tell(notice.text) } else { world.perform(notice) }
    }
}
