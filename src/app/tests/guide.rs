//! Tests of the field guide and the soup hunt.

use std::collections::BTreeMap;

use bevy_egui::egui::{Key, Modifiers};

use super::*;
use crate::{
    analysis::{IdentifyLimits, identify},
    app::{
        boards::{Purpose, SeededSoup},
        edit::{Editor, Stamp},
        files::question,
        game::{
            FieldGuide, Hunt,
            replay::{self, Replay, ReplayRequest, SoupSource},
            watch::{self, COMMON_KINDS},
        },
        settings::Settings,
    },
    library,
    life::Rule,
};

impl Game {
    fn finds(&self) -> BTreeMap<&str, u64> {
        let finds = self.get::<FieldGuide>().under(Rule::LIFE).finds.iter();
        finds
            .map(|(code, find)| (library::name_of(code, Rule::LIFE).unwrap(), find.count))
            .collect()
    }

    fn replay(&mut self, soup: SeededSoup, apgcode: &str) {
        let request =
            ReplayRequest { soup: SoupSource::Seeded(soup), apgcode: Some(apgcode.into()) };
        self.run_with(replay::replay, (request, Placement::TakeOver));
    }

    fn settle(&mut self, generations: u64) {
        self.step(generations);
        self.wait(0.1);
    }

    fn drawing(picture: &str, folder: Option<&Path>) -> Self {
        let mut game = Self::launch(&["--paused"], folder);
        game.run(new::clear);
        game.click_cells(&naive::drawn(picture));
        game
    }
}

#[test]
fn a_drawing_fills_the_guide_once_and_for_good() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::drawing(naive::R_PENTOMINO, Some(folder.path()));
    game.settle(1500);
    // This is the published census of the R-pentomino's ash.
    let mut ash = BTreeMap::from([("Block", 8), ("Glider", 6), ("Beehive", 4), ("Blinker", 4)]);
    ash.extend([("Boat", 1), ("Loaf", 1), ("Ship", 1)]);
    assert_eq!(game.finds(), ash);
    assert!(game.notices().contains("New: Block, Blinker, Beehive and 4 more, 7 of 100"));

    game.click_cells(&naive::drawn("OOO").moved(Offset::new(0, 200)));
    game.settle(10);
    ash.insert("Blinker", 5);
    assert!(game.quit());
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    game.settle(10);
    assert_eq!(game.finds(), ash);
}

#[test]
fn a_new_kind_is_announced_while_the_board_runs_unless_that_is_switched_off() {
    for announces in [true, false] {
        let mut game = Game::drawing(".OOO/OOO.", None);
        game.click_cells(&naive::drawn(naive::ACORN).moved(Offset::new(90, 0)));
        game.change(move |settings: &mut Settings| settings.announce_finds = announces);
        game.step(1);
        game.change(Playback::play);
        game.wait(0.2);
        assert_eq!(game.finds(), BTreeMap::from([("Toad", 1)]));
        assert_eq!(game.notices().contains("New: Toad, 1 of 100"), announces);
    }
}

#[test]
fn library_patterns_and_stamps_are_no_finds() {
    let mut game = Game::launch(&["pulsar", "--paused"], None);
    game.drag(&[(40, 0), (42, 0)]);
    game.settle(10);
    game.run(new::clear);
    let stamp = Stamp::new(library::find("toad").unwrap().pattern().cells.clone());
    game.change(|editor: &mut Editor| editor.set_stamp(stamp));
    game.drag(&[(0, 0)]);
    game.settle(10);
    assert_eq!(game.finds(), BTreeMap::new());
}

#[test]
fn a_soup_is_counted_and_replays_from_its_seed_without_counting_again() {
    let mut game = Game::launch(&["--soup", "24x24", "--seed", "5", "--paused"], None);
    let soup = game.grid().present().pattern();
    let report = identify(&soup, IdentifyLimits::DEFAULT, &default()).unwrap();
    let tallies = report.census.counts();
    let name = |code| library::name_of(code, Rule::LIFE).unwrap();
    let ash = BTreeMap::from_iter(
        tallies.iter().map(|tally| (name(tally.example.apgcode()), tally.count)),
    );
    for _ in 0..2 {
        game.settle(report.lifespan + 400);
        assert_eq!(game.finds(), ash);
        let origin =
            game.get::<FieldGuide>().under(Rule::LIFE).finds["xs4_33"].soup.clone().unwrap();
        assert_eq!(origin.seed, "5");
        game.replay(origin, "xs4_33");
        game.run_with(playback::seek, 0);
        assert_eq!(game.grid().present().pattern(), soup);
    }
}

