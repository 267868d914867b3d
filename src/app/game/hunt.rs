//! Fills the field guide from the user's own soups and drawings.
//!
//! A new kind of object is entered as soon as it is seen. All other objects are counted when the
//! board has settled. A hunt runs one soup after another, to find more.

use std::collections::HashMap;

use bevy::prelude::*;

use super::field_guide::{FieldGuide, FoundSoup};
use crate::{
    analysis::Object,
    app::{
        edit::{
            board::{self, SoupMade},
            consent::replace_board_with_consent,
            queue::Edited,
        },
        insight::{BoardSettled, Objects},
        notices::Notice,
        request::Request,
        settings::{Settings, WhenSettled},
        simulation::{BoardId, Grid, Playback},
        view::View,
    },
    library::{self, noun_phrase},
    life::Rule,
    text::listed,
};

/// The number of kinds of object that count as common. Any other kind is a rare find.
pub const COMMON_KINDS: usize = 20;

pub fn plugin(app: &mut App) {
    app.init_resource::<Hunt>().add_systems(Update, enter_new_kinds);
    app.add_observer(register_soup).add_observer(register_edit).add_observer(count_settled_objects);
}

#[derive(Resource, Default)]
pub struct Hunt {
    /// The number of soups that have settled since the program started.
    pub soup_count: u64,
    /// The number of objects in the soups that have settled.
    pub object_count: u64,
    /// The name of the rare object at which the hunt has paused in the current soup.
    pub rare_find: Option<String>,
    /// What each board has added to the guide. A board has `None` if its objects are not new finds
    /// of the user's, as with an opened file, a stamp or a replayed soup.
    boards: HashMap<BoardId, Option<BoardFinds>>,
}

#[derive(Default)]
struct BoardFinds {
    /// The soup that the board began as, unless it has been drawn on since.
    soup: Option<FoundSoup>,
    /// The objects counted so far, by apgcode, so that settling again adds only the new ones.
    counted: HashMap<String, u64>,
    has_settled: bool,
}

impl Hunt {
    /// Returns the finds of the current board, if it counts towards the field guide.
    fn finds_on(&mut self, grid: &Grid) -> Option<&mut BoardFinds> {
        let board_finds = self.boards.get_mut(&grid.revision().board_id)?;
        board_finds.as_mut().filter(|_| grid.ruleset().rule.without_history() == Rule::LIFE)
    }
}

/// Returns whether a hunt is on, which means that each settled soup is followed by another.
pub fn is_on(settings: &Settings) -> bool {
    settings.when_settled == WhenSettled::NewSoup
}

/// Stops the hunt, or starts one with a soup of Conway's Life, at a speed that settles a soup in a
/// second or two.
pub fn toggle(settings: &mut Settings, commands: &mut Commands) {
    if is_on(settings) {
        settings.when_settled = WhenSettled::KeepGoing;
        let usual = Settings::default().speed;
        return commands.change(move |playback: &mut Playback| playback.set_speed(usual));
    }
    replace_board_with_consent(commands, |commands| {
        commands.change(|settings: &mut Settings| settings.when_settled = WhenSettled::NewSoup);
        commands.change(|playback: &mut Playback| playback.set_speed(3000.0));
        commands.run_with(board::make_soup_from_recipe, (board::SoupSeed::Random, Some(default())));
    });
}

fn register_soup(
    made: On<SoupMade>,
    grid: Res<Grid>,
    guide: Res<FieldGuide>,
    mut hunt: ResMut<Hunt>,
) {
    let soup = Some(FoundSoup::from(&made.0));
    hunt.rare_find = None;
    let is_replay = guide.finds.values().any(|find| find.soup == soup);
    hunt.boards
        .insert(grid.revision().board_id, (!is_replay).then(|| BoardFinds { soup, ..default() }));
}

fn register_edit(edited: On<Edited>, grid: Res<Grid>, mut hunt: ResMut<Hunt>) {
    let board_finds = hunt.boards.entry(grid.revision().board_id).or_insert_with(|| {
        let recording = grid.capture().recording;
        let start = recording.edits()[0].change.whole();
        let began_empty = start.is_some_and(|start| start.cells.bounds().is_none());
        (began_empty && !grid.is_lent()).then(BoardFinds::default)
    });
    board_finds.take_if(|_| edited.is_stamp);
    board_finds.iter_mut().for_each(|board_finds| board_finds.soup = None);
}

