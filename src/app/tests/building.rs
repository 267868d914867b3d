//! Tests of foresight, the tools for precise editing, and the census of the board's objects.

use bevy_egui::egui::{Key, Modifiers};

use super::{
    editing::select,
    panels::{middle_of, open, press},
    *,
};
use crate::{
    app::{
        edit::{Blend, Editor, Motion, Stamp},
        game::PuzzleAttempt,
        insight::{ForesightPreview, Objects, RunEnvelope, SelectionCount},
        settings::{Settings, WhenSettled},
        simulation::Speed,
        view::TrackedObject,
    },
    lessons::{self, Lesson},
    library::{describe_output, name_of_growth},
    life::{Area, Orientation},
};

fn cells_at(picture: &str, x: i64, y: i64) -> Cells {
    naive::drawn(picture).moved(Offset::new(x, y))
}

impl Game {
    pub fn hold_stamp(&mut self, cells: Cells, x: i64, y: i64) {
        self.change(move |editor: &mut Editor| {
            editor.set_stamp(Stamp::new(cells));
            editor.pointer = Some(Pos::new(x, y));
        });
    }

    pub fn move_stamp_or_selection(&mut self, motion: Motion) {
        self.run_with(transform::move_stamp_or_selection, motion);
    }

    fn foresight_text(&mut self) -> String {
        self.update_and_finish_jobs();
        self.get::<ForesightPreview>().summary.clone()
    }

    fn selected(&self) -> Option<Area> {
        self.get::<Editor>().selected(self.grid())
    }

    /// Steps to the generation that `line` names, and checks that the board empties just then.
    fn assert_vanishes_as(&mut self, line: &str) {
        let by: u64 = line.strip_prefix("Both vanish by generation ").expect(line).parse().unwrap();
        self.step(by - 1 - self.generation());
        assert!(!self.cells().is_empty());
        self.step(1);
        assert!(self.cells().is_empty());
    }
}

#[test]
fn a_stamp_is_foreseen_as_it_is_nudged_and_then_does_that() {
    let mut game = Game::with(cells_at("OO/OO", 10, 10));
    game.step(5);
    game.hold_stamp(naive::drawn(naive::GLIDER), 11, 1);
    assert_eq!(game.foresight_text(), "Misses");
    game.move_stamp_or_selection(Motion::Nudge(Offset::new(-10, 0)));
    let line = game.foresight_text();
    game.change(|settings: &mut Settings| settings.foresight = false);
    assert_eq!(game.foresight_text(), "");
    game.drag(&[(11, 1)]);
    game.assert_vanishes_as(&line);
}

#[test]
fn a_dragged_selection_is_foreseen_without_its_old_self() {
    let mut game =
        Game::with(cells_at("OO/OO", 10, 10).symmetric_difference(&cells_at(naive::GLIDER, 20, 0)));
    select(&mut game, (20, 0), (22, 2));
    assert_eq!(game.foresight_text(), "");
    game.run_with(gestures::press, Pos::new(21, 1));
    game.run_with(gestures::drag, Pos::new(1, 1));
    let line = game.foresight_text();
    game.run_with(gestures::release, Pos::new(1, 1));
    assert_eq!(game.foresight_text(), line, "it stays for nudging");
    game.assert_vanishes_as(&line);
    assert_eq!(game.foresight_text(), "");
}

#[test]
fn foresight_names_what_is_left_and_says_how_far_it_looks() {
    let mut game = Game::with(Cells::default());
    game.hold_stamp(naive::drawn("OOOO"), 0, 0);
    assert_eq!(game.foresight_text(), "Leaves a beehive by generation 2");
    game.hold_stamp(naive::drawn(naive::R_PENTOMINO), 0, 0);
    assert!(game.foresight_text().starts_with("Still changing after 1,000 generations"));

    let blocks =
        (0..2000).flat_map(|index| Vec::from_iter(cells_at("OO/OO", 10 - 128 * index, 10).iter()));
    let mut game = Game::with(blocks.collect::<Cells>());
    game.hold_stamp(naive::drawn(naive::GLIDER), 1, 1);
    let line = game.foresight_text();
    assert!(
        line.starts_with("Vanishes with a block") && line.contains("200 generations"),
        "{line}"
    );
}

#[test]
fn foresight_tells_of_a_wrecked_gun_and_of_what_a_stamp_erases() {
    let mut game = Game::launch(&["gosper-glider-gun", "--paused"], None);
    let middle = game.grid().present().bounds().unwrap().centre();
    game.hold_stamp(naive::drawn("OO/OO"), middle.x, middle.y);
    assert_eq!(game.foresight_text(), "Wrecks the Gosper glider gun");

    let mut game = Game::with(naive::drawn(naive::GLIDER));
    game.hold_stamp(naive::drawn(naive::GLIDER), 1, 1);
    game.change(|editor: &mut Editor| editor.blend = Blend::Flip);
    assert_eq!(game.foresight_text(), "Removes a glider by generation 0");
    game.hold_stamp(naive::drawn(".O./O.O/.O."), 1, 1);
    game.change(|editor: &mut Editor| editor.blend = Blend::Replace);
    assert_eq!(game.foresight_text(), "Leaves a tub in place of a glider by generation 0");
}

