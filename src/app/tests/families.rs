//! Tests of the app under rules with more than two states, with hexagons, and with skewed edges.

use egui_kittest::kittest::Queryable;

use super::{
    panels::{open, press},
    *,
};
use crate::{
    analysis::CellFate,
    app::{
        edit::{Editor, Motion, Stamp, Tool, jump},
        files::pasting::{self, PasteMode},
        view::{
            View,
            cells::{Alive, CellSprite},
        },
    },
    formats,
    life::{Area, Lattice},
};

pub fn read(rule: &str, body: &str) -> Pattern {
    let text = format!("#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule}\n{body}!");
    let state = formats::read(text.as_bytes(), default()).unwrap().document.pattern;
    state.expanded(MemoryLimit::DEFAULT).unwrap()
}

impl Game {
    pub fn assert_shows(&self, body: &str) {
        let expected = read(&self.grid().ruleset().to_string(), body);
        assert_eq!(
            naive::states_of(&self.grid().present().pattern().planes()),
            naive::states_of(&expected.planes())
        );
    }

    pub fn paint(&mut self, state: u64, path: &[(i64, i64)]) {
        let rule = self.grid().ruleset().rule;
        let state = (rule, rule.cell_state(state).unwrap());
        self.change(move |editor: &mut Editor| editor.brush.state = Some(state));
        self.drag(path);
    }

    pub fn select(&mut self, corners: &[(i64, i64)]) {
        self.change(|editor: &mut Editor| editor.set_tool(Tool::Select));
        self.drag(corners);
    }
}

#[test]
fn dying_cells_are_sprites_without_alive_and_count_in_the_population() {
    let mut game = Game::with(read("/2/4", "2A$2B$2C"));
    game.step(3);
    game.wait(0.5);
    let mut sprites = game.world_mut().query::<(&CellSprite, Has<Alive>)>();
    let mut found =
        Vec::from_iter(sprites.iter(game.world()).map(|(cell, alive)| (cell.pos.y, alive)));
    found.sort_unstable();
    assert_eq!(found, [(-3, true), (-3, true), (-2, false), (-2, false), (-1, false), (-1, false)]);
    assert_eq!(game.grid().population(), 6);
}

#[test]
fn marks_are_painted_erased_moved_over_each_other_and_undone() {
    let mut game = Game::with(read("LifeHistory", "2B"));
    game.paint(6, &[(4, 0), (5, 0)]);
    game.paint(3, &[(1, 0)]);
    game.assert_shows("BC2.2F");
    game.select(&[(0, 0), (1, 0)]);
    for _ in 0..4 {
        game.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(1, 0)));
    }
    game.assert_shows("4.BC");
    game.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(1, 0)));
    game.assert_shows("4.FBC");
    game.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(2, 0)));
    game.assert_shows("4.2F.BC");
    game.change(|editor: &mut Editor| editor.set_tool(Tool::Draw));
    game.paint(6, &[(5, 0), (7, 0)]);
    game.assert_shows("4.F3.C");
    (0..9).for_each(|_| game.undo());
    game.assert_shows("2B");
}

#[test]
fn pasted_marks_stay_where_the_rule_has_them_and_are_spoken_of_where_it_has_not() {
    for (rule, expected, has_notice) in [("LifeHistory", "ADE", false), ("B3/S23", "A.A", true)] {
        let mut game = Game::with(read(rule, "A"));
        game.run_with(
            pasting::paste_text,
            (PasteMode::AsStamp, "x = 3, y = 1, rule = LifeHistory\nADE!".into()),
        );
        game.drag(&[(1, 0)]);
        game.assert_shows(expected);
        assert_eq!(game.notices().contains("History marks"), has_notice);
    }
}

#[test]
fn another_rule_drops_only_the_states_that_it_lacks_and_says_so() {
    let mut game = Game::with(read("/2/5", "ABCD"));
    game.set_ruleset("345/2/4".parse().unwrap());
    game.assert_shows("ABC");
    assert!(game.notices().contains("dying cells"));
    game.undo();
    game.assert_shows("ABCD");
}

#[test]
fn a_run_with_any_states_and_edges_is_scrubbed_and_comes_back_after_a_restart() {
    for rule in [
        "345/2/4:K30*+1,24",
        "LifeHistory:S24",
        "34/2/30H:T30+7,24",
        "Langtons-Loops:C20,16",
        "R2,C4,S5-9,B6-8:T30,24",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut game =
            Game::launch(&["--paused", "--rule", rule, "--seed", "1"], Some(folder.path()));
        game.update_and_finish_jobs();
        game.step(20);
        game.paint(3, &[(-5, 3), (6, 3)]);
        let edited = game.grid().present().pattern();
        game.run_with(jump::go_to, 90);
        assert!(game.quit());

        let mut game = Game::launch(&["--paused"], Some(folder.path()));
        let boards = Vec::from_iter(
            std::iter::successors(Some(edited), |now| Some(naive::step(now))).take(71),
        );
        assert_eq!(game.grid().present().pattern(), boards[70], "{rule}");
        for generation in [55, 20, 89] {
            game.run_with(playback::seek, generation);
            assert_eq!(game.grid().present().pattern(), boards[generation as usize - 20], "{rule}");
        }
    }
}

