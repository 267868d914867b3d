//! Decides what has to be written of a board, and writes it.
//!
//! A small board is one file. A large set of cells is written once, to a cell file, or not at all
//! if it can be made again from the board's origin or by a short replay.

use std::{borrow::Cow, io, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    cell_file,
    format::{BOARDS_FOLDER, CELLS_FOLDER, CellSource, Header, StoredEdit, StoredRun, VERSION},
};
use crate::{
    app::{
        boards::{
            board::{Board, StoredFiles, StoredKeyframe, unique_word},
            origin::Origin,
        },
        platform::FileStore,
    },
    formats,
    life::{
        Bytes, CellStore,
        timeline::{Change, Recording, Snapshot, UndoStep},
    },
};

/// Cells that take no more memory than this are written into the board file.
const MAX_INLINE_MEMORY: u64 = 64 << 10;
/// A present that takes no more memory than this is always stored, and never replayed.
const MAX_ALWAYS_STORED: Bytes = Bytes::mebibytes(4);
/// A larger present is replayed, unless that would step more tiles than this.
const MAX_REPLAY_OF_WORK: u64 = 1 << 26;
/// The same for a board without edits, which should cost next to no room on disk.
const MAX_REPLAY_WITHOUT_EDITS: u64 = 1 << 30;

/// A board file that is ready to be written, with those of its cell files that do not exist yet.
#[derive(Serialize, Deserialize)]
pub struct BoardFile {
    pub name: String,
    pub header: Header,
    run: StoredRun,
    inline: Vec<CellsToWrite>,
    cell_files: Vec<(String, CellsToWrite)>,
}

#[derive(Serialize, Deserialize)]
enum CellsToWrite {
    Edit(Arc<Change>),
    Present(Snapshot),
}

impl BoardFile {
    /// Plans the file for `board`, whose run is `recording`. This copies no cells.
    pub fn plan(board: &mut Board, recording: &Recording, store: &FileStore) -> Self {
        let stored = &mut board.stored;
        let new_name = || format!("{BOARDS_FOLDER}/{}.{}.board", stored.key, unique_word());
        let name = stored.next_name.get_or_insert_with(new_name).clone();
        let mut details = board.details.clone();
        // JSON cannot hold a path that is not Unicode.
        if details.file.take_if(|file| file.path.to_str().is_none()).is_some() {
            details.origin = Origin::Elsewhere;
        }
        let log = recording.log();
        let summary = board.summary.clone();
        let mut file = Self {
            name,
            header: Header {
                version: VERSION,
                summary,
                details,
                cell_files: Vec::new(),
                needs_origin: false,
            },
            run: StoredRun {
                metadata: (*recording.metadata).clone(),
                annotation_log: recording.annotation_log.clone(),
                edits: Vec::new(),
                applied: log.can_redo().then(|| log.applied()),
                position: recording.position(),
                generation: recording.present.generation(),
                keyframe: CellSource::Inline,
                replay_to: None,
            },
            inline: Vec::new(),
            cell_files: Vec::new(),
        };
        file.plan_edits(recording, stored, store);
        file.plan_keyframe(recording, stored, store);
        file.run.replay_to =
            Some(recording.target_generation).filter(|&to| to > file.run.generation);
        stored.cell_files.retain(|_, name| file.header.cell_files.contains(name));
        file
    }

    fn plan_edits(&mut self, recording: &Recording, stored: &mut StoredFiles, store: &FileStore) {
        let details = &self.header.details;
        // Work must not depend on a file that may change or go.
        let can_use_origin = !recording.log().has_edits()
            && match details.origin {
                Origin::Library(_) | Origin::Soup(_) => true,
                Origin::File => !details.is_kept,
                Origin::None | Origin::Elsewhere => false,
            };
        for (index, (edit, parent)) in recording.log().in_order_made().enumerate() {
            let whole = edit.change.whole();
            let cells = CellsToWrite::Edit(edit.change.clone());
            let cells = if edit.change.memory() <= MAX_INLINE_MEMORY {
                self.inline.push(cells);
                CellSource::Inline
            } else if index == 0 && can_use_origin {
                self.header.needs_origin = true;
                CellSource::Origin
            } else {
                let name = stored
                    .cell_files
                    .entry(edit.latest_id())
                    .or_insert_with(|| cell_file_name(&stored.key));
                self.cell_files.extend((!store.exists(name)).then(|| (name.clone(), cells)));
                self.header.cell_files.push(name.clone());
                CellSource::File(name.clone())
            };
            self.run.edits.push(StoredEdit {
                parent: parent.filter(|parent| parent + 1 != index),
                rule: whole.map(|pattern| format!("{:#}", pattern.ruleset())),
                cells,
                made_at: edit.made_at,
                generation: edit.generation,
                reached: edit.reached,
                continues: edit.undo_step == UndoStep::Continued,
                graph: edit
                    .graph
                    .samples()
                    .map(|sample| (sample.generation, sample.population))
                    .collect(),
            });
        }
    }

