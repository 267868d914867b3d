//! Writes a board to a pattern file. [`super::question`] has the steps that lead here.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::open::{add_to_recent_files, show_warnings};
use crate::{
    app::{
        boards::{BackingFile, Boards, ContentVersion, storage::autosave::SaveFailed},
        jobs::{BoardId, Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{Workplace, files},
        request::Request,
        simulation::Grid,
    },
    formats::{Document, Format, INPUT_LIMIT, OriginalFile, WriteLoss},
    life::{MemoryLimit, timeline::Recording},
    progress::Progress,
    source::{display_name, is_same_file},
    text::capitalised,
};

pub const SAVING: JobQueue = JobQueue::announced("Saving", QueuePolicy::Saves);

/// The board to save, as it was when the user asked.
#[derive(Clone, Serialize, Deserialize)]
pub struct BoardToSave {
    pub board: BoardId,
    version: ContentVersion,
    generation: u64,
    recording: Recording,
}

impl BoardToSave {
    /// Captures the board at `generation`, which must be its first or its present one.
    pub fn of(grid: &Grid, generation: u64) -> Self {
        let last_edit = grid.last_edit_by(generation);
        let version = ContentVersion { last_edit, metadata: grid.metadata() };
        Self { board: grid.revision().board_id, version, generation, recording: grid.recording() }
    }

    /// Returns the format to use if the file's name does not decide it.
    pub fn usual_format(&self) -> Format {
        let Recording { present, .. } = &self.recording;
        match self.recording.log()[0].change.whole() {
            Some(start) if self.generation != present.generation() => {
                Format::default_for(&start.cells)
            }
            _ if present.is_tree() => Format::default_for(&present.pattern().cells),
            _ => Format::Rle,
        }
    }

    fn document(&self) -> Document {
        let Self { generation, recording, .. } = self;
        let is_present = *generation == recording.present.generation();
        let pattern = if is_present { recording.present.pattern() } else { recording.start() };
        Document { pattern, metadata: (*recording.metadata).clone() }
    }

    pub fn is_too_large_for(&self, format: Format) -> bool {
        format != Format::Mc && self.usual_format() == Format::Mc
    }
}

/// A board, and the file that it is to be written to.
#[derive(Clone, Serialize, Deserialize)]
pub struct SaveRequest {
    pub to_save: BoardToSave,
    pub path: PathBuf,
    pub format: Format,
    /// Whether the user has been told what the file will lose, and has agreed.
    pub accepts_loss: bool,
}

/// Nothing was written, because the file would have lost something.
#[derive(Event, Clone, Serialize, Deserialize)]
pub struct SaveRefused {
    pub request: SaveRequest,
    pub loss: WriteLoss,
    /// A format that holds the whole board.
    pub lossless_format: Format,
}

/// The job that writes a pattern file, unless that would lose something.
#[derive(Serialize, Deserialize)]
struct SaveFile {
    request: SaveRequest,
    /// What is known of the board's own file, if the save overwrites it.
    overwritten: Option<OriginalFile>,
    limit: MemoryLimit,
}

/// What to tell the user about a file that has been written.
#[derive(Serialize, Deserialize)]
struct SaveReport {
    message: String,
    warnings: Vec<String>,
}

type SaveOutcome = Result<SaveReport, Box<SaveRefused>>;

impl Job for SaveFile {
    type Output = SaveOutcome;

    const WORKPLACE: Workplace = Workplace::WorkerUnlessHidden;

    fn run(self, _: &Progress) -> Result<SaveOutcome, JobError> {
        let Self { request, overwritten, limit } = self;
        let document = request.to_save.document();
        let loss = match request.format.loss(&document, overwritten.as_ref()) {
            Some(loss) if !loss.is_negligible && !request.accepts_loss => {
                let preferred = Some(request.to_save.usual_format());
                let lossless_format = Format::lossless_for(&document, preferred, limit);
                return Ok(Err(SaveRefused { request, loss, lossless_format }.into()));
            }
            loss => loss,
        };
        let SaveRequest { to_save, path, format, .. } = request;
        // `to_save` shares the grid's tiles, so while it is held the grid must copy them to step.
        drop(to_save);
        files::write(&path, |out| format.write_file(&path, out, &document, limit))
            .map_err(JobError::context(format!("Cannot save {}", display_name(&path))))?;

        let mut message = format!("Saved {}", display_name(&path));
        if let Some(loss) = loss.filter(|loss| loss.is_negligible) {
            message += &format!(". {}; RLE can", capitalised(&loss.to_string()));
        }
        let mut warnings = Vec::from_iter(format.golly_warning(&document).map(String::from));
        if files::size(&path).is_some_and(|size| size > INPUT_LIMIT.0) {
            warnings.push(format!("Lifescope itself opens no file over {INPUT_LIMIT}"));
        }
        Ok(Ok(SaveReport { message, warnings }))
    }
}

/// Starts the job that writes the requested file, and makes that file the board's own.
pub fn write(
    In(mut request): In<SaveRequest>,
    grid: Res<Grid>,
    mut boards: ResMut<Boards>,
    mut jobs: ResMut<Jobs>,
) {
    request.path = files::destination(&request.path);
    let SaveRequest { path, format, to_save, .. } = request.clone();
    let BoardToSave { board, version, generation, .. } = to_save;
    // The board may have been closed and forgotten while the user chose a path.
    let mut no_file = None;
    let file = boards.get_mut(board).map_or(&mut no_file, |board| {
        board.leave_origin();
        &mut board.details.file
    });
    let is_overwritten = |file: &&BackingFile| file.path == path || is_same_file(&file.path, &path);
    let overwritten = file.as_ref().filter(is_overwritten).map(BackingFile::original);

    // The board moves to its new file at once, so that the next Ctrl+S leaves the old one alone.
    // An overwritten file still has its unread parts until the write has succeeded.
    let once_saved = OriginalFile { format: Some(format), unread: Vec::new() };
    let until_saved = overwritten.as_ref().unwrap_or(&once_saved).clone();
    let previous_file = file.replace(BackingFile::new(path.clone(), until_saved, generation));

    let pending = PendingSave { board, version, path, once_saved, previous_file };
    let job = SaveFile { request, overwritten, limit: grid.limit() };
    jobs.enqueue_fallible(SAVING, ValidWhile::Always, job, |result, commands| {
        pending.finish(result, commands)
    });
}

/// What is needed to update a board once its [`SaveFile`] job has finished.
struct PendingSave {
    board: BoardId,
    version: ContentVersion,
    path: PathBuf,
    /// What the file is like if the save succeeds.
    once_saved: OriginalFile,
    /// The file that the board goes back to if the save does not succeed.
    previous_file: Option<BackingFile>,
}

impl PendingSave {
    fn finish(self, result: Result<SaveOutcome, JobError>, commands: &mut Commands) {
        match result {
            Ok(Ok(SaveReport { message, warnings })) => {
                let path = self.path.clone();
                commands.change(|boards: &mut Boards| self.commit(boards));
                commands.queue(Notice::info(message));
                show_warnings(warnings, SAVING, commands);
                add_to_recent_files(&path, commands);
            }
            Ok(Err(refused)) => {
                commands.change(|boards: &mut Boards| self.roll_back(boards));
                commands.trigger(*refused);
            }
            Err(error) => {
                commands.change(|boards: &mut Boards| self.roll_back(boards));
                commands.trigger(SaveFailed(error.to_string()));
                commands.queue(Notice::problem(error).with_topic(SAVING.name));
            }
        }
    }

    /// Marks the version as saved, and refreshes the board's file unless a later save has moved it.
    fn commit(self, boards: &mut Boards) {
        boards.mark_file_as_replaced(&self.path);
        let Some(board) = boards.get_mut(self.board) else { return };
        board.mark_as_saved(self.version);
        if let Some(file) = board.details.file.as_mut().filter(|file| file.path == self.path) {
            *file = BackingFile::new(self.path, self.once_saved, file.generation);
        }
    }

    /// Gives the board its previous file back, unless a later save has moved it to another.
    fn roll_back(self, boards: &mut Boards) {
        let Some(board) = boards.get_mut(self.board) else { return };
        if board.details.file.as_ref().is_some_and(|file| file.path == self.path) {
            board.details.file = self.previous_file;
        }
    }
}