#[test]
fn a_move_that_is_undone_is_foreseen_where_it_was() {
    let mut game =
        Game::with(cells_at("OO/OO", 10, 10).symmetric_difference(&naive::drawn(naive::GLIDER)));
    select(&mut game, (0, 0), (2, 2));
    game.move_stamp_or_selection(Motion::Nudge(Offset::new(20, 0)));
    assert_eq!(game.foresight_text(), "Misses");
    game.undo();
    let line = game.foresight_text();
    game.assert_vanishes_as(&line);
}

#[test]
fn a_young_puffer_is_outlined_and_copied_as_it_is() {
    let mut game = Game::launch(&["puffer-train", "--paused"], None);
    (0..4).for_each(|_| game.change(Objects::request_survey));
    let puffer = game.get::<Objects>().all().next().unwrap();
    assert!(matches!(puffer, TrackedObject::Emitter(_)));
    assert_eq!(puffer.cells(game.grid().present()), game.cells());
    assert_eq!(Some(puffer.outline_area(game.grid().present())), game.cells().bounds());
    let is_named = |cell| game.get::<Objects>().at(cell, game.grid()).is_some();
    let near = game.cells().bounds().unwrap().grown(1);
    assert!(
        puffer
            .area(game.grid().present())
            .positions()
            .all(|cell| is_named(cell) == near.contains(cell))
    );
}

#[test]
fn a_puzzle_has_foresight_only_if_it_says_so() {
    let allowing = puzzles::stored("version-3/puzzle.toml");
    let built_in = Lesson::Puzzle(lessons::puzzles().last().unwrap().clone());
    for (lesson, is_allowed) in [(allowing, true), (built_in, false)] {
        let mut game = Game::with(Cells::default());
        game.begin(lesson);
        let middle = game.get::<PuzzleAttempt>().puzzle.build_area.centre();
        game.hold_stamp(naive::drawn(naive::GLIDER), middle.x, middle.y);
        assert_eq!(!game.foresight_text().is_empty(), is_allowed);
    }
}

#[test]
fn a_stamp_goes_forwards_and_back_in_time_however_it_is_turned() {
    let glider = naive::drawn(naive::GLIDER);
    let turn = Orientation::CLOCKWISE;
    let placed_after = |cells: &Cells, steps: &[i64]| {
        let mut game = Game::with(Cells::default());
        game.hold_stamp(cells.clone(), 0, 0);
        game.move_stamp_or_selection(Motion::Turn(turn));
        for &by in steps {
            game.move_stamp_or_selection(if by > 0 { Motion::Advance } else { Motion::Rewind });
        }
        game.drag(&[(0, 0)]);
        (Pattern::from(game.cells()), game.notices())
    };
    let now = placed_after(&glider, &[]).0;
    assert_eq!(placed_after(&glider, &[1, 1, 1, -1, -1]).0.live(), naive::step(&now).live());
    assert_eq!(naive::step(&placed_after(&glider, &[-1]).0).live(), now.live());
    for (picture, step, why) in [(naive::ACORN, -1, "known past"), ("OO", 1, "none of its cells")] {
        let (board, notices) = placed_after(&naive::drawn(picture), &[step]);
        assert_eq!(board, placed_after(&naive::drawn(picture), &[]).0);
        assert!(notices.contains(why), "{notices}");
    }
}

#[test]
fn a_selection_advances_alone_and_grows_to_keep_its_cells() {
    let blinker = cells_at("OOO", 20, 0);
    let mut game = Game::with(naive::drawn(naive::GLIDER).symmetric_difference(&blinker));
    select(&mut game, (-3, -3), (6, 6));
    game.run(transform::shrink_selection);
    assert_eq!(game.selected(), naive::drawn(naive::GLIDER).bounds());
    (0..4).for_each(|_| game.move_stamp_or_selection(Motion::Advance));
    assert_eq!(
        (game.cells(), game.generation()),
        (cells_at(naive::GLIDER, 1, 1).symmetric_difference(&blinker), 0)
    );
    game.update_and_finish_jobs();
    assert_eq!(game.get::<SelectionCount>().cells, Some(5));
}

#[test]
fn a_stamp_adds_replaces_or_flips() {
    for (blend, expected) in
        [(Blend::Add, "OOO/O.O"), (Blend::Replace, "O.O/O.O"), (Blend::Flip, ".OO/O.O")]
    {
        let mut game = Game::with(naive::drawn("OO"));
        game.hold_stamp(naive::drawn("O.O/O.O"), 1, 1);
        game.change(move |editor: &mut Editor| editor.blend = blend);
        game.drag(&[(1, 1)]);
        assert_eq!(game.cells(), naive::drawn(expected), "{blend:?}");
    }
}