    /// Chooses the keyframe: the present, or else an earlier board that is stored already.
    fn plan_keyframe(
        &mut self,
        recording: &Recording,
        stored: &mut StoredFiles,
        store: &FileStore,
    ) {
        let present = &recording.present;
        let earlier_keyframe = stored.keyframe.take();
        if present.memory() <= MAX_INLINE_MEMORY {
            return self.inline.push(CellsToWrite::Present(present.clone()));
        }
        let usable = earlier_keyframe
            .filter(|old| old.generation <= present.generation() && store.exists(&old.name));
        let mut edits = recording.log().iter().take(recording.position() + 1).enumerate().rev();
        let latest_stored = edits.find_map(|(position, edit)| {
            let next = recording.log().get(position + 1);
            let is_on_the_way = |old: &StoredKeyframe| {
                old.edit == edit.latest_id()
                    && next.is_none_or(|next| old.generation <= next.generation)
            };
            match usable.clone().filter(is_on_the_way) {
                Some(old) => Some((position, old.generation, Some(old))),
                None => edit.change.whole().map(|_| (position, edit.generation, None)),
            }
        });
        let max_replay = match recording.log().has_edits() {
            _ if present.memory() <= MAX_ALWAYS_STORED.0 => 0,
            true => MAX_REPLAY_OF_WORK,
            false => MAX_REPLAY_WITHOUT_EDITS,
        };
        let is_near = |from: u64| {
            (present.generation() - from).saturating_mul(present.tile_count().max(1)) <= max_replay
        };
        if let Some((position, generation, old)) = latest_stored.filter(|found| is_near(found.1)) {
            self.run.position = position;
            self.run.generation = generation;
            stored.keyframe = old;
        } else {
            let name = cell_file_name(&stored.key);
            self.cell_files.push((name.clone(), CellsToWrite::Present(present.clone())));
            let edit = recording.log()[recording.position()].latest_id();
            stored.keyframe = Some(StoredKeyframe { name, edit, generation: present.generation() });
        }
        let name = stored.keyframe.as_ref().map(|keyframe| keyframe.name.clone());
        self.header.cell_files.extend(name.clone());
        self.run.keyframe = name.map_or(CellSource::Edit, CellSource::File);
    }

    pub fn has_new_cell_files(&self) -> bool {
        !self.cell_files.is_empty()
    }

    /// Writes the cell files, and only then the board file that refers to them.
    pub fn write(self, store: &FileStore) -> io::Result<()> {
        for (name, cells) in self.cell_files {
            store.write(&name, |out| cell_file::write(out, &cells.sets()))?;
        }
        store.write(&self.name, |mut out| {
            writeln!(
                out,
                "{}\n{}",
                serde_json::to_string(&self.header)?,
                serde_json::to_string(&self.run)?
            )?;
            let mut sets = self.inline.iter().flat_map(CellsToWrite::sets);
            sets.try_for_each(|cells| formats::write_cell_store(&mut out, &cells))
        })
    }
}

impl CellsToWrite {
    fn sets(&self) -> Vec<Cow<'_, CellStore>> {
        match self {
            Self::Present(board) => vec![Cow::Owned(board.pattern().cells)],
            Self::Edit(change) => match &**change {
                Change::Whole(pattern) => vec![Cow::Borrowed(&pattern.cells)],
                Change::Patch { erase, draw } => {
                    vec![Cow::Owned(erase.clone().into()), Cow::Owned(draw.clone().into())]
                }
            },
        }
    }
}

fn cell_file_name(key: &str) -> String {
    format!("{CELLS_FOLDER}/{key}.{}.cells", unique_word())
}