fn enter_new_kinds(
    (mut hunt, mut guide, mut objects): (ResMut<Hunt>, ResMut<FieldGuide>, ResMut<Objects>),
    (grid, playback, settings): (Res<Grid>, Res<Playback>, Res<Settings>),
    mut commands: Commands,
) {
    // A faster board settles soon anyway, and surveys would slow down a larger one.
    let is_worth_surveying = playback.speed().per_second() < 500.0 && grid.population() < 20_000;
    let Some(board_finds) =
        hunt.finds_on(&grid).filter(|_| playback.is_playing() && is_worth_surveying)
    else {
        return;
    };
    objects.request_survey();
    let last_edit = grid.log().edit_generations().last().unwrap_or(0);
    let survey = objects.survey.iter().filter(|survey| {
        survey.revision.edit == grid.revision().edit && survey.revision.generation > last_edit
    });
    let seen = survey.flat_map(|survey| &survey.tallies).map(|tally| (&tally.example, 1));
    let new = seen.filter(|(object, _)| !guide.finds.contains_key(object.apgcode())).collect();
    add_to_guide(new, board_finds, &mut guide, &settings, &mut commands);
}

fn count_settled_objects(
    settled: On<BoardSettled>,
    (mut hunt, mut guide, mut view): (ResMut<Hunt>, ResMut<FieldGuide>, ResMut<View>),
    (grid, settings): (Res<Grid>, Res<Settings>),
    mut commands: Commands,
) {
    let Some(board_finds) = hunt.finds_on(&grid) else { return };
    let census = &settled.0;
    let tallies = census.counts();
    let all = tallies.iter().map(|tally| (&tally.example, tally.count)).collect();
    add_to_guide(all, board_finds, &mut guide, &settings, &mut commands);
    if board_finds.soup.is_none() || std::mem::replace(&mut board_finds.has_settled, true) {
        return;
    }
    hunt.soup_count += 1;
    hunt.object_count += census.objects.len() as u64;

    let common = &library::named_objects()[..COMMON_KINDS];
    let is_rare = |object: &&Object| common.iter().all(|kind| kind.apgcode != object.apgcode());
    let stops = settings.stop_at_rare_finds && is_on(&settings);
    if let Some(rare) = census.objects.iter().find(is_rare).filter(|_| stops) {
        commands.change(Playback::pause);
        view.glide_to(rare.envelope_at(grid.generation()).grown(6));
        hunt.rare_find = Some(noun_phrase(rare.apgcode(), 1, Rule::LIFE));
    }
}

/// Adds objects to the guide, and announces the new kinds. `seen` holds one example of each kind,
/// with the number of that kind on the board.
fn add_to_guide(
    seen: Vec<(&Object, u64)>,
    board_finds: &mut BoardFinds,
    guide: &mut FieldGuide,
    settings: &Settings,
    commands: &mut Commands,
) {
    let mut new = Vec::new();
    for kind in library::named_objects() {
        let Some(&(_, count)) = seen.iter().find(|(object, _)| object.apgcode() == kind.apgcode)
        else {
            continue;
        };
        let counted = board_finds.counted.entry(kind.apgcode.clone()).or_default();
        let find = guide.finds.entry(kind.apgcode.clone()).or_insert_with(|| {
            new.push(kind.name.clone());
            default()
        });
        find.count = find.count.saturating_add(count.saturating_sub(*counted));
        find.soup = find.soup.take().or_else(|| board_finds.soup.clone());
        *counted = count.max(*counted);
    }
    if !new.is_empty() && settings.announce_finds {
        if new.len() > 4 {
            let more = new.split_off(3).len();
            new.push(format!("{more} more"));
        }
        let text = format!("New: {}, {}", listed(new.into_iter()), guide.progress_text());
        commands.queue(Notice::info(format!("{text} in your field guide")));
    }
}