#[test]
fn a_hunt_stops_at_a_rare_find_only_if_asked_to() {
    let has_rarity = |seed: &u64| {
        let game =
            Game::launch(&["--soup", "40x40", "--seed", &seed.to_string(), "--paused"], None);
        let census =
            identify(&game.grid().present().pattern(), IdentifyLimits::DEFAULT, &default())
                .unwrap()
                .census;
        let rare = &library::named_objects()[COMMON_KINDS..];
        census.objects.iter().any(|object| rare.iter().any(|kind| kind.apgcode == object.apgcode()))
    };
    let seed = (0..200).find(has_rarity).unwrap().to_string();
    for stops in [true, false] {
        let mut game = Game::launch(&["--soup", "40x40", "--seed", &seed, "--paused"], None);
        game.change(move |settings: &mut Settings| settings.stop_at_rare_finds = stops);
        game.run(watch::watch_from_shown_board);
        let start = game.grid().last_edit();
        game.request_holding_jobs(|commands| (0..20_000).for_each(|_| commands.run(explain::step)));
        game.change(Playback::play);
        game.wait(4.0);
        assert_eq!(game.grid().last_edit() == start, stops);
        assert!(matches!(game.boards().purpose(), Purpose::Watch { soups: 1, .. }));
        assert_eq!(game.get::<Hunt>().rare_find.is_some(), stops);
    }
}

#[test]
fn a_stored_guide_opens_whole_and_two_windows_add_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let stored =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1/field-guide.toml");
    fs::copy(stored, folder.path().join("field-guide.toml")).unwrap();
    for mut window in
        [".O./O.O/.O.", "OO./O.O/.O."].map(|picture| Game::drawing(picture, Some(folder.path())))
    {
        window.settle(5);
        assert!(window.quit());
    }
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    assert_eq!(game.finds(), [("Block", 41), ("Blinker", 3), ("Tub", 1), ("Boat", 1)].into());
    let origin = game.get::<FieldGuide>().under(Rule::LIFE).finds["xs4_33"].soup.clone().unwrap();
    game.replay(origin, "xs4_33");
    assert_eq!(game.grid().metadata().name, Some(format!("Soup {}", u64::MAX)));
    assert_eq!(game.grid().ruleset().to_string(), "B3/S23:T30,20");
}

#[test]
fn a_stored_guide_replays_a_soup_with_diagonal_symmetry() {
    let folder = tempfile::tempdir().unwrap();
    let stored = include_str!("../../../tests/stored/version-2/field-guide.toml");
    fs::write(folder.path().join("field-guide.toml"), stored).unwrap();
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    assert_eq!(game.finds(), [("Block", 41), ("Blinker", 3)].into());
    let origin = game.get::<FieldGuide>().under(Rule::LIFE).finds["xs4_33"].soup.clone().unwrap();
    game.replay(origin, "xs4_33");
    game.run_with(playback::seek, 0);
    let soup = game.cells();
    assert!(soup.population() > 100 && soup.iter().all(|at| soup.contains(Pos::new(at.y, at.x))));
}

#[test]
fn a_drawing_still_counts_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::drawing("OO/O", Some(folder.path())).restart(&["--paused"]);
    game.settle(10);
    assert_eq!(game.finds(), BTreeMap::from([("Block", 1)]));
}

/// Lets the soup on show settle, and waits for longer than a hunt does before its next soup.
fn wait_for_next_soup(game: &mut Game) {
    game.step(30_000);
    game.change(Playback::play);
    game.wait(4.0);
}