#[test]
fn a_stored_run_with_marks_opens_whole() {
    let folder = data_folder_of_version(4);
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    assert_eq!(game.grid().ruleset().to_string(), "LifeHistory:K12*,10");
    game.assert_shows(".A2.F$DAB$.A");
    game.run_with(playback::seek, 0);
    game.assert_shows("$C2A");
}

/// Both boards have one cell at (0, 0), under a MAP rule with a single birth condition, which is
/// in the middle of the rule's text.
#[test]
fn a_stored_hexagonal_map_keeps_the_future_that_its_version_gave_it() {
    for (board, child) in
        [("version-4/boards/2-2.board", (1, 1)), ("version-5/boards/1-1.board", (0, -1))]
    {
        let folder = data_folder_with(board);
        // The second start reads what the first has saved.
        for _start in 0..2 {
            let mut game = Game::launch(&["--paused"], Some(folder.path()));
            game.run_with(playback::seek, 0);
            game.step(1);
            assert_eq!(game.cells(), Cells::from_iter([Pos::new(child.0, child.1)]), "{board}");
            assert!(game.quit());
        }
    }
    let folder = data_folder_of_version(5);
    let game = Game::launch(&["--paused"], Some(folder.path()));
    let file = game.boards().shown().details.file.clone().unwrap();
    assert_eq!(file.unread, [formats::DocumentPart::SecondPattern]);
}

#[test]
fn six_turns_bring_a_selection_of_hexagons_back_and_do_not_swell_it() {
    let start = read("B2/S34H", "2o$b2o$o2bo");
    let mut game = Game::with(start.clone());
    game.select(&[(-1, -1), (5, 3)]);
    for turns in 1..=12 {
        game.run_with(
            transform::move_stamp_or_selection,
            Motion::Turn(Lattice::Hexagonal.clockwise()),
        );
        assert_eq!(game.cells() == *start.live(), turns % 6 == 0);
        let selected = game.get::<Editor>().selected(game.grid()).unwrap();
        assert!(
            selected.encloses(game.grid().present().bounds().unwrap())
                && selected.size().cell_count() <= 49
        );
    }
    assert_eq!(game.get::<View>().current.lattice, Lattice::Hexagonal);
}

#[test]
fn a_turned_selection_of_hexagons_does_not_take_in_the_cells_that_its_frame_has_grown_over() {
    let mut game = Game::with(read("B2/S34H", "9o4$3bo"));
    game.select(&[(0, 0), (8, 0)]);
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Lattice::Hexagonal.clockwise()));
    game.run_with(transform::move_stamp_or_selection, Motion::Nudge(Offset::new(1, 0)));
    assert!(game.get::<Editor>().selected(game.grid()).unwrap().contains(Pos::new(3, 4)));
    game.update_and_finish_jobs();
    assert_eq!(game.get::<crate::app::insight::SelectionCount>().cells, Some(9));
    game.run(transform::delete_selection);
    game.assert_shows("4$3bo");
}

#[test]
fn a_stamp_comes_in_mirrored_across_a_twisted_seam() {
    let mut game = Game::with(read("23/3/3:K10*,10", ""));
    game.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(read("23/3/3", "A$AB").cells)));
    game.drag(&[(3, 5)]);
    let states = [(2, 4, 1), (-3, -5, 1), (-4, -5, 2)].map(|(x, y, state)| (Pos::new(x, y), state));
    assert_eq!(naive::states_of(&game.grid().present().pattern().planes()), states.into());
}

#[test]
fn explain_mode_foretells_what_each_cell_does() {
    let body = "2AB.A$A.2AB$.BA2B$3A.A";
    let history = "2AF.C$E.2AD$.BA2B$3A.A";
    for pattern in
        [read("345/2/4", body), read("34/2/3H:C10,8", body), read("B2/S13VHistory", history)]
    {
        let game = Game::with(pattern.clone());
        let next = naive::step(&pattern);
        let area = Area::of_cell(Pos::ORIGIN).grown(7);
        let forecast = game.grid().forecast(area);
        for cell in area.positions() {
            let fate = forecast.fate_of(cell).0;
            assert_eq!(
                matches!(fate, CellFate::Born | CellFate::Survives),
                next.live().contains(cell),
                "{cell:?}"
            );
            let is_dying = pattern.planes().extra.has_numbered_states()
                && game.grid().present().state_at(cell).number() > 1;
            assert_eq!(fate == CellFate::Fades, is_dying);
        }
    }
}

#[test]
fn the_board_page_sets_neighbours_history_and_the_surface_and_the_pencil_takes_a_state() {
    let mut window = open(Game::with(naive::drawn(naive::ACORN)), 1.0);
    let ruleset = |window: &panels::Window| window.state().grid().ruleset().to_string();
    assert!(window.query_by_label("State to draw, and brush size").is_none());
    for label in [
        "Patterns",
        "Board page",
        "History",
        "Hexagons",
        "Wrap around",
        "Choose the surface",
        "Klein bottle",
        "Left and right",
    ] {
        press(&mut window, label);
    }
    assert_eq!(ruleset(&window), "B3/S23HHistory:K100,60*");
    press(&mut window, "State to draw, and brush size");
    press(&mut window, "Barrier (state 6)");
    assert_eq!(
        window.state().get::<Editor>().brush.state_under("LifeHistory".parse().unwrap()).number(),
        6
    );
    press(&mut window, "Choose the surface");
    press(&mut window, "Sphere");
    assert_eq!(ruleset(&window), "B3/S23HHistory:S100");
}
