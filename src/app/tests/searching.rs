//! Tests of the hunt that searches in the background.

use super::*;
use crate::{
    app::{
        boards::{Purpose, SearchProgress},
        game::{
            FieldGuide,
            replay::Replay,
            search::{self, BATCHES, RunningSearch},
        },
        settings::Settings,
    },
    life::{CatagolueSoup, Rule, SoupSymmetry},
    search::interest_of,
};

impl Game {
    fn go_hunting(&mut self, rule: &str) {
        self.run_with(search::go_hunting, (rule.parse().unwrap(), SoupSymmetry::default()));
    }

    /// Lets the first worker finish one batch of soups.
    fn search_once(&mut self) {
        self.wait(0.04);
        let mut ready = self.ready_jobs().into_iter();
        let index = ready.find(|&index| self.get::<Jobs>().pending[index].queue == BATCHES[0]);
        self.run_job(index.unwrap());
        self.wait(0.04);
    }

    fn search_progress(&self) -> SearchProgress {
        let Purpose::Search(progress) = self.boards().purpose() else {
            panic!("no search on show")
        };
        progress.clone()
    }

    fn is_searching(&self) -> bool {
        let has_batch = BATCHES.iter().any(|&queue| self.get::<Jobs>().has_active_job(queue));
        assert_eq!(has_batch, self.has::<RunningSearch>());
        has_batch
    }
}

#[test]
fn a_search_fills_its_rules_guide_with_finds_that_its_soups_really_make() {
    for (name, other) in [("Life", "HighLife"), ("B3/S2-i34q", "Life")] {
        let rule: Rule = name.parse().unwrap();
        let mut game = Game::launch(&["--paused"], None);
        game.go_hunting(name);
        game.search_once();
        let guide = game.get::<FieldGuide>().under(rule).clone();
        assert!(guide.soups > 10 && guide.soups == game.search_progress().soups);
        assert!(game.get::<FieldGuide>().under(other.parse().unwrap()).finds.is_empty());
        for (apgcode, entry) in &guide.finds {
            let objects =
                entry.searched_soup.as_ref().unwrap().pattern(rule).identify().unwrap().objects();
            assert!(objects.iter().any(|kind| kind.example.apgcode() == apgcode));
            assert!(entry.count == 0 && entry.searched > 0);
        }
        assert!(guide.finds.contains_key(game.get::<RunningSearch>().newest.as_ref().unwrap()));
        let longest = &guide.longest[0];
        assert_eq!(longest.soup.pattern(rule).identify().unwrap().lifespan, longest.lifespan);

        // The board replays the best, and pauses where it is whole. That is not seeing it arise.
        game.wait(5.0);
        let best = guide.finds.keys().map(|apgcode| interest_of(apgcode, rule)).max();
        let Replay { ref apgcode, generation, area, .. } = *game.get();
        assert_eq!((Some(interest_of(apgcode, rule)), game.generation()), (best, generation));
        let find = Pattern::from(game.cells().within(area)).with_rule(rule).identify().unwrap();
        assert_eq!(
            Some(find.objects()[0].example.apgcode()),
            game.search_progress().best.as_deref()
        );
        assert_eq!((game.get::<FieldGuide>().under(rule), game.tabs().len()), (&guide, 1));
    }
}

#[test]
fn a_search_goes_on_behind_another_board_and_ends_with_its_tab() {
    let mut game = Game::launch(&["--paused"], None);
    game.go_hunting("Life");
    game.run(new::clear);
    game.drag(&[(0, 0), (2, 0)]);
    game.search_once();
    game.wait(6.0);
    assert!(game.get::<FieldGuide>().under(Rule::LIFE).soups > 0 && game.is_searching());
    assert_eq!(game.cells(), naive::drawn("OOO"));
    // Each time that its board is shown, the best find is replayed.
    for tab in [0, 1, 0] {
        game.show_tab(tab);
        game.wait(1.5);
        assert_eq!(game.has::<Replay>(), tab == 0);
    }
    game.close_board();
    game.wait(0.1);
    assert!(!game.is_searching());
}

