//! Keeps cells as a named pattern, and renames, deletes and restores kept patterns.
//!
//! A deleted file is only hidden, so that undo can bring it back. A later deletion removes it for
//! good, once it is a day old.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::{
    choices::PatternChoices,
    folder::{Collection, kept_key},
};
use crate::{
    app::{
        boards::{
            Boards, Origin,
            storage::kept_files::{self, KEPT_FOLDER},
        },
        edit::{Editor, queue::EditQueue},
        files::{Question, clipboard},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{FileStore, Workplace, files},
        request::Request,
        simulation::Grid,
        view::TrackedObject,
    },
    formats::{Document, Format, split_pattern_name},
    library,
    life::{Annotation, MemoryLimit, Metadata, Offset, Orientation, timeline::EditId},
    progress::Progress,
};

/// Only a job of this queue may choose a file name, because then no other job takes it meanwhile.
const KEEPING: JobQueue = JobQueue::quiet("keeping patterns", QueuePolicy::Saves);
const DELETED_KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

pub fn plugin(app: &mut App) {
    let deleted = app.world().get_resource::<FileStore>().map(deleted_earlier);
    app.insert_resource(DeletedPatterns(deleted.unwrap_or_default()));
}

/// Returns the patterns that earlier runs of the program have deleted within the last day.
fn deleted_earlier(store: &FileStore) -> Vec<DeletedPattern> {
    let recent = store.list(KEPT_FOLDER).into_iter().rev().filter(|&(time, _)| !has_expired(time));
    let deleted = recent.filter_map(|(_, hidden)| {
        let (_, file_name) = hidden.strip_prefix(&deleted_prefix())?.split_once('-')?;
        let path = store.path(KEPT_FOLDER).join(file_name);
        let name = kept_files::name_of(&path);
        Some(DeletedPattern { name, board_edit: None, path, hidden_path: store.path(&hidden) })
    });
    deleted.collect()
}

/// Returns how a deleted pattern's file begins. A number, a hyphen and its former name follow.
fn deleted_prefix() -> String {
    format!("{KEPT_FOLDER}/.deleted-")
}

fn has_expired(deleted_at: SystemTime) -> bool {
    deleted_at.elapsed().is_ok_and(|age| age > DELETED_KEPT_FOR)
}

/// A kept pattern has been written, renamed or restored, and now has this key.
#[derive(Event)]
pub struct PatternKept(pub String);

/// The deletions that can be undone, oldest first.
#[derive(Resource, Default, Deref)]
pub struct DeletedPatterns(Vec<DeletedPattern>);

pub struct DeletedPattern {
    pub name: String,
    /// The board's last edit at the time, which tells whether the deletion is the latest change.
    /// A deletion from an earlier run of the program has none.
    pub board_edit: Option<EditId>,
    path: PathBuf,
    hidden_path: PathBuf,
}

/// Keeps the stamp if one is held, or else the selection, or else the whole board.
pub fn keep(
    (editor, edits): (Res<Editor>, Res<EditQueue>),
    (grid, boards): (Res<Grid>, Res<Boards>),
    mut commands: Commands,
) {
    let Some(stamp) = &editor.stamp else {
        let title =
            if editor.selected(&grid).is_some() { "Kept the selection" } else { "Kept the board" };
        let mut document = clipboard::selection_or_board(&grid, &editor, &edits);
        // What is built around a library pattern is not its discoverer's work.
        if let Origin::Library(name) = &boards.shown().details.origin
            && let Some(entry) = library::find(name).filter(|_| grid.log().can_undo())
        {
            let Metadata { author, comments, .. } = &mut document.metadata;
            author.take_if(|author| Some(&*author) == entry.metadata().author.as_ref());
            comments.retain(|line| {
                entry.is_from_lexicon() || !entry.metadata().comments.contains(line)
            });
        }
        return commands.run_with(write, (document, Orientation::IDENTITY, title));
    };
    let cells = (*stamp.cells).clone().restricted_to(grid.ruleset().rule);
    let mut document = clipboard::on_open_plane(cells, grid.present());
    let turned = |one: &Annotation| one.with_anchors(|cell| stamp.orientation.apply_to_cell(cell));
    document.metadata.annotations = stamp.annotations.iter().map(turned).collect();
    commands.run_with(write, (document, stamp.orientation, "Kept the stamp"));
}

/// Keeps an object's cells under its name.
pub fn keep_object(In(object): In<TrackedObject>, grid: Res<Grid>, mut commands: Commands) {
    let mut document =
        clipboard::on_open_plane(object.cells(grid.present()).into(), grid.present());
    document.metadata.name = Some(object.label());
    commands.run_with(write, (document, Orientation::IDENTITY, "Kept the object"));
}

