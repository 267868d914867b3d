//! Replays a soup from just before its find forms, and pauses there.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::hunt::Hunt;
use crate::{
    analysis::{ObjectKind, find_formation},
    app::{
        boards::{
            Boards, Details, NewBoard, Origin, Placement, Purpose, SearchProgress, SeededSoup,
            tabs::{self, OPENING},
        },
        edit::queue::EditQueue,
        jobs::{BoardId, Job, JobError, Jobs, ValidWhile},
        notices::Notice,
        request::Request,
        simulation::{BoardShown, Grid, Playback, playback},
        view::SavedView,
    },
    formats::Document,
    life::{
        Area, CatagolueSoup, MemoryLimit, Metadata, Rule, Size, Timeline,
        timeline::{EditId, Recording},
    },
    progress::Progress,
};

/// The replay begins this many generations before the find, which takes three seconds.
const LEAD_IN: u64 = 36;
const SPEED: f64 = 12.0;
/// The speed of a soup that is watched from start to end.
const WHOLE_SOUP_SPEED: f64 = 120.0;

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

#[derive(Clone, Serialize, Deserialize)]
pub enum SoupSource {
    Seeded(SeededSoup),
    Catagolue(CatagolueSoup, Rule),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ReplayRequest {
    pub soup: SoupSource,
    /// The object to go to. Without one, the soup plays from its start.
    pub apgcode: Option<String>,
}

pub fn document_of(soup: &CatagolueSoup, rule: Rule) -> Document {
    Document { pattern: soup.pattern(rule), metadata: Metadata::named(soup.to_string()) }
}

/// Returns the details of one of Catagolue's soups that plays from its start.
pub fn details_of_whole_soup() -> Details {
    Details {
        origin: Origin::Elsewhere,
        view: Some(SavedView::fitting(Area::centred(Size::new(110, 90)))),
        speed: Some(WHOLE_SOUP_SPEED.into()),
        is_playing: true,
        ..default()
    }
}

/// When and where a find forms.
type Formation = (u64, Area);

/// The job that runs a soup up to the lead-in of its find.
#[derive(Serialize, Deserialize)]
struct PrepareReplay(ReplayRequest, MemoryLimit);

impl Job for PrepareReplay {
    type Output = (Recording, Option<Formation>);

    fn run(self, _: &Progress) -> Result<Self::Output, JobError> {
        let Self(ReplayRequest { soup, apgcode }, limit) = self;
        let Document { pattern, metadata } = match soup {
            SoupSource::Seeded(soup) => soup.make(limit)?,
            SoupSource::Catagolue(soup, rule) => document_of(&soup, rule),
        };
        let find =
            |apgcode: String| find_formation(&pattern.clone().without_marks(), &apgcode, limit);
        let formation = apgcode.map_or(Ok(None), find).map_err(JobError::new)?;
        let mut timeline =
            Timeline::from_recording(Recording::new(pattern, metadata, limit), limit);
        let skipped = formation.map_or(0, |(generation, _)| generation.saturating_sub(LEAD_IN));
        timeline.advance(skipped).map_err(JobError::new)?;
        Ok((timeline.recording(), formation))
    }
}

pub fn replay(
    In((request, placement)): In<(ReplayRequest, Placement)>,
    grid: Res<Grid>,
    mut jobs: ResMut<Jobs>,
) {
    let job = PrepareReplay(request.clone(), grid.limit());
    let asked_on = grid.revision().board_id;
    jobs.enqueue(OPENING, ValidWhile::Always, job, move |(recording, formation), commands| {
        commands.run_with(begin, (request, (recording, formation), placement, asked_on))
    });
}

fn begin(
    In((request, (recording, formation), placement, asked_on)): In<(
        ReplayRequest,
        (Recording, Option<Formation>),
        Placement,
        BoardId,
    )>,
    (boards, edits): (Res<Boards>, Res<EditQueue>),
    mut commands: Commands,
) {
    let mut details = details_of_whole_soup();
    if placement == Placement::InPlace {
        let Some(Purpose::Search(progress)) = boards.hunt_awaiting_soup(asked_on, &edits) else {
            return;
        };
        details.purpose =
            Purpose::Search(SearchProgress { best: request.apgcode.clone(), ..progress.clone() });
    }
    if let SoupSource::Seeded(soup) = request.soup {
        details = Details { origin: Origin::Soup(soup), view: None, ..details };
    }
    if let Some((_, area)) = formation {
        details.view = Some(SavedView::fitting(area.grown(14)));
        details.speed = Some(SPEED.into());
    }
    commands.run_with(tabs::open, (NewBoard { recording, details }, placement));
    if let Some(apgcode) = request.apgcode {
        commands.run_with(await_find, (apgcode, formation));
    }
}

fn await_find(
    In((apgcode, formation)): In<(String, Option<Formation>)>,
    (grid, mut hunt): (Res<Grid>, ResMut<Hunt>),
    mut commands: Commands,
) {
    hunt.has_replayed = true;
    match formation {
        Some((generation, area)) => {
            let last_edit = grid.last_edit();
            commands.insert_resource(Replay {
                apgcode,
                generation,
                area,
                has_paused: false,
                last_edit,
            });
        }
        None if ObjectKind::of(&apgcode) == ObjectKind::Emitter => {}
        None => {
            commands.queue(Notice::info("This soup makes that object too briefly to find it again"))
        }
    }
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
