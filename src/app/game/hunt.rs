//! Fills the field guide from the user's own soups and drawings.
//!
//! A new kind is entered as soon as it is seen. The rest are counted when the board has settled.

use std::collections::HashMap;

use bevy::prelude::*;

use super::field_guide::{FieldGuide, FoundSoup};
use crate::{
    analysis::{Census, Object, ObjectCount},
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

/// Anything but so many of the commonest kinds is a rare find.
pub const COMMON_KINDS: usize = 20;

pub fn plugin(app: &mut App) {
    app.init_resource::<Hunt>().add_systems(Update, watch);
    app.add_observer(note_soup).add_observer(note_edit).add_observer(count_the_ash);
}

#[derive(Resource, Default)]
pub struct Hunt {
    /// The soups that have settled since the program started, and the objects in them.
    pub soup_count: u64,
    pub object_count: u64,
    /// What the hunt has stopped at in the present soup.
    pub rare_find: Option<String>,
    /// `None` for a board that holds what others have found.
    boards: HashMap<BoardId, Option<Catch>>,
}

#[derive(Default)]
struct Catch {
    /// The soup that the board is, unless it has been drawn on.
    soup: Option<FoundSoup>,
    /// By apgcode, so that a board that settles again adds only what is new.
    counted: HashMap<String, u64>,
    has_settled: bool,
}

impl Hunt {
    fn catch(&mut self, grid: &Grid) -> Option<&mut Catch> {
        let catch = self.boards.get_mut(&grid.revision().board)?;
        catch.as_mut().filter(|_| grid.ruleset().rule.without_history() == Rule::LIFE)
    }
}

/// Whether each soup that settles is followed by another.
pub fn is_on(settings: &Settings) -> bool {
    settings.when_settled == WhenSettled::NewSoup
}

/// A hunt begins with a soup of Conway's Life, at a speed that settles one in a second or two.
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

fn note_soup(made: On<SoupMade>, grid: Res<Grid>, guide: Res<FieldGuide>, mut hunt: ResMut<Hunt>) {
    let soup = Some(FoundSoup::from(&made.0));
    hunt.rare_find = None;
    let is_replay = guide.finds.values().any(|find| find.soup == soup);
    hunt.boards.insert(grid.revision().board, (!is_replay).then(|| Catch { soup, ..default() }));
}

fn note_edit(edited: On<Edited>, grid: Res<Grid>, mut hunt: ResMut<Hunt>) {
    let catch = hunt.boards.entry(grid.revision().board).or_insert_with(|| {
        let recording = grid.capture().recording;
        let start = recording.edits()[0].change.whole();
        let began_empty = start.is_some_and(|start| start.cells.bounds().is_none());
        (began_empty && !grid.is_lent()).then(Catch::default)
    });
    catch.take_if(|_| edited.is_stamp);
    catch.iter_mut().for_each(|catch| catch.soup = None);
}

fn watch(
    (mut hunt, mut guide, mut objects): (ResMut<Hunt>, ResMut<FieldGuide>, ResMut<Objects>),
    (grid, playback, settings): (Res<Grid>, Res<Playback>, Res<Settings>),
    mut commands: Commands,
) {
    // A faster board soon settles, and a larger one would be slowed by the looking.
    let is_leisurely = playback.speed().per_second() < 500.0 && grid.population() < 20_000;
    let Some(catch) = hunt.catch(&grid).filter(|_| playback.is_playing() && is_leisurely) else {
        return;
    };
    objects.request_survey();
    let last_edit = grid.edit_generations().last().unwrap_or(0);
    let survey = objects.survey.iter().filter(|survey| {
        survey.revision.edit == grid.revision().edit && survey.revision.generation > last_edit
    });
    let seen = survey.flat_map(|survey| &survey.tallies).map(|tally| (&tally.example, 1));
    let new = seen.filter(|(object, _)| !guide.finds.contains_key(object.apgcode())).collect();
    enter(new, catch, &mut guide, &settings, &mut commands);
}

fn count_the_ash(
    settled: On<BoardSettled>,
    (mut hunt, mut guide, mut view): (ResMut<Hunt>, ResMut<FieldGuide>, ResMut<View>),
    (grid, settings): (Res<Grid>, Res<Settings>),
    mut commands: Commands,
) {
    let Some(catch) = hunt.catch(&grid) else { return };
    let (census, tallies): (&Census, Vec<ObjectCount>) = (&settled.0, settled.0.counts());
    let all = tallies.iter().map(|tally| (&tally.example, tally.count)).collect();
    enter(all, catch, &mut guide, &settings, &mut commands);
    if catch.soup.is_none() || std::mem::replace(&mut catch.has_settled, true) {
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

/// Each object stands for so many of its kind on the board.
fn enter(
    seen: Vec<(&Object, u64)>,
    catch: &mut Catch,
    guide: &mut FieldGuide,
    settings: &Settings,
    commands: &mut Commands,
) {
    let mut new = Vec::new();
    for kind in library::named_objects() {
        let Some(&(_, count)) = seen.iter().find(|seen| seen.0.apgcode() == kind.apgcode) else {
            continue;
        };
        let counted = catch.counted.entry(kind.apgcode.clone()).or_default();
        let find = guide.finds.entry(kind.apgcode.clone()).or_insert_with(|| {
            new.push(kind.name.clone());
            default()
        });
        find.count = find.count.saturating_add(count.saturating_sub(*counted));
        find.soup = find.soup.take().or_else(|| catch.soup.clone());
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
