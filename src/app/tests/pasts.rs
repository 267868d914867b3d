//! Tests of finding a past in the window.

use super::{panels::*, *};
use crate::{
    app::{
        edit::{Editor, Selection},
        files::matrix::{self, Matrix},
        game::past::{self, Instead},
        settings::{PanelPage, Settings},
    },
    life::Area,
};

fn after(game: &Game, generations: u64) -> Cells {
    (0..generations)
        .fold(game.grid().present().pattern(), |board, _| naive::step(&board))
        .into_live()
}

#[test]
fn stepping_back_from_the_start_leads_to_a_past_and_to_others_that_become_the_board() {
    let present = naive::drawn(".OO./O..O/.OO.");
    let mut window = open_sized(Game::with(present.clone()), (390.0, 720.0));
    press(&mut window, "Step one generation back");
    press(&mut window, "Find a past");
    press(&mut window, "2 generations");
    let mut seen = Vec::new();
    for button in ["Another", "Another", "Fewer cells"] {
        let game = window.state();
        assert!(!game.get::<Playback>().is_playing() && !seen.contains(&game.cells()));
        assert_eq!((after(game, 2), game.tabs().len()), (present.clone(), 2));
        seen.push(game.cells());
        press(&mut window, button);
    }
    assert!(window.state().cells().population() < seen[2].population());
    press_containing(&mut window, "Run it");
    let game = window.state_mut();
    game.wait(5.0);
    assert_eq!((game.generation(), game.cells()), (2, present.clone()));
    game.show_tab(0);
    assert_eq!(game.cells(), present);
}

#[test]
fn the_past_of_a_past_has_its_own_tab_and_each_tab_remembers_what_was_turned_down() {
    let mut game = Game::with(naive::drawn("OO/OO"));
    game.run_with(past::find, 1);
    let mut seen = vec![game.cells()];
    for tabs in 3..7 {
        game.run_with(past::find, 1);
        assert_eq!((game.tabs().len(), Some(&after(&game, 1))), (tabs, seen.last()));
        game.show_tab(1);
        game.run_with(past::find_instead, Instead::Another);
        assert!(game.tabs().len() == tabs && !seen.contains(&game.cells()));
        seen.push(game.cells());
    }
    game.undo();
    assert_eq!(game.cells(), seen[seen.len() - 2]);
}

#[test]
fn a_selections_past_leaves_nothing_else_and_keeps_the_rule() {
    let mut game = Game::with(naive::drawn("OO.O......OO/.O.O......OO"));
    game.set_ruleset("B36/S23:T30,30".parse().unwrap());
    let area = Area::spanning(Pos::ORIGIN, Pos::new(4, 4));
    game.change(move |editor: &mut Editor| editor.selection = Selection::of(Some(area)));
    game.run_with(past::find, 1);
    assert_eq!(game.grid().ruleset(), "B36/S23:T30,30".parse().unwrap());
    assert_eq!(after(&game, 1), naive::drawn("OO.O/.O.O"));

    game.set_ruleset("B2/S/C3".parse().unwrap());
    game.run_with(past::find, 1);
    assert!(game.notices().contains("two states"), "{}", game.notices());
}

#[test]
fn the_matrix_box_gives_a_previous_state_or_a_proof_that_there_is_none() {
    let mut game = Game::with(Cells::default());
    game.change(|settings: &mut Settings| settings.open_page(PanelPage::Board));
    game.run_with(matrix::open, Matrix::read("[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]").unwrap());
    let present = game.cells();
    let mut window = open_sized(game, (1280.0, 1400.0));
    press_containing(&mut window, "Previous state");
    assert_ne!(window.state().cells(), present);
    press_containing(&mut window, "Next state");
    window.run_steps(20);
    assert_eq!(window.state().cells(), present);

    // In a single row, the cell at the end never has two neighbours.
    window.state_mut().run_with(matrix::open, Matrix::read("[[1,0,0]]").unwrap());
    window.run_steps(4);
    press_containing(&mut window, "Previous state");
    assert!(window.state().notices().contains("Garden of Eden"));
}