/// Writes the turned pattern to a new file, and then asks for its name in a dialog with `title`.
fn write(
    In((document, turn, title)): In<(Document, Orientation, &'static str)>,
    (store, grid): (Option<Res<FileStore>>, Res<Grid>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    let Some(store) = store else {
        return commands.queue(Notice::problem("Cannot keep it: there is no data folder"));
    };
    if document.pattern.bounds().is_none() {
        return commands.queue(Notice::info("There are no cells to keep"));
    }
    let job = WritePattern { store: store.clone(), document, turn, limit: grid.limit() };
    jobs.enqueue(KEEPING, ValidWhile::Always, job, move |path, commands| {
        let name = kept_files::name_of(&path);
        commands.insert_resource(Question::Name { path: path.clone(), name, title });
        announce(path, commands);
    });
}

fn announce(path: PathBuf, commands: &mut Commands) {
    commands.change(Collection::mark_kept_stale);
    commands.trigger(PatternKept(kept_key(&path)));
}

/// Gives the kept pattern at a path another name. A number is added if that name is taken.
pub fn rename(
    In((path, name)): In<(PathBuf, String)>,
    store: Res<FileStore>,
    mut jobs: ResMut<Jobs>,
) {
    let old_key = kept_key(&path);
    let job = MovePattern { store: store.clone(), from: path.clone(), listed_path: path, name };
    jobs.enqueue(KEEPING, ValidWhile::Always, job, move |path, commands| {
        let new_key = kept_key(&path);
        commands.change(move |choices: &mut PatternChoices| {
            if choices.favourites.remove(&old_key) {
                choices.favourites.insert(new_key);
            }
        });
        announce(path, commands);
    });
}

pub fn delete(
    In(path): In<PathBuf>,
    (store, grid): (Res<FileStore>, Res<Grid>),
    mut jobs: ResMut<Jobs>,
) {
    let board_edit = Some(grid.revision().edit);
    let job = HidePattern { store: store.clone(), path: path.clone() };
    jobs.enqueue(KEEPING, ValidWhile::Always, job, move |hidden_path, commands| {
        let deleted =
            DeletedPattern { name: kept_files::name_of(&path), board_edit, path, hidden_path };
        commands.change(|all: &mut DeletedPatterns| all.0.push(deleted));
        commands.change(Collection::mark_kept_stale);
    });
}

/// Brings back the pattern that was deleted last.
pub fn undo_delete(
    mut deleted: ResMut<DeletedPatterns>,
    store: Res<FileStore>,
    mut jobs: ResMut<Jobs>,
) {
    if let Some(DeletedPattern { name, path, hidden_path, .. }) = deleted.0.pop() {
        let job = MovePattern { store: store.clone(), from: hidden_path, listed_path: path, name };
        jobs.enqueue(KEEPING, ValidWhile::Always, job, announce);
    }
}

#[derive(Serialize, Deserialize)]
struct WritePattern {
    store: FileStore,
    document: Document,
    turn: Orientation,
    limit: MemoryLimit,
}

impl Job for WritePattern {
    type Output = PathBuf;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<PathBuf, JobError> {
        const FAILURE: &str = "Cannot keep it";
        let Self { store, mut document, turn, limit } = self;
        let cells = &mut document.pattern.cells;
        *cells =
            cells.transformed(turn, Offset::ZERO, limit).map_err(JobError::context(FAILURE))?;
        // The name is the file's, so that renaming never has to rewrite a file.
        let name = document.metadata.name.take().unwrap_or_default();
        let usual = Format::default_for(&document.pattern.cells);
        let format = Format::lossless_for(&document, Some(usual), limit);
        let text = format.write_to_string(document, limit).map_err(JobError::context(FAILURE))?;
        let ending = format!(".{}", format.extensions()[0]);
        let path = kept_files::unused_path(
            &store.path(KEPT_FOLDER),
            &name,
            &ending,
            &kept_files::paths(&store),
        );
        files::write_stored(&path, |out| out.write_all(text.as_bytes()))
            .map_err(JobError::context(FAILURE))?;
        Ok(path)
    }
}

/// The job that moves the file `from` to an unused path for `name`.
#[derive(Serialize, Deserialize)]
struct MovePattern {
    store: FileStore,
    from: PathBuf,
    /// The path that the pattern was last listed under, which gives the folder and the ending.
    listed_path: PathBuf,
    name: String,
}

impl Job for MovePattern {
    type Output = PathBuf;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<PathBuf, JobError> {
        let Self { store, from, listed_path, name } = self;
        let mut others = kept_files::paths(&store);
        others.retain(|other| *other != from);
        let ending = split_pattern_name(&listed_path).unwrap_or_default().1;
        let to = kept_files::unused_path(
            listed_path.parent().unwrap_or(Path::new("")),
            &name,
            ending,
            &others,
        );
        if to != from {
            files::rename(from, to.clone())
                .map_err(JobError::context(format!("Cannot name it {name}")))?;
        }
        Ok(to)
    }
}

#[derive(Serialize, Deserialize)]
struct HidePattern {
    store: FileStore,
    path: PathBuf,
}

impl HidePattern {
    fn hide(&self) -> io::Result<PathBuf> {
        let Self { store, path } = self;
        let prefix = deleted_prefix();
        for (time, name) in store.list(KEPT_FOLDER) {
            if name.starts_with(&prefix) && has_expired(time) {
                store.remove(&name)?;
            }
        }
        let file_name = path.file_name().unwrap_or_default().display();
        let mut names = (1..).map(|number: u32| format!("{prefix}{number}-{file_name}"));
        let hidden = names.find(|name| !store.exists(name)).unwrap_or_default();
        // A file that is read-only cannot be given a time, and can still be deleted.
        let _ = files::set_time(path, SystemTime::now());
        files::rename(path.clone(), store.path(&hidden)).map(|()| store.path(&hidden))
    }
}

impl Job for HidePattern {
    /// Where the file is hidden.
    type Output = PathBuf;

    const WORKPLACE: Workplace = Workplace::Page;

    fn run(self, _: &Progress) -> Result<PathBuf, JobError> {
        let name = kept_files::name_of(&self.path);
        self.hide().map_err(JobError::context(format!("Cannot delete {name}")))
    }
}
