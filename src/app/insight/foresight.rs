//! Keeps a forecast for the stamp in hand, or for the selection that is being moved.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::pacer::Pacer;
use crate::{
    analysis::{Ending, Foresight, Tally},
    app::{
        edit::{Alter, Editor, Restrictions, queue::Edits},
        jobs::{Basis, Failure, Job, Jobs, Lane, Order, Revision},
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
    },
    library::inventory,
    life::{Area, Cells, Pattern, Rule, Universe, history::Snapshot},
    progress::Progress,
    text::{capitalised, counted, grouped},
};

const LANE: Lane = Lane::quiet("foresight", Order::Newest);
pub const GENERATIONS: u64 = 1000;
/// Steps of a tile for one forecast.
const EFFORT: u64 = 600_000;
/// On a board with more tiles, only the surroundings are run, and only for `NEARBY` generations.
const MOST_TILES: u64 = 1024;
const NEARBY: u64 = 200;
/// A forecast that has taken this long is not waited for, once it is out of date.
const PATIENCE: Duration = Duration::from_millis(80);

pub fn plugin(app: &mut App) {
    app.init_resource::<Outlook>().add_systems(Update, keep_up_to_date);
}

#[derive(Resource, Default)]
pub struct Outlook {
    /// Empty unless something is foreseen.
    pub line: String,
    pub foresight: Option<Foresight>,
    /// Whether the hand has moved since the last forecast was asked for.
    has_moved: bool,
    /// The board that the last was asked for, and when.
    asked: Option<(Revision, Instant)>,
    pacer: Pacer,
}

fn keep_up_to_date(
    mut outlook: ResMut<Outlook>,
    mut jobs: ResMut<Jobs>,
    (editor, edits, restrictions): (Res<Editor>, Res<Edits>, Option<Res<Restrictions>>),
    (grid, playback, settings): (Res<Grid>, Res<Playback>, Res<Settings>),
) {
    let restrictions = restrictions.as_deref();
    let is_allowed = restrictions.is_none_or(|own| own.allows_foresight && grid.generation() == 0);
    let pending = || editor.pending(&grid, restrictions).map(|edit| edits.rehearse(edit, &grid));
    let Some(mut edit) = (settings.foresight && is_allowed).then(pending).flatten().flatten()
    else {
        jobs.cancel(LANE);
        return *outlook = default();
    };
    outlook.has_moved |= editor.is_changed();
    let is_due = outlook.asked.is_none_or(|(revision, since)| match jobs.is_running(LANE) {
        true => outlook.has_moved && since.elapsed() > PATIENCE,
        false if playback.is_playing() && !outlook.pacer.is_due() => outlook.has_moved,
        false => outlook.has_moved || revision != grid.revision(),
    });
    if !is_due || grid.is_seeking() {
        return;
    }
    let (began, speed) = (Instant::now(), playback.speed());
    (outlook.has_moved, outlook.asked) = (false, Some((grid.revision(), began)));
    let is_whole = grid.tile_count() <= MOST_TILES;
    let is_compact = |area: &Area| is_whole || (area.max - area.min).steps() < 1024;
    let areas = edit.alteration.areas();
    if !edit.alteration.is_quick(&grid) || !areas.iter().all(is_compact) {
        jobs.cancel(LANE);
        return (outlook.line, outlook.foresight) = ("Too large to foresee".into(), None);
    }
    if !is_whole {
        edit.board = surroundings(&grid, &areas);
    }
    jobs.start(
        LANE,
        Basis::Edit(grid.revision()),
        Foresee { edit, is_whole },
        move |seen, commands| {
            commands.change(move |outlook: &mut Outlook| {
                (outlook.line, outlook.foresight) = seen;
                outlook.pacer.rest_after(began.elapsed() / 4, speed);
            })
        },
    );
}

/// All that can reach what `areas` can reach, in `NEARBY` generations.
fn surroundings(board: &Snapshot, areas: &[Area]) -> Snapshot {
    let (mut cells, edges) = (Cells::default(), board.ruleset().edges);
    for part in areas.iter().flat_map(|area| edges.images(area.grown(2 * NEARBY as i64))) {
        cells.add(&board.cells_within(part));
    }
    Universe::new(&Pattern::new(cells, board.ruleset(), board.generation())).into()
}

struct Foresee {
    edit: Alter,
    is_whole: bool,
}

impl Job for Foresee {
    type Output = (String, Option<Foresight>);

    fn run(mut self, progress: &Progress) -> Result<Self::Output, Failure> {
        let (mut board, generations) =
            (self.edit.board.pattern(), if self.is_whole { GENERATIONS } else { NEARBY });
        let foresight = self.edit.erased_and_drawn().map_err(|why| why.to_string()).and_then(
            |(erase, draw)| {
                board.cells = board.cells.without(&erase.cells_within(Area::WORLD));
                let piece = draw.cells_within(Area::WORLD);
                // A stamp that has just been placed goes on showing its own future.
                if piece.without(&board.cells).is_empty() {
                    board.cells = board.cells.without(&piece);
                }
                let foresee = || Foresight::of(&board, &piece, generations, EFFORT, progress);
                (!piece.is_empty()).then(foresee).transpose().map_err(|why| why.to_string())
            },
        );
        Ok(match foresight {
            Ok(Some(mut foresight)) => {
                foresight.is_final &= self.is_whole;
                (in_words(&foresight, board.rule), Some(foresight))
            }
            Ok(None) => default(),
            Err(why) => (capitalised(&why), None),
        })
    }
}

fn in_words(foresight: &Foresight, rule: Rule) -> String {
    let (ahead, last) = (counted(foresight.reach, "generation"), grouped(foresight.last));
    let all = |tallies: &[Tally]| inventory(tallies, rule);
    match &foresight.ending {
        Ending::StillChanging => {
            format!("Still changing after {ahead}, which is as far as this looks")
        }
        Ending::Misses { .. } if !foresight.is_final => {
            format!("Meets nothing in the next {ahead}")
        }
        Ending::Misses { travels: true } => "Misses".into(),
        Ending::Misses { travels: false } => "Stays untouched".into(),
        Ending::Steady { gone, come } => match (&gone[..], &come[..]) {
            ([], []) => format!("Runs steadily up to generation {last}"),
            (_, []) => format!("Runs steadily, and removes {} by generation {last}", all(gone)),
            ([], _) => format!("Runs steadily, and makes {} by generation {last}", all(come)),
            _ => format!(
                "Runs steadily, and turns {} into {} by generation {last}",
                all(gone),
                all(come)
            ),
        },
        Ending::Over { by, gone, come, survives } => {
            let what = match (&gone[..], &come[..]) {
                ([], []) => "Vanishes".into(),
                ([Tally { count: 1, .. }], []) => "Both vanish".into(),
                (_, []) => format!("Vanishes with {}", all(gone)),
                ([_, ..], _) if *survives => format!("Survives, and removes {}", all(gone)),
                _ => format!("Leaves {}", all(come)),
            };
            let doubt = if foresight.is_final {
                String::new()
            } else {
                format!(" (looking {ahead} ahead)")
            };
            format!("{what} by generation {}{doubt}", grouped(*by))
        }
    }
}
