//! Replays a guide entry's soup from just before its find forms, and pauses there.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::find_formation,
    app::{
        boards::{
            Details, NewBoard, Origin, Placement, SeededSoup,
            tabs::{self, OPENING},
        },
        jobs::{Job, JobError, Jobs, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{BoardShown, Grid, Playback, playback},
        view::SavedView,
    },
    formats::Document,
    life::{
        Area, MemoryLimit, Timeline,
        timeline::{EditId, Recording},
    },
    progress::Progress,
};

/// The replay begins this many generations before the find, which takes three seconds.
const LEAD_IN: u64 = 36;
const SPEED: f64 = 12.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, pause_at_find.run_if(resource_exists::<Replay>));
    app.add_observer(|_: On<BoardShown>, mut commands: Commands| {
        commands.remove_resource::<Replay>()
    });
}

/// A resource that exists while the soup on show is being replayed.
#[derive(Resource)]
pub struct Replay {
    pub apgcode: String,
    /// When and where the find forms.
    pub generation: u64,
    pub area: Area,
    has_paused: bool,
    /// An edit may change what forms.
    last_edit: EditId,
}

/// The job that runs a soup up to the lead-in of the object with this apgcode.
#[derive(Serialize, Deserialize)]
struct PrepareReplay(SeededSoup, String, MemoryLimit);

impl Job for PrepareReplay {
    type Output = (Recording, Option<(u64, Area)>);

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let Self(soup, apgcode, limit) = self;
        let Document { pattern, metadata } = soup.make(limit)?;
        let formation = find_formation(&pattern.clone().without_marks(), &apgcode, limit)
            .map_err(JobError::new)?;
        let mut timeline =
            Timeline::from_recording(Recording::new(pattern, metadata, limit), limit);
        let skipped = formation.map_or(0, |(generation, _)| generation.saturating_sub(LEAD_IN));
        timeline.advance(skipped).map_err(JobError::new)?;
        Ok((timeline.recording(), formation))
    }
}

pub fn replay_find(
    In((soup, apgcode)): In<(SeededSoup, String)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let job = PrepareReplay(soup.clone(), apgcode.clone(), grid.limit());
    jobs.enqueue(OPENING, ValidWhile::Always, job, |(recording, formation), commands| {
        let details = Details {
            origin: Origin::Soup(soup),
            view: formation.map(|(_, area)| SavedView::fitting(area.grown(14))),
            speed: Some(SPEED.into()),
            is_playing: true,
            ..default()
        };
        commands.run_with(tabs::open, (NewBoard { recording, details }, Placement::TakeOver));
        match formation {
            Some((generation, area)) => commands.run_with(begin, (apgcode, generation, area)),
            None => commands
                .queue(Notice::info("This soup makes that object too briefly to find it again")),
        }
    });
}

fn begin(
    In((apgcode, generation, area)): In<(String, u64, Area)>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    commands.insert_resource(Replay {
        apgcode,
        generation,
        area,
        has_paused: false,
        last_edit: grid.last_edit(),
    });
}

fn pause_at_find(
    mut replay: ResMut<Replay>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    mut commands: Commands,
) {
    if grid.last_edit() != replay.last_edit {
        commands.remove_resource::<Replay>();
    } else if playback.is_playing() && grid.generation() >= replay.generation && !replay.has_paused
    {
        replay.has_paused = true;
        commands.run_with(playback::seek, replay.generation);
    }
}