#[test]
fn a_hunt_has_a_board_of_its_own_and_touches_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::drawing("OO/OO", Some(folder.path()));
    game.set_ruleset("HighLife".parse().unwrap());
    game.change(|recipe: &mut new::SoupRecipe| recipe.size = crate::life::Size::new(3, 3));
    game.run_with(watch::watch_soups, Rule::LIFE);
    let first_soup = game.grid().last_edit();
    wait_for_next_soup(&mut game);
    assert!(game.grid().last_edit() != first_soup && game.tabs().len() == 2);
    assert_eq!(game.grid().ruleset().rule, Rule::LIFE);

    let game = game.restart(&[]);
    assert!(game.boards().purpose().is_hunt() && !game.get::<Playback>().is_playing());
    let mut game = game.restart(&["block"]);
    wait_for_next_soup(&mut game);
    assert_eq!(game.tabs()[2], ">Block");
    game.show_tab(0);
    assert_eq!(
        (game.cells(), game.grid().ruleset().to_string()),
        (naive::drawn("OO/OO"), "B36/S23".into())
    );
    assert_eq!(game.get::<Playback>().speed().per_second(), Settings::default().speed);
}

#[test]
fn drawing_on_a_hunt_keeps_the_soup_even_if_the_next_is_on_its_way() {
    let mut game = Game::launch(&["--soup", "3x3", "--paused"], None);
    game.run(watch::watch_from_shown_board);
    game.request_holding_jobs(|commands| {
        commands.run_with(new::request_soup, new::SoupSeed::Random)
    });
    let block = naive::drawn("OO/OO").moved(Offset::new(500, -300));
    game.drag(&[(500, -300), (501, -300), (501, -299), (500, -299)]);
    wait_for_next_soup(&mut game);
    assert_eq!((game.cells().intersection(&block), game.tabs().len()), (block, 1));
    assert!(!game.boards().purpose().is_hunt());
}

#[test]
fn naming_a_hunts_soup_keeps_it() {
    let mut game = Game::launch(&["--soup", "3x3", "--paused"], None);
    game.run(watch::watch_from_shown_board);
    game.change(|grid: &mut Grid| grid.set_metadata(Metadata::named("Mine")));
    wait_for_next_soup(&mut game);
    assert_eq!(game.tabs(), [">Mine"]);
}

#[test]
fn a_hunt_waits_behind_a_dialog_and_stops_for_a_save() {
    let mut game = Game::launch(&["--soup", "3x3", "--paused"], None);
    game.run(watch::watch_from_shown_board);
    game.step(30_000);
    let mut window = panels::open(game, 1.0);
    let mut keeps_soup_after = |modifiers, key| {
        let soup = window.state().grid().last_edit();
        window.state_mut().change(Playback::play);
        window.key_press_modifiers(modifiers, key);
        window.run_steps(200);
        window.state().grid().last_edit() == soup
    };
    assert!(keeps_soup_after(Modifiers::COMMAND, Key::I));
    assert!(!keeps_soup_after(Modifiers::NONE, Key::Escape));

    // The system's file dialog is not one of the window's, so the hunt cannot wait for it.
    let game = window.state_mut();
    let soup = game.grid().last_edit();
    game.run(question::save);
    wait_for_next_soup(game);
    assert!(game.grid().last_edit() == soup && !game.boards().purpose().is_hunt());
}

#[test]
fn a_replay_pauses_within_seconds_where_its_find_forms_and_stays_on_its_board() {
    let mut game = Game::launch(&["--soup", "40x40", "--seed", "5", "--paused"], None);
    game.settle(6000);
    for (apgcode, entry) in game.get::<FieldGuide>().under(Rule::LIFE).finds.clone() {
        game.replay(entry.soup.unwrap(), &apgcode);
        game.wait(3.5);
        let Replay { generation, area, .. } = *game.get();
        assert!(
            game.generation() == generation && !game.get::<Playback>().is_playing(),
            "{apgcode}"
        );
        let find = Pattern::from(game.cells().within(area)).identify().unwrap();
        assert_eq!((find.lifespan, find.objects()[0].example.apgcode()), (0, &*apgcode));
    }
    game.run(new::clear);
    assert!(!game.has::<Replay>());
}
