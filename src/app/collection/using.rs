//! Opens one of the user's pattern files as a board, or takes it as a stamp.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::folder::PatternFile;
use crate::{
    app::{
        boards::{Details, Origin, Placement, new, read_pattern_file, tabs::OPENING},
        edit::{Editor, Stamp},
        files::open::{OpenFile, Opened},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, ValidWhile},
        notices::Notice,
        platform::{IS_DESKTOP, RuleTables, rule_tables::files_to_read},
        request::Request,
        settings::Settings,
        simulation::Grid,
    },
    formats::ReadOptions,
    life::Rule,
    progress::Progress,
    text::excerpt,
};

const PICKING_UP: JobQueue =
    JobQueue::announced("Reading the stamp", QueuePolicy::NewestAfterSaves);

pub fn open(
    In(file): In<Arc<PatternFile>>,
    (grid, settings, tables): (Res<Grid>, Res<Settings>, Res<RuleTables>),
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    /// At a higher speed, a pattern would be over before it is seen.
    const FASTEST: f64 = 30.0;
    let speed = settings.speed.min(FASTEST);
    let options = tables.read_options(grid.limit());
    let placement = Placement::TakeOverFrom(grid.revision().board_id);
    commands.change(new::withdraw_old_notices);
    jobs.enqueue(
        OPENING,
        ValidWhile::Always,
        OpenAsBoard(file, options),
        move |mut opened, commands| {
            if let Opened::Board { board, .. } = &mut opened {
                board.details.is_playing = true;
                board.details.speed = Some(speed.into());
            }
            opened.show(placement, commands)
        },
    );
}

#[derive(Serialize, Deserialize)]
struct OpenAsBoard(Arc<PatternFile>, ReadOptions);

impl Job for OpenAsBoard {
    type Output = Opened;

    fn files(&self) -> Vec<PathBuf> {
        files_to_read(Some(self.0.path()), &self.1)
    }

    fn run(self, progress: &Progress) -> Result<Opened, JobError> {
        let Self(file, options) = self;
        if IS_DESKTOP && !file.is_kept {
            return OpenFile { path: file.path().to_owned(), options }.run(progress);
        }
        // The board is a copy, because the file may be renamed or deleted while the board is open.
        let mut loaded = read_pattern_file(file.path(), &options)?.0;
        loaded.document.metadata.name.take_if(|_| file.is_kept);
        loaded.document.metadata.name.get_or_insert(file.name.clone());
        let details = Details { origin: Origin::Elsewhere, ..default() };
        Opened::from_loaded(loaded, details, options.memory_limit)
            .map_err(JobError::context(&file.name))
    }
}

pub fn pick_up(
    In(file): In<Arc<PatternFile>>,
    (grid, tables): (Res<Grid>, Res<RuleTables>),
    mut jobs: ResMut<Jobs>,
) {
    let name = file.name.clone();
    let job = ReadStamp(file, tables.read_options(grid.limit()));
    jobs.enqueue(PICKING_UP, ValidWhile::Always, job, |(stamp, rule), commands| {
        commands.run_with(hold_stamp, (stamp, rule, name))
    });
}

/// Takes up the stamp of a named pattern, and says so if the board does not have its rule.
pub fn hold_stamp(
    In((stamp, rule, name)): In<(Option<Stamp>, Rule, String)>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    let name = excerpt(&name);
    if stamp.is_none() {
        return commands.queue(Notice::info(format!("{name} has no cells to stamp")));
    }
    editor.set_stamp(stamp);
    if !rule.evolves_like(grid.ruleset().rule) {
        let text =
            format!("{name} is made for the rule {rule}, so it will behave differently here");
        commands.queue(Notice::info(text));
    }
}

#[derive(Serialize, Deserialize)]
struct ReadStamp(Arc<PatternFile>, ReadOptions);

impl Job for ReadStamp {
    type Output = (Option<Stamp>, Rule);

    fn files(&self) -> Vec<PathBuf> {
        files_to_read(Some(self.0.path()), &self.1)
    }

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let document = read_pattern_file(self.0.path(), &self.1)?.0.document;
        let stamp = Stamp::new(document.pattern.cells);
        Ok((
            stamp.map(|stamp| stamp.with_annotations(document.metadata.annotations)),
            document.pattern.rule,
        ))
    }
}
