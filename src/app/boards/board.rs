//! One board: its run, its details, and what is stored of it.

use std::{collections::HashMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    details::{Details, Purpose},
    origin::Origin,
    summary::Summary,
};
use crate::{
    app::{
        edit::{Selection, jump::JumpPlan, queue::EditQueue},
        jobs::BoardId,
        simulation::Grid,
    },
    life::{
        MemoryLimit, Metadata,
        timeline::{EditId, Recording},
    },
};

/// A board that is yet to be opened.
#[derive(Serialize, Deserialize)]
pub struct NewBoard {
    pub recording: Recording,
    pub details: Details,
}

pub struct Board {
    pub id: BoardId,
    pub details: Details,
    pub summary: Summary,
    /// The version that was opened or last saved to the user's file. `None` counts as unsaved.
    pub(super) saved: Option<ContentVersion>,
    pub(super) run: Run,
    pub(super) tab: Tab,
    /// Boards that were shown more recently have larger numbers.
    pub(super) last_shown: u64,
    /// Whether the user has not turned to another tab since this board was opened.
    pub(super) is_just_opened: bool,
    /// The run as [`Self::refresh`] last saw it.
    pub(super) version: RunVersion,
    /// The last edit that the summary's thumbnail shows.
    pub(super) pictured_edit: EditId,
    pub(super) stored: StoredFiles,
}

/// Where a board's run is.
pub enum Run {
    /// In `Grid` and the resources beside it.
    Shown,
    Hidden(Box<HiddenRun>),
    /// Only in the data folder.
    Stored,
}

/// The resources of a board that is out of sight.
pub struct HiddenRun {
    pub grid: Grid,
    pub edits: EditQueue,
    pub jump: JumpPlan,
    pub selection: Selection,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Open,
    /// The board had only been looked at, and another has taken its place.
    TakenOver,
    Closed,
}

/// Identifies a board's edits and metadata. Merely running the board leaves it unchanged.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ContentVersion {
    pub last_edit: EditId,
    pub metadata: Arc<Metadata>,
}

/// Changes whenever a run has to be stored again.
#[derive(Clone, Default, PartialEq)]
pub struct RunVersion {
    pub content: ContentVersion,
    applied_edits: usize,
    generation: u64,
}

/// A board's files in the data folder.
#[derive(Default)]
pub struct StoredFiles {
    /// The start of the name of each of the files.
    pub key: String,
    /// The board file that was last read or written.
    pub name: Option<String>,
    /// What that file holds, if that is known.
    pub holds: Option<(RunVersion, Details)>,
    /// The name of the board file that is being written.
    pub next_name: Option<String>,
    /// The cell file of each edit that has many cells.
    pub cell_files: HashMap<EditId, String>,
    pub keyframe: Option<StoredKeyframe>,
}

/// A generation of a large board, in a cell file. Later generations are replayed from it.
#[derive(Clone)]
pub struct StoredKeyframe {
    pub name: String,
    /// The last edit that it includes.
    pub edit: EditId,
    pub generation: u64,
}

impl Board {
    pub fn is_open(&self) -> bool {
        self.tab == Tab::Open
    }

    pub fn is_only_looked_at(&self) -> bool {
        self.details.purpose == Purpose::Own && !self.summary.holds_work
    }

    pub(super) fn is_blank(&self) -> bool {
        let awaits_edit = matches!(&self.run, Run::Hidden(run) if run.edits.is_busy());
        self.is_only_looked_at() && self.summary.is_blank() && !awaits_edit
    }

    /// Whether the data folder has the board as it now is.
    pub(super) fn is_stored(&self) -> bool {
        let holds = self.stored.holds.as_ref().map(|(version, details)| (version, details));
        matches!(self.run, Run::Stored) || holds == Some((&self.version, &self.details))
    }

    #[cfg(test)]
    pub fn key(&self) -> &str {
        &self.stored.key
    }

    /// Lets [`find_by_key`](super::storage::earlier::find_by_key) find this new board, in any later launch.
    pub fn set_key(&mut self, key: String) {
        self.stored.key = key;
    }

    /// Records that the board's start can no longer be made from its origin.
    pub fn leave_origin(&mut self) {
        self.details.origin = Origin::None;
        self.details.is_kept = true;
    }

    pub fn mark_as_saved(&mut self, version: ContentVersion) {
        self.summary.is_unsaved &= version != self.version.content;
        self.saved = Some(version);
    }

    pub fn mark_as_unsaved(&mut self) {
        self.summary.is_unsaved = true;
        self.saved = None;
    }

    /// Makes the board's run from `recording`, and describes it in the summary.
    pub(super) fn make_run(&mut self, recording: Recording, limit: MemoryLimit) -> Box<HiddenRun> {
        let run = HiddenRun::new(Grid::new(self.id, recording, limit), &self.details);
        self.begin_run(&run.grid);
        self.summary.set_cells(run.grid.present());
        self.refresh(&run.grid);
        run
    }

    /// Takes on the run in `grid`, as one that has no unsaved changes.
    pub(super) fn begin_run(&mut self, grid: &Grid) {
        self.version = RunVersion::of(grid);
        self.saved = Some(self.version.content.clone());
        self.pictured_edit = grid.last_edit();
    }

    /// Draws the thumbnail again if `grid`, which must hold this board's run, has another last edit.
    pub(super) fn refresh_thumbnail(&mut self, grid: &Grid) {
        if self.pictured_edit != grid.last_edit() && !grid.is_seeking() {
            self.pictured_edit = grid.last_edit();
            self.summary.set_cells(grid.present());
        }
    }

    /// Brings the rest of the summary up to date with `grid`.
    pub(super) fn refresh(&mut self, grid: &Grid) {
        let version = RunVersion::of(grid);
        self.details.is_kept |= version.content.metadata != self.version.content.metadata;
        self.version = version;
        let has_edits = grid.log().has_edits();
        // Edits that were forgotten have become part of the run's start.
        if has_edits && grid.log().times_trimmed() > 0 {
            self.leave_origin();
        }

        let Self { details, summary, saved, version, .. } = self;
        let file_name = || details.file.as_ref()?.name();
        summary.name = version.content.metadata.name.clone().or_else(file_name);
        summary.set_rule(grid.ruleset().rule);
        summary.is_unsaved =
            !details.purpose.is_lesson() && saved.as_ref() != Some(&version.content);
        summary.holds_work = details.is_kept || has_edits;
        summary.generation = version.generation;
    }
}

impl RunVersion {
    fn of(grid: &Grid) -> Self {
        Self {
            content: ContentVersion { last_edit: grid.last_edit(), metadata: grid.metadata() },
            applied_edits: grid.log().applied(),
            generation: grid.target_generation(),
        }
    }
}

impl StoredFiles {
    pub fn has_name(&self, name: &str) -> bool {
        [&self.name, &self.next_name].into_iter().flatten().any(|own| own == name)
    }

    pub fn cell_file_names(&self) -> Vec<String> {
        let keyframe = self.keyframe.iter().map(|keyframe| &keyframe.name);
        self.cell_files.values().chain(keyframe).cloned().collect()
    }
}

impl HiddenRun {
    pub fn new(grid: Grid, details: &Details) -> Box<Self> {
        Box::new(Self {
            grid,
            edits: EditQueue::default(),
            jump: JumpPlan::default(),
            selection: Selection::of(details.selection),
        })
    }
}

/// Returns a word for a file's name that no other window will choose.
pub fn unique_word() -> String {
    use rand::TryRng;
    let now = web_time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let random = rand::rngs::SysRng.try_next_u64().unwrap_or(now.as_nanos() as u64);
    format!("{random:016x}")
}
