//! A hunt that the user watches: one soup follows another on the board.

use bevy::prelude::*;

use super::{
    finds::SoupCounted,
    hunt::{self, Hunt},
};
use crate::{
    analysis::Object,
    app::{
        boards::{
            Board, Boards, Details, Origin, Placement, Purpose,
            new::{self, SoupRecipe, SoupSeed},
            tabs,
        },
        edit::Editor,
        insight::Settling,
        jobs::Jobs,
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback},
        view::View,
    },
    library,
    life::{Rule, Ruleset},
};

/// The number of kinds of object that count as common. Any other kind is a rare find.
pub const COMMON_KINDS: usize = 20;
/// This speed settles a soup in a second or two.
const HUNTING_SPEED: f64 = 3000.0;
/// How long a settled soup stays on show before the next one.
const SECONDS_BEFORE_NEXT_SOUP: f32 = 3.0;
const NEW_HUNT: Purpose = Purpose::Watch { soups: 0, objects: 0 };

pub fn plugin(app: &mut App) {
    app.add_systems(Update, go_on_to_next_soup.after(hunt::stop_at_work)).add_observer(count_soup);
}

/// Goes on watching the soups of this rule on a board that is open, or else opens one.
pub fn watch_soups(
    In(rule): In<Rule>,
    mut recipe: ResMut<SoupRecipe>,
    boards: Res<Boards>,
    mut commands: Commands,
) {
    let is_same =
        |board: &&Board| board.details.purpose.is_watch() && board.summary.rule.parse() == Ok(rule);
    if let Some(hunt) = boards.open().find(is_same) {
        commands.run_with(tabs::show, (hunt.id, Placement::Beside));
        return commands.change(Playback::play);
    }
    let soup = recipe.soup_under(Ruleset { rule, ..default() }, SoupSeed::Random);
    let details = Details {
        purpose: NEW_HUNT,
        speed: Some(HUNTING_SPEED.into()),
        is_playing: true,
        ..default()
    };
    commands.run_with(new::open_soup, (soup, details, Placement::TakeOver));
}

/// Watches soups under the rule and at the speed of the board on show. A soup that has only been watched
/// becomes the hunt's first.
pub fn watch_from_shown_board(
    (mut boards, mut recipe): (ResMut<Boards>, ResMut<SoupRecipe>),
    (grid, playback): (Res<Grid>, Res<Playback>),
    mut commands: Commands,
) {
    let board = boards.shown_mut();
    if board.is_only_looked_at() && matches!(board.details.origin, Origin::Soup(_)) {
        return board.details.purpose = NEW_HUNT;
    }
    let soup = recipe.soup_under(grid.ruleset(), SoupSeed::Random);
    let details =
        Details { purpose: NEW_HUNT, speed: Some(playback.speed()), is_playing: true, ..default() };
    commands.run_with(new::open_soup, (soup, details, Placement::TakeOver));
}

fn go_on_to_next_soup(
    mut hunt: ResMut<Hunt>,
    (boards, grid, playback, settling): (Res<Boards>, Res<Grid>, Res<Playback>, Res<Settling>),
    (editor, jobs, time): (Res<Editor>, Res<Jobs>, Res<Time>),
    mut commands: Commands,
) {
    if !boards.purpose().is_watch() || !playback.is_playing() || !settling.is_settled(&grid) {
        return;
    }
    let wait = SECONDS_BEFORE_NEXT_SOUP / if playback.speed().is_warp() { 3.0 } else { 1.0 };
    if hunt.wait_for(wait, (&editor, &jobs, &time)) {
        commands.run_with(new::request_soup, SoupSeed::Random);
    }
}

fn count_soup(
    counted: On<SoupCounted>,
    (mut boards, mut hunt, mut view): (ResMut<Boards>, ResMut<Hunt>, ResMut<View>),
    (grid, settings): (Res<Grid>, Res<Settings>),
    mut commands: Commands,
) {
    let Purpose::Watch { soups, objects } = &mut boards.shown_mut().details.purpose else { return };
    let census = &counted.0;
    *soups += 1;
    *objects += census.objects.len() as u64;

    let stops = settings.stop_at_rare_finds && grid.ruleset().rule.without_history() == Rule::LIFE;
    let common = &library::common_objects()[..COMMON_KINDS];
    let is_rare = |object: &&Object| common.iter().all(|kind| kind.apgcode != object.apgcode());
    if let Some(rare) = census.objects.iter().find(is_rare).filter(|_| stops) {
        commands.change(Playback::pause);
        view.glide_to(rare.envelope_at(grid.generation()).grown(6));
        hunt.rare_find = Some(rare.apgcode().into());
    }
}
