//! A hunt: a board on which one soup follows another, to fill the field guide.

use bevy::prelude::*;

use super::finds::SoupCounted;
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
        notices::{ABOUT_SHOWN_BOARD, Notice},
        request::Request,
        settings::Settings,
        simulation::{BoardShown, Grid, Playback},
        view::View,
    },
    library::{self, noun_phrase},
    life::{Rule, Ruleset},
};

/// The number of kinds of object that count as common. Any other kind is a rare find.
pub const COMMON_KINDS: usize = 20;
/// This speed settles a soup in a second or two.
const HUNTING_SPEED: f64 = 3000.0;
/// How long a settled soup stays on show before the next one.
const SECONDS_BEFORE_NEXT_SOUP: f32 = 3.0;
const NEW_HUNT: Purpose = Purpose::Hunt { soups: 0, objects: 0 };

pub fn plugin(app: &mut App) {
    app.init_resource::<Hunt>().add_systems(Update, (stop_at_work, go_on_to_next_soup).chain());
    app.add_observer(|_: On<BoardShown>, mut hunt: ResMut<Hunt>| *hunt = default());
    app.add_observer(count_soup);
}

/// The state of the soup on show.
#[derive(Resource, Default)]
pub struct Hunt {
    /// The name of the rare object at which the hunt has paused.
    pub rare_find: Option<String>,
    seconds_settled: f32,
}

impl Hunt {
    /// Begins the wait for the next soup afresh.
    pub fn put_off_next_soup(&mut self) {
        self.seconds_settled = 0.0;
    }
}

/// Goes on with the hunt under Life that is open, or else opens one.
pub fn go_hunting(
    mut recipe: ResMut<SoupRecipe>,
    (boards, grid): (Res<Boards>, Res<Grid>),
    mut commands: Commands,
) {
    let is_life_hunt = |board: &&Board| {
        board.details.purpose.is_hunt() && Rule::LIFE.name() == Some(&board.summary.rule)
    };
    if let Some(hunt) = boards.open().find(is_life_hunt) {
        commands.run_with(tabs::show, (hunt.id, Placement::Beside));
        return commands.change(Playback::play);
    }
    let is_life = grid.ruleset().rule == Rule::LIFE;
    if !is_life {
        commands
            .queue(Notice::info("The field guide is for Life, so the hunt has a board of its own"));
    }
    let soup = recipe.soup_under(Ruleset::default(), SoupSeed::Random);
    let details = Details {
        purpose: NEW_HUNT,
        speed: Some(HUNTING_SPEED.into()),
        is_playing: true,
        ..default()
    };
    commands.run_with(
        new::open_soup,
        (soup, details, if is_life { Placement::TakeOver } else { Placement::Beside }),
    );
}

/// Hunts under the rule and at the speed of the board on show. A soup that has only been watched
/// becomes the hunt's first.
pub fn hunt_from_shown_board(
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

/// Ends the hunt on show, whose present soup becomes the user's own board.
pub fn stop(mut boards: ResMut<Boards>, mut playback: ResMut<Playback>, settings: Res<Settings>) {
    if boards.purpose().is_hunt() {
        playback.set_speed(settings.speed);
        boards.shown_mut().details.purpose = Purpose::Own;
    }
}

/// Ends the hunt once the user has edited, named or saved its soup.
fn stop_at_work(boards: Res<Boards>, mut commands: Commands) {
    if boards.purpose().is_hunt() && boards.shown().summary.holds_work {
        commands.run(stop);
        commands.queue(
            Notice::info("The hunt has stopped, and this soup is yours")
                .with_topic(ABOUT_SHOWN_BOARD),
        );
    }
}

fn go_on_to_next_soup(
    mut hunt: ResMut<Hunt>,
    (boards, grid, playback, settling): (Res<Boards>, Res<Grid>, Res<Playback>, Res<Settling>),
    (editor, jobs, time): (Res<Editor>, Res<Jobs>, Res<Time>),
    mut commands: Commands,
) {
    if !boards.purpose().is_hunt() || !playback.is_playing() || !settling.is_settled(&grid) {
        return;
    }
    hunt.seconds_settled += time.delta_secs();
    let wait = SECONDS_BEFORE_NEXT_SOUP / if playback.speed().is_warp() { 3.0 } else { 1.0 };
    if hunt.seconds_settled > wait && !tabs::is_opening(&jobs) && !editor.is_pressed() {
        hunt.put_off_next_soup();
        commands.run_with(new::request_soup, SoupSeed::Random);
    }
}

fn count_soup(
    counted: On<SoupCounted>,
    (mut boards, mut hunt, mut view): (ResMut<Boards>, ResMut<Hunt>, ResMut<View>),
    (grid, settings): (Res<Grid>, Res<Settings>),
    mut commands: Commands,
) {
    let Purpose::Hunt { soups, objects } = &mut boards.shown_mut().details.purpose else { return };
    let census = &counted.0;
    *soups += 1;
    *objects += census.objects.len() as u64;

    let common = &library::named_objects()[..COMMON_KINDS];
    let is_rare = |object: &&Object| common.iter().all(|kind| kind.apgcode != object.apgcode());
    if let Some(rare) = census.objects.iter().find(is_rare).filter(|_| settings.stop_at_rare_finds)
    {
        commands.change(Playback::pause);
        view.glide_to(rare.envelope_at(grid.generation()).grown(6));
        hunt.rare_find = Some(noun_phrase(rare.apgcode(), 1, Rule::LIFE));
    }
}