#[test]
fn a_run_of_nudges_is_one_undo_and_the_selection_goes_back_with_it() {
    let mut game = Game::with(naive::drawn("OO/O"));
    select(&mut game, (0, 0), (1, 1));
    let mut stages = vec![(game.cells(), game.selected())];
    let nudges = [Offset::new(1, 0), Offset::new(1, 0), Offset::new(0, 10)].map(Motion::Nudge);
    for motions in [&nudges[..], &[Motion::Turn(Orientation::FLIP_X)], &nudges] {
        motions.iter().for_each(|&motion| game.move_stamp_or_selection(motion));
        stages.push((game.cells(), game.selected()));
    }
    assert_eq!(game.get::<Editor>().nudged_by(), Some(Offset::new(2, 10)));
    game.run(transform::delete_selection);
    for stage in stages.iter().rev() {
        game.undo();
        assert_eq!(&(game.cells(), game.selected()), stage);
    }
    game.run(undo::redo);
    assert_eq!((game.cells(), game.selected()), stages[1]);
}

#[test]
fn a_jump_between_nudges_is_undone_by_itself_and_leaves_the_selection() {
    let mut game = Game::with(naive::drawn("OO/OO"));
    select(&mut game, (0, 0), (1, 1));
    let nudge = Motion::Nudge(Offset::new(1, 0));
    game.move_stamp_or_selection(nudge);
    let nudged_once = (game.cells(), game.selected());
    game.run_with(crate::app::edit::jump::go_to, 400);
    game.wait(0.2);
    game.move_stamp_or_selection(nudge);
    for generation in [400, 0] {
        game.undo();
        assert_eq!(game.generation(), generation);
        assert_eq!((game.cells(), game.selected()), nudged_once);
    }
}

#[test]
fn the_envelope_holds_skipped_generations_and_outlasts_a_rewind() {
    let mut game = Game::with(naive::drawn(naive::GLIDER));
    game.run_with(crate::app::edit::jump::go_to, 400);
    game.wait(0.2);
    game.change(|settings: &mut Settings| settings.envelope = true);
    game.run_with(playback::seek, 0);
    game.wait(0.2);
    let run = std::iter::successors(Some(game.grid().present().pattern()), |board| {
        Some(naive::step(board))
    });
    let lived = run.take(401).flat_map(|board| Vec::from_iter(board.live().iter()));
    assert_eq!(game.get::<RunEnvelope>().cells, lived.collect());
    game.run(new::clear);
    assert!(game.get::<RunEnvelope>().cells.is_empty());
}

#[test]
fn pausing_when_settled_lands_on_the_generation_each_time_it_is_passed() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.change(|settings: &mut Settings| settings.when_settled = WhenSettled::Pause);
    game.change(|playback: &mut Playback| playback.set_speed(Speed::from(200_000.0)));
    for _ in 0..2 {
        game.run_with(playback::seek, 0);
        game.change(Playback::play);
        while game.get::<Playback>().is_playing() || game.grid().is_seeking() {
            game.update_and_finish_jobs();
        }
        assert_eq!(game.generation(), 5206);
    }
}

#[test]
fn the_census_names_a_gun_and_counts_none_of_its_parts() {
    let mut game = Game::launch(&["gosper-glider-gun", "--paused"], None);
    for generations in [0, 7, 9, 11, 100] {
        game.step(generations);
        (0..3).for_each(|_| game.change(Objects::request_survey));
        let survey = game.get::<Objects>().survey.as_ref().unwrap();
        let TrackedObject::Emitter(gun) = &survey.objects[0] else { panic!("no gun") };
        assert_eq!(name_of_growth(&gun.growth), Some("Gosper glider gun"));
        assert_eq!(describe_output(&gun.growth), "a glider every 30 generations");
        assert_eq!((survey.revision.generation, survey.changing_cells), (game.generation(), 0));
        assert!(survey.tallies.iter().all(|tally| tally.example.cycle().moves()));
    }
}

#[test]
fn keys_and_buttons_reach_a_held_stamp() {
    let mut window = open(Game::with(naive::drawn("O")), 1.0);
    window.state_mut().hold_stamp(naive::drawn("OOO"), 0, 0);
    window.hover_at(middle_of(&window, Pos::new(0, 0)));
    window.key_press(Key::ArrowDown);
    window.key_press_modifiers(Modifiers::COMMAND, Key::Space);
    window.run_steps(3);
    press(&mut window, "Flip");
    window.hover_at(middle_of(&window, Pos::new(0, 0)));
    window.run_steps(3);
    window.key_press(Key::Enter);
    window.run_steps(3);
    assert_eq!(window.state().cells(), naive::drawn("/O/O"));
    assert!(!window.state().get::<Playback>().is_playing());
    window.key_press(Key::O);
    window.run_steps(3);
    assert_eq!(window.state_mut().foresight_text(), "");
}