#[test]
fn an_edit_keeps_a_searchs_soup_even_if_a_better_one_is_on_its_way() {
    let mut game = Game::launch(&["--paused"], None);
    game.go_hunting("Life");
    game.search_once();
    while !game.get::<Jobs>().has_active_job(tabs::OPENING) {
        game.update();
    }
    let block = naive::drawn("OO/OO").moved(Offset::new(500, -300));
    game.drag(&[(500, -300), (501, -300), (501, -299), (500, -299)]);
    game.wait(6.0);
    assert_eq!((game.cells().intersection(&block), game.tabs().len()), (block, 1));
    assert!(!game.boards().purpose().is_hunt() && !game.is_searching() && !game.has::<Replay>());
}

#[test]
fn a_search_comes_back_paused_with_its_finds_and_goes_on_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    game.go_hunting("HighLife");
    game.search_once();
    game.wait(2.0);
    let (guide, progress) = (game.get::<FieldGuide>().clone(), game.search_progress());
    let mut game = game.restart(&[]);
    assert!(*game.get::<FieldGuide>() == guide && game.search_progress() == progress);
    assert!(!game.is_searching());
    game.go_hunting("HighLife");
    game.search_once();
    assert!(game.search_progress().soups > progress.soups && game.tabs().len() == 1);
}

#[test]
fn a_search_under_an_explosive_rule_says_so_and_stops() {
    let mut game = Game::launch(&["--paused"], None);
    game.go_hunting("Seeds");
    for _ in 0..5 {
        if game.has::<RunningSearch>() {
            game.search_once();
        }
    }
    assert!(game.notices().contains("B2/S is explosive") && !game.is_searching());
}

#[test]
fn seeing_what_a_search_brought_marks_it_as_seen() {
    let mut game = Game::launch(&["--paused"], None);
    game.go_hunting("Life");
    game.search_once();
    game.run(new::clear);
    game.drag(&[(0, 0), (1, 0), (1, 1)]);
    game.step(10);
    game.wait(0.1);
    let finds = &game.get::<FieldGuide>().under(Rule::LIFE).finds;
    assert!(finds["xs4_33"].count == 1 && finds["xs4_33"].searched > 100);
    assert!(finds["xp2_7"].count == 0 && game.notices().contains("arise yourself: Block"));
}

#[test]
fn a_soup_opens_by_name_and_is_not_the_users_work() {
    let soup = CatagolueSoup::named("soup:D2_+1/abc").unwrap().unwrap();
    let mut game = Game::launch(&["soup:D2_+1/abc", "--paused"], None);
    assert_eq!(game.grid().present().pattern(), soup.pattern(Rule::LIFE));
    game.open("soup:abc");
    assert_eq!(game.tabs(), [">soup:abc"]);
    game.open("soup:D9/abc");
    assert!(game.notices().contains("no symmetry"), "{}", game.notices());
}

#[test]
fn the_stored_samples_of_a_search_open_whole() {
    let folder = data_folder_of_version(10);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for (version, name) in [(3, "field-guide.toml"), (5, "settings.toml")] {
        fs::copy(stored.join(format!("version-{version}/{name}")), folder.path().join(name))
            .unwrap();
    }
    let game = Game::launch(&["--paused"], Some(folder.path()));
    let progress = game.search_progress();
    assert!(progress.soups > 0 && progress.best.is_some() && game.notices().is_empty());
    assert_eq!(game.get::<Settings>().favourite_rules, ["B36/S23"]);
    let guides = game.get::<FieldGuide>();
    let block = &guides.under(Rule::LIFE).finds["xs4_33"];
    assert_eq!((block.count, block.searched), (41, 146_434));
    assert_eq!(block.soup.as_ref().unwrap().seed, "7");
    assert_eq!(block.searched_soup.as_ref().unwrap().to_string(), "soup:D8_1/a0");
    let longest = &guides.under(Rule::LIFE).longest[0];
    assert_eq!((longest.lifespan, &*longest.soup.seed), (13_646, "a8494"));
    assert_eq!(guides.under("HighLife".parse().unwrap()).finds["xp2_7"].count, 3);
}
