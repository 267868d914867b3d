//! Tests of Surprise me, Mutate, favourite rules and Hensel's pictures.

use super::{
    panels::{press, press_containing},
    *,
};
use crate::{
    app::{
        game::new_rules,
        settings::{PanelPage, Settings},
    },
    life::Rule,
};

#[test]
fn a_surprise_opens_beside_the_users_work_and_the_next_takes_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 3);
    let mut rules = vec![Rule::LIFE];
    for _ in 0..2 {
        game.run(new_rules::surprise_me);
        let rule = game.grid().ruleset().rule;
        assert!(!rules.contains(&rule) && game.tabs().len() == 2 && game.annotations().len() >= 2);
        rules.push(rule);
    }
    let game = game.restart(&["--paused"]);
    assert_eq!(Some(game.grid().ruleset().rule), rules.pop());
}

#[test]
fn a_mutation_is_an_edit_that_undo_takes_back() {
    let mut game = Game::with(naive::drawn("OOO"));
    game.set_ruleset("B3/S23:T30,20".parse().unwrap());
    let before = game.grid().ruleset();
    game.run(new_rules::mutate);
    let after = game.grid().ruleset();
    assert!(after.rule != before.rule && after.edges == before.edges && !game.notices().is_empty());
    game.undo();
    assert_eq!(game.grid().ruleset(), before);
}

#[test]
fn a_rule_is_put_together_from_pictures_and_kept_as_a_favourite() {
    let mut game = Game::with(naive::drawn("OOO"));
    game.change(|settings: &mut Settings| settings.open_page(PanelPage::Board));
    let mut window = panels::open_sized(game, (1280.0, 900.0));
    press_containing(&mut window, "Arrangements of");
    for label in ["Survives with", "S2i", "S4q", "Keep this rule as a favourite"] {
        press(&mut window, label);
    }
    assert_eq!(window.state().grid().ruleset().rule.name(), Some("tlife"));
    assert_eq!(window.state().get::<Settings>().favourite_rules, ["B3/S2-i34q"]);
    press_containing(&mut window, "Remove this rule");
    assert!(window.state().get::<Settings>().favourite_rules.is_empty());
}

#[test]
fn two_windows_both_keep_their_favourite_rules() {
    let folder = tempfile::tempdir().unwrap();
    let rules = ["B36/S23", "B2/S"];
    let windows = rules.map(|rule| (rule, Game::launch(&["--paused"], Some(folder.path()))));
    for (rule, mut game) in windows {
        game.change(move |settings: &mut Settings| settings.favourite_rules.push(rule.into()));
        assert!(game.quit());
    }
    let game = Game::launch(&["--paused"], Some(folder.path()));
    assert_eq!(game.get::<Settings>().favourite_rules, ["B2/S", "B36/S23"]);
}
